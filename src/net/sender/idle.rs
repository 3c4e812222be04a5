//! Connections kept for the next request. A request that meets a closing connection cannot be
//! sent again, as the app may have acted on it; so one is reused only when that is safe.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures_util::FutureExt;
use parking_lot::Mutex;
use tokio::io::AsyncReadExt;
use tokio::time::{Instant, sleep, timeout_at};

use super::Stream;

/// Below any server's keep-alive time.
const MAX_IDLE: Duration = Duration::from_millis(500);
/// A server that closes after each reply without saying so has done it by then.
const PROOF: Duration = Duration::from_millis(100);

type Kept = Vec<(Box<dyn Stream>, Instant)>;

#[derive(Default)]
pub(super) struct IdleConnections {
    kept: OnceLock<Arc<Mutex<Kept>>>,
    /// Unknown until one connection has been watched.
    server_keeps_them: Mutex<Option<bool>>,
}

impl IdleConnections {
    pub async fn take(&self) -> Option<Box<dyn Stream>> {
        let (mut stream, since) = self.kept.get()?.lock().pop()?;
        let proven = *self.server_keeps_them.lock() == Some(true);
        // An open connection has nothing to read, not even its end.
        let open = if proven {
            stream.read_u8().now_or_never().is_none()
        } else {
            timeout_at(since + PROOF, stream.read_u8()).await.is_err()
        };
        *self.server_keeps_them.lock() = if proven && !open { None } else { Some(open) };
        (open && since.elapsed() < MAX_IDLE).then_some(stream)
    }

    pub fn keep(&self, stream: Box<dyn Stream>) {
        if *self.server_keeps_them.lock() != Some(false) {
            self.kept.get_or_init(swept).lock().push((stream, Instant::now()));
        }
    }
}

/// A list whose old connections are closed, since some servers serve only one at a time.
fn swept() -> Arc<Mutex<Kept>> {
    let kept = Arc::<Mutex<Kept>>::default();
    let watched = Arc::downgrade(&kept);
    tokio::spawn(async move {
        while watched
            .upgrade()
            .map(|kept| kept.lock().retain(|(_, since)| since.elapsed() < MAX_IDLE))
            .is_some()
        {
            sleep(MAX_IDLE).await;
        }
    });
    kept
}
