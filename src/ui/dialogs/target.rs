//! Adding or changing a target: a saved place to send to.

use egui::Ui;

use super::route::Route;
use super::{Change, KeysForm, SecretPlace, header_fields, optional, unread_notice};
use crate::config::Owner;
use crate::engine::Engine;
use crate::model::{Address, Endpoint, Keys, Target};
use crate::t;
use crate::ui::context::{AppContext, Dialog};
use crate::ui::widgets::{self, Button, Field, FileChooser, Modal, SecretField, form_row};

#[derive(Default)]
pub struct TargetDialog {
    /// `None` for a new one.
    saved_name: Option<String>,
    /// What the form was filled from.
    shown: Target,
    name: String,
    url: String,
    keys: KeysForm,
    forget_unread: bool,
    place: SecretPlace,
    headers: Vec<(String, SecretField)>,
    ca_file: FileChooser,
    routes: Vec<Route>,
    change: Change,
}

impl TargetDialog {
    pub fn editing(target: &Target) -> Self {
        let headers =
            target.headers.iter().map(|(name, value)| (name.clone(), SecretField::holding(value)));
        let routes = target.served().map(|endpoint| Route::of(target, endpoint));
        Self {
            routes: routes.collect(),
            saved_name: Some(target.name.clone()),
            shown: target.clone(),
            name: target.name.clone(),
            url: target.url.clone(),
            keys: KeysForm::holding(&target.keys),
            headers: headers.collect(),
            ca_file: FileChooser::holding(target.ca_file.as_deref()),
            ..Self::default()
        }
    }

    fn target(&self) -> anyhow::Result<Target> {
        let address: Address = self.url.parse()?;
        let routes = || self.routes.iter().map(|route| (route.endpoint.clone(), route));
        Ok(Target {
            paths: routes().map(|(name, route)| (name, route.path.trim().to_owned())).collect(),
            endpoint_keys: routes().map(|(name, route)| (name, route.keys())).collect(),
            name: optional(&self.name).unwrap_or_else(|| address.authority().to_owned()),
            url: self.url.trim().to_owned(),
            ca_file: self.ca_file.path(),
            keys: self.keys.keys(),
            headers: header_fields::filled(&self.headers, SecretField::secret),
        })
    }

    fn body(&mut self, ui: &mut Ui, context: &mut AppContext) {
        form_row(ui, t!("dialog-name"), |ui| {
            Field::new(t!("dialog-name"), &mut self.name)
                .hint(t!("target-name-hint"))
                .first()
                .show(ui)
        });
        form_row(ui, t!("target-url"), |ui| {
            Field::new(t!("target-url"), &mut self.url)
                .hint("http://localhost:3000/webhooks")
                .mono()
                .show(ui);
            widgets::hint(ui, t!("target-url-hint"));
        });
        form_row(ui, t!("keys-secret"), |ui| {
            let owner = self.saved_name.clone().map(Owner::Target);
            unread_notice(ui, context, owner, &mut self.forget_unread);
            self.keys.show_for_target(ui, context);
            widgets::hint(ui, self.place.text(ui, context));
        });
        if context.config.endpoints.len() > 1 || !self.routes.is_empty() {
            form_row(ui, t!("side-endpoints"), |ui| self.show_routes(ui, context));
        }
        form_row(ui, t!("headers-title"), |ui| {
            header_fields::show(ui, &mut self.headers, |ui, name, value| {
                value.show(ui, name, t!("headers-value-hint"));
            });
            widgets::hint(ui, t!("target-headers-hint"));
        });
        form_row(ui, t!("target-ca"), |ui| {
            self.ca_file.show(ui, t!("target-ca"));
            widgets::hint(ui, t!("target-ca-hint"));
        });
    }

    fn show_routes(&mut self, ui: &mut Ui, context: &AppContext) {
        self.routes.retain_mut(|route| {
            ui.push_id(route.endpoint.clone(), |ui| route.show(ui, context)).inner
        });
        ui.horizontal_wrapped(|ui| {
            for Endpoint { name, .. } in &context.config.endpoints {
                let is_listed = self.routes.iter().any(|route| route.endpoint == *name);
                if !is_listed && widgets::link(ui, t!("route-add", endpoint = name)).clicked() {
                    self.routes.push(Route::of(&Target::default(), name));
                }
            }
        });
        widgets::hint(ui, t!("route-hint"));
    }

    fn buttons(&mut self, ui: &mut Ui, context: &mut AppContext) {
        if self.change.buttons(ui, Button::new(t!("widget-save")).primary()) {
            let (target, old_name) = (self.target(), self.saved_name.clone());
            let (shown, forget_unread) = (self.shown.clone(), self.forget_unread);
            self.change.start(ui, context, move |engine| {
                let mut target = target?;
                if let Some(saved) = engine.config().target(&shown.name).filter(|_| !forget_unread)
                {
                    keep_untouched_secrets(&mut target, &shown, saved);
                }
                engine.put_target(old_name.as_deref(), target, forget_unread)
            });
        }
        if let Some(name) = &self.saved_name {
            super::offer_removal(
                ui,
                context,
                name,
                t!("target-remove-consequence"),
                Engine::remove_target,
            );
        }
    }
}

/// Secrets that were left alone stay as they are saved now, which the form may not have known.
fn keep_untouched_secrets(edited: &mut Target, shown: &Target, saved: &Target) {
    if edited.keys == shown.keys {
        edited.keys = saved.keys.clone();
    }
    if edited.headers == shown.headers {
        edited.headers = saved.headers.clone();
    }
    edited.endpoint_keys.retain(|_, keys| *keys != Keys::default());
    if edited.endpoint_keys == shown.endpoint_keys {
        edited.endpoint_keys = saved.endpoint_keys.clone();
    }
}

impl Dialog for TargetDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        let title = match &self.saved_name {
            Some(name) => t!("target-title", name = name),
            None => t!("target-add-title"),
        };
        let modal = Modal::new(title).width(600.0).error(self.change.error());
        let open = modal.show(
            ui,
            &mut (&mut *self, context),
            |ui, (dialog, context)| dialog.body(ui, context),
            |ui, (dialog, context)| dialog.buttons(ui, context),
        );
        open && !self.change.is_made()
    }
}
