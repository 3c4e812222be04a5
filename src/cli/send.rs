//! `send`, `replay` and `catch-up`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::edits::Edits;
use super::output::{
    Exit, QUIET, WARNING, counted, exact, json_line, paint, progress, safe, safe_lines, stdout,
    warn,
};
use super::questions::ask;
use super::record::{attempt_json, attempt_line};
use super::shared::{self, Shared, capture_id, read_input};
use crate::engine::{
    self, BatchOrder, Consent, Engine, Events, NewEvent, Pace, Plan, Progress, Schedule, Selection,
    SendRequest, SendSummary, Sending, Sent,
};
use crate::model::{Attempt, CaptureId, IdChoice, KeyChoice, SendOptions, TimeChoice};
use crate::text;

/// What is changed on the way out.
#[derive(Args)]
#[command(about = None, long_about = None)]
struct Changes {
    #[command(flatten)]
    edits: Edits,
    /// Set a header; with no value, remove it
    #[arg(short = 'H', long, value_name = "NAME: VALUE", value_parser = shared::header)]
    header: Vec<(String, String)>,
    /// Give the event a new id, in its header and body
    #[arg(long)]
    new_id: bool,
    /// Sign a time this many seconds from now; negative for the past
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    shift: Option<i64>,
    /// Trust the certificate authority in this PEM file too
    #[arg(long, value_name = "FILE")]
    ca_file: Option<PathBuf>,
    /// Print the exact request instead of sending it
    #[arg(long, conflicts_with = "retry")]
    preview: bool,
    /// Retry on the provider's schedule until it is delivered
    #[arg(long)]
    retry: bool,
    /// Make the waits of --retry or --original-gaps this many times shorter
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0)]
    speed: f64,
}

impl Changes {
    fn engine(&self, shared: &Shared) -> Result<std::sync::Arc<Engine>> {
        shared.engine_trusting(self.ca_file.clone())
    }

    fn options(&self, shared: &Shared, engine: &Engine, to: String) -> Result<SendOptions> {
        Ok(SendOptions {
            to,
            key: shared.key_choice(&engine.config())?,
            time: self.shift.map_or(TimeChoice::Now, TimeChoice::Shifted),
            id: if self.new_id { IdChoice::New } else { IdChoice::Keep },
            edits: self.edits.0.clone(),
            headers: engine::header_changes(&self.header),
            ..SendOptions::default()
        })
    }

    fn send(&self, engine: &Engine, mut request: SendRequest, json: bool) -> Result<Exit> {
        request.schedule.retry = self.retry.then_some(self.speed);
        // A preview sends nothing.
        request.consent.live |= self.preview;
        let is_new_event = matches!(request.events, Events::Draft(_));
        let mut plan = engine.plan_send(request)?;
        ask(&mut plan, Some("--keep-signature"))?;
        if self.preview {
            exact(&engine.preview(&plan)?.request.to_bytes())?;
            return Ok(Exit::Success);
        }
        if plan.requests() > 1 {
            return run_many(engine, &plan, json);
        }
        let mut printed = Ok(());
        let total = engine.send(&plan, &engine::interrupted()?, |progress| match progress {
            Progress::Sent(sent) if self.retry || (json && !is_new_event) => {
                printed = print_sent(&sent, json)
            }
            Progress::Sent(sent) => printed = print_reply(&sent.attempt, json),
            Progress::Waiting { gap, wait } => warn(format_args!(
                "The provider would wait {}; retrying in {}.",
                text::duration(gap),
                text::duration(wait)
            )),
        })?;
        printed.map(|()| outcome(engine, total))
    }
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("event").required(true))]
pub struct Send {
    #[arg(value_name = "URL|TARGET")]
    to: String,
    /// The body's file, or - for standard input
    #[arg(long, group = "event", value_name = "FILE")]
    body: Option<PathBuf>,
    /// An illustrative event of this type, with fresh ids and times
    #[arg(long, group = "event", value_name = "TYPE")]
    sample: Option<String>,
    /// The event type of --body. GitHub and others name it in a header, not in the body
    #[arg(long = "type", value_name = "TYPE", conflicts_with = "sample",
        value_parser = clap::builder::NonEmptyStringValueParser::new())]
    kind: Option<String>,
    /// Where the signature is the secret itself, send the endpoint's to this place too
    #[arg(long)]
    keep_credentials: bool,
    #[command(flatten)]
    changes: Changes,
}

