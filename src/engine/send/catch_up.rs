//! Events that the app has not accepted: telling the user, sending them again, or letting them go.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, anyhow, ensure};

use super::{Candidate, Consent, Grant, Plan, Sending};
use crate::engine::{Config, Counts, Engine, StoreError, cannot_be_webhook};
use crate::model::filter::{Is, Test};
use crate::model::{CaptureId, Filter, Summary, Trust};
use crate::t;

/// What the window shows as a banner and `listen` prints, until the user deals with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Alert {
    /// `place` is where the endpoint forwards.
    Owed { endpoint: String, count: u64, place: Option<String> },
    /// Requests that claim to be live or were owed, and fail under their endpoint's secret.
    Doubtful { count: u64 },
    /// See [`StoreError::ShareFull`].
    ShareFull { limit: u64 },
}

impl std::fmt::Display for Alert {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&match self {
            Self::Owed { endpoint, count, .. } => {
                t!("alert-owed", count = count, endpoint = endpoint)
            }
            Self::Doubtful { count } => t!("alert-doubtful", count = count),
            Self::ShareFull { limit } => StoreError::ShareFull { limit: *limit }.to_string(),
        })
    }
}

impl Engine {
    /// Cheap enough for a frame.
    pub(crate) fn alerts(&self, counts: &Counts) -> Vec<Alert> {
        let config = self.config();
        let mut owed = BTreeMap::<&str, u64>::new();
        for (endpoint, _, count) in counts.0.iter().filter(|(_, state, _)| state.is_owed()) {
            *owed.entry(endpoint).or_default() += count;
        }
        let mut alerts = Vec::new();
        for (endpoint, count) in owed {
            let forward = config.endpoint(endpoint).and_then(|endpoint| endpoint.forward.as_ref());
            let place = forward.map(|forward| config.place_name(&forward.to));
            alerts.push(Alert::Owed { endpoint: endpoint.to_owned(), count, place });
        }
        let count = counts.count(|_, state| state.is_doubtful());
        if count > 0 {
            alerts.push(Alert::Doubtful { count });
        }
        alerts.extend(self.status().full_share.map(|limit| Alert::ShareFull { limit }));
        alerts
    }

    /// The owed captures that match, or the doubtful ones if the filter asks for those.
    pub(crate) fn dismissable(&self, filter: Filter) -> Result<Vec<CaptureId>> {
        let waiting = if filter.asks_for(Is::Doubtful) {
            Test::Any(vec![Is::Undelivered.into(), Is::Doubtful.into()])
        } else {
            Test::Is(Is::Undelivered)
        };
        Ok(self.store.matching(&filter.and(waiting), None)?)
    }

    pub(super) fn plan_catch_up(&self, mut job: Sending, filter: Filter) -> Result<Plan<Sending>> {
        self.finish_upgrade()?;
        let config = job.config.clone();
        let (to, key) = (job.request.options.to.trim().to_owned(), job.request.options.key.clone());
        let forwards = config.endpoints.iter().any(|endpoint| endpoint.forward.is_some());
        ensure!(forwards || !to.is_empty(), t!("catch-up-no-forward"));

        let mut events: Vec<Candidate> = Vec::new();
        let mut places = HashMap::new();
        let mut tried = HashSet::new();
        let mut notes = Notes::default();
        let owed = self.store.matching(&filter.and(Test::Is(Is::Undelivered)), None)?;
        for chunk in owed.chunks(4_096) {
            for summary in self.store.summaries(chunk)? {
                let name = &summary.endpoint;
                if !job.destinations.contains_key(name) {
                    let endpoint = config.endpoint_or_default(name);
                    // The last target may well be staging, so it never stands in for the app.
                    let destination = if to.is_empty() && config.endpoint(name).is_none() {
                        Err(anyhow!(t!("catch-up-nowhere", endpoint = name)))
                    } else if to.is_empty() {
                        config.forward_destination(endpoint, &key)
                    } else {
                        Ok(config.destination(&to, &key, endpoint)?)
                    };
                    match destination {
                        Ok(destination) => _ = job.destinations.insert(name.clone(), destination),
                        Err(cause) => {
                            notes.add(format!("{cause:#}"));
                            job.unsendable += 1;
                            continue;
                        }
                    }
                }
                let candidate = self.owed_candidate(&job, &summary, &mut notes)?;
                if candidate.trust != Trust::Verified && self.is_screened_out(&config, &summary)? {
                    notes.add(t!("catch-up-no-webhook"));
                    job.unsendable += 1;
                    continue;
                }
                if candidate.permit.signature
                    && tried.insert((name.clone(), summary.provider.clone()))
                    && let Err(cause) = job.try_out(self, &candidate)
                {
                    let cause = format!("{cause:#}");
                    notes.add(t!("catch-up-unsigned", endpoint = name, cause = cause));
                }
                let event =
                    (summary.copy_key.unwrap_or(summary.id.0), candidate.trust == Trust::Verified);
                match places.entry(event) {
                    Entry::Vacant(new) => {
                        new.insert(events.len());
                        events.push(candidate);
                    }
                    // Of an event's copies, one that may be signed goes in the place of the first.
                    // So does the last of those that may be news, as it settles all before it.
                    Entry::Occupied(known) => {
                        let known = &mut events[*known.get()];
                        if !known.permit.signature
                            || (summary.may_be_new() && candidate.permit.signature)
                        {
                            *known = candidate;
                        }
                    }
                }
            }
        }
        let mut plan = Plan::new(job, events, None, Consent::default());
        plan.notes = notes.0;
        Ok(plan)
    }

    /// Whether forwarding would turn this unverified capture away.
    fn is_screened_out(&self, config: &Config, summary: &Summary) -> Result<bool> {
        let capture = self.store.capture(summary.id)?;
        let input = config.input(&capture);
        let forwards_all = input.endpoint.forward.as_ref().is_some_and(|forward| forward.all);
        Ok(!forwards_all && cannot_be_webhook(input.provider, &capture.request).is_some())
    }

    fn owed_candidate(
        &self,
        job: &Sending,
        summary: &Summary,
        notes: &mut Notes,
    ) -> Result<Candidate> {
        let destination = &job.destinations[&summary.endpoint];
        // It is granted only what its trust permits, so there is nothing to ask.
        let grant = Grant { fixed_path: destination.has_fixed_path(), ..Grant::default() };
        let mut candidate =
            self.candidate(&job.config, summary, &destination.signer.keys, grant)?;
        candidate.permit = candidate.permit.unattended(summary);
        // A secret that is given tells the real events from the others.
        if job.request.options.key.gives_a_secret() && candidate.trust != Trust::Verified {
            candidate.permit.headers = false;
        }
        if !candidate.permit.signature && summary.provider.is_some() {
            let is_stale = candidate.trust == Trust::Verified;
            notes.add(if is_stale { t!("catch-up-stale") } else { t!("catch-up-unverified") });
        }
        if summary.reissue_of.is_some() {
            notes.add(t!("catch-up-reissued"));
        }
        if destination.has_headers() && !candidate.permit.headers {
            notes.add(t!("catch-up-no-headers"));
        }
        if destination.own_app.is_some() && !destination.is_own_app(&summary.path) {
            notes.add(t!("catch-up-elsewhere", endpoint = &summary.endpoint));
        }
        Ok(candidate)
    }
}

/// Sentences in their order, each once.
#[derive(Default)]
struct Notes(Vec<String>);

impl Notes {
    fn add(&mut self, note: String) {
        if !self.0.contains(&note) {
            self.0.push(note);
        }
    }
}
