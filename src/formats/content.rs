//! A body out of a log or a tool's record, with the other bytes that it may have had.

use anyhow::{Result, ensure};
use bstr::ByteSlice;
use lazy_regex::{bytes_regex_captures, bytes_regex_is_match};

use super::entry::{Headers, stated_length, value_of};
use super::printed::{self, Value};
use super::{Entry, fields, header_map};
use crate::body::form::encode;
use crate::body::json;
use crate::body::print::{self, Spacing, Style};
use crate::t;

const FORM: &str = "application/x-www-form-urlencoded";

/// A larger body is tried in one spelling only.
const MAX_RESPELLED_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, Default)]
pub struct Content {
    pub bytes: Vec<u8>,
    pub others: Vec<Vec<u8>>,
    pub inexact: bool,
    /// Printed again from parsed fields.
    pub rebuilt: bool,
    /// The printer left out a part of it.
    pub cut: bool,
}

impl Content {
    /// A string is the body itself, and a structure is what was parsed from it.
    pub fn of(value: &Value) -> Self {
        if let Some(bytes) = value.bytes().map(Vec::from).or_else(|| buffer(value)) {
            let inexact = bytes.contains_str("\u{FFFD}") || value.written.contains_str("\r\n");
            return Self { bytes, inexact, cut: value.cut, ..Self::default() };
        }
        let bytes = value.to_json();
        let mut others = spellings(&bytes);
        others.extend(value.is_json().then(|| value.written.into()));
        Self { bytes, others, inexact: true, rebuilt: true, cut: value.cut }
    }

    /// Gives the body to a request that has none yet.
    pub fn put_in(mut self, entry: Entry) -> Result<Entry> {
        ensure!(!self.cut, t!("paste-body-cut"));
        let headers = entry.request.headers();
        let headers: Headers = headers.map(|line| (line.name.into(), line.value.into())).collect();
        let (length, mut caveats) = (stated_length(&headers), entry.caveats.clone());
        if length != Some(self.bytes.len()) {
            self.decode_base64(length);
            self.prefer(Vec::from_iter(go_bytes(&self.bytes)));
            // A terminal or an editor may have changed what ends the lines.
            if self.bytes.contains(&b'\n') {
                self.others.push(bstr::join("\n", self.bytes.lines().map(<[u8]>::trim_ascii_end)));
            }
            let is_untyped = value_of(&headers, "content-type").is_none();
            if entry.request.is_form() && self.rebuilt {
                self.prefer(forms(&self.bytes));
            } else if entry.request.is_form() || is_untyped {
                self.others.extend(forms(&self.bytes));
            }
            if let Some(encoded) = encoded_again(&self.bytes) {
                self.others.push(encoded);
                caveats.push(t!("paste-decoded-form"));
            }
            let fitting = self.others.iter().find(|other| Some(other.len()) == length);
            if let Some(fitting) =
                fitting.filter(|_| self.rebuilt && length != Some(self.bytes.len()))
            {
                self.prefer(vec![fitting.clone()]);
            }
        }
        caveats.extend(self.rebuilt.then(|| t!("paste-rebuilt")));
        let inexact = self.inexact || length.is_some_and(|length| length != self.bytes.len());
        let request = entry.request.clone().with_body(self.bytes);
        Ok(Entry { request, inexact, caveats, ..entry }.or_body(self.others))
    }

    /// Takes the first for the body, and keeps the rest and the old one as other readings.
    fn prefer(&mut self, readings: Vec<Vec<u8>>) {
        let mut readings = readings.into_iter();
        if let Some(first) = readings.next() {
            self.others.push(std::mem::replace(&mut self.bytes, first));
            self.others.extend(readings);
        }
    }

    /// Where nothing labels a body in base64, the length or the content has to show it.
    fn decode_base64(&mut self, length: Option<usize>) {
        let is_base64 = bytes_regex_is_match!(r"(?-u)^[A-Za-z0-9+/\r\n]+=*\s*$", &self.bytes);
        let decoded = is_base64.then(|| fields::base64(&self.bytes.to_str_lossy()).ok()).flatten();
        let fits = |decoded: &Vec<u8>| match length {
            Some(length) => decoded.len() == length,
            None => media_type(decoded).is_some(),
        };
        self.prefer(decoded.filter(fits).into_iter().collect());
    }
}

