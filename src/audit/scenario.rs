//! Scenario files: a sequence of events about one object, and what the shop should end up with.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};
use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;

use super::Order;
use super::order::{about_object, edit_each};
use crate::body::edit::{Change, FieldEdit, NewValue};
use crate::body::{FieldPath, json, splice};
use crate::files::{TomlError, parse_toml};
use crate::model::Request;
use crate::provider::{Fields, List, Place, Problem, Provider};
use crate::text::Language;
use crate::{signing, t};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/scenarios");
/// How far apart the events say that they happened.
const GAP_SECONDS: i64 = 10;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    /// The file's name without `.toml`.
    #[serde(skip)]
    pub name: String,
    /// The file itself, to copy.
    #[serde(skip)]
    pub source: String,
    pub provider: String,
    title: String,
    expect: String,
    /// The field that holds the shop's own order id.
    order: FieldPath,
    /// Fields that keep their first value, as the order and the object's id do.
    #[serde(default)]
    same: List<FieldPath>,
    #[serde(rename = "step")]
    pub steps: Vec<Step>,
    /// The title and the expectation by language tag.
    #[serde(default)]
    translation: BTreeMap<String, Words>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Words {
    title: String,
    expect: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// One of the provider's samples.
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default)]
    set: List<FieldEdit>,
    /// It happened before the step above it, and arrives after.
    #[serde(default)]
    late: bool,
    /// Whether the shop must release the order now, or must not. `None` is not checked.
    pub releases: Option<bool>,
}

impl Scenario {
    pub fn read(file_name: &str, text: &str) -> Result<Self, Problem> {
        let read = parse_toml::<Self>(text).map_err(|error| Problem::of(file_name, error))?;
        if read.steps.is_empty() {
            return Err(Problem::of(file_name, TomlError::at(text, 0, t!("scenario-no-steps"))));
        }
        let name = std::path::Path::new(file_name).file_stem().unwrap_or_default();
        Ok(Self {
            name: name.to_string_lossy().to_lowercase(),
            source: text.to_owned(),
            provider: read.provider.trim().to_lowercase(),
            ..read
        })
    }

    pub(crate) fn title(&self) -> &str {
        self.words().map_or(&self.title, |words| &words.title)
    }

    /// What the shop should end up with.
    pub fn expect(&self) -> &str {
        self.words().map_or(&self.expect, |words| &words.expect)
    }

    fn words(&self) -> Option<&Words> {
        self.translation.get(Language::current().tag())
    }

    pub(super) fn counts_releases(&self) -> bool {
        self.steps.iter().any(|step| step.releases.is_some())
    }

    pub(super) fn expects_a_release(&self) -> bool {
        self.steps.iter().any(|step| step.releases == Some(true))
    }

    /// Whether this step is late, or repeats the one before it.
    pub(super) fn must_keep_state(&self, position: usize) -> bool {
        let step = &self.steps[position];
        let before = position.checked_sub(1).map(|before| &self.steps[before]);
        step.late || before.is_some_and(|before| before.kind == step.kind && before.set == step.set)
    }

    pub(super) fn guards_state(&self) -> bool {
        (0..self.steps.len()).any(|position| self.must_keep_state(position))
    }

    pub(super) fn naming_order(&self, id: &str) -> FieldEdit {
        FieldEdit { path: self.order.clone(), change: Change::Set(NewValue::Text(id.into())) }
    }

    /// The shop's id for the order that these events are about, or else the object's.
    pub(super) fn order_of(&self, provider: &Provider, events: &[Request]) -> String {
        let named = |event: &Request| {
            let places = [Place::Json(self.order.clone()), Place::Form(self.order.to_string())];
            let fields = Fields::new(event);
            let found = fields.first(&places).or_else(|| fields.first(&provider.event.object));
            found.map(|(_, id)| id.text().into_owned())
        };
        events.iter().find_map(named).unwrap_or_default()
    }

    /// The fields that every event has in common with the first.
    fn shared<'a>(&'a self, provider: &'a Provider) -> impl Iterator<Item = &'a FieldPath> {
        let objects =
            provider.event.object.iter().filter_map(|place| match place.unconditional() {
                Place::Json(path) => Some(path),
                _ => None,
            });
        objects.chain(self.same.iter()).chain([&self.order])
    }

