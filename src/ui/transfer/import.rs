//! The import dialog. It closes by itself unless there is something to put right.

use std::path::PathBuf;

use egui::{Event, ScrollArea, Ui};
use itertools::Itertools;

use crate::engine::{Engine, Imported, NamedFiles, Source};
use crate::ui::context::{Action, AppContext, Dialog};
use crate::ui::job::{Control, Job};
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets::{self, Button, Field, FileChooser, Modal};
use crate::{t, text};

/// A text field is slow with more, so a longer paste is held without being shown.
const MAX_SHOWN_BYTES: usize = 64 << 10;
const SHOWN_PROBLEMS: usize = 20;

#[derive(Clone)]
enum Input {
    Text(String),
    File(PathBuf),
}

struct ImportResult {
    input: Input,
    result: Result<Imported, String>,
}

#[derive(Default)]
pub struct ImportDialog {
    text: String,
    file: FileChooser,
    /// To be imported as soon as nothing else is.
    queued: Vec<Input>,
    allowed: NamedFiles,
    job: Job<Vec<ImportResult>>,
    outcomes: Vec<ImportResult>,
}

impl ImportDialog {
    /// Imports the text at once.
    pub fn pasted(text: String) -> Self {
        Self { queued: vec![Input::Text(text.clone())], text, ..Self::default() }
    }

    /// Imports the files at once.
    pub(crate) fn files(paths: Vec<PathBuf>) -> Self {
        Self { queued: paths.into_iter().map(Input::File).collect(), ..Self::default() }
    }

    fn entered(&self) -> Vec<Input> {
        let text = (!self.text.trim().is_empty()).then(|| Input::Text(self.text.clone()));
        text.into_iter().chain(self.file.path().map(Input::File)).collect()
    }

    fn start_queued(&mut self, ui: &Ui, context: &AppContext) {
        if self.queued.is_empty() || self.job.is_running() {
            return;
        }
        let (inputs, allowed) =
            (std::mem::take(&mut self.queued), std::mem::take(&mut self.allowed));
        let engine = context.engine.clone();
        self.outcomes.clear();
        self.job.start(ui.ctx(), move |control| {
            let wanted = inputs.into_iter().take_while(|_| !control.cancel.is_cancelled());
            let run = |input| {
                let result = import(&engine, &input, &allowed, control);
                ImportResult { input, result: result.map_err(|cause| cause.to_string()) }
            };
            wanted.map(run).collect()
        });
    }

    /// False when all went well, and a message says so.
    fn finish(&mut self, outcomes: Vec<ImportResult>, context: &mut AppContext) -> bool {
        let imported = outcomes.iter().filter_map(|outcome| outcome.result.as_ref().ok());
        let imported = imported.collect_vec();
        if let Some(id) = imported.iter().filter_map(|imported| imported.counts.newest).max() {
            context.emit(Action::Select(id));
        }
        if let ([only], 1) = (imported.as_slice(), outcomes.len())
            && only.counts.broken == 0
        {
            if let Some(id) = only.to_sign() {
                context.emit(Action::Edit(id));
            }
            let is_doubtful = only.counts.inexact > 0 || only.cancelled || !only.remarks.is_empty();
            let tone = if is_doubtful { Tone::Warning } else { Tone::Good };
            context.toast(tone, [only.headline()].into_iter().chain(only.caveats()).join("\n"));
            return false;
        }
        self.outcomes = outcomes;
        true
    }

    fn form(&mut self, ui: &mut Ui) {
        widgets::quiet(ui, t!("paste-intro"));
        self.take_long_paste(ui);
        if self.text.len() > MAX_SHOWN_BYTES {
            let about = t!("import-long-text", size = text::size(self.text.len() as u64));
            let clear = |ui: &mut Ui| Button::new(t!("import-clear")).show(ui).clicked();
            if widgets::well(ui, |ui| widgets::split(ui, |ui| ui.label(about), clear).1).inner {
                self.text.clear();
            }
        } else {
            let area = ScrollArea::vertical().id_salt("pasted").max_height(200.0);
            let field = Field::new(t!("import-text"), &mut self.text).hint(t!("import-text-hint"));
            area.min_scrolled_height(200.0).show(ui, |ui| field.mono().rows(8).first().show(ui));
        }
        widgets::caption(ui, t!("import-or-file"));
        self.file.show(ui, t!("import-file"));
    }

