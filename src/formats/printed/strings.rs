//! Quoted strings, with the escapes of every runtime.

use lazy_regex::{BytesRegex, Lazy, bytes_lazy_regex};

use super::literal::Parser;
use super::{Kind, Value};

static MORE: Lazy<BytesRegex> = bytes_lazy_regex!(r"^\.\.\.( \d+ more characters?)?");

impl<'a> Parser<'a> {
    pub(super) fn starts_string(&self) -> bool {
        matches!(self.rest(), [b'"' | b'\'' | b'`', ..] | [b'b' | b'u', b'"' | b'\'', ..])
    }

    /// Node joins the lines of a string with `+`. Inside brackets, Python's pprint just lists them.
    pub(super) fn string(&mut self, is_inside: bool) -> Option<Value<'a>> {
        let (start, mut text) = (self.at, Vec::new());
        loop {
            let is_bytes = self.eat("b");
            self.eat("u");
            let quoted = self.quoted()?;
            // `\xe9` is a byte to Ruby and Go, and a character to Python and Node.
            let bytes = unescape(quoted, true);
            let is_right = is_bytes || str::from_utf8(&bytes).is_ok();
            text.extend(if is_right { bytes } else { unescape(quoted, false) });
            let end = self.at;
            self.skip_space();
            let is_listed = is_inside && self.text[end..self.at].contains(&b'\n');
            let is_joined = self.eat("+") || is_listed;
            self.skip_space();
            if !is_joined || !self.starts_string() {
                self.at = end;
                let cut = self.rest().starts_with(b".") && self.eat_match(&MORE).is_some();
                return Some(Value { cut, ..self.finish(Kind::Text(text), start) });
            }
        }
    }

    fn quoted(&mut self) -> Option<&'a [u8]> {
        let quote = *self.rest().first()?;
        self.at += 1;
        let start = self.at;
        while let Some(next) = memchr::memchr2(quote, b'\\', self.rest()) {
            self.at += next + 1;
            if self.text[self.at - 1] == quote {
                return Some(&self.text[start..self.at - 1]);
            }
            self.at = self.text.len().min(self.at + 1);
        }
        self.at = self.text.len();
        None
    }
}

fn unescape(mut rest: &[u8], hex_is_byte: bool) -> Vec<u8> {
    let mut text = Vec::with_capacity(rest.len());
    while let Some(at) = memchr::memchr(b'\\', rest) {
        text.extend(&rest[..at]);
        rest = &rest[at + 1..];
        if let Some((code, length)) = code_point(rest) {
            match u8::try_from(code) {
                Ok(byte) if hex_is_byte && rest[0] == b'x' => text.push(byte),
                _ => {
                    let letter = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
                    text.extend(letter.encode_utf8(&mut [0; 4]).bytes());
                }
            }
            rest = &rest[length..];
            continue;
        }
        text.push(match rest.first() {
            Some(b'n') => b'\n',
            Some(b'r') => b'\r',
            Some(b't') => b'\t',
            Some(b'b') => 8,
            Some(b'v') => 11,
            Some(b'f') => 12,
            Some(b'e') => 27,
            Some(&mark) if mark.is_ascii_punctuation() => mark,
            _ => {
                text.push(b'\\');
                continue;
            }
        });
        rest = &rest[1..];
    }
    text.extend(rest);
    text
}

/// The number in an escape such as `x41` or `u0416`, and the escape's length.
fn code_point(escape: &[u8]) -> Option<(u32, usize)> {
    let hex = |from, to| u32::from_str_radix(str::from_utf8(escape.get(from..to)?).ok()?, 16).ok();
    match escape {
        [b'x', ..] => Some((hex(1, 3)?, 3)),
        [b'U', ..] => Some((hex(1, 9)?, 9)),
        [b'u', b'{', ..] => {
            let end = escape.iter().take(9).position(|&byte| byte == b'}')?;
            Some((hex(2, end)?, end + 1))
        }
        [b'u', ..] => match (hex(1, 5)?, hex(7, 11)) {
            (high @ 0xD800..0xDC00, Some(low @ 0xDC00..0xE000)) if escape[5..7] == *b"\\u" => {
                Some((0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00), 11))
            }
            (code, _) => Some((code, 5)),
        },
        _ => None,
    }
}
