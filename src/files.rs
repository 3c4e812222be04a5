//! Reading text and TOML files, and replacing a file whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;
use serde::de::DeserializeOwned;

use crate::t;

/// Replaces a file with what `write` streams into it. Only its owner can read the new file, and
/// after any failure the old one is as it was. A symbolic link is followed, and stays.
pub fn write_atomically<T>(path: &Path, write: impl FnOnce(&mut File) -> Result<T>) -> Result<T> {
    let unwritable = || t!("config-unwritable", path = path.display().to_string());
    // A device or a named pipe, such as /dev/stdout, must not be replaced.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return write(&mut File::create(path).with_context(unwritable)?);
    }
    let real =
        path.canonicalize().or_else(|_| std::path::absolute(path)).with_context(unwritable)?;
    let folder = real.parent().unwrap_or(&real);
    let mut file = tempfile::NamedTempFile::new_in(folder).with_context(unwritable)?;
    let written = write(file.as_file_mut())?;
    file.as_file().sync_all().with_context(unwritable)?;
    // On Windows, tempfile's own `persist` fails while another process is reading the old file.
    let (_, whole) = file.keep().map_err(|failed| failed.error).with_context(unwritable)?;
    fs::rename(&whole, &real)
        .inspect_err(|_| _ = fs::remove_file(&whole))
        .with_context(unwritable)?;
    Ok(written)
}

/// [`write_atomically`], for bytes that are at hand.
pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    write_atomically(path, |file| {
        io::Write::write_all(file, bytes)
            .with_context(|| t!("config-unwritable", path = path.display().to_string()))
    })
}

/// The content of a text file.
pub struct Decoded {
    pub text: String,
    /// Some bytes were not text, and became U+FFFD.
    pub is_lossy: bool,
}

/// UTF-8, or the UTF-16 that a byte-order mark names. The mark is left out.
pub fn decode(bytes: &[u8]) -> Decoded {
    let (text, _, is_lossy) = encoding_rs::UTF_8.decode(bytes);
    Decoded { text: text.into_owned(), is_lossy }
}

/// A mistake in a TOML file. The message may quote the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", t!("settings-line", line = .line, cause = .message))]
pub struct TomlError {
    pub line: usize,
    pub message: String,
}

impl TomlError {
    /// For a mistake at this byte of `text`.
    pub fn at(text: &str, offset: usize, message: impl Into<String>) -> Self {
        let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Self { line, message: message.into() }
    }
}

pub fn parse_toml<T: DeserializeOwned>(text: &str) -> Result<T, TomlError> {
    toml::from_str(text).map_err(|error| {
        TomlError::at(text, error.span().unwrap_or_default().start, error.message().trim())
    })
}

/// The `.toml` files in a folder, in the order of their names. A folder that is not there has none.
pub fn toml_files(folder: &Path) -> Vec<PathBuf> {
    let entries = match fs::read_dir(folder) {
        Ok(entries) => entries,
        Err(cause) => {
            if cause.kind() != io::ErrorKind::NotFound {
                tracing::debug!(folder = %folder.display(), %cause, "cannot list a folder");
            }
            return Vec::new();
        }
    };
    let is_toml =
        |file: &PathBuf| file.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"));
    entries.flatten().map(|entry| entry.path()).filter(is_toml).sorted().collect()
}

/// The path and text of each of [`toml_files`]. One that cannot be read has no text, so that its
/// parser reports it.
pub fn read_toml_folder(folder: &Path) -> Vec<(String, String)> {
    let read = |file: PathBuf| {
        let bytes = fs::read(&file).unwrap_or_else(|cause| {
            tracing::warn!(file = %file.display(), %cause, "cannot read a file");
            Vec::new()
        });
        (file.display().to_string(), decode(&bytes).text)
    };
    toml_files(folder).into_iter().map(read).collect()
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("report");
        write_bytes(&path, b"old").unwrap();
        let failed: Result<()> = write_atomically(&path, |file| {
            file.write_all(b"half")?;
            anyhow::bail!("cancelled")
        });
        assert!(failed.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_file_is_replaced_while_it_is_being_read() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings");
        write_bytes(&path, b"old").unwrap();
        let reader = File::open(&path).unwrap();
        write_bytes(&path, b"new").unwrap();
        assert_eq!(io::read_to_string(reader).unwrap(), "old");
        assert_eq!(fs::read(&path).unwrap(), b"new");
    }
}
