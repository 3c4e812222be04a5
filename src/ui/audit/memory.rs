//! Each endpoint's audit form and last report, from one run of the window to the next.

use std::collections::BTreeMap;

use egui::Context;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::form::Typed;
use crate::audit::Report;
use crate::engine::Config;
use crate::ui::context::AppContext;
use crate::ui::persist::Persisted;
use crate::ui::theme::Tone;

const FILE: &str = "audits.json";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Saved {
    last_endpoint: String,
    forms: BTreeMap<String, Typed>,
    reports: BTreeMap<String, (Timestamp, Report)>,
}

pub(super) struct Memory {
    saved: Saved,
    file: Persisted<Saved>,
}

impl Memory {
    pub fn open(context: &mut AppContext) -> Self {
        let (file, saved) = Persisted::open(context.engine.data_dir().join(FILE));
        let saved = saved.map_err(|cause| context.toast(Tone::Bad, cause)).unwrap_or_default();
        Self { saved, file }
    }

    pub fn last_endpoint(&self) -> &str {
        &self.saved.last_endpoint
    }

    pub fn form(&self, endpoint: &str) -> Option<Typed> {
        self.saved.forms.get(endpoint).cloned()
    }

    pub fn set_form(&mut self, endpoint: &str, typed: &Typed, config: &Config) {
        endpoint.clone_into(&mut self.saved.last_endpoint);
        self.saved.forms.insert(endpoint.to_owned(), typed.without_secrets(config));
    }

    pub fn report(&self, endpoint: &str) -> Option<&(Timestamp, Report)> {
        self.saved.reports.get(endpoint)
    }

    /// Requests that were made from a capture are left out, as they must not outlive it.
    pub fn set_report(&mut self, endpoint: &str, report: &Report, is_of_capture: bool) {
        let mut kept = report.clone();
        if is_of_capture {
            kept.outcomes.iter_mut().for_each(|outcome| outcome.exchanges.clear());
        }
        self.saved.reports.insert(endpoint.to_owned(), (Timestamp::now(), kept));
    }

    /// Call every frame.
    pub fn keep(&mut self, ctx: &Context, context: &mut AppContext) {
        if let Some(failure) = self.file.keep(ctx, || self.saved.clone()) {
            context.toast(Tone::Bad, failure);
        }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Err(failure) = self.file.flush(&self.saved) {
            tracing::warn!(failure, "the audits were not saved");
        }
    }
}
