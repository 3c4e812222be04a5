//! webhook.site's JSON export and API.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::{Entry, fields};
use crate::t;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Record {
    r#type: Option<String>,
    method: Option<String>,
    url: Option<String>,
    content: Option<String>,
    headers: Value,
    /// The fields of a form.
    request: Value,
    created_at: Option<String>,
}

pub fn read(json: &[u8]) -> Result<Entry> {
    let record: Record = fields::parse(json)?;
    let kind = record.r#type.as_deref().unwrap_or("web");
    ensure!(kind.eq_ignore_ascii_case("web"), t!("format-not-http", kind = kind));
    let method = record.method.with_context(|| t!("format-no-field", name = "method"))?;
    let mut headers = fields::pairs(&record.headers)?;
    // PHP lists these two even when the sender did not.
    headers.retain(|(name, value)| {
        !(value.is_empty() && matches!(name.as_str(), "content-length" | "content-type"))
    });
    let (body, inexact) = match record.content.filter(|content| !content.is_empty()) {
        Some(content) => {
            let damaged = fields::is_damaged(&content);
            (content, damaged)
        }
        None => {
            let form = fields::encode_form(&fields::pairs(&record.request)?);
            let rebuilt = !form.is_empty();
            (form, rebuilt)
        }
    };
    Ok(Entry::assemble(&method, &record.url.unwrap_or_default(), headers, body.into())?
        .arrived_at(fields::time(record.created_at.as_deref())?)
        .inexact_if(inexact))
}
