//! Secrets: in the system's keychain, or where there is none, in a file that only its owner can read.
//! That file also lists what is in the keychain, so the keychain is opened only when it holds something.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};

use super::Folders;
use super::document::Document;
use crate::files::parse_toml;
use crate::model::{Keys, Secret};
use crate::t;

const SERVICE: &str = "Hookloupe";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Owner {
    Endpoint(String),
    Target(String),
}

impl Owner {
    /// The reverse of its `Display`.
    fn parse(key: &str) -> Option<Self> {
        let endpoint = key.strip_prefix("endpoint/").map(|name| Self::Endpoint(name.into()));
        endpoint.or_else(|| key.strip_prefix("target/").map(|name| Self::Target(name.into())))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Endpoint(name) | Self::Target(name) => name,
        }
    }

    pub fn is_same_kind(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }
}

impl fmt::Display for Owner {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Endpoint(name) => write!(out, "endpoint/{name}"),
            Self::Target(name) => write!(out, "target/{name}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SecretPlace {
    Keychain,
    File(PathBuf),
}

impl SecretPlace {
    /// Where a secret saved now would go. The first call asks the system.
    pub fn find(folders: &Folders) -> Self {
        if !folders.self_contained && keyring::Entry::store_status().is_ok() {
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
    in_keychain: BTreeSet<String>,
    here: BTreeMap<String, Written>,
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
        let keys = self.entries.in_keychain.iter().chain(self.entries.here.keys());
        keys.filter_map(|key| Owner::parse(key)).collect()
    }

    pub fn has(&self, owner: &Owner) -> bool {
        let key = owner.to_string();
        self.entries.in_keychain.contains(&key) || self.entries.here.contains_key(&key)
    }

    pub fn get(&self, owner: &Owner) -> Result<Secrets> {
        let key = owner.to_string();
        if !self.entries.in_keychain.contains(&key) {
            return Ok(self.entries.here.get(&key).map(Secrets::from).unwrap_or_default());
        }
        let bytes = match keyring::Entry::new(SERVICE, &key).and_then(|entry| entry.get_secret()) {
            Err(keyring::Error::NoEntry) => return Ok(Secrets::default()),
            read => read.map_err(keychain_error)?,
        };
        // The parser's own message may quote a secret.
        let written = serde_json::from_slice::<Written>(&bytes).ok();
        Ok(Secrets::from(&written.with_context(|| t!("secrets-keychain-entry", owner = key))?))
    }

    pub fn set(&mut self, owner: &Owner, secrets: &Secrets, place: &SecretPlace) -> Result<()> {
        let key = owner.to_string();
        if *place == SecretPlace::Keychain {
            let bytes = serde_json::to_vec(&Written::from(secrets))?;
            let entry = keyring::Entry::new(SERVICE, &key);
            entry.and_then(|entry| entry.set_secret(&bytes)).map_err(keychain_error)?;
            self.entries.here.remove(&key);
            self.entries.in_keychain.insert(key);
        } else {
            self.remove(owner)?;
            self.entries.here.insert(key, secrets.into());
        }
        Ok(())
    }

    /// Gives `new` the secrets of `old`, in the same place.
    pub fn copy(&mut self, old: &Owner, new: &Owner) -> Result<()> {
        if self.entries.in_keychain.contains(&old.to_string()) {
            self.set(new, &self.get(old)?, &SecretPlace::Keychain)?;
        } else if let Some(written) = self.entries.here.get(&old.to_string()).cloned() {
            self.entries.here.insert(new.to_string(), written);
        }
        Ok(())
    }

    pub fn remove(&mut self, owner: &Owner) -> Result<()> {
        let key = owner.to_string();
        self.entries.here.remove(&key);
        if !self.entries.in_keychain.remove(&key) {
            return Ok(());
        }
        // On Windows the keychain ignores case, so a name that differs only in that is the same entry.
        let is_shared = |other: &String| other.to_lowercase() == key.to_lowercase();
        if self.entries.in_keychain.iter().any(is_shared) && cfg!(windows) {
            return Ok(());
        }
        match keyring::Entry::new(SERVICE, &key).and_then(|entry| entry.delete_credential()) {
            Ok(()) | Err(keyring::Error::NoEntry) => Ok(()),
            Err(cause) => Err(keychain_error(cause)),
        }
    }
}

fn keychain_error(cause: keyring::Error) -> anyhow::Error {
    anyhow!(t!("secrets-keychain", cause = cause.to_string()))
}
