//! From the secret that a user gives to the key that a scheme uses.

use std::borrow::Cow;

use anyhow::{Result, anyhow};
use icu_normalizer::DecomposingNormalizer;
use subtle::ConstantTimeEq;

use super::SignatureError;
use super::digest::{self, decode, encode};
use super::hash::{Hash, Keying};
use super::pair::{self, PrivateKey, PublicKey};
pub use super::public::is_public;
use crate::model::{Keys, Request, Secret};
use crate::provider::{Algorithm, Encoding, Fields, Given, KeyFormat, Provider, Scheme, Template};
use crate::t;

/// Each try of a public key reads the whole text again, so a header cannot ask for more.
const MAX_PUBLIC_KEY_TRIES: usize = 16;

/// The bytes that `secret` stands for, once `prefix` is dropped.
pub fn derive<'a>(
    format: KeyFormat,
    prefix: &str,
    secret: &'a str,
) -> Result<Cow<'a, [u8]>, SignatureError> {
    let text = secret.strip_prefix(prefix).unwrap_or(secret);
    let bytes = text.as_bytes();
    if bytes.is_empty() {
        return Err(SignatureError::KeyEmpty);
    }
    Ok(match format {
        KeyFormat::Text | KeyFormat::Base64Pem | KeyFormat::Jwk | KeyFormat::Jwks => bytes.into(),
        KeyFormat::Base64 => {
            decode(Encoding::Base64, bytes).ok_or(SignatureError::KeyNotBase64)?.into()
        }
        KeyFormat::Hex => decode(Encoding::Hex, bytes).ok_or(SignatureError::KeyNotHex)?.into(),
        KeyFormat::Sha256 => digest::sha256(bytes).into(),
        KeyFormat::Html => without_entities(text).into_bytes().into(),
        KeyFormat::Sha1 => {
            Hash::Sha1.compute(Keying::Unkeyed, &[], &[bytes]).unwrap_or_default().into()
        }
        KeyFormat::Nfkd => {
            DecomposingNormalizer::new_nfkd().normalize(text).as_bytes().to_vec().into()
        }
    })
}

/// An endpoint or a target may also hold another provider's key, which must not pass for a secret.
fn shared<'a>(scheme: &Scheme, secret: &'a Secret) -> Result<Cow<'a, [u8]>, SignatureError> {
    if is_public(secret) {
        return Err(SignatureError::KeyIsPublic);
    }
    if secret.expose().starts_with("-----BEGIN") {
        return Err(SignatureError::KeyIsPem);
    }
    derive(scheme.key, &scheme.key_prefix, secret.expose())
}

/// WordPress's `wp_specialchars_decode`, which knows only these, and decodes `&amp;` last.
fn without_entities(text: &str) -> String {
    const ENTITIES: [(&str, &str); 7] = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#039;", "'"),
        ("&#39;", "'"),
        ("&#x27;", "'"),
        ("&amp;", "&"),
    ];
    ENTITIES.iter().fold(text.to_owned(), |text, (entity, letter)| text.replace(entity, letter))
}

/// What checks a signature.
pub enum VerifyingKey<'a> {
    Shared(Cow<'a, [u8]>),
    Public(PublicKey),
}

impl<'a> VerifyingKey<'a> {
    pub fn new(scheme: &Scheme, secret: &'a Secret) -> Result<Self, SignatureError> {
        if !scheme.algorithm.uses_key_pair() {
            return shared(scheme, secret).map(Self::Shared);
        }
        match PublicKey::read(scheme, scheme.algorithm, secret.expose()) {
            // If a public key passed for a private one, anyone could sign.
            Some(key) if !(key.is_from_private && is_public(secret)) => Ok(Self::Public(key)),
            _ => Err(SignatureError::NotPublicKey(scheme.algorithm.label())),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Shared(key) => key,
            Self::Public(key) => key.bytes(),
        }
    }

    /// Whether one of `received`, as written after its prefix, is the signature of `parts`.
    pub fn accepts(
        &self,
        scheme: &Scheme,
        parts: &[Cow<[u8]>],
        received: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> bool {
        let mut received = received.into_iter();
        let decoded = |text: &[u8]| decode(scheme.encoding, text);
        match self {
            Self::Public(key) => {
                let text = parts.concat();
                let signatures = received.filter_map(|one| decoded(one.as_ref()));
                signatures.take(MAX_PUBLIC_KEY_TRIES).any(|one| key.verifies(&text, &one))
            }
            Self::Shared(key) => {
                let Some(digest) = digest::compute(scheme.algorithm, key, parts) else {
                    return false;
                };
                // As text, a token would lose every byte that is not UTF-8.
                if scheme.compare_decoded || scheme.algorithm == Algorithm::Token {
                    let mut signatures = received.filter_map(|one| decoded(one.as_ref()));
                    return signatures.any(|one| one.ct_eq(&digest).into());
                }
                let expected = encode(scheme.encoding, &digest);
                received.any(|one| one.as_ref().ct_eq(expected.as_bytes()).into())
            }
        }
    }
}

/// What makes a signature.
pub(super) enum SigningKey<'a> {
    Shared(Cow<'a, [u8]>),
    Private(Box<PrivateKey>),
}

impl<'a> SigningKey<'a> {
    pub fn new(scheme: &Scheme, secret: &'a Secret) -> Result<Self, SignatureError> {
        if !scheme.algorithm.uses_key_pair() {
            return shared(scheme, secret).map(Self::Shared);
        }
        match PrivateKey::read(scheme, scheme.algorithm, secret.expose()) {
            Some(key) if !is_public(secret) => Ok(Self::Private(key.into())),
            _ => Err(SignatureError::NotPrivateKey(scheme.algorithm.label())),
        }
    }

