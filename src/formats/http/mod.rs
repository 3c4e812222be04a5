//! Raw HTTP and `.http` files.

mod body;
mod variables;

use anyhow::{Result, ensure};
use bstr::ByteSlice;
use bytes::Bytes;

use super::content::{self, Content};
use super::entry::{Headers, LineCounter, stated_length, value_of};
use super::sniff::{self, lines};
use super::{Entry, EntryError, ReadOptions, Sink};
use crate::body::framing::unchunk;
use crate::model::Request;
use crate::t;
use body::Body;
use variables::Variables;

/// The most headers that one request may have.
pub const MAX_HEADERS: usize = 10_000;

pub fn read(text: &[u8], start: usize, options: &ReadOptions, each: Sink) {
    let mut variables = Variables::default();
    let mut counter = LineCounter::default();
    let mut end = 0;
    let mut next = Some(start);
    while let Some(start) = next {
        variables.learn(&text[end..start]);
        let head = Head::read(text, start);
        let body = Body::read(text, &head);
        end = body.end;
        let entry = entry(&text[start..head.end], head, body, &variables, options);
        let position = counter.position(text, start);
        if each(entry.map_err(|cause| EntryError::new(position, cause))).is_break() {
            return;
        }
        next = next_request(text, end);
    }
}

/// A message exactly as it crossed the wire, or `None` if it has no HTTP head.
pub fn from_wire(message: &[u8]) -> Option<Entry> {
    let message = Bytes::copy_from_slice(message);
    let request = Request::parse_head(&message).ok()?;
    let rest = message.slice(request.head().len()..);
    if request.header("transfer-encoding").is_some()
        && let Some((body, _)) = unchunk(&rest)
    {
        return Some(Entry { request: request.with_body(body), ..Entry::default() });
    }
    let length = request.header_text("content-length").and_then(|text| text.parse().ok());
    let body = rest.slice(..length.unwrap_or(usize::MAX).min(rest.len()));
    let inexact = length.is_some_and(|length| length > body.len());
    Some(Entry { request: request.with_body(body), inexact, ..Entry::default() })
}

/// What follows the head at `start`, unless a length or chunks show that it is the body.
pub fn below_head(text: &[u8], start: usize) -> Option<&[u8]> {
    let head = Head::read(text, start);
    let body = Body::read(text, &head);
    (!body.framed || body.inexact).then(|| &text[head.end..])
}

/// The body that starts at `start` below these headers, and where it ends.
pub fn body_at(text: &[u8], start: usize, headers: &Headers, crlf: bool) -> (Content, usize) {
    let framing = ["content-length", "content-type", "transfer-encoding"].into_iter();
    let headers = framing.filter_map(|name| Some((name.into(), value_of(headers, name)?.into())));
    let head = Head { headers: headers.collect(), crlf, end: start, ..Head::default() };
    let body = Body::read(text, &head);
    let (others, inexact) = (body.other_readings(), body.inexact);
    (Content { bytes: body.bytes, others, inexact, ..Content::default() }, body.end)
}

fn next_request(text: &[u8], from: usize) -> Option<usize> {
    lines(text, from).find(|(_, line)| sniff::is_request_line(line)).map(|(at, _)| at)
}

fn starts_request(line: &[u8]) -> bool {
    sniff::is_request_line(line) || line.starts_with(b"Request URL:")
}

#[derive(Default)]
struct Head {
    method: String,
    address: String,
    headers: Headers,
    /// The first line ends in CRLF.
    crlf: bool,
    /// A line among the headers that is not one.
    stray_line: Option<String>,
    /// Where the body starts.
    end: usize,
}

