//! A capture or an attempt as one line: JSON for scripts, or words for people.

use std::io::Write;

use anyhow::Result;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Serialize;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::output::{BAD, GOOD, QUIET, REPEAT, STRONG, WARNING, json_line, paint, safe};
use crate::engine::{History, StoreError, age_text};
use crate::model::{
    Attempt, CaptureId, Delivery, DuplicateKind, LatestAttempt, Marks, SignatureVerdict, Summary,
    TimestampVerdict,
};
use crate::text;

/// The fields are a contract with scripts: add, but never rename.
#[derive(Serialize)]
pub struct Record<'a> {
    id: Option<CaptureId>,
    received_at: Timestamp,
    endpoint: &'a str,
    method: &'a str,
    path: &'a str,
    provider: Option<&'a str>,
    event_id: Option<&'a str>,
    event_type: Option<&'a str>,
    object_id: Option<&'a str>,
    order: Option<&'a str>,
    amount: Option<&'a str>,
    currency: Option<&'a str>,
    signature: SignatureVerdict,
    timestamp: TimestampVerdict,
    age_ms: Option<i64>,
    duplicate: Option<DuplicateKind>,
    duplicate_of: Option<CaptureId>,
    reissue_of: Option<CaptureId>,
    flags: Vec<&'static str>,
    body_bytes: u64,
    body_sha256: String,
    reply_status: Option<u16>,
    delivery: Option<Delivery>,
    latest_attempt: Option<serde_json::Value>,
    refused: Option<String>,
    pinned: bool,
    note: Option<&'a str>,
    /// What only some commands know.
    #[serde(flatten)]
    pub more: serde_json::Map<String, serde_json::Value>,
}

impl<'a> Record<'a> {
    pub fn new(summary: &'a Summary, body: &[u8]) -> Self {
        Self {
            id: Some(summary.id).filter(|id| id.is_stored()),
            received_at: summary.received_at,
            endpoint: &summary.endpoint,
            method: &summary.method,
            path: &summary.path,
            provider: summary.provider.as_deref(),
            event_id: summary.event_id.as_deref(),
            event_type: summary.event_type.as_deref(),
            object_id: summary.object_id.as_deref(),
            order: summary.order.as_deref(),
            amount: summary.amount.as_deref(),
            currency: summary.currency.as_deref(),
            signature: summary.state.signature,
            timestamp: summary.state.timestamp,
            age_ms: summary.age_ms,
            duplicate: summary.state.duplicate,
            duplicate_of: summary.duplicate_of,
            reissue_of: summary.reissue_of,
            flags: summary.state.flags().collect(),
            body_bytes: summary.body_bytes,
            body_sha256: hex::encode(Sha256::digest(body)),
            reply_status: summary.reply_status,
            delivery: summary.state.delivery(),
            latest_attempt: summary.latest_attempt.map(latest_json),
            refused: summary.refusal.as_ref().map(ToString::to_string),
            pinned: summary.state.marks.contains(Marks::PINNED),
            note: summary.note.as_deref(),
            more: serde_json::Map::new(),
        }
    }
}

/// Prints those of these captures that still exist.
pub fn print_captures(
    out: &mut impl Write,
    history: &History,
    ids: &[CaptureId],
    json: bool,
) -> Result<()> {
    if json {
        for &id in ids {
            match history.capture(id) {
                Ok(capture) => {
                    json_line(out, &Record::new(&capture.summary, capture.request.body()))?
                }
                Err(StoreError::NoCapture(_)) => {}
                Err(error) => return Err(error.into()),
            }
        }
    } else {
        for chunk in ids.chunks(1_024) {
            history
                .summaries(chunk)?
                .iter()
                .try_for_each(|summary| writeln!(out, "{}", line(summary)))?;
        }
    }
    Ok(out.flush()?)
}

