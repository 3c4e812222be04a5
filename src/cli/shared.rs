//! The options that every command takes, and the kinds of argument that several do.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use clap::Args;
use jiff::Timestamp;
use unicode_width::UnicodeWidthStr;

use super::output::{safe, warn};
use crate::config::{SecretPlace, read_secret_file};
use crate::engine::{Config, Engine, OpenOptions, Overrides};
use crate::model::filter::{FilterError, Test};
use crate::model::{CaptureId, Filter, KeyChoice, Keys, Secret};

#[derive(Args)]
#[command(next_help_heading = "Shared options")]
pub struct Shared {
    /// Keep history, settings, provider files and secrets in DIR, and leave the keychain alone
    #[arg(long, global = true, env = "HOOKLOUPE_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// An id from `hookloupe providers` [default: detect]
    #[arg(long, global = true, value_name = "ID")]
    pub provider: Option<String>,
    /// Read the secret from this environment variable. Repeat it to accept several
    #[arg(long, global = true, value_name = "NAME")]
    secret_env: Vec<String>,
    /// Read the secret from this file: for public-key schemes, the public key to verify or the private key to sign
    #[arg(long, global = true, value_name = "PATH")]
    secret_file: Vec<PathBuf>,
    /// Use this saved endpoint's provider and secrets
    #[arg(long, global = true, value_name = "NAME")]
    pub endpoint: Option<String>,
    /// What a scheme needs beside the secret, such as webhook_id
    #[arg(long, global = true, value_name = "NAME=VALUE")]
    param: Vec<String>,
    /// Print one JSON object a line
    #[arg(long, global = true)]
    pub json: bool,
}

impl Shared {
    /// The secrets and parameters given for this run.
    pub fn keys(&self) -> Result<Keys> {
        let from_env = self.secret_env.iter().map(|name| secret_from_env(name));
        let from_files = self.secret_file.iter().map(|path| read_secret_file(path));
        let params = self.param.iter().map(|param| {
            let (name, value) = param.split_once('=').context("Write --param as NAME=VALUE.")?;
            Ok((name.trim().to_owned(), Secret::new(value.trim())))
        });
        Ok(Keys {
            secrets: from_env.chain(from_files).collect::<Result<_>>()?,
            params: params.collect::<Result<_>>()?,
        })
    }

    /// What signs: the run's secret, else the named endpoint's, else the target's, else the capture's endpoint's.
    pub fn key_choice(&self, config: &Config) -> Result<KeyChoice> {
        Ok(KeyChoice::Given(if self.endpoint.is_some() {
            config.default_endpoint().keys.clone()
        } else {
            self.keys()?
        }))
    }

    /// After a save, says where the secrets of these options have gone, and any `other` one.
    pub fn report_secret_place(&self, engine: &Engine, other: bool) {
        let lists = [self.secret_env.len(), self.secret_file.len(), self.param.len()];
        // Where there is no keychain, a warning has already named the file.
        if (other || lists != [0; 3])
            && (self.data_dir.is_some() || engine.secret_place() == SecretPlace::Keychain)
        {
            warn(engine.secret_place());
        }
    }

    /// The data folder as it is saved, without this run's provider and secrets.
    pub fn saved(&self) -> OpenOptions {
        OpenOptions { data_dir: self.data_dir.clone(), overrides: Overrides::default() }
    }

    /// Likewise, for a command that neither uses a secret nor prints what may hold one.
    pub fn without_secrets(&self) -> OpenOptions {
        let overrides = Overrides { skips_keychain: true, ..Overrides::default() };
        OpenOptions { overrides, ..self.saved() }
    }

    /// The data folder, with this run's provider and secrets on its default endpoint.
    pub fn options(&self) -> Result<OpenOptions> {
        let overrides = Overrides {
            endpoint: self.endpoint.clone(),
            provider: self.provider.clone(),
            keys: self.keys()?,
            ..Overrides::default()
        };
        Ok(OpenOptions { overrides, ..self.saved() })
    }

    pub fn engine(&self) -> Result<Arc<Engine>> {
        self.engine_trusting(None)
    }

    pub fn engine_trusting(&self, ca_file: Option<PathBuf>) -> Result<Arc<Engine>> {
        let mut options = self.options()?;
        options.overrides.ca_file = ca_file;
        let engine = Engine::open(&options)?;
        let config = engine.config();
        // These commands judge, sign and send, so a repairable problem stops them too.
        if let Some(problem) = &config.problem {
            bail!("{problem}");
        }
        report_provider_files(&config);
        Ok(engine)
    }

    /// For a command that needs no history.
    pub fn config(&self) -> Result<Config> {
        usable_config(&self.options()?)
    }

    pub fn config_without_secrets(&self) -> Result<Config> {
        usable_config(&self.without_secrets())
    }

