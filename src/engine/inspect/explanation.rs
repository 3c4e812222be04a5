//! Why a request has its verdicts, and what became of it. The verdict cards, the Signature tab,
//! `show` and `verify` lay this out, and add only the name of an option or a button.

use std::time::Duration;

use super::diagnose::{recent_ages_ms, verified_nearby};
use super::remark::{ProviderOffer, Remark};
use super::{Forecast, repeat};
use crate::body::{charset, document};
use crate::engine::{Config, History, HistoryResult, VerifyInput};
use crate::model::{
    Capture, CaptureId, Marks, Reply, Request, SignatureVerdict, Summary, TimestampVerdict, Trust,
};
use crate::provider::Provider;
use crate::signing::{self, Evidence};
use crate::{t, text};

/// A judged request, with all that an explanation or a diagnosis of it draws on.
pub struct Inspection<'a> {
    pub(super) config: &'a Config,
    pub(super) input: VerifyInput<'a>,
    pub(super) request: &'a Request,
    pub(super) summary: &'a Summary,
    pub(super) recent_ages_ms: Vec<i64>,
    /// Another capture of its endpoint that the secrets verify, where they fail this one.
    pub(super) verified: Option<CaptureId>,
    reply: Option<&'a Reply>,
    /// The capture that it repeats.
    first: Option<Summary>,
    reissue: Option<CaptureId>,
    forecast: Option<Forecast>,
}

/// A verdict in a few words, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    pub heading: String,
    pub reason: String,
}

#[derive(Clone, Debug)]
pub struct Verdicts {
    pub signature: Statement,
    pub timestamp: Statement,
    pub duplicate: Statement,
}

/// All that can be said without a search. [`Inspection::causes`] runs one.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The id and the name of the provider that it is judged by.
    pub provider: Option<(String, String)>,
    /// Why the request was turned away, or not forwarded.
    pub refusal: Option<Statement>,
    /// `None` for what is not a whole request.
    pub verdicts: Option<Verdicts>,
    pub remarks: Vec<Remark>,
    /// The capture that later said the same under a new event id.
    pub reissue: Option<CaptureId>,
    /// Whether the capture that it repeats has the same event id.
    pub is_id_repeated: bool,
    /// Where the request has its signature, time and id.
    pub evidence: Option<Evidence>,
}

impl<'a> Inspection<'a> {
    /// A request that is not in the history.
    pub fn new(
        config: &'a Config,
        mut input: VerifyInput<'a>,
        request: &'a Request,
        summary: &'a Summary,
    ) -> Self {
        if !summary.is_whole() {
            input.provider = None;
        }
        let recent_ages_ms = Vec::new();
        Self {
            config,
            input,
            request,
            summary,
            recent_ages_ms,
            verified: None,
            reply: None,
            first: None,
            reissue: None,
            forecast: None,
        }
    }

    pub(crate) fn of_capture(
        config: &'a Config,
        history: &History,
        capture: &'a Capture,
    ) -> HistoryResult<Self> {
        let summary = &capture.summary;
        let first = history.summaries(summary.repeat_of().as_slice())?.pop();
        let inspection = Self::new(config, config.input(capture), &capture.request, summary);
        let forecast = match inspection.input.provider.zip(capture.reply.as_ref()) {
            Some((provider, reply)) => {
                Forecast::after(history, provider, (summary, reply), summary.ordinal)?
            }
            None => None,
        };
        Ok(Self {
            recent_ages_ms: recent_ages_ms(history, summary)?,
            verified: verified_nearby(config, history, summary)?,
            reply: capture.reply.as_ref(),
            first,
            reissue: repeat::later_reissue(history, summary)?,
            forecast,
            ..inspection
        })
    }

    pub fn explain(&self) -> Explanation {
        let provider = self.input.provider;
        let evidence = self.evidence();
        let judged = provider.zip(evidence.as_ref());
        let mut verdicts = None;
        let mut remarks = Vec::new();
        if self.summary.is_whole() {
            verdicts = Some(Verdicts {
                signature: self.signature(judged),
                timestamp: self.timestamp(evidence.as_ref()),
                duplicate: repeat::statement(self.summary, self.first.as_ref(), self.reissue),
            });
            remarks = self.signature_remarks(judged);
            remarks.extend(self.delivery_remarks());
        }
        Explanation {
            provider: provider.map(|provider| (provider.id.clone(), provider.name.clone())),
            refusal: self.summary.refusal.as_ref().map(|refusal| Statement {
                heading: t!("card-refused", status = refusal.status()),
                reason: refusal.to_string(),
            }),
            verdicts,
            remarks,
            reissue: self.reissue,
            is_id_repeated: self
                .first
                .as_ref()
                .is_some_and(|first| first.event_id == self.summary.event_id),
            evidence,
        }
    }

