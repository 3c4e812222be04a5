//! The version, and where things are kept.

use egui::Ui;

use super::SecretPlace;
use crate::engine::log;
use crate::t;
use crate::ui::context::{AppContext, Dialog};
use crate::ui::theme::Tone;
use crate::ui::widgets::{self, Button, Modal};

#[derive(Default)]
pub struct About(SecretPlace);

impl Dialog for About {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        let body = |ui: &mut Ui, (): &mut ()| {
            ui.horizontal(|ui| {
                widgets::logo(ui, 64.0);
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 3.0;
                    ui.add_space(4.0);
                    widgets::title(ui, concat!("Hookloupe ", env!("CARGO_PKG_VERSION")));
                    widgets::quiet(ui, t!("about-what"));
                });
            });
            storage(ui, context, &mut self.0);
            log_row(ui, context);
            ui.separator();
            widgets::quiet(ui, t!("about-font-licences"));
        };
        Modal::new(t!("about-title")).width(500.0).show(ui, &mut (), body, |ui, ()| {
            if Button::new(t!("widget-close")).show(ui).clicked() {
                ui.close();
            }
        })
    }
}

fn log_row(ui: &mut Ui, context: &AppContext) {
    widgets::form_row(ui, t!("about-log"), |ui| {
        if Button::new(t!("about-open-log")).show(ui).clicked() {
            match url::Url::from_file_path(log::file_in(context.engine.data_dir())) {
                Ok(url) => ui.ctx().open_url(egui::OpenUrl::new_tab(url)),
                Err(()) => tracing::warn!("the log's path makes no URL"),
            }
        }
    });
}

/// The data folder and the home of secrets, as rows of a form.
pub(super) fn storage(ui: &mut Ui, context: &AppContext, place: &mut SecretPlace) {
    widgets::form_row(ui, t!("about-data-folder"), |ui| {
        let folder = context.engine.data_dir().display().to_string();
        widgets::split(
            ui,
            |ui| widgets::mono(ui, Tone::Plain, &folder),
            |ui| widgets::copy_button(ui, t!("about-copy-folder"), || folder.clone()),
        );
    });
    widgets::form_row(ui, t!("about-secrets"), |ui| {
        ui.add_space(6.0);
        ui.label(place.text(ui, context));
    });
}
