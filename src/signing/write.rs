//! Changing the value at a place, while every other byte stays.

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;

use super::{extract, url};
use crate::body::document::{self, Syntax, Wrapped};
use crate::body::edit::{Change, FieldEdit, NewValue};
use crate::body::{FieldPath, Step, form, json, splice};
use crate::model::Request;
use crate::provider::{Fields, Place, Provider, Scheme, Span};
use crate::t;

/// Sets the first value at `place`, or adds one. A JSON number stays a number if it can.
pub fn set(request: &mut Request, place: &Place, value: &[u8]) -> Result<()> {
    set_as(request, place, value, false)
}

/// `as_number`: what a new JSON field is.
pub(super) fn set_as(
    request: &mut Request,
    place: &Place,
    value: &[u8],
    as_number: bool,
) -> Result<()> {
    // A value that stays keeps its spelling too.
    if Fields::new(request).get(place).is_some_and(|old| *old.bytes == *value) {
        return Ok(());
    }
    let no_room = || anyhow!(t!("sign-no-room", place = place.phrase()));
    let syntax = Syntax::of(request.body());
    let body = match place {
        Place::Header(name) => return Ok(request.set_header(name, value)?),
        Place::Headers(start) => {
            let number = if start.ends_with('-') { "1" } else { "" };
            return Ok(request.set_header(&format!("{start}{number}"), value)?);
        }
        Place::Query(name) => {
            return Ok(request.set_target(&url::with_parameter(request.target(), name, value))?);
        }
        Place::If { place, .. } => return set_as(request, place, value, as_number),
        Place::Body => value.to_vec(),
        Place::Inside { outer, inner } => {
            return edit_inside(request, outer, |document| {
                set_as(document, inner, value, as_number)
            });
        }
        Place::Form(name) if syntax == Syntax::Form => form::set(request.body(), name, value),
        Place::Form(_) if syntax != Syntax::Multipart => return Err(no_room()),
        Place::Xml(_) if syntax != Syntax::Xml => return Err(no_room()),
        Place::Entry(_) => return Err(no_room()),
        Place::Field(path)
            if syntax == Syntax::Json && json::locate(request.body(), path).is_some() =>
        {
            set_json(request.body(), path, value, as_number).ok_or_else(no_room)?
        }
        Place::Form(_) | Place::Xml(_) | Place::Field(_) => {
            let change = Change::Add(NewValue::Text(String::from_utf8_lossy(value).into_owned()));
            return edit_field(request, place, change).map_err(|_| no_room());
        }
        Place::Json(path) => {
            set_json(request.body(), path, value, as_number).ok_or_else(no_room)?
        }
        Place::Items { array, field } => {
            let first = FieldPath([&array.0[..], &[Step::Index(0)], &field.0[..]].concat());
            set_json(request.body(), &first, value, as_number).ok_or_else(no_room)?
        }
    };
    set_body(request, body)
}

fn edit_field(request: &mut Request, place: &Place, change: Change) -> Result<()> {
    let edit = FieldEdit { path: place.path().unwrap_or_default(), change };
    if request.payload_query().is_some() {
        *request = request.clone().edited(&[edit])?;
        return Ok(());
    }
    set_body(request, edit.apply(request.body(), true)?)
}

/// Runs `edit` on the document at `outer` as if it were a body, and wraps it as it was.
fn edit_inside(
    request: &mut Request,
    outer: &Place,
    edit: impl FnOnce(&mut Request) -> Result<()>,
) -> Result<()> {
    let no_room = || anyhow!(t!("sign-no-room", place = outer.phrase()));
    let fields = Fields::new(request);
    let old = fields.whole(outer).ok_or_else(no_room)?;
    let wrapped = Wrapped::open(&old.bytes).ok_or_else(no_room)?;
    let mut inner = Request::default().with_body(wrapped.document.to_vec());
    edit(&mut inner)?;
    let new = wrapped.wrap(inner.body());
    let body = match (&old.span, outer.path()) {
        // An object that stands where its text will.
        (Span::Body(span), _) if fields.get(outer).is_none() => {
            Some(splice(request.body(), span.clone(), &new))
        }
        (Span::Body(_), Some(path)) if *outer != Place::Body => {
            document::rewrite(request.body(), &path, &new)
        }
        _ => None,
    };
    match body {
        Some(body) => set_body(request, body),
        None => set(request, outer, &new),
    }
}

