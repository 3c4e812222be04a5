//! A small HTTP server on 127.0.0.1, for the length of a job.

use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpListener;
use tokio::task::{JoinHandle, JoinSet};

use crate::model::{Reply, Request};

const MAX_BODY_BYTES: usize = 1 << 20;

type Answer = Arc<dyn Fn(&Request) -> Reply + Send + Sync>;

pub struct Server(JoinHandle<()>);

impl Server {
    /// `answer` is given each request's method, path and body, and none of its headers.
    pub async fn start(port: u16, answer: Answer) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        Ok(Self(tokio::spawn(accept(listener, answer))))
    }

    /// The port is free once this returns.
    pub async fn stop(self) {
        self.0.abort();
        if let Err(cause) = self.0.await
            && cause.is_panic()
        {
            tracing::error!(%cause, "the loopback server panicked");
        }
    }
}

async fn accept(listener: TcpListener, answer: Answer) {
    // Dropping the set closes every connection.
    let mut connections = JoinSet::new();
    loop {
        let stream = match listener.accept().await {
            Ok((stream, _)) => TokioIo::new(stream),
            Err(cause) => return tracing::warn!(%cause, "the loopback server stopped accepting"),
        };
        while connections.try_join_next().is_some() {}
        let answer = answer.clone();
        let service = service_fn(move |request| respond(request, answer.clone()));
        let mut builder = http1::Builder::new();
        connections.spawn(builder.timer(TokioTimer::new()).serve_connection(stream, service));
    }
}

async fn respond(
    request: http::Request<Incoming>,
    answer: Answer,
) -> Result<http::Response<Full<Bytes>>> {
    let (head, body) = request.into_parts();
    let reply = match Limited::new(body, MAX_BODY_BYTES).collect().await {
        Ok(body) => {
            let (method, path) = (head.method.as_str(), head.uri.path());
            answer(&Request::new(method, path, [("", ""); 0], body.to_bytes())?)
        }
        Err(cause) => Reply::text(413, cause.to_string()),
    };
    let mut response = http::Response::builder().status(reply.status);
    for (name, value) in reply.headers {
        response = response.header(name, value);
    }
    response.body(Full::new(reply.body)).map_err(|cause| anyhow!(cause))
}
