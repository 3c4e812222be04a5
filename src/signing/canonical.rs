//! The text of `{fields …}`, for the providers that sign a request's fields and not its bytes.

use std::borrow::Cow;
use std::cmp::Ordering;

use bstr::ByteSlice;
use foldhash::{HashMap, HashMapExt};
use itertools::Itertools;

use super::text::{Inputs, MAX_CANONICAL_BYTES};
use super::{Coverage, SignatureError, filter, key};
use crate::body::document::{self, Entry, Kind, Malformed, Syntax, Value, Wrapped};
use crate::body::print::{KeyOrder, Spacing, Style, reprint};
use crate::body::{FieldPath, Step, json};
use crate::model::{Keys, Request};
use crate::provider::{
    FieldOrder, FieldRule, FieldSource, Fields, KeyFormat, Nested, Place, Printing, Repeats, Scheme,
};

/// Of the fields that a request may list, and of the brackets in a form's names.
const MAX_NAMED: usize = 64;

type Result<T> = std::result::Result<T, SignatureError>;
type Pair<'a> = (Cow<'a, [u8]>, Cow<'a, [u8]>);

pub(super) fn render(inputs: &Inputs, rule: &FieldRule) -> Result<Vec<u8>> {
    let (source, syntax) = source(inputs, rule)?;
    let style = json_style(rule).map(|usual| inputs.json_style.unwrap_or(usual));
    if let Some(style) =
        style.filter(|_| syntax == Syntax::Json && rule.printing != Printing::JsStrings)
    {
        let without = inputs.signature_field().filter(|_| rule.takes_payload());
        return reprint(&source, &style, without).ok_or(SignatureError::NotJson);
    }
    let pairs = pairs(inputs, rule, taken(inputs, rule, &source, syntax)?)?;
    if let Some(style) = style {
        return reprint(&nested_json(&pairs, 0)?, &style, None).ok_or(SignatureError::NotJson);
    }
    if rule.printing == Printing::PhpSerialize {
        let string =
            |text: &[u8]| [format!("s:{}:\"", text.len()).as_bytes(), text, b"\";"].concat();
        let items = pairs.iter().flat_map(|(name, value)| [string(name), string(value)]);
        return Ok([format!("a:{}:{{", pairs.len()).into(), items.concat(), b"}".into()].concat());
    }
    let (before, after) = rule.item.split_once("value").unwrap_or_default();
    let items = pairs.iter().map(|(name, value)| {
        let [before, after] = [before, after].map(|text| text.as_bytes().replace("name", name));
        [&before[..], value, &after].concat()
    });
    Ok(bstr::join(&rule.join, items))
}

/// What a signature over these fields says about the payload. `None` if nothing.
pub(super) fn coverage(
    scheme: &Scheme,
    rule: &FieldRule,
    request: Option<&Request>,
) -> Option<Coverage> {
    let is_partial = !rule.takes_payload() || rule.nested == Nested::Skip;
    let Some(request) = request else {
        return match &rule.source {
            FieldSource::At(place) => Some(Coverage::Fields(vec![place.name()])),
            FieldSource::Query => Some(Coverage::Values),
            _ => rule.takes_payload().then_some(Coverage::Values),
        };
    };
    match rule.source {
        FieldSource::Headers | FieldSource::None => return None,
        FieldSource::LabelledForm if !request.is_form() => return None,
        FieldSource::Query if !request.body().is_empty() => return None,
        _ if !is_partial => return Some(Coverage::Values),
        _ => {}
    }
    let (fields, keys) = (Fields::new(request), Keys::default());
    let inputs = Inputs::new(scheme, &fields, &keys);
    let (source, syntax) = source(&inputs, rule).ok()?;
    let taken = taken(&inputs, rule, &source, syntax).ok()?;
    let all = document::entries(&source, syntax).ok()?;
    let prefix = match &rule.source {
        FieldSource::At(place) if rule.named.is_none() => {
            return Some(Coverage::Fields(vec![place.name()]));
        }
        FieldSource::At(place) => place.name() + ".",
        _ if all.iter().filter(|entry| !is_signature(&inputs, rule, entry)).count()
            == taken.len() =>
        {
            return Some(Coverage::Values);
        }
        _ => String::new(),
    };
    let listed = scheme.signed.places().filter(|place| place.is_in_body()).map(Place::name);
    let names = taken.iter().map(|entry| format!("{prefix}{}", entry.name.as_bstr()));
    let names = listed.chain(names).collect_vec();
    (!names.is_empty()).then_some(Coverage::Fields(names))
}

