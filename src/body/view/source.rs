//! Bytes with a way to show them, and the rows that they make.

use std::ops::Range;

use bytes::Bytes;
use encoding_rs::Encoding;
use lazy_regex::regex_replace_all;

use super::fields::Syntax;
use super::walk::Cursor;
use super::{Cell, Shows, one_line};
use crate::body::charset;

/// The width at which text is read when nothing wraps it.
const UNWRAPPED_COLUMNS: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// As written; JSON is coloured.
    Text {
        is_json: bool,
    },
    /// Text to read: wrapped between words, with no marks at its line ends.
    Prose,
    /// Valid JSON, indented.
    Json,
    Form {
        name_columns: usize,
    },
    Hex,
}

/// Bytes and the way to show them.
#[derive(Clone, Debug)]
pub struct Source {
    bytes: Bytes,
    pub(super) shape: Shape,
    /// How its fields are written, if it has any.
    pub(super) syntax: Option<Syntax>,
    /// The message's headers, which may name a charset. Empty if they are not known.
    pub(super) head: Bytes,
    /// What a pretty form is read in, if not UTF-8.
    pub(super) charset: Option<&'static Encoding>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    pub cells: Vec<Cell>,
    /// The bytes that the row covers. Rows leave no gaps between them.
    pub span: Range<usize>,
    pub indent: usize,
    pub depth: u32,
    /// It ends by opening an object or an array, which can be folded.
    pub opens: bool,
    /// Its line goes on in the next row.
    pub wraps: bool,
}

/// `None` if a clipboard would alter these bytes: it holds only UTF-8, and may end it at a NUL.
pub fn as_text(bytes: &[u8]) -> Option<&str> {
    str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))
}

impl Row {
    /// The row with its `\u` escapes spelled out, if it has any.
    pub fn unescaped(&self) -> Option<String> {
        let text: String = self.cells.iter().map(|cell| cell.shows.copied()).collect();
        // Other escapes are matched too, so that `\\u0041` is not taken for one.
        let spelled = regex_replace_all!(r"(?:\\u[0-9a-fA-F]{4})+|\\.", &text, |escape: &str| {
            match serde_json::from_str::<String>(&format!("\"{escape}\"")) {
                Ok(decoded) if escape.starts_with(r"\u") => decoded,
                Ok(_) | Err(_) => escape.to_owned(),
            }
        });
        (spelled != text).then(|| one_line(spelled.trim_end().as_bytes(), usize::MAX))
    }
}

impl Source {
    pub(super) fn new(bytes: Bytes, shape: Shape) -> Self {
        let syntax = match shape {
            Shape::Json => Some(Syntax::Json),
            Shape::Form { .. } => Some(Syntax::Form),
            Shape::Text { .. } | Shape::Prose | Shape::Hex => None,
        };
        Self { bytes, shape, syntax, head: Bytes::new(), charset: None }
    }

    pub fn with_head(self, head: Bytes) -> Self {
        let is_form = matches!(self.shape, Shape::Form { .. });
        let charset = if is_form { charset::declared(&head, &self.bytes) } else { None };
        Self { head, charset, ..self }
    }

    pub fn bytes(&self) -> &Bytes {
        &self.bytes
    }

    pub fn is_hex(&self) -> bool {
        self.shape == Shape::Hex
    }

    /// Every row, one at a time. A row that `wraps` is to be joined to the next without its indent.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let mut cursor = Cursor::default();
        std::iter::from_fn(move || {
            (cursor.at < self.bytes.len()).then(|| self.row(&mut cursor, UNWRAPPED_COLUMNS))
        })
    }

    /// The bytes of `span` as they came, or in the hex mode their digits. See [`as_text`].
    pub fn exact_text(&self, span: Range<usize>) -> Option<String> {
        let bytes = &self.bytes[span];
        if self.is_hex() { Some(hex::encode(bytes)) } else { as_text(bytes).map(str::to_owned) }
    }

    /// The text of `span` laid out as shown, but with invisible characters as themselves. `None`
    /// if it is not text, or the layout makes it longer than `limit` bytes.
    pub fn text(&self, span: Range<usize>, limit: usize) -> Option<String> {
        if matches!(self.shape, Shape::Text { .. } | Shape::Prose | Shape::Hex) {
            return self.exact_text(span);
        }
        let mut text = String::new();
        let mut joined = true;
        let rows = self.rows().skip_while(|row| row.span.end <= span.start);
        for row in rows.take_while(|row| row.span.start < span.end) {
            let mut cells =
                row.cells.iter().filter(|cell| span.contains(&cell.source.start)).peekable();
            if !joined && cells.peek().is_some() {
                text.push('\n');
                text.extend(std::iter::repeat_n(' ', row.indent));
            }
            for cell in cells {
                if matches!(cell.shows, Shows::Byte(_) | Shows::Hidden('\0')) {
                    return None;
                }
                text.push(cell.shows.copied());
            }
            joined = row.wraps || text.is_empty();
            if text.len() > limit {
                return None;
            }
        }
        Some(text)
    }

    pub(super) fn row(&self, cursor: &mut Cursor, columns: usize) -> Row {
        let mut cells = Vec::new();
        let row = self.walk(cursor, columns, |cell| cells.push(cell));
        Row { cells, ..row }
    }
}
