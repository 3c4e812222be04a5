//! One row as coloured text, and the way from its pixels back to its bytes.

use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, Galley, Pos2, Rect, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use super::Mark;
use crate::body::view::{Cell, Row, Shows, Style};
use crate::ui::theme::{Tone, font};

pub fn tone_of(style: Style) -> Tone {
    match style {
        Style::Plain => Tone::Plain,
        Style::Key => Tone::Link,
        Style::Text => Tone::Good,
        Style::Literal => Tone::Repeat,
        Style::Quiet => Tone::Quiet,
        Style::Hidden => Tone::Warning,
        Style::Bad => Tone::Bad,
    }
}

pub struct Line<'a> {
    row: &'a Row,
    rect: Rect,
    galley: Arc<Galley>,
    /// The left edge of each cell, then the right edge of the last.
    edges: Vec<f32>,
}

impl<'a> Line<'a> {
    /// Lays the row out, and paints the marks behind it.
    pub fn new(ui: &Ui, rect: Rect, row: &'a Row, marks: &[Mark], has_colours: bool) -> Self {
        let marks = &marks[marks.partition_point(|mark| mark.span.end < row.span.start)..];
        let marks = &marks[..marks.partition_point(|mark| mark.span.start <= row.span.end)];
        let mark_of = |cell: &Cell| {
            let mark = marks.get(marks.partition_point(|mark| mark.span.end <= cell.source.start));
            mark.filter(|mark| covers(&mark.span, cell))
        };
        // A space shows as a dot where it is all that a mark holds, or ends the line.
        let trailing = if row.wraps {
            0
        } else {
            row.cells.iter().rev().take_while(|cell| is_blank(cell)).count()
        };
        let mut job = LayoutJob::default();
        let mut starts = vec![0];
        let mut text = String::new();
        for (at, cell) in row.cells.iter().enumerate() {
            let mark = mark_of(cell);
            let is_dot = cell.shows == Shows::Char(' ')
                && !cell.source.is_empty()
                && (at + trailing >= row.cells.len()
                    || mark.is_some_and(|mark| mark.span.len() <= 2));
            text.clear();
            write!(text, "{}", if is_dot { Shows::Char('·') } else { cell.shows }).ok();
            let tone = match cell.style {
                _ if is_dot => Tone::Quiet,
                Style::Key | Style::Text | Style::Literal if !has_colours => Tone::Plain,
                style => tone_of(style),
            };
            let tone = mark.map_or(tone, |mark| mark.tone);
            job.append(&text, 0.0, TextFormat::simple(font::mono(), tone.color(ui)));
            starts.push(starts[at] + text.chars().count());
        }
        let galley = ui.painter().layout_job(job);
        let edge = |start: usize| galley.rows.first().map_or(0.0, |row| row.x_offset(start.into()));
        let edges = starts.into_iter().map(|start| rect.left() + edge(start)).collect();
        let line = Self { row, rect, galley, edges };
        for (at, cell) in row
            .cells
            .iter()
            .enumerate()
            .filter(|(_, cell)| matches!(cell.style, Style::Hidden | Style::Bad))
        {
            line.fill_cells(ui, at..at + 1, tone_of(cell.style).wash(ui));
        }
        for mark in marks.iter().take(row.cells.len() + 1) {
            line.mark(ui, mark);
        }
        line
    }

    pub fn span(&self) -> &Range<usize> {
        &self.row.span
    }

    /// Paints behind the cells that show these bytes.
    pub fn fill(&self, ui: &Ui, span: &Range<usize>, color: Color32) {
        let mut at = 0;
        for run in self.row.cells.chunk_by(|one, next| covers(span, one) == covers(span, next)) {
            if covers(span, &run[0]) {
                self.fill_cells(ui, at..at + run.len(), color);
            }
            at += run.len();
        }
    }

    pub fn paint(&self, ui: &Ui) {
        // By the baseline, since a glyph from another font makes its galley taller.
        let first = self.galley.rows.first().and_then(|row| row.glyphs.first());
        let top = self.rect.center().y + font::mono().size * 0.36
            - first.map_or(0.0, |glyph| glyph.pos.y);
        ui.painter().galley(
            pos2(self.rect.left(), top),
            self.galley.clone(),
            Tone::Plain.color(ui),
        );
        let response = ui.interact(self.rect, ui.scope_id().with("text"), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, self.galley.text()));
    }

    /// The byte boundary nearest to `pointer`, and the word that it points at.
    pub fn at(&self, pointer: Pos2) -> (usize, Range<usize>) {
        let cells = &self.row.cells;
        let at = self.edges.partition_point(|edge| *edge <= pointer.x).saturating_sub(1);
        let cell = if pointer.y < self.rect.bottom() { cells.get(at) } else { None };
        let Some(cell) = cell else {
            return (self.row.span.end, self.row.span.end..self.row.span.end);
        };
        let in_word = |cell: &&Cell| matches!(cell.shows, Shows::Char(letter) if letter.is_alphanumeric() || "_-.".contains(letter));
        let first = cells[..=at].iter().rev().take_while(in_word).last().unwrap_or(cell);
        let last = cells[at..].iter().take_while(in_word).last().unwrap_or(cell);
        let is_past = pointer.x > self.edges[at].midpoint(self.edges[at + 1]);
        (
            if is_past { cell.source.end } else { cell.source.start },
            first.source.start..last.source.end,
        )
    }

    /// The byte that is shown nearest to `x`, leaving out the blanks around the row's text.
    pub fn byte_at(&self, x: f32) -> usize {
        let at = self.edges.partition_point(|edge| *edge <= x).saturating_sub(1);
        byte_near(self.row, at)
    }

    /// An empty mark is a caret: something was there, or is there on the other side.
    fn mark(&self, ui: &Ui, mark: &Mark) {
        if !mark.span.is_empty() {
            return self.fill(ui, &mark.span, mark.tone.wash(ui));
        }
        let cells = &self.row.cells;
        let after = cells
            .iter()
            .position(|cell| !cell.source.is_empty() && cell.source.end == mark.span.start);
        if let Some(edge) = after.map(|at| at + 1).or((mark.span.start == 0).then_some(0)) {
            ui.painter().vline(
                self.edges[edge],
                self.rect.y_range().shrink(2.0),
                (1.5, mark.tone.color(ui)),
            );
        }
    }

    fn fill_cells(&self, ui: &Ui, cells: Range<usize>, color: Color32) {
        let rect = Rect::from_x_y_ranges(
            self.edges[cells.start]..=self.edges[cells.end],
            self.rect.y_range(),
        );
        ui.painter().rect_filled(rect.shrink2(vec2(0.0, 0.5)), 2, color);
    }
}

/// The byte of the last cell up to this one that is not blank, or else of the first such.
pub fn byte_near(row: &Row, cell: usize) -> usize {
    let mut shown = row.cells.iter().enumerate().filter(|(_, cell)| !is_blank(cell));
    let found = shown.clone().rfind(|(at, _)| *at <= cell).or_else(|| shown.next());
    found.map_or(row.span.start, |(_, cell)| cell.source.start)
}

/// Padding belongs to a span only between two of its bytes.
fn covers(span: &Range<usize>, cell: &Cell) -> bool {
    cell.source.start < span.end && span.start < cell.source.end
}

fn is_blank(cell: &Cell) -> bool {
    matches!(cell.shows, Shows::Char(' ') | Shows::Hidden('\r' | '\n'))
}
