//! Values that a framework changed between the wire and the check, in a payload of any syntax.

use std::ops::Range;

use bstr::ByteSlice;
use encoding_rs::{Encoding, GBK, WINDOWS_1251, WINDOWS_1252};
use lazy_regex::bytes_regex;

use super::body::{Change, Recipe, Row, recipe};
use super::{COMMON, How, RARE, Varied, charset};
use crate::body::document::{self, Kind, Syntax, Value};
use crate::body::{form, json};
use crate::diagnosis::Code;

/// A space that was trimmed away is put back in each of this many fields.
const PADDED_FIELDS: usize = 32;
/// A notify URL is not taken to have more parameters of its own.
const OWN_FIELDS: usize = 4;
const ENTITIES: [(&str, &str); 4] =
    [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;")];
const APOSTROPHES: [&str; 4] = ["&#039;", "&#39;", "&#x27;", "&apos;"];

/// None of these touches a letter or a digit, so none can turn one amount into another.
const ESCAPES: &[Row] = &[
    ("how-values-unescaped", COMMON, |text| Some(without_entities(text))),
    ("how-values-unescaped", RARE, |text| Some(without_entities(&without_entities(text)))),
    ("how-values-escaped", COMMON, |text| Some(with_entities(text, APOSTROPHES[0]))),
    ("how-values-escaped", RARE, |text| Some(with_entities(text, APOSTROPHES[1]))),
    ("how-values-escaped", RARE, |text| Some(with_entities(text, APOSTROPHES[2]))),
    ("how-values-escaped", RARE, |text| Some(with_entities(text, "'"))),
    ("how-values-decoded", COMMON, |text| Some(decoded(&text.replace("+", " ")))),
    ("how-values-decoded", COMMON, |text| Some(decoded(text))),
    ("how-values-plus", RARE, |text| Some(text.replace(" ", "+"))),
    ("how-values-slashed", RARE, |text| {
        Some(bytes_regex!(r#"(?-u)['"\\]"#).replace_all(text, &br"\$0"[..]).into())
    }),
    ("how-values-unslashed", RARE, |text| {
        Some(bytes_regex!(r#"(?-u)\\(['"\\])"#).replace_all(text, &b"$1"[..]).into())
    }),
    ("how-values-lf", RARE, |text| Some(text.replace("\r\n", "\n"))),
    ("how-values-crlf", RARE, |text| Some(text.replace("\r\n", "\n").replace("\n", "\r\n"))),
];

/// A form hides its bytes behind `%`, so the changes to a whole body do not reach them.
const CHARSETS: &[Row] = &[
    ("how-values-as-gbk", COMMON, |text| written_as(text, GBK)),
    ("how-values-from-gbk", COMMON, |text| read_as(text, GBK)),
    ("how-values-as-1251", RARE, |text| written_as(text, WINDOWS_1251)),
    ("how-values-from-1251", RARE, |text| read_as(text, WINDOWS_1251)),
    ("how-values-as-latin1", RARE, charset::as_latin1),
    ("how-values-as-latin1", RARE, |text| written_as(text, WINDOWS_1252)),
    ("how-values-from-latin1", RARE, |text| {
        Some(encoding_rs::mem::decode_latin1(text).as_bytes().into())
    }),
    ("how-values-from-latin1", RARE, |text| read_as(text, WINDOWS_1252)),
];

const LOSSY_CHARSETS: &[Row] = &[
    ("how-read-as-utf8", COMMON, |text| Some(text.to_str_lossy().as_bytes().into())),
    ("how-as-ascii", RARE, |text| Some(charset::narrow(charset::points(text)?, 0x7f, Some(b'?')))),
];

const LOSSY_TEXTS: &[Row] = &[
    ("how-values-trimmed", COMMON, |text| Some(text.trim_ascii().into())),
    ("how-values-trimmed", RARE, |text| Some(text.trim().into())),
    ("how-values-null", RARE, |text| text.is_empty().then(|| "null".into())),
    ("how-values-null", RARE, |text| text.is_empty().then(|| "None".into())),
];

/// What code makes of a JSON value that is not text, as it is written, when it joins the fields.
const LOSSY_JSON: &[Row] = &[
    ("how-values-python", COMMON, |written| spelled(written, ["True", "False", "None"])),
    ("how-values-php", COMMON, |written| spelled(written, ["1", "", ""])),
    ("how-values-null", RARE, |written| spelled(written, ["true", "false", "null"])),
    ("how-values-nested", RARE, |written| {
        written.starts_with(b"{").then(|| br#""[object Object]""#.into())
    }),
    ("how-values-nested", RARE, |written| {
        matches!(written, [b'{' | b'[', ..]).then(|| br#""Array""#.into())
    }),
];

pub(super) fn recipes(payload: &[u8]) -> Vec<Recipe<'_>> {
    let syntax = Syntax::of(payload);
    let mut tables =
        vec![(Code::FieldsChanged, ESCAPES, false), (Code::FieldsChanged, LOSSY_TEXTS, true)];
    if syntax == Syntax::Form {
        tables.extend([
            (Code::BodyCharset, CHARSETS, false),
            (Code::BodyCharset, LOSSY_CHARSETS, true),
        ]);
    }
    let values = std::rc::Rc::new(texts(payload, syntax));
    let mut all = Vec::new();
    for (code, rows, is_lossy) in tables {
        all.extend(rows.iter().map(|&(how, rarity, change)| {
            let values = values.clone();
            let make = move || changed(payload, syntax, &values, change);
            recipe(code, How::Said(how), rarity, make).lossy_if(is_lossy)
        }));
    }
    match syntax {
        Syntax::Form => all.extend(of_form(payload)),
        Syntax::Json => all.extend(of_json(payload)),
        Syntax::Xml | Syntax::Multipart => {}
    }
    all
}

/// The payload with the query's fields among its own, as `$_REQUEST` has it; and also trimmed, as
/// Laravel's `all()` has it.
pub(super) fn merged<'a>(payload: &'a [u8], query: &'a [u8]) -> [Recipe<'a>; 2] {
    let how = How::Said("how-query-merged");
    let first = Varied::new((), Code::QueryMerged, how.clone(), 0);
    let trimmed = recipe(Code::FieldsChanged, How::Said("how-values-trimmed"), COMMON, move || {
        let both = with_query(payload, query)?;
        let syntax = Syntax::of(&both);
        changed(&both, syntax, &texts(&both, syntax), |text| Some(text.trim().into()))
    });
    let alone = recipe(Code::QueryMerged, how, COMMON, move || with_query(payload, query));
    [alone, first.then(trimmed)].map(|recipe| recipe.lossy_if(true))
}

/// The query less its first fields: a gateway appends what it signs to the URL that it was given.
pub(super) fn less_own_query(query: &[u8]) -> impl Iterator<Item = Recipe<'_>> {
    query.find_iter("&").take(OWN_FIELDS).map(move |at| {
        let rest = move || Some(query[at + 1..].to_vec());
        recipe(Code::OwnQuery, How::Said("how-own-query"), COMMON, rest).lossy_if(true)
    })
}

fn with_query(payload: &[u8], query: &[u8]) -> Option<Vec<u8>> {
    let syntax = Syntax::of(payload);
    let own = document::entries(payload, syntax).ok()?;
    let names = hashbrown::HashSet::<_>::from_iter(own.iter().map(|entry| &*entry.name));
    let [before, between] = if syntax == Syntax::Json { [b",", b":"] } else { [b"&", b"="] };
    let mut added = Vec::new();
    for field in form::fields(query).filter(|field| !names.contains(&*field.name)) {
        let [name, value] = [&field.name, &field.value].map(|text| written(syntax, text));
        added.extend([&before[..], &name?[..], between, &value?[..]].concat());
    }
    match syntax {
        Syntax::Form => Some([payload, &added].concat()),
        Syntax::Json => Some([payload.trim_ascii_end().strip_suffix(b"}")?, &added, b"}"].concat()),
        Syntax::Xml | Syntax::Multipart => None,
    }
}

/// The payload with this change to each of its `values`. `None` if it changes none.
fn changed(payload: &[u8], syntax: Syntax, values: &[Value], change: Change) -> Option<Vec<u8>> {
    let changes = values.iter().filter_map(|value| {
        let text = change(&value.bytes).filter(|new| **new != *value.bytes)?;
        Some((value.span.clone(), written(syntax, &text)?))
    });
    spliced(payload, changes)
}

fn of_form(payload: &[u8]) -> Vec<Recipe<'_>> {
    let undecoded =
        recipe(Code::FieldsChanged, How::Said("how-values-undecoded"), COMMON, move || {
            let spans = form::fields(payload).map(|field| field.span);
            spliced(payload, spans.map(|span| (span.clone(), form::encode(&payload[span]).into())))
        });
    let filled = form::fields(payload).filter(|field| !field.span.is_empty());
    let padded = filled.take(PADDED_FIELDS).flat_map(|field| {
        let name = crate::body::view::one_line(&field.name, 40);
        [field.span.end, field.span.start].map(|at| {
            let make = move || spliced(payload, [(at..at, b"+".into())].into_iter());
            recipe(Code::FieldsChanged, How::With("how-value-padded", name.clone()), RARE, make)
        })
    });
    [undecoded].into_iter().chain(padded).collect()
}

fn of_json(payload: &[u8]) -> Vec<Recipe<'_>> {
    let outermost = move |change: Change| {
        let entries = document::entries(payload, Syntax::Json).ok()?;
        let spans = entries.into_iter().map(|entry| entry.value.span);
        spliced(payload, spans.filter_map(|span| Some((span.clone(), change(&payload[span])?))))
    };
    let rows = LOSSY_JSON.iter().map(|&(how, rarity, change)| {
        recipe(Code::FieldsChanged, How::Said(how), rarity, move || outermost(change))
    });
    let laravel = recipe(Code::FieldsChanged, How::Said("how-values-laravel"), COMMON, move || {
        let changed =
            texts(payload, Syntax::Json).into_iter().filter_map(|value| match value.bytes.trim() {
                [] => Some((value.span, b"null".into())),
                text if text.len() == value.bytes.len() => None,
                text => Some((value.span, written(Syntax::Json, text)?)),
            });
        spliced(payload, changed)
    });
    rows.chain([laravel]).map(|recipe| recipe.lossy_if(true)).collect()
}

/// Each value that is text; of JSON, at every depth.
fn texts(payload: &[u8], syntax: Syntax) -> Vec<Value<'_>> {
    let mut all = Vec::new();
    if syntax != Syntax::Json {
        let entries = document::entries(payload, syntax).unwrap_or_default();
        all.extend(entries.into_iter().map(|entry| entry.value));
    } else if json::validate(payload).is_ok() {
        let mut tokens = json::Tokens::new(payload).peekable();
        while let Some(token) = tokens.next() {
            let is_key = tokens.peek().is_some_and(|next| next.kind == json::Kind::Colon);
            if token.kind == json::Kind::String && !is_key {
                all.push(Value::of_json(payload, token.span));
            }
        }
    }
    all.retain(|value| value.kind == Kind::Text);
    all
}

fn written(syntax: Syntax, text: &[u8]) -> Option<Vec<u8>> {
    Some(match syntax {
        Syntax::Json => json::quote(str::from_utf8(text).ok()?).into(),
        Syntax::Xml => with_entities(text, "'"),
        Syntax::Multipart => text.into(),
        Syntax::Form => form::encode(text).into(),
    })
}

/// With new bytes in rising spans. `None` if there are none.
fn spliced(
    payload: &[u8],
    changes: impl Iterator<Item = (Range<usize>, Vec<u8>)>,
) -> Option<Vec<u8>> {
    let (mut out, mut from) = (Vec::new(), 0);
    for (span, new) in changes {
        out.extend(payload.get(from..span.start)?);
        out.extend(new);
        from = span.end;
    }
    (from > 0).then(|| [&out, &payload[from..]].concat())
}

fn with_entities(text: &[u8], apostrophe: &str) -> Vec<u8> {
    if text.find_byteset("&<>\"'").is_none() {
        return text.into();
    }
    let pairs = ENTITIES.into_iter().chain([("'", apostrophe)]);
    pairs.fold(text.into(), |text: Vec<u8>, (letter, entity)| text.replace(letter, entity))
}

fn without_entities(text: &[u8]) -> Vec<u8> {
    if !text.contains(&b'&') {
        return text.into();
    }
    let quotes = APOSTROPHES.map(|entity| ("'", entity)).into_iter().chain([("\"", "&#34;")]);
    let pairs = quotes.chain(ENTITIES.into_iter().rev());
    pairs.fold(text.into(), |text: Vec<u8>, (letter, entity)| text.replace(entity, letter))
}

/// With the `%` escapes undone that an encoder writes. None writes `%31` for `1`.
fn decoded(text: &[u8]) -> Vec<u8> {
    let byte = |escape: &regex::bytes::Captures| match hex::decode(&escape[1]).as_deref() {
        Ok(&[byte]) if !byte.is_ascii_alphanumeric() && !b"-._".contains(&byte) => vec![byte],
        _ => escape[0].to_vec(),
    };
    bytes_regex!(r"(?-u)%([0-9a-fA-F]{2})").replace_all(text, byte).into()
}

/// `None` unless the charset has every character.
fn written_as(text: &[u8], charset: &'static Encoding) -> Option<Vec<u8>> {
    let (bytes, _, is_lossy) = charset.encode(str::from_utf8(text).ok()?);
    (!is_lossy).then(|| bytes.into())
}

fn read_as(text: &[u8], charset: &'static Encoding) -> Option<Vec<u8>> {
    Some(charset.decode_without_bom_handling_and_without_replacement(text)?.as_bytes().into())
}

/// `true`, `false` or `null` as a string with another language's word.
fn spelled(written: &[u8], words: [&str; 3]) -> Option<Vec<u8>> {
    let at = ["true", "false", "null"].iter().position(|word| word.as_bytes() == written)?;
    Some(json::quote(words[at]).into())
}
