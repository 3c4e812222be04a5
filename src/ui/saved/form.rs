//! Where saved events are run, and with what.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use egui::{CollapsingHeader, Ui};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::run::Planned;
use super::{SavedEvents, SavedFile};
use crate::engine::{Config, TestOptions};
use crate::model::Secret;
use crate::t;
use crate::ui::audit::{RigFields, unless_secret};
use crate::ui::context::{AppContext, Dialog};
use crate::ui::editor::choices::Choices;
use crate::ui::job::Derived;
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets::{self, Button, Field, Modal, SecretField, form_row};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Typed {
    pub place: Choices,
    /// An empty one leaves each file its default.
    vars: BTreeMap<String, String>,
    rig: RigFields,
}

impl Typed {
    /// For a file.
    pub fn without_secrets(&self, config: &Config) -> Self {
        let mut safe = Self { rig: self.rig.without_secrets(config), ..self.clone() };
        safe.vars.values_mut().for_each(|value| *value = unless_secret(value, config));
        safe.place.hide_secrets(config);
        safe
    }

    pub fn options(&self, files: &[Arc<SavedFile>], secret: Option<Secret>) -> Result<TestOptions> {
        ensure!(!files.is_empty(), t!("saved-nothing-to-run"));
        if let Some(reason) = self.place.blocked() {
            bail!(reason);
        }
        let (sending, declared) = (self.place.options(secret)?, variables(files));
        let vars = self.vars.clone().into_iter();
        let vars = vars.filter(|(name, value)| !value.is_empty() && declared.contains_key(name));
        Ok(TestOptions {
            paths: files.iter().map(|file| file.path.clone()).collect(),
            to: sending.to,
            key: sending.key,
            endpoint: None,
            vars: vars.collect(),
            headers: Vec::new(),
            rig: self.rig.rig(true, true)?,
        })
    }
}

/// Each with the defaults that the files give it.
fn variables(files: &[Arc<SavedFile>]) -> BTreeMap<&String, Vec<&String>> {
    let declared = files.iter().flat_map(|file| &file.outline).flat_map(|outline| &outline.vars);
    declared.map(|(name, value)| (name, value)).unique().into_group_map().into_iter().collect()
}

pub struct RunDialog {
    saved: SavedEvents,
    /// One file, or `None` for all.
    only: Option<PathBuf>,
    /// Only Run makes these what the next run takes.
    typed: Typed,
    secret: SecretField,
    is_new: bool,
    plan: Derived<(TestOptions, u64, u64), Result<Arc<Planned>, String>>,
    /// Or why it cannot run, which may be empty.
    ready: Result<Arc<Planned>, String>,
}

impl RunDialog {
    pub fn new(saved: &SavedEvents, only: Option<PathBuf>) -> Self {
        let state = saved.0.borrow();
        Self {
            saved: saved.clone(),
            only,
            typed: state.memory.typed.clone(),
            secret: state.secret.secret().as_ref().map(SecretField::holding).unwrap_or_default(),
            is_new: true,
            plan: Derived::default(),
            ready: Err(String::new()),
        }
    }

