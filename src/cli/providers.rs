//! `providers`: looking providers up, describing one's own, and what some schemes need beside.

use std::fs::File;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use itertools::Itertools;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::import::ReadOptions;
use super::output::{
    Exit, QUIET, STRONG, confirm, exact, json_line, paint, progress, safe, stdout, warn,
};
use super::shared::{self, Shared, capture_id, read_input};
use crate::engine::{self, Config, Engine, VerifyInput};
use crate::model::Request;
use crate::provider::{Outline, Provider, Source, id_for};
use crate::signing::key::KeyForm;
use crate::signing::{self, coverage};

#[derive(Args)]
pub struct Providers {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Print the providers, or those with these words in a name, a brand or a signature header
    List { words: Vec<String> },
    /// Print how a provider signs and delivers, and where its secret is
    Show {
        id: String,
        /// Print its provider file, to start your own from
        #[arg(long)]
        file: bool,
    },
    /// Look for mistakes in provider files [default: those in the providers folder]
    Check { files: Vec<PathBuf> },
    /// Copy a provider file into the providers folder. Its name, less .toml, is the id
    Add {
        file: PathBuf,
        /// Replace the provider of that id, built in or your own
        #[arg(long)]
        replace: bool,
    },
    /// Delete a provider file of your own
    Remove {
        id: String,
        /// Do not ask
        #[arg(long, short)]
        yes: bool,
    },
    /// Work out an unknown scheme from a request and its secret, and print the provider file
    Infer {
        #[command(flatten)]
        request: OneRequest,
        /// The provider's name
        #[arg(long, default_value = "My provider")]
        name: String,
        /// Also save the file in the providers folder
        #[arg(long)]
        save: bool,
    },
    /// Make a test key pair for a provider that signs with a private key, and print the public key
    Keys {
        id: String,
        #[command(flatten)]
        keep: KeepIn,
        /// Print the public key as pem, jwk or jwks [default: as the provider gives its own]
        #[arg(long = "as", value_name = "FORM")]
        form: Option<KeyForm>,
    },
    /// Print the plain payload of an encrypted event. --param gives the key
    Decrypt(OneRequest),
}

#[derive(Args)]
#[group(required = true, multiple = false)]
struct KeepIn {
    /// Keep the private key with this target. If it has one already, print that one's public key
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// Write the private key to this new file, for --secret-file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Args)]
struct OneRequest {
    /// A capture's number; or a file that `import` reads, or -, whose first request is taken
    #[arg(value_name = "ID|FILE")]
    source: PathBuf,
    /// The URL that it was sent to, for schemes that sign it
    #[arg(long)]
    url: Option<String>,
    #[command(flatten)]
    reading: ReadOptions,
}

impl Providers {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        match self.action.unwrap_or(Action::List { words: Vec::new() }) {
            Action::List { words } => {
                list(&shared.config_without_secrets()?, &words.join(" "), shared.json)?
            }
            Action::Show { id, file: false } => {
                show(shared.config_without_secrets()?.known_provider(&id)?, shared.json)?;
            }
            Action::Show { id, file: true } => {
                exact(shared::open(&shared.without_secrets())?.provider_file(&id)?.as_bytes())?;
            }
            Action::Check { files } => return check(files, shared),
            Action::Add { file, replace } => {
                let (provider, text) = read(&file)?;
                let engine = shared::open(&shared.saved())?;
                let is_free = engine.config().catalogue.get(&provider.id).is_none();
                ensure!(
                    replace || is_free,
                    "There is a provider {} already. Rename the file, or add --replace.",
                    provider.id
                );
                save(&engine, &provider.id, &text, replace)?;
                recheck(&engine)?;
            }
            Action::Remove { id, yes } => {
                confirm(format_args!("This deletes your provider file for {id}."), yes)?;
                let engine = shared::open(&shared.saved())?;
                engine.remove_provider(&id)?;
                recheck(&engine)?;
            }
            Action::Infer { request, name, save } => return infer(&request, name, save, shared),
            Action::Keys { id, keep, form } => keys(&id, keep, form, shared)?,
            Action::Decrypt(request) => return decrypt(&request, shared),
        }
        Ok(Exit::Success)
    }
}

