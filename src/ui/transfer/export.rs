//! The export dialog.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use egui::Ui;
use itertools::Itertools;
use strum::VariantArray;

use super::clipboard::{self, Done};
use crate::engine::{Engine, ExportOptions, Exporting, Plan, Selection};
use crate::formats::ExportFormat;
use crate::model::KeyChoice;
use crate::t;
use crate::ui::context::{AppContext, Dialog};
use crate::ui::job::{Control, Job};
use crate::ui::questions::{self, Answer};
use crate::ui::theme::icon;
use crate::ui::widgets::{self, Button, Field, FileChooser, Modal, form_row};

#[derive(Debug, thiserror::Error)]
#[error("{}", t!("export-exists"))]
struct Exists;

/// A plan, and the file that it is for; with none, the clipboard.
type Planned = (Box<Plan<Exporting>>, Option<PathBuf>);

enum Ended {
    Asks(Planned),
    Done(Done),
}

pub struct ExportDialog {
    selection: Selection,
    options: ExportOptions,
    to: String,
    file: FileChooser,
    asking: Option<Planned>,
    job: Job<Result<Ended>>,
    failure: Option<anyhow::Error>,
}

impl ExportDialog {
    /// The captures are oldest first.
    pub fn new(selection: Selection) -> Self {
        let options = ExportOptions::default();
        let file = FileChooser::saving(&format!("webhooks.{}", options.format.extension()));
        let (to, job) = Default::default();
        Self { selection, options, to, file, asking: None, job, failure: None }
    }

    /// For a copy whose plan has a question.
    pub(super) fn asking(
        selection: Selection,
        options: ExportOptions,
        plan: Box<Plan<Exporting>>,
    ) -> Self {
        let file = FileChooser::saving(&format!("webhooks.{}", options.format.extension()));
        Self { options, file, asking: Some((plan, None)), ..Self::new(selection) }
    }

    fn form(&mut self, ui: &mut Ui) {
        form_row(ui, t!("export-what"), |ui| {
            ui.horizontal(|ui| ui.label(t!("export-count", count = self.selection.ids().len())));
        });
        let mut changed = form_row(ui, t!("export-format"), |ui| self.format(ui));
        form_row(ui, t!("export-signature"), |ui| {
            let afresh = Some(KeyChoice::Automatic);
            let choices = [(None, t!("export-as-captured")), (afresh, t!("export-afresh"))];
            ui.horizontal(|ui| widgets::segments(ui, &mut self.options.sign, choices));
            if self.options.sign.is_some() {
                widgets::hint(ui, t!("export-afresh-hint"));
            }
        });
        form_row(ui, t!("export-to"), |ui| {
            Field::new(t!("export-to"), &mut self.to).hint(t!("export-to-hint")).mono().show(ui);
            ui.checkbox(&mut self.options.credentials, t!("export-credentials"));
        });
        changed |= form_row(ui, t!("export-file"), |ui| self.file.show(ui, t!("export-file-name")));
        self.failure.take_if(|_| changed);
    }

    fn format(&mut self, ui: &mut Ui) -> bool {
        let before = self.options.format;
        let formats = ExportFormat::VARIANTS.iter().map(|&format| (format, format.name()));
        ui.horizontal(|ui| widgets::segments(ui, &mut self.options.format, formats));
        let format = self.options.format;
        let about = match format {
            ExportFormat::Jsonl => t!("export-about-jsonl"),
            ExportFormat::Har => t!("export-about-har"),
            ExportFormat::Curl => t!("export-about-curl"),
            ExportFormat::Powershell => t!("export-about-powershell"),
            ExportFormat::Http => t!("export-about-http"),
        };
        widgets::hint(ui, about);
        let is_usual = |path: &PathBuf| ExportFormat::of_file(path) == Some(before);
        if let Some(path) = self.file.path().filter(|path| format != before && is_usual(path)) {
            self.file.set_path(&path.with_extension(format.extension()));
        }
        format != before
    }

