//! Syntax colours for the part of a text that is in sight.

use std::ops::Range;

use super::wrap;
use crate::body::view::Style;

/// How far past the rows in sight a string is followed, to tell a key from a value.
const LOOKAHEAD_BYTES: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Json,
    /// `name=value` pairs: a form, or field edits.
    Pairs,
    Head,
    Plain,
}

impl Syntax {
    pub fn of_body(text: &str, is_form: bool) -> Self {
        match text.trim_start().starts_with(['{', '[']) {
            true => Self::Json,
            false if is_form => Self::Pairs,
            false => Self::Plain,
        }
    }

    /// One style for each byte of `span`, and perhaps some more.
    pub fn styles(self, text: &str, span: Range<usize>) -> Vec<Style> {
        let bytes = text.as_bytes();
        let before = &bytes[wrap::line_start(text, span.start)..span.start];
        let shown = &bytes[span.start..bytes.len().min(span.end + LOOKAHEAD_BYTES)];
        match self {
            Self::Json => json(before, shown),
            Self::Pairs => {
                let last = memchr::memrchr2(b'&', b'=', before);
                names(shown, last.is_none_or(|at| before[at] == b'&'), b'=', b"&\n")
            }
            Self::Head => names(shown, span.start > 0 && before.is_empty(), b':', b"\n"),
            Self::Plain => vec![Style::Plain; span.len()],
        }
    }
}

fn names(shown: &[u8], mut is_name: bool, sign: u8, separators: &[u8]) -> Vec<Style> {
    let style = |byte: &u8| {
        if separators.contains(byte) || is_name && *byte == sign {
            is_name = *byte != sign;
            return Style::Quiet;
        }
        if is_name { Style::Key } else { Style::Plain }
    };
    shown.iter().map(style).collect()
}

/// A string ends with its line, so `before`, the start of the first line, is all that counts.
fn json(before: &[u8], shown: &[u8]) -> Vec<Style> {
    let mut quotes = memchr::memchr_iter(b'"', before).count();
    let mut escaped = None;
    for at in memchr::memchr_iter(b'\\', before) {
        if escaped != Some(at) {
            escaped = Some(at + 1);
            quotes -= usize::from(before.get(at + 1) == Some(&b'"'));
        }
    }
    let mut is_escaped = escaped == Some(before.len());
    let mut string_start = (quotes % 2 == 1).then_some(0);
    let mut styles = Vec::with_capacity(shown.len());
    for (at, &byte) in shown.iter().enumerate() {
        let is_quote = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        styles.push(match byte {
            _ if is_quote || string_start.is_some() => Style::Text,
            b'{' | b'}' | b'[' | b']' | b':' | b',' => Style::Quiet,
            _ => Style::Literal,
        });
        match string_start {
            Some(start) if is_quote || byte == b'\n' => {
                if shown[at + 1..].trim_ascii_start().starts_with(b":") {
                    styles[start..].fill(Style::Key);
                }
                string_start = None;
            }
            None if is_quote => string_start = Some(at),
            _ => {}
        }
    }
    styles
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_colours_are_the_same_wherever_the_view_begins() {
        let text = "{\"a\\\"\": \"b\\\\\", \"c\": [1, \"open\n\"d\": true}";
        let whole = Syntax::Json.styles(text, 0..text.len());
        let at = |letter| whole[text.find(letter).unwrap()];
        let expected = [Style::Key, Style::Text, Style::Key, Style::Literal, Style::Key];
        assert!(['a', 'b', 'c', '1', 'd'].map(at) == expected);
        for start in 0..text.len() {
            assert!(Syntax::Json.styles(text, start..text.len()) == whole[start..], "{start}");
        }
    }
}
