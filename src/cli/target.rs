//! `target`: saved places to send to.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, Subcommand, ValueEnum};
use itertools::Itertools;
use serde_json::json;

use super::endpoint::secret_count;
use super::output::{Exit, STRONG, json_line, paint, safe, stdout};
use super::shared::{self, Shared, secret_from_env};
use crate::config::Owner;
use crate::engine::{Config, Engine};
use crate::model::Target;

#[derive(Args)]
pub struct Targets {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Print the targets
    List,
    /// Save a new target. --secret-env or --secret-file gives the secret to sign with;
    /// with --endpoint, for that endpoint's events alone
    Add(Fields),
    /// Change a target, or with --endpoint the path and secret that it has for that endpoint
    Set(Fields),
    /// Remove a target and its secrets
    Remove { name: String },
}

#[derive(Args)]
struct Fields {
    name: String,
    /// With no path, each request keeps its own
    url: Option<String>,
    /// The path below the URL that takes the events of the endpoint which --endpoint names
    #[arg(long, value_name = "/PATH")]
    path: Option<String>,
    /// Give it another name
    #[arg(long, value_name = "NAME")]
    rename: Option<String>,
    /// Add a header to every request, with the value in an environment variable. It is kept as a secret
    #[arg(long, value_name = "HEADER=VARIABLE")]
    header_env: Vec<String>,
    /// Trust the certificate authority in this PEM file too
    #[arg(long, value_name = "FILE")]
    ca_file: Option<PathBuf>,
    /// Give up its saved secrets if the keychain does not yield them, so that new ones can be saved
    #[arg(long)]
    forget_unread: bool,
    /// Remove this from it
    #[arg(long, value_name = "WHAT")]
    clear: Vec<Part>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// With --endpoint, that endpoint's alone
    Secret,
    /// The path for the endpoint that --endpoint names
    Path,
    /// Both the path and the secret for that endpoint
    Endpoint,
    Headers,
    CaFile,
}

impl Targets {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let engine = shared::open(&shared.saved())?;
        let gives_header = matches!(&self.action, Some(Action::Add(fields) | Action::Set(fields)) if !fields.header_env.is_empty());
        match self.action.unwrap_or(Action::List) {
            Action::List => {
                shared::report_settings(&engine.config());
                return list(&engine, shared.json).map(|()| Exit::Success);
            }
            Action::Add(fields) => {
                anyhow::ensure!(fields.url.is_some(), "Give the target's URL after its name.");
                let blank = Target { name: fields.name.clone(), ..Target::default() };
                engine.save_target(None, fields.over(blank, shared, &engine.config())?)?;
            }
            Action::Set(fields) => {
                let saved = engine.config().known_target(&fields.name)?.clone();
                let (name, forget_unread) = (saved.name.clone(), fields.forget_unread);
                let target = fields.over(saved, shared, &engine.config())?;
                engine.put_target(Some(&name), target, forget_unread)?;
            }
            Action::Remove { name } => engine.remove_target(&name)?,
        }
        shared::report_settings(&engine.config());
        shared.report_secret_place(&engine, gives_header);
        Ok(Exit::Success)
    }
}

impl Fields {
    fn over(self, mut target: Target, shared: &Shared, config: &Config) -> Result<Target> {
        let endpoint = match &shared.endpoint {
            // One that was removed by hand can still be cleared.
            Some(name) if target.served().contains(name) => Some(name.clone()),
            Some(name) => Some(config.known_endpoint(name)?.name.clone()),
            None => None,
        };
        let named = || endpoint.as_ref().context("Say whose it is with --endpoint NAME.");
        for part in self.clear {
            if !self.forget_unread && !matches!(part, Part::Path | Part::CaFile) {
                config.check_read(Owner::Target(target.name.clone()))?;
            }
            match part {
                Part::Secret => match &endpoint {
                    Some(name) => _ = target.endpoint_keys.remove(name),
                    None => target.keys = Default::default(),
                },
                Part::Path => _ = target.paths.remove(named()?),
                Part::Endpoint => {
                    target.paths.remove(named()?);
                    target.endpoint_keys.remove(named()?);
                }
                Part::Headers => target.headers.clear(),
                Part::CaFile => target.ca_file = None,
            }
        }
        for header in &self.header_env {
            let (name, variable) =
                header.split_once('=').context("Write --header-env as HEADER=VARIABLE.")?;
            target.headers.retain(|(saved, _)| !saved.eq_ignore_ascii_case(name));
            target.headers.push((name.to_owned(), secret_from_env(variable)?));
        }
        if let Some(path) = self.path {
            target.paths.insert(named()?.clone(), path);
        }
        let keys = match endpoint {
            Some(name) => target.endpoint_keys.entry(name).or_default(),
            None => &mut target.keys,
        };
        *keys = shared.keys()?.or(keys);
        Ok(Target {
            name: self.rename.unwrap_or(target.name),
            url: self.url.unwrap_or(target.url),
            ca_file: self.ca_file.or(target.ca_file),
            ..target
        })
    }
}

fn list(engine: &Engine, json: bool) -> Result<()> {
    let mut out = stdout();
    let config = engine.config();
    for target in &config.targets {
        let Target { name, url, ca_file, keys, headers, .. } = target;
        let known = |count| config.check_read(Owner::Target(name.clone())).ok().map(|()| count);
        let served = target.served().map(|endpoint| {
            let secrets = target.endpoint_keys.get(endpoint).map_or(0, |keys| keys.secrets.len());
            (endpoint, target.serving(endpoint).url, known(secrets))
        });
        let headers = headers.iter().map(|(name, _)| name).collect_vec();
        if json {
            let endpoints = served.map(|(name, url, secrets)| {
                json!({ "name": name, "path": target.paths.get(name), "url": url, "secrets": secrets })
            });
            json_line(
                &mut out,
                &json!({ "name": name, "url": url, "ca_file": ca_file, "secrets": known(keys.secrets.len()), "headers": headers, "endpoints": endpoints.collect_vec() }),
            )?;
        } else {
            let rest = format!(
                "{url}  {}  {}",
                secret_count(known(keys.secrets.len())),
                headers.iter().join(", ")
            );
            writeln!(out, "{}  {}", paint(STRONG, name), safe(rest.trim_end()))?;
            for (endpoint, url, secrets) in served {
                let line = format!("{endpoint}  {url}  {}", secret_count(secrets));
                writeln!(out, "  {}", safe(&line))?;
            }
        }
    }
    Ok(out.flush()?)
}
