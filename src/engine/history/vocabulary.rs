//! The fields and values of recent captures, from which filters are completed and corrected.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use strum::VariantArray;

use super::History;
use super::columns::{masked_whole, shown};
use crate::body::{FieldPath, Step, form, json};
use crate::engine::Config;
use crate::model::filter::{Is, Keyword};
use crate::model::{CaptureId, Field, FieldReader, Filter, Summary};
use crate::provider::looks_like_json;
use crate::redact::{Redactor, names_a_credential, secrets_in_url};
use crate::store::Result;

const ROWS: usize = 5_000;
/// Of those rows, how many have their bodies read, and how many bytes those may have in all.
const BODIES: usize = 300;
const BODY_BYTES: u64 = 8 << 20;
const FIELDS: usize = 3_000;
const FIELDS_OF_A_BODY: usize = 600;
const DEPTH: usize = 8;
const VALUES_OF_A_FIELD: usize = 50;
/// Nobody picks a longer name or value from a list.
const MAX_TEXT_BYTES: usize = 80;

/// It holds no secret. Values are newest first.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    /// By [`Field::in_filter`]. Of an array, only the first item's.
    pub(super) fields: BTreeMap<String, (Field, Vec<String>)>,
    keyed: Vec<(Keyword, Vec<String>)>,
}

impl History {
    /// Reads a bounded sample of the newest captures.
    pub fn vocabulary(&self, config: &Config) -> Result<Vocabulary> {
        self.read_vocabulary(Some(config), &config.redactor)
    }

    /// It needs no secret, and so cannot mask one. A hint only respells a value that was typed.
    pub(crate) fn vocabulary_for_hints(&self) -> Result<Vocabulary> {
        self.read_vocabulary(None, &Redactor::default())
    }

    fn read_vocabulary(&self, config: Option<&Config>, redactor: &Redactor) -> Result<Vocabulary> {
        let mut rows = self.summaries(&self.matching(&Filter::default(), Some(ROWS))?)?;
        rows.reverse();
        let keyed =
            Keyword::VARIANTS.iter().map(|&key| (key, values_of(key, &rows, config, redactor)));
        let mut vocabulary = Vocabulary { keyed: keyed.collect(), fields: BTreeMap::new() };
        self.store.read_fields(&sample(&rows), |_, provider, reader| {
            if reader.body().len() as u64 > BODY_BYTES {
                return;
            }
            let provider = provider.and_then(|id| config?.catalogue.get(id));
            let target = reader.head().target();
            let credentials = secrets_in_url(target).collect_vec();
            for (field, value) in fields_of(reader) {
                let value = value.filter(|value| {
                    may_offer(redactor, value)
                        && !names_a_credential(field.last_name())
                        && !credentials.iter().any(|secret| secret.expose() == value)
                        && shown(redactor, provider, &field, value) == *value
                });
                vocabulary.add(redactor, field, value);
            }
        })?;
        Ok(vocabulary)
    }
}

impl Vocabulary {
    /// Every field that was seen, by name.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.fields.values().map(|(field, _)| field)
    }

    pub(super) fn values_of_key(&self, key: Keyword) -> &[String] {
        let found = self.keyed.iter().find(|(known, _)| *known == key);
        found.map_or(&[], |(_, values)| values)
    }

    pub(super) fn values_of(&self, field: &Field) -> &[String] {
        self.fields.get(&usual(field).in_filter()).map_or(&[], |(_, values)| values)
    }

    /// Whether the field, or one inside it, was seen.
    pub(super) fn has(&self, field: &Field) -> bool {
        let field = usual(field);
        self.fields().any(|known| match (known, &field) {
            (Field::Body(known), Field::Body(path)) => known.0.starts_with(&path.0),
            _ => *known == field,
        })
    }

    fn add(&mut self, redactor: &Redactor, field: Field, value: Option<String>) {
        let name = field.in_filter();
        let is_new = !self.fields.contains_key(&name);
        if is_new && (self.fields.len() >= FIELDS || redactor.text(&name) != name) {
            return;
        }
        let (_, values) = self.fields.entry(name).or_insert((field, Vec::new()));
        let has_room = values.len() < VALUES_OF_A_FIELD;
        values.extend(value.filter(|value| has_room && !values.contains(value)));
    }
}

/// The field as the vocabulary would have it.
fn usual(field: &Field) -> Field {
    let first = |step: &Step| match step {
        Step::Index(_) => Step::Index(0),
        Step::Key(_) => step.clone(),
    };
    match field {
        Field::Body(path) => Field::Body(FieldPath(path.0.iter().map(first).collect())),
        Field::Header(name) => Field::Header(name.to_ascii_lowercase()),
        Field::Query(_) => field.clone(),
    }
}

