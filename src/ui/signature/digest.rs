//! The box that takes the digest of the user's own code, and says what that code did.

use std::sync::Arc;

use egui::Ui;
use tokio_util::sync::CancellationToken;

use super::finding::Finding;
use super::{Answer, Basis, basis, searching};
use crate::diagnosis::Effort;
use crate::engine::Inspection;
use crate::model::{AttemptId, Capture};
use crate::t;
use crate::ui::context::AppContext;
use crate::ui::theme::Tone;
use crate::ui::widgets::{self, Field};

#[derive(Default)]
pub struct DigestBox {
    digest: String,
    causes: Answer<(Basis, Option<AttemptId>, String), Vec<Finding>>,
}

impl DigestBox {
    /// For the request as it arrived.
    pub fn show(&mut self, ui: &mut Ui, context: &AppContext, capture: &Arc<Capture>) {
        widgets::card(ui, Tone::Plain, |ui| {
            widgets::strong(ui, t!("signature-own-code"));
            widgets::quiet(ui, t!("signature-own-code-hint"));
            self.field(ui);
        });
        self.findings(ui, context, capture, None);
    }

    /// For the request that the app was sent.
    pub fn show_for_sent(
        &mut self,
        ui: &mut Ui,
        context: &AppContext,
        capture: &Arc<Capture>,
        heading: String,
        attempt: AttemptId,
    ) {
        widgets::notice(ui, Tone::Warning, heading, |ui| {
            widgets::quiet(ui, t!("story-refused-hint", attempt = attempt.to_string()));
            self.field(ui);
        });
        self.findings(ui, context, capture, Some(attempt));
    }

    fn field(&mut self, ui: &mut Ui) {
        let field = Field::new(t!("signature-own-digest"), &mut self.digest);
        field.hint(t!("signature-own-digest-hint")).mono().show(ui);
    }

    fn findings(
        &mut self,
        ui: &mut Ui,
        context: &AppContext,
        capture: &Arc<Capture>,
        attempt: Option<AttemptId>,
    ) {
        let pasted = self.digest.trim().to_owned();
        if pasted.is_empty() {
            self.causes = Answer::default();
            return;
        }
        let question = (basis(context, capture), attempt, pasted.clone());
        let was_waiting = self.causes.value.is_none();
        let (engine, config, judged) =
            (context.engine.clone(), context.config.clone(), capture.clone());
        let work = move |inspection: &Inspection, cancel: &CancellationToken| {
            let causes = match attempt.map(|id| engine.history().attempt(id)) {
                None => inspection.digest_causes(&pasted, Effort::Full, cancel),
                Some(Ok(sent)) => config.digest_causes_of_sent((&judged, &sent), &pasted, cancel),
                Some(Err(cause)) => {
                    tracing::warn!(%cause, "an attempt was not diagnosed");
                    Vec::new()
                }
            };
            causes.into_iter().map(Finding::new).collect()
        };
        let ctx = ui.ctx().clone();
        let Some(findings) = self.causes.get((&ctx, context, capture), question, work) else {
            return searching(ui);
        };
        let shown = ui.vertical(|ui| findings.iter_mut().for_each(|one| _ = one.show(ui, None)));
        if was_waiting {
            shown.response.scroll_to_me(None);
        }
    }
}
