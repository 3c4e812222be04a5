//! Hashes that tell which event a request is, and which delivery of it.

use std::borrow::Cow;

use super::extract;
use super::text::Inputs;
use crate::body::{fingerprint, form};
use crate::model::Keys;
use crate::provider::{Fields, Part, Piece, Place, Provider, Scheme, Span, Template};

/// The hash of the fields that name the event beside its id, or in place of one. An absent one
/// counts as empty.
pub(super) fn id_with_hash(provider: &Provider, fields: &Fields) -> Option<i64> {
    let event = &provider.event;
    let first = event.id_with.first()?;
    if fields.first(&event.id).is_none() {
        // An encrypted payload may hold the id that a plain one has outside.
        let is_compound = event.id.is_empty() || matches!(first, Place::Inside { .. });
        fields.get(first).filter(|_| is_compound)?;
    }
    Some(hash_of(&Vec::from_iter(event.id_with.iter().map(|place| value_at(fields, place)))))
}

/// What makes a request a repeat where its id cannot: it has none, or one that anybody can change.
pub(super) struct SignedContent<'a> {
    pub provider: &'a Provider,
    pub scheme: &'a Scheme,
    pub fields: &'a Fields<'a>,
    /// Where the request has its id.
    pub id_place: Option<&'a Place>,
    pub event_type: Option<&'a str>,
    /// See [`lasting_content_hash`].
    pub content_hash: i64,
}

impl SignedContent<'_> {
    /// With an id, retries are known by it, so only a replay has to match: the signed time counts.
    /// With none, a retry has to match too, so whatever changes between attempts is left out.
    pub fn hash(&self) -> Option<i64> {
        let Self { provider, scheme, fields, id_place, .. } = *self;
        let has_id = id_place.is_some();
        // One bearer token may serve many events.
        let signs_nothing = scheme.signed.0.is_empty() || scheme.carries_credential();
        if id_place.is_some_and(|place| signs_nothing || scheme.covers(place)) {
            return None;
        }
        // Unsigned requests of different events can be alike, as Mollie's older ones are.
        if scheme.each.is_none() && extract::carriers(scheme, fields).next().is_none() {
            return None;
        }
        let time = extract::timestamp(scheme, fields).filter(|_| has_id);
        let is_changing = |place: &Place| {
            provider.event.changing().any(|changing| changing == place)
                || scheme.time_place() == Some(place)
        };
        let places = scheme.signed.places().filter(|place| has_id || !is_changing(place));
        let mut values = Vec::from_iter(places.map(|place| value_at(fields, place)));
        let is_told_by_target =
            signs_nothing || (values.is_empty() && fields.request.body().is_empty());
        if provider.signs_url() || is_told_by_target {
            values.push(fields.request.target().as_bytes().into());
        }
        // Signed fields alone may be the same for two events, unless a time is signed with them.
        let signs_body =
            scheme.signed.parts().any(|(part, _)| *part == Part::Body || part.is_canonical());
        if signs_body || time.is_none() {
            values.push(self.body_hash().to_le_bytes().to_vec().into());
        }
        // Some providers send one body under several types, and sign neither those nor a time.
        values.push(
            time.map_or(self.event_type.unwrap_or_default().as_bytes().into(), |time| time.bytes),
        );
        Some(hash_of(&values))
    }

    /// A canonical form stays the same when somebody lays the body out differently.
    fn body_hash(&self) -> i64 {
        let Self { provider, scheme, fields, .. } = *self;
        let mut changing = provider.event.changing().chain(scheme.time_place());
        let canonical = scheme.signed.parts().find(|(part, _)| part.is_canonical());
        let (Some((part, _)), false) = (canonical, changing.any(Place::is_in_body)) else {
            return self.content_hash;
        };
        let (template, keys) =
            (Template(vec![Piece::Part(part.clone(), Vec::new())]), Keys::default());
        match Inputs::new(scheme, fields, &keys).render(&template) {
            Ok(text) if text.iter().any(|piece| !piece.is_empty()) => hash_of(&text),
            Ok(_) | Err(_) => self.content_hash,
        }
    }
}

fn value_at<'a>(fields: &Fields<'a>, place: &Place) -> Cow<'a, [u8]> {
    fields.get(place).map(|found| found.bytes).unwrap_or_default()
}

fn hash_of(values: &[Cow<[u8]>]) -> i64 {
    fingerprint(&Vec::from_iter(values.iter().map(|value| &**value)))
}

/// The hash of the body around the values that change between attempts, if it has any.
pub(super) fn lasting_content_hash(provider: &Provider, fields: &Fields) -> Option<i64> {
    if fields.request.payload_query().is_some() && provider.event.reads_payload() {
        return Some(lasting_query_hash(provider, fields));
    }
    if let Some(payload) = super::envelope::lasting_payload(&provider.scheme, fields) {
        return Some(fingerprint(&[&payload]));
    }
    let whole = provider.schemes().filter(|scheme| scheme.each.is_none());
    let signing = whole.flat_map(|scheme| scheme.signature.iter().chain(scheme.time_place()));
    let places = signing.chain(provider.event.changing()).filter(|place| place.is_in_body());
    let spans = places.flat_map(|place| fields.all(place)).filter_map(|found| match found.span {
        Span::Body(span) => Some(span),
        Span::Head(_) => None,
    });
    let mut spans = Vec::from_iter(spans);
    if spans.is_empty() {
        return None;
    }
    spans.sort_by_key(|span| span.start);
    let body = fields.request.body();
    let mut kept = Vec::new();
    let mut from = 0;
    for span in spans {
        if span.start >= from {
            kept.push(&body[from..span.start]);
        }
        from = from.max(span.end);
    }
    kept.push(&body[from..]);
    Some(fingerprint(&kept))
}

/// [`lasting_content_hash`], of a query that stands for the body.
fn lasting_query_hash(provider: &Provider, fields: &Fields) -> i64 {
    let signing = provider.schemes().flat_map(|one| one.signature.iter().chain(one.time_place()));
    let changing = signing.chain(provider.event.changing()).filter_map(|place| fields.get(place));
    let changing = Vec::from_iter(changing.map(|found| found.bytes));
    let query = form::fields(fields.request.query().unwrap_or_default().as_bytes());
    let lasting = query.filter(|field| !changing.contains(&field.value));
    hash_of(&Vec::from_iter(lasting.flat_map(|field| [field.name, field.value])))
}

/// Over the carriers of every scheme, since which of them applies can depend on the secret.
pub(super) fn delivery_hash(provider: &Provider, fields: &Fields, body_hash: i64) -> i64 {
    let mut bytes = body_hash.to_le_bytes().to_vec();
    for place in provider.schemes().flat_map(|scheme| &scheme.signature) {
        if !place.is_in_body() || fields.request.body().is_empty() {
            fields.all(place).for_each(|found| bytes.extend(&*found.bytes));
        }
    }
    fingerprint(&[&bytes])
}
