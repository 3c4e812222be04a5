//! Changing one field of a document, at any depth, while every other byte stays.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};

use super::{Entry, Kind, MAX_LAYERS, Syntax, Value, Wrapped, bracketed, multipart, reach, xml};
use crate::body::edit::{Change, NewValue};
use crate::body::{FieldPath, Step, form, json, splice};

/// `None` if the field is not there, or there is no room for it. New text is written in `charset`.
pub fn edit(
    bytes: &[u8],
    path: &FieldPath,
    change: &Change,
    charset: &'static Encoding,
) -> Option<Vec<u8>> {
    let editor = Editor { change, charset };
    match Wrapped::token(bytes) {
        Some(token) => Some(token.wrap(&editor.below(&token.document, &path.0, MAX_LAYERS)?)),
        None => editor.below(bytes, &path.0, MAX_LAYERS),
    }
}

/// The document with these bytes as the text at `path`, where it has one. What the old text and
/// the new start and end with keeps its spelling.
pub fn rewrite(bytes: &[u8], path: &FieldPath, text: &[u8]) -> Option<Vec<u8>> {
    let syntax = Syntax::of(bytes);
    match reach(bytes, syntax, &path.0) {
        (reached, []) => with_inner(bytes, syntax, reached.first()?, text),
        _ => None,
    }
}

/// Where the value at `path` can be typed over: it is written out, or in a form's escapes.
pub fn written_span(bytes: &[u8], path: &FieldPath) -> Option<Range<usize>> {
    let syntax = Syntax::of(bytes);
    let (reached, rest) = reach(bytes, syntax, &path.0);
    let Value { bytes: text, span, .. } = reached.into_iter().next()?.value;
    match (syntax, rest) {
        (Syntax::Form, []) => Some(span),
        (Syntax::Form, _) => {
            let inner = json::locate(&text, &FieldPath(rest.to_vec()))?;
            Some(
                form::Field { name: Default::default(), value: text, span }
                    .written_span(bytes, inner),
            )
        }
        (_, []) => {
            let lead =
                if bytes[span.clone()].starts_with(xml::CDATA) { xml::CDATA.len() } else { 0 };
            let plain = span.start + lead..span.start + lead + text.len();
            (bytes.get(plain.clone()) == Some(&*text)).then_some(plain)
        }
        _ => None,
    }
}

#[derive(Clone, Copy)]
struct Editor<'a> {
    change: &'a Change,
    charset: &'static Encoding,
}

impl Editor<'_> {
    fn below(self, bytes: &[u8], steps: &[Step], layers: usize) -> Option<Vec<u8>> {
        let syntax = Syntax::of(bytes);
        let (reached, rest) = reach(bytes, syntax, steps);
        let first = reached.first();
        if let Some(outer) = first.filter(|_| !rest.is_empty() && layers > 0)
            && let Some(inner) = Wrapped::open(&outer.value.bytes)
        {
            let is_as_written = *inner.document == *outer.value.bytes && syntax != Syntax::Json;
            let editor = if is_as_written { self } else { Self { charset: UTF_8, ..self } };
            let document = editor.below(&inner.document, rest, layers - 1)?;
            return with_inner(bytes, syntax, outer, &inner.wrap(&document));
        }
        if syntax == Syntax::Json {
            return self.in_json(bytes, &FieldPath(steps.to_vec()));
        }
        match (self.change, first.filter(|_| rest.is_empty())) {
            (Change::Set(value) | Change::Add(value), Some(entry)) => {
                with_text(bytes, syntax, entry, &self.text(value))
            }
            (Change::Add(value), None) => add(bytes, syntax, steps, &self.text(value)),
            (Change::Unset, Some(entry)) if syntax == Syntax::Form => {
                Some(form::without(bytes, &String::from_utf8_lossy(&entry.name)))
            }
            (Change::Unset, Some(_)) => {
                let (mut kept, mut from) = (Vec::new(), 0);
                for entry in &reached {
                    kept.extend(&bytes[from..entry.whole.start]);
                    from = entry.whole.end;
                }
                Some([&kept, &bytes[from..]].concat())
            }
            (Change::Set(_) | Change::Unset, None) => None,
        }
    }

    /// Only JSON has other values than text, so elsewhere a JSON string stands for its text.
    fn text(self, value: &NewValue) -> Vec<u8> {
        let text = match value {
            NewValue::Json(written) => json::scalar(written.as_bytes()).unwrap_or(written.into()),
            NewValue::Text(text) => text.into(),
        };
        self.charset.encode(&text).0.into_owned()
    }

    fn in_json(self, bytes: &[u8], path: &FieldPath) -> Option<Vec<u8>> {
        let (span, text) = match (self.change, json::locate(bytes, path)) {
            (Change::Set(value) | Change::Add(value), Some(span)) => (span, value.as_json()),
            (Change::Add(value), None) => {
                let (at, entry) = json::addition(bytes, path, &value.as_json())?;
                (at..at, entry)
            }
            (Change::Unset, Some(_)) => (json::removal(bytes, path)?, String::new()),
            (Change::Set(_) | Change::Unset, None) => return None,
        };
        Some(splice(bytes, span, &self.charset.encode(&text).0))
    }
}

