//! Looking providers up, and changing or removing one's own.

use anyhow::Result;
use egui::{Layout, ScrollArea, Ui, vec2};

use super::{KeyPairOffer, ProviderDialog};
use crate::engine::provider_facts;
use crate::model::CaptureId;
use crate::provider::{Catalogue, Provider};
use crate::t;
use crate::ui::context::{AppContext, Dialog};
use crate::ui::dialogs::Confirm;
use crate::ui::job::Job;
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets::{self, Button, Field, Modal};

const WIDTH: f32 = 900.0;
const HEIGHT: f32 = 480.0;
const LIST_WIDTH: f32 = 230.0;

#[derive(Default)]
pub struct CatalogueDialog {
    /// What a file that is being changed is tried on.
    capture: Option<CaptureId>,
    query: String,
    chosen: String,
    key_pair: KeyPairOffer,
    /// A provider's id and the text of its file.
    opening: Job<Result<(String, String)>>,
    error: Option<String>,
}

impl CatalogueDialog {
    pub fn new(capture: Option<CaptureId>) -> Self {
        Self { capture, ..Self::default() }
    }

    fn body(&mut self, ui: &mut Ui, context: &mut AppContext) {
        let catalogue = context.config.catalogue.clone();
        let found = catalogue.search(&self.query);
        let chosen = found.iter().find(|one| one.id == self.chosen).or(found.first());
        let shown = chosen.and_then(|one| catalogue.get(&one.id));
        let found = Vec::from_iter(found.iter().map(|one| (&one.id, one.label(&self.query))));
        let height = HEIGHT.min(Modal::body_height(ui) - 8.0);
        ui.horizontal_top(|ui| {
            ui.allocate_ui_with_layout(vec2(LIST_WIDTH, height), Layout::default(), |ui| {
                ui.set_width(LIST_WIDTH);
                let field = Field::new(t!("picker-search"), &mut self.query);
                field.hint(t!("picker-search")).first().show(ui);
                let area = ScrollArea::vertical().id_salt("names").auto_shrink(false);
                area.show(ui, |ui| self.names(ui, &found, shown));
            });
            ui.add_space(10.0);
            ui.allocate_ui_with_layout(
                vec2(ui.available_width(), height),
                Layout::default(),
                |ui| {
                    ScrollArea::vertical().id_salt("facts").auto_shrink(false).show(ui, |ui| {
                        // Clear of the scroll bar, which floats.
                        ui.set_width(ui.available_width() - 14.0);
                        self.problems(ui, context, &catalogue);
                        match shown {
                            Some(provider) => self.details(ui, context, provider),
                            None => {
                                widgets::quiet(ui, t!("picker-none"));
                            }
                        }
                    });
                },
            );
        });
    }

    fn names(&mut self, ui: &mut Ui, found: &[(&String, String)], shown: Option<&Provider>) {
        ui.with_layout(Layout::top_down_justified(egui::Align::Min), |ui| {
            for (id, label) in found {
                let is_shown = shown.is_some_and(|shown| shown.id == **id);
                let mark = if is_shown { icon::CARET_RIGHT } else { "" };
                if widgets::menu_item(ui, label, mark).clicked() {
                    self.chosen.clone_from(id);
                }
            }
        });
    }

    fn problems(&mut self, ui: &mut Ui, context: &AppContext, catalogue: &Catalogue) {
        for problem in catalogue.problems() {
            widgets::notice(ui, Tone::Warning, t!("catalogue-problem"), |ui| {
                ui.label(problem.to_string());
                if widgets::link(ui, t!("catalogue-fix")).clicked() {
                    self.open_file(ui, context, Provider::id_of_file(problem.file.as_ref()));
                }
            });
        }
    }

    fn details(&mut self, ui: &mut Ui, context: &mut AppContext, provider: &Provider) {
        let heading = |ui: &mut Ui| {
            widgets::strong(ui, &provider.name);
            widgets::mono(ui, Tone::Quiet, &provider.id);
        };
        widgets::split(ui, heading, |ui| {
            let label =
                if provider.is_built_in { t!("catalogue-override") } else { t!("catalogue-edit") };
            if Button::new(label).flat().icon(icon::EDIT).show(ui).clicked() {
                self.open_file(ui, context, provider.id.clone());
            }
            let remove = Button::new(t!("dialog-remove-ask")).flat().icon(icon::TRASH);
            if !provider.is_built_in && remove.show(ui).clicked() {
                let id = provider.id.clone();
                let question = t!("dialog-remove-question", name = &provider.name);
                let work = move |engine: &crate::engine::Engine| engine.remove_provider(&id);
                context.open(Confirm::new(
                    question,
                    t!("catalogue-remove"),
                    t!("dialog-remove"),
                    work,
                ));
            }
        });
        if provider.key_pair_scheme().is_some() {
            self.key_pair.show(ui, context, provider);
        }
        for (name, value) in provider_facts(provider) {
            widgets::form_row(ui, name, |ui| {
                ui.add_space(6.0);
                if provider.docs.as_ref() == Some(&value) && value.starts_with("https://") {
                    ui.hyperlink(value);
                } else {
                    ui.add(egui::Label::new(value).wrap());
                }
            });
            ui.add_space(-6.0);
        }
    }

    fn open_file(&mut self, ui: &Ui, context: &AppContext, id: String) {
        let engine = context.engine.clone();
        self.opening.start(ui.ctx(), move |_| engine.provider_file(&id).map(|text| (id, text)));
    }

    fn buttons(&self, ui: &mut Ui, context: &mut AppContext) {
        if Button::new(t!("catalogue-close")).show(ui).clicked() {
            ui.close();
        }
        ui.with_layout(Layout::left_to_right(egui::Align::Center), |ui| {
            if Button::new(t!("command-new-provider")).flat().icon(icon::PLUS).show(ui).clicked() {
                context.open(ProviderDialog::new(self.capture));
            }
        });
    }
}

impl Dialog for CatalogueDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        match self.opening.take() {
            Some(Ok((id, text))) => context.open(ProviderDialog::editing(id, text, self.capture)),
            Some(Err(cause)) => self.error = Some(format!("{cause:#}")),
            None => {}
        }
        let modal = Modal::new(t!("catalogue-title")).width(WIDTH).error(self.error.clone());
        modal.show(
            ui,
            &mut (self, context),
            |ui, (dialog, context)| dialog.body(ui, context),
            |ui, (dialog, context)| dialog.buttons(ui, context),
        )
    }
}
