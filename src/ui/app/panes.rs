//! The sidebar, the list and the detail pane, side by side.

use egui::{
    CursorIcon, Frame, Id, Margin, Rangef, Rect, Role, ScrollArea, Sense, Ui, UiBuilder, WidgetInfo,
};

use super::{App, saved_list, sidebar};
use crate::t;
use crate::ui::commands::CommandState;
use crate::ui::theme::{PANE_MARGIN, palette};
use crate::ui::widgets;

const SIDEBAR_WIDTHS: Rangef = Rangef { min: 150.0, max: 360.0 };
const LEAST_LIST_WIDTH: f32 = 260.0;
const LEAST_DETAIL_WIDTH: f32 = 440.0;
/// What the detail pane and the editor get while the list can spare it.
const GOOD_DETAIL_WIDTH: f32 = 496.0;
const GOOD_EDITOR_WIDTH: f32 = 540.0;
const LEAST_EDITOR_HEIGHT: f32 = 380.0;
/// A lower detail pane gives its margins above and below to the body.
const ROOMY_HEIGHT: f32 = 640.0;

impl App {
    pub(super) fn panes(&mut self, ui: &mut Ui, now: &CommandState, has_keys: bool) {
        let mut rest = ui.available_rect_before_wrap();
        let spare = rest.width() - LEAST_LIST_WIDTH - LEAST_DETAIL_WIDTH;
        let mut edge = None;
        self.toast_area = rest;
        if self.layout.has_sidebar && spare >= SIDEBAR_WIDTHS.min {
            let width = SIDEBAR_WIDTHS.clamp(self.layout.sidebar_width.min(spare));
            let side;
            (side, rest) = rest.split_left_right_at_x(rest.left() + width);
            ui.painter().rect_filled(side, 0, palette(ui).panel);
            self.sidebar(&mut pane(ui, "sidebar", side));
            edge = Some(side);
            if self.saved.count() > 0 {
                // Their results stand at the sidebar's foot.
                self.toast_area = rest;
            }
        } else if !self.layout.view.is_empty() {
            // Nothing may narrow the list unseen.
            self.filter.text = self.whole_filter() + " ";
            self.layout.view.clear();
        }
        if !self.history.is_read() {
            // Neither the welcome nor the list may flash by before it is known which is due.
        } else if self.history.now.counts.total() > 0 || self.history.error.is_some() {
            self.list_and_detail(ui, rest, now, has_keys);
        } else if self.editor.is_open() {
            self.detail_pane(&mut pane(ui, "detail", rest), now);
        } else if self.shows_new_events() {
            let area = rest.shrink(PANE_MARGIN.into());
            self.sent_events.show_all(&mut pane(ui, "sent", area), &mut self.context);
        } else {
            self.welcome.show(&mut pane(ui, "welcome", rest), &mut self.context, now);
        }
        if let Some(width) = edge.and_then(|side| divider(ui, side, t!("pane-resize-sidebar"))) {
            self.layout.sidebar_width = SIDEBAR_WIDTHS.clamp(width);
        }
    }

    fn list_and_detail(&mut self, ui: &mut Ui, area: Rect, now: &CommandState, has_keys: bool) {
        let least = if self.editor.is_open() { GOOD_EDITOR_WIDTH } else { GOOD_DETAIL_WIDTH };
        let width = (area.width() * self.layout.list_share).min(area.width() - least);
        let (list, detail) =
            area.split_left_right_at_x(area.left() + width.max(LEAST_LIST_WIDTH).round());
        self.toast_area.max.x = list.right();
        self.list_pane(&mut pane(ui, "list", list), now, has_keys);
        self.detail_pane(&mut pane(ui, "detail", detail), now);
        if let Some(width) = divider(ui, list, t!("pane-resize-list")) {
            self.layout.list_share = (width / area.width()).clamp(0.0, 1.0);
        }
    }

    fn sidebar(&mut self, ui: &mut Ui) {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            Frame::new().inner_margin(Margin::symmetric(8, 4)).show(ui, |ui| {
                let (counts, layout) = ((&self.history.now.counts, &self.views), &self.layout);
                sidebar::show(ui, &mut self.context, counts, &layout.views, &layout.view);
                saved_list::show(ui, &mut self.context, &self.saved);
            });
        });
    }

    /// It scrolls as a whole only where it is too low for its parts to scroll by themselves.
    fn detail_pane(&mut self, ui: &mut Ui, now: &CommandState) {
        let has_draft = self.list.current().is_some_and(|id| self.editor.has_draft(id));
        let margin = Margin::symmetric(
            PANE_MARGIN,
            if ui.available_height() < ROOMY_HEIGHT { 6 } else { PANE_MARGIN },
        );
        let contents = |ui: &mut Ui| {
            if self.editor.is_open() {
                widgets::rest(ui, LEAST_EDITOR_HEIGHT, |ui| self.editor.show(ui, &mut self.context))
            } else {
                self.detail.show(ui, &mut self.context, now, has_draft)
            }
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            Frame::new().inner_margin(margin).show(ui, contents);
        });
    }
}

fn pane(ui: &mut Ui, name: &str, rect: Rect) -> Ui {
    let mut pane =
        ui.new_child(UiBuilder::new().scope_id(Id::unique(("pane", name))).max_rect(rect));
    pane.set_clip_rect(rect);
    pane
}

/// The right edge of a pane. While it is dragged, it gives the width that the user wants.
fn divider(ui: &Ui, pane: Rect, name: String) -> Option<f32> {
    let grip = Rect::from_x_y_ranges(pane.right() - 1.0..=pane.right() + 5.0, pane.y_range());
    let response = ui.interact(grip, Id::unique(("divider", &name)), Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, &name));
    let is_active = response.hovered() || response.dragged();
    let color = if is_active { palette(ui).link } else { palette(ui).line };
    ui.painter().vline(pane.right() - 0.5, pane.y_range(), (1.0, color));
    let response = response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    response.interact_pointer_pos().map(|pointer| pointer.x - pane.left())
}
