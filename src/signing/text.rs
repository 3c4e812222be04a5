//! The signed text: a template filled in from a request.

use std::borrow::Cow;

use super::{SignatureError, canonical, filter, url};
use crate::body::Step;
use crate::body::print::{Style, reprint};
use crate::model::Keys;
use crate::provider::{Fields, Given, Part, Piece, Place, Scheme, Template};

/// A canonical form takes many times its body's size to make, and any sender can ask for one.
/// The providers that sign one send a few kilobytes.
pub(super) const MAX_CANONICAL_BYTES: usize = 2 << 20;

/// What the parts of a template stand for. Change one to see what else would have been signed.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub scheme: &'a Scheme,
    /// The method, and the value at each place.
    pub fields: &'a Fields<'a>,
    /// `{body}`, and what the canonical forms are made from.
    pub body: &'a [u8],
    pub timestamp: Option<&'a [u8]>,
    pub url: Option<&'a str>,
    /// The parameters.
    pub keys: &'a Keys,
    pub secret: &'a str,
    pub key: &'a [u8],
    /// In place of the style of `{sorted-json}` or `{php-json}`.
    pub json_style: Option<Style>,
    /// In a reply: what `{now}`, `{signature}` and `{ciphertext}` stand for.
    pub computed: &'a [(Part, Vec<u8>)],
}

impl<'a> Inputs<'a> {
    /// With the request's own body, and no timestamp, URL or secret yet.
    pub fn new(scheme: &'a Scheme, fields: &'a Fields<'a>, keys: &'a Keys) -> Self {
        let body = fields.request.body();

        Self {
            scheme,
            fields,
            body,
            timestamp: None,
            url: None,
            keys,
            secret: "",
            key: &[],
            json_style: None,
            computed: &[],
        }
    }

    /// The text in pieces, so that the body is not copied.
    pub(crate) fn render(
        &self,
        template: &'a Template,
    ) -> Result<Vec<Cow<'a, [u8]>>, SignatureError> {
        let mut refusals = self.scheme.refuses.iter();
        if let Some(rule) = refusals.find(|rule| rule.holds(self.fields, Given::default())) {
            return Err(SignatureError::Refused(
                rule.places().map(Place::phrase).next().unwrap_or_default(),
            ));
        }
        self.pieces(&template.0)
    }

    pub(super) fn pieces(&self, pieces: &'a [Piece]) -> Result<Vec<Cow<'a, [u8]>>, SignatureError> {
        let mut out = Vec::with_capacity(pieces.len());
        for piece in pieces {
            match piece {
                Piece::Literal(text) => out.push(text.as_bytes().into()),
                Piece::Part(part, filters) => {
                    let filtered = |bytes: Cow<'a, [u8]>, &one| filter::apply(one, bytes, self.key);
                    out.push(filters.iter().try_fold(self.part(part)?, filtered)?);
                }
                Piece::Optional(inner) => match self.pieces(inner) {
                    Err(SignatureError::Absent(_) | SignatureError::NoTimestamp) => {}
                    Ok(_) if inner.iter().any(|piece| self.is_empty_field(piece)) => {}
                    rendered => out.extend(rendered?),
                },
            }
        }
        Ok(out)
    }

    /// Code that leaves a part out, such as Mercado Pago's, does so for an empty value too.
    fn is_empty_field(&self, piece: &Piece) -> bool {
        matches!(piece, Piece::Part(part @ (Part::Field(_) | Part::Query), _)
            if self.part(part).is_ok_and(|bytes| bytes.is_empty()))
    }

    pub(super) fn part(&self, part: &Part) -> Result<Cow<'a, [u8]>, SignatureError> {
        let place = match part {
            Part::Field(place) => Some(place),
            Part::Timestamp => self.scheme.time_place(),
            _ => None,
        };
        if let Some(place) = place.filter(|place| self.fields.is_ambiguous(place)) {
            return Err(SignatureError::Ambiguous(place.clone()));
        }
        Ok(match part {
            Part::Body => self.body.into(),
            Part::Timestamp => self.timestamp.ok_or(SignatureError::NoTimestamp)?.into(),
            Part::Method => self.fields.request.method().as_bytes().into(),
            Part::Url => self.url.ok_or(SignatureError::NoUrl)?.as_bytes().into(),
            Part::Path => {
                self.url.map_or(self.fields.request.path(), url::path_of).as_bytes().into()
            }
            Part::Query => self.fields.request.query().unwrap_or_default().as_bytes().into(),
            Part::Now | Part::Signature | Part::Ciphertext => {
                let value = self.computed.iter().find(|(own, _)| own == part);
                value.map(|(_, bytes)| Cow::from(&bytes[..])).unwrap_or_default()
            }
            Part::Secret => self.secret.as_bytes().into(),
            Part::Key => self.key.into(),
            Part::Param(name) => {
                let value = self.keys.params.get(name);
                value
                    .ok_or_else(|| SignatureError::NoParam(name.clone()))?
                    .expose()
                    .as_bytes()
                    .into()
            }
            Part::Field(place) => {
                self.fields.find(place).ok_or_else(|| SignatureError::Absent(place.clone()))?.bytes
            }
            Part::Fields(rule) => canonical::render(self, rule)?.into(),
            _ if self.body.len() > MAX_CANONICAL_BYTES => return Err(SignatureError::TooLarge),
            Part::SortedJson => self.json(Style::JAVASCRIPT_SORTED)?.into(),
            Part::PhpJson => self.json(Style::PHP_UNICODE)?.into(),
        })
    }

    fn json(&self, usual: Style) -> Result<Vec<u8>, SignatureError> {
        let style = self.json_style.unwrap_or(usual);
        reprint(self.body, &style, self.signature_field()).ok_or(SignatureError::NotJson)
    }

    /// The body's top-level field that holds the signature, which cannot sign itself.
    pub(super) fn signature_field(&self) -> Option<&'a str> {
        match self.scheme.signature.first()? {
            Place::Form(name) => Some(name),
            Place::Json(path) | Place::Field(path) => match &path.0[..] {
                [Step::Key(name)] => Some(name),
                _ => None,
            },
            _ => None,
        }
    }
}
