//! Svix Play's history, and any other `{method, url, headers, body}`.

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::entry::stated_length;
use super::{Entry, fields};
use crate::body::json;

#[derive(Deserialize)]
struct Record {
    method: String,
    #[serde(alias = "path")]
    url: Option<String>,
    created_at: Option<String>,
    headers: Value,
    body: Option<Box<RawValue>>,
}

pub fn read(record: &[u8]) -> Result<Entry> {
    let record: Record = fields::parse(record)?;
    let headers = fields::pairs(&record.headers)?;
    let written = record.body.as_deref().map_or("\"\"", RawValue::get);
    let was_parsed = !written.starts_with('"');
    let text = if was_parsed { written.to_owned() } else { fields::parse(written.as_bytes())? };
    let inexact = was_parsed || fields::is_damaged(&text);
    // Nothing labels a body in base64, so the length or the content has to show it.
    let decoded = fields::base64(&text).ok().filter(|decoded| match stated_length(&headers) {
        Some(length) => decoded.len() == length,
        None => decoded.starts_with(b"{") && json::validate(decoded).is_ok(),
    });
    let body = decoded.unwrap_or_else(|| text.into_bytes());
    Ok(Entry::assemble(&record.method, &record.url.unwrap_or_default(), headers, body)?
        .arrived_at(fields::time(record.created_at.as_deref())?)
        .inexact_if(inexact))
}
