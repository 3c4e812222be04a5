//! What a provider does next about a failed delivery, for as long as that is still to come.

use std::time::Duration;

use jiff::Timestamp;

use crate::engine::{History, HistoryResult, next_step};
use crate::model::{AttemptKind, Marks, Reply, Summary};
use crate::provider::Provider;
use crate::{t, text};

/// A retry is overdue this long after its time, or a fifth of its gap if that is more.
const GRACE: Duration = Duration::from_secs(20);
const MINUTE: Duration = Duration::from_secs(60);
/// How many copies of an event, and attempts of a capture, are looked at.
const RECENT: u32 = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forecast {
    pub sentence: String,
    /// When the sentence stops being true.
    pub expires: Option<Timestamp>,
}

impl Forecast {
    /// After `reply` to `row`, which is the provider's `delivery` of its event, counted from 1.
    /// `None` if the reply was a success, the retry has come, or a resend or a catch-up was accepted.
    pub(super) fn after(
        history: &History,
        provider: &Provider,
        (row, reply): (&Summary, &Reply),
        delivery: u32,
    ) -> HistoryResult<Option<Self>> {
        let Some(sentence) = next_step(provider, delivery, reply) else { return Ok(None) };
        if !row.may_be_providers() || is_overtaken(history, row)? {
            return Ok(None);
        }
        let gap = provider.retry_gaps().get(delivery.saturating_sub(1) as usize);
        Ok(match (gap.filter(|_| !provider.gives_up_on(reply.status)), row.arrived()) {
            (Some(&gap), Some(arrived)) => {
                Some(Self::of_retry(provider.short_name(), gap, arrived, Timestamp::now()))
            }
            (Some(_), None) => None,
            (None, _) => Some(Self { sentence, expires: None }),
        })
    }

    fn of_retry(provider: &str, gap: Duration, arrived: Timestamp, now: Timestamp) -> Self {
        let waited = Duration::try_from(now.duration_since(arrived)).unwrap_or_default();
        let overdue = gap + GRACE.max(gap / 5);
        if waited >= overdue {
            let sentence = t!("next-overdue", provider = provider, gap = text::duration(gap));
            return Self { sentence, expires: None };
        }
        // It counts down by the minute.
        let passed = Duration::from_mins(waited.as_secs() / 60);
        let left = gap.saturating_sub(passed).max(gap.min(MINUTE));
        Self {
            sentence: t!("next-retry", provider = provider, gap = text::duration(left)),
            expires: arrived.checked_add(overdue.min(passed + MINUTE)).ok(),
        }
    }
}

fn is_overtaken(history: &History, row: &Summary) -> HistoryResult<bool> {
    let copies = history.store.deliveries(row.id, RECENT)?;
    if copies.iter().any(|copy| copy.id > row.id && copy.may_be_providers()) {
        return Ok(true);
    }
    let sent = copies.iter().filter(|copy| copy.id != row.id).chain([row]);
    for copy in sent.filter(|copy| copy.state.marks.contains(Marks::SENT)) {
        let ids = history.attempt_ids(Some(copy.id), RECENT)?;
        for &id in &ids {
            let attempt = history.attempt(id)?;
            if attempt.sent_at.as_millisecond() < row.received_at.as_millisecond() {
                break;
            }
            // The forward on arrival may succeed while a reply rule fails the sender, who retries.
            let is_on_arrival = attempt.kind == AttemptKind::Forward
                && copy.id == row.id
                && ids.last() == Some(&id);
            let is_of_event = attempt.kind == AttemptKind::Send || copy.may_be_providers();
            if attempt.delivered && is_of_event && !is_on_arrival {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_retry_is_counted_down_and_then_overdue() {
        let at = |gap, waited| {
            let [arrived, now] = [0, waited].map(|second| Timestamp::from_second(second).unwrap());
            let forecast = Forecast::of_retry("Pay", Duration::from_secs(gap), arrived, now);
            (forecast.sentence, forecast.expires.map(Timestamp::as_second))
        };
        assert_eq!(at(10, 3), ("Pay retries in about 10 s.".into(), Some(30)));
        assert_eq!(at(900, 610), ("Pay retries in about 5 min.".into(), Some(660)));
        assert_eq!(
            at(10, 30),
            ("Pay was due to retry after 10 s, and no retry has come.".into(), None)
        );
    }
}
