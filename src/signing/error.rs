use std::fmt;

use super::text::MAX_CANONICAL_BYTES;
use crate::body::document::Malformed;
use crate::model::SignatureVerdict;
use crate::provider::Place;
use crate::t;
use crate::text::size;

/// Why there is no digest to compare. None of these holds a secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SignatureError {
    #[error("{}", t!("trouble-no-secret"))]
    NoSecret,
    #[error("{}", t!("trouble-unsigned"))]
    Unsigned,
    #[error("{}", t!("trouble-key-not-base64"))]
    KeyNotBase64,
    #[error("{}", t!("trouble-key-not-hex"))]
    KeyNotHex,
    #[error("{}", t!("trouble-key-empty"))]
    KeyEmpty,
    #[error("{}", t!("trouble-key-is-pem"))]
    KeyIsPem,
    #[error("{}", t!("trouble-key-is-public"))]
    KeyIsPublic,
    #[error("{}", t!("trouble-not-public-key", algorithm = .0))]
    NotPublicKey(String),
    #[error("{}", t!("trouble-not-private-key", algorithm = .0))]
    NotPrivateKey(String),
    #[error("{}", t!("trouble-no-param", name = .0))]
    NoParam(String),
    #[error("{}", t!("trouble-no-url"))]
    NoUrl,
    #[error("{}", t!("trouble-no-timestamp"))]
    NoTimestamp,
    #[error("{}", t!("trouble-absent", place = .0.phrase()))]
    Absent(Place),
    #[error("{}", t!("trouble-ambiguous", place = .0.phrase()))]
    Ambiguous(Place),
    /// With the place in words.
    #[error("{}", t!("trouble-refused", place = .0))]
    Refused(String),
    #[error("{}", t!("trouble-not-json"))]
    NotJson,
    #[error("{0}")]
    Malformed(Malformed),
    #[error("{}", t!("trouble-too-large", limit = size(MAX_CANONICAL_BYTES as u64)))]
    TooLarge,
    #[error("{}", t!("trouble-body-hash", place = .0.phrase()))]
    BodyHash(Place),
    #[error("{}", t!("trouble-not-token"))]
    NotToken,
    /// The one that the request names, and those that the provider uses.
    #[error("{}", t!("trouble-algorithm", named = .0, allowed = .1))]
    Algorithm(String, String),
    #[error("{}", t!("trouble-key-of-other-kind", named = .0))]
    KeyOfOtherKind(String),
    #[error("{}", t!("trouble-unknown-key", id = .0))]
    UnknownKey(String),
    #[error("{}", t!("trouble-no-claim", name = .0))]
    NoClaim(String),
    #[error("{0}")]
    Claim(Box<Claim>),
    #[error("{}", t!("trouble-not-root"))]
    NotRoot,
    #[error("{}", t!("trouble-no-arrival"))]
    NoArrival,
    #[error("{0}")]
    Chain(ChainFault),
    #[error("{}", t!("trouble-not-structured", place = .0.phrase()))]
    NotStructured(Place),
    #[error("{}", t!("trouble-component", component = .0))]
    Component(String),
    #[error("{}", t!("trouble-body-digest"))]
    BodyDigest,
}

/// A claim of a rightly signed token that is not true of the request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    pub name: String,
    pub found: String,
    pub of: ClaimOf,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClaimOf {
    /// With what the body gives.
    Body(String),
    /// With the URL that was judged.
    Url(String),
    /// With the parameter's name.
    Param(String),
    Text(String),
}

impl fmt::Display for Claim {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (id, expected) = match &self.of {
            ClaimOf::Body(hash) => ("trouble-claim-body", hash),
            ClaimOf::Url(url) => ("trouble-claim-url", url),
            ClaimOf::Param(name) => ("trouble-claim-param", name),
            ClaimOf::Text(text) => ("trouble-claim-text", text),
        };
        out.write_str(&t!(id, name = &self.name, found = &self.found, expected = expected))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ChainFault {
    /// With the number of certificates that it needs.
    #[error("{}", t!("trouble-chain-shape", count = *.0))]
    Shape(usize),
    #[error("{}", t!("trouble-chain-root"))]
    OtherRoot,
    #[error("{}", t!("trouble-chain-dates"))]
    OutOfDate,
    #[error("{}", t!("trouble-chain-marker", oid = .0))]
    Unmarked(String),
}

impl SignatureError {
    /// What the request lacks makes it invalid. What the user has yet to give leaves it unchecked.
    pub fn verdict(&self) -> SignatureVerdict {
        match self {
            Self::NoTimestamp
            | Self::Absent(_)
            | Self::Ambiguous(_)
            | Self::Refused(_)
            | Self::NotJson
            | Self::Malformed(_)
            | Self::NotToken
            | Self::Algorithm(..)
            | Self::KeyOfOtherKind(_)
            | Self::UnknownKey(_)
            | Self::NoClaim(_)
            | Self::Claim(_)
            | Self::Chain(_)
            | Self::NotStructured(_)
            | Self::BodyDigest
            | Self::BodyHash(_) => SignatureVerdict::Invalid,
            _ => SignatureVerdict::Unchecked,
        }
    }
}