    /// The plain text of a body that its provider encrypts, or why it cannot be had.
    pub(crate) fn decrypted(&self) -> Option<Result<Vec<u8>, String>> {
        let plain = signing::decrypt(self.input.provider?, self.request, &self.input.endpoint.keys);
        Some(plain?.map_err(|cause| cause.to_string()))
    }

    /// The body's fields with the documents in them opened, if there are any.
    pub(crate) fn opened_fields(request: &Request) -> Option<Vec<u8>> {
        let body = request.body();
        let is_shown = document::needs_outline(body) || !document::holds_document(body);
        let charset = || charset::declared(request.head(), body).unwrap_or(encoding_rs::UTF_8);
        (!is_shown).then(|| document::outline(body, charset()).ok())?
    }

    pub(super) fn evidence(&self) -> Option<Evidence> {
        Some(signing::explain(self.input.provider?, self.request, &self.input.context()))
    }

    /// A provider that the request points to, where it is not valid under the chosen one.
    pub(super) fn better_provider(&self) -> Option<&'a Provider> {
        let chosen = self.input.provider?;
        if self.summary.state.signature == SignatureVerdict::Valid {
            return None;
        }
        self.config.catalogue.detect(self.request).filter(|other| other.id != chosen.id)
    }

    fn has_secret(&self) -> bool {
        let endpoint = self.input.endpoint;
        !endpoint.keys.secrets.is_empty() || self.config.check_keys_read(endpoint).is_err()
    }

    fn signature(&self, judged: Option<(&Provider, &Evidence)>) -> Statement {
        let Some((provider, evidence)) = judged else {
            let heading = t!("card-no-provider");
            let is_tied = !self.config.catalogue.detection(self.request).candidates.is_empty();
            let reason =
                if is_tied { t!("card-choices-reason") } else { t!("card-no-provider-reason") };
            return Statement { heading, reason };
        };
        let name = &provider.name;
        let obstacle = || self.obstacle(provider, evidence);
        let (heading, reason) = match self.summary.state.signature {
            SignatureVerdict::Valid => {
                let reason = match evidence.secret {
                    Some(place @ 1..) => {
                        t!("card-valid-older", provider = name, number = place + 1)
                    }
                    Some(0) | None => t!("card-valid-reason", provider = name),
                };
                (t!("card-valid"), reason)
            }
            SignatureVerdict::Invalid | SignatureVerdict::Unchecked
                if provider.is_probe(self.request) =>
            {
                (t!("card-probe"), t!("card-probe-reason", provider = name))
            }
            SignatureVerdict::Invalid => (
                t!("card-invalid"),
                obstacle().unwrap_or_else(|| t!("card-invalid-reason", provider = name)),
            ),
            SignatureVerdict::Missing => {
                (t!("card-missing"), t!("card-missing-reason", provider = name))
            }
            SignatureVerdict::Unchecked if provider.scheme.is_unsigned() => {
                (t!("card-unsigned"), signing::SignatureError::Unsigned.to_string())
            }
            SignatureVerdict::Unchecked if !self.has_secret() => {
                (t!("card-no-secret"), t!("card-no-secret-reason", provider = name))
            }
            SignatureVerdict::Unchecked => {
                (t!("card-unchecked"), obstacle().unwrap_or_else(|| t!("card-unchecked-reason")))
            }
        };
        Statement { heading, reason }
    }

    /// Why no digest could be compared.
    pub(super) fn obstacle(&self, provider: &Provider, evidence: &Evidence) -> Option<String> {
        if evidence.verdict != SignatureVerdict::Valid && provider.is_probe(self.request) {
            return Some(t!("explain-probe", provider = &provider.name));
        }
        if evidence.verdict == SignatureVerdict::Missing {
            let place = evidence.scheme.signature[0].phrase();
            return Some(t!("signature-missing", provider = &provider.name, place = place));
        }
        if let Err(unread) = self.config.check_keys_read(self.input.endpoint) {
            return Some(t!("secrets-unread-verdict", cause = unread.cause.to_string()));
        }
        if evidence.verdict == SignatureVerdict::Unchecked
            && self.has_secret()
            && !provider.scheme.is_unsigned()
            && let Err(unusable) = signing::check_keys(provider, &self.input.endpoint.keys)
        {
            return Some(format!("{unusable:#}"));
        }
        evidence.trouble.as_ref().map(ToString::to_string)
    }

    fn timestamp(&self, evidence: Option<&Evidence>) -> Statement {
        let tolerance = evidence.and_then(|found| found.tolerance);
        let [old, ahead] = if evidence.is_some_and(|found| found.scheme.assumes_tolerance()) {
            ["card-old-assumed", "card-ahead-assumed"]
        } else {
            ["card-old", "card-ahead"]
        };
        let age = age_text(self.summary);
        let limit = tolerance.map(text::duration).unwrap_or_default();
        let old = || t!(old, age = &age, limit = &limit);
        let ahead = || t!(ahead, age = &age, limit = &limit);
        let (heading, reason) = match self.summary.state.timestamp {
            TimestampVerdict::None if tolerance.is_some() => {
                (t!("card-no-time"), t!("card-no-time-sent"))
            }
            TimestampVerdict::None => (t!("card-no-time"), t!("card-no-time-reason")),
            TimestampVerdict::Fresh if self.summary.age_ms < Some(-999) => {
                (t!("card-fresh"), ahead())
            }
            TimestampVerdict::Fresh => (t!("card-fresh"), old()),
            TimestampVerdict::Stale => (t!("card-stale"), old()),
            TimestampVerdict::Future => (t!("card-future"), ahead()),
            TimestampVerdict::Malformed => (t!("card-malformed"), t!("card-malformed-reason")),
            TimestampVerdict::Unknown => (t!("card-unknown-age"), t!("card-unknown-age-reason")),
        };
        Statement { heading, reason }
    }

    fn signature_remarks(&self, judged: Option<(&Provider, &Evidence)>) -> Vec<Remark> {
        let Some((provider, evidence)) = judged else {
            let mut names = self.request.headers().map(|header| header.name.to_lowercase());
            let looks_signed = names.any(|name| name.contains("sig") || name.contains("hmac"));
            let choices = self.config.provider_choices(self.request, &self.input);
            let offers = Vec::from_iter(choices.into_iter().map(|one| self.offer(one)));
            let choices = (!offers.is_empty()).then_some(Remark::Choices(offers));
            return [Remark::NoProvider { looks_signed }].into_iter().chain(choices).collect();
        };
        if let Some(secret) = signing::delivered_secret(provider, self.request) {
            let mut endpoints = self.config.endpoints.iter();
            let is_kept = endpoints.any(|endpoint| endpoint.keys.secrets.contains(&secret));
            return Vec::from_iter((!is_kept).then_some(Remark::DeliversSecret));
        }
        let state = self.summary.state;
        let mut remarks = Vec::new();
        match state.signature {
            SignatureVerdict::Valid if evidence.coverage.is_partial() => {
                remarks.push(Remark::PartlySigned(evidence.coverage.clone()));
            }
            SignatureVerdict::Valid => {}
            SignatureVerdict::Unchecked
                if !self.has_secret()
                    && !provider.is_probe(self.request)
                    && !provider.scheme.is_unsigned() =>
            {
                remarks.push(Remark::NoSecret)
            }
            SignatureVerdict::Unchecked | SignatureVerdict::Invalid | SignatureVerdict::Missing => {
                remarks.extend(self.obstacle(provider, evidence).map(Remark::Obstacle));
            }
        }
        if state.signature == SignatureVerdict::Invalid {
            if state.trust == Trust::Verified {
                remarks.push(Remark::ValidEarlier);
            } else if state.marks.contains(Marks::INEXACT) {
                remarks.push(Remark::Inexact);
            }
        }
        if let Some(other) = self.better_provider() {
            remarks.push(Remark::OtherProvider(Box::new(self.offer(other))));
        }
        remarks
    }

    fn offer(&self, provider: &Provider) -> ProviderOffer {
        let endpoint = self.endpoint_for_provider(provider).endpoint;
        ProviderOffer { id: provider.id.clone(), name: provider.name.clone(), endpoint }
    }

    fn delivery_remarks(&self) -> Vec<Remark> {
        let state = self.summary.state;
        let mut remarks = Vec::from_iter(state.delivery().map(Remark::Delivery));
        if state.is_doubtful() {
            remarks.push(Remark::Doubtful);
        }
        if let Some((forecast, reply)) = self.forecast.as_ref().zip(self.reply) {
            remarks
                .push(Remark::NextStep { status: reply.status, next: forecast.sentence.clone() });
        }
        remarks
    }
}

/// How far the signed time is from the arrival. Beyond the tolerance it is rounded up, so that a
/// time just past the limit never reads as the limit itself.
pub fn age_text(summary: &Summary) -> String {
    let milliseconds = summary.age_ms.unwrap_or_default().unsigned_abs();
    if matches!(summary.state.timestamp, TimestampVerdict::Stale | TimestampVerdict::Future) {
        text::duration(Duration::from_secs(milliseconds.div_ceil(1_000)))
    } else if milliseconds < 1_000 {
        t!("verdict-under-a-second")
    } else {
        text::duration(Duration::from_millis(milliseconds))
    }
}
