//! Sends a request as its exact bytes, once. HTTP clients rewrite names, order and paths, which
//! providers sign, so the bytes are written here. No redirect is followed.

mod budget;
mod connect;
mod deadline;
mod idle;
mod reply;

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};

use crate::model::{Address, Failure, Reply, Request};
use budget::Budget;
use connect::Route;
use deadline::Deadline;
use idle::IdleConnections;

pub const PAUSE: Duration = Duration::from_millis(200);

trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<S: AsyncRead + AsyncWrite + Send + Unpin> Stream for S {}

#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    pub connect: Duration,
    /// From the start until the reply is complete.
    pub total: Duration,
}

/// The way to one server.
pub struct Client {
    route: Route,
    idle: IdleConnections,
    budget: Budget,
}

impl Client {
    pub fn new(address: &Address, ca_file: Option<&Path>) -> Result<Self> {
        Ok(Self {
            route: Route::new(address, ca_file)?,
            idle: IdleConnections::default(),
            budget: Budget::default(),
        })
    }

    /// `request` must carry its own `Host` and `Content-Length`.
    pub async fn send(&self, request: &Request, timeouts: Timeouts) -> Result<Reply, Failure> {
        self.send_pausing(request, None, timeouts).await
    }

    /// With a [`PAUSE`] after `pause_at` bytes of the body, so that the server reads it in two parts.
    pub async fn send_pausing(
        &self,
        request: &Request,
        pause_at: Option<usize>,
        timeouts: Timeouts,
    ) -> Result<Reply, Failure> {
        let deadline = Deadline::after(timeouts.total);
        let exchange = async {
            let mut stream = match self.idle.take().await {
                Some(stream) => stream,
                None => self.route.connect(timeouts.connect.min(timeouts.total)).await?,
            };
            let bytes = self.route.on_the_wire(request)?;
            let (mut reader, mut writer) = tokio::io::split(&mut stream);
            let mut written = false;
            // A server may answer before it has read everything, and then its reply is what counts.
            let write = async {
                let held_back = pause_at.map_or(0, |at| request.body().len().saturating_sub(at));
                written =
                    write_parts(&mut writer, bytes.split_at(bytes.len() - held_back)).await.is_ok();
                std::future::pending().await
            };
            let (reply, stays_open) = tokio::select! {
                biased;
                never = write => never,
                read = reply::read(&mut reader, request.method(), &self.budget, &deadline) => read?,
            };
            let asked_to_close = request.header("connection").is_some_and(reply::says_close);
            if written && stays_open && !asked_to_close {
                self.idle.keep(stream);
            }
            Ok(reply)
        };
        tokio::select! {
            biased;
            outcome = exchange => outcome,
            () = deadline.passed() => Err(Failure::Timeout { limit: timeouts.total }),
        }
    }
}

async fn write_parts(
    writer: &mut (impl AsyncWrite + Unpin),
    (first, rest): (&[u8], &[u8]),
) -> std::io::Result<()> {
    writer.write_all(first).await?;
    if !rest.is_empty() {
        writer.flush().await?;
        tokio::time::sleep(PAUSE).await;
        writer.write_all(rest).await?;
    }
    writer.flush().await
}
