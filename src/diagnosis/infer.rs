//! Working out an unknown scheme from one request and its secret.

mod sorted;
mod token;

use std::borrow::Cow;

use itertools::{Itertools, iproduct};
use tokio_util::sync::CancellationToken;

use super::digest::readings;
use super::vary::{text, time};
use crate::body::document::{self, Kind, Syntax};
use crate::body::{FieldPath, Step, json};
use crate::model::{Keys, Request, Secret};
use crate::provider::{
    Algorithm, Encoding, Event, Fields, KeyFormat, List, Part, Place, Scheme, SchemeSpec, Template,
};
use crate::signing::hash::Hash;
use crate::signing::key::VerifyingKey;
use crate::signing::text::Inputs;
use crate::signing::{digest, extract};

/// In bytes hashed: every layout for a usual body, and the plainest for the largest.
const BUDGET: usize = 2 << 30;
const TRIAL_COST: usize = 4_000;
/// No more values than this are tried as the signature, as the time, or as the id.
const CANDIDATES: usize = 8;
/// A number between 2001 and 2096 may be a time.
const PLAUSIBLE_SECONDS: std::ops::Range<i64> = 1_000_000_000..4_000_000_000;
const HMACS: [Algorithm; 5] = {
    use Algorithm::*;
    [HmacSha256, HmacSha1, HmacSha512, HmacSha384, HmacMd5]
};

/// The tables of a provider file under which the request verifies.
#[derive(Clone, Debug)]
pub struct Inferred {
    pub scheme: SchemeSpec,
    /// A guess from the usual names of fields, which no signature proves.
    pub event: Event,
}

/// Searches the common HMAC layouts, then sorted fields, then tokens, which vouch for the least.
pub fn infer(
    request: &Request,
    secret: &Secret,
    url: Option<&str>,
    cancel: &CancellationToken,
) -> Option<Inferred> {
    let (fields, keys) = (Fields::new(request), Keys::from(secret.clone()));
    let trials = || Trials { fields: &fields, keys: &keys, secret, url, cancel, budget: BUDGET };
    let scheme = hmac_layout(trials())
        .or_else(|| sorted::search(trials()))
        .or_else(|| token::search(&trials()))?;
    Some(Inferred { event: event(request, &scheme.signed.clone().unwrap_or_default()), scheme })
}

/// One search's inputs, and how much more it may hash.
struct Trials<'a> {
    fields: &'a Fields<'a>,
    keys: &'a Keys,
    secret: &'a Secret,
    url: Option<&'a str>,
    cancel: &'a CancellationToken,
    budget: usize,
}

impl Trials<'_> {
    /// Pays for some passes over the payload. `None` when the search must stop.
    fn spend(&mut self, passes: usize) -> Option<()> {
        let cost = TRIAL_COST + passes * self.fields.request.payload().len();
        self.budget = self.budget.checked_sub(cost)?;
        (!self.cancel.is_cancelled()).then_some(())
    }

    fn render(&self, scheme: &Scheme, template: &Template) -> Option<Vec<u8>> {
        self.with_text(scheme, template, |text| text.concat())
    }

    /// By the verifier's own steps, so that the file which results gives the same verdict.
    fn verifies(&self, scheme: &Scheme, template: &Template) -> bool {
        let Ok(key) = VerifyingKey::new(scheme, self.secret) else { return false };
        let received = extract::signatures(scheme, self.fields);
        let received = received.iter().map(|found| &found.bytes);
        self.with_text(scheme, template, |text| key.accepts(scheme, text, received)) == Some(true)
    }

    fn with_text<T>(
        &self,
        scheme: &Scheme,
        template: &Template,
        read: impl FnOnce(&[Cow<[u8]>]) -> T,
    ) -> Option<T> {
        let time = extract::timestamp(scheme, self.fields);
        let inputs = Inputs {
            timestamp: time.as_ref().map(|found| &*found.bytes),
            url: self.url,
            secret: self.secret.expose(),
            ..Inputs::new(scheme, self.fields, self.keys)
        };
        let text = inputs.render(template).ok()?;
        Some(read(&text))
    }
}

