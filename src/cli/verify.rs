//! `verify` and `sign`: requests in a file, with no history.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use jiff::Timestamp;

use super::edits::Edits;
use super::import::{ReadOptions, report_broken};
use super::notes::Diagnose;
use super::output::{Exit, exact, json_line, stdout, warn};
use super::record::{Record, line};
use super::shared::{Shared, moment};
use crate::engine::{Inspection, renew};
use crate::formats::Entry;
use crate::model::{SendOptions, TimeChoice};

#[derive(Args)]
pub struct Verify {
    /// Any file that `import` reads, or - for standard input
    file: PathBuf,
    /// When it arrived, in Unix seconds [default: the file's own time, else now]
    #[arg(long, value_name = "UNIX", value_parser = moment)]
    at: Option<Timestamp>,
    /// The URL that it was sent to, for schemes that sign it
    #[arg(long)]
    url: Option<String>,
    #[command(flatten)]
    diagnose: Diagnose,
    #[command(flatten)]
    reading: ReadOptions,
}

impl Verify {
    pub fn run(mut self, shared: &Shared) -> Result<Exit> {
        let config = shared.config()?;
        let mut out = stdout();
        let mut trusted = true;
        each_entry(&self.file, &self.reading, |mut entry| {
            let endpoint = config.endpoint_for(&entry.request);
            let input = config.entry_input(endpoint, &mut entry, self.url.as_deref(), self.at)?;
            entry.caveats.iter().for_each(warn);
            let summary = input.summary_of(&mut entry);
            trusted &= summary.state.is_valid_and_fresh();
            let notes =
                self.diagnose.notes(&Inspection::new(&config, input, &entry.request, &summary));
            if shared.json {
                let mut record = Record::new(&summary, entry.request.body());
                notes.add_to(&mut record)?;
                notes.remarks.iter().for_each(warn);
                json_line(&mut out, &record)?;
            } else {
                writeln!(out, "{}", line(&summary))?;
                notes.print(&mut out)?;
            }
            Ok(out.flush()?)
        })?;
        Ok(trusted.into())
    }
}

#[derive(Args)]
pub struct Sign {
    /// Any file that `import` reads, or - for standard input
    file: PathBuf,
    /// The time to sign, in Unix seconds [default: now]
    #[arg(long, value_name = "UNIX", value_parser = moment)]
    at: Option<Timestamp>,
    /// The URL that it will be sent to, for schemes that sign it
    #[arg(long)]
    url: Option<String>,
    #[command(flatten)]
    reading: ReadOptions,
    #[command(flatten)]
    edits: Edits,
}

impl Sign {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let config = shared.config()?;
        let options = SendOptions {
            time: self.at.map_or(TimeChoice::Now, TimeChoice::At),
            edits: self.edits.0,
            ..SendOptions::default()
        };
        each_entry(&self.file, &self.reading, |mut entry| {
            entry.caveats.iter().for_each(warn);
            let endpoint = config.endpoint_for(&entry.request);
            let input = config.entry_input(endpoint, &mut entry, self.url.as_deref(), None)?;
            let provider = input
                .provider
                .context("The request shows no provider. Name one with --provider.")?;
            ensure!(
                !input.endpoint.keys.secrets.is_empty(),
                "There is no secret to sign with. Give --secret-env, --secret-file or --endpoint."
            );
            exact(
                &renew(
                    Some(provider),
                    entry.request,
                    &options,
                    &input.endpoint.keys,
                    input.url.as_deref(),
                )?
                .to_bytes(),
            )
        })?;
        Ok(Exit::Success)
    }
}

/// A broken entry is reported and the others go on, but the whole then counts as unreadable.
fn each_entry(
    file: &Path,
    reading: &ReadOptions,
    mut each: impl FnMut(Entry) -> Result<()>,
) -> Result<()> {
    let (mut broken, mut stopped) = (0, Ok(()));
    let visit = |entry| {
        match entry {
            Ok(entry) => stopped = each(entry),
            Err(error) => {
                report_broken(file, &error);
                broken += 1;
            }
        }
        if stopped.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let read = reading.open(file).and_then(|source| source.read(|_| {}, visit));
    read.with_context(|| file.display().to_string())?;
    stopped?;
    ensure!(
        broken == 0,
        "{} in {} could not be read.",
        super::output::counted(broken, "request"),
        file.display()
    );
    Ok(())
}
