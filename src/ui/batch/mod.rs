//! Resending captures and catching up: the options, the plan's questions, progress and a summary.

mod form;
mod log;

use std::sync::Arc;

use anyhow::Result;
use egui::Ui;
use parking_lot::Mutex;

use self::form::BatchForm;
use self::log::Log;
use crate::body::view::one_line;
use crate::engine::{Events, Plan, Progress, Selection, SendSummary, Sending};
use crate::model::filter::{Is, Test};
use crate::model::{Filter, SendOptions};
use crate::ui::context::{AppContext, Dialog};
use crate::ui::editor::SEND_KEYS;
use crate::ui::job::{Derived, Job};
use crate::ui::questions::{self, Answer};
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets::{self, Button, Modal};
use crate::{t, text};

/// A longer URL would push a button's neighbours out.
const PLACE_LETTERS: usize = 32;

enum Stage {
    /// With the reason that the last try was refused.
    Choosing(Option<String>),
    /// Every request is checked before the first is sent.
    Checking(Job<Result<Plan<Sending>>>),
    Asking(Box<Plan<Sending>>),
    /// The form was skipped, so the user has not yet seen where they go.
    Confirming(Box<Plan<Sending>>),
    Sending(Job<Result<SendSummary>>),
    Ended(SendSummary),
}

pub struct BatchDialog {
    events: Events,
    form: BatchForm,
    /// The endpoint whose place the form starts with, until the form is first shown.
    endpoint: Option<String>,
    starts_at_once: bool,
    /// Whether the plan that is being made waits for a click, even with no question.
    confirms: bool,
    /// For a catch-up, the sentence on how much the form would send.
    forecast: Derived<(Option<SendOptions>, u64), Result<String>>,
    stage: Stage,
    /// The user has closed the dialog once while this batch was running.
    is_closing: bool,
    /// Of the plan that is running or has run.
    places: String,
    notes: Vec<String>,
    log: Arc<Mutex<Log>>,
}

/// A target or URL, for a button.
pub(crate) fn short_place(place: &str) -> String {
    let place = place.split_once("://").map_or(place, |(_, rest)| rest);
    one_line(place.as_bytes(), PLACE_LETTERS)
}

impl BatchDialog {
    /// The captures are oldest first. The form starts with the place that suits `endpoint`.
    pub fn new(selection: Selection, endpoint: Option<String>) -> Self {
        Self { endpoint, ..Self::of(Events::Captures(selection)) }
    }

    /// Skips the options, and sends each capture to its usual place. Several wait for a click.
    /// If that is refused, the form starts with the place of `endpoint`.
    pub fn resend(selection: Selection, endpoint: Option<String>) -> Self {
        let confirms = selection.ids().len() > 1;
        Self { starts_at_once: true, confirms, ..Self::new(selection, endpoint) }
    }

    /// Skips the options if the events' endpoint `forwards`.
    pub fn catch_up(filter: Filter, forwards: bool) -> Self {
        Self { starts_at_once: forwards, ..Self::of(Events::Owed(filter)) }
    }

    fn of(events: Events) -> Self {
        Self {
            events,
            form: BatchForm::new(),
            endpoint: None,
            starts_at_once: false,
            confirms: false,
            forecast: Derived::default(),
            stage: Stage::Choosing(None),
            is_closing: false,
            places: String::new(),
            notes: Vec::new(),
            log: Arc::default(),
        }
    }

    fn is_catch_up(&self) -> bool {
        matches!(self.events, Events::Owed(_))
    }

    fn check(&mut self, ui: &Ui, context: &AppContext) {
        let engine = context.engine.clone();
        let request = self.form.request(&context.config, self.events.clone());
        let mut job = Job::default();
        job.start(ui.ctx(), move |_| engine.plan_send(request?));
        self.stage = Stage::Checking(job);
    }

