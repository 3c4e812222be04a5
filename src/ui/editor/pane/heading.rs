//! The top of a draft: its title and buttons, and what a new event starts from.

use egui::Ui;

use super::{Pane, SEND_KEYS};
use crate::engine::{DraftBase, MessageEdits};
use crate::t;
use crate::ui::commands::Command;
use crate::ui::context::AppContext;
use crate::ui::editor::draft::{Edits, FileStep};
use crate::ui::theme::{GAP, Tone, icon};
use crate::ui::widgets::{self, Button};

impl Pane {
    /// Whether Back and Send were clicked.
    pub(super) fn heading(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        base: Option<&DraftBase>,
        blocked: Option<String>,
    ) -> (bool, bool) {
        let origin = self.origin;
        let left = |ui: &mut Ui| {
            let back = widgets::icon_button(ui, icon::ARROW_LEFT, t!("editor-back")).clicked();
            widgets::title(
                ui,
                if origin.is_some() { t!("editor-resend-title") } else { t!("editor-new-title") },
            );
            if base.is_some_and(|base| base.is_live) {
                widgets::badge(ui, Tone::Warning, t!("timeline-live"))
                    .on_hover_text(t!("editor-live"));
            }
            back
        };
        let right = |ui: &mut Ui| {
            let send =
                Button::new(t!("editor-send")).primary().icon(icon::SEND).shortcut(SEND_KEYS);
            let send = send.blocked(blocked).show(ui).clicked();
            self.reset_button(ui);
            if widgets::icon_button(ui, icon::SAVE, t!("command-save-as")).clicked() {
                context.run(Command::SaveAs);
            }
            send
        };
        let clicked = widgets::split(ui, left, right);
        if let Some(id) = origin {
            ui.add_space(-GAP / 2.0);
            widgets::hint(ui, t!("editor-from", id = id));
        }
        clicked
    }

    /// Everything but the sample and the place goes back to how it started.
    fn reset_button(&mut self, ui: &mut Ui) {
        self.undo.take_if(|(_, after)| *after != self.edits);
        let choices = self.fresh.choices.clone().aimed_like(&self.edits.choices);
        let (sample, step) = (self.edits.sample.clone(), self.edits.step.clone());
        let clean = Edits { sample, step, choices, ..Edits::default() };
        let button = match self.undo {
            Some(_) => Button::new(t!("editor-undo-reset")),
            None => Button::new(t!("editor-reset"))
                .blocked((self.edits == clean).then(|| t!("editor-unchanged"))),
        };
        if button.show(ui).clicked() {
            match self.undo.take() {
                Some((before, _)) => self.edits = before,
                None => {
                    self.undo = Some((std::mem::replace(&mut self.edits, clean.clone()), clean))
                }
            }
            self.tabs.reset();
        }
    }

    /// Edits of one sample do not fit another.
    pub(super) fn sample(&mut self, ui: &mut Ui, context: &mut AppContext) {
        if let Some(FileStep { path, position }) = &self.edits.step {
            let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let from = t!("saved-editing", file = file, step = position + 1);
            let line = ui.horizontal_wrapped(|ui| {
                widgets::quiet(ui, from).on_hover_text(t!("saved-editing-hint"));
                widgets::link(ui, t!("saved-use-sample")).clicked()
            });
            if line.inner {
                self.start_from(None);
            }
            return;
        }
        let before = self.edits.clone();
        self.edits.sample.show(ui, context);
        let (new, old) = (&self.edits.sample, &before.sample);
        let is_another = new.provider != old.provider || new.kind != old.kind;
        if is_another && before.message != MessageEdits::default() {
            self.edits.message = MessageEdits::default();
            self.undo = Some((before, self.edits.clone()));
            self.tabs.reset();
        }
    }
}
