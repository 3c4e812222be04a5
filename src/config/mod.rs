//! What the user has set up, on disk: settings, secrets and provider files.

mod document;
mod folders;
mod keychain;
mod known;
mod owner;
mod saved;
mod secret_text;
mod settings;
mod vault;

pub use folders::{Folders, Stamp, write_privately};
pub use keychain::Unread;
pub(crate) use keychain::forget_refusals;
pub use owner::{Owner, SecretsUnread};
pub use saved::{Saved, settled_stamp};
pub use secret_text::{check_secret, read_secret_file};
pub use settings::{Preferences, Settings, check_endpoint, check_target};
pub use vault::SecretPlace;
