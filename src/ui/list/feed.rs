//! Which captures match the filter, kept up to date off the frame.

use std::collections::VecDeque;
use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Arc;

use egui::Context;
use itertools::Itertools;
use parking_lot::Mutex;

use crate::engine::{Engine, History, HistoryResult, Order, Revision, StoreError};
use crate::model::{CaptureId, Filter, Summary};
use crate::ui::job::{Job, Throttle};

/// What an update has brought.
#[derive(Default)]
pub struct News {
    /// Captures may have left the list, or joined it below its top.
    pub is_reordered: bool,
    /// A search has ended, so any capture may have changed.
    pub is_rescanned: bool,
    pub edited: Vec<CaptureId>,
    /// The rows of the newest arrivals.
    pub rows: Vec<Summary>,
}

/// A search of the whole history.
#[derive(Default)]
struct Scan {
    job: Job<HistoryResult<()>>,
    found: Arc<Mutex<Vec<CaptureId>>>,
    through: CaptureId,
    /// The first under a new filter shows its matches as it finds them; later ones, at their end.
    first: bool,
}

/// What has changed since the list was last up to date, read without a search of the history.
struct Changes {
    /// Listed or not, these were tested again. Oldest first, as are the next two.
    edited: Vec<CaptureId>,
    still_matching: Vec<CaptureId>,
    arrived: Vec<CaptureId>,
    /// The rows of the newest arrivals, or the top of a busy list would always be blank.
    rows: Vec<Summary>,
}

impl Changes {
    fn read(
        history: &History,
        filter: &Filter,
        edited: Vec<CaptureId>,
        new_ids: RangeInclusive<CaptureId>,
        most_rows: usize,
    ) -> HistoryResult<Self> {
        let mut arrived = Vec::new();
        history.search(filter, new_ids, Order::OldestFirst, |found| {
            arrived.extend(found);
            ControlFlow::Continue(())
        })?;
        let rows = history.summaries(&arrived[arrived.len().saturating_sub(most_rows)..])?;
        Ok(Self { still_matching: history.matching_among(filter, &edited)?, edited, arrived, rows })
    }
}

#[derive(Default)]
pub struct Feed {
    filter: Filter,
    /// Newest first.
    ids: Arc<VecDeque<CaptureId>>,
    /// `ids` are still those of the previous filter, which beats a blank list for a frame.
    outdated: bool,
    /// What `ids` reflect; `None` asks for a first scan.
    seen: Option<Revision>,
    scan: Scan,
    throttle: Throttle,
    changes: Job<HistoryResult<Changes>>,
    pub error: Option<StoreError>,
}

impl Feed {
    pub fn set_filter(&mut self, filter: Filter) {
        self.filter = filter;
        self.seen = None;
        self.outdated = true;
        self.scan = Scan::default();
        self.changes = Job::default();
    }

    pub fn filter(&self) -> &Filter {
        &self.filter
    }

    pub fn ids(&self) -> &Arc<VecDeque<CaptureId>> {
        &self.ids
    }

    /// Whether the list may still lack matches.
    pub fn is_searching(&self) -> bool {
        self.seen.is_none() || (self.scan.first && self.scan.job.is_running())
    }

    /// How many listed captures are newer than this one: its place, if it is listed.
    pub fn newer_than(&self, id: CaptureId) -> usize {
        self.ids.partition_point(|&listed| listed > id)
    }

    pub fn place(&self, id: CaptureId) -> Option<usize> {
        Some(self.newer_than(id)).filter(|&place| self.ids.get(place) == Some(&id))
    }

    /// Takes finished work and starts what `now` calls for. Up to `most_rows` arrivals come with
    /// their rows.
    pub fn update(
        &mut self,
        ctx: &Context,
        engine: &Arc<Engine>,
        now: Revision,
        most_rows: usize,
    ) -> News {
        let is_rescanned = self.take_scan(ctx);
        let mut news = News { is_reordered: is_rescanned, is_rescanned, ..News::default() };
        if let Some(changes) = self.changes.take().and_then(|found| self.checked(found)) {
            news.is_reordered |= self.apply(&changes);
            (news.edited, news.rows) = (changes.edited, changes.rows);
        }
        match self.seen {
            None => self.start_scan(ctx, engine, now),
            Some(_) if self.outdated || self.changes.is_running() => {}
            Some(seen) => self.follow(ctx, engine, (seen, now), most_rows),
        }
        news
    }

