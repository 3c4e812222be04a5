//! Where the files live, and writing them safely.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use itertools::Itertools;

use crate::t;

#[derive(Clone, Debug)]
pub struct Folders {
    pub data: PathBuf,
    config: PathBuf,
    /// A folder that the user named holds everything, so the keychain is left alone.
    pub(super) self_contained: bool,
}

/// Differs whenever one of some files has changed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stamp(Vec<(PathBuf, Option<(SystemTime, u64)>)>);

impl Stamp {
    pub fn of(files: impl IntoIterator<Item = PathBuf>) -> Self {
        let state = |file: &Path| {
            fs::metadata(file).and_then(|facts| Ok((facts.modified()?, facts.len()))).ok()
        };
        Self(files.into_iter().map(|file| (file.clone(), state(&file))).collect())
    }
}

/// In the order of their names. A folder that is not there has none.
pub fn toml_files(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_toml =
        |file: &PathBuf| file.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"));
    files.filter(is_toml).sorted().collect()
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

    pub fn settings(&self) -> PathBuf {
        self.config.join("settings.toml")
    }

    pub fn secrets(&self) -> PathBuf {
        self.data.join("secrets.toml")
    }

    pub fn providers(&self) -> PathBuf {
        self.config.join("providers")
    }

    pub fn provider_files(&self) -> Vec<PathBuf> {
        toml_files(&self.providers())
    }

    /// Keeps other processes from changing settings and secrets until the result is dropped.
    pub fn lock(&self) -> Result<File> {
        let path = self.data.join("settings.lock");
        let locked = File::create(&path).and_then(|file| file.lock().map(|()| file));
        locked.with_context(|| t!("config-unwritable", path = path.display().to_string()))
    }
}

/// Replaces a file whole or not at all. Only its owner can read it.
pub fn write_privately(path: &Path, text: &str) -> Result<()> {
    let write = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        create_private(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| t!("config-unwritable", path = path.display().to_string()))
}

/// `None` if there is no such file.
pub(super) fn read_text(path: &Path) -> io::Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    }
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
