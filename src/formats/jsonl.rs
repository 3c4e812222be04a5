//! Our own JSON Lines: the exact head and body, as text where they are text.

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};
use base64::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Entry, fields};
use crate::model::Request;
use crate::t;

const VERSION: u32 = 1;

/// How every line starts.
pub const OPENING: &[u8] = b"{\"hookloupe\":";

#[derive(Serialize, Deserialize)]
pub struct Line<'a> {
    hookloupe: u32,
    received_at: Option<String>,
    url: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    inexact: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    head: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    head_base64: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    body_base64: Option<String>,
}

pub fn read(json: &[u8]) -> Result<Entry> {
    let line: Line = fields::parse(json)?;
    ensure!(line.hookloupe <= VERSION, t!("format-newer"));
    let bytes = |name: &str, text: Option<Cow<str>>, encoded: Option<String>| match encoded {
        Some(encoded) => fields::base64(&encoded),
        None => text
            .map(|text| text.into_owned().into())
            .with_context(|| t!("format-no-field", name = name)),
    };
    let head = bytes("head", line.head, line.head_base64)?;
    Ok(Entry {
        request: Request::from_bytes(head, bytes("body", line.body, line.body_base64)?),
        url: line.url,
        arrived: fields::time(line.received_at.as_deref())?,
        inexact: line.inexact,
        note: line.note,
        ..Entry::default()
    })
}

/// As text, or else in base64.
fn spell(bytes: &[u8]) -> (Option<Cow<'_, str>>, Option<String>) {
    match encoding_rs::UTF_8.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(text) => (Some(text), None),
        None => (None, Some(BASE64_STANDARD.encode(bytes))),
    }
}

pub fn line(entry: &Entry) -> Line<'_> {
    let (head, head_base64) = spell(entry.request.head());
    let (body, body_base64) = spell(entry.request.body());
    Line {
        hookloupe: VERSION,
        received_at: entry.arrived.map(|time| time.to_string()),
        url: entry.url.clone(),
        inexact: entry.inexact,
        note: entry.note.clone(),
        head,
        head_base64,
        body,
        body_base64,
    }
}
