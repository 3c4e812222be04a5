//! `import`, and the reading of files that `verify` and `sign` share with it.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use tokio_util::sync::CancellationToken;

use super::output::{Exit, counted, is_closed_pipe, progress, stdout, warn};
use super::record::print_captures;
use super::shared::Shared;
use crate::engine::StoreError;
use crate::engine::{Engine, NamedFiles, Source};
use crate::formats::EntryError;
use crate::t;

#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct ReadOptions {
    /// Read the files that a cURL command or a .http file names for its body or headers
    #[arg(long)]
    read_files: bool,
}

impl ReadOptions {
    pub fn open(&self, path: &Path) -> Result<Source> {
        let named = if self.read_files { NamedFiles::All } else { NamedFiles::None };
        Ok(Source::open(path)?.allowing(named))
    }
}

pub fn report_broken(path: &Path, problem: &EntryError) {
    let fix = if problem.named_file.is_some() { " Add --read-files to allow it." } else { "" };
    warn(format_args!("error: {}: {problem}{fix}", path.display()));
}

#[derive(Args)]
pub struct Import {
    /// Raw HTTP, .http, cURL, HAR, JSON Lines, a tool's record, a log with headers and a body, or a
    /// body alone; - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print no line for each request
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    reading: ReadOptions,
}

impl Import {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let engine = shared.engine()?;
        let mut troubled = 0;
        for path in &self.files {
            match self.import(&engine, path, shared.json) {
                Ok(is_whole) => troubled += u64::from(!is_whole),
                Err(error) if error.is::<StoreError>() => return Err(error),
                Err(error) if self.files.len() == 1 => {
                    return Err(error.context(path.display().to_string()));
                }
                Err(error) => {
                    warn(format_args!("error: {}: {error:#}", path.display()));
                    troubled += 1;
                }
            }
        }
        ensure!(troubled == 0, "{} could not be read in full.", counted(troubled, "file"));
        Ok(Exit::Success)
    }

    /// Whether every entry could be read.
    fn import(&self, engine: &Engine, path: &Path, json: bool) -> Result<bool> {
        let bar = progress("Importing", 0);
        let advance = |done, total| {
            bar.set_length(total);
            bar.set_position(done);
        };
        let print = |ids: &[_]| {
            let ids = if self.quiet { &[] } else { ids };
            match bar.suspend(|| print_captures(&mut stdout(), engine.history(), ids, json)) {
                // Importing matters more than the lines about it.
                Err(error) if !is_closed_pipe(&error) => warn(format_args!("warning: {error:#}")),
                _ => {}
            }
        };
        let imported =
            engine.import(self.reading.open(path)?, &CancellationToken::new(), advance, print)?;
        bar.finish_and_clear();
        imported.problems.iter().for_each(|problem| report_broken(path, problem));
        if let more @ 1.. = imported.counts.broken - imported.problems.len() as u64 {
            warn(t!("import-more-problems", count = more));
        }
        warn(format_args!("{}: {}.", path.display(), imported.headline()));
        imported.caveats().iter().for_each(|caveat| warn(format_args!("  {caveat}")));
        Ok(imported.counts.broken == 0)
    }
}
