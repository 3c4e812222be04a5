//! The tabs of the detail pane. The request and the reply are drawn here.

use std::sync::Arc;

use egui::{Context, ScrollArea, Ui};

use super::evidence::Evidence;
use super::headers::{self, HeaderRow};
use crate::body::view::as_text;
use crate::engine::Explanation;
use crate::model::{Capture, Marks, Reply};
use crate::t;
use crate::ui::body::{self, BodyView};
use crate::ui::context::AppContext;
use crate::ui::deliveries::DeliveriesTab;
use crate::ui::signature::SignatureTab;
use crate::ui::theme::{Tone, icon};
use crate::ui::timeline::TimelineTab;
use crate::ui::widgets;

/// The part of the tab that headers may take before they scroll.
const HEADERS_SHARE: f32 = 0.42;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Request,
    Signature,
    Timeline,
    Deliveries,
}

pub struct Tabs {
    head: BodyView,
    shows_raw_head: bool,
    body: BodyView,
    /// The plain text of an encrypted body, which takes its place until the user says otherwise.
    decrypted: Option<BodyView>,
    shows_decrypted: bool,
    reply: Option<(Vec<HeaderRow>, BodyView)>,
    signature: SignatureTab,
    timeline: TimelineTab,
    sent: DeliveriesTab,
}

impl Tabs {
    pub fn new(capture: &Capture, evidence: &Evidence) -> Self {
        let request = &capture.request;
        let mut tabs = Self {
            head: BodyView::new(request.head().clone(), false).named(t!("detail-head")).bare(10),
            shows_raw_head: request.method().is_empty(),
            body: BodyView::new(request.body().clone(), request.is_form())
                .with_head(request.head().clone()),
            decrypted: None,
            shows_decrypted: true,
            reply: None,
            signature: SignatureTab::default(),
            timeline: TimelineTab::default(),
            sent: DeliveriesTab::default(),
        };
        tabs.refresh(capture, evidence);
        tabs
    }

    /// The same capture has new verdicts, or its reply has come.
    pub fn refresh(&mut self, capture: &Capture, evidence: &Evidence) {
        self.body.set_marks(evidence.body_marks.clone());
        let plain = evidence.decrypted.clone().and_then(Result::ok);
        self.decrypted =
            plain.map(|plain| self.decrypted.take().unwrap_or_else(|| BodyView::new(plain, false)));
        self.reply = self.reply.take().or(capture.reply.as_ref().map(|reply| {
            let rows = reply.headers.iter().take(headers::MOST_ROWS);
            let body = BodyView::new(reply.body.clone(), false).named(t!("detail-reply-body"));
            (rows.map(|(name, value)| HeaderRow::new(name, value)).collect(), body)
        }));
    }

    pub fn open_find(&mut self) {
        self.body().open_find();
    }

    /// Why the signature fails, in a few words, once that is known.
    pub fn cause(
        &mut self,
        ctx: &Context,
        context: &mut AppContext,
        capture: &Arc<Capture>,
    ) -> Option<String> {
        self.signature.headline(ctx, context, capture)
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        tab: &mut Tab,
        capture: &Arc<Capture>,
        evidence: &Evidence,
    ) {
        let tabs = [
            (Tab::Request, t!("detail-tab-request")),
            (Tab::Signature, t!("detail-tab-signature")),
            (Tab::Timeline, t!("detail-tab-timeline")),
            (Tab::Deliveries, t!("detail-tab-deliveries")),
        ];
        let is_request = *tab == Tab::Request;
        widgets::tabs(ui, tab, tabs, |ui| {
            if is_request {
                let head = capture.request.head();
                body::copy_exact(ui, t!("detail-copy-head"), head, as_text(head).is_some());
                let other = if self.shows_raw_head {
                    t!("detail-head-table")
                } else {
                    t!("detail-head-raw")
                };
                self.shows_raw_head ^= widgets::icon_button(ui, icon::CODE, other).clicked();
            }
        });
        ui.push_id(*tab as u8, |ui| match tab {
            Tab::Request => self.request(ui, capture, evidence),
            Tab::Signature => self.signature.show(ui, context, capture),
            Tab::Timeline => self.timeline.show(ui, context, capture),
            Tab::Deliveries if capture.summary.state.marks.contains(crate::model::Marks::SENT) => {
                self.sent.show(ui, context, capture)
            }
            Tab::Deliveries => self.reply(ui, capture, evidence),
        });
    }

    fn body(&mut self) -> &mut BodyView {
        match &mut self.decrypted {
            Some(decrypted) if self.shows_decrypted => decrypted,
            Some(_) | None => &mut self.body,
        }
    }

    fn request(&mut self, ui: &mut Ui, capture: &Capture, evidence: &Evidence) {
        let request = &capture.request;
        if self.shows_raw_head {
            self.head.show(ui);
        } else {
            header_table(ui, &evidence.head, |ui| {
                if request.headers().len() > headers::MOST_ROWS {
                    let more = t!("detail-all-headers", count = request.headers().len());
                    self.shows_raw_head = widgets::link(ui, more).clicked();
                }
            });
        }
        match &evidence.decrypted {
            Some(Ok(_)) => _ = ui.checkbox(&mut self.shows_decrypted, t!("detail-decrypted")),
            Some(Err(why)) => _ = widgets::toned(ui, Tone::Warning, why),
            None => {}
        }
        self.body().show(ui);
    }

    fn reply(&mut self, ui: &mut Ui, capture: &Capture, evidence: &Evidence) {
        let (Some(reply), Some((rows, body))) = (&capture.reply, &mut self.reply) else {
            let is_imported = capture.summary.state.marks.contains(Marks::IMPORTED);
            let why = if is_imported {
                t!("detail-no-reply-imported")
            } else {
                t!("detail-no-reply-yet")
            };
            return widgets::empty_state(ui, icon::ARROW_LEFT, t!("detail-no-reply"), why);
        };
        ui.horizontal_wrapped(|ui| reply_verdict(ui, reply, &evidence.explanation));
        header_table(ui, rows, |_| {});
        body.show(ui);
    }
}

fn header_table(ui: &mut Ui, rows: &[HeaderRow], after: impl FnOnce(&mut Ui)) {
    let height = ui.available_height() * HEADERS_SHARE;
    ScrollArea::vertical().max_height(height).auto_shrink([false, true]).show(ui, |ui| {
        headers::show(ui, rows);
        after(ui);
    });
}

fn reply_verdict(ui: &mut Ui, reply: &Reply, explanation: &Explanation) {
    let is_accepted = explanation.is_reply_success == Some(true);
    let (tone, icon) =
        if is_accepted { (Tone::Good, icon::CHECK) } else { (Tone::Bad, icon::CROSS) };
    widgets::badge(ui, tone, reply.status_text());
    match &explanation.provider {
        Some((_, provider)) if !explanation.is_success_rule_known => {
            widgets::quiet(ui, t!("detail-rule-not-known", provider = provider))
        }
        Some((_, provider)) if is_accepted => {
            widgets::status(ui, tone, icon, t!("detail-delivered", provider = provider))
        }
        Some((_, provider)) => {
            widgets::status(ui, tone, icon, t!("detail-undelivered", provider = provider))
        }
        None => widgets::quiet(ui, t!("detail-reply-about")),
    };
}
