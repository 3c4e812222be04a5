//! `settings`: the saved preferences, and where files are kept.

use std::io::Write;

use anyhow::Result;
use bytesize::ByteSize;
use clap::Args;
use serde_json::json;

use super::listen::Socket;
use super::output::{Exit, json_line, safe, stdout, warn};
use super::shared::{self, Shared};
use crate::config::{Preferences, SecretPlace};
use crate::engine::{Engine, ListenOptions};
use crate::{t, text};

#[derive(Args)]
pub struct Settings {
    #[command(flatten)]
    socket: Socket,
    /// Serve plain HTTP again
    #[arg(long, conflicts_with = "tls_cert")]
    no_tls: bool,
    /// Answer 413 to a larger body [default: 32MiB]
    #[arg(long, value_name = "SIZE")]
    max_body: Option<ByteSize>,
    /// Answer 503 while the history is larger [default: 10GiB]
    #[arg(long, value_name = "SIZE")]
    max_history: Option<ByteSize>,
    /// Go on without the settings or secrets file that cannot be used. It is kept under another name
    #[arg(long)]
    start_afresh: bool,
}

impl Settings {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let engine = Engine::open(&shared.without_secrets())?;
        if self.start_afresh {
            for kept in engine.set_settings_aside()? {
                warn(t!("notice-kept-as", path = kept.display().to_string()));
            }
        }
        shared::ensure_read(&engine.config())?;
        shared::report_settings(&engine.config());
        let saved = engine.config().preferences.clone();
        let ListenOptions { bind, port, tls } = self.socket.into();
        let wanted = Preferences {
            bind: bind.unwrap_or(saved.bind),
            port: port.unwrap_or(saved.port),
            max_body: self.max_body.unwrap_or(saved.max_body),
            max_history: self.max_history.unwrap_or(saved.max_history),
            tls: if self.no_tls { None } else { tls.or(saved.tls.clone()) },
            language: saved.language,
        };
        if wanted != saved {
            engine.save_preferences(wanted)?;
        }

        let (now, folders) = (&engine.config().preferences, shared.saved().folders()?);
        let size = |bytes| if shared.json { json!(bytes) } else { json!(text::size(bytes)) };
        let facts = [
            ("bind", json!(now.bind)),
            ("port", json!(now.port)),
            ("tls_cert", json!(now.tls.as_ref().map(|files| &files.certificate))),
            ("max_body", size(now.max_body.as_u64())),
            ("max_history", size(now.max_history.as_u64())),
            ("history_size", size(engine.history().size_bytes()?)),
            ("history", json!(folders.history().to_string_lossy())),
            ("settings", json!(folders.settings().to_string_lossy())),
            ("providers", json!(folders.providers().to_string_lossy())),
            (
                "secrets",
                match engine.secret_place() {
                    SecretPlace::Keychain => json!("keychain"),
                    SecretPlace::File(path) => json!(path.to_string_lossy()),
                },
            ),
        ];
        let mut out = stdout();
        if shared.json {
            json_line(&mut out, &serde_json::Value::from_iter(facts))?;
        } else {
            for (name, value) in facts.iter().filter(|(_, value)| !value.is_null()) {
                writeln!(
                    out,
                    "{name:13} {}",
                    safe(&value.as_str().map_or_else(|| value.to_string(), str::to_owned))
                )?;
            }
        }
        out.flush()?;
        Ok(Exit::Success)
    }
}
