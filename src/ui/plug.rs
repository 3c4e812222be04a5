//! How a panel or a dialog joins the window: it is given an [`Env`] and emits [`Action`]s.
//!
//! A panel is a struct that keeps its own state, with `show(&mut self, ui, env, ..)`.
//! A dialog implements [`Dialog`], and anything may open one with [`Env::open`].

use egui::Ui;

use crate::ui::theme::Tone;

pub trait Dialog {
    /// Draws a [`Modal`](crate::ui::widgets::Modal). False once it should close, which drops it.
    fn show(&mut self, ui: &mut Ui, env: &mut Env) -> bool;
}

/// What a panel asks of the window. It is done at the end of the frame.
pub enum Action {
    /// Over any dialog that is open.
    Open(Box<dyn Dialog>),
    /// Shows the capture with this id in the list and the detail pane.
    Select(i64),
    /// Replaces the filter's text.
    Filter(String),
    /// Opens the capture with this id in the editor.
    Edit(i64),
    /// Opens the dialog of the endpoint with this name.
    EditEndpoint(String),
    AddTarget,
    /// A short message that leaves by itself. A `Tone::Bad` one stays until it is dismissed.
    Toast(Tone, String),
}

#[derive(Default)]
pub struct Env {
    /// Grows whenever the history changes. Put it in the key of a `Derived` that reads the history.
    pub history_revision: u64,
    /// Grows whenever an endpoint, a secret, a target, a provider or a setting changes.
    pub config_revision: u64,
    pub actions: Vec<Action>,
}

impl Env {
    pub fn emit(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub fn open(&mut self, dialog: impl Dialog + 'static) {
        self.emit(Action::Open(Box::new(dialog)));
    }

    pub fn toast(&mut self, tone: Tone, text: impl Into<String>) {
        self.emit(Action::Toast(tone, text.into()));
    }
}