    fn body(&mut self, ui: &mut Ui, context: &mut AppContext) {
        let (files, typed) = (self.saved.chosen(self.only.as_deref()), &mut self.typed);
        if std::mem::take(&mut self.is_new) {
            // Every endpoint has a suggestion, but the place that one forwards to is the user's app.
            let names = || context.config.endpoints.iter().map(|one| &one.name);
            let place = names().find_map(|name| context.engine.usual_place(name));
            let place =
                place.or_else(|| names().find_map(|name| context.engine.suggested_place(name)));
            typed.place.suggest(&context.config, place);
        }
        form_row(ui, t!("audit-handler"), |ui| {
            ui.horizontal(|ui| typed.place.show_place(ui, context, context.receiver.clone()))
        });
        form_row(ui, t!("audit-secret"), |ui| {
            self.secret.show(ui, t!("audit-secret"), t!("audit-secret-hint"));
        });
        for (name, defaults) in variables(&files) {
            let label = format!("{{{{{name}}}}}");
            form_row(ui, &label, |ui| {
                let value = typed.vars.entry(name.clone()).or_default();
                Field::new(&label, value).hint(defaults.iter().join(", ")).mono().show(ui);
            });
        }
        // What is in use stays in sight, as Run will run its commands.
        let is_in_use = typed.rig != RigFields::default();
        let more = CollapsingHeader::new(t!("saved-commands")).open(is_in_use.then_some(true));
        more.show_unindented(ui, |ui| {
            typed.rig.show_readings(ui, true);
            typed.rig.show_orders(ui, true);
        });
        self.ready = self.show_plan(ui, context, &files);
        if let Some(why) = self.ready.as_ref().err().filter(|why| !why.is_empty()) {
            widgets::toned(ui, Tone::Warning, why);
        }
    }

    /// Gives the tests once the user has been told what they will send.
    fn show_plan(
        &mut self,
        ui: &mut Ui,
        context: &AppContext,
        files: &[Arc<SavedFile>],
    ) -> Result<Arc<Planned>, String> {
        let options = self.typed.options(files, self.secret.secret());
        let options = options.map_err(|cause| cause.to_string())?;
        let key = (options.clone(), context.config_revision, self.saved.0.borrow().revision);
        let current = self.plan.get(ui.ctx(), key, || {
            let engine = context.engine.clone();
            move || Planned::new(&engine, &options).map_err(|cause| format!("{cause:#}"))
        });
        let is_current = current.is_some();
        let ((options, ..), planned) = self.plan.latest().ok_or_else(String::new)?;
        let planned = planned.clone()?;
        let live = planned.tests.live().collect_vec();
        widgets::card(ui, if live.is_empty() { Tone::Link } else { Tone::Bad }, |ui| {
            let (requests, place) =
                (planned.tests.requests(), context.config.place_name(&options.to));
            ui.label(t!("saved-notice", requests = requests, place = place));
            for file in files.iter().filter(|file| live.contains(&file.path.as_path())) {
                widgets::status(ui, Tone::Bad, icon::WARNING, t!("test-live", file = &file.name));
            }
            let broken = self.saved.count() - files.len();
            if self.only.is_none() && broken > 0 {
                widgets::toned(ui, Tone::Warning, t!("saved-left-out", count = broken));
            }
        });
        if is_current { Ok(planned.clone()) } else { Err(String::new()) }
    }

    fn buttons(&mut self, ui: &mut Ui, context: &AppContext) {
        let run = match &self.ready {
            Ok(planned) if planned.tests.live().next().is_some() => {
                Button::new(t!("audit-run-live")).danger()
            }
            Ok(_) | Err(_) => Button::new(t!("audit-run")).primary(),
        };
        let blocked = self.saved.is_running().then(|| t!("saved-running"));
        let run = run.icon(icon::PLAY).blocked(blocked.or(self.ready.clone().err())).show(ui);
        if let (true, Ok(planned)) = (widgets::single_clicked(&run), &self.ready) {
            self.saved.start(ui.ctx(), context, self.only.clone(), planned.clone());
            let state = &mut *self.saved.0.borrow_mut();
            state.secret = std::mem::take(&mut self.secret);
            (state.memory.typed, state.memory.is_settled) = (self.typed.clone(), true);
            ui.close();
        }
        if Button::new(t!("widget-cancel")).show(ui).clicked() {
            ui.close();
        }
    }
}

impl Dialog for RunDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        let title = match self.only.as_deref().and_then(|path| self.saved.file(path)) {
            Some(file) => t!("saved-run-one", name = &file.name),
            None => t!("saved-run-title"),
        };
        Modal::new(title).width(680.0).show(
            ui,
            &mut (&mut *self, context),
            |ui, (dialog, context)| dialog.body(ui, context),
            |ui, (dialog, context)| dialog.buttons(ui, context),
        )
    }
}
