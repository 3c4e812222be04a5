//! Text by role, and badges.

use egui::text::LayoutJob;
use egui::{FontId, Pos2, Rect, Response, RichText, Role, Sense, Ui, WidgetInfo, vec2};

use crate::ui::theme::{LINE_HEIGHT, Tone, font};

const BADGE_HEIGHT: f32 = 19.0;
const BADGE_PADDING: f32 = 6.0;

fn label(ui: &mut Ui, text: impl Into<String>, font: FontId, tone: Tone) -> Response {
    ui.label(RichText::new(text).font(font).color(tone.color(ui)))
}

/// The heading of a pane or dialog.
pub fn title(ui: &mut Ui, text: impl Into<String>) -> Response {
    label(ui, text, font::title(), Tone::Plain)
}

pub fn strong(ui: &mut Ui, text: impl Into<String>) -> Response {
    label(ui, text, font::strong(), Tone::Plain)
}

/// The small heading of a section.
pub fn caption(ui: &mut Ui, text: impl Into<String>) -> Response {
    label(ui, text, font::caption(), Tone::Quiet)
}

pub fn quiet(ui: &mut Ui, text: impl Into<String>) -> Response {
    toned(ui, Tone::Quiet, text)
}

pub fn toned(ui: &mut Ui, tone: Tone, text: impl Into<String>) -> Response {
    label(ui, text, font::body(), tone)
}

pub fn mono(ui: &mut Ui, tone: Tone, text: impl Into<String>) -> Response {
    label(ui, text, font::mono(), tone)
}

/// Monospaced text that wraps at any character, as a digest or a URL must.
pub fn code(ui: &mut Ui, tone: Tone, text: impl Into<String>) -> Response {
    let mut job =
        LayoutJob::simple(text.into(), font::mono(), tone.color(ui), ui.available_width());
    job.wrap.break_anywhere = true;
    let galley = ui.painter().layout_job(job);
    ui.label(galley)
}

/// A small, quiet explanation under a control.
pub fn hint(ui: &mut Ui, text: impl Into<String>) -> Response {
    label(ui, text, font::small(), Tone::Quiet)
}

/// An icon and a word, as every verdict is shown. Its accessible name is the word.
pub fn status(ui: &mut Ui, tone: Tone, icon: &str, text: impl Into<String>) -> Response {
    let text = text.into();
    let response = label(ui, format!("{icon}\u{a0} {text}"), font::strong(), tone);
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_value(text));
    response
}

pub fn badge(ui: &mut Ui, tone: Tone, text: impl Into<String>) -> Response {
    let text = text.into();
    let galley = ui.painter().layout_no_wrap(text.clone(), font::caption(), tone.color(ui));
    let size = vec2(galley.size().x + 2.0 * BADGE_PADDING, BADGE_HEIGHT);
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &text));
    paint_badge(ui, rect.left_center(), tone, text);
    response
}

/// A badge in a row that is painted and not laid out.
pub fn paint_badge(ui: &Ui, left_center: Pos2, tone: Tone, text: String) -> Rect {
    let galley = ui.painter().layout_no_wrap(text, font::caption(), tone.color(ui));
    let size = vec2(galley.size().x + 2.0 * BADGE_PADDING, BADGE_HEIGHT);
    let rect = Rect::from_min_size(left_center - vec2(0.0, size.y / 2.0), size);
    ui.painter().rect_filled(rect, 4, tone.wash(ui));
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, tone.color(ui));
    rect
}

/// A row as high as a line of text, where `ui.horizontal` is as high as a button.
pub fn line<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = LINE_HEIGHT;
        ui.horizontal(contents).inner
    });
    row.inner
}

/// Names and their values in two monospaced columns. Long values wrap.
pub fn facts(ui: &mut Ui, rows: &[(String, Tone, String)]) {
    let width = |name: &String| {
        ui.painter().layout_no_wrap(name.clone(), font::mono(), Tone::Quiet.color(ui)).size().x
    };
    let widest = rows.iter().map(|(name, ..)| width(name)).fold(0.0, f32::max);
    let column = (widest + 12.0).min(ui.available_width() * 0.4);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 5.0;
        ui.spacing_mut().interact_size.y = 0.0;
        for (name, tone, value) in rows {
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| {
                    ui.set_width(column);
                    mono(ui, Tone::Quiet, name);
                });
                code(ui, *tone, value);
            });
        }
    });
}
