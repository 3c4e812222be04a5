//! The settings, secrets and providers as they stand at one moment, and how they read a request.

mod edit;
mod endpoint_edit;
mod load;
mod overrides;
mod provider_facts;
mod providers;
mod public_keys;
mod recheck;
mod unread;

pub use endpoint_edit::{EndpointEdit, EndpointPart};
pub use overrides::Overrides;
pub use provider_facts::provider_facts;
pub use providers::{new_key_pair, test_public_key, test_public_key_as, work_out_scheme};

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use itertools::Itertools;
use jiff::Timestamp;

use crate::config::{Folders, Owner, Preferences, Stamp, Unread};
use crate::model::{Address, Capture, Endpoint, Keys, Request, Secret, Target, path_is_under};
use crate::provider::{Catalogue, Provider};
use crate::redact::{self, Redactor};
use crate::signing;
use crate::store::Reading;
use crate::t;

#[derive(Clone)]
pub struct Config {
    pub preferences: Preferences,
    /// The default one is first.
    pub endpoints: Vec<Endpoint>,
    pub targets: Vec<Target>,
    pub catalogue: Arc<Catalogue>,
    /// Knows every secret here, saved or given for this run.
    pub redactor: Arc<Redactor>,
    /// Why the saved settings or secrets are not in use.
    pub problem: Option<String>,
    /// No usable settings have been read yet, so nothing may be received.
    pub is_stand_in: bool,
    /// The problem is an unknown provider or target, which saving an endpoint or a target can mend.
    pub is_repairable: bool,
    /// What the user should know about settings that are in use.
    pub warnings: Vec<String>,
    /// Whose saved secrets are not at hand. Their keys here are empty.
    pub(crate) unread: BTreeMap<Owner, Unread>,
    /// The run's options say how to judge: see [`Self::endpoint_for`].
    pub(crate) chosen: bool,
    /// The saved endpoint that the run's options name.
    pub(crate) named: Option<String>,
    /// By endpoint, a hash of the saved settings that its verdicts depend on.
    pub(crate) judging: BTreeMap<String, i64>,
    /// The default endpoint's, whatever the run's options put in their place.
    pub(crate) saved_default_keys: Keys,
    pub(crate) ca_file: Option<std::path::PathBuf>,
    /// The present names of renamed endpoints, by their former ones.
    renamed: BTreeMap<String, String>,
    /// The path and text of each file that `catalogue` was read from.
    provider_files: Arc<[(String, String)]>,
    stamp: Stamp,
}

/// A request with all that its verdicts depend on.
#[derive(Clone)]
pub struct VerifyInput<'a> {
    pub provider: Option<&'a Provider>,
    pub endpoint: &'a Endpoint,
    /// Where the sender believes that it sent the request.
    pub url: Option<String>,
    pub arrived: Option<Timestamp>,
}

impl<'a> VerifyInput<'a> {
    /// `url` is the one on record, which the endpoint's own public URL outranks.
    fn new(
        provider: Option<&'a Provider>,
        endpoint: &'a Endpoint,
        request: &Request,
        url: Option<&str>,
        arrived: Option<Timestamp>,
    ) -> Self {
        let configured = endpoint.public_url.as_ref().and_then(|url| url.parse::<Address>().ok());
        let url = match (configured, url) {
            (None, Some(url)) => Some(url.to_owned()),
            (None, None) if !provider.is_some_and(Provider::signs_url) => None,
            (configured, _) => signing::public_url(request, configured.as_ref()),
        };
        // The history keeps milliseconds, and a recheck must come to the same verdict.
        let arrived = arrived.and_then(|at| Timestamp::from_millisecond(at.as_millisecond()).ok());
        Self { provider, endpoint, url, arrived }
    }

    pub fn context(&self) -> signing::Context<'_> {
        signing::Context {
            keys: &self.endpoint.keys,
            url: self.url.as_deref(),
            arrived: self.arrived,
        }
    }

    pub fn read(&self, request: &Request) -> Reading {
        let secrets = &self.endpoint.keys.secrets;
        let judge = |provider| signing::judge(provider, request, &self.context());
        let judgement = self.provider.map(judge).unwrap_or_default();
        Reading {
            endpoint: self.endpoint.name.clone(),
            provider: self.provider.map(|provider| provider.id.clone()),
            has_secret: !secrets.is_empty(),
            key_proved_public: judgement.key_is_public && secrets.iter().any(Secret::is_public),
            judgement,
        }
    }
}

impl Config {
    fn secrets(&self) -> Vec<Secret> {
        let mut secrets = Vec::from_iter(redact::secrets_of(&self.saved_default_keys));
        for Endpoint { keys, forward, .. } in &self.endpoints {
            secrets.extend(redact::secrets_of(keys));
            if let Some(forward) = forward {
                secrets.extend(redact::secrets_in_url(&forward.to).chain(forward.secret.clone()));
            }
        }
        for target in &self.targets {
            let urls = [&target.url].into_iter().chain(target.paths.values());
            secrets.extend(target.all_keys().flat_map(redact::secrets_of));
            secrets.extend(urls.flat_map(|url| redact::secrets_in_url(url)));
            secrets.extend(redact::secrets_in_headers(&target.headers));
        }
        secrets
    }

