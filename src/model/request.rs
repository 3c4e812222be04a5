//! An HTTP request as its exact bytes, with edits that leave every other byte alone.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;
use bytes::Bytes;

use crate::body::edit::{FieldEdit, apply_edits_under};
use crate::t;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HeadError {
    #[error("{}", t!("head-unreadable", cause = .0.to_string()))]
    Unreadable(httparse::Error),
    #[error("{}", t!("head-incomplete"))]
    Incomplete,
    #[error("{}", t!("head-line-break", name = .0))]
    LineBreak(String),
    #[error("{}", t!("head-bad-name", name = .0))]
    BadName(String),
}

/// One header line, as it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header<'a> {
    pub name: &'a str,
    /// Without the white space around it.
    pub value: &'a [u8],
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct HeaderSpan {
    name: Range<usize>,
    value: Range<usize>,
}

/// The head (through its empty line) and the body (after any chunked framing is removed).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request {
    head: Bytes,
    body: Bytes,
    method: Range<usize>,
    target: Range<usize>,
    headers: Vec<HeaderSpan>,
}

impl Request {
    /// Reads the head that `bytes` starts with. The body is left empty.
    pub fn parse_head(bytes: &Bytes) -> Result<Self, HeadError> {
        let mut slots = vec![httparse::EMPTY_HEADER; 32];
        loop {
            let mut parsed = httparse::Request::new(&mut slots);
            let length = match parsed.parse(bytes) {
                Ok(httparse::Status::Complete(length)) => length,
                Ok(httparse::Status::Partial) => return Err(HeadError::Incomplete),
                Err(httparse::Error::TooManyHeaders) => {
                    slots.resize(slots.len() * 4, httparse::EMPTY_HEADER);
                    continue;
                }
                Err(cause) => return Err(HeadError::Unreadable(cause)),
            };
            let span = |part: &[u8]| {
                let start = part.as_ptr().addr() - bytes.as_ptr().addr();
                start..start + part.len()
            };
            let headers = parsed.headers.iter().map(|header| HeaderSpan {
                name: span(header.name.as_bytes()),
                value: span(header.value),
            });
            return Ok(Self {
                headers: headers.collect(),
                method: parsed.method.map_or(0..0, |text| span(text.as_bytes())),
                target: parsed.path.map_or(0..0, |text| span(text.as_bytes())),
                head: bytes.slice(..length),
                body: Bytes::new(),
            });
        }
    }

    /// Keeps any bytes. A head that is not HTTP gives no method, target or headers.
    pub fn from_bytes(head: impl Into<Bytes>, body: impl Into<Bytes>) -> Self {
        let head = head.into();
        let parsed = Self::parse_head(&head).unwrap_or_default();
        Self { head, body: body.into(), ..parsed }
    }

    /// Writes an HTTP/1.1 head with exactly these headers.
    pub fn new<N: AsRef<str>, V: AsRef<[u8]>>(
        method: &str,
        target: &str,
        headers: impl IntoIterator<Item = (N, V)>,
        body: impl Into<Bytes>,
    ) -> Result<Self, HeadError> {
        let start = format!("{method} {target} HTTP/1.1");
        let mut head = [one_line(target, start.as_bytes())?, b"\r\n"].concat();
        for (name, value) in headers {
            head.extend(header_line(name.as_ref(), value.as_ref())?);
        }
        head.extend(b"\r\n");
        Ok(Self::parse_head(&head.into())?.with_body(body))
    }

    pub fn head(&self) -> &Bytes {
        &self.head
    }

    pub fn body(&self) -> &Bytes {
        &self.body
    }

    pub(crate) fn method(&self) -> &str {
        self.text(&self.method)
    }

    /// The path with its query, as written.
    pub fn target(&self) -> &str {
        self.text(&self.target)
    }

    /// The target without its query.
    pub fn path(&self) -> &str {
        self.target().split('?').next().unwrap_or_default()
    }

    pub fn query(&self) -> Option<&str> {
        self.target().split_once('?').map(|(_, query)| query)
    }

    /// Whether its path has a `..`, which an app may resolve to another of its routes.
    pub(crate) fn has_dot_segment(&self) -> bool {
        let path = percent_encoding::percent_decode_str(self.path()).decode_utf8_lossy();
        path.split(['/', '\\', ';']).any(|segment| segment == "..")
    }

