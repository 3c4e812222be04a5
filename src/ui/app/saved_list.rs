//! The sidebar's folder of saved events, each with how its last run went.

use egui::{Frame, Margin, Ui};

use super::sidebar::{Item, add, heading};
use crate::t;
use crate::ui::commands::Command;
use crate::ui::context::AppContext;
use crate::ui::saved::{FileDialog, SavedEvents, SavedFile};
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets;

/// The rest are found by name.
const MOST_ROWS: usize = 50;

pub fn show(ui: &mut Ui, context: &mut AppContext, saved: &SavedEvents) {
    heading(ui, t!("saved-title"));
    let Some(folder) = saved.folder() else {
        return add(ui, context, t!("saved-choose"), Command::ChooseFolder);
    };
    let name = folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into_owned();
    let (row, _) = Item { tone: Tone::Quiet, ..Item::new(icon::FOLDER, name) }.show(ui, None);
    if row.on_hover_text(folder.display().to_string()).clicked() {
        context.run(Command::ChooseFolder);
    }
    if let Some((tone, why)) = saved.emptiness() {
        Frame::new()
            .inner_margin(Margin::symmetric(8, 2))
            .show(ui, |ui| widgets::toned(ui, tone, why));
    }
    let files = saved.files(MOST_ROWS);
    if files.is_empty() {
        return;
    }
    run_row(ui, context, saved);
    for file in &files {
        ui.push_id(&file.path, |ui| file_row(ui, context, saved, file));
    }
    if saved.count() > files.len() {
        let more = t!("saved-more", count = saved.count() - files.len());
        if Item::new(icon::MORE, more).show(ui, None).0.clicked() {
            context.run(Command::OpenSaved);
        }
    }
}

/// It stands above the files, which may be more than the sidebar shows.
fn run_row(ui: &mut Ui, context: &mut AppContext, saved: &SavedEvents) {
    let place = saved.place(context).map(|place| t!("saved-goes-to", place = place));
    let (item, command) = match saved.progress() {
        (done, total) if saved.is_running() => {
            let detail = t!("widget-progress", done = done, total = total);
            (Item { detail, ..Item::new(icon::STOP, t!("audit-stop")) }, Command::StopSaved)
        }
        _ => (Item::new(icon::PLAY, t!("saved-run-all")), Command::RunSaved),
    };
    let options = (!saved.is_running()).then(|| (icon::SETTINGS, t!("saved-run-options")));
    let item = Item { tone: Tone::Link, ..item };
    let (row, wants_options) = item.show(ui, options);
    let was_running = ui.data_mut(|data| {
        std::mem::replace(data.get_temp_mut_or_default(row.id.with("running")), saved.runs_all())
    });
    if saved.runs_all() && !was_running {
        row.scroll_to_me(None);
    }
    let row = place.into_iter().fold(row, egui::Response::on_hover_text);
    if wants_options {
        context.run(Command::RunSavedWithOptions);
    } else if widgets::single_clicked(&row) {
        context.run(command);
    }
}

fn file_row(ui: &mut Ui, context: &mut AppContext, saved: &SavedEvents, file: &SavedFile) {
    let mark = saved.mark(file);
    let (icon, icon_tone) =
        mark.as_ref().map_or((icon::FILE, Tone::Quiet), |mark| (mark.icon, mark.tone));
    let can_run = file.outline.is_ok() && !saved.is_running();
    let run = can_run.then(|| (icon::PLAY, t!("saved-run-one", name = &file.name)));
    let (row, runs) = Item { icon_tone, ..Item::new(icon, file.name.clone()) }.show(ui, run);
    let words = mark.map(|mark| mark.words).unwrap_or_default();
    ui.ctx().accesskit_node_builder(row.id, |node| node.set_value(&*words));
    let told = file.outline.as_ref().err().cloned();
    let row =
        row.on_hover_text(told.unwrap_or(format!("{}\n{words}", file.name).trim().to_owned()));
    if runs {
        saved.run(ui.ctx(), context, Some(file.path.clone()));
    } else if row.clicked() {
        context.open(FileDialog::new(saved, file));
    }
}
