//! The selected request: its verdicts, its headers and body, and what became of it.

mod cards;
mod evidence;
pub mod headers;
mod heading;
mod note;
mod quick_fix;
mod request;
mod standing;
mod tabs;

use std::sync::Arc;

use egui::{Context, Ui};

use self::evidence::Evidence;
use self::note::Note;
use self::quick_fix::QuickFixes;
pub use self::tabs::Tab;
use self::tabs::Tabs;
use crate::engine::{Engine, HistoryResult, Inspection, StoreError, later_reissue};
use crate::model::{Capture, CaptureId};
use crate::t;
use crate::ui::commands::{self, Command, CommandState};
use crate::ui::context::AppContext;
use crate::ui::job::Job;
use crate::ui::theme::icon;
use crate::ui::widgets;

const LEAST_TAB_HEIGHT: f32 = 220.0;

/// In a low window the cards and the banners give lines to the body.
fn is_low(ui: &Ui) -> bool {
    ui.ctx().content_rect().height() < 720.0
}

/// A capture, and the state of the controls that show it.
struct Shown {
    capture: Arc<Capture>,
    evidence: Evidence,
    tabs: Tabs,
    note: Note,
    quick_fix: QuickFixes,
}

type Loaded = Option<(Arc<Capture>, Evidence)>;

#[derive(Default)]
pub struct Detail {
    /// It stays from one capture to the next.
    pub tab: Tab,
    shown: Option<Shown>,
    /// The capture, and the revisions of the history and the configuration, that were last asked for.
    asked: Option<(CaptureId, u64, u64)>,
    loading: Job<HistoryResult<Loaded>>,
    error: Option<StoreError>,
    /// The keyboard goes to the body or back, once the selected capture is the one shown.
    switches_focus: bool,
}

impl Detail {
    /// The last capture stays until the next is read, which avoids a flicker.
    pub fn capture(&self) -> Option<&Arc<Capture>> {
        self.shown.as_ref().map(|shown| &shown.capture)
    }

    pub fn open_find(&mut self) {
        if let Some(shown) = &mut self.shown {
            self.tab = Tab::Request;
            shown.tabs.request.shown_body().open_find();
        }
    }

    pub fn switch_focus(&mut self) {
        self.switches_focus = true;
    }

    pub fn open_note(&mut self) {
        self.shown.iter_mut().for_each(|shown| shown.note.open());
    }

    /// Follows the selection. It gives the selected capture's id while that no longer exists.
    pub fn update(
        &mut self,
        ctx: &Context,
        context: &AppContext,
        selected: Option<CaptureId>,
    ) -> Option<CaptureId> {
        match self.loading.take() {
            Some(Ok(loaded)) => {
                self.error = None;
                if let Some((capture, evidence)) = loaded {
                    self.adopt(ctx, capture, evidence);
                }
            }
            Some(Err(error)) => {
                self.shown = None;
                self.error = Some(error);
            }
            // Another capture must not stand in for the selected one.
            None if self.loading.has_failed() => self.shown = None,
            None => {}
        }
        let Some(id) = selected else {
            *self = Self { tab: self.tab, ..Self::default() };
            return None;
        };
        if let Some(shown) = self.shown.as_mut().filter(|shown| shown.capture.summary.id == id)
            && std::mem::take(&mut self.switches_focus)
        {
            if self.tab == Tab::Deliveries {
                shown.tabs.deliveries.switches_focus = true;
            } else {
                self.tab = Tab::Request;
                shown.tabs.request.shown_body().switch_focus();
            }
        }
        let wanted = (id, context.history_revision, context.config_revision);
        if self.asked != Some(wanted) && !self.loading.is_running() {
            let same_config = self.asked.replace(wanted).is_some_and(|old| old.2 == wanted.2);
            let known = self
                .shown
                .as_ref()
                .filter(|_| same_config)
                .map(|shown| (shown.capture.clone(), shown.evidence.explanation.reissue));
            let engine = context.engine.clone();
            self.loading.refresh(ctx, move |_| load(&engine, id, known));
        }
        (self.error == Some(StoreError::NoCapture(id))).then_some(id)
    }

