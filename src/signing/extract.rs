//! Finding the signatures and the timestamp that a request carries.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;
use itertools::Either;

use super::{Context, SignatureError, envelope};
use crate::body::{form, json};
use crate::model::{Keys, Request};
use crate::provider::{Entries, Fields, Found, Place, Scheme, Span, TimePlace};

/// The values that hold signatures, whole. With none, the signature is missing.
pub(crate) fn carriers<'a>(
    scheme: &Scheme,
    fields: &Fields<'a>,
) -> impl Iterator<Item = Found<'a>> {
    let values = scheme.signature.iter().flat_map(|place| fields.all(place));
    values.filter(|found| !found.bytes.is_empty())
}

/// Each signature under the scheme's prefix, without it.
pub fn signatures<'a>(scheme: &Scheme, fields: &Fields<'a>) -> Vec<Found<'a>> {
    let mut all = Vec::new();
    for carrier in carriers(scheme, fields) {
        all.extend(signature_spans(scheme, &carrier.bytes).map(|span| part(&carrier, span)));
    }
    all
}

/// The scheme as it is for this user, whose parameter may be part of the prefix.
pub(super) fn with_own_prefix<'a>(
    scheme: &'a Scheme,
    keys: &Keys,
) -> Result<Cow<'a, Scheme>, SignatureError> {
    let Some(name) = &scheme.prefix_param else { return Ok(Cow::Borrowed(scheme)) };
    let value = keys.params.get(name).ok_or_else(|| SignatureError::NoParam(name.clone()))?;
    let prefix = [value.expose(), &scheme.prefix].concat();
    Ok(Cow::Owned(Scheme { prefix, prefix_param: None, ..scheme.clone() }))
}

/// What follows each prefix: a signature, or a whole token.
pub(super) fn values<'a>(scheme: &Scheme, fields: &Fields<'a>) -> Vec<Found<'a>> {
    let mut all = Vec::new();
    for carrier in carriers(scheme, fields) {
        all.extend(value_spans(scheme, &carrier.bytes).map(|span| part(&carrier, span)));
    }
    all
}

/// The signed time, as it is written.
pub fn timestamp<'a>(scheme: &Scheme, fields: &Fields<'a>) -> Option<Found<'a>> {
    if scheme.envelope.is_some() {
        let context = Context { keys: &Keys::default(), url: None, arrived: None };
        return envelope::times(scheme, None, fields, &context).map(|times| times.start);
    }
    match &scheme.timestamp.as_ref()?.place {
        TimePlace::At(place) => fields.get(place),
        TimePlace::Entry(label) => entry(scheme, fields, label),
    }
}

/// The value of the list's entry with this label. Of several the last counts, as in the SDKs.
pub(super) fn entry<'a>(scheme: &Scheme, fields: &Fields<'a>, label: &str) -> Option<Found<'a>> {
    let carrier = carriers(scheme, fields).next()?;
    let span = entry_spans(scheme, &carrier.bytes, label).last()?;
    (!span.is_empty()).then(|| part(&carrier, span))
}

/// The hash that is claimed for the body. One in the query is read from the URL that is signed.
pub(super) fn body_hash<'a>(
    place: &Place,
    fields: &Fields<'a>,
    url: Option<&'a str>,
) -> Option<Cow<'a, [u8]>> {
    match (place, url) {
        (Place::Query(name), Some(url)) => {
            form::field(url.split_once('?')?.1.as_bytes(), name).map(|field| field.value)
        }
        _ => fields.find(place).map(|found| found.bytes),
    }
}

/// A form's fields are signed themselves.
pub(super) fn needs_body_hash(request: &Request) -> bool {
    !request.is_form() && !request.body().is_empty()
}

/// For a scheme that signs each item of a batch: where each lies, and a request with it as the body.
pub fn items<'a>(
    scheme: &'a Scheme,
    fields: &'a Fields,
) -> impl Iterator<Item = (Range<usize>, Request)> {
    let body = fields.request.body();
    let Some(Place::Items { array, field }) = &scheme.each else {
        return Either::Left(std::iter::empty());
    };
    let members =
        json::locate(body, array).into_iter().flat_map(|at| json::members(body, at.start));
    Either::Right(members.map(move |json::Member { value, .. }| {
        // An item of another shape is not passed over, or it could ride along unsigned.
        let inner = json::locate(&body[value.clone()], field).unwrap_or(0..0);
        let span = value.start + inner.start..value.start + inner.end;
        (span.clone(), fields.request.clone().with_body(body.slice(span)))
    }))
}

