//! `show`: one capture in full.

use std::io::Write;

use anyhow::Result;
use clap::Args;

use super::notes::Diagnose;
use super::output::{Exit, QUIET, exact, json_line, paint, safe, safe_lines, stdout, warn};
use super::record::{Record, attempt_json, attempt_line, line, local_time};
use super::shared::{Shared, capture_id};
use crate::engine::{Inspection, StoreError, Story};
use crate::model::CaptureId;

const SHOWN_ATTEMPTS: u32 = 100;

#[derive(Args)]
pub struct Show {
    #[arg(value_parser = capture_id)]
    id: CaptureId,
    /// Print exactly the bytes of its head, through the empty line
    #[arg(long, conflicts_with = "body")]
    head: bool,
    /// Print exactly the bytes of its body
    #[arg(long)]
    body: bool,
    /// Save the secret that this handshake brought, for its endpoint
    #[arg(long, conflicts_with_all = ["head", "body"])]
    keep_secret: bool,
    #[command(flatten)]
    diagnose: Diagnose,
}

impl Show {
    pub fn run(mut self, shared: &Shared) -> Result<Exit> {
        if self.keep_secret {
            let endpoint = super::shared::open(&shared.saved())?.keep_delivered_secret(self.id)?;
            warn(format_args!("The secret is saved for the endpoint {}.", safe(&endpoint)));
            return Ok(Exit::Success);
        }
        let history = shared.saved().history()?;
        let capture = history.capture(self.id)?;
        let (summary, request) = (&capture.summary, &capture.request);
        if self.head || self.body {
            return exact(if self.head { request.head() } else { request.body() })
                .map(|()| Exit::Success);
        }
        let config = shared.config()?;
        let notes = self.diagnose.notes(&Inspection::of_capture(&config, &history, &capture)?);
        let request = &config.shown(&capture).request;
        // One at a time, as each holds a copy of the body.
        let attempts =
            history.attempt_ids(Some(self.id), SHOWN_ATTEMPTS)?.into_iter().rev().filter_map(
                |id| {
                    let unread =
                        |cause: &StoreError| warn(format_args!("warning: attempt {id}: {cause}"));
                    history.attempt(id).inspect_err(unread).ok()
                },
            );

        let mut out = stdout();
        if shared.json {
            let mut record = Record::new(summary, request.body());
            notes.add_to(&mut record)?;
            record.more.insert(
                "attempts".into(),
                attempts.map(|attempt| attempt_json(&attempt)).collect(),
            );
            json_line(&mut out, &record)?;
        } else {
            writeln!(out, "{}", line(summary))?;
            notes.print_verdicts(&mut out)?;
            notes.print(&mut out)?;
            writeln!(out, "\n{}\n{}", safe_lines(request.head()), safe_lines(request.body()))?;
            // One arrival and its own attempts are told of already.
            if summary.repeats > 0 || summary.duplicate_of.is_some() {
                writeln!(out)?;
                for episode in Story::read(&config, &history, &capture, &[])?.episodes {
                    let when = format!("{} {}", local_time(episode.at), episode.item);
                    writeln!(out, "{} {}", paint(QUIET, &when), safe(&episode.to_string()))?;
                }
            }
            for attempt in attempts {
                let when = format!("attempt {}, {}", attempt.id, local_time(attempt.sent_at));
                writeln!(out, "\n{}\n{}", paint(QUIET, &when), attempt_line(&attempt))?;
            }
        }
        out.flush()?;
        Ok(Exit::Success)
    }
}
