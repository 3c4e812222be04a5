//! New requests: from a body that the user gives, or from a provider's samples.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, anyhow, bail, ensure};
use bstr::ByteSlice;
use bytes::Bytes;
use itertools::Itertools;
use jiff::Timestamp;

use super::event::{DIGITS, HEX, LOWER, UPPER, random, uuid};
use super::{digest, new_event_id, set_event_id, set_event_type, time, write};
use crate::body::document::{self, Syntax};
use crate::body::edit::{Change, FieldEdit, NewValue};
use crate::body::print::{Style, reprint};
use crate::model::Request;
use crate::provider::{
    Encoding, Fields, Place, Provider, Sample, TimeFormat, Wrapping, looks_like_json,
};
use crate::{t, text};

/// For a provider file with no sample.
const PLAIN_TYPE: &str = "sample";
/// Objects may hold objects, so a small file could otherwise make a huge event, or never end.
const MAX_SAMPLE_BYTES: usize = 4 << 20;
const MAX_OBJECT_DEPTH: usize = 8;
/// How many near names a mistyped type is answered with.
const SUGGESTED: usize = 12;

/// An unsigned POST to `/` with this body and the provider's usual headers.
pub fn new_request(provider: &Provider, body: Bytes) -> Result<Request> {
    let first = provider.samples().all.first();
    let kind = first.map_or(PLAIN_TYPE, |sample| &sample.kind);
    build(
        provider,
        ("POST", "/"),
        body,
        first,
        &mut Fresh::new(provider, kind, Timestamp::UNIX_EPOCH),
    )
}

/// An unsigned, illustrative event with fresh ids; the provider's first if no type is named.
pub fn sample(provider: &Provider, event_type: Option<&str>, now: Timestamp) -> Result<Request> {
    let all = &provider.samples().all;
    if all.is_empty() {
        return plain_sample(provider, event_type.unwrap_or(PLAIN_TYPE));
    }
    let is_wanted = |kind: &str| event_type.is_none_or(|wanted| wanted.eq_ignore_ascii_case(kind));
    let Some(position) = provider.sample_types().position(is_wanted) else {
        let wanted = event_type.unwrap_or_default();
        let known = nearest_types(provider, wanted);
        bail!(t!("sample-unknown", provider = provider.short_name(), kind = wanted, known = known));
    };
    let sample = &all[position];
    let mut fresh = Fresh::new(provider, &sample.kind, now);
    let earlier = || all[..=position].iter().rev();
    let base = earlier().find(|one| one.body.is_some());
    let written = base.and_then(|one| one.body.as_deref());
    let mut body = compact(fresh.fill(written.unwrap_or("{}"))?.as_bytes());
    let readers: [(_, fn(&str) -> _); 3] = [
        (&sample.add, FieldEdit::adding),
        (&sample.set, str::parse),
        (&sample.unset, FieldEdit::unsetting),
    ];
    for (edits, read) in readers {
        for edit in edits.iter() {
            body = read(&fresh.fill(edit)?)?.apply(&body, !looks_like_json(&body))?;
            check_size(body.len())?;
        }
    }
    let mut body = compact(&body);
    for (path, wrapping) in base.into_iter().flat_map(|base| &base.wrap) {
        body = wrap(&body, path, *wrapping)?;
    }
    let method = earlier().find_map(|one| one.method.as_deref()).unwrap_or("POST");
    let mut query = fresh.fill(&sample.query)?;
    if method == "GET" {
        let fields = String::from_utf8(std::mem::take(&mut body))?;
        query = [query, fields].iter().filter(|part| !part.is_empty()).join("&");
    }
    let target = format!("/?{query}");
    build(provider, (method, target.trim_end_matches('?')), body.into(), Some(sample), &mut fresh)
}

fn wrap(body: &[u8], path: &str, wrapping: Wrapping) -> Result<Vec<u8>> {
    let found = document::find(body, &path.parse()?).into_iter().next();
    let written = found.ok_or_else(|| anyhow!(t!("edit-no-field", path = path)))?.bytes;
    let text = match wrapping {
        Wrapping::Text => String::from_utf8(compact(&written))?,
        Wrapping::Base64 => digest::encode(Encoding::Base64, &compact(&written)),
    };
    FieldEdit { path: path.parse()?, change: Change::Set(NewValue::Text(text)) }.apply(body, true)
}

fn nearest_types(provider: &Provider, wanted: &str) -> String {
    let count = provider.sample_types().count();
    if count <= SUGGESTED {
        return provider.sample_types().join(", ");
    }
    let distance = |kind: &&str| (!kind.contains(wanted), strsim::levenshtein(kind, wanted));
    provider.sample_types().sorted_by_cached_key(distance).take(SUGGESTED).chain(["…"]).join(", ")
}

/// Files lay bodies out for reading; providers send them compact.
fn compact(written: &[u8]) -> Vec<u8> {
    reprint(written, &Style::AS_WRITTEN, None).unwrap_or_else(|| {
        written.split(|&byte| byte == b'\n').flat_map(<[u8]>::trim_ascii).copied().collect()
    })
}

