//! One value of a request, as users name it in columns and filters.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::filter::quote;
use crate::body::FieldPath;

/// `data.amount`, `header:X-Id` or `query:code`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub enum Field {
    Body(FieldPath),
    Header(String),
    Query(String),
}

impl Field {
    /// The filter term for the captures in which it has exactly this value.
    pub fn term(&self, value: &str) -> String {
        format!("{self}={}", quote(value))
    }
}

impl FromStr for Field {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        Ok(match text.split_once(':') {
            Some((place, name)) if place.eq_ignore_ascii_case("header") => {
                Self::Header(name.into())
            }
            Some((place, name)) if place.eq_ignore_ascii_case("query") => Self::Query(name.into()),
            _ => Self::Body(text.parse()?),
        })
    }
}

impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Body(path) => path.fmt(out),
            Self::Header(name) => write!(out, "header:{name}"),
            Self::Query(name) => write!(out, "query:{name}"),
        }
    }
}

impl TryFrom<String> for Field {
    type Error = anyhow::Error;

    fn try_from(text: String) -> anyhow::Result<Self> {
        text.parse()
    }
}

impl From<Field> for String {
    fn from(field: Field) -> Self {
        field.to_string()
    }
}
