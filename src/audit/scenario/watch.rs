//! What the user's commands show of the app while a scenario plays.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Result, ensure};
use itertools::Itertools;

use crate::audit::gauge::Gauge;
use crate::audit::judge::{self, Finding};
use crate::audit::{Handler, Verdict};
use crate::t;

/// How far something moved the count, or why that is not known.
pub(super) type Moved = Result<u64, String>;

/// What the count says of each step.
pub(super) struct Releases<'a> {
    pub gauge: Gauge<'a, i64>,
    /// Once a reading has failed, no later movement can be laid to a step.
    count: Result<i64, String>,
    /// Or why the count is not known to move at all.
    pub has_moved: Result<(), String>,
    wrong: Vec<String>,
    /// A release was due, and was not seen.
    is_awaited: bool,
}

impl<'a> Releases<'a> {
    pub fn new(handler: &'a dyn Handler) -> Self {
        let (count, has_moved) = (Err(t!("scenario-no-count")), Err(t!("scenario-never-moved")));
        Self {
            gauge: Gauge::count(handler),
            count,
            has_moved,
            wrong: Vec::new(),
            is_awaited: false,
        }
    }

    pub fn begin(&mut self) {
        self.count = self.gauge.at_rest().map_err(|cause| cause.to_string());
    }

    /// The movement since the last call. It waits its longest for `awaited` of it.
    pub fn movement(&mut self, awaited: u64) -> Moved {
        let before = self.count.clone()?;
        let after = match awaited {
            0 => self.gauge.settled(),
            _ => self.gauge.wait_until(|count| count.abs_diff(before) >= awaited),
        };
        let after = after
            .and_then(|count| if count == before { Ok(count) } else { self.gauge.drained(count) });
        self.count = after.map_err(|cause| cause.to_string());
        let moved = self.count.clone()?.abs_diff(before);
        if moved > 0 {
            self.has_moved = Ok(());
        }
        Ok(moved)
    }

    /// The movement after the last event, within the longest wait. Where a release was due and
    /// not seen, or `may_be_due`, it shows only that the waits were too short to judge by.
    pub fn late_movement(&mut self, may_be_due: bool) -> Moved {
        let before = self.count.clone()?;
        self.count = self.gauge.at_last().map_err(|cause| cause.to_string());
        let moved = self.count.clone()?.abs_diff(before);
        if moved > 0 && (self.is_awaited || may_be_due) {
            self.wrong.clear();
            self.count = Err(t!("scenario-late"));
        }
        self.count.clone().map(|_| moved)
    }

    /// Notes a release that was not due, or the lack of one that was.
    pub fn judge(&mut self, kind: &str, is_due: Option<bool>, moved: &Moved) {
        match (is_due, moved) {
            (Some(true), Ok(0)) => {
                self.is_awaited = true;
                self.wrong.push(t!("scenario-not-released", kind = kind));
            }
            (Some(false), Ok(1..)) => self.wrong.push(t!("scenario-released", kind = kind)),
            _ => {}
        }
    }

    /// Of all that [`Self::judge`] was told.
    pub fn finding(&self) -> Finding {
        if !self.wrong.is_empty() {
            return self.failure(self.wrong.join(" "));
        }
        self.proved(self.count.clone().map(|_| t!("scenario-as-expected")))
    }

    /// Of one step, once the whole scenario has had its chance to move the count.
    pub fn finding_of(&self, wanted: u64, moved: Moved) -> Finding {
        match moved {
            Ok(moved) if moved != wanted => {
                self.failure(t!("expect-other-count", moved = moved, wanted = wanted))
            }
            moved => self.proved(moved.map(|moved| t!("expect-count", moved = moved))),
        }
    }

    fn failure(&self, seen: String) -> Finding {
        let advice = self.has_moved.is_err().then(|| t!("scenario-never-moved"));
        (Verdict::Fail, [seen].into_iter().chain(advice).join(" "))
    }

    fn proved(&self, seen: Result<String, String>) -> Finding {
        match seen.and_then(|seen| self.has_moved.clone().map(|()| seen)) {
            Ok(seen) => (Verdict::Pass, seen),
            Err(why) => (Verdict::Undetermined, why),
        }
    }
}

/// What the orders' states say. With no state command it only sends.
pub(super) struct States<'a> {
    handler: &'a dyn Handler,
    /// The longest that the app has yet taken to act.
    pub delay: Duration,
    /// Each order's state before its first event, when the app may not know it.
    first: HashMap<String, Option<String>>,
    /// Of the events that must not change a state.
    pub findings: Vec<Finding>,
}

impl<'a> States<'a> {
    pub fn new(handler: &'a dyn Handler) -> Self {
        Self { handler, delay: Duration::ZERO, first: HashMap::new(), findings: Vec::new() }
    }

    fn gauge(&mut self, order: &str) -> Option<Gauge<'a, String>> {
        self.handler.commands().state.as_ref()?;
        let mut gauge = Gauge::state(self.handler, order.to_owned());
        gauge.delay = self.delay;
        self.first.entry(order.to_owned()).or_insert_with(|| gauge.read().ok());
        Some(gauge)
    }

    /// For an event that may change the state. If it `must`, the wait for that shows the app's pace.
    pub fn changing<T>(&mut self, order: &str, must: bool, send: impl FnOnce() -> T) -> T {
        let Some(mut gauge) = self.gauge(order) else { return send() };
        let before = must.then(|| gauge.read().ok());
        let sent = send();
        if let Some(before) = before
            && let Err(cause) = gauge.wait_until(|state| Some(state) != before.as_ref())
        {
            tracing::debug!(%cause, "no state after a release");
        }
        self.delay = gauge.delay;
        sent
    }

    /// For an event that must not. Where the scenario promises so, it `needs_proof` that the command
    /// follows the order.
    pub fn keeping<T>(
        &mut self,
        order: &str,
        kind: &str,
        needs_proof: bool,
        send: impl FnOnce() -> T,
    ) -> T {
        let Some(gauge) = self.gauge(order) else {
            self.findings
                .extend(needs_proof.then(|| (Verdict::Undetermined, t!("scenario-no-state"))));
            return send();
        };
        let before = gauge.settled();
        let sent = send();
        let finding = before.and_then(|before| {
            let after = gauge.settled()?;
            if after != before {
                let said =
                    t!("scenario-state-changed", kind = kind, before = before, after = after);
                return Ok((Verdict::Fail, said));
            }
            let has_changed = self.first[order].as_ref() != Some(&before);
            ensure!(has_changed || !needs_proof, t!("scenario-state-still", state = before));
            Ok((Verdict::Pass, t!("scenario-state-kept", kind = kind, state = before)))
        });
        self.findings.push(finding.unwrap_or_else(judge::undetermined));
        sent
    }

    /// Whether the order comes to rest in this state.
    pub fn finding_of(&mut self, order: &str, wanted: &str) -> Option<Finding> {
        let mut gauge = self.gauge(order)?;
        let reached = gauge.wait_until(|state| state == wanted).and_then(|_| gauge.settled());
        Some(match reached {
            Ok(state) if state == wanted => (Verdict::Pass, t!("expect-state", state = state)),
            Ok(state) => (Verdict::Fail, t!("expect-other-state", state = state, wanted = wanted)),
            Err(cause) => judge::undetermined(cause),
        })
    }
}
