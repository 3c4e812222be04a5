//! The fields for the user's commands, and for the stand-in API.

use std::time::Duration;

use anyhow::{Context, Result};
use egui::Ui;
use serde::{Deserialize, Serialize};

use crate::audit::{Commands, USUAL_PATIENCE};
use crate::engine::{Config, Rig};
use crate::model::parse_duration;
use crate::t;
use crate::ui::widgets::{self, Field, form_row};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RigFields {
    count_command: String,
    patience: String,
    order_command: String,
    state_command: String,
    api_port: String,
}

/// `None` for a field that is empty.
pub(super) fn filled(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// A text that holds a secret is left out whole: masked, it would mean something else.
pub fn unless_secret(text: &str, config: &Config) -> String {
    if config.redactor.text(text) == text { text.to_owned() } else { String::new() }
}

impl RigFields {
    pub fn rig(&self, is_scenario: bool, has_api: bool) -> Result<Rig> {
        let patience = filled(&self.patience).map(|text| {
            let in_seconds = text.parse().map(Duration::from_secs);
            in_seconds.or_else(|_| parse_duration(&text)).ok().with_context(|| t!("audit-bad-wait"))
        });
        let api_port = if has_api { filled(&self.api_port) } else { None };
        let api_port = api_port.map(|text| text.parse().ok().with_context(|| t!("audit-bad-port")));
        Ok(Rig {
            commands: Commands {
                count: filled(&self.count_command),
                order: filled(&self.order_command),
                state: if is_scenario { filled(&self.state_command) } else { None },
            },
            patience: patience.transpose()?.unwrap_or(USUAL_PATIENCE),
            api_port: api_port.transpose()?,
            ..Rig::default()
        })
    }

    /// For a file.
    pub fn without_secrets(&self, config: &Config) -> Self {
        Self {
            count_command: unless_secret(&self.count_command, config),
            order_command: unless_secret(&self.order_command, config),
            state_command: unless_secret(&self.state_command, config),
            ..self.clone()
        }
    }

    pub fn has_orders(&self) -> bool {
        !self.order_command.is_empty() || !self.api_port.is_empty()
    }

    /// The commands that read the app.
    pub fn show_readings(&mut self, ui: &mut Ui, is_scenario: bool) {
        form_row(ui, t!("audit-count"), |ui| {
            let example = "sqlite3 shop.db 'SELECT count(*) FROM payments'";
            let command =
                Field::new(t!("audit-count"), &mut self.count_command).hint(example).mono();
            widgets::split(
                ui,
                |ui| command.show(ui),
                |ui| {
                    let usual = humantime::format_duration(USUAL_PATIENCE).to_string();
                    Field::new(t!("audit-wait"), &mut self.patience)
                        .hint(usual)
                        .width(44.0)
                        .show(ui);
                    widgets::quiet(ui, t!("audit-wait"));
                },
            );
            widgets::hint(
                ui,
                t!(if is_scenario { "audit-count-scenario" } else { "audit-count-checks" }),
            );
        });
        if is_scenario {
            command_row(
                ui,
                t!("audit-state-command"),
                &mut self.state_command,
                t!("audit-state-hint"),
            );
        }
    }

    /// What makes the app know an order.
    pub fn show_orders(&mut self, ui: &mut Ui, has_api: bool) {
        let hint = t!("audit-order-command-hint");
        command_row(ui, t!("audit-order-command"), &mut self.order_command, hint);
        if has_api {
            form_row(ui, t!("audit-api-port"), |ui| {
                Field::new(t!("audit-api-port"), &mut self.api_port).mono().width(72.0).show(ui);
                widgets::hint(ui, t!("audit-api-hint"));
            });
        }
    }
}

fn command_row(ui: &mut Ui, name: String, line: &mut String, hint: String) {
    form_row(ui, &name, |ui| {
        Field::new(&name, line).mono().show(ui);
        widgets::hint(ui, hint);
    });
}
