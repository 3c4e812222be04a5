//! The app under test: its socket, the user's commands, and the API that it calls back.

use std::cell::Cell;
use std::num::NonZeroU16;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use futures_util::future::join_all;
use itertools::Itertools;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use super::command::{self, Output};
use crate::audit::{self, Commands, Handler, Order, Outbound, Report, StandIn};
use crate::engine::Engine;
use crate::engine::send::Destination;
use crate::model::Attempt;
use crate::net::loopback::Server;
use crate::provider::Provider;
use crate::{signing, t, text};

const READING_TIMEOUT: Duration = Duration::from_secs(10);
const ORDER_TIMEOUT: Duration = Duration::from_secs(60);
const QUOTED_LETTERS: usize = 200;

/// How the user looks into the app, and what stands in for the provider.
#[derive(Clone, Debug, PartialEq)]
pub struct Rig {
    pub commands: Commands,
    /// The longest wait for queued work.
    pub patience: Duration,
    /// Where the provider's API is stood in for, on 127.0.0.1.
    pub api_port: Option<NonZeroU16>,
    /// An order can make an event live, which no plan foresees. Such an event is then not sent.
    pub refuses_live: bool,
}

impl Default for Rig {
    fn default() -> Self {
        Self {
            commands: Commands::default(),
            patience: audit::USUAL_PATIENCE,
            api_port: None,
            refuses_live: false,
        }
    }
}

pub(super) struct App<'a> {
    pub engine: &'a Engine,
    pub destination: &'a Destination,
    pub provider: &'a Provider,
    pub rig: &'a Rig,
    /// The user has been told that the events are live.
    pub is_live: bool,
    pub cancel: &'a CancellationToken,
    /// It is told how many requests have been answered.
    pub progress: &'a dyn Fn(usize),
}

struct Running<'a> {
    app: App<'a>,
    api: Option<Arc<Mutex<StandIn>>>,
    sent: Cell<usize>,
    became_live: Cell<bool>,
}

impl App<'_> {
    /// The stand-in API is there for as long as `work` takes.
    pub fn test(self, work: impl FnOnce(&dyn Handler) -> Result<Report>) -> Result<Report> {
        let Some(port) = self.rig.api_port.map(NonZeroU16::get) else {
            return self.run(None, work);
        };
        let (engine, redactor) = (self.engine, self.destination.redactor.clone());
        let api = Arc::new(Mutex::new(StandIn::new(self.provider)?));
        let served = api.clone();
        let server = Server::start(port, Arc::new(move |request| served.lock().answer(request)));
        let server =
            engine.block_on(server).with_context(|| t!("api-no-port", port = port.to_string()))?;
        let report = self.run(Some(api.clone()), work);
        engine.block_on(server.stop());
        let mut report = report?;
        report.notes.extend(api.lock().note().map(|note| redactor.text(&note)));
        Ok(report)
    }

    fn run(
        self,
        api: Option<Arc<Mutex<StandIn>>>,
        work: impl FnOnce(&dyn Handler) -> Result<Report>,
    ) -> Result<Report> {
        let running = Running { app: self, api, sent: Cell::new(0), became_live: Cell::new(false) };
        let mut report = work(&running)?;
        if running.became_live.get() {
            ensure!(!running.app.rig.refuses_live, t!("audit-order-live"));
            report.notes.push(t!("audit-live"));
        }
        Ok(report)
    }
}

impl Running<'_> {
    /// `name` is what the messages call the command.
    fn run(&self, name: &str, line: &str, order: Option<&str>, limit: Duration) -> Result<Output> {
        let App { engine, cancel, .. } = self.app;
        let variables = Vec::from_iter(order.map(|order| ("HOOKLOUPE_ORDER", order)));
        let timed = async { tokio::time::timeout(limit, command::run(line, &variables)).await };
        engine
            .block_on(cancel.run_until_cancelled(timed))
            .with_context(|| t!("skip-cancelled"))?
            .map_err(|_| {
                anyhow!(t!("command-timeout", name = name, limit = text::duration(limit)))
            })?
            .map_err(|cause| anyhow!(t!("command-not-run", name = name, cause = cause.to_string())))
    }

    /// What a command that succeeds prints.
    fn printed(
        &self,
        name: &str,
        line: &str,
        order: Option<&str>,
        limit: Duration,
    ) -> Result<String> {
        let output = self.run(name, line, order, limit)?;
        ensure!(output.status.success(), self.failure(name, &output));
        Ok(output.printed)
    }

    fn failure(&self, name: &str, output: &Output) -> String {
        let (status, said) = (output.status.to_string(), self.quoted(output.first_line()));
        t!("command-failed", name = name, status = status, output = said)
    }

    fn quoted(&self, text: &str) -> String {
        self.app.destination.redactor.text(text).chars().take(QUOTED_LETTERS).collect()
    }
}

impl Handler for Running<'_> {
    fn send(&self, requests: &[Outbound]) -> Vec<Attempt> {
        let App { engine, destination, provider, rig, is_live, cancel, progress } = self.app;
        let deliver = async |one: &Outbound| {
            if !is_live && signing::read_event(provider, &one.request).live {
                self.became_live.set(true);
                if rig.refuses_live {
                    return Attempt::not_sent(&anyhow!(t!("audit-order-live")));
                }
            }
            if let Some(api) = &self.api
                && one.is_correct
                && let Err(cause) = api.lock().learn(&one.request)
            {
                return Attempt::not_sent(&cause);
            }
            destination
                .deliver_pausing(Some(provider), one.request.clone(), one.pause_at, cancel)
                .await
        };
        let attempts = engine.block_on(join_all(requests.iter().map(deliver)));
        self.sent.update(|sent| sent + attempts.len());
        progress(self.sent.get());
        attempts
    }

    fn commands(&self) -> &Commands {
        &self.app.rig.commands
    }

    fn new_order(&self) -> Result<Order> {
        let Some(line) = &self.commands().order else { return Ok(Order::default()) };
        let take_created = || self.api.as_ref().and_then(|api| api.lock().take_created());
        take_created();
        let mut order =
            Order::read(&self.printed(&t!("audit-order-command"), line, None, ORDER_TIMEOUT)?)?;
        order.created = take_created();
        Ok(order)
    }

    fn count(&self) -> Result<i64> {
        let line = self.commands().count.as_ref().with_context(|| t!("seen-no-count"))?;
        let name = t!("audit-count");
        let output = self.run(&name, line, None, READING_TIMEOUT)?;
        // `grep -c` fails when it finds nothing.
        let is_grep = output.status.code() == Some(1)
            && output.printed.trim() == "0"
            && output.complaint.is_empty();
        ensure!(output.status.success() || is_grep, self.failure(&name, &output));
        let no_number = || t!("count-no-number", output = self.quoted(output.first_line()));
        audit::read_count(&output.printed).with_context(no_number)
    }

    fn state(&self, order: &str) -> Result<String> {
        let line = self.commands().state.as_ref().with_context(|| t!("scenario-no-state"))?;
        let printed =
            self.printed(&t!("audit-state-command"), line, Some(order), READING_TIMEOUT)?;
        let words = printed.trim_start_matches('\u{feff}').split_whitespace().join(" ");
        ensure!(!words.is_empty(), t!("state-empty", order = order));
        Ok(self.app.destination.redactor.text(&words))
    }

    fn patience(&self) -> Duration {
        self.app.rig.patience
    }

    fn pause(&self, length: Duration) -> bool {
        let App { engine, cancel, .. } = self.app;
        engine.block_on(cancel.run_until_cancelled(async { tokio::time::sleep(length).await }));
        !cancel.is_cancelled()
    }
}