    fn buttons(&mut self, ui: &mut Ui, context: &AppContext) {
        if let Some((mut plan, path)) = self.asking.take() {
            match questions::buttons(ui, &mut plan) {
                None => self.asking = Some((plan, path)),
                Some(Answer::Yes(_) | Answer::Without) => {
                    self.start(ui, context, |_| Ok((plan, path)))
                }
                Some(Answer::Back) => {}
            }
            return;
        }
        let blocked = if self.selection.ids().is_empty() {
            Some(t!("export-count", count = 0))
        } else {
            self.job.is_running().then(|| t!("export-running"))
        };
        let replaces = self.failure.as_ref().is_some_and(anyhow::Error::is::<Exists>);
        let save = if replaces {
            Button::new(t!("export-replace")).danger()
        } else {
            Button::new(t!("export-save")).primary().icon(icon::SAVE)
        };
        let path = self.file.path();
        let no_file = path.is_none().then(|| t!("export-no-file"));
        let saves = save.blocked(blocked.clone().or(no_file)).show(ui).clicked();
        let copies = Button::new(t!("export-copy")).icon(icon::COPY).blocked(blocked).show(ui);
        if !(saves || copies.clicked()) {
            return;
        }
        let to = Some(self.to.trim().to_owned()).filter(|to| !to.is_empty());
        let (selection, options) =
            (self.selection.clone(), ExportOptions { to, ..self.options.clone() });
        let path = if saves { path } else { None };
        self.start(ui, context, move |engine| {
            ensure!(replaces || !path.as_ref().is_some_and(|path| path.exists()), Exists);
            Ok((engine.plan_export(&selection, options)?.into(), path))
        });
    }

    fn start(
        &mut self,
        ui: &Ui,
        context: &AppContext,
        plan: impl FnOnce(&Engine) -> Result<Planned> + Send + 'static,
    ) {
        let engine = context.engine.clone();
        self.failure = None;
        self.job.start(ui.ctx(), move |control| match plan(&engine)? {
            (plan, path) if plan.question().is_some() => Ok(Ended::Asks((plan, path))),
            (plan, Some(path)) => save_to(&engine, &path, &plan, control).map(Ended::Done),
            (plan, None) => clipboard::copy(&engine, &plan, control).map(Ended::Done),
        });
    }
}

impl Dialog for ExportDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        match self.job.take() {
            Some(Ok(Ended::Done(done))) => {
                done.announce(ui.ctx(), context);
                return false;
            }
            Some(Ok(Ended::Asks(planned))) => self.asking = Some(planned),
            Some(Err(cause)) => self.failure = Some(cause),
            None => {}
        }
        let body = |ui: &mut Ui, dialog: &mut Self| {
            let job = &dialog.job;
            if let Some(question) = dialog.asking.as_ref().and_then(|(plan, _)| plan.question()) {
                questions::show(ui, question, None);
            } else if !job.is_running() {
                dialog.form(ui);
            } else if widgets::progress(ui, t!("export-running"), job.progress()) {
                job.cancel();
            }
        };
        let problem = self.failure.as_ref().map(ToString::to_string);
        let modal = Modal::new(t!("export-title")).width(620.0).error(problem);
        modal.show(ui, self, body, |ui, dialog| dialog.buttons(ui, context))
    }
}

fn save_to(
    engine: &Engine,
    path: &Path,
    plan: &Plan<Exporting>,
    control: &Control,
) -> Result<Done> {
    let progress = |done| control.report(done, plan.count());
    let exported = engine.export_to(path, plan, &control.cancel, progress)?;
    let saved = t!("export-saved", count = exported.written, path = path.display().to_string());
    let message = [saved].iter().chain(plan.notes()).chain(&exported.caveats()).join("\n");
    Ok(Done { to_copy: None, message })
}
