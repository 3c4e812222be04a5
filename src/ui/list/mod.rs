//! The live list of requests, with the plot of their arrivals.

mod arrange;
mod arranger;
mod cells;
mod feed;
mod grid;
mod group;
mod heading;
mod lines;
mod pickers;
mod piece;
mod plot;
mod row;
mod selection;
mod show;
mod sight;
mod table;

use std::ops::Range;
use std::sync::Arc;

use arranger::Arranger;
pub use cells::flags;
pub use feed::Feed;
use grid::Grid;
use lines::{Line, Lines};
pub use pickers::{column_picker, read_vocabulary, sort_picker};
pub use plot::Plot;
use selection::SelectedRows;
use sight::{COSTLY_AHEAD, ROWS_AHEAD, Sight};
pub use table::{Column, Table};

use crate::engine::{Revision, StoreError};
use crate::model::{CaptureId, Filter};
use crate::ui::context::{AppContext, Dialog};
use crate::ui::rows::Rows;

/// How far below a deleted capture the one to select next is looked for.
const MOST_SKIPPED: usize = 10_000;

#[derive(Default)]
pub struct List {
    feed: Feed,
    arranger: Arranger,
    sight: Sight,
    rows: Rows,
    grid: Grid,
    selection: SelectedRows,
    /// While set, newer captures wait out of sight, so that no row moves under the pointer.
    held_at: Option<CaptureId>,
    /// The pointer or a menu is on a row.
    pointed_at: bool,
    /// A capture to scroll to, once it is listed.
    wanted: Option<CaptureId>,
    /// What followed the current capture when that left a sorted list.
    heir: Option<CaptureId>,
    /// The filter is new, and the selection has not yet been held against it.
    refiltered: bool,
    /// The user has chosen a row in this frame.
    picked: bool,
    /// A time from another day has been in sight. It stays set, so that the columns stay put.
    has_dates: bool,
    /// The widest event with its provider that this filter has shown. One that does not fit takes
    /// the provider out of every row.
    widest_event: f32,
}

impl List {
    pub fn set_filter(&mut self, ctx: &egui::Context, filter: Filter) {
        self.widest_event = 0.0;
        self.feed.set_filter(filter);
        self.arranger.await_lines(ctx);
        self.sight.error = None;
        self.refiltered = true;
        self.show_newest();
    }

    pub fn filter(&self) -> &Filter {
        self.feed.filter()
    }

    pub fn count(&self) -> usize {
        self.feed.ids().len()
    }

    pub fn is_searching(&self) -> bool {
        self.feed.is_searching()
    }

    /// How many captures a sort has read of how many, while the list waits for it.
    pub fn sorting(&self) -> Option<(u64, u64)> {
        self.arranger.progress()
    }

    pub fn error(&self) -> Option<&StoreError> {
        [&self.feed.error, &self.arranger.error, &self.sight.error].into_iter().flatten().next()
    }

    pub fn is_listed(&self, id: CaptureId) -> bool {
        self.feed.place(id).is_some()
    }

    /// Oldest first, however the list is sorted.
    pub fn listed(&self) -> Vec<CaptureId> {
        self.feed.ids().iter().rev().copied().collect()
    }

    /// Oldest first.
    pub fn selected(&self) -> &[CaptureId] {
        self.selection.ids()
    }

    pub fn current(&self) -> Option<CaptureId> {
        self.selection.current()
    }

    pub fn select(&mut self, id: CaptureId) {
        self.selection = SelectedRows::only(id);
        self.wanted = Some(id);
    }

    pub fn select_all(&mut self) {
        (self.held_at, self.pointed_at) = (None, false);
        self.selection.span(self.listed(), self.current());
    }

    pub fn all_folded(&self) -> bool {
        self.arranger.all_folded()
    }

    pub fn fold_all(&mut self, all: bool) {
        self.arranger.fold_all(all);
    }

    pub fn reveal_last_column(&mut self) {
        self.grid.reveal_last();
    }

    pub fn columns_dialog(&self, table: Table) -> impl Dialog + use<> {
        arrange::ColumnsDialog { table, has_dates: self.has_dates }
    }

    /// Moves on from a capture that was deleted, once the list knows of that too.
    pub fn leave(&mut self, gone: CaptureId) {
        if self.current() != Some(gone) || self.is_listed(gone) {
            return;
        }
        let ids = self.feed.ids();
        let next = match self.arranger.lines() {
            Some(lines) if lines.place(gone).is_some() => return,
            Some(lines) => self.heir.take().or(lines.ids.last().copied()),
            None => ids.get(self.feed.newer_than(gone)).or(ids.back()).copied(),
        };
        self.wanted = None;
        self.selection = next.map(SelectedRows::only).unwrap_or_default();
    }

