//! Reading the fields that users name, for filters, columns and sorting alike.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use bytes::Bytes;
use encoding_rs::{Encoding, UTF_8};
use itertools::Itertools;

use super::{Field, Request};
use crate::body::document::{self, Kind, Syntax};
use crate::body::view::Content;
use crate::body::{FieldPath, charset, form, json};

/// A stored request. Its head is parsed, and its body unpacked, only if a field needs that.
pub(crate) struct FieldReader<'a> {
    head: &'a [u8],
    wire: &'a [u8],
    parsed: OnceCell<Request>,
    unpacked: OnceCell<Bytes>,
}

struct Value<'a> {
    bytes: Cow<'a, [u8]>,
    is_json: bool,
}

impl Value<'_> {
    fn text(&self, charset: &'static Encoding) -> String {
        let (text, _) = charset.decode_without_bom_handling(&self.bytes);
        let scalar = if self.is_json { json::scalar(text.as_bytes()) } else { None };
        scalar.as_deref().unwrap_or(&text).to_owned()
    }
}

impl<'a> FieldReader<'a> {
    pub fn new(head: &'a [u8], body: &'a [u8]) -> Self {
        Self { head, wire: body, parsed: OnceCell::new(), unpacked: OnceCell::new() }
    }

    /// The first value of each field, in one pass over a JSON body. JSON's `null` is no value.
    pub fn texts(&self, fields: &[Field]) -> Vec<Option<String>> {
        let paths = fields.iter().filter_map(|field| match field {
            Field::Body(path) => Some(path),
            Field::Header(_) | Field::Query(_) => None,
        });
        let paths = paths.collect_vec();
        let spans =
            if paths.is_empty() { Vec::new() } else { json::locate_all(self.body(), &paths) };
        let mut spans = spans.into_iter();
        let text = |field: &Field| {
            let span = if let Field::Body(_) = field { spans.next().flatten() } else { None };
            let value = self.values(field, span).into_iter().next()?;
            let is_null = value.is_json && *value.bytes == *b"null";
            (!is_null).then(|| value.text(self.charset_of(&value.bytes)))
        };
        fields.iter().map(text).collect()
    }

    /// Whether any value of the field passes, read as UTF-8 or in the charset that is declared.
    pub fn any(&self, field: &Field, passes: impl Fn(&str) -> bool) -> bool {
        let span =
            if let Field::Body(path) = field { json::locate(self.body(), path) } else { None };
        self.values(field, span).iter().any(|value| {
            let passes_in = |charset| passes(&value.text(charset));
            passes_in(UTF_8)
                || (!value.bytes.is_ascii()
                    && charset::declared(self.head, self.body()).is_some_and(passes_in))
        })
    }

    /// What a gzip body holds, or else the body.
    pub fn body(&self) -> &[u8] {
        if !Content::is_packed(self.wire) {
            return self.wire;
        }
        self.unpacked.get_or_init(|| Content::unpacked(&Bytes::copy_from_slice(self.wire)))
    }

    pub fn head(&self) -> &Request {
        self.parsed.get_or_init(|| Request::from_bytes(Bytes::copy_from_slice(self.head), ""))
    }

    /// Senders declare other charsets for what is UTF-8 more often than another one passes for it.
    pub fn charset_of(&self, bytes: &[u8]) -> &'static Encoding {
        let declared = || charset::declared(self.head, self.body());
        str::from_utf8(bytes).err().and_then(|_| declared()).unwrap_or(UTF_8)
    }

    /// `in_json` is where a JSON body has the field.
    fn values(&self, field: &Field, in_json: Option<Range<usize>>) -> Vec<Value<'_>> {
        match (field, in_json) {
            (Field::Body(_), Some(span)) => {
                vec![Value { bytes: self.body()[span].into(), is_json: true }]
            }
            (Field::Body(path), None) => self.document_values(path),
            (Field::Query(name), _) => {
                pairs_named(self.head().query().unwrap_or_default().as_bytes(), name)
            }
            (Field::Header(name), _) => {
                let named = self.head().headers().filter(|one| one.name.eq_ignore_ascii_case(name));
                named.map(|header| Value { bytes: header.value.into(), is_json: false }).collect()
            }
        }
    }

    /// In a payload that is not JSON, or in a document that a field holds.
    fn document_values(&self, path: &FieldPath) -> Vec<Value<'_>> {
        let payload = match self.body() {
            [] => self.head().query().unwrap_or_default().as_bytes(),
            body => body,
        };
        if path.0.len() == 1 && Syntax::of(payload) == Syntax::Json {
            return Vec::new();
        }
        let found = document::find(payload, path).into_iter();
        found.map(|value| Value { is_json: value.kind != Kind::Text, bytes: value.bytes }).collect()
    }
}

fn pairs_named<'a>(pairs: &'a [u8], name: &str) -> Vec<Value<'a>> {
    form::fields(pairs)
        .filter(|field| *field.name == *name.as_bytes())
        .map(|field| Value { bytes: field.value, is_json: false })
        .collect()
}
