//! Running saved events, and taking in each file's result as it comes.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use crossbeam_channel::Receiver;
use egui::Context;

use super::watch::{Stamp, stamp};
use super::{RunDialog, SavedEvents, SavedFile};
use crate::audit::{Outcome, Report};
use crate::engine::{Engine, TestOptions, Tests};
use crate::t;
use crate::ui::context::AppContext;
use crate::ui::job::Job;
use crate::ui::theme::Tone;

/// What came of running one file.
pub struct Ran {
    pub stamp: Stamp,
    pub report: Report,
    pub is_stopped: bool,
}

impl Ran {
    pub fn has_failed(&self) -> bool {
        self.report.outcomes.iter().any(Outcome::fails_test)
    }
}

/// Tests, with how their files stood before they were read.
pub struct Planned {
    pub tests: Tests,
    stamps: HashMap<PathBuf, Stamp>,
}

impl Planned {
    pub fn new(engine: &Engine, options: &TestOptions) -> Result<Arc<Self>> {
        let stamps = options.paths.iter().map(|path| (path.clone(), stamp(path))).collect();
        Ok(Arc::new(Self { tests: engine.plan_tests(options)?, stamps }))
    }
}

#[derive(Default)]
pub struct Runner {
    /// The one file that was asked for, or `None` for all.
    only: Option<PathBuf>,
    /// For a run with no dialog. It gives nothing where the user must see the dialog first.
    planning: Job<Option<Arc<Planned>>>,
    running: Job<Result<()>>,
    reports: Option<Receiver<(PathBuf, Ran)>>,
    awaited: HashSet<PathBuf>,
    passed: usize,
    failed: usize,
}

impl Runner {
    pub fn awaits(&self, path: &Path) -> bool {
        self.awaited.contains(path)
    }
}

impl SavedEvents {
    /// The files that a run takes: one, or all that have no mistake.
    pub(super) fn chosen(&self, only: Option<&Path>) -> Vec<Arc<SavedFile>> {
        let mut files = self.files(usize::MAX);
        files.retain(|file| only.map_or(file.outline.is_ok(), |only| file.path == only));
        files
    }

    pub fn is_running(&self) -> bool {
        let runner = &self.0.borrow().runner;
        runner.planning.is_running() || runner.running.is_running()
    }

    pub fn runs_all(&self) -> bool {
        self.is_running() && self.0.borrow().runner.only.is_none()
    }

    pub fn progress(&self) -> (u64, u64) {
        self.0.borrow().runner.running.progress()
    }

    pub fn stop(&self) {
        let runner = &mut self.0.borrow_mut().runner;
        runner.planning = Job::default();
        runner.running.cancel();
    }

    /// Where a run with no dialog would go.
    pub fn place(&self, context: &AppContext) -> Option<String> {
        let memory = &self.0.borrow().memory;
        memory.is_settled.then(|| context.config.place_name(memory.typed.place.to()))
    }

    /// Runs as last time. The dialog opens instead the first time, for a live event and for an error.
    pub fn run(&self, ctx: &Context, context: &mut AppContext, only: Option<PathBuf>) {
        if self.is_running() {
            return;
        }
        let options = {
            let (files, state) = (self.chosen(only.as_deref()), self.0.borrow());
            let memory = &state.memory;
            memory.typed.options(&files, state.secret.secret()).ok().filter(|_| memory.is_settled)
        };
        let Some(options) = options else { return context.open(RunDialog::new(self, only)) };
        let (engine, runner) = (context.engine.clone(), &mut self.0.borrow_mut().runner);
        *runner = Runner { only, ..Runner::default() };
        runner.planning.start(ctx, move |_| {
            Planned::new(&engine, &options).ok().filter(|plan| plan.tests.live().next().is_none())
        });
    }

    pub(super) fn start(
        &self,
        ctx: &Context,
        context: &AppContext,
        only: Option<PathBuf>,
        planned: Arc<Planned>,
    ) {
        let state = &mut *self.0.borrow_mut();
        let (sender, reports) = crossbeam_channel::unbounded();
        let awaited: HashSet<_> = planned.stamps.keys().cloned().collect();
        state.results.retain(|path, _| !awaited.contains(path));
        state.runner = Runner { only, reports: Some(reports), awaited, ..Runner::default() };
        let engine = context.engine.clone();
        state.runner.running.start(ctx, move |control| {
            let total = planned.tests.requests() as u64;
            let progress = |sent: usize| control.report(total.min(sent as u64), total);
            progress(0);
            engine.run_tests(&planned.tests, &control.cancel, progress, |path, report| {
                let stamp = planned.stamps.get(path).copied().flatten();
                let ran = Ran { stamp, report, is_stopped: control.cancel.is_cancelled() };
                // Nobody waits for it once the folder has changed.
                drop(sender.send((path.to_owned(), ran)));
                Ok(())
            })
        });
    }

    pub(super) fn follow_run(&self, ctx: &Context, context: &mut AppContext) {
        let (planned, only) = {
            let runner = &mut self.0.borrow_mut().runner;
            (runner.planning.take(), runner.only.clone())
        };
        match planned {
            Some(Some(planned)) => self.start(ctx, context, only, planned),
            Some(None) => context.open(RunDialog::new(self, only)),
            None => {}
        }
        let state = &mut *self.0.borrow_mut();
        let runner = &mut state.runner;
        // In this order, a run that has ended has no report left on its way.
        let ended = runner.running.take();
        for (path, ran) in runner.reports.iter().flat_map(Receiver::try_iter) {
            if !ran.is_stopped {
                runner.awaited.remove(&path);
                *if ran.has_failed() { &mut runner.failed } else { &mut runner.passed } += 1;
            }
            state.results.insert(path, Arc::new(ran));
        }
        if runner.running.is_running() {
            return;
        }
        let stopped = std::mem::take(&mut runner.awaited).len();
        match ended {
            // One file's result is in sight where it was started.
            Some(Ok(())) if runner.only.is_some() => {}
            Some(Ok(())) => {
                let files = state.listing.iter().flatten().flatten();
                let broken = files.filter(|file| file.outline.is_err());
                let (passed, failed, unrun) =
                    (runner.passed, runner.failed, stopped + broken.count());
                let id = if unrun == 0 { "saved-ran" } else { "saved-ran-some" };
                // A failure stays in sight beside its file.
                let tone = if failed + unrun == 0 { Tone::Good } else { Tone::Warning };
                context.toast(tone, t!(id, passed = passed, failed = failed, unrun = unrun));
            }
            Some(Err(cause)) => context.toast(Tone::Bad, format!("{cause:#}")),
            None => {}
        }
    }
}
