//! The one way to read and edit a body's fields, whether it is JSON, a form, multipart or XML,
//! and those of a document that one of its fields holds.

mod edit;
mod multipart;
mod outline;
mod wrapped;
mod xml;

use std::borrow::Cow;
use std::ops::Range;

use itertools::Itertools;
use lazy_regex::bytes_regex_is_match;

pub use edit::{edit, rewrite, written_span};
pub use multipart::boundary;
pub use outline::{holds_document, outline};
pub use wrapped::{Wrapped, decode_base64};

use super::{FieldPath, Step, form, json};
use crate::t;

/// The most fields that are held at once. JSON and forms are searched without holding any.
const MAX_FIELDS: usize = 100_000;
/// Of XML elements.
const MAX_DEPTH: usize = 64;
/// Of documents, one inside a field of another.
const MAX_LAYERS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Json,
    Xml,
    Multipart,
    /// URL-encoded. Any other text reads as one too.
    Form,
}

impl Syntax {
    /// By the first bytes, since senders and tools often give the wrong `Content-Type`.
    pub fn of(bytes: &[u8]) -> Self {
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        match text.trim_ascii_start().first() {
            Some(b'{' | b'[') => Self::Json,
            Some(b'<') => Self::Xml,
            Some(b'-') if boundary(bytes).is_some() => Self::Multipart,
            _ => Self::Form,
        }
    }
}

/// Whether its fields read better in an [`outline`] than as they are written. A web page does not.
pub fn needs_outline(bytes: &[u8]) -> bool {
    match Syntax::of(bytes) {
        Syntax::Xml => !bytes_regex_is_match!(
            r"(?i-u)^[^<]*<(!doctype html|html|head|body|h1|p|br|b|div|pre)[\s/>]",
            bytes
        ),
        Syntax::Multipart => true,
        Syntax::Form => Wrapped::token(bytes).is_some(),
        Syntax::Json => false,
    }
}

/// Why a document has no fields to read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Malformed {
    #[error("{}", t!("document-bad-json", cause = .0))]
    Json(String),
    #[error("{}", t!("document-bad-xml", cause = .0, offset = *.1))]
    Xml(String, usize),
    #[error("{}", t!("document-doctype"))]
    Doctype,
    #[error("{}", t!("document-bad-part", offset = *.0))]
    Part(usize),
    #[error("{}", t!("document-too-large", fields = MAX_FIELDS, depth = MAX_DEPTH))]
    TooLarge,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Text,
    /// A JSON number or boolean.
    Literal,
    Null,
    /// An object, an array, an element with elements in it, or a file.
    Container,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Value<'a> {
    pub kind: Kind,
    /// A text with its escapes undone, in the document's charset; anything else as it is written.
    pub bytes: Cow<'a, [u8]>,
    /// Where it is written. For a value in a document inside a field, where that field's is.
    pub span: Range<usize>,
}

impl<'a> Value<'a> {
    pub fn of_json(bytes: &'a [u8], span: Range<usize>) -> Self {
        let written = &bytes[span.clone()];
        let (kind, bytes) = match written {
            [b'"', inner @ .., b'"'] if !inner.contains(&b'\\') => (Kind::Text, inner.into()),
            [b'"', ..] => match json::scalar(written) {
                Some(text) => (Kind::Text, text.into_owned().into_bytes().into()),
                None => (Kind::Container, written.into()),
            },
            [b'{' | b'[', ..] => (Kind::Container, written.into()),
            b"null" => (Kind::Null, written.into()),
            _ => (Kind::Literal, written.into()),
        };
        Self { kind, bytes, span }
    }

    fn within<'b>(self, span: Range<usize>) -> Value<'b> {
        Value { kind: self.kind, bytes: self.bytes.into_owned().into(), span }
    }
}

/// A named value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry<'a> {
    /// An XML attribute's starts with `@`, and an array item's is its index.
    pub name: Cow<'a, [u8]>,
    pub value: Value<'a>,
    /// With its name, or its tags. Not known for a form's field.
    whole: Range<usize>,
    /// An XML element's attributes and elements.
    children: Vec<Entry<'a>>,
}

impl<'a> Entry<'a> {
    pub fn new(name: impl Into<Cow<'a, [u8]>>, value: Value<'a>) -> Self {
        Self { name: name.into(), value, ..Self::default() }
    }

    fn of_form(field: form::Field<'a>) -> Self {
        Self::new(field.name, Value { kind: Kind::Text, bytes: field.value, span: field.span })
    }
}