    /// Every header, in the order and case that it came in.
    pub fn headers(&self) -> impl ExactSizeIterator<Item = Header<'_>> + Clone {
        self.headers.iter().map(|span| Header {
            name: self.text(&span.name),
            value: &self.head[span.value.clone()],
        })
    }

    /// The positions in [`Self::headers`] of the headers with this name, in any case.
    pub(crate) fn header_positions(&self, name: &str) -> impl Iterator<Item = usize> {
        let named =
            |span: &HeaderSpan| self.head[span.name.clone()].eq_ignore_ascii_case(name.as_bytes());
        let all = self.headers.iter().enumerate();
        all.filter_map(move |(position, span)| named(span).then_some(position))
    }

    /// Where in the head the value of the header at `position` lies.
    pub(crate) fn value_span(&self, position: usize) -> Range<usize> {
        self.headers[position].value.clone()
    }

    /// The value of the first header with this name.
    pub fn header(&self, name: &str) -> Option<&[u8]> {
        let position = self.header_positions(name).next()?;
        Some(&self.head[self.value_span(position)])
    }

    pub fn header_text(&self, name: &str) -> Option<Cow<'_, str>> {
        self.header(name).map(String::from_utf8_lossy)
    }

    /// Whether `Content-Type` names a URL-encoded form.
    pub fn is_form(&self) -> bool {
        const FORM: &[u8] = b"application/x-www-form-urlencoded";
        let start = self.header("content-type").and_then(|value| value.get(..FORM.len()));
        start.is_some_and(|start| start.eq_ignore_ascii_case(FORM))
    }

    /// The query, where it holds the fields for want of a body.
    pub fn payload_query(&self) -> Option<&str> {
        self.query().filter(|query| self.body.is_empty() && !query.is_empty())
    }

    /// What holds the fields: the body, or else the query.
    pub fn payload(&self) -> Bytes {
        match self.payload_query() {
            Some(query) => self.head.slice_ref(query.as_bytes()),
            None => self.body.clone(),
        }
    }

    /// Whether [`Self::payload`] is URL-encoded.
    pub fn payload_is_form(&self) -> bool {
        self.is_form() || self.payload_query().is_some()
    }

    /// With these edits to its [payload](Self::payload). [`Self::framed`] corrects the length.
    pub fn edited(mut self, edits: &[FieldEdit]) -> anyhow::Result<Self> {
        let new = apply_edits_under(&self.head, edits, &self.payload(), self.payload_is_form())?;
        if self.payload_query().is_none() {
            return Ok(self.with_body(new));
        }
        self.set_target(&format!("{}?{}", self.path(), new.to_str_lossy()))?;
        Ok(self)
    }

    /// Leaves the head alone; [`Self::framed`] corrects its length.
    pub fn with_body(self, body: impl Into<Bytes>) -> Self {
        Self { body: body.into(), ..self }
    }

    pub fn set_target(&mut self, target: &str) -> Result<(), HeadError> {
        self.splice(self.target.clone(), one_line(target, target.as_bytes())?)
    }

    /// Gives the first header of this name the value and drops its repeats, or appends one.
    pub fn set_header(&mut self, name: &str, value: impl AsRef<[u8]>) -> Result<(), HeadError> {
        let Some(first) = self.header_positions(name).next() else {
            return self.append_header(name, value);
        };
        self.set_header_at(first, value)?;
        self.retain_headers(|position, header| {
            position <= first || !header.name.eq_ignore_ascii_case(name)
        });
        Ok(())
    }

    pub(crate) fn set_header_at(
        &mut self,
        position: usize,
        value: impl AsRef<[u8]>,
    ) -> Result<(), HeadError> {
        let value = one_line(self.text(&self.headers[position].name), value.as_ref())?;
        self.splice(self.value_span(position), value)
    }

    pub(crate) fn append_header(
        &mut self,
        name: &str,
        value: impl AsRef<[u8]>,
    ) -> Result<(), HeadError> {
        let end = self.head.len().saturating_sub(if self.head.ends_with(b"\r\n") { 2 } else { 1 });
        self.splice(end..end, &header_line(name, value.as_ref())?)
    }

    pub fn remove_header(&mut self, name: &str) {
        self.retain_headers(|_, header| !header.name.eq_ignore_ascii_case(name));
    }

    /// Drops each header line for which `keep`, given its position, says no.
    pub(crate) fn retain_headers(&mut self, mut keep: impl FnMut(usize, Header) -> bool) {
        let mut head = Vec::new();
        let mut copied = 0;
        for (position, (span, header)) in self.headers.iter().zip(self.headers()).enumerate() {
            if !keep(position, header) {
                head.extend(&self.head[copied..span.name.start]);
                let rest = &self.head[span.value.end..];
                copied = span.value.end + rest.find_byte(b'\n').map_or(rest.len(), |at| at + 1);
            }
        }
        if copied > 0 {
            head.extend(&self.head[copied..]);
            *self = Self::from_bytes(head, self.body.clone());
        }
    }

    /// The request with a true `Content-Length` in place of any chunked framing.
    pub fn framed(mut self) -> Result<Self, HeadError> {
        let had_length =
            self.header("content-length").or(self.header("transfer-encoding")).is_some();
        self.remove_header("transfer-encoding");
        if had_length || !self.body.is_empty() || matches!(self.method(), "POST" | "PUT" | "PATCH")
        {
            self.set_header("Content-Length", self.body.len().to_string())?;
        }
        Ok(self)
    }

    /// The head, then the body.
    pub fn to_bytes(&self) -> Vec<u8> {
        [&self.head[..], &self.body[..]].concat()
    }

    fn text(&self, span: &Range<usize>) -> &str {
        self.head[span.clone()].to_str().unwrap_or_default()
    }

    fn splice(&mut self, span: Range<usize>, with: &[u8]) -> Result<(), HeadError> {
        let head = [&self.head[..span.start], with, &self.head[span.end..]].concat();
        *self = Self::parse_head(&head.into())?.with_body(self.body.clone());
        Ok(())
    }
}

