//! The settings with their secrets: reading both files as one, and changing them together.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use super::document::Document;
use super::known::Known;
use super::vault::{Secrets, Vault};
use super::{Folders, Owner, Preferences, SecretPlace, SecretsUnread, Settings, Stamp, Unread};
use crate::body::fingerprint;
use crate::model::{DEFAULT_ENDPOINT, Target};
use crate::t;

/// How long files edited by hand must rest before they count. Half a file can be valid TOML.
const REST: Duration = Duration::from_millis(200);

/// The files' stamp, or `None` while an editor is writing them. It may wait for a moment to see.
pub fn settled_stamp(folders: &Folders) -> Option<Stamp> {
    let stamp = folders.stamp();
    if Known::load(folders).stamp.is_none_or(|known| known == stamp.hash()) {
        return Some(stamp);
    }
    std::thread::sleep(REST);
    (folders.stamp() == stamp).then_some(stamp)
}

pub struct Saved {
    pub settings: Settings,
    /// Owners that have secrets, though `settings` shows none.
    pub unread: BTreeMap<Owner, Unread>,
    folders: Folders,
    document: Document,
    vault: Vault,
    known: Known,
    /// Renamed by hand: the former name, under which the secrets still lie, and the present one.
    renames: Vec<(Owner, Owner)>,
    /// Secrets whose owner is gone, each with a newcomer that has none and may be that owner.
    doubts: Vec<(Owner, Owner)>,
    /// Targets whose keys still lie under the former name of an endpoint.
    outdated: Vec<Target>,
}

impl Saved {
    /// The defaults on a first run. Nothing is written.
    pub fn load(folders: &Folders) -> Result<Self> {
        Self::load_except(folders, |_| None)
    }

    /// The keychain is not asked for the secrets of an owner for which `skip` gives a reason.
    pub(crate) fn load_except(
        folders: &Folders,
        skip: impl Fn(&Owner) -> Option<Unread>,
    ) -> Result<Self> {
        let known = Known::load(folders);
        let (document, settings) = read_settings(folders, &known)?;
        let mut saved = Self {
            settings,
            unread: BTreeMap::new(),
            folders: folders.clone(),
            document,
            vault: Vault::load(folders, known.has_secrets)?,
            known,
            renames: Vec::new(),
            doubts: Vec::new(),
            outdated: Vec::new(),
        };
        saved.find_renames();
        let mut secrets = |owner: Owner| {
            let rename = saved.renames.iter().find(|(_, new)| *new == owner);
            let filed = rename.map_or(&owner, |(old, _)| old);
            let skipped = skip(&owner).filter(|_| saved.vault.is_in_keychain(filed));
            let read = skipped.map_or_else(|| saved.vault.get(filed), Err);
            read.unwrap_or_else(|cause| {
                saved.unread.insert(owner, cause);
                Secrets::default()
            })
        };
        for endpoint in &mut saved.settings.endpoints {
            endpoint.keys = secrets(Owner::Endpoint(endpoint.name.clone())).keys;
        }
        for target in &mut saved.settings.targets {
            let Secrets { keys, headers, endpoints } = secrets(Owner::Target(target.name.clone()));
            target.keys = keys;
            target.headers = headers;
            target.endpoint_keys = endpoints;
        }
        saved.follow_renamed_endpoints();
        Ok(saved)
    }

    /// What names no endpoint is left as it is, for [`Self::warnings`].
    fn follow_renamed_endpoints(&mut self) {
        let Settings { endpoints, targets, .. } = &mut self.settings;
        let named = |name: &str| {
            endpoints.iter().find(|endpoint| endpoint.name.to_lowercase() == name.to_lowercase())
        };
        for target in targets {
            let before = target.endpoint_keys.clone();
            target.follow_endpoints(|name| {
                let endpoint = named(name).or_else(|| named(self.known.renamed.get(name)?));
                Some(endpoint.map_or(name, |endpoint| &endpoint.name).to_owned())
            });
            if target.endpoint_keys != before {
                self.outdated.push(target.clone());
            }
        }
    }

    /// Those of the last usable settings, so that a stand-in answers where senders expect it.
    pub(crate) fn last_preferences(folders: &Folders) -> Preferences {
        Known::load(folders).preferences
    }