/// An HMAC in a header, of the body and perhaps a time and an id.
fn hmac_layout(mut trials: Trials) -> Option<SchemeSpec> {
    let (request, secret) = (trials.fields.request, trials.secret);
    let ids = id_headers(request);
    for signature in signatures(header_values(request)).take(CANDIDATES) {
        let timed = times(request, &signature).into_iter().take(CANDIDATES);
        let keyed = iproduct!([signature].into_iter().chain(timed), key_rules(secret.expose()));
        let frames = keyed.filter_map(|(spec, (key, prefix))| {
            let spec = SchemeSpec { key, key_prefix: prefix, ..spec };
            let is_timed = spec.timestamp.is_some() || spec.timestamp_entry.is_some();
            let signed = if is_timed { "{timestamp}{body}" } else { "{body}" }.parse().ok();
            let scheme = SchemeSpec { signed, ..spec.clone() }.resolve().ok()?;
            Some((spec, scheme))
        });
        let frames = frames.collect_vec();
        for ((template, _), (spec, scheme)) in iproduct!(text::layouts(true, &ids), &frames) {
            if template.has(&Part::Timestamp) != scheme.timestamp.is_some() {
                continue;
            }
            let passes = if template.has(&Part::SortedJson) { 16 } else { 1 };
            trials.spend(passes)?;
            if trials.verifies(scheme, &template) {
                return Some(SchemeSpec { signed: Some(template), ..spec.clone() });
            }
        }
    }
    None
}

fn header_values(request: &Request) -> Vec<(Place, String)> {
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    request.headers().map(|one| (Place::Header(one.name.to_owned()), text(one.value))).collect()
}

/// The top-level texts of a payload, each with its place.
fn field_values(bytes: &[u8], is_query: bool) -> Vec<(Place, String)> {
    let syntax = if is_query { Syntax::Form } else { Syntax::of(bytes) };
    let entries = document::entries(bytes, syntax).unwrap_or_default().into_iter();
    let values = entries.filter(|entry| entry.value.kind == Kind::Text).filter_map(|entry| {
        let name = String::from_utf8(entry.name.into_owned()).ok()?;
        let place = match syntax {
            Syntax::Json => Place::Json(FieldPath(vec![Step::Key(name)])),
            Syntax::Xml => Place::Xml(FieldPath(vec![Step::Key(name)])),
            _ if is_query => Place::Query(name),
            Syntax::Form | Syntax::Multipart => Place::Form(name),
        };
        // A file must be able to name it.
        let is_nameable = place.to_string().parse::<Place>().is_ok_and(|read| read == place);
        is_nameable.then(|| (place, String::from_utf8_lossy(&entry.value.bytes).into_owned()))
    });
    values.collect()
}

/// Each digest among `values`, as the place, prefix, encoding and HMAC that it implies.
fn signatures(mut values: Vec<(Place, String)>) -> impl Iterator<Item = SchemeSpec> {
    let is_likely = |name: &str| ["sig", "mac", "hash"].iter().any(|word| has_word(name, word));
    values.sort_by_cached_key(|(place, _)| !is_likely(&place.name()));
    values.into_iter().flat_map(|(place, value)| {
        readings(&value).into_iter().filter_map(move |reading| {
            let fits = |hmac: &Algorithm| {
                Hash::of(*hmac).is_some_and(|(hash, _)| hash.length() == reading.bytes.len())
            };
            let encodings =
                [Encoding::Hex, Encoding::UpperHex, Encoding::Base64, Encoding::Base64Url];
            let encoding = encodings
                .into_iter()
                .find(|&encoding| digest::encode(encoding, &reading.bytes) == reading.written)?;
            let (before, after) = value.split_once(&reading.written)?;
            let separator = separator(before, after);
            let prefix =
                separator.and_then(|letter| before.rsplit(letter).next()).unwrap_or(before);
            let is_spaced = separator.is_some() && prefix.starts_with(' ');
            Some(SchemeSpec {
                algorithm: Some(HMACS.into_iter().find(fits)?),
                signature: Some(place.clone().into()),
                prefix: Some(prefix.trim_start().to_owned()).filter(|prefix| !prefix.is_empty()),
                encoding: Some(encoding),
                separator: separator
                    .map(|letter| format!("{letter}{}", if is_spaced { " " } else { "" })),
                trim: is_spaced.then_some(true),
                ..SchemeSpec::default()
            })
        })
    })
}

