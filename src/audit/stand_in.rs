//! A test double of a provider's API, for handlers that trust only what they read back from it.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use jiff::Timestamp;

use super::order::about_object;
use crate::body::edit::{Change, FieldEdit, NewValue};
use crate::body::{FieldPath, Step, form, json, splice};
use crate::model::{Judgement, Reply, Request};
use crate::provider::{Api, Call, Named, Provider, looks_like_json};
use crate::signing;
use crate::t;

const MAX_OBJECTS: usize = 10_000;
const MAX_GIVEN_FIELDS: usize = 200;
/// How many of the calls that it could not answer are named in the report.
const MOST_MISSES: usize = 5;

/// An object that the app has made, with the fields that it gave.
#[derive(Clone, Debug, Default)]
pub struct Created {
    id: String,
    given: Vec<(FieldPath, NewValue)>,
}

struct Object {
    json: Vec<u8>,
    /// When the event that it is as of happened.
    as_of_ms: Option<i64>,
    created: Option<Created>,
}

pub struct StandIn {
    provider: Provider,
    api: Api,
    objects: HashMap<String, Object>,
    events: HashMap<String, Vec<u8>>,
    /// The last that the app made, until an order takes it.
    newest: Option<Created>,
    was_called: bool,
    misses: BTreeSet<String>,
}

impl StandIn {
    pub fn new(provider: &Provider) -> Result<Self> {
        let api = provider.samples().api.clone();
        Ok(Self {
            api: api.with_context(|| t!("api-none", provider = provider.short_name()))?,
            provider: provider.clone(),
            objects: HashMap::new(),
            events: HashMap::new(),
            newest: None,
            was_called: false,
            misses: BTreeSet::new(),
        })
    }

    pub fn take_created(&mut self) -> Option<Created> {
        self.newest.take()
    }

    /// Takes in a correct event, before it is sent. One that happened earlier changes no object.
    pub fn learn(&mut self, event: &Request) -> Result<()> {
        let read = crate::signing::read_event(&self.provider, event);
        if let Some(id) = &read.event_id {
            self.events.insert(id.clone(), event.body().to_vec());
        }
        let Some((id, json)) = read.object_id.clone().zip(self.object_of(event, &read)?) else {
            return Ok(());
        };
        let known = self.objects.get(&id);
        if known.is_some_and(|known| known.as_of_ms > read.event_time_ms) {
            return Ok(());
        }
        let created = known.and_then(|known| known.created.clone());
        self.objects.insert(id, Object { json, as_of_ms: read.event_time_ms, created });
        Ok(())
    }

    pub fn answer(&mut self, request: &Request) -> Reply {
        self.was_called = true;
        let (method, path) = (request.method(), request.path());
        for call in self.api.calls.clone() {
            let Some(named) = call.request.read(method, path) else { continue };
            let found = match (&call.creates, named) {
                (Some(sample), _) => match self.create(sample, &call.set, request.body()) {
                    Ok(object) => Some(object),
                    Err(cause) => return self.miss(400, format!("{method} {path}: {cause}")),
                },
                (None, Named::Object(id)) => self.objects.get(id).map(|one| one.json.clone()),
                (None, Named::Event(id)) => self.events.get(id).cloned(),
                (None, Named::Nothing) => Some(Vec::new()),
            };
            if let Some(found) = found {
                return reply(&call, &found);
            }
        }
        self.miss(404, format!("{method} {path}"))
    }

    /// What the user should know of the app's calls.
    pub fn note(&self) -> Option<String> {
        if !self.was_called {
            return Some(t!("api-unused"));
        }
        (!self.misses.is_empty()).then(|| t!("api-missed", calls = self.misses.iter().join(", ")))
    }

    fn miss(&mut self, status: u16, call: String) -> Reply {
        let message = t!("api-missed", calls = &call);
        if self.misses.len() < MOST_MISSES {
            self.misses.insert(call);
        }
        let body = serde_json::json!({ "error": { "message": message } }).to_string();
        Reply::with_body(status, "application/json", body)
    }

    fn create(&mut self, sample: &str, edits: &[FieldEdit], body: &[u8]) -> Result<Vec<u8>> {
        ensure!(self.objects.len() < MAX_OBJECTS, t!("api-full", limit = MAX_OBJECTS));
        let event = signing::sample(&self.provider, Some(sample), Timestamp::now())?;
        let read = crate::signing::read_event(&self.provider, &event);
        let made = read.object_id.clone().zip(self.object_of(&event, &read)?);
        let (id, json) = made.with_context(|| t!("api-no-object", kind = sample))?;
        let created = Created { id: id.clone(), given: given_fields(body)? };
        let json = created.merged(&self.api, &edited(json, edits)?);
        self.newest = Some(created.clone());
        self.objects
            .insert(id, Object { json: json.clone(), as_of_ms: None, created: Some(created) });
        Ok(json)
    }

