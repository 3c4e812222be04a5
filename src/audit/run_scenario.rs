//! Playing a scenario to a handler.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::check::Exchange;
use super::gauge::Gauge;
use super::judge::{self, Finding};
use super::order::edit_each;
use super::scenario::Step;
use super::{Commands, Handler, Order, Outcome, Prober, Report, Scenario, Topic, Verdict, refusal};
use crate::body::edit::FieldEdit;
use crate::model::Request;
use crate::t;

/// A scenario, as the user has asked for it.
pub struct Play<'a> {
    pub scenario: &'a Scenario,
    /// One that releases an order, which shows that the count can move.
    pub control: &'a Scenario,
    /// The shop's own order id.
    pub order: Option<&'a str>,
    pub edits: &'a [FieldEdit],
}

impl Play<'_> {
    /// The report has no title yet.
    pub fn run(&self, prober: &Prober, handler: &dyn Handler) -> Result<Report> {
        let scenario = self.scenario;
        let mut extra = Vec::new();
        let mut releases = Releases::new(handler);
        if handler.commands().count.is_some() && scenario.counts_releases() {
            // A count of lines fails until the app has written its first.
            if !scenario.expects_a_release() || releases.gauge.read().is_err() {
                releases.has_moved = self.play_control(prober, &mut releases, &mut extra)?;
            }
        }
        let events = self.events(prober, &handler.new_order()?)?;
        releases.begin();
        let order = scenario.order_of(prober.provider, &events);
        let mut states = States::new(handler, order, scenario.guards_state());
        let mut report = Report::default();
        let mut last = None;
        for (position, (step, event)) in scenario.steps.iter().zip(events).enumerate() {
            let outbound = prober.correct(step.kind.clone(), event)?;
            last = Some(outbound.request.clone());
            let must_keep_state = scenario.must_keep_state(position);
            let exchange = states.around(step, must_keep_state, &releases, || {
                Exchange::all(handler, vec![outbound]).remove(0)
            });
            let ends_run =
                scenario.steps.get(position + 1).is_none_or(|next| next.releases != Some(false));
            releases.after(&step.kind, step.releases, ends_run);
            report.notes = Vec::from_iter(judge::skew(&exchange).map(|(_, note)| note));
            report.outcomes.push(step_outcome(prober, position, exchange));
            if handler.is_cancelled() {
                break;
            }
        }
        if let Some(last) = last.filter(|_| self.repeats_last(handler.commands().state.is_some())) {
            let retry = prober.retry(&last)?;
            let kind = retry.label.clone();
            extra.push(
                states.keeping(&kind, &releases, || Exchange::all(handler, vec![retry]).remove(0)),
            );
            releases.after(&kind, scenario.counts_releases().then_some(false), false);
        }
        let (verdict, seen) = if handler.is_cancelled() {
            (Verdict::Skipped, t!("skip-cancelled"))
        } else if report.count(Verdict::Pass) == 0 {
            (Verdict::Skipped, t!("skip-not-accepted"))
        } else {
            let is_whole = report.count(Verdict::Pass) == scenario.steps.len();
            let refused = (!is_whole).then(|| (Verdict::Undetermined, t!("scenario-not-whole")));
            let findings = [Some(releases.finding(scenario)), states.finding(), refused];
            judge::worst(findings.into_iter().flatten())
        };
        let topic = Topic {
            name: "end-state".into(),
            title: t!("scenario-end"),
            why: t!("scenario-end-why"),
            fix: t!("scenario-end-fix"),
        };
        let message = format!("{} {seen}", scenario.expect());
        report.outcomes.push(Outcome::new(topic, (verdict, message), &extra));
        Ok(report)
    }

    /// Each step's event, unsigned.
    pub fn events(&self, prober: &Prober, order: &Order) -> Result<Vec<Request>> {
        let named = self.order.map(|id| self.scenario.naming_order(id));
        let edits = named.into_iter().chain(self.edits.iter().cloned()).collect_vec();
        self.scenario.events(prober.provider, &edits, order)
    }

    /// How many requests go out.
    pub fn size(&self, commands: &Commands) -> usize {
        let needs_control = commands.count.is_some()
            && self.scenario.counts_releases()
            && !self.scenario.expects_a_release();
        let control = if needs_control { self.control.steps.len() } else { 0 };
        self.scenario.steps.len()
            + control
            + usize::from(self.repeats_last(commands.state.is_some()))
    }

    /// A state command needs an event that must not change the state.
    fn repeats_last(&self, has_state: bool) -> bool {
        has_state && !self.scenario.guards_state()
    }

    /// Whether the count moved, or else why that is not known.
    fn play_control(
        &self,
        prober: &Prober,
        releases: &mut Releases,
        exchanges: &mut Vec<Exchange>,
    ) -> Result<Result<(), String>> {
        let handler = releases.handler;
        // It must not pay the order that the scenario is about.
        let provider = prober.provider;
        let is_general = |edit: &&FieldEdit| !self.scenario.shares(provider, &edit.path);
        let mut events = self.control.events(provider, &[], &handler.new_order()?)?;
        for edit in self.edits.iter().filter(is_general) {
            if let Err(cause) = edit_each(&mut events, std::slice::from_ref(edit)) {
                tracing::debug!(%cause, "an edit does not fit the control");
            }
        }
        let before = releases.gauge.at_rest();
        for (step, event) in self.control.steps.iter().zip(events) {
            let label = t!("probe-control", kind = &step.kind);
            let outbound = prober.correct(label, event)?;
            exchanges.extend(Exchange::all(handler, vec![outbound]));
        }
        let moved = match before {
            Ok(before) => releases.gauge.after_event(before, 1).context(t!("scenario-no-control")),
            Err(cause) => releases.gauge.wait_until(|_| true).and(Err(cause)),
        };
        Ok(moved.map(drop).map_err(|cause| cause.to_string()))
    }
}

