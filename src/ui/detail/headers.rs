//! A table of headers, with those that a verdict rests on highlighted where they stand.

use egui::{Align, Frame, Label, Layout, Margin, RichText, Shape, Ui};

use crate::body::view::one_line;
use crate::ui::theme::{LINE_HEIGHT, Tone, font};
use crate::ui::verdict::Look;
use crate::ui::widgets;

/// A longer value is cut in the table; the Copy button gives every byte.
const MOST_CHARACTERS: usize = 2_000;
/// The raw head shows any beyond these.
pub const MOST_ROWS: usize = 100;

pub struct HeaderRow {
    name: String,
    value: String,
    remarks: Vec<Look>,
}

impl HeaderRow {
    pub fn new(name: &str, value: &[u8]) -> Self {
        let name = one_line(name.as_bytes(), 200);
        Self { name, value: one_line(value, MOST_CHARACTERS), remarks: Vec::new() }
    }

    pub fn remark(&mut self, look: Look) {
        self.remarks.push(look);
    }
}

pub fn show(ui: &mut Ui, rows: &[HeaderRow]) {
    let letter = ui.fonts_mut(|fonts| fonts.glyph_width(&font::mono(), '0'));
    let longest = rows.iter().map(|row| row.name.len()).max().unwrap_or(0);
    let name_width = ((longest + 1) as f32 * letter).min(ui.available_width() * 0.38);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.spacing_mut().interact_size.y = LINE_HEIGHT - 3.0;
        for row in rows {
            let ground = ui.painter().add(Shape::Noop);
            let frame = Frame::new().inner_margin(Margin::symmetric(8, 2));
            let rect = frame.show(ui, |ui| row.show(ui, name_width)).response.rect;
            if let Some(remark) = row.remarks.iter().max_by_key(|look| look.loud) {
                let wash = remark.tone.wash(ui).gamma_multiply(if remark.loud { 1.0 } else { 0.5 });
                ui.painter().set(ground, Shape::rect_filled(rect, 4, wash));
            }
        }
    });
}

impl HeaderRow {
    fn show(&self, ui: &mut Ui, name_width: f32) {
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(name_width);
                widgets::mono(ui, Tone::Quiet, &self.name);
            });
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                for remark in self.remarks.iter().rev() {
                    let text = RichText::new(remark.text()).font(font::small());
                    ui.add(Label::new(text.color(remark.tone.color(ui))).selectable(false));
                }
                ui.with_layout(Layout::top_down(Align::Min), |ui| {
                    widgets::code(ui, Tone::Plain, &self.value)
                });
            });
        });
    }
}
