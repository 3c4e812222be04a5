//! Requests inside a structured value, under any usual names and nesting.

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;

use super::content::Content;
use super::entry::{Lacks, value_of};
use super::header_map::{self, HeaderMap};
use super::printed::{self, Kind, Value, is_among};
use super::{Entry, fields, lambda};
use crate::t;

pub const HEADER_KEYS: &str = "multivalueheaders headers header requestheaders reqheaders \
    httpheaders allheaders rawheaders headerlist symbolkheaders server meta environ env";
/// The raw ones first.
pub const BODY_KEYS: &str = "rawbody bodyraw rawpayload rawcontent rawdata raw bodybase64 \
    base64body bodytext bodystring body requestbody reqbody httpbody payload requestpayload \
    postdata bodyjson jsonbody parsedbody content data json form formdata post input";
pub const SIGNATURE_KEYS: &str = "signature sig sigheader signatureheader header";
const METHOD_KEYS: &str = "method httpmethod requestmethod verb";
const ADDRESS_KEYS: &str = "url webhookurl requesturl fullurl originalurl uri requesturi path";
const TIME_KEYS: &str = "receivedat createdat deliveredat ingestedat recordedat starteddatetime";

/// How deep a request may lie. It also bounds how often a text is parsed again.
const MAX_NESTING: usize = 10;

pub struct Found {
    pub entry: Result<Entry>,
    pub is_signed: bool,
    /// It has headers, and neither a body nor a reason to have none.
    pub lacks_body: bool,
}

/// Every request in the value. With none, the value may be a webhook's own body.
pub fn find(value: &Value) -> Vec<Found> {
    let mut found = Vec::new();
    search(value, &[], "", &mut found);
    found
}

/// `above` has the maps around the value, the nearest first, up to any list.
fn search(value: &Value, above: &[&Value], path: &str, found: &mut Vec<Found>) {
    if path.matches(['.', '[']).count() > MAX_NESTING {
        return;
    } else if let Some(request) = request(value, above, path) {
        return found.push(request);
    }
    match &value.kind {
        Kind::List(items) => {
            let path = format!("{path}[]");
            items.iter().for_each(|item| search(item, &[], &path, found));
        }
        Kind::Map(members) => {
            // A wide map is data, and asking it for each member's sake would be slow.
            let around = if members.len() > 200 { Vec::new() } else { [&[value], above].concat() };
            for (key, inner) in members {
                if key.len() < 100 && !is_among(key, "response responses res") {
                    search(inner, &around, &format!("{path}.{key}"), found);
                }
            }
        }
        // A log's message may be a print of its own.
        Kind::Text(text)
            if path
                .rsplit('.')
                .next()
                .is_some_and(|key| is_among(key, "message msg log textpayload")) =>
        {
            let inner = memchr::memchr(b'{', text).and_then(|at| printed::parse(&text[at..]).ok());
            inner.iter().for_each(|(inner, _)| search(inner, &[], path, found));
        }
        Kind::Text(_) | Kind::Word(_) => {}
    }
}

fn request(value: &Value, above: &[&Value], path: &str) -> Option<Found> {
    if value.members().is_empty() {
        return None;
    }
    let around = || std::iter::once(value).chain(above.iter().copied());
    let is_lambda = value.first("httpmethod rawpath").is_some()
        && ["requestcontext", "isbase64encoded", "multivalueheaders", "querystringparameters"]
            .iter()
            .any(|key| value.get(key).is_some());
    let method = around().find_map(|map| map.first(METHOD_KEYS)?.text());
    let known = ["post", "put", "patch", "get", "delete", "head", "options"];
    let method =
        method.and_then(|name| known.into_iter().find(|known| printed::is_named(name, known)));
    let read = |key| {
        let held = value.get(key)?;
        if key.contains("header") { HeaderMap::read(held) } else { HeaderMap::recognise(held) }
    };
    let maps = HEADER_KEYS.split(' ').filter_map(read);
    let map = maps.reduce(|best, next| if best.headers.is_empty() { next } else { best });
    let map = map.filter(|map| !map.headers.is_empty() || method.is_some());
    let Some(map) = map.or(is_lambda.then(HeaderMap::default)) else {
        return signature_and_payload(value);
    };

    let is_signed = map.is_signed();
    let has = |name| value_of(&map.headers, name).is_some();
    let is_http = method.or(map.method.as_deref()).is_some() || has("host") || has("user-agent");
    let is_outermost = !path.contains('.');
    // Pipedream's. Deeper down, an `event` is a webhook's own, as in Sentry's.
    let is_trigger = matches!(path, ".event" | ".steps.trigger.event");
    let is_usual = is_trigger
        || path.split(['.', '[', ']']).all(|key| {
            key.is_empty()
                || is_among(
                    key,
                    "data item items request requests req interactions httpinteractions",
                )
        });
    let signs_itself = around().any(|map| map.first("sign signature").is_some());
    let is_plausible = is_http && is_usual || is_outermost && has("content-type");
    if !is_signed && !is_lambda && (signs_itself || !is_plausible) {
        return None;
    }

    // The member that leads here is not the body.
    let inside = |body: &Value| around().any(|map| std::ptr::eq(map, body));
    let body = around().take(2).find_map(|map| Some((map, body_of(map, &inside)?)));
    // For a POST, `params` are parts of the path.
    let query_keys =
        if method == Some("get") { "querystring query params" } else { "querystring query" };
    let query = around().take(2).find_map(|map| query(map, query_keys));
    let address = around().find_map(address).or(map.address.clone()).unwrap_or("/".into());
    let address = match query {
        Some(query) if !address.contains('?') => format!("{address}?{query}"),
        _ => address,
    };
    // Express gives `{}` for no body, which would hide a query that is the payload.
    let is_bare = address.contains('?') && !has("content-type");
    let body = body.filter(|(_, (_, body))| !(is_bare && body.is_empty()));
    let has_body_key = BODY_KEYS.split(' ').any(|key| value.get(key).is_some());
    let lacks_body = body.is_none()
        && !has_body_key
        && !is_lambda
        && method.is_none_or(|name| is_among(name, "post put patch"))
        && value_of(&map.headers, "content-length") != Some(b"0");
    let assemble = || {
        ensure!(!map.cut, t!("paste-headers-cut"));
        let mut entry = if is_lambda {
            lambda::head(value)?
        } else {
            let method = method.or(map.method.as_deref()).unwrap_or("POST");
            Entry::assemble(method, &address, map.headers.clone(), Vec::new())?
                .arrived_at(around().find_map(time))
        };
        if !(is_lambda || (is_signed && is_outermost)) {
            entry.caveats.push(t!("paste-unwrapped"));
        }
        entry.caveats.extend(lacks_body.then(|| t!("paste-no-body")));
        let content = body.map(|(map, (key, body))| content(map, key, body)).transpose()?;
        content.unwrap_or_default().put_in(entry)
    };
    Some(Found { entry: assemble(), is_signed, lacks_body })
}

