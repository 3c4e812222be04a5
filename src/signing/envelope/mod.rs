//! Verifying and making signatures that describe themselves: tokens, and those of RFC 9421.
//!
//! What such a signature says of its algorithm and key only narrows the choice that the provider's
//! file and the user's key leave. No key is taken from a request, or from a URL in one.

pub(super) mod chain;
mod claims;
mod jwt;
mod message;
mod token;

use std::borrow::Cow;

use anyhow::Result;

pub(super) use self::message::signature_spans as message_signature_spans;
use super::key::{SigningKey, VerifyingKey};
use super::sign::Stamp;
use super::verify::Verification;
use super::{Context, SignatureError, Signer, digest, extract};
use crate::model::{Request, Secret};
use crate::provider::{
    Algorithm, Encoding, Envelope, Fields, Format, Found, Piece, Scheme, Template,
};

/// A request's own words are cut to this in a sentence.
const MAX_QUOTED_BYTES: usize = 200;

/// A signature, and what it says of itself. None of it is proved.
pub(crate) struct Opened {
    pub algorithm: Option<String>,
    pub key_id: Option<String>,
    /// What the key signed.
    pub text: Vec<u8>,
    pub signature: Vec<u8>,
    /// The token's header and claims, or the components and parameters.
    pub contents: String,
    /// False where this signature leaves out a body that its scheme could cover.
    pub covers_body: bool,
}

/// A signed time as it is written, and the time at which the signature expires.
pub(super) struct Times<'a> {
    pub start: Found<'a>,
    pub end: Option<Vec<u8>>,
}

pub(super) fn verify<'a>(
    scheme: &'a Scheme,
    secret: &Secret,
    fields: &Fields,
    context: &Context,
) -> Result<Verification<'a>, SignatureError> {
    if extract::carriers(scheme, fields).next().is_none() {
        return Ok(Verification::Missing);
    }
    let is_valid = match scheme.jwt() {
        Some(rules) => jwt::verify(scheme, rules, secret, fields, context)?,
        None => message::verify(scheme, secret, fields, context)?,
    };
    Ok(if is_valid { Verification::Valid(&scheme.signed) } else { Verification::Mismatch })
}

pub(super) fn sign(
    scheme: &Scheme,
    secret: &Secret,
    request: &mut Request,
    signer: &Signer,
    stamp: Stamp,
) -> Result<()> {
    match scheme.jwt() {
        Some(rules) => jwt::sign(scheme, rules, secret, request, signer, stamp),
        None => message::sign(scheme, secret, request, signer, stamp),
    }
}

/// Of several signatures, the one that `secret` verifies, if any does.
pub(crate) fn open(
    scheme: &Scheme,
    secret: Option<&Secret>,
    fields: &Fields,
    context: &Context,
) -> Option<Opened> {
    match &scheme.envelope.as_ref()?.format {
        Format::Jwt(rules) => jwt::open(scheme, rules, fields, context),
        Format::Message => message::open(scheme, secret, fields, context),
    }
}

/// The times of the signature that [`open`] gives. Anyone can add another, with any time.
pub(super) fn times<'a>(
    scheme: &Scheme,
    secret: Option<&Secret>,
    fields: &Fields<'a>,
    context: &Context,
) -> Option<Times<'a>> {
    match &scheme.envelope.as_ref()?.format {
        Format::Jwt(rules) => jwt::times(scheme, rules, fields),
        Format::Message => message::times(scheme, secret, fields, context),
    }
}

/// Where the event is a token's payload: that, without what is renewed on each attempt.
pub(super) fn lasting_payload(scheme: &Scheme, fields: &Fields) -> Option<Vec<u8>> {
    let rules = scheme.jwt().filter(|_| scheme.is_wrapped())?;
    let token = jwt::token(scheme, fields).ok()?;
    Some(claims::lasting(scheme, rules, token.claims))
}

