//! The jobs that the front ends share. Calls block, unless they say otherwise.

pub mod agent;
mod audit;
mod config;
mod delete;
mod history;
mod inspect;
mod interrupt;
mod receive;
mod record;
mod send;
mod status;
mod transfer;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, LazyLock};

use anyhow::{Result, anyhow};
use parking_lot::{Mutex, RwLock};
use tokio::runtime::Runtime;

pub use audit::*;
pub use config::*;
pub use delete::*;
pub use history::*;
pub use inspect::*;
pub use interrupt::interrupted;
pub use receive::*;
pub use record::{AttemptRecord, Record};
pub use send::*;
pub use status::{Status, log};
pub use transfer::*;

use crate::body::fingerprint;
use crate::config::{Folders, SecretPlace};
use crate::store::Store;

#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    /// Everything lives here; without it, in the system's usual places.
    pub data_dir: Option<PathBuf>,
    pub overrides: Overrides,
}

impl OpenOptions {
    pub fn folders(&self) -> Result<Folders> {
        Folders::find(self.data_dir.as_deref())
    }

    /// The history alone, for a command that has no background to finish an upgrade in.
    /// Only that needs the secrets.
    pub fn history(&self) -> Result<History> {
        let history = self.open_history()?;
        if history.store.is_upgrading()? {
            Engine::open(self)?.finish_upgrade()?;
        }
        Ok(history)
    }

    fn open_history(&self) -> Result<History> {
        let folders = self.folders()?;
        folders.create()?;
        Ok(History { store: Store::open(&folders.history())?.into() })
    }

    /// The settings alone, with no history.
    pub fn config(&self) -> Result<Config> {
        Config::load(&self.folders()?, &self.overrides, None)
    }
}

pub struct Engine {
    folders: Folders,
    store: Arc<Store>,
    history: History,
    runtime: &'static Runtime,
    /// An arrival is judged and queued under the read lock, so none slips past a recheck.
    config: RwLock<Arc<Config>>,
    /// Held while the configuration is being replaced.
    overrides: Mutex<Overrides>,
    /// When an arrival last looked for changed settings, in Unix milliseconds.
    looked_ms: AtomicU64,
    watch: status::Watch,
    recheck_wanted: AtomicBool,
    /// A secret given for this run has yet to be tried on the captures that are not valid.
    run_secret_untried: AtomicBool,
    rechecking: Mutex<()>,
    /// By endpoint, where its captures were last sent.
    last_targets: Mutex<BTreeMap<String, String>>,
    /// Catch-up's name in `Via`. A receiver of the same history refuses it, being no app.
    catch_up_via: String,
}

impl Engine {
    /// A history that cannot be used fails with a [`StoreError`](crate::store::StoreError).
    /// Unreadable settings do not fail: see [`Config::problem`].
    pub fn open(options: &OpenOptions) -> Result<Arc<Self>> {
        let history = options.open_history()?;
        let store = history.store.clone();
        let config = options.config()?;
        store.set_size_limit(config.preferences.max_history.as_u64());
        let folders = options.folders()?;
        let history_path = std::fs::canonicalize(folders.history())?;
        let history_hash = fingerprint(&[history_path.as_os_str().as_encoded_bytes()]);
        let engine = Self {
            folders,
            catch_up_via: format!("1.1 hookloupe-{:08x}", history_hash as u32),
            last_targets: Self::read_last_targets(&store).into(),
            store,
            history,
            runtime: runtime()?,
            config: RwLock::new(config.into()),
            overrides: options.overrides.clone().into(),
            looked_ms: AtomicU64::new(0),
            watch: status::Watch::default(),
            // One may have been interrupted, or a file edited.
            recheck_wanted: AtomicBool::new(true),
            run_secret_untried: AtomicBool::new(false),
            rechecking: Mutex::new(()),
        };
        engine.note_trouble(engine.sync_public_keys(&engine.config()));
        Ok(engine.into())
    }

    /// Renames a history that cannot be opened, so that a new one can start. Gives its new path.
    pub(crate) fn set_history_aside(options: &OpenOptions) -> Result<PathBuf> {
        Ok(Store::set_aside(&options.folders()?.history())?)
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// Cheap enough for a frame.
    pub fn config(&self) -> Arc<Config> {
        self.config.read().clone()
    }

    pub fn data_dir(&self) -> &Path {
        &self.folders.data
    }

    pub fn providers_dir(&self) -> PathBuf {
        self.folders.providers()
    }

    /// Where a secret saved now would go. It may ask the system's keychain.
    pub(crate) fn secret_place(&self) -> SecretPlace {
        SecretPlace::find(&self.folders)
    }

    pub fn runtime(&self) -> &'static Runtime {
        self.runtime
    }

    pub fn block_on<T>(&self, future: impl Future<Output = T>) -> T {
        self.runtime.block_on(future)
    }
}

/// One for the process: a runtime cannot be dropped by its own tasks, and they hold engines.
fn runtime() -> Result<&'static Runtime> {
    static RUNTIME: LazyLock<std::io::Result<Runtime>> = LazyLock::new(|| {
        // The history's one writer sets the pace, and needs a core to itself.
        let workers =
            std::thread::available_parallelism().map_or(1, |cores| (cores.get() / 2).clamp(1, 4));
        tokio::runtime::Builder::new_multi_thread().worker_threads(workers).enable_all().build()
    });
    RUNTIME.as_ref().map_err(|cause| anyhow!("{cause}"))
}
