//! Reading the value at a place.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use bstr::ByteSlice;
use itertools::{Either, Itertools};
use lazy_regex::bytes_regex_captures;

use super::{Given, Place};
use crate::body::document::{self, Kind, Syntax, Value, Wrapped};
use crate::body::{FieldPath, form, json};
use crate::model::Request;

/// Bytes of a request's head or of its body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Span {
    Head(Range<usize>),
    Body(Range<usize>),
}

impl Span {
    /// The part of this span that `inner` names, counted from its start.
    pub fn part(&self, inner: Range<usize>) -> Self {
        match self {
            Self::Head(all) => Self::Head(all.start + inner.start..all.start + inner.end),
            Self::Body(all) => Self::Body(all.start + inner.start..all.start + inner.end),
        }
    }

    /// This span of a piece of the body that starts at `offset`, as a span of the whole.
    pub fn in_body_at(self, offset: usize) -> Self {
        match self {
            Self::Body(span) => Self::Body(offset + span.start..offset + span.end),
            head => head,
        }
    }
}

/// A value, decoded, and where it is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found<'a> {
    /// Empty for an array, an object, or an element with elements in it.
    pub bytes: Cow<'a, [u8]>,
    pub span: Span,
}

impl Found<'_> {
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }
}

/// A request, read by places.
#[derive(Debug)]
pub struct Fields<'a> {
    pub request: &'a Request,
    /// Located together, when the first of them is asked for.
    paths: &'a [FieldPath],
    located: OnceLock<Vec<Option<Range<usize>>>>,
}

impl<'a> Fields<'a> {
    pub fn new(request: &'a Request) -> Self {
        Self::expecting(request, &[])
    }

    /// Reads all of `paths` in one pass over the body. Any other costs a pass of its own.
    pub(crate) fn expecting(request: &'a Request, paths: &'a [FieldPath]) -> Self {
        Self { request, paths, located: OnceLock::new() }
    }