/// The document that holds the fields.
fn source<'a>(inputs: &Inputs<'a>, rule: &FieldRule) -> Result<(Cow<'a, [u8]>, Syntax)> {
    let (fields, body) = (inputs.fields, inputs.body);
    let query = fields.request.query().unwrap_or_default().as_bytes();
    let (bytes, syntax) = match (&rule.source, Syntax::of(body)) {
        (FieldSource::Headers | FieldSource::None, _) => (Cow::default(), Syntax::Form),
        (FieldSource::LabelledForm, _) if !fields.request.is_form() => {
            (Cow::default(), Syntax::Form)
        }
        (FieldSource::Query, _) => (query.into(), Syntax::Form),
        (FieldSource::Payload, _) if body.is_empty() => (query.into(), Syntax::Form),
        (FieldSource::Payload | FieldSource::Form, _) if fields.is_mislabelled() => {
            return Err(SignatureError::Ambiguous(Place::Body));
        }
        (FieldSource::Payload, _) if fields.has_rival_query() => {
            return Err(SignatureError::Ambiguous(Place::Body));
        }
        (FieldSource::Payload, syntax) | (FieldSource::Form, syntax @ Syntax::Multipart) => {
            (body.into(), syntax)
        }
        (FieldSource::Form | FieldSource::LabelledForm, _) => (body.into(), Syntax::Form),
        (FieldSource::At(place), _) => {
            let absent = || SignatureError::Absent(place.clone());
            let found = fields.whole(place).ok_or_else(absent)?;
            let document = Wrapped::open(&found.bytes).ok_or_else(absent)?.document.into_owned();
            let syntax = Syntax::of(&document);
            (document.into(), syntax)
        }
    };
    if bytes.len() > MAX_CANONICAL_BYTES {
        Err(SignatureError::TooLarge)
    } else {
        Ok((bytes, syntax))
    }
}

fn is_signature(inputs: &Inputs, rule: &FieldRule, entry: &Entry) -> bool {
    let is_of_query = inputs.body.is_empty() || rule.source == FieldSource::Query;
    let is_own = |place: &Place| match (place, place.path().as_ref().map(|path| &path.0[..])) {
        (Place::Query(_), _) if !is_of_query => false,
        (Place::Header(_) | Place::Headers(_), _) => {
            rule.source == FieldSource::Headers && place.is_header(&entry.name.to_str_lossy())
        }
        (_, Some([Step::Key(name)])) => {
            !matches!(rule.source, FieldSource::At(_)) && *entry.name == *name.as_bytes()
        }
        _ => false,
    };
    inputs.scheme.signature.first().is_some_and(is_own)
}

/// The request's fields that the rule takes.
fn taken<'a>(
    inputs: &Inputs<'a>,
    rule: &FieldRule,
    source: &'a [u8],
    syntax: Syntax,
) -> Result<Vec<Entry<'a>>> {
    let mut all = match (&rule.named, &rule.source) {
        (Some(list), _) => named(inputs, rule, list, source)?,
        (None, FieldSource::Headers) => {
            let headers = inputs.fields.request.headers();
            headers.map(|one| text_entry(one.name.to_ascii_lowercase(), one.value.into())).collect()
        }
        (None, _) => document::entries(source, syntax).map_err(|cause| match cause {
            Malformed::TooLarge => SignatureError::TooLarge,
            cause => SignatureError::Malformed(cause),
        })?,
    };
    let takes = rule.selector();
    all.retain(|entry| {
        let is_skipped = rule.nested == Nested::Skip && entry.value.kind == Kind::Container;
        takes(&entry.name) && !is_skipped && !is_signature(inputs, rule, entry)
    });
    Ok(all)
}

