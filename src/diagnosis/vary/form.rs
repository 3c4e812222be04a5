//! A form that was decoded and built again.

use std::rc::Rc;

use bstr::ByteSlice;
use itertools::{Itertools, iproduct};
use lazy_regex::bytes_regex_is_match;

use super::body::{Recipe, recipe};
use super::{COMMON, How, RARE};
use crate::body::form::{self, Field};
use crate::body::json::quote;
use crate::diagnosis::Code;

#[derive(Clone, Copy)]
struct Encoder {
    /// What it leaves alone beside letters, digits and `-._`.
    safe: &'static str,
    space: &'static str,
    capitals: bool,
    sorts: bool,
}

const fn encoder(safe: &'static str, space: &'static str) -> Encoder {
    Encoder { safe, space, capitals: true, sorts: false }
}

const CALLS: &[(&str, Encoder)] = &[
    ("URLSearchParams", encoder("*", "+")),
    ("urllib.parse.urlencode", encoder("~", "+")),
    ("http_build_query", encoder("", "+")),
    ("qs.stringify", encoder("~", "%20")),
    ("querystring.stringify", encoder("~!*'()", "%20")),
    ("url.Values.Encode", Encoder { sorts: true, ..encoder("~", "+") }),
    ("HttpUtility.UrlEncode", Encoder { capitals: false, ..encoder("!*()", "+") }),
];

const SAFE_SETS: [&str; 9] = ["", "*", "~", "*~", "~/", "~()", "!*()", "~!*'()", "~!*'()/:@,;$?"];

impl Encoder {
    fn form(self, fields: &[Field]) -> Vec<u8> {
        let mut fields = Vec::from_iter(fields);
        if self.sorts {
            fields.sort_by_key(|field| &field.name);
        }
        join(fields, |text, out| self.write(text, out))
    }

    fn write(self, text: &[u8], out: &mut Vec<u8>) {
        let digits = if self.capitals { b"0123456789ABCDEF" } else { b"0123456789abcdef" };
        for &byte in text {
            match byte {
                b' ' => out.extend(self.space.as_bytes()),
                b'-' | b'.' | b'_' => out.push(byte),
                _ if byte.is_ascii_alphanumeric() || self.safe.as_bytes().contains(&byte) => {
                    out.push(byte);
                }
                _ => out.extend([b'%', digits[byte as usize >> 4], digits[byte as usize & 15]]),
            }
        }
    }
}

fn join<'f>(
    fields: impl IntoIterator<Item = &'f Field<'f>>,
    write: impl Fn(&[u8], &mut Vec<u8>),
) -> Vec<u8> {
    let mut out = Vec::new();
    for field in fields {
        write(&field.name, &mut out);
        out.push(b'=');
        write(&field.value, &mut out);
        out.push(b'&');
    }
    out.pop();
    out
}

/// None unless the body reads as a form. A relay may have lost its content type.
pub(super) fn recipes(body: &[u8]) -> Vec<Recipe<'_>> {
    let first_name = body.split_once_str("=").map(|(name, _)| name);
    if first_name.is_none_or(|name| name.find_byteset(b"{<\" \r\n").is_some()) {
        return Vec::new();
    }
    let fields = Rc::new(form::fields(body).collect_vec());
    let from_fields = |code, how, rarity, make: fn(&[Field]) -> Option<Vec<u8>>| {
        let fields = fields.clone();
        recipe(code, How::Said(how), rarity, move || make(&fields))
    };
    let encoded = |encoder: Encoder, how, rarity| {
        let fields = fields.clone();
        recipe(Code::FormReencoded, how, rarity, move || Some(encoder.form(&fields)))
    };
    let called = CALLS
        .iter()
        .map(|&(call, encoder)| encoded(encoder, How::With("how-form-by", call.into()), COMMON));
    let swapped = [("+", "%20"), ("%20", "+")].map(|(from, to)| {
        let how = How::With("how-form-spaces", to.into());
        recipe(Code::FormReencoded, how, COMMON, move || Some(body.replace(from, to)))
    });
    let mixed = iproduct!(SAFE_SETS, ["+", "%20"], [true, false], [false, true]).map(
        |(safe, space, capitals, sorts)| {
            encoded(Encoder { safe, space, capitals, sorts }, How::Said("how-form-other"), RARE)
        },
    );
    // Once decoded, one such field reads as two, or is decoded again into another value.
    let hides_field = fields.iter().any(|field| {
        field.name.find_byteset("&=").is_some()
            || bytes_regex_is_match!(r"(?-u)&|%[0-9a-fA-F]{2}", &field.value)
    });
    let others = [
        from_fields(Code::FormReencoded, "how-form-decoded", COMMON, |fields| {
            Some(join(fields, |text, out| out.extend(text)))
        })
        .lossy_if(hides_field),
        recipe(Code::FormReencoded, How::Said("how-form-decoded"), RARE, move || {
            Some(percent_encoding::percent_decode(body).collect())
        })
        .lossy_if(hides_field),
        from_fields(Code::FormReencoded, "how-form-value", COMMON, |fields| {
            fields.iter().exactly_one().ok().map(|field| field.value.to_vec())
        }),
        from_fields(Code::BodyNotRaw, "how-form-as-json", COMMON, |f| Some(object(f, ",", ":"))),
        from_fields(Code::BodyNotRaw, "how-form-as-json", RARE, |f| Some(object(f, ", ", ": "))),
    ];
    called.chain(swapped).chain(mixed).chain(others).collect()
}

fn object(fields: &[Field], comma: &str, colon: &str) -> Vec<u8> {
    let member = |field: &Field| {
        [&field.name, &field.value].map(|text| quote(&text.to_str_lossy())).join(colon)
    };
    format!("{{{}}}", fields.iter().map(member).join(comma)).into()
}
