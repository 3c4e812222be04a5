//! Watching what the user's commands say of the app: its count, or an order's state.

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::{Handler, USUAL_PATIENCE};
use crate::{t, text};

const POLL: Duration = Duration::from_millis(50);
/// How long a reading must stay still, beyond the app's usual delay, to count as settled.
const MARGIN: Duration = Duration::from_millis(400);
/// Enough to get past one bad reading, and the app's own writes.
const MOST_READINGS: usize = 6;

/// The first whole number that a count command printed, so that `wc -l FILE` and a table will do.
pub fn read_count(output: &str) -> Option<i64> {
    output
        .split(|letter: char| letter.is_whitespace() || "|\"\u{feff}".contains(letter))
        .find_map(|word| word.parse().ok())
}

/// A command's readings, with what has been learnt of the app's pace.
pub(super) struct Gauge<'a, T> {
    handler: &'a dyn Handler,
    command: Box<dyn Fn() -> Result<T> + 'a>,
    /// The longest that the app has yet taken to act.
    pub delay: Duration,
}

impl<'a> Gauge<'a, i64> {
    pub fn count(handler: &'a dyn Handler) -> Self {
        Self { handler, command: Box::new(|| handler.count()), delay: Duration::ZERO }
    }

    /// The count once an event that was just sent has had its whole effect. `unit` is how far an
    /// event is expected to move it. It fails if the count has not moved at all.
    pub fn after_event(&mut self, before: i64, unit: u64) -> Result<i64> {
        let count = self.wait_until(|count| count.abs_diff(before) >= unit)?;
        let limit = text::duration(self.handler.patience());
        ensure!(count != before, t!("seen-count-still", limit = limit));
        self.drained(count)
    }
}

impl<'a> Gauge<'a, String> {
    pub fn state(handler: &'a dyn Handler, order: String) -> Self {
        Self { handler, command: Box::new(move || handler.state(&order)), delay: Duration::ZERO }
    }
}

impl<T: PartialEq> Gauge<'_, T> {
    /// A reading that the command has given twice. A pipeline that fails once prints 0, and would
    /// otherwise hide every later movement.
    pub fn read(&self) -> Result<T> {
        let (mut last, mut has_failed) = (None, false);
        for _ in 0..MOST_READINGS {
            match (self.command)() {
                Ok(reading) if last.as_ref() == Some(&reading) => return Ok(reading),
                Ok(reading) => last = Some(reading),
                Err(cause) if has_failed => return Err(cause),
                Err(_) => has_failed = true,
            }
        }
        bail!(t!("seen-restless"))
    }

    /// The first reading of which `is_there` holds, or the last when patience ends.
    pub fn wait_until(&mut self, is_there: impl Fn(&T) -> bool) -> Result<T> {
        let start = Instant::now();
        loop {
            let waited = start.elapsed();
            let reading = self.read();
            if reading.as_ref().is_ok_and(&is_there) {
                self.delay = self.delay.max(waited);
                return reading;
            }
            if waited >= self.handler.patience() || !self.handler.pause(POLL) {
                return reading;
            }
        }
    }

    /// The reading after the time in which the app would have acted on what was just sent.
    pub fn settled(&self) -> Result<T> {
        self.after(self.delay + self.delay / 8 + MARGIN)
    }

    /// The reading after the longest wait, as a queue that works in batches may take longer than it
    /// has so far. An app that has always acted before it answered gets no more than the usual wait.
    pub fn at_last(&self) -> Result<T> {
        let patience = self.handler.patience();
        self.after(if self.delay < POLL { patience.min(USUAL_PATIENCE) } else { patience })
    }

    /// The reading once it stands still, so that one event's work is not taken for the next one's.
    pub fn drained(&self, mut reading: T) -> Result<T> {
        let start = Instant::now();
        loop {
            let is_last_try = start.elapsed() >= self.handler.patience().max(2 * MARGIN);
            let later = self.after(MARGIN)?;
            if later == reading {
                return Ok(later);
            }
            ensure!(!is_last_try, t!("seen-restless"));
            reading = later;
        }
    }

    /// A reading that nothing earlier is still changing.
    pub fn at_rest(&self) -> Result<T> {
        self.drained(self.read()?)
    }

    fn after(&self, wait: Duration) -> Result<T> {
        ensure!(self.handler.pause(wait), t!("skip-cancelled"));
        self.read()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_usual_commands_print() {
        for output in
            ["12\r\n", "   12 orders2.log\n", " count \n-------\n    12\n(1 row)\n", "|12|"]
        {
            assert_eq!(read_count(output), Some(12), "{output}");
        }
        assert_eq!(read_count("no such table: v2\n"), None);
    }
}
