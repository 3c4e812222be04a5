//! Events that no app has seen: live ones that were acknowledged here, and forwards that failed.

use anyhow::{Result, bail};
use egui::{Context, Frame, Margin, Ui, UserAttentionType, ViewportCommand};

use super::notices::{banner, offers};
use crate::engine::{Engine, Sent};
use crate::model::CaptureId;
use crate::model::KeyChoice;
use crate::model::filter::Is;
use crate::store::Counts;
use crate::t;
use crate::ui::dialogs::Confirm;
use crate::ui::job::{Control, Job};
use crate::ui::plug::{Action, Env};
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets::{self, Button};

#[derive(Default)]
pub struct SendOn {
    /// The target for held events, once the user has picked one.
    target: Option<String>,
    held: u64,
    sending: Job<Result<u64>>,
}

impl SendOn {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env, counts: &Counts) {
        match self.sending.take() {
            Some(Ok(count)) => env.toast(Tone::Good, t!("send-on-done", count = count)),
            Some(Err(cause)) => env.toast(Tone::Bad, format!("{cause:#}")),
            None => {}
        }
        if self.sending.is_running() {
            Frame::new().fill(Tone::Link.wash(ui)).inner_margin(Margin::symmetric(12, 6)).show(
                ui,
                |ui| {
                    ui.spacing_mut().item_spacing.y = 4.0;
                    if widgets::progress(ui, t!("send-on-sending"), self.sending.progress()) {
                        self.sending.cancel();
                    }
                },
            );
            return;
        }
        let [held, missed] = [Is::Held, Is::Missed].map(|is| counts.allowed_by(&is.into()));
        if std::mem::replace(&mut self.held, held) < held {
            // The window may well be behind another.
            ui.ctx().send_viewport_cmd(ViewportCommand::RequestUserAttention(
                UserAttentionType::Critical,
            ));
        }
        if held > 0 {
            banner(ui, Tone::Warning, t!("send-on-held", count = held), |ui| {
                self.offer_target(ui, env);
                show_or_dismiss(ui, env, Is::Held, held);
            });
        }
        if missed > 0 {
            banner(ui, Tone::Warning, t!("send-on-missed", count = missed), |ui| {
                if Button::new(t!("command-send-missed")).primary().show(ui).clicked() {
                    self.start(ui.ctx(), env, Is::Missed, None);
                }
                show_or_dismiss(ui, env, Is::Missed, missed);
            });
        }
    }

    fn offer_target(&mut self, ui: &mut Ui, env: &mut Env) {
        let setup = env.setup.clone();
        let preferred = [&self.target, &setup.last_target].into_iter().flatten();
        let first = preferred.filter_map(|name| setup.target(name)).chain(&setup.targets).next();
        let Some(mut name) = first.map(|target| target.name.clone()) else {
            if Button::new(t!("send-on-add-target")).primary().show(ui).clicked() {
                env.emit(Action::AddTarget);
            }
            return;
        };
        let send = Button::new(t!("send-on-to", target = &name)).primary().icon(icon::SEND);
        if send.show(ui).clicked() {
            self.start(ui.ctx(), env, Is::Held, Some(name.clone()));
        }
        let names = setup.targets.iter().map(|target| (target.name.clone(), target.name.clone()));
        if names.len() > 1 && widgets::dropdown(ui, t!("send-on-target"), &mut name, names) {
            self.target = Some(name);
        }
    }

    /// Without a target, each goes where its endpoint forwards.
    pub fn start(&mut self, ctx: &Context, env: &Env, which: Is, to: Option<String>) {
        if !self.sending.is_running() {
            let engine = env.engine.clone();
            self.sending.start(ctx, move |control| send(&engine, which, to.as_deref(), control));
        }
    }
}

fn waiting(engine: &Engine, which: Is) -> Result<Vec<CaptureId>> {
    Ok(engine.store().matching(&which.into(), None)?)
}

fn send(engine: &Engine, which: Is, to: Option<&str>, control: &Control) -> Result<u64> {
    let ids = waiting(engine, which)?;
    let (total, mut done, mut accepted, mut refusal) = (ids.len() as u64, 0, 0, None);
    control.report(0, total);
    engine.send_on(
        &ids,
        to,
        &KeyChoice::Automatic,
        &control.cancel,
        |Sent { attempt, .. }| {
            done += 1;
            control.report(done, total);
            match &attempt.outcome {
                _ if attempt.delivered => accepted += 1,
                Ok(reply) => refusal = Some(t!("send-on-answered", status = reply.status_text())),
                Err(failure) => refusal = Some(failure.to_string()),
            }
        },
    )?;
    if let Some(cause) = refusal {
        bail!(t!("send-on-failed", accepted = accepted, total = total, cause = cause));
    }
    Ok(accepted)
}

fn show_or_dismiss(ui: &mut Ui, env: &mut Env, which: Is, count: u64) {
    if offers(ui, t!("send-on-show")) {
        env.emit(Action::Filter(format!("is:{which}")));
    }
    if offers(ui, t!("send-on-dismiss")) {
        env.open(Confirm::new(
            t!("send-on-dismiss-question", count = count),
            t!("send-on-dismiss-consequence"),
            t!("toast-dismiss"),
            move |engine| {
                // Any that arrive while the question is open are not among those asked about.
                let mut ids = waiting(engine, which)?;
                ids.truncate(count as usize);
                Ok(engine.store().dismiss(&ids)?)
            },
        ));
    }
}
