//! What became of an event, in time order: each arrival, each forward and each resend.

use std::fmt;
use std::time::Duration;

use jiff::Timestamp;

use super::{Forecast, Item, Remark};
use crate::engine::{Config, History, HistoryResult};
use crate::model::{
    Attempt, AttemptId, AttemptKind, Capture, CaptureId, Delivery, DuplicateKind, Marks, Summary,
    Trust,
};
use crate::provider::Provider;
use crate::{t, text};

/// The newest copies and attempts are told of, up to this many of each or this size.
const MOST_COPIES: usize = 50;
const MOST_ATTEMPTS: usize = 100;
const MOST_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum EpisodeKind {
    Arrival,
    Forward,
    Resend,
}

/// One request of a story, and its result.
#[derive(Clone, Debug)]
pub struct Episode {
    pub item: Item,
    pub kind: EpisodeKind,
    /// The copy of the event that arrived or was sent.
    pub capture: CaptureId,
    pub at: Timestamp,
    /// What happened, in a few words: "Resent to Shop".
    pub title: String,
    /// What the sender was answered, or what the app answered.
    pub status: Option<u16>,
    /// The status in words, or why there is none.
    pub result: String,
    /// Whether the provider would be content. `None` for an arrival with no reply on record.
    pub is_success: Option<bool>,
    pub elapsed: Option<Duration>,
    pub edits: Option<String>,
    /// Where an attempt went: the saved target, and the URL.
    target: Option<String>,
    url: String,
    /// The app turned down, with a 4xx, a request that was unedited, rightly signed and fresh.
    is_unjust: bool,
}

impl fmt::Display for Episode {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let more = self.elapsed.map(text::duration).into_iter().chain(self.edits.clone());
        write!(out, "{}: {}", self.title, self.result.trim_end_matches(['.', '。']))?;
        more.into_iter().try_for_each(|part| write!(out, ", {part}"))
    }
}

#[derive(Clone, Debug)]
pub struct Story {
    /// Oldest first.
    pub episodes: Vec<Episode>,
    /// Whether older ones are left out.
    pub is_cut: bool,
    pub delivery: Option<Delivery>,
    /// The attempt that the app accepted, where that is known.
    pub delivered_by: Option<Item>,
    /// Where the event stands with the app now, in a sentence.
    pub standing: String,
    /// What the provider does about the newest copy.
    pub forecast: Option<Forecast>,
    /// The newest attempt, if it was a valid request that the app refused.
    pub refused: Option<AttemptId>,
}

impl Story {
    /// What is `known` from an earlier reading under the same settings is not read again.
    pub fn read(
        config: &Config,
        history: &History,
        capture: &Capture,
        known: &[Episode],
    ) -> HistoryResult<Self> {
        let id = capture.summary.id;
        let row = history.summaries(&[id])?.pop().unwrap_or_else(|| capture.summary.clone());
        let provider = config.input(capture).provider;
        let mut copies = history.store.deliveries(id, MOST_COPIES as u32 + 1)?;
        let mut is_cut = copies.drain(..copies.len().saturating_sub(MOST_COPIES)).count() > 0;
        if !copies.iter().any(|copy| copy.id == id) {
            copies.insert(0, row.clone());
        }

        let (mut episodes, mut sent) = (Vec::new(), Vec::new());
        for copy in &copies {
            let same = |old: &&Episode| old.item == Item::Capture(copy.id) && old.status.is_some();
            episodes.push(match known.iter().find(same) {
                Some(old) => Episode { title: arrival_title(copy), ..old.clone() },
                None => Episode::of_arrival(history, provider, copy)?,
            });
            if copy.state.marks.contains(Marks::SENT) {
                let ids = history.attempt_ids(Some(copy.id), MOST_ATTEMPTS as u32 + 1)?;
                sent.extend(ids.into_iter().map(|attempt| (attempt, copy)));
            }
        }
        sent.sort_by_key(|(attempt, _)| std::cmp::Reverse(*attempt));
        let most = MOST_ATTEMPTS.min((MOST_BYTES / row.body_bytes.max(1)).max(1) as usize);
        is_cut |= sent.len() > most;
        for (id, copy) in sent.into_iter().take(most) {
            episodes.push(match known.iter().find(|old| old.item == Item::Attempt(id)) {
                Some(old) => old.clone(),
                None if copy.id == row.id => {
                    Episode::of_attempt(config, capture, &history.attempt(id)?)
                }
                None => {
                    Episode::of_attempt(config, &history.capture(copy.id)?, &history.attempt(id)?)
                }
            });
        }
        episodes.sort_by_key(|episode| match episode.item {
            Item::Capture(id) => (episode.at.as_millisecond(), 0, id.0),
            Item::Attempt(id) => (episode.at.as_millisecond(), 1, id.0),
        });

        let mut forecast = None;
        if let Some(provider) = provider.filter(|_| row.may_be_providers())
            && let Some(last) = copies.iter().rfind(|copy| copy.may_be_providers())
            && let Some(reply) = history.store.reply(last.id)?
        {
            forecast = Forecast::after(history, provider, (last, &reply), last.ordinal)?;
        }
        let newest = episodes.iter().rfind(|episode| episode.kind != EpisodeKind::Arrival);
        let refused = newest.filter(|_| row.state.trust == Trust::Verified);
        let refused = refused.and_then(|episode| match episode.item {
            Item::Attempt(id) if episode.is_unjust => Some(id),
            Item::Attempt(_) | Item::Capture(_) => None,
        });
        let delivery = row.state.delivery();
        let by = accepted(config, &row, &copies, &episodes)
            .filter(|_| delivery == Some(Delivery::Delivered));
        let (standing, delivered_by) = (standing(&row, by), by.map(|by| by.item));
        Ok(Self { episodes, is_cut, delivery, delivered_by, standing, forecast, refused })
    }

