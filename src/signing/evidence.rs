//! What a verdict rests on, for showing.

use std::fmt;
use std::time::Duration;

use itertools::Itertools;

use super::key::VerifyingKey;
use super::text::Inputs;
use super::verify::{self, Check, Verification};
use super::{Context, SignatureError, digest, envelope, extract, time};
use crate::model::{Request, SignatureVerdict};
use crate::provider::{Fields, Filter, Found, Part, Place, Provider, Scheme, Span, Template};
use crate::t;

/// What stands where a secret would.
const MASK: &str = "••••••••";

/// A value, and where the request has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub text: String,
    pub span: Span,
}

/// It holds no secret. For a batch of signed items, it is about the first that fails.
#[derive(Clone, Debug)]
pub struct Evidence {
    pub verdict: SignatureVerdict,
    /// Why the verdict needed no comparison: a missing secret, a bad key, a lost header.
    pub trouble: Option<SignatureError>,
    /// The one that applied; it has the algorithm, encoding, prefix and places.
    pub scheme: Scheme,
    /// The position among the secrets of the one that matched, or else was tried.
    pub secret: Option<usize>,
    pub template: Template,
    /// `None` for a token, or where a part of it is lacking.
    pub signed_text: Option<Vec<u8>>,
    /// The values that hold signatures, whole.
    pub carriers: Vec<Mark>,
    /// The signatures in them, without the prefix.
    pub received: Vec<Mark>,
    /// Without the prefix. `None` with no usable secret, and for a token or a key pair.
    pub computed: Option<String>,
    pub timestamp: Option<Mark>,
    pub tolerance: Option<Duration>,
    pub id: Option<Mark>,
    pub id_is_signed: bool,
    /// Unsigned repeats of the id, each with the name of its header.
    pub id_copies: Vec<(String, Mark)>,
    pub coverage: Coverage,
    /// What a token, or a signature of RFC 9421, says of itself.
    pub contents: Option<String>,
}

/// How much a valid signature says about the body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Coverage {
    EveryByte,
    /// Every value, but not how it is written.
    Values,
    /// Only through a CRC-32, which another body can share.
    Checksum,
    Fields(Vec<String>),
    Nothing,
}

impl Coverage {
    /// Whether a body with other values could carry the same signature.
    pub(crate) fn is_partial(&self) -> bool {
        !matches!(self, Self::EveryByte | Self::Values)
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&match self {
            Self::EveryByte => t!("covers-every-byte"),
            Self::Values => t!("covers-values"),
            Self::Checksum => t!("covers-checksum"),
            Self::Fields(names) => t!("covers-fields", names = names.join(", ")),
            Self::Nothing => t!("covers-nothing"),
        })
    }
}

/// With no request, for the provider's usual one.
pub fn coverage(provider: &Provider, scheme: &Scheme, request: Option<&Request>) -> Coverage {
    if let [place @ Place::Json(_)] = &scheme.signature[..]
        && scheme.is_wrapped()
    {
        return Coverage::Fields(vec![place.name()]);
    }
    let hashed = scheme.body_hash.is_some() && request.is_some_and(|request| !request.is_form());
    let mut widest = scheme.signed.parts().filter_map(|(part, filters)| match part {
        Part::Body if filters.contains(&Filter::Crc32) => Some(Coverage::Checksum),
        Part::Body => Some(Coverage::EveryByte),
        Part::Query => {
            Some(Coverage::EveryByte).filter(|_| request.is_some_and(|one| one.body().is_empty()))
        }
        Part::Fields(rule) => super::canonical::coverage(scheme, rule, request),
        _ => part.is_canonical().then_some(Coverage::Values),
    });
    // A nonce that is signed says nothing about the event.
    let lasting = scheme.signed.places().filter(|place| !provider.event.changes.contains(place));
    let names = lasting.filter(|place| place.is_in_body()).map(|place| place.name()).collect_vec();
    match widest.next() {
        _ if hashed => Coverage::EveryByte,
        Some(coverage) => coverage,
        None if names.is_empty() => Coverage::Nothing,
        None => Coverage::Fields(names),
    }
}

