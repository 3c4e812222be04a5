//! What happens to an arriving request: judge, commit, perhaps forward, and only then reply.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jiff::Timestamp;
use tokio_util::sync::CancellationToken;

use super::screen::{cannot_be_webhook, screen};
use crate::engine::receive::forward::{Forwarder, came_via};
use crate::engine::receive::listen::Answered;
use crate::engine::{Config, Engine, VerifyInput};
use crate::model::{
    Address, Delivery, Judgement, Marks, Refusal, Reply, ReplyRules, Request, SignatureVerdict,
    TimestampVerdict,
};
use crate::net::receiver::{Arrival, Handler};
use crate::signing;
use crate::store::{self, Added, NewCapture, Pending, Reading, StoreError};

/// A script may save an endpoint and send to it at once, sooner than the watching thread looks.
const LOOK_PERIOD_MS: u64 = 5;
/// Judging more than this would keep other senders waiting.
const QUICK_BODY_BYTES: usize = 1 << 20;

pub(crate) struct Capturer {
    engine: Arc<Engine>,
    forwarder: Arc<Forwarder>,
    stop: CancellationToken,
    answered: Option<Answered>,
    troubled: AtomicBool,
}

type Queued = (Arc<Config>, Pending<Added>);

impl Handler for Capturer {
    fn max_body_bytes(&self) -> u64 {
        // This is the first thing asked about a request.
        self.look_for_new_settings(Timestamp::now());
        self.engine.config.read().preferences.max_body.as_u64()
    }

    async fn answer(&self, arrival: Arrival) -> Reply {
        let queued = if arrival.request.body().len() > QUICK_BODY_BYTES {
            tokio::task::block_in_place(|| self.queue(&arrival))
        } else {
            self.queue(&arrival)
        };
        let (config, pending) = match queued {
            Ok(queued) => queued,
            Err(reply) => return reply,
        };
        let Some(Added { summary, reply, claim }) = self.stored(pending.await) else {
            return unavailable("The request could not be stored.\n");
        };
        let endpoint = config.route(arrival.request.target());
        let reply = match reply {
            Some(reply) => reply,
            None => {
                let (engine, forwarder) = (self.engine.clone(), self.forwarder.clone());
                let (config, summary) = (config.clone(), summary.clone());
                // Its own task, so that the app's answer is stored also if the sender hangs up.
                let forward = async move {
                    forwarder.pass_on(&engine, &config, summary, arrival.request, claim).await
                };
                tokio::spawn(forward).await.unwrap_or_else(|cause| {
                    tracing::error!(%cause, "a forward did not finish");
                    Reply::empty(502)
                })
            }
        };
        tracing::debug!(
            capture = %summary.id,
            endpoint = summary.endpoint,
            signature = %summary.state.signature,
            status = reply.status,
            "answered",
        );
        if let Some(answered) = &self.answered {
            answered(&summary);
        }
        if let Some(delay) = endpoint.reply.delay
            && summary.refusal.is_none()
        {
            self.stop.run_until_cancelled(tokio::time::sleep(delay)).await;
        }
        reply
    }
}

impl Capturer {
    pub fn new(engine: Arc<Engine>, stop: CancellationToken, answered: Option<Answered>) -> Self {
        Self { engine, forwarder: Arc::default(), stop, answered, troubled: AtomicBool::new(true) }
    }

    /// An error is the reply to a request that is not stored.
    fn queue(&self, arrival: &Arrival) -> Result<Queued, Reply> {
        let Arrival { request, at, refusal, .. } = arrival;
        let config = self.engine.config.read();
        let endpoint = config.route(request.target());
        if config.is_stand_in || config.check_keys_read(endpoint).is_err() {
            return Err(unavailable("The receiver's settings cannot be used.\n"));
        }
        if let Some(refusal) = refusal {
            let reading = Reading::unjudged(endpoint);
            let capture = NewCapture::new(request.clone(), *at, reading, Marks::INCOMPLETE);
            return Ok((config.clone(), self.engine.store.add(capture.refused(refusal.clone()))));
        }
        let is_loop = endpoint.forward.is_some() && self.forwarder.has_passed_on(request);
        if is_loop || came_via(request, &self.engine.catch_up_via) {
            return Err(Reply::empty(508));
        }
        let url = self.url_of(arrival);
        let input = config.input_at(endpoint, request, url.as_deref(), Some(*at));
        let reading = input.read(request);
        let decision = decide(&input, request, &reading.judgement);
        // With a wrong secret, real events are turned away too. Once a recheck finds one valid, it is owed.
        let is_valid = reading.judgement.signature == SignatureVerdict::Valid;
        let may_be_real = reading.has_secret && !is_valid && endpoint.forward.is_some();
        let if_valid = may_be_real.then_some(Delivery::Missed);
        let is_blocked = matches!(decision, Decision::Block(_));
        let marks = if is_blocked { Marks::BLOCKED } else { Marks::empty() };
        let mut capture =
            NewCapture::new(request.clone(), input.arrived.unwrap_or(*at), reading, marks);
        capture.url = url;
        match decision {
            Decision::Handshake(reply) => capture.reply = Some(reply),
            Decision::Reject(reply) => {
                capture.reply = Some(reply);
                capture = capture.starting(if_valid);
            }
            Decision::Block(refusal) => capture = capture.refused(refusal).starting(if_valid),
            Decision::Forward => {
                capture.fail_first = endpoint.reply.fail_first;
                capture = capture.starting(Some(Delivery::Forwarding));
            }
            Decision::Answer(reply) => {
                let is_event = is_valid || cannot_be_webhook(input.provider, request).is_none();
                let is_acknowledged =
                    is_event && signing::is_accepted(input.provider, request, &reply);
                capture.reply = Some(reply);
                capture.fail_first = endpoint.reply.fail_first;
                capture = capture.starting(is_acknowledged.then_some(Delivery::Held));
            }
        }
        Ok((config.clone(), self.engine.store.add(capture)))
    }

