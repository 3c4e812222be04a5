//! The editor's state for one capture or new event.

use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::choices::Choices;
use super::sample::Sample;
use crate::engine::{DraftBase, Engine, MessageEdits, read_scenario};

/// One step of a scenario file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileStep {
    pub path: PathBuf,
    pub position: usize,
}

impl FileStep {
    pub(super) fn base(&self, engine: &Engine) -> Result<DraftBase> {
        let draft = engine.draft_of_step(&read_scenario(&self.path)?, self.position)?;
        let config = engine.config();
        let provider = draft.provider.as_deref().and_then(|id| config.catalogue.get(id));
        let is_live = provider
            .is_some_and(|provider| crate::signing::read_event(provider, &draft.request).live);
        Ok(DraftBase { is_live, ..DraftBase::of(draft, &config) })
    }
}

/// What is kept of a draft between selections and runs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Edits {
    /// What a new event starts from.
    pub sample: Sample,
    /// In place of the sample.
    pub step: Option<FileStep>,
    pub choices: Choices,
    /// To retry as the provider does, this many times faster; `None` sends once.
    pub speed_up: Option<u32>,
    pub message: MessageEdits,
}