/// The outermost fields, in their order; of XML, the root's elements.
pub fn entries(bytes: &[u8], syntax: Syntax) -> Result<Vec<Entry<'_>>, Malformed> {
    let all = match syntax {
        Syntax::Xml => {
            let children = xml::root(bytes)?.children.into_iter();
            children.filter(|child| !child.name.starts_with(b"@")).collect()
        }
        Syntax::Multipart => multipart::parts(bytes)?,
        Syntax::Form => form::fields(bytes).map(Entry::of_form).take(MAX_FIELDS + 1).collect(),
        Syntax::Json => {
            let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
            json::validate(text).map_err(|cause| Malformed::Json(cause.to_string()))?;
            let members = json::members(bytes, 0).enumerate().take(MAX_FIELDS + 1);
            Vec::from_iter(members.map(|(index, member)| {
                let name = member.key.map(|key| Value::of_json(bytes, key).bytes);
                let name = name.unwrap_or_else(|| index.to_string().into_bytes().into());
                Entry::new(name, Value::of_json(bytes, member.value))
            }))
        }
    };
    if all.len() > MAX_FIELDS { Err(Malformed::TooLarge) } else { Ok(all) }
}

/// Every value at `path`, which may lead into a document that a field holds.
pub fn find<'a>(bytes: &'a [u8], path: &FieldPath) -> Vec<Value<'a>> {
    match Wrapped::token(bytes) {
        Some(token) => {
            let found = find_as(&token.document, Syntax::Json, path).into_iter();
            found.map(|value| value.within(0..bytes.len())).collect()
        }
        None => find_as(bytes, Syntax::of(bytes), path),
    }
}

/// [`find`], in a document of a known syntax.
pub fn find_as<'a>(bytes: &'a [u8], syntax: Syntax, path: &FieldPath) -> Vec<Value<'a>> {
    find_below(bytes, syntax, &path.0, MAX_LAYERS)
}

fn find_below<'a>(
    bytes: &'a [u8],
    syntax: Syntax,
    steps: &[Step],
    layers: usize,
) -> Vec<Value<'a>> {
    let (reached, rest) = reach(bytes, syntax, steps);
    let values = reached.into_iter().map(|entry| entry.value);
    if rest.is_empty() {
        return values.collect();
    }
    let inside = |outer: Value| {
        let inner = Wrapped::open(&outer.bytes).filter(|_| layers > 0)?.document;
        let found = find_below(&inner, Syntax::of(&inner), rest, layers - 1).into_iter();
        Some(found.map(|value| value.within(outer.span.clone())).collect_vec())
    };
    values.filter_map(inside).flatten().collect()
}

/// The entries that `steps` lead to in this document, and the steps left for the text in them.
fn reach<'a, 's>(
    bytes: &'a [u8],
    syntax: Syntax,
    steps: &'s [Step],
) -> (Vec<Entry<'a>>, &'s [Step]) {
    match syntax {
        Syntax::Json => reach_in_json(bytes, steps),
        Syntax::Xml => xml::reach(xml::root(bytes).unwrap_or_default(), steps),
        Syntax::Form => reach_by_name(form::fields(bytes).map(Entry::of_form), steps),
        Syntax::Multipart => {
            reach_by_name(multipart::parts(bytes).unwrap_or_default().into_iter(), steps)
        }
    }
}

fn reach_in_json<'a, 's>(bytes: &'a [u8], steps: &'s [Step]) -> (Vec<Entry<'a>>, &'s [Step]) {
    let lengths = (1..=steps.len().min(MAX_DEPTH)).chain([steps.len()]).dedup();
    let starts = lengths.map(|length| FieldPath(steps[..length].to_vec())).collect_vec();
    let spans = json::locate_all(bytes, &starts.iter().collect_vec());
    let deepest = starts.iter().zip(spans).rev().find_map(|(start, span)| Some((start, span?)));
    match deepest.map(|(start, span)| (&steps[start.0.len()..], span)) {
        Some((rest, span)) if rest.is_empty() || bytes[span.start] == b'"' => {
            (vec![Entry::new(&b""[..], Value::of_json(bytes, span))], rest)
        }
        _ => (Vec::new(), &[]),
    }
}

/// A form is flat, so `a.b` is the field `a.b` or `a[b]`, or else `b` inside the field `a`.
fn reach_by_name<'a, 's>(
    fields: impl Iterator<Item = Entry<'a>>,
    steps: &'s [Step],
) -> (Vec<Entry<'a>>, &'s [Step]) {
    let [Step::Key(first), rest @ ..] = steps else { return (Vec::new(), &[]) };
    let whole = [FieldPath(steps.to_vec()).to_string(), bracketed(steps)];
    let is_whole = |entry: &Entry| whole.iter().any(|name| *entry.name == *name.as_bytes());
    let wanted = fields.filter(|entry| is_whole(entry) || *entry.name == *first.as_bytes());
    let (named, outer): (Vec<_>, Vec<_>) = wanted.take(MAX_FIELDS).partition(is_whole);
    if named.is_empty() { (outer, rest) } else { (named, &[]) }
}

/// A path as PHP names a form's field: `items[0][name]`.
fn bracketed(steps: &[Step]) -> String {
    String::from_iter(steps.iter().enumerate().map(|(at, step)| match step {
        Step::Key(key) if at == 0 => key.clone(),
        Step::Key(key) => format!("[{key}]"),
        Step::Index(index) => format!("[{index}]"),
    }))
}
