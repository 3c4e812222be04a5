//! The user's own provider files, working out a scheme, and test key pairs.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use tokio_util::sync::CancellationToken;

use crate::config::{Saved, write_privately};
use crate::diagnosis::{self, Inferred};
use crate::engine::{Config, Engine, VerifyInput};
use crate::model::{CaptureId, Endpoint, Keys, Request, Secret, SignatureVerdict};
use crate::provider::{Catalogue, Outline, Provider, id_for};
use crate::signing::key::KeyForm;
use crate::signing::{self, key};
use crate::t;

/// The most words of a path that are read as one provider's name.
const NAME_WORDS: usize = 3;

impl Config {
    /// The one provider that a path names in whole words, as `/hooks/snapex-test` does.
    pub fn provider_for_path(&self, path: &str) -> Option<&Provider> {
        let words = |text: &str| {
            let words = text.split(|letter: char| !letter.is_alphanumeric());
            words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect_vec()
        };
        let path = words(path);
        let runs = (1..=NAME_WORDS).flat_map(|count| path.windows(count));
        let runs = runs.map(|run| run.concat()).collect_vec();
        let named = self.catalogue.listings().iter().filter(|one| {
            [&one.id, &one.short_name].into_iter().any(|name| runs.contains(&words(name).concat()))
        });
        let named = named.min_set_by_key(|one| one.is_newcomer).into_iter().exactly_one().ok()?;
        self.catalogue.get(&named.id)
    }

    /// What to choose from, for a request with no provider: those under which the endpoint's secret
    /// verifies it, or else those that it fits equally well.
    pub fn provider_choices(&self, request: &Request, input: &VerifyInput) -> Vec<&Provider> {
        let tied = self.catalogue.detection(request).candidates;
        if input.endpoint.keys.secrets.is_empty() {
            return tied;
        }
        let url = input.url.clone().or_else(|| signing::public_url(request, None));
        let context = signing::Context { url: url.as_deref(), ..input.context() };
        let verifies = |provider: &&Provider| {
            signing::judge(provider, request, &context).signature == SignatureVerdict::Valid
        };
        let mut valid = tied.iter().copied().filter(verifies).collect_vec();
        if tied.is_empty() {
            let carriers = self
                .catalogue
                .those(|one| request.headers().any(|header| one.signs_in_header(header.name)));
            valid.extend(carriers.filter(verifies));
        }
        if valid.is_empty() { tied } else { valid }
    }
}

impl Engine {
    /// The text of a provider's file: the user's own, even with a mistake, or else the built-in one.
    pub fn provider_file(&self, id: &str) -> Result<String> {
        if let Some(path) = self.user_provider_file(id) {
            let bytes = std::fs::read(&path).with_context(|| path.display().to_string())?;
            return Ok(crate::files::decode(&bytes).text);
        }
        let id = self.config().known_provider(id)?.id.clone();
        let text = Catalogue::built_in_file(&id);
        text.with_context(|| t!("provider-unknown", id = id))
    }

    /// Writes a file that has no mistake into the providers folder, and rechecks the history.
    /// Without `replace`, an id that is taken is refused.
    ///
    /// A file that would take [another provider's requests](displaced_by) is refused, or
    /// saved with `detect = []` if it has no `detect`.
    pub(crate) fn save_provider(&self, id: &str, text: &str, replace: bool) -> Result<PathBuf> {
        let config = self.config();
        let existing = self.user_provider_file(id);
        let is_plain = !id.is_empty() && id_for(id) == id.replace('_', "-");
        ensure!(existing.is_some() || is_plain, t!("own-bad-id", id = id));
        let is_taken = existing.is_some() || config.catalogue.get(id).is_some();
        ensure!(replace || !is_taken, t!("own-id-taken", id = id));
        let name = format!("{id}.toml");
        let provider = Provider::read(&name, text)?;
        let mut text = text.to_owned();
        if let Some(other) = displaced_by(&provider, &config.catalogue) {
            ensure!(provider.has_default_detect, t!("own-takes-requests", name = &other.name));
            let comment = t!("own-not-detected", id = &other.id);
            text = format!("# {comment}\ndetect = []\n{}", text.trim_start_matches('\u{feff}'));
        }
        let path = existing.unwrap_or_else(|| self.providers_dir().join(name));
        write_privately(&path, &text)?;
        self.reload()?;
        Ok(path)
    }

    /// Deletes the user's file. If it replaced a built-in provider, that one is back.
    pub(crate) fn remove_provider(&self, id: &str) -> Result<()> {
        let config = self.config();
        let Some(path) = self.user_provider_file(id) else {
            bail!(t!("own-is-built-in", name = &config.known_provider(id)?.name));
        };
        let id = id.to_lowercase();
        let using =
            config.endpoints.iter().find(|endpoint| endpoint.provider.as_ref() == Some(&id));
        if let Some(endpoint) = using
            && Catalogue::built_in_file(&id).is_none()
        {
            bail!(t!("own-in-use", endpoint = &endpoint.name, id = id));
        }
        std::fs::remove_file(&path).with_context(|| path.display().to_string())?;
        self.reload()
    }

