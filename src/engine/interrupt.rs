//! Ctrl+C, and the system's other requests to stop.

use anyhow::Result;
use tokio_util::sync::CancellationToken;

/// From now on such a request cancels the token and leaves the process running. A second one ends it.
pub fn interrupted() -> Result<CancellationToken> {
    let runtime = super::runtime()?;
    let _in_runtime = runtime.enter();
    #[cfg(unix)]
    let mut sources = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
    };
    #[cfg(windows)]
    let mut sources = (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);
    let token = CancellationToken::new();
    let asked = token.clone();
    runtime.spawn(async move {
        loop {
            tokio::select! {
                _ = sources.0.recv() => {}
                _ = sources.1.recv() => {}
            }
            if asked.is_cancelled() {
                std::process::exit(130);
            }
            asked.cancel();
        }
    });
    Ok(token)
}