    /// The first value at `place`, even an empty one. JSON's `null` is no value.
    pub fn find(&self, place: &Place) -> Option<Found<'a>> {
        let request = self.request;
        match place {
            Place::Header(name) => Some(self.header(request.header_positions(name).next()?)),
            Place::Query(name) => {
                let query = request.query()?.as_bytes();
                let start = query.as_ptr().addr() - request.head().as_ptr().addr();
                let field = form::field(query, name)?;
                Some(Found { bytes: field.value, span: Span::Head(start..start).part(field.span) })
            }
            Place::Form(name) if self.syntax() == Syntax::Form => form::field(request.body(), name)
                .map(|field| Found { bytes: field.value, span: Span::Body(field.span) }),
            Place::Field(path) if self.is_plain_json(path) => self.json(self.locate(path)?),
            Place::Form(_) | Place::Xml(_) | Place::Field(_) | Place::Entry(_) => {
                let value = self.values(place).into_iter().next()?;
                let bytes = match value.kind {
                    Kind::Null => return None,
                    Kind::Container => Cow::default(),
                    Kind::Text | Kind::Literal => value.bytes,
                };
                Some(Found { bytes, span: self.payload_span(value.span) })
            }
            Place::Body => {
                let body = request.body();
                Some(Found { bytes: Cow::Borrowed(body), span: Span::Body(0..body.len()) })
            }
            Place::Inside { outer, inner } => {
                let (document, span) = self.inner(outer, inner)?;
                let bytes = Fields::new(&document).find(inner)?.bytes.into_owned();
                Some(Found { bytes: bytes.into(), span })
            }
            Place::Json(path) => self.json(self.locate(path)?),
            Place::Headers(_) | Place::Items { .. } => self.every(place).next(),
            Place::If { place, when } if when.holds(self, Given::default()) => self.find(place),
            Place::If { .. } => None,
        }
    }

    /// The first value at `place`, unless it is empty.
    pub fn get(&self, place: &Place) -> Option<Found<'a>> {
        self.find(place).filter(|found| !found.bytes.is_empty())
    }

    /// The value at the first of `places` that has one.
    pub fn first<'p>(&self, places: &'p [Place]) -> Option<(&'p Place, Found<'a>)> {
        places.iter().find_map(|place| Some((place, self.get(place)?)))
    }

    /// Every value at `place`.
    pub fn all(&self, place: &Place) -> impl Iterator<Item = Found<'a>> {
        match place {
            Place::Headers(_) | Place::Items { .. } => Either::Left(self.every(place)),
            _ => Either::Right(self.find(place).into_iter()),
        }
    }

    /// Whether a handler could read another value at `place` than [`Self::get`] gives: it is
    /// repeated with different values, or holds an array or an object.
    pub(crate) fn is_ambiguous(&self, place: &Place) -> bool {
        let differ = |pairs: &[u8], name: &str| {
            let named = form::fields(pairs).filter(|field| *field.name == *name.as_bytes());
            !named.map(|field| field.value).all_equal()
        };
        let request = self.request;
        let body = self.request.body();
        match place {
            Place::Header(name) => {
                !request.header_positions(name).map(|at| self.header(at).bytes).all_equal()
            }
            Place::Query(name) => differ(request.query().unwrap_or_default().as_bytes(), name),
            Place::Form(_) | Place::Field(_) if self.is_mislabelled() => true,
            Place::Field(_) if self.has_rival_query() => true,
            Place::Form(name) if self.syntax() != Syntax::Multipart => differ(body, name),
            Place::Form(_) | Place::Xml(_) | Place::Field(_) | Place::Entry(_) => {
                let values = self.values(place);
                values.iter().any(|value| value.kind == Kind::Container)
                    || !values.iter().map(|value| &value.bytes).all_equal()
            }
            Place::Inside { outer, inner } => match self.inner(outer, inner) {
                Some((document, _)) => {
                    let is_repeated = self.get(outer).is_some() && self.is_ambiguous(outer);
                    is_repeated || Fields::new(&document).is_ambiguous(inner)
                }
                None => false,
            },
            Place::Json(path) => self.locate(path).is_some_and(|span| looks_like_json(&body[span])),
            Place::Headers(_) | Place::Items { .. } | Place::Body => false,
            Place::If { place, .. } => self.is_ambiguous(place),
        }
    }

    /// Whether a handler could take the payload's fields from the query, and get other values than
    /// the body has: it is a GET, or both are forms that give one name different values.
    pub(crate) fn has_rival_query(&self) -> bool {
        let (query, body) = (self.request.query().unwrap_or_default(), self.request.body());
        if query.is_empty() || body.is_empty() {
            return false;
        }
        let named = form::fields(query.as_bytes()).map(|field| (field.name, field.value));
        let in_query = named.into_group_map();
        let differs = |field: form::Field| {
            in_query.get(&*field.name).is_some_and(|all| all.iter().any(|one| *one != field.value))
        };
        self.request.method() == "GET"
            || (self.syntax() == Syntax::Form && form::fields(body).any(differs))
    }

    /// Whether a handler, which goes by `Content-Type`, would cut a form into other fields.
    pub(crate) fn is_mislabelled(&self) -> bool {
        let label = self.request.header("content-type").unwrap_or_default();
        let named = bytes_regex_captures!(
            r#"(?i-u)^multipart/[^;]*;(?:\s*charset=[^;]*;)?\s*boundary="?([^";]+)"#,
            label
        );
        let is_form = matches!(self.syntax(), Syntax::Form | Syntax::Multipart);
        is_form && named.map(|(_, boundary)| boundary) != document::boundary(self.request.body())
    }

    /// What is at `place` as text, or as it is written if it is an object or an array.
    pub(crate) fn whole(&self, place: &Place) -> Option<Found<'a>> {
        let found = self.find(place)?;
        if let Place::Inside { outer, inner } = place {
            let (document, span) = self.inner(outer, inner)?;
            let bytes = Fields::new(&document).whole(inner)?.bytes.into_owned();
            return Some(Found { bytes: bytes.into(), span });
        }
        let body = self.request.body();
        match &found.span {
            Span::Body(span) if found.bytes.is_empty() && looks_like_json(&body[span.clone()]) => {
                Some(Found { bytes: Cow::Borrowed(&body[span.clone()]), span: found.span })
            }
            _ => Some(found),
        }
    }

    /// The document at `outer`, as a request's body.
    fn inner(&self, outer: &Place, inner: &Place) -> Option<(Request, Span)> {
        let found = self.whole(outer)?;
        let document = match inner {
            Place::Entry(_) | Place::Form(_) => found.bytes.to_vec(),
            _ => Wrapped::open(&found.bytes)?.document.into_owned(),
        };
        Some((Request::default().with_body(document), found.span))
    }

    fn syntax(&self) -> Syntax {
        Syntax::of(self.request.body())
    }

    /// Whether the one pass over a JSON body settles what is at `path`.
    fn is_plain_json(&self, path: &FieldPath) -> bool {
        self.syntax() == Syntax::Json && (path.0.len() == 1 || self.locate(path).is_some())
    }

    /// Each value at a place in the payload.
    fn values(&self, place: &Place) -> Vec<Value<'a>> {
        let body: &'a [u8] = self.request.body();
        let path = place.path().unwrap_or_default();
        match (place, self.syntax(), self.request.payload_query()) {
            (Place::Field(_), _, Some(query)) => {
                document::find_as(query.as_bytes(), Syntax::Form, &path)
            }
            (Place::Field(_), ..)
            | (Place::Form(_), Syntax::Multipart, _)
            | (Place::Xml(_), Syntax::Xml, _) => document::find(body, &path),
            (Place::Entry(name), ..) => {
                let value = |entry: &'a [u8]| {
                    let text = entry.trim().strip_prefix(name.as_bytes())?.strip_prefix(b"=")?;
                    let start = text.as_ptr().addr() - body.as_ptr().addr();
                    Some(Value {
                        kind: Kind::Text,
                        bytes: text.into(),
                        span: start..start + text.len(),
                    })
                };
                body.split_str(",").filter_map(value).collect()
            }
            _ => Vec::new(),
        }
    }

    fn payload_span(&self, span: Range<usize>) -> Span {
        let Some(query) = self.request.payload_query() else { return Span::Body(span) };
        let start = query.as_ptr().addr() - self.request.head().as_ptr().addr();
        Span::Head(start..start).part(span)
    }

    /// The values at a place that stands for many.
    fn every(&self, place: &Place) -> impl Iterator<Item = Found<'a>> {
        let Place::Items { array, field } = place else {
            let named = self.request.headers().enumerate();
            let named = named.filter(|(_, header)| place.is_header(header.name));
            return Either::Left(named.map(|(position, _)| self.header(position)));
        };
        let body = self.request.body();
        let items = self.locate(array).into_iter().flat_map(|span| json::members(body, span.start));
        Either::Right(items.filter_map(move |item| {
            let inner = json::locate(&body[item.value.clone()], field)?;
            self.json(item.value.start + inner.start..item.value.start + inner.end)
        }))
    }

    fn header(&self, position: usize) -> Found<'a> {
        let span = self.request.value_span(position);
        Found { bytes: Cow::Borrowed(&self.request.head()[span.clone()]), span: Span::Head(span) }
    }

    fn json(&self, span: Range<usize>) -> Option<Found<'a>> {
        let written = &self.request.body()[span.clone()];
        let bytes = match json::scalar(written) {
            Some(Cow::Borrowed(text)) => Cow::Borrowed(text.as_bytes()),
            Some(Cow::Owned(text)) => Cow::Owned(text.into_bytes()),
            None if written == b"null" => return None,
            None => Cow::default(),
        };
        Some(Found { bytes, span: Span::Body(span) })
    }

    fn locate(&self, path: &FieldPath) -> Option<Range<usize>> {
        let body = self.request.body();
        let Some(position) = self.paths.iter().position(|expected| expected == path) else {
            return json::locate(body, path);
        };
        let locate_all = || json::locate_all(body, &Vec::from_iter(self.paths));
        self.located.get_or_init(locate_all)[position].clone()
    }
}

/// By its first byte, since senders and tools often give the wrong `Content-Type`.
pub fn looks_like_json(body: &[u8]) -> bool {
    Syntax::of(body) == Syntax::Json
}
