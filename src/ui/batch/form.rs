//! The options of a batch, as they are typed.

use std::str::FromStr;

use anyhow::{Result, anyhow};
use egui::Ui;

use crate::engine::{BatchOrder, Config, Events, Pace, Schedule, SendRequest, field_edits};
use crate::model::SendOptions;
use crate::t;
use crate::ui::context::AppContext;
use crate::ui::editor::choices::{self, Choices, choice, short_field};
use crate::ui::widgets::{self, Field, SecretField, form_row};

const NUMBER_WIDTH: f32 = 64.0;

#[derive(Clone, Copy, PartialEq)]
enum Order {
    Received,
    Reversed,
    Shuffled,
}

#[derive(Clone, Copy, PartialEq)]
enum Timing {
    AtOnce,
    Gaps,
    Rate,
}

pub struct BatchForm {
    pub choices: Choices,
    secret: SecretField,
    order: Order,
    seed: String,
    times: String,
    concurrency: String,
    timing: Timing,
    speed_up: String,
    rate: String,
    fields: String,
}

impl BatchForm {
    pub fn new() -> Self {
        Self {
            choices: Choices::default(),
            secret: SecretField::default(),
            order: Order::Received,
            seed: rand::random_range(1..10_000_u32).to_string(),
            times: "1".to_owned(),
            concurrency: "1".to_owned(),
            timing: Timing::AtOnce,
            speed_up: "1".to_owned(),
            rate: "10".to_owned(),
            fields: String::new(),
        }
    }

    pub fn request(&self, config: &Config, events: Events) -> Result<SendRequest> {
        let takes_secret =
            matches!(events, Events::Owed(_)) || self.choices.needs_secret(config, None);
        let secret = if takes_secret { self.secret.secret() } else { None };
        let options =
            SendOptions { edits: field_edits(&self.fields)?, ..self.choices.options(secret)? };
        Ok(SendRequest { schedule: self.schedule()?, ..SendRequest::new(events, options) })
    }

    fn schedule(&self) -> Result<Schedule> {
        Ok(Schedule {
            order: match self.order {
                Order::Received => BatchOrder::AsGiven,
                Order::Reversed => BatchOrder::Reversed,
                Order::Shuffled => BatchOrder::Shuffled(number(&self.seed, t!("replay-seed"))?),
            },
            times: number(&self.times, t!("replay-times"))?,
            concurrency: number(&self.concurrency, t!("replay-concurrency"))?,
            pace: match self.timing {
                Timing::AtOnce => Pace::AtOnce,
                Timing::Gaps => Pace::OriginalGaps(number(&self.speed_up, t!("replay-speed-up"))?),
                Timing::Rate => Pace::PerSecond(number(&self.rate, t!("replay-rate"))?),
            },
            retry: None,
        })
    }

    /// Catch-up changes nothing in an event, so it has only these.
    pub fn show_for_catch_up(&mut self, ui: &mut Ui, context: &mut AppContext) {
        form_row(ui, t!("catch-up-app"), |ui| {
            // Our own receiver would accept every event, and the app would get none.
            ui.horizontal(|ui| self.choices.show_place(ui, context, None));
            widgets::hint(ui, t!("catch-up-app-hint"));
        });
        form_row(ui, t!("send-sign"), |ui| {
            self.secret.show(ui, t!("send-secret"), t!("catch-up-secret-hint"));
            self.choices.show_credentials(ui);
        });
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut AppContext) {
        row(ui, t!("send-to"), |ui| {
            _ = self.choices.show_place(ui, context, context.receiver.clone())
        });
        form_row(ui, t!("send-sign"), |ui| {
            self.choices.show_sign(ui, false, &context.config, None);
            if self.choices.needs_secret(&context.config, None) {
                choices::show_secret(ui, &mut self.secret);
            }
        });
        row(ui, t!("send-time"), |ui| self.choices.show_time(ui, false));
        row(ui, t!("send-id"), |ui| {
            self.choices.show_id(ui, false);
            if self.choices.renews_ids() {
                widgets::hint(ui, t!("replay-ids-hint"));
            }
        });
        row(ui, t!("replay-order"), |ui| self.show_order(ui));
        row(ui, t!("replay-pace"), |ui| self.show_timing(ui));
        row(ui, t!("replay-repeat"), |ui| {
            counted(ui, t!("replay-times"), &mut self.times, t!("replay-times-unit"));
            counted(
                ui,
                t!("replay-concurrency"),
                &mut self.concurrency,
                t!("replay-concurrency-unit"),
            );
        });
        form_row(ui, t!("replay-fields"), |ui| {
            let field = Field::new(t!("editor-fields"), &mut self.fields);
            field.hint(t!("editor-fields-how")).mono().rows(2).show(ui);
            self.choices.show_credentials(ui);
        });
    }

    fn show_order(&mut self, ui: &mut Ui) {
        let orders = vec![
            (Order::Received, t!("replay-received")),
            (Order::Reversed, t!("replay-reversed")),
            (Order::Shuffled, t!("replay-shuffled")),
        ];
        choice(ui, false, t!("replay-order"), &mut self.order, orders);
        if self.order == Order::Shuffled {
            counted(ui, t!("replay-seed"), &mut self.seed, t!("replay-seed-unit"));
        }
    }

    fn show_timing(&mut self, ui: &mut Ui) {
        let timings = vec![
            (Timing::AtOnce, t!("replay-no-wait")),
            (Timing::Gaps, t!("replay-gaps")),
            (Timing::Rate, t!("replay-steady")),
        ];
        choice(ui, false, t!("replay-pace"), &mut self.timing, timings);
        match self.timing {
            Timing::AtOnce => {}
            Timing::Gaps => {
                counted(ui, t!("replay-speed-up"), &mut self.speed_up, t!("replay-speed-up-unit"))
            }
            Timing::Rate => counted(ui, t!("replay-rate"), &mut self.rate, t!("replay-rate-unit")),
        }
    }
}

fn row(ui: &mut Ui, label: String, contents: impl FnOnce(&mut Ui)) {
    form_row(ui, label, |ui| ui.horizontal(contents));
}

fn counted(ui: &mut Ui, name: String, text: &mut String, unit: String) {
    short_field(ui, name, text, NUMBER_WIDTH);
    widgets::quiet(ui, unit);
}

fn number<T: FromStr>(text: &str, name: String) -> Result<T> {
    text.trim().parse().map_err(|_| anyhow!(t!("replay-bad-number", name = name, text = text)))
}