    /// A filter given as one argument or several. `--provider` and `--endpoint` narrow it.
    pub fn terms(&self, first: Option<String>, more: Vec<String>) -> Result<Filter> {
        let filter = parse_filter(&itertools::join(first.into_iter().chain(more), " "))?;
        let narrowed =
            [self.provider.clone().map(Test::Provider), self.endpoint.clone().map(Test::Endpoint)];
        Ok(narrowed.into_iter().flatten().fold(filter, Filter::and))
    }
}

/// A mistake is shown with a mark under it.
pub fn parse_filter(text: &str) -> Result<Filter> {
    // A filter may start with a hyphen, so a mistyped option would otherwise pass for one.
    anyhow::ensure!(
        !text.starts_with("--"),
        "There is no option {}.",
        text.split(' ').next().unwrap_or_default()
    );
    Filter::parse(text, Timestamp::now()).map_err(|error| anyhow!(pointed_at(text, &error)))
}

/// The message, the text with a mark under the mistake, and what was probably meant.
pub fn pointed_at(text: &str, mistake: &FilterError) -> String {
    let [before, wrong] =
        [0..mistake.span.start, mistake.span.clone()].map(|part| safe(&text[part]).width());
    let marks = " ".repeat(before) + &"^".repeat(wrong);
    let meant = mistake.replacement.as_ref().map(|meant| format!("\nTry: {}", safe(meant)));
    format!("{mistake}\n  {}\n  {marks}{}", safe(text), meant.unwrap_or_default())
}

/// An engine whose saved settings were read: a script must not run on defaults unawares.
/// An unknown provider or target passes, so that a command can mend it.
pub fn open(options: &OpenOptions) -> Result<Arc<Engine>> {
    let engine = Engine::open(options)?;
    ensure_read(&engine.config())?;
    Ok(engine)
}

fn usable_config(options: &OpenOptions) -> Result<Config> {
    let config = options.config()?;
    ensure_read(&config)?;
    config.problem.iter().for_each(warning);
    report_provider_files(&config);
    Ok(config)
}

pub fn ensure_read(config: &Config) -> Result<()> {
    match &config.problem {
        Some(problem) if !config.is_repairable => bail!("{problem}"),
        _ => Ok(()),
    }
}

/// For the commands that change the settings: what is still wrong with them afterwards.
pub fn report_settings(config: &Config) {
    config.problem.iter().chain(&config.all_warnings()).for_each(warning);
}

/// Mistakes in provider files, and the other warnings about files that are in use.
pub fn report_provider_files(config: &Config) {
    config.catalogue.problems().iter().for_each(warning);
    config.all_warnings().iter().for_each(warning);
}

fn warning(text: impl std::fmt::Display) {
    warn(format_args!("warning: {text}"));
}

pub fn secret_from_env(name: &str) -> Result<Secret> {
    if let Some(secret) = std::env::var(name).ok().as_deref().and_then(Secret::typed) {
        return Ok(secret);
    }
    // What is not shaped like a name may be the secret itself, given by mistake.
    if (name.len() <= 12 || name.contains('_'))
        && name
            .chars()
            .all(|letter| letter.is_ascii_uppercase() || letter.is_ascii_digit() || letter == '_')
    {
        bail!("The environment variable {name} is empty or not set.");
    }
    bail!(
        "No environment variable has the name given. Give the variable's name, not the secret itself."
    )
}

/// A file, or standard input for `-`.
pub fn open_input(path: &Path) -> Result<Box<dyn Read>> {
    if path == Path::new("-") {
        return Ok(Box::new(std::io::stdin()));
    }
    Ok(Box::new(
        std::fs::File::open(path).with_context(|| format!("{} cannot be read", path.display()))?,
    ))
}

/// The exact bytes of a file, or of standard input for `-`.
pub fn read_input(path: &Path) -> Result<bytes::Bytes> {
    let mut bytes = Vec::new();
    open_input(path)?
        .read_to_end(&mut bytes)
        .with_context(|| format!("{} cannot be read", path.display()))?;
    Ok(bytes.into())
}

/// `12` or `#12`.
pub fn capture_id(text: &str) -> Result<CaptureId> {
    text.trim_start_matches('#').parse().ok().context("it is not a capture's number")
}

/// Unix seconds, or RFC 3339.
pub fn moment(text: &str) -> Result<Timestamp> {
    let time = text.parse().map_or_else(|_| text.parse(), Timestamp::from_second);
    time.ok().context("write it in Unix seconds, or as 2027-01-31T14:30:00Z")
}

/// `Name: value`.
pub fn header(text: &str) -> Result<(String, String)> {
    let (name, value) = text.split_once(':').context("write it as 'Name: value'")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}
