//! One request out of a file, and the parts that every reader builds it from.

use std::fmt;

use anyhow::Result;
use jiff::Timestamp;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::model::{Reply, Request};
use crate::t;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub request: Request,
    /// The full URL, when the source has one.
    pub url: Option<String>,
    pub arrived: Option<Timestamp>,
    /// The source cannot hold the exact bytes of the body, or shows that it does not.
    pub inexact: bool,
    /// What else the body may be, where the text can be read in several ways.
    pub other_bodies: Vec<Vec<u8>>,
    /// The user's note on a capture. Only JSON Lines has a place for it.
    pub note: Option<String>,
    /// What the sender was told. Only HAR is read for it.
    pub reply: Option<Reply>,
    pub lacks: Lacks,
    /// What the reader assumed or left out, in sentences for the user.
    pub caveats: Vec<String>,
}

/// What the source does not have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Lacks {
    #[default]
    Nothing,
    /// It has a `Signature` and perhaps a `Timestamp`, without the names that they were sent under.
    HeaderNames,
    /// It is a body alone.
    Headers,
}

pub(super) type Headers = Vec<(String, Vec<u8>)>;

impl Entry {
    /// `address` is a full URL or a path.
    pub(super) fn assemble(
        method: &str,
        address: &str,
        mut headers: Headers,
        body: Vec<u8>,
    ) -> Result<Self> {
        let address = address.split('#').next().unwrap_or_default();
        let (host, target) = split_url(address);
        let authority = headers.iter().find(|(name, _)| name == ":authority");
        let authority = authority.map(|(_, value)| value.clone());
        headers.retain(|(name, _)| !name.starts_with(':'));
        if let Some(host) = authority.or(host.map(Vec::from))
            && value_of(&headers, "host").is_none()
        {
            headers.insert(0, ("Host".into(), host));
        }
        const NOT_IN_A_TARGET: &AsciiSet = &CONTROLS.add(b' ');
        let slash = if target.starts_with(['/', '*']) { "" } else { "/" };
        let target = format!("{slash}{}", utf8_percent_encode(target, NOT_IN_A_TARGET));
        let url = address.split_once("://").zip(host).map(|((scheme, rest), host)| {
            let path = rest.find(['/', '?']).map_or("", |at| &rest[at..]);
            format!("{}://{host}{path}", scheme.to_ascii_lowercase())
        });
        let inexact = stated_length(&headers).is_some_and(|length| length != body.len());
        let request = Request::new(&method.to_ascii_uppercase(), &target, headers, body)?;
        Ok(Self { request, url, inexact, ..Self::default() })
    }

    pub(super) fn arrived_at(self, arrived: Option<Timestamp>) -> Self {
        Self { arrived, ..self }
    }

    pub(super) fn or_body(mut self, others: impl IntoIterator<Item = Vec<u8>>) -> Self {
        for other in others {
            if other != self.request.body()[..] && !self.other_bodies.contains(&other) {
                self.other_bodies.push(other);
            }
        }
        self
    }

    pub(super) fn inexact_if(self, inexact: bool) -> Self {
        Self { inexact: self.inexact || inexact, ..self }
    }

    /// The URL on record, or else the one that the headers imply.
    pub(super) fn full_url(&self) -> String {
        let request = &self.request;
        // In an exported command, anything else could be an option or a local file.
        let is_web = |url: &String| {
            (url.starts_with("http://") || url.starts_with("https://"))
                && !url.contains(|letter: char| letter.is_control() || letter == ' ')
        };
        self.url.clone().filter(is_web).unwrap_or_else(|| {
            let forwarded = request.header_text("x-forwarded-proto");
            let scheme = if forwarded.is_some_and(|list| list.ends_with("https")) {
                "https"
            } else {
                "http"
            };
            let host = request.header_text("host");
            let host = host.filter(|host| host.parse::<http::uri::Authority>().is_ok());
            let target = split_url(request.target()).1;
            let target = if target.starts_with('/') { target } else { "/" };
            format!("{scheme}://{}{target}", host.as_deref().unwrap_or("localhost"))
        })
    }
}

/// The host and the rest, as written: a URL parser would rewrite what some providers sign.
pub(super) fn split_url(address: &str) -> (Option<&str>, &str) {
    match address.split_once("://") {
        Some((scheme, rest)) if scheme.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
            let (authority, target) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
            (authority.rsplit('@').next(), target)
        }
        _ => (None, address),
    }
}

pub(super) fn value_of<'a>(headers: &'a Headers, name: &str) -> Option<&'a [u8]> {
    let found = headers.iter().find(|(header, _)| header.eq_ignore_ascii_case(name));
    found.map(|(_, value)| value.as_slice())
}

pub(super) fn stated_length(headers: &Headers) -> Option<usize> {
    str::from_utf8(value_of(headers, "content-length")?).ok()?.trim().parse().ok()
}

/// Counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Line(usize),
    Entry(usize),
}

/// Why one entry was passed over.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct EntryError {
    pub position: Position,
    pub cause: String,
    /// The file that the entry needs and that the user has not allowed.
    pub named_file: Option<String>,
}

impl EntryError {
    pub(super) fn new(position: Position, cause: anyhow::Error) -> Self {
        let named_file = cause.downcast_ref::<NamedFile>().map(|file| file.0.clone());
        Self { position, cause: cause.to_string(), named_file }
    }
}

impl fmt::Display for EntryError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&match self.position {
            Position::Line(line) => t!("format-at-line", line = line, cause = &self.cause),
            Position::Entry(entry) => t!("format-at-entry", entry = entry, cause = &self.cause),
        })
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{}", t!("format-file-not-allowed", name = .0))]
pub(super) struct NamedFile(pub String);

/// Turns rising offsets into line numbers, counting each byte once.
#[derive(Default)]
pub(super) struct LineCounter {
    offset: usize,
    breaks: usize,
}

impl LineCounter {
    pub fn position(&mut self, text: &[u8], offset: usize) -> Position {
        let offset = offset.max(self.offset);
        self.breaks += memchr::memchr_iter(b'\n', &text[self.offset..offset]).count();
        self.offset = offset;
        Position::Line(self.breaks + 1)
    }
}
