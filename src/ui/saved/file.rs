//! One scenario file: its steps or its mistake, and the report of its last run.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Label, ScrollArea, Ui};

use super::run::Ran;
use super::{RunDialog, SavedEvents, SavedFile};
use crate::audit::Outcome;
use crate::t;
use crate::ui::audit::Results;
use crate::ui::context::{Action, AppContext, Dialog};
use crate::ui::editor::FileStep;
use crate::ui::theme::{CONTROL_HEIGHT, Tone, icon};
use crate::ui::widgets::{self, Button, Modal};

const LISTED_STEPS: f32 = 6.5;

pub struct FileDialog {
    saved: SavedEvents,
    path: PathBuf,
    name: String,
    results: Option<(Arc<Ran>, Results)>,
}

impl FileDialog {
    pub fn new(saved: &SavedEvents, file: &SavedFile) -> Self {
        let (path, name) = (file.path.clone(), file.name.clone());
        Self { saved: saved.clone(), path, name, results: None }
    }

    fn body(&mut self, ui: &mut Ui, context: &mut AppContext, file: &SavedFile) {
        let path = self.path.display().to_string();
        widgets::split(
            ui,
            |ui| {
                ui.add(
                    Label::new(egui::RichText::new(&path).color(Tone::Quiet.color(ui))).truncate(),
                )
            },
            |ui| widgets::copy_button(ui, t!("saved-copy-path"), || path.clone()),
        );
        let outline = match &file.outline {
            Ok(outline) => outline,
            Err(mistake) => return widgets::error(ui, mistake),
        };
        if !self.name.ends_with(&outline.title) {
            ui.label(&outline.title);
        }
        let area = ScrollArea::vertical().id_salt("steps");
        area.max_height(LISTED_STEPS * (CONTROL_HEIGHT + ui.spacing().item_spacing.y)).show(
            ui,
            |ui| {
                for (position, label) in outline.steps.iter().enumerate() {
                    let open = Button::new(t!("saved-open-step", step = position + 1)).flat();
                    let name = |ui: &mut Ui| {
                        widgets::mono(ui, Tone::Quiet, (position + 1).to_string());
                        ui.add(Label::new(label).truncate());
                    };
                    let (_, open) = widgets::split(ui, name, |ui| open.icon(icon::EDIT).show(ui));
                    if open.gained_focus() {
                        open.scroll_to_me(None);
                    }
                    if open.clicked() {
                        context
                            .emit(Action::OpenStep(FileStep { path: self.path.clone(), position }));
                        ui.close_kind(egui::UiKind::Modal);
                    }
                }
            },
        );
        if let Some((ran, results)) = &mut self.results {
            if ran.is_stopped {
                widgets::toned(ui, Tone::Warning, t!("saved-stopped"));
            }
            ui.vertical(|ui| results.show(ui, None, Outcome::fails_test));
        }
    }

    fn buttons(&mut self, ui: &mut Ui, context: &mut AppContext, file: &SavedFile) {
        // One button, so that the keyboard stays on it through a run.
        let is_running = self.saved.is_running();
        let blocked = file.outline.is_err().then(|| t!("saved-has-mistake"));
        let place = self.saved.place(context);
        let main = match &place {
            _ if is_running => Button::new(t!("audit-stop")).icon(icon::STOP),
            Some(_) => {
                Button::new(t!("audit-run")).primary().icon(icon::PLAY).blocked(blocked.clone())
            }
            None => {
                Button::new(t!("saved-run-ask")).primary().icon(icon::PLAY).blocked(blocked.clone())
            }
        };
        match widgets::single_clicked(&main.show(ui)) {
            true if is_running => self.saved.stop(),
            true => self.saved.run(ui.ctx(), context, Some(self.path.clone())),
            false => {}
        }
        if is_running {
            let (done, total) = self.saved.progress();
            widgets::quiet(ui, t!("audit-progress", done = done, total = total));
            return;
        }
        if place.is_some() && Button::new(t!("saved-options")).blocked(blocked).show(ui).clicked() {
            context.open(RunDialog::new(&self.saved, Some(self.path.clone())));
        }
        if let Some((_, results)) = &mut self.results {
            results.buttons(ui, context, Outcome::fails_test);
        }
        if let Some(place) = place {
            let text = egui::RichText::new(t!("saved-goes-to", place = place));
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(Label::new(text.color(Tone::Quiet.color(ui))).truncate())
            });
        }
    }
}

impl Dialog for FileDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        let file = self.saved.file(&self.path);
        let ran = file.as_ref().and_then(|file| self.saved.result(file));
        self.results.take_if(|(shown, _)| !ran.as_ref().is_some_and(|ran| Arc::ptr_eq(ran, shown)));
        if let (Some(ran), None) = (ran, &self.results) {
            self.results = Some((ran.clone(), Results::new(ran.report.clone())));
        }
        Modal::new(&self.name).width(780.0).loses_nothing(true).show(
            ui,
            &mut (&mut *self, context),
            |ui, (dialog, context)| match &file {
                Some(file) => dialog.body(ui, context, file),
                None => _ = widgets::quiet(ui, t!("saved-gone")),
            },
            |ui, (dialog, context)| file.iter().for_each(|file| dialog.buttons(ui, context, file)),
        )
    }
}

/// Asks before a step takes the place of the new event's draft.
pub struct ReplaceDraft(pub FileStep);

impl Dialog for ReplaceDraft {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        let body = |ui: &mut Ui, (): &mut ()| _ = ui.label(t!("saved-draft-lost"));
        Modal::new(t!("saved-draft-title")).width(460.0).show(ui, &mut (), body, |ui, ()| {
            if widgets::single_clicked(&Button::new(t!("saved-replace")).danger().show(ui)) {
                context.emit(Action::ReplaceDraft(self.0.clone()));
                ui.close();
            }
            if Button::new(t!("saved-show-draft")).show(ui).clicked() {
                context.run(crate::ui::commands::Command::NewEvent);
                ui.close();
            }
            if Button::new(t!("widget-cancel")).show(ui).clicked() {
                ui.close();
            }
        })
    }
}