fn check_size(bytes: usize) -> Result<()> {
    let limit = || text::size(MAX_SAMPLE_BYTES as u64);
    ensure!(bytes <= MAX_SAMPLE_BYTES, t!("sample-too-large", limit = limit()));
    Ok(())
}

/// A body with just the id and the type.
fn plain_sample(provider: &Provider, kind: &str) -> Result<Request> {
    let mut places = provider.scheme.signature.iter().chain(provider.event.id.iter());
    let is_form = places.any(|place| matches!(place, Place::Form(_)));
    let is_xml = provider.scheme.signature.iter().any(|place| matches!(place, Place::Xml(_)));
    let body = if is_xml {
        "<xml></xml>"
    } else if is_form {
        "sample=1"
    } else {
        "{}"
    };
    let mut request = new_request(provider, body.into())?;
    if !provider.event.id.is_empty() {
        request = set_event_id(provider, request, &new_event_id(None))?;
    }
    if !provider.event.kind.is_empty() {
        request = set_event_type(provider, request, kind)?;
    }
    Ok(request)
}

fn build(
    provider: &Provider,
    (method, target): (&str, &str),
    body: Bytes,
    sample: Option<&Sample>,
    fresh: &mut Fresh,
) -> Result<Request> {
    let is_form = !looks_like_json(&body)
        && body.contains(&b'=')
        && body.trim_ascii_end().iter().all(u8::is_ascii_graphic);
    let content_type = match (Syntax::of(&body), document::boundary(&body)) {
        (Syntax::Xml, _) => "text/xml".to_owned(),
        (_, Some(boundary)) => format!("multipart/form-data; boundary={}", boundary.as_bstr()),
        _ if is_form => "application/x-www-form-urlencoded".to_owned(),
        _ => "application/json".to_owned(),
    };
    let headers = (method != "GET").then_some(("Content-Type", content_type));
    let mut request = Request::new(method, target, headers, body)?;
    for (name, value) in &provider.headers {
        request.set_header(name, fresh.fill(value)?)?;
    }
    for (name, value) in sample.into_iter().flat_map(|sample| &sample.headers) {
        if value.is_empty() {
            request.retain_headers(|_, header| !header.name.eq_ignore_ascii_case(name));
        } else {
            request.set_header(name, fresh.fill(value)?)?;
        }
    }
    let id = Fields::new(&request).first(&provider.event.id).map(|(_, id)| id.bytes.into_owned());
    // An id that no header can hold leaves the made-up one there.
    if let Some(id) = id.filter(|id| !id.iter().any(u8::is_ascii_control)) {
        provider.event.id_copies.iter().try_for_each(|copy| write::set(&mut request, copy, &id))?;
    }
    Ok(request)
}

/// The values of `${…}` in one event. A name means the same value each time that it is used.
struct Fresh<'a> {
    now: Timestamp,
    objects: &'a BTreeMap<String, String>,
    values: HashMap<String, String>,
    /// How many objects are being filled, one inside another.
    depth: usize,
}

impl<'a> Fresh<'a> {
    fn new(provider: &'a Provider, kind: &str, now: Timestamp) -> Self {
        let values = HashMap::from([("type".to_owned(), kind.to_owned())]);
        Self { now, objects: &provider.samples().objects, values, depth: 0 }
    }

    fn fill(&mut self, text: &str) -> Result<String> {
        let mut pieces = text.split("${");
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (name, rest) = piece.split_once('}').unwrap_or((piece, ""));
            if !self.values.contains_key(name) {
                let value = match name.strip_prefix('@').and_then(|name| self.objects.get(name)) {
                    Some(object) => self.fill_object(name, object)?,
                    None => self
                        .make(name)
                        .ok_or_else(|| anyhow!(t!("sample-bad-name", name = name)))?,
                };
                self.values.insert(name.to_owned(), value);
            }
            filled.extend([&self.values[name], rest]);
            check_size(filled.len())?;
        }
        Ok(filled)
    }

    fn fill_object(&mut self, name: &str, object: &str) -> Result<String> {
        let too_deep = || t!("sample-too-deep", name = name, limit = MAX_OBJECT_DEPTH);
        ensure!(self.depth < MAX_OBJECT_DEPTH, too_deep());
        self.depth += 1;
        let filled = self.fill(object.trim());
        self.depth -= 1;
        filled
    }

    /// `hex:32`, `uuid` or `seconds`. What follows a `#` only makes the name another.
    fn make(&self, name: &str) -> Option<String> {
        let name = name.split('#').next()?;
        let Some((alphabet, length)) = name.split_once(':') else {
            let time = || Some(time::write(name.parse::<TimeFormat>().ok()?, self.now));
            return match name {
                "uuid" => Some(uuid()),
                "datetime" => Some(self.now.strftime("%Y-%m-%dT%H:%M:%S").to_string()),
                _ => time(),
            };
        };
        let length = usize::from(length.parse::<u8>().ok()?);
        Some(match alphabet {
            "hex" => random(HEX, length),
            "digits" => format!("1{}", random(DIGITS, length.checked_sub(1)?)),
            "lower" => random(&[LOWER, DIGITS].concat(), length),
            "upper" => random(&[UPPER, DIGITS].concat(), length),
            "mixed" => random(&[LOWER, UPPER, DIGITS].concat(), length),
            _ => return None,
        })
    }
}
