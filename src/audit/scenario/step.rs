//! One step of a scenario file: its event, how that is spoiled, and what it expects.

use std::ops::{Range, RangeInclusive};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use toml::Spanned;

use crate::model::parse_shift;
use crate::provider::{List, Statuses};
use crate::t;

pub(super) const MAX_TIMES: u32 = 100;

/// The texts of one key, which may hold variables, with where the key is.
pub(super) type Lines = Option<Spanned<List<String>>>;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    pub(super) name: Option<String>,
    /// One of the provider's samples; or, with a body, its type where that stands in a header.
    #[serde(rename = "type")]
    pub(super) kind: Option<String>,
    pub(super) method: Option<String>,
    pub(super) query: Option<String>,
    /// `Name: value`. One with no value is removed.
    pub(super) headers: Lines,
    pub(super) body: Option<String>,
    pub(super) body_base64: Option<String>,
    pub(super) add: Lines,
    pub(super) set: Lines,
    pub(super) unset: Lines,
    pub(super) signature: Option<Spoiled>,
    pub(super) shift: Option<Shift>,
    /// How often it is delivered in all.
    pub(super) times: Option<u32>,
    /// It happened before the step above it, and arrives after.
    pub(super) late: bool,
    /// Whether the shop must release the order now, or must not. `None` is not checked.
    pub(super) releases: Option<bool>,
    pub(super) expect: Expect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::audit) enum Spoiled {
    /// Made with another secret.
    Wrong,
    Missing,
    /// Right for the body as it was before one value was changed.
    Tampered,
    Malformed,
}

/// Seconds from now, negative for the past.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(super) struct Shift(pub i64);

impl TryFrom<toml::Value> for Shift {
    type Error = anyhow::Error;

    fn try_from(value: toml::Value) -> Result<Self> {
        let seconds = value.as_integer().or_else(|| parse_shift(value.as_str()?));
        Ok(Self(seconds.with_context(|| t!("step-bad-shift"))?))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Expect {
    /// Without one: a delivery, or a refusal where the event is spoiled.
    pub status: Option<Wanted>,
    /// Parts of the reply's body.
    pub text: Lines,
    /// Fields of a JSON reply, as `PATH=TEXT` or `PATH:=JSON`.
    pub fields: Lines,
    /// How far the count moves.
    pub count: Option<u64>,
    pub state: Option<String>,
}

/// `400`, `"4xx"`, or a list of such.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(super) struct Wanted(pub Vec<RangeInclusive<u16>>);

impl TryFrom<toml::Value> for Wanted {
    type Error = anyhow::Error;

    fn try_from(value: toml::Value) -> Result<Self> {
        let read = |one: &toml::Value| {
            let text = one.as_str().map_or_else(|| one.to_string(), str::to_owned);
            Ok(text.parse::<Statuses>()?.0)
        };
        match value.as_array() {
            Some(all) if !all.is_empty() => all.iter().map(read).collect::<Result<_>>().map(Self),
            Some(_) | None => Ok(Self(vec![read(&value)?])),
        }
    }
}

impl Step {
    pub(super) fn paying(kind: &str) -> Self {
        Self { kind: Some(kind.to_owned()), releases: Some(true), ..Self::default() }
    }

    /// What a list calls it. It is empty for a body with neither a name nor a type.
    pub fn label(&self) -> &str {
        self.name.as_deref().or(self.kind.as_deref()).unwrap_or_default()
    }

    /// It carries its own request, and starts from no sample.
    pub(super) fn has_body(&self) -> bool {
        self.body.is_some() || self.body_base64.is_some()
    }

    pub(super) fn times(&self) -> u32 {
        self.times.unwrap_or(1)
    }

    /// Whether the count must move, or must not. `None` is not checked.
    pub(super) fn moves_count(&self) -> Option<bool> {
        self.expect.count.map(|count| count > 0).or(self.releases)
    }

    pub(super) fn check(&self) -> Result<()> {
        match self {
            Self { body: Some(_), body_base64: Some(_), .. } => bail!(t!("step-two-bodies")),
            Self { kind: None, body: None, body_base64: None, .. } => bail!(t!("step-no-event")),
            _ if !(1..=MAX_TIMES).contains(&self.times()) => {
                bail!(t!("step-bad-times", limit = MAX_TIMES))
            }
            _ => Ok(()),
        }
    }
}

/// Each text of a key, with where the key's value is.
pub(super) fn lines(key: &Lines) -> impl Iterator<Item = (Range<usize>, &str)> {
    key.iter().flat_map(|list| list.get_ref().iter().map(|text| (list.span(), text.as_str())))
}
