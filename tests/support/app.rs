//! A stand-in for the user's app, on loopback.

use std::io::{BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::{ServerConfig, ServerConnection, StreamOwned};

use super::{Message, snapex};

pub enum Answer {
    Status(u16),
    Text(u16, String),
    /// These bytes, and then the connection is closed.
    Raw(Vec<u8>),
    /// Nothing, until the sender gives up.
    Hang,
    Endless,
}

pub struct App {
    pub port: u16,
    /// With no path.
    pub url: String,
    received: Arc<Mutex<Vec<Message>>>,
}

impl App {
    pub fn new(answer: impl Fn(&Message) -> Answer + Send + Sync + 'static) -> Self {
        Self::start(None, answer)
    }

    pub fn accepting() -> Self {
        Self::new(|_| Answer::Text(200, "thanks".into()))
    }

    /// Answers 200 to what is validly signed as SnapEX with this secret, and 400 to the rest.
    pub fn verifying(secret: &'static str) -> Self {
        Self::new(move |request| {
            Answer::Status(if snapex::accepts(secret, request) { 200 } else { 400 })
        })
    }

    pub fn over_tls(certificates: &Certificates) -> Self {
        let chain = vec![CertificateDer::from_pem_slice(certificates.server.as_bytes()).unwrap()];
        let key = PrivateKeyDer::from_pem_slice(certificates.key.as_bytes()).unwrap();
        let config = ServerConfig::builder_with_provider(hookloupe::net::tls::algorithms())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(chain, key)
            .unwrap();
        Self::start(Some(config.into()), |_| Answer::Status(200))
    }

    pub fn received(&self) -> Vec<Message> {
        self.received.lock().clone()
    }

    fn start(
        tls: Option<Arc<ServerConfig>>,
        answer: impl Fn(&Message) -> Answer + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let url = if tls.is_some() {
            format!("https://localhost:{port}")
        } else {
            format!("http://127.0.0.1:{port}")
        };
        let received = Arc::<Mutex<Vec<Message>>>::default();
        let log = received.clone();
        let answer = Arc::new(move |request: &Message| {
            log.lock().push(request.clone());
            answer(request)
        });
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (answer, tls) = (answer.clone(), tls.clone());
                std::thread::spawn(move || match tls {
                    Some(tls) => serve(
                        StreamOwned::new(ServerConnection::new(tls).unwrap(), stream),
                        &*answer,
                    ),
                    None => serve(stream, &*answer),
                });
            }
        });
        Self { port, url, received }
    }
}

fn serve(stream: impl Read + Write, answer: &impl Fn(&Message) -> Answer) -> std::io::Result<()> {
    let mut stream = BufReader::new(stream);
    let reply = |status, body: &str| {
        format!(
            "HTTP/1.1 {status} X\r\nX-App: shop\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
    };
    while let Some(request) = Message::read(&mut stream) {
        let out = stream.get_mut();
        match answer(&request) {
            Answer::Status(status) => out.write_all(reply(status, "").as_bytes())?,
            Answer::Text(status, body) => out.write_all(reply(status, &body).as_bytes())?,
            Answer::Raw(bytes) => return out.write_all(&bytes),
            Answer::Hang => {}
            Answer::Endless => {
                out.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
                std::io::copy(&mut std::io::repeat(b'x'), out)?;
            }
        }
    }
    Ok(())
}

/// A loopback URL that refuses connections: its port is ours, and is never listened on.
pub fn closed_url() -> String {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}", socket.local_addr().unwrap());
    std::mem::forget(socket);
    url
}

/// A private authority, and a certificate from it for `localhost`, as PEM.
pub struct Certificates {
    pub authority: String,
    pub server: String,
    pub key: String,
}

impl Certificates {
    pub fn generate() -> Self {
        let mut params = rcgen::CertificateParams::default();
        params.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
        params.distinguished_name.push(rcgen::DnType::CommonName, "Test authority");
        let authority =
            rcgen::CertifiedIssuer::self_signed(params, rcgen::KeyPair::generate().unwrap())
                .unwrap();
        let key = rcgen::KeyPair::generate().unwrap();
        let server = rcgen::CertificateParams::new(["localhost".to_owned()])
            .unwrap()
            .signed_by(&key, &authority)
            .unwrap();
        Self { authority: authority.pem(), server: server.pem(), key: key.serialize_pem() }
    }
}
