//! Drafts: a capture or a new event, with the user's edits to its head and body.

mod body;
mod head;
mod kind;

use std::sync::Arc;

use anyhow::{Context, Result};
use bytes::Bytes;
use itertools::Itertools;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use self::body::{BodyEdits, EditMode, JsonFault, OriginalBody, field_edits};
pub use self::head::{EditableHead, head_value};
use super::{Events, SendRequest};
use crate::engine::{Config, Difference, Engine};
use crate::model::{Capture, CaptureId, Draft, Endpoint, Keys, Marks, Request, SendOptions};
use crate::provider::Provider;
use crate::redact::is_credential_header;
use crate::{signing, t};

/// What a new event is made from.
#[derive(Clone, Debug, PartialEq)]
pub enum NewEvent {
    /// The provider's sample of this type, or its first, with fresh ids and times.
    Sample(Option<String>),
    Body(Bytes),
}

impl Config {
    pub(crate) fn draft_of(&self, capture: &Capture) -> Draft {
        Draft {
            capture: Some(capture.summary.id),
            endpoint: capture.summary.endpoint.clone(),
            provider: self.input(capture).provider.map(|provider| provider.id.clone()),
            request: capture.request.clone(),
        }
    }

    /// A new event belongs to its provider's endpoint, if there is one, whose path and secret it takes.
    pub(crate) fn home_endpoint(&self, provider: &str) -> &Endpoint {
        let serving = self.endpoints.iter().filter(|endpoint| {
            endpoint.provider.as_ref().is_some_and(|id| id.eq_ignore_ascii_case(provider))
        });
        let keyed_first = serving.min_by_key(|endpoint| endpoint.keys.secrets.is_empty());
        keyed_first.unwrap_or(self.default_endpoint())
    }

    /// With no `provider`: the endpoint's, else the only one that has such a sample. With no
    /// `endpoint`: the provider's [own](Self::home_endpoint).
    pub(crate) fn new_draft(
        &self,
        endpoint: Option<&str>,
        provider: Option<&str>,
        event: &NewEvent,
    ) -> Result<Draft> {
        let endpoint = endpoint.map(|name| self.known_endpoint(name)).transpose()?;
        let provider =
            match provider.or(endpoint.unwrap_or(self.default_endpoint()).provider.as_deref()) {
                Some(id) => self.known_provider(id)?,
                None => self.only_provider_of(event).with_context(|| t!("send-which-provider"))?,
            };
        let endpoint = endpoint.unwrap_or_else(|| self.home_endpoint(&provider.id));
        let mut request = match event {
            NewEvent::Sample(kind) => signing::sample(provider, kind.as_deref(), Timestamp::now()),
            NewEvent::Body(body) => signing::new_request(provider, body.clone()),
        }?;
        if !endpoint.path.is_empty() {
            let query = request.query().map(|query| format!("?{query}")).unwrap_or_default();
            request.set_target(&[endpoint.path.as_str(), &query].concat())?;
        }
        let provider = Some(provider.id.clone());
        Ok(Draft { capture: None, endpoint: endpoint.name.clone(), provider, request })
    }

    /// Of several that have the sample: one that an endpoint has, else the older, else one whose first it is.
    fn only_provider_of(&self, event: &NewEvent) -> Option<&Provider> {
        let NewEvent::Sample(Some(kind)) = event else { return None };
        let having = self.catalogue.listings().iter().filter(|one| one.sample_types.contains(kind));
        let best = having.max_set_by_key(|one| {
            let is_set_up = self.endpoints.iter().any(|own| own.provider.as_ref() == Some(&one.id));
            (is_set_up, !one.is_newcomer, one.sample_types.first() == Some(kind))
        });
        self.catalogue.get(&best.into_iter().exactly_one().ok()?.id)
    }
}

/// What the user has done to a head and a body.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MessageEdits {
    /// `None` until the user types.
    pub head: Option<Arc<String>>,
    pub body: BodyEdits,
}

