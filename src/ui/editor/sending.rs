//! Sending a draft once, or as its provider retries, while the window goes on.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use egui::{Context, Ui};
use parking_lot::Mutex;

use super::choices;
use crate::engine::{self, Consent, Engine, Plan, SendRequest};
use crate::model::Attempt;
use crate::provider::Provider;
use crate::ui::context::AppContext;
use crate::ui::deliveries::attempt;
use crate::ui::job::{Control, Job};
use crate::ui::questions::{self, Answer};
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets::{self, Modal};
use crate::{t, text};

pub const USUAL_SPEED_UP: u32 = 60;
const SPEED_UPS: [u32; 5] = [1, 10, USUAL_SPEED_UP, 600, 3_600];

#[derive(Default)]
struct RetryState {
    made: usize,
    last: Option<Attempt>,
    next_at: Option<Instant>,
}

type SendPlan = Box<Plan<engine::Sending>>;

enum Ended {
    /// Nothing has been sent.
    Asks(SendPlan),
    Sent,
    Cancelled,
}

#[derive(Default)]
pub struct Sending {
    /// What the user has said yes to for this draft and place.
    pub consent: Consent,
    job: Job<Result<Ended>>,
    is_retrying: bool,
    progress: Arc<Mutex<RetryState>>,
    ended: Option<Result<Ended>>,
}

impl Sending {
    /// `request` is made off the frame, since it may read a file.
    pub fn start(
        &mut self,
        ctx: &Context,
        context: &AppContext,
        speed_up: Option<u32>,
        request: impl FnOnce() -> Result<SendRequest> + Send + 'static,
    ) {
        let consent = self.consent;
        *self = Self { consent, is_retrying: speed_up.is_some(), ..Self::default() };
        self.run(ctx, context, move |engine| {
            let mut request = SendRequest { consent, ..request()? };
            request.schedule.retry = speed_up.map(f64::from);
            Ok(engine.plan_send(request)?.into())
        });
    }

    fn run(
        &mut self,
        ctx: &Context,
        context: &AppContext,
        plan: impl FnOnce(&Engine) -> Result<SendPlan> + Send + 'static,
    ) {
        let (engine, progress) = (context.engine.clone(), self.progress.clone());
        self.job.start(ctx, move |control| send(&engine, plan(&engine)?, &progress, control));
    }

    pub fn follow(&mut self) {
        self.ended = self.job.take().or(self.ended.take());
    }

    /// An error or a question is about the draft as it was.
    pub fn forget_refusal(&mut self) {
        self.ended.take_if(|ended| matches!(ended, Err(_) | Ok(Ended::Asks(_))));
    }

    fn ask(&mut self, ui: &mut Ui, context: &AppContext, mut plan: SendPlan) {
        let mut answer = None;
        let is_open = Modal::new(t!("editor-question-title")).show(
            ui,
            &mut plan,
            |ui, plan| {
                if let Some(question) = plan.question() {
                    questions::show(ui, question, Some(&plan.places()));
                }
            },
            |ui, plan| answer = questions::buttons(ui, plan),
        );
        if let Some(Answer::Yes(question)) = answer {
            self.consent.give(question);
        }
        match answer {
            None if is_open => self.ended = Some(Ok(Ended::Asks(plan))),
            Some(Answer::Yes(_) | Answer::Without) => self.run(ui.ctx(), context, |_| Ok(plan)),
            Some(Answer::Back) | None => {}
        }
    }

    pub fn has_made(&self, attempt: &Attempt) -> bool {
        self.progress.lock().last.as_ref().is_some_and(|last| last.id == attempt.id)
    }

    pub fn is_asking(&self) -> bool {
        matches!(self.ended, Some(Ok(Ended::Asks(_))))
    }

    pub fn blocked(&self) -> Option<String> {
        self.job.is_running().then(|| t!("editor-sending"))
    }

    /// For a draft that is out of sight. True while it is still sending.
    pub fn tell_end(&mut self, context: &mut AppContext) -> bool {
        match (self.job.take(), &self.progress.lock().last) {
            (Some(Err(cause)), _) => context.toast(Tone::Bad, format!("{cause:#}")),
            (Some(Ok(_)), Some(last)) => {
                let (place, status) = (attempt::place(last), attempt::status(last));
                context.toast(
                    attempt::tone(last),
                    t!("editor-sent-unseen", place = place, status = status),
                );
            }
            _ => {}
        }
        self.job.is_running()
    }

