//! A text editor for a head or a body. Only the rows in sight are laid out.

mod buffer;
mod colour;
mod find;
mod keys;
mod page;
mod view;
mod wrap;

use std::ops::Range;
use std::sync::Arc;

use egui::accesskit::{Action, ActionData};
use egui::output::IMEOutput;
use egui::text_edit::TextEditState;
use egui::text_selection::visuals::paint_text_cursor;
use egui::{
    CursorIcon, Event, EventFilter, FocusDirection, IMEPurpose, Id, Key, KeyboardShortcut,
    Modifiers, PointerButton, Rect, Response, Role, Sense, StrokeKind, Ui, UiBuilder,
    ViewportCommand, vec2,
};

use self::buffer::Buffer;
pub use self::colour::Syntax;
use self::find::Find;
use self::page::Page;
use self::view::{BAR_WIDTH, Reveal, View};
use crate::t;
use crate::ui::shortcuts;
use crate::ui::theme::{CARD_RADIUS, GAP, LINE_HEIGHT, Tone, font, palette};
use crate::ui::widgets;

/// Of a longer text a screen reader gets the rows in sight, since the value is copied each frame.
const SPOKEN_LIMIT_BYTES: usize = 256 << 10;
const PADDING: f32 = 6.0;

/// What to edit in this frame.
pub struct Shown<'a> {
    /// The accessible name.
    pub name: String,
    pub text: &'a Arc<String>,
    pub syntax: Syntax,
    /// Undo restores it with the text.
    pub as_written: bool,
    /// The values that differ from the capture's.
    pub edited: &'a [Range<usize>],
}

impl<'a> Shown<'a> {
    pub fn new(name: String, text: &'a Arc<String>, syntax: Syntax) -> Self {
        Self { name, text, syntax, as_written: false, edited: &[] }
    }
}

#[derive(Default)]
pub struct TextArea {
    buffer: Buffer,
    view: View,
    find: Find,
    has_appeared: bool,
    wants_focus: bool,
    wants_selected: Option<Range<usize>>,
    /// The caret blinks from this time on.
    touched_at: f64,
}

impl TextArea {
    pub fn open_find(&mut self, replaces: bool) {
        self.find.open(self.buffer.selected(), replaces);
    }

    /// Takes the keyboard, with this part of the next text that is shown selected and in sight.
    pub fn select(&mut self, span: Range<usize>) {
        self.wants_selected = Some(span);
    }

    /// Fills the available space. If the user changed the text, gives it with its `as_written`.
    pub fn show(&mut self, ui: &mut Ui, shown: Shown) -> Option<(Arc<String>, bool)> {
        if !std::mem::replace(&mut self.has_appeared, true) {
            self.buffer = Buffer::new(shown.text.clone(), shown.as_written);
            self.wants_focus = ui.memory(|memory| memory.focused().is_none());
        }
        self.buffer.follow(shown.text, shown.as_written);
        if let Some(span) = self.wants_selected.take() {
            self.buffer.select(span.start, span.end);
            (self.wants_focus, self.view.reveal) = (true, Some(Reveal::Middle));
        }
        let id = ui.scope_id().with(&shown.name);
        if self.find.is_open || self.buffer.is_full {
            ui.scope_builder(UiBuilder::new().scope_id(id.with("above")), |ui| self.above(ui));
        }
        let area = ui.available_rect_before_wrap();
        let area = area.with_max_y(area.bottom().max(area.top() + LINE_HEIGHT + 2.0 * PADDING));
        ui.advance_cursor_after_rect(area);
        let mut inside = ui.new_child(UiBuilder::new().scope_id(id.with("well")).max_rect(area));
        self.well(&mut inside, id, area, &shown);
        let text = self.buffer.text();
        (!Arc::ptr_eq(text, shown.text)).then(|| (text.clone(), self.buffer.as_written()))
    }

    fn above(&mut self, ui: &mut Ui) {
        let outcome = self.find.show(ui, &mut self.buffer);
        self.wants_focus |= outcome.returns_focus;
        if outcome.has_moved {
            self.view.reveal = Some(Reveal::Middle);
        }
        if self.buffer.is_full {
            widgets::error(ui, t!("editor-paste-too-large"));
        }
    }

