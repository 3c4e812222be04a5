//! The Signature tab: why a signature fails, what was signed, and what the user's code did.

mod digest;
mod facts;
mod finding;

use std::sync::Arc;

use egui::{Context, ScrollArea, Ui};
use tokio_util::sync::CancellationToken;

pub use self::digest::DigestBox;
use self::facts::Facts;
use self::finding::Finding;
use crate::diagnosis::Effort;
use crate::engine::Inspection;
use crate::model::{Capture, SignatureVerdict, State};
use crate::t;
use crate::ui::context::AppContext;
use crate::ui::dialogs::Change;
use crate::ui::job::Job;
use crate::ui::theme::{GAP, Tone, icon};
use crate::ui::widgets;

/// What the tab's answers depend on beside the request, which never changes.
type Basis = (State, Option<String>, u64);

/// An answer that is worked out off the frame. A new question cancels the search for the last.
struct Answer<K, T> {
    question: Option<K>,
    job: Job<T>,
    value: Option<T>,
}

impl<K, T> Default for Answer<K, T> {
    fn default() -> Self {
        Self { question: None, job: Job::default(), value: None }
    }
}

impl<K: PartialEq, T: Default + Send + 'static> Answer<K, T> {
    /// The answer is the default where the work fails.
    fn get(
        &mut self,
        (ctx, context, capture): (&Context, &AppContext, &Arc<Capture>),
        question: K,
        work: impl FnOnce(&Inspection, &CancellationToken) -> T + Send + 'static,
    ) -> Option<&mut T> {
        if self.question.as_ref() != Some(&question) {
            self.question = Some(question);
            self.value = None;
            let (engine, config, capture) =
                (context.engine.clone(), context.config.clone(), capture.clone());
            self.job.start(ctx, move |control| {
                match Inspection::of_capture(&config, engine.history(), &capture) {
                    Ok(inspection) => work(&inspection, &control.cancel),
                    Err(cause) => {
                        tracing::warn!(%cause, "a capture was not diagnosed");
                        T::default()
                    }
                }
            });
        }
        self.value = self.job.take().or(self.value.take());
        if self.job.has_failed() {
            self.value.get_or_insert_default();
        }
        self.value.as_mut()
    }
}

#[derive(Default)]
pub struct SignatureTab {
    facts: Answer<Basis, Option<Facts>>,
    causes: Answer<Basis, Vec<Finding>>,
    digest: DigestBox,
    change: Change,
}

impl SignatureTab {
    /// Why the signature fails, in a few words, once that is proved.
    pub fn headline(
        &mut self,
        ctx: &Context,
        context: &mut AppContext,
        capture: &Arc<Capture>,
    ) -> Option<String> {
        if capture.summary.state.signature != SignatureVerdict::Invalid {
            return None;
        }
        let findings = request_causes(&mut self.causes, (ctx, context, capture))?;
        findings.iter().find(|one| one.cause.proved).map(|one| one.cause.title())
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut AppContext, capture: &Arc<Capture>) {
        let ctx = ui.ctx().clone();
        let asked = (&ctx, &*context, capture);
        let Some(facts) = self.facts.get(asked, basis(context, capture), |inspection, _| {
            inspection.signed().map(Facts::new)
        }) else {
            return;
        };
        let Some(facts) = facts else {
            return widgets::empty_state(
                ui,
                icon::KEY,
                t!("signature-no-provider"),
                t!("signature-no-provider-hint"),
            );
        };
        let mut quick_fix = None;
        self.change.is_made();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = GAP;
            match request_causes(&mut self.causes, asked) {
                Some(findings) => {
                    facts.point_at(findings);
                    for finding in findings {
                        quick_fix = finding.show(ui, self.change.blocked()).or(quick_fix.take());
                    }
                }
                None if capture.summary.state.signature == SignatureVerdict::Invalid => {
                    searching(ui)
                }
                None => {}
            }
            self.change.show_error(ui);
            facts.show(ui);
            if facts.has_digest {
                self.digest.show(ui, asked.1, capture);
            }
        });
        if let Some(quick_fix) = quick_fix {
            let capture = capture.clone();
            self.change
                .start(ui, context, move |engine| engine.apply_quick_fix(&capture, &quick_fix));
        }
    }
}

fn basis(context: &AppContext, capture: &Capture) -> Basis {
    let state = State { marks: Default::default(), duplicate: None, ..capture.summary.state };
    (state, capture.summary.provider.clone(), context.config_revision)
}

fn request_causes<'a>(
    answer: &'a mut Answer<Basis, Vec<Finding>>,
    asked: (&Context, &AppContext, &Arc<Capture>),
) -> Option<&'a mut Vec<Finding>> {
    answer.get(asked, basis(asked.1, asked.2), |inspection, cancel| {
        let mut causes = inspection.causes(Effort::Full, cancel);
        for cause in &mut causes {
            cause.quick_fix.take_if(|quick_fix| !inspection.can_save(quick_fix));
        }
        causes.into_iter().chain(inspection.time_cause()).map(Finding::new).collect()
    })
}

fn searching(ui: &mut Ui) {
    widgets::line(ui, |ui| {
        ui.add(egui::Spinner::new().size(14.0).color(Tone::Quiet.color(ui)));
        widgets::quiet(ui, t!("signature-searching"));
    });
}
