//! Judging stored captures again after their endpoint has changed.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::atomic::Ordering;

use anyhow::Result;
use bytes::Bytes;

use crate::engine::{Config, Engine};
use crate::model::{
    CaptureId, DEFAULT_ENDPOINT, Endpoint, Marks, Request, SignatureVerdict, State,
};
use crate::store::{Pending, Reading, Stored, UPGRADE};

/// Captures rewritten in one transaction, for which arrivals wait.
const WINDOW: i64 = 4_096;

/// In place of a hash of settings, while a recheck is due.
pub(crate) const UNFINISHED: i64 = 0;

impl Engine {
    /// Runs the rechecks that are due, reporting how many captures are done of how many.
    /// The window need not call it: see [`Self::watch`].
    pub fn recheck(&self, mut progress: impl FnMut(u64, u64)) -> Result<()> {
        let _alone = self.rechecking.lock();
        let mut report = |done: CaptureId, total: CaptureId| {
            let (done, total) = (done.0.unsigned_abs(), total.0.unsigned_abs());
            self.update_status(|status| status.recheck = Some((done, total)));
            progress(done, total);
        };
        let mut run = || loop {
            let config = self.config();
            let due = self.due_rechecks(&config)?;
            // Under settings that are not the saved ones it would only spoil verdicts.
            if config.problem.is_some() {
                return self.distrust_stand_in(&config);
            }
            let improves = self.run_secret_untried.swap(false, Ordering::SeqCst);
            if due.is_empty() && !improves {
                return Ok(());
            }
            due.iter().try_for_each(|name| self.store.set_judged(name, Some(UNFINISHED)).wait())?;
            let pass = Pass { config: &config, due: &due, improves, disturbed: HashSet::new() };
            let is_whole = self.run_pass(pass, &mut report)?;
            // A change from here on finds these marks, and sets its own.
            let _unchanging = self.overrides.lock();
            if is_whole && self.config().judging == config.judging {
                due.iter().try_for_each(|name| {
                    self.store.set_judged(name, config.judging.get(name).copied()).wait()
                })?;
            }
            self.sync_public_keys(&config)?;
        };
        let ran = run();
        self.update_status(|status| status.recheck = None);
        ran
    }

    /// For a job that goes by which captures are one event, and so cannot wait for the background.
    pub(crate) fn finish_upgrade(&self) -> Result<()> {
        if self.store.is_upgrading()? {
            self.recheck(|_, _| {})?;
        }
        Ok(())
    }

    /// What is imported under a stand-in is judged wrongly, so the mended settings must recheck it.
    fn distrust_stand_in(&self, config: &Config) -> Result<()> {
        if config.is_stand_in {
            for name in self.store.judged()?.keys() {
                self.store.set_judged(name, Some(UNFINISHED)).wait()?;
            }
        }
        Ok(())
    }

    /// A secret given for one run may verify earlier captures, whose retries are then duplicates.
    pub(crate) fn try_run_secret(&self) {
        let config = self.config();
        let may_gain = |endpoint: &str, state: State| {
            endpoint == DEFAULT_ENDPOINT && state.signature != SignatureVerdict::Valid
        };
        if !config.chosen {
            return;
        }
        let counts =
            self.store.counts().inspect_err(|cause| tracing::warn!(%cause, "cannot count"));
        if counts.is_ok_and(|counts| counts.count(may_gain) > 0) {
            self.run_secret_untried.store(true, Ordering::SeqCst);
            self.recheck_wanted.store(true, Ordering::SeqCst);
        }
    }

