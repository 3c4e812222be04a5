//! Where requests go, with the keys and headers that go with them.

mod place;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tokio_util::sync::CancellationToken;

use crate::body::view::Content;
use crate::config::Owner;
use crate::engine::{Config, Engine};
use crate::model::{Address, Attempt, Endpoint, Failure, KeyChoice, Keys, Reply, Request, Target};
use crate::net::sender::{Client, PAUSE, Timeouts};
use crate::provider::Provider;
use crate::redact::{self, Redactor};
use crate::{signing, t};

/// For a request with no provider.
const USUAL_TIMEOUTS: Timeouts =
    Timeouts { connect: Duration::from_secs(10), total: Duration::from_secs(30) };

#[derive(Clone)]
pub(crate) struct SigningKeys {
    pub keys: Keys,
    /// They are the keys that the endpoint verifies with.
    are_endpoints: bool,
    /// The user or the target named them; else they only fill in.
    pub are_named: bool,
}

impl SigningKeys {
    /// Some public keys look like private ones, and would give a signature that nobody accepts.
    pub fn check_can_sign(&self, provider: &Provider) -> Result<()> {
        if provider.scheme.is_unsigned() {
            return Ok(());
        }
        let secret = self.keys.secrets.first().with_context(|| t!("send-no-secret"))?;
        let is_public = self.are_endpoints && signing::key::may_be_public(provider, secret);
        ensure!(!is_public, t!("send-public-key"));
        Ok(())
    }
}

/// One place, for the events of one endpoint.
#[derive(Clone)]
pub(crate) struct Destination {
    pub address: Address,
    pub signer: SigningKeys,
    /// Where the endpoint forwards.
    pub own_app: Option<OwnApp>,
    /// The endpoint's secrets alone.
    pub endpoint_secrets: Arc<Redactor>,
    pub redactor: Arc<Redactor>,
    /// What names this place again: a target, perhaps at another path, or a URL.
    place: String,
    /// With no name, for a plain URL.
    target: Target,
    client: Arc<Client>,
}

#[derive(Clone)]
pub(crate) struct OwnApp {
    address: Address,
    /// One URL may serve production and staging, told apart by a header.
    has_same_headers: bool,
    /// The app is known to verify with other secrets than those that would sign.
    pub expects_other_key: bool,
}

impl Config {
    /// The endpoint that a capture or draft is filed under, or the default one if that is gone.
    pub(crate) fn endpoint_or_default(&self, name: &str) -> &Endpoint {
        self.endpoint(name).unwrap_or(self.default_endpoint())
    }

    /// `target` holds the keys of the place that the request goes to.
    pub(crate) fn signing_keys(
        &self,
        key: &KeyChoice,
        target: &Keys,
        endpoint: &Endpoint,
    ) -> Result<SigningKeys> {
        self.check_keys_read(endpoint)?;
        let automatic = target.or(&endpoint.keys);
        let has_own = !target.secrets.is_empty();
        let (keys, are_named) = match key {
            KeyChoice::Automatic => (automatic, has_own),
            KeyChoice::Given(keys) => (keys.or(&automatic), has_own || key.gives_a_secret()),
            KeyChoice::Endpoint(name) => {
                let named = self.known_endpoint(name)?;
                self.check_keys_read(named)?;
                (named.keys.clone(), true)
            }
            KeyChoice::Target(name) => {
                let Target { name, keys, .. } =
                    self.known_target(name)?.serving(self.served_as(endpoint));
                self.check_read(Owner::Target(name))?;
                (Keys { secrets: keys.secrets.clone(), ..keys.or(&endpoint.keys) }, true)
            }
        };
        let are_endpoints = !key.gives_a_secret() && keys.secrets == endpoint.keys.secrets;
        Ok(SigningKeys { keys, are_endpoints, are_named })
    }

    pub(crate) fn destination(
        &self,
        to: &str,
        key: &KeyChoice,
        endpoint: &Endpoint,
    ) -> Result<Destination> {
        let mut target = self.place_for(to, endpoint)?;
        let address = target.url.parse()?;
        self.check_read(Owner::Target(target.name.clone()))?;
        let forward = endpoint.forward.as_ref();
        let saved = self.target(&target.name);
        let is_app = |app: &str| app == to.trim() || saved.is_some() && self.target(app) == saved;
        if let Some(forward) = forward.filter(|forward| is_app(&forward.to))
            && let Some(secret) = &forward.secret
        {
            target.keys.secrets = vec![secret.clone()];
        }
        let served = self.served_as(endpoint);
        let own_keys = saved.and_then(|saved| saved.endpoint_keys.get(served));
        // Naming an endpoint chooses its secret at this target, if it has one there.
        let names_endpoint = self.named.as_deref() == Some(served)
            && own_keys.is_some_and(|keys| !keys.secrets.is_empty())
            && matches!(key, KeyChoice::Given(keys) if *keys == *self.saved_keys_of(served));
        let key = if names_endpoint { &KeyChoice::Automatic } else { key };
        let signer = self.signing_keys(key, &target.keys, endpoint)?;
        let secrets = redact::secrets_of(&signer.keys).chain(redact::secrets_in_url(&target.url));
        let ca_file = self.ca_file.as_deref().or(target.ca_file.as_deref());
        Ok(Destination {
            place: match saved {
                Some(saved) if saved.serving(served).url == target.url => saved.name.clone(),
                Some(saved) => Self::moved_place(&saved.name, &target.url),
                None => target.url.clone(),
            },
            client: Client::new(&address, ca_file)?.into(),
            own_app: self.own_app(endpoint, &target, &signer.keys),
            endpoint_secrets: Redactor::new(endpoint.keys.secrets.clone()).into(),
            redactor: self.redactor.and(secrets).into(),
            address,
            signer,
            target,
        })
    }

