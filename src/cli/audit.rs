//! `audit` and `scenarios`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantNames;

use super::edits::Edits;
use super::output::{
    BAD, Exit, GOOD, QUIET, WARNING, exact, json_line, paint, progress, safe, safe_lines, stdout,
    warn,
};
use super::questions::ask;
use super::shared::{Shared, capture_id, read_input};
use crate::audit::{self, Check, Report, Scenario, Verdict, transcript};
use crate::engine::{self, AuditEvent, AuditOptions, Consent, Engine};
use crate::model::CaptureId;
use crate::{files, t};

#[derive(Args)]
#[command(group = clap::ArgGroup::new("event"))]
pub struct Audit {
    #[arg(value_name = "URL|TARGET")]
    to: String,
    /// Start from this body, or - for standard input [default: the provider's first sample]
    #[arg(long, group = "event", value_name = "FILE")]
    body: Option<PathBuf>,
    /// The event type of that body, where the provider has it in a header
    #[arg(long = "type", requires = "body", value_name = "TYPE")]
    kind: Option<String>,
    /// Start from the sample of this type
    #[arg(long, group = "event", value_name = "TYPE")]
    sample: Option<String>,
    /// Start from this capture
    #[arg(long, group = "event", value_name = "ID", value_parser = capture_id)]
    capture: Option<CaptureId>,
    /// Play this scenario in place of the checks: a name from `hookloupe scenarios`, or a file
    #[arg(long, group = "event", value_name = "NAME|FILE", conflicts_with = "check")]
    scenario: Option<String>,
    /// Your own order id, for the scenario's events
    #[arg(long, requires = "scenario", value_name = "ID")]
    order: Option<String>,
    #[command(flatten)]
    edits: Edits,
    /// Run only this check. Repeat it for several
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(Check::VARIANTS).try_map(|name| name.parse::<Check>()))]
    check: Vec<Check>,
    /// A shell command that prints how many times the app has acted
    #[arg(long, value_name = "CMD")]
    count_command: Option<String>,
    /// The longest wait for the count to move, for an app with a slow queue [default: 3s]
    #[arg(long, value_name = "TIME", value_parser = crate::model::parse_duration, requires = "count_command")]
    count_wait: Option<Duration>,
    /// Also write a JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write a Markdown report
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Print each request and reply
    #[arg(long, short)]
    verbose: bool,
    /// Trust the certificate authority in this PEM file too
    #[arg(long, value_name = "FILE")]
    ca_file: Option<PathBuf>,
    /// Start from a live-mode capture without asking
    #[arg(long, short)]
    yes: bool,
    /// Start from a capture that did not verify. Anyone who knows the receiver's URL can make one
    #[arg(long, requires = "capture")]
    sign_unverified: bool,
}

impl Audit {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let engine = shared.engine_trusting(self.ca_file.clone())?;
        let config = engine.config();
        let mut audit = engine.plan_audit(AuditOptions {
            to: self.to.clone(),
            key: shared.key_choice(&config)?,
            endpoint: shared.endpoint.clone(),
            provider: shared.provider.clone(),
            event: self.event(&engine)?,
            edits: self.edits.0.clone(),
            checks: self.check.clone(),
            count_command: self.count_command.clone(),
            patience: self.count_wait.unwrap_or(audit::USUAL_PATIENCE),
            consent: Consent { unverified: self.sign_unverified, live: self.yes },
        })?;
        warn(audit.notice());
        if let Some(warning) = audit.assumed_type() {
            warn(format_args!("warning: {warning}"));
        }
        if audit.is_live() {
            warn(format_args!("warning: {}", t!("audit-live")));
        }
        ask(&mut audit, None)?;
        // A report that cannot be written should stop the audit before it has any effect.
        for path in self.junit.iter().chain(&self.markdown) {
            files::write_bytes(path, b"")?;
        }

