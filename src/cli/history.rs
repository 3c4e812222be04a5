//! `wait`, `pin`, `note` and `delete`: the history alone, with no secret.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;
use bytesize::ByteSize;
use clap::Args;

use super::output::{Exit, confirm, counted, stdout, warn};
use super::record::print_captures;
use super::shared::{Shared, capture_id};
use crate::engine::{DeleteScope, Order, Revision};
use crate::model::CaptureId;
use crate::model::filter::Is;

#[derive(Args)]
pub struct Wait {
    /// Terms that must all hold, as for `list`
    #[arg(allow_hyphen_values = true)]
    filter: Option<String>,
    #[arg(hide = true)]
    more_terms: Vec<String>,
    /// Exit with 1 after this long
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = crate::model::parse_duration)]
    timeout: Duration,
    /// Also take what is already stored after this capture; 0 for everything
    #[arg(long, value_name = "ID", value_parser = capture_id)]
    after: Option<CaptureId>,
}

impl Wait {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let began = Instant::now();
        // A forwarded request's record is whole only once the app has replied.
        let filter = shared.terms(self.filter, self.more_terms)?.and_not(Is::Forwarding);
        let history = shared.saved().history()?;
        let mut seen = history.revision()?;
        let after = self.after.unwrap_or(seen.last_id);
        seen.last_id = after;
        loop {
            let now: Revision = history.revision()?;
            // A capture may match only once it has changed, as when its forwarded reply comes.
            let from = if now.edits == seen.edits { seen.last_id.max(after) } else { after };
            let mut found = None;
            history.search(&filter, from.next()..=now.last_id, Order::OldestFirst, |ids| {
                found = ids.first().copied();
                if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
            if let Some(id) = found {
                return print_captures(&mut stdout(), &history, &[id], shared.json)
                    .map(|()| Exit::Success);
            }
            if began.elapsed() >= self.timeout {
                warn(format_args!(
                    "No matching request came within {}.",
                    humantime::format_duration(self.timeout)
                ));
                return Ok(Exit::Failed);
            }
            seen = now;
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

#[derive(Args)]
pub struct Pin {
    #[arg(required = true, value_name = "ID", value_parser = capture_id)]
    ids: Vec<CaptureId>,
    /// Unpin them
    #[arg(long)]
    remove: bool,
}

impl Pin {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let history = shared.saved().history()?;
        history.all_summaries(&self.ids)?;
        history.set_pinned(&self.ids, !self.remove)?;
        Ok(Exit::Success)
    }
}

#[derive(Args)]
pub struct Note {
    #[arg(value_parser = capture_id)]
    id: CaptureId,
    /// Empty text removes the note
    text: String,
}

impl Note {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        shared.saved().history()?.set_note(self.id, &self.text)?;
        Ok(Exit::Success)
    }
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("which").required(true))]
pub struct Delete {
    #[arg(group = "which", value_name = "ID", value_parser = capture_id)]
    ids: Vec<CaptureId>,
    /// Those that match a filter
    #[arg(long, group = "which", allow_hyphen_values = true)]
    filter: Option<String>,
    /// The whole history
    #[arg(long, group = "which")]
    all: bool,
    /// Those that failed under their endpoint's secret, then the oldest, until the history fits in SIZE, such as 5GiB. Pinned and owed captures stay
    #[arg(long, group = "which", value_name = "SIZE")]
    prune: Option<ByteSize>,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
}

impl Delete {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let history = shared.saved().history()?;
        let filter = shared.terms(self.filter, Vec::new())?;
        anyhow::ensure!(
            self.prune.is_none() || filter.terms.is_empty(),
            "--prune takes the oldest of every provider and endpoint."
        );
        let scope = match self.prune {
            Some(size) => DeleteScope::PruneTo(size.as_u64()),
            None if !self.ids.is_empty() => DeleteScope::Named(self.ids),
            None if self.all && filter.terms.is_empty() => DeleteScope::Everything,
            None => DeleteScope::Matching(filter),
        };
        let plan = history.plan_delete(&scope)?;
        let about = if plan.is_estimate() { "about " } else { "" };
        let count = counted(plan.captures().all, "capture");
        let mut lines = plan.warnings();
        let has_warnings = !lines.is_empty();
        lines.insert(0, format!("This deletes {about}{count} for good."));
        if plan.needs_consent && !self.yes {
            confirm(lines.join("\n"), false)?;
        } else if has_warnings {
            warn(lines.join("\n"));
        }
        let outcome = history.run_delete(&plan)?;
        warn(format_args!("Deleted {}.", counted(outcome.captures.all, "capture")));
        outcome.warnings.iter().for_each(warn);
        Ok(Exit::Success)
    }
}
