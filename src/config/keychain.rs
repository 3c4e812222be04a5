//! The system's keychain. An entry is written once, under a new name, and never changed. So a save
//! that is cut short spoils nothing, and a process reads each entry once: the system may ask the
//! user at every reading.

use std::collections::BTreeMap;
use std::sync::{LazyLock, mpsc};
use std::time::Duration;

use anyhow::{Result, anyhow};
use keyring::{Entry, Error};
use parking_lot::Mutex;

use crate::model::Secret;
use crate::t;

const SERVICE: &str = "Hookloupe";
/// What a Windows credential holds. Every system keeps to it, so that all work alike.
const ENTRY_BYTES: usize = 2_560;
/// Windows limits an entry's name too.
const LABEL_LETTERS: usize = 60;
/// Long enough to type a password into the system's prompt.
const PATIENCE: Duration = Duration::from_secs(30);

/// Why secrets that the keychain should hold are not at hand.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Unread {
    #[error("{}", t!("keychain-absent"))]
    Absent,
    #[error("{}", t!("keychain-locked"))]
    Locked,
    #[error("{}", t!("keychain-unanswered"))]
    Unanswered,
    #[error("{}", t!("keychain-failed", cause = .0))]
    Failed(String),
    #[error("{}", t!("keychain-lost"))]
    Lost,
    /// The command needs no secret.
    #[error("{}", t!("keychain-not-asked"))]
    NotAsked,
}

impl From<Error> for Unread {
    fn from(cause: Error) -> Self {
        tracing::debug!(%cause, "the keychain failed");
        match cause {
            _ if !is_available() => Self::Absent,
            Error::NoEntry => Self::Lost,
            Error::NoStorageAccess(_) => Self::Locked,
            cause => Self::Failed(cause.to_string()),
        }
    }
}

/// What the keychain has answered, by entry.
static ANSWERS: Mutex<BTreeMap<String, Result<Secret, Unread>>> = Mutex::new(BTreeMap::new());

/// The system waits without end for a prompt that nobody sees, so it is asked on a thread that
/// can be left behind.
fn ask<T: Send + 'static>(call: impl FnOnce() -> T + Send + 'static) -> Result<T, Unread> {
    let (answer, answered) = mpsc::channel();
    std::thread::spawn(move || answer.send(call()).ok());
    answered.recv_timeout(PATIENCE).map_err(|_| Unread::Unanswered)
}

fn with_entry<T: Send + 'static>(
    name: &str,
    call: impl FnOnce(Entry) -> Result<T, Error> + Send + 'static,
) -> Result<T, Unread> {
    let name = name.to_owned();
    Ok(ask(move || Entry::new(SERVICE, &name).and_then(call))??)
}

/// The system is asked once, so that secrets go where the user was told that they would.
/// One that is silent counts as there, so that no secret goes to the file for that.
pub(super) fn is_available() -> bool {
    static AVAILABLE: LazyLock<bool> =
        LazyLock::new(|| ask(|| Entry::store_status().is_ok() && has_collection()) != Ok(false));
    *AVAILABLE
}

/// In WSL or over SSH, a Secret Service may answer and yet have nowhere to keep anything.
#[cfg(not(any(windows, target_os = "macos")))]
fn has_collection() -> bool {
    use secret_service::EncryptionType;
    use secret_service::blocking::SecretService;
    let found = SecretService::connect(EncryptionType::Plain)
        .and_then(|service| service.get_default_collection().map(drop));
    // Any other failure shows when a secret is saved, and sends none to the file.
    !matches!(found, Err(secret_service::Error::NoResult))
}

#[cfg(any(windows, target_os = "macos"))]
fn has_collection() -> bool {
    true
}

/// Lets the next reading ask again for what was refused.
pub(crate) fn forget_refusals() {
    ANSWERS.lock().retain(|_, answer| answer.is_ok());
}

/// `text` in parts that each fit an entry, with names that start with `label` and are new.
pub(super) fn split<'a>(label: &str, mut text: &'a str) -> Vec<(String, &'a str)> {
    let label = String::from_iter(label.chars().take(LABEL_LETTERS));
    let mut parts = Vec::new();
    while !text.is_empty() {
        let (part, rest) = text.split_at(text.floor_char_boundary(ENTRY_BYTES));
        parts.push((format!("{label}#{:016x}", rand::random::<u64>()), part));
        text = rest;
    }
    parts
}

pub(super) fn read(name: &str) -> Result<Secret, Unread> {
    let mut answers = ANSWERS.lock();
    if let Some(answer) = answers.get(name) {
        return answer.clone();
    }
    // Whoever has declined to unlock it is not asked again for each entry.
    let is_shut = |answer: &&_| matches!(answer, Err(Unread::Locked | Unread::Unanswered));
    if let Some(refusal) = answers.values().find(is_shut) {
        return refusal.clone();
    }
    let answer = with_entry(name, |entry| entry.get_secret())
        .and_then(|bytes| String::from_utf8(bytes).map(Secret::new).map_err(|_| Unread::Lost));
    answers.insert(name.to_owned(), answer.clone());
    answer
}

pub(super) fn write(name: &str, text: &str) -> Result<()> {
    let secret = Secret::new(text);
    let secret =
        with_entry(name, |entry| entry.set_secret(secret.expose().as_bytes()).map(|()| secret))
            .map_err(|cause| anyhow!(t!("keychain-not-saved", cause = cause.to_string())))?;
    ANSWERS.lock().insert(name.to_owned(), Ok(secret));
    Ok(())
}

pub(super) fn delete(name: &str) -> Result<(), Unread> {
    ANSWERS.lock().remove(name);
    match with_entry(name, |entry| entry.delete_credential()) {
        Err(Unread::Lost) => Ok(()),
        deleted => deleted,
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn parts_fit_a_windows_credential_and_make_up_the_text() {
        for text in ["a".repeat(2_560), "a".repeat(2_561), "ключ密钥".repeat(700)] {
            let parts = split(&"名".repeat(600), &text);
            assert!(parts.iter().all(|(name, part)| name.len() < 512 && part.len() <= 2_560));
            assert!(parts.iter().map(|(name, _)| name).all_unique());
            assert_eq!(parts.len(), text.len().div_ceil(2_560));
            assert_eq!(parts.iter().map(|(_, part)| part).join(""), text);
        }
    }
}