fn step_outcome(prober: &Prober, position: usize, exchange: Exchange) -> Outcome {
    let finding = match judge::accepted(&exchange) {
        (Verdict::Fail | Verdict::Undetermined, _) => {
            (Verdict::Fail, refusal::explain(prober.provider, &exchange, false))
        }
        finding => finding,
    };
    let topic = Topic {
        name: format!("step-{}", position + 1),
        title: exchange.probe.clone(),
        why: t!("scenario-step-why"),
        fix: t!("scenario-step-fix"),
    };
    Outcome::new(topic, finding, &[exchange])
}

/// What the count says of each step.
struct Releases<'a> {
    handler: &'a dyn Handler,
    gauge: Gauge<'a, i64>,
    /// Once a reading has failed, no later movement can be laid to a step.
    count: Result<i64, String>,
    /// Or why the count is not known to move at all.
    has_moved: Result<(), String>,
    wrong: Vec<String>,
}

impl<'a> Releases<'a> {
    fn new(handler: &'a dyn Handler) -> Self {
        let (count, has_moved) = (Err(t!("scenario-no-count")), Err(String::new()));
        Self { handler, gauge: Gauge::count(handler), count, has_moved, wrong: Vec::new() }
    }

    fn begin(&mut self) {
        if self.handler.commands().count.is_some() {
            self.count = self.gauge.at_rest().map_err(|cause| cause.to_string());
        }
    }

