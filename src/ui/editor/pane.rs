//! One draft on screen: its heading, its choices, its tabs and what came of sending it.

mod heading;

use std::sync::Arc;

use anyhow::Result;
use egui::{Event, Key, KeyboardShortcut, Modifiers, Popup, Ui, UiBuilder};

use super::Origin;
use super::choices::{self, Choices};
use super::draft::{Edits, FileStep};
use super::sample::Sample;
use super::sending::{self, Sending};
use super::tabs::{Exact, Tabs};
use crate::engine::{Consent, DraftBase, Engine, MessageEdits, Question, Review, SendRequest};
use crate::model::{Draft, Field, SendOptions};
use crate::provider::Provider;
use crate::t;
use crate::ui::context::AppContext;
use crate::ui::deliveries::{Attempts, attempt};
use crate::ui::job::Derived;
use crate::ui::shortcuts;
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets::{self, SecretField};

pub const SEND_KEYS: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Enter);
/// In a lower pane the last reply is told in its headline alone.
const ROOMY_HEIGHT: f32 = 470.0;

/// A result as the key of the work that follows from it.
struct Same<T>(Arc<T>);

impl<T> Clone for Same<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// What a new event starts from.
type Start = (Sample, Option<FileStep>);

#[derive(Default)]
pub struct Pane {
    origin: Origin,
    /// What the edits are before the user does anything.
    fresh: Edits,
    edits: Edits,
    /// The edits before and after the last reset, which can be undone until they change again.
    undo: Option<(Edits, Edits)>,
    base: Derived<(Start, u64), Result<Arc<DraftBase>>>,
    review: Derived<(Same<DraftBase>, MessageEdits, u32), Result<Arc<Review>>>,
    /// Grows when a body's file may have changed, so that it is read again.
    readings: u32,
    exact: Derived<(Same<Review>, SendOptions, Consent, u64), Result<Exact>>,
    /// The endpoint whose place was last suggested.
    suggested_for: Option<String>,
    tabs: Tabs,
    sending: Sending,
    attempts: Attempts,
    shows_attempts: bool,
    foot_height: f32,
    /// From Send to the next edit, a pane too low for everything scrolls to the result.
    follows_result: bool,
    /// Whether Escape had nothing else to leave in the last frame.
    was_calm: bool,
}

impl Pane {
    pub fn new(origin: Origin, saved: Option<&Edits>) -> Self {
        let choices =
            if origin.is_some() { Choices::default() } else { Choices::default().with_new_ids() };
        let fresh = Edits { choices, ..Edits::default() };
        Self { origin, edits: saved.unwrap_or(&fresh).clone(), fresh, ..Self::default() }
    }

    /// What is worth keeping.
    pub fn draft(&self) -> Option<&Edits> {
        Some(&self.edits).filter(|edits| **edits != self.fresh)
    }

    pub fn is_asking(&self) -> bool {
        self.sending.is_asking()
    }

    pub fn choose_retries(&mut self) {
        self.edits.speed_up.get_or_insert(sending::USUAL_SPEED_UP);
    }

    pub fn open_find(&mut self) {
        self.shows_attempts = false;
        self.tabs.open_find(false);
    }

    pub fn select_field(&mut self, field: Field) {
        self.shows_attempts = false;
        self.tabs.wants_field = Some(field);
    }

    /// The edits that it drops can be had back, as after a reset.
    pub fn start_from(&mut self, step: Option<FileStep>) {
        let before = self.edits.clone();
        (self.edits.step, self.edits.message) = (step, MessageEdits::default());
        if before.message != MessageEdits::default() {
            self.undo = Some((before, self.edits.clone()));
        }
        // The file may have changed since it was last read.
        self.base = Derived::default();
        self.shows_attempts = false;
        self.tabs.reset();
    }

    /// What makes the edited request, off the frame. `None` while there is none to edit.
    pub fn to_save(&self) -> Option<impl FnOnce() -> Result<Draft> + Send + use<>> {
        let base = self.base.latest()?.1.as_ref().ok()?.clone();
        let message = self.edits.message.clone();
        Some(move || Ok(Draft { request: base.edited(&message)?.request, ..base.draft.clone() }))
    }

    /// Whether a pane that is out of sight is still sending. Its end is told in a toast.
    pub fn goes_on_unseen(&mut self, context: &mut AppContext) -> bool {
        self.sending.tell_end(context)
    }

