//! The attempts of a capture, or of new events, under the editor; and the Deliveries tab.

pub mod attempt;
mod exchange;
mod tab;

use std::sync::Arc;

use anyhow::Result;
use egui::{ScrollArea, Ui};

use self::attempt::ROW_HEIGHT;
use self::exchange::{Exchange, Part};
pub use self::tab::DeliveriesTab;
use crate::engine::{History, Item, ToSave};
use crate::model::{Attempt, AttemptId, AttemptKind, CaptureId, Request};
use crate::provider::Provider;
use crate::t;
use crate::ui::body::BodyView;
use crate::ui::compare::CompareDialog;
use crate::ui::context::{Action, AppContext};
use crate::ui::job::Derived;
use crate::ui::theme::icon;
use crate::ui::widgets::{self, Button};

/// The newest attempts are listed, up to this many or this size.
const MOST_ATTEMPTS: usize = 100;
const MOST_BYTES: usize = 64 << 20;

/// An attempt, with what was edited in it.
type DescribedAttempt = Arc<(Attempt, String)>;

#[derive(Clone, Default)]
struct Listing {
    /// Newest first.
    attempts: Vec<DescribedAttempt>,
    is_cut: bool,
}

impl Listing {
    /// A busy history asks again and again, so only what is not `known` is read.
    fn read(
        history: &History,
        capture: Option<CaptureId>,
        original: &Request,
        known: &[DescribedAttempt],
    ) -> Result<Self> {
        let (mut attempts, mut bytes) = (Vec::new(), 0);
        for id in history.attempt_ids(capture, MOST_ATTEMPTS as u32 + 1)? {
            if attempts.len() == MOST_ATTEMPTS || bytes > MOST_BYTES {
                return Ok(Self { attempts, is_cut: true });
            }
            let told = match known.iter().find(|told| told.0.id == id) {
                Some(told) => told.clone(),
                None => {
                    let attempt = history.attempt(id)?;
                    let remark = remark(&attempt, original);
                    Arc::new((attempt, remark))
                }
            };
            bytes += told.0.request.body().len()
                + told.0.outcome.as_ref().map_or(0, |reply| reply.body.len());
            attempts.push(told);
        }
        Ok(Self { attempts, is_cut: false })
    }

    fn newest(&self) -> Option<AttemptId> {
        self.attempts.first().map(|told| told.0.id)
    }
}

/// How the body differed from the capture's.
fn remark(attempt: &Attempt, original: &Request) -> String {
    match attempt.kind {
        AttemptKind::Forward => t!("attempt-forwarded"),
        AttemptKind::Send if attempt.capture.is_none() => t!("attempt-new-event"),
        AttemptKind::Send => attempt.edits(original).unwrap_or_else(|| t!("attempt-unchanged")),
    }
}

fn offer_saving(ui: &mut Ui, context: &mut AppContext, id: AttemptId) {
    if widgets::icon_button(ui, icon::SAVE, t!("saved-save-attempt")).clicked() {
        context.emit(Action::SaveAs(ToSave::Attempt(id)));
    }
}

/// The chosen attempt's bodies, which keep their place and selection.
struct Opened {
    id: AttemptId,
    glimpse: BodyView,
    exchange: Exchange,
}

impl Opened {
    fn new(attempt: &Attempt) -> Self {
        let reply = attempt.outcome.as_ref().map(|reply| reply.body.clone()).unwrap_or_default();
        let glimpse = BodyView::new(reply, false).named(t!("attempt-reply-body")).bare(3);
        Self {
            id: attempt.id,
            glimpse: glimpse.with_mode(None),
            exchange: Exchange::of_attempt(attempt),
        }
    }
}

#[derive(Default)]
pub struct Attempts {
    listing: Derived<u64, Result<Listing>>,
    shown: Listing,
    /// A new attempt takes the place of the chosen one.
    chosen: usize,
    opened: Option<Opened>,
    part: Part,
}

impl Attempts {
    /// Call before showing. `None` until they are read, then whether there are any.
    pub fn follow(
        &mut self,
        ui: &mut Ui,
        context: &AppContext,
        capture: Option<CaptureId>,
        original: &Request,
    ) -> Option<bool> {
        self.listing.get(ui.ctx(), context.history_revision, || {
            let (engine, original, known) =
                (context.engine.clone(), original.clone(), self.shown.clone());
            move || Listing::read(engine.history(), capture, &original, &known.attempts)
        });
        match self.listing.latest()?.1 {
            Ok(listing) if listing.newest() != self.shown.newest() => {
                self.shown = listing.clone();
                self.chosen = 0;
            }
            Ok(_) => {}
            Err(cause) => widgets::error(ui, cause),
        }
        Some(self.chosen().is_some())
    }

    pub fn chosen(&self) -> Option<&Attempt> {
        self.shown.attempts.get(self.chosen).map(|told| &told.0)
    }

    /// The chosen reply in a few lines, over `rows` attempts; with no rows, its headline alone.
    pub fn show_brief(
        &mut self,
        ui: &mut Ui,
        provider: Option<&Provider>,
        rows: usize,
        tools: impl FnOnce(&mut Ui),
    ) {
        let Some(told) = self.shown.attempts.get(self.chosen).cloned() else { return };
        let attempt = &told.0;
        attempt::headline(ui, attempt, provider, tools);
        if rows == 0 {
            return;
        }
        if attempt.outcome.as_ref().is_ok_and(|reply| !reply.body.is_empty()) {
            self.open(attempt).glimpse.show(ui);
        }
        self.list(ui, rows);
    }

    /// Fills the available space with the list and all about the chosen attempt.
    pub fn show_full(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        provider: Option<&Provider>,
        tools: impl FnOnce(&mut Ui),
    ) {
        let Some(told) = self.shown.attempts.get(self.chosen).cloned() else { return };
        let attempt = &told.0;
        attempt::headline(ui, attempt, provider, tools);
        self.list(ui, 5);
        if self.shown.is_cut {
            widgets::hint(ui, t!("attempt-cut", count = self.shown.attempts.len()));
        }
        let before = self.shown.attempts.get(self.chosen + 1).map(|told| Item::Attempt(told.0.id));
        widgets::tabs(ui, &mut self.part, Part::options(), |ui| {
            offer_saving(ui, context, attempt.id);
            for other in before.into_iter().chain(attempt.capture.map(Item::Capture)) {
                let name = t!("attempt-compare", other = other.to_string());
                if Button::new(name).flat().show(ui).clicked() {
                    context.open(CompareDialog::new(other, Item::Attempt(attempt.id)));
                }
            }
        });
        let area = ScrollArea::vertical().id_salt(("attempt", self.part as u8)).auto_shrink(false);
        let part = self.part;
        area.min_scrolled_height(0.0).show(ui, |ui| self.open(attempt).exchange.show(ui, part));
    }

    fn open(&mut self, attempt: &Attempt) -> &mut Opened {
        self.opened.take_if(|opened| opened.id != attempt.id);
        self.opened.get_or_insert_with(|| Opened::new(attempt))
    }

    fn list(&mut self, ui: &mut Ui, rows: usize) {
        let count = self.shown.attempts.len();
        let height = rows.min(count) as f32 * ROW_HEIGHT;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = ScrollArea::vertical().id_salt("attempts").max_height(height);
            area.min_scrolled_height(height).show_rows(ui, ROW_HEIGHT, count, |ui, range| {
                for at in range {
                    let (attempt, remark) = &*self.shown.attempts[at];
                    if attempt::line(ui, attempt, remark, count > 1 && at == self.chosen).clicked()
                    {
                        self.chosen = at;
                    }
                }
            });
        });
    }
}
