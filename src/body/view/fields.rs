//! Which field a byte of a body belongs to. Each look may read the whole body, so not in a frame.

use std::ops::Range;

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8};
use itertools::Itertools;

use super::Source;
use crate::body::json::{self, Kind, Tokens};
use crate::body::{FieldPath, Step, charset, form};

/// What lies deeper counts as part of the container at this depth.
const DEPTH_LIMIT: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    Json,
    Form,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BodyField {
    pub path: FieldPath,
    /// From the start of its name to the end of its value.
    pub entry: Range<usize>,
    pub value: Range<usize>,
    /// The value with its escapes undone; a container as it is written. `None` if it is not text.
    pub text: Option<String>,
    pub is_container: bool,
    /// Its name is repeated, and its path leads to the other one.
    pub is_shadowed: bool,
}

impl Source {
    pub fn has_fields(&self) -> bool {
        self.syntax.is_some()
    }

    /// The innermost field at this byte, or the one that is `steps` fields before or after it.
    pub fn field_at(&self, offset: usize, steps: isize) -> Option<BodyField> {
        let (bytes, syntax) = (&self.bytes()[..], self.syntax?);
        let offset = match syntax {
            _ if steps == 0 => offset,
            Syntax::Json => stepped(|| json_starts(bytes), offset, steps)?,
            Syntax::Form => stepped(|| form_starts(bytes), offset, steps)?,
        };
        let charset = || charset::declared(&self.head, bytes).unwrap_or(UTF_8);
        match syntax {
            Syntax::Json => in_json(bytes, offset, &charset),
            Syntax::Form => in_form(bytes, offset, &charset),
        }
    }
}

type Charset<'a> = &'a dyn Fn() -> &'static Encoding;

/// It stops at the first field and at the last.
fn stepped<I: Iterator<Item = usize>>(
    starts: impl Fn() -> I,
    offset: usize,
    steps: isize,
) -> Option<usize> {
    let passed = starts().take_while(|&start| start <= offset).count();
    starts().take(passed.saturating_add_signed(steps).max(1)).last()
}

fn json_starts(bytes: &[u8]) -> impl Iterator<Item = usize> {
    Tokens::new(bytes).tuple_windows().filter_map(|(before, token)| {
        let may_start = matches!(before.kind, Kind::OpenObject | Kind::OpenArray | Kind::Comma);
        let closes = matches!(token.kind, Kind::CloseObject | Kind::CloseArray);
        (may_start && !closes).then_some(token.span.start)
    })
}

fn form_starts(bytes: &[u8]) -> impl Iterator<Item = usize> {
    form::fields(bytes).flat_map(move |field| {
        let mut starts = vec![name_start(bytes, &field)];
        if holds_json(&field) {
            let mut written = form::unescaped(&bytes[field.span.clone()]).enumerate();
            starts.extend(json_starts(&field.value).filter_map(|start| {
                written.find(|(at, _)| *at == start).map(|(_, (at, _))| field.span.start + at)
            }));
        }
        starts
    })
}

fn in_json(bytes: &[u8], offset: usize, charset: Charset) -> Option<BodyField> {
    let (mut path, mut entry, mut value) = (FieldPath::default(), 0..0, 0..0);
    while path.0.len() < DEPTH_LIMIT {
        let mut members = json::members(bytes, value.start).enumerate();
        let found = members.find(|(_, member)| offset < past_comma(bytes, member.value.end));
        let Some((index, member)) = found else { break };
        let start = member.key.as_ref().unwrap_or(&member.value).start;
        if offset < start {
            break;
        }
        path.0.push(match member.key {
            Some(key) => Step::Key(json::scalar(&bytes[key])?.into_owned()),
            None => Step::Index(index),
        });
        (entry, value) = (start..member.value.end, member.value);
    }
    if path.0.is_empty() {
        return None;
    }
    let text = decoded(&bytes[value.clone()], charset);
    Some(BodyField {
        text: text.map(|text| json::scalar(text.as_bytes()).map(String::from).unwrap_or(text)),
        is_container: matches!(bytes[value.start], b'{' | b'['),
        is_shadowed: json::locate(bytes, &path).as_ref() != Some(&value),
        path,
        entry,
        value,
    })
}

/// A comma counts as part of the value before it.
fn past_comma(bytes: &[u8], end: usize) -> usize {
    let comma = Tokens::starting_at(bytes, end).next().filter(|token| token.kind == Kind::Comma);
    comma.map_or(end, |comma| comma.span.end)
}

