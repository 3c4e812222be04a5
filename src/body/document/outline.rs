//! A document's fields written out as JSON, to read and to compare. The path of each value in it
//! is the path of that field.

use encoding_rs::{Encoding, UTF_8};
use hashbrown::HashMap;

use super::{Entry, Kind, MAX_LAYERS, Malformed, Syntax, Value, Wrapped, entries, xml};
use crate::body::json::{self, Tokens};
use crate::{t, text};

/// A larger body is not searched for documents, since each one shown would pay for it.
const MAX_SEARCHED_BYTES: usize = 2 << 20;

/// With the documents inside its fields opened, and its text read in `charset` where it is not UTF-8.
pub fn outline(bytes: &[u8], charset: &'static Encoding) -> Result<Vec<u8>, Malformed> {
    let mut writer = Writer { charset, out: Vec::new(), opened: 0 };
    match Wrapped::token(bytes) {
        Some(token) => writer.document(&token.document, MAX_LAYERS)?,
        None => writer.document(bytes, MAX_LAYERS)?,
    }
    Ok(writer.out)
}

/// Whether one of its fields holds a document.
pub fn holds_document(bytes: &[u8]) -> bool {
    let mut writer = Writer { charset: UTF_8, out: Vec::new(), opened: 0 };
    bytes.len() <= MAX_SEARCHED_BYTES && writer.document(bytes, 1).is_ok() && writer.opened > 0
}

struct Writer {
    charset: &'static Encoding,
    out: Vec<u8>,
    /// How many documents were found inside fields.
    opened: usize,
}

impl Writer {
    /// It writes nothing if it fails.
    fn document(&mut self, bytes: &[u8], layers: usize) -> Result<(), Malformed> {
        match Syntax::of(bytes) {
            Syntax::Json => self.json(bytes, layers)?,
            Syntax::Xml => self.entry(&xml::root(bytes)?, layers),
            syntax => self.object(&entries(bytes, syntax)?, None, layers),
        }
        Ok(())
    }

    fn json(&mut self, bytes: &[u8], layers: usize) -> Result<(), Malformed> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        json::validate(bytes).map_err(|cause| Malformed::Json(cause.to_string()))?;
        let mut tokens = Tokens::new(bytes).peekable();
        while let Some(token) = tokens.next() {
            let is_key = tokens.peek().is_some_and(|next| next.kind == json::Kind::Colon);
            let may_hold = token.kind == json::Kind::String && !is_key;
            if !(may_hold && self.inner(&Value::of_json(bytes, token.span.clone()).bytes, layers)) {
                self.token(&bytes[token.span]);
            }
        }
        Ok(())
    }

    fn token(&mut self, written: &[u8]) {
        let mut text = self.decoded(written);
        // In GBK or Shift JIS, a stray byte swallows the backslash or quote that follows it.
        if text.as_bytes() != written && json::validate(text.as_bytes()).is_err() {
            text = String::from_utf8_lossy(written).into_owned();
        }
        self.out.extend(text.as_bytes());
    }

    /// Writes the document in `text`, if there is one.
    fn inner(&mut self, text: &[u8], layers: usize) -> bool {
        let inner = Wrapped::open(text).filter(|_| layers > 0);
        // Markup such as `<b>paid</b>` is a text, and not a document with fields.
        let has_fields = |bytes: &[u8]| {
            Syntax::of(bytes) != Syntax::Xml
                || xml::root(bytes).is_ok_and(|root| root.value.kind == Kind::Container)
        };
        let is_written = inner.is_some_and(|inner| {
            has_fields(&inner.document) && self.document(&inner.document, layers - 1).is_ok()
        });
        self.opened += usize::from(is_written);
        is_written
    }

    fn entry(&mut self, entry: &Entry, layers: usize) {
        let value = &entry.value;
        match value.kind {
            Kind::Text if entry.children.is_empty() => self.text(&value.bytes, layers),
            Kind::Text => self.object(&entry.children, Some(&value.bytes), layers),
            _ if !entry.children.is_empty() => self.object(&entry.children, None, layers),
            _ if str::from_utf8(&value.bytes).is_ok() => self.text(&value.bytes, 0),
            _ => {
                let size = text::size(value.bytes.len() as u64);
                self.text(t!("document-file", size = size).as_bytes(), 0);
            }
        }
    }

    /// Entries that share a name become an array. `own` is an element's text beside its attributes.
    fn object(&mut self, entries: &[Entry], own: Option<&[u8]>, layers: usize) {
        let mut places = HashMap::new();
        let mut groups: Vec<Vec<&Entry>> = Vec::new();
        for entry in entries {
            let place = *places.entry(&entry.name).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(entry);
        }
        self.out.push(b'{');
        for group in groups {
            self.text(&group[0].name, 0);
            self.out.extend(if group.len() > 1 { &b":["[..] } else { b":" });
            for entry in &group {
                self.entry(entry, layers);
                self.out.push(b',');
            }
            if group.len() > 1 {
                self.close(b']');
                self.out.push(b',');
            }
        }
        if let Some(own) = own.filter(|own| !own.is_empty()) {
            self.out.extend(br##""#text":"##);
            self.text(own, layers);
        }
        self.close(b'}');
    }

    fn close(&mut self, bracket: u8) {
        self.out.pop_if(|last| *last == b',');
        self.out.push(bracket);
    }

    fn text(&mut self, bytes: &[u8], layers: usize) {
        if !self.inner(bytes, layers) {
            let quoted = json::quote(&self.decoded(bytes));
            self.out.extend(quoted.as_bytes());
        }
    }

    fn decoded(&self, bytes: &[u8]) -> String {
        match str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => self.charset.decode_without_bom_handling(bytes).0.into_owned(),
        }
    }
}
