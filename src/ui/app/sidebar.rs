//! Views with their counts, endpoints and targets.

use egui::{
    Align, Label, Layout, Response, RichText, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2,
};

use super::views::{self, NameDialog, SavedView, View, ViewCounts};
use crate::engine::Counts;
use crate::model::{Address, Endpoint};
use crate::t;
use crate::ui::commands::Command;
use crate::ui::context::{Action, AppContext};
use crate::ui::dialogs::{EndpointDialog, TargetDialog};
use crate::ui::theme::{CONTROL_HEIGHT, CONTROL_RADIUS, Tone, font, icon, palette};
use crate::ui::verdict;
use crate::ui::widgets::{self, icon_button};

pub(super) struct Item {
    pub icon: &'static str,
    pub icon_tone: Tone,
    pub name: String,
    pub tone: Tone,
    pub detail: String,
    pub detail_tone: Tone,
    pub chosen: bool,
}

/// `view` is the filter of the chosen view.
pub fn show(
    ui: &mut Ui,
    context: &mut AppContext,
    (counts, tallies): (&Counts, &ViewCounts),
    saved: &[SavedView],
    view: &str,
) {
    ui.spacing_mut().item_spacing.y = 1.0;
    heading(ui, t!("side-requests"));
    for built_in in tallies.built_in(counts, view) {
        view_item(ui, context, built_in, view);
    }
    for own in saved {
        let row = view_item(ui, context, tallies.saved(own), view);
        let mut rename = row.double_clicked();
        row.context_menu(|ui| {
            rename |= widgets::menu_item(ui, t!("command-rename-view"), "").clicked();
            if widgets::menu_item(ui, t!("command-remove-view"), "").clicked() {
                context.emit(Action::RemoveView(own.filter.clone()));
            }
        });
        if rename {
            context.open(NameDialog::new(own.filter.clone(), saved));
        }
        row.on_hover_text(&own.filter);
    }
    let config = context.config.clone();
    heading(ui, t!("side-endpoints"));
    let (default, named): (Vec<_>, Vec<_>) = config.endpoints.iter().partition(|e| e.is_default());
    for listed in named.iter().chain(&default) {
        endpoint(ui, context, listed, counts, view);
    }
    add(ui, context, t!("command-add-endpoint"), Command::AddEndpoint);
    heading(ui, t!("side-targets"));
    for target in &config.targets {
        let local = target.url.parse().ok().filter(Address::is_loopback);
        let detail = local.map(|address| format!(":{}", address.port())).unwrap_or_default();
        let row = Item { detail, ..Item::new(icon::TARGET, target.name.clone()) };
        if row.show(ui, None).0.on_hover_text(&target.url).clicked() {
            context.open(TargetDialog::editing(target));
        }
    }
    add(ui, context, t!("command-add-target"), Command::AddTarget);
}

fn view_item(ui: &mut Ui, context: &mut AppContext, view: View, chosen: &str) -> Response {
    let item = Item {
        detail: view.count.map(|count| count.to_string()).unwrap_or_default(),
        detail_tone: if view.count > Some(0) { view.alarm } else { Tone::Quiet },
        chosen: view.filter == chosen,
        ..Item::new(view.icon, view.name)
    };
    let (row, _) = item.show(ui, None);
    if row.clicked() {
        context.emit(Action::View(view.filter));
    }
    row
}

fn endpoint(
    ui: &mut Ui,
    context: &mut AppContext,
    endpoint: &Endpoint,
    counts: &Counts,
    view: &str,
) {
    let name = verdict::endpoint_name(endpoint, &context.config.endpoints);
    let icon = if endpoint.forward.is_some() { icon::ARROW_RIGHT } else { icon::WEBHOOK };
    let term = views::endpoint_term(&endpoint.name);
    let settings = t!("side-endpoint-settings", name = &name);
    let count = counts.count(|name, _| name == endpoint.name);
    let item = Item { detail: count.to_string(), chosen: view == term, ..Item::new(icon, name) };
    let (row, mut edit) = item.show(ui, Some((icon::SETTINGS, settings)));
    row.context_menu(|ui| {
        edit |= widgets::menu_item(ui, t!("command-edit-endpoint"), "").clicked();
        if let Some(url) = context.url_of(endpoint)
            && widgets::menu_item(ui, t!("command-copy-url"), "").clicked()
        {
            ui.ctx().copy_text(url);
        }
    });
    if edit || row.double_clicked() {
        context.open(EndpointDialog::editing(endpoint));
    } else if row.clicked() {
        context.emit(Action::View(term));
    }
}

pub(super) fn add(ui: &mut Ui, context: &mut AppContext, name: String, command: Command) {
    if (Item { tone: Tone::Link, ..Item::new(icon::PLUS, name) }).show(ui, None).0.clicked() {
        context.run(command);
    }
}

pub(super) fn heading(ui: &mut Ui, text: String) {
    let margin = egui::Margin { left: 8, right: 0, top: 14, bottom: 4 };
    egui::Frame::new().inner_margin(margin).show(ui, |ui| widgets::caption(ui, text));
}

impl Item {
    pub fn new(icon: &'static str, name: String) -> Self {
        let (tone, detail_tone) = (Tone::Plain, Tone::Quiet);
        Self {
            icon,
            icon_tone: Tone::Quiet,
            name,
            tone,
            detail: String::new(),
            detail_tone,
            chosen: false,
        }
    }

    /// With the icon and name of a `button`, also says whether that was clicked.
    pub fn show(self, ui: &mut Ui, button: Option<(&str, String)>) -> (Response, bool) {
        let colors = palette(ui);
        let size = vec2(ui.available_width(), CONTROL_HEIGHT);
        let (rect, response) = ui.allocate_exact_size(size, Sense::click());
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, self.chosen, &self.name));
        ui.ctx().accesskit_node_builder(response.id, |node| node.set_value(&*self.detail));
        if self.chosen || response.contains_pointer() {
            let fill = if self.chosen { colors.selected } else { colors.hover };
            ui.painter().rect_filled(rect, CONTROL_RADIUS, fill);
        }
        widgets::focus_ring(ui, &response, rect);
        if response.gained_focus() {
            response.scroll_to_me(None);
        }
        let inside = UiBuilder::new().max_rect(rect.shrink2(vec2(8.0, 0.0)));
        let ui = &mut ui.new_child(inside.layout(Layout::right_to_left(Align::Center)));
        ui.style_mut().interaction.selectable_labels = false;
        ui.spacing_mut().item_spacing.x = 2.0;
        // The button keeps to the edge, so that a count that grows does not move it.
        let clicked = |(icon, name)| {
            ui.add_space(-7.0);
            icon_button(ui, icon, name).clicked()
        };
        let edit = button.is_some_and(clicked);
        ui.label(RichText::new(self.detail).font(font::small()).color(self.detail_tone.color(ui)));
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 8.0;
            let lit = self.chosen || self.tone == Tone::Link;
            widgets::toned(ui, if lit { Tone::Link } else { self.icon_tone }, self.icon);
            ui.add(Label::new(RichText::new(self.name).color(self.tone.color(ui))).truncate());
        });
        (response, edit)
    }
}
