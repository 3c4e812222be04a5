//! One character on screen, and the names of those that cannot be seen.

use std::fmt;
use std::ops::Range;

use unicode_width::UnicodeWidthChar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Key,
    Text,
    /// A number, `true`, `false` or `null`.
    Literal,
    /// Not part of the body, such as an offset, or a line end.
    Quiet,
    /// A character that leaves no mark of its own.
    Hidden,
    /// A byte that is not UTF-8.
    Bad,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shows {
    Char(char),
    Hidden(char),
    Byte(u8),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    pub shows: Shows,
    pub style: Style,
    /// Empty for padding.
    pub source: Range<usize>,
}

impl Shows {
    /// What `bytes` starts with, and how many bytes that takes. `previous` tells a joiner inside
    /// an emoji from one hidden in a word.
    #[inline]
    pub(super) fn decode(bytes: &[u8], previous: Option<Self>) -> (Self, usize) {
        let first = bytes[0];
        if (b' '..=b'~').contains(&first) {
            return (Self::Char(first.into()), 1);
        }
        let in_emoji = matches!(
            previous,
            Some(Self::Char('\u{2190}'..='\u{2bff}' | '\u{fe0f}' | '\u{1f000}'..='\u{1faff}'))
        );
        match bstr::decode_utf8(bytes) {
            (Some(joiner @ ('\u{200d}' | '\u{fe0f}')), length) if in_emoji => {
                (Self::Char(joiner), length)
            }
            (Some(character), length) if is_hidden(character) => (Self::Hidden(character), length),
            (Some(character), length) => (Self::Char(character), length),
            (None, _) => (Self::Byte(first), 1),
        }
    }

    /// Never zero, so that a row's width bounds its length.
    #[inline]
    pub(super) fn columns(self) -> usize {
        match self {
            Self::Char(character) => character.width().unwrap_or(1).max(1),
            Self::Hidden('\n' | '\t') => 1,
            Self::Hidden(character) => 2 + name(character).map_or(7, str::len),
            Self::Byte(_) => 4,
        }
    }

    /// `style`, unless this needs pointing out.
    #[inline]
    pub(super) fn style(self, style: Style) -> Style {
        match self {
            Self::Char(_) => style,
            Self::Hidden('\r' | '\n' | '\t') => Style::Quiet,
            Self::Hidden(_) => Style::Hidden,
            Self::Byte(_) => Style::Bad,
        }
    }

    /// The character itself, for the clipboard.
    pub(super) fn copied(self) -> char {
        match self {
            Self::Char(character) | Self::Hidden(character) => character,
            Self::Byte(_) => char::REPLACEMENT_CHARACTER,
        }
    }
}

/// Never a control character, so it is safe on a terminal.
impl fmt::Display for Shows {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Char(character) => fmt::Write::write_char(out, character),
            Self::Hidden('\n') => out.write_str("¶"),
            Self::Hidden('\t') => out.write_str("→"),
            Self::Hidden(character) => match name(character) {
                Some(name) => write!(out, "‹{name}›"),
                None => write!(out, "‹U+{:04X}›", u32::from(character)),
            },
            Self::Byte(byte) => write!(out, "‹{byte:02X}›"),
        }
    }
}

/// The first `limit` characters of `bytes` on one line, with what is invisible named.
pub fn one_line(mut bytes: &[u8], limit: usize) -> String {
    let mut text = String::new();
    let mut previous = None;
    for _ in 0..limit {
        if bytes.is_empty() {
            break;
        }
        let (shows, length) = Shows::decode(bytes, previous);
        text += &shows.to_string();
        bytes = &bytes[length..];
        previous = Some(shows);
    }
    if bytes.is_empty() { text } else { text + "…" }
}

/// Controls, spaces that pass for the ordinary one, and marks of direction or of no width.
fn is_hidden(character: char) -> bool {
    character.is_control()
        || character.is_whitespace()
        || matches!(
            character,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}'
                | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
                | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{ffa0}'
                | '\u{fff9}'..='\u{fffb}' | '\u{e0000}'..='\u{e01ef}'
        )
}

fn name(character: char) -> Option<&'static str> {
    Some(match character {
        '\0' => "NUL",
        '\r' => "CR",
        '\u{1b}' => "ESC",
        '\u{7f}' => "DEL",
        '\u{a0}' => "NBSP",
        '\u{200b}' => "ZWSP",
        '\u{200d}' => "ZWJ",
        '\u{feff}' => "BOM",
        _ => return None,
    })
}
