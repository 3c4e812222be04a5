//! Choosing the folder of saved events. Its path can be typed, since a desktop may have no dialog.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use egui::Ui;

use super::SavedEvents;
use crate::t;
use crate::ui::context::{AppContext, Dialog};
use crate::ui::dialogs::Change;
use crate::ui::job::Job;
use crate::ui::theme::icon;
use crate::ui::widgets::{self, Button, Field, FileChooser, Modal};

pub struct FolderDialog {
    saved: SavedEvents,
    text: String,
    browsing: Job<Option<PathBuf>>,
    change: Change<PathBuf>,
}

impl FolderDialog {
    pub fn new(saved: &SavedEvents) -> Self {
        let text = saved.folder().map(|folder| folder.display().to_string()).unwrap_or_default();
        Self { saved: saved.clone(), text, browsing: Job::default(), change: Change::default() }
    }

    fn body(&mut self, ui: &mut Ui) {
        let field = Field::new(t!("saved-folder"), &mut self.text).hint(t!("widget-path-hint"));
        let browse = |ui: &mut Ui| Button::new(t!("widget-browse")).icon(icon::FOLDER).show(ui);
        let (_, browse) = widgets::split(ui, |ui| field.mono().first().show(ui), browse);
        if browse.clicked() && !self.browsing.is_running() {
            self.browsing.start(ui.ctx(), |_| rfd::FileDialog::new().pick_folder());
        }
        widgets::hint(ui, t!("saved-folder-hint"));
    }

    fn buttons(&mut self, ui: &mut Ui, context: &AppContext) {
        if self.change.buttons(ui, Button::new(t!("saved-folder-use")).primary()) {
            let typed = FileChooser::holding(Some(self.text.as_ref())).path();
            self.change.start(ui, context, move |_| {
                let folder = std::path::absolute(typed.with_context(|| t!("widget-path-hint"))?)?;
                ensure!(
                    folder.is_dir(),
                    t!("saved-no-folder", path = folder.display().to_string())
                );
                Ok(folder)
            });
        }
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            let forget = Button::new(t!("saved-folder-forget")).flat();
            if self.saved.folder().is_some() && forget.show(ui).clicked() {
                self.saved.set_folder(None);
                ui.close();
            }
        });
    }
}

impl Dialog for FolderDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        if let Some(folder) = self.browsing.take().flatten() {
            self.text = folder.display().to_string();
        }
        let modal = Modal::new(t!("saved-folder-title")).error(self.change.error());
        let open = modal.loses_nothing(true).show(
            ui,
            self,
            |ui, dialog| dialog.body(ui),
            |ui, dialog| dialog.buttons(ui, context),
        );
        let Some(folder) = self.change.take() else { return open };
        self.saved.set_folder(Some(folder));
        false
    }
}
