//! What a scheme reads of a request: the body's bytes, the fields in it, or those of the query.

use crate::model::Request;
use crate::provider::{FieldSource, Part, Place, Template};

/// What a search varies as the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Payload {
    Bytes,
    Fields,
    Query,
    /// The signature covers neither the body nor the query's fields.
    Unsigned,
}

impl Payload {
    pub fn of(signed: &Template, request: &Request) -> Self {
        let has = |test: fn(&Part) -> bool| signed.parts().any(|(part, _)| test(part));
        let is_in_query = has(reads_query) || (has(reads_fields) && request.body().is_empty());
        if signed.has(&Part::Body) {
            Self::Bytes
        } else if has(reads_fields) && !request.body().is_empty() {
            Self::Fields
        } else if is_in_query && request.query().is_some() {
            Self::Query
        } else if has(reads_fields) {
            Self::Fields
        } else {
            Self::Unsigned
        }
    }

    pub fn bytes(self, request: &Request) -> &[u8] {
        match self {
            Self::Query => request.query().unwrap_or_default().as_bytes(),
            _ => request.body(),
        }
    }

    /// The request with other bytes in this place.
    pub fn replaced(self, request: &Request, bytes: &[u8]) -> Option<Request> {
        let mut request = request.clone();
        if self != Self::Query {
            return Some(request.with_body(bytes.to_vec()));
        }
        request.set_target(&format!("{}?{}", request.path(), str::from_utf8(bytes).ok()?)).ok()?;
        Some(request)
    }
}

/// Whether the part has to parse the body.
pub fn reads_fields(part: &Part) -> bool {
    match part {
        Part::Field(place) => place.is_in_body(),
        Part::Fields(rule) => match &rule.source {
            FieldSource::Payload | FieldSource::Form | FieldSource::LabelledForm => true,
            FieldSource::At(place) => place.is_in_body(),
            FieldSource::Query | FieldSource::Headers | FieldSource::None => false,
        },
        _ => part.is_canonical(),
    }
}

fn reads_query(part: &Part) -> bool {
    match part {
        Part::Fields(rule) => rule.source == FieldSource::Query,
        _ => matches!(part, Part::Query | Part::Field(Place::Query(_))),
    }
}