/// The error of a provider's library, which has the signature but not its header's name.
fn signature_and_payload(value: &Value) -> Option<Found> {
    let signature = value.first(SIGNATURE_KEYS)?.text()?;
    let payload = value.first("rawbody payload httpbody body")?;
    // In JSON, such an object is as likely a webhook that carries its own signature.
    if value.is_json() && value.first("header sigheader signatureheader").is_none() {
        return None;
    }
    let error = value.first("type name").and_then(Value::text);
    let sender = error.and_then(|name| name.strip_suffix("SignatureVerificationError"));
    let sender = sender.filter(|name| !name.is_empty());
    let name = sender.map_or("Signature".into(), |sender| format!("{sender}-Signature"));
    let entry = Entry::assemble("POST", "/", vec![(name, signature.into())], Vec::new());
    let lacks = if sender.is_some() { Lacks::Nothing } else { Lacks::HeaderNames };
    let caveats = vec![t!("paste-unwrapped")];
    let entry =
        entry.and_then(|entry| Content::of(payload).put_in(Entry { lacks, caveats, ..entry }));
    Some(Found { entry, is_signed: true, lacks_body: false })
}

/// A text under a body's name comes before anything parsed, and a whole one before a cut one.
pub fn body_of<'v, 'a>(
    map: &'v Value<'a>,
    is_other: &dyn Fn(&Value) -> bool,
) -> Option<(&'static str, &'v Value<'a>)> {
    let held = BODY_KEYS.split(' ').filter_map(|key| Some((key, map.get(key)?)));
    let held = held.filter(|(key, body)| {
        let is_blank = body.is_empty() && (body.bytes().is_some() || *key != "body");
        !is_blank && !is_other(body)
    });
    held.min_by_key(|(key, body)| {
        let is_text =
            body.bytes().is_some() || body.get("type").and_then(Value::text) == Some("Buffer");
        let is_sure = ["raw", "body", "payload"].iter().any(|word| key.contains(word));
        (!is_sure, body.cut, !is_text)
    })
}

pub fn content(map: &Value, key: &str, body: &Value) -> Result<Content> {
    const ENVELOPE: &str = "mode raw options urlencoded formdata mimetype text params encoding \
        string base64string comment size";
    let is_envelope = (key == "postdata" || body.first("mode mimetype encoding string").is_some())
        && !body.members().is_empty()
        && body.members().iter().all(|(key, _)| is_among(key, ENVELOPE));
    let mut is_base64 = key.contains("base64")
        || map
            .first("isbase64encoded isbase64")
            .and_then(Value::text)
            .is_some_and(|flag| is_among(flag, "true 1"));
    let mut content = if !is_envelope {
        Content::of(body)
    } else if let Some(text) = body.first("raw text string base64string") {
        is_base64 |= body.first("base64string").is_some()
            || body.get("encoding").and_then(Value::text) == Some("base64");
        Content::of(text)
    } else if let Some(form) = body.first("params urlencoded formdata") {
        let form = header_map::pairs(form).with_context(|| t!("format-bad-headers"))?;
        let bytes = fields::encode_form(&form).into();
        Content { bytes, inexact: true, rebuilt: true, ..Content::default() }
    } else {
        Content::default()
    };
    if is_base64 && !content.rebuilt && !content.cut {
        content.bytes = fields::base64(&String::from_utf8_lossy(&content.bytes))?;
    }
    Ok(content)
}

fn address(map: &Value) -> Option<String> {
    ADDRESS_KEYS.split(' ').filter_map(|key| map.get(key)).find_map(|held| {
        let text = held.get("raw").unwrap_or(held).text()?;
        (text.starts_with(['/', '{']) || text.contains("://")).then(|| text.to_owned())
    })
}

fn query(map: &Value, keys: &str) -> Option<String> {
    let written =
        keys.split(' ').filter_map(|key| map.get(key)).filter_map(|held| match held.text() {
            Some(text) => Some(text.trim_start_matches('?').to_owned()),
            None => header_map::pairs(held).map(|pairs| fields::encode_form(&pairs)),
        });
    written.into_iter().find(|query| !query.is_empty())
}

fn time(map: &Value) -> Option<Timestamp> {
    fields::time(map.first(TIME_KEYS)?.text()).ok()?
}
