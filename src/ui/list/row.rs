//! Painting one capture: in columns where there is room, and else in a few lines.

use egui::{Align, Rect, Response, Ui, vec2};
use itertools::Itertools;

use super::cells::Cells;
use super::grid::{EDGE, Grid, LINE_HEIGHT, SPACE};
use super::piece::{self, Fitted, Piece};
use super::table::{Column, Table};
use crate::ui::theme::{ROW_HEIGHT, Tone, font};

/// The most of a line that the checks may take from the event.
pub const CHECKS_SHARE: f32 = 0.42;

/// Where captures take several lines: the columns of each line, each with the most of its width
/// that it may take. The first one, which may take all, gets what the others leave.
pub fn stacked_lines(table: &Table) -> Vec<Vec<(&Column, f32)>> {
    let usual = [
        vec![(&Column::Event, 1.0), (&Column::Checks, CHECKS_SHARE)],
        vec![
            (&Column::Order, 1.0),
            (&Column::Time, 0.4),
            (&Column::Amount, 0.4),
            (&Column::App, 0.33),
        ],
    ];
    let usual =
        usual.map(|line| line.into_iter().filter(|(own, _)| table.shows(own)).collect_vec());
    let others = table.columns.iter().map(|shown| &shown.column);
    let others = others.filter(|column| !Column::USUAL.contains(column)).collect_vec();
    let others = others.chunks(2).map(|pair| pair.iter().copied().zip([1.0, 0.5]).collect());
    usual.into_iter().filter(|line| !line.is_empty()).chain(others).collect()
}

pub fn paint(ui: &Ui, response: &Response, grid: &Grid, cells: &Cells) {
    let rect = response.rect;
    if grid.is_stacked() {
        let first = rect.shrink2(vec2(EDGE, 0.0)).with_max_y(rect.top() + ROW_HEIGHT);
        for (columns, down) in stacked_lines(cells.table).iter().zip(0_u16..) {
            let line = first.shrink2(vec2(0.0, (ROW_HEIGHT - LINE_HEIGHT) / 2.0));
            paint_line(
                ui,
                response,
                line.translate(vec2(0.0, f32::from(down) * LINE_HEIGHT)),
                columns,
                cells,
            );
        }
        return;
    }
    for (shown, span) in cells.table.columns.iter().zip(&grid.spans) {
        let cell = Rect::from_x_y_ranges(span.min..=span.max - SPACE, rect.y_range());
        if ui.is_rect_visible(cell) {
            let pieces = cells.pieces(&shown.column);
            let fitted = Fitted::new(ui, &pieces, cell.width());
            fitted.paint(ui, cell, shown.column.align());
            explain(response, cell, (&pieces, &fitted), || cells.remark(&shown.column));
        }
    }
}

/// The time keeps to the left and the others to the right, around the one that takes the rest.
fn paint_line(ui: &Ui, response: &Response, line: Rect, columns: &[(&Column, f32)], cells: &Cells) {
    let pieces = columns.iter().map(|(column, _)| cells.pieces(column)).collect_vec();
    let widths = pieces.iter().map(|own| Fitted::new(ui, own, f32::INFINITY).width() + SPACE);
    let is_tight = widths.sum::<f32>() - SPACE > line.width();
    let mut rest = line;
    for (&(column, share), mut pieces) in columns.iter().zip(pieces).rev() {
        pieces.retain(|piece| !(is_tight && share < 1.0 && piece.is_optional()));
        if pieces.is_empty() {
            continue;
        }
        if !Column::USUAL.contains(column) {
            pieces.insert(0, Piece::new(column.title(), font::small(), Tone::Quiet).optional());
        }
        let fitted = Fitted::new(ui, &pieces, rest.width().min(line.width() * share));
        let align = if share == 1.0 || *column == Column::Time { Align::Min } else { Align::Max };
        let taken = align.align_size_within_range(fitted.width(), rest.x_range());
        let cell = Rect::from_x_y_ranges(taken, line.y_range());
        fitted.paint(ui, cell, align);
        explain(response, cell, (&pieces, &fitted), || cells.remark(column));
        match align {
            Align::Max => rest.max.x = taken.min - SPACE,
            Align::Min | Align::Center => rest.min.x = taken.max + SPACE,
        }
    }
}

/// The tooltip of the cell under the pointer: all of it if it was cut, and its remark.
fn explain(
    row: &Response,
    cell: Rect,
    (pieces, fitted): (&[Piece], &Fitted),
    remark: impl FnOnce() -> Option<String>,
) {
    if row.hover_pos().is_some_and(|pointer| cell.contains(pointer)) {
        let whole = fitted.is_cut.then(|| piece::words(pieces));
        let text = whole.into_iter().chain(remark()).join("\n");
        if !text.is_empty() {
            row.clone().on_hover_text_at_pointer(text);
        }
    }
}
