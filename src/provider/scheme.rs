//! One way of signing, complete. [`super::SchemeSpec`] is how a file writes it.

mod envelope;

use std::time::Duration;

pub use self::envelope::{Envelope, Format, Jwt};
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
        /// A plain hash, of a text that holds the secret. So are the next seven.
        Md5 = "md5",
        Sha1 = "sha1",
        Sha256 = "sha256",
        Sha384 = "sha384",
        Sha512 = "sha512",
        Sha3_256 = "sha3-256",
        Keccak256 = "keccak256",
        Ripemd160 = "ripemd160",
        /// The request carries the secret itself.
        Token = "token",
        /// How a file names a token in HTTP's own form. A [`Scheme`] has `Token` for these two.
        Basic = "basic",
        Bearer = "bearer",
        /// The provider signs nothing, so no request is ever valid.
        Unsigned = "none",
        Ed25519 = "ed25519",
        /// Ed25519 over the SHA-256 of the text.
        Ed25519Sha256 = "ed25519-sha256",
        EcdsaP256 = "ecdsa-p256-sha256",
        EcdsaP256Sha1 = "ecdsa-p256-sha1",
        /// ECDSA with `r` and `s` side by side, not in DER. So are the next two.
        Es256 = "es256",
        Es384 = "es384",
        Es512 = "es512",
        RsaSha256 = "rsa-sha256",
        RsaSha384 = "rsa-sha384",
        RsaSha512 = "rsa-sha512",
        RsaPssSha512 = "rsa-pss-sha512",
        /// Verified, but never used to sign.
        RsaSha1 = "rsa-sha1",
    }
}

impl Algorithm {
    pub(crate) fn is_plain_hash(self) -> bool {
        use Algorithm::*;
        matches!(self, Md5 | Sha1 | Sha256 | Sha384 | Sha512 | Sha3_256 | Keccak256 | Ripemd160)
    }

    pub(crate) fn is_ed25519(self) -> bool {
        matches!(self, Self::Ed25519 | Self::Ed25519Sha256)
    }

    pub(crate) fn is_ecdsa(self) -> bool {
        use Algorithm::*;
        matches!(self, EcdsaP256 | EcdsaP256Sha1 | Es256 | Es384 | Es512)
    }

    pub(crate) fn is_rsa(self) -> bool {
        use Algorithm::*;
        matches!(self, RsaSha256 | RsaSha384 | RsaSha512 | RsaPssSha512 | RsaSha1)
    }

    /// Whether the request carries the secret itself.
    pub(crate) fn is_token(self) -> bool {
        matches!(self, Self::Token | Self::Basic | Self::Bearer)
    }

    /// Whether a private key signs and a public one verifies.
    pub(crate) fn uses_key_pair(self) -> bool {
        self.is_ed25519() || self.is_ecdsa() || self.is_rsa()
    }

