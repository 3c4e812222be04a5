//! `audit` and `scenarios`.

use std::io::Write;
use std::num::NonZeroU16;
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
use super::shared::{self, Shared, capture_id, read_input};
use crate::audit::{self, Check, Commands, Report, Scenario, Step, Verdict};
use crate::engine::{self, AuditEvent, AuditOptions, Consent, Engine, Rig, header_changes};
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
    #[arg(long, group = "event", value_name = "NAME|FILE", conflicts_with_all = ["check", "skip"])]
    scenario: Option<String>,
    /// Your own order id, for the scenario's events
    #[arg(long, requires = "scenario", value_name = "ID")]
    order: Option<String>,
    #[command(flatten)]
    edits: Edits,
    /// Set a header in every request; with no value, remove it
    #[arg(short = 'H', long, value_name = "NAME: VALUE", value_parser = shared::header)]
    header: Vec<(String, String)>,
    /// Run only this check. Repeat it for several
    #[arg(long, value_name = "NAME", value_parser = check_name())]
    check: Vec<Check>,
    /// Leave this check out. Repeat it for several
    #[arg(long, value_name = "NAME", value_parser = check_name(), hide_possible_values = true)]
    skip: Vec<Check>,
    /// Exit with 1 also where the handler only does what the provider's own library does
    #[arg(long)]
    fail_on_warn: bool,
    #[command(flatten)]
    rig: RigOptions,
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

fn check_name() -> impl TypedValueParser<Value = Check> {
    PossibleValuesParser::new(Check::VARIANTS).try_map(|name| name.parse::<Check>())
}

/// How to look into the app, and what stands in for the provider.
#[derive(Args)]
#[command(about = None, long_about = None)]
pub(super) struct RigOptions {
    /// A shell command that prints how many times the app has acted
    #[arg(long, value_name = "CMD")]
    count_command: Option<String>,
    /// The longest wait for the count or the state to move, for an app with a slow queue [default: 3s]
    #[arg(long, value_name = "TIME", value_parser = crate::model::parse_duration)]
    count_wait: Option<Duration>,
    /// A shell command that makes an order in the app. Each PATH=TEXT line that it prints is set in the events
    #[arg(long, value_name = "CMD")]
    order_command: Option<String>,
    /// For a scenario: a shell command that prints the state of the order in HOOKLOUPE_ORDER
    #[arg(long, value_name = "CMD")]
    state_command: Option<String>,
    /// Stand in for the provider's API on 127.0.0.1:PORT during the run
    #[arg(long, value_name = "PORT")]
    api_port: Option<NonZeroU16>,
}

impl RigOptions {
    pub(super) fn rig(&self) -> Rig {
        Rig {
            commands: Commands {
                count: self.count_command.clone(),
                order: self.order_command.clone(),
                state: self.state_command.clone(),
            },
            patience: self.count_wait.unwrap_or(audit::USUAL_PATIENCE),
            api_port: self.api_port,
            ..Rig::default()
        }
    }
}

impl Audit {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let is_state_used = self.scenario.is_some() || self.rig.state_command.is_none();
        anyhow::ensure!(is_state_used, "--state-command needs --scenario.");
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
            skipped: self.skip.clone(),
            headers: header_changes(&self.header),
            rig: self.rig.rig(),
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
            files::write_bytes(path, &report.junit(self.fail_on_warn)?)?;
        }
        if let Some(path) = &self.markdown {
            files::write_bytes(path, report.markdown().as_bytes())?;
        }
        let mut out = stdout();
        if shared.json {
            report.json().try_for_each(|line| json_line(&mut out, &line))?;
        } else {
            self.print(&mut out, &report)?;
        }
        out.flush()?;
        report.notes.iter().for_each(|note| warn(safe(note)));
        Ok((!report.has_failed(self.fail_on_warn) && !cancel.is_cancelled()).into())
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
        for outcome in &report.outcomes {
            let audit::Outcome { topic, verdict, message, exchanges } = outcome;
            let word = verdict_word(*verdict);
            writeln!(out, "{word}  {:width$}  {}", topic.name, safe(message))?;
            if outcome.needs_fix() {
                writeln!(out, "{:14}{}", "", paint(QUIET, &t!("audit-why", why = &topic.why)))?;
                writeln!(out, "{:14}{}", "", paint(QUIET, &t!("audit-fix", fix = &topic.fix)))?;
            }
            if self.verbose {
                for exchange in exchanges {
                    writeln!(out, "\n{}\n", safe_lines(exchange.text().as_bytes()))?;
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

/// In its colour, and as wide as the longest.
pub(super) fn verdict_word(verdict: Verdict) -> String {
    let style = match verdict {
        Verdict::Pass => GOOD,
        Verdict::Fail => BAD,
        Verdict::Undetermined | Verdict::Warn => WARNING,
        Verdict::Skipped => QUIET,
    };
    paint(style, &format!("{:12}", verdict.to_string()))
}

fn scenario(engine: &Engine, name: &str) -> Result<Scenario> {
    if name.to_lowercase().ends_with(".toml") {
        return engine::read_scenario(Path::new(name));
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
        all.retain(|one| shared.provider.iter().all(|id| id.eq_ignore_ascii_case(one.provider())));
        let width = all.iter().map(|one| one.name.chars().count()).max().unwrap_or(0);
        let mut out = stdout();
        for one in &all {
            if !shared.json {
                writeln!(out, "{:width$}  {}", safe(&one.name), safe(one.expect()))?;
                continue;
            }
            let line = serde_json::json!({
                "name": one.name,
                "provider": one.provider(),
                "title": one.title(),
                "expect": one.expect(),
                "events": Vec::from_iter(one.steps().map(Step::label)),
            });
            json_line(&mut out, &line)?;
        }
        out.flush()?;
        warn(format_args!("Your own files go in {}.", engine.scenarios_dir().display()));
        Ok(Exit::Success)
    }
}
