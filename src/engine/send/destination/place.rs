//! How a place is written: a saved target's name, a URL, or a target with its URL edited.

use anyhow::{Result, ensure};

use crate::engine::Config;
use crate::model::{Address, Endpoint, Target};
use crate::redact::{self, MASK};
use crate::t;

const MOVED: &str = " →";

impl Config {
    /// A target with its URL edited. It stays that target only while the origin is the same.
    pub(crate) fn moved_place(target: &str, url: &str) -> String {
        format!("{target}{MOVED} {url}")
    }

    /// The target and URL of a [moved place](Self::moved_place); any other is given whole.
    pub(crate) fn split_place(to: &str) -> (Option<&str>, &str) {
        let before_url = &to[..to.find("://").unwrap_or(to.len())];
        let Some(at) = before_url.rfind(MOVED) else { return (None, to) };
        let url = &to[at + MOVED.len()..];
        (Some(&to[..at]), url.strip_prefix(' ').unwrap_or(url))
    }

    /// The target has no name, secret, headers or certificate if the place is a plain URL.
    pub(crate) fn place(&self, to: &str) -> Result<Target> {
        let to = to.trim();
        if let Some(target) = self.target(to) {
            return Ok(target.clone());
        }
        let (name, url) = Self::split_place(to);
        let url = url.trim().to_owned();
        ensure!(!url.is_empty(), t!("target-none"));
        ensure!(url.contains("://"), t!("target-unknown", name = url.as_str()));
        ensure!(!url.contains(MASK), t!("send-url-masked"));
        if let Some(name) = name {
            let target = self.known_target(name)?;
            if has_origin(target, &url.parse()?) {
                // A URL that was typed is meant whole.
                return Ok(Target { url, paths: Default::default(), ..target.clone() });
            }
            let urls = [&target.url].into_iter().chain(target.paths.values());
            let own = Vec::from_iter(urls.flat_map(|url| redact::secrets_in_url(url)));
            let has_token = redact::secrets_in_url(&url).any(|token| own.contains(&token));
            ensure!(!has_token, t!("editor-token-elsewhere", name = name));
        }
        Ok(Target { url, ..Target::default() })
    }

    /// The [place](Self::place) with the path and keys that it has for this endpoint.
    pub(crate) fn place_for(&self, to: &str, endpoint: &Endpoint) -> Result<Target> {
        Ok(self.place(to)?.serving(self.served_as(endpoint)))
    }

    /// A run's options may have the default endpoint stand in for a saved one.
    pub(super) fn served_as<'a>(&'a self, endpoint: &'a Endpoint) -> &'a str {
        self.named.as_deref().filter(|_| endpoint.is_default()).unwrap_or(&endpoint.name)
    }

    /// A warning, where an edited URL has left its target's origin, and so its secret and headers.
    pub(crate) fn left_behind(&self, to: &str) -> Option<String> {
        let (name, url) = Self::split_place(to);
        let target = self.target(name?)?;
        let is_bare = !target.has_secret() && target.headers.is_empty() && target.ca_file.is_none();
        let own: Address = target.url.parse().ok()?;
        (!is_bare && !has_origin(target, &url.parse().ok()?))
            .then(|| t!("editor-left-target", name = &target.name, origin = own.origin()))
    }
}

fn has_origin(target: &Target, address: &Address) -> bool {
    target.url.parse::<Address>().is_ok_and(|own| own.origin() == address.origin())
}
