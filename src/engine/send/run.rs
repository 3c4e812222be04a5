//! The one loop: prepare, deliver, record.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, stream};
use tokio_util::sync::CancellationToken;

use super::plan::Loaded;
use super::prepare::edit;
use super::schedule::Pacer;
use super::{Candidate, Outgoing, Permit, Plan, Sending, strip_hop_by_hop};
use crate::engine::Engine;
use crate::model::{
    Attempt, AttemptId, AttemptKind, Capture, Failure, IdChoice, Marks, Request, SendOptions,
    TimeChoice,
};
use crate::store::{NewAttempt, StoreError};
use crate::{signing, t};

/// A request as it would go out now, less its secrets.
#[derive(Clone, Debug, PartialEq)]
pub struct Prepared {
    pub url: String,
    pub request: Request,
}

#[derive(Clone, Debug)]
pub struct Sent {
    pub attempt: Attempt,
    /// The capture's attempt before this run, if it got another status or body.
    pub changed_from: Option<AttemptId>,
}

#[derive(Clone, Debug)]
pub enum Progress {
    Sent(Box<Sent>),
    /// The provider's own gap before a retry, and how long it takes at this speed.
    Waiting {
        gap: Duration,
        wait: Duration,
    },
}

/// Each request is counted by its last attempt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SendSummary {
    pub planned: u64,
    pub delivered: u64,
    pub failed: u64,
    pub changed: u64,
    /// Owed events that had meanwhile been accepted, dismissed, or taken by another process.
    pub settled_elsewhere: u64,
    pub elapsed: Duration,
}

impl SendSummary {
    /// How many were left by a cancellation, an app that is down, or for want of a place to go.
    pub(crate) fn unsent(&self) -> u64 {
        self.planned - self.delivered - self.failed
    }
}

/// An event that is loaded, and is sent once or more.
struct Turn<'a> {
    event: Loaded<'a>,
    options: SendOptions,
    permit: Permit,
    /// It takes the event, unedited, to its endpoint's own app.
    to_own_app: bool,
    before: Option<Attempt>,
}

struct Run<'a, Report> {
    engine: &'a Engine,
    job: &'a Sending,
    cancel: &'a CancellationToken,
    report: RefCell<Report>,
    total: RefCell<SendSummary>,
    /// New ids are made from the old ones and this, so that the deliveries of one event share theirs.
    id_seed: u64,
    /// Endpoints whose app cannot be reached. Catch-up leaves their other events in order.
    down: RefCell<HashSet<String>>,
}

impl Engine {
    /// Reports each request as its reply comes. Cancelling lets none start, and ends those that are out.
    pub fn send(
        &self,
        plan: &Plan<Sending>,
        cancel: &CancellationToken,
        report: impl FnMut(Progress),
    ) -> Result<SendSummary> {
        plan.check_answered()?;
        let (job, began) = (&plan.job, Instant::now());
        let planned = plan.requests() + job.unsendable;
        let run = Run {
            engine: self,
            job,
            cancel,
            report: report.into(),
            total: SendSummary { planned, ..SendSummary::default() }.into(),
            id_seed: rand::random(),
            down: RefCell::default(),
        };
        let schedule = job.request.schedule;
        self.block_on(async {
            let mut pacer = Pacer::new(schedule.pace);
            let turns = plan.candidates.iter().filter_map(|candidate| run.turn(candidate));
            let turns = turns.flat_map(|turn| std::iter::repeat_n(turn, schedule.times as usize));
            let paced = stream::iter(turns).then(|turn| {
                let due = pacer
                    .next(turn.event.original.as_ref().map(|capture| capture.summary.received_at));
                async move {
                    if due > tokio::time::Instant::now() {
                        tokio::time::sleep_until(due).await;
                    }
                    turn
                }
            });
            let sending = paced.take_until(cancel.cancelled()).map(|turn| run.take(turn));
            sending.buffer_unordered(schedule.concurrency).count().await
        });
        if job.sets_usual_place {
            self.remember_places(plan);
        }
        Ok(SendSummary { elapsed: began.elapsed(), ..run.total.into_inner() })
    }

    /// What a plan of one event would send now. What lacks consent keeps its own signature.
    pub(crate) fn preview(&self, plan: &Plan<Sending>) -> Result<Prepared> {
        let [candidate] = &plan.candidates[..] else {
            anyhow::bail!(t!("preview-one-only", count = plan.candidates.len()));
        };
        let Loaded { draft, provider, destination, .. } = plan.job.load(self, candidate)?;
        let (options, permit) = (&plan.job.request.options, candidate.permit);
        let request = Outgoing { provider, options, destination, permit }.prepare(draft.request)?;
        Ok(Prepared {
            url: destination.redactor.text(&destination.url_of(&request)),
            request: destination.masked(provider, &request),
        })
    }