/// The `Content-Type` that this text would be sent with. `None` if it does not look like a body.
pub fn media_type(text: &[u8]) -> Option<String> {
    let text = text.trim_ascii();
    if matches!(text, [b'{' | b'[', ..]) {
        json::validate(text).ok().map(|()| "application/json".into())
    } else if bytes_regex_is_match!(r"(?s-u)^<[?\w].*(</[\w:.-]+|/)>$", text) {
        Some("application/xml".into())
    } else if let Some((_, boundary)) =
        bytes_regex_captures!(r"(?i-u)^--([\w'()+,./:=?-]+)\r?\ncontent-", text)
    {
        Some(format!("multipart/form-data; boundary=\"{}\"", boundary.as_bstr()))
    } else if bytes_regex_is_match!(r"(?-u)^eyJ[\w-]+(\.[\w-]*){2,4}$", text) {
        Some("application/jwt".into())
    } else {
        is_form(text).then(|| FORM.into())
    }
}

pub fn is_form(text: &[u8]) -> bool {
    bytes_regex_is_match!(
        r"(?-u)^[\w.%\[\]-]+=([^\s&]*%[^\s&]*|[^\n&]*&[\w.%\[\]-]+=[^\n]*)$",
        text
    )
}

/// For a form that a log shows decoded: no sender leaves a space or a quote in one.
pub fn encoded_again(form: &[u8]) -> Option<Vec<u8>> {
    let form = form.trim_ascii();
    let shows_it = |byte: &u8| matches!(byte, b' ' | b'"' | 0x80..);
    (is_form(form) && form.iter().any(shows_it)).then_some(())?;
    let field = |field: &[u8]| field.splitn_str(2, "=").map(encode).collect::<Vec<_>>().join("=");
    Some(bstr::join("&", form.split_str("&").map(field)))
}

/// A `[]byte` as Go prints it.
fn go_bytes(text: &[u8]) -> Option<Vec<u8>> {
    let (_, numbers) = bytes_regex_captures!(r"(?-u)^\[(\d+(?: \d+)+)\]\s*$", text)?;
    numbers.fields().map(|number| number.to_str().ok()?.parse::<u8>().ok()).collect()
}

/// A Node `Buffer` in JSON.
fn buffer(value: &Value) -> Option<Vec<u8>> {
    (value.get("type")?.text()? == "Buffer").then_some(())?;
    value.get("data")?.items().iter().map(|byte| byte.text()?.parse::<u8>().ok()).collect()
}

/// Compact JSON as the usual senders print it.
fn spellings(compact: &[u8]) -> Vec<Vec<u8>> {
    let indented = |indent| Style { spacing: Spacing::Indent(indent), ..Style::AS_WRITTEN };
    let parsed = (compact.len() <= MAX_RESPELLED_BYTES).then(|| print::Value::parse(compact));
    let Some(parsed) = parsed.flatten() else { return Vec::new() };
    let escaped = |style: Style| Style { escapes: style.escapes, ..Style::AS_WRITTEN };
    let unescaped = Style { escapes: Style::JAVASCRIPT.escapes, ..indented("  ") };
    let styles = [Style::JAVASCRIPT, Style::PHP, Style::PHP_UNICODE, Style::GO, Style::PYTHON];
    let styles = styles.map(escaped).into_iter().chain([indented("  "), Style::PYTHON, unescaped]);
    styles.filter_map(|style| parsed.print_within(&style, 8 * compact.len())).collect()
}

/// The forms that this JSON may stand for: its fields, or one field that holds it all.
fn forms(json: &[u8]) -> Vec<Vec<u8>> {
    let parsed = (json.len() <= MAX_RESPELLED_BYTES).then(|| printed::parse(json).ok()).flatten();
    let Some((value, _)) = parsed.filter(|(value, _)| value.is_json()) else { return Vec::new() };
    let form = match header_map::pairs(&value) {
        Some(fields) => fields::encode_form(&fields),
        None => format!("payload={}", encode(&value.to_json())),
    };
    // Encoders differ in these two.
    let other = form.replace('*', "%2A").replace("%7E", "~");
    vec![form.into(), other.into()]
}
