//! Giving a request other ids or another type.

use anyhow::{Result, anyhow};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use super::write;
use crate::body::edit::FieldEdit;
use crate::body::fingerprint;
use crate::model::Request;
use crate::provider::{Fields, Found, Place, Provider};
use crate::t;

pub(super) const DIGITS: &str = "0123456789";
pub(super) const HEX: &str = "0123456789abcdef";
pub(super) const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
pub(super) const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// Sets the id and every repeat of it that the request has. Sign it afterwards.
pub fn set_event_id(provider: &Provider, mut request: Request, id: &str) -> Result<Request> {
    let place = place_in(&request, &provider.event.id);
    let place =
        place.ok_or_else(|| anyhow!(t!("event-no-id", provider = provider.short_name())))?;
    write::set(&mut request, place, id.as_bytes())?;
    for copy in provider.event.id_copies.iter() {
        if Fields::new(&request).find(copy).is_some() {
            write::set(&mut request, copy, id.as_bytes())?;
        }
    }
    Ok(request)
}

/// The request as another event. Under one `seed` equal ids get equal new ones, so that the
/// repeats in a batch stay repeats. Sign it afterwards.
pub fn as_new_event(provider: &Provider, request: &Request, seed: u64) -> Result<Request> {
    let (event, fields) = (&provider.event, Fields::new(request));
    let renewed = |old: &Found| {
        let seed = seed ^ fingerprint(&[&old.bytes]).cast_unsigned();
        id_like(Some(&old.text()), &mut Xoshiro256PlusPlus::seed_from_u64(seed))
    };
    let mut new = request.clone();
    for place in event.other_ids.iter().chain(event.retry_id.iter()) {
        if let Some(old) = fields.get(place) {
            write::set(&mut new, place, renewed(&old).as_bytes())?;
        }
    }
    if let Some((_, old)) = fields.first(&event.id) {
        return set_event_id(provider, new, &renewed(&old));
    }
    if fields.first(&event.other_ids).is_some() {
        return Ok(new);
    }
    // With no id the content names the event, so it takes another object to make another event.
    match fields.first(&event.object) {
        Some((place, old)) if event.id.is_empty() => {
            write::set(&mut new, place, renewed(&old).as_bytes())?
        }
        _ => new = set_event_id(provider, new, &new_event_id(None))?,
    }
    Ok(new)
}

/// Whether [`as_new_event`] can renew this request, and leave it about the same object.
pub fn has_id_of_its_own(provider: &Provider, request: &Request) -> bool {
    let object = |request| {
        Fields::new(request).first(&provider.event.object).map(|(_, id)| id.bytes.into_owned())
    };
    let Ok(new) = as_new_event(provider, request, 0) else { return false };
    object(&new) == object(request)
}

/// The request as its provider would send it again. Sign it afterwards.
pub fn as_retry(provider: &Provider, request: &Request) -> Result<Request> {
    let (fields, mut retry) = (Fields::new(request), request.clone());
    let id_place = fields.first(&provider.event.id).map(|(place, _)| place);
    for place in provider.event.retry_id.iter().filter(|place| Some(*place) != id_place) {
        if let Some(old) = fields.get(place) {
            write::set(&mut retry, place, new_event_id(Some(&old.text())).as_bytes())?;
        }
    }
    for edit in provider.event.retry_sets.iter() {
        let body = edit.parse::<FieldEdit>()?.apply(retry.body(), retry.is_form())?;
        write::set_body(&mut retry, body)?;
    }
    Ok(retry)
}

/// Sets the type, but not an action beside it. Sign it afterwards.
pub fn set_event_type(provider: &Provider, mut request: Request, kind: &str) -> Result<Request> {
    let place = place_in(&request, &provider.event.kind);
    let lacking = || anyhow!(t!("event-no-type", provider = provider.short_name()));
    write::set(&mut request, place.ok_or_else(lacking)?, kind.as_bytes())?;
    Ok(request)
}

