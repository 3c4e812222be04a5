//! One way of signing, complete. [`super::SchemeSpec`] is how a file writes it.

use std::time::Duration;

use super::syntax::{List, words};
use super::{Condition, Part, Place, Template};

const USUAL_TOLERANCE: Duration = Duration::from_secs(300);

words! {
    Algorithm {
        HmacSha256 = "hmac-sha256",
        HmacSha1 = "hmac-sha1",
        HmacSha384 = "hmac-sha384",
        HmacSha512 = "hmac-sha512",
        HmacMd5 = "hmac-md5",
        /// A plain hash, of a text that holds the secret. So are the next three.
        Md5 = "md5",
        Sha1 = "sha1",
        Sha256 = "sha256",
        Sha512 = "sha512",
        /// The request carries the secret itself.
        Token = "token",
        Ed25519 = "ed25519",
        /// Ed25519 over the SHA-256 of the text.
        Ed25519Sha256 = "ed25519-sha256",
        EcdsaP256 = "ecdsa-p256-sha256",
        RsaSha256 = "rsa-sha256",
        /// Verified, but never used to sign.
        RsaSha1 = "rsa-sha1",
    }
}

impl Algorithm {
    pub(crate) fn is_plain_hash(self) -> bool {
        matches!(self, Self::Md5 | Self::Sha1 | Self::Sha256 | Self::Sha512)
    }

    pub(crate) fn is_ed25519(self) -> bool {
        matches!(self, Self::Ed25519 | Self::Ed25519Sha256)
    }

    /// Whether a private key signs and a public one verifies.
    pub(crate) fn uses_key_pair(self) -> bool {
        self.is_ed25519() || matches!(self, Self::EcdsaP256 | Self::RsaSha256 | Self::RsaSha1)
    }

    /// As people write it: `HMAC-SHA256`.
    pub fn label(self) -> String {
        match self {
            Self::Token => crate::t!("algorithm-token"),
            _ => self.to_string().to_uppercase().replace("ED25519", "Ed25519"),
        }
    }
}

words! {
    /// How a secret becomes a key. Of a key pair: how the provider shows the public key.
    KeyFormat {
        Text = "text",
        Base64 = "base64",
        Hex = "hex",
        /// The 32 bytes of the text's SHA-256.
        Sha256 = "sha256",
        /// The text, with HTML's five entities turned back into characters.
        Html = "html",
    }
}

words! {
    /// How a signature is written.
    Encoding {
        Hex = "hex",
        UpperHex = "upper-hex",
        Base64 = "base64",
        /// Without padding.
        Base64Url = "base64url",
        /// As it is, for a token.
        Text = "text",
    }
}

words! {
    TimeFormat {
        Seconds = "seconds",
        Milliseconds = "milliseconds",
        Rfc3339 = "rfc3339",
        /// Each request's own number says which, by its size.
        SecondsOrMilliseconds = "seconds-or-milliseconds",
    }
}

#[derive(Clone, Debug)]
pub struct Scheme {
    /// For a variant or a companion: when it applies.
    pub when: List<Condition>,
    pub algorithm: Algorithm,
    pub key: KeyFormat,
    /// Dropped from the secret, if it is there, before `key` applies.
    pub key_prefix: String,
    /// What marks the private key of a pair.
    pub private_key_prefix: String,
    /// What is signed. Empty for a token.
    pub signed: Template,
    /// Other texts whose signatures the provider's own code accepts.
    pub also_accepts: Vec<Template>,
    /// A signature at any of these may match. A new one goes to the first.
    pub signature: Vec<Place>,
    /// What stands before each signature, such as `v1=`.
    pub prefix: String,
    pub prefix_optional: bool,
    pub encoding: Encoding,
    /// Compare the decoded bytes, not the text, so that `AB` equals `ab`.
    pub compare_decoded: bool,
    /// The signature is one entry of a list.
    pub entries: Option<Entries>,
    pub timestamp: Option<SignedTime>,
    /// Each of these items is signed on its own, and JSON places are read inside it.
    pub each: Option<Place>,
    /// Where the hex SHA-256 of a body that is not a form stands.
    pub body_hash: Option<Place>,
    /// A value that names the algorithm, written on signing.
    pub declares: Option<(Place, String)>,
    /// Requests that are invalid whatever they carry, such as one that names an unknown algorithm.
    pub refuses: List<Condition>,
    /// Further signatures, renewed where a request has them, and never trusted.
    pub companions: Vec<Scheme>,
}

#[derive(Clone, Debug)]
pub struct Entries {
    /// Written whole, and read by its first character.
    pub separator: String,
    /// Spaces around an entry do not count.
    pub trim: bool,
    /// Nor do spaces around its `=`, or the letter case of its label.
    pub loose_labels: bool,
    /// The list is the timestamp, then one signature, and nothing else.
    pub ordered: bool,
}

#[derive(Clone, Debug)]
pub struct SignedTime {
    pub place: TimePlace,
    pub format: TimeFormat,
    /// `None` where the provider is not known to state one.
    pub stated_tolerance: Option<Duration>,
    /// An unsigned repeat, renewed with it.
    pub copy: Option<Place>,
    /// A new JSON field for it is a string, not a number.
    pub quoted: bool,
}

impl SignedTime {
    /// The provider's, or else Hookloupe's own.
    pub fn tolerance(&self) -> Duration {
        self.stated_tolerance.unwrap_or(USUAL_TOLERANCE)
    }
}

#[derive(Clone, Debug)]
pub enum TimePlace {
    At(Place),
    /// The entry of the signature's list that starts so, such as `t=`.
    Entry(String),
}

impl Scheme {
    /// The signed text, then those that are also accepted.
    pub(crate) fn templates(&self) -> impl Iterator<Item = &Template> {
        [&self.signed].into_iter().chain(&self.also_accepts)
    }

    /// Whether its times are judged by Hookloupe's own tolerance, for want of the provider's.
    pub fn assumes_tolerance(&self) -> bool {
        self.timestamp.as_ref().is_some_and(|rule| rule.stated_tolerance.is_none())
    }

    pub fn time_place(&self) -> Option<&Place> {
        match &self.timestamp.as_ref()?.place {
            TimePlace::At(place) => Some(place),
            TimePlace::Entry(_) => None,
        }
    }

    /// Whether a change to the value at `place` breaks the signature.
    pub(crate) fn covers(&self, place: &Place) -> bool {
        self.signed.parts().any(|(part, _)| match part {
            Part::Timestamp => self.time_place() == Some(place),
            _ => part.covers(place),
        })
    }

    /// Every place that it reads.
    pub(super) fn places(&self) -> impl Iterator<Item = &Place> {
        let tested = self.when.iter().flat_map(Condition::places);
        let signed = self.signed.places().chain(&self.signature).chain(self.time_place());
        // A batch's other places are read inside each item.
        let signed = self.each.is_none().then_some(signed).into_iter().flatten();
        tested.chain(signed).chain(&self.each)
    }
}
