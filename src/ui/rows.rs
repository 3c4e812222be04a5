//! The virtual list behind the request list and the body view.
//!
//! The position is a whole row and a part of one, never a pixel offset: an `f32` offset cannot
//! tell neighbouring pixels apart a million rows down.

use std::ops::Range;

use egui::{Key, Modifiers, Rect, Role, Sense, Ui, UiBuilder, Vec2, WidgetInfo, pos2, vec2};

use crate::t;

const THUMB_LEAST_HEIGHT: f32 = 28.0;

#[derive(Clone, Copy, Debug)]
enum ScrollRequest {
    Reveal(usize),
    Center(usize),
}

#[derive(Clone, Debug, Default)]
pub struct Rows {
    top: usize,
    /// How much of the top row is scrolled out of sight, from 0 to 1.
    part: f64,
    /// How many rows fit, and how many there are, as of the last frame.
    page: f64,
    count: usize,
    /// Granted in the next frame, when the height is known.
    scroll_request: Option<ScrollRequest>,
    /// Where in the scroll bar's thumb the pointer took hold.
    grip: f32,
}

impl Rows {
    /// The width beside the rows that the scroll bar may cover.
    pub(crate) const BAR_WIDTH: f32 = 10.0;

    /// Fills the available space, and calls `row` for each row in sight with its index and place.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        count: usize,
        row_height: f32,
        mut row: impl FnMut(&mut Ui, usize, Rect),
    ) {
        let area = ui.available_rect_before_wrap();
        ui.advance_cursor_after_rect(area);
        self.count = count;
        self.page = f64::from(area.height().max(0.0) / row_height);
        self.grant_wish();
        self.follow_wheel(ui, area, row_height);

        let clip = area.intersect(ui.clip_rect());
        let first_top = area.top() - (self.part as f32 * row_height).round();
        for (place, index) in self.visible().enumerate() {
            let corner = pos2(area.left(), first_top + place as f32 * row_height);
            let rect = Rect::from_min_size(corner, vec2(area.width(), row_height));
            let mut row_ui = ui.new_child(
                UiBuilder::new().scope_id(ui.scope_id().with(("row", index))).max_rect(rect),
            );
            row_ui.set_clip_rect(clip);
            row(&mut row_ui, index, rect);
        }
        // Last, so that it lies above the rows and takes the pointer from them.
        self.scroll_bar(ui, area);
    }

    /// The rows that are at least partly in sight.
    pub(crate) fn visible(&self) -> Range<usize> {
        self.top.min(self.count)
            ..(self.top + (self.part + self.page).ceil() as usize).min(self.count)
    }

    pub(crate) fn is_at_top(&self) -> bool {
        self.top == 0 && self.part == 0.0
    }

    /// Scrolls no further than it takes to show the whole row.
    pub(crate) fn reveal(&mut self, row: usize) {
        self.scroll_request = Some(ScrollRequest::Reveal(row));
    }

    /// Brings the row to the middle, unless it is in sight already.
    pub fn center(&mut self, row: usize) {
        self.scroll_request = Some(ScrollRequest::Center(row));
    }

    pub fn set_top(&mut self, row: usize) {
        self.top = row;
        self.part = 0.0;
        self.scroll_request = None;
    }

    /// Keeps the same rows in sight when `count` new ones come before them.
    pub fn insert_above(&mut self, count: usize) {
        self.top += count;
        self.count += count;
        if let Some(ScrollRequest::Reveal(row) | ScrollRequest::Center(row)) =
            &mut self.scroll_request
        {
            *row += count;
        }
    }

    /// Moves the view down by a number of rows, or up if it is negative.
    pub fn scroll_by(&mut self, rows: f64) {
        self.move_to(self.position() + rows);
    }

    /// Takes the arrow, page, Home and End keys, and gives the row that they lead to from `current`.
    pub fn step(&mut self, ui: &Ui, current: Option<usize>) -> Option<usize> {
        let last = self.count.checked_sub(1)?;
        let moved = self.keyed_distance(ui)?;
        let row = match current {
            Some(row) => row.saturating_add_signed(moved),
            None if moved.unsigned_abs() >= self.count => 0_usize.saturating_add_signed(moved),
            None => self.top,
        };
        self.reveal(row.min(last));
        Some(row.min(last))
    }

    /// Takes the same keys to move the view, for a list with no current row.
    pub(crate) fn scroll_by_keys(&mut self, ui: &Ui) {
        if let Some(moved) = self.keyed_distance(ui) {
            self.scroll_by(moved as f64);
        }
    }

    fn keyed_distance(&self, ui: &Ui) -> Option<isize> {
        let (page, all) = ((self.page as isize - 1).max(1), self.count as isize);
        let keys = [
            (Key::ArrowUp, -1),
            (Key::ArrowDown, 1),
            (Key::PageUp, -page),
            (Key::PageDown, page),
            (Key::Home, -all),
            (Key::End, all),
        ];
        // A Mac's keyboard has no Home and End.
        let ends = [(Key::ArrowUp, -all), (Key::ArrowDown, all)];
        let ends = ends.into_iter().filter(|_| ui.ctx().os().is_mac());
        let keys = keys.into_iter().map(|keyed| (Modifiers::NONE, keyed));
        let keys = keys.chain(ends.map(|keyed| (Modifiers::COMMAND, keyed)));
        let presses = keys.filter_map(|(held, (key, distance))| {
            let count = ui.input_mut(|input| input.count_and_consume_key(held, key));
            (count > 0).then_some(distance * count as isize)
        });
        presses.reduce(|sum, distance| sum + distance)
    }

    fn position(&self) -> f64 {
        self.top as f64 + self.part
    }

    fn last_position(&self) -> f64 {
        (self.count as f64 - self.page).max(0.0)
    }

    fn move_to(&mut self, position: f64) {
        let position = position.clamp(0.0, self.last_position());
        self.top = position as usize;
        self.part = position.fract();
    }

    fn grant_wish(&mut self) {
        let now = self.position();
        let nearest = |row: usize| now.max(row as f64 + 1.0 - self.page).min(row as f64);
        let position = match self.scroll_request.take() {
            Some(ScrollRequest::Center(row)) if nearest(row) != now => {
                (row as f64 - self.page / 2.0).ceil()
            }
            Some(ScrollRequest::Reveal(row)) => nearest(row),
            _ => now,
        };
        self.move_to(position);
    }

    fn follow_wheel(&mut self, ui: &Ui, area: Rect, row_height: f32) {
        if ui.rect_contains_pointer(area) {
            let before = self.position();
            self.scroll_by(f64::from(-ui.input(|input| input.smooth_scroll_delta.y) / row_height));
            // At either end the wheel is left to whatever scrolls around the list.
            if self.position() != before {
                ui.input_mut(|input| input.smooth_scroll_delta.y = 0.0);
            }
        }
    }

    fn scroll_bar(&mut self, ui: &Ui, area: Rect) {
        let track = area.with_min_x(area.right() - Self::BAR_WIDTH);
        let height =
            (track.height() * (self.page / self.count as f64) as f32).max(THUMB_LEAST_HEIGHT);
        let travel = track.height() - height;
        if self.last_position() == 0.0 || travel <= 0.0 {
            return;
        }
        let top = track.top() + travel * (self.position() / self.last_position()) as f32;
        let response =
            ui.interact(track, ui.scope_id().with("rows-bar"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::ScrollBar, true, t!("rows-scroll-bar")));
        if let Some(pointer) = response.interact_pointer_pos() {
            let (pressed, moved) = ui
                .input(|input| (input.pointer.any_pressed(), input.pointer.delta() != Vec2::ZERO));
            let on_thumb = (top..top + height).contains(&pointer.y);
            if pressed {
                self.grip = if on_thumb { pointer.y - top } else { height / 2.0 };
            }
            // One pixel may be a thousand rows, so merely holding the thumb must not move it.
            if if pressed { !on_thumb } else { moved } {
                self.move_to(
                    f64::from((pointer.y - self.grip - track.top()) / travel)
                        * self.last_position(),
                );
                ui.ctx().request_repaint();
            }
        }
        let is_active = response.hovered() || response.dragged();
        let thumb = Rect::from_x_y_ranges(track.x_range(), top..=top + height)
            .shrink2(vec2(if is_active { 1.5 } else { 3.0 }, 2.0));
        let colour =
            ui.visuals().weak_text_color().gamma_multiply(if is_active { 0.9 } else { 0.5 });
        ui.painter().rect_filled(thumb, thumb.width() / 2.0, colour);
    }
}
