//! Stand-ins for panels that have not landed. Whoever lands one deletes its stand-in here.

use egui::Ui;

use crate::model::CaptureId;
use crate::ui::plug::{Dialog, Env};

pub struct ProviderDialog;

impl ProviderDialog {
    pub fn new(_: Option<CaptureId>) -> Self {
        Self
    }
}

impl Dialog for ProviderDialog {
    fn show(&mut self, _: &mut Ui, _: &mut Env) -> bool {
        false
    }
}

pub mod providers {
    pub fn picker(ui: &mut egui::Ui, env: &mut super::Env, chosen: &mut Option<String>) -> bool {
        let all =
            env.setup.catalogue.all().iter().map(|own| (Some(own.id.clone()), own.name.clone()));
        crate::ui::widgets::dropdown(
            ui,
            "Provider",
            chosen,
            [(None, "Detect".into())].into_iter().chain(all),
        )
    }
}
