//! Playing a scenario to a handler.

use anyhow::{Context, Result};
use itertools::Itertools;

use super::step::Expect;
use super::watch::{Moved, Releases, States};
use super::{Scenario, Step};
use crate::audit::check::Exchange;
use crate::audit::judge::{self, Finding};
use crate::audit::order::edit_each;
use crate::audit::{Commands, Handler, Order, Outbound, Outcome, Prober, Report, Topic, Verdict};
use crate::body::edit::FieldEdit;
use crate::model::Request;
use crate::t;

/// A scenario, as the user has asked for it.
pub struct Play<'a> {
    pub scenario: &'a Scenario,
    /// One that releases an order, which shows that the count can move. `None` with no count.
    pub control: Option<&'a Scenario>,
    /// The shop's own order id.
    pub order: Option<&'a str>,
    pub edits: &'a [FieldEdit],
}

/// What one step came to, but for its count.
struct Played {
    findings: Vec<Finding>,
    exchanges: Vec<Exchange>,
    moved: Moved,
}

struct Run<'a> {
    scenario: &'a Scenario,
    prober: &'a Prober<'a>,
    handler: &'a dyn Handler,
    releases: Releases<'a>,
    states: States<'a>,
}

impl Scenario {
    /// Whether it says what the shop ends up with, beyond what its steps expect.
    fn has_end_state(&self) -> bool {
        self.expect.is_some() || self.steps().any(|step| step.late || step.releases.is_some())
    }

    /// Whether this step is late, or the same sample as the one before it.
    fn must_keep_state(&self, position: usize) -> bool {
        let step = self.steps[position].get_ref();
        let before = position.checked_sub(1).map(|before| self.steps[before].get_ref());
        let is_same = |before: &Step| Step { releases: step.releases, ..before.clone() } == *step;
        step.late || (!step.has_body() && before.is_some_and(is_same))
    }

    /// A state command needs an event that must not change the state.
    fn repeats_last(&self, commands: &Commands) -> bool {
        let has_one = (0..self.steps.len()).any(|position| self.must_keep_state(position));
        commands.state.is_some() && self.has_end_state() && !has_one
    }

    fn watches_count(&self) -> bool {
        self.steps().any(|step| step.moves_count().is_some())
    }

    fn moves_count(&self) -> bool {
        self.steps().any(|step| step.moves_count() == Some(true))
    }
}

impl Play<'_> {
    /// Each step's first request, as it would go now. It finds what only signing can.
    pub fn rehearse(&self, prober: &Prober) -> Result<Vec<Request>> {
        let events =
            self.scenario.events(prober.provider, self.order, self.edits, &Order::default())?;
        let mut requests = Vec::new();
        for (step, event) in self.scenario.steps.iter().zip(events) {
            let signed = prober.correct(String::new(), event)?.request;
            requests.push(
                self.scenario.at(step.span(), outbound(prober, step.get_ref(), signed))?.request,
            );
        }
        Ok(requests)
    }

    /// How many requests go out.
    pub fn size(&self, commands: &Commands) -> usize {
        let scenario = self.scenario;
        let control = self.control.filter(|_| scenario.watches_count() && !scenario.moves_count());
        let steps = scenario.steps().chain(control.into_iter().flat_map(Scenario::steps));
        steps.map(|step| step.times() as usize).sum::<usize>()
            + usize::from(scenario.repeats_last(commands))
    }

    /// The report has no title yet.
    pub fn run(&self, prober: &Prober, handler: &dyn Handler) -> Result<Report> {
        let scenario = self.scenario;
        let (releases, states) = (Releases::new(handler), States::new(handler));
        let mut run = Run { scenario, prober, handler, releases, states };
        let mut others = Vec::new();
        let counted = if scenario.watches_count() { self.control } else { None };
        // A count of lines fails until the app has written its first.
        if let Some(control) = counted
            && (!scenario.moves_count() || run.releases.gauge.read().is_err())
        {
            others = run.control(control, self.edits)?;
        }
        let order = handler.new_order()?;
        let events = scenario.events(prober.provider, self.order, self.edits, &order)?;
        let order = order.sparing(prober.provider, self.edits, None);
        let overwritten = scenario.overwritten(prober.provider, &order, &events)?.iter().join(", ");
        if counted.is_some() {
            run.releases.begin();
        }
        let mut played = Vec::new();
        for (position, event) in events.into_iter().enumerate() {
            let repeats =
                position + 1 == scenario.steps.len() && scenario.repeats_last(handler.commands());
            played.push(run.step(position, event, u32::from(repeats))?);
            if handler.is_cancelled() {
                break;
            }
        }
        run.await_late_work(&mut played);
        let mut report = run.report(played, &others);
        if !overwritten.is_empty() {
            report.notes.push(t!("scenario-overwritten", fields = overwritten));
        }
        // Whoever sends an event twice and gives a count expects a double credit to fail.
        let is_uncounted = self.control.is_some() && !scenario.watches_count();
        if is_uncounted && scenario.expect.is_none() && self.size(handler.commands()) > 1 {
            report.notes.push(t!("scenario-uncounted"));
        }
        let stray = scenario.unfilled_variable();
        report.notes.extend(stray.map(|name| t!("scenario-braces-sent", name = name)));
        Ok(report)
    }
}

