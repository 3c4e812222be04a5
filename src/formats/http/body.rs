//! Where a body in a text file ends, and what its bytes were before an editor saved them.

use bstr::ByteSlice;

use super::{Head, first_content, starts_request};
use crate::body::framing::unchunk;
use crate::body::json;
use crate::formats::sniff::{leading_json, lines};

pub struct Body {
    pub bytes: Vec<u8>,
    /// Where the search for the next request starts.
    pub end: usize,
    /// A length or chunks vouch for the bytes.
    pub framed: bool,
    pub inexact: bool,
}

impl Body {
    pub fn read(text: &[u8], head: &Head) -> Self {
        let framed = |start: usize, (bytes, used): (Vec<u8>, usize)| Self {
            bytes,
            end: start + used,
            framed: true,
            inexact: false,
        };
        if head.has("transfer-encoding", "chunked")
            && let Some(found) = unchunk(&text[head.end..])
        {
            return framed(head.end, found);
        }
        let content = first_content(text, head.end).map_or(text.len(), |(at, _)| at);
        let start = head.end;
        let Some(length) = head.length() else { return Self::unframed(text, start, head) };
        for start in [head.end, content] {
            if let Some(found) = of_length(&text[start..], length, head.crlf) {
                return framed(start, found);
            }
        }
        // The length is that of another body: this one was cut short, or indented for show.
        let whole = Self::unframed(text, start, head);
        let Some(cut) = text[start..whole.end].get(..length) else { return whole };
        if whole.bytes.len() < length || is_json(&whole.bytes) && !is_json(cut) {
            return whole;
        }
        let ends_a_line = matches!(text.get(start + length), Some(b'\r' | b'\n'));
        Self { inexact: !ends_a_line && !is_json(cut), ..framed(start, (cut.to_vec(), length)) }
    }

    fn unframed(text: &[u8], start: usize, head: &Head) -> Self {
        let next = lines(text, start).find(|(_, line)| is_boundary(line));
        let end = next.map_or(text.len(), |(at, _)| at);
        let written = &text[start..end];
        let written = match written.strip_suffix(b"\n") {
            Some(line) if next.is_none() => line.strip_suffix(b"\r").unwrap_or(line),
            Some(_) => written.trim_end_with(|end| matches!(end, '\r' | '\n')),
            None => written,
        };
        // Line ends that are the same all through a file are the editor's. Only multipart has CRLF.
        let crlf_count = written.find_iter("\r\n").count();
        let is_multipart = head.has("content-type", "multipart/");
        let bytes = if is_multipart && crlf_count == 0 {
            written.replace("\n", "\r\n")
        } else if !is_multipart && head.crlf && crlf_count == written.find_iter("\n").count() {
            written.replace("\r\n", "\n")
        } else {
            written.to_vec()
        };
        let inexact = head.length() != Some(bytes.len()) && bytes.contains(&b'\n');
        Self { bytes, end, framed: false, inexact }
    }

    /// With nothing to say where it ends: without the empty lines around it or the prompt below
    /// it, and with the other line ends.
    pub fn other_readings(&self) -> Vec<Vec<u8>> {
        if self.framed {
            return Vec::new();
        }
        let text = self.bytes.trim_ascii();
        let ends_a_line = |&length: &usize| {
            text[length..].lines().next().is_some_and(|rest| rest.trim_ascii().is_empty())
        };
        let text = &text[..leading_json(text).filter(ends_a_line).unwrap_or(text.len())];
        vec![text.to_vec(), text.replace("\n", "\r\n")]
    }

    /// The file of a `< path` body, and whether it is written `<@ path` to have variables filled in.
    pub fn named_file(&self) -> Option<(String, bool)> {
        let line = self.bytes.trim_ascii().to_str().ok().filter(|line| !line.contains('\n'))?;
        let (mark, name) = line.split_once(' ')?;
        matches!(mark, "<" | "<@").then(|| (name.trim().to_owned(), mark == "<@"))
    }
}

fn is_json(bytes: &[u8]) -> bool {
    json::validate(bytes).is_ok()
}

fn is_boundary(line: &[u8]) -> bool {
    line.starts_with(b"###") || starts_request(line)
}

/// A body of exactly `length` bytes with nothing but the next request after it, and how much of
/// `text` it takes. It is read as written, or else with the line ends that it had before saving.
fn of_length(text: &[u8], length: usize, crlf: bool) -> Option<(Vec<u8>, usize)> {
    let ends_cleanly = |used: usize| {
        let splits_a_line_end = text[..used].ends_with(b"\r") && text[used..].starts_with(b"\n");
        let next = text[used..].trim_ascii_start().lines().next();
        !(crlf && splits_a_line_end) && next.is_none_or(is_boundary)
    };
    if length <= text.len() && ends_cleanly(length) {
        return Some((text[..length].to_vec(), length));
    }
    let (saved, original) = if crlf { ("\r\n", "\n") } else { ("\n", "\r\n") };
    let mut bytes = Vec::new();
    let mut used = 0;
    for line in text.lines_with_terminator().take_while(|line| !is_boundary(line)) {
        let content = line.strip_suffix(saved.as_bytes()).unwrap_or(line);
        let wanted = length.checked_sub(bytes.len())?;
        if wanted <= content.len() {
            bytes.extend(&content[..wanted]);
            used += wanted;
            break;
        }
        bytes.extend(content);
        bytes.extend(if content.len() < line.len() { original } else { "" }.bytes());
        used += line.len();
    }
    (bytes.len() == length && ends_cleanly(used)).then_some((bytes, used))
}
