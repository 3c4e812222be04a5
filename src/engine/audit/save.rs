//! Saving captures, a draft or an attempt as a scenario file.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use crate::audit::{MAX_STEPS, SavedStep, file_text};
use crate::body::edit::FieldEdit;
use crate::body::{form, splice};
use crate::engine::send::{Candidate, Grant};
use crate::engine::{Config, Consent, Engine, Plan, Selection};
use crate::model::{AttemptId, Draft, Keys, Request};
use crate::provider::{Fields, Place, Provider, Span, looks_like_json};
use crate::signing::{self, write};
use crate::{files, redact, t};

/// What becomes the steps.
#[derive(Clone, Debug, PartialEq)]
pub enum ToSave {
    Captures(Selection),
    Draft(Draft),
    Attempt(AttemptId),
}

#[derive(Clone, Debug, PartialEq)]
pub struct SaveOptions {
    pub events: ToSave,
    /// In place of the captures' own.
    pub provider: Option<String>,
    pub edits: Vec<FieldEdit>,
    /// Headers to set, or with `None` to remove.
    pub headers: Vec<(String, Option<String>)>,
    /// The file is signed whenever it is run, so saving needs what signing needs.
    pub sign_unverified: bool,
}

/// The job of a plan that saves.
#[derive(Clone)]
pub struct Saving {
    provider: Provider,
    /// One for each candidate that the plan began with.
    drafts: Vec<Draft>,
    edits: Vec<FieldEdit>,
}

impl Engine {
    /// Its notes say what the file will hold that the user should know of.
    pub fn plan_save(&self, options: SaveOptions) -> Result<Plan<Saving>> {
        let config = self.config();
        let mut drafts = self.drafts_to_save(&config, &options.events)?;
        let ids = drafts.iter().map(|draft| options.provider.as_ref().or(draft.provider.as_ref()));
        let ids: Vec<_> =
            ids.unique().collect::<Option<_>>().with_context(|| t!("save-no-provider"))?;
        let [id] = ids[..] else {
            anyhow::bail!(t!("save-providers", providers = ids.iter().join(", ")))
        };
        let provider = config.known_provider(id)?.clone();
        let (mut candidates, mut live, mut masked) = (Vec::new(), 0, BTreeSet::new());
        for draft in &mut drafts {
            config.check_all_read()?;
            let keys = &config.endpoint_or_default(&draft.endpoint).keys;
            candidates.push(match draft.capture {
                Some(id) => {
                    let grant = Grant { signature: true, ..Grant::default() };
                    self.candidate(&config, &self.store.capture(id)?.summary, keys, grant)?
                }
                None => Candidate::new_event(),
            });
            // An edit that makes it a test event leaves the customer's data in it.
            let was_live = crate::signing::read_event(&provider, &draft.request).live;
            live += u64::from(was_live || candidates.last().is_some_and(|one| one.is_live));
            let request = cleaned(&provider, keys, &draft.request, &options)?;
            let (names, secrets): (Vec<_>, Vec<_>) =
                redact::credentials_in_body(Some(&provider), &request).into_iter().unzip();
            draft.request = config.redactor.and(secrets).request(&request, |_| false);
            masked.extend(names);
        }
        let selection = match &options.events {
            ToSave::Captures(selection) => selection.clone(),
            ToSave::Draft(_) | ToSave::Attempt(_) => {
                Selection::Picked(drafts.iter().filter_map(|draft| draft.capture).collect())
            }
        };
        let is_own_provider = !provider.is_built_in;
        let job = Saving { provider, drafts, edits: options.edits };
        let consent = Consent { unverified: options.sign_unverified, live: true };
        let mut plan = Plan::new(job, candidates, Some(&selection), consent);
        plan.notes.extend((live > 0).then(|| t!("save-live", count = live)));
        plan.notes.extend(
            (!masked.is_empty()).then(|| t!("save-masked", fields = masked.iter().join(", "))),
        );
        plan.notes.extend(
            is_own_provider.then(|| t!("save-own-provider", provider = &plan.job.provider.id)),
        );
        Ok(plan)
    }

