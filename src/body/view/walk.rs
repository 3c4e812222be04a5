//! Cutting bytes into rows. A row is read from a small cursor alone and takes a bounded number of
//! bytes, so any row of any body is cheap to reach from a nearby checkpoint.

use encoding_rs::Encoding;

use super::source::Shape;
use super::{Cell, Row, Shows, Source, Style};
use crate::body::json::{Kind, Tokens};

/// How far a row looks past white space, or for the colon that makes a string a key.
const LOOKAHEAD_BYTES: usize = 512;
/// Deeper levels are indented no further, or a nested body would grow with the square of its size.
const INDENT_LIMIT_COLUMNS: usize = 40;

/// Where a row starts.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cursor {
    pub at: usize,
    depth: u32,
    /// The style of the string, or the form's value, that is being read.
    inside: Option<Style>,
    escaped: bool,
    wrapped: bool,
}

impl Source {
    /// Passes one row, giving its cells to `sink`.
    #[inline]
    pub(super) fn walk(&self, cursor: &mut Cursor, columns: usize, sink: impl FnMut(Cell)) -> Row {
        let start = cursor.at;
        let mut walk = Walk {
            bytes: self.bytes(),
            shape: self.shape,
            charset: self.charset,
            cursor,
            columns,
            used: 0,
            previous: None,
            row: Row::default(),
            sink,
        };
        match self.shape {
            Shape::Text { is_json } => walk.text(is_json),
            Shape::Prose => walk.prose(),
            Shape::Json => walk.json(),
            Shape::Form { name_columns } => walk.form(name_columns.min(columns / 2)),
            Shape::Hex => walk.hex(),
        }
        let row = walk.row;
        cursor.wrapped = row.wraps;
        Row { span: start..cursor.at, ..row }
    }
}

struct Walk<'a, Sink> {
    bytes: &'a [u8],
    shape: Shape,
    charset: Option<&'static Encoding>,
    cursor: &'a mut Cursor,
    columns: usize,
    used: usize,
    previous: Option<Shows>,
    row: Row,
    sink: Sink,
}