/// The first of `places` that the request uses, or else the first.
fn place_in<'p>(request: &Request, places: &'p [Place]) -> Option<&'p Place> {
    Fields::new(request).first(places).map(|(place, _)| place).or(places.first())
}

/// A random id with the prefix, length and kinds of characters of `like`, as handlers may check them.
pub fn new_event_id(like: Option<&str>) -> String {
    id_like(like, &mut rand::rng())
}

fn id_like(like: Option<&str>, rng: &mut impl Rng) -> String {
    /// Fewer would repeat within a large batch.
    const MIN_RANDOM: usize = 12;
    let Some(like) = like.filter(|like| !like.is_empty()) else { return letters(rng, HEX, 32) };
    let (prefix, tail) = like.split_at(like.rfind('_').map_or(0, |at| at + 1));
    if tail.len() == 36 && tail.split('-').map(str::len).eq([8, 4, 4, 4, 12]) {
        return prefix.to_owned() + &uuid_from(rng);
    }
    if like.bytes().all(|byte| byte.is_ascii_digit()) {
        // Nine digits fit in 32 bits, and a leading 1 keeps nineteen in 64.
        return format!("1{}", letters(rng, DIGITS, like.len().max(9) - 1));
    }
    // Such as `INV-`, Twilio's `SM` and Slack's `Ev`.
    let word = lazy_regex::regex_find!("^([A-Z]{2,5}-|[A-Z][A-Za-z])", like);
    let word = word.filter(|_| prefix.is_empty());
    let (prefix, tail) = like.split_at(word.unwrap_or(prefix).len());
    let is_hex = tail.chars().all(|letter| HEX.contains(letter));
    let renewed = tail.chars().map(|letter| match letter {
        _ if is_hex => letters(rng, HEX, 1),
        '0'..='9' => letters(rng, DIGITS, 1),
        'a'..='z' => letters(rng, LOWER, 1),
        'A'..='Z' => letters(rng, UPPER, 1),
        other => other.into(),
    });
    let renewed = String::from_iter(renewed);
    let short_by =
        MIN_RANDOM.saturating_sub(tail.bytes().filter(u8::is_ascii_alphanumeric).count());
    [prefix, &renewed, &letters(rng, HEX, short_by)].concat()
}

pub(super) fn random(alphabet: &str, length: usize) -> String {
    letters(&mut rand::rng(), alphabet, length)
}

fn letters(rng: &mut impl Rng, alphabet: &str, length: usize) -> String {
    let letter = |_| char::from(alphabet.as_bytes()[rng.random_range(..alphabet.len())]);
    (0..length).map(letter).collect()
}

pub(super) fn uuid() -> String {
    uuid_from(&mut rand::rng())
}

/// Version 4.
fn uuid_from(rng: &mut impl Rng) -> String {
    let [a, b, c, d, e] = [8, 4, 3, 3, 12].map(|length| letters(rng, HEX, length));
    format!("{a}-{b}-4{c}-{}{d}-{e}", letters(rng, "89ab", 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_id_has_the_shape_of_the_old() {
        for (like, shape) in [
            ("evt_0123456789abcdef0123456789abcdef", "^evt_[0-9a-f]{32}$"),
            ("WH-ABCDEFGHIJ-12", "^WH-[A-Z]{10}-[0-9]{2}$"),
            ("SM0123456789abcdef0123456789abcdef", "^SM[0-9a-f]{32}$"),
            ("daa098ca-7936-4218-996b-4a670eb35bf9", "^[0-9a-f-]{14}4[0-9a-f-]{21}$"),
            ("7", "^1[0-9]{8}$"),
            ("evt_1", "^evt_[0-9a-f]{12}$"),
            ("订单", "^订单[0-9a-f]{12}$"),
        ] {
            let new = new_event_id(Some(like));
            assert!(regex::Regex::new(shape).unwrap().is_match(&new) && new != like, "{new}");
        }
    }
}
