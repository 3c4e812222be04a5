//! Secrets that are saved, but that the keychain does not give. Their owner is not one with no
//! secret: nothing is received, judged or sent for it, and everything else goes on.

use std::collections::BTreeSet;

use anyhow::Result;
use itertools::Itertools;

use super::recheck::{UNFINISHED, differing};
use crate::config::{Owner, SecretsUnread, Unread};
use crate::engine::{Config, Engine};
use crate::model::Endpoint;

impl Config {
    /// Fails if the owner's saved secrets could not be read.
    pub(crate) fn check_read(&self, owner: Owner) -> Result<(), SecretsUnread> {
        match self.unread.get(&owner) {
            Some(cause) => Err(SecretsUnread { owners: vec![owner], cause: cause.clone() }),
            None => Ok(()),
        }
    }

    /// Likewise, unless a secret given for this run takes their place.
    pub(crate) fn check_keys_read(&self, endpoint: &Endpoint) -> Result<(), SecretsUnread> {
        if self.unread.is_empty() || !endpoint.keys.secrets.is_empty() {
            return Ok(());
        }
        let name = self.named.as_ref().filter(|_| endpoint.is_default()).unwrap_or(&endpoint.name);
        self.check_read(Owner::Endpoint(name.clone()))
    }

    /// For what leaves this computer masked: a secret that is not known would pass unmasked.
    pub(crate) fn check_all_read(&self) -> Result<(), SecretsUnread> {
        self.unread_secrets().pop().map_or(Ok(()), Err)
    }

    /// One for each cause.
    pub(crate) fn unread_secrets(&self) -> Vec<SecretsUnread> {
        let causes = self.unread.values().filter(|cause| **cause != Unread::NotAsked).unique();
        let with_owners = |cause: &Unread| {
            let hit = self.unread.iter().filter(|(_, own)| *own == cause);
            let owners = hit.map(|(owner, _)| owner.clone()).collect();
            SecretsUnread { owners, cause: cause.clone() }
        };
        causes.map(with_owners).collect()
    }

    /// [`Self::warnings`] and the unread secrets, for a front end that shows them alike.
    pub(crate) fn all_warnings(&self) -> Vec<String> {
        let unread = self.unread_secrets().into_iter().map(|unread| unread.to_string());
        unread.chain(self.warnings.iter().cloned()).collect()
    }
}

impl Engine {
    /// The endpoints to recheck now. One whose secrets are unread waits for them, and is then due
    /// if a recheck has run meanwhile, which may have passed captures to it.
    pub(super) fn due_rechecks(&self, config: &Config) -> Result<BTreeSet<String>> {
        let mut due = differing(&self.store.judged()?, &config.judging);
        let unread = config.unread.keys().filter_map(Owner::endpoint);
        due.retain(|name| !unread.clone().contains(name.as_str()));
        if !due.is_empty() {
            for name in unread {
                self.store.set_judged(name, Some(UNFINISHED)).wait()?;
            }
        }
        Ok(due)
    }
}