    fn saved_keys_of(&self, endpoint: &str) -> &Keys {
        let named = self.endpoint(endpoint).filter(|endpoint| !endpoint.is_default());
        named.map_or(&self.saved_default_keys, |endpoint| &endpoint.keys)
    }

    fn own_app(&self, endpoint: &Endpoint, target: &Target, signing: &Keys) -> Option<OwnApp> {
        let forward = endpoint.forward.as_ref()?;
        let app = self.place_for(&forward.to, endpoint).ok()?;
        let known = endpoint.keys.secrets.iter().chain(&app.keys.secrets).chain(&forward.secret);
        let known = Vec::from_iter(known);
        let is_other = |secret| !known.is_empty() && !known.contains(&secret);
        Some(OwnApp {
            address: app.url.parse().ok()?,
            has_same_headers: app.headers == target.headers,
            expects_other_key: signing.secrets.first().is_some_and(is_other),
        })
    }

    /// The endpoint's own app, with the secret that the app verifies with.
    pub(crate) fn forward_destination(
        &self,
        endpoint: &Endpoint,
        key: &KeyChoice,
    ) -> Result<Destination> {
        let forward = endpoint.forward.as_ref();
        let forward = forward.with_context(|| t!("catch-up-nowhere", endpoint = &endpoint.name))?;
        let is_chosen =
            key.gives_a_secret() || matches!(key, KeyChoice::Endpoint(_) | KeyChoice::Target(_));
        if is_chosen || forward.resign {
            return self.destination(&forward.to, key, endpoint);
        }
        self.destination(&forward.to, &KeyChoice::Endpoint(endpoint.name.clone()), endpoint)
    }

    /// A place as it may be shown: a URL's token is masked.
    pub(crate) fn place_name(&self, to: &str) -> String {
        if redact::secrets_in_url(to).next().is_none() {
            return self.redactor.text(to);
        }
        self.redactor.and(redact::secrets_in_url(to)).text(to)
    }
}

impl Engine {
    /// Where Resend takes an endpoint's captures: where it forwards, else where they last went.
    /// Cheap enough for a frame.
    pub(crate) fn usual_place(&self, endpoint: &str) -> Option<String> {
        let config = self.config();
        let endpoint = config.endpoint_or_default(endpoint);
        if let Some(forward) = &endpoint.forward {
            return Some(forward.to.clone());
        }
        let last = self.last_targets.lock().get(&endpoint.name).cloned();
        last.filter(|to| config.place(to).is_ok())
    }

    /// What a form starts with: the usual place, else a saved target that serves the endpoint,
    /// else one that no other endpoint uses.
    pub(crate) fn suggested_place(&self, endpoint: &str) -> Option<String> {
        self.usual_place(endpoint).or_else(|| {
            let config = self.config();
            let taken = config.endpoints.iter().filter_map(|other| self.usual_place(&other.name));
            let taken = Vec::from_iter(taken.filter_map(|to| config.target(&to)));
            let free = config.targets.iter().find(|target| !taken.contains(target));
            let serves = |target: &&Target| target.served().any(|name| name == endpoint);
            config.targets.iter().find(serves).or(free).map(|target| target.name.clone())
        })
    }

    /// `to` is a URL or a saved target's name; empty for the [usual place](Self::usual_place).
    pub(crate) fn destination(
        &self,
        to: &str,
        key: &KeyChoice,
        endpoint: &str,
    ) -> Result<Destination> {
        let config = self.config();
        let endpoint = config.endpoint_or_default(endpoint);
        if !to.trim().is_empty() {
            return config.destination(to, key, endpoint);
        }
        if endpoint.forward.is_some() {
            return config.forward_destination(endpoint, key);
        }
        let last = self.usual_place(&endpoint.name);
        let last = last.with_context(|| t!("send-no-usual-place", endpoint = &endpoint.name))?;
        config.destination(&last, key, endpoint)
    }

    pub(crate) fn read_last_targets(store: &crate::store::Store) -> BTreeMap<String, String> {
        let read = store.last_targets();
        read.inspect_err(|cause| tracing::warn!(%cause, "last targets not read"))
            .unwrap_or_default()
    }