fn add(bytes: &[u8], syntax: Syntax, steps: &[Step], text: &[u8]) -> Option<Vec<u8>> {
    if syntax == Syntax::Xml {
        let [parents @ .., Step::Key(name)] = steps else { return None };
        let (reached, []) = xml::reach(xml::root(bytes).ok()?, parents) else { return None };
        return xml::with_element(bytes, reached.first()?, name, text);
    }
    // Beside `params[id]`, the path `params.sum` means `params[sum]`.
    let start = format!("{}[", bracketed(steps.get(..1)?));
    let fields = super::entries(bytes, syntax).ok()?;
    let has_brackets = fields.iter().any(|field| field.name.starts_with(start.as_bytes()));
    let name = if has_brackets || steps.len() == 1 {
        bracketed(steps)
    } else {
        FieldPath(steps.to_vec()).to_string()
    };
    match syntax {
        Syntax::Multipart => multipart::with_part(bytes, &name, text),
        _ => Some(form::set(bytes, &name, text)),
    }
}

fn with_text(bytes: &[u8], syntax: Syntax, entry: &Entry, text: &[u8]) -> Option<Vec<u8>> {
    let span = entry.value.span.clone();
    Some(match syntax {
        Syntax::Json => splice(bytes, span, json::quote(str::from_utf8(text).ok()?).as_bytes()),
        Syntax::Xml => xml::with_text(bytes, entry, text),
        Syntax::Multipart => multipart::with_text(bytes, entry, text)?,
        Syntax::Form => {
            let equals = if bytes[..span.start].ends_with(b"=") { "" } else { "=" };
            splice(bytes, span, format!("{equals}{}", form::encode(text)).as_bytes())
        }
    })
}

/// Like [`with_text`], but only the part that differs is written anew.
fn with_inner(bytes: &[u8], syntax: Syntax, entry: &Entry, new: &[u8]) -> Option<Vec<u8>> {
    let (old, span) = (&entry.value.bytes, entry.value.span.clone());
    if **old == *new {
        return Some(bytes.to_vec());
    }
    if old.is_empty() || entry.value.kind != Kind::Text {
        return with_text(bytes, syntax, entry, new);
    }
    let (gone, come) = difference(old, new);
    Some(match syntax {
        Syntax::Form => {
            let field = form::Field { name: Default::default(), value: old.clone(), span };
            splice(bytes, field.written_span(bytes, gone), form::encode(&new[come]).as_bytes())
        }
        Syntax::Json => {
            let quoted = json::quote(str::from_utf8(&new[come]).ok()?);
            let [start, end] =
                [gone.start, gone.end].map(|at| span.start + in_string(&bytes[span.clone()], at));
            splice(bytes, start..end, &quoted.as_bytes()[1..quoted.len() - 1])
        }
        Syntax::Xml | Syntax::Multipart => with_text(bytes, syntax, entry, new)?,
    })
}

/// What lies between the start and the end that both share. It cuts through no character, and
/// leaves no bare `%` before it that new text could turn into an escape.
fn difference(old: &[u8], new: &[u8]) -> (Range<usize>, Range<usize>) {
    let continues = |text: &[u8], at: usize| text.get(at).is_some_and(|byte| byte & 0xc0 == 0x80);
    let mut start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    while start > 0
        && (continues(old, start) || old[start.saturating_sub(2)..start].contains(&b'%'))
    {
        start -= 1;
    }
    let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
    let mut kept = ends.take_while(|(old, new)| old == new).count();
    while kept > 0 && continues(old, old.len() - kept) {
        kept -= 1;
    }
    (start..old.len() - kept, start..new.len() - kept)
}

/// Where in a JSON string, with its quotes, this offset of its text is written.
fn in_string(written: &[u8], offset: usize) -> usize {
    let (mut at, mut passed) = (1, 0);
    while passed < offset && at + 1 < written.len() {
        let (length, decoded) = match &written[at..] {
            [b'\\', b'u', digits @ ..] => {
                let digits = digits.get(..4).and_then(|digits| str::from_utf8(digits).ok());
                let unit = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
                // Half of a surrogate pair is no character, and stands for two of its four bytes.
                (6, unit.and_then(char::from_u32).map_or(2, char::len_utf8))
            }
            [b'\\', ..] => (2, 1),
            _ => (1, 1),
        };
        (at, passed) = (at + length, passed + decoded);
    }
    at.min(written.len() - 1)
}
