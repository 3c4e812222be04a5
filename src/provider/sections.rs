//! The parts of a provider file that are about neither the signature nor the event.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Result, anyhow};
use humantime_serde::Serde;
use serde::{Deserialize, Deserializer};

use super::syntax::{as_text, words};
use super::{Condition, List, Place, Template};
use crate::t;

/// How the provider sends, and what it makes of the reply. `None` is a fact that is not known.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DeliveryRules {
    /// The methods that it sends with, where they are not POST, PUT or PATCH.
    pub methods: List<String>,
    pub success: Option<List<Statuses>>,
    /// The exact body that a reply must have.
    pub reply: Option<String>,
    /// Every reply needs a `Content-Type`. Any counts, and our own replies have this one.
    pub reply_type: Option<String>,
    /// Failures that are not retried.
    pub final_failure: List<Statuses>,
    #[serde(with = "humantime_serde")]
    pub connect_timeout: Option<Duration>,
    #[serde(with = "humantime_serde")]
    pub timeout: Option<Duration>,
    /// The wait before each further attempt; empty if it never retries.
    #[serde(deserialize_with = "durations")]
    pub retries: Option<Vec<Duration>>,
    /// It delivers only to public HTTPS URLs.
    pub public_https: bool,
}

fn durations<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Vec<Duration>>, D::Error> {
    let gaps = Vec::<Serde<Duration>>::deserialize(from)?;
    Ok(Some(gaps.into_iter().map(Serde::into_inner).collect()))
}

/// `200`, `2xx` or `200-302`.
#[derive(Clone, Debug)]
pub struct Statuses(pub RangeInclusive<u16>);

as_text!(Statuses);

impl List<Statuses> {
    pub(crate) fn include(&self, status: u16) -> bool {
        self.iter().any(|statuses| statuses.0.contains(&status))
    }
}

impl FromStr for Statuses {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        let status = |text: &str, any| {
            let number = text.trim().replace(['x', 'X'], any).parse().ok();
            number.filter(|status| (200..600).contains(status))
        };
        let range = status(first, "0").zip(status(last, "9")).filter(|(first, last)| first <= last);
        let (first, last) = range.ok_or_else(|| anyhow!(t!("file-bad-status", status = text)))?;
        Ok(Self(first..=last))
    }
}

impl fmt::Display for Statuses {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (*self.0.start(), *self.0.end()) {
            (first, last) if first == last => write!(out, "{first}"),
            (first, last) if first % 100 == 0 && last == first + 99 => {
                write!(out, "{}xx", first / 100)
            }
            (first, last) => write!(out, "{first}-{last}"),
        }
    }
}

words! {
    /// Which requests a handshake answers.
    Audience {
        Any = "any",
        /// Those whose signature is invalid or missing.
        Refused = "refused",
        /// Those whose signature is valid, or cannot be checked yet.
        Unrefused = "unrefused",
    }
}

/// A reply that the provider's dashboard wants before it accepts a URL.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Handshake {
    /// With none, it applies to every request.
    #[serde(default)]
    pub when: List<Condition>,
    pub answers: Option<Audience>,
    /// The provider signs these requests wrongly on purpose, to see them refused.
    #[serde(default)]
    pub probe: bool,
    /// A place that must hold the value of this parameter.
    pub token: Option<(Place, String)>,
    pub status: Option<Statuses>,
    pub header: Option<(String, Template)>,
    #[serde(default)]
    pub body: Template,
    /// The key of the `hmac` filter, if it is not the scheme's.
    pub hmac_key: Option<Template>,
    /// With this, the `hmac` filter's key is the HMAC of this text under that key.
    pub hmac_label: Option<String>,
}

impl Handshake {
    /// What goes into the reply.
    pub(crate) fn templates(&self) -> impl Iterator<Item = &Template> {
        self.header.iter().map(|(_, value)| value).chain([&self.body])
    }
}

/// A payload in AES-256-GCM.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Encrypted {
    /// Base64, ending in the tag.
    pub ciphertext: Place,
    pub nonce: Place,
    pub associated_data: Place,
    /// The parameter that holds the key.
    pub key: String,
}

words! {
    /// What an audit would fail, but the provider's own library does.
    Lapse {
        AcceptsStale = "accepts-stale",
        AcceptsFuture = "accepts-future",
        AcceptsBadTimestamp = "accepts-bad-timestamp",
        RefusesUnknownType = "refuses-unknown-type",
        ReprintsBody = "reprints-body",
        DropsEmptyValues = "drops-empty-values",
    }
}

words! {
    /// How well a scheme is known.
    Source {
        /// Its verdicts were compared with those of the provider's own code.
        Sdk = "sdk",
        Docs = "docs",
        SecondHand = "second-hand",
    }
}
