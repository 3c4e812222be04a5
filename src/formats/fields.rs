//! Headers, times and bodies as the JSON formats spell them.

use anyhow::{Context, Result, anyhow};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::Value;

use super::entry::Headers;
use crate::t;

pub fn parse<'a, T: Deserialize<'a>>(json: &'a [u8]) -> Result<T> {
    serde_json::from_slice(json).map_err(|cause| json_problem(&cause))
}

/// Without serde's line and column, which count from the entry and not from the file.
pub fn json_problem(cause: &serde_json::Error) -> anyhow::Error {
    if cause.is_eof() {
        return anyhow!(t!("format-json-cut"));
    }
    let text = cause.to_string();
    let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
    anyhow!(t!("format-json-broken", cause = cause))
}

/// From a list of `{name, value}` or of pairs, or a map to one value or to several.
pub fn pairs(json: &Value) -> Result<Headers> {
    let mut pairs = Vec::new();
    let mut add = |name: Option<&str>, values: &Value| {
        for value in values.as_array().map_or(std::slice::from_ref(values), Vec::as_slice) {
            let value = match value {
                Value::String(text) => text.clone(),
                Value::Null => String::new(),
                Value::Number(_) | Value::Bool(_) => value.to_string(),
                Value::Array(_) | Value::Object(_) => return None,
            };
            pairs.push((name?.to_owned(), value.into_bytes()));
        }
        Some(())
    };
    let read = match json {
        Value::Null => Some(()),
        Value::Object(map) => map.iter().try_for_each(|(name, values)| add(Some(name), values)),
        Value::Array(list) => list.iter().try_for_each(|item| match item {
            Value::Array(_) => add(item[0].as_str(), &item[1]),
            _ => add(item["name"].as_str(), &item["value"]),
        }),
        _ => None,
    };
    read.with_context(|| t!("format-bad-headers"))?;
    Ok(pairs)
}

/// A form or query written afresh from its fields.
pub fn encode_form(fields: &Headers) -> String {
    use crate::body::form::encode;
    let pair =
        |(name, value): &(String, Vec<u8>)| [encode(name.as_bytes()), encode(value)].join("=");
    fields.iter().map(pair).collect::<Vec<_>>().join("&")
}

/// A time with no zone is UTC, as webhook.site means it.
pub fn time(text: Option<&str>) -> Result<Option<Timestamp>> {
    let Some(text) = text.map(str::trim).filter(|text| !text.is_empty()) else { return Ok(None) };
    let time = text.parse().or_else(|_| TimeZone::UTC.to_timestamp(text.parse::<DateTime>()?));
    time.map(Some).map_err(|_| anyhow!(t!("format-bad-time", time = text)))
}

pub fn base64(text: &str) -> Result<Vec<u8>> {
    let packed: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    STANDARD_PAD_INDIFFERENT.decode(packed).map_err(|_| anyhow!(t!("format-bad-base64")))
}

/// Whether a tool that keeps bodies as text has replaced bytes that were not UTF-8.
pub fn is_damaged(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}
