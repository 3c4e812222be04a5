//! Changing the settings, and noticing when another process or an editor has.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::{Result, bail, ensure};

use crate::config::{
    Owner, Preferences, Saved, SecretsUnread, Settings, check_secret, forget_refusals,
    settled_stamp,
};
use crate::engine::config::recheck::{UNFINISHED, differing};
use crate::engine::config::same_name;
use crate::engine::{Config, Engine, Overrides};
use crate::model::{DEFAULT_ENDPOINT, Endpoint, KeyChoice, Keys, Target};
use crate::net::tls;
use crate::{signing, t};

impl Engine {
    /// Adds an endpoint, or replaces the one named `old_name`. Its history is then due a recheck.
    pub fn save_endpoint(&self, old_name: Option<&str>, endpoint: Endpoint) -> Result<()> {
        self.put_endpoint(old_name, endpoint, false)
    }

    /// With `forget_unread`, its saved secrets are given up if they could not be read.
    pub(super) fn put_endpoint(
        &self,
        old_name: Option<&str>,
        mut endpoint: Endpoint,
        forget_unread: bool,
    ) -> Result<()> {
        let config = self.config();
        let shown = old_name.map(|name| config.known_endpoint(name)).transpose()?;
        ensure!(
            shown.is_none_or(|shown| endpoint.is_default() || !shown.is_default()),
            t!("endpoint-default-stays")
        );
        check_new_secrets(&endpoint.keys, shown.map(|shown| &shown.keys))?;
        if let Some(id) = &endpoint.provider {
            let provider = config.known_provider(id)?;
            // With no secret yet there is nothing to find fault with.
            if !endpoint.keys.secrets.is_empty()
                && shown.is_none_or(|shown| shown.keys != endpoint.keys)
            {
                signing::check_keys(provider, &endpoint.keys)?;
            }
            endpoint.provider = Some(provider.id.clone());
        }
        if shown.is_none_or(|shown| shown.forward != endpoint.forward) {
            // Until it is saved, targets know it by its former name.
            let name = shown.unwrap_or(&endpoint).name.clone();
            self.check_forward(&Endpoint { name, ..endpoint.clone() })?;
        }
        let forgotten =
            shown.filter(|_| forget_unread).map(|old| Owner::Endpoint(old.name.clone()));
        self.change_forgetting(forgotten, |settings, overrides| {
            let saved = settings
                .endpoints
                .iter_mut()
                .find(|saved| shown.is_some_and(|shown| saved.name == shown.name));
            let Some((saved, shown)) = saved.zip(shown) else {
                settings.endpoints.push(endpoint);
                return Ok(());
            };
            *saved = overrides.take_edit(shown, &endpoint, saved);
            // The user was shown the last usable settings, and means those, not the file's mistake.
            if saved.provider.as_ref().is_some_and(|id| config.check_provider(id).is_err()) {
                saved.provider = endpoint.provider;
            }
            if saved.forward.as_ref().is_some_and(|forward| config.check_place(forward).is_err()) {
                saved.forward = endpoint.forward;
            }
            Ok(())
        })
    }

    /// Its captures stay, and pass to the endpoint that now takes their path.
    pub(crate) fn remove_endpoint(&self, name: &str) -> Result<()> {
        let name = self.config().known_endpoint(name)?.name.clone();
        ensure!(name != DEFAULT_ENDPOINT, t!("endpoint-default-stays"));
        self.change(|settings, _| {
            settings.endpoints.retain(|endpoint| endpoint.name != name);
            Ok(())
        })
    }

    /// Adds a target, or replaces the one named `old_name`.
    pub fn save_target(&self, old_name: Option<&str>, target: Target) -> Result<()> {
        self.put_target(old_name, target, false)
    }

    /// With `forget_unread`, its saved secrets are given up if they could not be read.
    pub(crate) fn put_target(
        &self,
        old_name: Option<&str>,
        mut target: Target,
        forget_unread: bool,
    ) -> Result<()> {
        let config = self.config();
        let old = old_name.and_then(|name| config.target(name));
        check_new_secrets(&target.keys, old.map(|old| &old.keys))?;
        target.paths.retain(|_, path| !path.is_empty());
        target.endpoint_keys.retain(|_, keys| *keys != Keys::default());
        for name in target.served() {
            if old.is_none_or(|old| old.served().all(|served| served != name)) {
                config.known_endpoint(name)?;
            }
        }
        for (name, keys) in &target.endpoint_keys {
            check_new_secrets(keys, old.and_then(|old| old.endpoint_keys.get(name)))?;
        }
        target.follow_endpoints(|name| Some(config.endpoint(name)?.name.clone()));
        target.ca_file = target.ca_file.map(std::path::absolute).transpose()?;
        target.ca_file.as_deref().map(tls::certificates).transpose()?;
        let forgotten = old.filter(|_| forget_unread).map(|old| Owner::Target(old.name.clone()));
        self.change_forgetting(forgotten, |settings, _| {
            let is_old = |name: &str| old_name.is_some_and(|old| same_name(old, name));
            let forwards =
                settings.endpoints.iter_mut().filter_map(|endpoint| endpoint.forward.as_mut());
            for name in forwards.map(|forward| &mut forward.to).filter(|name| is_old(name)) {
                name.clone_from(&target.name);
            }
            match settings.targets.iter_mut().find(|saved| is_old(&saved.name)) {
                Some(saved) => *saved = target,
                None => settings.targets.push(target),
            }
            Ok(())
        })
    }

