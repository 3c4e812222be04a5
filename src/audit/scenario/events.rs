//! Making a scenario's events: from samples or from its own requests, with new ids.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::{Context, Result, ensure};
use base64::prelude::*;
use itertools::{Itertools, izip};
use jiff::{SignedDuration, Timestamp};
use lazy_regex::regex_is_match;

use super::step::lines;
use super::{Scenario, Step};
use crate::audit::Order;
use crate::audit::order::{about_object, edit_each, path_of, renew_ids};
use crate::body::edit::{Change, FieldEdit, NewValue};
use crate::body::{FieldPath, document, form, json, splice};
use crate::model::{HOP_BY_HOP_HEADERS, Request};
use crate::provider::{Fields, Place, Problem, Provider, looks_like_json};
use crate::{redact, signing, t};

/// How far apart the samples say that they happened.
const GAP_SECONDS: i64 = 10;

/// Whether a header is for the runner alone to give: a credential, or one that says where a
/// request comes from, where it goes, or how it is framed.
pub(super) fn is_runners(provider: &Provider, name: &str) -> bool {
    let routes = regex_is_match!(
        r"^(host|content-length|expect|forwarded|x-forwarded-.*|x-(original|rewrite)-.*|x-(http-)?method(-override)?|via|cf-.*|.*-(ip|bypass))$"i,
        name
    );
    routes
        || HOP_BY_HOP_HEADERS.iter().any(|hop| hop.eq_ignore_ascii_case(name))
        || redact::is_credential_header(Some(provider), name)
}

impl Scenario {
    /// Each step's event, unsigned. `edits` and `order` change every event that has their fields,
    /// and a step's own edits come last.
    pub fn events(
        &self,
        provider: &Provider,
        named: Option<&str>,
        edits: &[FieldEdit],
        order: &Order,
    ) -> Result<Vec<Request>> {
        let now = Timestamp::now();
        let mut events = Vec::new();
        for (step, position) in self.steps.iter().zip(0..) {
            let gaps_ago = self.steps.len() as i64 - position;
            let lateness = i64::from(step.get_ref().late) * GAP_SECONDS * 3 / 2;
            let happened = now - SignedDuration::from_secs(gaps_ago * GAP_SECONDS + lateness);
            let event = self.start_of(step.get_ref(), provider, happened, events.first());
            let event = self.at(step.span(), event)?;
            events.push(self.with_head(step.get_ref(), step.span(), provider, event)?);
        }
        if self.steps().any(Step::has_body) {
            renew_ids(provider, &mut events)?;
        }
        if let Some(id) = named {
            let path =
                self.order_path(provider, &events).with_context(|| t!("scenario-no-order"))?;
            let change = Change::Set(NewValue::Text(id.into()));
            edit_each(&mut events, &[FieldEdit { path, change }])?;
        }
        edit_each(&mut events, edits)?;
        order.sparing(provider, edits, self.order.as_ref()).apply(provider, &mut events)?;
        for (step, event) in self.steps().zip(&mut events) {
            for (span, edit) in self.edits_of(step)? {
                self.at(span, edit_each(std::slice::from_mut(event), &[edit]))?;
            }
        }
        Ok(events)
    }

    /// The fields of steps' own bodies that `order` has changed in `events`, but for its ids.
    pub(super) fn overwritten(
        &self,
        provider: &Provider,
        order: &Order,
        events: &[Request],
    ) -> Result<Vec<FieldPath>> {
        let (mut paths, naming) = (order.paths(provider), self.naming_paths(provider, events));
        paths.retain(|path| !naming.contains(path));
        if paths.is_empty() {
            return Ok(paths);
        }
        let written = self.events(provider, None, &[], &Order::default())?;
        let pairs = izip!(self.steps(), &written, events).filter(|(step, ..)| step.has_body());
        let value = |event: &Request, path: &FieldPath| {
            document::find(event.body(), path).pop().map(|found| found.bytes.into_owned())
        };
        paths
            .retain(|path| pairs.clone().any(|(_, old, new)| value(old, path) != value(new, path)));
        Ok(paths)
    }

    pub(super) fn edits_of(&self, step: &Step) -> Result<Vec<(Range<usize>, FieldEdit)>, Problem> {
        let readers: [(_, fn(&str) -> _); 3] = [
            (&step.add, FieldEdit::adding),
            (&step.set, str::parse),
            (&step.unset, FieldEdit::unsetting),
        ];
        let all =
            readers.into_iter().flat_map(|(key, read)| lines(key).map(move |line| (line, read)));
        all.map(|((span, text), read)| Ok((span.clone(), self.at(span, read(&self.filled(text)))?)))
            .collect()
    }

