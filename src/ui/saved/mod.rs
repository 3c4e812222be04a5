//! Saved events: a folder of scenario files, and what came of running them.

mod file;
mod folder;
mod form;
mod run;
mod save_as;
mod watch;

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use egui::Context;
use serde::{Deserialize, Serialize};

pub use self::file::{FileDialog, ReplaceDraft};
pub use self::folder::FolderDialog;
pub use self::form::RunDialog;
use self::form::Typed;
use self::run::{Ran, Runner};
pub use self::save_as::SaveAsDialog;
pub use self::watch::SavedFile;
use self::watch::{Listing, Watch};
use crate::engine::Config;
use crate::t;
use crate::ui::commands::{Choice, Palette};
use crate::ui::context::{Action, AppContext};
use crate::ui::persist::Persisted;
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets::SecretField;

const FILE: &str = "saved-events.json";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Memory {
    folder: Option<PathBuf>,
    typed: Typed,
    /// `typed` is all that the user last ran with, so it can be run again with no dialog.
    is_settled: bool,
}

struct State {
    memory: Memory,
    file: Persisted<Memory>,
    /// Never saved.
    secret: SecretField,
    watch: Option<Watch>,
    /// `None` until the folder has been read.
    listing: Option<Listing>,
    /// Grows with each change in the folder.
    revision: u64,
    results: HashMap<PathBuf, Arc<Ran>>,
    runner: Runner,
}

/// How a file stands.
pub struct Mark {
    pub tone: Tone,
    pub icon: &'static str,
    pub words: String,
}

/// Shared by the sidebar and the dialogs.
#[derive(Clone)]
pub struct SavedEvents(Rc<RefCell<State>>);

impl SavedEvents {
    pub fn open(context: &mut AppContext) -> Self {
        let (file, memory) = Persisted::open(context.engine.data_dir().join(FILE));
        let memory = memory.map_err(|cause| context.toast(Tone::Bad, cause)).unwrap_or_default();
        Self(Rc::new(RefCell::new(State {
            memory,
            file,
            secret: SecretField::default(),
            watch: None,
            listing: None,
            revision: 0,
            results: HashMap::new(),
            runner: Runner::default(),
        })))
    }

    /// Call every frame.
    pub fn update(&self, ctx: &Context, context: &mut AppContext) {
        self.follow_run(ctx, context);
        let state = &mut *self.0.borrow_mut();
        if let Some(folder) = &state.memory.folder {
            let start = || Watch::start(ctx, &context.engine, folder.clone());
            if let Some(listing) = state.watch.get_or_insert_with(start).take() {
                let files = listing.iter().flatten();
                let stamps: HashMap<_, _> = files.map(|file| (&file.path, file.stamp)).collect();
                state.results.retain(|path, ran| stamps.get(path) == Some(&ran.stamp));
                state.listing = Some(listing);
                state.revision += 1;
            }
        }
        let memory = || state.memory.without_secrets(&context.config, &state.secret);
        if let Some(failure) = state.file.keep(ctx, memory) {
            context.toast(Tone::Bad, failure);
        }
    }

    /// Writes now, for a window that is closing.
    pub fn flush(&self, config: &Config) -> Result<(), String> {
        let state = &mut *self.0.borrow_mut();
        state.file.flush(&state.memory.without_secrets(config, &state.secret))
    }

    pub fn folder(&self) -> Option<PathBuf> {
        self.0.borrow().memory.folder.clone()
    }

    /// Another project's events must not go to this one's app unasked.
    pub fn set_folder(&self, folder: Option<PathBuf>) {
        let state = &mut *self.0.borrow_mut();
        if state.memory.folder != folder {
            state.memory = Memory { folder, ..Memory::default() };
            (state.watch, state.listing) = (None, None);
            state.secret.clear();
            state.results.clear();
            state.runner = Runner::default();
        }
    }

    /// The first so many, by name.
    pub fn files(&self, most: usize) -> Vec<Arc<SavedFile>> {
        self.0.borrow().listing.iter().flatten().flatten().take(most).cloned().collect()
    }

    pub fn count(&self) -> usize {
        self.0.borrow().listing.iter().flatten().map(Vec::len).sum()
    }

    /// Why the folder shows no file, once it has been read.
    pub fn emptiness(&self) -> Option<(Tone, String)> {
        match self.0.borrow().listing.as_ref()? {
            Ok(files) => files.is_empty().then(|| (Tone::Quiet, t!("saved-empty"))),
            Err(cause) => Some((Tone::Bad, cause.clone())),
        }
    }

    fn file(&self, path: &Path) -> Option<Arc<SavedFile>> {
        self.0.borrow().listing.iter().flatten().flatten().find(|file| file.path == path).cloned()
    }

    /// A result holds only for the file as it was run.
    fn result(&self, file: &SavedFile) -> Option<Arc<Ran>> {
        self.0.borrow().results.get(&file.path).filter(|ran| ran.stamp == file.stamp).cloned()
    }

    pub fn mark(&self, file: &SavedFile) -> Option<Mark> {
        let (tone, icon, words) = match (&file.outline, self.result(file)) {
            (Err(_), _) => (Tone::Warning, icon::WARNING, t!("saved-has-mistake")),
            _ if self.0.borrow().runner.awaits(&file.path) => {
                (Tone::Quiet, icon::CIRCLE_DASHED, t!("saved-waiting"))
            }
            (_, None) => return None,
            (_, Some(ran)) if ran.is_stopped => (Tone::Quiet, icon::MINUS, t!("saved-stopped")),
            (_, Some(ran)) if ran.has_failed() => (Tone::Bad, icon::CROSS, t!("saved-failed")),
            (_, Some(_)) => (Tone::Quiet, icon::CHECK, t!("saved-passed")),
        };
        Some(Mark { tone, icon, words })
    }

    /// Every file, found by typing a part of its name.
    pub fn picker(&self) -> Palette {
        let saved = self.clone();
        Palette::new(t!("saved-pick"), move |_, _, typed| {
            let choice = |file: Arc<SavedFile>| {
                let open = Action::Open(Box::new(FileDialog::new(&saved, &file)));
                let words = saved.mark(&file).map(|mark| mark.words);
                Choice::new(&file.name, open).detail(words.unwrap_or_default())
            };
            Choice::matching(saved.files(usize::MAX).into_iter().map(choice), typed)
        })
    }
}

impl Memory {
    fn without_secrets(&self, config: &Config, secret: &SecretField) -> Self {
        let typed = self.typed.without_secrets(config);
        let is_settled = self.is_settled && typed == self.typed && secret.secret().is_none();
        Self { folder: self.folder.clone(), typed, is_settled }
    }
}