fn text_entry(name: String, bytes: Cow<'_, [u8]>) -> Entry<'_> {
    Entry::new(name.into_bytes(), Value { bytes, ..Value::default() })
}

/// The fields that the request lists, in a JSON array or between spaces, commas or semicolons.
fn named<'a>(
    inputs: &Inputs<'a>,
    rule: &FieldRule,
    list: &Place,
    source: &'a [u8],
) -> Result<Vec<Entry<'a>>> {
    let absent = |place: &Place| SignatureError::Absent(place.clone());
    let written = inputs.fields.whole(list).ok_or_else(|| absent(list))?;
    let names = serde_json::from_slice::<Vec<String>>(&written.bytes).unwrap_or_else(|_| {
        let text = written.text();
        let names = text.split([' ', ',', ';']).filter(|name| !name.is_empty());
        names.take(MAX_NAMED + 1).map(str::to_owned).collect()
    });
    let is_repeated = inputs.fields.get(list).is_some() && inputs.fields.is_ambiguous(list);
    if is_repeated || names.len() > MAX_NAMED || !names.iter().all_unique() {
        return Err(SignatureError::Ambiguous(list.clone()));
    }
    let mut entries = Vec::new();
    for name in names {
        if rule.source == FieldSource::Headers {
            let place = Place::Header(name.clone());
            let value = inputs.part(&crate::provider::Part::Field(place))?;
            entries.push(text_entry(name.to_ascii_lowercase(), value));
            continue;
        }
        let path = name.parse::<FieldPath>().map_err(|_| absent(list))?;
        let values = document::find(source, &path);
        if values.is_empty() {
            return Err(absent(&Place::Field(path)));
        }
        entries
            .extend(values.into_iter().map(|value| Entry::new(name.clone().into_bytes(), value)));
    }
    Ok(entries)
}

/// Each name with its value as it is signed, in order.
fn pairs<'a>(
    inputs: &Inputs<'a>,
    rule: &FieldRule,
    entries: Vec<Entry<'a>>,
) -> Result<Vec<Pair<'a>>> {
    let ambiguous = |name: &[u8]| {
        SignatureError::Ambiguous(Place::Field(FieldPath(vec![Step::Key(
            name.to_str_lossy().into(),
        )])))
    };
    let is_in = |list: &[String], text: &[u8]| list.iter().any(|one| one.as_bytes() == text);
    let mut pairs: Vec<Pair> = Vec::new();
    for Entry { name, value, .. } in entries {
        let value = match (value.kind, rule.nested) {
            (Kind::Null, _) => Cow::default(),
            (Kind::Container, Nested::Json) => {
                reprint(&value.bytes, &Style::JAVASCRIPT_SORTED, None)
                    .ok_or_else(|| ambiguous(&name))?
                    .into()
            }
            (Kind::Container, _) => return Err(ambiguous(&name)),
            _ if is_in(&rule.blank, &value.bytes) => Cow::default(),
            _ if is_in(&rule.html, &name) && !value.bytes.is_empty() => {
                key::derive(KeyFormat::Html, "", &value.bytes.to_str_lossy())?.into_owned().into()
            }
            _ => value.bytes,
        };
        pairs.push((name, value));
    }
    for (name, part) in &rule.with {
        pairs.push((name.clone().into_bytes().into(), inputs.part(part)?));
    }
    if rule.repeats == Repeats::Refuse {
        let mut seen = HashMap::new();
        for (name, value) in &pairs {
            // A sender that could repeat an added name could test guesses of the secret.
            let is_added = rule.with.iter().any(|(own, _)| own.as_bytes() == &**name);
            if seen.insert(name, value).is_some_and(|other| is_added || other != value) {
                return Err(ambiguous(name));
            }
        }
        pairs = pairs.into_iter().unique_by(|(name, _)| name.clone()).collect();
    }
    pairs.retain(|(_, value)| !(rule.drops_empty && value.is_empty()));
    sort(rule, &mut pairs);
    let Some(encode) = rule.encode else { return Ok(pairs) };
    pairs.into_iter().map(|(name, value)| Ok((name, filter::apply(encode, value, &[])?))).collect()
}

