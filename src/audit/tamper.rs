//! Requests that a forger would make from a correct event.

use std::ops::Range;

use itertools::Itertools;

use crate::body::json::{self, Kind, Tokens};
use crate::body::{form, splice};
use crate::model::Request;
use crate::provider::{Fields, Provider, Span, looks_like_json};
use crate::signing::write;
use crate::t;

/// What a forger would change first.
const MONEY: [&str; 5] = ["amount", "total", "price", "sum", "value"];
const FIELD_LIMIT: usize = 200;

/// Well-formed requests that each differ in one value, with the words for the change.
pub(super) fn changes<'a>(
    provider: &'a Provider,
    event: &'a Request,
) -> impl Iterator<Item = (String, Request)> {
    let body = event.body();
    let is_plain = looks_like_json(body) || (event.is_form() && !body.is_empty());
    let in_body = if is_plain { in_body(provider, event) } else { Vec::new() };
    // A handler that reads the query would be right to ignore a body.
    let longer = event
        .payload_query()
        .is_none()
        .then(|| (t!("probe-tampered-byte"), event.clone().with_body([body, &b" "[..]].concat())));
    let spliced = in_body.into_iter().filter_map(|(name, span)| {
        let body = splice(body, span.clone(), &changed(&body[span])?);
        Some((t!("probe-tampered", field = name), event.clone().with_body(body)))
    });
    spliced.chain(about_another(provider, event)).chain(longer)
}

/// The values of a JSON or form body that a forger may change, amounts first.
fn in_body(provider: &Provider, event: &Request) -> Vec<(String, Range<usize>)> {
    let body = event.body();
    let fields = Fields::new(event);
    // A handler may refuse a new id, type or time for reasons of its own.
    let signing = provider.schemes().flat_map(|one| one.signature.iter().chain(one.time_place()));
    let reserved = signing.chain(provider.event.id.iter()).chain(provider.event.kind.iter());
    let reserved = reserved.filter_map(|place| Some(fields.find(place)?.span)).collect_vec();
    let free =
        values(body).into_iter().filter(|(_, span)| !reserved.contains(&Span::Body(span.clone())));
    let is_money = |name: &str| MONEY.iter().any(|word| name.to_lowercase().contains(word));
    free.sorted_by_key(|(name, _)| !is_money(name)).collect()
}

/// The event about another order or object, wherever its provider keeps them: in XML, a query or
/// a token too.
pub(super) fn about_another<'a>(
    provider: &'a Provider,
    event: &'a Request,
) -> impl Iterator<Item = (String, Request)> {
    let rules = &provider.event;
    [&rules.order, &rules.object, &rules.id].into_iter().filter_map(|places| {
        let (place, old) = Fields::new(event).first(places)?;
        let mut new = event.clone();
        write::set(&mut new, place, &changed(&old.bytes)?).ok()?;
        Some((t!("probe-tampered", field = place.name()), new))
    })
}

/// The names of the body's first plain values, and where each is written.
fn values(body: &[u8]) -> Vec<(String, Range<usize>)> {
    if !looks_like_json(body) {
        let named = |field: form::Field| (String::from_utf8_lossy(&field.name).into(), field.span);
        return form::fields(body).take(FIELD_LIMIT).map(named).collect();
    }
    let members = Tokens::new(body).tuple_windows().filter_map(|(key, colon, value)| {
        let is_plain = colon.kind == Kind::Colon && matches!(value.kind, Kind::String | Kind::Word);
        if !is_plain {
            return None;
        }
        Some((json::scalar(&body[key.span])?.into_owned(), value.span))
    });
    members.take(FIELD_LIMIT).collect()
}

/// The value with another first digit, or else another first letter.
fn changed(value: &[u8]) -> Option<Vec<u8>> {
    let is_fragile = value.contains(&b'\\') || value.contains(&b'%');
    if is_fragile || matches!(value, b"true" | b"false" | b"null") {
        return None;
    }
    let (at, new) = match value.iter().position(u8::is_ascii_digit) {
        Some(at) => (at, if value[at] == b'9' { b'8' } else { b'9' }),
        None => {
            let at = value.iter().position(u8::is_ascii_alphabetic)?;
            (at, if value[at] == b'x' { b'y' } else { b'x' })
        }
    };
    Some(splice(value, at..at + 1, &[new]))
}
