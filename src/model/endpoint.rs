//! What the user sets up: where requests come in, and where they are sent.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Keys, Secret};

/// The endpoint that takes every request which no other's path matches.
pub const DEFAULT_ENDPOINT: &str = "default";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Endpoint {
    pub name: String,
    /// It takes this path and those below it. Empty for the default endpoint.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub path: String,
    /// `None` detects the provider of each request.
    pub provider: Option<String>,
    /// The URL registered with the provider, for schemes that sign it.
    pub public_url: Option<String>,
    pub forward: Option<Forward>,
    #[serde(default, skip_serializing_if = "ReplyRules::is_default")]
    pub reply: ReplyRules,
    #[serde(skip)]
    pub keys: Keys,
}

impl Endpoint {
    pub(crate) fn is_default(&self) -> bool {
        self.name == DEFAULT_ENDPOINT
    }

    /// Everything about it that bears on which requests it takes and on their verdicts.
    pub(crate) fn judging_parts(&self) -> impl Iterator<Item = &str> {
        let texts =
            [&self.provider, &self.public_url].map(|text| text.as_deref().unwrap_or_default());
        let params = self.keys.params.iter().flat_map(|(name, value)| [name, value.expose()]);
        [self.path.as_str()]
            .into_iter()
            .chain(texts)
            .chain(self.keys.secrets.iter().map(Secret::expose))
            .chain(params)
    }
}

/// Whether `path` is `base` or lies below it. A query and a final slash make no difference.
pub fn path_is_under(path: &str, base: &str) -> bool {
    let rest = path.strip_prefix(base.trim_end_matches('/'));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?']))
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Forward {
    /// A URL, or a saved target's name.
    pub to: String,
    /// Sign valid, fresh requests again with the target's secret.
    #[serde(default)]
    pub resign: bool,
    /// Pass on also what cannot be a webhook.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub all: bool,
    /// For one run: the secret to do that with.
    #[serde(skip)]
    pub secret: Option<Secret>,
}

/// How an endpoint answers. With none set: what the provider counts as success.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReplyRules {
    /// Refuse what is not valid and fresh, as a real handler would.
    pub strict: bool,
    /// Answer 500 to this many deliveries of each event.
    pub fail_first: u32,
    pub status: Option<u16>,
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
    #[serde(with = "humantime_serde")]
    pub delay: Option<Duration>,
}

impl ReplyRules {
    pub(crate) fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// A saved place to send to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    pub name: String,
    pub url: String,
    /// A PEM file with a certificate authority to trust beside the system's.
    pub ca_file: Option<PathBuf>,
    #[serde(skip)]
    pub keys: Keys,
    /// Added to every request. The values are kept as secrets.
    #[serde(skip)]
    pub headers: Vec<(String, Secret)>,
    /// By endpoint: the path below `url` that takes its events.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub paths: BTreeMap<String, String>,
    /// By endpoint: what signs its events here, over `keys`.
    #[serde(skip)]
    pub endpoint_keys: BTreeMap<String, Keys>,
}

impl Target {
    /// The target as one endpoint's events meet it.
    pub(crate) fn serving(&self, endpoint: &str) -> Self {
        let path = self.paths.get(endpoint);
        let keys = self.endpoint_keys.get(endpoint);
        Self {
            url: path.map_or_else(|| self.url.clone(), |path| below(&self.url, path)),
            keys: keys.map_or_else(|| self.keys.clone(), |keys| keys.or(&self.keys)),
            paths: BTreeMap::new(),
            endpoint_keys: BTreeMap::new(),
            ..self.clone()
        }
    }

    /// The endpoints that have a path or keys of their own here.
    pub(crate) fn served(&self) -> impl Iterator<Item = &String> {
        self.paths.keys().merge(self.endpoint_keys.keys()).dedup()
    }

    pub(crate) fn all_keys(&self) -> impl Iterator<Item = &Keys> {
        [&self.keys].into_iter().chain(self.endpoint_keys.values())
    }

    pub(crate) fn has_secret(&self) -> bool {
        self.all_keys().any(|keys| !keys.secrets.is_empty())
    }

    /// Files each endpoint's path and keys under the name that `present` gives, or drops them.
    pub(crate) fn follow_endpoints(&mut self, present: impl Fn(&str) -> Option<String>) {
        rename_keys(&mut self.paths, &present);
        rename_keys(&mut self.endpoint_keys, &present);
    }
}

/// An entry that keeps its name outranks one that is renamed to it.
fn rename_keys<T>(map: &mut BTreeMap<String, T>, present: impl Fn(&str) -> Option<String>) {
    for (old, value) in std::mem::take(map) {
        if let Some(new) = present(&old).filter(|new| *new == old || !map.contains_key(new)) {
            map.insert(new, value);
        }
    }
}

/// `path` after the URL's own, with the queries of both.
fn below(url: &str, path: &str) -> String {
    let url = url.trim().split('#').next().unwrap_or_default();
    let [(base, own), (path, more)] =
        [url, path].map(|text| text.split_once('?').unwrap_or((text, "")));
    let query = [own, more].into_iter().filter(|query| !query.is_empty()).join("&");
    let mark = if query.is_empty() { "" } else { "?" };
    [base.trim_end_matches('/'), path, mark, &query].concat()
}
