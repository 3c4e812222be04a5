//! Typing that follows a shortcut or a click waits until the keyboard's focus has moved.

use std::collections::VecDeque;

use egui::{Context, Event, Key, Plugin, RawInput, Ui};

/// A command acts at the end of its frame, and what it opens is sized, drawn and then focused.
const FRAMES_TO_FOCUS: u8 = 3;

/// A slow frame gets Ctrl+F and the letters after it together, and would type them into the body.
#[derive(Default)]
pub struct Typeahead {
    waiting: VecDeque<Event>,
    frames_left: u8,
}

impl Plugin for Typeahead {
    fn debug_name(&self) -> &'static str {
        "typeahead"
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        self.waiting.extend(input.events.drain(..));
        self.frames_left = self.frames_left.saturating_sub(1);
        let mut has_typed = false;
        while let Some(event) = self.waiting.front() {
            if may_move_focus(event) {
                // Ctrl+Enter, too, must find what was typed before it.
                if has_typed {
                    break;
                }
                self.frames_left = FRAMES_TO_FOCUS;
            } else if is_typing(event) {
                if self.frames_left > 0 {
                    break;
                }
                has_typed = true;
            }
            input.events.extend(self.waiting.pop_front());
        }
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        if !self.waiting.is_empty() {
            ui.ctx().request_repaint();
        }
    }
}

fn may_move_focus(event: &Event) -> bool {
    match event {
        Event::Key { key, pressed: true, modifiers, .. } => {
            modifiers.command || modifiers.ctrl || *key == Key::F6
        }
        Event::PointerButton { .. } => true,
        _ => false,
    }
}

fn is_typing(event: &Event) -> bool {
    use Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Backspace, Delete, Enter};
    match event {
        Event::Text(_) | Event::Paste(_) => true,
        Event::Key { key, pressed: true, .. } => {
            matches!(key, Enter | Backspace | Delete | ArrowUp | ArrowDown | ArrowLeft | ArrowRight)
        }
        _ => false,
    }
}
