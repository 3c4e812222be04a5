//! Drawing the list, and following the pointer and the keys in it.

use egui::{Id, Key, Modifiers, Rect, Response, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2};
use itertools::Itertools;

use super::cells::Cells;
use super::heading::Heading;
use super::lines::{Group, Line};
use super::piece::Fitted;
use super::selection::SelectedRows;
use super::{Column, List, Table, row};
use crate::model::CaptureId;
use crate::ui::commands::{self, Command, CommandState};
use crate::ui::context::AppContext;
use crate::ui::theme::{CONTROL_HEIGHT, ROW_HEIGHT, palette};
use crate::ui::{verdict, widgets};

impl List {
    /// `has_keys` says that nothing else wants the arrow keys. True when the user chose a row.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        (table, now): (&Table, &CommandState),
        has_keys: bool,
    ) -> bool {
        if has_keys {
            self.follow_keys(ui);
        }
        let lines = self.lines_at(self.rows.visible());
        let times =
            lines.iter().filter_map(|line| Some(self.sight.row(line.capture())?.received_at));
        self.has_dates |= times.min().is_some_and(|oldest| verdict::clock(oldest).contains(' '));
        let rows = lines.iter().filter_map(|line| self.sight.row(line.capture()));
        let widths = rows.filter(|row| row.provider.is_some()).map(|row| {
            let (sight, config) = (&self.sight, &*context.config);
            let pieces =
                Cells { row, sight, config, table, names_provider: true }.pieces(&Column::Event);
            Fitted::new(ui, &pieces, f32::INFINITY).width()
        });
        self.widest_event = widths.fold(self.widest_event, f32::max);
        ui.spacing_mut().item_spacing.y = 0.0;
        let (rect, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), CONTROL_HEIGHT), Sense::hover());
        if let Some(error) = self.error() {
            egui::Frame::new().inner_margin(12).show(ui, |ui| widgets::error(ui, error));
        }
        let area = self.grid.fit(ui, table, self.has_dates);
        let rows = &mut ui.new_child(UiBuilder::new().max_rect(area));
        // The button for what is held must stay while the pointer goes up to it.
        let is_on_its_way = self.waiting() > 0 && ui.rect_contains_pointer(rect);
        self.pointed_at = self.show_rows(rows, context, table, now) || is_on_its_way;
        // In a sorted list, arrivals have no one end at which to wait for a scroll.
        let is_scrolled = !self.rows.is_at_top() && self.arranger.lines().is_none();
        let newest = self.held_at.or(self.feed.ids().front().copied());
        self.held_at = newest.filter(|_| self.pointed_at || is_scrolled);

        let heading = Heading { rect, table, grid: &self.grid, now };
        let free = heading.show(ui, context);
        if let Some((done, total @ 1..)) = self.sorting() {
            let right = rect.left() + rect.width() * done as f32 / total as f32;
            ui.painter().hline(rect.left()..=right, rect.bottom() - 1.0, (2.0, palette(ui).link));
        }
        if self.waiting() > 0 && heading.offers_new(ui, free, self.waiting()) {
            self.show_newest();
        }
        std::mem::take(&mut self.picked)
    }

    /// True while the pointer or a menu is on a row.
    fn show_rows(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        table: &Table,
        now: &CommandState,
    ) -> bool {
        let (mut rows, mut responses) = (std::mem::take(&mut self.rows), Vec::new());
        let (area, mut is_drawn) = (ui.available_rect_before_wrap(), false);
        // `Rows` knows one height, and a heading may be lower. So it places only the top row.
        rows.show(ui, self.row_count(), self.grid.row_height, |ui, top, rect| {
            if !std::mem::replace(&mut is_drawn, true) {
                let hidden = (area.top() - rect.top()) / rect.height();
                responses = self.draw_from(ui, area, (top, hidden), table, context);
            }
        });
        self.rows = rows;
        let mut pointed_at = false;
        for (line, response) in responses {
            self.follow_clicks(ui, context, line, &response);
            let menu = response.context_menu(|ui| commands::selection_menu(ui, context, now));
            pointed_at |= response.contains_pointer() || menu.is_some();
        }
        pointed_at
    }

    /// Fills `area` from the row `top`, of which the part `hidden` is scrolled out of sight.
    fn draw_from(
        &self,
        ui: &Ui,
        area: Rect,
        (top, hidden): (usize, f32),
        table: &Table,
        context: &AppContext,
    ) -> Vec<(Line, Response)> {
        let (mut y, mut is_after_group, mut responses) = (area.top(), false, Vec::new());
        for index in top.. {
            let Some(line) = self.line(index).filter(|_| y < area.bottom()) else { break };
            let is_heading = matches!(line, Line::Group(_));
            let height = if is_heading { ROW_HEIGHT } else { self.grid.row_height };
            if index == top {
                y -= (hidden * height).round();
            }
            let rect = Rect::from_x_y_ranges(area.x_range(), y..=y + height);
            let response = match line {
                Line::Capture { id, is_member } => {
                    self.capture_row(ui, rect, (id, is_member), table, context)
                }
                Line::Group(group) => self.group_row(ui, rect, index, group),
            };
            let is_alone = matches!(line, Line::Capture { is_member: false, .. });
            if is_alone && is_after_group {
                ui.painter().hline(rect.x_range(), y, (2.0, palette(ui).border));
            }
            responses.push((line, response));
            (y, is_after_group) = (y + height, !is_alone);
        }
        responses
    }

    fn capture_row(
        &self,
        ui: &Ui,
        rect: Rect,
        (id, is_member): (CaptureId, bool),
        table: &Table,
        context: &AppContext,
    ) -> Response {
        let response = ui.interact(rect, Id::unique(("request", id)), Sense::CLICK);
        let selected = self.selection.contains(id);
        paint_ground(ui, &response, selected, self.current() == Some(id));
        if is_member {
            ui.painter().vline(rect.left() + 5.5, rect.y_range(), (1.0, palette(ui).border));
        }
        if let Some(row) = self.sight.row(id) {
            let names_provider =
                self.widest_event <= self.grid.event_room && !table.shows(&Column::Provider);
            let cells =
                Cells { row, sight: &self.sight, config: &context.config, table, names_provider };
            row::paint(ui, &response, &self.grid, &cells);
            response
                .widget_info(|| WidgetInfo::selected(Role::Row, true, selected, cells.spoken()));
        }
        response
    }

    fn group_row(&self, ui: &Ui, rect: Rect, index: usize, group: Group) -> Response {
        let response = ui.interact(rect, Id::unique(("group", group.key)), Sense::CLICK);
        let is_current = self.current().and_then(|id| self.row_of(id)) == Some(index);
        let selected = is_current || (group.is_folded && self.selection.contains(group.first));
        ui.painter().rect_filled(rect, 0, palette(ui).panel);
        paint_ground(ui, &response, selected, is_current);
        if let Some(digest) = self.sight.digest(group) {
            digest.paint(ui, rect, group);
            response.widget_info(|| {
                WidgetInfo::selected(Role::Row, true, selected, digest.spoken(group))
            });
        }
        response
    }

    fn follow_clicks(&mut self, ui: &Ui, context: &mut AppContext, line: Line, row: &Response) {
        if !row.clicked() && !row.secondary_clicked() {
            return;
        }
        let modifiers = ui.input(|input| input.modifiers);
        match line {
            Line::Group(group) if row.clicked() => self.arranger.fold(group, !group.is_folded),
            Line::Group(group) => {
                let members = self.arranger.lines().map_or(&[][..], |lines| lines.members(group));
                self.selection = SelectedRows::only(group.first);
                self.selection.span(members.iter().copied().sorted().collect(), Some(group.first));
                self.picked = true;
            }
            Line::Capture { id, .. } if row.clicked() || !self.selection.contains(id) => {
                self.pick(id, modifiers);
                if row.double_clicked() && modifiers.is_none() {
                    context.run(Command::Edit);
                }
            }
            Line::Capture { .. } => {}
        }
        ui.memory_mut(|memory| memory.stop_text_input());
        ui.ctx().request_repaint();
    }

    fn follow_keys(&mut self, ui: &Ui) {
        self.fold_by_keys(ui);
        let place = self.current().and_then(|id| self.row_of(id));
        let Some(mut next) = self.rows.step(ui, place) else { return };
        // An open heading is no stop: upwards it is passed, and else its first capture is taken.
        if let Some(Line::Group(Group { is_folded: false, .. })) = self.line(next) {
            next = if place > Some(next) && next > 0 { next - 1 } else { next + 1 };
            self.rows.reveal(if next == 1 { 0 } else { next });
        }
        if let Some(line) = self.line(next) {
            let shift = ui.input(|input| input.modifiers.shift);
            self.pick(line.capture(), if shift { Modifiers::SHIFT } else { Modifiers::NONE });
            ui.ctx().request_repaint();
        }
        if place == Some(0) && next == 0 {
            self.show_newest();
        }
    }

    fn fold_by_keys(&mut self, ui: &Ui) {
        for (key, folds) in [(Key::ArrowLeft, true), (Key::ArrowRight, false)] {
            if ui.input(|input| input.key_pressed(key))
                && let Some((lines, id)) = self.arranger.lines().zip(self.current())
                && let Some(group) = lines.group_of(id)
            {
                self.arranger.fold(group, folds);
                ui.ctx().request_repaint();
            }
        }
    }

    fn pick(&mut self, id: CaptureId, modifiers: Modifiers) {
        self.picked = true;
        self.wanted = None;
        let anchor = self.selection.anchor().filter(|anchor| self.is_listed(*anchor));
        let range = anchor.filter(|_| modifiers.shift).and_then(|anchor| self.between(anchor, id));
        match range {
            Some(range) => self.selection.span(range, Some(id)),
            None if anchor.is_some() && modifiers.command => self.selection.toggle(id),
            None => self.selection = SelectedRows::only(id),
        }
    }

    /// The captures from one row to another, oldest first. A folded group counts whole.
    fn between(&self, one: CaptureId, other: CaptureId) -> Option<Vec<CaptureId>> {
        let Some(lines) = self.arranger.lines() else {
            let (from, to) = (self.feed.place(one)?, self.feed.place(other)?);
            return Some(
                self.feed.ids().range(from.min(to)..=from.max(to)).rev().copied().collect(),
            );
        };
        let places = |id| match lines.get(lines.row_of(id)?)? {
            Line::Group(group) => lines.place(group.first).map(|start| start..start + group.size),
            Line::Capture { .. } => lines.place(id).map(|place| place..place + 1),
        };
        let (one, other) = (places(one)?, places(other)?);
        let range = &lines.ids[one.start.min(other.start)..one.end.max(other.end)];
        Some(range.iter().copied().sorted_unstable().collect())
    }
}

fn paint_ground(ui: &Ui, row: &Response, selected: bool, current: bool) {
    let (colors, rect) = (palette(ui), row.rect);
    if selected || row.hovered() {
        ui.painter().rect_filled(rect, 0, if selected { colors.selected } else { colors.hover });
    }
    if current {
        ui.painter().rect_filled(rect.with_max_x(rect.left() + 2.0), 0, colors.link);
    }
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, (1.0, colors.line.gamma_multiply(0.5)));
}
