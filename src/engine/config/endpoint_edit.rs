//! What a command or a dialog asks to change about an endpoint, and the endpoint that results.

use anyhow::{Context, Result};
use itertools::Itertools;
use strum::{EnumString, VariantArray, VariantNames};

use crate::config::Owner;
use crate::engine::Engine;
use crate::model::{Endpoint, Forward, Keys, ReplyRules};
use crate::t;

/// What is left out stays as it is.
#[derive(Clone, Debug, Default)]
pub struct EndpointEdit {
    /// A new endpoint with no name is named after its path.
    pub name: Option<String>,
    /// A new endpoint with no path takes `/NAME`.
    pub path: Option<String>,
    pub provider: Option<String>,
    pub public_url: Option<String>,
    pub forward: Option<Forward>,
    /// Turns [`Forward::all`] on, for the new forward or the present one.
    pub forward_all: bool,
    pub reply: Option<ReplyRules>,
    pub keys: Keys,
    /// The present secrets are still accepted, after the new ones.
    pub rotate: bool,
    /// Saved secrets that could not be read are given up.
    pub forget_unread: bool,
    /// Removed before the rest is applied.
    pub clear: Vec<EndpointPart>,
}

#[derive(Clone, Copy, Debug, EnumString, VariantArray, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum EndpointPart {
    Provider,
    Secrets,
    Params,
    PublicUrl,
    Forward,
    ForwardAll,
    Reply,
}

impl EndpointPart {
    pub(crate) fn is_secret(self) -> bool {
        matches!(self, Self::Secrets | Self::Params)
    }
}

impl Engine {
    /// Changes the endpoint with this name, or with `None` adds one.
    pub(crate) fn edit_endpoint(&self, name: Option<&str>, edit: EndpointEdit) -> Result<()> {
        let config = self.config();
        let base = match (name, &edit.name, &edit.path) {
            (Some(name), ..) => config.known_endpoint(name)?.clone(),
            (None, Some(name), _) => Endpoint { path: format!("/{name}"), ..Endpoint::default() },
            (None, None, path) => {
                let path = path.as_ref().with_context(|| t!("endpoint-needs-path"))?;
                Endpoint { name: config.name_for_path(path), ..Endpoint::default() }
            }
        };
        let forget_unread = edit.forget_unread;
        if !forget_unread && edit.clear.iter().any(|part| part.is_secret()) {
            config.check_read(Owner::Endpoint(base.name.clone()))?;
        }
        self.put_endpoint(name, edit.apply(base)?, forget_unread)
    }
}

impl EndpointEdit {
    fn apply(self, mut endpoint: Endpoint) -> Result<Endpoint> {
        for part in self.clear {
            match part {
                EndpointPart::Provider => endpoint.provider = None,
                EndpointPart::Secrets => endpoint.keys.secrets.clear(),
                EndpointPart::Params => endpoint.keys.params.clear(),
                EndpointPart::PublicUrl => endpoint.public_url = None,
                EndpointPart::Forward => endpoint.forward = None,
                EndpointPart::ForwardAll => {
                    endpoint.forward.iter_mut().for_each(|forward| forward.all = false)
                }
                EndpointPart::Reply => endpoint.reply = ReplyRules::default(),
            }
        }
        let mut keys = self.keys.or(&endpoint.keys);
        if self.rotate {
            keys.secrets.extend(endpoint.keys.secrets);
        }
        keys.secrets =
            keys.secrets.iter().unique_by(|secret| secret.expose()).cloned().collect_vec();
        let mut forward = self.forward.or(endpoint.forward);
        if self.forward_all {
            forward.as_mut().with_context(|| t!("endpoint-all-needs-forward"))?.all = true;
        }
        Ok(Endpoint {
            name: self.name.unwrap_or(endpoint.name),
            path: self.path.unwrap_or(endpoint.path),
            provider: self.provider.or(endpoint.provider),
            public_url: self.public_url.or(endpoint.public_url),
            forward,
            reply: self.reply.unwrap_or(endpoint.reply),
            keys,
        })
    }
}
