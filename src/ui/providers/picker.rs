//! A dropdown of providers, searched by name, brand or header.

use egui::Ui;

use crate::t;
use crate::ui::context::AppContext;
use crate::ui::widgets::Dropdown;

const WIDTH: f32 = 260.0;

/// `None` stands for detecting the provider of each request. True when the choice changed.
pub fn picker(ui: &mut Ui, context: &AppContext, chosen: &mut Option<String>) -> bool {
    dropdown(ui, context, chosen, true)
}

/// As [`picker`], where there is no request to detect a provider from.
pub fn required_picker(ui: &mut Ui, context: &AppContext, chosen: &mut String) -> bool {
    let mut choice = Some(chosen.clone());
    let changed = dropdown(ui, context, &mut choice, false);
    *chosen = choice.unwrap_or_default();
    changed
}

fn dropdown(
    ui: &mut Ui,
    context: &AppContext,
    chosen: &mut Option<String>,
    may_detect: bool,
) -> bool {
    let catalogue = &context.config.catalogue;
    let name_of = |id: &String| catalogue.get(id).map_or(id, |provider| &provider.name).clone();
    let list = Dropdown {
        name: t!("picker-name"),
        shown: chosen.as_ref().map_or_else(|| t!("picker-detect"), name_of),
        search: Some(t!("picker-search")),
        width: WIDTH.min(ui.available_width()),
    };
    list.show(ui, chosen, |query| {
        let detect = (may_detect && query.trim().is_empty()).then(|| (None, t!("picker-detect")));
        let found = catalogue.search(query).into_iter();
        let found = found.map(|one| (Some(one.id.clone()), one.label(query)));
        detect.into_iter().chain(found).collect()
    })
}
