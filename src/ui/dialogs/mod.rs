//! The dialogs for what the user sets up, and those that ask before something is lost.

mod about;
mod confirm;
pub mod delete;
mod endpoint;
mod header_fields;
mod keys;
mod prune;
mod reply_rules;
mod route;
mod settings;
mod target;

use anyhow::Result;
use egui::Ui;

pub use about::About;
pub use confirm::Confirm;
pub use endpoint::EndpointDialog;
use keys::unread_notice;
pub use keys::{KeysForm, SecretPlace};
pub use prune::PruneDialog;
pub use settings::SettingsDialog;
pub use target::TargetDialog;

use crate::engine::Engine;
use crate::t;
use crate::ui::context::AppContext;
use crate::ui::job::Job;
use crate::ui::theme::icon;
use crate::ui::widgets::{self, Button};

/// A change that the engine makes off the frame, and why it was refused.
pub struct Change<T = ()> {
    job: Job<Result<T>>,
    error: Option<String>,
}

impl<T> Default for Change<T> {
    fn default() -> Self {
        Self { job: Job::default(), error: None }
    }
}

impl<T: Send + 'static> Change<T> {
    pub fn start(
        &mut self,
        ui: &Ui,
        context: &AppContext,
        work: impl FnOnce(&Engine) -> Result<T> + Send + 'static,
    ) {
        let engine = context.engine.clone();
        self.error = None;
        self.job.start(ui.ctx(), move |_| work(&engine));
    }

    /// True once, when the change has been made.
    pub fn is_made(&mut self) -> bool {
        self.take().is_some()
    }

    /// What the change gave, once.
    pub fn take(&mut self) -> Option<T> {
        let was_running = self.job.is_running();
        match self.job.take() {
            Some(Ok(made)) => return Some(made),
            Some(Err(cause)) => self.error = Some(format!("{cause:#}")),
            None if was_running && self.job.has_failed() => self.error = Some(t!("job-panicked")),
            None => {}
        }
        None
    }

    /// The reason for which the button that starts it is disabled.
    pub fn blocked(&self) -> Option<String> {
        self.job.is_running().then(|| t!("dialog-working"))
    }

    pub fn error(&self) -> Option<String> {
        self.error.clone()
    }

    pub fn show_error(&self, ui: &mut Ui) {
        if let Some(error) = &self.error {
            widgets::error(ui, error);
        }
    }

    /// A dialog's main button and Cancel. True when the main one was pressed.
    pub fn buttons(&self, ui: &mut Ui, main: Button) -> bool {
        self.buttons_unless(ui, main, None)
    }

    /// Like [`Self::buttons`], with a further reason for which the main one may be disabled.
    fn buttons_unless(&self, ui: &mut Ui, main: Button, blocked: Option<String>) -> bool {
        let main = main.blocked(self.blocked().or(blocked)).show(ui);
        if Button::new(t!("widget-cancel")).show(ui).clicked() {
            ui.close();
        }
        widgets::single_clicked(&main)
    }
}

/// What a user typed in a field that may stay empty.
fn optional(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn size(text: &str) -> Result<bytesize::ByteSize> {
    // A bare number would be bytes, which nobody means here.
    let has_unit = text.trim().ends_with(char::is_alphabetic);
    match text.trim().parse() {
        Ok(size) if has_unit => Ok(size),
        Ok(_) | Err(_) => anyhow::bail!(t!("dialog-bad-size", text = text)),
    }
}

/// The button at a dialog's far left that closes it, and asks whether to remove what it showed.
fn offer_removal(
    ui: &mut Ui,
    context: &mut AppContext,
    name: &str,
    consequence: String,
    remove: fn(&Engine, &str) -> Result<()>,
) {
    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
        if Button::new(t!("dialog-remove-ask")).flat().icon(icon::TRASH).show(ui).clicked() {
            let (question, name) = (t!("dialog-remove-question", name = name), name.to_owned());
            let work = move |engine: &_| remove(engine, &name);
            context.open(Confirm::new(question, consequence, t!("dialog-remove"), work));
            ui.close();
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_that_panics_ends_with_an_error() {
        let mut change = Change::<()>::default();
        change.job.start(&egui::Context::default(), |_| panic!("planted"));
        while change.blocked().is_some() {
            assert!(!change.is_made());
            std::thread::yield_now();
        }
        assert_eq!(change.error(), Some(t!("job-panicked")));
    }
}
