//! The fields for what a scheme needs from the user: its secrets, and any named values.

use std::collections::BTreeMap;

use egui::Ui;

use super::header_fields::removable;
use crate::config::{Owner, check_secret};
use crate::model::{Keys, Secret};
use crate::t;
use crate::ui::context::AppContext;
use crate::ui::job::Derived;
use crate::ui::theme::Tone;
use crate::ui::widgets::{self, Field, SecretField};

#[derive(Default)]
pub struct KeysForm {
    first: SecretField,
    /// Further secrets that are accepted, while one is being rotated.
    others: Vec<SecretField>,
    params: BTreeMap<String, SecretField>,
    /// The first secret's field is to take the keyboard.
    pub wants_focus: bool,
}

impl KeysForm {
    pub fn holding(keys: &Keys) -> Self {
        let mut secrets = keys.secrets.iter().map(SecretField::holding);
        let params =
            keys.params.iter().map(|(name, value)| (name.clone(), SecretField::holding(value)));
        Self {
            first: secrets.next().unwrap_or_default(),
            others: secrets.collect(),
            params: params.collect(),
            wants_focus: false,
        }
    }

    pub fn keys(&self) -> Keys {
        let secrets = [&self.first].into_iter().chain(&self.others).filter_map(SecretField::secret);
        let params =
            self.params.iter().filter_map(|(name, value)| Some((name.clone(), value.secret()?)));
        Keys { secrets: secrets.collect(), params: params.collect() }
    }

    pub fn set_secret(&mut self, secret: &Secret) {
        self.first = SecretField::holding(secret);
    }

    /// For an endpoint of this provider. True when Enter was pressed in a field.
    pub fn show(&mut self, ui: &mut Ui, context: &AppContext, provider: Option<&str>) -> bool {
        let provider = provider.and_then(|id| context.config.catalogue.get(id));
        let entered = self.secrets(ui);
        if let Some(place) = provider.and_then(|provider| provider.secret_help.as_ref()) {
            widgets::hint(ui, place);
        }
        self.params(ui, provider.iter().flat_map(|provider| &provider.params).collect()) || entered
    }

    /// For a target, which may be sent the events of any endpoint.
    pub fn show_for_target(&mut self, ui: &mut Ui, context: &AppContext) {
        self.secrets(ui);
        widgets::hint(ui, t!("target-secret-hint"));
        let ids = context.config.endpoints.iter().filter_map(|endpoint| endpoint.provider.as_ref());
        let providers = ids.filter_map(|id| context.config.catalogue.get(id));
        self.params(ui, providers.flat_map(|provider| &provider.params).collect());
    }

    fn secrets(&mut self, ui: &mut Ui) -> bool {
        let first = self.first.show(ui, t!("keys-secret"), t!("keys-secret-hint"));
        if std::mem::take(&mut self.wants_focus) {
            first.request_focus();
        }
        let mut number = 1;
        self.others.retain_mut(|other| {
            number += 1;
            !removable(ui, t!("keys-remove", number = number), |ui| {
                other.show(ui, t!("keys-other", number = number), t!("keys-other-hint"));
            })
        });
        if let Err(cause) = self.keys().secrets.iter().try_for_each(check_secret) {
            widgets::toned(ui, Tone::Warning, cause.to_string());
        }
        Field::entered(&first)
    }

    /// `wanted` are names, each with where to find its value. One that is filled in stays too.
    fn params(&mut self, ui: &mut Ui, wanted: BTreeMap<&String, &String>) -> bool {
        self.params.retain(|name, field| wanted.contains_key(name) || field.secret().is_some());
        for &name in wanted.keys() {
            self.params.entry(name.clone()).or_default();
        }
        let mut entered = false;
        for (name, field) in &mut self.params {
            widgets::mono(ui, Tone::Plain, name);
            entered |= Field::entered(&field.show(ui, name, String::new()));
            if let Some(&help) = wanted.get(name).filter(|help| !help.is_empty()) {
                widgets::hint(ui, help);
            }
        }
        entered
    }

    pub fn offer_rotation(&mut self, ui: &mut Ui) {
        if self.first.secret().is_some() && widgets::link(ui, t!("keys-add")).clicked() {
            self.others.push(SecretField::default());
        }
    }
}

/// Says so if the owner's saved secrets could not be read, and offers to `forget` them.
pub fn unread_notice(ui: &mut Ui, context: &AppContext, owner: Option<Owner>, forget: &mut bool) {
    if let Some(Err(unread)) = owner.map(|owner| context.config.check_read(owner)) {
        widgets::notice(ui, Tone::Warning, t!("secrets-unread-heading"), |ui| {
            ui.label(unread.cause.to_string());
            ui.checkbox(forget, t!("secrets-unread-forget"));
        });
    }
}

/// Where secrets are kept. Finding out may wait for the system's keychain.
#[derive(Default)]
pub struct SecretPlace(Derived<(), String>);

impl SecretPlace {
    pub fn text(&mut self, ui: &Ui, context: &AppContext) -> String {
        let place = self.0.get(ui.ctx(), (), || {
            let engine = context.engine.clone();
            move || engine.secret_place().to_string()
        });
        place.cloned().unwrap_or_default()
    }
}
