//! What an empty history shows: how to get a first request in, and verified.

use anyhow::{Result, ensure};
use egui::{Align2, RichText, Sense, Ui, vec2};
use tokio_util::sync::CancellationToken;

use super::header::url_chip;
use super::notices::BackgroundTasks;
use crate::engine::{Engine, Events, NewEvent, Progress, SendRequest};
use crate::model::{Endpoint, KeyChoice, SendOptions};
use crate::signing::{self, NewKeys};
use crate::t;
use crate::ui::commands::{self, Command, CommandState};
use crate::ui::context::AppContext;
use crate::ui::dialogs::{Change, KeysForm, SecretPlace};
use crate::ui::editor::SAMPLE_PROVIDER;
use crate::ui::job::Job;
use crate::ui::providers;
use crate::ui::theme::{Tone, font, icon};
use crate::ui::widgets::{self, Button};

#[derive(Default)]
pub struct Welcome {
    /// The endpoint as it was when the form was filled from it.
    saved: Option<Endpoint>,
    provider: Option<String>,
    keys: KeysForm,
    place: SecretPlace,
    making: Job<Result<NewKeys>>,
    change: Change,
}

impl Welcome {
    pub fn show(&mut self, ui: &mut Ui, context: &mut AppContext, now: &CommandState) {
        let config = context.config.clone();
        // The newest endpoint is the one that the user is setting up.
        let Some(endpoint) = config.endpoints.last() else { return };
        if self.saved.as_ref() != Some(endpoint) {
            self.saved = Some(endpoint.clone());
            self.provider.clone_from(&endpoint.provider);
            self.keys = KeysForm::holding(&endpoint.keys);
        }
        self.change.is_made();
        match self.making.take() {
            Some(Ok(made)) => self.keys.set_secret(&made.secret),
            Some(Err(cause)) => context.toast(Tone::Bad, cause.to_string()),
            None => {}
        }
        widgets::page(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 10.0;
            ui.horizontal(|ui| {
                widgets::logo(ui, 52.0);
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    ui.label(RichText::new(t!("welcome-title")).font(font::display()));
                    widgets::quiet(ui, t!("welcome-what"));
                });
            });
            ui.add_space(2.0);
            step(ui, 1, t!("welcome-url"), |ui| address(ui, context, now, endpoint));
            step(ui, 2, t!("welcome-secret"), |ui| {
                providers::picker(ui, context, &mut self.provider);
                self.keys.show(ui, context, self.provider.as_deref());
                if !self.keys.keys().secrets.is_empty() {
                    widgets::hint(ui, self.place.text(ui, context));
                }
            });
            step(ui, 3, t!("welcome-try"), |ui| self.try_it(ui, context, endpoint));
            ui.horizontal_wrapped(|ui| {
                widgets::quiet(ui, t!("welcome-elsewhere"));
                if widgets::link(ui, t!("welcome-import")).clicked() {
                    context.run(Command::Import);
                }
            });
        });
    }

    /// The first request takes this page away, and must not take a secret that was typed with it.
    pub fn leave(
        &mut self,
        ctx: &egui::Context,
        context: &AppContext,
        tasks: &mut BackgroundTasks,
    ) {
        let Some(saved) = self.saved.take() else { return };
        let typed = self.typed(&saved);
        if typed != saved && context.config.endpoint(&saved.name) == Some(&saved) {
            tasks.start(ctx, context, move |engine| {
                engine.save_endpoint(Some(&saved.name), typed).map(|()| None)
            });
        }
    }

    fn typed(&self, saved: &Endpoint) -> Endpoint {
        Endpoint { provider: self.provider.clone(), keys: self.keys.keys(), ..saved.clone() }
    }

    fn try_it(&mut self, ui: &mut Ui, context: &mut AppContext, saved: &Endpoint) {
        let typed = self.typed(saved);
        let (is_new, has_secret) = (typed != *saved, !typed.keys.secrets.is_empty());
        widgets::quiet(ui, t!("welcome-sample"));
        ui.horizontal_wrapped(|ui| {
            let blocked = match (&context.receiver, has_secret) {
                (None, _) => Some(t!("command-needs-listening")),
                (_, false) => Some(t!("welcome-needs-secret")),
                _ => self.change.blocked(),
            };
            let send = Button::new(t!("command-send-sample")).primary().icon(icon::SEND);
            let send = send.blocked(blocked).show(ui).clicked();
            let save = Button::new(t!("welcome-save")).blocked(self.change.blocked());
            if (is_new && save.show(ui).clicked()) || send {
                let to = if send { context.receiver.clone() } else { None };
                self.change.start(ui, context, move |engine| {
                    let name = typed.name.clone();
                    if is_new {
                        engine.save_endpoint(Some(&name), typed)?;
                    }
                    to.map_or(Ok(()), |to| send_sample(engine, &name, &to))
                });
            }
            if !has_secret && widgets::link(ui, t!("welcome-make-up")).clicked() {
                let id = self.provider.get_or_insert_with(|| SAMPLE_PROVIDER.into()).clone();
                let config = context.config.clone();
                // An RSA key pair takes a while.
                self.making
                    .start(ui.ctx(), move |_| signing::generate_keys(config.known_provider(&id)?));
            }
            if has_secret && !is_new {
                widgets::status(ui, Tone::Good, icon::CHECK, t!("welcome-saved"));
            }
        });
        self.change.show_error(ui);
    }
}

