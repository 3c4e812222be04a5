//! Ctrl+C, and the system's other requests to stop.

use std::future::poll_fn;
use std::task::{Context, Poll};

use anyhow::Result;
use tokio_util::sync::CancellationToken;

/// From now on such a request cancels the token and leaves the process running. A second one ends it.
pub fn interrupted() -> Result<CancellationToken> {
    let runtime = super::runtime()?;
    let _in_runtime = runtime.enter();
    #[cfg(unix)]
    let mut request = {
        use tokio::signal::unix::{SignalKind, signal};
        let mut signals = [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?];
        move |context: &mut Context| signals.iter_mut().any(|one| one.poll_recv(context).is_ready())
    };
    #[cfg(windows)]
    let mut request = {
        use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};
        // Ctrl+Break is the only one that a script can send to a single program.
        let (mut keys, mut pause, mut close) = (ctrl_c()?, ctrl_break()?, ctrl_close()?);
        move |context: &mut Context| {
            keys.poll_recv(context).is_ready()
                || pause.poll_recv(context).is_ready()
                || close.poll_recv(context).is_ready()
        }
    };
    let token = CancellationToken::new();
    let asked = token.clone();
    runtime.spawn(async move {
        loop {
            poll_fn(|context| if request(context) { Poll::Ready(()) } else { Poll::Pending }).await;
            if asked.is_cancelled() {
                std::process::exit(130);
            }
            asked.cancel();
        }
    });
    Ok(token)
}
