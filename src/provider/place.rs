use std::fmt;
use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::Condition;
use super::syntax::as_text;
use crate::body::{FieldPath, Step};
use crate::model::HeadError;
use crate::t;

/// Of documents, one inside another.
const MAX_LAYERS: usize = 4;

/// Where in a request a value stands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// `header:X-Signature`: the first of that name.
    Header(String),
    /// `header:X-Signature-*`: every header whose name starts so.
    Headers(String),
    /// `query:data.id`
    Query(String),
    /// `form:sign`, in a URL-encoded or a multipart form.
    Form(String),
    /// `json:data.id`
    Json(FieldPath),
    /// `json:events[].id`: a field of every item of an array.
    Items { array: FieldPath, field: FieldPath },
    /// `xml:order.id`, below the root element.
    Xml(FieldPath),
    /// `field:order.id`: in the body whatever its syntax, or in the query of a request with none.
    Field(FieldPath),
    /// `body`: all of it.
    Body,
    /// `entry:h`, of a list such as `t=1,h=2`.
    Entry(String),
    /// `form:data > json:status`: in the document that another place holds.
    Inside { outer: Box<Place>, inner: Box<Place> },
    /// `json:data.id if json:type = invoice.*`: it has a value only where the condition holds.
    If { place: Box<Place>, when: Condition },
}

as_text!(Place);

impl Place {
    /// The place itself, whenever it counts.
    pub(crate) fn unconditional(&self) -> &Self {
        if let Self::If { place, .. } = self { place } else { self }
    }

    /// The place in the request itself: this one, or the one that holds its document.
    pub(crate) fn outermost(&self) -> &Self {
        match self {
            Self::If { place, .. } | Self::Inside { outer: place, .. } => place.outermost(),
            _ => self,
        }
    }

    /// The path by which filters, columns and edits know a field.
    pub fn path(&self) -> Option<FieldPath> {
        Some(match self {
            Self::Json(path) | Self::Xml(path) | Self::Field(path) => path.clone(),
            Self::Form(name) | Self::Query(name) => FieldPath(vec![Step::Key(name.clone())]),
            Self::Body => FieldPath::default(),
            Self::If { place, .. } => place.path()?,
            Self::Inside { outer, inner } => FieldPath([outer.path()?.0, inner.path()?.0].concat()),
            Self::Header(_) | Self::Headers(_) | Self::Items { .. } | Self::Entry(_) => {
                return None;
            }
        })
    }

    pub fn is_in_body(&self) -> bool {
        match self {
            Self::Form(_) | Self::Json(_) | Self::Items { .. } => true,
            Self::Xml(_) | Self::Field(_) | Self::Body | Self::Entry(_) => true,
            Self::Header(_) | Self::Headers(_) | Self::Query(_) => false,
            Self::If { place, .. } | Self::Inside { outer: place, .. } => place.is_in_body(),
        }
    }

    /// Whether this is, or takes in, the header called `name`.
    pub(crate) fn is_header(&self, name: &str) -> bool {
        match self {
            Self::Header(header) => name.eq_ignore_ascii_case(header),
            Self::Headers(start) => {
                name.get(..start.len()).is_some_and(|name| name.eq_ignore_ascii_case(start))
            }
            _ => false,
        }
    }

    /// What to locate in a JSON body, in order to read all of `places`.
    pub(super) fn json_paths<'a>(places: impl Iterator<Item = &'a Self>) -> Vec<FieldPath> {
        let paths = places.filter_map(|place| match place.outermost() {
            Self::Json(path) | Self::Field(path) | Self::Items { array: path, .. } => Some(path),
            _ => None,
        });
        paths.unique().cloned().collect()
    }

    /// The header's or field's name alone.
    pub fn name(&self) -> String {
        match self {
            Self::Header(name) | Self::Query(name) | Self::Form(name) => name.clone(),
            Self::Headers(start) => format!("{start}*"),
            Self::Json(path) | Self::Xml(path) | Self::Field(path) => path.to_string(),
            Self::Body => "body".to_owned(),
            Self::Entry(name) => name.clone(),
            Self::Inside { outer, inner } if **outer == Self::Body => inner.name(),
            Self::Inside { outer, inner } => format!("{}.{}", outer.name(), inner.name()),
            Self::If { place, .. } => place.name(),
            Self::Items { array, field } if field.0.is_empty() => format!("{array}[]"),
            Self::Items { array, field } => format!("{array}[].{field}"),
        }
    }

    /// For a sentence: "the header X-Signature".
    pub(crate) fn phrase(&self) -> String {
        match self {
            Self::Header(_) | Self::Headers(_) => t!("place-header", name = self.name()),
            Self::Query(_) => t!("place-query", name = self.name()),
            Self::Body => t!("place-body"),
            _ => t!("place-field", name = self.name()),
        }
    }
}

