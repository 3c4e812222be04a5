//! The checks that only the count can decide: whether the app acts once on an event.

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::Verdict;
use super::check::{Exchange, Stage};
use super::judge::{self, Finding};
use super::plan::COPIES;
use super::probe::{Outbound, Probe};
use super::run::Run;
use crate::t;

impl Run<'_> {
    /// How far one event moves the count, from the correct event that was just accepted.
    /// `before` is the count before it, if that could be read.
    pub(super) fn measure_unit(&mut self, before: Result<i64>) -> Result<u64> {
        let first = match before {
            Ok(before) => Some(self.count.after_event(before, 1)?.abs_diff(before)),
            // A count of lines fails until the app has written its first.
            Err(_) => self.count.wait_until(|_| true).map(|_| None)?,
        };
        // An app may also write more for its very first event, which would hide a second credit.
        if first == Some(1) {
            return Ok(1);
        }
        let event = self.make(Probe::Valid)?;
        let before = self.count.at_rest()?;
        ensure!(self.send(event).attempt.delivered, t!("seen-first-refused"));
        Ok(self.count.after_event(before, 1)?.abs_diff(before))
    }

    /// Runs the checks on acting once. If the count then holds more than they have seen, the app
    /// was slower than it seemed, and those that passed run again with the longest waits.
    pub(super) fn counted(&mut self) {
        let before = self.unit().and_then(|_| self.count.read());
        self.stage(Stage::Counted);
        let passed = self.passed(Stage::Counted);
        let (Ok(before), Ok(unit), false) = (before, self.unit(), passed.is_empty()) else {
            return;
        };
        let seen = self.moved_in_failures + unit * passed.len() as u64;
        if self.count.at_last().is_ok_and(|count| count.abs_diff(before) <= seen) {
            return;
        }
        self.count.delay = self.handler.patience();
        passed.into_iter().for_each(|check| self.check(check));
    }

    /// The repeat waits for the first delivery's effect, as a real retry would.
    pub(super) fn once(&mut self, under_other_id: bool) -> Result<Finding> {
        let unit = self.unit()?;
        let first = self.prober.first_delivery(&self.handler.new_order()?)?;
        let before = self.count.read()?;
        ensure!(self.send(first.clone()).attempt.delivered, t!("seen-first-refused"));
        let moved = self.count.after_event(before, unit)?.abs_diff(before);
        self.unit = Ok(unit.min(moved));
        let repeat = if under_other_id {
            self.prober.under_other_id(&first.request)?
        } else {
            self.prober.retry(&first.request)?
        };
        if let Some(finding) = judge::inconclusive(&self.send(repeat)) {
            return Ok(finding);
        }
        let (verdict, message) = self.acted_once(before, moved)?;
        // Such a provider tells its users to go by the header, so doing that is no failure.
        if verdict == Verdict::Fail
            && under_other_id
            && !self.prober.evidence(&first.request).id_is_signed
        {
            let advice = t!("seen-only-unsigned-id", provider = self.prober.provider.short_name());
            return Ok((Verdict::Warn, format!("{message} {advice}")));
        }
        Ok((verdict, message))
    }

    pub(super) fn once_of_copies(&mut self) -> Result<Finding> {
        let unit = self.unit()?;
        let event = self.prober.first_delivery(&self.handler.new_order()?)?;
        let copy = Outbound { label: t!("probe-copy", count = COPIES), ..event };
        let before = self.count.read()?;
        let exchanges = self.send_all(vec![copy; COPIES]);
        self.count.after_event(before, unit)?;
        let (verdict, message) = self.acted_once(before, unit)?;
        let heard = exchanges.iter().filter(|one| judge::inconclusive(one).is_none());
        ensure!(verdict == Verdict::Fail || heard.count() > 1, t!("seen-no-race"));
        let losers =
            exchanges.iter().filter(|one| !one.attempt.delivered && one.status() != Some(409));
        let answers = losers.map(Exchange::answer).unique().join(", ");
        if answers.is_empty() {
            return Ok((verdict, message));
        }
        Ok((verdict, format!("{message} {}", t!("seen-losers", answers = answers))))
    }

    fn acted_once(&mut self, before: i64, unit: u64) -> Result<Finding> {
        let count = self.count.settled()?;
        let moved = count.abs_diff(before);
        if moved <= unit {
            return Ok((Verdict::Pass, t!("seen-acted-once", moved = moved)));
        }
        let moved = self.count.drained(count)?.abs_diff(before);
        self.moved_in_failures += moved;
        Ok((Verdict::Fail, t!("seen-acted-again", moved = moved, unit = unit)))
    }
}