impl Send {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let engine = self.changes.engine(shared)?;
        let event = match &self.body {
            Some(file) => NewEvent::Body(read_input(file)?),
            None => NewEvent::Sample(self.sample),
        };
        let config = engine.config();
        let mut draft =
            config.new_draft(shared.endpoint.as_deref(), shared.provider.as_deref(), &event)?;
        let mut options = self.changes.options(shared, &engine, self.to)?;
        options.keep_credentials = self.keep_credentials;
        if let Some(kind) = &self.kind {
            draft = config.with_event_type(draft, kind)?;
        } else if self.body.is_some()
            && let Some(warning) = config.assumed_type(&draft, &options)
        {
            warn(format_args!("warning: {warning}"));
        }
        self.changes.send(
            &engine,
            SendRequest::new(Events::Draft(draft.into()), options),
            shared.json,
        )
    }
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("which").required(true))]
pub struct Replay {
    #[arg(group = "which", value_name = "ID", value_parser = capture_id)]
    ids: Vec<CaptureId>,
    /// The captures that match a filter, oldest first
    #[arg(long, group = "which", allow_hyphen_values = true)]
    filter: Option<String>,
    /// Where to send them [default: where their endpoint forwards, else where its captures last went]
    #[arg(long, value_name = "URL|TARGET")]
    to: Option<String>,
    /// Send this file's bytes as the body
    #[arg(long, value_name = "FILE")]
    body: Option<PathBuf>,
    /// Send the signature and timestamp as they were captured
    #[arg(long, conflicts_with_all = ["shift", "keep_time"])]
    keep_signature: bool,
    /// Sign the captured time, not the present
    #[arg(long, conflicts_with = "shift")]
    keep_time: bool,
    /// Also send the captured Authorization, Cookie, API key and token headers
    #[arg(long)]
    keep_credentials: bool,
    /// Also sign the captures that did not verify. Anyone who knows the receiver's URL can make one
    #[arg(long)]
    sign_unverified: bool,
    #[command(flatten)]
    changes: Changes,
    /// Send the last one first
    #[arg(long)]
    reverse: bool,
    /// Send them in the random order that this seed gives
    #[arg(long, value_name = "SEED", conflicts_with = "reverse")]
    shuffle: Option<u64>,
    /// Send each this many times
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "retry")]
    times: u32,
    /// Have this many requests out at once
    #[arg(long, value_name = "N", default_value_t = 1)]
    concurrency: usize,
    /// Send this many a second
    #[arg(long, value_name = "N")]
    rate: Option<f64>,
    /// Keep the gaps between their arrivals
    #[arg(long, conflicts_with = "rate")]
    original_gaps: bool,
    /// Send a batch with live-mode events in it without asking
    #[arg(long, short)]
    yes: bool,
}

impl Replay {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let engine = self.changes.engine(shared)?;
        let selection = match &self.filter {
            Some(text) => {
                Selection::Matched(engine.history().matching(&shared::parse_filter(text)?, None)?)
            }
            None => Selection::Named(self.ids.clone()),
        };
        let mut options =
            self.changes.options(shared, &engine, self.to.clone().unwrap_or_default())?;
        options.keep_signature = self.keep_signature;
        options.keep_credentials = self.keep_credentials;
        if self.keep_time {
            options.time = TimeChoice::Original;
        }
        let mut request = SendRequest::new(Events::Captures(selection), options);
        request.body = self.body.as_deref().map(read_input).transpose()?;
        if shared.provider.is_some() || shared.endpoint.is_some() {
            request.provider = engine.config().default_endpoint().provider.clone();
        }
        request.schedule = self.schedule();
        request.consent = Consent { unverified: self.sign_unverified, live: self.yes };
        self.changes.send(&engine, request, shared.json)
    }

    fn schedule(&self) -> Schedule {
        let in_order = if self.reverse { BatchOrder::Reversed } else { BatchOrder::AsGiven };
        let unpaced =
            if self.original_gaps { Pace::OriginalGaps(self.changes.speed) } else { Pace::AtOnce };
        Schedule {
            order: self.shuffle.map_or(in_order, BatchOrder::Shuffled),
            times: self.times,
            concurrency: self.concurrency,
            pace: self.rate.map_or(unpaced, Pace::PerSecond),
            retry: None,
        }
    }
}

