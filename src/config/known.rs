//! `settings.known`: what the settings and secrets were like when they were last usable. It tells a
//! lost file from a first run, and a renamed endpoint from a new one. It holds no secret.

use std::collections::BTreeMap;
use std::io::ErrorKind;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Folders, Owner, Preferences};
use crate::files;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Known {
    pub has_settings: bool,
    pub has_secrets: bool,
    /// Where to listen while the settings cannot be read.
    pub preferences: Preferences,
    /// The hash of the files' [`Stamp`](super::Stamp), which shows that nobody has edited them since.
    pub stamp: Option<i64>,
    /// Each endpoint with a hash of its path, and each target with one of its URL.
    pub places: Vec<(Owner, i64)>,
    /// The present names of renamed endpoints, by their former ones, which captures may still bear.
    pub renamed: BTreeMap<String, String>,
}

impl Known {
    /// Without a readable file, nothing is known.
    pub fn load(folders: &Folders) -> Self {
        let read = match std::fs::read(folders.known()) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Self::default(),
            read => read.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)),
        };
        read.unwrap_or_else(|cause| {
            tracing::warn!(%cause, "cannot read settings.known");
            Self::default()
        })
    }

    pub fn save(&self, folders: &Folders) -> Result<()> {
        files::write_bytes(&folders.known(), &serde_json::to_vec(self)?)
    }

    pub fn place_of(&self, owner: &Owner) -> Option<i64> {
        self.places.iter().find(|(known, _)| known == owner).map(|(_, place)| *place)
    }

    pub fn note_rename(&mut self, old: &str, new: &str) {
        for present in self.renamed.values_mut().filter(|present| *present == old) {
            new.clone_into(present);
        }
        self.renamed.insert(old.to_owned(), new.to_owned());
    }
}