    fn ask_or_send(&mut self, ui: &Ui, context: &AppContext, plan: Plan<Sending>) {
        self.places = plan.places();
        // A form that was skipped starts, when it is opened, from the place that was used.
        let (config, engine) = (&context.config, &context.engine);
        let mut usual = config.endpoints.iter().filter_map(|own| engine.usual_place(&own.name));
        self.form.choices.suggest(config, usual.find(|to| config.place_name(to) == self.places));
        let confirms = std::mem::take(&mut self.confirms);
        if plan.question().is_some() {
            self.stage = Stage::Asking(plan.into());
            return;
        }
        if confirms {
            self.stage = Stage::Confirming(plan.into());
            return;
        }
        self.notes = plan.notes().to_vec();
        self.log = Arc::default();
        self.is_closing = false;
        let (engine, log, mut job) = (context.engine.clone(), self.log.clone(), Job::default());
        job.start(ui.ctx(), move |control| {
            let (mut done, total) = (0, plan.requests());
            control.report(done, total);
            engine.send(&plan, &control.cancel, |progress| {
                if let Progress::Sent(sent) = progress {
                    log.lock().add(&sent);
                    done += 1;
                    control.report(done, total);
                }
            })
        });
        self.stage = Stage::Sending(job);
    }

    fn advance(&mut self, ui: &Ui, context: &AppContext) {
        let refused = |cause: anyhow::Error| Stage::Choosing(Some(format!("{cause:#}")));
        // A job that has stopped with no result has panicked.
        let broken = || Stage::Choosing(Some(t!("replay-broken")));
        match &mut self.stage {
            Stage::Checking(job) => match job.take() {
                Some(Ok(plan)) => self.ask_or_send(ui, context, plan),
                Some(Err(cause)) => self.stage = refused(cause),
                None if !job.is_running() => self.stage = broken(),
                None => {}
            },
            Stage::Sending(job) => match job.take() {
                Some(result) => self.stage = result.map_or_else(refused, Stage::Ended),
                None if !job.is_running() => self.stage = broken(),
                None => {}
            },
            Stage::Choosing(_) | Stage::Asking(_) | Stage::Confirming(_) | Stage::Ended(_) => {}
        }
    }

    fn body(&mut self, ui: &mut Ui, context: &mut AppContext) {
        match &self.stage {
            Stage::Choosing(_) | Stage::Checking(_) => {
                ui.add_enabled_ui(matches!(self.stage, Stage::Choosing(_)), |ui| {
                    if self.is_catch_up() {
                        self.form.show_for_catch_up(ui, context);
                        self.show_forecast(ui, context);
                        widgets::hint(ui, t!("catch-up-copies-once"));
                    } else {
                        self.form.show(ui, context);
                    }
                });
            }
            Stage::Asking(plan) => {
                if let Some(question) = plan.question() {
                    questions::show(ui, question, Some(&self.places));
                }
            }
            Stage::Confirming(plan) => {
                ui.label(t!("replay-will-send", count = plan.requests()));
                widgets::strong(ui, t!("question-place", place = &self.places));
            }
            Stage::Sending(job) => {
                if widgets::progress(ui, t!("replay-sending", to = &self.places), job.progress()) {
                    job.cancel();
                }
                self.log.lock().show(ui, context, false);
            }
            Stage::Ended(total) => {
                summary(ui, total, &self.places);
                if self.is_catch_up() {
                    widgets::quiet(ui, t!("catch-up-copies-once"));
                }
                for note in &self.notes {
                    widgets::toned(ui, Tone::Warning, note);
                }
                self.log.lock().show(ui, context, true);
            }
        }
    }

    /// An event's copies go as one, so only a plan can count them, and a plan needs a place.
    fn show_forecast(&mut self, ui: &mut Ui, context: &AppContext) {
        let Events::Owed(filter) = &self.events else { return };
        let request = match self.form.choices.blocked() {
            // What is wrong with the form is told when it is sent.
            None => self.form.request(&context.config, self.events.clone()).ok(),
            Some(_) => None,
        };
        let options = request.as_ref().map(|request| request.options.clone());
        self.forecast.get(ui.ctx(), (options, context.history_revision), || {
            let (engine, filter) = (context.engine.clone(), filter.clone());
            move || {
                if let Some(Ok(plan)) = request.map(|request| engine.plan_send(request)) {
                    return Ok(t!("forecast-events", count = plan.requests()));
                }
                let count = engine.history().count(&filter.and(Test::Is(Is::Undelivered)))?;
                Ok(t!("forecast-owed", count = count))
            }
        });
        match self.forecast.latest() {
            Some((_, Ok(sentence))) => _ = widgets::strong(ui, sentence),
            Some((_, Err(cause))) => widgets::error(ui, cause),
            None => {}
        }
    }

