//! Judging stored captures again after their endpoint has changed.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::Result;
use bytes::Bytes;

use super::{Engine, Setup};
use crate::model::{CaptureId, Marks, Request};
use crate::store::{Pending, Reading, Stored};

/// Captures rewritten in one transaction, for which arrivals wait.
const WINDOW: i64 = 4_096;

impl Engine {
    /// Runs the rechecks that are due, reporting how many captures are done of how many.
    /// The window need not call it: see [`Self::watch`].
    pub fn recheck(&self, mut progress: impl FnMut(u64, u64)) -> Result<()> {
        let _alone = self.rechecking.lock();
        let mut report = |done: CaptureId, total: CaptureId| {
            let (done, total) = (done.unsigned_abs(), total.unsigned_abs());
            self.update_status(|status| status.recheck = Some((done, total)));
            progress(done, total);
        };
        let mut run = || loop {
            let (setup, due) = (self.setup(), self.store.rechecks_due()?);
            // Under stand-in settings it would only spoil verdicts.
            if due.is_empty() || setup.problem.is_some() {
                return Ok(());
            }
            if self.recheck_under(&setup, &due, &mut report)? {
                // A change from here on finds the old mark gone, and sets its own.
                let _unchanging = self.overrides.lock();
                if self.judges_as(&setup) {
                    due.iter()
                        .try_for_each(|name| self.store.set_recheck_due(name, false).wait())?;
                }
            }
        };
        let ran = run();
        self.update_status(|status| status.recheck = None);
        ran
    }

    /// False if the setup changed on the way.
    fn recheck_under(
        &self,
        setup: &Setup,
        due: &[String],
        report: &mut impl FnMut(CaptureId, CaptureId),
    ) -> Result<bool> {
        let mut pass = Pass { setup, due, disturbed: HashSet::new() };
        let mut writing: Option<Pending<()>> = None;
        let mut done = 0;
        // Captures that arrive meanwhile are linked to rows not yet rechecked, so the end moves.
        loop {
            self.refresh()?;
            if !self.judges_as(setup) {
                return Ok(false);
            }
            let last = self.store.revision()?.last_id;
            let end = last.min(done + WINDOW);
            let mut readings = Vec::new();
            self.store.scan(done + 1..=end, |stored| {
                readings.extend(pass.reread(&stored).map(|reading| (stored.id, reading)))
            })?;
            // One window is judged while the one before it is written.
            writing.take().map(Pending::wait).transpose()?;
            if end == last {
                self.store.reread(readings, Some(end)).wait()?;
                return Ok(true);
            }
            writing = (!readings.is_empty()).then(|| self.store.reread(readings, None));
            done = end;
            report(done, last);
        }
    }

    fn judges_as(&self, other: &Setup) -> bool {
        let setup = self.setup();
        let mut pairs = setup.endpoints.iter().zip(&other.endpoints);
        Arc::ptr_eq(&setup.catalogue, &other.catalogue)
            && setup.endpoints.len() == other.endpoints.len()
            && pairs.all(|(own, other)| own.name == other.name && own.judges_like(other))
    }
}

struct Pass<'a> {
    setup: &'a Setup,
    due: &'a [String],
    /// Endpoints that have lost or gained a capture, whose later ones may link differently.
    disturbed: HashSet<String>,
}

impl Pass<'_> {
    /// A new reading; or `Some(None)` for a capture that keeps its own and is only linked afresh.
    fn reread(&mut self, stored: &Stored) -> Option<Option<Reading>> {
        let request = Request::from_bytes(Bytes::copy_from_slice(stored.head), Bytes::new());
        let marks = stored.state.marks;
        // An import may have been filed under an endpoint by name.
        let filed = self
            .setup
            .endpoint(stored.endpoint)
            .filter(|endpoint| marks.contains(Marks::IMPORTED) && !endpoint.is_default());
        let endpoint = filed.unwrap_or_else(|| self.setup.route(request.target()));
        if !self.due.iter().any(|name| name == stored.endpoint || *name == endpoint.name) {
            return self.disturbed.contains(stored.endpoint).then_some(None);
        }
        if endpoint.name != stored.endpoint {
            self.disturbed.extend([endpoint.name.clone(), stored.endpoint.to_owned()]);
        }
        if marks.contains(Marks::REFUSED) {
            return Some(Some(Reading::unjudged(endpoint)));
        }
        let request = request.with_body(Bytes::copy_from_slice(stored.body));
        let arrived = (!marks.contains(Marks::UNTIMED)).then_some(stored.received_at);
        Some(Some(self.setup.subject_at(endpoint, &request, stored.url, arrived).read(&request)))
    }
}
