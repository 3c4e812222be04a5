//! Bodies that say that they are not UTF-8, such as Alipay's forms in GBK.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};
use lazy_regex::bytes_regex;

use super::document::Syntax;
use super::form;

/// The charset other than UTF-8 that a form's field, an XML declaration or `Content-Type` names.
pub fn declared(head: &[u8], body: &[u8]) -> Option<&'static Encoding> {
    // A search asks this of every body, and these plain looks are far faster than captures.
    let form = if bytes_regex!("charset").is_match(body) { body } else { b"" };
    let places = [
        (bytes_regex!(r"(?-u)(?:^|&)(?:charset|_input_charset|_charset_)=([\w-]+)"), form),
        (bytes_regex!(r#"(?-u)^<\?xml[^>]*encoding=["']([\w-]+)"#), body),
        (bytes_regex!(r#"(?im-u)^content-type:.*charset="?([\w-]+)"#), head),
    ];
    let found = places.into_iter().filter(|(pattern, text)| pattern.is_match(text));
    let mut named =
        found.filter_map(|(pattern, text)| Encoding::for_label(&pattern.captures(text)?[1]));
    named.find(|charset| *charset != UTF_8)
}

/// The charset of new text in this body. Senders declare others for JSON that is UTF-8.
pub fn to_write(head: &[u8], body: &[u8]) -> &'static Encoding {
    let is_utf8_json = Syntax::of(body) == Syntax::Json && str::from_utf8(body).is_ok();
    if is_utf8_json { UTF_8 } else { declared(head, body).unwrap_or(UTF_8) }
}

/// `text` in the charset that this form declares.
pub fn encode_for(form: &[u8], text: &str) -> Vec<u8> {
    declared(b"", form).unwrap_or(UTF_8).encode(text).0.into_owned()
}

/// The text of a body, with its `%` escapes undone.
pub fn decode(body: &[u8], charset: &'static Encoding) -> String {
    let bytes: Vec<u8> = form::unescaped(body).map(|(_, byte)| byte).collect();
    charset.decode_without_bom_handling(&bytes).0.into_owned()
}

/// Where rising spans of the [decoded](decode) text are written in the body.
pub fn spans_in_body(
    body: &[u8],
    charset: &'static Encoding,
    spans: impl Iterator<Item = Range<usize>>,
) -> Vec<Range<usize>> {
    let mut decoder = charset.new_decoder_without_bom_handling();
    let mut bytes = form::unescaped(body).peekable();
    let mut decoded = 0;
    let mut advance_to = |offset| {
        while decoded < offset
            && let Some((_, byte)) = bytes.next()
        {
            let (_, _, written, _) = decoder.decode_to_utf8(&[byte], &mut [0; 32], false);
            decoded += written;
        }
        bytes.peek().map_or(body.len(), |(at, _)| *at)
    };
    spans.map(|span| advance_to(span.start)..advance_to(span.end)).collect()
}
