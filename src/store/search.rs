//! Running a filter over the history.

use std::ops::{ControlFlow, RangeInclusive};

use itertools::Itertools;

use super::query::Query;
use super::{Result, Store};
use crate::model::{CaptureId, Filter};

/// Ids read under one snapshot. Each window is read forwards, as disks read ahead only that way.
const WINDOW: i64 = 16_384;
/// Where bodies are read: few enough that the first matches show at once.
const WINDOW_OF_BODIES: i64 = 2_048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    OldestFirst,
    NewestFirst,
}

impl Store {
    /// Streams the matching captures among `ids` to `found`, in order, until it breaks.
    /// It is called every few milliseconds, also with nothing, so that it can cancel.
    pub(crate) fn search(
        &self,
        filter: &Filter,
        ids: RangeInclusive<CaptureId>,
        order: Order,
        mut found: impl FnMut(&[CaptureId]) -> ControlFlow<()>,
    ) -> Result<()> {
        let (lowest, highest): (Option<i64>, Option<i64>) = self.read(|db| {
            let sql = "SELECT (SELECT min(id) FROM captures), (SELECT max(id) FROM captures)";
            Ok(db.prepare_cached(sql)?.query_row([], |row| row.try_into())?)
        })?;
        let lowest = lowest.unwrap_or(1).max(ids.start().0);
        let highest = highest.unwrap_or(0).min(ids.end().0);
        let query = Query::new(filter);
        let size = if query.reads_bytes { WINDOW_OF_BODIES } else { WINDOW };
        let mut windows = (lowest..=highest)
            .step_by(size as usize)
            .map(|start| (CaptureId(start), CaptureId(highest.min(start + size - 1))))
            .collect_vec();
        if order == Order::NewestFirst {
            windows.reverse();
        }
        let run = |one: &mut &[_]| {
            let one = std::mem::take(one);
            self.read(|db| query.run(db, one.iter().copied()))
        };
        self.in_lanes(&windows, 1, run, |results| {
            for matches in results {
                let mut matches = matches?;
                matches.sort_unstable();
                if order == Order::NewestFirst {
                    matches.reverse();
                }
                if found(&matches).is_break() {
                    break;
                }
            }
            Ok(())
        })
    }

    /// Those of these captures that match, in the same order. It reads no others.
    pub(crate) fn matching_among(
        &self,
        filter: &Filter,
        ids: &[CaptureId],
    ) -> Result<Vec<CaptureId>> {
        self.read(|db| Query::new(filter).run(db, ids.iter().map(|&id| (id, id))))
    }

    /// How many captures match. Verdicts alone are counted without a search.
    pub fn count(&self, filter: &Filter) -> Result<u64> {
        if filter.is_about_state() {
            return Ok(self.counts()?.allowed_by(filter));
        }
        Ok(self.matching(filter, None)?.len() as u64)
    }

    /// The matching captures, oldest first; with a limit, the newest so many.
    pub fn matching(&self, filter: &Filter, limit: Option<usize>) -> Result<Vec<CaptureId>> {
        let limit = limit.unwrap_or(usize::MAX);
        let mut all = Vec::new();
        self.search(filter, CaptureId::FIRST..=CaptureId::MAX, Order::NewestFirst, |ids| {
            all.extend(ids);
            if all.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        all.truncate(limit);
        all.reverse();
        Ok(all)
    }
}