    /// The event's object as the API would give it.
    fn object_of(&self, event: &Request, read: &Judgement) -> Result<Option<Vec<u8>>> {
        let Some((kind, id)) = read.event_type.as_ref().zip(read.object_id.as_ref()) else {
            return Ok(None);
        };
        let Some(thin) = self.api.thin.iter().find(|thin| thin.fits(kind).is_some()) else {
            return Ok(held_object(&self.api, event));
        };
        let object = match thin.sample_for(kind) {
            Some(sample) if !self.provider.sample_types().contains(&sample.as_str()) => None,
            Some(sample) => {
                let whole = signing::sample(&self.provider, Some(&sample), Timestamp::now())?;
                held_object(&self.api, &about_object(&self.provider, &whole, id)?)
            }
            None => {
                let quoted = json::quote(id);
                let id = &quoted[1..quoted.len() - 1];
                self.api.body.as_ref().map(|body| body.replace("${id}", id).into())
            }
        };
        let Some(object) = object else { return Ok(None) };
        let object = edited(object, &thin.set)?;
        Ok(Some(match self.objects.get(id).and_then(|known| known.created.as_ref()) {
            Some(created) => created.merged(&self.api, &object),
            None => object,
        }))
    }
}

impl Created {
    /// Where each given field stands in an event.
    pub(super) fn paths(&self, provider: &Provider) -> Vec<FieldPath> {
        self.given.iter().filter_map(|(path, _)| in_event(provider, path)).collect()
    }

    /// With only the given fields whose place in an event `is_kept`.
    pub(super) fn retaining(
        mut self,
        provider: &Provider,
        is_kept: impl Fn(&FieldPath) -> bool,
    ) -> Self {
        self.given.retain(|(path, _)| in_event(provider, path).iter().all(&is_kept));
        self
    }

    /// The event as one about this object.
    pub(super) fn adopt(&self, provider: &Provider, event: &Request) -> Result<Request> {
        let event = about_object(provider, event, &self.id)?;
        let Some(api) = &provider.samples().api else { return Ok(event) };
        let Some(span) = api.object.as_ref().and_then(|path| json::locate(event.body(), path))
        else {
            return Ok(event);
        };
        let object = self.merged(api, &event.body()[span.clone()]);
        let body = splice(event.body(), span, &object);
        Ok(event.with_body(body))
    }

    /// The object with each given field that it has, or that goes into a part which it has.
    fn merged(&self, api: &Api, object: &[u8]) -> Vec<u8> {
        let mut merged = object.to_vec();
        let at = |path: &FieldPath| json::locate(object, path).map(|span| &object[span]);
        for (path, value) in &self.given {
            let old = at(path);
            let parent = FieldPath(path.0[..path.0.len() - 1].to_vec());
            if old.is_none() && (parent.0.is_empty() || at(&parent).is_none()) {
                continue;
            }
            let followers = api.follows.get(&path.to_string()).into_iter().flatten();
            for path in followers.filter(|follower| at(follower) == old).chain([path]) {
                let edit = FieldEdit { path: path.clone(), change: Change::Add(like(old, value)) };
                match edit.apply(&merged, false) {
                    Ok(edited) => merged = edited,
                    Err(cause) => tracing::debug!(%cause, "a given field has no place"),
                }
            }
        }
        merged
    }
}

/// Where a field of the object stands in an event, if events hold the object.
fn in_event(provider: &Provider, field: &FieldPath) -> Option<FieldPath> {
    let object = provider.samples().api.as_ref()?.object.as_ref()?;
    Some(FieldPath([&object.0[..], &field.0].concat()))
}

/// The value as a string or a number, whichever the object has there.
fn like(old: Option<&[u8]>, value: &NewValue) -> NewValue {
    let is_bare =
        |text: &str| text.parse::<serde_json::Number>().is_ok() || text.parse::<bool>().is_ok();
    match (old, value) {
        (Some([b'"', ..]), NewValue::Json(text)) if is_bare(text) => NewValue::Text(text.clone()),
        (Some([b'-' | b'0'..=b'9' | b't' | b'f', ..]), NewValue::Text(text)) if is_bare(text) => {
            NewValue::Json(text.clone())
        }
        _ => value.clone(),
    }
}

