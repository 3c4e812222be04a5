//! The menu of a body's field, a header or a query parameter.

use egui::{Key, Modifiers, Popup, Pos2, Response, SetOpenCommand, Ui};

use crate::body::view::one_line;
use crate::model::{CaptureId, Field};
use crate::t;
use crate::ui::context::Action;
use crate::ui::widgets;

/// A longer value would make a filter that nobody can read.
const TERM_LIMIT_BYTES: usize = 512;
const SHOWN_LETTERS: usize = 28;

pub struct Value<'a> {
    pub field: Field,
    /// `None` if it is not text.
    pub text: Option<&'a str>,
    pub is_container: bool,
    /// The capture in which `field` leads to this value. Without one, it can only be copied.
    pub capture: Option<CaptureId>,
}

/// A menu that the pointer or the keyboard opens over a control.
#[derive(Default)]
pub struct Menu {
    place: Option<Pos2>,
    is_opening: bool,
    is_by_keys: bool,
    wants_focus: bool,
}

impl Menu {
    /// Takes the keys that ask for a menu.
    pub fn is_asked_for(ui: &Ui) -> bool {
        let keys = [
            (Modifiers::NONE, Key::Menu),
            (Modifiers::SHIFT, Key::F10),
            (Modifiers::NONE, Key::Enter),
        ];
        ui.input_mut(|input| keys.into_iter().any(|(held, key)| input.consume_key(held, key)))
    }

    pub fn open(&mut self, place: Pos2, is_by_keys: bool) {
        *self = Self { place: Some(place), is_opening: true, is_by_keys, wants_focus: is_by_keys };
    }

    pub fn is_open(&self) -> bool {
        self.place.is_some()
    }

    /// `more` adds the control's own items, and gives one that can take the keyboard.
    pub fn show(
        &mut self,
        control: &Response,
        value: Option<Value>,
        more: impl FnOnce(&mut Ui) -> Option<Response>,
    ) -> Option<Action> {
        let opening = std::mem::take(&mut self.is_opening).then_some(SetOpenCommand::Bool(true));
        let menu = Popup::menu(control).open_memory(opening).at_position(self.place?);
        let mut action = None;
        let shown = menu.show(|ui| {
            ui.set_min_width(220.0);
            let first = value.as_ref().map(|value| value.copy_items(ui));
            action = value.and_then(|value| value.capture_items(ui));
            let first = first.or(more(ui));
            if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
                first.iter().for_each(Response::request_focus);
            }
        });
        if shown.is_none_or(|menu| menu.response.should_close()) {
            self.place = None;
            if self.is_by_keys && !control.ctx.input(|input| input.pointer.any_click()) {
                control.request_focus();
            }
        }
        action
    }
}

/// An item that closes its menu, also when the keyboard chooses it.
pub fn item(ui: &mut Ui, text: String, detail: &str) -> Response {
    let item = widgets::menu_item(ui, text, one_line(detail.as_bytes(), SHOWN_LETTERS));
    if item.clicked() {
        ui.close();
    }
    item
}

impl Value<'_> {
    /// Gives the first item.
    fn copy_items(&self, ui: &mut Ui) -> Response {
        let mut copy = |name, text: &str| {
            let item = item(ui, name, text);
            if item.clicked() {
                ui.ctx().copy_text(text.to_owned());
            }
            item
        };
        let value = self.text.map(|text| copy(t!("value-copy"), text));
        let path = copy(t!("value-copy-path"), &self.field.to_string());
        value.unwrap_or(path)
    }

    fn capture_items(self, ui: &mut Ui) -> Option<Action> {
        let capture = self.capture?;
        let fits = |text: &&str| text.len() <= TERM_LIMIT_BYTES && !text.contains(char::is_control);
        let mut items = Vec::new();
        if !self.is_container {
            if let Some(term) = self.text.filter(fits).map(|text| self.field.term(text)) {
                items.push((t!("value-only"), Action::Narrow(term.clone())));
                items.push((t!("value-hide"), Action::Narrow(format!("-{term}"))));
            }
            items.push((t!("value-column"), Action::AddColumn(self.field.clone())));
        }
        items.push((t!("value-edit"), Action::EditField(capture, self.field)));
        let mut chosen = None;
        for (text, action) in items {
            if item(ui, text, "").clicked() {
                chosen = Some(action);
            }
        }
        chosen
    }
}
