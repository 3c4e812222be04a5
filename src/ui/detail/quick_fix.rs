//! Under the tabs: the explanation's remarks, each with the control that acts on it.

use std::sync::Arc;

use egui::Ui;

use crate::engine::{Explanation, FixedEndpoint, ProviderOffer, Remark};
use crate::model::{Capture, CaptureId, SignatureVerdict};
use crate::t;
use crate::ui::commands::Command;
use crate::ui::context::{Action, AppContext};
use crate::ui::dialogs::{Change, KeysForm};
use crate::ui::theme::{Tone, icon};
use crate::ui::verdict::endpoint_name;
use crate::ui::widgets::{self, Button};

#[derive(Default)]
pub struct QuickFixes {
    keys: KeysForm,
    change: Change,
}

impl QuickFixes {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        capture: &Arc<Capture>,
        explanation: &Explanation,
    ) {
        if self.change.is_made() {
            self.keys = KeysForm::default();
        }
        let (row, remarks) = (&capture.summary, &explanation.remarks);
        let is_unchecked = row.state.signature == SignatureVerdict::Unchecked;
        if let (Some(refusal), Some(_)) = (&explanation.refusal, &explanation.verdicts) {
            widgets::notice(ui, Tone::Bad, refusal.heading.clone(), |ui| ui.label(&refusal.reason));
        }
        let choices = remarks.iter().find_map(|remark| match remark {
            Remark::OtherProvider(offer) => Some((remark, std::slice::from_ref(&**offer))),
            Remark::Choices(offers) => Some((remark, &offers[..])),
            _ => None,
        });
        if remarks.contains(&Remark::DeliversSecret) {
            self.offer_to_keep(ui, context, row.id);
        } else if let Some((remark, offers)) = choices {
            widgets::notice(ui, Tone::Warning, remark.to_string(), |ui| {
                ui.horizontal_wrapped(|ui| {
                    offers.iter().for_each(|one| self.offer_provider(ui, context, capture, one));
                });
            });
        } else if let Some(provider) = &explanation.provider {
            if remarks.contains(&Remark::NoSecret) {
                self.ask_for_secret(ui, context, capture, provider);
            } else if is_unchecked {
                offer_settings(ui, context, &row.endpoint, None);
            }
        } else if remarks.contains(&Remark::NoProvider { looks_signed: true }) {
            offer_settings(ui, context, &row.endpoint, Some(Command::NewProvider));
        }
        self.change.show_error(ui);
        for remark in remarks {
            if let Some((tone, icon)) = line_look(remark) {
                widgets::status(ui, tone, icon, remark.to_string());
            }
        }
    }

    fn ask_for_secret(
        &mut self,
        ui: &mut Ui,
        context: &AppContext,
        capture: &Arc<Capture>,
        (provider_id, provider_name): &(String, String),
    ) {
        let FixedEndpoint { endpoint, .. } = context.config.endpoint_of_sender(capture);
        widgets::card(ui, Tone::Link, |ui| {
            widgets::strong(ui, t!("remedy-paste-secret", provider = provider_name));
            let entered = self.keys.show(ui, context, Some(provider_id));
            let keys = self.keys.keys();
            let blocked = if keys.secrets.is_empty() {
                Some(t!("welcome-needs-secret"))
            } else {
                self.change.blocked()
            };
            let entered = entered && blocked.is_none();
            let button = ui.horizontal_wrapped(|ui| {
                let button =
                    Button::new(t!("remedy-verify")).icon(icon::KEY).blocked(blocked).show(ui);
                let path = endpoint_name(&endpoint, &context.config.endpoints);
                widgets::hint(ui, t!("remedy-saved-for", path = path));
                button
            });
            if button.inner.clicked() || entered {
                let capture = capture.clone();
                self.change
                    .start(ui, context, move |engine| engine.save_keys_of_sender(&capture, keys));
            }
        });
    }

    fn offer_to_keep(&mut self, ui: &mut Ui, context: &AppContext, id: CaptureId) {
        widgets::card(ui, Tone::Link, |ui| {
            ui.label(Remark::DeliversSecret.to_string());
            let keep = Button::new(t!("remedy-keep-secret")).icon(icon::KEY);
            if keep.blocked(self.change.blocked()).show(ui).clicked() {
                self.change
                    .start(ui, context, move |engine| engine.keep_delivered_secret(id).map(drop));
            }
        });
    }

    fn offer_provider(
        &mut self,
        ui: &mut Ui,
        context: &AppContext,
        capture: &Arc<Capture>,
        offer: &ProviderOffer,
    ) {
        let path = endpoint_name(&offer.endpoint, &context.config.endpoints);
        let switch = Button::new(t!("remedy-switch", provider = &offer.name, path = path));
        if switch.blocked(self.change.blocked()).show(ui).clicked() {
            let (capture, fix) = (capture.clone(), offer.quick_fix());
            self.change.start(ui, context, move |engine| engine.apply_quick_fix(&capture, &fix));
        }
    }
}

/// `None` for a remark that a card, a control or a tab already shows.
fn line_look(remark: &Remark) -> Option<(Tone, &'static str)> {
    match remark {
        Remark::NoProvider { .. }
        | Remark::Choices(_)
        | Remark::NoSecret
        | Remark::DeliversSecret
        | Remark::Obstacle(_)
        | Remark::PartlySigned(_)
        | Remark::OtherProvider(_)
        | Remark::Delivery(_)
        | Remark::NextStep { .. } => None,
        Remark::ValidEarlier => Some((Tone::Quiet, icon::KEY)),
        Remark::Inexact | Remark::Doubtful => Some((Tone::Warning, icon::WARNING)),
    }
}

fn offer_settings(ui: &mut Ui, context: &mut AppContext, endpoint: &str, other: Option<Command>) {
    ui.horizontal_wrapped(|ui| {
        if Button::new(t!("command-edit-endpoint")).icon(icon::SETTINGS).show(ui).clicked() {
            context.emit(Action::EditEndpoint(endpoint.to_owned()));
        }
        if let Some(command) = other
            && Button::new(t!("remedy-work-out")).icon(icon::WAND).show(ui).clicked()
        {
            context.run(command);
        }
    });
}