    /// The present names of renamed endpoints, by their former ones.
    pub(crate) fn renamed_endpoints(&self) -> BTreeMap<String, String> {
        self.known.renamed.clone()
    }

    /// A sentence for each secret that may have been left behind by a rename, and for what a
    /// target keeps for an endpoint that is not there.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let warn = |(old, new): &(Owner, Owner)| {
            t!("secret-left-behind", old = old.name(), new = new.name())
        };
        let strays = self.settings.targets.iter().flat_map(|target| {
            let unknown = target.served().filter(|name| !self.settings.has_endpoint(name));
            unknown.map(|name| t!("route-stray", target = &target.name, endpoint = name))
        });
        self.doubts.iter().map(warn).chain(strays).collect()
    }

    /// Moves secrets after their renamed owners, and notes the files as usable. Hold [`Folders::lock`].
    pub fn accept(&mut self, stamp: &Stamp) -> Result<()> {
        let had_renames = !(self.renames.is_empty() && self.outdated.is_empty());
        self.move_secrets()?;
        self.note(&if had_renames { self.folders.stamp() } else { stamp.clone() })
    }

    /// Saves one edit of [`Self::settings`], and gives what the user must be told of it. Unread
    /// secrets are given up only with their owner, or if that is `forgotten`. Hold [`Folders::lock`].
    pub fn replace(mut self, mut new: Settings, forgotten: Option<&Owner>) -> Result<Vec<String>> {
        new.check()?;
        self.move_secrets()?;
        for (old, new) in self.settings.endpoints.iter().zip(&new.endpoints) {
            if old.name != new.name && !self.settings.has_endpoint(&new.name) {
                self.known.note_rename(&old.name, &new.name);
            }
        }
        self.pass_on_routes(&mut new);
        let (before, after) = (secrets_of(&self.settings), secrets_of(&new));
        let given_up = self.pass_on_unread(&new, &after, forgotten)?;
        // Secrets are added first and removed last, so a failure in between loses none.
        let mut both = after.clone();
        for (owner, secrets) in &mut both {
            let old = before.get(owner).map(|old| old.endpoints.clone()).unwrap_or_default();
            secrets.endpoints = old.into_iter().chain(secrets.endpoints.clone()).collect();
        }
        let mut filed = self.change_secrets(&before, &both)?;
        // The file may still call an endpoint by its former name.
        let written = Settings::parse(self.document.text())?;
        self.document.save(&written, &new, &Settings::first_line())?;
        for owner in before.keys().chain(&given_up).filter(|owner| !after.contains_key(owner)) {
            self.vault.remove(owner);
        }
        filed.extend(self.change_secrets(&both, &after)?);

        self.settings = new;
        self.doubts.clear();
        // The change is made, whether or not it can be tidied up and noted.
        // A folder of its own writes no entries, so those that it lists are its original's.
        let tidied = self.vault.delete_discarded(!self.folders.self_contained);
        if let Err(cause) = tidied.and(self.note(&self.folders.stamp())) {
            tracing::warn!("{cause:#}");
        }
        let mut notices = Vec::new();
        // Whoever names a data folder has asked for the file.
        if !self.folders.self_contained && !filed.is_empty() {
            let owners = filed.iter().unique().map(Owner::phrase).join(", ");
            let path = self.folders.secrets().display().to_string();
            notices.push(t!("secrets-filed", owners = owners, path = path));
        }
        if self.vault.has_discarded() {
            notices.push(t!("keychain-not-deleted"));
        }
        Ok(notices)
    }

    /// Unread secrets follow a renamed owner, and nothing is added to them, which would replace
    /// them all. Gives the names under which they are to be kept no longer.
    fn pass_on_unread(
        &mut self,
        new: &Settings,
        after: &BTreeMap<Owner, Secrets>,
        forgotten: Option<&Owner>,
    ) -> Result<Vec<Owner>> {
        let mut given_up = Vec::new();
        let frees_a_name = self.settings.endpoints.iter().any(|old| !new.has_endpoint(&old.name));
        for (owner, cause) in &self.unread {
            let heir = heir(owner, &self.settings, new).filter(|_| Some(owner) != forgotten);
            // A target may have keys under that name, which the next to bear it would get.
            let may_stray = frees_a_name && owner.endpoint().is_none();
            if heir.as_ref().is_some_and(|heir| may_stray || after.contains_key(heir)) {
                bail!(SecretsUnread { owners: vec![owner.clone()], cause: cause.clone() });
            }
            if heir.as_ref() != Some(owner) {
                heir.iter().for_each(|heir| self.vault.copy(owner, heir));
                given_up.push(owner.clone());
            }
        }
        Ok(given_up)
    }

    /// A target's paths and keys follow a renamed endpoint, go with a removed one, and never pass
    /// to a new one.
    fn pass_on_routes(&self, new: &mut Settings) {
        let Settings { endpoints, targets, .. } = new;
        let kept = |name: &str| endpoints.iter().find(|endpoint| endpoint.name == name);
        let is_rename = |name: &&String| !self.settings.has_endpoint(name);
        for target in targets {
            target.follow_endpoints(|name| {
                let renamed = || kept(self.known.renamed.get(name).filter(is_rename)?);
                let endpoint = kept(name).or_else(renamed)?;
                self.settings.has_endpoint(name).then(|| endpoint.name.clone())
            });
        }
    }

    /// Gives the owners whose secrets went to the file.
    fn change_secrets(
        &mut self,
        before: &BTreeMap<Owner, Secrets>,
        after: &BTreeMap<Owner, Secrets>,
    ) -> Result<Vec<Owner>> {
        let mut filed = Vec::new();
        for (owner, secrets) in after {
            if before.get(owner) != Some(secrets) {
                let place = SecretPlace::find(&self.folders);
                self.vault.set(owner, secrets, &place)?;
                filed.extend((place != SecretPlace::Keychain).then(|| owner.clone()));
            }
        }
        self.vault.save()?;
        Ok(filed)
    }

    /// Lets the next reading start afresh in place of each file that cannot be read, and of the
    /// settings if `settings_too`. Gives the paths under which the old files are kept.
    pub(crate) fn set_aside(folders: &Folders, settings_too: bool) -> Result<Vec<PathBuf>> {
        let mut known = Known::load(folders);
        let mut files = Vec::new();
        if settings_too || read_settings(folders, &known).is_err() {
            known.has_settings = false;
            files.push(folders.settings());
        }
        if Vault::load(folders, known.has_secrets).is_err() {
            known.has_secrets = false;
            files.push(folders.secrets());
        }
        let ending = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S%.3f.toml").to_string();
        let rename = |file: &PathBuf| {
            let kept = file.with_extension(&ending);
            std::fs::rename(file, &kept).with_context(|| file.display().to_string())?;
            anyhow::Ok(kept)
        };
        let kept = files.iter().filter(|file| file.exists()).map(rename).try_collect()?;
        known.save(folders)?;
        Ok(kept)
    }

    /// An owner is renamed if its name differs only in case, or its path or URL is the same.
    fn find_renames(&mut self) {
        let present = places(&self.settings);
        let known = self.known.places.iter().map(|(owner, _)| owner.clone());
        let with_secrets = self.vault.owners().into_iter().filter(|owner| !is_default(owner));
        let mut gone = known.chain(with_secrets).unique().collect_vec();
        gone.retain(|owner| present.iter().all(|(present, _)| present != owner));
        let mut unmatched = Vec::new();
        for (new, place) in present {
            if is_default(&new) || self.known.place_of(&new).is_some() || self.vault.has(&new) {
                continue;
            }
            let has_its_name = |old: &Owner| old.name().to_lowercase() == new.name().to_lowercase();
            let has_its_place = |old: &Owner| self.known.place_of(old) == Some(place);
            // The default endpoint exists without its entry too, so it keeps its secrets.
            let alike = || gone.iter().filter(|old| old.is_same_kind(&new) && !is_default(old));
            let by_name = alike().find(|old| has_its_name(old));
            let by_place = alike().filter(|old| has_its_place(old)).exactly_one().ok();
            let Some(old) = by_name.or(by_place).cloned() else {
                unmatched.push(new);
                continue;
            };
            gone.retain(|other| *other != old);
            if let Owner::Endpoint(name) = &old {
                self.known.note_rename(name, new.name());
            }
            self.renames.push((old, new));
        }
        for new in unmatched {
            let left = gone.iter().find(|old| old.is_same_kind(&new) && self.vault.has(old));
            self.doubts.extend(left.map(|old| (old.clone(), new)));
        }
    }

    /// Each secret stays in the keychain or the file, wherever it is.
    fn move_secrets(&mut self) -> Result<()> {
        for (old, new) in std::mem::take(&mut self.renames) {
            self.vault.copy(&old, &new);
            self.vault.remove(&old);
        }
        for (owner, secrets) in std::mem::take(&mut self.outdated).iter().map(secrets_of_target) {
            let place = if self.vault.is_in_keychain(&owner) {
                SecretPlace::Keychain
            } else {
                SecretPlace::File(self.folders.secrets())
            };
            self.vault.set(&owner, &secrets, &place)?;
        }
        self.vault.save()
    }

    fn note(&self, stamp: &Stamp) -> Result<()> {
        let mut present = places(&self.settings);
        let left_behind = self.known.places.iter().filter(|(owner, _)| {
            self.vault.has(owner) && present.iter().all(|(present, _)| present != owner)
        });
        let left_behind = left_behind.cloned().collect_vec();
        // A doubtful newcomer stays unknown, so that the warning lasts until the next save.
        present.retain(|(owner, _)| self.doubts.iter().all(|(_, new)| new != owner));
        let mut known = Known {
            has_settings: self.document.exists(),
            has_secrets: !self.vault.owners().is_empty(),
            preferences: self.settings.preferences.clone(),
            stamp: Some(stamp.hash()),
            places: [present, left_behind].concat(),
            renamed: self.known.renamed.clone(),
        };
        let has = |name: &str| self.settings.has_endpoint(name);
        known.renamed.retain(|old, new| has(new) && !has(old));
        let noted = Known::load(&self.folders);
        let is_first_run = !known.has_settings && !known.has_secrets && noted.stamp.is_none();
        if is_first_run || known == noted {
            return Ok(());
        }
        known.save(&self.folders)
    }
}

