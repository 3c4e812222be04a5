//! A capture or an attempt as one line: JSON for scripts, or words for people.

use std::io::Write;

use anyhow::Result;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::json;

use super::output::{BAD, GOOD, QUIET, REPEAT, STRONG, WARNING, json_line, paint, safe};
pub use crate::engine::Record;
use crate::engine::{AttemptRecord, History, StoreError, age_text};
use crate::model::{
    Attempt, CaptureId, Delivery, Marks, SignatureVerdict, Summary, TimestampVerdict,
};
use crate::text;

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
    json!(AttemptRecord::new(attempt))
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
