//! `save` and `test`: captures as scenario files, and those files as tests.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::Args;

use super::audit::{RigOptions, verdict_word};
use super::edits::Edits;
use super::output::{
    Exit, QUIET, counted, json_line, paint, progress, safe, safe_lines, stdout, warn,
};
use super::questions::ask;
use super::shared::{self, Shared, capture_id};
use crate::audit::{Outcome, Report, junit};
use crate::engine::{
    self, FileExists, SaveOptions, Selection, TestOptions, ToSave, header_changes,
};
use crate::model::CaptureId;
use crate::{files, t};

#[derive(Args)]
pub struct Save {
    #[arg(required = true, value_name = "ID", value_parser = capture_id)]
    ids: Vec<CaptureId>,
    /// The scenario file to write
    #[arg(long, short, value_name = "FILE.toml")]
    output: PathBuf,
    #[command(flatten)]
    edits: Edits,
    /// Set a header; with no value, remove it
    #[arg(short = 'H', long, value_name = "NAME: VALUE", value_parser = shared::header)]
    header: Vec<(String, String)>,
    /// Replace the file if it is there
    #[arg(long)]
    force: bool,
    /// Also save captures that did not verify, which running the file will sign
    #[arg(long)]
    sign_unverified: bool,
}

impl Save {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let engine = shared.engine()?;
        let mut plan = engine.plan_save(SaveOptions {
            events: ToSave::Captures(Selection::Named(self.ids)),
            provider: shared.provider.clone(),
            edits: self.edits.0,
            headers: header_changes(&self.header),
            sign_unverified: self.sign_unverified,
        })?;
        ask(&mut plan, None)?;
        let steps = engine.save(&plan, &self.output, self.force).map_err(|cause| {
            if cause.is::<FileExists>() {
                anyhow!("{cause} Add --force to replace it.")
            } else {
                cause
            }
        })?;
        let mut out = stdout();
        if shared.json {
            json_line(&mut out, &serde_json::json!({ "file": self.output, "steps": steps }))?;
        } else {
            warn(format_args!(
                "Saved {} to {}.",
                counted(steps as u64, "step"),
                self.output.display()
            ));
        }
        out.flush()?;
        Ok(Exit::Success)
    }
}

#[derive(Args)]
pub struct Test {
    /// Scenario files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_name = "URL|TARGET")]
    to: String,
    /// Give one of the files' variables another value than its default
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
    var: Vec<(String, String)>,
    /// Set a header in every request; with no value, remove it
    #[arg(short = 'H', long, value_name = "NAME: VALUE", value_parser = shared::header)]
    header: Vec<(String, String)>,
    #[command(flatten)]
    rig: RigOptions,
    /// Also write a JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print each request and reply
    #[arg(long, short)]
    verbose: bool,
    /// Trust the certificate authority in this PEM file too
    #[arg(long, value_name = "FILE")]
    ca_file: Option<PathBuf>,
}

fn variable(text: &str) -> Result<(String, String)> {
    let (name, value) = text.split_once('=').context("write it as NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

impl Test {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let engine = shared.engine_trusting(self.ca_file.clone())?;
        let tests = engine.plan_tests(&TestOptions {
            paths: self.paths.clone(),
            to: self.to.clone(),
            key: shared.key_choice(&engine.config())?,
            endpoint: shared.endpoint.clone(),
            vars: self.var.clone(),
            headers: header_changes(&self.header),
            rig: self.rig.rig(),
        })?;
        for file in tests.live() {
            warn(format_args!("warning: {}", t!("test-live", file = file.display().to_string())));
        }
        // A report that cannot be written should stop the run before it has any effect.
        self.junit.iter().try_for_each(|path| files::write_bytes(path, b""))?;

        let cancel = engine::interrupted()?;
        let bar = progress("Testing", tests.requests() as u64);
        let mut reports = Vec::new();
        let ran = engine.run_tests(
            &tests,
            &cancel,
            |sent| bar.set_position(sent as u64),
            |file, report| {
                bar.suspend(|| self.print(file, &report, shared.json))?;
                reports.push(Report { title: file.display().to_string(), ..report });
                Ok(())
            },
        );
        drop(bar);
        if let Some(path) = &self.junit {
            files::write_bytes(path, &junit(&reports, Outcome::fails_test)?)?;
        }
        ran?;
        let outcomes = reports.into_iter().flat_map(|report| report.outcomes);
        let all = Report { outcomes: outcomes.collect(), ..Report::default() };
        warn(format_args!("{}.", all.tally()));
        Ok((!all.outcomes.iter().any(Outcome::fails_test) && !cancel.is_cancelled()).into())
    }

    fn print(&self, file: &Path, report: &Report, json: bool) -> Result<()> {
        let (mut out, file) = (stdout(), file.display().to_string());
        for (outcome, mut record) in report.outcomes.iter().zip(report.json()) {
            if json {
                record["file"] = file.as_str().into();
                json_line(&mut out, &record)?;
                continue;
            }
            let place = paint(QUIET, &safe(&format!("{file} {}", outcome.topic.name)));
            writeln!(
                out,
                "{}  {place}  {}",
                verdict_word(outcome.verdict),
                safe(&outcome.message)
            )?;
            for exchange in outcome.exchanges.iter().filter(|_| self.verbose) {
                writeln!(out, "\n{}\n", safe_lines(exchange.text().as_bytes()))?;
            }
        }
        out.flush()?;
        report.notes.iter().for_each(|note| warn(safe(note)));
        Ok(())
    }
}
