//! Changing an endpoint so that a capture verifies. Saving it rechecks the endpoint's captures.

use anyhow::{Context, Result};

use super::Inspection;
use crate::config::Saved;
use crate::diagnosis::QuickFix;
use crate::engine::{Config, Engine};
use crate::model::{Capture, CaptureId, Endpoint, Keys, Secret, SignatureVerdict};
use crate::provider::Provider;
use crate::redact::Redactor;
use crate::signing::{self, public_url};
use crate::t;

/// The endpoint that a fix changes.
#[derive(Clone, Debug)]
pub struct FixedEndpoint {
    pub endpoint: Endpoint,
    /// It is made for the capture's path, and is not saved yet.
    pub is_new: bool,
}

impl<'a> Inspection<'a> {
    /// Whether a setting can hold this fix. A public URL cannot take a request's query away, or
    /// keep a port that is the default.
    pub(crate) fn can_save(&self, quick_fix: &QuickFix) -> bool {
        match quick_fix {
            QuickFix::Secret { .. } | QuickFix::Provider { .. } => true,
            QuickFix::PublicUrl(url) => {
                public_url(self.request, url.parse().ok().as_ref()).as_ref() == Some(url)
            }
        }
    }

    /// Enough to find an endpoint by, with no look at the history.
    fn of_request_in(config: &'a Config, capture: &'a Capture) -> Self {
        Self::new(config, config.input(capture), &capture.request, &capture.summary)
    }

    fn judging_endpoint(&self) -> FixedEndpoint {
        FixedEndpoint { endpoint: self.input.endpoint.clone(), is_new: false }
    }

    /// A path that only the default endpoint takes gets a new one, so that this sender's secret
    /// is not tried on others.
    fn endpoint_of_sender(&self) -> FixedEndpoint {
        let mut endpoint = self.input.endpoint;
        if endpoint.is_default() {
            endpoint = self.config.route(self.request.target());
        }
        let path = self.request.path();
        if !endpoint.is_default() || !path.starts_with('/') || path.trim_matches('/').is_empty() {
            return FixedEndpoint { endpoint: endpoint.clone(), is_new: false };
        }
        let endpoint = Endpoint {
            name: self.config.name_for_path(path),
            path: path.to_owned(),
            provider: self.input.provider.map(|provider| provider.id.clone()),
            ..Endpoint::default()
        };
        FixedEndpoint { endpoint, is_new: true }
    }

    /// The judging endpoint, if its secret is this provider's. Otherwise the sender is another.
    pub(super) fn endpoint_for_provider(&self, provider: &Provider) -> FixedEndpoint {
        let judgement = signing::judge(provider, self.request, &self.input.context());
        if judgement.signature == SignatureVerdict::Valid {
            self.judging_endpoint()
        } else {
            self.endpoint_of_sender()
        }
    }
}

impl Config {
    /// The secret that this capture brings, if it is such a handshake.
    pub(crate) fn delivered_secret(&self, capture: &Capture) -> Option<Secret> {
        let judged = self.input(capture).provider;
        let detected = || self.catalogue.detect(&capture.request);
        let of = |provider| signing::delivered_secret(provider, &capture.request);
        judged.and_then(of).or_else(|| of(detected()?))
    }

    /// The capture as it may be shown: without a secret that it brings.
    pub(crate) fn shown(&self, capture: &Capture) -> Capture {
        let Some(secret) = self.delivered_secret(capture) else { return capture.clone() };
        let redactor = Redactor::new([secret]);
        Capture {
            summary: capture.summary.clone(),
            request: redactor.request(&capture.request, |_| false),
            url: capture.url.as_ref().map(|url| redactor.text(url)),
            reply: capture.reply.clone().map(|reply| redactor.reply(reply)),
        }
    }

    /// Where the secret of this capture's sender belongs.
    pub(crate) fn endpoint_of_sender(&self, capture: &Capture) -> FixedEndpoint {
        Inspection::of_request_in(self, capture).endpoint_of_sender()
    }

    /// A name that no endpoint has, made from a path: `hooks-stripe`.
    pub(crate) fn name_for_path(&self, path: &str) -> String {
        let words = path.trim_matches('/').replace('/', "-");
        let base = if words.trim().is_empty() { "root" } else { words.trim() };
        let mut name = base.to_owned();
        let mut number = 1;
        while self.endpoint(&name).is_some() {
            number += 1;
            name = format!("{base}-{number}");
        }
        name
    }
}

impl Engine {
    pub(crate) fn apply_quick_fix(&self, capture: &Capture, quick_fix: &QuickFix) -> Result<()> {
        let config = self.config();
        let inspection = Inspection::of_request_in(&config, capture);
        let mut fixed = inspection.judging_endpoint();
        match quick_fix {
            QuickFix::Secret { right, wrong } => {
                let secrets = &mut fixed.endpoint.keys.secrets;
                match secrets.iter_mut().find(|saved| Some(&**saved) == wrong.as_ref()) {
                    Some(saved) => *saved = right.clone(),
                    None => secrets.push(right.clone()),
                }
            }
            QuickFix::Provider { id, .. } => {
                fixed = inspection.endpoint_for_provider(config.known_provider(id)?);
                fixed.endpoint.provider = Some(id.clone());
            }
            QuickFix::PublicUrl(url) => fixed.endpoint.public_url = Some(url.clone()),
        }
        self.save_fixed(fixed)
    }

    /// Saves the secret that a capture lacked.
    pub(crate) fn save_keys_of_sender(&self, capture: &Capture, keys: Keys) -> Result<()> {
        let mut fixed = self.config().endpoint_of_sender(capture);
        fixed.endpoint.keys.secrets.extend(keys.secrets);
        fixed.endpoint.keys.params.extend(keys.params);
        self.save_fixed(fixed)
    }

    /// Saves the secret that a handshake brought, and says for which endpoint.
    pub(crate) fn keep_delivered_secret(&self, id: CaptureId) -> Result<String> {
        let (capture, config) = (self.store.capture(id)?, self.config());
        let secret = config.delivered_secret(&capture).with_context(|| t!("keep-no-secret"))?;
        let mut fixed = config.endpoint_of_sender(&capture);
        let name = fixed.endpoint.name.clone();
        let secrets = &mut fixed.endpoint.keys.secrets;
        secrets.retain(|old| *old != secret);
        secrets.insert(0, secret);
        self.save_fixed(fixed).map(|()| name)
    }

    fn save_fixed(&self, FixedEndpoint { endpoint, is_new }: FixedEndpoint) -> Result<()> {
        if !is_new {
            return self.save_endpoint(Some(&endpoint.name.clone()), endpoint);
        }
        // The path goes on being forwarded and answered as saved. A run's options are never saved.
        let default = Saved::load(&self.folders)?.settings.endpoints.swap_remove(0);
        let endpoint = Endpoint { forward: default.forward, reply: default.reply, ..endpoint };
        self.save_endpoint(None, endpoint)
    }
}
