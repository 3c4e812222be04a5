//! Stand-ins for panels that have not landed. Whoever lands one deletes its stand-in here.

use std::sync::Arc;

use egui::{Context, Ui};

use crate::model::{Capture, CaptureId};
use crate::ui::plug::{Dialog, Env};

#[derive(Default)]
pub struct SignatureTab {}

impl SignatureTab {
    pub fn show(&mut self, _: &mut Ui, _: &mut Env, _: &Arc<Capture>) {}

    pub fn headline(&mut self, _: &Context, _: &mut Env, _: &Arc<Capture>) -> Option<String> {
        None
    }
}

pub struct AuditDialog;

impl AuditDialog {
    pub fn new(_: Option<CaptureId>) -> Self {
        Self
    }
}

impl Dialog for AuditDialog {
    fn show(&mut self, _: &mut Ui, _: &mut Env) -> bool {
        false
    }
}

pub type ProviderDialog = AuditDialog;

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
