//! The rows of a sorted or grouped list. They are made off the frame, and never changed.

use std::ops::Range;

use foldhash::HashSet;
use itertools::Itertools;

use crate::engine::{Groups, Sorted};
use crate::model::CaptureId;

#[derive(Clone, Copy, PartialEq)]
pub enum Line {
    Capture { id: CaptureId, is_member: bool },
    Group(Group),
}

/// The heading of two or more captures of one order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Group {
    /// Its oldest capture, by which it is known while others join it.
    pub key: CaptureId,
    pub first: CaptureId,
    pub size: usize,
    pub is_folded: bool,
}

impl Line {
    /// The capture that the keyboard selects on this line.
    pub fn capture(self) -> CaptureId {
        match self {
            Self::Capture { id, .. } => id,
            Self::Group(group) => group.first,
        }
    }
}

#[derive(Clone, Default)]
pub struct Folds {
    pub all: bool,
    /// The groups that the user has set otherwise.
    pub exceptions: HashSet<CaptureId>,
}

#[derive(Default)]
pub struct Lines {
    /// From the top, with those in folded groups.
    pub ids: Vec<CaptureId>,
    /// The place of each among `ids`, by id.
    places: Vec<(CaptureId, usize)>,
    /// Each with the place of its first capture.
    rows: Vec<(usize, Line)>,
}

impl Lines {
    /// With both, groups come in the order of their first captures, and are sorted within.
    pub fn new(sorted: Option<&Sorted>, groups: Option<&Groups>, folds: &Folds) -> Self {
        let mut lines = Self::default();
        let Some(groups) = groups else {
            sorted.into_iter().flat_map(Sorted::ids).for_each(|id| lines.push(&[id], folds));
            return lines.indexed();
        };
        let (mut ids, mut runs) = (groups.ids().collect_vec(), Vec::<Range<usize>>::new());
        let mut start = 0;
        while let Some(first) = groups.get(start) {
            runs.push(start..start + first.size);
            start += first.size;
        }
        if sorted.is_some() {
            let ranks = Self::new(sorted, None, folds);
            runs.iter().for_each(|run| ids[run.clone()].sort_by_cached_key(|id| ranks.place(*id)));
            runs.sort_by_cached_key(|run| ranks.place(ids[run.start]));
        }
        runs.into_iter().for_each(|run| lines.push(&ids[run], folds));
        lines.indexed()
    }

    fn push(&mut self, members: &[CaptureId], folds: &Folds) {
        let (start, size) = (self.ids.len(), members.len());
        self.ids.extend(members);
        if let Some(&key) = members.iter().min().filter(|_| size > 1) {
            let is_folded = folds.all != folds.exceptions.contains(&key);
            self.rows.push((start, Line::Group(Group { key, first: members[0], size, is_folded })));
            if is_folded {
                return;
            }
        }
        let lines = members.iter().map(|&id| Line::Capture { id, is_member: size > 1 });
        self.rows.extend((start..).zip(lines));
    }

    fn indexed(mut self) -> Self {
        self.places = self.ids.iter().copied().zip(0..).sorted_unstable().collect();
        self
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn get(&self, row: usize) -> Option<Line> {
        self.rows.get(row).map(|(_, line)| *line)
    }

    pub fn place(&self, id: CaptureId) -> Option<usize> {
        let found = self.places.binary_search_by_key(&id, |(id, _)| *id).ok()?;
        Some(self.places[found].1)
    }

    /// The capture's row, or its group's while that is folded.
    pub fn row_of(&self, id: CaptureId) -> Option<usize> {
        let place = self.place(id)?;
        Some(self.rows.partition_point(|(start, _)| *start <= place) - 1)
    }

    /// The group that the capture is in.
    pub fn group_of(&self, id: CaptureId) -> Option<Group> {
        let upwards = self.rows[..=self.row_of(id)?].iter().rev().map(|(_, line)| *line);
        match upwards
            .into_iter()
            .find(|line| !matches!(line, Line::Capture { is_member: true, .. }))?
        {
            Line::Group(group) => Some(group),
            Line::Capture { .. } => None,
        }
    }

    pub fn members(&self, group: Group) -> &[CaptureId] {
        let start = self.place(group.first).unwrap_or(self.ids.len());
        self.ids.get(start..start + group.size).unwrap_or_default()
    }
}