fn list(config: &Config, query: &str, json: bool) -> Result<()> {
    let found = config.catalogue.search(query).into_iter();
    let found = found.filter_map(|one| config.catalogue.get(&one.id)).collect_vec();
    let widest =
        |text: fn(&Provider) -> &str| found.iter().map(|provider| text(provider).width()).max();
    let ids = widest(|provider| &provider.id);
    let names = widest(|provider| &provider.name);
    let mut out = stdout();
    for provider in &found {
        if json {
            json_line(&mut out, &record(provider))?;
            continue;
        }
        let algorithms = provider.schemes().map(|scheme| scheme.label()).unique().join(", ");
        let whose = match provider.source {
            _ if !provider.is_built_in => " (your own)",
            Some(Source::SecondHand) => " (second-hand)",
            _ => "",
        };
        writeln!(
            out,
            "{}  {}  {}",
            paint(STRONG, &padded(&provider.id, ids)),
            safe(&padded(&provider.name, names)),
            paint(QUIET, &(algorithms + whose))
        )?;
    }
    Ok(out.flush()?)
}

fn show(provider: &Provider, json: bool) -> Result<()> {
    let mut out = stdout();
    if json {
        json_line(&mut out, &record(provider))?;
        return Ok(out.flush()?);
    }
    writeln!(out, "{} ({})", paint(STRONG, &provider.name), safe(&provider.id))?;
    let facts = engine::provider_facts(provider);
    let widest = facts.iter().map(|(name, _)| name.width()).max();
    for (name, value) in &facts {
        for (at, line) in value.lines().enumerate() {
            let name = if at == 0 { name } else { "" };
            writeln!(out, "  {}  {}", paint(QUIET, &padded(name, widest)), safe(line))?;
        }
    }
    Ok(out.flush()?)
}

fn padded(text: &str, width: Option<usize>) -> String {
    text.to_owned() + &" ".repeat(width.unwrap_or_default().saturating_sub(text.width()))
}

fn record(provider: &Provider) -> Value {
    let scheme = &provider.scheme;
    json!({
        "id": provider.id,
        "name": provider.name,
        "aliases": provider.aliases[..],
        "built_in": provider.is_built_in,
        "source": provider.source,
        "algorithm": scheme.algorithm,
        "signed": scheme.signed,
        "signature": scheme.signature,
        "prefix": scheme.prefix,
        "encoding": scheme.encoding,
        "tolerance_seconds": scheme.timestamp.as_ref().map(|rule| rule.tolerance().as_secs()),
        "tolerance_known": scheme.timestamp.as_ref().map(|rule| rule.stated_tolerance.is_some()),
        "covers": coverage(provider, scheme, None).to_string(),
        "secret": provider.secret_help,
        "params": provider.params,
        "success": provider.delivery.success,
        "timeout_seconds": provider.delivery.timeout.map(|limit| limit.as_secs()),
        "retries_known": provider.delivery.retries.is_some(),
        "retry_seconds": provider.retry_gaps().iter().map(|gap| gap.as_secs()).collect_vec(),
        "samples": provider.sample_types().collect_vec(),
        "docs": provider.docs,
    })
}

/// The provider in a file, and the file's text.
fn read(file: &Path) -> Result<(Provider, String)> {
    let text = crate::files::decode(&read_input(file)?).text;
    Ok((Provider::read(&file.to_string_lossy(), &text)?, text))
}

/// A file that reads must also make each of its samples, sign it and verify it.
fn check(files: Vec<PathBuf>, shared: &Shared) -> Result<Exit> {
    let files = if files.is_empty() { shared.saved().folders()?.provider_files() } else { files };
    ensure!(!files.is_empty(), "The providers folder has no files. Name the file to check.");
    let mut out = stdout();
    let mut sound = true;
    for file in &files {
        let problem = match read(file) {
            Ok((provider, _)) => signing::self_test(&provider, jiff::Timestamp::now())
                .with_context(|| file.display().to_string())
                .err(),
            Err(cause) if cause.is::<crate::provider::Problem>() => Some(cause),
            Err(cause) => return Err(cause),
        };
        let problem = problem.map(|cause| format!("{cause:#}"));
        sound &= problem.is_none();
        if shared.json {
            json_line(&mut out, &json!({ "file": file.to_string_lossy(), "problem": problem }))?;
        } else {
            let line = problem.unwrap_or_else(|| format!("{}: no mistakes", file.display()));
            writeln!(out, "{}", safe(&line))?;
        }
    }
    out.flush()?;
    Ok(sound.into())
}

fn save(engine: &Engine, id: &str, text: &str, replace: bool) -> Result<()> {
    let path = engine.save_provider(id, text, replace)?;
    warn(format_args!("Saved {}. Choose it with --provider {id}.", path.display()));
    Ok(())
}

/// Without it, `list` would show what the former file read until a receiver next ran.
fn recheck(engine: &Engine) -> Result<()> {
    let bar = progress("Rechecking", 1);
    engine.recheck(|done, total| {
        bar.set_length(total);
        bar.set_position(done);
    })
}

