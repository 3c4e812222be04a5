//! Captures with those of the same order together.

use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};

use super::History;
use crate::model::CaptureId;
use crate::store::Result;

/// The group with the newest capture is first, and so is the newest capture of each group.
/// An order belongs to one endpoint and provider, and a capture with none is a group of one.
#[derive(Clone, Debug, Default)]
pub struct Groups {
    /// In the opposite order, so that an arrival moves few.
    members: Vec<Member>,
    /// The newest capture of each order.
    newest: HashMap<i64, CaptureId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    group: CaptureId,
    id: CaptureId,
    order: Option<i64>,
}

/// A row of the grouped list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grouped {
    pub id: CaptureId,
    /// Its place in its group, from 0.
    pub index: usize,
    /// How many captures its group has.
    pub size: usize,
}

impl History {
    /// `progress` is told how many captures are read of how many. `None` if it breaks.
    pub fn group(
        &self,
        ids: &[CaptureId],
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Option<Groups>> {
        let mut groups = Groups::default();
        let read = self.store.order_keys(ids, |keys| {
            let members = keys.into_iter().map(|(id, order)| Member { group: id, id, order });
            groups.members.extend(members);
            progress(groups.len() as u64, ids.len() as u64)
        })?;
        Ok(read.is_continue().then(|| {
            groups.arrange(0);
            groups
        }))
    }
}

impl Groups {
    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn get(&self, place: usize) -> Option<Grouped> {
        let at = self.len().checked_sub(place + 1)?;
        let Member { group, id, .. } = self.members[at];
        let end = self.start_of(group.next());
        Some(Grouped { id, index: end - 1 - at, size: end - self.start_of(group) })
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = CaptureId> + ExactSizeIterator {
        self.members.iter().rev().map(|member| member.id)
    }

    /// Places more captures; one that is here already moves. Those that are newer than all cost
    /// only the rows above their groups.
    pub fn merge(&mut self, other: &Self) {
        let newest = self.members.last().map(|member| member.id);
        let older = Vec::from_iter(other.ids().filter(|id| Some(*id) <= newest));
        self.remove(&older);
        let groups = other.members.iter().map(|member| {
            let joined = member.order.and_then(|order| self.newest.get(&order));
            joined.map_or(member.id, |group| member.id.min(*group))
        });
        let from = groups.min().map_or(self.len(), |group| self.start_of(group));
        self.members.extend(&other.members);
        self.arrange(from);
    }

    pub fn remove(&mut self, ids: &[CaptureId]) {
        let ids = HashSet::from_iter(ids);
        if ids.is_empty() {
            return;
        }
        let removed = self.members.extract_if(.., |member| ids.contains(&member.id));
        // A group that loses its newest capture sinks to its next one.
        let heads = removed.filter(|member| member.group == member.id);
        let orders = HashSet::from_iter(heads.filter_map(|member| member.order));
        if !orders.is_empty() {
            self.newest.retain(|order, _| !orders.contains(order));
            self.arrange(0);
        }
    }

    fn start_of(&self, group: CaptureId) -> usize {
        self.members.partition_point(|member| member.group < group)
    }

    /// Puts the members in order from this place on, before which none belongs.
    fn arrange(&mut self, from: usize) {
        let members = &mut self.members[from..];
        for (order, id) in members.iter().filter_map(|member| Some((member.order?, member.id))) {
            let newest = self.newest.entry(order).or_default();
            *newest = id.max(*newest);
        }
        for member in members.iter_mut() {
            let newest = member.order.and_then(|order| self.newest.get(&order));
            member.group = newest.copied().unwrap_or(member.id);
        }
        // The stable sort is quick on what is nearly in order.
        members.sort();
    }
}
