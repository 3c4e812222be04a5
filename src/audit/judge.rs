//! What replies say about a handler.

use std::time::Duration;

use bstr::ByteSlice;
use itertools::Itertools;
use jiff::SignedDuration;
use jiff::fmt::rfc2822::DateTimeParser;

use super::Verdict;
use super::check::Exchange;
use crate::model::Failure;
use crate::provider::Provider;
use crate::{t, text};

/// `Date` has whole seconds, and servers cache it.
const SKEW_NOTICED: Duration = Duration::from_secs(5);
/// No provider is known to wait less for a reply.
const SHORTEST_TIMEOUT: Duration = Duration::from_secs(1);

/// A verdict with what was seen.
pub(super) type Finding = (Verdict, String);

/// For a check that could not be carried through.
pub(super) fn undetermined(cause: anyhow::Error) -> Finding {
    (Verdict::Undetermined, format!("{cause:#}"))
}

/// The worst verdict, with all that was seen of it.
pub(super) fn worst(findings: impl Iterator<Item = Finding>) -> Finding {
    let worst = findings.max_set_by_key(|(verdict, _)| *verdict);
    let verdict = worst.first().map_or(Verdict::Undetermined, |(verdict, _)| *verdict);
    (verdict, worst.iter().map(|(_, seen)| seen).unique().join(" "))
}

pub(super) fn answered(exchange: &Exchange) -> String {
    match &exchange.attempt.outcome {
        Ok(reply) => t!("seen-answer", answer = reply.status_text(), probe = &exchange.probe),
        Err(failure) => t!("seen-no-answer", probe = &exchange.probe, cause = failure.to_string()),
    }
}

/// [`answered`], which also says where the limit that ran out is not the provider's.
pub(super) fn unanswered(provider: &Provider, exchange: &Exchange) -> String {
    let failure = exchange.attempt.outcome.as_ref().err();
    let caveat = failure.and_then(|failure| provider.timeout_caveat(failure));
    [answered(exchange)].into_iter().chain(caveat).join(" ")
}

/// For an exchange that says nothing about how the handler treats its request.
pub(super) fn inconclusive(exchange: &Exchange) -> Option<Finding> {
    match &exchange.attempt.outcome {
        Err(Failure::Cancelled) => Some((Verdict::Skipped, t!("skip-cancelled"))),
        // The handler had the request, and broke or hung on it.
        Err(Failure::Closed | Failure::Timeout { .. } | Failure::NotHttp { .. }) => None,
        Err(_) => Some((Verdict::Undetermined, answered(exchange))),
        Ok(reply) if reply.status == 429 => {
            let message = t!("seen-limited", answer = reply.status_text(), probe = &exchange.probe);
            Some((Verdict::Undetermined, message))
        }
        Ok(_) => None,
    }
}

/// The provider must count the reply as a delivery.
pub(super) fn accepted(exchange: &Exchange) -> Finding {
    let verdict = if exchange.attempt.delivered { Verdict::Pass } else { Verdict::Fail };
    inconclusive(exchange).unwrap_or((verdict, answered(exchange)))
}

pub(super) fn all_accepted(exchanges: &[Exchange]) -> Finding {
    match worst(exchanges.iter().map(accepted)) {
        (Verdict::Pass, _) if exchanges.len() > 1 => {
            let probes = exchanges.iter().map(|one| &one.probe).join("; ");
            (Verdict::Pass, t!("seen-all-accepted", probes = probes))
        }
        finding => finding,
    }
}

