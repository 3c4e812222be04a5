//! Everything that the list shows about one request. This runs on the receive path.

use super::identity::{self, SignedContent};
use super::verify::{self, Verification};
use super::{Context, SignatureError, decrypt, time};
use crate::body::fingerprint;
use crate::model::{Judgement, Keys, Request, TimestampVerdict};
use crate::provider::{Found, Given, Place, Provider};

/// An id or a type longer than this is cut, so that a body cannot fill the index.
const MAX_LABEL_BYTES: usize = 512;

pub fn judge(provider: &Provider, request: &Request, context: &Context) -> Judgement {
    let fields = provider.fields(request);
    let check = verify::check(provider, &fields, context);
    let (timestamp, age_ms) = check.age(&fields, context);
    let event = &provider.event;
    let value = |places: &[Place]| fields.first(places).map(|(_, found)| found);
    let (id_place, id) = fields.first(&event.id).unzip();
    let mut copies = event.id_copies.iter().filter_map(|place| fields.get(place));
    let event_type = value(&event.kind).map(|kind| match value(&event.action) {
        Some(action) => format!("{}.{}", label(&kind), label(&action)),
        None => label(&kind),
    });
    let body_hash = fingerprint(&[request.body()]);
    let content_hash = identity::lasting_content_hash(provider, &fields).unwrap_or(body_hash);
    let signed_content = SignedContent {
        provider,
        scheme: check.scheme,
        fields: &fields,
        id_place,
        event_type: event_type.as_deref(),
        content_hash,
    };
    let signed_hash = signed_content.hash();
    let happens_once = event_type.as_ref().is_some_and(|kind| event.once.contains(kind));
    let has_signed_time = || {
        fields.first(&event.time).is_some_and(|(place, _)| check.scheme.covers(place))
            || (id.is_some() && timestamp != TimestampVerdict::None)
    };
    let plain = plain_request(provider, request, context.keys);
    let plain = plain.as_ref().map(|request| provider.fields(request));
    let business = plain.as_ref().unwrap_or(&fields);
    let (amount, currency) =
        event.amount.iter().find_map(|amount| amount.read(business)).unwrap_or_default();
    Judgement {
        signature: check.outcome.verdict(),
        key_is_public: matches!(
            check.outcome,
            Verification::SignatureError(SignatureError::KeyIsPublic)
        ),
        timestamp,
        age_ms,
        event_id: id.as_ref().map(label),
        id_with_hash: identity::id_with_hash(provider, &fields),
        signed_hash,
        happens_once,
        may_recur: signed_hash.is_some() && !happens_once && !has_signed_time(),
        event_type,
        object_id: value(&event.object).as_ref().map(label),
        order: business.first(&event.order).map(|(_, found)| label(&found)),
        amount,
        currency,
        event_time_ms: value(&event.time).and_then(|found| time::of_event(&found.bytes)),
        live: event.live.any_holds(&fields, Given::default()),
        id_mismatch: id.is_some_and(|id| copies.any(|copy| copy.bytes != id.bytes)),
        content_hash,
        delivery_hash: identity::delivery_hash(provider, &fields, body_hash),
    }
}

/// The request with its decrypted payload for a body, if there is one and the key opens it.
fn plain_request(provider: &Provider, request: &Request, keys: &Keys) -> Option<Request> {
    provider.encrypted.as_ref().filter(|rule| keys.params.contains_key(&rule.key))?;
    Some(request.clone().with_body(decrypt(provider, request, keys)?.ok()?))
}

/// Two long values that start alike stay different.
fn label(found: &Found) -> String {
    let text = found.text();
    if text.len() <= MAX_LABEL_BYTES {
        return text.into_owned();
    }
    let start = &text[..text.floor_char_boundary(MAX_LABEL_BYTES)];
    format!("{start}…{:016x}", fingerprint(&[&found.bytes]))
}
