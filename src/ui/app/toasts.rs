//! Short messages at the foot of the window.

use egui::{Align2, Area, Frame, Id, Label, Margin, Order, Ui};

use crate::t;
use crate::ui::theme::{CARD_RADIUS, Tone, icon};
use crate::ui::widgets::icon_button;

const LIFETIME_SECONDS: f64 = 5.0;
const MOST: usize = 4;
/// The width of a toast beside its text, with the space around it.
const CHROME_WIDTH: f32 = 104.0;

struct Toast {
    tone: Tone,
    text: String,
    /// On egui's clock. A failure has none, and waits to be read or for the next success.
    ends: Option<f64>,
}

#[derive(Default)]
pub struct Toasts(Vec<Toast>);

impl Toasts {
    pub fn add(&mut self, ctx: &egui::Context, tone: Tone, text: String) {
        self.0.retain(|toast| toast.text != text && (tone != Tone::Good || toast.ends.is_some()));
        self.0.drain(..self.0.len().saturating_sub(MOST - 1));
        let ends = (tone != Tone::Bad).then(|| ctx.time() + LIFETIME_SECONDS);
        self.0.push(Toast { tone, text, ends });
    }

    /// They keep `within`, which leaves the detail pane out, so that none covers a body.
    pub fn show(&mut self, ctx: &egui::Context, within: egui::Rect) {
        let now = ctx.time();
        self.0.retain(|toast| toast.ends.is_none_or(|ends| ends > now));
        if self.0.is_empty() {
            return;
        }
        for ends in self.0.iter().filter_map(|toast| toast.ends) {
            ctx.request_repaint_after_secs((ends - now) as f32);
        }
        let area = Area::new(Id::unique("toasts")).order(Order::Tooltip);
        let corner = within.left_bottom() + egui::vec2(12.0, -12.0);
        let width = (within.width() - CHROME_WIDTH).clamp(140.0, 320.0);
        area.pivot(Align2::LEFT_BOTTOM).fixed_pos(corner).show(ctx, |ui| {
            self.0.retain(|toast| !toast.dismissed(ui, width));
        });
    }
}

impl Toast {
    fn dismissed(&self, ui: &mut Ui, width: f32) -> bool {
        let frame = Frame::popup(ui.style()).corner_radius(CARD_RADIUS);
        let frame = frame.inner_margin(Margin { left: 12, ..Margin::same(6) });
        let shown = frame.stroke((1.0, self.tone.outline(ui))).show(ui, |ui| {
            let row = ui.horizontal_top(|ui| {
                for (width, tone, text) in
                    [(14.0, self.tone, self.tone.icon()), (width, Tone::Plain, &self.text)]
                {
                    ui.vertical(|ui| {
                        ui.set_width(width);
                        ui.spacing_mut().item_spacing.y = 0.0;
                        ui.add_space(5.0);
                        ui.add(Label::new(egui::RichText::new(text).color(tone.color(ui))).wrap());
                        ui.add_space(5.0);
                    });
                }
                icon_button(ui, icon::CROSS, t!("toast-dismiss")).clicked()
            });
            row.inner
        });
        shown.inner
    }
}
