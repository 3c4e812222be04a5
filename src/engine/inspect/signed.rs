//! What was signed and how, in words that hold no secret.

use super::Inspection;
use crate::diagnosis::{expected_prefix, masked};
use crate::provider::{Encoding, KeyFormat, Provider};
use crate::signing::{Evidence, key};
use crate::t;

pub struct Signed {
    /// The signed text, the digests and what the signature covers.
    pub evidence: Evidence,
    /// The algorithm and the encoding.
    pub method: String,
    /// Which secret was used, and how it became the key.
    pub key: Option<String>,
    /// Why no digest could be compared.
    pub obstacle: Option<String>,
    /// What a token says of itself, and what the provider's file says about its scheme.
    pub note: Option<String>,
}

impl Inspection<'_> {
    /// `None` without a provider.
    pub fn signed(&self) -> Option<Signed> {
        let provider = self.input.provider?;
        let evidence = self.evidence()?;
        let algorithm = evidence.scheme.algorithm.label();
        let method = match evidence.scheme.encoding {
            _ if evidence.scheme.is_unsigned() => algorithm,
            _ if evidence.scheme.jwt().is_some() => format!("JWT, {algorithm}"),
            _ if evidence.scheme.envelope.is_some() => format!("RFC 9421, {algorithm}"),
            Encoding::Text => algorithm,
            encoding => format!("{algorithm}, {encoding}"),
        };
        Some(Signed {
            method,
            key: self.describe_key(provider, &evidence),
            obstacle: self.obstacle(provider, &evidence),
            note: note(provider, &evidence),
            evidence,
        })
    }

    fn describe_key(&self, provider: &Provider, evidence: &Evidence) -> Option<String> {
        let (scheme, secrets) = (&evidence.scheme, &self.input.endpoint.keys.secrets);
        let position = evidence.secret?;
        let secret = secrets.get(position)?;
        let mut words = t!("signature-key-public");
        if !scheme.algorithm.uses_key_pair() {
            // The obstacle says why a key cannot be made.
            let bytes = key::derive(scheme.key, &scheme.key_prefix, secret.expose()).ok()?.len();
            let made = match scheme.key {
                KeyFormat::Text | KeyFormat::Html if bytes == secret.expose().len() => {
                    "signature-key-whole"
                }
                KeyFormat::Base64 => "signature-key-base64",
                KeyFormat::Hex => "signature-key-hex",
                KeyFormat::Sha256 => "signature-key-hashed",
                KeyFormat::Sha1 => "signature-key-sha1",
                _ => "signature-key-text",
            };
            let shown = masked(secret, expected_prefix(provider, scheme));
            words = format!("{shown} {}", t!(made, bytes = bytes));
        }
        Some(match secrets.len() {
            1 => words,
            count => t!("signature-key-of", key = words, number = position + 1, count = count),
        })
    }
}

fn note(provider: &Provider, evidence: &Evidence) -> Option<String> {
    let contents = evidence.contents.as_ref().map(|text| t!("signature-contents", contents = text));
    contents
        .into_iter()
        .chain(provider.note.clone())
        .reduce(|first, next| format!("{first}\n{next}"))
}