impl Opened {
    /// The algorithms that the file allows, less those that the signature rules out.
    fn algorithms<'a>(&'a self, scheme: &'a Scheme) -> impl Iterator<Item = Algorithm> {
        let names = scheme.envelope.as_ref().map_or(&[][..], Envelope::names);
        let is_named = move |one: &Algorithm| {
            self.algorithm.as_deref().is_none_or(|name| one.name_in(names) == Some(name))
        };
        scheme.algorithms().iter().copied().filter(is_named)
    }

    /// The first of them that `secret` is a key for.
    pub(crate) fn algorithm_for(&self, scheme: &Scheme, secret: &Secret) -> Option<Algorithm> {
        self.algorithms(scheme).find(|one| VerifyingKey::of(scheme, *one, secret).is_ok())
    }

    fn refusal(&self, scheme: &Scheme) -> SignatureError {
        let named = quoted(self.algorithm.as_deref().unwrap_or_default());
        match (self.algorithms(scheme).next(), &scheme.envelope) {
            (None, Some(envelope)) => SignatureError::Algorithm(named, envelope.allowed()),
            _ => SignatureError::KeyOfOtherKind(named),
        }
    }

    fn is_signed_by(&self, scheme: &Scheme, secret: &Secret) -> Result<bool, SignatureError> {
        let mut failure = Err(self.refusal(scheme));
        for algorithm in self.algorithms(scheme) {
            let is_right = match VerifyingKey::of(scheme, algorithm, secret) {
                Err(_) => continue,
                Ok(VerifyingKey::Shared(key)) => digest::compute(algorithm, &key, &[&self.text])
                    .is_some_and(|right| {
                        subtle::ConstantTimeEq::ct_eq(&*right, &self.signature).into()
                    }),
                Ok(VerifyingKey::Public(keys)) => match keys.with_id(self.key_id.as_deref()) {
                    Some(key) => {
                        let is_right = key.verifies(&self.text, &self.signature);
                        if is_right && !key.is_from_private {
                            secret.mark_public();
                        }
                        is_right
                    }
                    None => {
                        let id = quoted(self.key_id.as_deref().unwrap_or_default());
                        failure = failure.or(Err(SignatureError::UnknownKey(id)));
                        continue;
                    }
                },
            };
            if is_right {
                return Ok(true);
            }
            failure = Ok(false);
        }
        failure
    }

    /// A scheme that signs this text and nothing else, for those who vary the key.
    pub(crate) fn as_plain(&self, scheme: &Scheme) -> Scheme {
        let text = Piece::Literal(String::from_utf8_lossy(&self.text).into_owned());
        Scheme { envelope: None, signed: Template(vec![text]), timestamp: None, ..scheme.clone() }
    }
}

/// The algorithm that the request names, if `secret` can sign with it, or else the first that it can.
fn signing_key<'a>(
    scheme: &Scheme,
    secret: &'a Secret,
    named: Option<&str>,
) -> Result<(&'static str, SigningKey<'a>), SignatureError> {
    let names = scheme.envelope.as_ref().map_or(&[][..], Envelope::names);
    let named = named.and_then(|name| Algorithm::named(names, name));
    let named = named.filter(|one| scheme.algorithms().contains(one));
    let key = match named.map(|one| SigningKey::of(scheme, one, secret)) {
        Some(Ok(key)) => key,
        _ => SigningKey::new(scheme, secret)?,
    };
    Ok((key.algorithm().name_in(names).unwrap_or_default(), key))
}

/// What the handler knows this key by: its id in a set among the secrets, or else the one that
/// its own JWK is printed with. `None` for a shared secret.
fn key_id(scheme: &Scheme, key: &SigningKey, signer: &Signer) -> Option<String> {
    let SigningKey::Private(private) = key else { return None };
    let mut sets = signer.keys.secrets.iter();
    sets.find_map(|set| private.id_in(scheme, set.expose())).or_else(|| Some(private.thumbprint()))
}

fn quoted(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(MAX_QUOTED_BYTES)];
    let end = if start.len() < text.len() { "…" } else { "" };
    start.replace(char::is_control, "\u{fffd}") + end
}

fn base64url(bytes: &[u8]) -> String {
    digest::encode(Encoding::Base64Url, bytes)
}

/// A value from inside a carrier, whose place stands for its own.
fn inside<'a>(carrier: &Found, value: &str) -> Found<'a> {
    Found { bytes: Cow::Owned(value.into()), span: carrier.span.clone() }
}
