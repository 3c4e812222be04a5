//! The keys that differ on a Mac, and how each system writes keys.

use egui::{Context, Key, KeyboardShortcut, Modifiers, Ui};

/// The keys as this system writes them.
pub fn text(ctx: &Context, keys: KeyboardShortcut) -> String {
    let KeyboardShortcut { modifiers: held, logical_key: key } = keys;
    if !ctx.os().is_mac() {
        return ctx.format_shortcut(&keys).replace(key.name(), key.symbol_or_name());
    }
    let signs = [(held.ctrl, "⌃"), (held.alt, "⌥"), (held.shift, "⇧"), (held.command, "⌘")];
    let key = match key {
        Key::Enter => "↩",
        Key::Backspace => "⌫",
        key => key.symbol_or_name(),
    };
    signs.into_iter().filter_map(|(is_held, sign)| is_held.then_some(sign)).chain([key]).collect()
}

pub fn redo(ctx: &Context) -> KeyboardShortcut {
    if ctx.os().is_mac() {
        KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z)
    } else {
        KeyboardShortcut::new(Modifiers::COMMAND, Key::Y)
    }
}

/// On a Mac, Cmd+H hides the window.
pub fn replace(ctx: &Context) -> KeyboardShortcut {
    if ctx.os().is_mac() {
        KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::ALT, Key::F)
    } else {
        KeyboardShortcut::new(Modifiers::COMMAND, Key::H)
    }
}

/// Takes the keys that lead to the previous match and to the next, and says which were pressed.
pub fn find_again(ui: &Ui) -> [bool; 2] {
    let is_mac = ui.ctx().os().is_mac();
    // The keys without Shift also match with it, so they are tried last.
    [Modifiers::SHIFT, Modifiers::NONE].map(|held| {
        ui.input_mut(|input| {
            input.consume_key(held, Key::F3)
                || is_mac && input.consume_key(held | Modifiers::COMMAND, Key::G)
        })
    })
}

/// What Control with a letter does in any text on a Mac, as the key that does the same elsewhere.
pub fn plain_text_key(ctx: &Context, key: Key, held: Modifiers) -> (Key, Modifiers) {
    if !ctx.os().is_mac() || !held.ctrl || held.command {
        return (key, held);
    }
    let plain = Modifiers { ctrl: false, ..held };
    let by_line = plain | Modifiers::MAC_CMD;
    match key {
        Key::A => (Key::ArrowLeft, by_line),
        Key::E => (Key::ArrowRight, by_line),
        Key::K => (Key::Delete, by_line),
        Key::B => (Key::ArrowLeft, plain),
        Key::F => (Key::ArrowRight, plain),
        Key::P => (Key::ArrowUp, plain),
        Key::N => (Key::ArrowDown, plain),
        Key::D => (Key::Delete, plain),
        Key::H => (Key::Backspace, plain),
        _ => (key, held),
    }
}
