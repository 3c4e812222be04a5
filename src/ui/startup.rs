//! The window from its start: the app, or why its data cannot be opened and what to do about it.

use std::path::PathBuf;

use anyhow::Result;
use egui::{CentralPanel, Context, Ui};

use crate::engine::{Engine, ListenOptions, OpenOptions, StoreError};
use crate::t;
use crate::ui::App;
use crate::ui::job::Job;
use crate::ui::theme::{self, Tone};
use crate::ui::widgets::{self, Button};

pub struct Window {
    open: OpenOptions,
    listen: ListenOptions,
    app: Result<App>,
    /// Also gives where a history was set aside.
    reopening: Job<Result<(std::sync::Arc<Engine>, Option<PathBuf>)>>,
}

impl Window {
    pub fn open(open: OpenOptions, listen: ListenOptions) -> Self {
        let app = Engine::open(&open).map(|engine| App::new(engine, listen.clone()));
        Self { open, listen, app, reopening: Job::default() }
    }

    pub fn attach(self, ctx: &Context) -> Self {
        theme::install(ctx);
        Self { app: self.app.map(|app| app.attach(ctx)), ..self }
    }

    /// Where requests come in, while the receiver listens.
    pub fn url(&self) -> Option<String> {
        self.app.as_ref().ok()?.url()
    }

    fn reopen(&mut self, ctx: &Context, afresh: bool) {
        let open = self.open.clone();
        self.reopening.start(ctx, move |_| {
            let aside = afresh.then(|| Engine::set_history_aside(&open)).transpose()?;
            Ok((Engine::open(&open)?, aside))
        });
    }

    /// See [`App::close`].
    pub fn close(&mut self) {
        if let Ok(app) = &mut self.app {
            app.close();
        }
    }
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        if let Some(opened) = self.reopening.take() {
            self.app = opened.map(|(engine, aside)| {
                let mut app = App::new(engine, self.listen.clone()).attach(ui.ctx());
                if let Some(path) = aside {
                    app.announce(t!("notice-kept-as", path = path.display().to_string()));
                }
                app
            });
        }
        match &mut self.app {
            Ok(app) => app.ui(ui, frame),
            Err(cause) => {
                let busy = self.reopening.is_running().then(|| t!("dialog-working"));
                let page = |ui: &mut Ui| widgets::page(ui, |ui| explain(ui, cause, busy));
                if let Some(afresh) = CentralPanel::default().show(ui, page).inner {
                    self.reopen(ui.ctx(), afresh);
                }
            }
        }
    }

    fn on_exit(
        &mut self,
        #[cfg(not(any(windows, target_os = "macos")))] _: Option<&eframe::glow::Context>,
    ) {
        self.close();
    }

    fn persist_egui_memory(&self) -> bool {
        false
    }
}

/// Once the user has chosen, it gives whether to start a new history.
fn explain(ui: &mut Ui, cause: &anyhow::Error, busy: Option<String>) -> Option<bool> {
    let can_set_aside =
        matches!(cause.downcast_ref(), Some(StoreError::Newer { .. } | StoreError::Damaged { .. }));
    widgets::logo(ui, 56.0);
    widgets::notice(ui, Tone::Bad, t!("opening-failed"), |ui| {
        ui.label(format!("{cause:#}"));
        if can_set_aside {
            widgets::quiet(ui, t!("opening-afresh-hint"));
        }
        let buttons = ui.horizontal_wrapped(|ui| {
            let afresh = Button::new(t!("opening-afresh")).primary().blocked(busy.clone());
            let afresh = can_set_aside && afresh.show(ui).clicked();
            let again = Button::new(t!("notice-try-again")).blocked(busy).show(ui).clicked();
            (afresh || again).then_some(afresh)
        });
        buttons.inner
    })
}
