//! `multipart/form-data` as spans of the original bytes.

use bstr::ByteSlice;
use lazy_regex::{bytes_regex, bytes_regex_captures};

use super::{Entry, Kind, MAX_FIELDS, Malformed, Value};
use crate::body::splice;

const MAX_PART_HEADERS: usize = 16;

/// The boundary that the body opens with, so that a body can be read without its head.
pub fn boundary(bytes: &[u8]) -> Option<&[u8]> {
    let opening = bytes_regex_captures!(r"(?i-u)^(?:\r\n)?--([ -~]{1,200})\r\ncontent-", bytes);
    opening.map(|(_, boundary)| boundary)
}

fn delimiter(bytes: &[u8]) -> Option<Vec<u8>> {
    Some([b"\r\n--", boundary(bytes)?].concat())
}

pub(super) fn parts(bytes: &[u8]) -> Result<Vec<Entry<'_>>, Malformed> {
    let delimiter = delimiter(bytes).ok_or(Malformed::Part(0))?;
    let finder = memchr::memmem::Finder::new(&delimiter);
    let mut parts = Vec::new();
    let mut start = if bytes.starts_with(b"\r\n") { 2 } else { 0 };
    loop {
        let after = start + delimiter.len() - 2;
        if bytes[after..].starts_with(b"--") {
            // Some parsers read on past the closing line.
            let is_last = finder.find(&bytes[after..]).is_none();
            return if is_last { Ok(parts) } else { Err(Malformed::Part(after)) };
        }
        if parts.len() == MAX_FIELDS {
            return Err(Malformed::TooLarge);
        }
        let end = after + finder.find(&bytes[after..]).ok_or(Malformed::Part(start))?;
        let part = part(&bytes[..end], after).ok_or(Malformed::Part(start))?;
        parts.push(Entry { whole: start..end + 2, ..part });
        start = end + 2;
    }
}

/// The part that follows its boundary at `after`, and ends where `bytes` do.
fn part(bytes: &[u8], after: usize) -> Option<Entry<'_>> {
    let head = bytes[after..].strip_prefix(b"\r\n")?;
    let mut slots = [httparse::EMPTY_HEADER; MAX_PART_HEADERS];
    let httparse::Status::Complete((length, headers)) =
        httparse::parse_headers(head, &mut slots).ok()?
    else {
        return None;
    };
    let mut named =
        headers.iter().filter(|one| one.name.eq_ignore_ascii_case("content-disposition"));
    let (disposition, None) = (named.next()?.value, named.next()) else { return None };
    let (mut name, mut kind) = (None, Kind::Text);
    for parameter in
        bytes_regex!(r#"(?-u);\s*([\w*]+)=(?:"([^"]*)"|([^;\s]*))"#).captures_iter(disposition)
    {
        let value = parameter.get(2).or(parameter.get(3))?.as_bytes();
        match &parameter[1].to_ascii_lowercase()[..] {
            b"name" if name.is_some() => return None,
            b"name" => name = Some(value),
            b"filename" | b"filename*" => kind = Kind::Container,
            _ => {}
        }
    }
    let span = after + 2 + length..bytes.len();
    Some(Entry::new(name?, Value { kind, bytes: bytes[span.clone()].into(), span }))
}

/// `None` if the text would end the part early.
pub(super) fn with_text(bytes: &[u8], entry: &Entry, text: &[u8]) -> Option<Vec<u8>> {
    fits(bytes, text).then(|| splice(bytes, entry.value.span.clone(), text))
}

pub(super) fn with_part(bytes: &[u8], name: &str, text: &[u8]) -> Option<Vec<u8>> {
    let end = parts(bytes).ok()?.last()?.whole.end;
    let head = format!("\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n");
    let part = [b"--", boundary(bytes)?, head.as_bytes(), text, b"\r\n"].concat();
    let is_name = !name.contains(|letter: char| letter == '"' || letter.is_control());
    (is_name && fits(bytes, text)).then(|| splice(bytes, end..end, &part))
}

fn fits(bytes: &[u8], text: &[u8]) -> bool {
    delimiter(bytes).is_some_and(|line| ![b"\r\n", text].concat().contains_str(line))
}
