//! Running the checks against a handler.

use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;
use strum::VariantArray;

use super::check::{Exchange, Stage};
use super::gauge::Gauge;
use super::judge::{self, Finding};
use super::plan::Step;
use super::probe::{Outbound, Probe};
use super::{Check, CheckPlan, Handler, Outcome, Prober, Report, Verdict, refusal};
use crate::model::Request;
use crate::t;

/// The report has no title yet. An error means that the first request could not be made.
pub fn run_checks(plan: &CheckPlan, prober: &Prober, handler: &dyn Handler) -> Result<Report> {
    let mut run = Run {
        plan,
        prober,
        handler,
        count: Gauge::count(handler),
        unit: Err(t!("seen-no-count")),
        moved_in_failures: 0,
        paid: None,
        skew: Duration::ZERO,
        notes: Vec::new(),
        done: Vec::new(),
        sent: Vec::new(),
    };
    let is_accepted = run.accepts_valid()?;
    if is_accepted {
        run.counted();
        run.refusals(Stage::Forged);
        run.stage(Stage::Unusual);
        run.refusals(Stage::Malformed);
    }
    Ok(run.finish(is_accepted))
}

pub(super) struct Run<'a> {
    plan: &'a CheckPlan,
    pub prober: &'a Prober<'a>,
    pub handler: &'a dyn Handler,
    pub count: Gauge<'a, i64>,
    /// How far one event moves the count, as an app may write several rows for it; or why that is
    /// not known.
    pub unit: Result<u64, String>,
    /// How far the count moved during the checks on acting once that failed.
    pub moved_in_failures: u64,
    /// The first correct event, once the app has accepted it.
    paid: Option<Request>,
    skew: Duration,
    notes: Vec<String>,
    done: Vec<Done>,
    /// The exchanges of the check in hand.
    sent: Vec<Exchange>,
}

struct Done {
    check: Check,
    finding: Finding,
    exchanges: Vec<Exchange>,
}

impl<'a> Run<'a> {
    pub fn unit(&self) -> Result<u64> {
        self.unit.clone().map_err(|why| anyhow!(why))
    }

    pub fn send_all(&mut self, requests: Vec<Outbound>) -> Vec<Exchange> {
        let exchanges = Exchange::all(self.handler, requests);
        self.sent.extend(exchanges.clone());
        exchanges
    }

    pub fn send(&mut self, request: Outbound) -> Exchange {
        self.send_all(vec![request]).remove(0)
    }

    /// Each probe is about an order of its own.
    pub fn make(&self, probe: Probe) -> Result<Outbound> {
        self.prober.make(probe, &self.handler.new_order()?, self.skew)
    }

    fn probe(&mut self, probe: Probe) -> Result<Exchange> {
        Ok(self.send(self.make(probe)?))
    }