fn read_settings(folders: &Folders, known: &Known) -> Result<(Document, Settings)> {
    let document = Document::read(folders.settings(), known.has_settings)?;
    let settings = Settings::parse(document.text()).map_err(|cause| document.unusable(cause))?;
    Ok((document, settings))
}

fn is_default(owner: &Owner) -> bool {
    matches!(owner, Owner::Endpoint(name) if name == DEFAULT_ENDPOINT)
}

/// What one edit has made of `owner`. A renamed one keeps its position.
fn heir(owner: &Owner, before: &Settings, after: &Settings) -> Option<Owner> {
    let [before, after] = [before, after].map(|Settings { endpoints, targets, .. }| {
        let endpoints = endpoints.iter().map(|endpoint| Owner::Endpoint(endpoint.name.clone()));
        let all = endpoints.chain(targets.iter().map(|target| Owner::Target(target.name.clone())));
        all.filter(|other| other.is_same_kind(owner)).collect_vec()
    });
    if after.contains(owner) {
        return Some(owner.clone());
    }
    let position = before.iter().position(|old| old == owner)?;
    after.get(position).filter(|new| !before.contains(new)).cloned()
}

/// Each owner in the file, with a hash of its path or URL. A URL may hold a token.
fn places(settings: &Settings) -> Vec<(Owner, i64)> {
    let hash = |place: &str| fingerprint(&[place.trim_end_matches('/').as_bytes()]);
    let endpoints = settings
        .endpoints
        .iter()
        .filter(|endpoint| settings.lists_default || !endpoint.is_default());
    let endpoints =
        endpoints.map(|endpoint| (Owner::Endpoint(endpoint.name.clone()), hash(&endpoint.path)));
    let targets = settings.targets.iter();
    let targets = targets.map(|target| (Owner::Target(target.name.clone()), hash(&target.url)));
    endpoints.chain(targets).collect()
}

fn secrets_of_target(target: &Target) -> (Owner, Secrets) {
    let Target { name, keys, headers, endpoint_keys, .. } = target.clone();
    (Owner::Target(name), Secrets { keys, headers, endpoints: endpoint_keys })
}

fn secrets_of(settings: &Settings) -> BTreeMap<Owner, Secrets> {
    let endpoints = settings.endpoints.iter().map(|endpoint| {
        (Owner::Endpoint(endpoint.name.clone()), Secrets::from(endpoint.keys.clone()))
    });
    let targets = settings.targets.iter().map(secrets_of_target);
    endpoints.chain(targets).filter(|(_, secrets)| *secrets != Secrets::default()).collect()
}