fn in_form(bytes: &[u8], offset: usize, charset: Charset) -> Option<BodyField> {
    let field = form::fields(bytes).find(|field| offset <= field.span.end)?;
    let name = field.name.to_str_lossy().into_owned();
    let is_shadowed = form::field(bytes, &name).is_none_or(|first| first.span != field.span);
    let is_container = holds_json(&field);
    if is_container && let Some(offset) = offset.checked_sub(field.span.start) {
        let written = form::unescaped(&bytes[field.span.clone()]);
        let offset = written.take_while(|(at, _)| *at <= offset).count().saturating_sub(1);
        if let Some(mut inner) = in_json(&field.value, offset, charset) {
            inner.path.0.insert(0, Step::Key(name));
            return Some(BodyField {
                entry: field.written_span(bytes, inner.entry.clone()),
                value: field.written_span(bytes, inner.value.clone()),
                is_shadowed: is_shadowed || inner.is_shadowed,
                ..inner
            });
        }
    }
    // A form's field is looked up by its path as it is printed, so `a.b` stays `a.b`.
    let spelled = name.parse().ok().filter(|path: &FieldPath| path.to_string() == name);
    Some(BodyField {
        path: spelled.unwrap_or_else(|| FieldPath(vec![Step::Key(name)])),
        entry: name_start(bytes, &field)..field.span.end,
        text: decoded(&field.value, charset),
        value: field.span,
        is_container,
        is_shadowed,
    })
}

fn name_start(bytes: &[u8], field: &form::Field) -> usize {
    memchr::memrchr(b'&', &bytes[..field.span.start]).map_or(0, |at| at + 1)
}

fn holds_json(field: &form::Field) -> bool {
    matches!(field.value.trim_ascii_start().first(), Some(b'{' | b'['))
        && json::validate(&field.value).is_ok()
}

fn decoded(bytes: &[u8], charset: Charset) -> Option<String> {
    let charset = if bytes.is_ascii() { UTF_8 } else { charset() };
    charset.decode_without_bom_handling_and_without_replacement(bytes).map(String::from)
}

#[cfg(test)]
mod tests {
    use crate::body::view::{Content, Mode};

    fn look(body: &str, part: &str, steps: isize) -> Option<String> {
        let source = Content::under(b"", body.to_owned().into(), true).source(Mode::Raw);
        let field = source.field_at(body.find(part).unwrap(), steps)?;
        let mark = if field.is_shadowed { " (shadowed)" } else { "" };
        Some(format!("{} = {}{mark}", field.path, field.text.unwrap_or_default()))
    }

    #[test]
    fn a_byte_of_json_leads_to_its_innermost_field() {
        let body = "\u{feff}{\"n\":1.10 ,\"d\":{\"a.b\":[true,\"\\u5e74\"]},\"k\":7,\"k\":8}";
        assert_eq!(look(body, "{", 0), None);
        assert_eq!(look(body, ",", 0).unwrap(), "n = 1.10");
        assert_eq!(look(body, "u5e", 0).unwrap(), r#"d["a.b"][1] = 年"#);
        assert_eq!(look(body, "]", 0).unwrap(), r#"d["a.b"] = [true,"\u5e74"]"#);
        assert_eq!(look(body, "7,", 0).unwrap(), "k = 7 (shadowed)");
        assert_eq!(look(body, "{", 4).unwrap(), r#"d["a.b"][0] = true"#);
        assert_eq!(look(body, "true", -9).unwrap(), "n = 1.10");
        assert_eq!(look(body, "true", 9).unwrap(), "k = 8");
    }

    #[test]
    fn a_byte_of_a_form_leads_to_its_field_or_into_its_json() {
        let body = "a.b=%B6%A9+1&payload=%7B%22s%22%3A%7B%22id%22%3A42%7D%7D&flag&charset=gbk";
        assert_eq!(look(body, "a.b", 0).unwrap(), "a.b = 订 1");
        assert_eq!(look(body, "payload", 0).unwrap(), r#"payload = {"s":{"id":42}}"#);
        assert_eq!(look(body, "42", 0).unwrap(), "payload.s.id = 42");
        assert_eq!(look(body, "payload", 2).unwrap(), "payload.s.id = 42");
        assert_eq!(look(body, "42", 1).unwrap(), "flag = ");
    }
}
