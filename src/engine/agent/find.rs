//! Listing captures and waiting for one.
//!
//! Whether a filter matches would spell out a secret letter by letter. So terms that can match a
//! part of a text are tested on what an agent may see, and the history is asked only the others.

use std::cell::LazyCell;
use std::ops::{ControlFlow, RangeInclusive};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use wildmatch::WildMatch;

use super::{Agent, Untrusted, Veil};
use crate::engine::{Order, Record, StoreError};
use crate::model::filter::{Is, Term, Test};
use crate::model::{CaptureId, FieldReader, Filter, Summary, path_is_under};

const MOST_LISTED: usize = 100;
/// A search that takes longer says where to go on.
const SEARCH_TIME: Duration = Duration::from_secs(3);
const LONGEST_WAIT: Duration = Duration::from_secs(300);
const POLL_PERIOD: Duration = Duration::from_millis(50);

#[derive(Serialize, JsonSchema)]
pub struct Listed {
    /// Newest first.
    captures: Vec<Record<Untrusted>>,
    /// Pass it as `cursor` for older ones, also after an empty page. Null at the end.
    next_cursor: Option<i64>,
    /// The newest id in the history. Pass it as `after` to wait_for_capture.
    last_id: i64,
}

#[derive(Serialize, JsonSchema)]
pub struct Waited {
    /// Null if none came in time.
    capture: Option<Record<Untrusted>>,
    timed_out: bool,
    /// Pass it as `after` to the next call, and no event is missed in between.
    after: i64,
}

#[derive(Default)]
struct Found {
    rows: Vec<Summary>,
    /// The last id that was looked at, if the search did not come to its end.
    stopped_at: Option<CaptureId>,
}

impl Agent {
    /// The newest captures that match, from before `cursor`.
    pub fn list(&self, filter: &str, limit: usize, cursor: Option<CaptureId>) -> Result<Listed> {
        let last_id = self.engine.history.revision()?.last_id;
        let newest = cursor.map_or(last_id, |cursor| cursor.max(CaptureId::FIRST).previous());
        let limit = limit.clamp(1, MOST_LISTED);
        let ids = CaptureId::FIRST..=newest;
        let mut found = self.find(&read_filter(filter)?, ids, Order::NewestFirst, limit + 1)?;
        if found.rows.len() > limit {
            found.rows.truncate(limit);
            found.stopped_at = found.rows.last().map(|row| row.id);
        }
        Ok(Listed {
            captures: found.rows.iter().map(|row| self.record(row)).collect(),
            next_cursor: found.stopped_at.map(|id| id.0),
            last_id: last_id.0,
        })
    }

    /// The oldest match after `after`, or else among those that are yet to come.
    pub fn wait(
        &mut self,
        filter: &str,
        after: Option<CaptureId>,
        timeout: Duration,
    ) -> Result<Waited> {
        let (filter, history) = (read_filter(filter)?, self.engine.history.clone());
        let deadline = Instant::now() + timeout.min(LONGEST_WAIT);
        let mut after = after.unwrap_or(history.revision()?.last_id);
        let mut seen = None;
        loop {
            let now = history.revision()?;
            let mut is_searched = true;
            // A capture may match only once it has changed, so each change starts from `after`.
            if seen.replace(now) != Some(now) {
                let ids = after.next()..=self.last_answered(after.next()..=now.last_id)?;
                let found = self.find(&filter, ids, Order::OldestFirst, 1)?;
                if let Some(row) = found.rows.first() {
                    let capture = Some(self.record(row));
                    return Ok(Waited { capture, timed_out: false, after: row.id.0 });
                }
                if let Some(id) = found.stopped_at {
                    (after, seen, is_searched) = (id, None, false);
                }
            }
            if Instant::now() >= deadline || self.cancel.is_cancelled() {
                return Ok(Waited { capture: None, timed_out: true, after: after.0 });
            }
            if is_searched {
                std::thread::sleep(POLL_PERIOD);
            }
            self.refresh()?;
        }
    }

