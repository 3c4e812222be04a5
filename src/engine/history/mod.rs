//! The history as the front ends see it: looking captures up, and marking or deleting them.

mod columns;
mod complete;
mod groups;
mod hint;
mod sorted;
mod vocabulary;

use std::collections::BTreeMap;
use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Arc;

pub use columns::CELL_BYTES;
pub use complete::Completion;
pub use groups::{Grouped, Groups};
pub use sorted::Sorted;
pub use vocabulary::Vocabulary;

use crate::model::{Attempt, AttemptId, Capture, CaptureId, Filter, Summary};
pub use crate::store::{Arrivals, Counts, Order, Revision, StoreError};
/// What a look at the history gives.
pub type HistoryResult<T> = Result<T>;
use crate::store::{Result, Store};

/// It needs no secret, so commands that only read can open it alone.
#[derive(Clone)]
pub struct History {
    pub(super) store: Arc<Store>,
}

impl History {
    pub fn revision(&self) -> Result<Revision> {
        self.store.revision()
    }

    /// The captures that changed from one revision to another, in order. `None` if they are not
    /// known: after a delete, or a change by another process.
    pub(crate) fn edited_between(
        &self,
        earlier: Revision,
        later: Revision,
    ) -> Option<Vec<CaptureId>> {
        self.store.edited_between(earlier.edits, later.edits)
    }

    pub fn counts(&self) -> Result<Counts> {
        self.store.counts()
    }

    pub fn size_bytes(&self) -> Result<u64> {
        self.store.size_bytes()
    }

    pub fn capture(&self, id: CaptureId) -> Result<Capture> {
        self.store.capture(id)
    }

    pub fn summaries(&self, ids: &[CaptureId]) -> Result<Vec<Summary>> {
        self.store.summaries(ids)
    }

    pub fn all_summaries(&self, ids: &[CaptureId]) -> Result<Vec<Summary>> {
        self.store.all_summaries(ids)
    }

    pub(crate) fn arrivals(
        &self,
        ids: RangeInclusive<CaptureId>,
    ) -> Result<BTreeMap<i64, Arrivals>> {
        self.store.arrivals(ids)
    }

    pub fn count(&self, filter: &Filter) -> Result<u64> {
        self.store.count(filter)
    }

    pub fn matching(&self, filter: &Filter, limit: Option<usize>) -> Result<Vec<CaptureId>> {
        self.store.matching(filter, limit)
    }

    /// Those of these captures that match. It reads no others.
    pub(crate) fn matching_among(
        &self,
        filter: &Filter,
        ids: &[CaptureId],
    ) -> Result<Vec<CaptureId>> {
        self.store.matching_among(filter, ids)
    }

    pub(crate) fn search(
        &self,
        filter: &Filter,
        ids: RangeInclusive<CaptureId>,
        order: Order,
        found: impl FnMut(&[CaptureId]) -> ControlFlow<()>,
    ) -> Result<()> {
        self.store.search(filter, ids, order, found)
    }

    pub fn attempts(&self, capture: Option<CaptureId>, limit: u32) -> Result<Vec<Attempt>> {
        self.store.attempts(capture, limit)
    }

    pub fn attempt_ids(&self, capture: Option<CaptureId>, limit: u32) -> Result<Vec<AttemptId>> {
        self.store.attempt_ids(capture, limit)
    }

    pub(crate) fn attempt(&self, id: AttemptId) -> Result<Attempt> {
        self.store.attempt(id)
    }

    pub fn set_pinned(&self, ids: &[CaptureId], pinned: bool) -> Result<()> {
        self.store.set_pinned(ids, pinned)
    }

    pub fn set_note(&self, id: CaptureId, note: &str) -> Result<()> {
        self.store.set_note(id, note)
    }

    pub fn dismiss(&self, ids: &[CaptureId]) -> Result<()> {
        self.store.dismiss(ids)
    }
}
