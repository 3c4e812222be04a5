//! Secrets: in the system's keychain, or where there is none, in a file that only its owner can read.
//! That file also lists what is in the keychain, so the keychain is opened only when it holds something.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};

use super::folders::{Folders, read_text, write_privately};
use super::settings::line_of;
use crate::model::{Keys, Secret};
use crate::t;

const SERVICE: &str = "Hookloupe";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner<'a> {
    Endpoint(&'a str),
    Target(&'a str),
}

impl fmt::Display for Owner<'_> {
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
pub struct Secrets {
    pub keys: Keys,
    pub headers: Vec<(String, Secret)>,
}

/// [`Secrets`] as they are written. Only this module can turn a secret into text to be stored.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    secrets: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    params: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    headers: Vec<(String, String)>,
}

impl From<&Secrets> for Written {
    fn from(Secrets { keys, headers }: &Secrets) -> Self {
        let named = |name: &String, value: &Secret| (name.clone(), value.expose().to_owned());
        Self {
            secrets: keys.secrets.iter().map(|secret| secret.expose().to_owned()).collect(),
            params: keys.params.iter().map(|(name, value)| named(name, value)).collect(),
            headers: headers.iter().map(|(name, value)| named(name, value)).collect(),
        }
    }
}

impl From<&Written> for Secrets {
    fn from(Written { secrets, params, headers }: &Written) -> Self {
        let named = |name: &String, value: &String| (name.clone(), Secret::new(value));
        let params = params.iter().map(|(name, value)| named(name, value)).collect();
        Self {
            keys: Keys { secrets: secrets.iter().map(Secret::new).collect(), params },
            headers: headers.iter().map(|(name, value)| named(name, value)).collect(),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Vault {
    in_keychain: BTreeSet<String>,
    here: BTreeMap<String, Written>,
}

impl Vault {
    pub fn load(folders: &Folders) -> Result<Self> {
        let path = folders.secrets();
        let unreadable = |cause: String| {
            anyhow!(t!("settings-unreadable", path = path.display().to_string(), cause = cause))
        };
        let text =
            read_text(&path).map_err(|cause| unreadable(cause.to_string()))?.unwrap_or_default();
        // The parser's own message may quote a secret.
        toml::from_str(&text)
            .map_err(|error| unreadable(t!("secrets-line", line = line_of(&text, &error))))
    }

    pub fn save(&self, folders: &Folders) -> Result<()> {
        write_privately(&folders.secrets(), &toml::to_string(self)?)
    }

    pub fn get(&self, owner: Owner) -> Result<Secrets> {
        let owner = owner.to_string();
        if !self.in_keychain.contains(&owner) {
            return Ok(self.here.get(&owner).map(Secrets::from).unwrap_or_default());
        }
        match keyring::Entry::new(SERVICE, &owner).and_then(|entry| entry.get_secret()) {
            Err(keyring::Error::NoEntry) => Ok(Secrets::default()),
            Err(cause) => Err(keychain_error(cause)),
            Ok(bytes) => Ok((&serde_json::from_slice::<Written>(&bytes)
                .ok()
                .with_context(|| t!("secrets-keychain-entry", owner = owner))?)
                .into()),
        }
    }

    /// Empty `secrets` remove the owner's.
    pub fn set(&mut self, owner: Owner, secrets: &Secrets, place: &SecretPlace) -> Result<()> {
        let owner = owner.to_string();
        let entry = || keyring::Entry::new(SERVICE, &owner);
        let any = *secrets != Secrets::default();
        self.here.remove(&owner);
        if any && *place == SecretPlace::Keychain {
            let bytes = serde_json::to_vec(&Written::from(secrets))?;
            entry().and_then(|entry| entry.set_secret(&bytes)).map_err(keychain_error)?;
            self.in_keychain.insert(owner);
            return Ok(());
        }
        if self.in_keychain.remove(&owner) {
            match entry().and_then(|entry| entry.delete_credential()) {
                Ok(()) | Err(keyring::Error::NoEntry) => {}
                Err(cause) => return Err(keychain_error(cause)),
            }
        }
        if any {
            self.here.insert(owner, secrets.into());
        }
        Ok(())
    }
}

fn keychain_error(cause: keyring::Error) -> anyhow::Error {
    anyhow!(t!("secrets-keychain", cause = cause.to_string()))
}