    /// False once the user leaves.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        secret: &mut SecretField,
    ) -> bool {
        let (config, before) = (context.config.clone(), self.edits.clone());
        let (sends, leaves) = self.keys(ui);
        if self.origin.is_none() {
            self.edits.sample.settle(&config);
        }
        self.sending.follow();
        let base = self.load(ui, context);
        if let Some(base) = &base {
            self.suggest_place(context, &base.draft.endpoint);
        }
        let draft = base.as_ref().map(|base| &base.draft);
        let provider = draft.and_then(|draft| config.catalogue.get(draft.provider.as_deref()?));

        let blocked = self.sending.blocked().or_else(|| self.edits.choices.blocked());
        let blocked = blocked.or_else(|| base.is_none().then(|| t!("editor-loading")));
        let sends = sends && blocked.is_none();
        let (back, send) = self.heading(ui, context, base.as_deref(), blocked);
        let stays = !(back || leaves);
        if self.origin.is_none() {
            self.sample(ui, context);
        }
        let Some(base) = base else {
            match self.base.latest() {
                Some((_, Err(cause))) => widgets::error(ui, cause),
                _ => _ = widgets::quiet(ui, t!("editor-loading")),
            }
            return stays;
        };
        let (options, is_typing) = self.choices(ui, context, &base, provider, secret);
        let has_retries = provider.is_some_and(sending::has_retries);
        let speed_up = if has_retries { self.edits.speed_up } else { None };
        if let (true, Ok(options)) = (sends || send, &options) {
            let (base, message, options) =
                (base.clone(), self.edits.message.clone(), options.clone());
            let request = move || Ok(base.to_send(&base.edited(&message)?, options));
            self.sending.start(ui.ctx(), context, speed_up, request);
            self.follows_result = true;
        }
        let is_back = ui.input(|input| input.events.contains(&Event::WindowFocused(true)));
        self.readings += u32::from(sends || send || is_back);
        let problem = self.prepare(ui, context, &base, options, is_typing);
        self.rest(ui, context, &base, provider, problem);
        if self.edits != before {
            self.sending.forget_refusal();
            self.follows_result = false;
        }
        if self.edits.choices.to() != before.choices.to() {
            self.sending.consent = Consent::default();
        }
        stays
    }

    /// A new event's endpoint changes with its provider, and a place that was only suggested follows.
    fn suggest_place(&mut self, context: &AppContext, endpoint: &str) {
        if self.suggested_for.as_deref() == Some(endpoint) {
            return;
        }
        self.suggested_for = Some(endpoint.to_owned());
        let mut suggested = Choices::default();
        suggested.suggest(&context.config, context.engine.suggested_place(endpoint));
        if self.edits.choices.to().is_empty() || self.edits.choices.to() == self.fresh.choices.to()
        {
            self.edits.choices = self.edits.choices.clone().aimed_like(&suggested);
        }
        self.fresh.choices = self.fresh.choices.clone().aimed_like(&suggested);
    }

    /// Whether the keys say to send, and to leave.
    fn keys(&mut self, ui: &Ui) -> (bool, bool) {
        let is_covered = ui.memory(|memory| memory.top_modal_layer().is_some());
        let replace = shortcuts::replace(ui.ctx());
        if !is_covered && ui.input_mut(|input| input.consume_shortcut(&replace)) {
            self.shows_attempts = false;
            self.tabs.open_find(true);
        }
        let is_calm = !is_covered && !ui.ctx().text_edit_focused() && !Popup::is_any_open(ui.ctx());
        let was_calm = std::mem::replace(&mut self.was_calm, is_calm);
        ui.input_mut(|input| {
            let sends = !is_covered && input.consume_shortcut(&SEND_KEYS);
            (sends, was_calm && is_calm && input.key_pressed(Key::Escape))
        })
    }

    fn load(&mut self, ui: &Ui, context: &AppContext) -> Option<Arc<DraftBase>> {
        // Saving a target must not make a sample afresh.
        let revision = self.origin.map_or(0, |_| context.config_revision);
        let start = (self.edits.sample.clone(), self.edits.step.clone());
        self.base.get(ui.ctx(), (start.clone(), revision), || {
            let (engine, origin, (sample, step)) =
                (context.engine.clone(), self.origin, start.clone());
            move || match (origin, step) {
                (Some(id), _) => engine.draft_base(id).map(Arc::new),
                (None, Some(step)) => step.base(&engine).map(Arc::new),
                (None, None) => sample.base(&engine.config()).map(Arc::new),
            }
        });
        let (_, base) = self.base.latest().filter(|((own, _), _)| *own == start)?;
        base.as_ref().ok().cloned()
    }

    /// Also gives whether the URL is being typed.
    fn choices(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        base: &DraftBase,
        provider: Option<&Provider>,
        secret: &mut SecretField,
    ) -> (Result<SendOptions>, bool) {
        let config = context.config.clone();
        let choices = &mut self.edits.choices;
        let endpoint = config.endpoint(&base.draft.endpoint);
        let place = ui.horizontal(|ui| {
            widgets::quiet(ui, t!("send-to"));
            let served = endpoint.map(|endpoint| endpoint.name.as_str());
            choices.show_place_for(ui, context, context.receiver.clone(), served)
        });
        match provider {
            Some(provider) => drop(ui.horizontal_wrapped(|ui| {
                choices.show_sign(ui, true, &config, endpoint);
                choices.show_time(ui, true);
                choices.show_id(ui, true);
                sending::show_retries(ui, provider, &mut self.edits.speed_up);
            })),
            None => drop(widgets::hint(ui, t!("editor-unsigned"))),
        }
        if let Some((provider, speed_up)) = provider.zip(self.edits.speed_up) {
            sending::explain_retries(ui, provider, speed_up);
        }
        let needs_secret = provider.is_some() && choices.needs_secret(&config, endpoint);
        if needs_secret {
            choices::show_secret(ui, secret);
        }
        if base.head.has_credentials {
            choices.show_credentials(ui);
        }
        let typed = if needs_secret { secret.secret() } else { None };
        let options = match choices.blocked() {
            Some(reason) => Err(anyhow::anyhow!(reason)),
            None => choices.options(typed),
        };
        (options, place.inner)
    }

    /// Keeps the review and the exact request up to date, and gives what stands in their way.
    fn prepare(
        &mut self,
        ui: &Ui,
        context: &AppContext,
        base: &Arc<DraftBase>,
        options: Result<SendOptions>,
        is_typing: bool,
    ) -> Option<String> {
        let message = &self.edits.message;
        self.review.get(ui.ctx(), (Same(base.clone()), message.clone(), self.readings), || {
            let (base, message) = (base.clone(), message.clone());
            move || base.review(&message).map(Arc::new)
        });
        let (review, options) = match (self.review.latest()?.1, options) {
            (Ok(review), Ok(options)) => (review, options),
            (review, options) => {
                self.exact = Derived::default();
                let is_blocked = self.edits.choices.blocked().is_some();
                let unready = if is_blocked { None } else { options.as_ref().err() };
                return review.as_ref().err().or(unready).map(|cause| format!("{cause:#}"));
            }
        };
        let consent = self.sending.consent;
        let key = (Same(review.clone()), options.clone(), consent, context.config_revision);
        self.exact.get(ui.ctx(), key, || {
            let engine = context.engine.clone();
            let request = SendRequest { consent, ..base.to_send(&review.edited, options) };
            move || exact(&engine, request)
        });
        // A URL that is half typed is no mistake yet.
        if is_typing {
            return None;
        }
        let refusal = self.exact.latest()?.1.as_ref().err();
        refusal.map(|cause| format!("{cause:#}"))
    }

    /// The tabs over the foot, or in place of both all about the attempts.
    fn rest(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        base: &Arc<DraftBase>,
        provider: Option<&Provider>,
        problem: Option<String>,
    ) {
        let has_attempts =
            self.attempts.follow(ui, context, self.origin, &base.draft.request) == Some(true);
        // An earlier new event may have been another provider's.
        let is_same_provider = self.origin.is_some()
            || self.attempts.chosen().is_some_and(|attempt| attempt.sent_at >= base.made_at);
        let judge = if is_same_provider { provider } else { None };
        let is_expanded = has_attempts && self.shows_attempts;
        let toggle = |ui: &mut Ui| {
            let (icon, name) = if is_expanded {
                (icon::CARET_DOWN, t!("editor-hide-attempts"))
            } else {
                (icon::CARET_UP, t!("editor-show-attempts"))
            };
            self.shows_attempts ^= widgets::icon_button(ui, icon, name).clicked();
        };
        if is_expanded {
            self.sending.show(ui, context, problem);
            widgets::card(ui, Tone::Plain, |ui| {
                self.attempts.show_full(ui, context, judge, toggle)
            });
            return;
        }
        let space = ui.available_rect_before_wrap();
        let upper = space.with_max_y((space.bottom() - self.foot_height).max(space.top() + 110.0));
        let mut tabs = ui.new_child(UiBuilder::new().id_salt("tabs").max_rect(upper));
        tabs.shrink_clip_rect(upper.expand(2.0));
        let review = self.review.latest().and_then(|(_, review)| review.as_deref().ok());
        let exact = self.exact.latest().and_then(|(_, exact)| exact.as_ref().ok());
        self.tabs.show(&mut tabs, base, &mut self.edits.message, review, exact);
        ui.advance_cursor_after_rect(upper);

        let top = ui.cursor().top();
        self.sending.show(ui, context, problem);
        if has_attempts {
            let rows = if space.height() < ROOMY_HEIGHT { 0 } else { 3 };
            widgets::card(ui, Tone::Plain, |ui| {
                if let Some(chosen) = self.attempts.chosen()
                    && !(self.follows_result && self.sending.has_made(chosen))
                {
                    attempt::earlier(ui, chosen);
                }
                self.attempts.show_brief(ui, judge, rows, toggle);
            });
        }
        let height = ui.cursor().top() - top;
        if (std::mem::replace(&mut self.foot_height, height) - height).abs() > 0.5 {
            ui.ctx().request_discard("the editor's foot changed its height");
            if self.follows_result {
                ui.scroll_to_rect(space.with_min_y(top).with_max_y(top + height), None);
            }
        }
    }
}

fn exact(engine: &Engine, request: SendRequest) -> Result<Exact> {
    let plan = engine.plan_send(request)?;
    let prepared = engine.preview(&plan)?;
    let awaits_consent = matches!(plan.question(), Some(Question::Unverified { .. }));
    Ok(Exact { url: prepared.url, bytes: prepared.request.to_bytes().into(), awaits_consent })
}
