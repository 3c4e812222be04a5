//! Keeping the matches sorted and grouped off the frame. Each capture's key is read once.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;

use egui::Context;
use itertools::{EitherOrBoth, Itertools};

use super::feed::{Feed, News};
use super::lines::{Folds, Group, Lines};
use super::table::{Sort, Table};
use crate::engine::{Engine, Groups, History, HistoryResult, Sorted, StoreError};
use crate::model::CaptureId;
use crate::ui::job::{Control, Job, Throttle};

/// The rows of an earlier sort or filter stay this long, which spares a quick sort a flicker.
const GRACE_SECONDS: f64 = 0.3;

#[derive(Clone, Default, PartialEq)]
struct Plan {
    sort: Option<Sort>,
    grouped: bool,
}

/// What has been read. It travels to the job and back, so that a frame never walks it.
#[derive(Default)]
struct Keys {
    /// Newest first.
    ids: Vec<CaptureId>,
    sorted: Option<Sorted>,
    groups: Option<Groups>,
}

struct Work {
    plan: Plan,
    keys: Keys,
    listed: Arc<VecDeque<CaptureId>>,
    /// Those whose keys are read again; `None` while no capture may join or move.
    edited: Option<Vec<CaptureId>>,
    folds: Folds,
}

impl Work {
    /// `None` if it was cancelled.
    fn run(self, history: &History, control: &Control) -> HistoryResult<Option<(Keys, Lines)>> {
        let Self { plan, mut keys, listed, edited, folds } = self;
        let (mut ids, mut unread, mut gone) = (Vec::new(), Vec::new(), Vec::new());
        let edited = edited.map(foldhash::HashSet::from_iter);
        for pair in listed.iter().merge_join_by(&keys.ids, |listed, known| known.cmp(listed)) {
            match (pair, &edited) {
                (EitherOrBoth::Right(&id), _) => gone.push(id),
                (EitherOrBoth::Left(_), None) => {}
                (EitherOrBoth::Left(&id), Some(_)) => {
                    ids.push(id);
                    unread.push(id);
                }
                (EitherOrBoth::Both(&id, _), edited) => {
                    ids.push(id);
                    unread.extend(edited.iter().filter_map(|edited| edited.get(&id)));
                }
            }
        }
        // While it is shared, the next arrival makes a frame copy it.
        drop(listed);
        keys.ids = ids;
        let progress = |done, total| {
            control.report(done, total);
            if control.cancel.is_cancelled() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        if let Some(Sort { column, descending }) = &plan.sort {
            let read = history.sort(&unread, &column.sort_key(), *descending, progress)?;
            let Some(read) = read else { return Ok(None) };
            match &mut keys.sorted {
                Some(sorted) => {
                    sorted.remove(&gone);
                    sorted.merge(&read);
                }
                None => keys.sorted = Some(read),
            }
        }
        if plan.grouped {
            let Some(read) = history.group(&unread, progress)? else { return Ok(None) };
            let groups = keys.groups.get_or_insert_default();
            groups.remove(&gone);
            groups.merge(&read);
        }
        let lines = Lines::new(keys.sorted.as_ref(), keys.groups.as_ref(), &folds);
        Ok(Some((keys, lines)))
    }
}

#[derive(Default)]
pub struct Arranger {
    plan: Plan,
    keys: Keys,
    folds: Folds,
    /// `None` while the list is in the order of arrival.
    lines: Option<Arc<Lines>>,
    /// Made while the pointer came onto the rows.
    withheld: Option<Lines>,
    job: Job<HistoryResult<Option<(Keys, Lines)>>>,
    job_is_urgent: bool,
    throttle: Throttle,
    /// When the sort or the filter changed, until the lines are theirs.
    awaited_since: Option<f64>,
    /// A fold or a removal, which shows even under the pointer.
    is_urgent: bool,
    has_arrivals: bool,
    edited: Vec<CaptureId>,
    /// The history changed in ways that are not known, so any key may have.
    doubts_keys: bool,
    pub error: Option<StoreError>,
}

impl Arranger {
    pub fn lines(&self) -> Option<&Arc<Lines>> {
        self.lines.as_ref()
    }

    fn is_needed(&self) -> bool {
        self.plan != Plan::default()
    }

