//! Comparing two captures or attempts.

mod difference;

use std::sync::Arc;

use anyhow::Result;
use egui::{ScrollArea, Ui};

pub use self::difference::DifferenceView;
use self::difference::SIDES;
use crate::body::view::one_line;
use crate::engine::{Comparison, Item, Side};
use crate::model::AttemptId;
use crate::model::CaptureId;
use crate::t;
use crate::ui::context::{AppContext, Dialog};
use crate::ui::job::Job;
use crate::ui::theme::{LINE_HEIGHT, Tone, icon};
use crate::ui::verdict;
use crate::ui::widgets::{self, Button, Field, Modal};

/// The dialog keeps one height, so that its tabs stay under the pointer.
const HEIGHT: f32 = 620.0;
/// What lies above the two bodies: the sides, the tabs, one changed field and two bars.
const ABOVE_BODIES: f32 = 265.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Tab {
    Body,
    Headers,
    Reply,
}

struct Shown {
    sides: [Side; 2],
    request: DifferenceView,
    reply: Option<DifferenceView>,
}

pub struct CompareDialog {
    /// As typed: the old side, then the new.
    names: [String; 2],
    is_due: bool,
    comparing: Job<Result<Comparison>>,
    shown: Option<Result<Shown>>,
    tab: Tab,
}

impl CompareDialog {
    pub fn new(old: Item, new: Item) -> Self {
        let names = [old, new].map(|item| item.to_string());
        Self { names, is_due: true, comparing: Job::default(), shown: None, tab: Tab::Body }
    }

    pub fn captures(old: CaptureId, new: CaptureId) -> Self {
        Self::new(Item::Capture(old), Item::Capture(new))
    }

    /// Two attempts, open on their replies.
    pub(crate) fn replies(old: AttemptId, new: AttemptId) -> Self {
        Self { tab: Tab::Reply, ..Self::new(Item::Attempt(old), Item::Attempt(new)) }
    }

    fn follow_names(&mut self, ui: &Ui, context: &AppContext, height: f32) {
        if let Some(result) = self.comparing.take()
            && !self.is_due
        {
            self.shown = Some(result.map(|comparison| self.adopt(comparison, height)));
            // This frame is already drawn.
            ui.ctx().request_repaint();
        }
        if self.is_due && !self.comparing.is_running() {
            self.is_due = false;
            let (engine, [old, new]) = (context.engine.clone(), self.names.clone());
            self.comparing.start(ui.ctx(), move |_| {
                Comparison::read(&engine.config(), engine.history(), old.parse()?, new.parse()?)
            });
        }
    }

    fn adopt(&mut self, Comparison { sides, request, reply }: Comparison, height: f32) -> Shown {
        // Open on the tab that has something to show.
        if self.shown.is_none() && self.tab == Tab::Body && request.is_same_body {
            self.tab = Tab::Headers;
        }
        let rows = ((height - ABOVE_BODIES) / LINE_HEIGHT).max(4.0) as usize;
        let view = |difference| DifferenceView::new(Arc::new(difference), rows);
        Shown { sides, request: view(request), reply: reply.map(view) }
    }

    fn sides(&mut self, ui: &mut Ui) {
        let sides = self.shown.as_ref().and_then(|shown| Some(&shown.as_ref().ok()?.sides));
        let looks = SIDES.into_iter().zip([t!("compare-old"), t!("compare-new")]);
        ui.columns(2, |columns| {
            for (at, ((sign, tone), name)) in looks.enumerate() {
                columns[at].horizontal(|ui| {
                    widgets::badge(ui, tone, sign);
                    let field = Field::new(name, &mut self.names[at]).mono().width(84.0).show(ui);
                    self.is_due |= field.on_hover_text(t!("compare-names")).changed();
                    if let Some(side) = sides.map(|sides| &sides[at]) {
                        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
                        widgets::mono(ui, Tone::Quiet, verdict::clock(side.at));
                        ui.label(one_line(side.about.as_bytes(), 120));
                    }
                });
            }
        });
    }

    fn body(&mut self, ui: &mut Ui, height: f32) {
        let bottom = ui.cursor().top() + height;
        ui.set_min_height(height);
        self.sides(ui);
        let shown = match &mut self.shown {
            Some(Ok(shown)) => shown,
            Some(Err(cause)) => return widgets::error(ui, cause),
            None => return drop(widgets::quiet(ui, t!("compare-working"))),
        };
        let request = shown.request.difference();
        let reply = shown.reply.as_ref().map(DifferenceView::difference);
        let in_reply = reply.map_or(0, |reply| reply.headers.len() + reply.body_count());
        let tabs = [
            (Tab::Body, t!("compare-tab-body", count = request.body_count())),
            (Tab::Headers, t!("compare-tab-headers", count = request.headers.len())),
            (Tab::Reply, t!("compare-tab-reply", count = in_reply)),
        ];
        widgets::tabs(ui, &mut self.tab, tabs, |ui| {
            if self.comparing.is_running() {
                widgets::quiet(ui, t!("compare-working"));
            } else if request.is_same_body {
                widgets::status(ui, Tone::Quiet, icon::CHECK, t!("compare-same-body-short"));
            }
        });
        let area = ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false);
        area.max_height(bottom - ui.cursor().top() - 1.0).show(ui, |ui| {
            match (self.tab, &mut shown.reply) {
                (Tab::Body, _) => shown.request.show_body(ui),
                (Tab::Headers, _) => shown.request.show_headers(ui),

                (Tab::Reply, Some(reply)) => reply.show_all(ui),
                (Tab::Reply, None) => _ = widgets::quiet(ui, t!("compare-no-reply")),
            }
        });
    }

    fn buttons(&mut self, ui: &mut Ui) {
        if Button::new(t!("compare-close")).show(ui).clicked() {
            ui.close();
        }
        if Button::new(t!("compare-swap")).show(ui).clicked() {
            self.names.reverse();
            self.is_due = true;
        }
        widgets::hint(ui, t!("compare-names"));
    }
}

impl Dialog for CompareDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        let height = HEIGHT.min(Modal::body_height(ui));
        let modal = Modal::new(t!("compare-title")).width(960.0);
        let is_open = modal.show(
            ui,
            self,
            |ui, dialog| dialog.body(ui, height),
            |ui, dialog| dialog.buttons(ui),
        );
        self.follow_names(ui, context, height);
        is_open
    }
}
