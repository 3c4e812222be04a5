//! Where each column stands, for the width that the list has.

use egui::{Rangef, Rect, ScrollArea, Ui, UiBuilder, scroll_area::ScrollBarVisibility, vec2};

use super::table::{Column, Shown, Table, WIDTHS};
use crate::ui::theme::ROW_HEIGHT;

/// Before the first column, and after each.
pub const EDGE: f32 = 12.0;
pub const SPACE: f32 = 10.0;
pub const LINE_HEIGHT: f32 = 20.0;
/// In a narrower list, each capture takes several lines and the columns have no headings.
const LEAST_TABLE_WIDTH: f32 = 560.0;
/// Columns of text give up this much of their width before the list scrolls sideways.
const MOST_SQUEEZE: f32 = 0.3;
/// Then Checks gives up this much, and shows icons for words.
const CHECKS_GIVE: f32 = 56.0;
const BAR_HEIGHT: f32 = 10.0;

#[derive(Default)]
pub struct Grid {
    /// The space of each column, with the gap after it. None while captures take several lines.
    pub spans: Vec<Rangef>,
    pub row_height: f32,
    /// The least room that a row gives to the Event column.
    pub event_room: f32,
    /// How far the columns are scrolled sideways.
    offset: f32,
}

impl Grid {
    /// Fits the columns to the space left in `ui`, and gives the part of it that is theirs.
    pub fn fit(&mut self, ui: &mut Ui, table: &Table, has_dates: bool) -> Rect {
        let area = ui.available_rect_before_wrap();
        self.spans.clear();
        if area.width() < LEAST_TABLE_WIDTH {
            let lines = super::row::stacked_lines(table);
            self.row_height = ROW_HEIGHT + (lines.len() - 1) as f32 * LINE_HEIGHT;
            self.event_room =
                (area.width() - 2.0 * EDGE) * (1.0 - super::row::CHECKS_SHARE) - SPACE;
            return area;
        }
        self.row_height = ROW_HEIGHT;
        let widths = widths(table, area.width() - EDGE, has_dates);
        let total = EDGE + widths.iter().sum::<f32>();
        let mut rows = area;
        if total > area.width() + 0.5 {
            rows.max.y -= BAR_HEIGHT;
            self.scroll_sideways(ui, area, total);
        } else {
            self.offset = 0.0;
        }
        let mut x = area.left() + EDGE - self.offset;
        for (shown, width) in table.columns.iter().zip(widths) {
            if shown.column == Column::Event {
                self.event_room = width - SPACE - 1.0;
            }
            self.spans.push(Rangef::new(x.round(), (x + width).round()));
            x += width;
        }
        rows
    }

    pub fn is_stacked(&self) -> bool {
        self.spans.is_empty()
    }

    pub fn reveal_last(&mut self) {
        self.offset = f32::MAX;
    }

    fn scroll_sideways(&mut self, ui: &mut Ui, area: Rect, total: f32) {
        if ui.rect_contains_pointer(area) {
            self.offset -= ui.input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta.x));
        }
        let mut foot =
            ui.new_child(UiBuilder::new().max_rect(area.with_min_y(area.bottom() - BAR_HEIGHT)));
        foot.spacing_mut().scroll.dormant_handle_opacity = 0.5;
        let bar = ScrollArea::horizontal()
            .horizontal_scroll_offset(self.offset.clamp(0.0, total - area.width()))
            .scroll_bar_visibility(ScrollBarVisibility::AlwaysVisible);
        self.offset =
            bar.show(&mut foot, |ui| ui.allocate_space(vec2(total, 1.0))).state.clamped_offset().x;
    }
}

/// Columns of text that the user has not sized share what is left over, or what is lacking.
fn widths(table: &Table, room: f32, has_dates: bool) -> Vec<f32> {
    let usual = |column: &Column| column.usual_width(has_dates);
    let widths = table
        .columns
        .iter()
        .map(|shown| shown.width.map_or(usual(&shown.column), |width| WIDTHS.clamp(width)));
    let spare = room - widths.clone().sum::<f32>();
    // Orders differ in their last letters, which a squeeze would cut.
    let adapts = table.columns.iter().map(|Shown { column, width }| {
        width.is_none() && column.stretches() && (spare > 0.0 || *column != Column::Order)
    });
    let sizes = widths.zip(adapts);
    let adapting: f32 = sizes.clone().filter(|size| size.1).map(|(width, _)| width).sum();
    let factor = 1.0 + (spare / adapting.max(1.0)).max(-MOST_SQUEEZE);
    let mut widths =
        Vec::from_iter(sizes.map(|(width, adapts)| if adapts { width * factor } else { width }));
    let lacking = widths.iter().sum::<f32>() - room;
    let is_checks = |shown: &Shown| shown.column == Column::Checks && shown.width.is_none();
    if let Some(checks) = table.columns.iter().position(is_checks) {
        widths[checks] -= lacking.clamp(0.0, CHECKS_GIVE);
    }
    widths
}
