//! The heading of one order's captures: how many, and what is wrong among them.

use egui::{Align, Rect, Ui, vec2};
use itertools::Itertools;

use super::cells::{self, problems};
use super::grid::EDGE;
use super::lines::Group;
use super::piece::{Fitted, Piece};
use crate::engine::{History, HistoryResult};
use crate::model::CaptureId;
use crate::t;
use crate::ui::theme::{Tone, font, icon};
use crate::ui::verdict::Look;

/// Of a larger group, only so many captures are looked at for problems.
const MOST_READ: usize = 1_000;

pub struct Digest {
    order: String,
    /// One for each kind of problem.
    problems: Vec<Look>,
}

impl Digest {
    pub fn read(history: &History, members: &[CaptureId]) -> HistoryResult<Self> {
        let rows = history.summaries(&members[..members.len().min(MOST_READ)])?;
        let owed = rows.iter().any(|row| row.state.is_owed()).then(cells::not_delivered);
        let found = rows.iter().flat_map(problems).chain(owed);
        // Retries differ in their number, and late ones in their age.
        let kind = |look: &Look| look.text().replace(|letter: char| letter.is_ascii_digit(), "");
        let worst_first = found.unique_by(kind).sorted_by_key(|look| look.tone != Tone::Bad);
        let order = rows.iter().find_map(|row| row.order.as_deref()).unwrap_or_default();
        Ok(Self { order: cells::short(order), problems: worst_first.collect() })
    }

    pub fn paint(&self, ui: &Ui, rect: Rect, group: Group) {
        let caret = if group.is_folded { icon::CARET_RIGHT } else { icon::CARET_DOWN };
        let name = [
            Piece::new(caret, font::small(), Tone::Quiet),
            Piece::new(&self.order, font::strong(), Tone::Plain),
            Piece::new(format!(" {} ", count(group)), font::small(), Tone::Quiet),
        ];
        let more = (group.size > MOST_READ).then(|| Piece::new("…", font::body(), Tone::Quiet));
        let pieces = name.into_iter().chain(self.problems.iter().map(Piece::of)).chain(more);
        let (pieces, cell) = (pieces.collect_vec(), rect.shrink2(vec2(EDGE, 0.0)));
        Fitted::new(ui, &pieces, cell.width()).paint(ui, cell, Align::Min);
    }

    pub fn spoken(&self, group: Group) -> String {
        let problems = self.problems.iter().map(|look| look.word.clone());
        [t!("list-group", name = &self.order), count(group)].into_iter().chain(problems).join(", ")
    }
}

fn count(group: Group) -> String {
    t!("status-requests", count = group.size)
}
