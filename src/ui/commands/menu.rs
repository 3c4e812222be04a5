//! Commands as menus and buttons.

use egui::Ui;

use super::{Command, Command::*, CommandState};
use crate::t;
use crate::ui::context::AppContext;
use crate::ui::widgets::{Button, menu_item};

/// Each inner list is a section between rules.
type Menu = &'static [&'static [Command]];

const SELECTION: Menu = &[
    &[Edit, Resend, ResendWithOptions, Retry, AuditWith],
    &[CopyCurl, CopyFreshCurl, CopyBody, SaveAs, ExportSelected],
    &[Compare, FirstDelivery],
    &[Pin, Note, Delete],
];
const SEND: Menu = &[&[NewEvent, SendSample], &[CatchUp, ResendList], &[Audit]];
const SAVED: Menu = &[&[OpenSaved], &[RunSaved, RunSavedWithOptions, StopSaved], &[ChooseFolder]];
const COLUMNS: Menu =
    &[&[AddColumn, ArrangeColumns], &[SortBy, SortByArrival], &[GroupByOrder, FoldGroups]];
const FILTER: Menu = &[&[Filter, TakeHint], &[GoToView, SaveView, RenameView, RemoveView]];
const HISTORY: Menu = &[&[SelectAll], &[Import, Export], &[Prune, Clear]];
const RECEIVER: Menu = &[
    &[CopyUrl, PublicUrl, ToggleListening],
    &[EditEndpoint, AddEndpoint, AddTarget, Providers, NewProvider],
];
const VIEW: Menu = &[
    &[Find, SwitchFocus, RequestTab, SignatureTab, TimelineTab, DeliveriesTab],
    &[ToggleSidebar, TogglePlot, ToggleTheme],
    &[ZoomIn, ZoomOut, ZoomReset],
];
const PROGRAM: Menu = &[&[Command::Palette, Settings, About, Quit]];

pub fn main_menu(ui: &mut Ui, context: &mut AppContext, now: &CommandState) {
    for (name, menu) in [
        (t!("menu-selection"), SELECTION),
        (t!("menu-send"), SEND),
        (t!("saved-title"), SAVED),
        (t!("menu-columns"), COLUMNS),
        (t!("menu-filter"), FILTER),
        (t!("menu-history"), HISTORY),
        (t!("menu-receiver"), RECEIVER),
        (t!("menu-view"), VIEW),
    ] {
        let item = menu_item(ui, name, crate::ui::theme::icon::CARET_RIGHT);
        egui::menu::SubMenu::new().show(ui, &item, |ui| items(ui, context, now, menu));
    }
    ui.separator();
    items(ui, context, now, PROGRAM);
}

/// What can be done with the selected requests.
pub fn selection_menu(ui: &mut Ui, context: &mut AppContext, now: &CommandState) {
    items(ui, context, now, SELECTION);
}

pub fn columns_menu(ui: &mut Ui, context: &mut AppContext, now: &CommandState) {
    items(ui, context, now, COLUMNS);
}

fn items(ui: &mut Ui, context: &mut AppContext, now: &CommandState, menu: Menu) {
    ui.set_min_width(220.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    for (position, section) in menu.iter().enumerate() {
        if position > 0 {
            ui.separator();
        }
        for &command in *section {
            let (blocked, keys) = (command.blocked(now), command.keys(ui.ctx()));
            let item = |ui: &mut Ui| menu_item(ui, command.label(now), keys);
            let item = ui.add_enabled_ui(blocked.is_none(), item).inner;
            if item.on_disabled_hover_text(blocked.unwrap_or_default()).clicked() {
                context.run(command);
                ui.close();
            }
        }
    }
}

/// A button that runs the command. `style` may make it primary or give it an icon.
pub fn button(
    ui: &mut Ui,
    context: &mut AppContext,
    now: &CommandState,
    command: Command,
    style: impl FnOnce(Button) -> Button,
) {
    let button = Button::new(command.label(now)).shortcut(command.shortcut(ui.ctx()));
    if style(button.blocked(command.blocked(now))).show(ui).clicked() {
        context.run(command);
    }
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;

    #[test]
    fn the_menus_hold_every_command_once() {
        let menus = [SELECTION, SEND, SAVED, COLUMNS, FILTER, HISTORY, RECEIVER, VIEW, PROGRAM];
        assert_eq!(menus.concat().concat(), Command::VARIANTS);
    }
}
