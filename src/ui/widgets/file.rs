//! Choosing a file. The path can always be typed, since a desktop may have no file dialog.

use std::path::PathBuf;

use egui::{Align, Layout, Ui, vec2};

use super::{Button, Field, note_edit};
use crate::t;
use crate::ui::job::Job;
use crate::ui::theme::{CONTROL_HEIGHT, icon};

#[derive(Default)]
pub struct FileChooser {
    text: String,
    saving: bool,
    dialog: Job<Option<PathBuf>>,
}

impl FileChooser {
    /// For a file to write, first suggested as `name` in the user's downloads or home folder.
    /// The default chooser is for a file to read.
    pub(crate) fn saving(name: &str) -> Self {
        let folders = directories::UserDirs::new();
        let folder = folders.as_ref().map(|all| all.download_dir().unwrap_or(all.home_dir()));
        let path = folder.map_or_else(|| name.into(), |folder| folder.join(name));
        Self { text: path.display().to_string(), saving: true, dialog: Job::default() }
    }

    /// For a file to read, which may have been chosen before.
    pub fn holding(path: Option<&std::path::Path>) -> Self {
        Self {
            text: path.map(|path| path.display().to_string()).unwrap_or_default(),
            ..Self::default()
        }
    }

    pub(crate) fn set_path(&mut self, path: &std::path::Path) {
        self.text = path.display().to_string();
    }

    /// `None` while the field is empty. A leading `~` is the home folder.
    pub fn path(&self) -> Option<PathBuf> {
        let path = PathBuf::from(self.text.trim().trim_matches('"'));
        match (path.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => Some(home.join(rest)),
            _ => (!path.as_os_str().is_empty()).then_some(path),
        }
    }

    /// Fills the available width. True when the path changed.
    pub fn show(&mut self, ui: &mut Ui, name: impl Into<String>) -> bool {
        let picked = self.dialog.take().flatten().inspect(|path| self.set_path(path)).is_some();
        if picked {
            note_edit(ui);
        }
        let size = vec2(ui.available_width(), CONTROL_HEIGHT);
        let row = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            let browse = Button::new(t!("widget-browse")).icon(icon::FOLDER).show(ui);
            if browse.clicked() && !self.dialog.is_running() {
                self.browse(ui);
            }
            Field::new(name, &mut self.text).hint(t!("widget-path-hint")).mono().show(ui).changed()
        });
        picked || row.inner
    }

    fn browse(&mut self, ui: &Ui) {
        let (path, saving) = (self.path().unwrap_or_default(), self.saving);
        self.dialog.start(ui.ctx(), move |_| {
            let mut dialog = rfd::FileDialog::new();
            if let Some(folder) = path.parent().filter(|folder| folder.is_dir()) {
                dialog = dialog.set_directory(folder);
            }
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if saving { dialog.set_file_name(name).save_file() } else { dialog.pick_file() }
        });
    }
}
