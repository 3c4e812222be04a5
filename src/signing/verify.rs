//! The signature's verdict.

use subtle::ConstantTimeEq;

use super::envelope::Times;
use super::key::VerifyingKey;
use super::text::Inputs;
use super::{Context, SignatureError, digest, envelope, extract, time};
use crate::model::{Secret, SignatureVerdict, TimestampVerdict};
use crate::provider::{Fields, Given, Provider, Scheme, Template};

/// The try that decides the verdict.
pub(super) struct Check<'a> {
    pub scheme: &'a Scheme,
    pub secret: Option<&'a Secret>,
    pub outcome: Verification<'a>,
}

pub(super) enum Verification<'a> {
    /// With the text that matched.
    Valid(&'a Template),
    Mismatch,
    Missing,
    SignatureError(SignatureError),
}

impl Check<'_> {
    pub fn times<'a>(&self, fields: &Fields<'a>, context: &Context) -> Option<Times<'a>> {
        match self.scheme.envelope {
            Some(_) => envelope::times(self.scheme, self.secret, fields, context),
            None => Some(Times { start: extract::timestamp(self.scheme, fields)?, end: None }),
        }
    }

    /// The time's verdict, and arrival less the signed time in milliseconds.
    pub fn age(&self, fields: &Fields, context: &Context) -> (TimestampVerdict, Option<i64>) {
        let signed = self.scheme.timestamp.as_ref().zip(self.times(fields, context));
        let judged = signed.map(|(rule, times)| {
            time::judge(rule, &times.start.bytes, times.end.as_deref(), context.arrived)
        });
        judged.unwrap_or_default()
    }
}

impl Verification<'_> {
    pub fn verdict(&self) -> SignatureVerdict {
        match self {
            Self::Valid(_) => SignatureVerdict::Valid,
            Self::Mismatch => SignatureVerdict::Invalid,
            Self::Missing => SignatureVerdict::Missing,
            Self::SignatureError(trouble) => trouble.verdict(),
        }
    }

    /// Of several failed tries, the highest speaks for all.
    fn rank(&self) -> u8 {
        match (self, self.verdict()) {
            // This secret did sign, so its try knows what is wrong.
            (
                Self::SignatureError(
                    SignatureError::Claim(_)
                    | SignatureError::NoClaim(_)
                    | SignatureError::BodyDigest,
                ),
                _,
            ) => 5,
            // With it, this try might have matched.
            (Self::SignatureError(SignatureError::NoParam(_) | SignatureError::NoUrl), _) => 4,
            (_, SignatureVerdict::Invalid) => 3,
            (_, SignatureVerdict::Missing) => 2,
            (Self::SignatureError(SignatureError::KeyIsPublic), _) => 1,
            _ => 0,
        }
    }
}

/// Tries each secret under each scheme that applies.
pub(super) fn check<'a>(
    provider: &'a Provider,
    fields: &Fields,
    context: &Context<'a>,
) -> Check<'a> {
    let keys = Some(context.keys);
    let mut failed: Option<Check> = None;
    for secret in &context.keys.secrets {
        let schemes = provider.schemes_for(fields, Given { keys, secret: Some(secret) });
        for scheme in schemes.filter(|scheme| !scheme.is_unsigned()) {
            let outcome = attempt(scheme, secret, fields, context)
                .unwrap_or_else(Verification::SignatureError);
            let check = Check { scheme, secret: Some(secret), outcome };
            if matches!(check.outcome, Verification::Valid(_)) {
                return check;
            }
            if failed.as_ref().is_none_or(|other| check.outcome.rank() > other.outcome.rank()) {
                failed = Some(check);
            }
        }
    }
    failed.unwrap_or_else(|| {
        let scheme = provider.scheme_for(fields, Given { keys, secret: None });
        let lack =
            if scheme.is_unsigned() { SignatureError::Unsigned } else { SignatureError::NoSecret };
        Check { scheme, secret: None, outcome: Verification::SignatureError(lack) }
    })
}

fn attempt<'a>(
    scheme: &'a Scheme,
    secret: &Secret,
    fields: &Fields,
    context: &Context,
) -> Result<Verification<'a>, SignatureError> {
    let key = VerifyingKey::new(scheme, secret)?;
    if scheme.envelope.is_some() {
        return envelope::verify(scheme, secret, fields, context);
    }
    if scheme.each.is_none() {
        return compare(scheme, secret, &key, fields, context);
    }
    // A batch is valid only if every item is.
    let mut outcome = Verification::Missing;
    for (_, item) in extract::items(scheme, fields) {
        match compare(scheme, secret, &key, &Fields::new(&item), context)? {
            valid @ Verification::Valid(_) => outcome = valid,
            Verification::Missing if matches!(outcome, Verification::Missing) => break,
            _ => return Ok(Verification::Mismatch),
        }
    }
    Ok(outcome)
}

/// One request, or one item of a batch, against one key.
pub(super) fn compare<'a>(
    scheme: &'a Scheme,
    secret: &Secret,
    key: &VerifyingKey,
    fields: &Fields,
    context: &Context,
) -> Result<Verification<'a>, SignatureError> {
    let received = extract::signatures(&*extract::with_own_prefix(scheme, context.keys)?, fields);
    if received.is_empty() && extract::carriers(scheme, fields).next().is_none() {
        return Ok(Verification::Missing);
    }
    let timestamp = extract::timestamp(scheme, fields);
    if timestamp.is_none() && scheme.timestamp.is_some() {
        return Err(scheme
            .time_place()
            .cloned()
            .map_or(SignatureError::NoTimestamp, SignatureError::Absent));
    }
    let inputs = Inputs {
        timestamp: timestamp.as_ref().map(|found| &*found.bytes),
        url: context.url,
        secret: secret.expose(),
        key: key.bytes(),
        ..Inputs::new(scheme, fields, context.keys)
    };
    for template in scheme.templates() {
        if key.accepts(scheme, &inputs.render(template)?, received.iter().map(|one| &one.bytes)) {
            if matches!(key, VerifyingKey::Public(public) if !public.is_from_private) {
                secret.mark_public();
            }
            check_body_hash(scheme, fields, context.url)?;
            return Ok(Verification::Valid(template));
        }
    }
    Ok(Verification::Mismatch)
}

fn check_body_hash(
    scheme: &Scheme,
    fields: &Fields,
    url: Option<&str>,
) -> Result<(), SignatureError> {
    let Some(place) = &scheme.body_hash else { return Ok(()) };
    let Some(claimed) = extract::body_hash(place, fields, url) else {
        // Else the signature of any GET would vouch for any body.
        let is_needed = extract::needs_body_hash(fields.request);
        return if is_needed { Err(SignatureError::Absent(place.clone())) } else { Ok(()) };
    };
    let actual = hex::encode(digest::sha256(fields.request.body()));
    let matches = bool::from(claimed.ct_eq(actual.as_bytes()));
    if matches { Ok(()) } else { Err(SignatureError::BodyHash(place.clone())) }
}
