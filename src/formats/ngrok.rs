//! The requests that ngrok's inspection API lists.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::{Entry, fields, http};
use crate::t;

#[derive(Deserialize)]
struct Record {
    start: Option<String>,
    request: Message,
}

#[derive(Deserialize)]
struct Message {
    method: Option<String>,
    uri: Option<String>,
    #[serde(default)]
    headers: Value,
    raw: Option<String>,
}

pub fn read(json: &[u8]) -> Result<Entry> {
    let Record { start, request } = fields::parse(json)?;
    let raw = fields::base64(request.raw.as_deref().unwrap_or_default())?;
    let entry = match http::from_wire(&raw) {
        Some(entry) => entry,
        None => {
            let method = request.method.with_context(|| t!("format-no-field", name = "method"))?;
            let target = request.uri.unwrap_or_default();
            Entry::assemble(&method, &target, fields::pairs(&request.headers)?, raw)?
        }
    };
    Ok(entry.arrived_at(fields::time(start.as_deref())?))
}
