//! How a panel or a dialog joins the window: it is given an [`AppContext`] and emits [`Action`]s.
//!
//! A panel is a struct that keeps its own state, with `show(&mut self, ui, context, ..)`.
//! A dialog implements [`Dialog`], and anything may open one with [`AppContext::open`].

use std::sync::Arc;

use egui::Ui;

use crate::engine::{Config, Engine, ToSave};
use crate::model::{CaptureId, Endpoint, Field};
use crate::ui::app::SavedView;
use crate::ui::commands::Command;
use crate::ui::editor::FileStep;
use crate::ui::list::Table;
use crate::ui::theme::Tone;

pub trait Dialog {
    /// Draws a [`Modal`](crate::ui::widgets::Modal). False once it should close, which drops it.
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool;
}

/// What a panel asks of the window. It is done at the end of the frame.
pub enum Action {
    /// Over any dialog that is open.
    Open(Box<dyn Dialog>),
    Run(Command),
    /// Shows this capture in the list and the detail pane.
    Select(CaptureId),
    /// Replaces the filter's text.
    Filter(String),
    /// Opens this capture in the editor.
    Edit(CaptureId),
    /// The same, with the cursor on this field's value.
    EditField(CaptureId, Field),
    /// Adds this term to the filter.
    Narrow(String),
    AddColumn(Field),
    /// Gives the list these columns, this sort and this grouping.
    Arrange(Table),
    /// Goes to the sidebar's view that has this filter.
    View(String),
    /// Adds the view, or renames the one with its filter.
    SaveView(SavedView),
    /// Removes the saved view that has this filter.
    RemoveView(String),
    /// Opens the dialog of the endpoint with this name.
    EditEndpoint(String),
    AddTarget,
    SaveAs(ToSave),
    /// Opens this step in the editor, after asking if that would replace a draft.
    OpenStep(FileStep),
    ReplaceDraft(FileStep),
    /// A short message that leaves by itself. A `Tone::Bad` one stays until it is dismissed.
    Toast(Tone, String),
}

pub struct AppContext {
    pub engine: Arc<Engine>,
    /// The endpoints, targets, providers and settings, as of this frame.
    pub config: Arc<Config>,
    /// Our own URL, while the receiver listens.
    pub receiver: Option<String>,
    /// Grows when the history changes, a few times a second at most. Put it in the key of a
    /// `Derived` that reads the history.
    pub history_revision: u64,
    /// Grows whenever an endpoint, a secret, a target, a provider or a setting changes.
    pub config_revision: u64,
    pub actions: Vec<Action>,
}

impl AppContext {
    pub fn new(engine: Arc<Engine>) -> Self {
        let status = engine.status();
        Self {
            history_revision: status.history,
            config_revision: status.config,
            config: engine.config(),
            engine,
            receiver: None,
            actions: Vec::new(),
        }
    }

    /// Takes the engine's newest configuration.
    pub fn refresh(&mut self) {
        // In this order, a revision never stands beside a configuration older than itself.
        self.config_revision = self.engine.status().config;
        self.config = self.engine.config();
    }

    /// The URL to give an endpoint's sender: the public one while there is one.
    pub fn url_of(&self, endpoint: &Endpoint) -> Option<String> {
        let public = self.engine.status().public_url.map(|public| public.origin().to_owned());
        Some(public.or(self.receiver.clone())? + &endpoint.path)
    }

    pub(crate) fn emit(&mut self, action: Action) {
        self.actions.push(action);
    }

    pub fn open(&mut self, dialog: impl Dialog + 'static) {
        self.emit(Action::Open(Box::new(dialog)));
    }

    pub fn run(&mut self, command: Command) {
        self.emit(Action::Run(command));
    }

    pub(crate) fn toast(&mut self, tone: Tone, text: impl Into<String>) {
        self.emit(Action::Toast(tone, text.into()));
    }
}
