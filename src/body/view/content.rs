//! What a body turns out to be, and so how each mode shows it.

use std::fmt;
use std::io::Read;

use bstr::ByteSlice;
use bytes::Bytes;
use encoding_rs::UTF_8;

use super::source::{Shape, Source, as_text};
use crate::body::document::{self, Malformed};
use crate::body::{charset, form, json};
use crate::{t, text};

/// A gzip body is unpacked no further than this.
pub const UNPACKED_LIMIT_BYTES: usize = 32 << 20;
/// A longer name pushes its own value aside instead of widening the table.
const NAME_COLUMNS_LIMIT: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    Pretty,
    Raw,
    Hex,
}

/// Something that the reader of the pretty form should know.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    Unpacked {
        bytes: usize,
    },
    UnpackedInPart,
    BadGzip(String),
    BadJson(String),
    /// The fields of XML, a multipart form or a JWT are shown as JSON.
    Outlined,
    Malformed(Malformed),
}

#[derive(Clone, Debug)]
pub struct Content {
    raw: Source,
    pretty: Option<Source>,
    note: Option<Note>,
    is_text: bool,
}

impl Content {
    /// Reads the whole body once, and unpacks it if it is gzip. `head` may name its charset.
    pub fn under(head: &[u8], bytes: Bytes, is_form: bool) -> Self {
        let is_text = as_text(&bytes).is_some();
        if let Some(outline) = outlined(head, &bytes) {
            let note = Some(
                outline
                    .as_ref()
                    .map_or_else(|cause| Note::Malformed(cause.clone()), |_| Note::Outlined),
            );
            let raw = Source::new(bytes, Shape::Text { is_json: false });
            return Self { raw, pretty: outline.ok(), note, is_text };
        }
        if !Self::is_packed(&bytes) {
            let (shape, note) = recognise(&bytes, is_form);
            let is_json = shape == Shape::Json || note.is_some();
            let is_plain = matches!(shape, Shape::Text { .. });
            let pretty = (!is_plain).then(|| Source::new(bytes.clone(), shape));
            let mut raw = Source::new(bytes, Shape::Text { is_json });
            raw.syntax = pretty.as_ref().and_then(|pretty| pretty.syntax);
            return Self { raw, pretty, note, is_text };
        }
        let (unpacked, note) = unpack(&bytes);
        let pretty = (!unpacked.is_empty()).then(|| {
            let outline = outlined(head, &unpacked).and_then(Result::ok);
            outline
                .unwrap_or_else(|| Source::new(unpacked.clone(), recognise(&unpacked, is_form).0))
        });
        Self {
            raw: Source::new(bytes, Shape::Text { is_json: false }),
            pretty,
            note: Some(note),
            is_text,
        }
    }

    pub fn is_packed(bytes: &[u8]) -> bool {
        bytes.starts_with(b"\x1f\x8b")
    }

    /// What a gzip body holds. Any other body, and one that does not unpack in full, stays as it is.
    pub fn unpacked(bytes: &Bytes) -> Bytes {
        match Self::is_packed(bytes).then(|| unpack(bytes)) {
            Some((unpacked, Note::Unpacked { .. })) => unpacked,
            _ => bytes.clone(),
        }
    }

    /// Whether a span of the bytes that came is the same span of the pretty form.
    pub fn keeps_spans(&self) -> bool {
        self.note != Some(Note::Outlined) && !Self::is_packed(self.raw.bytes())
    }

    pub fn offers(&self, mode: Mode) -> bool {
        mode != Mode::Pretty || self.pretty.is_some()
    }

    /// Whether the bytes that came can be copied as they are.
    pub fn is_text(&self) -> bool {
        self.is_text
    }

    pub fn note(&self) -> Option<&Note> {
        self.note.as_ref()
    }

    /// The mode that reads best.
    pub fn best_mode(&self) -> Mode {
        match self.pretty {
            Some(_) => Mode::Pretty,
            None if is_binary(self.raw.bytes()) => Mode::Hex,
            None => Mode::Raw,
        }
    }

    /// Pretty falls back to raw.
    pub fn source(&self, mode: Mode) -> Source {
        match (mode, &self.pretty) {
            (Mode::Pretty, Some(pretty)) => pretty.clone(),
            (Mode::Hex, _) => Source::new(self.raw.bytes().clone(), Shape::Hex),
            _ => self.raw.clone(),
        }
    }
}

fn outlined(head: &[u8], bytes: &[u8]) -> Option<Result<Source, Malformed>> {
    document::needs_outline(bytes).then(|| {
        let outline = document::outline(bytes, charset::declared(head, bytes).unwrap_or(UTF_8))?;
        Ok(Source::new(outline.into(), Shape::Json))
    })
}

fn recognise(bytes: &[u8], is_form: bool) -> (Shape, Option<Note>) {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    // JSON comes first, because curl labels any body as a form unless told otherwise.
    if matches!(text.trim_ascii_start().first(), Some(b'{' | b'[')) {
        return match json::validate(text) {
            Ok(()) => (Shape::Json, None),
            Err(cause) => (Shape::Text { is_json: true }, Some(Note::BadJson(cause.to_string()))),
        };
    }
    let widest = is_form.then(|| form::fields(bytes).map(|field| field.name.chars().count()).max());
    match widest.flatten() {
        Some(widest) => (Shape::Form { name_columns: widest.min(NAME_COLUMNS_LIMIT) + 2 }, None),
        None if is_binary(bytes) => (Shape::Text { is_json: false }, None),
        None => (Shape::Prose, None),
    }
}

fn is_binary(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(1024)];
    let controls =
        start.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    controls.count() * 16 > start.len()
}

/// As much as could be unpacked.
fn unpack(bytes: &[u8]) -> (Bytes, Note) {
    let mut unpacked = Vec::new();
    let mut reader = flate2::read::MultiGzDecoder::new(bytes);
    let read = (&mut reader).take(UNPACKED_LIMIT_BYTES as u64).read_to_end(&mut unpacked);
    let note = match read.and_then(|_| reader.read(&mut [0])) {
        Ok(0) => Note::Unpacked { bytes: unpacked.len() },
        Ok(_) => Note::UnpackedInPart,
        Err(cause) => Note::BadGzip(cause.to_string()),
    };
    (unpacked.into(), note)
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&match self {
            Self::Unpacked { bytes } => t!("view-unpacked", size = text::size(*bytes as u64)),
            Self::UnpackedInPart => {
                t!("view-unpacked-in-part", size = text::size(UNPACKED_LIMIT_BYTES as u64))
            }
            Self::BadGzip(cause) => t!("view-bad-gzip", cause = cause),
            Self::BadJson(cause) => t!("view-bad-json", cause = cause),
            Self::Outlined => t!("view-outlined"),
            Self::Malformed(cause) => cause.to_string(),
        })
    }
}
