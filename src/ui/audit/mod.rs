//! "Audit handler…": the checks and the scenarios, and their results.

mod form;
mod memory;
mod results;
mod rig;

use std::sync::Arc;

use anyhow::Result;
use egui::Ui;

use self::form::AuditForm;
use self::memory::Memory;
pub(super) use self::results::Results;
pub(super) use self::rig::{RigFields, unless_secret};
use crate::audit::{Check, Outcome, Report};
use crate::engine::{Audit, AuditEvent, AuditOptions, Plan, Question};
use crate::model::CaptureId;
use crate::t;
use crate::ui::context::{AppContext, Dialog};
use crate::ui::job::{Derived, Job};
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets::{self, Button, Modal, form_row};
use crate::ui::{questions, verdict};

const WIDTH: f32 = 780.0;

/// Or why the audit cannot run.
type Planned = Result<Arc<Plan<Audit>>, String>;

/// What Run would send. Its click is the yes to all that the form has shown.
#[derive(Clone)]
struct Ready {
    options: AuditOptions,
    is_live: bool,
    signs_unverified: bool,
}

pub struct AuditDialog {
    capture: Option<CaptureId>,
    /// The endpoint that the capture came to.
    home: Derived<(), Option<String>>,
    memory: Option<Memory>,
    /// Made from what was typed last time.
    form: Option<AuditForm>,
    plan: Derived<(AuditOptions, u64), Planned>,
    running: Job<Result<Report>>,
    /// The running audit repeats one check of the results.
    is_partial: bool,
    /// With the options that gave them, unless they are remembered from before.
    results: Option<(Results, Option<AuditOptions>)>,
    /// Of the audit that is running.
    started: Option<AuditOptions>,
    error: Option<String>,
}

impl AuditDialog {
    /// It starts from this capture, or else from a sample.
    pub fn new(capture: Option<CaptureId>) -> Self {
        Self {
            capture,
            home: Derived::default(),
            memory: None,
            form: None,
            plan: Derived::default(),
            running: Job::default(),
            is_partial: false,
            results: None,
            started: None,
            error: None,
        }
    }

    fn start(&mut self, ui: &Ui, context: &AppContext, options: AuditOptions, only: Option<Check>) {
        self.started = Some(options.clone());
        self.is_partial = only.is_some();
        self.error = None;
        let (engine, options) =
            (context.engine.clone(), AuditOptions { checks: Vec::from_iter(only), ..options });
        self.running.start(ui.ctx(), move |control| {
            let audit = engine.plan_audit(options)?;
            let total = audit.requests() as u64;
            control.report(0, total);
            engine.run_audit(&audit, &control.cancel, |sent| {
                control.report(total.min(sent as u64), total)
            })
        });
    }

    fn fails(&self) -> fn(&Outcome) -> bool {
        if self.form.as_ref().is_some_and(|form| form.typed.fails_on_warn) {
            |outcome| outcome.fails_audit(true)
        } else {
            |outcome| outcome.fails_audit(false)
        }
    }

    fn collect(&mut self) {
        let report = match self.running.take() {
            None => return,
            Some(Err(cause)) => return self.error = Some(format!("{cause:#}")),
            Some(Ok(report)) => report,
        };
        match &mut self.results {
            Some((results, _)) if self.is_partial => results.update(report),
            Some(_) | None => self.results = Some((Results::new(report), self.started.take())),
        }
        if let (Some((results, Some(options))), Some(form), Some(memory)) =
            (&self.results, &self.form, &mut self.memory)
        {
            let is_of_capture = matches!(options.event, AuditEvent::Capture(_));
            memory.set_report(&form.endpoint, results.report(), is_of_capture);
        }
    }

    /// The capture's endpoint, else the one audited last, else one that has a provider.
    /// `None` while the capture is being read.
    fn first_endpoint(&mut self, ui: &Ui, context: &AppContext) -> Option<String> {
        let (config, capture) = (&context.config, self.capture);
        let home = self.home.get(ui.ctx(), (), || {
            let engine = context.engine.clone();
            move || Some(engine.history().summaries(&[capture?]).ok()?.pop()?.endpoint)
        })?;
        let wanted = home.as_deref().or(self.memory.as_ref().map(Memory::last_endpoint));
        let set_up = config.endpoints.iter().find(|endpoint| endpoint.provider.is_some());
        let endpoint = wanted.and_then(|name| config.endpoint(name)).or(set_up);
        Some(endpoint.unwrap_or(config.default_endpoint()).name.clone())
    }

    /// The endpoint whose form is shown, and its last report.
    fn show_endpoint(&mut self, ui: &mut Ui, context: &mut AppContext) {
        let shown = self.form.as_ref().map(|form| form.endpoint.clone());
        let Some(mut name) = shown.clone().or_else(|| self.first_endpoint(ui, context)) else {
            return;
        };
        let (config, Some(memory)) = (context.config.clone(), &self.memory) else { return };
        if config.endpoints.len() > 1 && self.capture.is_none() {
            form_row(ui, t!("audit-endpoint"), |ui| {
                let names = config.endpoints.iter().map(|one| (one.name.clone(), one.name.clone()));
                widgets::dropdown(ui, t!("audit-endpoint"), &mut name, names);
            });
        }
        if let Some((at, report)) = memory.report(&name) {
            let last = |ui: &mut Ui| {
                if Button::new(t!("audit-last-report")).show(ui).clicked() {
                    self.results = Some((Results::new(report.clone()), None));
                }
                widgets::quiet(ui, format!("{}: {}", verdict::clock(*at), report.tally()));
            };
            form_row(ui, "", |ui| ui.horizontal(last));
        }
        if shown.as_ref() != Some(&name) {
            let endpoint = config.endpoint_or_default(&name);
            self.form = Some(AuditForm::new(context, endpoint, memory.form(&name), self.capture));
        }
    }

