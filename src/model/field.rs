//! One value of a request, as users name it in columns and filters.

use std::fmt::{self, Write};
use std::str::FromStr;

use anyhow::ensure;
use serde::{Deserialize, Serialize};

use super::filter::{FilterError, mended_path, quote};
use crate::body::{FieldPath, Step};
use crate::t;

/// `data.amount`, `header:X-Id` or `query:code`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub enum Field {
    Body(FieldPath),
    Header(String),
    Query(String),
}

impl Field {
    /// Like `parse`, with the mistake pointed at and perhaps mended.
    pub fn read(text: &str) -> Result<Self, FilterError> {
        text.parse().map_err(|cause: anyhow::Error| {
            let starts = text.match_indices(['.', '[']).map(|(at, _)| at);
            let sound = starts.take_while(|at| text[..*at].parse::<Self>().is_ok()).last();
            FilterError {
                message: cause.to_string(),
                span: sound.unwrap_or(0)..text.len(),
                replacement: mended_path(text).map(String::from),
            }
        })
    }

    /// The filter term for the captures in which it has exactly this value. A leading `-` hides them.
    pub fn term(&self, value: &str) -> String {
        let is_plain = !value.is_empty() && !value.starts_with('=') && !value.contains(['*', '?']);
        format!("{}{}{}", self.in_filter(), if is_plain { "=" } else { "==" }, quote(value))
    }

    /// Its name as a filter must have it before an operator.
    pub fn in_filter(&self) -> String {
        match self {
            Self::Body(_) => self.to_string(),
            Self::Header(name) => format!("header:{}", quote(name)),
            Self::Query(name) => format!("query:{}", quote(name)),
        }
    }

    /// Its own name, without those of what it lies in.
    pub(crate) fn last_name(&self) -> &str {
        match self {
            Self::Header(name) | Self::Query(name) => name,
            Self::Body(path) => {
                let mut keys = path.0.iter().rev().filter_map(|step| match step {
                    Step::Key(key) => Some(key.as_str()),
                    Step::Index(_) => None,
                });
                keys.next().unwrap_or_default()
            }
        }
    }
}

impl FromStr for Field {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        Ok(match text.split_once(':') {
            Some((place, name)) if place.eq_ignore_ascii_case("header") => {
                ensure!(!name.trim().is_empty(), t!("filter-no-value", key = "header"));
                Self::Header(name.trim().into())
            }
            Some((place, name)) if place.eq_ignore_ascii_case("query") => Self::Query(name.into()),
            _ => Self::Body(text.parse()?),
        })
    }
}

impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let path = match self {
            Self::Body(path) => path,
            Self::Header(name) => return write!(out, "header:{name}"),
            Self::Query(name) => return write!(out, "query:{name}"),
        };
        for (at, step) in path.0.iter().enumerate() {
            match step {
                Step::Index(index) => write!(out, "[{index}]")?,
                Step::Key(key) if !is_bare(key) => write_in_brackets(out, key)?,
                Step::Key(key) if at == 0 => out.write_str(key)?,
                Step::Key(key) => write!(out, ".{key}")?,
            }
        }
        Ok(())
    }
}

/// Whether neither a path nor a filter would read anything in this key as its own syntax.
fn is_bare(key: &str) -> bool {
    !key.is_empty()
        && !key.starts_with('-')
        && key.chars().all(|letter| letter.is_alphanumeric() || "_-$@".contains(letter))
}

/// As a JSON string with no quote or backslash inside, which filters escape in another way.
fn write_in_brackets(out: &mut fmt::Formatter, key: &str) -> fmt::Result {
    out.write_str("[\"")?;
    for (at, letter) in key.char_indices() {
        if letter.is_control() || "\"\\".contains(letter) || (at, letter) == (0, ']') {
            write!(out, "\\u{:04x}", u32::from(letter))?;
        } else {
            out.write_char(letter)?;
        }
    }
    out.write_str("\"]")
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
