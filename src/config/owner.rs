//! Whose a secret is.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Unread;
use crate::t;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Owner {
    Endpoint(String),
    Target(String),
}

impl Owner {
    /// The reverse of its `Display`.
    pub(super) fn parse(key: &str) -> Option<Self> {
        let endpoint = key.strip_prefix("endpoint/").map(|name| Self::Endpoint(name.into()));
        endpoint.or_else(|| key.strip_prefix("target/").map(|name| Self::Target(name.into())))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Endpoint(name) | Self::Target(name) => name,
        }
    }

    pub fn endpoint(&self) -> Option<&str> {
        matches!(self, Self::Endpoint(_)).then(|| self.name())
    }

    /// As a sentence names it.
    pub(crate) fn phrase(&self) -> String {
        match self {
            Self::Endpoint(name) => t!("secrets-of-endpoint", name = name),
            Self::Target(name) => t!("secrets-of-target", name = name),
        }
    }

    pub(super) fn is_same_kind(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }
}

impl fmt::Display for Owner {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Endpoint(name) => write!(out, "endpoint/{name}"),
            Self::Target(name) => write!(out, "target/{name}"),
        }
    }
}

/// These owners have saved secrets that are not at hand.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{} {}", self.fact(), t!("secrets-unread-anew"))]
pub struct SecretsUnread {
    pub owners: Vec<Owner>,
    pub cause: Unread,
}

impl SecretsUnread {
    /// The message without how to enter them anew.
    pub(crate) fn fact(&self) -> String {
        let owners = self.owners.iter().map(Owner::phrase).join(", ");
        t!("secrets-unread", owners = owners, cause = self.cause.to_string())
    }
}