    /// Progress, how retrying ended, or else why the draft cannot be sent.
    pub fn show(&mut self, ui: &mut Ui, context: &AppContext, problem: Option<String>) {
        if let Some(Ok(Ended::Asks(plan))) =
            self.ended.take_if(|ended| matches!(ended, Ok(Ended::Asks(_))))
        {
            return self.ask(ui, context, plan);
        }
        let progress = self.progress.lock();
        if self.job.is_running() {
            let left = progress.next_at.and_then(|at| at.checked_duration_since(Instant::now()));
            if show_progress(ui, progress.made + 1, left) {
                self.job.cancel();
            }
            return;
        }
        let (count, is_delivered) =
            (progress.made, progress.last.as_ref().is_some_and(|last| last.delivered));
        match (problem, &self.ended) {
            (Some(problem), _) => widgets::error(ui, problem),
            (_, Some(Err(cause))) => widgets::error(ui, format!("{cause:#}")),
            (_, Some(Ok(ended))) if self.is_retrying => {
                let is_cancelled = matches!(ended, Ended::Cancelled);
                let (tone, end) = match (is_delivered, is_cancelled) {
                    (true, _) => (Tone::Good, t!("retry-delivered", count = count)),
                    (_, true) => (Tone::Quiet, t!("retry-stopped", count = count)),
                    _ => (Tone::Bad, t!("retry-gave-up", count = count)),
                };
                widgets::toned(ui, tone, end);
            }
            _ => {}
        }
    }
}

fn send(
    engine: &Engine,
    plan: SendPlan,
    progress: &Mutex<RetryState>,
    control: &Control,
) -> Result<Ended> {
    if plan.question().is_some() {
        return Ok(Ended::Asks(plan));
    }
    engine.send(&plan, &control.cancel, |step| {
        let mut progress = progress.lock();
        match step {
            engine::Progress::Sent(sent) => {
                *progress =
                    RetryState { made: progress.made + 1, last: Some(sent.attempt), next_at: None };
            }
            engine::Progress::Waiting { wait, .. } => {
                progress.next_at = Some(Instant::now() + wait)
            }
        }
        control.report(0, 0);
    })?;
    Ok(if control.cancel.is_cancelled() { Ended::Cancelled } else { Ended::Sent })
}

/// True when Cancel was clicked. A wait may take hours, so it has no spinner to keep drawing.
fn show_progress(ui: &mut Ui, number: usize, left: Option<Duration>) -> bool {
    let Some(left) = left else { return widgets::progress(ui, t!("editor-sending"), (0, 0)) };
    ui.ctx().request_repaint_after(left.min(Duration::from_secs(1)));
    let time = text::duration(Duration::from_secs(left.as_secs() + 1));
    let waiting = t!("retry-waiting", number = number, time = time);
    let cancel = |ui: &mut Ui| widgets::Button::new(t!("widget-cancel")).show(ui).clicked();
    widgets::split(ui, |ui| widgets::status(ui, Tone::Plain, icon::CLOCK, waiting), cancel).1
}

pub fn has_retries(provider: &Provider) -> bool {
    !provider.retry_gaps().is_empty()
}

/// The choice between sending once and retrying, in a wrapping row.
pub fn show_retries(ui: &mut Ui, provider: &Provider, speed_up: &mut Option<u32>) {
    if !has_retries(provider) {
        return;
    }
    let mut retries = speed_up.is_some();
    let as_provider = t!("retry-as", provider = provider.short_name());
    let ways = vec![(false, t!("retry-once")), (true, as_provider)];
    if choices::choice(ui, true, t!("retry-how"), &mut retries, ways) {
        *speed_up = retries.then_some(USUAL_SPEED_UP);
    }
    if let Some(factor) = speed_up {
        let speeds = SPEED_UPS.map(|factor| (factor, t!("retry-factor", factor = factor)));
        choices::choice(ui, true, t!("retry-speed"), factor, speeds.to_vec());
    }
}

pub fn explain_retries(ui: &mut Ui, provider: &Provider, speed_up: u32) {
    let gaps = provider.retry_gaps();
    let (count, total) =
        (gaps.len() + 1, text::duration(gaps.iter().sum::<Duration>() / speed_up.max(1)));
    let sentence = if gaps.is_empty() {
        Provider::why_no_retries(Some(provider))
    } else {
        t!("retry-schedule", count = count, gaps = text::gaps(gaps), total = total)
    };
    widgets::hint(ui, sentence);
}
