//! A capture or an attempt as JSON, for scripts and for agents.
//!
//! The fields are a contract: add, but never rename. `Text` holds what a sender or an app wrote.

use std::time::Duration;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::model::{
    Attempt, AttemptId, CaptureId, Delivery, DuplicateKind, Marks, SignatureVerdict, Summary,
    TimestampVerdict,
};

/// A request with its verdicts.
#[derive(Serialize, JsonSchema)]
pub struct Record<Text = String> {
    #[schemars(with = "Option<i64>")]
    id: Option<CaptureId>,
    #[schemars(with = "String")]
    received_at: Timestamp,
    endpoint: String,
    method: Text,
    path: Text,
    provider: Option<String>,
    event_id: Option<Text>,
    event_type: Option<Text>,
    object_id: Option<Text>,
    order: Option<Text>,
    amount: Option<Text>,
    currency: Option<Text>,
    /// valid, invalid, missing or unchecked.
    #[schemars(with = "String")]
    signature: SignatureVerdict,
    /// fresh, stale, future, malformed, none or unknown.
    #[schemars(with = "String")]
    timestamp: TimestampVerdict,
    age_ms: Option<i64>,
    /// retry, identical or conflict.
    #[schemars(with = "Option<String>")]
    duplicate: Option<DuplicateKind>,
    #[schemars(with = "Option<i64>")]
    duplicate_of: Option<CaptureId>,
    #[schemars(with = "Option<i64>")]
    reissue_of: Option<CaptureId>,
    /// Any of reissued, id-mismatch, out-of-order and live.
    flags: Vec<&'static str>,
    body_bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    body_sha256: Option<String>,
    reply_status: Option<u16>,
    /// Where it stands with the app: forwarding, delivered, failed, missed, held or dismissed.
    #[schemars(with = "Option<String>")]
    delivery: Option<Delivery>,
    latest_attempt: Option<LatestAttempt>,
    refused: Option<Text>,
    pinned: bool,
    note: Option<Text>,
    /// What only some commands know.
    #[serde(flatten)]
    #[schemars(skip)]
    pub more: serde_json::Map<String, serde_json::Value>,
}

#[derive(Serialize, JsonSchema)]
struct LatestAttempt {
    #[schemars(with = "String")]
    sent_at: Timestamp,
    status: Option<u16>,
    delivered: bool,
    to_own_app: bool,
    elapsed_ms: f64,
}

impl Record {
    pub fn new(summary: &Summary, body: &[u8]) -> Self {
        let body_sha256 = Some(hex::encode(Sha256::digest(body)));
        Self { body_sha256, ..Self::quoting(summary, str::to_owned) }
    }
}

impl<Text> Record<Text> {
    /// It needs no body, and so has no hash of it.
    pub fn quoting(summary: &Summary, quote: impl Fn(&str) -> Text) -> Self {
        let optional = |text: &Option<String>| text.as_deref().map(&quote);
        Self {
            id: Some(summary.id).filter(|id| id.is_stored()),
            received_at: summary.received_at,
            endpoint: summary.endpoint.clone(),
            method: quote(&summary.method),
            path: quote(&summary.path),
            provider: summary.provider.clone(),
            event_id: optional(&summary.event_id),
            event_type: optional(&summary.event_type),
            object_id: optional(&summary.object_id),
            order: optional(&summary.order),
            amount: optional(&summary.amount),
            currency: optional(&summary.currency),
            signature: summary.state.signature,
            timestamp: summary.state.timestamp,
            age_ms: summary.age_ms,
            duplicate: summary.state.duplicate,
            duplicate_of: summary.duplicate_of,
            reissue_of: summary.reissue_of,
            flags: summary.state.flags().collect(),
            body_bytes: summary.body_bytes,
            body_sha256: None,
            reply_status: summary.reply_status,
            delivery: summary.state.delivery(),
            latest_attempt: summary.latest_attempt.map(|latest| LatestAttempt {
                sent_at: latest.sent_at,
                status: latest.status,
                delivered: latest.delivered,
                to_own_app: latest.to_own_app,
                elapsed_ms: milliseconds(latest.elapsed),
            }),
            refused: summary.refusal.as_ref().map(|refusal| quote(&refusal.to_string())),
            pinned: summary.state.marks.contains(Marks::PINNED),
            note: optional(&summary.note),
            more: serde_json::Map::new(),
        }
    }
}

/// A request that went out, with the app's reply or else an error.
#[derive(Serialize, JsonSchema)]
pub struct AttemptRecord<Text> {
    #[schemars(with = "i64")]
    attempt: AttemptId,
    #[schemars(with = "Option<i64>")]
    capture: Option<CaptureId>,
    /// send or forward.
    kind: String,
    #[schemars(with = "String")]
    sent_at: Timestamp,
    url: Text,
    /// Whether the provider would count the reply as a delivery.
    delivered: bool,
    status: Option<u16>,
    pub headers: Option<Vec<[Text; 2]>>,
    pub body: Option<Text>,
    error: Option<Text>,
    elapsed_ms: f64,
}

impl AttemptRecord<String> {
    pub fn new(attempt: &Attempt) -> Self {
        let reply = attempt.outcome.as_ref().ok();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let header = |(name, value): &(String, Vec<u8>)| [name.clone(), text(value)];
        Self {
            headers: reply.map(|reply| reply.headers.iter().map(header).collect()),
            body: reply.map(|reply| text(&reply.body)),
            ..Self::quoting(attempt, str::to_owned)
        }
    }
}

impl<Text> AttemptRecord<Text> {
    /// Without the reply's headers and body.
    pub fn quoting(attempt: &Attempt, quote: impl Fn(&str) -> Text) -> Self {
        Self {
            attempt: attempt.id,
            capture: attempt.capture,
            kind: attempt.kind.to_string(),
            sent_at: attempt.sent_at,
            url: quote(&attempt.url),
            delivered: attempt.delivered,
            status: attempt.outcome.as_ref().ok().map(|reply| reply.status),
            headers: None,
            body: None,
            error: attempt.outcome.as_ref().err().map(|failure| quote(&failure.to_string())),
            elapsed_ms: milliseconds(attempt.elapsed),
        }
    }
}

fn milliseconds(length: Duration) -> f64 {
    length.as_micros() as f64 / 1_000.0
}
