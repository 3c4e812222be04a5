//! Text fields.

use egui::{Align, Align2, Id, Key, Layout, Response, RichText, TextEdit, Ui, vec2};

use super::{icon_button, note_edit};
use crate::model::Secret;
use crate::t;
use crate::ui::theme::{CONTROL_HEIGHT, font, icon, palette};

/// `Field::new(t!("name"), &mut text).hint(..).mono().show(ui)`. It fills the width unless told.
#[must_use]
pub struct Field<'a> {
    name: String,
    text: &'a mut String,
    hint: String,
    mono: bool,
    hidden: bool,
    first: bool,
    rows: Option<usize>,
    width: f32,
}

impl<'a> Field<'a> {
    /// `name` is the accessible name; it is not drawn.
    pub fn new(name: impl Into<String>, text: &'a mut String) -> Self {
        let (name, hint) = (name.into(), String::new());
        Self {
            name,
            text,
            hint,
            mono: false,
            hidden: false,
            first: false,
            rows: None,
            width: f32::INFINITY,
        }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    pub(crate) fn mono(self) -> Self {
        Self { mono: true, ..self }
    }

    /// Takes the keyboard when it appears, as a dialog's first field should.
    pub fn first(self) -> Self {
        Self { first: true, ..self }
    }

    /// Several lines, at least this many high.
    pub fn rows(self, rows: usize) -> Self {
        Self { rows: Some(rows), ..self }
    }

    pub(crate) fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    pub fn show(self, ui: &mut Ui) -> Response {
        let edit = match self.rows {
            Some(rows) => TextEdit::multiline(self.text).desired_rows(rows),
            None => TextEdit::singleline(self.text).align(Align2::LEFT_CENTER),
        };
        // Slanted, so that an example does not pass for a value.
        let hint = RichText::new(self.hint).font(font::body()).italics();
        let edit = edit
            .hint_text(hint.color(palette(ui).hint))
            .font(if self.mono { font::mono() } else { font::body() })
            .password(self.hidden)
            .desired_width(self.width);
        let response = ui.add(edit).accessible_name(self.name);
        if response.changed() {
            note_edit(ui);
        }
        if self.first && !ui.is_sizing_pass() {
            let (id, pass) = (response.id.with("drawn"), ui.ctx().cumulative_pass_nr());
            let last = ui.data_mut(|data| data.get_temp_mut_or(id, None).replace(pass));
            if last.is_none_or(|last: u64| last + 1 < pass) {
                response.request_focus();
            }
        }
        response
    }

    /// Whether Enter was just pressed in the one-line field that gave this response.
    pub(crate) fn entered(response: &Response) -> bool {
        response.lost_focus() && response.ctx.input(|input| input.key_pressed(Key::Enter))
    }
}

/// A secret being typed. It is hidden until asked for, and a pasted PEM key keeps its lines.
#[derive(Default)]
pub struct SecretField {
    text: String,
    revealed: bool,
    id: Option<Id>,
}

impl SecretField {
    pub fn holding(secret: &Secret) -> Self {
        Self { text: secret.expose().to_owned(), ..Self::default() }
    }

    /// Without the white space around it; `None` while the field is empty.
    pub fn secret(&self) -> Option<Secret> {
        Secret::typed(&self.text)
    }

    pub fn clear(&mut self) {
        self.text.clear();
    }

    /// Fills the available width.
    pub fn show(&mut self, ui: &mut Ui, name: impl Into<String>, hint: String) -> Response {
        let pasted = self.take_pasted_lines(ui);
        let size = vec2(ui.available_width(), CONTROL_HEIGHT);
        let row = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let width = ui.available_width() - CONTROL_HEIGHT - 2.0;
            let field = Field::new(name, &mut self.text).hint(hint).mono().width(width);
            let response = Field { hidden: !self.revealed, ..field }.show(ui);
            let (icon, action) = if self.revealed {
                (icon::EYE_SLASH, t!("widget-hide-secret"))
            } else {
                (icon::EYE, t!("widget-show-secret"))
            };
            self.revealed ^= icon_button(ui, icon, action).clicked();
            response
        });
        let mut response = row.inner;
        self.id = Some(response.id);
        if pasted {
            response.mark_changed();
            note_edit(ui);
        }
        response
    }

    /// A one-line field would turn the line breaks of a pasted key into spaces.
    fn take_pasted_lines(&mut self, ui: &Ui) -> bool {
        if !self.id.is_some_and(|id| ui.memory(|memory| memory.has_focus(id))) {
            return false;
        }
        let mut pasted = false;
        ui.input_mut(|input| {
            input.events.retain(|event| match event {
                egui::Event::Paste(text) if text.trim().contains('\n') => {
                    text.trim().clone_into(&mut self.text);
                    pasted = true;
                    false
                }
                _ => true,
            });
        });
        pasted
    }
}