impl Head {
    fn read(text: &[u8], start: usize) -> Self {
        let first = lines(text, start).next().map_or(&[][..], |(_, line)| line);
        let mut words = first.fields().map(|word| word.to_str_lossy().into_owned());
        let mut head = Self {
            method: words.next().unwrap_or_default(),
            address: words.next().unwrap_or_default(),
            crlf: first.ends_with(b"\r\n"),
            end: start + first.len(),
            ..Self::default()
        };
        while let Some((at, line)) = lines(text, head.end).next() {
            let content = line.trim_ascii();
            let below = at + line.len();
            let is_separator = content.starts_with(b"###") && sniff::header(line).is_none();
            if is_separator || sniff::is_request_line(line) {
                break;
            } else if content.is_empty() {
                head.end = below;
                break;
            } else if let Some((name, value)) = sniff::header(line) {
                head.add(name, value);
            } else if matches!(content, b"{" | b"[") {
                break;
            } else if head.headers.is_empty() && matches!(content[0], b'?' | b'&') {
                head.address += &content.to_str_lossy();
            } else if !content.starts_with(b"#") && !content.starts_with(b"//") {
                // Without an empty line the body starts here, unless headers go on below.
                let next = lines(text, below).next().and_then(|(_, line)| sniff::header(line));
                if !next.is_some_and(|(name, _)| sniff::is_surely_a_header(name)) {
                    break;
                }
                head.stray_line
                    .get_or_insert_with(|| content.to_str_lossy().chars().take(60).collect());
            }
            head.end = below;
        }
        head
    }

    fn add(&mut self, name: &str, value: &[u8]) {
        let text = || value.to_str_lossy().into_owned();
        match name.to_ascii_lowercase().as_str() {
            "request url" | ":path" if !value.is_empty() && self.address == "/" => {
                self.address = text();
            }
            "request method" | ":method" => self.method = text(),
            _ if sniff::is_summary(name) => {}
            _ => self.headers.push((name.to_owned(), value.to_vec())),
        }
    }

    fn length(&self) -> Option<usize> {
        stated_length(&self.headers)
    }

    fn has(&self, name: &str, word: &str) -> bool {
        value_of(&self.headers, name)
            .is_some_and(|value| value.to_ascii_lowercase().contains_str(word))
    }
}

/// The first line from `from` on that is not empty.
fn first_content(text: &[u8], from: usize) -> Option<(usize, &[u8])> {
    lines(text, from).find(|(_, line)| !line.trim_ascii().is_empty())
}

fn entry(
    written: &[u8],
    mut head: Head,
    mut body: Body,
    variables: &Variables,
    options: &ReadOptions,
) -> Result<Entry> {
    if let Some(line) = &head.stray_line {
        anyhow::bail!(t!("format-stray-line", line = line));
    }
    ensure!(head.headers.len() <= MAX_HEADERS, t!("format-many-headers", limit = MAX_HEADERS));
    if !body.framed {
        body.bytes = match body.named_file() {
            Some((name, false)) => options.file(&name)?,
            Some((name, true)) => variables.fill(&options.file(&name)?)?,
            None => variables.fill(&body.bytes)?,
        };
    }
    // A length that fits shows that the form was sent so.
    let encoded = content::encoded_again(&body.bytes).filter(|_| !body.framed);
    let caveats = Vec::from_iter(encoded.is_some().then(|| t!("paste-decoded-form")));
    if variables.is_empty()
        && let Some(request) = exact_head(written)
    {
        let inexact =
            body.inexact || head.length().is_some_and(|length| length != body.bytes.len());
        let request = request.with_body(body.bytes);
        return Ok(Entry { request, inexact, caveats, ..Entry::default() }.or_body(encoded));
    }
    let address = variables.fill(head.address.as_bytes())?.to_str_lossy().into_owned();
    ensure!(!address.contains("{{"), t!("format-unset-variable", text = &address));
    for (_, value) in &mut head.headers {
        *value = variables.fill(value)?;
    }
    let others = body.other_readings();
    let entry = Entry::assemble(&head.method, &address, head.headers, body.bytes)?;
    Ok(Entry { caveats, ..entry }.or_body(others).or_body(encoded).inexact_if(body.inexact))
}

/// The head byte for byte, if it is already as HTTP/1 sends it.
fn exact_head(written: &[u8]) -> Option<Request> {
    let request = Request::parse_head(&Bytes::copy_from_slice(written)).ok()?;
    let is_wire = written.lines_with_terminator().all(|line| line.ends_with(b"\r\n"));
    (is_wire && request.target().starts_with('/')).then_some(request)
}
