//! Keys that have verified a request as public keys. Such a key may look like a shared secret, and
//! anyone could then sign with it, so the history remembers it for every process and restart.

use std::sync::atomic::Ordering;

use anyhow::Result;

use super::recheck::UNFINISHED;
use crate::body::fingerprint;
use crate::engine::{Config, Engine};
use crate::model::{Secret, Target};

fn fingerprint_of(key: &Secret) -> i64 {
    fingerprint(&[b"public key", key.expose().as_bytes()])
}

impl Engine {
    /// Stores the marks that `config`'s keys have gained, and gives them those that are stored.
    pub(crate) fn sync_public_keys(&self, config: &Config) -> Result<()> {
        let mut known = self.store.public_keys()?;
        for endpoint in &config.endpoints {
            for key in endpoint.keys.secrets.iter().filter(|key| key.is_public()) {
                if !known.insert(fingerprint_of(key)) {
                    continue;
                }
                self.store.add_public_key(fingerprint_of(key)).wait()?;
                // Until now, a forgery could pass as signed with it.
                if endpoint.provider.is_none() && config.judging.contains_key(&endpoint.name) {
                    self.store.set_judged(&endpoint.name, Some(UNFINISHED)).wait()?;
                    self.recheck_wanted.store(true, Ordering::SeqCst);
                }
            }
        }
        if !known.is_empty() {
            let of_endpoints = config.endpoints.iter().map(|endpoint| &endpoint.keys);
            let all = of_endpoints.chain(config.targets.iter().flat_map(Target::all_keys));
            let keys = all.flat_map(|keys| &keys.secrets);
            keys.filter(|key| known.contains(&fingerprint_of(key))).for_each(Secret::mark_public);
        }
        Ok(())
    }
}
