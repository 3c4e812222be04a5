//! The duplicate verdict in words.

use super::{Statement, TIMELINE_LIMIT};
use crate::body::view::one_line;
use crate::engine::{History, HistoryResult};
use crate::model::{CaptureId, DuplicateKind, Summary};
use crate::{t, text};

const SHOWN_ID_LETTERS: usize = 18;
const SHOWN_NAME_LETTERS: usize = 32;

/// The first capture that says again, under a new event id, what this first delivery said.
pub(crate) fn later_reissue(
    history: &History,
    summary: &Summary,
) -> HistoryResult<Option<CaptureId>> {
    if summary.object_id.is_none() || summary.repeat_of().is_some() {
        return Ok(None);
    }
    let events = history.store.object_events(summary.id, TIMELINE_LIMIT as u32)?;
    Ok(events.iter().find(|row| row.reissue_of == Some(summary.id)).map(|row| row.id))
}

/// `earlier` is the capture that this one repeats.
pub(super) fn statement(
    summary: &Summary,
    earlier: Option<&Summary>,
    reissue: Option<CaptureId>,
) -> Statement {
    let first = summary.repeat_of().unwrap_or_default().to_string();
    let gap = earlier.map(|earlier| summary.received_at.duration_since(earlier.received_at));
    let gap = text::duration(gap.unwrap_or_default().unsigned_abs());
    let (heading, mut reason) = match summary.state.duplicate {
        Some(DuplicateKind::Retry) if summary.event_id.is_none() => {
            (t!("card-retry", first = first), t!("card-retry-content-reason", gap = &gap))
        }
        Some(DuplicateKind::Retry) => {
            (t!("card-retry", first = first), t!("card-retry-reason", gap = &gap))
        }
        Some(DuplicateKind::Identical) => {
            (t!("card-identical", first = first), t!("card-identical-reason", gap = &gap))
        }
        Some(DuplicateKind::Conflict) => {
            (t!("card-conflict", first = first), t!("card-conflict-reason", gap = &gap))
        }
        None if summary.reissue_of.is_some() => {
            let [kind, object] = [&summary.event_type, &summary.object_id].map(|name| {
                one_line(name.as_deref().unwrap_or_default().as_bytes(), SHOWN_NAME_LETTERS)
            });
            let reason = t!("card-reissued-reason", kind = kind, object = object, gap = &gap);
            (t!("card-reissued", first = first), reason)
        }
        None if reissue.is_some() => {
            let later = reissue.unwrap_or_default().to_string();
            (t!("card-reissued-later"), t!("card-reissued-later-reason", later = later))
        }
        None if summary.names_an_event() || summary.event_id.is_some() => {
            (t!("card-first"), first_reason(summary))
        }
        None => (t!("card-no-id"), t!("card-no-id-reason")),
    };
    if summary.state.duplicate.is_some()
        && earlier.is_some_and(|earlier| earlier.event_id != summary.event_id)
    {
        reason = t!("card-other-id-reason", gap = gap);
    }
    Statement { heading, reason }
}

fn first_reason(summary: &Summary) -> String {
    match &summary.event_id {
        _ if summary.repeats > 0 => t!("card-repeated", count = summary.repeats),
        Some(id) => t!("card-first-reason", id = one_line(id.as_bytes(), SHOWN_ID_LETTERS)),
        None => t!("card-first-content"),
    }
}
