//! The frame of a dialog, and the rows of a form.

use egui::output::OutputEvent;
use egui::{
    Align, Align2, Context, Frame, Id, LayerId, Layout, Margin, Order, Role, ScrollArea, Ui, vec2,
};

use super::dialog_keys::Keyboard;
use super::{Button, error, icon_button, quiet, split, title};
use crate::t;
use crate::ui::theme::{CONTROL_HEIGHT, icon, palette};

const MARGIN: i8 = 20;
/// The height of a dialog beside its body, with the least space around it.
const CHROME_HEIGHT: f32 = 190.0;
/// A dialog hangs this far below the top of the window, so that nothing moves as it grows.
const TOP: f32 = 44.0;
/// How many passes a new dialog takes to be measured, raised and focused.
const OPENING_PASSES: u64 = 3;
const LABEL_WIDTH: f32 = 132.0;

/// A title, a body that scrolls when the window is small, and a row of buttons.
#[must_use]
pub struct Modal {
    title: String,
    width: f32,
    error: Option<String>,
    top: f32,
    guards_input: bool,
}

/// What is kept of a dialog while it is open.
#[derive(Clone, Default)]
struct Session {
    first_pass: u64,
    last_pass: u64,
    keyboard: Keyboard,
    /// Whether to discard its input.
    is_asking: bool,
}

impl Modal {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), width: 560.0, error: None, top: TOP, guards_input: true }
    }

    /// It narrows to fit the window.
    pub(crate) fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    /// Shown above the buttons, where it is in sight however the body is scrolled.
    pub(crate) fn error(self, error: Option<String>) -> Self {
        Self { error, ..self }
    }

    /// With `true`, Esc and the cross close it at once: its input is remembered, or is used up.
    pub fn loses_nothing(self, loses_nothing: bool) -> Self {
        Self { guards_input: !loses_nothing, ..self }
    }

    /// The most that a body may be high before it scrolls.
    pub(crate) fn body_height(ui: &Ui) -> f32 {
        (ui.ctx().content_rect().height() - CHROME_HEIGHT).max(80.0)
    }

    /// Both closures are given `state`. `buttons` adds from the right, so the main one comes first;
    /// either may call `ui.close()`. False once the dialog should close. A click beside it does not
    /// close it, and Esc or the cross asks first if a dialog with a main button has been edited.
    pub fn show<S>(
        self,
        ui: &Ui,
        state: &mut S,
        body: impl FnOnce(&mut Ui, &mut S),
        buttons: impl FnOnce(&mut Ui, &mut S),
    ) -> bool {
        let width = self.width.min(ui.ctx().content_rect().width() - 4.0 * f32::from(MARGIN));
        let frame = Frame::popup(ui.style()).corner_radius(12).inner_margin(MARGIN);
        let id = Id::unique(("dialog", &self.title));
        let (ctx, layer) = (ui.ctx(), LayerId::new(Order::Foreground, id));
        let mut session = Session::resume(ctx, id);
        let is_on_top = ctx.memory(|memory| memory.top_modal_layer()) == Some(layer);
        session.keyboard.begin(ctx, is_on_top);
        let area = egui::Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, self.top]);
        let modal = egui::Modal::new(id).area(area).frame(frame).backdrop_color(palette(ui).shadow);
        let shown = modal.show(ctx, |ui| {
            ui.set_width(width);
            let close = |ui: &mut Ui| icon_button(ui, icon::CROSS, t!("widget-close-dialog"));
            let is_crossed = split(ui, |ui| title(ui, &self.title), close).1.clicked();
            let height = Self::body_height(ui) - if self.error.is_some() { 44.0 } else { 0.0 };
            // The scroll bar floats in the dialog's margin, clear of the fields.
            let bleed = Margin { right: -MARGIN / 2 - 4, ..Margin::ZERO };
            Frame::new().outer_margin(bleed).show(ui, |ui| {
                let area = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
                area.auto_shrink([false, true]).show(ui, |ui| {
                    ui.set_width(width);
                    let earlier = ui.output(|output| output.events.len());
                    body(ui, state);
                    if ui.output(|output| output.events.iter().skip(earlier).any(is_tick)) {
                        note_edit(ui);
                    }
                    session.keyboard.reveal_focus(ui);
                });
            });
            if let Some(message) = &self.error {
                error(ui, message);
            }
            ui.add_space(6.0);
            let size = vec2(width, CONTROL_HEIGHT);
            let from_right = Layout::right_to_left(Align::Center);
            let row = |ui: &mut Ui| session.keyboard.buttons(ui, |ui| buttons(ui, state));
            (is_crossed, ui.allocate_ui_with_layout(size, from_right, row).inner)
        });
        raise_popups(ctx, layer);
        let (is_crossed, main) = shown.inner;
        let mut is_open = !shown.response.should_close();
        if session.is_asking {
            let discards = ask_to_discard(ui);
            session.is_asking = discards.is_none();
            is_open &= discards != Some(true);
        } else if is_open
            && (is_crossed || (!shown.backdrop_response.clicked() && shown.should_close()))
        {
            let is_edited = ctx.data(|data| data.get_temp(edited_id(id)).unwrap_or(false));
            session.is_asking = self.guards_input && is_edited && main.is_some();
            is_open = session.is_asking;
            ctx.request_repaint();
        }
        // egui learns a frame late which dialog is on top, and the focus waits for that.
        if !is_open || session.last_pass < session.first_pass + OPENING_PASSES {
            ctx.request_repaint();
        }
        ctx.data_mut(|data| {
            data.insert_temp(id, is_open.then_some(session));
        });
        is_open
    }
}