    /// The end of `ids`, or the id before the first that is still with the app. To give a later
    /// one would move `after` past it.
    fn last_answered(&self, ids: RangeInclusive<CaptureId>) -> Result<CaptureId> {
        let (end, mut first) = (*ids.end(), None);
        self.engine.history.search(&Is::Forwarding.into(), ids, Order::OldestFirst, |ids| {
            first = ids.first().copied();
            if first.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok(first.map_or(end, CaptureId::previous))
    }

    pub(super) fn record(&self, row: &Summary) -> Record<Untrusted> {
        Record::quoting(row, |text| self.veil.field(text))
    }

    fn find(
        &self,
        filter: &Filter,
        ids: RangeInclusive<CaptureId>,
        order: Order,
        limit: usize,
    ) -> Result<Found> {
        let (veiled, plain) = filter.terms.iter().cloned().partition(reads_text);
        let (veiled, plain) = (Filter { terms: veiled }, Filter { terms: plain });
        let (history, deadline) = (&self.engine.history, Instant::now() + SEARCH_TIME);
        let (mut found, mut veil, mut failure) = (Found::default(), self.veil.clone(), None);
        history.search(&plain, ids, order, |ids| {
            for &id in ids {
                match self.matching(&veiled, id, &mut veil) {
                    Ok(row) => found.rows.extend(row),
                    Err(StoreError::NoCapture(_)) => {}
                    Err(cause) => failure = Some(cause),
                }
                let is_over = Instant::now() >= deadline || self.cancel.is_cancelled();
                if is_over || found.rows.len() == limit || failure.is_some() {
                    found.stopped_at = Some(id);
                    return ControlFlow::Break(());
                }
            }
            if self.cancel.is_cancelled() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        failure.map_or(Ok(found), |cause| Err(cause.into()))
    }

    /// The capture's row, if it matches.
    fn matching(
        &self,
        filter: &Filter,
        id: CaptureId,
        veil: &mut Veil,
    ) -> Result<Option<Summary>, StoreError> {
        let Some(row) = self.engine.history.summaries(&[id])?.pop() else { return Ok(None) };
        let message = LazyCell::new(|| {
            let capture = self.engine.history.capture(id)?;
            let request = &capture.request;
            veil.learn(self.config.input(&capture).provider, request);
            Ok::<_, StoreError>((
                veil.masked_head(request.head()),
                veil.masked_body(request.body()),
            ))
        });
        let masked =
            |text: &Option<String>| text.as_ref().map(|text| self.veil.masked(text.as_bytes()));
        let passes = |test: &Test| {
            Ok(match test {
                Test::Text(phrase) => {
                    let (head, body) = message.as_ref().map_err(Clone::clone)?;
                    phrase.is_in_body(head.as_bytes(), body)
                        || phrase.is_in(head.as_bytes())
                        || masked(&row.note).is_some_and(|note| phrase.is_in(note.as_bytes()))
                }
                Test::Field(field, test) => {
                    let (head, body) = message.as_ref().map_err(Clone::clone)?;
                    FieldReader::new(head.as_bytes(), body).any(field, |value| test.holds(value))
                }
                Test::Path(pattern) => is_path(pattern, &self.veil.masked(row.path.as_bytes())),
                Test::Type(pattern) => {
                    masked(&row.event_type).is_some_and(|kind| is_like(pattern, &kind))
                }
                test => {
                    let alone = Filter::default().and(test.clone());
                    !self.engine.history.matching_among(&alone, &[id])?.is_empty()
                }
            })
        };
        Ok(holds(filter, &passes)?.then(|| row.clone()))
    }
}

fn read_filter(text: &str) -> Result<Filter> {
    Filter::parse(text, Timestamp::now()).map_err(|mistake| match &mistake.replacement {
        Some(meant) => {
            anyhow!(crate::t!("agent-filter-try", cause = mistake.to_string(), meant = meant))
        }
        None => anyhow!("{mistake}"),
    })
}

/// Whether it can tell a part of a text.
fn reads_text(term: &Term) -> bool {
    match &term.test {
        Test::Text(_) | Test::Field(..) | Test::Path(_) => true,
        Test::Type(pattern) => pattern.contains('*'),
        Test::Any(sides) => sides.iter().any(|side| side.terms.iter().any(reads_text)),
        Test::Is(_)
        | Test::Provider(_)
        | Test::Endpoint(_)
        | Test::Id(_)
        | Test::Object(_)
        | Test::Order(_)
        | Test::Amount(_)
        | Test::Currency(_)
        | Test::Status(_)
        | Test::Since(_)
        | Test::Until(_) => false,
    }
}

fn holds(
    filter: &Filter,
    passes: &impl Fn(&Test) -> Result<bool, StoreError>,
) -> Result<bool, StoreError> {
    for Term { negated, test } in &filter.terms {
        let outcome = match test {
            Test::Any(sides) => sides
                .iter()
                .try_fold(false, |any, side| Ok::<_, StoreError>(any || holds(side, passes)?))?,
            test => passes(test)?,
        };
        if outcome == *negated {
            return Ok(false);
        }
    }
    Ok(true)
}

fn is_like(pattern: &str, text: &str) -> bool {
    WildMatch::new(&pattern.to_lowercase()).matches(&text.to_lowercase())
}

fn is_path(pattern: &str, path: &str) -> bool {
    let (pattern, path) = (pattern.to_lowercase(), path.to_lowercase());
    if pattern.contains('*') {
        is_like(&pattern, &path)
    } else if pattern.starts_with('/') {
        path_is_under(&path, &pattern)
    } else {
        path.contains(&pattern)
    }
}
