//! What an agent is told of the providers, of one capture, and of a request that it brings.

use std::ops::ControlFlow;

use anyhow::{Result, anyhow, ensure};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::veil::Span;
use super::{Agent, Untrusted};
use crate::diagnosis::{Cause, Code, Effort};
use crate::engine::{AttemptRecord, Inspection, Record, Source, Story, Verdicts};
use crate::model::{Attempt, AttemptId, CaptureId, Summary};
use crate::provider::Provider;
use crate::t;

const LONGEST_PAGE: usize = 64 << 10;
/// Of each part but the one that is asked for.
const EXCERPT_BYTES: usize = 2 << 10;
const MOST_ATTEMPTS: u32 = 3;
const MOST_EPISODES: usize = 20;
const MOST_VERIFIED: usize = 20;
/// A larger body gets the quick diagnosis.
const FULL_DIAGNOSIS_BYTES: u64 = 1 << 20;

#[derive(Serialize, JsonSchema)]
pub struct Catalogued {
    providers: Vec<ProviderEntry>,
    /// The receiver's paths, each with a provider and secrets of its own.
    endpoints: Vec<EndpointEntry>,
    /// The names of saved targets, for `to`.
    targets: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct ProviderEntry {
    id: String,
    name: String,
    /// Only where one provider is asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<ProviderDetails>,
}

#[derive(Serialize, JsonSchema)]
struct ProviderDetails {
    algorithm: String,
    /// A template of the text that is signed.
    signed: serde_json::Value,
    /// Where the signature stands.
    signature: serde_json::Value,
    prefix: String,
    encoding: serde_json::Value,
    tolerance_seconds: Option<u64>,
    /// Event types for `sample`.
    samples: Vec<String>,
    /// Names for audit_handler's `scenario`.
    scenarios: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct EndpointEntry {
    name: String,
    path: String,
    provider: Option<String>,
    has_secret: bool,
    /// Whether it has an app of its own, which is where events go without `to`.
    forwards: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Part {
    #[default]
    Body,
    Head,
    Reply,
}

/// The one text of a capture that is given at length.
pub struct Page {
    pub part: Part,
    /// The reply to this attempt, in place of `part`.
    pub attempt: Option<AttemptId>,
    pub offset: usize,
    pub length: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Shown {
    capture: Record<Untrusted>,
    #[serde(flatten)]
    findings: Findings,
    head: Untrusted,
    body: Untrusted,
    /// What the sender was told. For a forwarded request, that is the app's reply.
    reply: Option<ShownReply>,
    /// Where the event stands with the app now.
    standing: Untrusted,
    /// The event's latest arrivals, forwards and resends, oldest first.
    story: Vec<Untrusted>,
    /// The latest forwards and resends with the app's replies, oldest first.
    attempts: Vec<AttemptRecord<Untrusted>>,
}

#[derive(Serialize, JsonSchema)]
struct ShownReply {
    status: u16,
    headers: Vec<[Untrusted; 2]>,
    body: Untrusted,
}

#[derive(Serialize, JsonSchema)]
struct Findings {
    /// Why it has its verdicts on signature, time and repeats.
    verdicts: Vec<Untrusted>,
    remarks: Vec<Untrusted>,
    /// Why the signature or the time fails.
    causes: Vec<ShownCause>,
}

#[derive(Serialize, JsonSchema)]
struct ShownCause {
    code: String,
    /// A variation gave the very digest. Otherwise it is a hint.
    proved: bool,
    message: Untrusted,
    title: String,
    /// Whose digest it explains: request or computed.
    side: String,
}

pub struct ToVerify {
    /// In any format that can be imported. The files that it names are not read.
    pub text: String,
    pub provider: Option<String>,
    pub endpoint: Option<String>,
    pub url: Option<String>,
    pub at: Option<Timestamp>,
    pub computed: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Verified {
    requests: Vec<Judged>,
}

#[derive(Serialize, JsonSchema)]
struct Judged {
    #[serde(flatten)]
    record: Record<Untrusted>,
    #[serde(flatten)]
    findings: Findings,
}

impl Agent {
    /// Every provider by name, or one with its scheme.
    pub fn catalogue(&self, only: Option<&str>) -> Result<Catalogued> {
        let config = &self.config;
        let entry = |provider: &Provider, details| ProviderEntry {
            id: provider.id.clone(),
            name: provider.name.clone(),
            details,
        };
        let providers = match only.map(|id| config.known_provider(id)).transpose()? {
            Some(provider) => vec![entry(provider, self.details(provider))],
            None => config.catalogue.all().iter().map(|provider| entry(provider, None)).collect(),
        };
        let endpoints = config.endpoints.iter().map(|endpoint| EndpointEntry {
            name: endpoint.name.clone(),
            path: self.veil.masked(endpoint.path.as_bytes()),
            provider: endpoint.provider.clone(),
            has_secret: !endpoint.keys.secrets.is_empty(),
            forwards: endpoint.forward.is_some(),
        });
        let targets = config.targets.iter().map(|target| target.name.clone()).collect();
        Ok(Catalogued { providers, endpoints: endpoints.collect(), targets })
    }

    fn details(&self, provider: &Provider) -> Option<ProviderDetails> {
        let scheme = provider.schemes().next()?;
        let scenarios = self.engine.scenarios().all.into_iter();
        let scenarios = scenarios.filter(|scenario| scenario.provider() == provider.id);
        Some(ProviderDetails {
            algorithm: scheme.algorithm.label().to_string(),
            signed: serde_json::json!(scheme.signed),
            signature: serde_json::json!(scheme.signature),
            prefix: scheme.prefix.clone(),
            encoding: serde_json::json!(scheme.encoding),
            tolerance_seconds: scheme.timestamp.as_ref().map(|rule| rule.tolerance().as_secs()),
            samples: provider.sample_types().map(str::to_owned).collect(),
            scenarios: scenarios.map(|scenario| scenario.name).collect(),
        })
    }

    /// `computed` is the digest that the app's own code arrived at.
    pub fn show(&mut self, id: CaptureId, page: &Page, computed: Option<&str>) -> Result<Shown> {
        let (config, history) = (&self.config, &self.engine.history);
        let capture = history.capture(id)?;
        let (summary, request) = (&capture.summary, &capture.request);
        self.veil.learn(config.input(&capture).provider, request);
        let veil = &self.veil;
        let asked = Span { offset: page.offset, length: page.length.min(LONGEST_PAGE) };
        let excerpt = Span::first(EXCERPT_BYTES);
        let span = |part| if part == page.part && page.attempt.is_none() { asked } else { excerpt };
        let (ids, reply_span) = match page.attempt {
            Some(attempt) => (vec![attempt], asked),
            None => (history.attempt_ids(Some(id), MOST_ATTEMPTS)?, excerpt),
        };
        let mut attempts = Vec::new();
        for number in ids.into_iter().rev() {
            let attempt = history.attempt(number)?;
            // Another capture's credentials are not known here.
            ensure!(attempt.capture == Some(id), t!("agent-other-attempt"));
            attempts.push(self.attempt(&attempt, reply_span));
        }
        let story = Story::read(config, history, &capture, &[])?;
        let latest = &story.episodes[story.episodes.len().saturating_sub(MOST_EPISODES)..];
        let told =
            latest.iter().map(|episode| format!("{} {} {episode}", episode.at, episode.item));
        let inspection = Inspection::of_capture(config, history, &capture)?;
        Ok(Shown {
            capture: self.record(summary),
            findings: self.findings(&inspection, summary, computed),
            head: veil.head(request.head(), span(Part::Head)),
            body: veil.body(request.head(), request.body(), span(Part::Body)),
            reply: capture.reply.as_ref().map(|reply| ShownReply {
                status: reply.status,
                headers: veil.reply_headers(reply),
                body: veil.reply_body(reply, span(Part::Reply)),
            }),
            standing: veil.sentence(&story.standing),
            story: told.map(|line| veil.field(&line)).collect(),
            attempts,
        })
    }

    pub(super) fn attempt(&self, attempt: &Attempt, span: Span) -> AttemptRecord<Untrusted> {
        let mut record = AttemptRecord::quoting(attempt, |text| self.veil.sentence(text));
        if let Ok(reply) = &attempt.outcome {
            record.headers = Some(self.veil.reply_headers(reply));
            record.body = Some(self.veil.reply_body(reply, span));
        }
        record
    }

    /// Judges requests that are not stored.
    pub fn verify(&self, asked: ToVerify) -> Result<Verified> {
        let (config, mut entries) = (&self.config, Vec::new());
        Source::text(asked.text).read(
            |_| {},
            |entry| {
                entries.push(entry);
                if entries.len() > MOST_VERIFIED {
                    return ControlFlow::Break(());
                }
                ControlFlow::Continue(())
            },
        )?;
        let count = 1..=MOST_VERIFIED;
        ensure!(count.contains(&entries.len()), t!("agent-request-count", limit = MOST_VERIFIED));
        let mut requests = Vec::new();
        for entry in entries {
            let mut entry = entry.map_err(|cause| anyhow!("{cause}"))?;
            let mut endpoint = match &asked.endpoint {
                Some(name) => config.known_endpoint(name)?.clone(),
                None => config.endpoint_for(&entry.request).clone(),
            };
            if let Some(id) = &asked.provider {
                endpoint.provider = Some(config.known_provider(id)?.id.clone());
            }
            let input =
                config.entry_input(&endpoint, &mut entry, asked.url.as_deref(), asked.at)?;
            let caveats = std::mem::take(&mut entry.caveats);
            let summary = input.summary_of(&mut entry);
            let inspection = Inspection::new(config, input, &entry.request, &summary);
            let mut findings = self.findings(&inspection, &summary, asked.computed.as_deref());
            findings.remarks.extend(caveats.iter().map(|caveat| self.veil.sentence(caveat)));
            requests.push(Judged { record: self.record(&summary), findings });
        }
        Ok(Verified { requests })
    }

    /// It holds no digest, and says nothing of one that is only partly right: either would let an
    /// agent work out the signature of a request of its choice.
    fn findings(&self, inspection: &Inspection, row: &Summary, computed: Option<&str>) -> Findings {
        let effort =
            if row.body_bytes > FULL_DIAGNOSIS_BYTES { Effort::Quick } else { Effort::Full };
        let mut causes = inspection.causes(effort, &self.cancel);
        for cause in causes.iter_mut().filter(|cause| cause.code == Code::SignatureTruncated) {
            cause.what = t!("agent-short-signature");
        }
        if let Some(digest) = computed {
            let found = inspection.digest_causes(digest, effort, &self.cancel);
            causes.extend(found.into_iter().filter(|cause| cause.proved));
        }
        causes.extend(inspection.time_cause());
        let shown = |cause: &Cause| ShownCause {
            code: cause.code.to_string(),
            proved: cause.proved,
            message: self.veil.sentence(&cause.message()),
            title: cause.title(),
            side: cause.side.to_string(),
        };
        let explanation = inspection.explain();
        let verdicts = explanation.verdicts.into_iter().flat_map(
            |Verdicts { signature, timestamp, duplicate }| [signature, timestamp, duplicate],
        );
        let verdicts = explanation.refusal.into_iter().chain(verdicts);
        let remarks = explanation.remarks.iter().map(ToString::to_string);
        Findings {
            verdicts: verdicts
                .map(|said| self.veil.sentence(&format!("{}: {}", said.heading, said.reason)))
                .collect(),
            remarks: remarks.map(|remark| self.veil.sentence(&remark)).collect(),
            causes: causes.iter().map(shown).collect(),
        }
    }
}