    /// Call every frame, whether or not the list is drawn.
    pub fn update(
        &mut self,
        ctx: &egui::Context,
        context: &AppContext,
        table: &Table,
        now: Revision,
    ) {
        if self.arranger.follow_table(ctx, table) {
            self.show_newest();
        }
        let (before, top) = (self.arranger.lines().cloned(), self.rows.visible().start);
        let in_sight =
            if self.rows.is_at_top() { Vec::new() } else { self.lines_at(self.rows.visible()) };
        let news = self.feed.update(ctx, &context.engine, now, 2 * ROWS_AHEAD);
        self.arranger.note(&news);
        let is_held = std::mem::take(&mut self.pointed_at) && self.wanted.is_none();
        self.arranger.update(ctx, &context.engine, &self.feed, is_held);
        self.sight.update(table, news.rows);
        if news.is_reordered {
            self.hold_selection_to_list();
        }
        match (before, self.arranger.lines().cloned()) {
            (Some(old), Some(new)) if !Arc::ptr_eq(&old, &new) => {
                self.find_heir(&old, &new);
                self.keep_in_sight(top, &in_sight, &new);
            }
            (None, None) if news.is_reordered && !in_sight.is_empty() => {
                let place = self.feed.newer_than(in_sight[0].capture());
                self.scroll_along(place.saturating_sub(self.waiting()) as isize - top as isize);
            }
            (Some(_), Some(_)) | (None, None) => {}
            (Some(_), None) | (None, Some(_)) => self.show_newest(),
        }
        if let (None, None, Some(first)) = (self.current(), self.sorting(), self.line(0)) {
            self.selection = SelectedRows::only(first.capture());
        }
        self.show_wanted(ctx);
    }

    fn hold_selection_to_list(&mut self) {
        if self.selected().len() > 1 {
            self.selection.retain(self.feed.ids().iter().rev());
        }
        let is_hidden = self.current().is_some_and(|id| !self.is_listed(id));
        if std::mem::take(&mut self.refiltered) && is_hidden && self.wanted.is_none() {
            self.selection = SelectedRows::default();
        }
    }

    fn find_heir(&mut self, old: &Lines, new: &Lines) {
        let left = self.current().filter(|id| new.place(*id).is_none());
        if let Some(place) = left.and_then(|id| old.place(id)) {
            let mut below = old.ids[place..].iter().take(MOST_SKIPPED).copied();
            self.heir = below.find(|id| new.place(*id).is_some());
        }
    }

    /// Follows the line that has moved least, since one may have leapt to another part of the list.
    fn keep_in_sight(&mut self, top: usize, in_sight: &[Line], lines: &Lines) {
        let shifts = in_sight.iter().zip(top..).filter_map(|(line, before)| {
            let row = lines.row_of(line.capture())?;
            let is_heading = |line| matches!(line, Some(Line::Group(_)));
            let is_under_it = is_heading(Some(*line)) && !is_heading(lines.get(row));
            Some(row as isize - isize::from(is_under_it) - before as isize)
        });
        self.scroll_along(shifts.min_by_key(|shift| shift.abs()).unwrap_or(0));
    }

    fn scroll_along(&mut self, shift: isize) {
        self.rows.insert_above(shift.max(0).unsigned_abs());
        self.rows.scroll_by(shift.min(0) as f64);
    }

    fn show_wanted(&mut self, ctx: &egui::Context) {
        let Some(id) = self.wanted.filter(|_| self.sorting().is_none()) else { return };
        if self.feed.place(id).is_some_and(|place| place < self.waiting()) {
            self.held_at = None;
        }
        let Some(row) = self.row_of(id) else { return };
        if let Some(Line::Group(group)) = self.line(row) {
            self.arranger.fold(group, false);
            ctx.request_repaint();
        } else {
            self.rows.center(row);
            self.wanted = None;
        }
    }

    /// Reads the rows in sight. Call it after [`Self::show`].
    pub fn read_rows(&mut self, ctx: &egui::Context, context: &AppContext, now: Revision) {
        let Range { start, end } = self.rows.visible();
        let [near, close] = [ROWS_AHEAD, COSTLY_AHEAD].map(|ahead| {
            let mut lines = self.lines_at(start.saturating_sub(ahead)..end + ahead);
            // Those that wait will come in at the top.
            let waiting = self.feed.ids().iter().take(self.waiting().min(ahead));
            lines.extend(waiting.map(|&id| Line::Capture { id, is_member: false }));
            lines
        });
        self.sight.read(ctx, context, (&near, &close), self.arranger.lines(), now);
    }

    fn show_newest(&mut self) {
        self.held_at = None;
        self.rows.set_top(0);
    }

    /// How many captures wait out of sight.
    fn waiting(&self) -> usize {
        self.held_at.map_or(0, |id| self.feed.newer_than(id))
    }

    fn row_count(&self) -> usize {
        self.arranger.lines().map_or(self.count() - self.waiting(), |lines| lines.row_count())
    }

    fn line(&self, row: usize) -> Option<Line> {
        match self.arranger.lines() {
            Some(lines) => lines.get(row),
            None => Some(Line::Capture {
                id: *self.feed.ids().get(self.waiting() + row)?,
                is_member: false,
            }),
        }
    }

    fn lines_at(&self, rows: Range<usize>) -> Vec<Line> {
        rows.map_while(|row| self.line(row)).collect()
    }

    fn row_of(&self, id: CaptureId) -> Option<usize> {
        match self.arranger.lines() {
            Some(lines) => lines.row_of(id),
            None => self.feed.place(id)?.checked_sub(self.waiting()),
        }
    }
}
