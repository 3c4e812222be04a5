//! Signatures that describe themselves: they name their algorithm and key, and hold their time.

use std::collections::BTreeMap;

use super::Algorithm;
use crate::body::FieldPath;
use crate::provider::{List, Part, Piece, Template};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Envelope {
    /// A request chooses among these, and only one that suits the user's key.
    pub algorithms: Vec<Algorithm>,
    pub format: Format,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Format {
    /// RFC 7515, in its compact form.
    Jwt(Box<Jwt>),
    /// RFC 9421.
    Message,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Jwt {
    /// Each claim must equal one of its texts.
    pub claims: BTreeMap<String, List<Template>>,
    /// A request with no body may lack the claims that are made from it.
    pub bodiless: bool,
    /// JSON objects, from which a token is made for a request that has none.
    pub new_header: String,
    pub new_claims: String,
    /// Claims that are tokens under the same key.
    pub inner_tokens: Vec<FieldPath>,
    /// The payload that the token leaves out, then others that are accepted.
    pub detached: Vec<Template>,
    /// The member of the token's header that names headers, which stand before a detached body.
    pub listed_headers: Option<String>,
    /// The key is in `x5c`. The extension that each certificate below the root needs, leaf first.
    pub chain: Vec<Vec<u64>>,
    /// The claim with the time, in milliseconds, at which the chain must be in date.
    pub chain_time: Option<String>,
}

impl Jwt {
    /// The claims as one text, such as `iss=Acme sha256={body|sha256|hex}`. It is not what the
    /// key signs, but it says what a valid token vouches for, as any other scheme's text does.
    pub(in crate::provider) fn vouches_for(&self) -> Template {
        if let Some(payload) = self.detached.first() {
            return payload.clone();
        }
        let mut pieces = Vec::new();
        for (name, texts) in &self.claims {
            let space = if pieces.is_empty() { "" } else { " " };
            pieces.push(Piece::Literal(format!("{space}{name}=")));
            // The last is the one that always applies.
            pieces.extend(texts.last().into_iter().flat_map(|text| text.0.clone()));
        }
        Template(pieces)
    }

    pub(crate) fn binds_body(&self) -> bool {
        let claimed = self.claims.values().flat_map(|texts| texts.iter());
        claimed.chain(&self.detached).any(|text| text.has(&Part::Body))
    }
}

impl Algorithm {
    /// The names in tokens and JWKs (RFC 7518 and 8037).
    pub(crate) const JOSE: &[(&str, Self)] = &[
        ("HS256", Self::HmacSha256),
        ("HS384", Self::HmacSha384),
        ("HS512", Self::HmacSha512),
        ("RS256", Self::RsaSha256),
        ("RS384", Self::RsaSha384),
        ("RS512", Self::RsaSha512),
        ("PS512", Self::RsaPssSha512),
        ("ES256", Self::Es256),
        ("ES384", Self::Es384),
        ("ES512", Self::Es512),
        ("EdDSA", Self::Ed25519),
    ];

    /// The names in RFC 9421.
    pub(crate) const MESSAGE: &[(&str, Self)] = &[
        ("hmac-sha256", Self::HmacSha256),
        ("ed25519", Self::Ed25519),
        ("ecdsa-p256-sha256", Self::Es256),
        ("ecdsa-p384-sha384", Self::Es384),
        ("rsa-v1_5-sha256", Self::RsaSha256),
        ("rsa-pss-sha512", Self::RsaPssSha512),
    ];

    pub(crate) fn named(names: &[(&str, Self)], name: &str) -> Option<Self> {
        names.iter().find(|(own, _)| *own == name).map(|(_, algorithm)| *algorithm)
    }

    pub(crate) fn name_in(self, names: &[(&'static str, Self)]) -> Option<&'static str> {
        names.iter().find(|(_, own)| *own == self).map(|(name, _)| *name)
    }
}

impl Envelope {
    /// What this format calls each algorithm.
    pub(crate) fn names(&self) -> &'static [(&'static str, Algorithm)] {
        match self.format {
            Format::Jwt(_) => Algorithm::JOSE,
            Format::Message => Algorithm::MESSAGE,
        }
    }

    /// As in `HS256, HS512`.
    pub(crate) fn allowed(&self) -> String {
        let names = self.algorithms.iter().filter_map(|one| one.name_in(self.names()));
        Vec::from_iter(names).join(", ")
    }
}