    /// Stores an attempt. If that fails the request has still gone out, so its outcome is still given.
    pub(crate) async fn record(&self, new: NewAttempt) -> Attempt {
        let attempt = new.attempt.clone();
        tracing::debug!(
            capture = attempt.capture.map(tracing::field::display),
            url = attempt.url,
            outcome = ?attempt.outcome.as_ref().map(|reply| reply.status),
            delivered = attempt.delivered,
            to_own_app = new.to_own_app,
            "sent",
        );
        self.store.add_attempt(new).await.unwrap_or_else(|trouble| {
            self.note_trouble(Err(trouble.into()));
            attempt
        })
    }

    fn remember_places(&self, plan: &Plan<Sending>) {
        // A sample sent to some URL, such as our own, is not where the user's resends should go.
        let sends_captures = plan.candidates.iter().any(|candidate| candidate.id.is_some());
        for (endpoint, destination) in &plan.job.destinations {
            if sends_captures || destination.target_name().is_some() {
                self.remember_place(endpoint, destination);
            }
        }
    }
}

impl<'a, Report: FnMut(Progress)> Run<'a, Report> {
    /// `None` for an event that cannot be loaded, which is reported unless it has been deleted.
    fn turn(&self, candidate: &Candidate) -> Option<Rc<Turn<'a>>> {
        match self.load(candidate) {
            Ok(turn) => return Some(turn.into()),
            Err(cause) if matches!(cause.downcast_ref(), Some(StoreError::NoCapture(_))) => {}
            Err(cause) => {
                let attempt = Attempt { capture: candidate.id, ..Attempt::not_sent(&cause) };
                self.finish(Sent { attempt, changed_from: None });
            }
        }
        None
    }

    fn load(&self, candidate: &Candidate) -> Result<Turn<'a>> {
        let mut event = self.job.load(self.engine, candidate)?;
        let mut options = self.job.request.options.clone();
        if let (IdChoice::New, Some(provider)) = (&options.id, event.provider) {
            event.draft.request =
                signing::as_new_event(provider, &event.draft.request, self.id_seed)?;
            options.id = IdChoice::Keep;
        }
        let (mut to_own_app, mut before) = (false, None);
        if let Some(capture) = &event.original {
            to_own_app = self.is_own_app(&event, capture)?
                && is_unedited(&event, capture, &options)
                && (self.job.is_catch_up() || !is_spoiled(&event, &options));
            if capture.summary.state.marks.contains(Marks::SENT) && !self.job.is_catch_up() {
                before = self.engine.store.attempts(Some(capture.summary.id), 1)?.pop();
            }
        }
        if self.job.is_catch_up() {
            // Catch-up is a late forward, so the endpoint's app gets what a forward would give it.
            strip_hop_by_hop(&mut event.draft.request);
            event.draft.request.append_header("Via", &self.engine.catch_up_via)?;
            options.keep_credentials |= event.destination.is_own_app(event.draft.request.target());
        }
        Ok(Turn { event, options, permit: candidate.permit, to_own_app, before })
    }

    /// An endpoint that forwards nowhere has the app that a receiver's options or catch-up name.
    fn is_own_app(&self, event: &Loaded, capture: &Capture) -> Result<bool> {
        let (destination, target) = (event.destination, event.draft.request.target());
        if destination.own_app.is_some() {
            return Ok(destination.reaches_own_app(target, capture.request.target()));
        }
        if self.job.is_catch_up() {
            return Ok(true);
        }
        if !capture.summary.state.marks.contains(Marks::SENT) {
            return Ok(false);
        }
        let forwarded_to = self.engine.store.forward_url(capture.summary.id)?;
        Ok(forwarded_to.is_some_and(|url| destination.leads_to(target, &url)))
    }

    /// Sends one request, and again for as long as its provider would if that is asked for.
    async fn take(&self, turn: Rc<Turn<'a>>) {
        let provider = turn.event.provider;
        let speed = self.job.request.schedule.retry;
        let mut gaps = provider.into_iter().flat_map(|provider| provider.retry_gaps());
        let mut is_retry = false;
        while let Some(sent) = self.attempt(&turn, is_retry).await {
            is_retry = true;
            let status = sent.attempt.outcome.as_ref().ok().map(|reply| reply.status);
            let gives_up =
                provider.zip(status).is_some_and(|(provider, status)| provider.gives_up_on(status));
            let is_last = sent.attempt.delivered || gives_up || self.cancel.is_cancelled();
            let (false, Some(speed), Some(&gap)) = (is_last, speed, gaps.next()) else {
                return self.finish(sent);
            };
            let wait = gap.div_f64(speed);
            self.tell(Progress::Sent(sent.into()));
            self.tell(Progress::Waiting { gap, wait });
            if self.cancel.run_until_cancelled(tokio::time::sleep(wait)).await.is_none() {
                self.total.borrow_mut().failed += 1;
                return;
            }
        }
    }

    /// `None` if catch-up has no more reason or way to send it.
    async fn attempt(&self, turn: &Turn<'a>, is_retry: bool) -> Option<Sent> {
        let Turn { event, to_own_app, before, .. } = turn;
        let is_catch_up = self.job.is_catch_up();
        if self.down.borrow().contains(&event.draft.endpoint) {
            return None;
        }
        let mut claim = None;
        let owed = event.original.as_ref().filter(|capture| capture.summary.state.is_owed());
        if *to_own_app && let Some(capture) = owed {
            match self.engine.store.claim(capture.summary.id).await {
                Ok(claimed) => claim = claimed,
                Err(cause) => {
                    self.engine.note_trouble(Err(cause.into()));
                    // What cannot be noted as delivered would be sent again by the next run.
                    if is_catch_up {
                        return None;
                    }
                }
            }
        }
        if is_catch_up && (owed.is_none() || (*to_own_app && claim.is_none())) {
            let mut total = self.total.borrow_mut();
            total.planned -= 1;
            total.settled_elsewhere += 1;
            return None;
        }
        let mut attempt = match self.prepare(turn, is_retry) {
            Ok(request) => event.destination.deliver(event.provider, request, self.cancel).await,
            Err(cause) => Attempt::not_sent(&cause),
        };
        attempt.capture = event.draft.capture;
        if is_catch_up && *to_own_app {
            attempt.kind = AttemptKind::Forward;
        }
        if is_catch_up && attempt.outcome.as_ref().is_err_and(Failure::is_outage) {
            self.down.borrow_mut().insert(event.draft.endpoint.clone());
        }
        let changed = before.as_ref().filter(|before| !before.has_outcome_of(&attempt));
        let changed_from = changed.map(|before| before.id);
        let new = NewAttempt { attempt, to_own_app: *to_own_app, claim, relayed: None };
        Some(Sent { attempt: self.engine.record(new).await, changed_from })
    }

    fn prepare(
        &self,
        Turn { event, options, permit, .. }: &Turn,
        is_retry: bool,
    ) -> Result<Request> {
        let Loaded { draft, provider, destination, .. } = event;
        let outgoing = Outgoing { provider: *provider, options, destination, permit: *permit };
        let is_signed = permit.signature && !options.keep_signature;
        if let Some(provider) = provider
            && is_retry
            && is_signed
        {
            return outgoing.prepare(signing::as_retry(provider, &draft.request)?);
        }
        if !self.job.is_catch_up() {
            return outgoing.prepare(draft.request.clone());
        }
        let climbs = draft.request.has_dot_segment() && !destination.has_fixed_path();
        ensure!(!climbs, t!("refusal-dot-path"));
        // With no key that can sign, the sender's own signature is the best there is. The plan says so.
        let unsigned = Outgoing { permit: Permit { signature: false, ..*permit }, ..outgoing };
        outgoing
            .prepare(draft.request.clone())
            .or_else(|cause| unsigned.prepare(draft.request.clone()).ok().context(cause))
    }

    fn finish(&self, sent: Sent) {
        let mut total = self.total.borrow_mut();
        if sent.attempt.delivered {
            total.delivered += 1;
        } else {
            total.failed += 1;
        }
        total.changed += u64::from(sent.changed_from.is_some());
        self.tell(Progress::Sent(sent.into()));
    }

    fn tell(&self, progress: Progress) {
        self.report.borrow_mut()(progress);
    }
}

