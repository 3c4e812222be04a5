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