    /// Gives the options once the user has been told what they will send.
    fn show_form(&mut self, ui: &mut Ui, context: &mut AppContext) -> Result<Ready, String> {
        let is_idle = !self.running.is_running();
        ui.add_enabled_ui(is_idle, |ui| self.show_endpoint(ui, context));
        let (Some(form), Some(memory)) = (&mut self.form, &mut self.memory) else {
            return Err(String::new());
        };
        ui.add_enabled_ui(is_idle, |ui| form.show(ui, context));
        memory.set_form(&form.endpoint, &form.typed, &context.config);
        let mut options = form.options(&context.config).map_err(|cause| cause.to_string())?;
        let (engine, wanted) = (&context.engine, (options.clone(), context.config_revision));
        let is_current = self
            .plan
            .get(ui.ctx(), wanted, || {
                let (engine, options) = (engine.clone(), options.clone());
                move || {
                    engine.plan_audit(options).map(Arc::new).map_err(|cause| format!("{cause:#}"))
                }
            })
            .is_some();
        let audit = self.plan.latest().ok_or_else(String::new)?.1.clone()?;
        let tone = if audit.is_live() { Tone::Bad } else { Tone::Link };
        widgets::card(ui, tone, |ui| {
            ui.label(audit.notice());
            if audit.is_live() {
                widgets::status(ui, Tone::Bad, icon::WARNING, t!("audit-live"));
            }
        });
        let mut asked = Plan::clone(&audit);
        while let Some(question) = asked.question() {
            // The card above has told of live events.
            if matches!(question, Question::Unverified { .. }) {
                questions::show(ui, question, None);
            }
            options.consent.give(question);
            asked.accept();
        }
        if !is_current {
            return Err(String::new());
        }
        Ok(Ready {
            is_live: audit.is_live(),
            signs_unverified: options.consent.unverified,
            options,
        })
    }
}

/// What the dialog's body and its buttons share in one frame.
struct Frame<'a> {
    dialog: &'a mut AuditDialog,
    context: &'a mut AppContext,
    /// Or why it cannot run, which may be empty.
    ready: Result<Ready, String>,
}

impl Frame<'_> {
    fn body(&mut self, ui: &mut Ui) {
        let Self { dialog, context, ready } = self;
        let is_running = dialog.running.is_running();
        let fails = dialog.fails();
        let Some((results, options)) = &mut dialog.results else {
            *ready = dialog.show_form(ui, context);
            if let Some(why) = ready.as_ref().err().filter(|why| !why.is_empty()) {
                widgets::toned(ui, Tone::Warning, why);
            }
            return;
        };
        let blocked = match options {
            Some(_) => is_running.then(|| t!("audit-running")),
            None => Some(t!("audit-remembered")),
        };
        if let Some((check, options)) = results.show(ui, blocked, fails).zip(options.clone()) {
            dialog.start(ui, context, options, Some(check));
        }
    }

    fn buttons(&mut self, ui: &mut Ui) {
        let Self { dialog, context, ready } = self;
        if dialog.running.is_running() {
            let (done, total) = dialog.running.progress();
            if Button::new(t!("audit-stop")).icon(icon::STOP).show(ui).clicked() {
                dialog.running.cancel();
            }
            widgets::quiet(ui, t!("audit-progress", done = done, total = total));
            ui.add(egui::Spinner::new().size(14.0).color(Tone::Quiet.color(ui)));
            return;
        }
        let fails = dialog.fails();
        if let Some((results, options)) = &mut dialog.results {
            let again = Button::new(t!("audit-run-again")).primary().icon(icon::REPEAT);
            let runs_again = options.is_some() && again.show(ui).clicked();
            let back = Button::new(t!("audit-back")).icon(icon::ARROW_LEFT).show(ui);
            results.buttons(ui, context, fails);
            if runs_again && let Some(options) = options.clone() {
                dialog.start(ui, context, options, None);
            } else if back.clicked() {
                dialog.results = None;
                dialog.error = None;
            }
            return;
        }
        let run = match ready {
            Ok(Ready { signs_unverified: true, .. }) => {
                Button::new(t!("audit-run-unverified")).danger()
            }
            Ok(Ready { is_live: true, .. }) => Button::new(t!("audit-run-live")).danger(),
            _ => Button::new(t!("audit-run")).primary(),
        };
        let clicked =
            widgets::single_clicked(&run.icon(icon::PLAY).blocked(ready.clone().err()).show(ui));
        if let Ok(Ready { options, .. }) = ready
            && clicked
        {
            dialog.start(ui, context, options.clone(), None);
        }
        if Button::new(t!("widget-cancel")).show(ui).clicked() {
            ui.close();
        }
    }
}

impl Dialog for AuditDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        self.collect();
        self.memory.get_or_insert_with(|| Memory::open(context)).keep(ui.ctx(), context);
        let modal = Modal::new(t!("audit-title"))
            .width(WIDTH)
            .loses_nothing(true)
            .error(self.error.clone());
        let mut frame = Frame { dialog: self, context, ready: Err(String::new()) };
        modal.show(ui, &mut frame, |ui, frame| frame.body(ui), |ui, frame| frame.buttons(ui))
    }
}