    /// False if the configuration changed on the way.
    fn run_pass(
        &self,
        mut pass: Pass,
        report: &mut impl FnMut(CaptureId, CaptureId),
    ) -> Result<bool> {
        let mut writing: Option<Pending<()>> = None;
        let mut done = CaptureId::default();
        // Captures that arrive meanwhile are linked to rows not yet rechecked, so the end moves.
        loop {
            self.refresh()?;
            if self.config().judging != pass.config.judging {
                return Ok(false);
            }
            let last = self.store.revision()?.last_id;
            let end = last.min(CaptureId(done.0 + WINDOW));
            let mut readings = Vec::new();
            self.store.scan(done.next()..=end, |stored| {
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
}

/// The endpoints whose hashes are not the same in both.
pub(crate) fn differing(
    one: &BTreeMap<String, i64>,
    other: &BTreeMap<String, i64>,
) -> BTreeSet<String> {
    one.keys()
        .chain(other.keys())
        .filter(|name| one.get(*name) != other.get(*name))
        .cloned()
        .collect()
}

struct Pass<'a> {
    config: &'a Config,
    due: &'a BTreeSet<String>,
    /// Other captures of the default endpoint take a new reading too, if it makes them valid.
    improves: bool,
    /// Endpoints in which a capture has changed, so that later ones may link differently.
    disturbed: HashSet<String>,
}

impl Pass<'_> {
    /// A new reading; or `Some(None)` for a capture that keeps its own and is only linked afresh.
    fn reread(&mut self, stored: &Stored) -> Option<Option<Reading>> {
        let upgraded = || self.due.contains(UPGRADE).then(|| self.keeping_verdict(stored))?;
        let Some(reading) = self.new_reading(stored).or_else(upgraded) else {
            // An unfinished pass may have changed earlier ones too.
            return (self.disturbed.contains(stored.endpoint)
                || self.due.contains(stored.endpoint))
            .then_some(None);
        };
        for name in [stored.endpoint, &reading.endpoint] {
            if !self.disturbed.contains(name) {
                self.disturbed.insert(name.to_owned());
            }
        }
        Some(Some(reading))
    }

    fn new_reading(&self, stored: &Stored) -> Option<Reading> {
        let request = Request::from_bytes(Bytes::copy_from_slice(stored.head), Bytes::new());
        let State { signature, marks, .. } = stored.state;
        let former = self.config.endpoint(stored.endpoint);
        // An event is owed to the app of the endpoint that took it, even if that endpoint is gone.
        let awaits_app = stored.state.awaits_app();
        if awaits_app && former.is_none() {
            return None;
        }
        // An import may have been filed under an endpoint by name.
        let stays = awaits_app || marks.contains(Marks::IMPORTED);
        let filed = former.filter(|endpoint| stays && !endpoint.is_default());
        let endpoint = filed.unwrap_or_else(|| self.config.route(request.target()));
        let is_due = self.due.contains(stored.endpoint) || self.due.contains(&endpoint.name);
        let may_gain =
            self.improves && endpoint.is_default() && signature != SignatureVerdict::Valid;
        if marks.contains(Marks::INCOMPLETE) || !(is_due || may_gain) {
            return is_due.then(|| Reading::unjudged(endpoint));
        }
        let request = request.with_body(Bytes::copy_from_slice(stored.body));
        let arrived = (!marks.contains(Marks::UNTIMED)).then_some(stored.received_at);
        let input = self.config.input_at(endpoint, &request, stored.url, arrived);
        if !is_due {
            let reading = input.read(&request);
            return (reading.judgement.signature == SignatureVerdict::Valid).then_some(reading);
        }
        // A verdict reached with a secret that is gone, or was given for one run, is better than none.
        let keeps_verdict = endpoint.keys.secrets.is_empty()
            && signature != SignatureVerdict::Unchecked
            && former.is_some_and(|former| former.name == endpoint.name)
            && endpoint.provider.as_deref().is_none_or(|id| stored.provider == Some(id));
        if !keeps_verdict {
            return Some(input.read(&request));
        }
        // It takes the endpoint's new name, if there is one.
        (endpoint.name != stored.endpoint).then(|| self.keeping_verdict(stored))?
    }

    /// A reading by its own endpoint and provider, which changes its signature's verdict only to valid.
    fn keeping_verdict(&self, stored: &Stored) -> Option<Reading> {
        let State { signature, marks, .. } = stored.state;
        if marks.contains(Marks::INCOMPLETE) {
            return None;
        }
        let request = Request::from_bytes(
            Bytes::copy_from_slice(stored.head),
            Bytes::copy_from_slice(stored.body),
        );
        let gone = Endpoint { name: stored.endpoint.to_owned(), ..Endpoint::default() };
        let endpoint = self.config.endpoint(stored.endpoint).unwrap_or(&gone);
        let arrived = (!marks.contains(Marks::UNTIMED)).then_some(stored.received_at);
        let mut input = self.config.input_at(endpoint, &request, stored.url, arrived);
        input.provider = stored.provider.and_then(|id| self.config.catalogue.get(id));
        let is_provider_gone = stored.provider.is_some() && input.provider.is_none();
        if is_provider_gone && endpoint.name == stored.endpoint {
            return None;
        }
        let mut reading = input.read(&request);
        // A secret that is given for one run may be the app's, under which real events fail.
        reading.has_secret =
            endpoint.keys.secrets.iter().any(|secret| self.config.is_saved_endpoints(secret));
        if reading.judgement.signature != SignatureVerdict::Valid && !reading.key_proved_public {
            reading.judgement.signature = signature;
        }
        Some(reading)
    }
}