    fn checked<T>(&mut self, result: HistoryResult<T>) -> Option<T> {
        result.map_err(|error| self.error = Some(error)).ok()
    }

    fn start_scan(&mut self, ctx: &Context, engine: &Arc<Engine>, covers: Revision) {
        let first = self.seen.replace(covers).is_none();
        self.scan = Scan { through: covers.last_id, first, ..Scan::default() };
        self.error = None;
        self.throttle.begin(ctx);
        let (engine, filter, found) =
            (engine.clone(), self.filter.clone(), self.scan.found.clone());
        self.scan.job.start(ctx, move |control| {
            engine.history().search(
                &filter,
                CaptureId::FIRST..=covers.last_id,
                Order::NewestFirst,
                |ids| {
                    found.lock().extend(ids);
                    if first {
                        control.report(0, 0);
                    }
                    if control.cancel.is_cancelled() {
                        return ControlFlow::Break(());
                    }
                    ControlFlow::Continue(())
                },
            )
        });
    }

    fn take_scan(&mut self, ctx: &Context) -> bool {
        let was_running = self.scan.job.is_running();
        if let Some(result) = self.scan.job.take() {
            self.checked(result);
        }
        let ended = was_running && !self.scan.job.is_running();
        if !(ended || self.scan.first) {
            return false;
        }
        let found = std::mem::take(&mut *self.scan.found.lock());
        if self.outdated && (ended || !found.is_empty()) {
            self.ids = Arc::default();
            self.outdated = false;
        } else if !self.scan.first {
            let newer = self.newer_than(self.scan.through);
            Arc::make_mut(&mut self.ids).truncate(newer);
        }
        if !found.is_empty() {
            Arc::make_mut(&mut self.ids).extend(found);
        }
        if ended {
            self.throttle.end(ctx);
        }
        ended
    }

    /// Tests the new captures and those that this process has edited. Only a delete or another
    /// process's edit takes a search.
    fn follow(
        &mut self,
        ctx: &Context,
        engine: &Arc<Engine>,
        (seen, now): (Revision, Revision),
        most_rows: usize,
    ) {
        let mut reached = Revision { last_id: now.last_id.max(seen.last_id), ..seen };
        let mut edited = Vec::new();
        // A running scan would overwrite the result, so edits wait for its end.
        if seen.edits != now.edits && !self.scan.job.is_running() {
            if let Some(ids) = engine.history().edited_between(seen, now) {
                edited = ids;
                edited.retain(|&id| id <= seen.last_id);
                reached.edits = now.edits;
            } else if self.throttle.allows(ctx) {
                reached.edits = now.edits;
                self.start_scan(ctx, engine, Revision { last_id: seen.last_id, ..reached });
            }
        }
        self.seen = Some(reached);
        let new_ids = seen.last_id.next()..=now.last_id;
        if edited.is_empty() && new_ids.is_empty() {
            return;
        }
        let (engine, filter) = (engine.clone(), self.filter.clone());
        self.changes.refresh(ctx, move |_| {
            Changes::read(engine.history(), &filter, edited, new_ids, most_rows)
        });
    }

    /// True if an edited capture has joined or left the list.
    fn apply(&mut self, Changes { edited, still_matching, arrived, .. }: &Changes) -> bool {
        let matches = |id: &CaptureId| still_matching.binary_search(id).is_ok();
        let moved = edited.iter().copied().filter(|id| matches(id) != self.place(*id).is_some());
        let moved = moved.collect_vec();
        if let Some(&oldest) = moved.first() {
            let newer = self.newer_than(oldest.previous());
            let ids = Arc::make_mut(&mut self.ids);
            let staying = ids.drain(..newer).rev().filter(|id| moved.binary_search(id).is_err());
            let top = staying.merge(moved.iter().copied().filter(matches)).collect_vec();
            top.into_iter().for_each(|id| ids.push_front(id));
        }
        arrived.iter().for_each(|&id| Arc::make_mut(&mut self.ids).push_front(id));
        !moved.is_empty()
    }
}
