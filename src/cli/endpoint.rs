//! `endpoint`: saved paths, each with a provider and secrets.

use std::io::Write;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};
use itertools::Itertools;
use serde_json::json;
use strum::VariantNames;

use super::listen::Answering;
use super::output::{Exit, STRONG, counted, json_line, paint, progress, safe, stdout, warn};
use super::shared::{self, Shared};
use crate::engine::{EndpointEdit, EndpointPart, Engine};
use crate::model::{Endpoint, Forward};

#[derive(Args)]
pub struct Endpoints {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Print the endpoints
    List,
    /// Save a new endpoint, with --provider, --secret-env or --secret-file, and --param
    Add(Fields),
    /// Change an endpoint, and recheck its captures. The one named `default` takes all other paths
    Set(Fields),
    /// Remove an endpoint and its secrets. Its captures stay
    Remove { name: String },
}

#[derive(Args)]
struct Fields {
    name: String,
    /// The path that it takes, with those below it [default: /NAME]
    #[arg(long)]
    path: Option<String>,
    /// Give it another name
    #[arg(long, value_name = "NAME")]
    rename: Option<String>,
    /// Go on accepting its present secrets beside the new one
    #[arg(long)]
    rotate: bool,
    /// The URL registered with the provider, for schemes that sign it
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
    /// Pass each request on, and relay the reply
    #[arg(long, value_name = "URL|TARGET")]
    forward: Option<String>,
    /// Re-sign the valid, fresh requests that are passed on, with the target's secret
    #[arg(long, requires = "forward")]
    resign: bool,
    /// Also pass on what cannot be a webhook. Anyone who knows the URL then reaches the whole app
    #[arg(long)]
    forward_all: bool,
    #[command(flatten)]
    reply: Answering,
    /// Give up its saved secrets if the keychain does not yield them, so that new ones can be saved
    #[arg(long)]
    forget_unread: bool,
    /// Remove this from it
    #[arg(long, value_name = "WHAT", value_parser = part())]
    clear: Vec<EndpointPart>,
}

fn part() -> impl TypedValueParser<Value = EndpointPart> {
    PossibleValuesParser::new(EndpointPart::VARIANTS).try_map(|name| name.parse::<EndpointPart>())
}

impl Endpoints {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let engine = shared::open(&shared.saved())?;
        // The name of the endpoint that was given a path.
        let mut placed = None;
        match self.action.unwrap_or(Action::List) {
            Action::List => {
                shared::report_settings(&engine.config());
                return list(&engine, shared.json);
            }
            Action::Add(fields) => {
                let name = fields.name.clone();
                let mut edit = fields.edit(shared)?;
                placed = Some(edit.name.get_or_insert(name).clone());
                engine.edit_endpoint(None, edit)?;
            }
            Action::Set(fields) => {
                let name = fields.name.clone();
                let edit = fields.edit(shared)?;
                placed = edit.path.is_some().then(|| edit.name.as_ref().unwrap_or(&name).clone());
                engine.edit_endpoint(Some(&name), edit)?;
            }
            Action::Remove { name } => engine.remove_endpoint(&name)?,
        }
        shared::report_settings(&engine.config());
        shared.report_secret_place(&engine, false);
        if let Some(name) = placed {
            suggest_provider(&engine, &name)?;
        }
        let bar = progress("Rechecking", 1);
        engine.recheck(|done, total| {
            bar.set_length(total);
            bar.set_position(done);
        })?;
        Ok(Exit::Success)
    }
}

impl Fields {
    fn edit(self, shared: &Shared) -> Result<EndpointEdit> {
        Ok(EndpointEdit {
            name: self.rename,
            path: self.path,
            provider: shared.provider.clone(),
            public_url: self.public_url,
            forward: self.forward.map(|to| Forward {
                to,
                resign: self.resign,
                ..Forward::default()
            }),
            forward_all: self.forward_all,
            reply: self.reply.rules(),
            keys: shared.keys()?,
            rotate: self.rotate,
            forget_unread: self.forget_unread,
            clear: self.clear,
        })
    }
}

/// Only says so: a path may bear a provider's name by chance.
fn suggest_provider(engine: &Engine, name: &str) -> Result<()> {
    let config = engine.config();
    if let Some(endpoint) = config.endpoint(name).filter(|endpoint| endpoint.provider.is_none())
        && let Some(provider) = config.provider_for_path(&endpoint.path)
    {
        let words = ["hookloupe", "endpoint", "set", name, "--provider", provider.id.as_str()];
        let (provider, command) = (provider.short_name(), shlex::try_join(words)?);
        warn(format!("The path suggests {provider}. To judge its requests as that: {command}"));
    }
    Ok(())
}

fn list(engine: &Engine, json: bool) -> Result<Exit> {
    let mut out = stdout();
    let config = engine.config();
    for endpoint in &config.endpoints {
        let Endpoint { name, path, provider, public_url, forward, reply, keys } = endpoint;
        let secrets = config.check_keys_read(endpoint).ok().map(|()| keys.secrets.len());
        if json {
            let mut record = serde_json::to_value(endpoint)?;
            record["secrets"] = json!(secrets);
            record["params"] = json!(keys.params.keys().collect_vec());
            if let Some(forward) = forward {
                record["forward"]["all"] = json!(forward.all);
            }
            json_line(&mut out, &record)?;
            continue;
        }
        let parts = [
            Some(if endpoint.is_default() { "any other path".to_owned() } else { path.clone() }),
            Some(provider.clone().unwrap_or_else(|| "detects the provider".to_owned())),
            Some(secret_count(secrets)),
            public_url.clone(),
            forward.as_ref().map(|forward| {
                let what = if forward.all { "forwards everything" } else { "forwards" };
                let how = if forward.resign { ", re-signed" } else { "" };
                format!("{what} to {}{how}", forward.to)
            }),
            (!reply.is_default()).then(|| "has reply rules".to_owned()),
        ];
        writeln!(
            out,
            "{}  {}",
            paint(STRONG, name),
            safe(&parts.into_iter().flatten().join("  "))
        )?;
    }
    out.flush()?;
    Ok(Exit::Success)
}

/// `None` stands for secrets that could not be read.
pub(super) fn secret_count(count: Option<usize>) -> String {
    count.map_or_else(|| "secrets unread".to_owned(), |count| counted(count as u64, "secret"))
}
