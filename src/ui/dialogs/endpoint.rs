//! Adding or changing an endpoint: its path, provider and secrets, forwarding and reply rules.

use anyhow::{Result, ensure};
use egui::Ui;
use strum::VariantArray;

use super::reply_rules::ReplyForm;
use super::{Change, KeysForm, SecretPlace, optional, unread_notice};
use crate::config::Owner;
use crate::engine::{Config, EndpointEdit, EndpointPart, Engine};
use crate::model::{Endpoint, Forward};
use crate::t;
use crate::ui::context::{Action, AppContext, Dialog};
use crate::ui::providers;
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets::{self, Button, Field, Modal, form_row};

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Verifying,
    Forwarding,
    Replying,
}

#[derive(Default)]
pub struct EndpointDialog {
    /// `None` for a new one.
    saved: Option<Endpoint>,
    page: Page,
    name: String,
    path: String,
    provider: Option<String>,
    keys: KeysForm,
    forget_unread: bool,
    public_url: String,
    /// Its `to` is empty for no forwarding.
    forward: Forward,
    reply: ReplyForm,
    place: SecretPlace,
    change: Change,
}

impl EndpointDialog {
    pub fn editing(endpoint: &Endpoint) -> Self {
        Self {
            name: endpoint.name.clone(),
            path: endpoint.path.clone(),
            provider: endpoint.provider.clone(),
            keys: KeysForm::holding(&endpoint.keys),
            public_url: endpoint.public_url.clone().unwrap_or_default(),
            forward: endpoint.forward.clone().unwrap_or_default(),
            reply: ReplyForm::holding(&endpoint.reply),
            saved: Some(endpoint.clone()),
            ..Self::default()
        }
    }

    fn is_default(&self) -> bool {
        self.saved.as_ref().is_some_and(Endpoint::is_default)
    }

    /// With its slash, and named after the provider until one is typed.
    fn path(&self) -> String {
        match optional(&self.path).or(self.provider.clone()) {
            Some(path) if !self.is_default() => format!("/{}", path.trim_start_matches('/')),
            _ => String::new(),
        }
    }

    /// The form shows every part, so what is empty in it is cleared.
    fn edit(&self, config: &Config) -> Result<EndpointEdit> {
        let path = self.path();
        ensure!(self.is_default() || !path.is_empty(), t!("endpoint-needs-path"));
        // Secrets that were left alone stay as they are saved now, which the form may not have known.
        let shown = self.saved.as_ref().map(|saved| KeysForm::holding(&saved.keys).keys());
        let keys = Some(self.keys.keys())
            .filter(|keys| self.forget_unread || Some(keys) != shown.as_ref());
        let parts = EndpointPart::VARIANTS.iter().copied();
        Ok(EndpointEdit {
            name: optional(&self.name).or_else(|| Some(config.name_for_path(&path))),
            path: Some(path),
            provider: self.provider.clone(),
            public_url: optional(&self.public_url),
            forward: optional(&self.forward.to).map(|to| Forward { to, ..self.forward.clone() }),
            reply: Some(self.reply.rules()?),
            clear: parts.filter(|part| keys.is_some() || !part.is_secret()).collect(),
            keys: keys.unwrap_or_default(),
            forget_unread: self.forget_unread,
            ..EndpointEdit::default()
        })
    }

    fn body(&mut self, ui: &mut Ui, context: &mut AppContext) {
        let pages = [
            (Page::Verifying, t!("endpoint-page-verifying")),
            (Page::Forwarding, t!("endpoint-page-forwarding")),
            (Page::Replying, t!("endpoint-page-replying")),
        ];
        widgets::tabs(ui, &mut self.page, pages, |_| {});
        // The tabs stay where they are from page to page.
        ui.set_min_height(Modal::body_height(ui).min(380.0) - 50.0);
        match self.page {
            Page::Verifying => self.verifying(ui, context),
            Page::Forwarding => self.forwarding(ui, context),
            Page::Replying => self.reply.show(ui),
        }
    }

