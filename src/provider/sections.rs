//! The parts of a provider file that are about neither the signature nor the event.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use humantime_serde::Serde;
use serde::{Deserialize, Deserializer};

use super::syntax::{as_text, words};
use super::{Algorithm, Condition, Encoding, Filter, List, Part, Place, Template};
use crate::t;

/// How the provider sends, and what it makes of the reply. `None` is a fact that is not known.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DeliveryRules {
    /// The methods that it sends with, where they are not POST, PUT or PATCH.
    pub methods: List<String>,
    pub success: Option<List<Statuses>>,
    /// The body of our own reply. Without `accepts`, every reply must have exactly this one.
    pub reply: Option<String>,
    /// A reply must fit one of these, if there are any.
    pub accepts: List<Condition>,
    /// A reply that fits one of these refuses the request on purpose, whatever its status.
    pub refusal: List<Condition>,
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

/// A reply that is made from the request: to a dashboard's check of a URL, or to an event.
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
    pub headers: BTreeMap<String, Template>,
    #[serde(default)]
    pub body: Template,
    /// The key of the `hmac` filter, if it is not the scheme's.
    pub hmac_key: Option<Template>,
    /// With this, the `hmac` filter's key is the HMAC of this text under that key.
    pub hmac_label: Option<String>,
    /// The text that `{signature}` is of.
    pub signed: Option<Template>,
    /// Those of `{signature}`, if not the scheme's.
    pub algorithm: Option<Algorithm>,
    pub encoding: Option<Encoding>,
    /// The text that `{ciphertext}` holds.
    pub encrypts: Option<String>,
    /// The parameter that may stand in the reply.
    pub reveals: Option<String>,
    /// Where the request brings the secret for those that follow.
    pub delivers: Option<Place>,
}

impl Handshake {
    /// What goes into the reply.
    pub(crate) fn templates(&self) -> impl Iterator<Item = &Template> {
        self.header_templates().map(|(_, value)| value).chain([&self.body])
    }

    pub(crate) fn header_templates(&self) -> impl Iterator<Item = (&String, &Template)> {
        self.header.iter().map(|(name, value)| (name, value)).chain(&self.headers)
    }

    /// What goes into the reply, and into its signature.
    pub(crate) fn all_templates(&self) -> impl Iterator<Item = &Template> {
        self.templates().chain(&self.signed)
    }

    pub(crate) fn has_hmac(&self) -> bool {
        self.templates().any(|template| template.has_filter(Filter::Hmac))
    }

    /// Whether all that a sender can put into its signed text is a token, and so needs no proof.
    pub(crate) fn signs_token(&self) -> bool {
        let is_harmless = |(part, _): (&Part, _)| match part {
            Part::Field(place) => self.when.requires_token(place),
            _ => part.is_confidential() || *part == Part::Url,
        };
        let Some(signed) = &self.signed else { return false };
        signed.places().next().is_some() && signed.parts().all(is_harmless)
    }
}

/// A payload in AES.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Encrypted {
    #[serde(default = "usual_cipher")]
    pub cipher: Cipher,
    /// The first with a value counts. In GCM it ends in the tag.
    pub ciphertext: List<Place>,
    /// Base64, if it is left out.
    pub encoding: Option<Encoding>,
    #[serde(deserialize_with = "template_or_parameter")]
    pub key: Template,
    pub nonce: Option<Place>,
    pub associated_data: Option<Place>,
    /// Its first 16 bytes count. Without one, CBC's is the start of the ciphertext.
    pub iv: Option<Template>,
    /// The text is padded to a multiple of this, if not of 16.
    pub padding: Option<u8>,
    /// The text stands after 16 random bytes and its length, and before the receiver's id. This is
    /// the parameter with that id, for a new event.
    pub frame: Option<String>,
}

fn usual_cipher() -> Cipher {
    Cipher::Gcm
}

fn template_or_parameter<'de, D: Deserializer<'de>>(from: D) -> Result<Template, D::Error> {
    let text = String::deserialize(from)?;
    let text = if text.contains('{') { text } else { format!("{{param:{text}}}") };
    text.parse().map_err(serde::de::Error::custom)
}

impl Encrypted {
    /// Whether `place` is the ciphertext's, lies in its plain text, or takes it in.
    pub(crate) fn holds(&self, place: &Place) -> bool {
        let Some(path) = place.path() else { return false };
        let mut own = self.ciphertext.iter().filter_map(Place::path);
        own.any(|own| path.0.starts_with(&own.0) || own.0.starts_with(&path.0))
    }

    /// Whether this reply is made from the request with its payload decrypted.
    pub(crate) fn is_opened_for(&self, reply: &Handshake) -> bool {
        let tested = reply.when.iter().flat_map(Condition::places);
        let mut places = tested.chain(reply.all_templates().flat_map(Template::places));
        // In GCM files, the ciphertext's own place has always meant the ciphertext.
        places.any(|place| {
            self.holds(place) && (self.cipher != Cipher::Gcm || !self.ciphertext.contains(place))
        })
    }

    pub(super) fn check(&self) -> Result<()> {
        let has_nonce = self.cipher != Cipher::Gcm || self.nonce.is_some();
        ensure!(has_nonce, t!("file-lacks-key", key = "nonce"));
        let mut parts = [&self.key].into_iter().chain(&self.iv).flat_map(Template::parts);
        ensure!(parts.all(|(part, _)| part.is_confidential()), t!("file-cipher-key"));
        let is_whole_blocks = self.padding.is_none_or(|size| size > 0 && size.is_multiple_of(16));
        ensure!(is_whole_blocks, t!("file-cipher-padding"));
        Ok(())
    }
}

words! {
    Cipher {
        Gcm = "aes-256-gcm",
        Cbc = "aes-256-cbc",
        Ecb = "aes-256-ecb",
    }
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
