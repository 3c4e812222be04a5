//! What the rows in and near sight show, read off the frame.

use std::hash::Hash;
use std::sync::Arc;

use egui::Context;
use foldhash::{HashMap, HashSet};

use super::group::Digest;
use super::lines::{Group, Line, Lines};
use super::table::Table;
use crate::engine::{CELL_BYTES, HistoryResult, Revision, StoreError};
use crate::model::{CaptureId, Field, Summary};
use crate::ui::context::AppContext;
use crate::ui::job::Job;

/// Rows read beyond those in sight, on each side, so that scrolling finds them ready.
pub const ROWS_AHEAD: usize = 100;
/// The same for what takes reading a body, or a whole group.
pub const COSTLY_AHEAD: usize = 20;

/// Values by key, all read again when the stamp changes.
struct Cache<K, V, S> {
    known: HashMap<K, V>,
    asked: HashSet<K>,
    stamp: Option<S>,
    job: Job<HistoryResult<Vec<(K, V)>>>,
}

impl<K, V, S> Default for Cache<K, V, S> {
    fn default() -> Self {
        Self {
            known: HashMap::default(),
            asked: HashSet::default(),
            stamp: None,
            job: Job::default(),
        }
    }
}

impl<K: Copy + Eq + Hash + Send + 'static, V: Send + 'static, S: PartialEq> Cache<K, V, S> {
    fn take(&mut self) -> HistoryResult<()> {
        self.known.extend(self.job.take().transpose()?.unwrap_or_default());
        Ok(())
    }

    fn want<R>(&mut self, ctx: &Context, wanted: HashSet<K>, stamp: S, prepare: impl FnOnce() -> R)
    where
        R: FnOnce(&[K]) -> HistoryResult<Vec<(K, V)>> + Send + 'static,
    {
        // What is out of reach would go out of date unnoticed.
        self.known.retain(|key, _| wanted.contains(key));
        self.asked.retain(|key| wanted.contains(key));
        if self.job.is_running() {
            return;
        }
        if self.stamp.replace(stamp) != self.stamp {
            self.asked.clear();
        }
        let missing = Vec::from_iter(wanted.into_iter().filter(|key| self.asked.insert(*key)));
        if !missing.is_empty() {
            let read = prepare();
            self.job.refresh(ctx, move |_| read(&missing));
        }
    }
}

#[derive(Default)]
pub struct Sight {
    /// Even a new capture can change an old row, by repeating it.
    rows: Cache<CaptureId, Summary, Revision>,
    fields: Vec<Field>,
    /// A new secret changes what is masked.
    values: Cache<CaptureId, Vec<Option<String>>, u64>,
    digests: Cache<(CaptureId, usize), Digest, Revision>,
    pub error: Option<StoreError>,
}

impl Sight {
    pub fn row(&self, id: CaptureId) -> Option<&Summary> {
        self.rows.known.get(&id)
    }

    pub fn value(&self, id: CaptureId, field: &Field) -> Option<&str> {
        let place = self.fields.iter().position(|own| own == field)?;
        self.values.known.get(&id)?.get(place)?.as_deref()
    }

    pub fn digest(&self, group: Group) -> Option<&Digest> {
        self.digests.known.get(&(group.key, group.size))
    }

    /// Takes what has been read, and the rows that came with the newest arrivals.
    pub fn update(&mut self, table: &Table, arrived: Vec<Summary>) {
        if !table.fields().eq(&self.fields) {
            self.fields = table.fields().cloned().collect();
            self.values = Cache::default();
        }
        let taken = [self.rows.take(), self.values.take(), self.digests.take()];
        self.error = taken.into_iter().find_map(Result::err).or(self.error.take());
        self.rows.known.extend(arrived.into_iter().map(|row| (row.id, row)));
    }

    /// `close` are those of the `near` lines for which costly reads are made too.
    pub fn read(
        &mut self,
        ctx: &Context,
        context: &AppContext,
        (near, close): (&[Line], &[Line]),
        lines: Option<&Arc<Lines>>,
        now: Revision,
    ) {
        let ids = |lines: &[Line]| lines.iter().map(|line| line.capture()).collect();
        self.rows.want(ctx, ids(near), now, || {
            let history = context.engine.history().clone();
            move |ids: &[_]| {
                Ok(history.summaries(ids)?.into_iter().map(|row| (row.id, row)).collect())
            }
        });
        if !self.fields.is_empty() {
            self.values.want(ctx, ids(close), context.config_revision, || {
                let history = context.engine.history().clone();
                let (config, fields) = (context.config.clone(), self.fields.clone());
                move |ids: &[_]| history.columns(&config, ids, &fields, CELL_BYTES)
            });
        }
        let Some(lines) = lines else { return };
        let groups = close.iter().filter_map(|line| match line {
            Line::Group(group) => Some(((group.key, group.size), *group)),
            Line::Capture { .. } => None,
        });
        let groups = HashMap::from_iter(groups);
        self.digests.want(ctx, groups.keys().copied().collect(), now, || {
            let (history, lines) = (context.engine.history().clone(), lines.clone());
            move |keys: &[_]| {
                let digest = |key| Ok((key, Digest::read(&history, lines.members(groups[&key]))?));
                keys.iter().copied().map(digest).collect()
            }
        });
    }
}