/// Keeps `Content-Length` true.
pub(super) fn set_body(request: &mut Request, body: Vec<u8>) -> Result<()> {
    if request.header("content-length").is_some() && body.len() != request.body().len() {
        request.set_header("content-length", body.len().to_string())?;
    }
    *request = std::mem::take(request).with_body(body);
    Ok(())
}

fn set_json(body: &[u8], path: &FieldPath, value: &[u8], as_number: bool) -> Option<Vec<u8>> {
    let text = String::from_utf8_lossy(value);
    let is_number = text.parse::<i128>().is_ok_and(|number| number.to_string() == text);
    let written =
        |bare: bool| if bare && is_number { text.to_string() } else { json::quote(&text) };
    if let Some(span) = json::locate(body, path) {
        let was_number = matches!(body[span.start], b'-' | b'0'..=b'9');
        return Some(splice(body, span, written(was_number).as_bytes()));
    }
    let (at, entry) = json::addition(body, path, &written(as_number))?;
    Some(splice(body, at..at, entry.as_bytes()))
}

/// Rewrites each value that is there for a signature, even an empty one. False if there is none.
pub(super) fn edit_carriers(
    scheme: &Scheme,
    request: &mut Request,
    mut edit: impl FnMut(&[u8]) -> Vec<u8>,
) -> Result<bool> {
    let mut edited = false;
    for place in &scheme.signature {
        let named =
            request.headers().enumerate().filter(|(_, header)| place.is_header(header.name));
        let headers = named.map(|(position, header)| (position, edit(header.value))).collect_vec();
        if !headers.is_empty() {
            headers.iter().try_for_each(|(position, new)| request.set_header_at(*position, new))?;
            edited = true;
        } else if let Some(new) = Fields::new(request).find(place).map(|old| edit(&old.bytes)) {
            set(request, place, &new)?;
            edited = true;
        }
    }
    Ok(edited)
}

/// A carrier's text with each signature in it changed. `None` if it holds none.
pub(super) fn with_signatures(
    scheme: &Scheme,
    text: &[u8],
    change: impl Fn(&[u8]) -> Vec<u8>,
) -> Option<Vec<u8>> {
    let mut new = None::<Vec<u8>>;
    let mut from = 0;
    for span in extract::signature_spans(scheme, text) {
        new.get_or_insert_default()
            .extend([&text[from..span.start], &change(&text[span.clone()])].concat());
        from = span.end;
    }
    Some([&new?, &text[from..]].concat())
}

/// Runs `edit` on the request, or on each item of a batch as if it were the body.
pub(super) fn edit_units(
    scheme: &Scheme,
    request: &mut Request,
    mut edit: impl FnMut(&mut Request) -> Result<()>,
) -> Result<()> {
    let Some(place) = &scheme.each else { return edit(request) };
    let mut body = Vec::new();
    let mut from = 0;
    for (span, mut item) in extract::items(scheme, &Fields::new(request)) {
        edit(&mut item)?;
        body.extend([&request.body()[from..span.start], item.body()].concat());
        from = span.end;
    }
    ensure!(from > 0, t!("sign-no-room", place = place.phrase()));
    body.extend(&request.body()[from..]);
    set_body(request, body)
}

/// Changes every signature that the request carries, companions too; prefixes stay.
pub fn spoil_signatures(
    provider: &Provider,
    mut request: Request,
    change: impl Fn(&[u8]) -> Vec<u8>,
) -> Result<Request> {
    for scheme in carried(provider, &request) {
        let spoil = |old: &[u8]| with_signatures(scheme, old, &change).unwrap_or(old.to_vec());
        edit_units(scheme, &mut request, |unit| edit_carriers(scheme, unit, spoil).map(drop))?;
    }
    Ok(request)
}