    /// As people write it: `HMAC-SHA256`.
    pub fn label(self) -> String {
        match self {
            Self::Token => crate::t!("algorithm-token"),
            Self::Basic => "HTTP Basic".to_owned(),
            Self::Bearer => "HTTP Bearer".to_owned(),
            Self::Unsigned => crate::t!("algorithm-none"),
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
        /// The 20 bytes of the text's SHA-1.
        Sha1 = "sha1",
        /// The text in Unicode's form NFKD.
        Nfkd = "nfkd",
        /// For key pairs only, as are the next two.
        Base64Pem = "base64-pem",
        Jwk = "jwk",
        Jwks = "jwks",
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
        /// Base64, then percent-encoded.
        PercentBase64 = "percent-base64",
        /// As it is, for a token.
        Text = "text",
    }
}

words! {
    TimeFormat {
        Seconds = "seconds",
        Milliseconds = "milliseconds",
        Rfc3339 = "rfc3339",
        /// ISO 8601 with no zone, in UTC.
        DateTime = "datetime",
        /// `Thu, 04 Jan 2024 18:05:25 GMT`
        HttpDate = "http-date",
        /// Each request's own number says which, by its size.
        SecondsOrMilliseconds = "seconds-or-milliseconds",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scheme {
    /// For a variant or a companion: when it applies.
    pub when: List<Condition>,
    /// With an envelope: the first of its algorithms.
    pub algorithm: Algorithm,
    pub envelope: Option<Envelope>,
    pub key: KeyFormat,
    /// Dropped from the secret, if it is there, before `key` applies.
    pub key_prefix: String,
    /// What marks the private key of a pair.
    pub private_key_prefix: String,
    /// What is signed, or what an envelope vouches for. Empty for a token.
    pub signed: Template,
    /// Other texts whose signatures the provider's own code accepts.
    pub also_accepts: Vec<Template>,
    /// A signature at any of these may match. A new one goes to the first. Empty if unsigned.
    pub signature: Vec<Place>,
    /// What stands before each signature, such as `v1=`.
    pub prefix: String,
    pub prefix_optional: bool,
    pub prefix_any_case: bool,
    /// This parameter's value stands before the prefix, and says whose signature it is.
    pub prefix_param: Option<String>,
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entries {
    /// Written whole, and read by its first character.
    pub separator: String,
    /// Read as a separator too, and never written. May be empty.
    pub also_separator: String,
    /// Spaces around an entry do not count.
    pub trim: bool,
    /// Nor do spaces around its `=`, or the letter case of its label.
    pub loose_labels: bool,
    /// The list is the timestamp, then one signature, and nothing else.
    pub ordered: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SignedTime {
    pub place: TimePlace,
    pub format: TimeFormat,
    /// `None` where the provider is not known to state one.
    pub stated_tolerance: Option<Duration>,
    /// An unsigned repeat, renewed with it.
    pub copy: Option<Place>,
    /// A new JSON field for it is a string, not a number.
    pub quoted: bool,
    /// The time is this claim of the token at its place.
    pub claim: Option<String>,
    /// The signature says when it expires, and a new one lasts this long.
    pub lifetime: Option<Duration>,
}

impl SignedTime {
    /// The provider's, or else Hookloupe's own.
    pub fn tolerance(&self) -> Duration {
        self.stated_tolerance.unwrap_or(USUAL_TOLERANCE)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TimePlace {
    At(Place),
    /// The entry of the signature's list that starts so, such as `t=`. With no label, the first.
    Entry(String),
}

impl Scheme {
    pub fn algorithms(&self) -> &[Algorithm] {
        self.envelope.as_ref().map_or(std::slice::from_ref(&self.algorithm), |own| &own.algorithms)
    }

    /// Whether it takes shared secrets and key pairs alike.
    pub(crate) fn is_mixed(&self) -> bool {
        self.algorithms().iter().any(|one| one.uses_key_pair() != self.algorithm.uses_key_pair())
    }

    pub fn jwt(&self) -> Option<&Jwt> {
        match &self.envelope.as_ref()?.format {
            Format::Jwt(rules) => Some(rules),
            Format::Message => None,
        }
    }

    /// Whether the event is the payload of a token in the body.
    pub fn is_wrapped(&self) -> bool {
        self.jwt().is_some() && self.signature.iter().any(Place::is_in_body)
    }

    /// Whether what a request carries would vouch for any other body: the secret itself, or a
    /// token that binds none.
    pub fn carries_credential(&self) -> bool {
        let is_fixed = self.algorithm.is_plain_hash()
            && self.signed.has_secret()
            && self.signed.parts().all(|(part, _)| part.is_confidential());
        self.algorithm == Algorithm::Token
            || is_fixed
            || self.jwt().is_some_and(|rules| !rules.binds_body() && !self.is_wrapped())
    }

    /// As in `HMAC-SHA256`, or `JWT (HS256, HS512)`.
    pub fn label(&self) -> String {
        match &self.envelope {
            Some(own) if self.jwt().is_some() => format!("JWT ({})", own.allowed()),
            Some(own) => format!("RFC 9421 ({})", own.allowed()),
            None => self.algorithm.label(),
        }
    }

    pub fn is_unsigned(&self) -> bool {
        self.algorithm == Algorithm::Unsigned
    }

    /// The signed text, then those that are also accepted.
    pub(crate) fn templates(&self) -> impl Iterator<Item = &Template> {
        [&self.signed].into_iter().chain(&self.also_accepts)
    }

    /// Whether its times are judged by Hookloupe's own tolerance, for want of the provider's.
    pub fn assumes_tolerance(&self) -> bool {
        self.timestamp
            .as_ref()
            .is_some_and(|rule| rule.stated_tolerance.or(rule.lifetime).is_none())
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
