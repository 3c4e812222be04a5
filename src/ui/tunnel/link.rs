//! The window's tunnel, which outlives its dialog.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use egui::Context;
use parking_lot::Mutex;

use crate::engine::{Listener, PublicTunnel};
use crate::model::Address;
use crate::net::tunnel::{Event, Program};
use crate::t;
use crate::ui::context::AppContext;
use crate::ui::job::Job;
use crate::ui::theme::Tone;

const LOG_LINES: usize = 200;

#[derive(Default)]
pub enum Phase {
    #[default]
    Off,
    Starting,
    Ready(Address),
    Dropped(String),
    Failed(String),
}

/// What the tunnel's thread has said. A hidden window draws no frames, so it must stay small.
#[derive(Default)]
pub struct News {
    pub log: VecDeque<String>,
    latest: Option<Event>,
}

#[derive(Default)]
pub struct Link {
    pub phase: Phase,
    /// That the URL is not the one that the user was first given.
    pub change: Option<String>,
    pub news: Arc<Mutex<News>>,
    /// Where the receiver listens, and whether with TLS.
    pub receiver: Option<(SocketAddr, bool)>,
    /// `None` for a URL that was typed in.
    pub program: Option<Program>,
    has_listened: bool,
    last_url: Option<Address>,
    tunnel: Option<PublicTunnel>,
    /// Stops one tunnel, and then perhaps starts another.
    switch: Job<Result<Option<PublicTunnel>>>,
}

impl Link {
    pub fn is_switching(&self) -> bool {
        self.switch.is_running()
    }

    pub fn update(&mut self, ctx: &Context, context: &mut AppContext, listener: Option<&Listener>) {
        let was_switching = self.is_switching();
        match self.switch.take() {
            Some(Ok(tunnel)) => self.tunnel = tunnel,
            Some(Err(cause)) => self.phase = Phase::Failed(cause.to_string()),
            None if was_switching && self.switch.has_failed() => {
                self.phase = Phase::Failed(t!("job-panicked"))
            }
            None => {}
        }
        let receiver = listener.map(|listener| (listener.address(), listener.scheme() == "https"));
        if receiver != self.receiver && !self.is_switching() {
            self.receiver = receiver;
            if !std::mem::replace(&mut self.has_listened, true) {
                self.program = context.engine.take_wanted_tunnel();
            }
            // Whatever takes the old port next must not be exposed.
            if self.program.is_some() && !matches!(self.phase, Phase::Failed(_)) {
                self.run(ctx, context, self.program.clone());
            }
        }
        let latest = self.news.lock().latest.take();
        match latest {
            Some(Event::Ready { url, .. }) => self.become_ready(url, context),
            Some(dropped @ Event::Dropped { .. }) => {
                self.phase = Phase::Dropped(dropped.to_string())
            }
            Some(Event::Failed { cause }) => {
                self.phase = Phase::Failed(t!("public-see-log", cause = cause));
            }
            Some(Event::Log(_)) | None => {}
        }
    }

    /// Replaces any tunnel with this program's; with `None`, only stops it.
    pub fn run(&mut self, ctx: &Context, context: &AppContext, program: Option<Program>) {
        self.phase = match (&program, self.receiver) {
            (None, _) => Phase::Off,
            (Some(_), None) => Phase::Dropped(t!("public-no-receiver")),
            (Some(_), Some(_)) => Phase::Starting,
        };
        if program.is_none() {
            self.last_url = None;
            self.change = None;
        }
        self.program = program.clone();
        self.news = Arc::default();
        let (engine, old, wanted) =
            (context.engine.clone(), self.tunnel.take(), program.zip(self.receiver));
        let report = reporter(self.news.clone(), ctx.clone());
        self.switch.start(ctx, move |_| {
            drop(old);
            engine.set_public_url(None);
            let start =
                |(program, (address, tls))| engine.start_tunnel(program, address, tls, report);
            wanted.map(start).transpose()
        });
    }

    /// For a tunnel that the user runs.
    pub fn use_url(&mut self, context: &AppContext, url: Address) {
        // A tunnel that failed has ended, so dropping it takes no time.
        self.tunnel = None;
        self.program = None;
        self.news = Arc::default();
        context.engine.set_public_url(Some(url.clone()));
        self.phase = Phase::Ready(url);
    }

    fn become_ready(&mut self, url: Address, context: &mut AppContext) {
        if let Some(previous) = self.last_url.replace(url.clone()).filter(|last| *last != url) {
            let change = Event::Ready { url: url.clone(), previous: Some(previous) }.to_string();
            // This tone stays until it is dismissed: deliveries fail until the user acts.
            context.toast(Tone::Bad, &change);
            self.change = Some(change);
        }
        self.phase = Phase::Ready(url);
    }
}

fn reporter(news: Arc<Mutex<News>>, ctx: Context) -> impl FnMut(Event) + Send {
    move |event| {
        let mut news = news.lock();
        match event {
            Event::Log(line) => {
                if news.log.len() == LOG_LINES {
                    news.log.pop_front();
                }
                news.log.push_back(line);
            }
            event => news.latest = Some(event),
        }
        drop(news);
        ctx.request_repaint_after(Duration::from_millis(100));
    }
}