/// The step's request, from its correct and signed event.
fn outbound(prober: &Prober, step: &Step, signed: Request) -> Result<Outbound> {
    let label = match step.label() {
        "" => crate::signing::read_event(prober.provider, &signed)
            .event_type
            .unwrap_or_else(|| t!("probe-valid")),
        label => label.to_owned(),
    };
    prober.scripted(label, signed, step.signature, step.shift.map_or(0, |shift| shift.0))
}

impl Run<'_> {
    /// Pays another order, to see the count move.
    fn control(&mut self, control: &Scenario, edits: &[FieldEdit]) -> Result<Vec<Exchange>> {
        let Self { scenario, prober, handler, .. } = *self;
        let mut events = control.events(prober.provider, None, &[], &handler.new_order()?)?;
        let naming = scenario.naming_paths(prober.provider, &events);
        for edit in edits.iter().filter(|edit| !naming.contains(&edit.path)) {
            if let Err(cause) = edit_each(&mut events, std::slice::from_ref(edit)) {
                tracing::debug!(%cause, "an edit does not fit the other order");
            }
        }
        let gauge = &mut self.releases.gauge;
        let before = gauge.at_rest();
        let mut exchanges = Vec::new();
        for (step, event) in control.steps().zip(events) {
            let event = prober.correct(t!("probe-control", kind = step.label()), event)?;
            exchanges.push(Exchange::one(handler, event));
        }
        let moved = match before {
            Ok(before) => gauge.after_event(before, 1).context(t!("scenario-no-control")),
            Err(cause) => gauge.wait_until(|_| true).and(Err(cause)),
        };
        self.releases.has_moved = moved.map(drop).map_err(|cause| cause.to_string());
        Ok(exchanges)
    }

    /// `extra` is how many more times it is delivered than the step says.
    fn step(&mut self, position: usize, event: Request, extra: u32) -> Result<Played> {
        let Self { scenario, prober, handler, .. } = *self;
        let step = scenario.steps[position].get_ref();
        let order = scenario.order_of(prober.provider, &event);
        let signed = prober.correct(String::new(), event)?.request;
        let first = outbound(prober, step, signed.clone())?;
        let kind = first.label.clone();
        let send = || Exchange::one(handler, first);
        let mut exchanges = vec![if scenario.must_keep_state(position) {
            self.states.keeping(&order, &kind, true, send)
        } else {
            self.states.changing(&order, step.releases == Some(true), send)
        }];
        let mut moved = self.releases.movement(self.awaited(position));
        self.releases.judge(&kind, step.releases, &moved);
        self.states.delay = self.states.delay.max(self.releases.gauge.delay);
        let repeats = step.times() - 1 + extra;
        if repeats > 0 {
            let kind = t!("probe-retry");
            let repeat = |_| {
                let again = outbound(prober, step, prober.retry(&signed)?.request)?;
                Ok(Exchange::one(handler, Outbound { label: kind.clone(), ..again }))
            };
            let repeat_all = || (0..repeats).map(repeat).collect::<Result<Vec<_>>>();
            exchanges.extend(self.states.keeping(&order, &kind, false, repeat_all)?);
            let more = self.releases.movement(0);
            self.releases.judge(&kind, step.releases.map(|_| false), &more);
            moved = moved.and_then(|moved| Ok(moved + more?));
        }
        let judged = exchanges.iter().take(step.times() as usize);
        let judged = judged.map(|exchange| scenario.judge_reply(step, prober.provider, exchange));
        let mut findings = judged.collect::<Result<Vec<_>, _>>()?;
        if let Some(wanted) = &step.expect.state {
            findings.extend(self.states.finding_of(&order, &scenario.filled(wanted)));
        }
        Ok(Played { findings, exchanges, moved })
    }

    /// What the count does after the last step is laid to that step.
    fn await_late_work(&mut self, played: &mut [Played]) {
        let Some((step, last)) = self.scenario.steps().zip(played).last() else { return };
        let may_be_due = step.releases == Some(true) && last.exchanges.len() == 1;
        let late = self.releases.late_movement(may_be_due);
        self.releases.judge(&last.exchanges[0].probe, step.releases.map(|_| false), &late);
        last.moved = last.moved.clone().and_then(|moved| Ok(moved + late?));
    }

    /// How much movement to wait for. Until the app has acted once its pace is unknown, so a run of
    /// steps that must move nothing ends with the longest wait.
    fn awaited(&self, position: usize) -> u64 {
        let moves =
            |at: usize| self.scenario.steps.get(at).and_then(|step| step.get_ref().moves_count());
        match moves(position) {
            Some(true) => self.scenario.steps[position].get_ref().expect.count.unwrap_or(1),
            Some(false) => {
                u64::from(moves(position + 1) != Some(false) && self.releases.has_moved.is_err())
            }
            None => 0,
        }
    }

    /// `others` are the exchanges that belong to no step.
    fn report(self, played: Vec<Played>, others: &[Exchange]) -> Report {
        let last = played.last().and_then(|last| last.exchanges.last());
        let notes = Vec::from_iter(last.and_then(judge::skew).map(|(_, note)| note));
        let mut report = Report { notes, ..Report::default() };
        for ((step, played), number) in self.scenario.steps().zip(played).zip(1..) {
            let Played { findings, exchanges, moved } = played;
            let count = step.expect.count.map(|wanted| self.releases.finding_of(wanted, moved));
            // Once it is delivered, only what else the step expects can fail.
            let is_delivered = exchanges.iter().all(|one| one.attempt.delivered);
            let expects_delivery = exchanges[0].is_correct
                && step.expect.status.is_none()
                && (!is_delivered || step.expect == Expect::default());
            let topic = Topic {
                name: format!("step-{number}"),
                title: exchanges[0].probe.clone(),
                why: t!(if expects_delivery {
                    "scenario-step-why"
                } else {
                    "step-expectation-why"
                }),
                fix: t!(if expects_delivery {
                    "scenario-step-fix"
                } else {
                    "step-expectation-fix"
                }),
                is_required: true,
            };
            let finding = judge::worst(findings.into_iter().chain(count));
            report.outcomes.push(Outcome::new(topic, finding, &exchanges));
        }
        if self.scenario.has_end_state() || !self.states.findings.is_empty() {
            let topic = Topic {
                name: "end-state".into(),
                title: t!("scenario-end"),
                why: t!("scenario-end-why"),
                fix: t!("scenario-end-fix"),
                is_required: self.has_failed_to_show(),
            };
            let expected = self.scenario.expect();

            let (verdict, seen) = self.end_state(&report);
            let message = format!("{expected} {seen}").trim_start().to_owned();
            report.outcomes.push(Outcome::new(topic, (verdict, message), others));
        }
        report
    }

    /// Whether a command that the user gave has left its part of the end state open.
    fn has_failed_to_show(&self) -> bool {
        let Commands { count, state, .. } = self.handler.commands();
        let is_open = |finding: &Finding| finding.0 == Verdict::Undetermined;
        (count.is_some() && self.scenario.watches_count() && is_open(&self.releases.finding()))
            || (state.is_some() && self.states.findings.iter().any(is_open))
    }

    fn end_state(self, steps: &Report) -> Finding {
        let scenario = self.scenario;
        if self.handler.is_cancelled() {
            return (Verdict::Skipped, t!("skip-cancelled"));
        }
        if steps.count(Verdict::Pass) == 0 {
            return (Verdict::Skipped, t!("skip-not-accepted"));
        }
        let mut findings = self.states.findings;
        if scenario.steps().any(|step| step.releases.is_some()) {
            findings.insert(0, self.releases.finding());
        } else if scenario.expect.is_some() {
            findings.push((Verdict::Undetermined, t!("scenario-look")));
        }
        if steps.count(Verdict::Pass) < scenario.steps.len() {
            findings.push((Verdict::Undetermined, t!("scenario-not-whole")));
        }
        judge::worst(findings.into_iter())
    }
}
