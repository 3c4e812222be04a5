use super::text::MAX_CANONICAL_BYTES;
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
    #[error("{}", t!("trouble-too-large", limit = size(MAX_CANONICAL_BYTES as u64)))]
    TooLarge,
    #[error("{}", t!("trouble-body-hash", place = .0.phrase()))]
    BodyHash(Place),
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
            | Self::BodyHash(_) => SignatureVerdict::Invalid,
            _ => SignatureVerdict::Unchecked,
        }
    }
}
