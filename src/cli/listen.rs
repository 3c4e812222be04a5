//! `listen`, and the window, which takes the same options.

use std::collections::HashSet;
use std::io::Write;
use std::mem::Discriminant;
use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::Args;
use parking_lot::Mutex;

use super::output::{Exit, is_closed_pipe, stdout, warn};
use super::record::{line, print_captures};
use super::shared::{self, Shared, secret_from_env};
use super::tunnel::{Exposing, Watcher};
use crate::engine::History;
use crate::engine::{self, Alert, Engine, ListenError, ListenOptions, OpenOptions};
use crate::model::{CaptureId, Delivery, Forward, ReplyRules, Summary};
use crate::net::tls::TlsFiles;
use crate::signing;

/// Lines are printed this often, so that a flood of requests costs few writes.
const PRINT_PERIOD: Duration = Duration::from_millis(30);

#[derive(Args, Default, PartialEq)]
pub struct Listen {
    #[command(flatten)]
    socket: Socket,
    /// Print no line for each request
    #[arg(long, short)]
    quiet: bool,
    /// The URL registered with the provider, for schemes that sign it
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
    #[command(flatten)]
    exposing: Exposing,
    /// Pass each request on, and relay the reply
    #[arg(long, value_name = "URL|TARGET")]
    forward: Option<String>,
    /// Re-sign the valid, fresh requests that are passed on, with the secret in this environment variable
    #[arg(long, value_name = "NAME", requires = "forward")]
    forward_secret_env: Option<String>,
    /// Re-sign them with the target's own secret
    #[arg(long, requires = "forward")]
    resign: bool,
    /// Pass on also what cannot be a webhook, which opens the whole app to whoever reaches this port
    #[arg(long)]
    forward_all: bool,
    #[command(flatten)]
    reply: Answering,
}

/// Where the receiver listens.
#[derive(Args, Default, PartialEq)]
#[command(about = None, long_about = None)]
pub struct Socket {
    /// The port; 0 picks a free one [default: 8787]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The address to listen on [default: 127.0.0.1]
    #[arg(long, value_name = "ADDR")]
    bind: Option<IpAddr>,
    /// Serve TLS with this PEM certificate chain
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's PEM private key
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
}

impl From<Socket> for ListenOptions {
    fn from(Socket { port, bind, tls_cert, tls_key }: Socket) -> Self {
        Self {
            bind,
            port,
            tls: tls_cert.zip(tls_key).map(|(certificate, key)| TlsFiles { certificate, key }),
        }
    }
}

/// How requests are answered. By default: with what the provider counts as success.
#[derive(Args, Default, PartialEq)]
#[command(about = None, long_about = None)]
pub struct Answering {
    /// Answer 4xx to whatever is not valid and fresh
    #[arg(long)]
    strict: bool,
    /// Answer 500 to the first N deliveries of each event
    #[arg(long, value_name = "N")]
    fail_first: Option<u32>,
    /// Answer with this status
    #[arg(long, value_name = "CODE")]
    status: Option<u16>,
    /// Wait this long before answering, such as 2s
    #[arg(long, value_name = "TIME", value_parser = crate::model::parse_duration)]
    delay: Option<Duration>,
    /// Add a header to the answer
    #[arg(long, value_name = "NAME: VALUE", value_parser = shared::header)]
    reply_header: Vec<(String, String)>,
    /// Answer with this body
    #[arg(long, value_name = "TEXT")]
    reply_body: Option<String>,
}

impl Answering {
    /// `None` if no option was given.
    pub fn rules(self) -> Option<ReplyRules> {
        let Self { strict, fail_first, status, delay, reply_header, reply_body } = self;
        let rules = ReplyRules {
            strict,
            fail_first: fail_first.unwrap_or(0),
            status,
            headers: reply_header,
            body: reply_body,
            delay,
        };
        Some(rules).filter(|rules| !rules.is_default())
    }
}

impl Listen {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let quiet = self.quiet;
        let (open, listen) = self.options(shared)?;
        // With settings that cannot be used it answers 503, so that providers try again.
        let engine = Engine::open(&open)?;
        let stop = engine::interrupted()?;
        let (unprinted, json) = (Arc::<Mutex<Unprinted>>::default(), shared.json);
        let report: Box<dyn Fn(&Summary) + Send + Sync> = {
            let unprinted = unprinted.clone();
            Box::new(move |summary| unprinted.lock().add(summary, json))
        };
        let listener =
            engine.listen_reporting(&listen, (!quiet).then_some(report)).map_err(|error| {
                match error {
                    ListenError::Busy { free_port, .. } => {
                        anyhow!("{error} Add --port {free_port}.")
                    }
                    ListenError::Other(_) => error.into(),
                }
            })?;
        warn(format_args!("Listening on {}://{}", listener.scheme(), listener.address()));
        shared::report_provider_files(&engine.config());
        report_keys(&engine);

