//! The `[api]` section: the few calls of a provider's API that an audit stands in for.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::List;
use super::syntax::as_text;
use crate::body::FieldPath;
use crate::body::edit::FieldEdit;
use crate::t;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Api {
    /// Where an event holds its object.
    pub object: Option<FieldPath>,
    /// The object of an event that holds none, with `${id}` for its id.
    pub body: Option<String>,
    #[serde(rename = "call")]
    pub calls: Vec<Call>,
    #[serde(default)]
    pub thin: Vec<Thin>,
    /// The fields of an object that change with another, where they had its value.
    #[serde(default)]
    pub follows: BTreeMap<String, Vec<FieldPath>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    pub request: Route,
    /// The sample whose object it makes. Without one, it looks something up.
    pub creates: Option<String>,
    /// Edits to that object.
    #[serde(default)]
    pub set: List<FieldEdit>,
    /// With `${found}` where the object or event stands. Without one, that alone.
    pub reply: Option<String>,
}

/// What the API says after an event that only names its object.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Thin {
    /// It may end in `*`, for any text.
    #[serde(rename = "type")]
    kind: String,
    /// The sample that holds such an object, where `*` is that text. Without one, the API's `body`.
    sample: Option<String>,
    /// Edits to that object.
    #[serde(default)]
    pub set: List<FieldEdit>,
}

impl Thin {
    /// What `*` stands for, if it is for events of this type.
    pub fn fits<'a>(&self, kind: &'a str) -> Option<&'a str> {
        match self.kind.strip_suffix('*') {
            Some(start) => kind.strip_prefix(start),
            None => (self.kind == kind).then_some(""),
        }
    }

    pub fn sample_for(&self, kind: &str) -> Option<String> {
        Some(self.sample.as_ref()?.replace('*', self.fits(kind)?))
    }
}

/// `GET /invoices/{object}`. It fits the end of a path, since an app's base URL may have a path.
#[derive(Clone, Debug)]
pub struct Route {
    method: String,
    segments: Vec<String>,
}

/// What a request's path names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Named<'a> {
    Nothing,
    Object(&'a str),
    Event(&'a str),
}

impl Route {
    /// `None` if the request is not for this route.
    pub fn read<'a>(&self, method: &str, path: &'a str) -> Option<Named<'a>> {
        let mut given = path.split('/').filter(|segment| !segment.is_empty()).rev();
        let mut named = Named::Nothing;
        for wanted in self.segments.iter().rev() {
            let segment = given.next()?;
            match wanted.as_str() {
                "{object}" => named = Named::Object(segment),
                "{event}" => named = Named::Event(segment),
                word if word == "*" || word == segment => {}
                _ => return None,
            }
        }
        self.method.eq_ignore_ascii_case(method).then_some(named)
    }
}

as_text!(Route);

impl FromStr for Route {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.trim().split_once(" /");
        let (method, path) = parts.with_context(|| t!("file-bad-route", route = text))?;
        let segments = path.split('/').filter(|segment| !segment.is_empty()).map(str::to_owned);
        Ok(Self { method: method.trim().to_owned(), segments: segments.collect() })
    }
}

impl fmt::Display for Route {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} /{}", self.method, self.segments.join("/"))
    }
}
