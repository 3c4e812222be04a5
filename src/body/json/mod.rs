//! JSON as spans of the original bytes.

mod edit;
mod locate;
mod tokens;

use std::borrow::Cow;

pub use edit::{addition, removal};
pub use locate::{Member, locate, locate_all, members};
pub use tokens::{Kind, Token, Tokens};

/// Whether `bytes` is one JSON value, at any depth; the error names the line and column.
pub fn validate(bytes: &[u8]) -> serde_json::Result<()> {
    serde_json::from_slice::<serde::de::IgnoredAny>(bytes).map(drop)
}

/// `text` as a JSON string.
pub fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The text of a string, or a number or boolean as written. `None` for null and containers.
pub(crate) fn scalar(value: &[u8]) -> Option<Cow<'_, str>> {
    match value {
        [b'"', inner @ .., b'"'] if !inner.contains(&b'\\') => Some(String::from_utf8_lossy(inner)),
        [b'"', ..] => serde_json::from_slice::<String>(value).ok().map(Cow::Owned),
        [] | [b'{' | b'[', ..] | b"null" => None,
        _ => Some(String::from_utf8_lossy(value)),
    }
}