        let print = || match Unprinted::print(&unprinted, engine.history(), json) {
            // Receiving matters more than the lines about it.
            Err(error) if !is_closed_pipe(&error) => warn(format_args!("warning: {error:#}")),
            _ => {}
        };
        let mut notices = Notices { warned: engine.config().all_warnings(), ..Notices::default() };
        let (mut tunnel, mut is_reachable) = (Watcher::start(&engine, &listener)?, true);
        while is_reachable && !stop.is_cancelled() {
            std::thread::sleep(PRINT_PERIOD);
            print();
            notices.update(&engine);
            is_reachable = tunnel.as_mut().is_none_or(|tunnel| tunnel.report(&engine));
        }
        // In this order, so that the last replies still get out.
        drop(listener);
        drop(tunnel);
        print();
        Ok(is_reachable.into())
    }

    #[cfg(feature = "gui")]
    pub fn open_window(self, shared: &Shared) -> Result<Exit> {
        let (open, listen) = self.options(shared)?;
        crate::ui::run(open, listen).map(|()| Exit::Success)
    }

    #[cfg(not(feature = "gui"))]
    pub(crate) fn open_window(self, _: &Shared) -> Result<Exit> {
        anyhow::bail!(
            "This build has no window. `hookloupe listen` receives requests; `hookloupe --help` lists the rest."
        )
    }

    fn options(self, shared: &Shared) -> Result<(OpenOptions, ListenOptions)> {
        let mut open = shared.options()?;
        let secret = self.forward_secret_env.as_deref().map(secret_from_env).transpose()?;
        open.overrides.forward = self.forward.map(|to| Forward {
            to,
            resign: self.resign || secret.is_some(),
            all: false,
            secret,
        });
        open.overrides.forward_all = self.forward_all;
        open.overrides.reply = self.reply.rules();
        open.overrides.public_url = self.public_url;
        open.overrides.tunnel = self.exposing.program(&open)?;
        Ok((open, self.socket.into()))
    }
}

/// What waits for standard output, which may be slow and must not hold up a reply.
#[derive(Default)]
struct Unprinted {
    lines: String,
    /// Captures to read from the history, after the lines. A stalled reader then costs only these.
    ids: Vec<CaptureId>,
}

impl Unprinted {
    const MOST_BYTES: usize = 1 << 20;

    fn add(&mut self, summary: &Summary, json: bool) {
        // A record needs the body, and a forwarded request's row has changed.
        if json
            || summary.state.delivery() == Some(Delivery::Forwarding)
            || !self.ids.is_empty()
            || self.lines.len() > Self::MOST_BYTES
        {
            self.ids.push(summary.id);
        } else {
            self.lines.extend([&line(summary), "\n"]);
        }
    }

    fn print(shared: &Mutex<Self>, history: &History, json: bool) -> Result<()> {
        let Self { lines, ids } = std::mem::take(&mut *shared.lock());
        let mut out = stdout();
        out.write_all(lines.as_bytes())?;
        print_captures(&mut out, history, &ids, json)
    }
}

fn report_keys(engine: &Engine) {
    let config = engine.config();
    for endpoint in config.endpoints.iter().filter(|endpoint| !endpoint.keys.secrets.is_empty()) {
        let provider = endpoint.provider.as_deref().map(|id| config.known_provider(id));
        if let Some(Err(error)) =
            provider.map(|provider| signing::check_keys(provider?, &endpoint.keys))
        {
            warn(format_args!("warning: endpoint {}: {error:#}", endpoint.name));
        }
    }
}

/// What the window would show as a banner, said once each time that it comes up.
#[derive(Default)]
struct Notices {
    shown: [Option<String>; 2],
    warned: Vec<String>,
    /// The revision of the history, and its full share, that the alerts were read at.
    seen: (u64, Option<u64>),
    /// Each alert by what it is about, since its count goes on changing.
    alerts: HashSet<(Discriminant<Alert>, Option<String>)>,
}

impl Notices {
    fn update(&mut self, engine: &Engine) {
        let status = engine.status();
        let trouble = status
            .trouble
            .map(|trouble| format!("Requests cannot be stored, and get 503. {trouble}"));
        for (shown, now) in self.shown.iter_mut().zip([trouble, engine.config().problem.clone()]) {
            if let Some(notice) = &now
                && *shown != now
            {
                warn(format_args!("error: {notice}"));
            }
            *shown = now;
        }
        let warnings = &engine.config().all_warnings();
        for warning in warnings.iter().filter(|warning| !self.warned.contains(warning)) {
            warn(format_args!("warning: {warning}"));
        }
        self.warned.clone_from(warnings);
        let now = (status.history, status.full_share);
        if std::mem::replace(&mut self.seen, now) != now {
            match engine.history().counts() {
                Ok(counts) => self.print_new(engine.alerts(&counts)),
                Err(cause) => tracing::debug!(%cause, "the counts were not read"),
            }
        }
    }

    fn print_new(&mut self, alerts: Vec<Alert>) {
        let before = std::mem::take(&mut self.alerts);
        for alert in alerts {
            let (endpoint, advice) = match &alert {
                Alert::Owed { endpoint, .. } => (
                    Some(endpoint.clone()),
                    "`hookloupe catch-up` sends them. Give it --to and --secret-env for what is not saved.",
                ),
                Alert::Doubtful { .. } => (None, "`hookloupe list is:doubtful` shows them."),
                Alert::ShareFull { .. } => {
                    (None, "`hookloupe delete --prune SIZE` takes them first.")
                }
            };
            let subject = (std::mem::discriminant(&alert), endpoint);
            if !before.contains(&subject) {
                warn(format_args!("warning: {alert} {advice}"));
            }
            self.alerts.insert(subject);
        }
    }
}
