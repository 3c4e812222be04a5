//! Where an event says how much money it is about, and in what unit.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::syntax::{as_text, words};
use super::{List, Place};

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Amount {
    pub value: List<Place>,
    #[serde(default)]
    pub currency: List<Currency>,
    pub unit: Option<Unit>,
    /// The currencies whose minor unit the provider counts otherwise than ISO 4217.
    #[serde(default)]
    pub decimals: BTreeMap<String, u8>,
}

words! {
    Unit {
        Major = "major",
        Minor = "minor",
        /// In every currency, also one with no minor unit.
        Hundredths = "hundredths",
    }
}

/// A place, or a code such as `USD`.
#[derive(Clone, Debug)]
pub enum Currency {
    At(Place),
    Code(String),
}

as_text!(Currency);

impl FromStr for Currency {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        Ok(if text.contains(':') { Self::At(text.parse()?) } else { Self::Code(text.into()) })
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::At(place) => place.fmt(out),
            Self::Code(code) => code.fmt(out),
        }
    }
}