    /// Whether this field names the scenario's order or object.
    pub(super) fn shares(&self, provider: &Provider, path: &FieldPath) -> bool {
        !self.same.contains(path) && self.shared(provider).contains(path)
    }

    /// Each step's event, unsigned. `edits` change every event that has their field.
    pub(super) fn events(
        &self,
        provider: &Provider,
        edits: &[FieldEdit],
        order: &Order,
    ) -> Result<Vec<Request>> {
        let mut events = Vec::<Request>::new();
        let now = Timestamp::now();
        for (step, position) in self.steps.iter().zip(0..) {
            let gaps_ago = self.steps.len() as i64 - position;
            let seconds_ago = gaps_ago * GAP_SECONDS + i64::from(step.late) * GAP_SECONDS * 3 / 2;
            let happened = now - SignedDuration::from_secs(seconds_ago);
            let mut event = signing::sample(provider, Some(&step.kind), happened)?;
            let object = Fields::new(&event).first(&provider.event.object).map(|(place, _)| place);
            if let Some(id) =
                events.first().zip(object).and_then(|(first, at)| Fields::new(first).get(at))
            {
                event = about_object(provider, &event, &id.text())?;
            }
            let mut body = event.body().to_vec();
            for (path, first) in self.shared(provider).cartesian_product(events.first()) {
                if let Some((old, new)) =
                    json::locate(first.body(), path).zip(json::locate(&body, path))
                {
                    body = splice(&body, new, &first.body()[old]);
                }
            }
            events.push(event.with_body(body));
        }
        edit_each(&mut events, edits)?;
        order.apply(provider, &mut events)?;
        for (step, event) in self.steps.iter().zip(&mut events) {
            edit_each(std::slice::from_mut(event), &step.set).with_context(|| step.kind.clone())?;
        }
        Ok(events)
    }

    /// One that pays an order with the provider's first sample, which is the one that credits.
    fn paying(&self, provider: &Provider) -> Self {
        let kind = provider.sample_types().next().unwrap_or_default().to_owned();
        let step = Step { kind, set: List::default(), late: false, releases: Some(true) };
        Self { steps: vec![step], ..self.clone() }
    }
}

/// The built-in scenarios and the user's.
#[derive(Clone, Debug, Default)]
pub struct Scenarios {
    pub all: Vec<Scenario>,
    pub problems: Vec<Problem>,
}

impl Scenarios {
    /// Each file is given as its name and text. A user's replaces the built-in one of its name.
    pub fn load(user_files: impl IntoIterator<Item = (String, String)>) -> Self {
        let built_in = BUILT_IN.files().map(|file| {
            (file.path().display().to_string(), file.contents_utf8().unwrap_or_default().to_owned())
        });
        let read =
            user_files.into_iter().chain(built_in).map(|(name, text)| Scenario::read(&name, &text));
        let (all, problems): (Vec<_>, _) = read.partition_result();
        let distinct = all.into_iter().unique_by(|scenario| scenario.name.clone());
        Self { all: distinct.sorted_by(|a, b| a.name.cmp(&b.name)).collect(), problems }
    }

    /// What releases an order of this scenario's provider.
    pub fn control_for(&self, scenario: &Scenario, provider: &Provider) -> Scenario {
        let paid = self.all.iter().find(|one| one.name == format!("{}-paid", provider.id));
        paid.cloned().unwrap_or_else(|| scenario.paying(provider))
    }

    /// By its name, which may leave out the id of `provider` at its start.
    pub fn get(&self, name: &str, provider: Option<&str>) -> Result<&Scenario> {
        let name = name.trim().to_lowercase();
        let in_full = provider.map(|provider| format!("{provider}-{name}"));
        let found =
            self.all.iter().find(|one| one.name == name || in_full.as_ref() == Some(&one.name));
        let known = || self.all.iter().map(|one| &one.name).join(", ");
        found.with_context(|| t!("scenario-unknown", name = &name, known = known()))
    }
}
