//! One of several: tabs, segments and menu items.

use egui::{Align2, Rect, Response, RichText, Role, Sense, StrokeKind, Ui, WidgetInfo, vec2};

use crate::ui::theme::{CONTROL_HEIGHT, CONTROL_RADIUS, font, palette};

/// Tabs over a full-width rule. `right` fills the rest of the row, from the right.
/// True when the tab changed.
pub fn tabs<T: PartialEq>(
    ui: &mut Ui,
    current: &mut T,
    options: impl IntoIterator<Item = (T, String)>,
    right: impl FnOnce(&mut Ui),
) -> bool {
    let colors = palette(ui);
    let rule = ui.painter().add(egui::Shape::Noop);
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 18.0;
        let changed = options_row(ui, current, options, 0.0, |ui, rect, chosen| {
            if chosen {
                ui.painter().hline(rect.x_range(), rect.bottom() - 1.0, (2.0, colors.link));
            }
        });
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), right);
        changed
    });
    let rect = row.response.rect;
    ui.painter().set(rule, egui::Shape::hline(rect.x_range(), rect.bottom(), (1.0, colors.line)));
    row.inner
}

/// A few short options side by side, such as Pretty, Raw and Hex. Call it inside a row.
/// True when the choice changed.
pub fn segments<T: PartialEq>(
    ui: &mut Ui,
    current: &mut T,
    options: impl IntoIterator<Item = (T, String)>,
) -> bool {
    let colors = palette(ui);
    let row = ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        options_row(ui, current, options, 10.0, |ui, rect, chosen| {
            if chosen {
                let outline = (1.0, colors.border);
                ui.painter().rect(rect, CONTROL_RADIUS, colors.raised, outline, StrokeKind::Inside);
            }
        })
    });
    if row.inner {
        super::note_edit(ui);
    }
    row.inner
}

fn options_row<T: PartialEq>(
    ui: &mut Ui,
    current: &mut T,
    options: impl IntoIterator<Item = (T, String)>,
    padding: f32,
    decorate: impl Fn(&Ui, Rect, bool),
) -> bool {
    let colors = palette(ui);
    let mut changed = false;
    for (value, text) in options {
        let chosen = value == *current;
        let width = ui.painter().layout_no_wrap(text.clone(), font::body(), colors.text).size().x;
        let size = vec2(width + 2.0 * padding, CONTROL_HEIGHT);
        let (rect, response) = ui.allocate_exact_size(size, Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::Tab, true, chosen, &text));
        decorate(ui, rect, chosen);
        super::focus_ring(ui, &response, rect.expand2(vec2((4.0 - padding).max(0.0), 0.0)));
        let color = if chosen || response.hovered() { colors.text } else { colors.quiet };
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, font::body(), color);
        if response.clicked() && !chosen {
            *current = value;
            changed = true;
            ui.ctx().request_repaint();
        }
    }
    changed
}

/// A line of a menu or popup list, with a quiet `detail` (keys, a tick) at its right.
pub fn menu_item(ui: &mut Ui, text: impl Into<String>, detail: impl Into<String>) -> Response {
    let text = text.into();
    let spacing = ui.spacing_mut();
    spacing.item_spacing.y = 0.0;
    spacing.button_padding.x = 8.0;
    spacing.interact_size.y = 26.0;
    let detail = RichText::new(detail).font(font::small()).color(palette(ui).quiet);
    let item = egui::Button::new(text.as_str()).right_text(detail).gap(12.0);
    let item = item.frame_when_inactive(false).wrap_mode(egui::TextWrapMode::Extend);
    ui.add(item).accessible_name(text)
}
