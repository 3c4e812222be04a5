//! From the names in a request to the few rules that could fit it.

use std::borrow::Cow;

use foldhash::HashMap;
use itertools::Itertools;

use crate::body::document::{self, Syntax, Wrapped};
use crate::body::{FieldPath, Step, form, json};
use crate::model::Request;
use crate::provider::catalogue::CARDS;
use crate::provider::{Condition, Place, Provider};

/// A rule such as `header:X-Acme-Signature-*` is found by this many bytes of a header's name.
const PREFIX_BYTES: usize = 8;
/// The name under which the items of a top-level array are found.
const ITEM: &[u8] = b"0";

/// A position among the user's providers, or among the cards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Own(usize),
    Established(usize),
    Newcomer(usize),
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub owner: Owner,
    pub condition: Condition,
    /// The file has no `detect`, and `condition` only asks for its signature.
    pub is_partial: bool,
}

/// Something without which a rule cannot hold. Names that share a hash only cost a needless try.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Key {
    Header(u32),
    HeaderPrefix(u32),
    Query(u32),
    /// Nothing: the rule is tried on every request.
    Any,
    /// A top-level field of the payload.
    Field(u32),
    /// Nothing, but the rule waits until the head has given no sender away.
    AnyPayload,
}

#[derive(Clone, Debug, Default)]
struct Bucket {
    rules: Vec<Rule>,
    json_paths: Vec<FieldPath>,
}

#[derive(Clone, Debug)]
pub struct Index(HashMap<Key, Bucket>);

/// The rules that are worth trying on a request.
pub struct Leads<'a> {
    /// Those of one owner stand together.
    pub rules: Vec<&'a Rule>,
    /// All that they read of a JSON body, so that one pass serves them.
    pub json_paths: Cow<'a, [FieldPath]>,
}

impl Index {
    pub fn new(own: &[Provider]) -> Self {
        let own = own.iter().enumerate().flat_map(|(at, provider)| {
            let conditions = provider.detect.iter().cloned();
            conditions.map(move |condition| Rule {
                owner: Owner::Own(at),
                condition,
                is_partial: false,
            })
        });
        let mut buckets = HashMap::<Key, Bucket>::default();
        for rule in own.chain(built_in_rules()) {
            buckets.entry(rule.key()).or_default().rules.push(rule);
        }
        for bucket in buckets.values_mut() {
            let places = bucket.rules.iter().flat_map(|rule| rule.condition.places());
            bucket.json_paths = Place::json_paths(places);
        }
        Self(buckets)
    }

    /// By the names of its headers and query parameters.
    pub fn by_head(&self, request: &Request) -> Leads<'_> {
        let headers = request.headers().flat_map(|header| {
            let name = header.name.as_bytes();
            [Some(Key::Header(hash(name))), prefix_key(name)].into_iter().flatten()
        });
        let query = form::fields(request.query().unwrap_or_default().as_bytes());
        self.leads(
            headers.chain(query.map(|field| Key::Query(hash(&field.name)))).chain([Key::Any]),
        )
    }

    /// By the names of its top-level fields, which takes a pass over the payload.
    pub fn by_payload(&self, request: &Request) -> Leads<'_> {
        let payload = request.payload();
        let wrapped = Wrapped::open(&payload);
        let bytes = wrapped.as_ref().map_or(&payload[..], |wrapped| &wrapped.document[..]);
        let keys: Box<dyn Iterator<Item = Key>> = match Syntax::of(bytes) {
            Syntax::Json => Box::new(json::members(bytes, 0).map(|member| {
                let name = member.key.and_then(|key| json::scalar(&bytes[key]));
                field_key(name.as_ref().map_or(ITEM, |name| name.as_bytes()))
            })),
            Syntax::Form => Box::new(form::fields(bytes).map(|field| field_key(&field.name))),
            syntax => {
                let entries = document::entries(bytes, syntax).unwrap_or_default();
                Box::new(entries.into_iter().map(|entry| field_key(&entry.name)))
            }
        };
        self.leads(keys.chain([Key::AnyPayload]))
    }

    fn leads(&self, keys: impl Iterator<Item = Key>) -> Leads<'_> {
        let mut leads = Leads { rules: Vec::new(), json_paths: Cow::default() };
        for bucket in keys.filter_map(|key| self.0.get(&key)) {
            // A name may be repeated any number of times.
            if leads.rules.iter().any(|rule| std::ptr::eq(*rule, &bucket.rules[0])) {
                continue;
            }
            leads.rules.extend(&bucket.rules);
            if leads.json_paths.is_empty() {
                leads.json_paths = Cow::Borrowed(&bucket.json_paths);
            } else if !bucket.json_paths.is_empty() {
                leads.json_paths.to_mut().extend_from_slice(&bucket.json_paths);
            }
        }
        leads.rules.sort_by_key(|rule| rule.owner);
        leads
    }
}

fn built_in_rules() -> impl Iterator<Item = Rule> {
    CARDS.iter().enumerate().flat_map(|(at, card)| {
        let owner =
            if card.is_established() { Owner::Established(at) } else { Owner::Newcomer(at) };
        let texts = card.detect.or(card.signatures.get(..1)).unwrap_or_default();
        texts.iter().filter_map(move |text| {
            let read = text.parse::<Condition>();
            let condition =
                read.inspect_err(|cause| tracing::error!("{}: {cause}", card.id)).ok()?;
            Some(Rule { owner, condition, is_partial: card.detect.is_none() })
        })
    })
}

impl Rule {
    fn key(&self) -> Key {
        let places = self.condition.required_places().collect_vec();
        let header = self.condition.needed_header().map(|name| Key::Header(hash(name.as_bytes())));
        let in_head = header.or_else(|| places.iter().copied().find_map(head_key));
        // A user's few rules are tried even where a header has given a sender away.
        if matches!(self.owner, Owner::Own(_)) {
            return in_head.unwrap_or(Key::Any);
        }
        let field = places.iter().copied().find_map(payload_key);
        if self.condition.starts_in_body() {
            field.unwrap_or(Key::AnyPayload)
        } else {
            in_head.or(field).unwrap_or(Key::Any)
        }
    }
}

fn head_key(place: &Place) -> Option<Key> {
    match place.outermost() {
        Place::Header(name) => Some(Key::Header(hash(name.as_bytes()))),
        Place::Headers(start) => prefix_key(start.as_bytes()),
        Place::Query(name) => Some(Key::Query(hash(name.as_bytes()))),
        _ => None,
    }
}

fn payload_key(place: &Place) -> Option<Key> {
    let path = match place.outermost() {
        Place::Items { array, .. } => array.clone(),
        _ => place.path().filter(|_| place.is_in_body())?,
    };
    match path.0.first()? {
        // An attribute of XML's root is not among its fields.
        Step::Key(name) => (!name.starts_with('@')).then(|| field_key(name.as_bytes())),
        Step::Index(_) => Some(field_key(ITEM)),
    }
}

fn prefix_key(name: &[u8]) -> Option<Key> {
    name.get(..PREFIX_BYTES).map(|start| Key::HeaderPrefix(hash(start)))
}

/// A form's `a[b]` and `a.b` lie under `a`.
fn field_key(name: &[u8]) -> Key {
    Key::Field(hash(name.split(|byte| matches!(byte, b'.' | b'[')).next().unwrap_or(name)))
}

/// The same for a name in any case.
fn hash(name: &[u8]) -> u32 {
    name.iter().fold(0, |key, byte| key.rotate_left(5) ^ u32::from(byte.to_ascii_lowercase()))
}
