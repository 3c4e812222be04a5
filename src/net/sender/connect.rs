//! Reaching a server: its name, a proxy, TLS. Each way of failing has its own sentence.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpStream, lookup_host};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::ServerName;
use tokio_rustls::rustls::{self, CertificateError};

use super::{Stream, reply};
use crate::model::{Address, Failure, HeadError, Request};
use crate::net::tls;
use crate::t;

/// How long an address is tried alone. RFC 8305 advises the first, and allows no less than the second.
const HEAD_START: Duration = Duration::from_millis(250);
const LOOPBACK_HEAD_START: Duration = Duration::from_millis(10);

pub(super) struct Route {
    address: Address,
    proxy: Option<Intercept>,
    tls: Option<TlsConnector>,
}

impl Route {
    pub fn new(address: &Address, ca_file: Option<&Path>) -> Result<Self> {
        // A proxy would read what is meant for an app on this computer, and reach its own loopback.
        let proxy = if address.is_loopback() {
            None
        } else {
            Matcher::from_env().intercept(&address.origin().parse()?)
        };
        let tls = address.is_https().then(|| tls::connector(ca_file)).transpose()?;
        Ok(Self { address: address.clone(), proxy, tls })
    }

    /// The request's own bytes; only a proxy for plain HTTP must be told the whole URL in them.
    pub fn on_the_wire(&self, request: &Request) -> Result<Vec<u8>, Failure> {
        let (Some(proxy), None) = (&self.proxy, &self.tls) else {
            return Ok(request.to_bytes());
        };
        let mut proxied = request.clone();
        let addressed = proxied.set_target(&[self.address.origin(), request.target()].concat());
        for_proxy(proxy, addressed.map(|()| proxied))
    }

    pub async fn connect(&self, limit: Duration) -> Result<Box<dyn Stream>, Failure> {
        let server = self.address.authority().to_owned();
        let reach = async {
            match &self.proxy {
                Some(proxy) => self.through(proxy).await.map_err(|cause| Failure::Proxy {
                    proxy: proxy.uri().authority().map(ToString::to_string).unwrap_or_default(),
                    cause: cause.to_string().trim_end_matches('.').to_owned(),
                }),
                None => dial(self.address.host(), self.address.port(), &server).await,
            }
        };
        let stream = timeout(limit, reach)
            .await
            .map_err(|_| Failure::ConnectTimeout { server: server.clone(), limit })??;
        let Some(tls) = &self.tls else { return Ok(Box::new(stream)) };
        let host = self.address.host().to_owned();
        let name = ServerName::try_from(host.clone()).map_err(|_| Failure::UnknownHost { host })?;
        Ok(Box::new(tls.connect(name, stream).await.map_err(|cause| tls_failure(server, &cause))?))
    }

    async fn through(&self, proxy: &Intercept) -> Result<TcpStream> {
        let uri = proxy.uri();
        anyhow::ensure!(uri.scheme_str() == Some("http"), t!("failure-proxy-kind"));
        let host = uri.host().unwrap_or_default();
        let mut stream =
            dial(host.trim_matches(['[', ']']), uri.port_u16().unwrap_or(80), host).await?;
        if self.tls.is_some() {
            let server = self.address.host_and_port();
            stream
                .write_all(&for_proxy(
                    proxy,
                    Request::new("CONNECT", &server, [("Host", &server)], ""),
                )?)
                .await?;
            let (reply, _) = reply::read_head(&mut stream, &mut bytes::BytesMut::new()).await?;
            anyhow::ensure!(reply.status / 100 == 2, reply.status_text());
        }
        Ok(stream)
    }
}

fn for_proxy(proxy: &Intercept, request: Result<Request, HeadError>) -> Result<Vec<u8>, Failure> {
    let with_login = request.and_then(|mut request| {
        proxy
            .basic_auth()
            .map_or(Ok(()), |login| request.set_header("Proxy-Authorization", login))?;
        Ok(request.to_bytes())
    });
    with_login.map_err(|cause| Failure::NotSent { cause: cause.to_string() })
}

async fn dial(host: &str, port: u16, server: &str) -> Result<TcpStream, Failure> {
    let mut addresses =
        resolve(host, port).await.map_err(|_| Failure::UnknownHost { host: host.to_owned() })?;
    // The last error is the one reported, and `localhost` often names an IPv6 address that is off.
    addresses.sort_by_key(SocketAddr::is_ipv4);
    let stream =
        race(&addresses).await.and_then(|stream| stream.set_nodelay(true).map(|()| stream));
    stream.map_err(|cause| match cause.kind() {
        io::ErrorKind::ConnectionRefused => Failure::Refused { server: server.to_owned() },
        _ => Failure::Unreachable { server: server.to_owned(), cause: cause.to_string() },
    })
}

/// Tries the addresses in order, without waiting for a slow one to fail: Windows takes two seconds
/// to refuse a closed port. The error is the last address's.
async fn race(addresses: &[SocketAddr]) -> io::Result<TcpStream> {
    let attempt = async |address: SocketAddr| (address, TcpStream::connect(address).await);
    let (mut untried, mut attempts) = (addresses.iter(), FuturesUnordered::new());
    let mut failure = io::Error::from(io::ErrorKind::AddrNotAvailable);
    loop {
        let next = untried.next().copied();
        attempts.extend(next.map(attempt));
        let is_local = next.is_some_and(|address| address.ip().is_loopback());
        let head_start = if is_local { LOOPBACK_HEAD_START } else { HEAD_START };
        tokio::select! {
            biased;
            ended = attempts.next() => match ended {
                Some((_, Ok(stream))) => return Ok(stream),
                Some((address, Err(cause))) if Some(&address) == addresses.last() => failure = cause,
                Some(_) => {}
                None => return Err(failure),
            },
            () = sleep(head_start), if untried.len() > 0 => {}
        }
    }
}

/// Names under `localhost` are loopback (RFC 6761, 6.3). Many systems would ask DNS for them.
async fn resolve(host: &str, port: u16) -> io::Result<Vec<SocketAddr>> {
    if host.ends_with(".localhost") {
        return Ok(vec![(Ipv6Addr::LOCALHOST, port).into(), (Ipv4Addr::LOCALHOST, port).into()]);
    }
    Ok(lookup_host((host, port)).await?.collect())
}

fn tls_failure(server: String, error: &io::Error) -> Failure {
    match tls::rustls_error(error) {
        Some(rustls::Error::InvalidCertificate(CertificateError::UnknownIssuer)) => {
            Failure::UntrustedCertificate { server }
        }
        Some(rustls::Error::InvalidCertificate(_)) => {
            Failure::BadCertificate { server, cause: tls::cause(error) }
        }
        _ => Failure::Tls { server, cause: tls::cause(error) },
    }
}

#[cfg(test)]
mod tests {
    use tokio::net::{TcpListener, TcpSocket};

    use super::*;

    fn listener(backlog: u32) -> (TcpListener, SocketAddr) {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
        let address = socket.local_addr().unwrap();
        (socket.listen(backlog).unwrap(), address)
    }

    #[tokio::test]
    async fn an_address_that_does_not_answer_is_passed_over() {
        let ((_full, silent), (_open, open)) = (listener(1), listener(8));
        // Once its backlog is full, a listener leaves new connections waiting.
        let mut waiting = Vec::new();
        while let Ok(Ok(stream)) = timeout(HEAD_START, TcpStream::connect(silent)).await {
            waiting.push(stream);
        }
        let stream = timeout(Duration::from_secs(60), race(&[silent, open])).await.unwrap();
        assert_eq!(stream.unwrap().peer_addr().unwrap(), open);
    }
}
