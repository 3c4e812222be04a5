//! Cards, wells, notices and progress.

use egui::{
    Frame, InnerResponse, Margin, ProgressBar, Rect, Response, RichText, Sides, StrokeKind,
    TextureHandle, TextureOptions, Ui,
};

use super::{Button, quiet, status, strong, toned};
use crate::t;
use crate::ui::theme::{APP_ICON, CARD_RADIUS, CONTROL_RADIUS, Tone, icon, palette};

fn filled<R>(ui: &mut Ui, frame: Frame, contents: impl FnOnce(&mut Ui) -> R) -> InnerResponse<R> {
    frame.corner_radius(CARD_RADIUS).inner_margin(Margin::symmetric(12, 10)).show(ui, |ui| {
        let column = ui.vertical(|ui| {
            ui.take_available_width();
            ui.spacing_mut().item_spacing.y = 6.0;
            contents(ui)
        });
        column.inner
    })
}

/// A full-width box. `Tone::Plain` gives it a neutral outline.
pub fn card<R>(ui: &mut Ui, tone: Tone, contents: impl FnOnce(&mut Ui) -> R) -> InnerResponse<R> {
    filled(ui, Frame::new().fill(palette(ui).panel).stroke((1.0, tone.outline(ui))), contents)
}

/// A full-width sunken box, for bodies and other code.
pub fn well<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> InnerResponse<R> {
    filled(ui, Frame::new().fill(palette(ui).well).stroke((1.0, palette(ui).line)), contents)
}

/// A card with a heading in the tone. `rest` adds the explanation and any buttons.
pub fn notice<R>(
    ui: &mut Ui,
    tone: Tone,
    heading: impl Into<String>,
    rest: impl FnOnce(&mut Ui) -> R,
) -> R {
    let shown = card(ui, tone, |ui| {
        status(ui, tone, tone.icon(), heading);
        rest(ui)
    });
    shown.inner
}

/// A sentence that says what went wrong, to be placed next to its cause.
pub fn error(ui: &mut Ui, message: impl ToString) {
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        toned(ui, Tone::Bad, icon::ERROR);
        let text = RichText::new(message.to_string()).color(palette(ui).bad);
        ui.add(egui::Label::new(text).wrap());
    });
}

/// What a pane shows when it has nothing: why, and what to do.
pub fn empty_state(ui: &mut Ui, icon: &str, heading: impl Into<String>, hint: impl Into<String>) {
    ui.vertical_centered(|ui| {
        ui.add_space((ui.available_height() * 0.25).clamp(16.0, 160.0));
        ui.set_max_width(ui.available_width().min(360.0));
        let glyph = RichText::new(icon).size(30.0).color(palette(ui).quiet);
        ui.add(egui::Label::new(glyph).selectable(false));
        strong(ui, heading);
        quiet(ui, hint);
    });
}

/// The outline of a painted control while it has the keyboard.
pub fn focus_ring(ui: &Ui, control: &Response, around: Rect) {
    if control.has_focus() {
        ui.painter().rect_stroke(
            around,
            CONTROL_RADIUS,
            (1.0, palette(ui).link),
            StrokeKind::Inside,
        );
    }
}

/// The program's icon.
pub fn logo(ui: &mut Ui, size: f32) {
    let id = egui::Id::unique("logo");
    let texture = ui.data(|data| data.get_temp::<TextureHandle>(id)).or_else(|| {
        let image = egui::ColorImage::from(eframe::icon_data::from_png_bytes(APP_ICON).ok()?);
        let options = TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear));
        Some(ui.ctx().load_texture("logo", image, options))
    });
    if let Some(texture) = texture {
        ui.add(egui::Image::new((texture.id(), egui::Vec2::splat(size))).alt_text("Hookloupe"));
        ui.data_mut(|data| data.insert_temp(id, texture));
    }
}

/// A row whose right side is laid out first, from the right, and whose left side takes the rest.
pub fn split<L, R>(
    ui: &mut Ui,
    left: impl FnOnce(&mut Ui) -> L,
    right: impl FnOnce(&mut Ui) -> R,
) -> (L, R) {
    Sides::new().shrink_left().truncate().show(ui, left, right)
}

/// A bar for `(done, total)`, or a spinner while the total is 0. True when Cancel was clicked.
pub fn progress(ui: &mut Ui, text: impl Into<String>, (done, total): (u64, u64)) -> bool {
    let text = text.into();
    let describe = |ui: &mut Ui| {
        if total == 0 {
            ui.add(egui::Spinner::new().size(14.0).color(palette(ui).quiet));
        }
        ui.label(&text);
    };
    let cancel = |ui: &mut Ui| {
        let clicked = Button::new(t!("widget-cancel")).show(ui).clicked();
        if total > 0 {
            quiet(ui, t!("widget-progress", done = done, total = total));
        }
        clicked
    };
    let ((), cancelled) = split(ui, describe, cancel);
    if total > 0 {
        let bar = ProgressBar::new(done as f32 / total as f32).desired_height(5.0);
        ui.add(bar.fill(palette(ui).primary)).accessible_name(text);
    }
    cancelled
}

/// A narrow column in the middle of a pane, which scrolls when the pane is low.
pub fn page<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    const WIDTH: f32 = 620.0;
    let spare = (ui.available_size() - egui::vec2(WIDTH, 560.0)) / 2.0;
    let (side, top) = (spare.x.max(16.0).round(), (spare.y * 0.7).max(16.0).round());
    let scrolled = egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let area = ui.available_rect_before_wrap().shrink2(egui::vec2(side, 0.0));
        let column = ui.scope_builder(egui::UiBuilder::new().max_rect(area), |ui| {
            ui.add_space(top);
            let shown = contents(ui);
            ui.add_space(16.0);
            shown
        });
        column.inner
    });
    scrolled.inner
}

/// The rest of a pane's height, or `least` if that is more.
pub fn rest(ui: &mut Ui, least: f32, contents: impl FnOnce(&mut Ui)) {
    let height = (ui.available_height().floor() - 1.0).max(least);
    ui.allocate_ui(egui::vec2(ui.available_width(), height), contents);
}