    fn buttons(&mut self, ui: &mut Ui, context: &AppContext) {
        match &mut self.stage {
            Stage::Choosing(_) | Stage::Checking(_) => self.form_buttons(ui, context),
            Stage::Asking(plan) => match questions::buttons(ui, plan) {
                Some(Answer::Yes(_) | Answer::Without) => {
                    let plan = Plan::clone(plan);
                    self.ask_or_send(ui, context, plan);
                }
                Some(Answer::Back) => self.stage = Stage::Choosing(None),
                None => {}
            },
            Stage::Confirming(plan) => {
                if start_buttons(ui, t!("replay-start"), None) {
                    let plan = Plan::clone(plan);
                    self.ask_or_send(ui, context, plan);
                }
            }
            Stage::Sending(_) => {}
            Stage::Ended(_) => {
                if Button::new(t!("replay-done")).primary().show(ui).clicked() {
                    ui.close();
                }
                if Button::new(t!("replay-again")).show(ui).clicked() {
                    self.stage = Stage::Choosing(None);
                }
            }
        }
    }

    fn form_buttons(&mut self, ui: &mut Ui, context: &AppContext) {
        let checking = matches!(self.stage, Stage::Checking(_)).then(|| t!("replay-checking"));
        let blocked = checking.clone().or_else(|| self.form.choices.blocked());
        let start = if self.is_catch_up() { t!("command-catch-up") } else { t!("replay-start") };
        if start_buttons(ui, start, blocked) {
            self.confirms = false;
            self.check(ui, context);
        }
        if let Some(checking) = checking {
            widgets::quiet(ui, checking);
        }
    }
}

impl Dialog for BatchDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        if std::mem::take(&mut self.starts_at_once) {
            self.check(ui, context);
        }
        self.advance(ui, context);
        if let Some(endpoint) = self.endpoint.take_if(|_| matches!(self.stage, Stage::Choosing(_)))
        {
            self.form.choices.suggest(&context.config, context.engine.suggested_place(&endpoint));
        }
        let error = if let Stage::Choosing(error) = &self.stage { error.clone() } else { None };
        let title = match &self.events {
            Events::Captures(selection) => t!("replay-title", count = selection.ids().len()),
            Events::Draft(_) | Events::Owed(_) => t!("command-catch-up"),
        };
        let has_run = matches!(self.stage, Stage::Sending(_) | Stage::Ended(_));
        let modal = Modal::new(title).width(640.0).error(error).loses_nothing(has_run);
        let is_open = modal.show(
            ui,
            &mut (&mut *self, context),
            |ui, (dialog, context)| dialog.body(ui, context),
            |ui, (dialog, context)| dialog.buttons(ui, context),
        );
        // Closing stops the batch first, so that the user sees how far it came. Closing again
        // does not wait for it.
        if let (false, Stage::Sending(job)) = (is_open, &self.stage) {
            job.cancel();
            return !std::mem::replace(&mut self.is_closing, true);
        }
        is_open
    }
}

/// The main button and Cancel. True when the main one was pressed.
fn start_buttons(ui: &mut Ui, label: String, blocked: Option<String>) -> bool {
    let button = Button::new(label).primary().icon(icon::SEND).shortcut(SEND_KEYS);
    let button = button.blocked(blocked).show(ui);
    if widgets::single_clicked(&Button::new(t!("widget-cancel")).show(ui)) {
        ui.close();
    }
    widgets::single_clicked(&button)
}

fn summary(ui: &mut Ui, total: &SendSummary, to: &str) {
    let tone = match (total.failed, total.unsent()) {
        (0, 0) => Tone::Good,
        (0, _) => Tone::Warning,
        _ => Tone::Bad,
    };
    let heading = t!("replay-summary", delivered = total.delivered, planned = total.planned);
    widgets::status(ui, tone, tone.icon(), heading);
    if !to.is_empty() {
        widgets::quiet(ui, t!("replay-took", to = to, time = text::duration(total.elapsed)));
    }
    if total.settled_elsewhere > 0 {
        widgets::quiet(ui, t!("catch-up-settled-elsewhere", count = total.settled_elsewhere));
    }
    if total.unsent() > 0 {
        widgets::toned(ui, Tone::Warning, t!("replay-unsent", count = total.unsent()));
    }
}