    /// `ends_run` says that the next step, if any, is not one that must release nothing.
    fn after(&mut self, kind: &str, wanted: Option<bool>, ends_run: bool) {
        let Ok(before) = self.count else { return };
        // Until the app has acted once its pace is unknown, so a run of steps that must release
        // nothing ends with the longest wait.
        let is_patient =
            wanted.is_some_and(|wanted| wanted || (ends_run && self.has_moved.is_err()));
        let after = if is_patient {
            self.gauge.wait_until(|count| *count != before)
        } else {
            self.gauge.settled()
        };
        let after = after
            .and_then(|count| if count == before { Ok(count) } else { self.gauge.drained(count) });
        self.count = after.map_err(|cause| cause.to_string());
        let Ok(after) = self.count else { return };
        if after != before {
            self.has_moved = Ok(());
        }
        match (wanted, after != before) {
            (Some(true), false) => self.wrong.push(t!("scenario-not-released", kind = kind)),
            (Some(false), true) => self.wrong.push(t!("scenario-released", kind = kind)),
            _ => {}
        }
    }

    fn finding(&self, scenario: &Scenario) -> Finding {
        if !scenario.counts_releases() {
            return (Verdict::Undetermined, t!("scenario-look"));
        }
        if !self.wrong.is_empty() {
            let advice = self.has_moved.is_err().then(|| t!("scenario-never-moved"));
            return (Verdict::Fail, self.wrong.iter().cloned().chain(advice).join(" "));
        }
        match self.count.clone().and(self.has_moved.clone()) {
            Ok(()) => (Verdict::Pass, t!("scenario-as-expected")),
            Err(why) => (Verdict::Undetermined, why),
        }
    }
}

/// What the order's state says of the events that must not change it.
struct States<'a> {
    /// `None` with no state command.
    gauge: Option<Gauge<'a, String>>,
    /// Before the first event, when the app may not know the order.
    first: Option<String>,
    /// The scenario promises that a state stays, so the command must be seen to follow the order.
    needs_proof: bool,
    findings: Vec<Finding>,
}

impl<'a> States<'a> {
    fn new(handler: &'a dyn Handler, order: String, needs_proof: bool) -> Self {
        let gauge = handler.commands().state.is_some().then(|| Gauge::state(handler, order));
        let first = gauge.as_ref().and_then(|gauge| gauge.read().ok());
        Self { gauge, first, needs_proof, findings: Vec::new() }
    }

    fn around(
        &mut self,
        step: &Step,
        must_keep_state: bool,
        releases: &Releases,
        send: impl FnOnce() -> Exchange,
    ) -> Exchange {
        if must_keep_state {
            return self.keeping(&step.kind, releases, send);
        }
        let Some(gauge) = self.gauge.as_mut().filter(|_| step.releases == Some(true)) else {
            return send();
        };
        let before = gauge.read().ok();
        let exchange = send();
        // This is the app's pace, where there is no count to show it.
        if let Err(cause) = gauge.wait_until(|state| Some(state) != before.as_ref()) {
            tracing::debug!(%cause, "no state after a release");
        }
        exchange
    }

    fn keeping(
        &mut self,
        kind: &str,
        releases: &Releases,
        send: impl FnOnce() -> Exchange,
    ) -> Exchange {
        let Some(gauge) = &mut self.gauge else { return send() };
        gauge.delay = gauge.delay.max(releases.gauge.delay);
        let before = gauge.settled();
        let exchange = send();
        let finding = before.and_then(|before| {
            let after = gauge.settled()?;
            if after != before {
                let said =
                    t!("scenario-state-changed", kind = kind, before = before, after = after);
                return Ok((Verdict::Fail, said));
            }
            let has_changed = self.first.as_ref() != Some(&before);
            ensure!(has_changed || !self.needs_proof, t!("scenario-state-still", state = before));
            Ok((Verdict::Pass, t!("scenario-state-kept", kind = kind, state = before)))
        });
        self.findings.push(finding.unwrap_or_else(judge::undetermined));
        exchange
    }

    fn finding(self) -> Option<Finding> {
        if self.gauge.is_none() {
            return self.needs_proof.then(|| (Verdict::Undetermined, t!("scenario-no-state")));
        }
        Some(judge::worst(self.findings.into_iter()))
    }
}