impl Session {
    /// A dialog that was not drawn in the last pass is a new one.
    fn resume(ctx: &Context, id: Id) -> Self {
        let last_pass = ctx.cumulative_pass_nr();
        match ctx.data(|data| data.get_temp::<Option<Self>>(id)).flatten() {
            Some(kept) if kept.last_pass + 1 >= last_pass => Self { last_pass, ..kept },
            _ => {
                ctx.data_mut(|data| data.remove::<bool>(edited_id(id)));
                Self {
                    first_pass: last_pass,
                    last_pass,
                    keyboard: Keyboard::new(ctx),
                    is_asking: false,
                }
            }
        }
    }
}

/// Tells the dialog around `ui`, if any, that it has input to lose. Fields, dropdowns, segments
/// and tick boxes need no such call.
pub fn note_edit(ui: &Ui) {
    let id = edited_id(ui.layer_id().id);
    ui.data_mut(|data| {
        data.insert_temp(id, true);
    });
}

fn edited_id(dialog: Id) -> Id {
    dialog.with("edited")
}

fn is_tick(event: &OutputEvent) -> bool {
    matches!(event, OutputEvent::Clicked(info) if info.role == Role::CheckBox)
}

/// A click that begins and ends within one frame raises both the dialog and the popup that it
/// opens, and egui then leaves the two in their old order.
fn raise_popups(ctx: &Context, dialog: LayerId) {
    let popups = ctx.viewport(|viewport| {
        let layer = viewport.this_pass.layers.get(&dialog);
        Vec::from_iter(layer.iter().flat_map(|layer| layer.open_popups.iter().copied()))
    });
    for popup in popups {
        ctx.set_sublayer(dialog, LayerId::new(Order::Foreground, popup));
    }
}

/// The answer, once there is one. Esc, Enter and Ctrl+Enter all keep the input.
fn ask_to_discard(ui: &Ui) -> Option<bool> {
    let mut discards = false;
    let modal = Modal { top: 3.0 * TOP, ..Modal::new(t!("discard-question")).width(400.0) };
    let is_open = modal.show(
        ui,
        &mut discards,
        |ui, _| _ = ui.label(t!("discard-consequence")),
        |ui, discards| {
            let keeps = Button::new(t!("discard-keep")).primary().show(ui).clicked();
            *discards = Button::new(t!("discard-action")).show(ui).clicked();
            if keeps || *discards {
                ui.close();
            }
        },
    );
    (!is_open).then_some(discards)
}

/// A label in the left column, and its controls and hints from the top of the right one.
pub fn form_row<R>(
    ui: &mut Ui,
    label: impl Into<String>,
    contents: impl FnOnce(&mut Ui) -> R,
) -> R {
    let row = ui.horizontal_top(|ui| {
        ui.vertical(|ui| {
            ui.set_width(LABEL_WIDTH);
            ui.add_space(6.0);
            quiet(ui, label);
        });
        let column = ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 5.0;
            contents(ui)
        });
        column.inner
    });
    row.inner
}
