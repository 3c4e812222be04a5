//! What to audit, and with what.

use anyhow::{Context, Result};
use egui::{CollapsingHeader, Ui};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::rig::{RigFields, filled, unless_secret};
use crate::audit::{Check, Scenario, Scenarios, Step};
use crate::engine::{AuditEvent, AuditOptions, Config, Consent, field_edits, header_changes};
use crate::model::{CaptureId, Endpoint};
use crate::ui::context::AppContext;
use crate::ui::editor::Sample;
use crate::ui::editor::choices::Choices;
use crate::ui::job::Derived;
use crate::ui::theme::Tone;
use crate::ui::widgets::{self, Field, SecretField, form_row};
use crate::{redact, t};

/// What is kept for the endpoint's next audit. A secret is not.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Typed {
    place: Choices,
    is_scenario: bool,
    sample: Sample,
    scenario: String,
    order: String,
    edits: String,
    headers: String,
    rig: RigFields,
    skipped: Vec<Check>,
    pub fails_on_warn: bool,
}

impl Typed {
    /// For a file.
    pub fn without_secrets(&self, config: &Config) -> Self {
        let is_plain = |line: &&str| {
            line.split_once(':').is_some_and(|(name, _)| !redact::names_a_credential(name.trim()))
        };
        let mut safe = Self {
            edits: unless_secret(&self.edits, config),
            headers: unless_secret(&self.headers.lines().filter(is_plain).join("\n"), config),
            rig: self.rig.without_secrets(config),
            ..self.clone()
        };
        safe.place.hide_secrets(config);
        safe
    }

    fn show_checks(&mut self, ui: &mut Ui) {
        let (all, chosen) = (Check::VARIANTS.len(), Check::VARIANTS.len() - self.skipped.len());
        let list = CollapsingHeader::new(t!("audit-checks-chosen", chosen = chosen, all = all));
        list.id_salt("checks").show(ui, |ui| {
            for &check in Check::VARIANTS {
                let mut runs = !self.skipped.contains(&check);
                if ui.checkbox(&mut runs, check.topic().title).changed() {
                    self.skipped.retain(|skipped| *skipped != check);
                    self.skipped.extend((!runs).then_some(check));
                }
            }
        });
        ui.checkbox(&mut self.fails_on_warn, t!("audit-fail-on-warn"));
    }

    fn headers(&self) -> Result<Vec<(String, String)>> {
        let lines = self.headers.lines().filter(|line| !line.trim().is_empty());
        let header = |line: &str| {
            let (name, value) = line.split_once(':').with_context(|| t!("audit-bad-header"))?;
            Ok((name.trim().to_owned(), value.trim().to_owned()))
        };
        lines.map(header).collect()
    }
}

pub(super) struct AuditForm {
    pub endpoint: String,
    pub typed: Typed,
    capture: Option<CaptureId>,
    uses_capture: bool,
    secret: SecretField,
    scenarios: Derived<(), Scenarios>,
}

impl AuditForm {
    pub fn new(
        context: &AppContext,
        endpoint: &Endpoint,
        last: Option<Typed>,
        capture: Option<CaptureId>,
    ) -> Self {
        let provider = endpoint.provider.clone().unwrap_or_default();
        let fresh =
            || Typed { sample: Sample { provider, ..Sample::default() }, ..Typed::default() };
        let (config, mut typed) = (&context.config, last.unwrap_or_else(fresh));
        typed.is_scenario &= capture.is_none();
        typed.sample.settle(config);
        typed.place.suggest(config, context.engine.suggested_place(&endpoint.name));
        let (secret, scenarios) = Default::default();
        Self {
            endpoint: endpoint.name.clone(),
            typed,
            capture,
            uses_capture: capture.is_some(),
            secret,
            scenarios,
        }
    }

    pub fn options(&self, config: &Config) -> Result<AuditOptions> {
        let Typed { place, sample, .. } = &self.typed;
        if let Some(reason) = place.blocked() {
            anyhow::bail!(reason);
        }
        let sending = place.options(self.secret.secret())?;
        let (provider, event) = match self.capture {
            _ if self.typed.is_scenario => {
                let scenario = self.scenario().with_context(|| t!("audit-choose-scenario"))?;
                let event =
                    AuditEvent::Scenario(scenario.clone().into(), filled(&self.typed.order));
                (Some(scenario.provider().to_owned()), event)
            }
            Some(id) if self.uses_capture => (None, AuditEvent::Capture(id)),
            _ => (Some(sample.provider.clone()), AuditEvent::Sample(sample.kind.clone())),
        };
        // Another provider's events are signed with that provider's own endpoint's secret.
        let endpoint =
            config.endpoint(&self.endpoint).filter(|endpoint| match &endpoint.provider {
                Some(_) => endpoint.provider == provider,
                None => !endpoint.keys.secrets.is_empty(),
            });
        Ok(AuditOptions {
            to: sending.to,
            key: sending.key,
            endpoint: endpoint.map(|endpoint| endpoint.name.clone()),
            provider,
            event,
            edits: field_edits(&self.typed.edits)?,
            checks: Vec::new(),
            skipped: self.typed.skipped.clone(),
            headers: header_changes(&self.typed.headers()?),
            rig: self.typed.rig.rig(self.typed.is_scenario, self.has_api(config))?,
            consent: Consent::default(),
        })
    }

