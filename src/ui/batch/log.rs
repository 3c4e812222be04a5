//! What came of a batch's requests, in bounded memory.

use std::collections::BTreeMap;

use egui::{Response, ScrollArea, Ui};

use crate::body::view::one_line;
use crate::engine::{Item, Sent};
use crate::model::{AttemptId, CaptureId};
use crate::ui::compare::CompareDialog;
use crate::ui::context::{Action, AppContext};
use crate::ui::deliveries::attempt::{self, ROW_HEIGHT};
use crate::ui::theme::Tone;
use crate::ui::widgets;
use crate::{t, text};

/// So many lines are kept of the requests that failed or changed, and as many of the rest.
const MOST_LINES: usize = 1_000;
const VISIBLE_LINES: f32 = 10.0;

struct Line {
    capture: Option<CaptureId>,
    attempt: AttemptId,
    /// The earlier attempt, if the reply differs from its.
    changed_from: Option<AttemptId>,
    parts: Vec<(Tone, String)>,
}

#[derive(Default)]
pub struct Log {
    /// By whether they were not delivered, and their status.
    tallies: BTreeMap<(bool, Option<u16>), u64>,
    changed: u64,
    /// Those that failed or changed, then the rest.
    lines: [Vec<Line>; 2],
}

impl Log {
    pub fn count(&self) -> u64 {
        self.tallies.values().sum()
    }

    pub fn add(&mut self, sent: &Sent) {
        let (made, changed_from) = (&sent.attempt, sent.changed_from);
        let is_changed = changed_from.is_some();
        let status = made.outcome.as_ref().ok().map(|reply| reply.status);
        *self.tallies.entry((!made.delivered, status)).or_default() += 1;
        self.changed += u64::from(is_changed);
        let lines = &mut self.lines[usize::from(made.delivered && !is_changed)];
        if lines.len() == MOST_LINES {
            return;
        }
        let said = made
            .outcome
            .as_ref()
            .map_or_else(ToString::to_string, |reply| one_line(&reply.body, 100));
        let name = made.capture.map(|id| Item::Capture(id).to_string()).unwrap_or_default();
        let mut parts = vec![
            (Tone::Plain, format!("{name:<5}")),
            (attempt::tone(made), attempt::status(made)),
            (Tone::Quiet, format!("{:>6}", text::duration(made.elapsed))),
        ];
        parts.extend(is_changed.then(|| (Tone::Warning, t!("replay-line-changed"))));
        parts.push((Tone::Quiet, said));
        lines.push(Line { capture: made.capture, attempt: made.id, changed_from, parts });
    }

    /// Lines are clicked only once the batch `is_over`, since leaving would stop it.
    pub fn show(&self, ui: &mut Ui, context: &mut AppContext, is_over: bool) {
        ui.horizontal_wrapped(|ui| {
            for (&(failed, status), &count) in &self.tallies {
                let status =
                    status.map_or_else(|| t!("attempt-no-reply"), |status| status.to_string());
                let tone = if failed { Tone::Bad } else { Tone::Good };
                widgets::badge(ui, tone, t!("replay-tally", count = count, status = status));
            }
            if self.changed > 0 {
                widgets::badge(ui, Tone::Warning, t!("replay-changed", count = self.changed));
            }
        });
        let count = self.lines.iter().map(Vec::len).sum();
        widgets::well(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let height = VISIBLE_LINES * ROW_HEIGHT;
            let area = ScrollArea::vertical().id_salt("log").auto_shrink(false).max_height(height);
            area.min_scrolled_height(height).show_rows(ui, ROW_HEIGHT, count, |ui, range| {
                let lines = self.lines[0].iter().chain(&self.lines[1]);
                lines.skip(range.start).take(range.len()).for_each(|line| {
                    if line.show(ui).clicked() && is_over {
                        line.open(ui, context);
                    }
                });
            });
        });
        if is_over {
            widgets::hint(ui, t!("replay-log-hint"));
        }
        if self.count() > count as u64 {
            widgets::hint(ui, t!("replay-log-cut", count = count));
        }
    }
}

impl Line {
    fn show(&self, ui: &mut Ui) -> Response {
        let name = t!("attempt-name", id = self.attempt.0);
        let said = self.parts.last().map(|(_, said)| said).filter(|said| said.len() > 40);
        let row = attempt::row(ui, name, false, self.parts.iter().cloned());
        said.into_iter().fold(row, Response::on_hover_text)
    }

    fn open(&self, ui: &Ui, context: &mut AppContext) {
        match (self.changed_from, self.capture) {
            (Some(before), _) => context.open(CompareDialog::replies(before, self.attempt)),
            (None, Some(id)) => {
                context.emit(Action::Select(id));
                ui.close();
            }
            (None, None) => {}
        }
    }
}
