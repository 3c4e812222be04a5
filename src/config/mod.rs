//! What the user has set up, on disk: settings, secrets and provider files.

mod folders;
mod settings;
mod vault;

pub use folders::{Folders, Stamp, toml_files, write_privately};
pub use settings::{Preferences, Settings, check_endpoint, check_target};
pub use vault::{Owner, SecretPlace, Secrets, Vault};
