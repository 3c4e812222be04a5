//! The verdict that a provider file, while it is being written, gives the selected capture.

use std::sync::Arc;

use egui::Ui;
use jiff::Timestamp;

use crate::engine::Engine;
use crate::model::{
    CaptureId, Endpoint, Judgement, Keys, Request, SignatureVerdict, TimestampVerdict,
};
use crate::provider::Provider;
use crate::signing::{self, Context, Evidence};
use crate::t;
use crate::ui::job::Derived;
use crate::ui::theme::Tone;
use crate::ui::{verdict, widgets};

/// Of a value that a sender chose, no more than this is drawn.
const SHOWN_BYTES: usize = 200;
const SHOWN_HEADERS: usize = 24;

/// A capture, with what its verdicts depend on.
pub struct TestRequest {
    pub id: CaptureId,
    pub request: Request,
    pub endpoint: Endpoint,
    /// Where its sender's provider and secret belong, and whether that is yet to be made.
    pub home: Endpoint,
    pub is_home_new: bool,
    pub url: Option<String>,
    arrived: Option<Timestamp>,
}

impl TestRequest {
    pub fn load(engine: &Engine, id: CaptureId) -> Option<Self> {
        let capture = engine.history().capture(id);
        let capture = capture
            .inspect_err(
                |cause| tracing::warn!(%id, %cause, "cannot load the capture to try a provider on"),
            )
            .ok()?;
        let config = engine.config();
        let input = config.input(&capture);
        let endpoint = input.endpoint.clone();
        let url = input.url;
        let arrived = input.arrived;
        let sender = config.endpoint_of_sender(&capture);
        let (home, is_home_new) = (sender.endpoint, sender.is_new);
        Some(Self { id, request: capture.request, endpoint, home, is_home_new, url, arrived })
    }

    /// Whether its home has secrets for other paths too, whose requests a new provider would fail.
    pub fn shares_home(&self) -> bool {
        let path = self.request.path().trim_end_matches('/');
        let is_own = !self.home.is_default() && self.home.path.trim_end_matches('/') == path;
        !is_own && !self.home.keys.secrets.is_empty()
    }

    pub fn is_valid(&self, provider: &Provider, keys: &Keys) -> bool {
        let context = Context { keys, url: self.url.as_deref(), arrived: self.arrived };
        signing::judge(provider, &self.request, &context).signature == SignatureVerdict::Valid
    }

    /// Its headers, to copy names from.
    pub fn show_headers(&self, ui: &mut Ui) {
        let headers = self.request.headers().take(SHOWN_HEADERS);
        let row = |name: &str, value| (cut(name.as_bytes()), Tone::Plain, cut(value));
        widgets::facts(ui, &Vec::from_iter(headers.map(|header| row(header.name, header.value))));
    }
}

type Tried = Option<(Judgement, Evidence)>;

#[derive(Default)]
pub struct Trial(Derived<(String, Keys), Tried>);

impl Trial {
    /// Of the verdict that is shown.
    pub fn is_valid(&self) -> bool {
        let tried = self.0.latest().and_then(|(_, tried)| tried.as_ref());
        tried.is_some_and(|(judgement, _)| judgement.signature == SignatureVerdict::Valid)
    }

    pub fn show(&mut self, ui: &mut Ui, test_request: &Arc<TestRequest>, file: &str, keys: &Keys) {
        self.0.get(ui.ctx(), (file.to_owned(), keys.clone()), || {
            let test_request = test_request.clone();
            let file = file.to_owned();
            let keys = keys.clone();
            move || {
                let provider = Provider::read("", &file).ok()?;
                let TestRequest { request, url, arrived, .. } = &*test_request;
                let context = Context { keys: &keys, url: url.as_deref(), arrived: *arrived };
                let judgement = signing::judge(&provider, request, &context);
                Some((judgement, signing::explain(&provider, request, &context)))
            }
        });
        if let Some((_, Some((judgement, evidence)))) = self.0.latest() {
            let look = verdict::signature_word(judgement.signature);
            widgets::card(ui, look.tone, |ui| {
                widgets::status(ui, look.tone, look.icon, &look.word);
                if let Some(trouble) = &evidence.trouble {
                    widgets::quiet(ui, trouble.to_string());
                }
                if evidence.coverage.is_partial() {
                    widgets::toned(ui, Tone::Warning, evidence.coverage.to_string());
                }
                widgets::facts(ui, &rows(judgement, evidence));
            });
        }
    }
}

fn rows(judgement: &Judgement, evidence: &Evidence) -> Vec<(String, Tone, String)> {
    let received = evidence.received.first().or(evidence.carriers.first());
    let time = match judgement.timestamp {
        TimestampVerdict::None | TimestampVerdict::Unknown => None,
        TimestampVerdict::Fresh => Some(t!("trial-time-fresh")),
        TimestampVerdict::Stale => Some(t!("trial-time-stale")),
        TimestampVerdict::Future => Some(t!("trial-time-future")),
        TimestampVerdict::Malformed => Some(t!("trial-time-malformed")),
    };
    let text = |text: Option<&String>| text.map(|text| cut(text.as_bytes()));
    let time_tone = if judgement.timestamp.is_bad() { Tone::Warning } else { Tone::Plain };
    let rows = [
        (t!("fact-signed"), Tone::Plain, evidence.signed_text.as_deref().map(cut)),
        (t!("trial-received"), Tone::Plain, text(received.map(|mark| &mark.text))),
        (t!("trial-computed"), Tone::Plain, evidence.computed.clone()),
        (t!("fact-timestamp"), time_tone, time),
        (t!("fact-id"), Tone::Plain, text(judgement.event_id.as_ref())),
        (t!("form-type"), Tone::Plain, text(judgement.event_type.as_ref())),
    ];
    rows.into_iter().filter_map(|(name, tone, value)| Some((name, tone, value?))).collect()
}

/// The start of `bytes`, on one line.
fn cut(bytes: &[u8]) -> String {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(SHOWN_BYTES)]);
    let start = start.trim_end_matches('\u{fffd}').replace('\n', "\\n").replace('\r', "\\r");
    if bytes.len() > SHOWN_BYTES { start + "…" } else { start }
}