fn infer(request: &OneRequest, name: String, saves: bool, shared: &Shared) -> Result<Exit> {
    let config = shared.config()?;
    let (request, input) = request.load(&config, shared)?;
    let keys = shared.keys()?.or(&input.endpoint.keys);
    ensure!(
        !keys.secrets.is_empty(),
        "Working out a scheme takes the secret. Give --secret-env, --secret-file or --endpoint."
    );
    ensure!(
        !keys.secrets.iter().all(signing::key::is_public),
        signing::SignatureError::KeyIsPublic
    );
    let url = input.url.or_else(|| signing::public_url(&request, None));
    let Some(found) = engine::work_out_scheme(&request, &keys, url.as_deref(), &Default::default())
    else {
        warn(crate::t!("own-no-scheme"));
        return Ok(Exit::Failed);
    };
    let id = id_for(&name);
    let text = Outline { name, ..found }.to_file()?;
    if saves {
        let engine = shared::open(&shared.saved())?;
        save(&engine, &id, &text, false)?;
        if engine.config().catalogue.detect(&request).is_none_or(|found| found.id != id) {
            warn(
                "Its requests look like another provider's, so it is used only where you choose it.",
            );
        }
    }
    print_text(shared, json!({ "id": id, "file": text }), &text)?;
    Ok(Exit::Success)
}

fn keys(id: &str, keep: KeepIn, form: Option<KeyForm>, shared: &Shared) -> Result<()> {
    let config = shared.config()?;
    let provider = config.known_provider(id)?;
    let keys = match keep.out {
        Some(path) => {
            let (private, _) = engine::new_key_pair(provider)?;
            // Made first, so that a key which is there is never overwritten.
            File::create_new(&path)
                .with_context(|| format!("{} cannot be made", path.display()))?;
            let path = std::path::absolute(path)?;
            crate::config::write_privately(&path, &format!("{}\n", private.expose()))?;
            private.into()
        }
        None => {
            let (engine, target) =
                (shared::open(&shared.saved())?, keep.target.unwrap_or_default());
            engine.test_key_of_target(&target, provider)?;
            shared::report_settings(&engine.config());
            engine.config().known_target(&target)?.keys.clone()
        }
    };
    let public =
        engine::test_public_key_as(provider, &keys, form).context("The key cannot be printed.")?;
    print_text(shared, json!({ "public_key": public }), &format!("{public}\n"))
}

fn decrypt(request: &OneRequest, shared: &Shared) -> Result<Exit> {
    let config = shared.config()?;
    let (request, input) = request.load(&config, shared)?;
    let provider =
        input.provider.context("The request shows no provider. Name one with --provider.")?;
    let keys = shared.keys()?.or(&input.endpoint.keys);
    let plain = signing::decrypt(provider, &request, &keys);
    match plain.context("The request has no encrypted payload.")? {
        Ok(plain) => exact(&plain).map(|()| Exit::Success),
        Err(cause) if cause.is::<signing::SignatureError>() => {
            anyhow::bail!("{cause} Give it with --param NAME=VALUE.")
        }
        Err(cause) => {
            warn(format_args!("error: {cause}"));
            Ok(Exit::Failed)
        }
    }
}

fn print_text(shared: &Shared, record: Value, text: &str) -> Result<()> {
    if !shared.json {
        return exact(text.as_bytes());
    }
    let mut out = stdout();
    json_line(&mut out, &record)?;
    Ok(out.flush()?)
}

impl OneRequest {
    fn load<'a>(&self, config: &'a Config, shared: &Shared) -> Result<(Request, VerifyInput<'a>)> {
        let id = self.source.to_str().and_then(|text| capture_id(text).ok());
        let (request, mut input) = match id {
            Some(id) if !self.source.exists() => {
                let capture = shared.saved().history()?.capture(id)?;
                (capture.request.clone(), config.input(&capture))
            }
            _ => {
                let mut first = None;
                let take = |entry| {
                    first = Some(entry);
                    ControlFlow::Break(())
                };
                let read = self.reading.open(&self.source).and_then(|all| all.read(|_| {}, take));
                read.with_context(|| self.source.display().to_string())?;
                let entry = first.context("The file holds no request.")??;
                let request = entry.request;
                let url = entry.url.as_deref();
                let input = config.input_at(config.endpoint_for(&request), &request, url, None);
                (request, input)
            }
        };
        if shared.keys()?.secrets.is_empty() {
            config.check_keys_read(input.endpoint)?;
        }
        if let Some(url) = &self.url {
            input.url = Some(signing::registered_url(url)?);
        }
        Ok((request, input))
    }
}