pub fn explain(provider: &Provider, request: &Request, context: &Context) -> Evidence {
    let fields = provider.fields(request);
    let check = verify::check(provider, &fields, context);
    let scheme = check.scheme;
    let key = check.secret.and_then(|secret| VerifyingKey::new(scheme, secret).ok());
    let item = extract::items(scheme, &fields).find_or_first(|(_, item)| {
        check.secret.zip(key.as_ref()).is_none_or(|(secret, key)| {
            let outcome = verify::compare(scheme, secret, key, &Fields::new(item), context);
            !matches!(outcome, Ok(Verification::Valid(_)))
        })
    });
    let (offset, unit) = item.as_ref().map_or((0, request), |(span, item)| (span.start, item));
    let unit = Fields::new(unit);
    let is_token = scheme.carries_credential();
    let signature_mark = |found: Found| Mark {
        text: if is_token { MASK.to_owned() } else { found.text().into_owned() },
        span: found.span.in_body_at(offset),
    };
    let template = match check.outcome {
        Verification::Valid(template) => template,
        _ => &scheme.signed,
    };
    let timestamp = extract::timestamp(scheme, &unit);
    let inputs = Inputs {
        timestamp: timestamp.as_ref().map(|found| &*found.bytes),
        url: context.url,
        secret: MASK,
        key: MASK.as_bytes(),
        ..Inputs::new(scheme, &unit, context.keys)
    };
    let id = fields.first(&provider.event.id);
    let copies = provider.event.id_copies.iter();
    let own = extract::with_own_prefix(scheme, context.keys).ok();
    let evidence = Evidence {
        contents: None,
        verdict: check.outcome.verdict(),
        scheme: scheme.clone(),
        secret: context.keys.secrets.iter().position(|secret| Some(secret) == check.secret),
        template: template.clone(),
        signed_text: if is_token {
            None
        } else {
            inputs.render(template).ok().map(|text| text.concat())
        },
        carriers: extract::carriers(scheme, &unit).map(signature_mark).collect(),
        received: extract::signatures(own.as_deref().unwrap_or(scheme), &unit)
            .into_iter()
            .map(signature_mark)
            .collect(),
        computed: match key {
            Some(key) if !is_token => computed(&check, &key, template, inputs),
            _ => None,
        },
        timestamp: timestamp.clone().map(|found| mark(found, offset)),
        tolerance: scheme.timestamp.as_ref().map(|rule| rule.tolerance()),
        id_is_signed: id.as_ref().is_some_and(|(place, _)| scheme.covers(place)),
        id: id.map(|(_, found)| mark(found, 0)),
        id_copies: copies.filter_map(|at| Some((at.name(), mark(fields.get(at)?, 0)))).collect(),
        coverage: coverage(provider, scheme, Some(request)),
        trouble: match &check.outcome {
            Verification::SignatureError(trouble) => Some(trouble.clone()),
            _ => None,
        },
    };
    if scheme.envelope.is_some() {
        of_envelope(evidence, &check, &fields, context)
    } else {
        evidence
    }
}

/// An envelope's algorithm, text, time limit and coverage are those of the request.
fn of_envelope(
    mut evidence: Evidence,
    check: &Check,
    fields: &Fields,
    context: &Context,
) -> Evidence {
    let scheme = check.scheme;
    let times = check.times(fields, context);
    if let Some((rule, times)) = evidence.scheme.timestamp.as_mut().zip(times.as_ref()) {
        let is_ahead = check.age(fields, context).1.is_some_and(|age_ms| age_ms < 0);
        let end = times.end.as_deref().filter(|_| !is_ahead);
        if end.is_some() {
            rule.stated_tolerance = time::allowed_age(rule, &times.start.bytes, end);
        }
        rule.lifetime = rule.lifetime.filter(|_| times.end.is_some());
        evidence.tolerance = Some(rule.tolerance());
    }
    evidence.timestamp = times.map(|times| mark(times.start, 0));
    (evidence.signed_text, evidence.computed) = (None, None);
    let Some(opened) = envelope::open(scheme, check.secret, fields, context) else {
        return evidence;
    };
    if let Some(secret) = check.secret {
        let named = opened.algorithm_for(scheme, secret);
        let suits = |one: &_| VerifyingKey::of(scheme, *one, secret).is_ok();
        let algorithm = named.or_else(|| scheme.algorithms().iter().copied().find(suits));
        evidence.scheme.algorithm = algorithm.unwrap_or(scheme.algorithm);
        let key = named.filter(|_| !scheme.carries_credential());
        let digest = key.and_then(|algorithm| {
            let key = VerifyingKey::of(scheme, algorithm, secret).ok()?;
            digest::compute(algorithm, key.bytes(), &[&opened.text])
        });
        evidence.computed = digest.map(|digest| digest::encode(scheme.encoding, &digest));
    }
    Evidence {
        signed_text: (!scheme.carries_credential()).then_some(opened.text),
        coverage: if opened.covers_body { evidence.coverage } else { Coverage::Nothing },
        contents: Some(opened.contents),
        ..evidence
    }
}

fn computed(
    check: &Check,
    key: &VerifyingKey,
    template: &Template,
    inputs: Inputs,
) -> Option<String> {
    let inputs = Inputs { secret: check.secret?.expose(), key: key.bytes(), ..inputs };
    let parts = inputs.render(template).ok()?;
    let digest = digest::compute(check.scheme.algorithm, key.bytes(), &parts)?;
    Some(digest::encode(check.scheme.encoding, &digest))
}

fn mark(found: Found, offset: usize) -> Mark {
    Mark { text: found.text().into_owned(), span: found.span.in_body_at(offset) }
}
