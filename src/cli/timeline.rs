//! `timeline`: an event's deliveries, and the events of its object.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};

use super::output::{Exit, QUIET, STRONG, WARNING, json_line, paint, stdout, warn};
use super::record::{Record, line};
use super::shared::{Shared, capture_id};
use crate::engine::History;
use crate::engine::{TIMELINE_LIMIT, Timeline};
use crate::model::{CaptureId, Summary};
use crate::{t, text};

#[derive(Args)]
pub struct ShowTimeline {
    /// Any capture of the event
    #[arg(value_parser = capture_id)]
    id: CaptureId,
}

impl ShowTimeline {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let history = shared.saved().history()?;
        let timeline =
            Timeline::read(&history, &shared.config_without_secrets()?.catalogue, self.id)?;
        if timeline.is_cut {
            warn(t!("timeline-cut", count = TIMELINE_LIMIT));
        }
        let mut out = stdout();
        if shared.json {
            print_json(&mut out, &history, &timeline)
        } else {
            print(&mut out, &timeline)
        }?;
        out.flush()?;
        Ok(Exit::Success)
    }
}

fn print(out: &mut impl Write, timeline: &Timeline) -> Result<()> {
    let event = timeline.capture.event_id.as_deref().unwrap_or("an event with no id");
    writeln!(out, "{}", paint(STRONG, &format!("Deliveries of {event}")))?;
    if let Some(provider) = &timeline.provider
        && !timeline.schedule.is_empty()
    {
        let gaps = text::gaps(&timeline.schedule);
        writeln!(out, "{}", paint(QUIET, &format!("{provider} retries after {gaps}")))?;
    }
    for delivery in &timeline.deliveries {
        let style = if delivery.timing.is_surprising() { WARNING } else { QUIET };
        if let remark = delivery.remark()
            && !remark.is_empty()
        {
            writeln!(out, "    {}", paint(style, &remark))?;
        }
        writeln!(out, "{}", line(&delivery.summary))?;
    }
    if let Some(next) = &timeline.next_step {
        writeln!(out, "    {}", paint(WARNING, next))?;
    }
    if let Some(object) = &timeline.capture.object_id {
        writeln!(out, "\n{}", paint(STRONG, &format!("Events about {object}")))?;
        timeline.events.iter().try_for_each(|event| writeln!(out, "{}", line(event)))?;
    }
    Ok(())
}

fn print_json(out: &mut impl Write, history: &History, timeline: &Timeline) -> Result<()> {
    let mut print = |summary: &Summary, more: &[(&str, Value)]| {
        let mut record = Record::new(summary, history.capture(summary.id)?.request.body());
        record.more.extend(more.iter().map(|(name, value)| ((*name).to_owned(), value.clone())));
        json_line(out, &record)
    };
    let milliseconds =
        |length: Option<Duration>| json!(length.map(|length| length.as_millis() as u64));
    for delivery in &timeline.deliveries {
        let more = [
            ("list", "deliveries".into()),
            ("timing", delivery.timing.to_string().into()),
            ("gap_ms", milliseconds(delivery.gap)),
            ("planned_ms", milliseconds(delivery.planned)),
            ("delivered", delivery.delivered.into()),
        ];
        print(&delivery.summary, &more)?;
    }
    timeline.events.iter().try_for_each(|event| print(event, &[("list", "events".into())]))
}
