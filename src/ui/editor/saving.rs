//! `drafts.json`. A draft may hold megabytes, so it is cleaned of secrets and written off the frame.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Context;
use parking_lot::Mutex;

use super::Drafts;
use crate::engine::Config;
use crate::ui::context::AppContext;
use crate::ui::job::Job;
use crate::ui::persist::Persisted;

/// How long after a change the file is brought up to date.
const DELAY_SECONDS: f64 = 1.0;
/// How long after a failed write it is tried again.
const RETRY_SECONDS: f64 = 3.0;

pub(super) struct DraftsFile {
    file: Arc<Mutex<Persisted<Drafts>>>,
    /// What was last given to be written, and the revision of the settings whose secrets it lacks.
    given: (Drafts, Option<u64>),
    due: Option<f64>,
    writing: Job<Result<(), String>>,
    is_failing: bool,
}

impl DraftsFile {
    /// A file that cannot be read is set aside, and the sentence says where.
    pub fn open(path: PathBuf) -> (Self, Result<Drafts, String>) {
        let (file, read) = Persisted::<Drafts>::open(path);
        let (file, given) = (Arc::new(Mutex::new(file)), (read.clone().unwrap_or_default(), None));
        (Self { file, given, due: None, writing: Job::default(), is_failing: false }, read)
    }

    /// Call every frame. It gives the sentence for a write that failed, once until one succeeds.
    pub fn keep(&mut self, ctx: &Context, context: &AppContext, drafts: &Drafts) -> Option<String> {
        let mut failure = None;
        if let Some(written) = self.writing.take() {
            let was_failing = std::mem::replace(&mut self.is_failing, written.is_err());
            self.due = self.due.or(self.is_failing.then(|| ctx.time() + RETRY_SECONDS));
            failure = written.err().filter(|_| !was_failing);
        }
        let revision = (*drafts != Drafts::default()).then_some(context.config_revision);
        if self.given.0 != *drafts || self.given.1 != revision {
            self.due.get_or_insert(ctx.time() + DELAY_SECONDS);
        }
        match self.due.map(|due| due - ctx.time()) {
            Some(left) if left > 0.0 => ctx.request_repaint_after_secs(left as f32),
            Some(_) if !self.writing.is_running() => {
                (self.due, self.given) = (None, (drafts.clone(), revision));
                let (file, drafts, config) =
                    (self.file.clone(), drafts.clone(), context.config.clone());
                self.writing
                    .start(ctx, move |_| file.lock().flush(&drafts.without_secrets(&config)));
            }
            _ => {}
        }
        failure
    }

    /// Writes now, for a window that is closing.
    pub fn flush(&mut self, config: &Config, drafts: &Drafts) -> Result<(), String> {
        // An earlier write that failed is made up for.
        self.writing.wait();
        self.file.lock().flush(&drafts.without_secrets(config))
    }
}