/// Each must be turned away, and not by a crash.
pub(super) fn refused(provider: &Provider, exchanges: &[Exchange]) -> Finding {
    let is_refusal =
        |one: &Exchange| one.attempt.outcome.as_ref().is_ok_and(|reply| provider.is_refusal(reply));
    let judged = exchanges.iter().map(|exchange| {
        let (verdict, id) = match (inconclusive(exchange), exchange.status()) {
            (Some((verdict, _)), _) => (verdict, None),
            _ if exchange.attempt.delivered => (Verdict::Fail, Some("seen-accepted")),
            // Some providers ask for their refusal under a 5xx.
            (_, Some(500..)) if !is_refusal(exchange) => (Verdict::Fail, Some("seen-crashed")),
            (_, Some(_)) => (Verdict::Pass, None),
            (_, None) => (Verdict::Fail, None),
        };
        (verdict, id, exchange)
    });
    let worst = judged.max_set_by_key(|(verdict, ..)| *verdict);
    let verdict = worst.first().map_or(Verdict::Pass, |(verdict, ..)| *verdict);
    if verdict == Verdict::Pass && exchanges.len() > 1 {
        let answers = exchanges.iter().map(Exchange::answer).unique().join(", ");
        return (verdict, t!("seen-all-refused", count = exchanges.len(), answers = answers));
    }
    // Requests that got the same answer share a sentence.
    let mut sentences = worst.iter().unique_by(|(.., one)| one.answer()).map(|&(_, id, first)| {
        let alike = worst.iter().filter(|(.., one)| one.answer() == first.answer());
        let probe = alike.map(|(.., one)| &one.probe).unique().join("; ");
        match id {
            Some(id) => t!(id, answer = first.answer(), probe = probe),
            None => accepted(&Exchange { probe, ..first.clone() }).1,
        }
    });
    (verdict, sentences.join(" "))
}

/// With the exchange that decides it.
pub(super) fn in_time<'e>(
    provider: &Provider,
    exchanges: impl Iterator<Item = &'e Exchange>,
) -> Option<(Finding, &'e Exchange)> {
    let is_late = |one: &Exchange| matches!(one.attempt.outcome, Err(Failure::Timeout { .. }));
    let heard = exchanges.filter(|one| one.status().is_some() || is_late(one));
    let slowest = heard.max_by_key(|one| (is_late(one), one.attempt.elapsed))?;
    let [elapsed, limit] = [slowest.attempt.elapsed, provider.timeout()].map(text::duration);
    let finding = if is_late(slowest) {
        (Verdict::Fail, unanswered(provider, slowest))
    } else if provider.delivery.timeout.is_some() {
        (Verdict::Pass, t!("seen-slowest", elapsed = elapsed, limit = limit))
    } else if slowest.attempt.elapsed < SHORTEST_TIMEOUT {
        let (name, limit) = (provider.short_name(), text::duration(SHORTEST_TIMEOUT));
        (Verdict::Pass, t!("seen-slowest-quick", elapsed = elapsed, provider = name, limit = limit))
    } else {
        let name = provider.short_name();
        (Verdict::Undetermined, t!("seen-slowest-no-limit", elapsed = elapsed, provider = name))
    };
    Some((finding, slowest))
}

/// Of the replies to correct events; with the exchange that decides it.
pub(super) fn not_redirected<'e>(
    exchanges: impl Iterator<Item = &'e Exchange>,
) -> Option<(Finding, &'e Exchange)> {
    let replies = exchanges.filter_map(|one| Some((one, one.attempt.outcome.as_ref().ok()?)));
    let (exchange, reply) =
        replies.into_iter().find_or_first(|(_, reply)| reply.status / 100 == 3)?;
    if reply.status / 100 != 3 {
        return Some(((Verdict::Pass, t!("seen-no-redirect")), exchange));
    }
    let location = reply.header("location").unwrap_or_default().to_str_lossy().into_owned();
    let message = t!("seen-redirect", answer = reply.status_text(), location = location);
    Some(((Verdict::Fail, message), exchange))
}

/// How far the reply's `Date` is from our clock, and a sentence on it, if that is enough to notice.
pub(super) fn skew(exchange: &Exchange) -> Option<(Duration, String)> {
    let attempt = &exchange.attempt;
    let date =
        DateTimeParser::new().parse_timestamp(attempt.outcome.as_ref().ok()?.header("date")?);
    // It may have been written at any time between the request and the reply.
    let from_start = date.ok()?.duration_since(attempt.sent_at) + SignedDuration::from_millis(500);
    let from_end = from_start - SignedDuration::try_from(attempt.elapsed).ok()?;
    let (id, offset) = if from_start.is_negative() {
        ("seen-skew-behind", -from_start)
    } else {
        ("seen-skew-ahead", from_end)
    };
    let offset = Duration::from_secs(offset.as_secs_f64().round().max(0.0) as u64);
    (offset >= SKEW_NOTICED).then(|| (offset, t!(id, offset = text::duration(offset))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_provider_waits_less_than_the_shortest_timeout() {
        let catalogue = crate::provider::Catalogue::load([]);
        let shortest = catalogue.all().iter().filter_map(|one| one.delivery.timeout).min();
        assert_eq!(shortest, Some(SHORTEST_TIMEOUT));
    }
}
