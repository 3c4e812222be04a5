//! The command line: a thin front end on the engine. Doc comments here are the help text.

mod audit;
mod compare;
mod edits;
mod endpoint;
mod export;
mod history;
mod import;
mod list;
mod listen;
mod manual;
mod mcp;
mod notes;
mod output;
mod providers;
mod questions;
mod record;
mod saved;
mod send;
mod settings;
mod shared;
mod show;
mod target;
mod timeline;
mod tunnel;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::engine::log;
use crate::model::filter::Keyword;
use output::{Exit, warn};
use shared::Shared;

/// Receive, inspect, verify, re-sign and resend webhooks.
///
/// With no command it opens the window, and takes the options of `listen`.
/// Exit status: 0 success; 1 the check or the delivery failed; 2 a wrong call or unreadable input.
#[derive(Parser)]
#[command(name = "hookloupe", version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: listen::Listen,
    #[command(flatten)]
    shared: Shared,
    /// Log what Hookloupe does to standard error, with secrets masked
    #[arg(long, global = true, help_heading = "Shared options")]
    debug: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Run the receiver with no window, printing a line for each request
    Listen(listen::Listen),
    /// Print stored captures, oldest first
    List(list::List),
    /// Print one capture with its attempts, or its exact bytes
    Show(show::Show),
    /// Print an event's deliveries against its provider's schedule, and the events of its object
    Timeline(timeline::ShowTimeline),
    /// Print what differs between two captures or attempts
    Compare(compare::Compare),
    /// Print the next capture that matches a filter
    Wait(history::Wait),
    /// Judge each request in a file, storing nothing
    Verify(verify::Verify),
    /// Print the request in a file, signed afresh
    Sign(verify::Sign),
    /// Sign and send a new event
    Send(send::Send),
    /// Re-sign and resend captures
    #[command(visible_alias = "resend")]
    Replay(send::Replay),
    /// Catch the app up: send it the events that it is still owed
    CatchUp(send::CatchUp),
    /// Judge and store the requests in files; the format is recognised from the content
    Import(import::Import),
    /// Write captures as JSON Lines, HAR, cURL commands or raw HTTP
    Export(export::Export),
    /// Save captures, with any edits, as the steps of a scenario file
    Save(saved::Save),
    /// Run scenario files against an app, and check its answers
    Test(saved::Test),
    /// Test whether a handler would credit a forged or repeated payment
    Audit(audit::Audit),
    /// List the scenarios that `audit --scenario` plays, or print one
    Scenarios(audit::Scenarios),
    /// Serve a coding agent over the Model Context Protocol, on standard input and output
    Mcp(mcp::Mcp),
    /// Pin captures, which keeps them from being pruned
    Pin(history::Pin),
    /// Write a note on a capture
    Note(history::Note),
    /// Delete captures
    Delete(history::Delete),
    /// List providers, describe your own, and make test key pairs
    Providers(providers::Providers),
    /// List and change endpoints: paths with a provider and secrets
    Endpoint(endpoint::Endpoints),
    /// List and change targets: saved places to send to
    Target(target::Targets),
    /// Show or change the settings, and show where files are kept
    Settings(settings::Settings),
    /// Print a shell's completion script
    Completions(manual::Completions),
    /// Print the manual page
    Man,
}

pub fn main() -> ExitCode {
    match run(Cli::parse_from(std::env::args_os().map(shield_negated_term))) {
        Ok(Exit::Success) => ExitCode::SUCCESS,
        Ok(Exit::Failed) => ExitCode::from(1),
        // The reader has all that it wanted, as with `| head`.
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            warn(log::redact(&format!("error: {error:#}")));
            ExitCode::from(2)
        }
    }
}

/// `-is:valid` would pass for short options. A filter ignores the space that is put before it.
fn shield_negated_term(argument: OsString) -> OsString {
    let key = argument.to_str().and_then(|text| text.strip_prefix('-')?.split_once(':'));
    match key.filter(|(key, _)| key.parse::<Keyword>().is_ok()) {
        Some((key, value)) => format!(" -{key}:{value}").into(),
        None => argument,
    }
}

fn start_window_log(shared: &Shared, debug: bool) -> Result<()> {
    if !cfg!(feature = "gui") {
        return Ok(());
    }
    let folders = shared.saved().folders()?;
    // First, as only an empty folder is made private. The window reports a failure itself.
    let created = folders.create();
    log::start(debug, Some(log::file_in(&folders.data)))?;
    if let Err(cause) = created {
        tracing::warn!("{cause:#}");
    }
    Ok(())
}

fn run(Cli { command, window, shared, debug }: Cli) -> Result<Exit> {
    let Some(command) = command else {
        start_window_log(&shared, debug)?;
        return window.open_window(&shared);
    };
    log::start(debug, None)?;
    anyhow::ensure!(
        window == listen::Listen::default(),
        "The receiver's options go after `listen`."
    );
    match command {
        Command::Listen(command) => command.run(&shared),
        Command::List(command) => command.run(&shared),
        Command::Show(command) => command.run(&shared),
        Command::Timeline(command) => command.run(&shared),
        Command::Compare(command) => command.run(&shared),
        Command::Wait(command) => command.run(&shared),
        Command::Verify(command) => command.run(&shared),
        Command::Sign(command) => command.run(&shared),
        Command::Send(command) => command.run(&shared),
        Command::Replay(command) => command.run(&shared),
        Command::CatchUp(command) => command.run(&shared),
        Command::Import(command) => command.run(&shared),
        Command::Export(command) => command.run(&shared),
        Command::Save(command) => command.run(&shared),
        Command::Test(command) => command.run(&shared),
        Command::Audit(command) => command.run(&shared),
        Command::Scenarios(command) => command.run(&shared),
        Command::Mcp(command) => command.run(&shared),
        Command::Pin(command) => command.run(&shared),
        Command::Note(command) => command.run(&shared),
        Command::Delete(command) => command.run(&shared),
        Command::Providers(command) => command.run(&shared),
        Command::Endpoint(command) => command.run(&shared),
        Command::Target(command) => command.run(&shared),
        Command::Settings(command) => command.run(&shared),
        Command::Completions(command) => command.run(),
        Command::Man => manual::man(),
    }
}