    /// Gives how many steps it wrote. A file that is there is replaced only if `replaces`.
    pub fn save(&self, plan: &Plan<Saving>, path: &Path, replaces: bool) -> Result<usize> {
        plan.check_answered()?;
        ensure!(replaces || !path.is_file(), FileExists(path.display().to_string()));
        let Saving { provider, drafts, edits } = &plan.job;
        let is_kept = |draft: &&Draft| plan.candidates.iter().any(|one| one.id == draft.capture);
        let steps = drafts.iter().filter(is_kept);
        let steps =
            steps.map(|draft| SavedStep { request: draft.request.clone(), edits: edits.clone() });
        let (title, steps) =
            (path.file_stem().unwrap_or_default().to_string_lossy(), steps.collect_vec());
        let text = self.config().redactor.text(&file_text(provider, &title, &steps)?);
        super::suite::check_size(text.len() as u64)?;
        if let Some(folder) = path.parent() {
            let unwritable = || t!("config-unwritable", path = path.display().to_string());
            std::fs::create_dir_all(folder).with_context(unwritable)?;
        }
        files::write_bytes(path, text.as_bytes())?;
        Ok(steps.len())
    }

    fn drafts_to_save(&self, config: &Config, events: &ToSave) -> Result<Vec<Draft>> {
        let of_capture = |id| {
            let capture = self.store.capture(id)?;
            ensure!(capture.summary.is_whole(), t!("save-not-whole", id = id));
            Ok(config.draft_of(&capture))
        };
        match events {
            ToSave::Draft(draft) => Ok(vec![draft.clone()]),
            ToSave::Captures(selection) => {
                let count = selection.ids().len();
                ensure!((1..=MAX_STEPS).contains(&count), t!("save-count", limit = MAX_STEPS));
                let mut bytes = 0;
                let counted = |&id| {
                    let draft: Draft = of_capture(id)?;
                    bytes += draft.request.body().len() as u64;
                    super::suite::check_size(bytes).map(|()| draft)
                };
                selection.ids().iter().map(counted).collect()
            }
            ToSave::Attempt(id) => {
                let attempt = self.store.attempt(*id)?;
                let request = attempt.request;
                if let Some(capture) = attempt.capture {
                    return Ok(vec![Draft { request, ..of_capture(capture)? }]);
                }
                let provider =
                    config.catalogue.detect(&request).map(|provider| provider.id.clone());
                let endpoint = config.home_endpoint(provider.as_deref().unwrap_or_default());
                Ok(vec![Draft {
                    capture: None,
                    endpoint: endpoint.name.clone(),
                    provider,
                    request,
                }])
            }
        }
    }
}

/// A front end adds how to replace it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", t!("save-exists", path = .0))]
pub struct FileExists(pub String);

/// The edited request, without its signatures and the credentials in its query.
fn cleaned(
    provider: &Provider,
    keys: &Keys,
    request: &Request,
    options: &SaveOptions,
) -> Result<Request> {
    let request = decrypted(provider, request, keys)?;
    let mut request = request.edited(&options.edits)?;
    for (name, value) in &options.headers {
        match value {
            Some(value) => request.set_header(name, value)?,
            None => request.remove_header(name),
        }
    }
    // A bearer token's claims may hold a credential, and signing makes a new token.
    if provider.scheme.jwt().is_some() {
        provider.credential_headers().for_each(|name| request.remove_header(name));
    }
    // Which signatures it carries may choose the scheme, so they stay as zeros.
    let mut request = write::spoil_signatures(provider, request, |_| b"0".to_vec())?;
    if let Some(query) = request.query() {
        let is_credential = |pair: &&str| {
            let is_signed = form::fields(pair.as_bytes()).any(|field| {
                let place = Place::Query(String::from_utf8_lossy(&field.name).into());
                provider.schemes().any(|scheme| scheme.signature.contains(&place))
            });
            !is_signed && redact::secrets_in_url(&format!("?{pair}")).next().is_some()
        };
        let kept = query.split('&').filter(|pair| !is_credential(pair)).join("&");
        request.set_target(format!("/?{kept}").trim_end_matches('?'))?;
    }
    Ok(request)
}

/// Signing encrypts it again, under the runner's own key.
fn decrypted(provider: &Provider, request: &Request, keys: &Keys) -> Result<Request> {
    let place = provider
        .encrypted
        .as_ref()
        .and_then(|rule| Some(Fields::new(request).first(&rule.ciphertext)?.1));
    match (signing::decrypt(provider, request, keys), place.map(|found| found.span)) {
        (Some(Ok(plain)), Some(Span::Body(span))) if looks_like_json(request.body()) => {
            Ok(request.clone().with_body(splice(request.body(), span, &plain)))
        }
        _ => Ok(signing::opened(provider, request, keys).unwrap_or_else(|| request.clone())),
    }
}
