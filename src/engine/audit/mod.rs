//! Audits and scenarios: what they start from, and where they go.

mod app;
mod command;
mod save;
mod suite;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use jiff::Timestamp;
use tokio_util::sync::CancellationToken;

use self::app::App;
pub use self::app::Rig;
pub use self::save::{FileExists, SaveOptions, Saving, ToSave};
pub use self::suite::{TestOptions, Tests, read_scenario, scenario_files};
use super::send::{Candidate, Destination, Grant, Outgoing, Permit};
use super::{Config, Consent, Engine, NewEvent, Plan, Selection};
use crate::audit::{self, Check, CheckPlan, Play, Prober, Report, Scenario, Scenarios, StandIn};
use crate::body::edit::FieldEdit;
use crate::model::{CaptureId, Draft, KeyChoice, Request, SendOptions};
use crate::provider::Provider;
use crate::{files, signing, t};

/// What the requests are made from.
#[derive(Clone, Debug, PartialEq)]
pub enum AuditEvent {
    /// The provider's sample of this type, or its first.
    Sample(Option<String>),
    /// With its type, for a provider that has that in a header.
    Body {
        body: Bytes,
        kind: Option<String>,
    },
    Capture(CaptureId),
    /// In place of the checks; with the shop's own order id, or else a made-up one.
    Scenario(Box<Scenario>, Option<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct AuditOptions {
    /// A URL, or a saved target's name.
    pub to: String,
    pub key: KeyChoice,
    /// Whose secret signs when the target has none. Without one: the capture's, or the provider's own.
    pub endpoint: Option<String>,
    /// Without one: the capture's or the scenario's, or else the endpoint's.
    pub provider: Option<String>,
    pub event: AuditEvent,
    pub edits: Vec<FieldEdit>,
    /// Headers to set in every request, or with `None` to remove.
    pub headers: Vec<(String, Option<String>)>,
    /// With none, all of them.
    pub checks: Vec<Check>,
    pub skipped: Vec<Check>,
    pub rig: Rig,
    pub consent: Consent,
}

/// The job of a plan that audits.
#[derive(Clone)]
pub struct Audit {
    options: AuditOptions,
    config: Arc<Config>,
    /// The first event, with its provider and endpoint.
    draft: Draft,
    destination: Destination,
    /// A scenario does not follow it.
    checks: Arc<CheckPlan>,
    /// For a scenario with a count: one that releases an order.
    control: Option<Scenario>,
    url: String,
    requests: usize,
    is_live: bool,
}

impl Plan<Audit> {
    pub fn requests(&self) -> usize {
        self.job.requests
    }

    /// The events are about real money or production data.
    pub(crate) fn is_live(&self) -> bool {
        self.job.is_live
    }

    /// A warning, if a type had to be filled in for the user's body.
    pub(crate) fn assumed_type(&self) -> Option<String> {
        let Audit { options, config, draft, .. } = &self.job;
        let AuditEvent::Body { kind: None, .. } = options.event else { return None };
        config.assumed_type(draft, &SendOptions::default())
    }

    /// What will be sent, for the user to read first.
    pub(crate) fn notice(&self) -> String {
        let Audit { requests, url, options, checks, .. } = &self.job;
        if matches!(options.event, AuditEvent::Scenario(..)) {
            return t!("audit-notice-scenario", requests = requests, url = url);
        }
        t!("audit-notice", requests = requests, url = url, events = checks.size().1)
    }
}

impl Audit {
    fn provider(&self) -> Result<&Provider> {
        let id = self.draft.provider.as_deref().with_context(|| t!("audit-no-provider"))?;
        self.config.known_provider(id)
    }

    fn play(&self) -> Option<Play<'_>> {
        let AuditEvent::Scenario(scenario, order) = &self.options.event else { return None };
        let (control, edits) = (self.control.as_ref(), &self.options.edits);
        Some(Play { scenario, control, order: order.as_deref(), edits })
    }

    /// An event for the checks, with an id of its own.
    fn new_event(&self) -> Result<Request> {
        let (provider, drafted) = (self.provider()?, &self.draft.request);
        let event = match &self.options.event {
            AuditEvent::Sample(kind) => {
                signing::sample(provider, kind.as_deref(), Timestamp::now())?
            }
            AuditEvent::Body { .. } | AuditEvent::Capture(_) | AuditEvent::Scenario(..) => {
                drafted.clone()
            }
        };
        // A handler ignores an order that it does not know, which would hide a double credit.
        let event = if signing::has_id_of_its_own(provider, &event) {
            signing::as_new_event(provider, &event, rand::random())?
        } else {
            event
        };
        event.edited(&self.options.edits)
    }

    fn address(&self, mut event: Request) -> Result<Request> {
        // Providers open a connection for each delivery, and simultaneous copies must not queue.
        let closing = ("Connection".into(), Some("close".into()));
        let headers = [closing].into_iter().chain(self.options.headers.clone()).collect();
        let options = &SendOptions { headers, ..SendOptions::default() };
        let query = event.query().map(|query| format!("?{query}")).unwrap_or_default();
        event.set_target(&[self.draft.request.path(), &query].concat())?;
        // The plan has cleared a capture that it starts from.
        let (destination, permit) = (&self.destination, Permit::ALL);
        Outgoing { provider: Some(self.provider()?), options, destination, permit }.prepare(event)
    }

    fn probing<T>(&self, work: impl FnOnce(&Prober) -> Result<T>) -> Result<T> {
        let AuditOptions { event, edits, rig, .. } = &self.options;
        let Destination { signer, address, .. } = &self.destination;
        work(&Prober {
            provider: self.provider()?,
            keys: &signer.keys,
            origin: address.origin(),
            event: &|| self.new_event(),
            edits,
            address: &|event| self.address(event),
            makes_up_orders: matches!(event, AuditEvent::Sample(_))
                && edits.is_empty()
                && rig.commands.order.is_none(),
        })
    }

    /// One request for each event that it starts from, and how many will go out.
    fn rehearse(&mut self) -> Result<(Vec<Request>, usize)> {
        let AuditOptions { checks, skipped, rig, .. } = &self.options;
        if rig.api_port.is_some() {
            StandIn::new(self.provider()?)?;
        }
        if let Some(play) = self.play() {
            play.scenario.check_commands(&rig.commands)?;
            return Ok((self.probing(|prober| play.rehearse(prober))?, play.size(&rig.commands)));
        }
        let plan = self.probing(|prober| {
            CheckPlan::new(prober, checks, skipped, &rig.commands, rig.api_port.is_some())
        })?;
        self.checks = plan.into();
        Ok((vec![self.address(self.new_event()?)?], self.checks.size().0))
    }
}

impl Engine {
    /// Where the user's own scenario files go.
    pub(crate) fn scenarios_dir(&self) -> PathBuf {
        self.providers_dir().with_file_name("scenarios")
    }

