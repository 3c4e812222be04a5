//! Reading the configuration from disk. What cannot be used never gives way to defaults: a running
//! process keeps its last good configuration, and a starting one gets a stand-in that receives nothing.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};

use crate::body::fingerprint;
use crate::config::{Folders, Owner, Saved, Settings, Stamp, Unread, settled_stamp};
use crate::engine::{Config, Overrides, log};
use crate::model::{Address, Endpoint, Forward};
use crate::provider::{Catalogue, Provider};
use crate::redact::{self, Redactor};
use crate::{files, t};

/// How often a starting process looks whether an editor has finished, before it reads what is there.
const LOOKS: usize = 10;
/// In place of the hash of an endpoint whose secrets are unread, so that any outcome is a change.
const UNREAD: i64 = 1;

impl Config {
    /// Waits for an editor or another process that is writing the files.
    pub(crate) fn load(
        folders: &Folders,
        overrides: &Overrides,
        previous: Option<&Self>,
    ) -> Result<Self> {
        let stamp = Self::await_editor(folders);
        let lock = folders.lock_if_possible();
        Self::read(folders, overrides, previous, lock.is_some() && stamp == folders.stamp())
    }

    pub(super) fn await_editor(folders: &Folders) -> Stamp {
        (0..LOOKS).find_map(|_| settled_stamp(folders)).unwrap_or_else(|| folders.stamp())
    }

    /// With `may_write`, which takes [`Folders::lock`], usable files are noted as such.
    pub(super) fn read(
        folders: &Folders,
        overrides: &Overrides,
        previous: Option<&Self>,
        may_write: bool,
    ) -> Result<Self> {
        let stamp = folders.stamp();
        let saved =
            Saved::load_except(folders, |_| overrides.skips_keychain.then_some(Unread::NotAsked));
        let provider_files = files::read_toml_folder(&folders.providers());
        if let Some(previous) = previous
            && folders.stamp() != stamp
        {
            // An editor began while we read. The old stamp brings the next reading about.
            return Ok(previous.clone());
        }
        let mut config = Self::from_files(saved.as_ref().ok(), provider_files, previous, stamp);
        let problem = match saved {
            Err(cause) => {
                config.preferences = Saved::last_preferences(folders);
                Some(cause.to_string())
            }
            Ok(mut saved) => {
                let problem = config.check_names(folders).err();
                if problem.is_none()
                    && may_write
                    && let Err(cause) = saved.accept(&config.stamp)
                {
                    tracing::warn!("cannot note the settings as usable: {cause:#}");
                }
                config.is_repairable = problem.is_some();
                problem.map(|problem| problem.to_string())
            }
        };
        config.is_stand_in = problem.is_some();
        config.problem = problem;

        let applied = overrides.apply(&mut config);
        log::hide(config.secrets().into_iter().chain(redact::secrets_of(&overrides.keys)));
        let has_good_ones = previous.is_some_and(|previous| !previous.is_stand_in);
        let cause = match (config.problem.clone(), applied) {
            (Some(problem), _) if has_good_ones => anyhow!(t!("settings-kept", problem = problem)),
            (Some(problem), Err(_)) => anyhow!(problem),
            (None, Err(cause)) => cause,
            (problem, Ok(())) => {
                config.problem = problem.map(|problem| t!("settings-stand-in", problem = problem));
                return Ok(Self { redactor: Redactor::new(config.secrets()).into(), ..config });
            }
        };
        let Some(previous) = previous else { return Err(cause) };
        tracing::debug!("keeping the last usable settings");
        Ok(Self {
            problem: Some(cause.to_string()),
            is_repairable: config.is_repairable,
            stamp: config.stamp,
            ..previous.clone()
        })
    }

    fn from_files(
        saved: Option<&Saved>,
        provider_files: Vec<(String, String)>,
        previous: Option<&Self>,
        stamp: Stamp,
    ) -> Self {
        let catalogue = match previous {
            Some(previous) if *previous.provider_files == *provider_files => {
                previous.catalogue.clone()
            }
            _ => Arc::new(Catalogue::load(provider_files.clone())),
        };
        let Settings { preferences, endpoints, targets, .. } =
            saved.map(|saved| saved.settings.clone()).unwrap_or_default();
        let hash = |endpoint| judging_hash(endpoint, &catalogue, &provider_files);
        let unread = saved.map(|saved| saved.unread.clone()).unwrap_or_default();
        let waiting = unread.keys().filter_map(Owner::endpoint).map(|name| (name.into(), UNREAD));
        Self {
            judging: endpoints.iter().filter_map(hash).chain(waiting).collect(),
            unread,
            saved_default_keys: endpoints[0].keys.clone(),
            renamed: saved.map(Saved::renamed_endpoints).unwrap_or_default(),
            warnings: saved.map(Saved::warnings).unwrap_or_default(),
            preferences,
            endpoints,
            targets,
            catalogue,
            provider_files: provider_files.into(),
            stamp,
            redactor: Arc::default(),
            problem: None,
            is_stand_in: false,
            is_repairable: false,
            chosen: false,
            named: None,
            ca_file: None,
        }
    }

    /// Whether every provider and target that an endpoint names can be used.
    fn check_names(&self, folders: &Folders) -> Result<()> {
        for endpoint in &self.endpoints {
            let provider = endpoint.provider.iter().map(|id| self.check_provider(id));
            let forward = endpoint.forward.iter().map(|forward| self.check_place(forward));
            if let Some(cause) = provider.chain(forward).find_map(Result::err) {
                bail!(t!(
                    "settings-endpoint-unusable",
                    path = folders.settings().display().to_string(),
                    endpoint = &endpoint.name,
                    cause = cause.to_string()
                ));
            }
        }
        Ok(())
    }

    /// A broken file of the user's does not give way to the built-in provider that it replaces.
    pub(super) fn check_provider(&self, id: &str) -> Result<()> {
        let mut problems = self.catalogue.problems().iter();
        if let Some(problem) =
            problems.find(|problem| Provider::id_of_file(problem.file.as_ref()) == id)
        {
            bail!(problem.clone());
        }
        self.known_provider(id).map(drop)
    }

    pub(super) fn check_place(&self, forward: &Forward) -> Result<()> {
        let to = forward.to.trim();
        if self.target(to).is_none() {
            ensure!(to.contains("://"), t!("target-unknown", name = to));
            to.parse::<Address>()?;
        }
        Ok(())
    }
}

/// `None` for a default endpoint with nothing set, as a new history needs no recheck.
fn judging_hash(
    endpoint: &Endpoint,
    catalogue: &Catalogue,
    files: &[(String, String)],
) -> Option<(String, i64)> {
    let provider = endpoint.provider.as_ref().and_then(|id| catalogue.get(id));
    let mut parts = Vec::from_iter(endpoint.judging_parts().map(str::as_bytes));
    if !provider.is_some_and(|provider| provider.is_built_in) {
        parts.extend(files.iter().map(|(_, text)| text.as_bytes()));
    }
    parts.iter().any(|part| !part.is_empty()).then(|| (endpoint.name.clone(), fingerprint(&parts)))
}
