//! Checking a request to send: what would go where, and what needs a yes. Nothing is sent here.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{
    Candidate, Destination, Events, Grant, Outgoing, Permit, Plan, Selection, SendRequest,
};
use crate::engine::{Config, Engine};
use crate::model::{Capture, Draft, Summary};
use crate::provider::Provider;
use crate::t;

/// The job of a plan that sends.
#[derive(Clone)]
pub struct Sending {
    pub(super) request: SendRequest,
    pub(super) config: Arc<Config>,
    /// By endpoint, since each has its own usual place and secret.
    pub(super) destinations: BTreeMap<String, Destination>,
    /// Owed events that have nowhere to go.
    pub(super) unsendable: u64,
    /// Resend goes to the same place from then on. An agent's choice must not become the user's.
    pub(in crate::engine) sets_usual_place: bool,
}

/// An event as its turn finds it.
pub(super) struct Loaded<'a> {
    pub draft: Draft,
    pub provider: Option<&'a Provider>,
    pub original: Option<Capture>,
    pub destination: &'a Destination,
}

impl Plan<Sending> {
    /// How many requests it sends, apart from retries.
    pub fn requests(&self) -> u64 {
        self.candidates.len() as u64 * u64::from(self.job.request.schedule.times)
    }

    /// The targets or URLs that they go to.
    pub fn places(&self) -> String {
        let names = self.job.destinations.values().map(Destination::name);
        Vec::from_iter(std::collections::BTreeSet::from_iter(names)).join(", ")
    }
}

impl Sending {
    pub(super) fn is_catch_up(&self) -> bool {
        matches!(self.request.events, Events::Owed(_))
    }

    fn destination(&mut self, engine: &Engine, endpoint: &str) -> Result<&Destination> {
        if !self.destinations.contains_key(endpoint) {
            let options = &self.request.options;
            let destination = engine.destination(&options.to, &options.key, endpoint)?;
            self.destinations.insert(endpoint.to_owned(), destination);
        }
        Ok(&self.destinations[endpoint])
    }

    fn candidate(&mut self, engine: &Engine, summary: &Summary) -> Result<Candidate> {
        let config = self.config.clone();
        let SendRequest { events, options, provider, .. } = &self.request;
        let has_provider = match events {
            Events::Draft(draft) => draft.provider.is_some(),
            Events::Captures(_) | Events::Owed(_) => {
                let endpoint = config.endpoint_or_default(&summary.endpoint);
                provider
                    .as_ref()
                    .or(summary.provider.as_ref())
                    .or(endpoint.provider.as_ref())
                    .is_some()
            }
        };
        let signature = has_provider && !options.keep_signature;
        let destination = self.destination(engine, &summary.endpoint)?;
        let (headers, fixed_path) = (destination.has_headers(), destination.has_fixed_path());
        let grant = Grant { signature, headers, fixed_path };
        engine.candidate(&config, summary, &destination.signer.keys, grant)
    }

    /// Each is loaded when its turn comes, so memory stays flat.
    pub(super) fn load(&self, engine: &Engine, candidate: &Candidate) -> Result<Loaded<'_>> {
        let SendRequest { events, body, provider, .. } = &self.request;
        let original = candidate.id.map(|id| engine.store.capture(id)).transpose()?;
        let mut draft = match events {
            Events::Draft(draft) => Draft::clone(draft),
            Events::Captures(_) | Events::Owed(_) => {
                self.config.draft_of(original.as_ref().with_context(|| t!("batch-empty"))?)
            }
        };
        if let Some(body) = body {
            draft.request = draft.request.with_body(body.clone());
        }
        let provider = provider.as_deref().or(draft.provider.as_deref());
        let provider = provider.map(|id| self.config.known_provider(id)).transpose()?;
        // A recheck may have moved the capture to another endpoint since the plan was made.
        let destination =
            self.destinations.get(&draft.endpoint).with_context(|| t!("target-none"))?;
        Ok(Loaded { draft, provider, original, destination })
    }

    /// Fails if the event could not be made and signed.
    pub(super) fn try_out(&self, engine: &Engine, candidate: &Candidate) -> Result<()> {
        let Loaded { draft, provider, destination, .. } = self.load(engine, candidate)?;
        let SendRequest { options, schedule, .. } = &self.request;
        let has_retries = provider.is_some_and(|provider| !provider.retry_gaps().is_empty());
        ensure!(has_retries || schedule.retry.is_none(), Provider::why_no_retries(provider));
        Outgoing { provider, options, destination, permit: Permit::ALL }.prepare(draft.request)?;
        Ok(())
    }
}

impl Engine {
    /// Refuses a request of which any event could not be made.
    pub(crate) fn plan_send(&self, request: SendRequest) -> Result<Plan<Sending>> {
        request.schedule.check()?;
        let (events, destinations) = (request.events.clone(), BTreeMap::new());
        let mut job = Sending {
            request,
            config: self.config(),
            destinations,
            unsendable: 0,
            sets_usual_place: true,
        };
        let selection = match events {
            Events::Owed(filter) => return self.plan_catch_up(job, filter),
            Events::Captures(selection) => selection,
            Events::Draft(draft) => {
                job.destination(self, &draft.endpoint)?;
                let Some(id) = draft.capture else {
                    job.try_out(self, &Candidate::new_event())?;
                    let consent = job.request.consent;
                    return Ok(Plan::new(job, vec![Candidate::new_event()], None, consent));
                };
                Selection::Picked(vec![id])
            }
        };
        self.plan_captures(job, &selection)
    }

    fn plan_captures(&self, mut job: Sending, selection: &Selection) -> Result<Plan<Sending>> {
        let SendRequest { schedule, mut consent, .. } = job.request;
        let ids = selection.ids();
        ensure!(!ids.is_empty(), t!("batch-empty"));
        ensure!(
            ids.len() == 1 || schedule.retry.is_none(),
            t!("retry-one-only", count = ids.len())
        );
        let mut candidates = Vec::new();
        let mut tried = HashSet::new();
        for chunk in ids.chunks(4_096) {
            for summary in self.store.all_summaries(chunk)?.into_iter().filter(Summary::is_whole) {
                let candidate = job.candidate(self, &summary)?;
                candidates.push(candidate);
                // A forgery that may be left out must not spoil the batch.
                let will_go = candidate.is_cleared() || consent.unverified || ids.len() == 1;
                // Keys fit or not for a whole endpoint and provider; an edit must fit each body.
                if will_go
                    && (tried.insert((summary.endpoint, summary.provider))
                        || !job.request.options.edits.is_empty())
                {
                    let numbered = || t!("send-capture", id = summary.id.to_string());
                    job.try_out(self, &candidate).with_context(numbered)?;
                }
            }
        }
        ensure!(!candidates.is_empty(), t!("send-not-http"));
        schedule.arrange(&mut candidates);
        consent.live |=
            matches!(selection, Selection::Named(_)) && ids.len() == 1 && schedule.times == 1;
        Ok(Plan::new(job, candidates, Some(selection), consent))
    }
}
