//! A difference on screen, as the compare dialog and the editor both show it.

use std::sync::Arc;

use egui::Ui;

use crate::body::diff::Change;
use crate::body::view::{Mode, one_line};
use crate::engine::Difference;
use crate::t;
use crate::ui::body::{BodyView, Mark};
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets;

/// More changes than this are not laid out until asked for.
const PAGE_ROWS: usize = 50;
/// Narrower than this, the two bodies lie one above the other.
const SIDE_BY_SIDE_WIDTH: f32 = 600.0;

/// The sign and the colour of the old side and the new, wherever they are told apart.
pub(super) const SIDES: [(&str, Tone); 2] = [("−", Tone::Bad), ("+", Tone::Good)];

pub struct DifferenceView {
    difference: Arc<Difference>,
    headers: Table,
    fields: Table,
    bodies: [BodyView; 2],
    /// The hunk last jumped to.
    place: usize,
}

impl DifferenceView {
    /// Each body is as high as its text, up to `rows`.
    pub fn new(difference: Arc<Difference>, rows: usize) -> Self {
        let sides = [(0, t!("compare-old-body")), (1, t!("compare-new-body"))];
        // Where no field differs, the spacing does, which only the raw form shows.
        let mode = if difference.field_changes().is_empty() { Mode::Raw } else { Mode::Pretty };
        let bodies = sides.map(|(side, name)| {
            let (_, tone) = SIDES[side];
            let spans = difference.hunks.iter().map(|hunk| [&hunk.old, &hunk.new][side].clone());
            let view = BodyView::new(difference.bodies[side].clone(), false).named(name);
            let marks = spans.map(|span| Mark { span, tone }).collect();
            view.uncoloured().with_marks(marks).with_mode(Some(mode)).fitted(rows)
        });
        let (headers, fields) = Default::default();
        let mut view = Self { difference, headers, fields, bodies, place: 0 };
        view.jump(0);
        view
    }

    pub(crate) fn difference(&self) -> &Arc<Difference> {
        &self.difference
    }

    pub(crate) fn show_headers(&mut self, ui: &mut Ui) {
        if self.difference.headers.is_empty() {
            widgets::quiet(ui, t!("compare-same-headers"));
        }
        self.headers.show(ui, &self.difference.headers);
    }

    /// The changed fields, over the two bodies.
    pub(crate) fn show_body(&mut self, ui: &mut Ui) {
        self.show_fields(ui);
        self.show_bytes(ui);
    }

    fn show_fields(&mut self, ui: &mut Ui) {
        if let Some(remark) = self.difference.body_remark() {
            widgets::quiet(ui, remark);
        }
        self.fields.show(ui, self.difference.field_changes());
    }

    /// The body's fields, or its bytes where no field tells the story; then the headers.
    pub(crate) fn show_all(&mut self, ui: &mut Ui) {
        widgets::caption(ui, t!("compare-body"));
        self.show_fields(ui);
        if self.difference.field_changes().is_empty() && !self.difference.hunks.is_empty() {
            self.show_bytes(ui);
        }
        widgets::caption(ui, t!("compare-head"));
        self.show_headers(ui);
    }

    fn show_bytes(&mut self, ui: &mut Ui) {
        let count = self.difference.hunks.len();
        if count == 0 {
            return self.bodies[0].show(ui);
        }
        ui.horizontal(|ui| {
            widgets::quiet(ui, t!("compare-place", place = self.place + 1, count = count));
            ui.spacing_mut().item_spacing.x = 2.0;
            if widgets::icon_button(ui, icon::CARET_UP, t!("compare-previous")).clicked() {
                self.jump((self.place + count - 1) % count);
            }
            if widgets::icon_button(ui, icon::CARET_DOWN, t!("compare-next")).clicked() {
                self.jump((self.place + 1) % count);
            }
        });
        if ui.available_width() < SIDE_BY_SIDE_WIDTH {
            return (0..2).for_each(|side| self.show_side(ui, side));
        }
        ui.columns(2, |columns| {
            columns.iter_mut().enumerate().for_each(|(side, ui)| self.show_side(ui, side));
        });
    }

    /// A mode that is chosen on one side holds for both.
    fn show_side(&mut self, ui: &mut Ui, side: usize) {
        let before = self.bodies[side].mode();
        ui.push_id(side, |ui| ui.vertical(|ui| self.bodies[side].show(ui)));
        if let Some(mode) =
            self.bodies[side].mode().filter(|now| before.is_some_and(|before| before != *now))
        {
            self.bodies[1 - side].follow_mode(mode);
        }
    }

    fn jump(&mut self, place: usize) {
        if let Some(hunk) = self.difference.hunks.get(place) {
            self.place = place;
            self.bodies[0].reveal(hunk.old.start);
            self.bodies[1].reveal(hunk.new.start);
        }
    }
}

/// The names and excerpts of the changes shown so far.
#[derive(Default)]
struct Table(Vec<(String, [Option<String>; 2])>);

impl Table {
    fn show(&mut self, ui: &mut Ui, changes: &[Change]) {
        if changes.is_empty() {
            return;
        }
        if self.0.is_empty() {
            self.grow(changes);
        }
        widgets::well(ui, |ui| {
            for (name, values) in &self.0 {
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 2.0;
                    widgets::code(ui, Tone::Link, name);
                    for (value, (sign, tone)) in values.iter().zip(SIDES) {
                        if let Some(value) = value {
                            widgets::code(ui, tone, format!("{sign} {value}"));
                        }
                    }
                });
            }
            let left = changes.len() - self.0.len();
            if left > 0 && widgets::link(ui, t!("compare-more", count = left)).clicked() {
                self.grow(changes);
            }
        });
    }

    fn grow(&mut self, changes: &[Change]) {
        let next = changes[self.0.len()..].iter().take(PAGE_ROWS);
        self.0
            .extend(next.map(|change| (one_line(change.name.as_bytes(), 240), change.excerpts())));
    }
}
