//! Banners: what is wrong or waiting, each with its way forward.

use anyhow::Result;
use egui::{Frame, Label, Margin, Ui};
use itertools::Itertools;

use super::App;
use crate::engine::StoreError;
use crate::engine::{Engine, ListenError};
use crate::t;
use crate::ui::commands::Command;
use crate::ui::context::AppContext;
use crate::ui::job::Job;
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets::{self, Button};

/// Work that a command or a banner starts. Its sentence, or its failure, becomes a toast.
#[derive(Default)]
pub struct BackgroundTasks(Vec<Job<Result<Then>>>);

/// What the window does once a task has ended.
pub type Then = Box<dyn FnOnce(&mut AppContext) + Send>;

impl BackgroundTasks {
    pub fn start(
        &mut self,
        ctx: &egui::Context,
        context: &AppContext,
        work: impl FnOnce(&Engine) -> Result<Option<String>> + Send + 'static,
    ) {
        self.start_then(ctx, context, |engine| {
            let sentence = work(engine)?;
            Ok(Box::new(|context| {
                sentence.into_iter().for_each(|text| context.toast(Tone::Good, text))
            }))
        });
    }

    pub fn start_then(
        &mut self,
        ctx: &egui::Context,
        context: &AppContext,
        work: impl FnOnce(&Engine) -> Result<Then> + Send + 'static,
    ) {
        let (mut job, engine) = (Job::default(), context.engine.clone());
        job.start(ctx, move |_| work(&engine));
        self.0.push(job);
    }

    pub fn poll(&mut self, context: &mut AppContext) {
        for result in self.0.iter_mut().filter_map(Job::take) {
            match result {
                Ok(then) => then(context),
                Err(cause) => context.toast(Tone::Bad, format!("{cause:#}")),
            }
        }
        self.0.retain(Job::is_running);
    }
}

/// A full-width strip. `buttons` adds from the right.
pub fn banner(ui: &mut Ui, tone: Tone, text: impl Into<String>, buttons: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(tone.wash(ui)).inner_margin(Margin::symmetric(12, 6));
    let describe = |ui: &mut Ui| {
        widgets::toned(ui, tone, tone.icon());
        ui.add(Label::new(text.into()).wrap());
    };
    let shown = frame.show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 8.0;
        egui::Sides::new().shrink_left().wrap().show(ui, describe, buttons);
    });
    let rect = shown.response.rect;
    ui.painter().rect_stroke(
        rect.expand2(egui::vec2(1.0, 0.5)),
        0,
        (1.0, tone.outline(ui)),
        egui::StrokeKind::Inside,
    );
}

pub fn offers(ui: &mut Ui, text: String) -> bool {
    Button::new(text).show(ui).clicked()
}

impl App {
    /// Under the header: what is wrong with the configuration.
    pub(super) fn config_notices(&mut self, ui: &mut Ui) {
        self.receiver_notice(ui);
        self.settings_notices(ui);
    }

    /// At the foot: what any request can bring about, and so must move no row under the pointer.
    pub(super) fn arrival_notices(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 0.0;
        self.store_notice(ui);
        self.catch_up.show(ui, &mut self.context, &self.history.now.counts);
        if self.fonts.lack_chinese() && !self.font_notice_read {
            banner(ui, Tone::Warning, t!("notice-no-chinese-font"), |ui| {
                let close = widgets::icon_button(ui, icon::CROSS, t!("toast-dismiss"));
                self.font_notice_read = close.clicked();
            });
        }
    }

    fn receiver_notice(&mut self, ui: &mut Ui) {
        let Some(error) = self.receiver.error() else { return };
        let (text, free_port) = match error {
            ListenError::Busy { port, free_port } => {
                (t!("notice-port-busy", port = port.to_string()), Some(*free_port))
            }
            other => (other.to_string(), None),
        };
        banner(ui, Tone::Bad, text, |ui| {
            if let Some(port) = free_port {
                let offer = Button::new(t!("notice-use-port", port = port.to_string()));
                if offer.primary().show(ui).clicked() {
                    self.receiver.use_port(ui.ctx(), &self.context, port);
                }
            }
            if offers(ui, t!("notice-try-again")) {
                self.receiver.set_listening(ui.ctx(), &self.context, true);
            }
            if offers(ui, t!("command-settings")) {
                self.context.run(Command::Settings);
            }
        });
    }

    fn store_notice(&mut self, ui: &mut Ui) {
        let refusing = self.context.engine.status().trouble;
        let Some(trouble) = refusing.as_ref().or(self.history.error.as_ref()) else { return };
        let text = match refusing {
            Some(_) => t!("notice-not-storing", cause = trouble.to_string()),
            None => trouble.to_string(),
        };
        let at_limit = matches!(trouble, StoreError::AtLimit { .. });
        let is_full = at_limit || matches!(trouble, StoreError::DiskFull { .. });
        banner(ui, Tone::Bad, text, |ui| {
            if is_full && Button::new(t!("command-prune")).primary().show(ui).clicked() {
                self.context.run(Command::Prune);
            }
            if at_limit && offers(ui, t!("command-settings")) {
                self.context.run(Command::Settings);
            }
        });
    }

    fn settings_notices(&mut self, ui: &mut Ui) {
        let config = self.context.config.clone();
        let mut read_again = false;
        if let Some(problem) = &config.problem {
            banner(ui, Tone::Bad, problem.to_string(), |ui| {
                read_again |= offers(ui, t!("notice-read-again"));
                if offers(ui, t!("notice-set-aside")) {
                    self.tasks.start(ui.ctx(), &self.context, |engine| {
                        let kept = engine.set_settings_aside()?;
                        let path = kept.iter().map(|path| path.display()).join(", ");
                        Ok((!kept.is_empty()).then(|| t!("notice-kept-as", path = path)))
                    });
                }
            });
        }
        for unread in config.unread_secrets() {
            let text = format!("{} {}", unread.fact(), t!("secrets-unread-edit"));
            banner(ui, Tone::Bad, text, |ui| read_again |= offers(ui, t!("notice-read-again")));
        }
        if let [first, others @ ..] = config.catalogue.problems() {
            let text = t!("notice-provider-file", cause = first.to_string(), others = others.len());
            banner(ui, Tone::Warning, text, |ui| read_again |= offers(ui, t!("notice-read-again")));
        }
        if read_again {
            self.tasks.start(ui.ctx(), &self.context, |engine| engine.reload().map(|()| None));
        }
    }
}
