//! The Timeline tab: an event's deliveries, and the events of its object.

mod schedule;
mod stop;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use egui::{ScrollArea, Ui};
use itertools::Itertools;
use jiff::Timestamp;

use self::stop::Stop;
use crate::body::view::one_line;
use crate::engine::{TIMELINE_LIMIT, Timeline, TimelineEntry};
use crate::model::{Capture, CaptureId, Marks, SignatureVerdict, Summary};
use crate::ui::context::{Action, AppContext};
use crate::ui::job::Derived;
use crate::ui::theme::{GAP, Tone, icon};
use crate::ui::{verdict, widgets};
use crate::{t, text};

#[derive(Default)]
pub struct TimelineTab(Derived<(CaptureId, u64, u64), Result<Timeline>>);

impl TimelineTab {
    pub fn show(&mut self, ui: &mut Ui, context: &mut AppContext, capture: &Arc<Capture>) {
        let id = capture.summary.id;
        self.0.get(ui.ctx(), (id, context.history_revision, context.config_revision), || {
            let (engine, config) = (context.engine.clone(), context.config.clone());
            move || Timeline::read(engine.history(), &config.catalogue, id)
        });
        let timeline = match self.0.latest() {
            Some((_, Ok(timeline))) => timeline,
            Some((_, Err(cause))) => return widgets::error(ui, cause),
            None => return,
        };
        if !timeline.capture.names_an_event() && timeline.events.is_empty() {
            return widgets::empty_state(
                ui,
                icon::CLOCK,
                t!("timeline-none"),
                t!("timeline-none-hint"),
            );
        }
        let area = ScrollArea::vertical().id_salt("timeline").auto_shrink(false);
        area.min_scrolled_height(0.0).show(ui, |ui| {
            if timeline.is_cut {
                widgets::hint(ui, t!("timeline-cut", count = TIMELINE_LIMIT));
            }
            let clicked = [deliveries(ui, timeline), events(ui, timeline)];
            if let Some(id) = clicked.into_iter().flatten().next() {
                context.emit(Action::Select(id));
            }
        });
    }
}

/// Gives the capture that was clicked.
fn deliveries(ui: &mut Ui, timeline: &Timeline) -> Option<CaptureId> {
    if !timeline.capture.names_an_event() {
        return None;
    }
    let name =
        timeline.capture.event_id.clone().unwrap_or_else(|| verdict::event_name(&timeline.capture));
    let card = widgets::card(ui, Tone::Plain, |ui| {
        heading(ui, t!("timeline-deliveries", count = timeline.deliveries.len()), &name);
        schedule::show(ui, timeline);
        let stops = timeline.deliveries.iter().map(|entry| delivery_stop(entry, &timeline.capture));
        let clicked =
            ui.push_id("deliveries", |ui| stop::list(ui, stops, timeline.capture.id)).inner;
        if let Some(next) = &timeline.next_step {
            widgets::status(ui, Tone::Warning, icon::CLOCK, next);
        }
        clicked
    });
    card.inner
}

fn events(ui: &mut Ui, timeline: &Timeline) -> Option<CaptureId> {
    let id = timeline.capture.object_id.as_deref()?;
    let card = widgets::card(ui, Tone::Plain, |ui| {
        heading(ui, t!("timeline-events"), id);
        if timeline.events.iter().any(|row| row.state.marks.contains(Marks::OUT_OF_ORDER)) {
            widgets::hint(ui, t!("timeline-order-hint"));
        }
        let mut linked = None;
        let reissued = timeline
            .capture
            .reissue_of
            .or_else(|| timeline.events.iter().find_map(|row| row.reissue_of));
        if let Some(first) = reissued {
            let number = first.to_string();
            widgets::hint(ui, t!("timeline-reissued-hint", first = &number));
            let mut link = || widgets::link(ui, t!("card-go-to-first", first = &number)).clicked();
            linked = (first != timeline.capture.id && link()).then_some(first);
        }
        let stops = timeline.events.iter().map(event_stop);
        ui.push_id("events", |ui| stop::list(ui, stops, timeline.capture.id)).inner.or(linked)
    });
    card.inner
}

fn heading(ui: &mut Ui, title: String, id: &str) {
    widgets::line(ui, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        widgets::strong(ui, title);
        widgets::mono(ui, Tone::Quiet, one_line(id.as_bytes(), 120));
    });
    ui.add_space(GAP / 4.0);
}

fn reply_tone(delivery: &TimelineEntry) -> Tone {
    if delivery.delivered == Some(false) { Tone::Bad } else { Tone::Quiet }
}

/// The verdicts that stand out in the list stand out here too.
fn badges(row: &Summary) -> Vec<(Tone, String)> {
    let repeat = verdict::repeat(row);
    let looks = [verdict::signature(row), verdict::timestamp(row), repeat].into_iter().flatten();
    looks.filter(|look| look.loud).map(|look| (look.tone, look.text())).collect()
}

/// The heading has the id of `selected`.
fn delivery_stop(delivery: &TimelineEntry, selected: &Summary) -> Stop {
    let row = &delivery.summary;
    let title = match row.reply_status {
        Some(status) => t!("timeline-answered", status = status),
        None => t!("timeline-unanswered"),
    };
    let other_id = row.event_id.as_ref().filter(|id| Some(*id) != selected.event_id.as_ref());
    let other_id = other_id.map(|id| t!("timeline-other-id", id = one_line(id.as_bytes(), 40)));
    let words = other_id.into_iter().chain([delivery.remark()]);
    let remark = (
        if delivery.timing.is_surprising() { Tone::Warning } else { Tone::Quiet },
        words.filter(|part| !part.is_empty()).join(" · "),
    );
    Stop {
        id: row.id,
        at: row.received_at,
        tone: reply_tone(delivery),
        title,
        badges: badges(row),
        remark,
    }
}

fn event_stop(row: &Summary) -> Stop {
    let is_late = row.state.marks.contains(Marks::OUT_OF_ORDER);
    let late = is_late.then(|| (Tone::Warning, t!("timeline-out-of-order")));
    let happened = row.event_time_ms.and_then(|time| Timestamp::from_millisecond(time).ok());
    let delay =
        row.arrived().zip(happened).map(|(arrived, happened)| arrived.duration_since(happened));
    let delay =
        delay.and_then(|delay| Duration::try_from(delay).ok()).filter(|delay| delay.as_secs() > 0);
    let remark = match (happened.map(verdict::clock), delay) {
        (Some(time), Some(delay)) => {
            t!("timeline-happened-before", time = time, delay = text::duration(delay))
        }
        (Some(time), None) => t!("timeline-happened", time = time),
        (None, _) => String::new(),
    };
    let tone = if is_late {
        Tone::Warning
    } else if row.reissue_of.is_some()
        || matches!(row.state.signature, SignatureVerdict::Invalid | SignatureVerdict::Missing)
    {
        Tone::Bad
    } else if row.state.duplicate.is_some() {
        Tone::Repeat
    } else {
        Tone::Quiet
    };
    let badges = late.into_iter().chain(badges(row)).collect();
    Stop {
        id: row.id,
        at: row.received_at,
        tone,
        title: verdict::event_name(row),
        badges,
        remark: (Tone::Quiet, remark),
    }
}