/// Where in a carrier's text the signatures lie.
pub(super) fn signature_spans(scheme: &Scheme, text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    if scheme.envelope.is_some() && scheme.jwt().is_none() {
        return Either::Left(envelope::message_signature_spans(text));
    }
    Either::Right(value_spans(scheme, text).filter_map(|value| match scheme.jwt() {
        Some(_) => Some(value.start + text[value.clone()].rfind_byte(b'.')? + 1..value.end),
        None => Some(value),
    }))
}

pub(super) fn value_spans(scheme: &Scheme, text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let ordered = scheme.entries.as_ref().is_some_and(|list| list.ordered);
    let too_long = ordered && entries(scheme, text).count() != 2;
    let time = scheme.timestamp.as_ref().map(|rule| &rule.place);
    let time_leads = ordered || matches!(time, Some(TimePlace::Entry(label)) if label.is_empty());
    let counted = entries(scheme, text).skip(time_leads.into()).filter(move |_| !too_long);
    counted.filter_map(|mut entry| {
        if scheme.prefix_param.is_some() {
            entry.start += text[entry.clone()].find(&scheme.prefix)?;
        }
        after(scheme, text, entry.clone(), &scheme.prefix)
            .or(scheme.prefix_optional.then_some(entry))
    })
}

/// Where the values of the entries with this label lie. An empty label means the first entry.
pub(super) fn entry_spans(
    scheme: &Scheme,
    text: &[u8],
    label: &str,
) -> impl Iterator<Item = Range<usize>> {
    let count = if label.is_empty() { 1 } else { usize::MAX };
    entries(scheme, text).take(count).filter_map(move |entry| after(scheme, text, entry, label))
}

fn entries(scheme: &Scheme, text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let Some(Entries { separator, also_separator, trim, .. }) = &scheme.entries else {
        return Either::Left(std::iter::once(0..text.len()));
    };
    let first = &separator[..separator.ceil_char_boundary(1)];
    let second = if also_separator.is_empty() { first } else { also_separator };
    let all = split(text, 0..text.len(), first).flat_map(move |part| split(text, part, second));
    Either::Right(all.map(|entry| {
        if !*trim {
            return entry;
        }
        let start = entry.end - text[entry.clone()].trim_ascii_start().len();
        start..start + text[entry].trim_ascii().len()
    }))
}

/// Where the pieces of this part of `text` lie.
fn split(text: &[u8], part: Range<usize>, separator: &str) -> impl Iterator<Item = Range<usize>> {
    let mut next = part.start;
    text[part].split_str(separator).map(move |piece| {
        let start = next;
        next += piece.len() + separator.len();
        start..start + piece.len()
    })
}

/// Where the entry's value lies, if it has this label.
fn after(scheme: &Scheme, text: &[u8], entry: Range<usize>, label: &str) -> Option<Range<usize>> {
    let written = &text[entry.clone()];
    let is_loose = scheme.entries.as_ref().is_some_and(|list| list.loose_labels);
    let value = match label.strip_suffix('=') {
        Some(name) if is_loose => {
            let (written_name, value) = written.split_once_str("=")?;
            written_name
                .trim_ascii()
                .eq_ignore_ascii_case(name.as_bytes())
                .then(|| value.trim_ascii_start())
        }
        _ if scheme.prefix_any_case => {
            let (start, value) = written.split_at_checked(label.len())?;
            start.eq_ignore_ascii_case(label.as_bytes()).then_some(value)
        }
        _ => written.strip_prefix(label.as_bytes()),
    };
    Some(entry.end - value?.len()..entry.end)
}

fn part<'a>(whole: &Found<'a>, span: Range<usize>) -> Found<'a> {
    let (Span::Head(written) | Span::Body(written)) = &whole.span;
    let bytes = match &whole.bytes {
        Cow::Borrowed(bytes) => Cow::Borrowed(&bytes[span.clone()]),
        Cow::Owned(bytes) => Cow::Owned(bytes[span.clone()].to_vec()),
    };
    // In a value that is quoted or encoded, offsets of the decoded text mean nothing.
    let is_plain = written.len() == whole.bytes.len();
    Found { bytes, span: if is_plain { whole.span.part(span) } else { whole.span.clone() } }
}