    /// Whether the provider's file describes a stand-in for its API.
    fn has_api(&self, config: &Config) -> bool {
        let id = match self.scenario() {
            Some(scenario) if self.typed.is_scenario => scenario.provider(),
            Some(_) | None => &self.typed.sample.provider,
        };
        config.catalogue.get(id).is_some_and(|provider| provider.samples().api.is_some())
    }

    /// The chosen one, or else the first for the provider that the user has set up.
    fn scenario(&self) -> Option<&Scenario> {
        let all = &self.scenarios.latest()?.1.all;
        let of_provider = || all.iter().find(|one| one.provider() == self.typed.sample.provider);
        all.iter().find(|one| one.name == self.typed.scenario).or_else(of_provider).or(all.first())
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut AppContext) {
        ui.horizontal(|ui| {
            let kinds = [(false, t!("audit-kind-checks")), (true, t!("audit-kind-scenario"))];
            widgets::segments(ui, &mut self.typed.is_scenario, kinds);
        });
        let is_scenario = self.typed.is_scenario;
        widgets::quiet(
            ui,
            if is_scenario { t!("audit-about-scenario") } else { t!("audit-about-checks") },
        );
        ui.add_space(4.0);
        form_row(ui, t!("audit-handler"), |ui| {
            ui.horizontal(|ui| self.typed.place.show_place(ui, context, context.receiver.clone()))
        });
        form_row(ui, t!("audit-secret"), |ui| {
            self.secret.show(ui, t!("audit-secret"), t!("audit-secret-hint"));
        });
        if is_scenario {
            self.show_scenario(ui, context)
        } else {
            self.show_event(ui, context)
        }
        let has_api = self.has_api(&context.config);
        let typed = &mut self.typed;
        typed.rig.show_readings(ui, is_scenario);
        let is_in_use = typed.rig.has_orders()
            || typed.fails_on_warn
            || !(typed.edits.is_empty() && typed.headers.is_empty() && typed.skipped.is_empty());
        let more = CollapsingHeader::new(t!("audit-more")).id_salt(&self.endpoint);
        // What is in use stays in sight, as Run will run its commands.
        more.open(is_in_use.then_some(true)).show_unindented(ui, |ui| {
            typed.rig.show_orders(ui, has_api);
            form_row(ui, t!("audit-edits"), |ui| {
                let field = Field::new(t!("audit-edits"), &mut typed.edits);
                field.hint("data.amount=19.99").mono().rows(1).show(ui);
                widgets::hint(ui, t!("editor-fields-how"));
            });
            form_row(ui, t!("audit-headers"), |ui| {
                Field::new(t!("audit-headers"), &mut typed.headers).mono().rows(1).show(ui);
                widgets::hint(ui, t!("audit-headers-hint"));
            });
            if !is_scenario {
                form_row(ui, t!("audit-kind-checks"), |ui| typed.show_checks(ui));
            }
        });
    }

    fn show_event(&mut self, ui: &mut Ui, context: &mut AppContext) {
        form_row(ui, t!("audit-event"), |ui| {
            if let Some(id) = self.capture {
                let sources =
                    [(true, t!("audit-event-capture", id = id)), (false, t!("audit-event-sample"))];
                ui.horizontal(|ui| widgets::segments(ui, &mut self.uses_capture, sources));
            }
            if !self.uses_capture {
                self.typed.sample.show(ui, context);
            }
        });
    }

    fn show_scenario(&mut self, ui: &mut Ui, context: &AppContext) {
        self.scenarios.get(ui.ctx(), (), || {
            let engine = context.engine.clone();
            move || engine.scenarios()
        });
        let (Some((_, scenarios)), Some(chosen)) = (self.scenarios.latest(), self.scenario())
        else {
            return;
        };
        let mut name = chosen.name.clone();
        form_row(ui, t!("audit-kind-scenario"), |ui| {
            let named = scenarios.all.iter().map(|one| {
                let provider = context
                    .config
                    .catalogue
                    .get(one.provider())
                    .map_or(one.provider(), |provider| provider.short_name());
                (one.name.clone(), format!("{provider}: {}", one.title()))
            });
            ui.horizontal(|ui| {
                widgets::dropdown(ui, t!("audit-which-scenario"), &mut name, named);
                widgets::copy_button(ui, t!("audit-copy-scenario"), || chosen.source.clone());
            });
            let kinds = Vec::from_iter(chosen.steps().map(Step::label));
            widgets::mono(ui, Tone::Quiet, kinds.join(" → "));
            ui.label(chosen.expect());
            let folder = context.engine.scenarios_dir().display().to_string();
            widgets::hint(ui, t!("audit-own-scenarios", folder = folder));
            scenarios.problems.iter().for_each(|problem| widgets::error(ui, problem));
        });
        self.typed.scenario = name;
        form_row(ui, t!("audit-order"), |ui| {
            Field::new(t!("audit-order"), &mut self.typed.order)
                .hint(t!("audit-order-hint"))
                .mono()
                .show(ui);
        });
    }
}
