//! What Enter and Ctrl+Enter do in a dialog, and which control has the keyboard.

use egui::text_edit::TextEditState;
use egui::{Context, Event, Id, Key, KeyboardShortcut, Modifiers, Popup, Response, Ui};

pub const MAIN_KEYS: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Enter);
/// Keys that come sooner, in seconds, are the rest of a double press, and answer no warning.
const DOUBLE_PRESS: f64 = 0.4;

/// The first filled button of a dialog's row.
#[derive(Clone, Copy)]
pub struct MainButton {
    id: Id,
    is_risky: bool,
}

/// Left in egui's memory while the row of buttons is drawn.
#[derive(Clone, Default)]
struct Row {
    presses_safe: bool,
    presses_risky: bool,
    main: Option<MainButton>,
}

fn row_id() -> Id {
    Id::unique("dialog buttons")
}

/// Makes this a dialog's main button if it is the first to ask, and clicks it for the keys.
pub fn claim_main(button: &mut Response, is_risky: bool) -> bool {
    let row = button.ctx.data(|data| data.get_temp::<Row>(row_id()));
    let Some(row) = row.filter(|row| row.main.is_none()) else { return false };
    if button.enabled() && if is_risky { row.presses_risky } else { row.presses_safe } {
        button.flags.insert(egui::response::Flags::FAKE_PRIMARY_CLICKED);
    }
    let main = Some(MainButton { id: button.id, is_risky });
    button.ctx.data_mut(|data| {
        data.insert_temp(row_id(), Row { main, ..row });
    });
    true
}

/// One dialog's keyboard, from frame to frame.
#[derive(Clone, Default)]
pub struct Keyboard {
    /// When the dialog opened, or the keys last pressed its main button.
    last_press: f64,
    /// The pointer was used after the keys, and may have left no control focused.
    is_pointing: bool,
    focused: Option<Id>,
    /// No dialog or popup is over this one.
    is_free: bool,
    has_main_keys: bool,
}

impl Keyboard {
    pub fn new(ctx: &Context) -> Self {
        Self { last_press: ctx.time(), ..Self::default() }
    }

    /// Call before the dialog is drawn, so that no focused control takes Ctrl+Enter for Enter.
    pub fn begin(&mut self, ctx: &Context, is_on_top: bool) {
        self.is_free = is_on_top && !Popup::is_any_open(ctx);
        self.has_main_keys = false;
        if !is_on_top {
            return;
        }
        let is_typing = ctx.text_edit_focused();
        ctx.input_mut(|input| {
            input.events.retain(|event| match event {
                Event::Key { key: Key::Enter, pressed: true, repeat, modifiers, .. } => {
                    self.is_pointing = false;
                    self.has_main_keys |= modifiers.command && !repeat;
                    // An Enter still held from the palette must not answer what it opened.
                    !modifiers.command && (is_typing || !repeat)
                }
                Event::Key { pressed: true, .. } => {
                    self.is_pointing = false;
                    true
                }
                _ => true,
            });
            self.is_pointing |= input.pointer.any_pressed();
        });
    }

    /// Call at the end of the body, inside its scroll area.
    pub fn reveal_focus(&self, ui: &Ui) {
        let focused = ui.memory(|memory| memory.focused());
        if let Some(id) = focused.filter(|&id| Some(id) != self.focused && !self.is_pointing)
            && controls(ui).contains(&id)
            && let Some(control) = ui.ctx().read_response(id)
        {
            ui.scroll_to_rect(control.rect.expand(4.0), None);
        }
    }

    /// Draws the row of buttons after the body, and gives the main one.
    pub fn buttons(&mut self, ui: &mut Ui, buttons: impl FnOnce(&mut Ui)) -> Option<MainButton> {
        let above = controls(ui);
        let is_enter = |event: &Event| {
            matches!(event, Event::Key { key: Key::Enter, pressed: true, repeat: false, .. })
        };
        // A one-line field has just given up the focus on Enter. Other controls keep both.
        let is_entered = ui.memory(|memory| memory.focused().is_none())
            && ui.input(|input| input.events.iter().any(is_enter));
        let now = ui.ctx().time();
        let row = Row {
            presses_safe: self.is_free && (self.has_main_keys || is_entered),
            presses_risky: self.is_free
                && self.has_main_keys
                && now - self.last_press > DOUBLE_PRESS,
            main: None,
        };
        if row.presses_safe {
            self.last_press = now;
        }
        ui.data_mut(|data| {
            data.insert_temp(row_id(), row);
        });
        buttons(ui);
        let main = ui.data_mut(|data| data.remove_temp::<Row>(row_id())).and_then(|row| row.main);
        if self.is_free && !ui.is_sizing_pass() {
            self.keep_focus(ui, &above, main);
        }
        main
    }

    /// With no control focused, the keyboard goes back to the last one, or else to the first text
    /// field, the main button if that is safe, or the last button.
    fn keep_focus(&mut self, ui: &Ui, above: &[Id], main: Option<MainButton>) {
        let all = controls(ui);
        // Tab passes through no control on its way from the last to the first.
        let is_wanted = !self.is_pointing && !ui.input(|input| input.key_pressed(Key::Tab));
        if is_wanted && ui.memory(|memory| memory.focused().is_none()) {
            let last = self.focused.filter(|id| all.contains(id));
            let field = above.iter().find(|&&id| TextEditState::load(ui.ctx(), id).is_some());
            let button = match main {
                Some(MainButton { id, is_risky: false }) => Some(id),
                _ => all.last().copied().filter(|id| !above.contains(id)),
            };
            let is_risky = |id: &Id| main.is_some_and(|main| main.is_risky && main.id == *id);
            let choices = [last, field.copied(), button].into_iter().flatten();
            if let Some(id) = choices.filter(|id| !is_risky(id)).find(|id| all.contains(id)) {
                ui.memory_mut(|memory| memory.request_focus(id));
                ui.ctx().request_repaint();
            }
        }
        self.focused = ui.memory(|memory| memory.focused());
    }
}

/// Those drawn so far in this dialog that can take the keyboard.
fn controls(ui: &Ui) -> Vec<Id> {
    let layer = ui.layer_id();
    ui.ctx().viewport(|viewport| {
        let all = viewport.this_pass.widgets.get_layer(layer);
        let usable = all.filter(|control| control.enabled && control.sense.is_focusable());
        usable.map(|control| control.id).collect()
    })
}