/// A request's target without the scheme and host that the absolute form has (RFC 9112, 3.2.2).
pub fn origin_form(target: &str) -> &str {
    match target.split_once("://") {
        Some((_, rest)) if !target.starts_with('/') => rest.find('/').map_or("/", |at| &rest[at..]),
        _ => target,
    }
}

fn one_line<'a>(name: &str, value: &'a [u8]) -> Result<&'a [u8], HeadError> {
    match value.find_byteset(b"\r\n") {
        Some(_) => Err(HeadError::LineBreak(name.to_owned())),
        None => Ok(value),
    }
}

fn header_line(name: &str, value: &[u8]) -> Result<Vec<u8>, HeadError> {
    http::HeaderName::try_from(name).map_err(|_| HeadError::BadName(name.to_owned()))?;
    Ok([name.as_bytes(), b": ", one_line(name, value)?, b"\r\n"].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request() -> Request {
        let head = &b"POST /a?b=1 HTTP/1.1\r\nx-A:  1 \r\nEmpty:\r\nB: \xff\r\nX-a: 2\r\nTransfer-Encoding: chunked\r\n\r\n"[..];
        Request::from_bytes(head, "body")
    }

    #[test]
    fn edits_keep_every_other_byte() {
        let mut edited = request();
        edited.set_header("X-A", "3").unwrap();
        edited.set_header("empty", "4").unwrap();
        let expected = b"POST /a?b=1 HTTP/1.1\r\nx-A:  3 \r\nEmpty:4\r\nB: \xff\r\nContent-Length: 4\r\n\r\nbody";
        assert_eq!(edited.framed().unwrap().to_bytes().as_bstr(), expected.as_bstr());
    }

    #[test]
    fn a_value_cannot_start_another_header() {
        let refused = request().set_header("B", "1\r\nEvil: 2");
        assert_eq!(refused, Err(HeadError::LineBreak("B".into())));
        assert!(request().append_header("A: b", "c").is_err());
        assert!(request().set_target("/ HTTP/1.1\r\nEvil: 2").is_err());
    }

    #[test]
    fn bytes_that_are_not_http_are_kept() {
        let hello = Request::from_bytes(&b"\x16\x03\x01"[..], "");
        assert_eq!((hello.method(), hello.headers().len(), hello.head().len()), ("", 0, 3));
    }
}
