//! Which of a provider's samples a new event starts from.

use anyhow::Result;
use egui::Ui;
use serde::{Deserialize, Serialize};

use crate::engine::{Config, DraftBase, NewEvent};
use crate::provider::{Place, Provider};
use crate::t;
use crate::ui::context::AppContext;
use crate::ui::{providers, widgets};

/// Whose sample is offered while no endpoint names a provider.
pub const SAMPLE_PROVIDER: &str = "snapex";
const OTHER_TYPE_WIDTH: f32 = 150.0;
const LABEL_ROOM: f32 = 100.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sample {
    pub provider: String,
    /// `None` for a provider with no samples.
    pub kind: Option<String>,
    /// In place of the sample's own, for a provider that has the type in a header.
    pub other_type: String,
}

impl Sample {
    /// Replaces what the catalogue does not have: the provider by one that the user has set up.
    pub fn settle(&mut self, config: &Config) {
        let catalogue = &config.catalogue;
        let configured =
            config.endpoints.iter().filter_map(|endpoint| endpoint.provider.as_deref());
        let mut wanted = configured.chain([SAMPLE_PROVIDER]).filter_map(|id| catalogue.get(id));
        let Some(provider) = catalogue.get(&self.provider).or_else(|| wanted.next()) else {
            return;
        };
        let kind = provider.sample_types().find(|kind| Some(*kind) == self.kind.as_deref());
        let kind = kind.or(provider.sample_types().next()).map(str::to_owned);
        self.kind = kind;
        self.provider.clone_from(&provider.id);
        if !has_type_header(provider) {
            self.other_type.clear();
        }
    }

    pub fn base(&self, config: &Config) -> Result<DraftBase> {
        let mut draft =
            config.new_draft(None, Some(&self.provider), &NewEvent::Sample(self.kind.clone()))?;
        if let kind = self.other_type.trim()
            && !kind.is_empty()
        {
            draft = config.with_event_type(draft, kind)?;
        }
        Ok(DraftBase::of(draft, config))
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut AppContext) {
        let (config, before) = (context.config.clone(), self.clone());
        ui.horizontal_wrapped(|ui| {
            widgets::quiet(ui, t!("editor-sample"));
            providers::required_picker(ui, context, &mut self.provider);
            let provider = config.catalogue.get(&self.provider);
            if let Some(provider) = provider.filter(|provider| !provider.samples().all.is_empty()) {
                let kinds =
                    provider.sample_types().map(|kind| (Some(kind.to_owned()), kind.to_owned()));
                widgets::dropdown(ui, t!("editor-event-type"), &mut self.kind, kinds);
            }
            if provider.is_some_and(has_type_header) {
                let name = t!("editor-other-type");
                // The label and its field wrap as one.
                if ui.available_size_before_wrap().x < OTHER_TYPE_WIDTH + LABEL_ROOM {
                    ui.end_row();
                }
                widgets::quiet(ui, &name);
                widgets::Field::new(&name, &mut self.other_type)
                    .mono()
                    .width(OTHER_TYPE_WIDTH)
                    .show(ui);
            }
        });
        self.settle(&config);
        if self.provider != before.provider || self.kind != before.kind {
            self.other_type.clear();
        }
    }
}

fn has_type_header(provider: &Provider) -> bool {
    matches!(provider.event.kind.first(), Some(Place::Header(_)))
}
