//! The attempts of a capture, or of new events: under the editor, and as the Sent tab.

pub mod attempt;

use std::sync::Arc;

use anyhow::Result;
use egui::{ScrollArea, Ui};
use itertools::Itertools;

use self::attempt::ROW_HEIGHT;
use crate::body::diff;
use crate::body::view::{Content, Mode, one_line};
use crate::engine::History;
use crate::engine::Item;
use crate::model::{Attempt, AttemptId, AttemptKind, Capture, CaptureId, Request};
use crate::provider::Provider;
use crate::t;
use crate::ui::body::BodyView;
use crate::ui::compare::CompareDialog;
use crate::ui::context::{Action, AppContext};
use crate::ui::detail::headers::{self, HeaderRow};
use crate::ui::job::Derived;
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets::{self, Button};

/// The newest attempts are listed, up to this many or this size.
const MOST_ATTEMPTS: usize = 100;
const MOST_BYTES: usize = 64 << 20;
const MOST_HEADERS: usize = 200;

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
        AttemptKind::Forward => return t!("attempt-forwarded"),
        _ if attempt.capture.is_none() => return t!("attempt-new-event"),
        _ if attempt.request.body() == original.body() => return t!("attempt-unchanged"),
        AttemptKind::Send => {}
    }
    let [old, new] = [original, &attempt.request].map(|request| Content::unpacked(request.body()));
    let changes = diff::fields(&old, &new, original.is_form()).unwrap_or_default().changes;
    let last_step = |name: &str| one_line(name.rsplit('.').next().unwrap_or(name).as_bytes(), 40);
    match changes.len() {
        1..=3 => {
            let names = changes.iter().map(|change| last_step(&change.name)).join(", ");
            t!("attempt-fields-edited", names = names)
        }
        _ => t!("attempt-body-edited"),
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Part {
    #[default]
    Reply,
    Request,
}

/// The chosen attempt's bodies, which keep their place and selection.
struct Opened {
    id: AttemptId,
    glimpse: BodyView,
    reply: BodyView,
    request: BodyView,
}

impl Opened {
    fn new(attempt: &Attempt) -> Self {
        let reply = attempt.outcome.as_ref().map(|reply| reply.body.clone()).unwrap_or_default();
        let reply = || BodyView::new(reply.clone(), false).named(t!("attempt-reply-body"));
        let request = BodyView::new(attempt.request.body().clone(), attempt.request.is_form());
        let request = request.with_mode(Some(Mode::Raw)).fitted(24);
        Self { id: attempt.id, glimpse: reply().bare(3), reply: reply().fitted(24), request }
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
        let parts = [(Part::Reply, t!("attempt-reply")), (Part::Request, t!("attempt-request"))];
        widgets::tabs(ui, &mut self.part, parts, |ui| {
            for other in before.into_iter().chain(attempt.capture.map(Item::Capture)) {
                let name = t!("attempt-compare", other = other.to_string());
                if Button::new(name).flat().show(ui).clicked() {
                    context.open(CompareDialog::new(other, Item::Attempt(attempt.id)));
                }
            }
        });
        let area = ScrollArea::vertical().id_salt(("attempt", self.part as u8)).auto_shrink(false);
        area.min_scrolled_height(0.0).show(ui, |ui| self.part(ui, attempt));
    }

    fn part(&mut self, ui: &mut Ui, attempt: &Attempt) {
        match (self.part, &attempt.outcome) {
            (Part::Reply, Ok(reply)) => {
                let rows = reply.headers.iter().map(|(name, value)| HeaderRow::new(name, value));
                headers::show(ui, &rows.take(MOST_HEADERS).collect_vec());
                self.open(attempt).reply.show(ui);
            }
            (Part::Reply, Err(_)) => _ = widgets::quiet(ui, t!("attempt-nothing-came")),
            (Part::Request, _) => {
                let line = format!("{} {}", attempt.request.method(), attempt.url);
                widgets::code(ui, Tone::Plain, one_line(line.as_bytes(), 2_000));
                let rows = attempt
                    .request
                    .headers()
                    .map(|header| HeaderRow::new(header.name, header.value));
                headers::show(ui, &rows.take(MOST_HEADERS).collect_vec());
                self.open(attempt).request.show(ui);
            }
        }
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

#[derive(Default)]
pub struct DeliveriesTab(Attempts);

impl DeliveriesTab {
    pub fn show(&mut self, ui: &mut Ui, context: &mut AppContext, capture: &Arc<Capture>) {
        let (id, config) = (capture.summary.id, context.config.clone());
        match self.0.follow(ui, context, Some(id), &capture.request) {
            Some(true) => {
                let provider = config.input(capture).provider;
                self.0.show_full(ui, context, provider, |_| {});
            }
            Some(false) => {
                widgets::empty_state(ui, icon::SEND, t!("attempt-none"), t!("attempt-none-hint"));
                ui.vertical_centered(|ui| {
                    if widgets::link(ui, t!("attempt-none-action")).clicked() {
                        context.emit(Action::Edit(id));
                    }
                });
            }
            None => {}
        }
    }
}
