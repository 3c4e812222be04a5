//! An agent's sends, audits and tests: the user's own plans, which run once the guard clears them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use schemars::JsonSchema;
use serde::Serialize;

use super::guard::{LIVE, refuse, refuse_live};
use super::veil::Span;
use super::{Agent, Untrusted};
use crate::audit::{Check, Order, Outcome, Report, Scenario, Verdict};
use crate::body::edit::{FieldEdit, apply_edits};
use crate::engine::{
    AttemptRecord, AuditEvent, AuditOptions, Consent, Events, NewEvent, Progress, Question,
    Selection, SendRequest, TestOptions, read_scenario,
};
use crate::model::{CaptureId, Draft, IdChoice, KeyChoice, Marks, SendOptions, Trust};
use crate::t;

const REPLY_BYTES: usize = 8 << 10;
const MOST_RESULTS: usize = 50;
const MOST_NOTES: usize = 10;
const MOST_EXCHANGES: usize = 2;
const EXCHANGE_BYTES: usize = 512;

/// What events are made from, and where they go. An empty `to` is the endpoint's usual place.
pub struct Start {
    pub to: String,
    pub provider: Option<String>,
    pub endpoint: Option<String>,
    pub event: NewEvent,
    /// The type of a body, for a provider that has it in a header.
    pub kind: Option<String>,
    pub edits: Vec<FieldEdit>,
}

pub struct Replay {
    pub id: CaptureId,
    pub to: String,
    pub body: Option<Bytes>,
    pub edits: Vec<FieldEdit>,
    pub new_id: bool,
    pub keep_signature: bool,
}

pub struct ToAudit {
    pub start: Start,
    /// In place of the new event.
    pub capture: Option<CaptureId>,
    /// A name or a file, in place of the checks.
    pub scenario: Option<String>,
    pub order: Option<String>,
    pub checks: Vec<Check>,
    pub skipped: Vec<Check>,
}

#[derive(Serialize, JsonSchema)]
pub struct Tested {
    /// Whether the command line would exit with 1.
    failed: bool,
    /// How many checks or steps had each result.
    tally: String,
    /// In their order. Of too many, the worst are kept.
    results: Vec<Checked>,
    left_out: usize,
    notes: Vec<Untrusted>,
}

#[derive(Serialize, JsonSchema)]
struct Checked {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<Untrusted>,
    check: String,
    /// pass, skipped, warn, undetermined or fail.
    result: String,
    message: Untrusted,
    /// This and the two after it are given only where there is something to mend.
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    exchanges: Vec<Exchange>,
}

/// One of a check's last requests, and the start of its reply.
#[derive(Serialize, JsonSchema)]
struct Exchange {
    probe: Untrusted,
    status: Option<u16>,
    reply: Untrusted,
}

impl Agent {
    pub fn send(&mut self, start: Start) -> Result<AttemptRecord<Untrusted>> {
        let draft = self.new_draft(&start)?;
        let options = SendOptions { to: start.to, edits: start.edits, ..SendOptions::default() };
        self.send_one(&draft, SendRequest::new(Events::Draft(draft.clone().into()), options))
    }

    pub fn replay(&mut self, replay: Replay) -> Result<AttemptRecord<Untrusted>> {
        let Replay { id, to, body, edits, new_id, keep_signature } = replay;
        let draft = self.config.draft_of(&self.engine.history.capture(id)?);
        // Naming a capture is consent only from a person, so it counts as matched by a filter.
        let events = Events::Captures(Selection::Matched(vec![id]));
        let id = if new_id { IdChoice::New } else { IdChoice::Keep };
        let options = SendOptions { to, id, keep_signature, edits, ..SendOptions::default() };
        self.send_one(&draft, SendRequest { body, ..SendRequest::new(events, options) })
    }

    fn new_draft(&self, Start { provider, endpoint, event, kind, .. }: &Start) -> Result<Draft> {
        let draft = self.config.new_draft(endpoint.as_deref(), provider.as_deref(), event)?;
        match kind {
            Some(kind) => self.config.with_event_type(draft, kind),
            None => Ok(draft),
        }
    }

