//! The fields for the path and keys that a target has for one endpoint.

use std::collections::BTreeMap;

use egui::Ui;

use super::header_fields::removable;
use crate::model::{Keys, Secret, Target};
use crate::t;
use crate::ui::context::AppContext;
use crate::ui::theme::Tone;
use crate::ui::widgets::{self, Field, SecretField};

pub struct Route {
    pub endpoint: String,
    pub path: String,
    secret: SecretField,
    /// Only the first secret signs, so these are just kept.
    others: Vec<Secret>,
    params: BTreeMap<String, SecretField>,
}

impl Route {
    pub fn of(target: &Target, endpoint: &str) -> Self {
        let Keys { secrets, params } =
            target.endpoint_keys.get(endpoint).cloned().unwrap_or_default();
        let params = params.into_iter().map(|(name, value)| (name, SecretField::holding(&value)));
        Self {
            endpoint: endpoint.to_owned(),
            path: target.paths.get(endpoint).cloned().unwrap_or_default(),
            secret: secrets.first().map(SecretField::holding).unwrap_or_default(),
            others: secrets.into_iter().skip(1).collect(),
            params: params.collect(),
        }
    }

    pub fn keys(&self) -> Keys {
        let secrets = self.secret.secret().map(|first| [vec![first], self.others.clone()].concat());
        let params =
            self.params.iter().filter_map(|(name, value)| Some((name.clone(), value.secret()?)));
        Keys { secrets: secrets.unwrap_or_default(), params: params.collect() }
    }

    /// False once it is removed.
    pub fn show(&mut self, ui: &mut Ui, context: &AppContext) -> bool {
        let endpoint = self.endpoint.as_str();
        let id = context.config.endpoint(endpoint).and_then(|one| one.provider.as_ref());
        let provider = id.and_then(|id| context.config.catalogue.get(id));
        for name in provider.iter().flat_map(|provider| provider.params.keys()) {
            self.params.entry(name.clone()).or_default();
        }
        let card = widgets::card(ui, Tone::Plain, |ui| {
            let is_removed = removable(ui, t!("route-remove", endpoint = endpoint), |ui| {
                widgets::strong(ui, endpoint);
                let field = Field::new(t!("route-path", endpoint = endpoint), &mut self.path);
                field.hint(t!("route-path-hint")).mono().show(ui);
            });
            self.secret.show(ui, t!("route-secret", endpoint = endpoint), t!("route-secret-hint"));
            for (name, field) in &mut self.params {
                widgets::mono(ui, Tone::Plain, name);
                field.show(ui, format!("{endpoint}: {name}"), String::new());
            }
            !is_removed
        });
        card.inner
    }
}