    /// A URL that holds a secret is remembered only until the process ends.
    pub(super) fn remember_place(&self, endpoint: &str, destination: &Destination) {
        let to = destination.place.as_str();
        let before = self.last_targets.lock().insert(endpoint.to_owned(), to.to_owned());
        if before.as_deref() != Some(to) {
            let stored = (destination.redactor.text(to) == to).then_some(to);
            self.note_trouble(
                self.store.set_last_target(endpoint, stored).wait().map_err(Into::into),
            );
        }
    }
}

impl Destination {
    /// The saved target's name, if it is one.
    pub fn target_name(&self) -> Option<&str> {
        (!self.target.name.is_empty()).then_some(&self.target.name)
    }

    /// The target's name, or else the URL as it may be shown.
    pub fn name(&self) -> String {
        self.redactor.text(&self.place)
    }

    pub fn has_headers(&self) -> bool {
        !self.target.headers.is_empty()
    }

    pub fn has_fixed_path(&self) -> bool {
        !self.address.keeps_paths()
    }

    /// Whether a request with this path and query would reach the place that its endpoint forwards to.
    pub fn is_own_app(&self, target: &str) -> bool {
        self.reaches_own_app(target, target)
    }

    /// Whether a request for `target` would go where a forward of one for `original` would.
    pub fn reaches_own_app(&self, target: &str, original: &str) -> bool {
        let reaches = |app: &OwnApp| self.leads_to(target, &app.address.url_for(original));
        self.own_app.as_ref().is_some_and(|app| app.has_same_headers && reaches(app))
    }

    /// Whether a request with this path and query would go to `url`. Never if `url` is masked,
    /// as its token may be all that tells production from staging.
    pub fn leads_to(&self, target: &str, url: &str) -> bool {
        let [here, there] = [&self.address.url_for(target), url]
            .map(|url| url.replacen("://localhost:", "://127.0.0.1:", 1));
        here == there
    }

    /// The whole URL of a request that is [aimed](Self::aimed) here.
    pub fn url_of(&self, request: &Request) -> String {
        [self.address.origin(), request.target()].concat()
    }

    /// The request with this place's path and `Host`, and none of its secret headers.
    pub fn aimed(&self, mut request: Request) -> Result<Request> {
        ensure!(!request.method().is_empty(), t!("send-not-http"));
        request.set_target(&self.address.target_for(request.target()))?;
        request.set_header("Host", self.address.authority())?;
        Ok(request)
    }

    pub(super) fn add_headers(&self, request: &mut Request) -> Result<()> {
        for (name, value) in &self.target.headers {
            request.set_header(name, value.expose())?;
        }
        Ok(())
    }

    /// Sends a finished request. The attempt is not stored, and has no secret in it.
    pub async fn deliver(
        &self,
        provider: Option<&Provider>,
        request: Request,
        cancel: &CancellationToken,
    ) -> Attempt {
        self.deliver_pausing(provider, request, None, cancel).await
    }

    /// With a pause after `pause_at` bytes of the body, which the attempt's time leaves out.
    pub async fn deliver_pausing(
        &self,
        provider: Option<&Provider>,
        request: Request,
        pause_at: Option<usize>,
        cancel: &CancellationToken,
    ) -> Attempt {
        let timeouts = provider.map_or(USUAL_TIMEOUTS, |provider| Timeouts {
            connect: provider.connect_timeout(),
            total: provider.timeout(),
        });
        let mut attempt = Attempt {
            target: self.target_name().map(str::to_owned),
            url: self.redactor.text(&self.url_of(&request)),
            request: self.masked(provider, &request),
            ..Attempt::failed(Failure::Cancelled)
        };
        let started = Instant::now();
        let sending = self.client.send_pausing(&request, pause_at, timeouts);
        let Some(outcome) = cancel.run_until_cancelled(sending).await else { return attempt };
        attempt.elapsed =
            started.elapsed().saturating_sub(pause_at.map_or(Duration::ZERO, |_| PAUSE));
        attempt.delivered = outcome
            .as_ref()
            .is_ok_and(|reply| crate::signing::is_accepted(provider, &request, reply));
        let holds_secrets = || self.redactor.request(&request, |_| false) != request;
        attempt.outcome = outcome.map(|reply| {
            if is_opaque(&reply) && holds_secrets() {
                return Reply::text(reply.status, t!("reply-withheld"));
            }
            self.redactor.reply(reply)
        });
        attempt
    }

    /// The request without its secrets and credentials.
    pub fn masked(&self, provider: Option<&Provider>, request: &Request) -> Request {
        self.redactor.request(request, |name| {
            let is_targets = |(header, _): &(String, _)| header.eq_ignore_ascii_case(name);
            self.target.headers.iter().any(is_targets)
                || redact::is_credential_header(provider, name)
        })
    }
}

/// Whether the body is compressed in a way that the redactor cannot see into.
fn is_opaque(reply: &Reply) -> bool {
    let Some(encoding) = reply.header("content-encoding") else { return false };
    let is_unpacked =
        encoding.eq_ignore_ascii_case(b"gzip") && Content::unpacked(&reply.body) != reply.body;
    !(reply.body.is_empty() || encoding.eq_ignore_ascii_case(b"identity") || is_unpacked)
}
