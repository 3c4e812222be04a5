//! Secrets: in the system's keychain, or where there is none, in a file that only its owner can read.
//! That file also lists what is in the keychain, so the keychain is opened only when it holds something.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::document::Document;
use super::{Folders, Owner, Unread, keychain};
use crate::files::parse_toml;
use crate::model::{Keys, Secret};
use crate::t;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SecretPlace {
    Keychain,
    File(PathBuf),
}

impl SecretPlace {
    /// Where a secret saved now would go. The first call asks the system.
    pub fn find(folders: &Folders) -> Self {
        if !folders.self_contained && keychain::is_available() {
            Self::Keychain
        } else {
            Self::File(folders.secrets())
        }
    }
}

impl fmt::Display for SecretPlace {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&match self {
            Self::Keychain => t!("secrets-in-keychain"),
            Self::File(path) => t!("secrets-in-file", path = path.display().to_string()),
        })
    }
}

/// All that one endpoint or target keeps secret.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Secrets {
    pub keys: Keys,
    pub headers: Vec<(String, Secret)>,
    /// A target's keys for single endpoints.
    pub endpoints: BTreeMap<String, Keys>,
}

impl From<Keys> for Secrets {
    fn from(keys: Keys) -> Self {
        Self { keys, ..Self::default() }
    }
}

/// [`Secrets`] as they are written. Only this module can turn a secret into text to be stored.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    secrets: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    params: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    headers: Vec<(String, String)>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    endpoints: BTreeMap<String, Written>,
}

impl From<&Secrets> for Written {
    fn from(Secrets { keys, headers, endpoints }: &Secrets) -> Self {
        let written = |(name, keys): (&String, &Keys)| {
            (name.clone(), Self::from(&Secrets::from(keys.clone())))
        };
        let named = |name: &String, value: &Secret| (name.clone(), value.expose().to_owned());
        Self {
            secrets: keys.secrets.iter().map(|secret| secret.expose().to_owned()).collect(),
            endpoints: endpoints.iter().map(written).collect(),
            params: keys.params.iter().map(|(name, value)| named(name, value)).collect(),
            headers: headers.iter().map(|(name, value)| named(name, value)).collect(),
        }
    }
}

