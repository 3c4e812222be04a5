//! Which rows are in sight. The position is an offset in the text, so no count of rows is kept.

use std::ops::Range;

use egui::{Rect, Role, Sense, Ui, WidgetInfo, vec2};

use super::wrap::Wrapped;
use crate::t;
use crate::ui::theme::LINE_HEIGHT;

pub const BAR_WIDTH: f32 = 10.0;
const THUMB_LEAST_HEIGHT: f32 = 28.0;

/// How the caret is to be brought into sight.
#[derive(Clone, Copy)]
pub enum Reveal {
    Nearest,
    Middle,
}

#[derive(Default)]
pub struct View {
    pub columns: usize,
    /// How many whole rows fit.
    pub page: usize,
    /// The column that moves up and down keep to.
    pub column: Option<usize>,
    /// What an input method shows before it is committed.
    pub composing: String,
    pub reveal: Option<Reveal>,
    top: usize,
    /// The wheel's travel that has not yet made a whole row.
    travel: f32,
    /// Where in the scroll bar's thumb the pointer took hold.
    grip: f32,
}

impl View {
    pub fn wrapped<'a>(&self, text: &'a str) -> Wrapped<'a> {
        Wrapped { text, columns: self.columns }
    }

    pub fn scroll_by(&mut self, text: &str, rows: isize) {
        self.top = self.wrapped(text).row(text.floor_char_boundary(self.top), rows).start;
    }

    /// Follows the wheel, the scroll bar at the right of `area` and the caret, and gives the rows.
    pub fn rows(
        &mut self,
        ui: &Ui,
        area: Rect,
        text: &str,
        lines: usize,
        caret: usize,
    ) -> Vec<Range<usize>> {
        let (wrapped, above) = (self.wrapped(text), 1 - self.page as isize);
        let last_top = wrapped.row(text.len(), above).start;
        let wheel = ui.input(|input| input.smooth_scroll_delta.y);
        // At either end the wheel is left to whatever scrolls around the text.
        let can_move = if wheel > 0.0 { self.top > 0 } else { self.top < last_top };
        if can_move && ui.rect_contains_pointer(area) {
            ui.input_mut(|input| input.smooth_scroll_delta.y = 0.0);
            self.travel -= wheel / LINE_HEIGHT;
        }
        self.scroll_by(text, self.travel as isize);
        self.travel = self.travel.fract();
        if let Some(reveal) = self.reveal.take() {
            let nearest =
                self.top.clamp(wrapped.row(caret, above).start, wrapped.row(caret, 0).start);
            self.top = match reveal {
                Reveal::Middle if nearest != self.top => wrapped.row(caret, above / 2).start,
                _ => nearest,
            };
        }
        self.top = self.top.min(last_top);
        if last_top > 0 {
            let rows = lines.max(text.len() / self.columns).max(self.page + 1);
            let share = self.page as f32 / rows as f32;
            self.scroll_bar(ui, area.with_min_x(area.right() - BAR_WIDTH), share, last_top);
        }
        wrapped.down_from(text.floor_char_boundary(self.top)).take(self.page + 1).collect()
    }

    fn scroll_bar(&mut self, ui: &Ui, track: Rect, share: f32, last_top: usize) {
        let height = (track.height() * share).max(THUMB_LEAST_HEIGHT);
        let room = (track.height() - height).max(1.0);
        let top = track.top() + room * self.top as f32 / last_top as f32;
        let bar = ui.interact(track, ui.scope_id().with("bar"), Sense::CLICK | Sense::DRAG);
        bar.widget_info(|| WidgetInfo::labeled(Role::ScrollBar, true, t!("rows-scroll-bar")));
        if let Some(pointer) = bar.interact_pointer_pos() {
            let is_on_thumb = (top..top + height).contains(&pointer.y);
            let is_pressed = ui.input(|input| input.pointer.any_pressed());
            if is_pressed {
                self.grip = if is_on_thumb { pointer.y - top } else { height / 2.0 };
            }
            if is_pressed && !is_on_thumb || bar.drag_delta().y != 0.0 {
                let share = ((pointer.y - self.grip - track.top()) / room).clamp(0.0, 1.0);
                self.top = (share * last_top as f32) as usize;
                ui.ctx().request_repaint();
            }
        }
        let (inset, strength) =
            if bar.hovered() || bar.dragged() { (1.5, 0.9) } else { (3.0, 0.5) };
        let thumb = Rect::from_x_y_ranges(track.x_range(), top..=top + height);
        let colour = ui.visuals().weak_text_color().gamma_multiply(strength);
        ui.painter().rect_filled(thumb.shrink2(vec2(inset, 2.0)), BAR_WIDTH / 2.0, colour);
    }
}