#[derive(Args)]
pub struct CatchUp {
    /// The app, for an endpoint that forwards nowhere. What it accepts counts as delivered
    #[arg(long, value_name = "URL|TARGET")]
    to: Option<String>,
    /// Only those that match a filter
    #[arg(long, allow_hyphen_values = true, default_value = "", hide_default_value = true)]
    filter: String,
    /// Also send the captured credential headers, and the endpoint's token, to --to
    #[arg(long, requires = "to")]
    keep_credentials: bool,
    /// Send nothing, and stop counting them as owed
    #[arg(long, conflicts_with = "to")]
    dismiss: bool,
}

impl CatchUp {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let engine = shared.engine()?;
        let filter = shared.terms(Some(self.filter), Vec::new())?;
        if self.dismiss {
            let ids = engine.dismissable(filter)?;
            engine.history().dismiss(&ids)?;
            warn(format_args!("Dismissed {}.", counted(ids.len() as u64, "capture")));
            return Ok(Exit::Success);
        }
        let options = SendOptions {
            to: self.to.unwrap_or_default(),
            key: KeyChoice::Given(shared.keys()?),
            keep_credentials: self.keep_credentials,
            ..SendOptions::default()
        };
        let mut plan = engine.plan_send(SendRequest::new(Events::Owed(filter), options))?;
        ask(&mut plan, None)?;
        run_many(&engine, &plan, shared.json)
    }
}

/// Runs a plan with a line for each request, and a summary.
fn run_many(engine: &Engine, plan: &Plan<Sending>, json: bool) -> Result<Exit> {
    let bar = progress("Sending", plan.requests());
    let total = engine.send(plan, &engine::interrupted()?, |progress| {
        if let Progress::Sent(sent) = progress {
            // A closed output must not cut a batch short.
            if let Err(cause) = bar.suspend(|| print_sent(&sent, json)) {
                tracing::debug!(%cause, "a line was not printed");
            }
            bar.inc(1);
        }
    })?;
    drop(bar);
    let SendSummary { delivered, failed, changed, settled_elsewhere, elapsed, .. } = total;
    let (unsent, elapsed) = (total.unsent(), text::duration(elapsed));
    warn(format_args!(
        "{delivered} delivered, {failed} failed, {unsent} not sent, {changed} with a changed reply, in {elapsed}."
    ));
    if settled_elsewhere > 0 {
        warn(crate::t!("catch-up-settled-elsewhere", count = settled_elsewhere));
    }
    Ok(outcome(engine, total))
}

/// Also says so if the attempts did not reach the history.
fn outcome(engine: &Engine, total: SendSummary) -> Exit {
    if let Some(trouble) = engine.status().trouble {
        warn(format_args!("warning: The history could not be written to. {trouble}"));
    }
    (total.delivered == total.planned).into()
}

fn print_sent(Sent { attempt, changed_from }: &Sent, json: bool) -> Result<()> {
    let changed = changed_from.is_some();
    let mut out = std::io::stdout().lock();
    if json {
        let mut record = attempt_json(attempt);
        record["changed"] = changed.into();
        return json_line(&mut out, &record);
    }
    Ok(writeln!(
        out,
        "{}{}",
        attempt_line(attempt),
        if changed { paint(WARNING, "  reply changed") } else { String::new() }
    )?)
}

fn print_reply(attempt: &Attempt, json: bool) -> Result<()> {
    let mut out = stdout();
    match &attempt.outcome {
        _ if json => json_line(&mut out, &attempt_json(attempt))?,
        Err(_) => writeln!(out, "{}", attempt_line(attempt))?,
        Ok(reply) => {
            writeln!(out, "{}", attempt_line(attempt))?;
            for (name, value) in &reply.headers {
                writeln!(
                    out,
                    "{} {}",
                    paint(QUIET, &format!("{name}:")),
                    safe(&String::from_utf8_lossy(value))
                )?;
            }
            if !reply.body.is_empty() {
                writeln!(out, "\n{}", safe_lines(&reply.body))?;
            }
        }
    }
    Ok(out.flush()?)
}