/// Whether the app would take what goes out for the captured event. Other headers may differ.
fn is_unedited(event: &Loaded, capture: &Capture, options: &SendOptions) -> bool {
    let Ok(edited) = edit(event.provider, event.draft.request.clone(), options) else {
        return false;
    };
    let original = &capture.request;
    let names_same_event = event.provider.is_none_or(|provider| {
        let [new, old] =
            [&edited, original].map(|request| crate::signing::read_event(provider, request));
        (new.event_id, new.id_with_hash, new.event_type)
            == (old.event_id, old.id_with_hash, old.event_type)
    });
    edited.method() == original.method()
        && edited.payload() == original.payload()
        && names_same_event
}

/// Whether the signature is one that the app should refuse. Many answer 200 to what they ignore.
fn is_spoiled(event: &Loaded, options: &SendOptions) -> bool {
    let Some(provider) = event.provider else { return false };
    let places =
        provider.schemes().flat_map(|scheme| scheme.signature.iter().chain(scheme.time_place()));
    let places = Vec::from_iter(places);
    let overwrites = |(name, _): &(String, _)| places.iter().any(|place| place.is_header(name));
    let has_other_key = event.destination.own_app.as_ref().is_some_and(|app| app.expects_other_key);
    let has_other_time = matches!(options.time, TimeChoice::At(_) | TimeChoice::Shifted(_));
    options.headers.iter().any(overwrites)
        || (!options.keep_signature && (has_other_key || has_other_time))
}