impl From<&Written> for Secrets {
    fn from(Written { secrets, params, headers, endpoints }: &Written) -> Self {
        let read = |(name, keys): (&String, &Written)| (name.clone(), Self::from(keys).keys);
        let named = |name: &String, value: &String| (name.clone(), Secret::new(value));
        let params = params.iter().map(|(name, value)| named(name, value)).collect();
        Self {
            endpoints: endpoints.iter().map(read).collect(),
            keys: Keys { secrets: secrets.iter().map(Secret::new).collect(), params },
            headers: headers.iter().map(|(name, value)| named(name, value)).collect(),
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Entries {
    /// Owners with one entry that bears their own name, as 0.1.0 saved them.
    in_keychain: BTreeSet<String>,
    /// Entries to delete from the keychain, unless an owner has them.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    discarded: BTreeSet<String>,
    /// By owner, the entries whose texts make up its secrets.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    keychain: BTreeMap<String, Vec<String>>,
    here: BTreeMap<String, Written>,
}

impl Entries {
    fn of(&self, key: &str) -> Option<Vec<String>> {
        let own_name = || self.in_keychain.get(key).map(|name| vec![name.clone()]);
        self.keychain.get(key).cloned().or_else(own_name)
    }
}

pub(super) struct Vault {
    document: Document,
    on_disk: Entries,
    entries: Entries,
}

impl Vault {
    pub fn load(folders: &Folders, was_there: bool) -> Result<Self> {
        let document = Document::read(folders.secrets(), was_there)?;
        // The parser's own message may quote a secret.
        let entries: Entries = parse_toml(document.text())
            .map_err(|error| document.unusable(t!("secrets-line", line = error.line)))?;
        Ok(Self { document, on_disk: entries.clone(), entries })
    }

    /// Writes the file, if anything has changed.
    pub fn save(&mut self) -> Result<()> {
        self.document.save(&self.on_disk, &self.entries, "in_keychain = []\n")?;
        self.on_disk = self.entries.clone();
        Ok(())
    }

    pub fn owners(&self) -> Vec<Owner> {
        let Entries { in_keychain, keychain, here, .. } = &self.entries;
        let keys = in_keychain.iter().chain(keychain.keys()).chain(here.keys());
        keys.filter_map(|key| Owner::parse(key)).collect()
    }

    pub fn has(&self, owner: &Owner) -> bool {
        self.is_in_keychain(owner) || self.entries.here.contains_key(&owner.to_string())
    }

    pub fn is_in_keychain(&self, owner: &Owner) -> bool {
        self.entries.of(&owner.to_string()).is_some()
    }

    pub fn get(&self, owner: &Owner) -> Result<Secrets, Unread> {
        let key = owner.to_string();
        let Some(names) = self.entries.of(&key) else {
            return Ok(self.entries.here.get(&key).map(Secrets::from).unwrap_or_default());
        };
        let parts: Vec<_> = names.iter().map(|name| keychain::read(name)).try_collect()?;
        // The parser's own message may quote a secret.
        let written = serde_json::from_str::<Written>(&parts.iter().map(Secret::expose).join(""));
        Ok(Secrets::from(&written.map_err(|_| Unread::Lost)?))
    }

    /// The owner's former secrets count until the next [`Self::save`].
    pub fn set(&mut self, owner: &Owner, secrets: &Secrets, place: &SecretPlace) -> Result<()> {
        let (key, written) = (owner.to_string(), Written::from(secrets));
        if *place != SecretPlace::Keychain {
            self.remove(owner);
            self.entries.here.insert(key, written);
            return Ok(());
        }
        let text = serde_json::to_string(&written)?;
        let parts = keychain::split(&key, &text);
        let names = parts.iter().map(|(name, _)| name.clone()).collect_vec();
        // Listed first, so that what a crash leaves in the keychain is deleted later.
        self.entries.discarded.extend(names.clone());
        self.save()?;
        parts.iter().try_for_each(|(name, part)| keychain::write(name, part))?;
        self.remove(owner);
        self.entries.keychain.insert(key, names);
        Ok(())
    }

    /// Gives `new` the secrets of `old`, in the same place. They need not be readable.
    pub fn copy(&mut self, old: &Owner, new: &Owner) {
        let old = old.to_string();
        if let Some(names) = self.entries.of(&old) {
            self.remove(new);
            self.entries.keychain.insert(new.to_string(), names);
        } else if let Some(written) = self.entries.here.get(&old).cloned() {
            self.entries.here.insert(new.to_string(), written);
        }
    }

    /// Its entries stay in the keychain until [`Self::delete_discarded`].
    pub fn remove(&mut self, owner: &Owner) {
        let (key, entries) = (owner.to_string(), &mut self.entries);
        let names = entries.of(&key).unwrap_or_default();
        entries.discarded.extend(names);
        entries.in_keychain.remove(&key);
        entries.keychain.remove(&key);
        entries.here.remove(&key);
    }

    /// Call it after [`Self::save`]. What cannot be deleted now stays listed for the next call.
    /// Entries that are not `ours` are only forgotten.
    pub fn delete_discarded(&mut self, ours: bool) -> Result<()> {
        let Entries { in_keychain, keychain, discarded, .. } = &mut self.entries;
        for name in in_keychain.iter().chain(keychain.values().flatten()) {
            discarded.remove(name);
        }
        while let Some(name) = discarded.first() {
            if ours && let Err(cause) = keychain::delete(name) {
                tracing::warn!(%cause, "old secrets stay in the keychain until the next save");
                break;
            }
            discarded.pop_first();
        }
        self.save()
    }

    pub fn has_discarded(&self) -> bool {
        !self.entries.discarded.is_empty()
    }
}
