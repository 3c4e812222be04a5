//! Writing captures out for other tools, teammates and tests.

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;
use tokio_util::sync::CancellationToken;

use crate::engine::send::{Candidate, Destination, Grant, SigningKeys};
use crate::engine::{Config, Consent, Engine, Plan, Selection, renew};
use crate::formats::{Entry, ExportFormat, Writer};
use crate::model::{Capture, KeyChoice, Keys, Marks, Request, SendOptions, Summary, Trust};
use crate::provider::Provider;
use crate::redact::{self, Redactor};
use crate::{files, t};

/// Captures that a thread takes at a time.
const SHARE: usize = 256;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExportOptions {
    pub format: ExportFormat,
    /// Keep the credentials and secrets that a capture came with.
    pub credentials: bool,
    /// Sign each request again, with the present time and this secret.
    pub sign: Option<KeyChoice>,
    /// A URL or a saved target's name, in place of where each request came to.
    pub to: Option<String>,
    pub sign_unverified: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Exported {
    pub written: u64,
    /// Written without a credential or secret that they came with.
    pub stripped: u64,
    /// Not HTTP, which only JSON Lines can hold.
    pub passed_over: u64,
}

impl Exported {
    /// What is not in the export.
    pub(crate) fn caveats(&self) -> Vec<String> {
        let Self { stripped, passed_over, .. } = *self;
        let stripped = (stripped > 0).then(|| t!("export-stripped", count = stripped));
        let passed_over = (passed_over > 0).then(|| t!("export-passed-over", count = passed_over));
        stripped.into_iter().chain(passed_over).collect()
    }
}

/// The job of a plan that exports.
#[derive(Clone)]
pub struct Exporting {
    options: ExportOptions,
    config: Arc<Config>,
    /// By endpoint.
    routes: BTreeMap<String, Route>,
}

#[derive(Clone)]
struct Route {
    /// `None` leaves each request addressed as it came.
    destination: Option<Destination>,
    signer: SigningKeys,
    redactor: Arc<Redactor>,
}

impl Plan<Exporting> {
    pub(crate) fn format(&self) -> ExportFormat {
        self.job.options.format
    }

    pub fn count(&self) -> u64 {
        self.candidates.len() as u64
    }
}

impl Exporting {
    fn route(&mut self, endpoint: &str) -> Result<&Route> {
        if !self.routes.contains_key(endpoint) {
            let Self { options, config, .. } = &*self;
            let key = options.sign.as_ref().unwrap_or(&KeyChoice::Automatic);
            let saved = config.endpoint_or_default(endpoint);
            let mut route = match &options.to {
                Some(to) => {
                    let destination = config.destination(to, key, saved)?;
                    let (signer, redactor) =
                        (destination.signer.clone(), destination.redactor.clone());
                    Route { destination: Some(destination), signer, redactor }
                }
                None => {
                    let signer = config.signing_keys(key, &Keys::default(), saved)?;
                    let redactor = config.redactor.and(redact::secrets_of(&signer.keys)).into();
                    Route { destination: None, signer, redactor }
                }
            };
            // Credentials that are asked for stay, but signing must not add the secret itself.
            if options.credentials {
                route.redactor = Redactor::new(route.signer.keys.secrets.clone()).into();
            }
            self.routes.insert(endpoint.to_owned(), route);
        }
        Ok(&self.routes[endpoint])
    }
}

impl Engine {
    pub(crate) fn plan_export(
        &self,
        selection: &Selection,
        options: ExportOptions,
    ) -> Result<Plan<Exporting>> {
        let (config, signs) = (self.config(), options.sign.is_some());
        if !options.credentials {
            config.check_all_read()?;
        }
        // Nothing is sent, so live events need no yes.
        let consent = Consent { unverified: options.sign_unverified, live: true };
        let mut job = Exporting { options, config: config.clone(), routes: BTreeMap::new() };
        let mut candidates = Vec::new();
        let read = |share: &mut &[_]| match selection {
            Selection::Named(_) => self.store.all_summaries(std::mem::take(share)),
            Selection::Picked(_) | Selection::Matched(_) => {
                self.store.summaries(std::mem::take(share))
            }
        };
        self.store.in_lanes(selection.ids(), SHARE, read, |summaries| {
            for summary in summaries.flatten_ok() {
                let summary = summary?;
                let keys = &job.route(&summary.endpoint)?.signer.keys;
                candidates.push(if signs {
                    let grant = Grant { signature: true, ..Grant::default() };
                    self.candidate(&config, &summary, keys, grant)?
                } else {
                    Candidate::as_it_came(&summary)
                });
            }
            anyhow::Ok(())
        })?;
        Ok(Plan::new(job, candidates, Some(selection), consent))
    }

    /// Writes the captures in order, with few in memory at a time. `progress` is given how many are done.
    pub fn export(
        &self,
        plan: &Plan<Exporting>,
        out: impl Write,
        cancel: &CancellationToken,
        mut progress: impl FnMut(u64),
    ) -> Result<Exported> {
        plan.check_answered()?;
        let out = BufWriter::with_capacity(256 << 10, out);
        let mut writer = Writer::new(out, plan.format())?;
        let mut exported = Exported::default();
        let print = |share: &mut &[_]| self.print_some(&plan.job, share);
        self.store.in_lanes(&plan.candidates, SHARE, print, |printed| {
            for (done, printed) in (0..).zip(printed.flatten_ok()) {
                ensure!(!cancel.is_cancelled(), t!("export-cancelled"));
                progress(done);
                let Some(Printed { bytes, is_stripped }) = printed?? else {
                    exported.passed_over += 1;
                    continue;
                };
                writer.write(&bytes)?;
                exported.written += 1;
                exported.stripped += u64::from(is_stripped);
            }
            Ok(())
        })?;
        writer.finish()?;
        Ok(exported)
    }

    /// Takes some off `candidates`, and prints those that still exist. `None` stands for one that
    /// the format cannot hold.
    fn print_some(
        &self,
        job: &Exporting,
        candidates: &mut &[Candidate],
    ) -> Result<Vec<Result<Option<Printed>>>> {
        let mut job = job.clone();
        let print = |(candidate, capture): (Candidate, Capture)| {
            let id = capture.summary.id;
            if !job.options.format.can_hold(&capture.request) {
                return Ok(None);
            }
            job.route(&capture.summary.endpoint)?;
            let printed = self.print(&job, capture, candidate.trust);
            printed.map(Some).map_err(|cause| anyhow!("#{id}: {cause}"))
        };
        Ok(self.store.some_captures(candidates, |one| one.id)?.into_iter().map(print).collect())
    }

    /// As [`Self::export`]. The file is its owner's alone, and replaces another only once whole.
    pub(crate) fn export_to(
        &self,
        path: &Path,
        plan: &Plan<Exporting>,
        cancel: &CancellationToken,
        progress: impl FnMut(u64),
    ) -> Result<Exported> {
        files::write_atomically(path, |file| self.export(plan, file, cancel, progress))
    }

    fn print(&self, job: &Exporting, capture: Capture, trust: Trust) -> Result<Printed> {
        let Exporting { options, config, routes } = job;
        let route = &routes[&capture.summary.endpoint];
        let capture = if options.credentials { capture } else { config.shown(&capture) };
        let input = config.input(&capture);
        let Capture { summary, mut request, url, mut reply } = capture;
        // Whoever checks such a signature needs the URL that it covers.
        let mut url = if input.provider.is_some_and(Provider::signs_url) { input.url } else { url };
        let mut is_stripped = false;
        if !options.credentials {
            // A token is a credential whichever provider the capture was judged by.
            let provider = input.provider.or_else(|| config.catalogue.detect(&request));
            is_stripped = redact::strip_credentials(provider, &mut request);
        }
        let usual = self.place_of_unverified(job, &summary, trust)?;
        if let Some(destination) = route.destination.as_ref().or(usual.as_ref()) {
            request = destination.aimed(request)?;
            url = Some(destination.url_of(&request));
            reply = None;
        }
        let mut arrived = summary.arrived();
        let mut inexact = summary.state.marks.intersects(Marks::INEXACT | Marks::INCOMPLETE);
        let redactor = match &usual {
            Some(usual) if !options.credentials => &usual.redactor,
            _ => &route.redactor,
        };
        let mut mask = |request: Request| {
            let masked = redactor.request(&request, |_| false);
            is_stripped |= masked != request;
            if masked.body() == request.body() { Ok(masked) } else { masked.framed() }
        };
        if options.sign.is_some() {
            let provider = input.provider.with_context(|| t!("export-no-provider"))?;
            route.signer.check_can_sign(provider)?;
            // The signature must cover what is written.
            request = mask(request)?;
            let (target, keys) = (request.target().to_owned(), &route.signer.keys);
            request =
                renew(Some(provider), request, &SendOptions::default(), keys, url.as_deref())?;
            // Signing may have added to the query.
            if let Some(base) = url.as_ref().and_then(|url| url.strip_suffix(&target)) {
                url = Some([base, request.target()].concat());
            }
            // For these schemes, signing writes the secret itself.
            provider.credential_headers().for_each(|name| request.remove_header(name));
            arrived = Some(jiff::Timestamp::now());
            inexact = false;
            reply = None;
        }
        if !options.credentials || options.sign.is_some() {
            let body = request.body().clone();
            request = mask(request)?;
            inexact |= *request.body() != body;
            url = url.map(|url| redactor.text(&url));
            reply = reply.map(|mut reply| {
                reply.headers.retain(|(name, _)| !redact::names_a_credential(name));
                redactor.reply(reply)
            });
        }
        let note = summary.note.map(|note| redactor.text(&note));
        let entry = Entry { request, url, arrived, inexact, note, ..Entry::default() };
        Ok(Printed { bytes: options.format.print(&entry, reply.as_ref())?, is_stripped })
    }

    /// An unverified sender chose its `Host`, and must not be sent a request with a good signature.
    fn place_of_unverified(
        &self,
        job: &Exporting,
        summary: &Summary,
        trust: Trust,
    ) -> Result<Option<Destination>> {
        let ExportOptions { sign: Some(key), to: None, .. } = &job.options else { return Ok(None) };
        if trust == Trust::Verified {
            return Ok(None);
        }
        ensure!(self.usual_place(&summary.endpoint).is_some(), t!("export-unverified-host"));
        self.destination("", key, &summary.endpoint).map(Some)
    }
}

/// One capture as it goes into an export.
struct Printed {
    bytes: Vec<u8>,
    is_stripped: bool,
}
