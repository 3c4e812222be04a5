//! The scenario files of a folder, read again off the frame as they change.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use egui::Context;

use crate::engine::{Engine, read_scenario, scenario_files};

const PERIOD: Duration = Duration::from_millis(500);
/// A large folder is looked at less often: the rest is this many times as long as the look.
const REST_TIMES: u32 = 30;

/// A file's size and the time of its last change.
pub type Stamp = Option<(u64, SystemTime)>;

pub fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

#[derive(PartialEq)]
pub struct Outline {
    pub title: String,
    pub steps: Vec<String>,
    /// With their defaults.
    pub vars: Vec<(String, String)>,
}

#[derive(PartialEq)]
pub struct SavedFile {
    pub path: PathBuf,
    /// Its path in the folder, without `.toml`.
    pub name: String,
    pub stamp: Stamp,
    /// Or its mistake.
    pub outline: Result<Outline, String>,
}

/// Or why the folder cannot be read.
pub type Listing = Result<Vec<Arc<SavedFile>>, String>;

/// Its thread ends when it is dropped.
pub struct Watch {
    changes: Receiver<Listing>,
    _alive: Sender<()>,
}

impl Watch {
    /// It asks for a frame only when something has changed.
    pub fn start(ctx: &Context, engine: &Arc<Engine>, folder: PathBuf) -> Self {
        let (alive, dropped) = crossbeam_channel::bounded(0);
        let (sender, changes) = crossbeam_channel::unbounded();
        let (ctx, engine) = (ctx.clone(), Arc::downgrade(engine));
        std::thread::spawn(move || {
            follow(&engine, &folder, &dropped, |listing| {
                if sender.send(listing).is_ok() {
                    ctx.request_repaint();
                }
            });
        });
        Self { changes, _alive: alive }
    }

    pub fn take(&self) -> Option<Listing> {
        self.changes.try_iter().last()
    }
}

fn follow(engine: &Weak<Engine>, folder: &Path, dropped: &Receiver<()>, tell: impl Fn(Listing)) {
    let (mut told, mut catalogue) = (None::<Listing>, Weak::new());
    while let Some(engine) = engine.upgrade() {
        // A provider file may make or mend a mistake.
        let present = Arc::downgrade(&engine.config().catalogue);
        let is_same = std::mem::replace(&mut catalogue, present).ptr_eq(&catalogue);
        let known = told.iter().flatten().flatten().filter(|_| is_same);
        let known: HashMap<_, _> = known.map(|file| (&file.path, file)).collect();
        let began = Instant::now();
        let paths = scenario_files(folder).map_err(|cause| format!("{cause:#}"));
        let rest = PERIOD.max(began.elapsed() * REST_TIMES);
        let file = |path: PathBuf| match known.get(&path) {
            Some(&file) if file.stamp == stamp(&path) => file.clone(),
            Some(_) | None => Arc::new(read(&engine, folder, path)),
        };
        let listing = paths.map(|paths| paths.into_iter().map(file).collect());
        if told.as_ref() != Some(&listing) {
            tell(listing.clone());
        }
        told = Some(listing);
        drop(engine);
        if dropped.recv_timeout(rest) != Err(RecvTimeoutError::Timeout) {
            return;
        }
    }
}

fn read(engine: &Engine, folder: &Path, path: PathBuf) -> SavedFile {
    let stamp = stamp(&path);
    let outline = || -> Result<Outline> {
        let scenario = read_scenario(&path)?;
        // Making one step's event makes them all.
        engine.draft_of_step(&scenario, 0)?;
        Ok(Outline {
            title: scenario.title().to_owned(),
            steps: scenario.steps().map(|step| step.label().to_owned()).collect(),
            vars: scenario.vars.into_iter().collect(),
        })
    };
    let outline = outline().map_err(|cause| format!("{cause:#}"));
    let name = path.strip_prefix(folder).unwrap_or(&path).with_extension("").display().to_string();
    SavedFile { path, name, stamp, outline }
}