    fn take_long_paste(&mut self, ui: &Ui) {
        ui.input_mut(|input| {
            input.events.retain_mut(|event| match event {
                Event::Paste(text) if text.len() > MAX_SHOWN_BYTES => {
                    self.text = std::mem::take(text);
                    false
                }
                _ => true,
            });
        });
    }

    fn results(&mut self, ui: &mut Ui) {
        for ImportResult { input, result } in &self.outcomes {
            let name = match input {
                Input::Text(_) => t!("import-pasted"),
                Input::File(path) => {
                    path.file_name().unwrap_or(path.as_ref()).display().to_string()
                }
            };
            match result {
                Err(cause) => drop(widgets::notice(ui, Tone::Bad, name, |ui| ui.label(cause))),
                Ok(imported) => {
                    let tone = if imported.counts.broken > 0 { Tone::Warning } else { Tone::Good };
                    if let Some(files) = widgets::notice(ui, tone, name, |ui| report(ui, imported))
                    {
                        self.queued = vec![input.clone()];
                        self.allowed = NamedFiles::Only(files);
                    }
                }
            }
        }
    }

    fn buttons(&mut self, ui: &mut Ui) {
        let is_empty = self.text.trim().is_empty() && self.file.path().is_none();
        let blocked = if self.job.is_running() {
            Some(t!("import-running"))
        } else {
            is_empty.then(|| t!("import-nothing"))
        };
        let button = Button::new(t!("import-now")).primary().icon(icon::IMPORT);
        if button.blocked(blocked).show(ui).clicked() {
            self.queued = self.entered();
        }
        if !self.outcomes.is_empty() && Button::new(t!("import-done")).show(ui).clicked() {
            ui.close();
        }
    }
}

impl Dialog for ImportDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        if self.job.take().is_some_and(|outcomes| !self.finish(outcomes, context)) {
            return false;
        }
        self.queued.extend(super::dropped(ui).into_iter().map(Input::File));
        let body = |ui: &mut Ui, dialog: &mut Self| {
            if !dialog.job.is_running() && dialog.queued.is_empty() {
                dialog.results(ui);
                return dialog.form(ui);
            }
            let (done, total) = dialog.job.progress();
            if widgets::progress(ui, t!("import-progress"), (done >> 20, total >> 20)) {
                dialog.job.cancel();
            }
        };
        let is_imported = self.outcomes.iter().any(|outcome| outcome.result.is_ok());
        let modal = Modal::new(t!("import-title")).width(640.0).loses_nothing(is_imported);
        let stays = modal.show(ui, self, body, |ui, dialog| dialog.buttons(ui));
        self.start_queued(ui, context);
        stays
    }
}

fn import(
    engine: &Engine,
    input: &Input,
    allowed: &NamedFiles,
    control: &Control,
) -> anyhow::Result<Imported> {
    let source = match input {
        Input::Text(text) => Source::text(text.clone()),
        Input::File(path) => Source::open(path)?,
    };
    let progress = |done, total| control.report(done, total);
    engine.import(source.allowing(allowed.clone()), &control.cancel, progress, |_| {})
}

/// Gives the files that the entries name, when the user allows them to be read.
fn report(ui: &mut Ui, imported: &Imported) -> Option<Vec<String>> {
    ui.label(imported.headline());
    for caveat in imported.caveats() {
        widgets::quiet(ui, caveat);
    }
    let shown = &imported.problems[..imported.problems.len().min(SHOWN_PROBLEMS)];
    shown.iter().for_each(|problem| widgets::error(ui, problem));
    if let more @ 1.. = imported.counts.broken - shown.len() as u64 {
        widgets::quiet(ui, t!("import-more-problems", count = more));
    }
    // Only the names that the user can see.
    let files = shown.iter().filter_map(|problem| problem.named_file.clone()).collect_vec();
    if files.is_empty() {
        return None;
    }
    widgets::quiet(ui, t!("import-ask-files"));
    Button::new(t!("import-read-files")).icon(icon::FILE).show(ui).clicked().then_some(files)
}