    fn verifying(&mut self, ui: &mut Ui, context: &mut AppContext) {
        let path = self.path();
        if self.is_default() {
            widgets::quiet(ui, t!("endpoint-default-about"));
        } else {
            form_row(ui, t!("endpoint-path"), |ui| {
                let example = if path.is_empty() { "/snapex" } else { &path };
                Field::new(t!("endpoint-path"), &mut self.path)
                    .hint(example)
                    .mono()
                    .first()
                    .show(ui);
                if let Some(receiver) = &context.receiver {
                    widgets::hint(ui, t!("endpoint-takes", url = format!("{receiver}{example}")));
                }
            });
        }
        form_row(ui, t!("endpoint-provider"), |ui| {
            ui.horizontal(|ui| {
                providers::picker(ui, context, &mut self.provider);
                self.offer_provider(ui, &context.config, &path);
            });
        });
        form_row(ui, t!("keys-secret"), |ui| {
            let owner = self.saved.as_ref().map(|saved| Owner::Endpoint(saved.name.clone()));
            unread_notice(ui, context, owner, &mut self.forget_unread);
            self.keys.show(ui, context, self.provider.as_deref());
            widgets::hint(ui, self.place.text(ui, context));
            self.keys.offer_rotation(ui);
        });
        if self.has_public_url(&context.config) {
            form_row(ui, t!("endpoint-public-url"), |ui| {
                Field::new(t!("endpoint-public-url"), &mut self.public_url)
                    .hint(t!("dialog-optional"))
                    .mono()
                    .show(ui);
                widgets::hint(ui, t!("endpoint-public-url-hint"));
            });
        }
        if !self.is_default() {
            form_row(ui, t!("dialog-name"), |ui| {
                let usual = if path.is_empty() {
                    t!("dialog-optional")
                } else {
                    context.config.name_for_path(&path)
                };
                Field::new(t!("dialog-name"), &mut self.name).hint(usual).show(ui);
                widgets::hint(ui, t!("endpoint-name-hint"));
            });
        }
    }

    /// Only offered: a path may bear a provider's name by chance.
    fn offer_provider(&mut self, ui: &mut Ui, config: &Config, path: &str) {
        if self.provider.is_none()
            && let Some(provider) = config.provider_for_path(path)
        {
            let offer = Button::new(t!("endpoint-use-provider", name = provider.short_name()));
            let offer = offer.icon(icon::WAND).show(ui);
            if offer.on_hover_text(t!("endpoint-use-provider-why")).clicked() {
                self.provider = Some(provider.id.clone());
                // The button goes, and a secret pasted next must not land in the path.
                self.keys.wants_focus = true;
                widgets::note_edit(ui);
            }
        }
    }

    fn has_public_url(&self, config: &Config) -> bool {
        let provider = self.provider.as_ref().and_then(|id| config.catalogue.get(id));
        provider.is_some_and(|provider| provider.signs_url())
            || !self.public_url.is_empty()
            || self.saved.as_ref().is_some_and(|saved| saved.public_url.is_some())
    }

    fn forwarding(&mut self, ui: &mut Ui, context: &mut AppContext) {
        widgets::quiet(ui, t!("endpoint-forward-about"));
        let config = context.config.clone();
        form_row(ui, t!("endpoint-forward-to"), |ui| {
            let field = Field::new(t!("endpoint-forward-to"), &mut self.forward.to);
            field.hint(t!("endpoint-forward-hint")).mono().show(ui);
            ui.horizontal_wrapped(|ui| {
                for target in &config.targets {
                    if Button::new(&target.name).icon(icon::TARGET).show(ui).clicked() {
                        self.forward.to.clone_from(&target.name);
                        widgets::note_edit(ui);
                    }
                }
                if widgets::link(ui, t!("command-add-target")).clicked() {
                    context.emit(Action::AddTarget);
                }
            });
        });
        form_row(ui, t!("list-signature"), |ui| {
            ui.checkbox(&mut self.forward.resign, t!("endpoint-resign"));
            widgets::hint(ui, t!("endpoint-resign-hint"));
        });
        form_row(ui, t!("endpoint-forward-what"), |ui| {
            ui.checkbox(&mut self.forward.all, t!("endpoint-forward-all"));
            if self.forward.all {
                widgets::toned(ui, Tone::Warning, t!("endpoint-forward-all-warning"));
            } else {
                widgets::hint(ui, t!("endpoint-forward-all-warning"));
            }
        });
    }

    fn buttons(&mut self, ui: &mut Ui, context: &mut AppContext) {
        let old_name = self.saved.as_ref().map(|saved| saved.name.clone());
        if self.change.buttons(ui, Button::new(t!("widget-save")).primary()) {
            let (edit, old_name) = (self.edit(&context.config), old_name.clone());
            self.change
                .start(ui, context, move |engine| engine.edit_endpoint(old_name.as_deref(), edit?));
        }
        if let Some(name) = old_name
            && !self.is_default()
        {
            super::offer_removal(
                ui,
                context,
                &name,
                t!("endpoint-remove-consequence"),
                Engine::remove_endpoint,
            );
        }
    }
}

impl Dialog for EndpointDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        let title = match &self.saved {
            None => t!("endpoint-add-title"),
            Some(saved) if saved.is_default() => t!("endpoint-default-title"),
            Some(saved) => t!("endpoint-title", path = &saved.path),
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