    /// What `{key}` stands for; nothing for a private key.
    pub fn shared_bytes(&self) -> &[u8] {
        match self {
            Self::Shared(key) => key,
            Self::Private(_) => &[],
        }
    }

    /// The signature of `parts` as it is written, without its prefix.
    pub fn sign(&self, scheme: &Scheme, parts: &[Cow<[u8]>]) -> Result<String> {
        let signature = match self {
            Self::Shared(key) => digest::compute(scheme.algorithm, key, parts),
            Self::Private(key) => key.sign(&parts.concat()).ok(),
        };
        let cannot = || anyhow!(t!("sign-unsupported", algorithm = scheme.algorithm.label()));
        Ok(encode(scheme.encoding, &signature.ok_or_else(cannot)?))
    }
}

/// Names the first secret that `provider` cannot use, or the parameter that it lacks.
/// Having no secret is no error.
pub fn check_keys(provider: &Provider, keys: &Keys) -> Result<()> {
    if provider.scheme.is_unsigned() {
        return Ok(());
    }
    let blank = Request::default();
    for (position, secret) in keys.secrets.iter().enumerate() {
        let given = Given { keys: Some(keys), secret: Some(secret) };
        let mut scheme = provider.scheme_for(&Fields::new(&blank), given);
        if is_public(secret) && !scheme.algorithm.uses_key_pair() {
            scheme = provider.key_pair_scheme().unwrap_or(scheme);
        }
        VerifyingKey::new(scheme, secret).map_err(|cause| match keys.secrets.len() {
            1 => anyhow!(cause),
            _ => anyhow!(t!("trouble-in-secret", number = position + 1, cause = cause.to_string())),
        })?;
        let mut needed = scheme.templates().flat_map(Template::params);
        if let Some(name) = needed.find(|name| !keys.params.contains_key(*name)) {
            return Err(SignatureError::NoParam(name.to_owned()).into());
        }
    }
    Ok(())
}

/// Whether `secret` may be either half of a key pair. One that verifies is then no key to sign with.
pub(crate) fn may_be_public(provider: &Provider, secret: &Secret) -> bool {
    pair::is_ambiguous(&provider.scheme, secret.expose())
}

/// Whether `secret` can only be the private key of a pair.
pub(crate) fn is_private(provider: &Provider, secret: &Secret) -> bool {
    provider.key_pair_scheme().is_some_and(|scheme| {
        !is_public(secret)
            && !pair::is_ambiguous(scheme, secret.expose())
            && PrivateKey::read(scheme, scheme.algorithm, secret.expose()).is_some()
    })
}

/// The public key that goes with a private one, written as the provider writes its own.
pub fn public_half(provider: &Provider, private: &Secret) -> Option<String> {
    let scheme = provider.key_pair_scheme()?;
    PrivateKey::read(scheme, scheme.algorithm, private.expose())?.public_text(scheme).ok()
}

/// A secret made up for tests.
#[derive(Clone, Debug)]
pub struct NewKeys {
    /// It signs, and also verifies.
    pub secret: Secret,
    /// For a key pair: what the handler is given in place of the provider's key.
    pub public: Option<String>,
}

/// A key pair if the provider can use one, and else a shared secret of its kind.
pub fn generate_keys(provider: &Provider) -> Result<NewKeys> {
    generate_for(provider.key_pair_scheme().unwrap_or(&provider.scheme))
}

/// A random secret that this scheme can sign with.
pub fn generate_for(scheme: &Scheme) -> Result<NewKeys> {
    if !scheme.algorithm.uses_key_pair() {
        let encoding =
            if scheme.key == KeyFormat::Base64 { Encoding::Base64 } else { Encoding::Hex };
        let mut bytes = rand::random::<[u8; 32]>();
        if scheme.algorithm == Algorithm::Token && scheme.key != KeyFormat::Text {
            // The decoded token goes into a header.
            bytes = bytes.map(|byte| b'a' + byte % 26);
        }
        let tail = encode(encoding, &bytes);
        let is_basic = scheme.algorithm == Algorithm::Token && scheme.encoding == Encoding::Base64;
        let start = if is_basic { "hookloupe:" } else { &scheme.key_prefix };
        return Ok(NewKeys { secret: Secret::new(start.to_owned() + &tail), public: None });
    }
    let private = pair::generate(scheme)?;
    let public = PrivateKey::read(scheme, scheme.algorithm, &private)
        .map(|key| key.public_text(scheme))
        .transpose()?;
    Ok(NewKeys { secret: Secret::new(private), public })
}