    fn adopt(&mut self, ctx: &Context, capture: Arc<Capture>, evidence: Evidence) {
        match &mut self.shown {
            Some(shown) if shown.capture.summary.id == capture.summary.id => {
                shown.tabs.request.refresh(&evidence);
                shown.capture = capture;
                shown.evidence = evidence;
            }
            _ => {
                let mut tabs = Tabs::new(&capture, &evidence);
                if let Some(left) = &mut self.shown {
                    left.note.save(ctx);
                    tabs.request.shows_all = left.tabs.request.shows_all;
                }
                let (note, quick_fix) = Default::default();
                self.shown = Some(Shown { capture, evidence, tabs, note, quick_fix });
            }
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        now: &CommandState,
        has_draft: bool,
    ) {
        if now.selected > 1 {
            return several(ui, context, now);
        }
        let Some(Shown { capture, evidence, tabs, note, quick_fix }) = &mut self.shown else {
            match &self.error {
                Some(StoreError::NoCapture(_)) | None => {}
                Some(error) => widgets::error(ui, error),
            }
            return;
        };
        ui.push_id(capture.summary.id, |ui| {
            heading::show(ui, context, now, &capture.summary, has_draft);
            let cause = tabs.signature.headline(ui.ctx(), context, capture);
            if let Some(tab) =
                cards::show(ui, context, &capture.summary, &evidence.explanation, cause)
            {
                self.tab = tab;
            }
            tabs.deliveries.follow(ui.ctx(), context, capture);
            tabs.bar(ui, &mut self.tab, capture);
            // What only some captures have comes after the tabs, which so never move.
            quick_fix.show(ui, context, capture, &evidence.explanation);
            note.show(ui, &capture.summary);
            let story = tabs.deliveries.story().filter(|_| self.tab != Tab::Deliveries);
            if story.is_some_and(|story| standing::show(ui, story)) {
                self.tab = Tab::Deliveries;
            }
            widgets::rest(ui, LEAST_TAB_HEIGHT, |ui| {
                tabs.show(ui, context, self.tab, capture, evidence)
            });
        });
    }
}

/// `None` if the `known` capture, with its later reissue, is this one and has not changed: its body
/// may be large.
fn load(
    engine: &Engine,
    id: CaptureId,
    known: Option<(Arc<Capture>, Option<CaptureId>)>,
) -> HistoryResult<Loaded> {
    let history = engine.history();
    if let Some((known, reissue)) = known
        && history.summaries(&[id])?.first() == Some(&known.summary)
        && later_reissue(history, &known.summary)? == reissue
    {
        return Ok(None);
    }
    let capture = history.capture(id)?;
    let config = engine.config();
    let shown = config.shown(&capture);
    let evidence = Evidence::gather(&Inspection::of_capture(&config, history, &capture)?, &shown);
    Ok(Some((Arc::new(shown), evidence)))
}

fn several(ui: &mut Ui, context: &mut AppContext, now: &CommandState) {
    widgets::empty_state(
        ui,
        icon::STACK,
        t!("detail-selected", count = now.selected),
        t!("detail-selected-hint", key = if ui.ctx().os().is_mac() { "⌘" } else { "Ctrl" }),
    );
    ui.add_space(6.0);
    ui.vertical_centered(|ui| {
        ui.set_max_width(240.0);
        ui.vertical_centered_justified(|ui| {
            commands::button(ui, context, now, Command::ResendWithOptions, |button| {
                button.primary()
            });
            for command in [
                Command::Compare,
                Command::SaveAs,
                Command::ExportSelected,
                Command::Pin,
                Command::Delete,
            ] {
                commands::button(ui, context, now, command, |button| button);
            }
        });
    });
}
