//! From the secret that a user gives to the key that a scheme uses.

use std::borrow::Cow;

use anyhow::{Result, anyhow, ensure};
use icu_normalizer::DecomposingNormalizer;
use itertools::Itertools;
use subtle::ConstantTimeEq;

use super::SignatureError;
use super::digest::{self, decode, encode};
use super::envelope::chain;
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

/// Where a scheme takes both kinds of key, the secret's text alone says which it is. Else a request
/// could have a public key used as a shared secret, by naming an HMAC.
fn is_for(scheme: &Scheme, algorithm: Algorithm, secret: &Secret) -> bool {
    let is_of_pair = || is_public(secret) || secret.expose().contains("-----BEGIN");
    !scheme.is_mixed() || algorithm.uses_key_pair() == is_of_pair()
}

/// The key for the first of the scheme's algorithms that has one, or why the first has none.
fn first_usable<T>(
    scheme: &Scheme,
    secret: &Secret,
    key_for: impl Fn(Algorithm) -> Result<T, SignatureError>,
) -> Result<T, SignatureError> {
    let suited = scheme.algorithms().iter().filter(|one| is_for(scheme, **one, secret));
    let key = suited.map(|one| key_for(*one)).find_or_first(Result::is_ok);
    key.unwrap_or(Err(SignatureError::NoSecret))
}

/// Whether the user gives a root certificate, and each request brings its key.
fn has_chain(scheme: &Scheme) -> bool {
    scheme.jwt().is_some_and(|rules| !rules.chain.is_empty())
}

/// What checks a signature.
pub enum VerifyingKey<'a> {
    Shared(Cow<'a, [u8]>),
    Public(PublicKey),
}

impl<'a> VerifyingKey<'a> {
    pub fn new(scheme: &Scheme, secret: &'a Secret) -> Result<Self, SignatureError> {
        first_usable(scheme, secret, |algorithm| Self::of(scheme, algorithm, secret))
    }

    /// For one of the scheme's algorithms.
    pub(super) fn of(
        scheme: &Scheme,
        algorithm: Algorithm,
        secret: &'a Secret,
    ) -> Result<Self, SignatureError> {
        if has_chain(scheme) {
            let root = chain::root(secret.expose()).ok_or(SignatureError::NotRoot)?;
            let kinds = [
                Algorithm::Es256,
                Algorithm::Es384,
                Algorithm::Es512,
                Algorithm::RsaSha256,
                Algorithm::Ed25519,
            ];
            let key =
                kinds.into_iter().find_map(|kind| PublicKey::of(kind, vec![(None, root.clone())]));
            return key.map(Self::Public).ok_or(SignatureError::NotRoot);
        }
        if !is_for(scheme, algorithm, secret) {
            return Err(SignatureError::NotPublicKey(algorithm.label()));
        }
        if !algorithm.uses_key_pair() {
            return shared(scheme, secret).map(Self::Shared);
        }
        match PublicKey::read(scheme, algorithm, secret.expose()) {
            // If a public key passed for a private one, anyone could sign.
            Some(key) if !(key.is_from_private && is_public(secret)) => Ok(Self::Public(key)),
            _ => Err(SignatureError::NotPublicKey(scheme.label())),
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
    Shared(Algorithm, Cow<'a, [u8]>),
    Private(Box<PrivateKey>),
}

impl<'a> SigningKey<'a> {
    pub fn new(scheme: &Scheme, secret: &'a Secret) -> Result<Self, SignatureError> {
        first_usable(scheme, secret, |algorithm| Self::of(scheme, algorithm, secret))
    }

    /// For one of the scheme's algorithms.
    pub fn of(
        scheme: &Scheme,
        algorithm: Algorithm,
        secret: &'a Secret,
    ) -> Result<Self, SignatureError> {
        let unusable = || SignatureError::NotPrivateKey(scheme.label());
        if !is_for(scheme, algorithm, secret) {
            return Err(unusable());
        }
        if !algorithm.uses_key_pair() {
            return Ok(Self::Shared(algorithm, shared(scheme, secret)?));
        }
        match PrivateKey::read(scheme, algorithm, secret.expose()) {
            Some(key) if !is_public(secret) => Ok(Self::Private(key.into())),
            _ => Err(unusable()),
        }
    }

    pub fn algorithm(&self) -> Algorithm {
        match self {
            Self::Shared(algorithm, _) => *algorithm,
            Self::Private(key) => key.algorithm,
        }
    }

    /// What `{key}` stands for; nothing for a private key.
    pub fn shared_bytes(&self) -> &[u8] {
        match self {
            Self::Shared(_, key) => key,
            Self::Private(_) => &[],
        }
    }

    /// The signature of `parts` as it is written, without its prefix.
    pub fn sign(&self, scheme: &Scheme, parts: &[Cow<[u8]>]) -> Result<String> {
        let signature = match self {
            Self::Shared(algorithm, key) => digest::compute(*algorithm, key, parts),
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
        ensure!(
            keys.secrets.is_empty(),
            t!("trouble-needs-no-secret", provider = provider.short_name())
        );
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
        let mut needed =
            scheme.templates().flat_map(Template::params).chain(scheme.prefix_param.as_deref());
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
        !pair::is_ambiguous(scheme, secret.expose())
            && matches!(SigningKey::new(scheme, secret), Ok(SigningKey::Private(_)))
    })
}

/// The public key that goes with a private one, written as the provider writes its own.
pub fn public_half(provider: &Provider, private: &Secret) -> Option<String> {
    public_half_as(provider, private, None)
}

/// A form in which a handler may want a public key.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString, strum::Display, strum::VariantArray,
)]
#[strum(serialize_all = "UPPERCASE", ascii_case_insensitive)]
pub enum KeyForm {
    Pem,
    Jwk,
    Jwks,
}

/// [`public_half`] in another form. A root certificate has only its own.
pub fn public_half_as(
    provider: &Provider,
    private: &Secret,
    form: Option<KeyForm>,
) -> Option<String> {
    let format = form.map(|form| match form {
        KeyForm::Pem => KeyFormat::Text,
        KeyForm::Jwk => KeyFormat::Jwk,
        KeyForm::Jwks => KeyFormat::Jwks,
    });
    public_text(provider.key_pair_scheme()?, private.expose(), format)
}

fn public_text(scheme: &Scheme, private: &str, format: Option<KeyFormat>) -> Option<String> {
    if has_chain(scheme) {
        return Some(pair::to_pem("CERTIFICATE", &chain::root(private)?));
    }
    let mut pairs = scheme.algorithms().iter().filter(|one| one.uses_key_pair());
    let key = pairs.find_map(|algorithm| PrivateKey::read(scheme, *algorithm, private))?;
    key.public_text(format.unwrap_or(scheme.key), &scheme.key_prefix).ok()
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
    let mut private = pair::generate(scheme)?;
    if let Some(rules) = scheme.jwt().filter(|_| has_chain(scheme)) {
        private = chain::generate(&private, scheme.algorithm, &rules.chain)?;
    }
    let public = public_text(scheme, &private, None);
    Ok(NewKeys { secret: Secret::new(private), public })
}
