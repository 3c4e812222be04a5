//! Where an event says how much money it is about, and in what unit.

mod currency;

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::syntax::{as_text, words};
use super::{Fields, List, Place};
use crate::model::Decimal;
use crate::t;

/// Longer than any currency's or token's code.
const MAX_CODE_BYTES: usize = 24;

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

impl Amount {
    /// The amount in major units, and the currency. `None` if the request has no value for it.
    pub(crate) fn read(&self, fields: &Fields) -> Option<(Option<String>, Option<String>)> {
        let (_, value) = fields.first(&self.value)?;
        let code = self.currency.iter().find_map(|currency| match currency {
            Currency::At(place) => Some(fields.get(place)?.text().trim().to_uppercase()),
            Currency::Code(code) => Some(code.trim().to_uppercase()),
        });
        let code = code
            .filter(|code| (1..=MAX_CODE_BYTES).contains(&code.len()))
            .map(currency::in_letters);
        Some((self.in_major_units(value.text().trim(), code.as_deref()), code))
    }

    fn in_major_units(&self, value: &str, code: Option<&str>) -> Option<String> {
        let number = Decimal::parse(value)?;
        let standard = || currency::decimals(code?);
        let places = match self.unit.unwrap_or(Unit::Major) {
            Unit::Major => return number.plain(),
            Unit::Hundredths => 2,
            Unit::Minor => {
                let code = code?;
                let own = self.decimals.iter().find(|(own, _)| own.eq_ignore_ascii_case(code));
                own.map(|(_, places)| *places).or_else(standard)?
            }
        };
        number.shifted(places).trimmed_to(standard().unwrap_or(places)).plain()
    }

    /// Where it is, in what unit, and where its currency is.
    pub(crate) fn phrase(&self) -> String {
        let place = self.value.iter().map(Place::name).unique().join(", ");
        let amount = match self.unit.unwrap_or(Unit::Major) {
            Unit::Major => place,
            Unit::Minor => t!("fact-amount-minor", place = place),
            Unit::Hundredths => t!("fact-amount-hundredths", place = place),
        };
        let currencies = self.currency.iter().map(|currency| match currency {
            Currency::At(place) => place.name(),
            Currency::Code(code) => code.clone(),
        });
        match currencies.unique().join(", ") {
            none if none.is_empty() => amount,
            currency => t!("fact-amount-currency", amount = amount, currency = currency),
        }
    }

    pub(super) fn places(&self) -> impl Iterator<Item = &Place> {
        let currencies = self.currency.iter().filter_map(|currency| match currency {
            Currency::At(place) => Some(place),
            Currency::Code(_) => None,
        });
        self.value.iter().chain(currencies)
    }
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
