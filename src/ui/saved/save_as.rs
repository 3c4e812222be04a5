//! "Save as…": captures, a draft or an attempt as a scenario file.

use std::path::{Path, PathBuf};

use anyhow::Result;
use egui::Ui;

use super::SavedEvents;
use crate::engine::{Engine, FileExists, Plan, SaveOptions, Saving, ToSave, read_scenario};
use crate::t;
use crate::ui::context::{AppContext, Dialog};
use crate::ui::dialogs::Change;
use crate::ui::questions::{self, Answer};
use crate::ui::theme::Tone;
use crate::ui::widgets::{self, Button, FileChooser, Modal, form_row};

/// Where files are suggested while the user has chosen no folder.
const FIRST_FOLDER: &str = "saved-events";
const NAME_LETTERS: usize = 60;

type Source = Box<dyn FnOnce() -> Result<ToSave> + Send>;

enum Written {
    Saved(PathBuf),
    /// With what replacing the file would lose.
    InTheWay(PathBuf, String),
}

pub struct SaveAsDialog {
    saved: SavedEvents,
    source: Option<Source>,
    /// It gives the plan and a file that is not there yet.
    planning: Change<(Plan<Saving>, PathBuf)>,
    plan: Option<Plan<Saving>>,
    file: FileChooser,
    shows_folder: bool,
    in_the_way: Option<(PathBuf, String)>,
    writing: Change<Written>,
}

impl SaveAsDialog {
    /// `source` is called off the frame.
    pub fn new(
        saved: &SavedEvents,
        source: impl FnOnce() -> Result<ToSave> + Send + 'static,
    ) -> Self {
        Self {
            saved: saved.clone(),
            source: Some(Box::new(source)),
            planning: Change::default(),
            plan: None,
            file: FileChooser::saving(FIRST_FOLDER),
            shows_folder: saved.folder().is_none(),
            in_the_way: None,
            writing: Change::default(),
        }
    }

    fn folder(&self) -> PathBuf {
        let first = || FileChooser::saving(FIRST_FOLDER).path();
        self.saved.folder().or_else(first).unwrap_or_default()
    }

    fn body(&mut self, ui: &mut Ui) {
        let Some(plan) = &self.plan else { return };
        if let Some(question) = plan.question() {
            questions::show(ui, question, None);
            widgets::hint(ui, t!("saved-is-signed"));
            return;
        }
        form_row(ui, t!("saved-file"), |ui| {
            if self.file.show(ui, t!("saved-file")) {
                self.in_the_way = None;
            }
            widgets::hint(ui, t!("saved-file-hint"));
            if self.saved.folder().is_none() {
                ui.checkbox(&mut self.shows_folder, t!("saved-show-folder"));
            }
        });
        for note in plan.notes() {
            widgets::card(ui, Tone::Warning, |ui| ui.label(note));
        }
        if let Some((path, loss)) = &self.in_the_way {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            widgets::notice(ui, Tone::Bad, t!("save-exists", path = name), |ui| ui.label(loss));
        }
    }

    fn buttons(&mut self, ui: &mut Ui, context: &AppContext) {
        if let Some(plan) = self.plan.as_mut().filter(|plan| plan.question().is_some()) {
            if questions::buttons(ui, plan) == Some(Answer::Back) {
                ui.close();
            }
            return;
        }
        let (Some(plan), Some(typed)) = (&self.plan, self.file.path()) else {
            if Button::new(t!("widget-cancel")).show(ui).clicked() {
                ui.close();
            }
            return;
        };
        let replaces = self.in_the_way.is_some();
        let main = if replaces {
            Button::new(t!("saved-replace")).danger()
        } else {
            Button::new(t!("widget-save")).primary()
        };
        // Under another id, the keyboard does not pass from Save to Replace by itself.
        if ui.push_id(replaces, |ui| self.writing.buttons(ui, main)).inner {
            let (plan, path) = (plan.clone(), with_toml(self.folder().join(typed)));
            self.writing.start(ui, context, move |engine| write(engine, &plan, path, replaces));
        }
    }
}

impl Dialog for SaveAsDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        if let Some(source) = self.source.take() {
            let folder = self.folder();
            self.planning.start(ui, context, move |engine| plan(engine, source()?, &folder));
        }
        if let Some((plan, path)) = self.planning.take() {
            self.file.set_path(&path);
            self.plan = Some(plan);
        }
        let error = self.planning.error().or(self.writing.error());
        // The dialog opens with its contents, so that the keyboard starts in the right place.
        if self.plan.is_none() && error.is_none() {
            return true;
        }
        let open = Modal::new(t!("saved-save-title"))
            .width(640.0)
            .error(error)
            .loses_nothing(true)
            .show(ui, self, |ui, dialog| dialog.body(ui), |ui, dialog| dialog.buttons(ui, context));
        match self.writing.take() {
            Some(Written::Saved(path)) => {
                context.toast(Tone::Good, t!("saved-written", path = path.display().to_string()));
                if self.shows_folder {
                    self.saved.set_folder(path.parent().map(Path::to_owned));
                }
                return false;
            }
            Some(Written::InTheWay(path, loss)) => self.in_the_way = Some((path, loss)),
            None => {}
        }
        open
    }
}

/// A folder's other files are not listed or run.
fn with_toml(mut path: PathBuf) -> PathBuf {
    if !path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml")) {
        path.add_extension("toml");
    }
    path
}

fn plan(engine: &Engine, events: ToSave, folder: &Path) -> Result<(Plan<Saving>, PathBuf)> {
    // The type is a stranger's text, which must not choose the folder.
    let kind = event_type(engine, &events).unwrap_or_default();
    let words =
        kind.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let name: String = itertools::join(words, "-").chars().take(NAME_LETTERS).collect();
    let name = if name.is_empty() { "event".to_owned() } else { name.to_lowercase() };
    let (mut path, mut number) = (folder.join(format!("{name}.toml")), 1);
    while path.exists() {
        number += 1;
        path = folder.join(format!("{name}-{number}.toml"));
    }
    let (edits, headers) = Default::default();
    let options = SaveOptions { events, provider: None, edits, headers, sign_unverified: false };
    Ok((engine.plan_save(options)?, path))
}

fn event_type(engine: &Engine, events: &ToSave) -> Option<String> {
    let request = match events {
        ToSave::Captures(selection) => {
            engine.history().capture(*selection.ids().first()?).ok()?.request
        }
        ToSave::Draft(draft) => draft.request.clone(),
        ToSave::Attempt(id) => engine.history().attempt(*id).ok()?.request,
    };
    let config = engine.config();
    let provider = config.input_at(config.route(request.target()), &request, None, None).provider?;
    crate::signing::read_event(provider, &request).event_type
}

fn write(engine: &Engine, plan: &Plan<Saving>, path: PathBuf, replaces: bool) -> Result<Written> {
    match engine.save(plan, &path, replaces) {
        Ok(_) => Ok(Written::Saved(path)),
        Err(cause) if cause.is::<FileExists>() => {
            let loss = match read_scenario(&path) {
                Ok(old) => {
                    t!("saved-loses-steps", steps = old.steps().len(), vars = old.vars.len())
                }
                Err(_) => t!("saved-loses-all"),
            };
            Ok(Written::InTheWay(path, loss))
        }
        Err(cause) => Err(cause),
    }
}