pub fn line(summary: &Summary) -> String {
    let state = summary.state;
    let mut parts = Vec::with_capacity(12);
    if summary.id.is_stored() {
        parts.extend([
            paint(STRONG, &format!("#{}", summary.id)),
            paint(QUIET, &local_time(summary.received_at)),
        ]);
    }
    parts.extend(
        (!summary.method.is_empty())
            .then(|| safe(&format!("{} {}", summary.method, summary.path)).into_owned()),
    );
    let refusal = summary.refusal.as_ref();
    let refused =
        refusal.map(|refusal| paint(BAD, &format!("refused with {}: {refusal}", refusal.status())));
    if !summary.is_whole() {
        parts.extend(refused);
        return parts.join("  ");
    }
    parts.extend(
        [&summary.provider, &summary.event_type, &summary.event_id]
            .into_iter()
            .flatten()
            .map(|text| safe(text).into_owned()),
    );
    parts.extend(summary.order.as_ref().map(|order| format!("order {}", safe(order))));
    parts.extend(summary.money().map(|money| safe(&money).into_owned()));
    parts.push(match state.signature {
        SignatureVerdict::Valid => paint(GOOD, "valid"),
        SignatureVerdict::Unchecked => paint(QUIET, "unchecked"),
        SignatureVerdict::Invalid => paint(BAD, "invalid"),
        SignatureVerdict::Missing => paint(BAD, "signature missing"),
    });
    let age = || age_text(summary);
    parts.extend(match state.timestamp {
        TimestampVerdict::None => None,
        TimestampVerdict::Fresh => Some(paint(GOOD, "fresh")),
        TimestampVerdict::Stale => Some(paint(WARNING, &format!("stale ({} old)", age()))),
        TimestampVerdict::Future => Some(paint(WARNING, &format!("future ({} ahead)", age()))),
        TimestampVerdict::Malformed => Some(paint(WARNING, "timestamp malformed")),
        TimestampVerdict::Unknown => Some(paint(QUIET, "freshness unknown")),
    });
    parts.extend(
        state
            .duplicate
            .zip(summary.duplicate_of)
            .map(|(kind, first)| paint(REPEAT, &format!("duplicate of #{first} ({kind})"))),
    );
    parts.extend(state.flags().map(|flag| match summary.reissue_of {
        Some(first) if flag == "reissued" => paint(BAD, &format!("{flag} (first as #{first})")),
        _ => paint(WARNING, flag),
    }));
    parts.extend(state.delivery().and_then(|delivery| match delivery {
        Delivery::Failed | Delivery::Missed | Delivery::Held => {
            Some(paint(BAD, &format!("not delivered ({delivery})")))
        }
        Delivery::Forwarding | Delivery::Dismissed => Some(paint(QUIET, &delivery.to_string())),
        Delivery::Delivered => None,
    }));
    parts.extend(state.is_doubtful().then(|| paint(WARNING, "doubtful")));
    let answered = || Some(paint(QUIET, &format!("answered {}", summary.reply_status?)));
    parts.extend(refused.or_else(answered));
    parts.extend(state.marks.contains(Marks::PINNED).then(|| "pinned".to_owned()));
    parts.extend(summary.note.as_ref().map(|note| paint(QUIET, &format!("“{note}”"))));
    parts.join("  ")
}

pub fn local_time(time: Timestamp) -> String {
    static ZONE: std::sync::LazyLock<TimeZone> = std::sync::LazyLock::new(TimeZone::system);
    ZONE.to_datetime(time).strftime("%Y-%m-%d %H:%M:%S").to_string()
}

pub fn attempt_json(attempt: &Attempt) -> serde_json::Value {
    let reply = attempt.outcome.as_ref().ok();
    let headers = reply.map(|reply| {
        reply
            .headers
            .iter()
            .map(|(name, value)| json!([name, String::from_utf8_lossy(value)]))
            .collect::<Vec<_>>()
    });
    json!({
        "attempt": attempt.id,
        "capture": attempt.capture,
        "kind": attempt.kind.to_string(),
        "sent_at": attempt.sent_at,
        "url": attempt.url,
        "delivered": attempt.delivered,
        "status": reply.map(|reply| reply.status),
        "headers": headers,
        "body": reply.map(|reply| String::from_utf8_lossy(&reply.body)),
        "error": attempt.outcome.as_ref().err().map(ToString::to_string),
        "elapsed_ms": attempt.elapsed.as_micros() as f64 / 1_000.0,
    })
}

pub fn attempt_line(attempt: &Attempt) -> String {
    let outcome = match &attempt.outcome {
        Ok(reply) => format!("{} in {}", reply.status_text(), text::duration(attempt.elapsed)),
        Err(failure) => failure.to_string(),
    };
    let verdict =
        if attempt.delivered { paint(GOOD, "delivered") } else { paint(BAD, "not delivered") };
    let capture = attempt.capture.map(|id| paint(STRONG, &format!("#{id}  "))).unwrap_or_default();
    format!("{capture}{}  {verdict}  {}", safe(&attempt.url), safe(&outcome))
}

fn latest_json(latest: LatestAttempt) -> serde_json::Value {
    json!({
        "sent_at": latest.sent_at,
        "status": latest.status,
        "delivered": latest.delivered,
        "to_own_app": latest.to_own_app,
        "elapsed_ms": latest.elapsed.as_micros() as f64 / 1_000.0,
    })
}