    fn send_one(
        &mut self,
        draft: &Draft,
        mut request: SendRequest,
    ) -> Result<AttemptRecord<Untrusted>> {
        request.options.headers = self.clear(draft, &request.options.to)?;
        let mut plan = self.engine.plan_send(request)?;
        refuse(plan.question())?;
        if let Some(id) = &draft.provider {
            refuse_live(self.config.known_provider(id)?, &self.engine.preview(&plan)?.request)?;
        }
        plan.job.sets_usual_place = false;
        let mut attempt = None;
        self.engine.send(&plan, &self.cancel, |progress| {
            if let Progress::Sent(sent) = progress {
                attempt = Some(sent.attempt);
            }
        })?;
        let attempt = attempt.with_context(|| t!("skip-cancelled"))?;
        Ok(self.attempt(&attempt, Span::first(REPLY_BYTES)))
    }

    pub fn audit(&mut self, asked: ToAudit) -> Result<Tested> {
        let ToAudit { start, capture, scenario, order, checks, skipped } = asked;
        let (event, headers) = if let Some(id) = capture {
            let capture = self.engine.history.capture(id)?;
            refuse(capture.summary.state.marks.contains(Marks::LIVE).then_some(LIVE))?;
            let draft = self.config.draft_of(&capture);
            (AuditEvent::Capture(id), self.clear(&draft, &start.to)?)
        } else if let Some(name) = scenario {
            let scenario = self.scenario(&name, start.provider.as_deref())?;
            let headers =
                self.clear_scenario(&scenario, start.endpoint.as_deref(), &start.to, &start.edits)?;
            (AuditEvent::Scenario(scenario.into(), order), headers)
        } else {
            let draft = self.new_draft(&start)?;
            let event = match start.event {
                NewEvent::Sample(kind) => AuditEvent::Sample(kind),
                NewEvent::Body(body) => AuditEvent::Body { body, kind: start.kind },
            };
            (event, self.clear(&draft, &start.to)?)
        };
        let Start { to, provider, endpoint, edits, .. } = start;
        let plan = self.engine.plan_audit(AuditOptions {
            to,
            key: KeyChoice::Automatic,
            endpoint,
            // A capture is verified under its own provider alone.
            provider: provider.filter(|_| capture.is_none()),
            event,
            edits,
            headers,
            checks,
            skipped,
            rig: self.rig.clone(),
            consent: Consent::default(),
        })?;
        refuse(plan.question().or(plan.is_live().then_some(LIVE)))?;
        // The plan asks a person nothing about one unchecked capture.
        let is_unchecked =
            plan.candidates.iter().any(|one| one.id.is_some() && one.trust != Trust::Verified);
        refuse(is_unchecked.then_some(Question::Unverified {
            failed: 0,
            unchecked: 1,
            signs: true,
        }))?;
        let report = self.engine.run_audit(&plan, &self.cancel, |_| {})?;
        self.tested(vec![(None, report)], |outcome| outcome.fails_audit(false))
    }

    pub fn test(
        &mut self,
        paths: &[PathBuf],
        to: String,
        endpoint: Option<String>,
        vars: Vec<(String, String)>,
    ) -> Result<Tested> {
        let (mut files, mut headers) = (Vec::new(), Vec::new());
        for path in paths {
            files.extend(self.scenario_files(path)?);
        }
        ensure!(!files.is_empty(), t!("agent-file", path = "[]"));
        for file in &files {
            let mut scenario = read_scenario(file)?;
            for (name, value) in &vars {
                scenario.vars.entry(name.clone()).and_modify(|default| default.clone_from(value));
            }
            headers.extend(self.clear_scenario(&scenario, endpoint.as_deref(), &to, &[])?);
        }
        headers.dedup();
        let (key, rig) = (KeyChoice::Automatic, self.rig.clone());
        let options = TestOptions { paths: files, to, key, endpoint, vars, headers, rig };
        let tests = self.engine.plan_tests(&options)?;
        refuse(tests.live().next().map(|_| LIVE))?;
        let mut reports = Vec::new();
        let keep = |file: &Path, report| {
            let file = file.strip_prefix(&self.folder).unwrap_or(file);
            reports.push((Some(self.veil.field(&file.to_string_lossy())), report));
            Ok(())
        };
        self.engine.run_tests(&tests, &self.cancel, |_| {}, keep)?;
        self.tested(reports, Outcome::fails_test)
    }

