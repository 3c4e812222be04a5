//! The line over the rows, where columns are sorted, moved, sized, hidden and added.

use egui::{
    Align, CursorIcon, Id, Layout, Rangef, Rect, Response, Role, Sense, Ui, UiBuilder, WidgetInfo,
    vec2,
};

use super::grid::{EDGE, Grid, SPACE};
use super::piece::{Fitted, Piece};
use super::table::{Column, Sort, Table, WIDTHS};
use crate::t;
use crate::ui::commands::{self, Command, CommandState};
use crate::ui::context::{Action, AppContext};
use crate::ui::theme::{CONTROL_HEIGHT, Tone, font, icon, palette};
use crate::ui::widgets::{self, Button, menu_item};

pub struct Heading<'a> {
    pub rect: Rect,
    pub table: &'a Table,
    pub grid: &'a Grid,
    pub now: &'a CommandState,
}

impl Heading<'_> {
    /// Gives the widest stretch that no title takes.
    pub fn show(&self, ui: &mut Ui, context: &mut AppContext) -> Rangef {
        let rect = self.rect;
        ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, (1.0, palette(ui).line));
        let (titles, corner) = rect.split_left_right_at_x(rect.right() - CONTROL_HEIGHT);
        let mut inner = ui.new_child(UiBuilder::new().max_rect(titles));
        inner.shrink_clip_rect(titles);
        let mut changed = self.table.clone();
        let free = if self.grid.is_stacked() {
            self.sole_title(&inner, context)
        } else {
            let places = 0..self.grid.spans.len();
            let gaps = places.clone().map(|place| self.title(&inner, context, place, &mut changed));
            let widest = gaps.max_by(|a, b| a.span().total_cmp(&b.span()));
            places.for_each(|place| self.grip(&inner, place, &mut changed));
            widest.unwrap_or(titles.x_range())
        };
        if changed != *self.table {
            context.emit(Action::Arrange(changed));
        }
        let mut corner = ui.new_child(UiBuilder::new().max_rect(corner.shrink2(vec2(0.0, 2.0))));
        corner.spacing_mut().interact_size.y = CONTROL_HEIGHT - 4.0;
        if widgets::icon_button(&mut corner, icon::PLUS, t!("command-add-column")).clicked() {
            context.run(Command::AddColumn);
        }
        free
    }

    /// Where captures take several lines, one title tells the sort and opens the menu.
    fn sole_title(&self, ui: &Ui, context: &mut AppContext) -> Rangef {
        let mut pieces = match &self.table.sort {
            Some(sort) => self.pieces(&sort.column),
            None => vec![Piece::new(t!("list-newest-first"), font::small(), Tone::Quiet)],
        };
        pieces.push(Piece::new(icon::CARET_DOWN, font::small(), Tone::Quiet));
        let cell = ui.max_rect().shrink2(vec2(EDGE, 0.0));
        let fitted = Fitted::new(ui, &pieces, cell.width());
        let rect = ui.max_rect().with_max_x(cell.left() + fitted.width() + SPACE);
        let response = ui.interact(rect, Id::unique("list-menu"), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, t!("menu-columns")));
        light(ui, &response);
        fitted.paint(ui, cell, Align::Min);
        egui::Popup::menu(&response).show(|ui| commands::columns_menu(ui, context, self.now));
        Rangef::new(rect.right(), ui.max_rect().right())
    }

    fn pieces(&self, column: &Column) -> Vec<Piece> {
        let descending = self.table.direction(column);
        let is_chosen = self.table.sort.is_some() && descending.is_some();
        let tone = if is_chosen { Tone::Plain } else { Tone::Quiet };
        let arrow = descending.map(|down| if down { icon::ARROW_DOWN } else { icon::ARROW_UP });
        let texts = [column.title()].into_iter().chain(arrow.map(str::to_owned));
        texts.map(|text| Piece::new(text, font::small(), tone)).collect()
    }

    /// Gives the part of the column's heading that stays empty.
    fn title(&self, ui: &Ui, context: &mut AppContext, place: usize, table: &mut Table) -> Rangef {
        let (column, span) = (&self.table.columns[place].column, self.grid.spans[place]);
        let cell = Rect::from_x_y_ranges(span.min..=span.max - SPACE, self.rect.y_range());
        let cell = cell.with_max_x(cell.right().min(ui.max_rect().right()));
        let area = cell.expand2(vec2(SPACE / 2.0, 0.0));
        let response = ui.interact(area, Id::unique(("column", column)), Sense::click_and_drag());
        let name = t!("column-heading", name = column.full_title());
        response.widget_info(|| WidgetInfo::labeled(Role::ColumnHeader, true, &name));
        light(ui, &response);
        let pieces = self.pieces(column);
        let fitted = Fitted::new(ui, &pieces, cell.width());
        fitted.paint(ui, cell, column.align());
        if response.clicked() {
            table.cycle_sort(column);
        }
        self.follow_drag(ui, &response, place, table);
        response.context_menu(|ui| {
            self.menu(ui, place, table);
            ui.separator();
            commands::columns_menu(ui, context, self.now);
        });
        if fitted.is_cut || column.title() != column.full_title() {
            response.on_hover_text(column.full_title());
        }
        match column.align() {
            Align::Max => Rangef::new(cell.left(), cell.right() - fitted.width()),
            Align::Min | Align::Center => Rangef::new(cell.left() + fitted.width(), cell.right()),
        }
    }

    fn follow_drag(&self, ui: &Ui, title: &Response, from: usize, table: &mut Table) {
        let is_dragged = title.dragged() || title.drag_stopped();
        let Some(pointer) = title.interact_pointer_pos().filter(|_| is_dragged) else { return };
        let spans = &self.grid.spans;
        let to = spans.partition_point(|span| span.max < pointer.x).min(spans.len() - 1);
        let edge = if to > from { spans[to].max } else { spans[to].min };
        ui.painter().vline(edge - SPACE / 2.0, self.rect.y_range(), (2.0, palette(ui).link));
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        if title.drag_stopped() {
            table.move_column(from, to);
        }
    }

    fn menu(&self, ui: &mut Ui, place: usize, table: &mut Table) {
        let (column, count) = (&self.table.columns[place].column, self.table.columns.len());
        let offers = |ui: &mut Ui, is_enabled: bool, name: String| {
            ui.add_enabled_ui(is_enabled, |ui| menu_item(ui, name, "")).inner.clicked()
        };
        ui.spacing_mut().item_spacing.y = 0.0;
        for (descending, name) in [(false, t!("column-ascending")), (true, t!("column-descending"))]
        {
            if offers(ui, true, name) {
                table.sort = Some(Sort { column: column.clone(), descending });
            }
        }
        if offers(ui, place > 0, t!("column-move-left")) {
            table.move_column(place, place - 1);
        }
        if offers(ui, place + 1 < count, t!("column-move-right")) {
            table.move_column(place, place + 1);
        }
        if offers(ui, count > 1, t!("column-hide")) {
            table.hide(place);
        }
    }

    /// The right edge of a column. A double click gives all columns their usual widths.
    fn grip(&self, ui: &Ui, place: usize, table: &mut Table) {
        let (column, span) = (&self.table.columns[place].column, self.grid.spans[place]);
        let x = span.max - SPACE / 2.0;
        let rect = Rect::from_x_y_ranges(x - 4.0..=x + 4.0, self.rect.y_range());
        let grip =
            ui.interact(rect, Id::unique(("column-edge", column)), Sense::CLICK | Sense::DRAG);
        let name = t!("column-width", name = column.full_title());
        grip.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, &name));
        if ui.rect_contains_pointer(self.rect) || grip.dragged() {
            let is_active = grip.hovered() || grip.dragged();
            let color = if is_active { palette(ui).link } else { palette(ui).border };
            ui.painter().vline(x, self.rect.y_range().shrink(6.0), (1.0, color));
        }
        let grip = grip.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        if grip.double_clicked() {
            table.columns.iter_mut().for_each(|shown| shown.width = None);
        } else if let Some(pointer) = grip.interact_pointer_pos().filter(|_| grip.dragged()) {
            // Those to the left must stop stretching, or the edge would slip from the pointer.
            for (shown, span) in table.columns.iter_mut().zip(&self.grid.spans).take(place) {
                if shown.column.stretches() {
                    shown.width = Some(span.span());
                }
            }
            table.columns[place].width = Some(WIDTHS.clamp(pointer.x + SPACE / 2.0 - span.min));
        }
    }

    /// The button for the captures that wait out of sight, in the `free` stretch between titles.
    pub fn offers_new(&self, ui: &mut Ui, free: Rangef, count: usize) -> bool {
        let place = Rect::from_x_y_ranges(free, self.rect.y_range().shrink(4.0));
        let mut ui =
            ui.new_child(UiBuilder::new().max_rect(place).layout(Layout::top_down(Align::Center)));
        ui.spacing_mut().interact_size.y = place.height();
        ui.spacing_mut().button_padding = vec2(8.0, 1.0);
        let offer = Button::new(t!("list-show-new", count = count)).icon(icon::ARROW_UP);
        offer.primary().show(&mut ui).clicked()
    }
}

fn light(ui: &Ui, title: &Response) {
    let rect = title.rect.shrink2(vec2(0.0, 1.0));
    if title.hovered() || title.dragged() {
        ui.painter().rect_filled(rect, 0, palette(ui).hover);
    }
    widgets::focus_ring(ui, title, rect);
}