    /// Whether an endpoint verifies with this secret, whatever this run's options say.
    pub(crate) fn is_saved_endpoints(&self, secret: &Secret) -> bool {
        let others = self.endpoints[1..].iter().map(|endpoint| &endpoint.keys);
        others.chain([&self.saved_default_keys]).any(|keys| keys.secrets.contains(secret))
    }

    pub(crate) fn is_current(&self, folders: &Folders) -> bool {
        folders.stamp() == self.stamp
    }

    pub fn default_endpoint(&self) -> &Endpoint {
        &self.endpoints[0]
    }

    /// Also by a former name, which its captures bear until they are rechecked.
    pub fn endpoint(&self, name: &str) -> Option<&Endpoint> {
        self.endpoint_named(name).or_else(|| self.endpoint_named(self.renamed.get(name)?))
    }

    fn endpoint_named(&self, name: &str) -> Option<&Endpoint> {
        self.endpoints.iter().find(|endpoint| same_name(&endpoint.name, name))
    }

    pub fn target(&self, name: &str) -> Option<&Target> {
        self.targets.iter().find(|target| same_name(&target.name, name))
    }

    pub(crate) fn known_endpoint(&self, name: &str) -> Result<&Endpoint> {
        let known = || self.endpoints.iter().map(|endpoint| &endpoint.name).join(", ");
        self.endpoint_named(name)
            .with_context(|| t!("endpoint-unknown", name = name, known = known()))
    }

    pub(crate) fn known_target(&self, name: &str) -> Result<&Target> {
        self.target(name).with_context(|| t!("target-not-saved", name = name))
    }

    pub(crate) fn known_provider(&self, id: &str) -> Result<&Provider> {
        let id = id.trim().to_lowercase();
        self.catalogue.get(&id).with_context(|| match &self.catalogue.suggest(&id)[..] {
            [] => t!("provider-unknown", id = &id),
            near => t!("provider-unknown-near", id = &id, meant = near.join(", ")),
        })
    }

    /// The endpoint whose path is the longest that `path` lies under.
    pub fn route(&self, path: &str) -> &Endpoint {
        let path = crate::model::origin_form(path);
        let takers =
            self.endpoints[1..].iter().filter(|endpoint| path_is_under(path, &endpoint.path));
        takers.max_by_key(|endpoint| endpoint.path.len()).unwrap_or(self.default_endpoint())
    }

    /// For a request that is not stored: the run's options if they say how to judge, else its path's endpoint.
    pub(crate) fn endpoint_for(&self, request: &Request) -> &Endpoint {
        if self.chosen { self.default_endpoint() } else { self.route(request.target()) }
    }

    /// A stored capture as its endpoint now sees it.
    pub fn input(&self, capture: &Capture) -> VerifyInput<'_> {
        let summary = &capture.summary;
        let endpoint = self.endpoint(&summary.endpoint).unwrap_or(self.default_endpoint());
        // The provider that it was judged by may have been chosen for one run.
        let is_overruled = self.chosen && endpoint.is_default() && endpoint.provider.is_some();
        let judged_by = summary.provider.as_ref().filter(|_| !is_overruled);
        let provider = judged_by.and_then(|id| self.catalogue.get(id));
        let provider = provider.or_else(|| self.provider_at(endpoint, &capture.request));
        let (url, arrived) = (capture.url.as_deref(), summary.arrived());
        let mut input = VerifyInput::new(provider, endpoint, &capture.request, url, arrived);
        input.url = input.url.or_else(|| signing::public_url(&capture.request, None));
        input
    }

    pub fn input_at<'a>(
        &'a self,
        endpoint: &'a Endpoint,
        request: &Request,
        url: Option<&str>,
        arrived: Option<Timestamp>,
    ) -> VerifyInput<'a> {
        VerifyInput::new(self.provider_at(endpoint, request), endpoint, request, url, arrived)
    }

    fn provider_at(&self, endpoint: &Endpoint, request: &Request) -> Option<&Provider> {
        match &endpoint.provider {
            Some(id) => self.catalogue.get(id),
            None => self.catalogue.detect(request),
        }
    }

    /// The endpoint that judges an import, and the name that it is filed under: the endpoint that the
    /// run's options name, or else the one that takes its path.
    pub(crate) fn importer(&self, request: &Request) -> (&Endpoint, &str) {
        let routed = self.route(request.target());
        self.named.as_deref().map_or((routed, &routed.name), |name| (self.default_endpoint(), name))
    }
}

pub(crate) fn same_name(one: &str, other: &str) -> bool {
    one == other || one.to_lowercase() == other.to_lowercase()
}
