//! What a language makes of an object where the code wanted the body's text.

use std::fmt::Write;

use itertools::Itertools;

use super::body::{Change, REPRINT_LIMIT_BYTES, Recipe, recipe};
use super::{COMMON, How, RARE, Rarity};
use crate::body::json::quote;
use crate::body::print::{KeyOrder, Numbers, Style, Text, Value};
use crate::diagnosis::Code;

const WORDS: &[(&str, Rarity)] = &[
    ("[object Object]", COMMON),
    ("Array", COMMON),
    ("undefined", COMMON),
    ("{}", COMMON),
    ("None", RARE),
    ("null", RARE),
    ("[]", RARE),
    ("[object Promise]", RARE),
    ("[object ReadableStream]", RARE),
    ("[object ArrayBuffer]", RARE),
    ("[object Request]", RARE),
    ("System.Byte[]", RARE),
];

/// Each with a sketch of what it gives.
const FORMS: &[(&str, Rarity, Change)] = &[
    ("b'…'", COMMON, |body| {
        Some(format!("b{}", python_quoted(body.iter().map(|&byte| byte.into()), true)).into())
    }),
    ("{'key': 'value'}", COMMON, |body| PYTHON.of(body)),
    ("{key=value}", COMMON, |body| JAVA.of(body)),
    ("{key=value}", RARE, |body| Notation { numbers: Numbers::JavaDoubles, ..JAVA }.of(body)),
    ("{key=value}", RARE, |body| {
        JAVA.of(&Value::parse(body)?.print(&Style { keys: KeyOrder::HashMap, ..Style::AS_WRITTEN }))
    }),
    (r#"{"key"=>"value"}"#, COMMON, |body| RUBY.of(body)),
    (r#"{"key" => "value"}"#, COMMON, |body| Notation { pair: " => ", ..RUBY }.of(body)),
    (r#""{\"key\": …}""#, COMMON, |body| Some(quote(str::from_utf8(body).ok()?).into())),
    (r#""{\"key\": …}""#, RARE, |body| {
        let quoted = quote(str::from_utf8(body).ok()?);
        Some(Value::parse(quoted.as_bytes())?.print(&Style::PYTHON))
    }),
    (r#"{"type":"Buffer","data":[…]}"#, COMMON, |body| {
        Some(format!(r#"{{"type":"Buffer","data":[{}]}}"#, body.iter().format(",")).into())
    }),
    ("123,34,…", RARE, |body| Some(body.iter().join(",").into())),
    ("[123 34 …]", RARE, |body| Some(format!("[{}]", body.iter().format(" ")).into())),
    ("[object Object],[object Object]", RARE, |body| match Value::parse(body)? {
        Value::Array(items) => Some(vec!["[object Object]"; items.len()].join(",").into()),
        _ => None,
    }),
];

pub(super) fn recipes(body: &[u8]) -> Vec<Recipe<'_>> {
    let how = |text: &str| How::With("how-as-text", text.to_owned());
    let words = WORDS.iter().map(|&(word, rarity)| {
        recipe(Code::BodyNotRaw, how(word), rarity, move || Some(word.into())).lossy_if(true)
    });
    let forms = if body.len() <= REPRINT_LIMIT_BYTES { FORMS } else { &[] };
    let forms = forms.iter().map(|&(sketch, rarity, change)| {
        recipe(Code::BodyNotRaw, how(sketch), rarity, move || change(body))
    });
    let unquoted = recipe(Code::BodyNotRaw, How::Said("how-unquoted"), RARE, move || {
        serde_json::from_slice::<String>(body).ok().map(String::into_bytes)
    });
    words.chain(forms).chain([unquoted]).collect()
}

/// How a language prints the maps and lists that its JSON parser gives.
struct Notation {
    /// For `true`, `false` and `null`.
    words: [&'static str; 3],
    numbers: Numbers,
    text: fn(&Text) -> String,
    pair: &'static str,
}

const PYTHON: Notation = Notation {
    words: ["True", "False", "None"],
    numbers: Numbers::Python,
    text: |text| python_quoted(text.code_points(), false),
    pair: ": ",
};
const JAVA: Notation = Notation {
    words: ["true", "false", "null"],
    numbers: Numbers::Java,
    text: |text| letters(text).collect(),
    pair: "=",
};
const RUBY: Notation = Notation {
    words: ["true", "false", "nil"],
    numbers: Numbers::Ruby,
    text: ruby_quoted,
    pair: "=>",
};

impl Notation {
    fn of(&self, body: &[u8]) -> Option<Vec<u8>> {
        let mut out = Vec::new();
        self.write(&Value::parse(body)?, &mut out);
        Some(out)
    }

    fn write(&self, value: &Value, out: &mut Vec<u8>) {
        let comma = |at| if at > 0 { &b", "[..] } else { b"" };
        match value {
            Value::Literal("true") => out.extend(self.words[0].bytes()),
            Value::Literal("false") => out.extend(self.words[1].bytes()),
            Value::Literal(_) => out.extend(self.words[2].bytes()),
            Value::Number(_) => {
                out.extend(value.print(&Style { numbers: self.numbers, ..Style::AS_WRITTEN }));
            }
            Value::Text(text) => out.extend((self.text)(text).bytes()),
            Value::Array(items) => {
                out.push(b'[');
                for (at, item) in items.iter().enumerate() {
                    out.extend(comma(at));
                    self.write(item, out);
                }
                out.push(b']');
            }
            Value::Object(members) => {
                out.push(b'{');
                for (at, (key, value)) in members.iter().enumerate() {
                    out.extend(
                        [comma(at), (self.text)(key).as_bytes(), self.pair.as_bytes()].concat(),
                    );
                    self.write(value, out);
                }
                out.push(b'}');
            }
        }
    }
}

fn letters(text: &Text) -> impl Iterator<Item = char> {
    text.code_points().map(|point| char::from_u32(point).unwrap_or('?'))
}

/// `inspect` of a string.
fn ruby_quoted(text: &Text) -> String {
    let mut out = String::from('"');
    let mut rest = letters(text).peekable();
    while let Some(letter) = rest.next() {
        let named = "\x07\x08\t\n\x0b\x0c\r\x1b".find(letter).map(|at| &"abtnvfre"[at..=at]);
        let written = match (letter, named) {
            (_, Some(name)) => write!(out, "\\{name}"),
            ('"' | '\\', _) => write!(out, "\\{letter}"),
            ('#', _) if matches!(rest.peek(), Some('{' | '$' | '@')) => out.write_str("\\#"),
            ('\x7f', _) => out.write_str("\\x7F"),
            ('\u{2028}' | '\u{2029}', _) | (..' ' | '\u{80}'..='\u{9f}', _) => {
                write!(out, "\\u{:04X}", u32::from(letter))
            }
            _ => out.write_char(letter),
        };
        written.ok();
    }
    out + "\""
}

/// `repr` of a `str`, or of `bytes` without its `b`.
fn python_quoted(points: impl Iterator<Item = u32>, are_bytes: bool) -> String {
    let points = points.collect_vec();
    let holds = |letter: char| points.contains(&letter.into());
    let quote = if holds('\'') && !holds('"') { '"' } else { '\'' };
    let mut out = String::from(quote);
    for &point in &points {
        let written = match char::from_u32(point) {
            Some(letter) if letter == quote || letter == '\\' => write!(out, "\\{letter}"),
            Some(letter @ ('\n' | '\r' | '\t')) => write!(out, "{}", letter.escape_default()),
            Some(letter @ ' '..='~') => out.write_char(letter),
            Some(letter) if !are_bytes && is_printable(letter) => out.write_char(letter),
            _ if point <= 0xff => write!(out, "\\x{point:02x}"),
            _ if point <= 0xffff => write!(out, "\\u{point:04x}"),
            _ => write!(out, "\\U{point:08x}"),
        };
        written.ok();
    }
    out.push(quote);
    out
}

/// Rust took its rule from Python. It also escapes a combining mark, unless a letter comes first.
fn is_printable(letter: char) -> bool {
    String::from_iter(['a', letter]).escape_debug().nth(1) == Some(letter)
}