    pub(crate) fn remove_target(&self, name: &str) -> Result<()> {
        self.config().known_target(name)?;
        self.change(|settings, _| {
            let forwards_there = |endpoint: &&Endpoint| {
                endpoint.forward.as_ref().is_some_and(|forward| same_name(&forward.to, name))
            };
            if let Some(user) = settings.endpoints.iter().find(forwards_there) {
                bail!(t!("target-in-use", endpoint = &user.name, name = name));
            }
            settings.targets.retain(|target| !same_name(&target.name, name));

            Ok(())
        })
    }

    /// The address and TLS files take effect at the next [`Self::listen`].
    pub fn save_preferences(&self, mut preferences: Preferences) -> Result<()> {
        if let Some(files) = &mut preferences.tls {
            files.acceptor()?;
            files.certificate = std::path::absolute(&files.certificate)?;
            files.key = std::path::absolute(&files.key)?;
        }
        self.change(|settings, _| {
            settings.preferences = preferences;
            Ok(())
        })
    }

    /// Starts afresh in place of the settings or secrets file that cannot be used, and gives the
    /// paths under which the old ones are kept. A file that was deleted has none.
    pub(crate) fn set_settings_aside(&self) -> Result<Vec<PathBuf>> {
        let overrides = self.overrides.lock();
        let _alone = self.folders.lock()?;
        // The file may have been corrected since the problem was shown.
        self.install(&overrides, true)?;
        let kept = Saved::set_aside(&self.folders, self.config().is_repairable)?;
        self.install(&overrides, true)?;
        Ok(kept)
    }

    /// Reads the settings, secrets and provider files again.
    pub fn reload(&self) -> Result<()> {
        Config::await_editor(&self.folders);
        let overrides = self.overrides.lock();
        let lock = self.folders.lock_if_possible();
        forget_refusals();
        self.install(&overrides, lock.is_some())
    }

    /// [`Self::reload`], if a file has changed and nothing is still writing it.
    pub(crate) fn refresh(&self) -> Result<()> {
        if self.config().is_current(&self.folders) {
            return Ok(());
        }
        let Some(stamp) = settled_stamp(&self.folders) else { return Ok(()) };
        let overrides = self.overrides.lock();
        // Another process may be between writing the secrets and the settings.
        let lock = self.folders.lock_if_possible();
        if self.config().is_current(&self.folders) || self.folders.stamp() != stamp {
            return Ok(());
        }
        self.install(&overrides, lock.is_some())
    }

    pub(crate) fn check_forward(&self, endpoint: &Endpoint) -> Result<()> {
        let Some(forward) = &endpoint.forward else { return Ok(()) };
        match self.destination(&forward.to, &KeyChoice::Automatic, DEFAULT_ENDPOINT) {
            // That is no fault of this forward.
            Err(cause) if cause.is::<SecretsUnread>() => {}
            checked => drop(checked?),
        }
        let config = self.config();
        let place = config.place_for(&forward.to, endpoint)?;
        let has_secret = forward.secret.is_some()
            || !place.keys.secrets.is_empty()
            || config.check_read(Owner::Target(place.name)).is_err();
        ensure!(!forward.resign || has_secret, t!("forward-no-secret"));
        Ok(())
    }

    fn change(&self, edit: impl FnOnce(&mut Settings, &mut Overrides) -> Result<()>) -> Result<()> {
        self.change_forgetting(None, edit)
    }

    /// Edits what is on disk now, so that a file which cannot be read is never overwritten.
    fn change_forgetting(
        &self,
        forgotten: Option<Owner>,
        edit: impl FnOnce(&mut Settings, &mut Overrides) -> Result<()>,
    ) -> Result<()> {
        Config::await_editor(&self.folders);
        let mut overrides = self.overrides.lock();
        let _alone = self.folders.lock()?;
        // The edit was made without the unread secrets, also if they could be read by now.
        let shown = self.config();
        let saved = Saved::load_except(&self.folders, |owner| shown.unread.get(owner).cloned())?;
        let (mut edited, mut remaining) = (saved.settings.clone(), overrides.clone());
        edit(&mut edited, &mut remaining)?;
        let notices = saved.replace(edited, forgotten.as_ref())?;
        *overrides = remaining;
        self.install_noting(&overrides, true, notices)
    }

    fn install(&self, overrides: &Overrides, holds_lock: bool) -> Result<()> {
        self.install_noting(overrides, holds_lock, Vec::new())
    }

    /// `notices` join the warnings until the next reading.
    fn install_noting(
        &self,
        overrides: &Overrides,
        holds_lock: bool,
        notices: Vec<String>,
    ) -> Result<()> {
        let old = self.config();
        let mut new = Config::read(&self.folders, overrides, Some(&old), holds_lock)?;
        new.warnings.extend(notices);
        let new = Arc::new(new);
        self.note_trouble(self.sync_public_keys(&old).and_then(|()| self.sync_public_keys(&new)));
        self.store.set_size_limit(new.preferences.max_history.as_u64());
        *self.config.write() = new.clone();
        self.update_status(|status| status.config += 1);

        // No recheck runs while there is a problem.
        if old.problem.is_some() {
            self.recheck_wanted.store(true, Ordering::SeqCst);
        }
        // Also where another process has already rechecked: we may have stored more since.
        for name in differing(&old.judging, &new.judging) {
            self.store.set_judged(&name, Some(UNFINISHED)).wait()?;
            self.recheck_wanted.store(true, Ordering::SeqCst);
        }
        Ok(())
    }
}

/// Secrets that are already saved pass, as they may be what they seem not to be.
fn check_new_secrets(keys: &Keys, saved: Option<&Keys>) -> Result<()> {
    let is_new = |secret: &&_| saved.is_none_or(|saved| !saved.secrets.contains(secret));
    keys.secrets.iter().filter(is_new).try_for_each(check_secret)
}
