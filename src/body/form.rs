//! URL-encoded forms and query strings, as spans of the original bytes.

use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field<'a> {
    pub name: Cow<'a, [u8]>,
    pub value: Cow<'a, [u8]>,
    /// Where the encoded value lies.
    pub span: Range<usize>,
}

/// Each field, decoded to bytes: a signed value need not be UTF-8.
pub fn fields(bytes: &[u8]) -> impl Iterator<Item = Field<'_>> {
    let mut start = 0;
    bytes.split(|&byte| byte == b'&').filter_map(move |pair| {
        let end = start + pair.len();
        start = end + 1;
        let equals = memchr::memchr(b'=', pair);
        let (name, value) = equals.map_or((pair, &[][..]), |at| (&pair[..at], &pair[at + 1..]));
        (!pair.is_empty()).then(|| Field {
            name: decode(name),
            value: decode(value),
            span: end - value.len()..end,
        })
    })
}

/// The first field with this name.
pub fn field<'a>(bytes: &'a [u8], name: &str) -> Option<Field<'a>> {
    fields(bytes).find(|field| *field.name == *name.as_bytes())
}

impl Field<'_> {
    /// Where this part of the decoded value is written in the form.
    pub(super) fn written_span(&self, bytes: &[u8], part: Range<usize>) -> Range<usize> {
        let [start, end] = [part.start, part.end].map(|offset| {
            let found = unescaped(&bytes[self.span.clone()]).nth(offset);
            found.map_or(self.span.end, |(at, _)| self.span.start + at)
        });
        start..end
    }
}

/// Each byte with its `%` escape undone, and where it is written.
pub(super) fn unescaped(text: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (start, mut byte) = (at, [*text.get(at)?]);
        let digits = text.get(at + 1..at + 3).unwrap_or_default();
        let is_escape = byte == *b"%" && hex::decode_to_slice(digits, &mut byte).is_ok();
        at += if is_escape { 3 } else { 1 };
        Some((start, byte[0]))
    })
}

/// The form with this field changed, or added at the end.
pub fn set(bytes: &[u8], name: &str, value: &[u8]) -> Vec<u8> {
    let value = encode(value);
    match field(bytes, name) {
        Some(Field { span, .. }) if bytes[..span.start].ends_with(b"=") => {
            super::splice(bytes, span, value.as_bytes())
        }
        Some(Field { span, .. }) => super::splice(bytes, span, format!("={value}").as_bytes()),
        None => {
            let separator = if bytes.is_empty() { "" } else { "&" };
            [bytes, format!("{separator}{}={value}", encode(name.as_bytes())).as_bytes()].concat()
        }
    }
}

/// The form without any field of this name.
pub fn without(bytes: &[u8], name: &str) -> Vec<u8> {
    let is_other = |pair: &&[u8]| field(pair, name).is_none();
    bstr::join("&", bytes.split(|&byte| byte == b'&').filter(is_other))
}

pub fn encode(text: &[u8]) -> String {
    form_urlencoded::byte_serialize(text).collect()
}

fn decode(text: &[u8]) -> Cow<'_, [u8]> {
    if text.contains(&b'+') {
        let spaced = bstr::ByteSlice::replace(text, "+", " ");
        return percent_encoding::percent_decode(&spaced).collect();
    }
    percent_encoding::percent_decode(text).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn setting_a_field_leaves_the_encoding_of_the_others() {
        let form = b"a=x%20y&flag&b=1+%2B%FF";
        assert_eq!(*field(form, "b").unwrap().value, *b"1 +\xff");
        assert_eq!(set(form, "b", b"2 3"), b"a=x%20y&flag&b=2+3");
        assert_eq!(set(form, "flag", b"1"), b"a=x%20y&flag=1&b=1+%2B%FF");
        assert_eq!(set(b"", "c", b"&"), b"c=%26");
    }
}