    fn step(&self, check: Check) -> Option<&'a Step> {
        self.plan.steps.iter().find(|(planned, _)| *planned == check).map(|(_, step)| step)
    }

    fn record(&mut self, check: Check, finding: Finding) {
        let exchanges = std::mem::take(&mut self.sent);
        self.done.retain(|done| done.check != check);
        self.done.push(Done { check, finding, exchanges });
    }

    fn accepts_valid(&mut self) -> Result<bool> {
        let event = self.make(Probe::Valid)?;
        let before = self.handler.commands().count.is_some().then(|| self.count.at_rest());
        let exchange = self.send(event.clone());
        let is_accepted = exchange.attempt.delivered;
        self.paid = is_accepted.then_some(event.request);
        let (verdict, mut message) = match judge::accepted(&exchange) {
            finding @ (Verdict::Pass | Verdict::Skipped, _) => finding,
            _ => (Verdict::Fail, self.why_refused(&exchange)?),
        };
        if let Some((skew, note)) = judge::skew(&exchange) {
            message = format!("{message} {note}");
            self.skew = skew;
            self.notes = vec![note];
        }
        if is_accepted && let Some(before) = before {
            self.unit = self.measure_unit(before).map_err(|cause| format!("{cause:#}"));
        }
        self.record(Check::AcceptsValid, (verdict, message));
        Ok(is_accepted)
    }

    /// The replies to wrong signatures show whether the correct one got through.
    fn why_refused(&mut self, exchange: &Exchange) -> Result<String> {
        let is_past_signature = refusal::is_ambiguous(exchange) && {
            let forged = [self.probe(Probe::WrongSecret)?, self.probe(Probe::WrongSecret)?];
            refusal::got_past_signature(exchange, &forged)
        };
        Ok(refusal::explain(self.prober.provider, exchange, is_past_signature))
    }

    pub fn stage(&mut self, stage: Stage) {
        Check::of_stage(stage).for_each(|check| self.check(check));
    }

    pub fn check(&mut self, check: Check) {
        let Some(step) = self.step(check) else { return };
        // A wait that was cut short proves nothing.
        self.done.retain(|done| done.check != check);
        if self.handler.is_cancelled() {
            return;
        }
        let finding = self.take(check, step).unwrap_or_else(judge::undetermined);
        if !self.handler.is_cancelled() {
            self.record(check, finding);
        }
        self.sent.clear();
    }

    pub fn passed(&self, stage: Stage) -> Vec<Check> {
        let passed = self.done.iter().filter(|done| done.finding.0 == Verdict::Pass);
        passed.map(|done| done.check).filter(|check| check.is_in(stage)).collect()
    }

    fn take(&mut self, check: Check, step: &Step) -> Result<Finding> {
        let finding = match step {
            Step::Settled(verdict, why) => return Ok((*verdict, why.clone())),
            Step::Observe => unreachable!("{check} is in no stage"),
            Step::Accept(probes) => judge::all_accepted(&self.probe_all(probes)?),
            Step::Refuse(probes) => {
                let mut exchanges = self.probe_all(probes)?;
                // A handler that asks the API may refuse only because the order is unpaid there.
                if let Some(paid) = self.paid.as_ref().filter(|_| self.plan.has_api) {
                    exchanges.push(self.send(self.prober.about_paid(probes[0], paid, self.skew)?));
                }
                judge::refused(self.prober.provider, &exchanges)
            }
            Step::Acknowledge => {
                let first = self.prober.first_delivery(&self.handler.new_order()?)?;
                ensure!(self.send(first.clone()).attempt.delivered, t!("seen-first-refused"));
                judge::accepted(&self.send(self.prober.retry(&first.request)?))
            }
            Step::Once { under_other_id } => return self.once(*under_other_id),
            Step::OnceOfCopies => return self.once_of_copies(),
        };
        Ok(self.plan.excused(check, self.prober.provider, finding, &self.sent))
    }

    fn probe_all(&mut self, probes: &[Probe]) -> Result<Vec<Exchange>> {
        probes.iter().map(|&probe| self.probe(probe)).collect()
    }

    /// Runs a stage of requests that must be refused, and looks for a handler that acts first.
    /// One wait serves them all: only if the count moved is each check repeated alone.
    fn refusals(&mut self, stage: Stage) {
        let is_sent = |check| matches!(self.step(check), Some(Step::Refuse(_)));
        let is_watched = self.unit.is_ok() && Check::of_stage(stage).any(is_sent);
        let before = is_watched.then(|| self.count.settled());
        self.stage(stage);
        let (Some(before), Ok(unit)) = (before, self.unit()) else { return };
        let of_stage = self.done.iter().filter(|done| done.check.is_in(stage));
        let exchanges = of_stage.flat_map(|done| &done.exchanges);
        let accepted = exchanges.filter(|one| one.attempt.delivered).count() as u64;
        let moved = before.and_then(|before| Ok(self.count.settled()?.abs_diff(before)));
        if moved.is_ok_and(|moved| moved == 0 || moved == accepted * unit)
            || self.handler.is_cancelled()
        {
            return;
        }
        for check in self.passed(stage) {
            match self.acts_on_refused(check) {
                Ok(None) => self.sent.clear(),
                Ok(Some(finding)) => self.record(check, finding),
                Err(cause) => self.record(check, judge::undetermined(cause)),
            }
        }
    }

    fn acts_on_refused(&mut self, check: Check) -> Result<Option<Finding>> {
        let Some(Step::Refuse(probes)) = self.step(check) else { return Ok(None) };
        let requests: Vec<_> = probes.iter().map(|&probe| self.make(probe)).try_collect()?;
        let before = self.count.read()?;
        let exchanges = requests.into_iter().map(|request| self.send(request)).collect_vec();
        if self.count.settled()? == before {
            return Ok(None);
        }
        let answer = exchanges.iter().map(Exchange::answer).unique().join(", ");
        let probe = exchanges.iter().map(|one| &one.probe).unique().join("; ");
        Ok(Some((Verdict::Fail, t!("seen-acted-anyway", answer = answer, probe = probe))))
    }

    /// The finding of a check that sends nothing of its own.
    fn observe(&self, check: Check) -> Option<(Finding, &Exchange)> {
        let exchanges = self.done.iter().flat_map(|done| &done.exchanges);
        match check {
            Check::AnswersInTime => judge::in_time(self.prober.provider, exchanges),
            Check::NoRedirect => judge::not_redirected(exchanges.filter(|one| one.is_correct)),
            _ => None,
        }
    }

    fn finish(mut self, is_accepted: bool) -> Report {
        let is_cancelled = self.handler.is_cancelled();
        let skipped = t!(if is_cancelled { "skip-cancelled" } else { "skip-not-accepted" });
        for (check, step) in &self.plan.steps {
            if self.done.iter().any(|done| done.check == *check) {
                continue;
            }
            // A timeout or a redirect is told even when it is why the correct event failed.
            let is_told = |(found, _): &(Finding, _)| is_accepted || found.0 == Verdict::Fail;
            let finding = match (step, self.observe(*check).filter(is_told)) {
                (Step::Settled(Verdict::Skipped, why), _) => (Verdict::Skipped, why.clone()),
                (_, Some((finding, exchange))) => {
                    self.sent = vec![exchange.clone()];
                    finding
                }
                (_, None) => (Verdict::Skipped, skipped.clone()),
            };
            self.record(*check, finding);
        }
        if is_accepted && !self.plan.reports_valid {
            self.done.retain(|done| done.check != Check::AcceptsValid);
        }
        self.done.sort_by_key(|done| Check::VARIANTS.iter().position(|one| *one == done.check));
        let outcomes = self.done.into_iter();
        let outcomes =
            outcomes.map(|done| Outcome::new(done.check.topic(), done.finding, &done.exchanges));
        Report { title: String::new(), notes: self.notes, outcomes: outcomes.collect() }
    }
}
