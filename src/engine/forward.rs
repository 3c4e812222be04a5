//! Passing captures on to the user's app: as they arrive, and later those that it missed.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use bstr::ByteSlice;
use jiff::Timestamp;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use super::capture::shaped;
use super::send::resign;
use super::{BatchSummary, Destination, Engine, Sent, Setup};
use crate::model::{
    Attempt, AttemptKind, CaptureId, Endpoint, Failure, KeyChoice, Reply, Request, Summary,
};
use crate::provider::Provider;
use crate::signing::Signer;
use crate::t;

pub(super) struct Forwarder {
    /// Our name in `Via`, by which a request that comes back is known, by however long a way.
    via: String,
    /// By endpoint, for the setup that they were made under.
    destinations: Mutex<HashMap<String, MadeUnder>>,
}

type MadeUnder = (Arc<Setup>, Arc<Destination>);

impl Default for Forwarder {
    fn default() -> Self {
        Self {
            via: format!("1.1 hookloupe-{:08x}", rand::random::<u32>()),
            destinations: Mutex::default(),
        }
    }
}

impl Forwarder {
    pub fn has_passed_on(&self, request: &Request) -> bool {
        request.headers().any(|header| {
            header.name.eq_ignore_ascii_case("via") && header.value.contains_str(&self.via)
        })
    }

    /// Forwards a stored capture, stores the attempt, and gives the reply for its sender.
    pub async fn pass_on(
        &self,
        engine: &Engine,
        setup: &Arc<Setup>,
        endpoint: &Endpoint,
        summary: &Summary,
        request: Request,
    ) -> Reply {
        let provider = summary.provider.as_ref().and_then(|id| setup.catalogue.get(id));
        // Signing anything else would vouch for a forgery.
        let signer = provider.filter(|_| {
            summary.state.is_trusted()
                && endpoint.forward.as_ref().is_some_and(|forward| forward.resign)
        });
        let ready = self.destination(engine, setup, endpoint).and_then(|destination| {
            let mut request = passed_on(&destination, signer, request.clone())?;
            request.append_header("Via", &self.via)?;
            Ok((destination, request))
        });
        let (mut attempt, reply) = match &ready {
            Ok((destination, request)) => {
                destination.exchange(provider, request.clone(), &CancellationToken::new()).await
            }
            Err(cause) => (Attempt::not_sent(cause), None),
        };
        if reply.as_ref().is_some_and(|reply| reply.status == 508) {
            attempt.outcome = Err(Failure::Loop);
        }
        (attempt.capture, attempt.kind) = (Some(summary.id), AttemptKind::Forward);
        // Why it failed is for the user, not for whoever sent the request.
        let (told, recorded) = match (&attempt.outcome, reply) {
            (Ok(masked), Some(reply)) => {
                (shaped(reply, &endpoint.reply), shaped(masked.clone(), &endpoint.reply))
            }
            (Err(Failure::Loop), _) => (Reply::empty(508), Reply::empty(508)),
            (Err(Failure::Timeout { .. } | Failure::ConnectTimeout { .. }), _) => {
                (Reply::empty(504), Reply::empty(504))
            }
            _ => (Reply::empty(502), Reply::empty(502)),
        };
        let settles = attempt.delivered;
        engine.note_trouble(
            engine
                .store
                .add_attempt(attempt, Some(recorded), settles)
                .await
                .map(drop)
                .map_err(Into::into),
        );
        told
    }

    fn destination(
        &self,
        engine: &Engine,
        setup: &Arc<Setup>,
        endpoint: &Endpoint,
    ) -> Result<Arc<Destination>> {
        let mut known = self.destinations.lock();
        if let Some((_, destination)) =
            known.get(&endpoint.name).filter(|(made_under, _)| Arc::ptr_eq(made_under, setup))
        {
            return Ok(destination.clone());
        }
        let destination = Arc::new(engine.forward_destination(endpoint, None)?);
        known.insert(endpoint.name.clone(), (setup.clone(), destination.clone()));
        Ok(destination)
    }
}

impl Engine {
    /// Sends missed or held captures, in the order given, to `to` or else where their endpoints
    /// forward. Those that arrived valid and fresh are signed anew, as their time has passed; the
    /// rest go unchanged. It stops where the app gives no reply, so that none overtakes another.
    pub fn send_on(
        &self,
        ids: &[CaptureId],
        to: Option<&str>,
        cancel: &CancellationToken,
        mut each: impl FnMut(&Sent),
    ) -> Result<BatchSummary> {
        let setup = self.setup();
        let mut destinations = HashMap::new();
        let mut total = BatchSummary::start(ids.len() as u64);
        for &id in ids.iter().take_while(|_| !cancel.is_cancelled()) {
            let capture = self.store.capture(id)?;
            let subject = setup.subject(&capture);
            let (name, state) = (&subject.endpoint.name, capture.summary.state);
            if !destinations.contains_key(name) {
                destinations.insert(name.clone(), self.forward_destination(subject.endpoint, to)?);
            }
            let destination = &destinations[name];
            let signer = subject.provider.filter(|_| state.is_trusted());
            // A public key can verify and not sign; the sender's own signature is then the best there is.
            let request = passed_on(destination, signer, capture.request.clone())
                .or_else(|_| passed_on(destination, None, capture.request.clone()))?;
            let attempt = self.block_on(async {
                let attempt = Attempt {
                    capture: Some(id),
                    kind: AttemptKind::Forward,
                    ..destination.deliver(subject.provider, request, cancel).await
                };
                let settles = attempt.delivered || (attempt.outcome.is_ok() && !state.is_trusted());
                self.keep(attempt, settles).await
            });
            let sent = Sent { attempt, changed_from: None };
            total.count(&sent);
            each(&sent);
            if sent.attempt.outcome.is_err() {
                break;
            }
        }
        Ok(total.end())
    }

    fn forward_destination(&self, endpoint: &Endpoint, to: Option<&str>) -> Result<Destination> {
        if let Some(to) = to {
            return self.destination(to, &KeyChoice::Automatic, &endpoint.name);
        }
        let forward = endpoint
            .forward
            .as_ref()
            .with_context(|| t!("send-on-nowhere", endpoint = &endpoint.name))?;
        let key = match &forward.secret {
            Some(secret) => KeyChoice::Given(secret.clone().into()),
            None if forward.resign => KeyChoice::Automatic,
            None => KeyChoice::Endpoint(endpoint.name.clone()),
        };
        self.destination(&forward.to, &key, &endpoint.name)
    }
}

/// The request for the app: the same but for its address, and for its signature if `signer` is given.
fn passed_on(
    destination: &Destination,
    signer: Option<&Provider>,
    request: Request,
) -> Result<Request> {
    let mut request = destination.addressed(request)?;
    if let Some(provider) = signer {
        destination.check_can_sign(provider)?;
        let url = destination.url_of(&request);
        request = resign(
            provider,
            request,
            &Signer { keys: &destination.keys, url: Some(&url), time: Some(Timestamp::now()) },
        )?;
    }
    Ok(request.framed()?)
}
