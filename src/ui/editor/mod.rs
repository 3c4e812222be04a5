//! Edit and resend: one draft for each capture, and one for a new event.

mod body;
pub mod choices;
mod draft;
mod pane;
mod sample;
mod saving;
mod sending;
mod tabs;
#[cfg(test)]
mod tests;
mod text;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use egui::{Context, Ui};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use self::draft::Edits;
pub use self::draft::FileStep;
use self::pane::Pane;
pub use self::pane::SEND_KEYS;
pub use self::sample::{SAMPLE_PROVIDER, Sample};
use self::saving::DraftsFile;
use crate::engine::Config;
use crate::model::{CaptureId, Draft, Field};
use crate::ui::context::AppContext;
use crate::ui::job::Derived;
use crate::ui::theme::Tone;
use crate::ui::widgets::SecretField;

const FILE: &str = "drafts.json";

/// What a draft is of; `None` for the new event.
type Origin = Option<CaptureId>;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Drafts {
    captures: BTreeMap<CaptureId, Edits>,
    new_event: Option<Edits>,
}

impl Drafts {
    fn get(&self, origin: Origin) -> Option<&Edits> {
        origin.map_or(self.new_event.as_ref(), |id| self.captures.get(&id))
    }

    fn set(&mut self, origin: Origin, edits: Option<&Edits>) {
        match (origin, edits) {
            _ if self.get(origin) == edits => {}
            (Some(id), Some(edits)) => _ = self.captures.insert(id, edits.clone()),
            (Some(id), None) => _ = self.captures.remove(&id),
            (None, _) => self.new_event = edits.cloned(),
        }
    }

    fn without_secrets(&self, config: &Config) -> Self {
        let mut safe = self.clone();
        for edits in safe.captures.values_mut().chain(&mut safe.new_event) {
            edits.message = edits.message.without_secrets(config);
            edits.choices.hide_secrets(config);
        }
        safe
    }
}

pub struct Editor {
    drafts: Drafts,
    file: DraftsFile,
    /// Why the saved drafts could not be read, until it is told.
    trouble: Option<String>,
    /// The drafts' captures that are gone from the history.
    deleted: Derived<u64, Vec<CaptureId>>,
    open: Option<Origin>,
    wants_retries: bool,
    wants_field: Option<Field>,
    /// The open draft, and any other that is still sending.
    panes: BTreeMap<Origin, Pane>,
    /// Shared by the drafts, and never saved.
    secret: SecretField,
}

impl Editor {
    pub fn new(data_dir: &Path) -> Self {
        let (file, read) = DraftsFile::open(data_dir.join(FILE));
        Self {
            trouble: read.as_ref().err().cloned(),
            drafts: read.unwrap_or_default(),
            file,
            deleted: Derived::default(),
            open: None,
            wants_retries: false,
            wants_field: None,
            panes: BTreeMap::new(),
            secret: SecretField::default(),
        }
    }

    pub fn edit(&mut self, id: CaptureId) {
        self.open = Some(Some(id));
    }

    /// Opens the capture, with this field's value selected.
    pub fn edit_field(&mut self, id: CaptureId, field: Field) {
        self.edit(id);
        self.wants_field = Some(field);
    }

    /// Opens the capture, set to be sent as its provider retries.
    pub fn retry(&mut self, id: CaptureId) {
        self.edit(id);
        self.wants_retries = true;
    }

    pub fn new_event(&mut self) {
        let is_of_file = self.drafts.get(None).is_some_and(|edits| edits.step.is_some());
        if is_of_file && !self.has_new_draft() {
            self.start_from(None);
        }
        self.open = Some(None);
    }

    /// Opens a step of a file, or a sample, in place of the new event's draft.
    pub fn start_from(&mut self, step: Option<FileStep>) {
        let pane = self.panes.entry(None).or_insert_with(|| Pane::new(None, self.drafts.get(None)));
        pane.start_from(step);
        self.open = Some(None);
    }

    /// Whether the new event's head or body has been edited.
    pub fn has_new_draft(&self) -> bool {
        self.drafts.get(None).is_some_and(|edits| edits.message != Default::default())
    }

    /// What makes the open draft's request.
    pub fn to_save(&self) -> Option<impl FnOnce() -> anyhow::Result<Draft> + Send + use<>> {
        self.panes.get(&self.open?)?.to_save()
    }

    /// The draft is kept, and what it is sending goes on.
    pub fn close(&mut self) {
        self.open = None;
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Whether a question's dialog covers the window.
    pub fn is_asking(&self) -> bool {
        self.open.and_then(|origin| self.panes.get(&origin)).is_some_and(Pane::is_asking)
    }

    /// Whether the capture's head or body has been edited.
    pub fn has_draft(&self, id: CaptureId) -> bool {
        self.drafts.get(Some(id)).is_some_and(|edits| edits.message != Default::default())
    }

    pub fn open_find(&mut self) {
        if let Some(pane) = self.open.and_then(|origin| self.panes.get_mut(&origin)) {
            pane.open_find();
        }
    }

    /// Fills the available space.
    pub fn show(&mut self, ui: &mut Ui, context: &mut AppContext) {
        let Some(origin) = self.open else { return };
        let pane =
            self.panes.entry(origin).or_insert_with(|| Pane::new(origin, self.drafts.get(origin)));
        if std::mem::take(&mut self.wants_retries) {
            pane.choose_retries();
        }
        if let Some(field) = self.wants_field.take() {
            pane.select_field(field);
        }
        let is_open = ui.push_id(origin, |ui| pane.show(ui, context, &mut self.secret)).inner;
        self.drafts.set(origin, pane.draft());
        self.open.take_if(|_| !is_open);
    }

    /// Call every frame, open or not.
    pub fn update(&mut self, ctx: &Context, context: &mut AppContext) {
        let open = self.open;
        self.panes.retain(|origin, pane| Some(*origin) == open || pane.goes_on_unseen(context));
        self.forget_deleted(ctx, context);
        let unwritten = self.file.keep(ctx, context, &self.drafts);
        if let Some(message) = self.trouble.take().or(unwritten) {
            context.toast(Tone::Bad, message);
        }
    }

    /// Writes the drafts now, for a window that is closing.
    pub fn flush(&mut self, config: &Config) -> Result<(), String> {
        self.file.flush(config, &self.drafts)
    }

    /// A draft holds its capture's text, so it is deleted with it.
    fn forget_deleted(&mut self, ctx: &Context, context: &AppContext) {
        if self.drafts.captures.is_empty() && self.open.flatten().is_none() {
            return;
        }
        let deleted = self.deleted.get(ctx, context.history_revision, || {
            let engine = context.engine.clone();
            let mut ids =
                self.drafts.captures.keys().copied().chain(self.open.flatten()).collect_vec();
            move || {
                let Ok(rows) = engine.history().summaries(&ids) else { return Vec::new() };
                let kept: HashSet<_> = rows.iter().map(|row| row.id).collect();
                ids.retain(|id| !kept.contains(id));
                ids
            }
        });
        for &id in deleted.into_iter().flatten() {
            self.drafts.set(Some(id), None);
            self.panes.remove(&Some(id));
            self.open.take_if(|open| *open == Some(id));
        }
    }
}