    /// A forward is part of its arrival, and is not counted.
    pub fn delivery_count(&self) -> usize {
        self.episodes.iter().filter(|episode| episode.kind != EpisodeKind::Forward).count()
    }
}

impl Episode {
    fn of_arrival(
        history: &History,
        provider: Option<&Provider>,
        row: &Summary,
    ) -> HistoryResult<Self> {
        let reply = history.store.reply(row.id)?;
        let result = match &reply {
            Some(reply) => t!("story-answered", status = reply.status_text()),
            None if row.state.marks.contains(Marks::IMPORTED) => t!("detail-no-reply-imported"),
            None if row.state.progress == Some(Delivery::Forwarding) => t!("detail-no-reply-yet"),
            None => t!("timeline-unanswered"),
        };
        Ok(Self {
            item: Item::Capture(row.id),
            kind: EpisodeKind::Arrival,
            capture: row.id,
            at: row.received_at,
            title: arrival_title(row),
            status: reply.as_ref().map(|reply| reply.status),
            result,
            is_success: reply.map(|reply| Provider::is_success(provider, &reply)),
            elapsed: None,
            edits: None,
            target: None,
            url: String::new(),
            is_unjust: false,
        })
    }

    fn of_attempt(config: &Config, capture: &Capture, attempt: &Attempt) -> Self {
        let (kind, title, edits) = match attempt.kind {
            AttemptKind::Forward => (EpisodeKind::Forward, "story-forwarded", None),
            AttemptKind::Send => {
                (EpisodeKind::Resend, "story-resent", attempt.edits(&capture.request))
            }
        };
        let status = attempt.outcome.as_ref().ok().map(|reply| reply.status);
        let is_valid = || {
            (kind == EpisodeKind::Forward && capture.summary.state.is_valid_and_fresh())
                || config.signer_of(capture, attempt).is_some()
        };
        Self {
            item: Item::Attempt(attempt.id),
            kind,
            capture: capture.summary.id,
            at: attempt.sent_at,
            title: t!(title, place = attempt.place()),
            status,
            result: match &attempt.outcome {
                Ok(reply) => reply.status_text(),
                Err(failure) => failure.to_string(),
            },
            is_success: Some(attempt.delivered),
            elapsed: Some(attempt.elapsed),
            is_unjust: matches!(status, Some(400..500))
                && !attempt.delivered
                && edits.is_none()
                && is_valid(),
            edits,
            target: attempt.target.clone(),
            url: attempt.url.clone(),
        }
    }
}

fn arrival_title(row: &Summary) -> String {
    match row.state.duplicate {
        _ if row.state.marks.contains(Marks::IMPORTED) => t!("story-imported"),
        _ if row.state.trust == Trust::Failed => t!("story-unverified"),
        None => t!("story-arrived"),
        Some(DuplicateKind::Retry) => t!("story-retry"),
        Some(DuplicateKind::Identical) => t!("story-identical"),
        Some(DuplicateKind::Conflict) => t!("story-conflict"),
    }
}

fn standing(row: &Summary, delivered_by: Option<&Episode>) -> String {
    match (row.state.delivery(), delivered_by) {
        (Some(Delivery::Delivered), Some(by)) if by.kind == EpisodeKind::Forward => {
            t!("story-delivered-forward", capture = by.capture.to_string())
        }
        (Some(Delivery::Delivered), Some(by)) => {
            t!("story-delivered-resend", attempt = by.item.to_string())
        }
        (Some(delivery), _) => Remark::Delivery(delivery).to_string(),
        (None, _) if row.state.is_doubtful() => Remark::Doubtful.to_string(),
        (None, _) => t!("story-not-owed"),
    }
}

/// The first attempt that is known to have taken this content, unedited, to the endpoint's own app.
fn accepted<'a>(
    config: &Config,
    row: &Summary,
    copies: &[Summary],
    episodes: &'a [Episode],
) -> Option<&'a Episode> {
    let app = config.endpoint_or_default(&row.endpoint).forward.as_ref().map(|forward| &forward.to);
    let forwards = || episodes.iter().filter(|episode| episode.kind == EpisodeKind::Forward);
    let is_same = |copy: &Summary| {
        copy.copy_key == row.copy_key && copy.state.trust == row.state.trust && !row.may_be_new()
    };
    episodes.iter().filter(|episode| episode.kind != EpisodeKind::Arrival).find(|episode| {
        let is_to_app = forwards().any(|forward| forward.url == episode.url)
            || (app.is_some() && episode.target.as_ref() == app);
        let is_of_event = episode.capture == row.id
            || copies.iter().any(|copy| copy.id == episode.capture && is_same(copy));
        episode.is_success == Some(true) && episode.edits.is_none() && is_to_app && is_of_event
    })
}
