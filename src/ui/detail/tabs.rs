//! The tabs of the detail pane.

use std::sync::Arc;

use egui::Ui;

use super::evidence::Evidence;
use super::request::RequestTab;
use crate::model::Capture;
use crate::t;
use crate::ui::context::AppContext;
use crate::ui::deliveries::DeliveriesTab;
use crate::ui::signature::SignatureTab;
use crate::ui::timeline::TimelineTab;
use crate::ui::widgets;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Request,
    Signature,
    Timeline,
    Deliveries,
}

pub struct Tabs {
    pub request: RequestTab,
    pub signature: SignatureTab,
    timeline: TimelineTab,
    pub deliveries: DeliveriesTab,
}

impl Tabs {
    pub fn new(capture: &Capture, evidence: &Evidence) -> Self {
        let (signature, timeline, deliveries) = Default::default();
        Self { request: RequestTab::new(capture, evidence), signature, timeline, deliveries }
    }

    pub fn bar(&mut self, ui: &mut Ui, tab: &mut Tab, capture: &Capture) {
        let deliveries = match self.deliveries.story() {
            Some(story) => t!("detail-tab-deliveries-count", count = story.delivery_count()),
            None => t!("detail-tab-deliveries"),
        };
        let tabs = [
            (Tab::Request, t!("detail-tab-request")),
            (Tab::Signature, t!("detail-tab-signature")),
            (Tab::Timeline, t!("detail-tab-timeline")),
            (Tab::Deliveries, deliveries),
        ];
        let is_request = *tab == Tab::Request;
        widgets::tabs(ui, tab, tabs, |ui| {
            if is_request {
                self.request.tools(ui, capture);
            }
        });
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        tab: Tab,
        capture: &Arc<Capture>,
        evidence: &Evidence,
    ) {
        ui.push_id(tab as u8, |ui| match tab {
            Tab::Request => context.actions.extend(self.request.show(ui, capture, evidence)),
            Tab::Signature => self.signature.show(ui, context, capture),
            Tab::Timeline => self.timeline.show(ui, context, capture),
            Tab::Deliveries => self.deliveries.show(ui, context, capture, evidence.has_digest),
        });
    }
}