/// What parts the entries of a list, given the text on each side of its digest.
fn separator(before: &str, after: &str) -> Option<char> {
    // The last character before a digest belongs to its label, as the comma of `v1,` does.
    let earlier = &before[..before.floor_char_boundary(before.len().saturating_sub(1))];
    let holds_time = |letter: &char| {
        before.split(*letter).rev().skip(1).any(|entry| entry_time(entry).is_some())
    };
    let all = [';', ',', ' '];
    after
        .chars()
        .next()
        .or_else(|| all.into_iter().find(|letter| earlier.contains(*letter) || holds_time(letter)))
}

/// The label of an entry such as `t=1780974447`, with its time.
fn entry_time(entry: &str) -> Option<(&str, &str)> {
    let entry = entry.trim();
    let (label, value) = entry.split_at(entry.find(|letter: char| letter.is_ascii_digit())?);
    is_time(value).then_some((label, value))
}

fn is_time(text: &str) -> bool {
    time::read(text).is_some_and(|(time, _)| PLAUSIBLE_SECONDS.contains(&time.as_second()))
}

/// The signature's scheme with each time that the request carries.
fn times(request: &Request, signature: &SchemeSpec) -> Vec<SchemeSpec> {
    let timed = |text: &str| SchemeSpec {
        timestamp_format: time::read(text).map(|(_, format)| format),
        ..signature.clone()
    };
    let carrier =
        signature.signature.as_ref().and_then(|places| Fields::new(request).first(places));
    let carrier = carrier.map(|(_, found)| found.text().into_owned()).unwrap_or_default();
    let separator = signature.separator.as_ref().and_then(|text| text.chars().next());
    let entries =
        separator.into_iter().flat_map(|letter| carrier.split(letter)).filter_map(entry_time);
    let entries = entries.filter(|(label, _)| !label.is_empty()).map(|(label, value)| SchemeSpec {
        timestamp_entry: Some(label.to_owned()),
        ..timed(value)
    });
    let headers = request.headers().filter_map(|header| {
        let value = str::from_utf8(header.value).ok().filter(|value| is_time(value))?;
        Some(SchemeSpec { timestamp: Some(Place::Header(header.name.to_owned())), ..timed(value) })
    });
    entries.chain(headers).collect()
}

/// The ways of making a key that this secret allows. What is the default is left unsaid.
fn key_rules(secret: &str) -> Vec<(Option<KeyFormat>, Option<String>)> {
    // A longer start may be part of the secret, which must not reach a file.
    let is_label =
        |word: &&str| word.len() <= 8 && word.bytes().all(|byte| byte.is_ascii_lowercase());
    let prefix = secret.split_once('_').map(|(word, _)| word).filter(is_label);
    let prefixes = [None].into_iter().chain(prefix.map(|word| Some(format!("{word}_"))));
    let formats = [None, Some(KeyFormat::Base64), Some(KeyFormat::Hex), Some(KeyFormat::Sha256)];
    let usable = |(format, prefix): &(Option<KeyFormat>, Option<String>)| {
        let format = format.unwrap_or(KeyFormat::Text);
        let prefix = prefix.as_deref();
        crate::signing::key::derive(format, prefix.unwrap_or_default(), secret).is_ok()
    };
    iproduct!(formats, prefixes).filter(usable).collect()
}

fn has_word(name: &str, word: &str) -> bool {
    name.to_ascii_lowercase().contains(word)
}

fn id_headers(request: &Request) -> Vec<Place> {
    let is_id =
        |name: &&str| ["id", "nonce", "delivery", "token"].iter().any(|w| has_word(name, w));
    let names = request.headers().map(|header| header.name).filter(is_id).unique();
    names.take(CANDIDATES).map(|name| Place::Header(name.to_owned())).collect()
}

fn event(request: &Request, signed: &Template) -> Event {
    let field = |names: &[&str]| {
        let mut paths = names.iter().filter_map(|name| name.parse::<FieldPath>().ok());
        let body = request.body();
        let is_scalar = |span: std::ops::Range<usize>| json::scalar(&body[span]).is_some();
        paths.find(|path| json::locate(body, path).is_some_and(is_scalar)).map(Place::Json)
    };
    let header = signed.places().find(|place| has_word(&place.name(), "id")).cloned();
    let id = header.or_else(|| field(&["id", "event_id", "eventId"]));
    let kind = field(&["type", "event_type", "eventType", "event"]);
    Event { id: List(Vec::from_iter(id)), kind: List(Vec::from_iter(kind)), ..Event::default() }
}