fn may_offer(redactor: &Redactor, value: &str) -> bool {
    (1..=MAX_TEXT_BYTES).contains(&value.len())
        && !value.contains(char::is_control)
        && masked_whole(redactor, value) == value
}

/// The newest of each kind of event first, so that a flood of one does not hide the others.
fn sample(rows: &[Summary]) -> Vec<CaptureId> {
    let mut seen = HashMap::default();
    let by_rarity = rows.iter().sorted_by_cached_key(|row| {
        let count = seen.entry((&row.endpoint, &row.provider, &row.event_type)).or_insert(0);
        *count += 1;
        *count
    });
    let mut room = BODY_BYTES;
    let fitting =
        by_rarity.filter(|row| room.checked_sub(row.body_bytes).map(|left| room = left).is_some());
    fitting.take(BODIES).map(|row| row.id).sorted().rev().collect()
}

fn values_of(
    key: Keyword,
    rows: &[Summary],
    config: Option<&Config>,
    redactor: &Redactor,
) -> Vec<String> {
    let seen = |value: fn(&Summary) -> Option<&str>| {
        let values = rows.iter().filter_map(value).unique();
        values.filter(|value| may_offer(redactor, value)).map(String::from).collect_vec()
    };
    match key {
        Keyword::Is => Is::VARIANTS.iter().map(Is::to_string).collect(),
        Keyword::Order => seen(|row| row.order.as_deref()),
        Keyword::Amount => seen(|row| row.amount.as_deref()),
        Keyword::Currency => seen(|row| row.currency.as_deref()),
        Keyword::Type => seen(|row| row.event_type.as_deref()),
        Keyword::Id => seen(|row| row.event_id.as_deref()),
        Keyword::Object => seen(|row| row.object_id.as_deref()),
        Keyword::Path => seen(|row| row.path.split('?').next()),
        Keyword::Provider => {
            let all = config
                .into_iter()
                .flat_map(|config| config.catalogue.listings())
                .map(|provider| provider.id.clone());
            seen(|row| row.provider.as_deref()).into_iter().chain(all).unique().collect()
        }
        Keyword::Endpoint => {
            let all = config
                .into_iter()
                .flat_map(|config| &config.endpoints)
                .map(|endpoint| endpoint.name.clone());
            all.chain(seen(|row| Some(&row.endpoint))).unique().collect()
        }
        Keyword::Status => ["2xx", "4xx", "5xx"].map(String::from).into(),
        Keyword::Since | Keyword::Until => ["10m", "1h", "24h", "7d"].map(String::from).into(),
        Keyword::Header | Keyword::Query => Vec::new(),
    }
}

fn fields_of(reader: &FieldReader) -> Vec<(Field, Option<String>)> {
    let text = |bytes: &[u8]| reader.charset_of(bytes).decode(bytes).0.into_owned();
    let (head, body) = (reader.head(), reader.body());
    let mut found = Vec::new();
    for header in head.headers() {
        found.push((Field::Header(header.name.to_ascii_lowercase()), Some(text(header.value))));
    }
    for pair in form::fields(head.query().unwrap_or_default().as_bytes()).take(FIELDS_OF_A_BODY) {
        found.push((Field::Query(text(&pair.name)), Some(text(&pair.value))));
    }
    if looks_like_json(body) {
        add_json(body, &mut Vec::new(), &mut found);
    } else if body.contains(&b'=') && !body.trim_ascii_start().starts_with(b"<") {
        let pairs = form::fields(body).take(FIELDS_OF_A_BODY);
        for pair in pairs.filter(|pair| pair.name.len() <= MAX_TEXT_BYTES) {
            let mut path = vec![Step::Key(text(&pair.name))];
            if looks_like_json(&pair.value) {
                add_json(&pair.value, &mut path, &mut found);
            } else {
                found.push((Field::Body(FieldPath(path)), Some(text(&pair.value))));
            }
        }
    }
    found
}

/// Adds the fields in a JSON value that lies at `path`.
fn add_json(value: &[u8], path: &mut Vec<Step>, found: &mut Vec<(Field, Option<String>)>) {
    let before = found.len();
    let mut keys = HashSet::default();
    for member in
        json::members(value, 0).take(if path.len() < DEPTH { FIELDS_OF_A_BODY } else { 0 })
    {
        let key = member.key.and_then(|key| json::scalar(&value[key]));
        if found.len() >= FIELDS_OF_A_BODY || !keys.insert(key.clone()) {
            break;
        }
        if key.as_ref().is_none_or(|key| key.len() <= MAX_TEXT_BYTES) {
            path.push(key.map_or(Step::Index(0), |key| Step::Key(key.into())));
            add_json(&value[member.value], path, found);
            path.pop();
        }
    }
    if found.len() == before && !path.is_empty() {
        found.push((Field::Body(FieldPath(path.clone())), json::scalar(value).map(String::from)));
    }
}
