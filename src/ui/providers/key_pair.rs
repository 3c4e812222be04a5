//! A test key pair for a provider whose real private key nobody else has.

use egui::Ui;
use strum::VariantArray;

use crate::engine::test_public_key_as;
use crate::model::Keys;
use crate::provider::Provider;
use crate::signing::key::KeyForm;
use crate::t;
use crate::ui::context::{Action, AppContext};
use crate::ui::dialogs::Change;
use crate::ui::job::Derived;
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets::{self, Button};

/// Shows a target's public test key, or offers to make the pair.
#[derive(Default)]
pub struct KeyPairOffer {
    target: String,
    /// `None` is the provider's own.
    form: Option<KeyForm>,
    /// By the provider's id, the target's keys and the form.
    public: Derived<(String, Keys, Option<KeyForm>), Option<String>>,
    change: Change,
}

impl KeyPairOffer {
    pub fn show(&mut self, ui: &mut Ui, context: &mut AppContext, provider: &Provider) {
        self.change.is_made();
        widgets::card(ui, Tone::Plain, |ui| {
            widgets::status(ui, Tone::Plain, icon::KEY, t!("pair-title"));
            widgets::quiet(ui, t!("pair-about", name = provider.short_name()));
            let config = context.config.clone();
            let Some(target) = config.target(&self.target).or(config.targets.first()) else {
                if widgets::link(ui, t!("pair-add-target")).clicked() {
                    context.emit(Action::AddTarget);
                }
                return;
            };
            self.target.clone_from(&target.name);
            let form = self.form;
            let public =
                self.public.get(ui.ctx(), (provider.id.clone(), target.keys.clone(), form), || {
                    let provider = provider.clone();
                    let keys = target.keys.clone();
                    move || test_public_key_as(&provider, &keys, form)
                });
            let public = public.cloned();
            ui.horizontal(|ui| {
                let names =
                    config.targets.iter().map(|target| (target.name.clone(), target.name.clone()));
                widgets::dropdown(ui, t!("pair-target"), &mut self.target, names);
                // A root certificate has one form.
                if provider.scheme.jwt().is_none_or(|rules| rules.chain.is_empty()) {
                    let forms =
                        KeyForm::VARIANTS.iter().map(|form| (Some(*form), form.to_string()));
                    let forms = [(None, t!("pair-form-own"))].into_iter().chain(forms);
                    widgets::dropdown(ui, t!("pair-form"), &mut self.form, forms);
                }
                match &public {
                    Some(Some(key)) => widgets::copy_button(ui, t!("pair-copy"), || key.clone()),
                    Some(None) => self.offer(ui, context, provider),
                    None => {}
                }
            });
            if let Some(Some(key)) = public {
                widgets::well(ui, |ui| widgets::code(ui, Tone::Plain, key));
            }
            self.change.show_error(ui);
        });
    }

    fn offer(&mut self, ui: &mut Ui, context: &AppContext, provider: &Provider) {
        if Button::new(t!("pair-generate")).blocked(self.change.blocked()).show(ui).clicked() {
            let target = self.target.clone();
            let provider = provider.clone();
            self.change.start(ui, context, move |engine| {
                engine.test_key_of_target(&target, &provider).map(drop)
            });
        }
    }
}
