//! An event's deliveries against its provider's schedule, and the events of its object.

use std::time::Duration;

use anyhow::Result;

use super::Forecast;
use crate::engine::{History, StoreError};
use crate::model::{CaptureId, Reply, Summary, Trust};
use crate::provider::{Catalogue, Provider};
use crate::{t, text};

/// Of a longer list, the newest this many are given.
pub const TIMELINE_LIMIT: usize = 200;
/// A gap may miss the planned one by this much, plus a share of it: providers add jitter.
const SLACK: Duration = Duration::from_secs(2);
const SLACK_SHARE: f64 = 0.2;

/// When a delivery came, by the provider's rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Timing {
    First,
    OnSchedule,
    Early,
    Late,
    /// The one before it counted as delivered, so no retry was due.
    AfterSuccess,
    /// The provider's attempts had run out.
    AfterGivingUp,
    /// It is not verified and another is, so it may not be the provider's.
    Unproven,
    /// The schedule, the reply before it or a time of arrival is not known.
    Unknown,
}

impl Timing {
    pub(crate) fn is_surprising(self) -> bool {
        !matches!(self, Self::First | Self::OnSchedule | Self::Unknown)
    }
}

#[derive(Clone, Debug)]
pub struct TimelineEntry {
    pub summary: Summary,
    /// Its place in the provider's schedule, from 0.
    pub slot: Option<usize>,
    /// Since the provider's delivery before it.
    pub gap: Option<Duration>,
    pub planned: Option<Duration>,
    pub timing: Timing,
    /// Whether the provider counts the reply as a delivery; `None` with no reply.
    pub delivered: Option<bool>,
}

impl TimelineEntry {
    /// The gap beside the plan, in words. Empty for the first delivery.
    pub(crate) fn remark(&self) -> String {
        let [gap, planned] =
            [self.gap, self.planned].map(|gap| gap.map(text::duration).unwrap_or_default());
        match self.timing {
            Timing::OnSchedule => t!("timeline-on-schedule", gap = gap),
            Timing::Early => t!("timeline-early", gap = gap, planned = planned),
            Timing::Late => t!("timeline-late", gap = gap, planned = planned),
            Timing::AfterSuccess => t!("timeline-after-success", gap = gap),
            Timing::AfterGivingUp => t!("timeline-after-giving-up", gap = gap),
            Timing::Unproven => t!("timeline-unproven"),
            Timing::Unknown if self.gap.is_some() => t!("timeline-gap", gap = gap),
            Timing::First | Timing::Unknown => String::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Timeline {
    pub capture: Summary,
    /// The provider's name, and the gaps between its attempts.
    pub provider: Option<String>,
    pub schedule: Vec<Duration>,
    /// Oldest first. A capture that names no event is its own only delivery.
    pub deliveries: Vec<TimelineEntry>,
    /// What the provider does after the last delivery.
    pub next_step: Option<String>,
    /// Every capture about the same object, in the order of arrival.
    pub events: Vec<Summary>,
    /// Whether either list has lost its oldest entries to [`TIMELINE_LIMIT`].
    pub is_cut: bool,
}

impl Timeline {
    pub fn read(history: &History, catalogue: &Catalogue, id: CaptureId) -> Result<Self> {
        let store = &history.store;
        let capture = store.summaries(&[id])?.pop().ok_or(StoreError::NoCapture(id))?;
        let provider = capture.provider.as_deref().and_then(|id| catalogue.get(id));
        let limit = TIMELINE_LIMIT as u32 + 1;
        let mut lists = [store.deliveries(id, limit)?, store.object_events(id, limit)?];
        let cut = lists
            .each_mut()
            .map(|list| list.drain(..list.len().saturating_sub(TIMELINE_LIMIT)).count() > 0);
        let [mut rows, events] = lists;
        if rows.is_empty() {
            rows.push(capture.clone());
        }
        let rows = rows.into_iter().map(|row| Ok((store.reply(row.id)?, row)));
        let deliveries = place(rows.collect::<Result<_>>()?, provider, cut[0]);
        let last = deliveries.iter().rfind(|entry| entry.timing != Timing::Unproven);
        let mut next_step = None;
        if let Some((provider, last)) = provider.zip(last)
            && let Some(slot) = last.slot
            && let Some(reply) = store.reply(last.summary.id)?
        {
            let next =
                Forecast::after(history, provider, (&last.summary, &reply), slot as u32 + 1)?;
            next_step = next.map(|next| next.sentence);
        }
        Ok(Self {
            provider: provider.map(|provider| provider.short_name().to_owned()),
            schedule: provider.map(|provider| provider.retry_gaps().to_vec()).unwrap_or_default(),
            next_step,
            is_cut: cut.contains(&true),
            capture,
            deliveries,
            events,
        })
    }
}

/// Follows the provider through `rows`. With `is_cut`, what came before them is not known.
fn place(
    rows: Vec<(Option<Reply>, Summary)>,
    provider: Option<&Provider>,
    is_cut: bool,
) -> Vec<TimelineEntry> {
    let is_valid = |row: &Summary| row.state.trust == Trust::Verified;
    let has_valid = rows.iter().any(|(_, row)| is_valid(row));
    let mut before: Option<TimelineEntry> = None;
    let placed = rows.into_iter().map(|(reply, summary)| {
        let delivered = reply.map(|reply| Provider::is_success(provider, &reply));
        let timing = Timing::Unproven;
        let mut entry =
            TimelineEntry { summary, slot: None, gap: None, planned: None, timing, delivered };
        if is_valid(&entry.summary) || !has_valid {
            match &before {
                Some(before) => entry.follow(before, provider),
                None if is_cut => entry.timing = Timing::Unknown,
                None => {
                    entry.timing = Timing::First;
                    entry.slot = Some(0);
                }
            }
            before = Some(entry.clone());
        }
        entry
    });
    placed.collect()
}

impl TimelineEntry {
    fn follow(&mut self, before: &Self, provider: Option<&Provider>) {
        let schedule = provider.map_or(&[][..], Provider::retry_gaps);
        let is_known = provider.is_some_and(|provider| provider.delivery.retries.is_some());
        let is_final = provider
            .zip(before.summary.reply_status)
            .is_some_and(|(provider, status)| provider.gives_up_on(status));
        let times = self.summary.arrived().zip(before.summary.arrived());
        self.gap = times.and_then(|(now, then)| now.duration_since(then).try_into().ok());
        let due = if before.delivered == Some(false) { before.slot } else { None };
        if !is_final {
            self.planned = due.and_then(|slot| schedule.get(slot).copied());
        }
        self.slot = self.planned.and(due).map(|slot| slot + 1);
        self.timing = match (self.gap, self.planned) {
            (Some(gap), Some(planned)) => {
                if gap.abs_diff(planned) <= SLACK + planned.mul_f64(SLACK_SHARE) {
                    Timing::OnSchedule
                } else if gap < planned {
                    Timing::Early
                } else {
                    Timing::Late
                }
            }
            (Some(_), None) if before.delivered == Some(true) => Timing::AfterSuccess,
            (Some(_), None) if due.is_some() && is_known => Timing::AfterGivingUp,
            _ => Timing::Unknown,
        };
    }
}