    /// How many captures are read of how many, while the list waits for its order.
    pub fn progress(&self) -> Option<(u64, u64)> {
        self.awaited_since.map(|_| self.job.progress())
    }

    /// True if the order is another than before.
    pub fn follow_table(&mut self, ctx: &Context, table: &Table) -> bool {
        let plan = Plan { sort: table.sort.clone(), grouped: table.grouped };
        if plan == self.plan {
            return false;
        }
        let lines = self.lines.take().filter(|_| plan != Plan::default());
        let folds = if plan.grouped { std::mem::take(&mut self.folds) } else { Folds::default() };
        *self = Self { plan, lines, folds, ..Self::default() };
        self.await_lines(ctx);
        true
    }

    pub fn await_lines(&mut self, ctx: &Context) {
        if self.job.is_running() {
            self.job = Job::default();
        }
        self.awaited_since = self.is_needed().then(|| ctx.time());
        self.withheld = None;
        self.error = None;
    }

    pub fn all_folded(&self) -> bool {
        self.folds.all
    }

    pub fn fold_all(&mut self, all: bool) {
        self.folds = Folds { all, ..Folds::default() };
        self.is_urgent = true;
    }

    pub fn fold(&mut self, group: Group, is_folded: bool) {
        self.is_urgent |= if is_folded == self.folds.all {
            self.folds.exceptions.remove(&group.key)
        } else {
            self.folds.exceptions.insert(group.key)
        };
    }

    pub fn note(&mut self, news: &News) {
        if !self.is_needed() {
            return;
        }
        self.is_urgent |= news.is_reordered;
        self.has_arrivals |= news.is_reordered || !news.rows.is_empty();
        let Plan { sort, grouped } = &self.plan;
        if *grouped || sort.iter().any(|sort| !sort.column.is_constant()) {
            self.edited.extend(&news.edited);
            self.doubts_keys |= news.is_rescanned && self.awaited_since.is_none();
        }
    }

    /// While `is_held`, no capture joins the lines or moves in them.
    pub fn update(&mut self, ctx: &Context, engine: &Arc<Engine>, feed: &Feed, is_held: bool) {
        if let Some(result) = self.job.take() {
            self.throttle.end(ctx);
            let made = result.unwrap_or_else(|error| {
                self.error = Some(error);
                None
            });
            self.withheld = made.map(|(keys, lines)| {
                self.keys = keys;
                lines
            });
            if self.awaited_since.take().is_some() || self.job_is_urgent {
                self.lines = self.withheld.take().map(Arc::new);
            }
        }
        if let Some(lines) = self.withheld.take_if(|_| !is_held) {
            self.lines = Some(Arc::new(lines));
        }
        if self.awaited_since.is_some_and(|since| ctx.time() > since + GRACE_SECONDS) {
            self.lines = None;
        }
        if self.job.has_failed() {
            (self.awaited_since, self.lines) = (None, None);
        } else if self.is_needed()
            && self.error.is_none()
            && !self.job.is_running()
            && !feed.is_searching()
        {
            self.start(ctx, engine, feed, is_held);
        }
    }

    fn start(&mut self, ctx: &Context, engine: &Arc<Engine>, feed: &Feed, is_held: bool) {
        let is_awaited = self.awaited_since.is_some();
        let may_move = is_awaited || !is_held;
        let is_behind = self.has_arrivals || self.doubts_keys || !self.edited.is_empty();
        self.job_is_urgent = std::mem::take(&mut self.is_urgent);
        if !(is_awaited
            || self.job_is_urgent
            || (may_move && is_behind && self.throttle.allows(ctx)))
        {
            return;
        }
        let mut keys = std::mem::take(&mut self.keys);
        // What is urgent must not wait for every key to be read again.
        if !self.job_is_urgent && std::mem::take(&mut self.doubts_keys) {
            keys = Keys::default();
        }
        self.has_arrivals &= !may_move;
        let edited = may_move.then(|| std::mem::take(&mut self.edited));
        let (plan, folds, listed) = (self.plan.clone(), self.folds.clone(), feed.ids().clone());
        let (engine, work) = (engine.clone(), Work { plan, keys, listed, edited, folds });
        self.throttle.begin(ctx);
        self.job.refresh(ctx, move |control| work.run(engine.history(), control));
    }
}