    pub(crate) fn scenarios(&self) -> Scenarios {
        Scenarios::load(files::read_toml_folder(&self.scenarios_dir()))
    }

    /// Fails if the event cannot be made or signed.
    pub fn plan_audit(&self, options: AuditOptions) -> Result<Plan<Audit>> {
        let config = self.config();
        let draft = self.first_event(&config, &options)?;
        let destination = self.destination(&options.to, &options.key, &draft.endpoint)?;
        let control = match (&options.event, &draft.provider) {
            (AuditEvent::Scenario(scenario, _), Some(provider))
                if options.rig.commands.count.is_some() =>
            {
                Some(self.scenarios().control_for(scenario, config.known_provider(provider)?))
            }
            _ => None,
        };
        let mut audit = Audit {
            control,
            options,
            config,
            draft,
            destination,
            checks: Arc::default(),
            url: String::new(),
            requests: 0,
            is_live: false,
        };
        let (events, requests) = audit.rehearse()?;
        audit.requests = requests;
        let url = [audit.destination.address.origin(), events[0].path()].concat();
        audit.url = audit.destination.redactor.text(&url);
        let provider = audit.provider()?;
        audit.is_live = events.iter().any(|event| crate::signing::read_event(provider, event).live);
        let AuditOptions { event, consent, .. } = audit.options.clone();
        let AuditEvent::Capture(id) = event else {
            return Ok(Plan::new(audit, vec![Candidate::new_event()], None, consent));
        };
        let summary = self.store.capture(id)?.summary;
        let (keys, grant) =
            (&audit.destination.signer.keys, Grant { signature: true, ..Grant::default() });
        let mut candidate = self.candidate(&audit.config, &summary, keys, grant)?;
        // An edit may have made it a test event.
        candidate.is_live = audit.is_live;
        Ok(Plan::new(audit, vec![candidate], Some(&Selection::Picked(vec![id])), consent))
    }

    /// `progress` is told how many requests have been answered. Nothing is stored.
    pub fn run_audit(
        &self,
        plan: &Plan<Audit>,
        cancel: &CancellationToken,
        progress: impl Fn(usize),
    ) -> Result<Report> {
        plan.check_answered()?;
        let audit = &plan.job;
        let (provider, url) = (audit.provider()?, &audit.url);
        let (destination, rig) = (&audit.destination, &audit.options.rig);
        let (is_live, progress) = (audit.is_live, &progress);
        let app = App { engine: self, destination, provider, rig, is_live, cancel, progress };
        let name = &provider.name;
        app.test(|handler| {
            audit.probing(|prober| match audit.play() {
                Some(play) => {
                    let scenario = play.scenario.title();
                    let title = t!(
                        "scenario-report-title",
                        scenario = scenario,
                        provider = name,
                        url = url
                    );
                    Ok(Report { title, ..play.run(prober, handler)? })
                }
                None => Ok(Report {
                    title: t!("audit-report-title", provider = name, url = url),
                    ..audit::run_checks(&audit.checks, prober, handler)?
                }),
            })
        })
    }

    fn first_event(&self, config: &Config, options: &AuditOptions) -> Result<Draft> {
        let AuditOptions { endpoint, provider, event, .. } = options;
        let new =
            |provider: Option<&str>, event| config.new_draft(endpoint.as_deref(), provider, &event);
        match event {
            AuditEvent::Sample(kind) => new(provider.as_deref(), NewEvent::Sample(kind.clone())),
            AuditEvent::Body { body, kind } => {
                let draft = new(provider.as_deref(), NewEvent::Body(body.clone()))?;
                match kind {
                    Some(kind) => config.with_event_type(draft, kind),
                    None => Ok(draft),
                }
            }
            AuditEvent::Capture(id) => {
                let draft = config.draft_of(&self.store.capture(*id)?);
                Ok(Draft { provider: provider.clone().or(draft.provider.clone()), ..draft })
            }
            AuditEvent::Scenario(scenario, _) => {
                let scripted = scenario.provider();
                let fits =
                    provider.as_ref().is_none_or(|given| given.eq_ignore_ascii_case(scripted));
                ensure!(
                    fits,
                    t!("scenario-other-provider", name = &scenario.name, provider = scripted)
                );
                scenario.at_provider(config.known_provider(scripted))?;
                new(Some(scripted), NewEvent::Sample(None))
            }
        }
    }
}
