//! One cause: what happened, the fix, and the bytes that differ.

use std::ops::Range;

use bytes::Bytes;
use egui::Ui;

use crate::body::diff::{self, Hunk};
use crate::diagnosis::{Cause, QuickFix};
use crate::t;
use crate::ui::body::{BodyView, Mark};
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets::{self, Button};

const DIFFERENCE_ROWS: usize = 6;

pub(super) struct Finding {
    pub cause: Cause,
    pub hunks: Vec<Hunk>,
    /// The two sides of the difference, while it is shown.
    views: Option<[BodyView; 2]>,
}

impl Finding {
    /// It compares the texts, so not in a frame.
    pub fn new(cause: Cause) -> Self {
        let hunks = cause.difference.as_ref().map(|two| diff::bytes(&two.expected, &two.matched));
        Self { cause, hunks: hunks.unwrap_or_default(), views: None }
    }

    /// Gives the quick fix when the user asks for it. `busy` says why none can be applied now.
    pub fn show(&mut self, ui: &mut Ui, busy: Option<String>) -> Option<QuickFix> {
        let tone = if self.cause.proved { Tone::Warning } else { Tone::Plain };
        widgets::notice(ui, tone, self.cause.title(), |ui| {
            ui.label(&self.cause.what);
            widgets::quiet(ui, self.cause.fix());
            let has_buttons = self.cause.quick_fix.is_some() || self.cause.difference.is_some();
            let wanted =
                has_buttons.then(|| ui.horizontal_wrapped(|ui| self.buttons(ui, busy)).inner);
            let captions = [t!("signature-as-it-is"), t!("signature-as-it-matches")];
            for (caption, view) in captions.into_iter().zip(self.views.iter_mut().flatten()) {
                widgets::caption(ui, caption);
                view.show(ui);
            }
            wanted.flatten()
        })
    }

    fn buttons(&mut self, ui: &mut Ui, busy: Option<String>) -> Option<QuickFix> {
        let wanted = self.cause.quick_fix.as_ref().filter(|quick_fix| {
            let action = match quick_fix {
                QuickFix::Secret { wrong: Some(_), .. } => t!("signature-fix-secret"),
                QuickFix::Secret { wrong: None, .. } => t!("signature-add-secret"),
                QuickFix::Provider { name, .. } => t!("signature-fix-provider", provider = name),
                QuickFix::PublicUrl(_) => t!("signature-fix-url"),
            };
            Button::new(action).primary().icon(icon::WAND).blocked(busy).show(ui).clicked()
        });
        if let Some(two) = &self.cause.difference {
            let is_shown = self.views.is_some();
            let action = if is_shown {
                t!("signature-hide-difference")
            } else {
                t!("signature-show-difference")
            };
            if Button::new(action).icon(icon::COMPARE).show(ui).clicked() {
                let (old, new) =
                    self.hunks.iter().map(|one| (one.old.clone(), one.new.clone())).unzip();
                self.views = (!is_shown).then(|| {
                    [
                        side(t!("signature-as-it-is"), &two.expected, old, Tone::Bad),
                        side(t!("signature-as-it-matches"), &two.matched, new, Tone::Good),
                    ]
                });
            }
        }
        wanted.cloned()
    }
}

/// It opens at the first difference.
fn side(name: String, text: &Bytes, spans: Vec<Range<usize>>, tone: Tone) -> BodyView {
    let first = spans.first().map_or(0, |span| span.start.min(text.len().saturating_sub(1)));
    let mut view =
        BodyView::new(text.clone(), false).named(name).uncoloured().bare(DIFFERENCE_ROWS);
    view.set_marks(marks(spans, tone));
    view.reveal(first);
    view
}

pub(super) fn marks(spans: impl IntoIterator<Item = Range<usize>>, tone: Tone) -> Vec<Mark> {
    spans.into_iter().filter(|span| !span.is_empty()).map(|span| Mark { span, tone }).collect()
}
