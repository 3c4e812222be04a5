//! Where the files live, and noticing that they have changed.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};

use crate::body::fingerprint;
use crate::{files, t};

#[derive(Clone, Debug)]
pub struct Folders {
    pub data: PathBuf,
    config: PathBuf,
    /// A folder that the user named holds everything, so the keychain is left alone.
    pub(super) self_contained: bool,
}

/// Differs whenever the settings, the secrets or a provider file has changed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stamp(Vec<(PathBuf, Option<(SystemTime, u64)>)>);

impl Stamp {
    pub(super) fn hash(&self) -> i64 {
        fingerprint(&[format!("{:?}", self.0).as_bytes()])
    }
}

impl Folders {
    /// The given folder, or the system's usual ones. Nothing is created yet.
    pub fn find(given: Option<&Path>) -> Result<Self> {
        if let Some(given) = given {
            let data = std::path::absolute(given)?;
            return Ok(Self { config: data.clone(), data, self_contained: true });
        }
        let usual = directories::ProjectDirs::from("", "", "Hookloupe")
            .with_context(|| t!("config-no-home"))?;
        Ok(Self {
            data: usual.data_local_dir().into(),
            config: usual.config_dir().into(),
            self_contained: false,
        })
    }

    pub fn create(&self) -> Result<()> {
        for folder in [&self.data, &self.config] {
            create_private(folder)
                .with_context(|| t!("config-no-folder", path = folder.display().to_string()))?;
        }
        Ok(())
    }

    pub fn history(&self) -> PathBuf {
        self.data.join("history.sqlite")
    }

    pub(crate) fn settings(&self) -> PathBuf {
        self.config.join("settings.toml")
    }

    pub(crate) fn secrets(&self) -> PathBuf {
        self.data.join("secrets.toml")
    }

    pub fn providers(&self) -> PathBuf {
        self.config.join("providers")
    }

    pub(crate) fn provider_files(&self) -> Vec<PathBuf> {
        files::toml_files(&self.providers())
    }

    pub(super) fn known(&self) -> PathBuf {
        self.data.join("settings.known")
    }

    pub(crate) fn stamp(&self) -> Stamp {
        // A file that cannot be looked at is reported when it is read.
        let state = |file: &Path| {
            fs::metadata(file).and_then(|facts| Ok((facts.modified()?, facts.len()))).ok()
        };
        let files = [self.settings(), self.secrets()].into_iter().chain(self.provider_files());
        Stamp(files.map(|file| (file.clone(), state(&file))).collect())
    }

    /// [`Self::lock`] for reading, which must also work in a folder that is read-only or not there.
    pub(crate) fn lock_if_possible(&self) -> Option<File> {
        self.lock().inspect_err(|cause| tracing::debug!("reading without a lock: {cause:#}")).ok()
    }

    /// Keeps other processes from changing settings and secrets until the result is dropped.
    pub fn lock(&self) -> Result<File> {
        let path = self.data.join("settings.lock");
        // Not truncated: on Windows, another process's lock also guards the content.
        let opened = File::options().write(true).create(true).truncate(false).open(&path);
        let locked = opened.and_then(|file| file.lock().map(|()| file));
        locked.with_context(|| t!("config-unwritable", path = path.display().to_string()))
    }
}

/// [`files::write_bytes`], into a folder of ours that may not be there yet.
pub fn write_privately(path: &Path, text: &str) -> Result<()> {
    create_private(path.parent().unwrap_or(path))
        .with_context(|| t!("config-unwritable", path = path.display().to_string()))?;
    files::write_bytes(path, text.as_bytes())
}

fn create_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).create(folder)?;
    // A folder that already holds something may be shared on purpose; our files in it are still private.
    #[cfg(unix)]
    if fs::read_dir(folder)?.next().is_none() {
        fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    }
    Ok(())
}