    fn scenario(&self, name: &str, provider: Option<&str>) -> Result<Scenario> {
        if name.to_lowercase().ends_with(".toml") {
            return read_scenario(&self.scenario_files(Path::new(name))?[0]);
        }
        let provider = provider.or(self.config.default_endpoint().provider.as_deref());
        Ok(self.engine.scenarios().get(name, provider)?.clone())
    }

    fn clear_scenario(
        &mut self,
        scenario: &Scenario,
        endpoint: Option<&str>,
        to: &str,
        edits: &[FieldEdit],
    ) -> Result<Vec<(String, Option<String>)>> {
        let provider = scenario.at_provider(self.config.known_provider(scenario.provider()))?;
        for event in scenario.events(provider, None, edits, &Order::default())? {
            refuse_live(provider, &event)?;
        }
        // With a count another order is paid first, and takes those of the edits that fit it.
        if self.rig.commands.count.is_some() {
            let control = self.engine.scenarios().control_for(scenario, provider);
            for event in control.events(provider, None, &[], &Order::default())? {
                let body = edits.iter().fold(event.body().clone(), |body, edit| {
                    apply_edits(std::slice::from_ref(edit), &body, event.is_form()).unwrap_or(body)
                });
                refuse_live(provider, &event.with_body(body))?;
            }
        }
        let draft = self.config.new_draft(endpoint, Some(&provider.id), &NewEvent::Sample(None))?;
        self.clear(&draft, to)
    }

    fn tested(
        &self,
        reports: Vec<(Option<Untrusted>, Report)>,
        fails: impl Fn(&Outcome) -> bool,
    ) -> Result<Tested> {
        ensure!(!self.cancel.is_cancelled(), t!("skip-cancelled"));
        let (mut all, mut files) = (Report::default(), Vec::new());
        for (file, report) in reports {
            files.extend(std::iter::repeat_n(file, report.outcomes.len()));
            all.outcomes.extend(report.outcomes);
            all.notes.extend(report.notes);
        }
        let mut kept = Vec::from_iter(0..all.outcomes.len());
        kept.sort_by_key(|&at| std::cmp::Reverse(all.outcomes[at].verdict));
        kept.truncate(MOST_RESULTS);
        kept.sort_unstable();
        Ok(Tested {
            failed: all.outcomes.iter().any(fails),
            tally: all.tally(),
            left_out: all.outcomes.len() - kept.len(),
            results: kept
                .iter()
                .map(|&at| self.checked(files[at].take(), &all.outcomes[at]))
                .collect(),
            notes: all.notes.iter().take(MOST_NOTES).map(|note| self.veil.sentence(note)).collect(),
        })
    }

    /// The requests are left out: they are large, and signed.
    fn checked(&self, file: Option<Untrusted>, outcome: &Outcome) -> Checked {
        let Outcome { topic, verdict, message, exchanges } = outcome;
        let shown = if *verdict > Verdict::Skipped { MOST_EXCHANGES } else { 0 };
        let exchanges =
            exchanges[exchanges.len().saturating_sub(shown)..].iter().map(|one| Exchange {
                probe: self.veil.field(&one.probe),
                status: one.status,
                reply: self.veil.head(one.reply.as_bytes(), Span::first(EXCHANGE_BYTES)),
            });
        Checked {
            file,
            check: topic.name.clone(),
            result: verdict.to_string(),
            message: self.veil.sentence(message),
            why: outcome.needs_fix().then(|| topic.why.clone()),
            fix: outcome.needs_fix().then(|| topic.fix.clone()),
            exchanges: exchanges.collect(),
        }
    }
}
