//! The rows in sight, laid out: from offsets to pixels and back.

use std::ops::Range;
use std::sync::Arc;

use egui::emath::TSTransform;
use egui::text::{CCursor, CCursorRange, LayoutJob, TextFormat};
use egui::text_selection::accesskit_text::update_accesskit_for_text_widget;
use egui::{Align, Align2, Color32, Galley, Id, Pos2, Rect, Ui, pos2};
use itertools::Itertools;
use unicode_segmentation::UnicodeSegmentation;

use super::buffer::Selection;
use super::colour::Syntax;
use super::wrap::{self, Wrapped};
use crate::body::view::Style;
use crate::ui::body::tone_of;
use crate::ui::theme::{LINE_HEIGHT, Tone, font, palette};

/// Stands for one character that would not be seen.
const INVISIBLE: char = '¤';
/// How wide a selected line end is.
const LINE_END_WIDTH: f32 = 5.0;

pub struct Page<'a> {
    wrapped: Wrapped<'a>,
    rows: Vec<Range<usize>>,
    galley: Arc<Galley>,
    corner: Pos2,
    /// The offset of each character of the galley, then of its end.
    offsets: Vec<usize>,
}

impl<'a> Page<'a> {
    /// `composing` is shown at `caret`.
    pub fn new(
        ui: &Ui,
        corner: Pos2,
        wrapped: Wrapped<'a>,
        rows: Vec<Range<usize>>,
        syntax: Syntax,
        (caret, composing): (usize, &str),
    ) -> Self {
        let (text, span) = (wrapped.text, span_of(&rows));
        let styles = syntax.styles(text, span.clone());
        // An offset, a character and a style; none for what is being composed.
        let mut cells = Vec::new();
        for row in &rows {
            let own = text[row.clone()].char_indices().map(|(at, character)| {
                let at = row.start + at;
                if is_invisible(character) {
                    (at, INVISIBLE, Style::Hidden)
                } else {
                    (at, character, styles[at - span.start])
                }
            });
            for (at, character, style) in own.chain([(row.end, '\n', Style::Plain)]) {
                if at == caret && !(at == row.end && wrapped.goes_on(at)) {
                    cells.extend(composing.chars().map(|character| (at, character, None)));
                }
                cells.push((at, character, Some(style)));
            }
        }
        let offsets = cells.iter().map(|(at, ..)| *at).collect();
        cells.pop();
        let mut job = LayoutJob { keep_trailing_whitespace: true, ..LayoutJob::default() };
        job.append("", 0.0, format(ui, Some(Style::Plain)));
        for (style, run) in &cells.into_iter().chunk_by(|(.., style)| *style) {
            let run = String::from_iter(run.map(|(_, character, _)| character));
            job.append(&run, 0.0, format(ui, style));
        }
        Self { galley: ui.painter().layout_job(job), wrapped, rows, corner, offsets }
    }

    pub fn span(&self) -> Range<usize> {
        span_of(&self.rows)
    }

    /// After what is being composed, and at the start of a row rather than the end of the last.
    fn cursor(&self, at: usize) -> CCursor {
        CCursor::new(self.offsets.partition_point(|offset| *offset <= at).saturating_sub(1))
    }

    /// The caret's place at this offset, if that is in sight.
    pub fn place(&self, at: usize) -> Option<Rect> {
        let span = self.span();
        let place =
            || self.galley.pos_from_cursor(self.cursor(at)).translate(self.corner.to_vec2());
        (span.start <= at && at <= span.end).then(place)
    }

    /// The nearest place for the caret.
    pub fn offset_at(&self, pointer: Pos2) -> usize {
        let mut inside = pointer - self.corner;
        inside.y = inside.y.min(self.galley.size().y - 1.0).max(1.0);
        let cursor = self.galley.cursor_from_pos(inside);
        let Some(row) = self.rows.get(self.galley.layout_from_cursor(cursor).row) else { return 0 };
        let at = self.offsets.get(cursor.index.0).map_or(row.end, |at| *at);
        let starts = self.wrapped.text[row.clone()].grapheme_indices(true);
        let start = starts.map(|(start, _)| row.start + start).find(|start| *start >= at);
        start.unwrap_or_else(|| self.wrapped.last_place(row))
    }

    /// Paints behind a part of the text.
    pub fn fill(&self, ui: &Ui, span: &Range<usize>, colour: Color32) {
        let first = self.rows.partition_point(|row| row.end < span.start);
        let rows = self.rows.iter().zip(&self.galley.rows).skip(first);
        for (row, placed) in rows.take_while(|(row, _)| row.start < span.end) {
            let whole = placed.rect().translate(self.corner.to_vec2());
            let x = |at| match self.place(at) {
                Some(place) if at < row.end => place.left(),
                _ => whole.right(),
            };
            let has_end = span.end > row.end && !self.wrapped.goes_on(row.end);
            let left = x(span.start.max(row.start));
            let right = x(span.end) + if has_end { LINE_END_WIDTH } else { 0.0 };
            ui.painter().rect_filled(
                Rect::from_x_y_ranges(left..=right, whole.y_range()),
                2,
                colour,
            );
        }
    }

    /// The text, and the lines' numbers, which end at `numbers_right`.
    pub fn paint(&self, ui: &Ui, numbers_right: f32, caret: usize) {
        let (text, colours) = (self.wrapped.text, palette(ui));
        let current = wrap::line_start(text, caret);
        let mut number = wrap::line_number(text, self.span().start);
        for (row, placed) in self.rows.iter().zip(&self.galley.rows) {
            if row.start == 0 || text.as_bytes()[row.start - 1] == b'\n' {
                let place = pos2(numbers_right, self.corner.y + placed.rect().center().y);
                let colour = if row.start == current { colours.text } else { colours.hint };
                ui.painter().text(place, Align2::RIGHT_CENTER, number, font::mono(), colour);
            }
            number += usize::from(!self.wrapped.goes_on(row.end));
        }
        ui.painter().galley(self.corner, self.galley.clone(), colours.text);
    }

    /// Gives a screen reader the rows in sight, and the selection in them.
    pub fn describe(&self, ui: &Ui, id: Id, selection: Selection) {
        let cursors =
            CCursorRange::two(self.cursor(selection.anchor), self.cursor(selection.caret));
        let shift = TSTransform::from_translation(self.corner.to_vec2());
        update_accesskit_for_text_widget(ui.ctx(), id, Some(cursors), shift, &self.galley);
    }
}

fn span_of(rows: &[Range<usize>]) -> Range<usize> {
    rows.first().zip(rows.last()).map_or(0..0, |(first, last)| first.start..last.end)
}

/// The joiner and the variation selectors are left alone, as emoji are made with them.
fn is_invisible(character: char) -> bool {
    let is_blank = character.is_control() || character.is_whitespace();
    is_blank && !matches!(character, ' ' | '\t' | '\u{3000}')
        || matches!(character, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
}

fn format(ui: &Ui, style: Option<Style>) -> TextFormat {
    let colour = style.map_or(Tone::Plain, tone_of).color(ui);
    TextFormat {
        line_height: Some(LINE_HEIGHT),
        valign: Align::Center,
        underline: (if style.is_none() { 1.0 } else { 0.0 }, colour).into(),
        ..TextFormat::simple(font::mono(), colour)
    }
}
