//! The HTTP/1 server. It hands over each request as its exact bytes, and those it turns away too.

mod body;
mod connection;
mod tap;

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub use tap::Tap;

use crate::model::{Refusal, Reply, Request};

/// The longest wait for a whole head, and for the next bytes of a body.
const STALL_LIMIT: Duration = Duration::from_secs(15);
/// Further senders wait in the system's queue.
const MAX_CONNECTIONS: u32 = 2_048;
/// The longest that requests in flight may hold up a stop.
const STOP_LIMIT: Duration = Duration::from_secs(20);

pub struct Arrival {
    pub request: Request,
    /// When its head was complete.
    pub at: Timestamp,
    pub over_tls: bool,
    /// Why it is turned away. `request` then holds what did arrive.
    pub refusal: Option<Refusal>,
}

pub trait Handler: Send + Sync + 'static {
    fn max_body_bytes(&self) -> u64;
    fn answer(&self, arrival: Arrival) -> impl Future<Output = Reply> + Send;
}

struct Server<H> {
    handler: H,
    budget: body::Budget,
    tls: Option<TlsAcceptor>,
    stop: CancellationToken,
}

/// Must be called within the runtime.
pub fn bind(address: std::net::SocketAddr) -> std::io::Result<TcpListener> {
    // The usual allowance of 256 or 1,024 open files is below our own limit. Without more, senders queue.
    _ = rlimit::increase_nofile_limit(4 * u64::from(MAX_CONNECTIONS));
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this option would let two programs share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(MAX_CONNECTIONS)
}

/// Serves until `stop`, then finishes the requests in flight.
pub async fn serve(
    listener: TcpListener,
    tls: Option<TlsAcceptor>,
    handler: impl Handler,
    stop: CancellationToken,
) {
    let server =
        Arc::new(Server { handler, budget: body::Budget::default(), tls, stop: stop.clone() });
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS as usize));
    let connections = TaskTracker::new();
    let accept = async {
        while let Ok(place) = places.clone().acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                // Out of files, most likely, until a connection ends.
                sleep(Duration::from_millis(20)).await;
                continue;
            };
            let server = server.clone();
            connections.spawn(async move {
                connection::serve(server, stream).await;
                drop(place);
            });
        }
    };
    stop.run_until_cancelled(accept).await;
    drop(listener);
    connections.close();
    _ = timeout(STOP_LIMIT, connections.wait()).await;
}