    /// The step's own body, or its sample about the same object and order as the `first` event.
    fn start_of(
        &self,
        step: &Step,
        provider: &Provider,
        happened: Timestamp,
        first: Option<&Request>,
    ) -> Result<Request> {
        if let Some(body) = self.body_of(step)? {
            let event = signing::new_request(provider, body.into())?;
            return match &step.kind {
                Some(kind) => signing::set_event_type(provider, event, kind),
                None => Ok(event),
            };
        }
        let mut event = signing::sample(provider, step.kind.as_deref(), happened)?;
        let Some(first) = first else { return Ok(event) };
        let object = Fields::new(&event).first(&provider.event.object).map(|(place, _)| place);
        if let Some(id) = object.and_then(|place| Fields::new(first).get(place)) {
            event = about_object(provider, &event, &id.text())?;
        }
        let mut body = event.body().to_vec();
        for path in
            self.naming_paths(provider, std::slice::from_ref(first)).iter().chain(self.same.iter())
        {
            if let Some((old, new)) =
                json::locate(first.body(), path).zip(json::locate(&body, path))
            {
                body = splice(&body, new, &first.body()[old]);
            } else if event.is_form() {
                let name = path.to_string();
                let both = form::field(first.body(), &name).zip(form::field(&body, &name));
                if let Some((old, new)) = both.map(|(old, new)| (old.span, new.span)) {
                    body = splice(&body, new, &first.body()[old]);
                }
            }
        }
        Ok(event.with_body(body))
    }

    fn body_of(&self, step: &Step) -> Result<Option<Vec<u8>>> {
        if let Some(encoded) = &step.body_base64 {
            let digits = encoded.split_whitespace().join("");
            return BASE64_STANDARD.decode(digits).map(Some).with_context(|| t!("step-bad-base64"));
        }
        let Some(text) = &step.body else { return Ok(None) };
        let escape = |value: &str| {
            if !looks_like_json(text.as_bytes()) {
                return form::encode(value.as_bytes());
            }
            let quoted = json::quote(value);
            quoted[1..quoted.len() - 1].to_owned()
        };
        Ok(Some(self.filled_with(text, escape).into()))
    }

    /// The event with the step's method, query and headers. Its path is the runner's.
    fn with_head(
        &self,
        step: &Step,
        span: Range<usize>,
        provider: &Provider,
        event: Request,
    ) -> Result<Request, Problem> {
        let mut event = self.at(span, self.with_start_line(step, provider, &event))?;
        let mut seen = HashSet::new();
        for (span, line) in lines(&step.headers) {
            self.at(span, put_header(provider, &mut event, &self.filled(line), &mut seen))?;
        }
        Ok(event)
    }

    fn with_start_line(
        &self,
        step: &Step,
        provider: &Provider,
        event: &Request,
    ) -> Result<Request> {
        let method =
            step.method.as_ref().map_or(event.method().to_owned(), |text| text.to_uppercase());
        let is_usual = step.method.is_none() || Provider::uses_method(Some(provider), &method);
        ensure!(is_usual, t!("step-bad-method", provider = provider.short_name(), method = method));
        let query = step.query.as_ref().map(|query| {
            self.filled_with(query.trim_start_matches('?'), |value| form::encode(value.as_bytes()))
        });
        ensure!(
            !query.iter().any(|query| query.contains(char::is_whitespace)),
            t!("step-bad-query")
        );
        let target = format!("/?{}", query.as_deref().or(event.query()).unwrap_or_default());
        let headers = event.headers().map(|header| (header.name, header.value));
        Ok(Request::new(&method, target.trim_end_matches('?'), headers, event.body().clone())?)
    }

    /// The field that holds the shop's own order id in these events.
    fn order_path(&self, provider: &Provider, events: &[Request]) -> Option<FieldPath> {
        let usual = |event| path_of(Fields::new(event).first(&provider.event.order)?.0);
        self.order.clone().or_else(|| events.iter().find_map(usual))
    }

    /// The fields that name the order or the object.
    pub(super) fn naming_paths(&self, provider: &Provider, events: &[Request]) -> Vec<FieldPath> {
        let objects = provider.event.object.iter().filter_map(path_of);
        objects.chain(self.order_path(provider, events)).collect()
    }

    /// The shop's id for the order that this event is about, or else the object's.
    pub(super) fn order_of(&self, provider: &Provider, event: &Request) -> String {
        let named = self.order.iter();
        let named =
            named.flat_map(|path| [Place::Json(path.clone()), Place::Form(path.to_string())]);
        let (named, usual, fields) = (named.collect_vec(), &provider.event, Fields::new(event));
        let found =
            [&named[..], &usual.order, &usual.object].into_iter().find_map(|at| fields.first(at));
        found.map(|(_, id)| id.text().into_owned()).unwrap_or_default()
    }
}

/// The first line of a name replaces what the event has, and later ones repeat the header.
fn put_header(
    provider: &Provider,
    event: &mut Request,
    line: &str,
    seen: &mut HashSet<String>,
) -> Result<()> {
    let (name, value) = line.split_once(':').with_context(|| t!("audit-bad-header"))?;
    let (name, value) = (name.trim(), value.trim());
    ensure!(!is_runners(provider, name), t!("step-runners-header", name = name));
    if seen.insert(name.to_lowercase()) {
        event.remove_header(name);
    }
    if !value.is_empty() {
        event.append_header(name, value)?;
    }
    Ok(())
}
