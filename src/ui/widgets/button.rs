//! Buttons.

use egui::{Atoms, KeyboardShortcut, Response, RichText, Stroke, StrokeKind, Ui, Vec2};

use super::dialog_keys::{MAIN_KEYS, claim_main};
use crate::t;
use crate::ui::shortcuts;
use crate::ui::theme::{CONTROL_HEIGHT, CONTROL_RADIUS, Tone, font, icon, palette};

#[derive(Clone, Copy, PartialEq)]
enum Look {
    Plain,
    Primary,
    Danger,
    Flat,
}

/// `Button::new(text).primary().icon(icon::SEND).show(ui).clicked()`
#[must_use]
pub struct Button {
    text: String,
    icon: Option<&'static str>,
    look: Look,
    is_risky: bool,
    shortcut: Option<KeyboardShortcut>,
    blocked: Option<String>,
}

impl Button {
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            icon: None,
            look: Look::Plain,
            is_risky: false,
            shortcut: None,
            blocked: None,
        }
    }

    /// The one main action of a pane or dialog. In a dialog, Enter and Ctrl+Enter click it.
    pub fn primary(self) -> Self {
        Self { look: Look::Primary, ..self }
    }

    /// A main action that destroys, or sends what needs consent.
    pub(crate) fn danger(self) -> Self {
        Self { look: Look::Danger, ..self }.risky()
    }

    /// As a dialog's main button it is never focused unasked, and Enter in a field leaves it alone.
    pub(crate) fn risky(self) -> Self {
        Self { is_risky: true, ..self }
    }

    /// With no frame until the pointer is over it.
    pub(crate) fn flat(self) -> Self {
        Self { look: Look::Flat, ..self }
    }

    pub(crate) fn icon(self, icon: &'static str) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// Names the keys in a tooltip. The caller listens for them.
    pub(crate) fn shortcut(self, shortcut: impl Into<Option<KeyboardShortcut>>) -> Self {
        Self { shortcut: shortcut.into(), ..self }
    }

    /// With a reason, the button is disabled and says why.
    pub(crate) fn blocked(self, reason: Option<String>) -> Self {
        Self { blocked: reason, ..self }
    }

    pub fn show(self, ui: &mut Ui) -> Response {
        let colors = palette(ui);
        let (fill, color, font) = match self.look {
            Look::Plain => (None, colors.text, font::body()),
            Look::Flat => (None, colors.quiet, font::body()),
            // White on a faded fill cannot be read.
            _ if self.blocked.is_some() => (None, colors.text, font::strong()),
            Look::Primary => (Some(colors.primary), colors.on_fill, font::strong()),
            Look::Danger => (Some(colors.danger), colors.on_fill, font::strong()),
        };
        let mut atoms = Atoms::default();
        for part in self.icon.into_iter().chain([self.text.as_str()]) {
            atoms.push_right(RichText::new(part).font(font.clone()).color(color));
        }
        let mut button = egui::Button::new(atoms)
            .wrap_mode(egui::TextWrapMode::Extend)
            .frame_when_inactive(self.look != Look::Flat);
        if let Some(fill) = fill {
            let state = ui.ctx().read_response(ui.next_auto_id());
            let hovered = state.as_ref().is_some_and(Response::hovered);
            let fill = if hovered { fill.lerp_to_gamma(colors.well, 0.12) } else { fill };
            button = button.fill(fill).stroke(Stroke::new(1.0, fill));
        }
        let enabled = self.blocked.is_none();
        let mut response = ui.add_enabled(enabled, button).accessible_name(self.text);
        if fill.is_some() && response.has_focus() {
            let (around, stroke) = (response.rect.expand(1.0), (2.0, colors.link));
            ui.painter().rect_stroke(around, CONTROL_RADIUS + 1, stroke, StrokeKind::Outside);
        }
        let is_main = matches!(self.look, Look::Primary | Look::Danger)
            && claim_main(&mut response, self.is_risky);
        match (self.blocked, self.shortcut.or(is_main.then_some(MAIN_KEYS))) {
            (Some(reason), _) => response.on_disabled_hover_text(reason),
            (None, Some(keys)) => response.on_hover_text(shortcuts::text(ui.ctx(), keys)),
            (None, None) => response,
        }
    }
}

/// A click that does not go on from an earlier one. A dialog opens under the pointer, and the rest
/// of the double click that opened it must not answer it.
pub fn single_clicked(button: &Response) -> bool {
    button.clicked() && !button.double_clicked() && !button.triple_clicked()
}

/// An icon alone. `name` is its tooltip and its accessible name.
pub fn icon_button(ui: &mut Ui, icon: &str, name: impl Into<String>) -> Response {
    toned_icon_button(ui, Tone::Quiet, icon, name.into())
}

fn toned_icon_button(ui: &mut Ui, tone: Tone, icon: &str, name: String) -> Response {
    let glyph = RichText::new(icon).size(14.0).color(tone.color(ui));
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding, Vec2::new(7.0, 0.0));
    let button = egui::Button::new(glyph).frame_when_inactive(false);
    let response = ui.add(button.min_size(Vec2::new(CONTROL_HEIGHT, 0.0)));
    ui.spacing_mut().button_padding = padding;
    response.accessible_name(name.clone()).on_hover_text(name)
}

/// An icon that copies `text()`, and shows a tick until the pointer leaves it.
pub fn copy_button(ui: &mut Ui, name: impl Into<String>, text: impl FnOnce() -> String) {
    let id = ui.next_auto_id().with("copied");
    let copied = ui.data(|data| data.get_temp(id).unwrap_or(false));
    let response = if copied {
        toned_icon_button(ui, Tone::Good, icon::CHECK, t!("widget-copied"))
    } else {
        icon_button(ui, icon::COPY, name)
    };
    if response.clicked() {
        ui.ctx().copy_text(text());
    }
    let copied = response.clicked() || (copied && (response.hovered() || response.has_focus()));
    ui.data_mut(|data| data.insert_temp(id, copied));
}

/// An action that reads as part of the text.
pub fn link(ui: &mut Ui, text: impl Into<String>) -> Response {
    let selectable = std::mem::replace(&mut ui.style_mut().interaction.selectable_labels, false);
    let response = ui.link(text.into());
    ui.style_mut().interaction.selectable_labels = selectable;
    response
}
