//! Bringing the history down to a size.

use egui::Ui;

use super::delete::{DeleteRun, planning, show_warnings};
use super::size;
use crate::engine::{DeletePlan, DeleteScope, HistoryResult};
use crate::ui::context::{AppContext, Dialog};
use crate::ui::job::Derived;
use crate::ui::widgets::{self, Field, Modal, form_row};
use crate::{t, text};

pub struct PruneDialog {
    size_bytes: u64,
    keep: String,
    /// By the bytes to keep.
    plan: Derived<u64, HistoryResult<DeletePlan>>,
    run: DeleteRun,
}

impl PruneDialog {
    pub fn new(size_bytes: u64) -> Self {
        let keep = text::size(size_bytes / 2);
        Self { size_bytes, keep, plan: Derived::default(), run: DeleteRun::default() }
    }
}

impl Dialog for PruneDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        let keep = size(&self.keep).map(|keep| keep.as_u64());
        let (plan, mistake) = match keep {
            Ok(bytes) => {
                let prepare = || planning(context, DeleteScope::PruneTo(bytes));
                (self.plan.get(ui.ctx(), bytes, prepare), None)
            }
            Err(mistake) => (None, Some(mistake.to_string())),
        };
        let body = |ui: &mut Ui, _: &mut DeleteRun| {
            ui.label(t!("prune-order", size = text::size(self.size_bytes)));
            form_row(ui, t!("prune-keep"), |ui| {
                Field::new(t!("prune-keep"), &mut self.keep).width(120.0).show(ui);
                widgets::hint(ui, t!("prune-spared"));
            });
            if let Some(Ok(plan)) = plan {
                ui.label(t!("prune-estimate", count = plan.captures().all));
            }
            show_warnings(ui, plan);
        };
        let buttons =
            |ui: &mut Ui, run: &mut DeleteRun| run.buttons(ui, context, &t!("prune-action"), plan);
        let modal = Modal::new(t!("prune-title")).width(480.0).error(mistake.or(self.run.error()));
        let modal = modal.loses_nothing(true);
        modal.show(ui, &mut self.run, body, buttons) && !self.run.has_ended(context)
    }
}
