//! Senders on keep-alive connections, on one thread. Each request has a random id and its own signature.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::fmt;
use std::time::{Duration, Instant};

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::{Message, SECRET, post, snapex};

/// For ten seconds of load.
const AHEAD_BYTES: usize = 600 << 20;

#[derive(Clone, Copy)]
pub enum Scheme {
    /// The one that the peer can check too.
    GitHub,
    SnapEx,
}

#[derive(Clone, Copy)]
pub struct Load {
    pub scheme: Scheme,
    pub body_bytes: usize,
    pub connections: usize,
    /// It ends at the first of these two.
    pub lasts: Duration,
    pub requests: usize,
}

impl Default for Load {
    fn default() -> Self {
        Self {
            scheme: Scheme::SnapEx,
            body_bytes: 1 << 10,
            connections: 64,
            lasts: Duration::from_secs(10),
            requests: usize::MAX,
        }
    }
}

pub struct Measured {
    pub per_second: f64,
    pub median: Duration,
    pub p99: Duration,
    pub answered: usize,
}

impl Measured {
    pub fn as_share_of(&self, other: &Self) -> String {
        format!("{self}: {:.0}%", 100.0 * self.per_second / other.per_second)
    }
}

impl fmt::Display for Measured {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:.0}/s, median {:.2?}, p99 {:.2?}", self.per_second, self.median, self.p99)
    }
}

impl Load {
    pub fn exactly(self, requests: usize) -> Self {
        Self { requests, lasts: Duration::MAX, ..self }
    }

    /// Every reply must be a 200.
    pub fn on(self, port: u16) -> Measured {
        let (left, waits) = (Cell::new(self.requests), RefCell::new(Vec::new()));
        let request = self.requests();
        // Made beforehand where that is affordable, so that the sender leaves the cores to the receiver.
        let is_timed = self.requests == usize::MAX && self.connections > 1;
        let ahead = if is_timed {
            (AHEAD_BYTES / self.body_bytes) as u64 * self.lasts.as_secs() / 10
        } else {
            0
        };
        let made: Vec<_> = (0..ahead).map(|_| request().to_bytes()).collect();
        let made = RefCell::new(made.iter());
        let began = Instant::now();
        let sender = || async {
            let mut stream = TcpStream::connect(("127.0.0.1", port)).await.unwrap();
            stream.set_nodelay(true).unwrap();
            let mut reply = Vec::with_capacity(1 << 10);
            while left.get() > 0 && began.elapsed() < self.lasts {
                left.set(left.get() - 1);
                let request = made
                    .borrow_mut()
                    .next()
                    .map_or_else(|| Cow::Owned(request().to_bytes()), Cow::Borrowed);
                let sent = Instant::now();
                stream.write_all(&request).await.unwrap();
                reply.clear();
                let status = loop {
                    assert_ne!(
                        stream.read_buf(&mut reply).await.unwrap(),
                        0,
                        "the receiver hung up"
                    );
                    if let Some(whole) = Message::read(&mut &reply[..]) {
                        break whole.status();
                    }
                };
                waits.borrow_mut().push(sent.elapsed());
                assert_eq!(status, 200);
            }
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(futures_util::future::join_all((0..self.connections).map(|_| sender())));
        let (took, mut waits) = (began.elapsed(), waits.into_inner());
        waits.sort();
        let answered = waits.len();
        Measured {
            per_second: answered as f64 / took.as_secs_f64(),
            median: waits[answered / 2],
            p99: waits[answered * 99 / 100],
            answered,
        }
    }

    /// Makes one request at each call.
    pub fn requests(self) -> impl Fn() -> Message {
        let fields =
            (0..).map(|number| format!(r#""field_{number}":"значение 值 {}","#, number * 7_919));
        let filler = fields.scan(0, |length, field| {
            Some(field)
                .inspect(|field| *length += field.len())
                .filter(|_| *length < self.body_bytes - 260)
        });
        let filler: String = filler.collect();
        move || self.request(&filler)
    }

    fn request(self, filler: &str) -> Message {
        let id = format!("evt_{:032x}", rand::random::<u128>());
        let mut body = format!(
            r#"{{"id":"{id}","type":"invoice.paid","created_at":"2027-01-02T03:04:05Z","data":{{{filler}"id":"{:032x}","environment":"test","status":"paid","note":""#,
            rand::random::<u128>()
        );
        body += &".".repeat(self.body_bytes.saturating_sub(body.len() + 3));
        body += "\"}}";
        match self.scheme {
            Scheme::SnapEx => snapex::signed("/hooks/bench", &id, &body, SECRET, snapex::now()),
            Scheme::GitHub => {
                let mac =
                    Hmac::<Sha256>::new_from_slice(SECRET.as_bytes()).unwrap().chain_update(&body);
                let signature = format!("sha256={}", hex::encode(mac.finalize().into_bytes()));
                let headers = [
                    ("Content-Type", "application/json"),
                    ("X-GitHub-Event", "push"),
                    ("X-GitHub-Delivery", &id),
                    ("X-Hub-Signature-256", &signature),
                ];
                post("/hooks/bench", &headers, body)
            }
        }
    }
}
