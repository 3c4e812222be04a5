//! Everything that the list shows about one request. This runs on the receive path.

use super::identity::{self, SignedContent};
use super::verify::{self, Verification};
use super::{Context, SignatureError, cipher, decrypt, time};
use crate::body::{charset, fingerprint};
use crate::model::{Judgement, Keys, Request, TimestampVerdict};
use crate::provider::{Found, Given, Place, Provider};

/// An id or a type longer than this is cut, so that a body cannot fill the index.
const MAX_LABEL_BYTES: usize = 512;

pub fn judge(provider: &Provider, request: &Request, context: &Context) -> Judgement {
    let fields = provider.fields(request);
    let check = verify::check(provider, &fields, context);
    let (timestamp, age_ms) = check.age(&fields, context);
    let event = &provider.event;
    let body_hash = fingerprint(&[request.body()]);
    let delivery_hash = identity::delivery_hash(provider, &fields, body_hash);
    let opened = cipher::opened_for_event(provider, request, context.keys);
    let (fields, body_hash) = match &opened {
        Some(opened) => (provider.fields(opened), fingerprint(&[opened.body()])),
        None => (fields, body_hash),
    };
    let label = |found: &Found| label(request, found);
    let value = |places: &[Place]| fields.first(places).map(|(_, found)| found);
    let (id_place, id) = fields.first(&event.id).unzip();
    let mut copies = event.id_copies.iter().filter_map(|place| fields.get(place));
    let event_type = value(&event.kind).map(|kind| match value(&event.action) {
        Some(action) => format!("{}.{}", label(&kind), label(&action)),
        None => label(&kind),
    });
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
    // The order and the amount are read in the decrypted text, unless the file leads into it itself.
    let plain = opened.is_none().then(|| decrypt(provider, request, context.keys)?.ok());
    let plain = plain.flatten().map(|text| request.clone().with_body(text));
    let id_with_hash = identity::id_with_hash(provider, &fields);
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
        id_with_hash,
        signed_hash,
        happens_once,
        may_recur: signed_hash.is_some()
            && !happens_once
            && (id.is_some() || id_with_hash.is_none())
            && !has_signed_time(),
        event_type,
        object_id: value(&event.object).as_ref().map(label),
        order: business.first(&event.order).map(|(_, found)| label(&found)),
        amount,
        currency,
        event_time_ms: value(&event.time).and_then(|found| time::of_event(&found.bytes)),
        live: event.live.any_holds(&fields, Given::default()),
        id_mismatch: id.is_some_and(|id| copies.any(|copy| copy.bytes != id.bytes)),
        content_hash,
        delivery_hash,
    }
}

/// Two long values that start alike stay different.
fn label(request: &Request, found: &Found) -> String {
    let declared = || charset::declared(request.head(), request.body());
    let text = match str::from_utf8(&found.bytes).err().and_then(|_| declared()) {
        Some(charset) => charset.decode_without_bom_handling(&found.bytes).0,
        None => found.text(),
    };
    if text.len() <= MAX_LABEL_BYTES {
        return text.into_owned();
    }
    let start = &text[..text.floor_char_boundary(MAX_LABEL_BYTES)];
    format!("{start}…{:016x}", fingerprint(&[&found.bytes]))
}

/// What a request says about its event, with no check of its signature.
pub fn read_event(provider: &Provider, request: &Request) -> Judgement {
    judge(provider, request, &Context { keys: &Keys::default(), url: None, arrived: None })
}