impl MessageEdits {
    /// The head's text to edit.
    pub fn head(&self, base: &DraftBase) -> Arc<String> {
        self.head.clone().unwrap_or_else(|| base.head.text())
    }

    /// For a file. What is taken out must be typed again before the draft can be sent.
    pub(crate) fn without_secrets(&self, config: &Config) -> Self {
        let is_credential = |name: &str| {
            let senders = config.catalogue.those(|one| one.signs_in_header(name));
            senders.map(Some).chain([None]).any(|provider| is_credential_header(provider, name))
        };
        let head = self.head.as_ref().map(|text| head::without_secrets(text, is_credential));
        Self {
            head: head.map(|text| config.redactor.text(&text).into()),
            body: self.body.without_secrets(&config.redactor),
        }
    }
}

/// The capture or sample that the edits start from.
pub struct DraftBase {
    pub draft: Draft,
    pub head: EditableHead,
    pub body: OriginalBody,
    pub is_live: bool,
    pub made_at: Timestamp,
    /// What opens its payload, if its provider encrypts one.
    pub cipher: Option<(Provider, Keys)>,
}

/// The request with the user's changes, before it is signed.
pub struct Edited {
    pub request: Request,
    overrides: head::Overrides,
}

/// An edited request beside its base.
pub struct Review {
    pub edited: Edited,
    pub difference: Arc<Difference>,
    pub json: Option<Result<(), JsonFault>>,
}

impl Engine {
    pub(crate) fn draft_base(&self, id: CaptureId) -> Result<DraftBase> {
        let (capture, config) = (self.store.capture(id)?, self.config());
        let is_live = capture.summary.state.marks.contains(Marks::LIVE);
        Ok(DraftBase { is_live, ..DraftBase::of(config.draft_of(&capture), &config) })
    }
}

impl DraftBase {
    pub fn of(draft: Draft, config: &Config) -> Self {
        let provider = draft.provider.as_deref().and_then(|id| config.catalogue.get(id));
        Self {
            head: EditableHead::of(&draft.request, |name| is_credential_header(provider, name)),
            body: OriginalBody::of(&draft.request),
            cipher: provider.filter(|provider| provider.encrypted.is_some()).map(|provider| {
                let keys = config.endpoint(&draft.endpoint).map(|endpoint| endpoint.keys.clone());
                (provider.clone(), keys.unwrap_or_default())
            }),
            is_live: false,
            made_at: Timestamp::now(),
            draft,
        }
    }

    /// It may read a file.
    pub(crate) fn edited(&self, edits: &MessageEdits) -> Result<Edited> {
        let original = &self.draft.request;
        let request = match &edits.head {
            Some(text) => self.head.read(text)?,
            None => original.clone(),
        };
        let overrides = head::overrides(original, &request);
        // Field edits alone also reach a query that stands for the body, and an encrypted payload.
        let Some(fields) = edits.body.only_fields(&self.body)? else {
            return Ok(Edited {
                request: request.with_body(edits.body.apply(&self.body)?),
                overrides,
            });
        };
        let request = request.with_body(original.body().clone());
        let edit = |request: Request| request.edited(&fields);
        let request = match &self.cipher {
            Some((provider, keys)) => signing::edit_decrypted(provider, request, keys, edit),
            None => edit(request),
        }?;
        Ok(Edited { request, overrides })
    }

    pub(crate) fn review(&self, edits: &MessageEdits) -> Result<Review> {
        let edited = self.edited(edits)?;
        Ok(Review {
            difference: Arc::new(Difference::of_requests(&self.draft.request, &edited.request)),
            json: edits.body.check_json(&self.body, edited.request.body()),
            edited,
        })
    }

    pub(crate) fn to_send(&self, edited: &Edited, options: SendOptions) -> SendRequest {
        let draft = Draft { request: edited.request.clone(), ..self.draft.clone() };
        let options = SendOptions { headers: edited.overrides.clone(), ..options };
        SendRequest::new(Events::Draft(draft.into()), options)
    }
}
