//! What a coding agent may see and do.
//!
//! An agent reads text from strangers and may be talked into anything by it, so it gets less than
//! the user: no secret (`veil.rs`, `find.rs`), and no consent or free choice of place (`guard.rs`).

mod find;
mod guard;
mod read;
mod send;
mod veil;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use tokio_util::sync::CancellationToken;

pub use find::{Listed, Waited};
pub use read::{Catalogued, Page, Part, Shown, ToVerify, Verified};
pub use send::{Replay, Start, Tested, ToAudit};
pub use veil::Untrusted;
use veil::Veil;

use super::{Config, Engine, Rig, log};

/// Each call has an agent of its own, which learns the credentials of the capture that it handles.
#[derive(Clone)]
pub struct Agent {
    engine: Arc<Engine>,
    /// Scenario files are read only below it.
    folder: PathBuf,
    /// The user's commands, which an agent can have run but not choose.
    rig: Rig,
    config: Arc<Config>,
    veil: Veil,
    cancel: CancellationToken,
}

impl Agent {
    pub fn new(engine: Arc<Engine>, folder: PathBuf, rig: Rig) -> Result<Self> {
        engine.finish_upgrade()?;
        let (config, folder) = (engine.config(), folder.canonicalize()?);
        let (veil, cancel) = (Veil::new(config.clone()), CancellationToken::new());
        let rig = Rig { refuses_live: true, ..rig };
        Ok(Self { engine, folder, rig, config, veil, cancel })
    }

    /// Does `work` under the present settings. A failure's sentence may quote a payload too.
    pub fn call<T>(
        &self,
        cancel: CancellationToken,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T, Untrusted> {
        let mut agent = Self { cancel, ..self.clone() };
        let result = agent.refresh().and_then(|()| work(&mut agent));
        result.map_err(|cause| agent.veil.sentence(&log::redact(&format!("{cause:#}"))))
    }

    /// Takes up what other processes have done. Unusable settings would leave secrets unknown.
    fn refresh(&mut self) -> Result<()> {
        self.engine.refresh()?;
        self.engine.note_trouble(self.engine.store.release_dead_claims().map_err(Into::into));
        self.config = self.engine.config();
        self.veil = Veil::new(self.config.clone());
        if let Some(problem) = &self.config.problem {
            bail!("{problem}");
        }
        if let Err(unread) = self.config.check_all_read() {
            bail!(unread.fact());
        }
        Ok(())
    }
}
