//! Providers as data: the file format, the catalogue and detection. No I/O.
//! `docs/provider-file.md` describes the format.

mod amount;
mod api;
mod catalogue;
mod condition;
mod detect;
mod event;
mod field_rule;
mod fields;
mod file;
mod guard;
mod outline;
mod place;
mod replies;
mod samples;
mod scheme;
mod sections;
mod spec;
mod syntax;
mod template;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub use amount::Amount;
pub use api::{Api, Call, Named};
pub use catalogue::Catalogue;
pub use condition::{Condition, Given};
pub use event::Event;
pub use field_rule::{FieldOrder, FieldRule, FieldSource, Nested, Printing, Repeats};
pub use fields::{Fields, Found, Span, looks_like_json};
pub use file::Problem;
pub(crate) use guard::vouches_for;
pub use outline::{Outline, id_for};
pub use place::Place;
pub use samples::{Sample, Samples, Wrapping};
pub use scheme::{
    Algorithm, Encoding, Entries, Envelope, Format, Jwt, KeyFormat, Scheme, SignedTime, TimeFormat,
    TimePlace,
};
pub use sections::{
    Audience, Cipher, DeliveryRules, Encrypted, Handshake, Lapse, Source, Statuses,
};
pub use spec::SchemeSpec;
pub use syntax::List;
pub use template::{Filter, Part, Piece, Template};

use crate::body::FieldPath;
use crate::model::{Failure, Request};
use crate::t;

/// Hookloupe's own, for a provider whose timeout is not known.
const USUAL_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone, Debug)]
pub struct Provider {
    pub id: String,
    pub name: String,
    short_name: String,
    /// Its names in other languages, and the brands that share its scheme.
    pub aliases: List<String>,
    pub source: Option<Source>,
    pub is_built_in: bool,
    /// A link to its own guide.
    pub docs: Option<String>,
    /// Where the user finds the secret.
    pub secret_help: Option<String>,
    /// What else a user should know about its signatures.
    pub note: Option<String>,
    /// What it needs beside the secret, each with where to find it.
    pub params: BTreeMap<String, String>,
    pub detect: List<Condition>,
    /// Its file has no `detect`.
    pub has_default_detect: bool,
    /// It applies where no variant does.
    pub scheme: Scheme,
    pub variants: Vec<Scheme>,
    pub event: Event,
    pub delivery: DeliveryRules,
    /// What its own library lets through or gets wrong.
    pub library_lapses: List<Lapse>,
    pub handshakes: Vec<Handshake>,
    /// Success replies that are made from the request.
    pub replies: Vec<Handshake>,
    pub encrypted: Option<Encrypted>,
    /// What a new request carries beside its signature.
    pub headers: BTreeMap<String, String>,
    /// Set on first use, for a built-in provider.
    samples: Arc<OnceLock<Samples>>,
    json_paths: Vec<FieldPath>,
}

impl Provider {
    pub(crate) fn short_name(&self) -> &str {
        &self.short_name
    }

    /// A reader that finds all the JSON fields which this provider names in one pass.
    pub fn fields<'a>(&'a self, request: &'a Request) -> Fields<'a> {
        Fields::expecting(request, &self.json_paths)
    }

    /// The main scheme, then the variants.
    pub fn schemes(&self) -> impl Iterator<Item = &Scheme> {
        [&self.scheme].into_iter().chain(&self.variants)
    }

    /// The variants that apply to this request and secret, or else the main scheme.
    pub(crate) fn schemes_for(
        &self,
        fields: &Fields,
        given: Given,
    ) -> impl Iterator<Item = &Scheme> {
        let applies = |variant: &&Scheme| variant.when.any_holds(fields, given);
        let variants = Vec::from_iter(self.variants.iter().filter(applies));
        variants.is_empty().then_some(&self.scheme).into_iter().chain(variants)
    }

    /// The first of [`Self::schemes_for`].
    pub fn scheme_for(&self, fields: &Fields, given: Given) -> &Scheme {
        self.schemes_for(fields, given).next().unwrap_or(&self.scheme)
    }

    pub fn signs_url(&self) -> bool {
        self.schemes().any(|scheme| scheme.signed.has(&Part::Url))
    }

    /// The scheme, if any, that signs with a private key.
    pub fn key_pair_scheme(&self) -> Option<&Scheme> {
        self.schemes().find(|scheme| scheme.algorithm.uses_key_pair())
    }

    /// The headers that would let their reader send anything as the provider.
    pub(crate) fn credential_headers(&self) -> impl Iterator<Item = &str> {
        let all = self.schemes().flat_map(|scheme| [scheme].into_iter().chain(&scheme.companions));
        let tokens = all.filter(|scheme| scheme.carries_credential());
        tokens.flat_map(|scheme| &scheme.signature).filter_map(|place| match place {
            Place::Header(name) => Some(name.as_str()),
            _ => None,
        })
    }

    pub fn samples(&self) -> &Samples {
        self.samples.get_or_init(|| Samples::built_in(&self.id))
    }

    pub fn sample_types(&self) -> impl Iterator<Item = &str> {
        self.samples().all.iter().map(|sample| sample.kind.as_str())
    }

    pub(crate) fn connect_timeout(&self) -> Duration {
        self.delivery.connect_timeout.unwrap_or(self.timeout())
    }

    /// For the whole exchange.
    pub(crate) fn timeout(&self) -> Duration {
        self.delivery.timeout.unwrap_or(USUAL_TIMEOUT)
    }

    /// The wait before each attempt after the first; empty where there are none, or none is known.
    pub fn retry_gaps(&self) -> &[Duration] {
        self.delivery.retries.as_deref().unwrap_or_default()
    }

    /// Why there are no [`Self::retry_gaps`] to follow.
    pub(crate) fn why_no_retries(provider: Option<&Self>) -> String {
        match provider {
            Some(provider) if provider.delivery.retries.is_some() => {
                t!("retry-never", provider = provider.short_name())
            }
            Some(_) | None => t!("retry-no-schedule"),
        }
    }

    /// What can be said of a failed delivery where the retries are not known.
    pub(crate) fn failure_without_schedule(&self) -> String {
        let is_rule_known = self.delivery.success.is_some();
        let id = if is_rule_known { "next-retries-not-known" } else { "next-not-known" };
        t!(id, provider = self.short_name())
    }

    /// A sentence to follow a timeout, if the limit that ran out was Hookloupe's own.
    pub(crate) fn timeout_caveat(&self, failure: &Failure) -> Option<String> {
        let rules = &self.delivery;
        let is_connecting = matches!(failure, Failure::ConnectTimeout { .. });
        let is_unstated = matches!(failure, Failure::Timeout { .. })
            || (is_connecting && rules.connect_timeout.is_none());
        (is_unstated && rules.timeout.is_none())
            .then(|| t!("timeout-not-known", provider = self.short_name()))
    }

    /// Whether the request is marked as one that the provider signs wrongly on purpose.
    pub(crate) fn is_probe(&self, request: &Request) -> bool {
        let fields = self.fields(request);
        let mut probes = self.handshakes.iter().filter(|handshake| handshake.probe);
        probes.any(|probe| probe.when.any_holds(&fields, Given::default()))
    }

    /// Whether it sends webhooks with this method.
    pub(crate) fn uses_method(provider: Option<&Self>, method: &str) -> bool {
        match provider.map(|provider| &provider.delivery.methods) {
            Some(known) if !known.is_empty() => {
                known.iter().any(|one| one.eq_ignore_ascii_case(method))
            }
            _ => matches!(method, "POST" | "PUT" | "PATCH"),
        }
    }
}