impl FromStr for Place {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some((place, when)) = text.split_once(" if ") {
            ensure!(!when.contains(" if "), t!("file-unknown-place", place = text));
            return Ok(Self::If { place: Box::new(place.parse()?), when: when.parse()? });
        }
        if let Some((outer, inner)) = text.split_once(" > ") {
            ensure!(
                inner.matches(" > ").count() < MAX_LAYERS,
                t!("file-unknown-place", place = text)
            );
            let (outer, inner) = (outer.parse::<Self>()?, inner.parse::<Self>()?);
            let is_one = !matches!(outer, Self::Headers(_) | Self::Items { .. });
            ensure!(is_one && inner.is_in_body(), t!("file-unknown-place", place = text));
            return Ok(Self::Inside { outer: outer.into(), inner: inner.into() });
        }
        if text.trim().eq_ignore_ascii_case("body") {
            return Ok(Self::Body);
        }
        let (kind, name) = text.split_once(':').unwrap_or_default();
        let name = name.trim();
        ensure!(!name.is_empty(), t!("file-unknown-place", place = text));
        Ok(match kind.trim().to_ascii_lowercase().as_str() {
            "header" if http::HeaderName::try_from(name).is_err() => {
                bail!(HeadError::BadName(name.to_owned()))
            }
            "header" => match name.strip_suffix('*') {
                Some(start) => Self::Headers(start.to_owned()),
                None => Self::Header(name.to_owned()),
            },
            "query" => Self::Query(name.to_owned()),
            "form" => Self::Form(name.to_owned()),
            "entry" => Self::Entry(name.to_owned()),
            "xml" => Self::Xml(name.parse()?),
            "field" => Self::Field(name.parse()?),
            "json" => match name.split_once("[]") {
                Some((array, field)) => {
                    Self::Items { array: path(array)?, field: path(field.trim_start_matches('.'))? }
                }
                None => Self::Json(name.parse()?),
            },
            _ => bail!(t!("file-unknown-place", place = text)),
        })
    }
}

/// A path that may be empty, for the whole value.
fn path(text: &str) -> Result<FieldPath> {
    if text.is_empty() { Ok(FieldPath::default()) } else { text.parse() }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let kind = match self {
            Self::Header(_) | Self::Headers(_) => "header",
            Self::Query(_) => "query",
            Self::Form(_) => "form",
            Self::Json(_) | Self::Items { .. } => "json",
            Self::Xml(_) => "xml",
            Self::Field(_) => "field",
            Self::Entry(_) => "entry",
            Self::Body => return out.write_str("body"),
            Self::Inside { outer, inner } => return write!(out, "{outer} > {inner}"),
            Self::If { place, when } => return write!(out, "{place} if {when}"),
        };
        write!(out, "{kind}:{}", self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_print_as_they_are_read() {
        for text in ["header:A", "header:A-*", "query:a.b", "form:a", "json:a[0]", "json:[].a.b"] {
            assert_eq!(text.parse::<Place>().unwrap().to_string(), text);
        }
        let conditional = "body > xml:a.@b > field:c > entry:d if json:type = a.* and not header:B";
        assert_eq!(conditional.parse::<Place>().unwrap().to_string(), conditional);
        assert_eq!("Header: A".parse::<Place>().unwrap(), Place::Header("A".into()));
        for text in ["X-Signature", "header:", "header:a b", "cookie:a", "json:a..b", "json:a if b"]
        {
            assert!(text.parse::<Place>().is_err(), "{text}");
        }
    }
}