fn sort(rule: &FieldRule, pairs: &mut Vec<Pair>) {
    if rule.repeats == Repeats::Distinct {
        pairs.sort_by(|a, b| {
            javascript_order(&a.0, &b.0).then_with(|| javascript_order(&a.1, &b.1))
        });
        pairs.dedup();
    }
    match rule.order {
        FieldOrder::Name | FieldOrder::Deep => pairs.sort_by(|a, b| a.0.cmp(&b.0)),
        FieldOrder::AnyCase => pairs.sort_by_cached_key(|(name, _)| name.to_ascii_lowercase()),
        FieldOrder::Utf16 => pairs.sort_by(|a, b| javascript_order(&a.0, &b.0)),
        FieldOrder::Value => pairs.sort_by(|a, b| a.1.cmp(&b.1)),
        FieldOrder::Received => {}
    }
}

/// UTF-8 in the order of its UTF-16, where an emoji comes before U+E000 to U+FFFF.
fn javascript_order(a: &[u8], b: &[u8]) -> Ordering {
    let rank = |&byte: &u8| match byte {
        0xee | 0xef => u16::from(byte) + 0x100,
        _ => u16::from(byte),
    };
    a.iter().map(rank).cmp(b.iter().map(rank))
}

fn json_style(rule: &FieldRule) -> Option<Style> {
    let style = match rule.printing {
        Printing::Items | Printing::PhpSerialize => return None,
        Printing::PhpJson => Style::PHP,
        Printing::PhpUnicodeJson => Style::PHP_UNICODE,
        Printing::JsJson | Printing::JsStrings => Style::JAVASCRIPT,
        Printing::PythonJson => Style { spacing: Spacing::Compact, ..Style::PYTHON },
    };
    let keys = match rule.order {
        FieldOrder::Received => style.keys,
        FieldOrder::Deep => KeyOrder::Sorted,
        _ => KeyOrder::TopSorted,
    };
    Some(Style { keys, ..style })
}

/// The pairs as JSON, with names such as `items[0][id]` nested as PHP nests them.
fn nested_json(pairs: &[Pair], depth: usize) -> Result<Vec<u8>> {
    let step = |(name, _): &Pair| {
        let step = name.split_str("[").nth(depth)?;
        Some(step.strip_suffix(b"]").unwrap_or(step).to_str_lossy().into_owned())
    };
    if let [only @ (_, value)] = pairs
        && step(only).is_none()
    {
        return Ok(json::quote(value.to_str().map_err(|_| SignatureError::NotJson)?).into());
    }
    // `a=1&a[b]=2` has no one meaning.
    if depth == MAX_NAMED || pairs.iter().any(|pair| step(pair).is_none()) {
        return Err(SignatureError::Ambiguous(Place::Body));
    }
    let mut groups: Vec<(String, Vec<Pair>)> = Vec::new();
    let mut places = HashMap::new();
    for pair in pairs {
        let key = step(pair).unwrap_or_default();
        let place = *places.entry(key.clone()).or_insert(groups.len());
        if place == groups.len() {
            groups.push((key, Vec::new()));
        }
        groups[place].1.push((Cow::Borrowed(&pair.0), Cow::Borrowed(&pair.1)));
    }
    let is_list =
        depth > 0 && (0..groups.len()).all(|index| places.contains_key(&index.to_string()));
    if is_list {
        groups.sort_by_cached_key(|(key, _)| key.parse::<usize>().ok());
    }
    let member = |(key, inner): &(String, Vec<Pair>)| {
        let name = if is_list { String::new() } else { json::quote(key) + ":" };
        Ok([name.into_bytes(), nested_json(inner, depth + 1)?].concat())
    };
    let members = bstr::join(",", groups.iter().map(member).collect::<Result<Vec<_>>>()?);
    Ok(if is_list { [b"[", &members[..], b"]"] } else { [b"{", &members[..], b"}"] }.concat())
}