    fn well(&mut self, ui: &mut Ui, id: Id, area: Rect, shown: &Shown) {
        leave_on_ctrl_tab(ui, id);
        let response = ui.interact(area, id, Sense::click_and_drag());
        let colours = palette(ui);
        let edge = if response.has_focus() { colours.link } else { colours.line };
        ui.painter().rect(area, CARD_RADIUS, colours.well, (1.0, edge), StrokeKind::Inside);
        ui.shrink_clip_rect(area.shrink2(vec2(1.0, 3.0)));

        let cell = ui.fonts_mut(|fonts| fonts.glyph_width(&font::mono(), '0'));
        let lines = wrap::line_number(shown.text, shown.text.len());
        let numbers_right = area.left() + GAP + cell * (lines.ilog10() + 1).max(2) as f32;
        let rows = area.shrink2(vec2(BAR_WIDTH + 2.0, PADDING)).with_min_x(numbers_right + 12.0);
        self.view.columns = ((rows.width() / cell) as usize).max(8);
        self.view.page = ((rows.height() / LINE_HEIGHT) as usize).max(1);

        self.take_input(ui, &response);
        let (text, caret) = (self.buffer.text().clone(), self.buffer.selection().caret);
        let visible = self.view.rows(ui, area, &text, lines, caret);
        let (wrapped, composing) = (self.view.wrapped(&text), (caret, &*self.view.composing));
        let page = Page::new(ui, rows.min, wrapped, visible, shown.syntax, composing);
        self.follow_pointer(ui, &response, &page, rows);

        let selection = self.buffer.selection();
        if Arc::ptr_eq(&text, shown.text) {
            shown.edited.iter().for_each(|span| page.fill(ui, span, Tone::Link.wash(ui)));
        }
        let found = self.find.found(&text, page.span());
        for span in found {
            let strength = if *span == selection.span() { 0.38 } else { 0.16 };
            page.fill(ui, span, colours.warning.gamma_multiply(strength));
        }
        if selection.anchor != selection.caret && !found.contains(&selection.span()) {
            page.fill(ui, &selection.span(), colours.link.gamma_multiply(0.28));
        }
        page.paint(ui, numbers_right, selection.caret);
        if response.has_focus() {
            self.show_caret(ui, page.place(selection.caret), rows);
        }
        ui.ctx().accesskit_node_builder(id, |node| {
            node.set_role(Role::MultilineTextInput);
            node.set_label(shown.name.as_str());
            let is_short = text.len() <= SPOKEN_LIMIT_BYTES;
            node.set_value(if is_short { &text[..] } else { &text[page.span()] });
            node.add_action(Action::SetValue);
            node.add_action(Action::ReplaceSelectedText);
        });
        page.describe(ui, id, selection);
        self.menu(ui, &response);
        // Last, so that the key which asked for the focus is not typed.
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) && !response.has_focus() {
            response.request_focus();
            ui.ctx().request_repaint();
        }
    }

    fn take_input(&mut self, ui: &Ui, response: &Response) {
        let id = response.id;
        // egui knows a text field by this, and so the window leaves pasting and Escape to it.
        if TextEditState::load(ui.ctx(), id).is_none() {
            TextEditState::default().store(ui.ctx(), id);
        }
        for action in [Action::SetValue, Action::ReplaceSelectedText] {
            let data =
                ui.input(|input| input.accesskit_action_requests(id, action).last()?.data.clone());
            if let Some(ActionData::Value(value)) = data {
                let span = match action {
                    Action::SetValue => 0..self.buffer.text().len(),
                    _ => self.buffer.selection().span(),
                };
                self.buffer.replace(span, &value.replace("\r\n", "\n"));
            }
        }
        if !ui.memory(|memory| memory.has_focus(id)) {
            return self.view.composing.clear();
        }
        let escape = self.find.is_open || !self.view.composing.is_empty();
        let filter =
            EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(id, filter));
        if self.view.composing.is_empty() && ui.input(|input| input.key_pressed(Key::Escape)) {
            self.find.is_open = false;
        }
        // The Tab that brought the focus here indents nothing.
        let filter = EventFilter { tab: !response.gained_focus(), ..filter };
        for event in ui.input(|input| input.filtered_events(&filter)) {
            self.obey(ui, &event);
        }
    }

    fn obey(&mut self, ui: &Ui, event: &Event) {
        if keys::handle(ui, event, &mut self.buffer, &mut self.view) {
            self.view.reveal = Some(Reveal::Nearest);
            self.touched_at = ui.ctx().time();
        }
    }

    fn follow_pointer(&mut self, ui: &Ui, response: &Response, page: &Page, rows: Rect) {
        if response.hovered() {
            ui.ctx().set_cursor_icon(CursorIcon::Text);
        }
        let Some(pointer) = response.interact_pointer_pos() else { return };
        let (text, at) = (self.buffer.text().clone(), page.offset_at(pointer));
        let (is_pressed, extends) =
            ui.input(|input| (input.pointer.primary_pressed(), input.modifiers.shift));
        if response.triple_clicked() {
            self.buffer.select(wrap::line_start(&text, at), wrap::line_end(&text, at) + 1);
        } else if response.double_clicked() {
            let word = wrap::word_at(&text, at);
            self.buffer.select(word.start, word.end);
        } else if is_pressed {
            self.buffer.move_to(at, extends);
            ui.memory_mut(|memory| memory.interrupt_ime());
        } else if response.dragged_by(PointerButton::Primary) {
            self.buffer.move_to(at, true);
            let beyond = pointer.y - rows.y_range().clamp(pointer.y);
            if beyond != 0.0 {
                self.view.scroll_by(&text, (beyond / LINE_HEIGHT + beyond.signum()) as isize);
                ui.ctx().request_repaint_after_secs(0.03);
            }
        } else {
            return;
        }
        (self.wants_focus, self.touched_at, self.view.column) = (true, ui.ctx().time(), None);
        self.view.composing.clear();
    }

    fn show_caret(&self, ui: &Ui, place: Option<Rect>, rows: Rect) {
        if let Some(place) = place {
            let since = ui.ctx().time() - self.touched_at;
            paint_text_cursor(ui, ui.painter(), place.shrink2(vec2(0.0, 1.5)), since);
        }
        let cursor_rect = place.unwrap_or(Rect::from_pos(rows.min));
        ui.output_mut(|output| {
            output.ime = Some(IMEOutput {
                purpose: IMEPurpose::Normal,
                // The list of candidates opens beside this.
                rect: cursor_rect,
                cursor_rect,
                should_interrupt_composition: false,
            });
        });
    }

    fn menu(&mut self, ui: &Ui, response: &Response) {
        let command = |key| KeyboardShortcut::new(Modifiers::COMMAND, key);
        let press = |KeyboardShortcut { modifiers, logical_key: key }| {
            Some(Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers })
        };
        let (outer, redo) = (ui, shortcuts::redo(ui.ctx()));
        response.context_menu(|ui| {
            for (name, keys, event) in [
                (t!("editor-undo"), command(Key::Z), press(command(Key::Z))),
                (t!("editor-redo"), redo, press(redo)),
                (t!("editor-cut"), command(Key::X), Some(Event::Cut)),
                (t!("editor-copy"), command(Key::C), Some(Event::Copy)),
                (t!("editor-paste"), command(Key::V), None),
                (t!("editor-select-all"), command(Key::A), press(command(Key::A))),
            ] {
                let keys = shortcuts::text(ui.ctx(), keys);
                if widgets::menu_item(ui, name, keys).clicked() {
                    self.wants_focus = true;
                    match event {
                        Some(event) => self.obey(outer, &event),
                        None => ui.ctx().send_viewport_cmd(ViewportCommand::RequestPaste),
                    }
                }
            }
        });
    }
}

/// Tab indents, so Ctrl+Tab and Ctrl+Shift+Tab move the focus on. Call it before the text's turn.
fn leave_on_ctrl_tab(ui: &Ui, id: Id) {
    for (modifiers, direction) in [
        (Modifiers::CTRL | Modifiers::SHIFT, FocusDirection::Previous),
        (Modifiers::CTRL, FocusDirection::Next),
    ] {
        if ui.memory(|memory| memory.has_focus(id))
            && ui.input_mut(|input| input.consume_key(modifiers, Key::Tab))
        {
            ui.memory_mut(|memory| memory.move_focus(direction));
            ui.ctx().request_repaint();
        }
    }
}
