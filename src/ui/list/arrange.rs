//! Arranging the columns without the mouse.

use egui::Ui;

use super::table::{Table, WIDTHS};
use crate::t;
use crate::ui::commands::Command;
use crate::ui::context::{Action, AppContext, Dialog};
use crate::ui::theme::icon;
use crate::ui::widgets::{self, Button, Modal};

const WIDTH_STEP: f32 = 20.0;

/// Each change shows in the list at once.
pub struct ColumnsDialog {
    pub table: Table,
    pub has_dates: bool,
}

impl ColumnsDialog {
    fn lines(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing = egui::vec2(2.0, 2.0);
        let last = self.table.columns.len() - 1;
        let mut changed = self.table.clone();
        for (place, shown) in self.table.columns.iter().enumerate() {
            let name = shown.column.full_title();
            let width = shown.width.unwrap_or(shown.column.usual_width(self.has_dates));
            let buttons = |ui: &mut Ui| {
                let mut offers = |icon, name| widgets::icon_button(ui, icon, name).clicked();
                if offers(icon::ARROW_UP, t!("column-earlier", name = &name)) {
                    changed.move_column(place, place.saturating_sub(1));
                }
                if offers(icon::ARROW_DOWN, t!("column-later", name = &name)) {
                    changed.move_column(place, last.min(place + 1));
                }
                for (icon, name, step) in [
                    (icon::MINUS, t!("column-narrower", name = &name), -WIDTH_STEP),
                    (icon::PLUS, t!("column-wider", name = &name), WIDTH_STEP),
                ] {
                    if offers(icon, name) {
                        changed.columns[place].width = Some(WIDTHS.clamp(width + step));
                    }
                }
                if offers(icon::EYE_SLASH, t!("column-hide-named", name = &name)) {
                    changed.hide(place);
                }
                ui.add_space(8.0);
                ui.add(egui::Label::new(&name).truncate());
            };
            // An id of its own lets a button keep the keyboard while its column moves.
            let own =
                egui::UiBuilder::new().scope_id(egui::Id::unique(("arranged", &shown.column)));
            ui.scope_builder(own, |ui| ui.horizontal(buttons));
        }
        self.table = changed;
    }
}

impl Dialog for ColumnsDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        let before = self.table.clone();
        let buttons = |ui: &mut Ui, dialog: &mut Self| {
            if Button::new(t!("widget-close")).primary().show(ui).clicked() {
                ui.close();
            }
            if Button::new(t!("command-add-column")).show(ui).clicked() {
                context.run(Command::AddColumn);
                ui.close();
            }
            if Button::new(t!("column-reset")).show(ui).clicked() {
                dialog.table = Table::default();
            }
        };
        let modal = Modal::new(t!("column-dialog")).width(420.0);
        let is_open = modal.show(ui, self, |ui, dialog| dialog.lines(ui), buttons);
        if self.table != before {
            context.emit(Action::Arrange(self.table.clone()));
        }
        is_open
    }
}
