use bstr::ByteVec;

use super::tree::utf16;
use super::{Escapes, Text};

pub(super) fn write(text: &Text, escapes: Option<Escapes>, out: &mut Vec<u8>) {
    let plain = |byte| {
        matches!(byte, b' '..=b'~')
            && !matches!(byte, b'\\' | b'/' | b'<' | b'>' | b'&' | b'\'' | b'=' | b'+' | b'`')
    };
    let escapes = match escapes {
        Some(escapes) if !text.written.bytes().all(plain) => escapes,
        _ => return out.extend(text.written.as_bytes()),
    };
    out.push(b'"');
    for point in text.code_points() {
        match char::from_u32(point) {
            Some('"') if escapes.contains(Escapes::SCRIPT) => write_unit(0x22, escapes, out),
            Some('"') => out.extend(b"\\\""),
            Some('\\') => out.extend(b"\\\\"),
            Some('\u{8}') => out.extend(b"\\b"),
            Some('\u{c}') => out.extend(b"\\f"),
            Some('\n') => out.extend(b"\\n"),
            Some('\r') => out.extend(b"\\r"),
            Some('\t') => out.extend(b"\\t"),
            Some('/') if escapes.contains(Escapes::SLASH) => out.extend(b"\\/"),
            Some(letter) if !needs_escape(letter, escapes) => out.push_char(letter),
            None if escapes.contains(Escapes::REPLACE_LONE) => out.push_char('\u{fffd}'),
            _ => utf16(point).for_each(|unit| write_unit(unit, escapes, out)),
        }
    }
    out.push(b'"');
}

fn needs_escape(letter: char, escapes: Escapes) -> bool {
    escapes.intersects(match letter {
        ..' ' => return true,
        '<' | '>' | '&' => Escapes::HTML,
        '\'' => Escapes::APOSTROPHE,
        '=' => Escapes::EQUALS,
        '+' | '`' => Escapes::SCRIPT,
        '\u{85}' => Escapes::NEXT_LINE | Escapes::NON_ASCII,
        '\u{7f}' => Escapes::DELETE,
        '\u{2028}' | '\u{2029}' => Escapes::LINE_SEPARATORS | Escapes::NON_ASCII,
        '\u{80}'.. => Escapes::NON_ASCII,
        _ => return false,
    })
}

fn write_unit(unit: u16, escapes: Escapes, out: &mut Vec<u8>) {
    let capitals = escapes.contains(Escapes::CAPITALS)
        || (escapes.contains(Escapes::HTML_CAPITALS) && matches!(unit, 0x3c | 0x3e));
    let digits = if capitals { b"0123456789ABCDEF" } else { b"0123456789abcdef" };
    out.extend(b"\\u");
    out.extend([12, 8, 4, 0].map(|shift| digits[usize::from(unit >> shift & 15)]));
}