    /// The full URL, where we know more of it than the head says.
    fn url_of(&self, Arrival { request, over_tls, .. }: &Arrival) -> Option<String> {
        let tunnel = self.engine.status().public_url;
        if tunnel.is_none() && !over_tls {
            return None;
        }
        let host = request.header_text("host")?;
        let proxied =
            request.headers().any(|header| header.name.to_ascii_lowercase().contains("forwarded"));
        let is_local =
            format!("http://{host}").parse::<Address>().is_ok_and(|address| address.is_loopback());
        match tunnel {
            Some(tunnel) if proxied || !is_local => {
                Some([tunnel.origin(), request.target()].concat())
            }
            _ => (*over_tls && !proxied).then(|| format!("https://{host}{}", request.target())),
        }
    }

    fn stored(&self, result: store::Result<Added>) -> Option<Added> {
        match &result {
            // Real events are still stored.
            Err(StoreError::ShareFull { limit }) => {
                self.engine.update_status(|status| status.full_share = Some(*limit));
            }
            Err(cause) => {
                tracing::warn!(%cause, "a request was not stored");
                self.troubled.store(true, Ordering::Relaxed);
                self.engine.update_status(|status| status.trouble = Some(cause.clone()));
            }
            Ok(_) => {
                if self.troubled.swap(false, Ordering::Relaxed) {
                    self.engine.update_status(|status| status.trouble = None);
                }
            }
        }
        result.ok()
    }

    fn look_for_new_settings(&self, now: Timestamp) {
        let (engine, now) = (&self.engine, now.as_millisecond().unsigned_abs());
        if engine.looked_ms.load(Ordering::Relaxed).abs_diff(now) < LOOK_PERIOD_MS {
            return;
        }
        engine.looked_ms.store(now, Ordering::Relaxed);
        if !engine.config().is_current(&engine.folders) {
            tokio::task::block_in_place(|| engine.note_trouble(engine.refresh()));
        }
    }
}

fn unavailable(reason: &'static str) -> Reply {
    let mut reply = Reply::text(503, reason);
    reply.headers.push(("Retry-After".into(), "10".into()));
    reply
}

enum Decision {
    Handshake(Reply),
    /// By the `strict` reply rule.
    Reject(Reply),
    /// It cannot be a webhook, so it is not forwarded.
    Block(Refusal),
    Forward,
    /// There is no app to pass it to.
    Answer(Reply),
}

fn decide(input: &VerifyInput, request: &Request, judgement: &Judgement) -> Decision {
    let (endpoint, provider) = (input.endpoint, input.provider);
    let context = input.context();
    let asked =
        signing::Asked { context: &context, judgement, is_chosen: endpoint.provider.is_some() };
    if let Some(provider) = provider
        && let Some(reply) = signing::handshake(provider, request, &asked)
    {
        return Decision::Handshake(reply);
    }
    if endpoint.reply.strict && !passes_strict(input, request, judgement) {
        return Decision::Reject(match judgement.signature {
            SignatureVerdict::Valid => {
                Reply::text(400, format!("timestamp {}\n", judgement.timestamp))
            }
            signature => Reply::text(401, format!("signature {signature}\n")),
        });
    }
    if let Some(forward) = &endpoint.forward {
        return screen(input, request, judgement, forward.all)
            .map_or(Decision::Forward, Decision::Block);
    }
    let success = provider.map_or_else(
        || Reply::empty(200),
        |provider| signing::success_reply(provider, request, &asked),
    );
    Decision::Answer(shaped(success, &endpoint.reply))
}

/// Hookloupe's own tolerance refuses nothing: the provider may retry under the first timestamp.
fn passes_strict(input: &VerifyInput, request: &Request, judgement: &Judgement) -> bool {
    let is_untimely =
        matches!(judgement.timestamp, TimestampVerdict::Stale | TimestampVerdict::Future);
    let assumes_tolerance =
        |provider| signing::explain(provider, request, &input.context()).scheme.assumes_tolerance();
    judgement.is_valid_and_fresh()
        || (judgement.signature == SignatureVerdict::Valid
            && is_untimely
            && input.provider.is_some_and(assumes_tolerance))
}

/// `reply` with the status, body and headers that the rules fix.
pub(crate) fn shaped(mut reply: Reply, rules: &ReplyRules) -> Reply {
    match rules.status {
        // A success body under a failing status would say two things.
        Some(status) if status / 100 != reply.status / 100 => reply = Reply::empty(status),
        status => reply.status = status.unwrap_or(reply.status),
    }
    if let Some(body) = &rules.body {
        let is_json = crate::body::json::validate(body.as_bytes()).is_ok();
        reply = Reply::with_body(
            reply.status,
            if is_json { "application/json" } else { "text/plain; charset=utf-8" },
            body.clone(),
        );
    }
    reply
        .headers
        .retain(|(old, _)| !rules.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case(old)));
    reply
        .headers
        .extend(rules.headers.iter().map(|(name, value)| (name.clone(), value.clone().into())));
    reply
}