    /// Has the endpoint of a capture's path judge by this provider and these keys, and gives it.
    /// A path that has no endpoint gets one. Saved secrets stay: some are shown only once.
    pub(crate) fn adopt_provider(
        &self,
        of: CaptureId,
        id: &str,
        mut keys: Keys,
    ) -> Result<Endpoint> {
        let config = self.config();
        let capture = self.history().capture(of)?;
        let home = config.endpoint_of_sender(&capture);
        let mut endpoint = home.endpoint;
        keys.secrets.retain(|secret| !endpoint.keys.secrets.contains(secret));
        endpoint.keys.secrets.splice(0..0, keys.secrets);
        endpoint.keys.params.extend(keys.params);
        endpoint.provider = Some(id.to_owned());
        if home.is_new {
            // The path goes on being forwarded and answered as saved.
            let Endpoint { forward, reply, public_url, .. } =
                Saved::load(&self.folders)?.settings.endpoints.swap_remove(0);
            endpoint = Endpoint { forward, reply, public_url, ..endpoint };
        }
        self.save_endpoint((!home.is_new).then_some(endpoint.name.as_str()), endpoint.clone())?;
        Ok(endpoint)
    }

    /// The public half of the target's test key for this provider. One is made if it has none.
    pub(crate) fn test_key_of_target(&self, target: &str, provider: &Provider) -> Result<String> {
        let mut changed = self.config().known_target(target)?.clone();
        if let Some(public) = test_public_key(provider, &changed.keys) {
            return Ok(public);
        }
        let (private, public) = new_key_pair(provider)?;
        // Last, so that the target's shared secret still signs for other providers.
        changed.keys.secrets.push(private);
        self.save_target(Some(&changed.name.clone()), changed)?;
        Ok(public)
    }

    fn user_provider_file(&self, id: &str) -> Option<PathBuf> {
        let has_id = |path: &PathBuf| Provider::id_of_file(path) == id.to_lowercase();
        self.folders.provider_files().into_iter().rfind(has_id)
    }
}

/// Another provider whose samples would no longer be detected, with `new` saved. A built-in one
/// counts only if they would become invalid: `new` may be the user's own file for the same sender.
fn displaced_by<'a>(new: &Provider, catalogue: &'a Catalogue) -> Option<&'a Provider> {
    let (changed, now) = (catalogue.with(new.clone()), jiff::Timestamp::now());
    let is_displaced = |other: &Provider| {
        let detects = |catalogue: &Catalogue, request: &Request| matches!(catalogue.detection(request).candidates[..], [only] if only.id == other.id);
        let is_taken = |sample: &Request| detects(catalogue, sample) && !detects(&changed, sample);
        anyhow::Ok(
            signing::signed_samples(other, now)?.iter().any(is_taken)
                && (!other.is_built_in || signing::refuses_samples(new, other, now)?),
        )
    };
    // Of the built-in ones, only those that its samples look like: to sign them all takes seconds.
    let samples = signing::signed_samples(new, now).unwrap_or_default();
    let alike = samples.iter().flat_map(|sample| catalogue.detection(sample).candidates);
    let others = catalogue.own().iter().chain(alike).unique_by(|other| &other.id);
    others.filter(|other| other.id != new.id).find(|other| {
        is_displaced(other).unwrap_or_else(|cause| {
            tracing::debug!(provider = other.id, %cause, "no samples to compare detection on");
            false
        })
    })
}

/// A private key to sign with, and the public key to give the handler.
pub fn new_key_pair(provider: &Provider) -> Result<(Secret, String)> {
    let new = signing::generate_keys(provider)?;
    Ok((new.secret, new.public.with_context(|| t!("pair-not-used", name = &provider.name))?))
}

/// The public half of the first private key among `keys` that suits this provider.
pub fn test_public_key(provider: &Provider, keys: &Keys) -> Option<String> {
    test_public_key_as(provider, keys, None)
}

/// The same in a form of the user's choice, or else in the provider's own.
pub fn test_public_key_as(
    provider: &Provider,
    keys: &Keys,
    form: Option<KeyForm>,
) -> Option<String> {
    let private = keys.secrets.iter().filter(|secret| key::is_private(provider, secret));
    private.filter_map(|secret| key::public_half_as(provider, secret, form)).next()
}

/// A provider, yet to be named, under which the request verifies with one of these secrets.
pub fn work_out_scheme(
    request: &Request,
    keys: &Keys,
    url: Option<&str>,
    cancel: &CancellationToken,
) -> Option<Outline> {
    let mut secrets = keys.secrets.iter();
    let found = secrets.find_map(|secret| diagnosis::infer(request, secret, url, cancel));
    found.map(|Inferred { scheme, event }| Outline { name: String::new(), scheme, event })
}