        let cancel = engine::interrupted()?;
        let bar = progress("Auditing", audit.requests() as u64);
        let report = engine.run_audit(&audit, &cancel, |sent| bar.set_position(sent as u64))?;
        drop(bar);
        if let Some(path) = &self.junit {
            files::write_bytes(path, &report.junit()?)?;
        }
        if let Some(path) = &self.markdown {
            files::write_bytes(path, report.markdown().as_bytes())?;
        }
        let mut out = stdout();
        if shared.json {
            report.json().try_for_each(|line| json_line(&mut out, &line))?;
            report.notes.iter().for_each(warn);
        } else {
            self.print(&mut out, &report)?;
        }
        out.flush()?;
        Ok((report.count(Verdict::Fail) == 0 && !cancel.is_cancelled()).into())
    }

    fn event(&self, engine: &Engine) -> Result<AuditEvent> {
        Ok(match self {
            Self { body: Some(file), .. } => {
                AuditEvent::Body { body: read_input(file)?, kind: self.kind.clone() }
            }
            Self { capture: Some(id), .. } => AuditEvent::Capture(*id),
            Self { scenario: Some(name), order, .. } => {
                AuditEvent::Scenario(scenario(engine, name)?.into(), order.clone())
            }
            Self { sample, .. } => AuditEvent::Sample(sample.clone()),
        })
    }

    fn print(&self, out: &mut impl Write, report: &Report) -> Result<()> {
        let width = report.outcomes.iter().map(|one| one.topic.name.len()).max().unwrap_or(0);
        for audit::Outcome { topic, verdict, message, exchanges } in &report.outcomes {
            let style = match verdict {
                Verdict::Pass => GOOD,
                Verdict::Fail => BAD,
                Verdict::Undetermined => WARNING,
                Verdict::Skipped => QUIET,
            };
            let word = paint(style, &format!("{:12}", verdict.to_string()));
            writeln!(out, "{word}  {:width$}  {}", topic.name, safe(message))?;
            if *verdict == Verdict::Fail {
                writeln!(out, "{:14}{}", "", paint(QUIET, &t!("audit-why", why = &topic.why)))?;
                writeln!(out, "{:14}{}", "", paint(QUIET, &t!("audit-fix", fix = &topic.fix)))?;
            }
            if self.verbose {
                for exchange in exchanges {
                    writeln!(out, "\n{}\n", safe_lines(transcript(exchange).as_bytes()))?;
                }
            }
        }
        writeln!(out, "\n{}.", report.tally())?;
        if report.count(Verdict::Fail) > 0 && !self.verbose && self.scenario.is_none() {
            warn("To run one check again and see its requests, add --check NAME --verbose.");
        }
        Ok(())
    }
}

fn scenario(engine: &Engine, name: &str) -> Result<Scenario> {
    if name.to_lowercase().ends_with(".toml") {
        let bytes = read_input(Path::new(name))?;
        return Ok(Scenario::read(name, &files::decode(&bytes).text)?);
    }
    let config = engine.config();
    Ok(known(engine).get(name, config.default_endpoint().provider.as_deref())?.clone())
}

fn known(engine: &Engine) -> audit::Scenarios {
    let scenarios = engine.scenarios();
    scenarios.problems.iter().for_each(|problem| warn(format_args!("warning: {problem}")));
    scenarios
}

#[derive(Args)]
pub struct Scenarios {
    /// Print this one's file, to copy and change
    name: Option<String>,
}

impl Scenarios {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let engine = shared.engine()?;
        if let Some(name) = self.name {
            return exact(scenario(&engine, &name)?.source.as_bytes()).map(|()| Exit::Success);
        }
        let mut all = known(&engine).all;
        all.retain(|one| shared.provider.iter().all(|id| id.eq_ignore_ascii_case(&one.provider)));
        let width = all.iter().map(|one| one.name.chars().count()).max().unwrap_or(0);
        let mut out = stdout();
        for one in &all {
            if !shared.json {
                writeln!(out, "{:width$}  {}", safe(&one.name), safe(one.expect()))?;
                continue;
            }
            let line = serde_json::json!({
                "name": one.name,
                "provider": one.provider,
                "title": one.title(),
                "expect": one.expect(),
                "events": Vec::from_iter(one.steps.iter().map(|step| &step.kind)),
            });
            json_line(&mut out, &line)?;
        }
        out.flush()?;
        warn(format_args!("Your own files go in {}.", engine.scenarios_dir().display()));
        Ok(Exit::Success)
    }
}
