//! A list of headers being typed.

use egui::{Align, Layout, Ui, vec2};

use crate::model::Secret;
use crate::t;
use crate::ui::theme::{CONTROL_HEIGHT, icon};
use crate::ui::widgets::{self, Field};

/// `value` draws the field for one header's value, under the accessible name that it is given.
pub fn show<V: Default>(
    ui: &mut Ui,
    rows: &mut Vec<(String, V)>,
    value: impl Fn(&mut Ui, String, &mut V),
) {
    let added_id = ui.make_persistent_id("added header");
    let added = ui.data_mut(|data| data.remove_temp::<usize>(added_id));
    let mut number = 0;
    rows.retain_mut(|(name, text)| {
        number += 1;
        !removable(ui, t!("headers-remove", number = number), |ui| {
            let field = Field::new(t!("headers-name", number = number), name);
            let field = field.hint(t!("headers-name-hint")).mono().width(140.0).show(ui);
            if added == Some(number) {
                field.request_focus();
            }
            value(ui, t!("headers-value", number = number), text);
        })
    });
    if ui.horizontal(|ui| widgets::link(ui, t!("headers-add")).clicked()).inner {
        rows.push(Default::default());
        ui.data_mut(|data| {
            data.insert_temp(added_id, rows.len());
        });
    }
}

/// A row of fields with a button after them. True when that was clicked.
pub fn removable(ui: &mut Ui, action: String, fields: impl FnOnce(&mut Ui)) -> bool {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let size = vec2(ui.available_width() - CONTROL_HEIGHT - 4.0, CONTROL_HEIGHT);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), fields);
        widgets::icon_button(ui, icon::TRASH, action).clicked()
    });
    if row.inner {
        widgets::note_edit(ui);
    }
    row.inner
}

/// The rows that were filled in. A name may be typed with its colon.
pub fn filled<V>(
    rows: &[(String, V)],
    value: impl Fn(&V) -> Option<Secret>,
) -> Vec<(String, Secret)> {
    let typed = rows.iter().map(|(name, text)| (name.trim().trim_end_matches(':'), value(text)));
    let typed = typed.filter(|(name, value)| !name.is_empty() || value.is_some());
    typed.map(|(name, value)| (name.to_owned(), value.unwrap_or_else(|| Secret::new("")))).collect()
}