impl<Sink: FnMut(Cell)> Walk<'_, Sink> {
    fn text(&mut self, is_json: bool) {
        while let Some(byte) = self.peek() {
            let fits =
                if is_json { self.json_character(byte) } else { self.character(Style::Plain) };
            if !fits || byte == b'\n' {
                // No JSON string holds a line break, so a lost quote miscolours one line only.
                self.cursor.inside.take_if(|_| fits);
                return;
            }
        }
    }

    fn prose(&mut self) {
        while self.peek().is_some()
            && !self.ends_line()
            && !self.wraps_word(0)
            && self.character(Style::Plain)
        {}
    }

    fn json(&mut self) {
        let start = self.cursor.at;
        self.skip_space();
        let closes = self.cursor.inside.is_none() && matches!(self.peek(), Some(b'}' | b']'));
        self.cursor.depth -= u32::from(closes);
        self.row.depth = self.cursor.depth;
        let indent = (self.row.depth as usize * 2).min(INDENT_LIMIT_COLUMNS).min(self.columns / 2);
        let hanging = indent + 2;
        self.indent(indent);
        if closes {
            self.punctuation();
        }
        while let Some(byte) = self.peek() {
            match byte {
                _ if self.cursor.inside.is_some() => {}
                b' ' | b'\t' | b'\r' | b'\n'
                    if self.cursor.at - start > self.columns * 4 + LOOKAHEAD_BYTES =>
                {
                    return;
                }
                b' ' | b'\t' | b'\r' | b'\n' => {
                    self.cursor.at += 1;
                    continue;
                }
                b'}' | b']' => return,
                b',' => return self.punctuation(),
                b':' => {
                    self.punctuation();
                    self.pad(1);
                    self.previous = Some(Shows::Char(' '));
                    continue;
                }
                b'{' | b'[' => {
                    self.punctuation();
                    self.skip_space();
                    if !matches!(self.peek(), Some(b'}' | b']')) {
                        self.cursor.depth += 1;
                        self.row.opens = true;
                        return;
                    }
                    self.punctuation();
                    continue;
                }
                _ => {}
            }
            if self.wraps_word(hanging) || !self.json_character(byte) {
                return;
            }
        }
    }

    fn form(&mut self, name_columns: usize) {
        if self.cursor.inside.is_some() {
            self.indent(name_columns);
        }
        while let Some(byte) = self.peek() {
            if byte == b'&' {
                self.cursor.at += 1;
                self.cursor.inside = None;
                return;
            }
            if byte == b'=' && self.cursor.inside.is_none() {
                self.pad(name_columns.saturating_sub(self.used).max(1));
                self.cursor.at += 1;
                self.cursor.inside = Some(Style::Text);
                continue;
            }
            if self.cursor.inside.is_some() && (self.ends_line() || self.wraps_word(name_columns)) {
                return;
            }
            let (shows, length) = self.form_character(self.cursor.at);
            if !self.put(shows, length, self.cursor.inside.unwrap_or(Style::Key)) {
                return;
            }
        }
    }

    fn hex(&mut self) {
        const DIGITS: &[u8; 16] = b"0123456789abcdef";
        let start = self.cursor.at;
        let width = if self.columns >= 76 { 16 } else { 8 };
        let bytes = &self.bytes[start..self.bytes.len().min(start + width)];
        let digit = |value: usize| Shows::Char(DIGITS[value & 15].into());
        let mut cell = |shows, style, source| (self.sink)(Cell { shows, style, source });
        for shift in (0..8).rev() {
            cell(digit(start >> (shift * 4)), Style::Quiet, start..start);
        }
        for at in start..start + width {
            let gap = at.min(start + bytes.len());
            let spaces = if (at - start).is_multiple_of(8) { 2 } else { 1 };
            let byte = bytes.get(at - start).map(|&byte| usize::from(byte));
            for _ in 0..spaces + if byte.is_some() { 0 } else { 2 } {
                cell(Shows::Char(' '), Style::Plain, gap..gap);
            }
            for value in byte.iter().flat_map(|byte| [byte >> 4, *byte]) {
                cell(digit(value), Style::Plain, at..at + 1);
            }
        }
        self.cursor.at += bytes.len();
        for _ in 0..2 {
            cell(Shows::Char(' '), Style::Plain, self.cursor.at..self.cursor.at);
        }
        for (at, &byte) in (start..).zip(bytes) {
            let (shown, style) = if matches!(byte, b' '..=b'~') {
                (byte, Style::Text)
            } else {
                (b'.', Style::Quiet)
            };
            cell(Shows::Char(shown.into()), style, at..at + 1);
        }
    }

    /// The next character of JSON in its colour, if it fits.
    #[inline]
    fn json_character(&mut self, byte: u8) -> bool {
        let Cursor { inside, escaped, .. } = *self.cursor;
        let style = inside.unwrap_or_else(|| match byte {
            b'"' if self.starts_key() => Style::Key,
            b'"' => Style::Text,
            b'{' | b'}' | b'[' | b']' | b':' | b',' => Style::Plain,
            _ => Style::Literal,
        });
        let fits = self.character(style);
        if fits {
            self.cursor.escaped = inside.is_some() && byte == b'\\' && !escaped;
            if byte == b'"' && !escaped {
                self.cursor.inside = inside.xor(Some(style));
            }
        }
        fits
    }

    fn starts_key(&self) -> bool {
        let mut tokens = Tokens::starting_at(self.ahead(), 0);
        tokens.nth(1).is_some_and(|token| token.kind == Kind::Colon)
    }

    /// Passes a line end, which the pretty forms show by starting a row.
    fn ends_line(&mut self) -> bool {
        let (mut shows, mut length) = self.character_at(self.cursor.at);
        if shows == Shows::Hidden('\r') && self.cursor.at + length < self.bytes.len() {
            let (next, more) = self.character_at(self.cursor.at + length);
            (shows, length) = (next, length + more);
        }
        let ends = shows == Shows::Hidden('\n');
        self.cursor.at += if ends { length } else { 0 };
        ends
    }

    /// Ends the row before a word that fits only on the next one, which is indented by `indent`.
    #[inline]
    fn wraps_word(&mut self, indent: usize) -> bool {
        if !matches!(self.previous, Some(Shows::Char(' ' | ','))) {
            return false;
        }
        let room = self.columns.saturating_sub(self.used);
        let near = &self.ahead()[..room.min(self.ahead().len())];
        if memchr::memchr2(b' ', b',', near).is_some() {
            return false;
        }
        let limit = self.columns.saturating_sub(indent);
        let (mut at, mut width) = (self.cursor.at, 0);
        while width <= limit && self.bytes.get(at).is_some_and(|&byte| !self.ends_value(byte)) {
            let (shows, length) = self.character_at(at);
            // Chinese has no spaces, and may be broken anywhere.
            let is_wide = matches!(shows, Shows::Char(_)) && shows.columns() > 1;
            if is_wide || matches!(shows, Shows::Char(' ') | Shows::Hidden('\r' | '\n')) {
                break;
            }
            (at, width) = (at + length, width + shows.columns());
            if shows == Shows::Char(',') {
                break;
            }
        }
        self.row.wraps = room < width && width <= limit;
        self.row.wraps
    }

    fn ends_value(&self, byte: u8) -> bool {
        match self.shape {
            Shape::Json => matches!(byte, b'}' | b']'),
            Shape::Form { .. } => byte == b'&',
            Shape::Text { .. } | Shape::Prose | Shape::Hex => false,
        }
    }

    #[inline]
    fn character_at(&self, at: usize) -> (Shows, usize) {
        match self.shape {
            Shape::Form { .. } => self.form_character(at),
            _ => Shows::decode(&self.bytes[at..], self.previous),
        }
    }

    /// A character of a form, and the length of its encoding.
    fn form_character(&self, at: usize) -> (Shows, usize) {
        let (mut decoded, mut ends, mut count) = ([0; 4], [0; 4], 0);
        let mut rest = &self.bytes[at..];
        while count < 4 && (count == 0 || !decoded[0..1].is_ascii()) {
            let Some(&first) = rest.first() else { break };
            let escaped = first == b'%'
                && rest.get(1..3).is_some_and(|digits| {
                    hex::decode_to_slice(digits, &mut decoded[count..=count]).is_ok()
                });
            if !escaped {
                decoded[count] = if first == b'+' { b' ' } else { first };
            }
            rest = &rest[if escaped { 3 } else { 1 }..];
            ends[count] = self.bytes.len() - at - rest.len();
            count += 1;
        }
        let bytes = &decoded[..count];
        let (shows, length) = match self.charset {
            Some(charset) if !bytes[0].is_ascii() => self.character_in(charset, bytes),
            Some(_) | None => Shows::decode(bytes, self.previous),
        };
        (shows, ends[length - 1])
    }

    /// The first character of `bytes`, and its length.
    fn character_in(&self, charset: &'static Encoding, bytes: &[u8]) -> (Shows, usize) {
        let found = (1..=bytes.len()).find_map(|length| {
            let text =
                charset.decode_without_bom_handling_and_without_replacement(&bytes[..length])?;
            Some((Shows::decode(text.as_bytes(), self.previous).0, length))
        });
        found.unwrap_or((Shows::Byte(bytes[0]), 1))
    }

    #[inline]
    fn character(&mut self, style: Style) -> bool {
        let (shows, length) = Shows::decode(&self.bytes[self.cursor.at..], self.previous);
        self.put(shows, length, style)
    }

    /// Adds a cell, or says that the row is full. An empty row takes anything, and so moves on.
    #[inline]
    fn put(&mut self, shows: Shows, length: usize, style: Style) -> bool {
        let columns = shows.columns();
        // A space may hang past the last column, so that it starts no row.
        let hangs = shows == Shows::Char(' ') && !matches!(self.shape, Shape::Text { .. });
        self.row.wraps = self.used + columns > self.columns + usize::from(hangs)
            && self.previous.is_some()
            && shows != Shows::Hidden('\n');
        if !self.row.wraps {
            self.emit(shows, length, shows.style(style));
            self.used += columns;
            self.previous = Some(shows);
        }
        !self.row.wraps
    }

    /// May hang past the last column, which reads better than a row of one comma.
    fn punctuation(&mut self) {
        self.emit(Shows::Char(self.bytes[self.cursor.at].into()), 1, Style::Plain);
        self.used += 1;
    }

    fn pad(&mut self, columns: usize) {
        (0..columns).for_each(|_| self.emit(Shows::Char(' '), 0, Style::Plain));
        self.used += columns;
    }

    #[inline]
    fn emit(&mut self, shows: Shows, length: usize, style: Style) {
        let start = self.cursor.at;
        self.cursor.at += length;
        (self.sink)(Cell { shows, style, source: start..start + length });
    }

    fn indent(&mut self, columns: usize) {
        self.row.indent = columns + if self.cursor.wrapped && self.row.depth > 0 { 2 } else { 0 };
        self.used = self.row.indent;
    }

    fn skip_space(&mut self) {
        if self.cursor.inside.is_none() {
            self.cursor.at +=
                self.ahead().iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        }
    }

    #[inline]
    fn peek(&self) -> Option<u8> {
        self.bytes.get(self.cursor.at).copied()
    }

    fn ahead(&self) -> &[u8] {
        &self.bytes[self.cursor.at..self.bytes.len().min(self.cursor.at + LOOKAHEAD_BYTES)]
    }
}
