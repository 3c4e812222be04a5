//! The attempts of a capture, or of new events: under the editor, and as the Sent tab.

use std::sync::Arc;

use anyhow::Result;
use egui::{ScrollArea, Ui};
use itertools::Itertools;

use super::attempt::{self, ROW_HEIGHT};
use crate::body::diff;
use crate::body::view::{Content, Mode, one_line};
use crate::engine::{Engine, Item};
use crate::model::{Attempt, AttemptKind, Capture, CaptureId, Request};
use crate::t;
use crate::ui::body::BodyView;
use crate::ui::compare::CompareDialog;
use crate::ui::detail::headers::{self, HeaderRow};
use crate::ui::job::Derived;
use crate::ui::plug::{Action, Env};
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets::{self, Button};

/// The newest attempts are listed, up to this many, and fewer of a large body.
const MOST_ATTEMPTS: usize = 100;
const MOST_BYTES: usize = 64 << 20;
const MOST_HEADERS: usize = 200;

#[derive(Default)]
struct Listing {
    /// The history's last attempt, of any capture, when this was read.
    read_through: i64,
    /// Newest first, each with what was edited.
    attempts: Arc<Vec<(Attempt, String)>>,
    is_cut: bool,
}

impl Listing {
    fn read(
        engine: &Engine,
        capture: Option<CaptureId>,
        original: &Request,
        known: Self,
    ) -> Result<Self> {
        let store = engine.store();
        let read_through = store.revision()?.last_attempt;
        let newest = |attempts: &[Attempt]| attempts.first().map(|attempt| attempt.id);
        let known_newest = known.attempts.first().map(|(attempt, _)| attempt.id);
        // A busy history asks again and again, and bodies may be large.
        if known_newest.is_some()
            && ((read_through == known.read_through && capture.is_some())
                || newest(&store.attempts(capture, 1)?) == known_newest)
        {
            return Ok(Self { read_through, ..known });
        }
        let limit = (MOST_BYTES / original.body().len().max(1)).clamp(2, MOST_ATTEMPTS);
        let attempts = store.attempts(capture, limit as u32 + 1)?;
        let is_cut = attempts.len() > limit;
        let told = attempts.into_iter().take(limit).map(|attempt| {
            let remark = remark(&attempt, original);
            (attempt, remark)
        });
        Ok(Self { read_through, attempts: Arc::new(told.collect()), is_cut })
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
    let [old, new] = [original, &attempt.request].map(|own| Content::unpacked(own.body()));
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
    id: i64,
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
    shown: Arc<Vec<(Attempt, String)>>,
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
        env: &Env,
        capture: Option<CaptureId>,
        original: &Request,
    ) -> Option<bool> {
        let known = self.listing.latest().and_then(|(_, listing)| listing.as_ref().ok());
        let known = known.map_or_else(Listing::default, |own| Listing {
            attempts: own.attempts.clone(),
            ..*own
        });
        self.listing.get(ui.ctx(), env.history_revision, || {
            let (engine, original) = (env.engine.clone(), original.clone());
            move || Listing::read(&engine, capture, &original, known)
        });
        match self.listing.latest()?.1 {
            Ok(listing) if !Arc::ptr_eq(&listing.attempts, &self.shown) => {
                (self.shown, self.chosen) = (listing.attempts.clone(), 0);
            }
            Ok(_) => {}
            Err(cause) => widgets::error(ui, cause),
        }
        Some(!self.shown.is_empty())
    }

    /// The chosen reply in a few lines, over `rows` attempts; with no rows, its headline alone.
    pub fn show_brief(
        &mut self,
        ui: &mut Ui,
        provider: Option<&str>,
        rows: usize,
        tools: impl FnOnce(&mut Ui),
    ) {
        let shown = self.shown.clone();
        let Some((attempt, _)) = shown.get(self.chosen) else { return };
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
        env: &mut Env,
        provider: Option<&str>,
        tools: impl FnOnce(&mut Ui),
    ) {
        let shown = self.shown.clone();
        let Some((attempt, _)) = shown.get(self.chosen) else { return };
        attempt::headline(ui, attempt, provider, tools);
        self.list(ui, 5);
        if self.listing.latest().is_some_and(|(_, own)| own.as_ref().is_ok_and(|own| own.is_cut)) {
            widgets::hint(ui, t!("attempt-cut", count = shown.len()));
        }
        let before = shown.get(self.chosen + 1).map(|(before, _)| Item::Attempt(before.id));
        let parts = [(Part::Reply, t!("attempt-reply")), (Part::Request, t!("attempt-request"))];
        widgets::tabs(ui, &mut self.part, parts, |ui| {
            for other in before.into_iter().chain(attempt.capture.map(Item::Capture)) {
                let name = t!("attempt-compare", other = other.to_string());
                if Button::new(name).flat().show(ui).clicked() {
                    env.open(CompareDialog::new(other, Item::Attempt(attempt.id)));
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
                let rows = attempt.request.headers().map(|own| HeaderRow::new(own.name, own.value));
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
        let count = self.shown.len();
        let height = rows.min(count) as f32 * ROW_HEIGHT;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = ScrollArea::vertical().id_salt("attempts").max_height(height);
            area.min_scrolled_height(height).show_rows(ui, ROW_HEIGHT, count, |ui, range| {
                for at in range {
                    let (attempt, remark) = &self.shown[at];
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
pub struct SentTab(Attempts);

impl SentTab {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env, capture: &Arc<Capture>) {
        let (id, setup) = (capture.summary.id, env.setup.clone());
        match self.0.follow(ui, env, Some(id), &capture.request) {
            Some(true) => {
                let provider = setup.subject(capture).provider;
                self.0.show_full(ui, env, provider.map(|own| own.short_name()), |_| {});
            }
            Some(false) => {
                widgets::empty_state(ui, icon::SEND, t!("attempt-none"), t!("attempt-none-hint"));
                ui.vertical_centered(|ui| {
                    if widgets::link(ui, t!("attempt-none-action")).clicked() {
                        env.emit(Action::Edit(id));
                    }
                });
            }
            None => {}
        }
    }
}