/// Removes every header and field that holds a signature.
pub fn strip_signatures(provider: &Provider, mut request: Request) -> Result<Request> {
    for scheme in carried(provider, &request) {
        edit_units(scheme, &mut request, |unit| {
            scheme.signature.iter().try_for_each(|place| remove(unit, place))
        })?;
    }
    Ok(request)
}

/// One scheme for each kind of signature that the request has.
fn carried<'a>(provider: &'a Provider, request: &Request) -> Vec<&'a Scheme> {
    let fields = Fields::new(request);
    let all = provider.schemes().chain(&provider.scheme.companions);
    let present = all.filter(|scheme| match &scheme.each {
        Some(items) => fields.find(items).is_some(),
        None => extract::carriers(scheme, &fields).next().is_some(),
    });
    present.unique_by(|scheme| (&scheme.signature, &scheme.prefix)).collect()
}

fn remove(request: &mut Request, place: &Place) -> Result<()> {
    request.retain_headers(|_, header| !place.is_header(header.name));
    let Some(found) = Fields::new(request).find(place) else { return Ok(()) };
    match (place, found.span) {
        (Place::Query(name), _) => {
            let query = form::without(request.query().unwrap_or_default().as_bytes(), name);
            let target = format!("{}?{}", request.path(), String::from_utf8_lossy(&query));
            Ok(request.set_target(target.trim_end_matches('?'))?)
        }
        (Place::Form(_) | Place::Xml(_) | Place::Field(_), _) => {
            edit_field(request, place, Change::Unset)
        }
        (Place::Inside { outer, inner }, _) => {
            edit_inside(request, outer, |document| remove(document, inner))
        }
        (Place::Json(path), Span::Body(_)) => match json::removal(request.body(), path) {
            Some(span) => set_body(request, splice(request.body(), span, b"")),
            None => Ok(()),
        },
        _ => set(request, place, b""),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(body: &'static str, edit: impl Fn(&mut Request) -> Result<()>) -> Result<String> {
        let mut request = Request::new("POST", "/", [("Content-Length", "0")], body)?.framed()?;
        edit(&mut request)?;
        assert_eq!(request, request.clone().framed()?);
        Ok(String::from_utf8(request.body().to_vec())?)
    }

    #[test]
    fn a_field_is_set_or_added_in_place() {
        let with = |body, value: &str| {
            edited(body, |request| set(request, &"json:a.b".parse()?, value.as_bytes()))
        };
        assert_eq!(with(r#"{"a": {"b": 1} }"#, "22").unwrap(), r#"{"a": {"b": 22} }"#);
        assert_eq!(with(r#"{"a": {"b": 1} }"#, "02").unwrap(), r#"{"a": {"b": "02"} }"#);
        assert_eq!(with(r#"{"a": { } }"#, "2").unwrap(), r#"{"a": {"b":"2" } }"#);
        assert_eq!(with("{\"c\": 1.0\n}", "x").unwrap(), "{\"c\": 1.0,\"a\":{\"b\":\"x\"}\n}");
        for body in ["", "[]", "a=1", r#"{"a":7}"#] {
            assert!(with(body, "x").unwrap_err().to_string().contains("a.b"), "{body}");
        }
    }

    #[test]
    fn a_field_is_removed_with_one_comma() {
        let without =
            |body, at: &str| edited(body, |request| remove(request, &at.parse()?)).unwrap();
        assert_eq!(without(r#"{"s":"x", "a":1}"#, "json:s"), r#"{"a":1}"#);
        assert_eq!(without(r#"{"a":1, "s":"x" }"#, "json:s"), r#"{"a":1 }"#);
        assert_eq!(without(r#"{"a":{"s":"x"}}"#, "json:a.s"), r#"{"a":{}}"#);
        assert_eq!(without("a=%41&s=x&b=", "form:s"), "a=%41&b=");
    }
}