/// The top-level fields of a JSON body, or a form's, where `metadata[order]` is a path.
fn given_fields(body: &[u8]) -> Result<Vec<(FieldPath, NewValue)>> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    if !looks_like_json(body) {
        let fields = form::fields(body).take(MAX_GIVEN_FIELDS).map(|field| {
            let name = text(&field.name).replace(']', "");
            let steps = name.split('[').map(|key| Step::Key(key.to_owned()));
            (FieldPath(steps.collect()), NewValue::Text(text(&field.value)))
        });
        return Ok(fields.collect());
    }
    json::validate(body)?;
    let fields = json::members(body, 0).take(MAX_GIVEN_FIELDS).filter_map(|member| {
        let key = json::scalar(&body[member.key?])?.into_owned();
        Some((FieldPath(vec![Step::Key(key)]), NewValue::Json(text(&body[member.value]))))
    });
    Ok(fields.collect())
}

fn edited(object: Vec<u8>, edits: &[FieldEdit]) -> Result<Vec<u8>> {
    edits.iter().try_fold(object, |object, edit| edit.apply(&object, false))
}

fn held_object(api: &Api, event: &Request) -> Option<Vec<u8>> {
    Some(event.body()[json::locate(event.body(), api.object.as_ref()?)?].to_vec())
}

fn reply(call: &Call, found: &[u8]) -> Reply {
    let template = call.reply.as_deref().unwrap_or("${found}");
    let body = bstr::join(found, template.split("${found}"));
    Reply::with_body(200, "application/json", body)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::provider::Catalogue;

    fn call(api: &mut StandIn, method: &str, path: &str, body: &'static str) -> serde_json::Value {
        let reply = api.answer(&Request::new(method, path, [("", ""); 0], body).unwrap());
        assert_eq!(reply.status, 200, "{method} {path}: {:?}", reply.body);
        serde_json::from_slice(&reply.body).unwrap()
    }

    #[test]
    fn every_built_in_api_makes_an_object_that_a_paid_event_then_changes() {
        let catalogue = Catalogue::load([]);
        let cases = [
            ("snapex", "/invoices", "invoice.paid", "/data/status", "paid"),
            (
                "stripe",
                "/v1/payment_intents",
                "v1.payment_intent.succeeded",
                "/status",
                "succeeded",
            ),
            (
                "stripe",
                "/v1/checkout/sessions",
                "checkout.session.completed",
                "/payment_status",
                "paid",
            ),
            ("paddle", "/transactions", "transaction.completed", "/data/status", "completed"),
            ("mollie", "/v2/payments", "payment.paid", "/status", "paid"),
            ("btcpay", "/api/v1/stores/s/invoices", "InvoiceSettled", "/status", "Settled"),
        ];
        let with_api = catalogue.all().iter().filter(|one| one.samples().api.is_some());
        assert_eq!(with_api.count(), cases.iter().map(|case| case.0).unique().count());
        for (id, path, sample, status, paid) in cases {
            let provider = catalogue.get(id).unwrap();
            let mut api = StandIn::new(provider).unwrap();
            assert_ne!(call(&mut api, "POST", path, "{}").pointer(status).unwrap(), paid);
            let created = api.take_created().unwrap();
            let event = signing::sample(provider, Some(sample), Timestamp::now()).unwrap();
            api.learn(&created.adopt(provider, &event).unwrap()).unwrap();
            let found = call(&mut api, "GET", &format!("{path}/{}", created.id), "");
            assert_eq!(found.pointer(status).unwrap(), paid, "{id}");
        }
    }

    #[test]
    fn a_form_gives_the_fields_that_the_object_has() {
        let catalogue = Catalogue::load([]);
        let stripe = catalogue.get("stripe").unwrap();
        let mut api = StandIn::new(stripe).unwrap();
        call(&mut api, "POST", "/v1/payment_intents", "amount=500&metadata[cart]=7&expand[0]=x");
        let paid = signing::sample(stripe, None, Timestamp::now()).unwrap();
        let paid = api.take_created().unwrap().adopt(stripe, &paid).unwrap();
        let object =
            &serde_json::from_slice::<serde_json::Value>(paid.body()).unwrap()["data"]["object"];
        assert_eq!([&object["amount"], &object["amount_received"]], [500, 500]);
        assert!(object["metadata"]["cart"] == "7" && object.get("expand").is_none());
    }
}