fn address(ui: &mut Ui, context: &mut AppContext, now: &CommandState, endpoint: &Endpoint) {
    let public = context.engine.status().public_url;
    let Some(url) = context.url_of(endpoint) else {
        widgets::quiet(ui, t!("command-needs-listening"));
        return;
    };
    ui.horizontal_wrapped(|ui| {
        url_chip(ui, &url);
        if public.is_none() {
            commands::button(ui, context, now, Command::PublicUrl, |button| {
                button.icon(icon::GLOBE)
            });
        }
    });
    if public.is_none() {
        widgets::quiet(ui, t!("welcome-public"));
    }
}

fn step(ui: &mut Ui, number: u8, heading: String, contents: impl FnOnce(&mut Ui)) {
    widgets::card(ui, Tone::Plain, |ui| {
        ui.horizontal_top(|ui| {
            let (disc, _) = ui.allocate_exact_size(vec2(22.0, 22.0), Sense::hover());
            let color = Tone::Link.color(ui);
            ui.painter().circle_filled(disc.center(), 11.0, Tone::Link.wash(ui));
            ui.painter().text(disc.center(), Align2::CENTER_CENTER, number, font::caption(), color);
            ui.vertical(|ui| {
                ui.add_space(3.0);
                widgets::strong(ui, heading);
                contents(ui);
            });
        });
    });
}

/// Signs a sample event as the endpoint's provider would, and sends it to our own socket.
pub fn send_sample(engine: &Engine, endpoint: &str, receiver: &str) -> Result<()> {
    let config = engine.config();
    let endpoint = config.known_endpoint(endpoint)?;
    ensure!(!endpoint.keys.secrets.is_empty(), t!("welcome-needs-secret"));
    let provider = endpoint.provider.as_deref().unwrap_or(SAMPLE_PROVIDER);
    let draft = config.new_draft(Some(&endpoint.name), Some(provider), &NewEvent::Sample(None))?;
    let options = SendOptions {
        to: format!("{receiver}/{}", endpoint.path.trim_start_matches('/')),
        key: KeyChoice::Endpoint(endpoint.name.clone()),
        ..SendOptions::default()
    };
    let plan = engine.plan_send(SendRequest::new(Events::Draft(draft.into()), options))?;
    let mut outcome = Ok(());
    engine.send(&plan, &CancellationToken::new(), |progress| {
        if let Progress::Sent(sent) = progress {
            outcome = sent.attempt.outcome.map(drop);
        }
    })?;
    Ok(outcome?)
}
