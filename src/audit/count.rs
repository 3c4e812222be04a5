//! Watching the user's count of how often the app has acted.

use std::time::{Duration, Instant};

use super::Handler;
use crate::{t, text};

const POLL: Duration = Duration::from_millis(50);
/// How long a count must stay still, beyond the app's usual delay, to count as settled.
const MARGIN: Duration = Duration::from_millis(400);

/// Why the count says nothing, as a sentence.
pub type Unknown = String;

/// The first whole number that a count command printed, so that `wc -l FILE` and a table will do.
pub fn read_count(output: &str) -> Option<i64> {
    output
        .split(|letter: char| letter.is_whitespace() || "|\"".contains(letter))
        .find_map(|word| word.parse().ok())
}

/// The count, with what has been learnt of the app's pace.
pub(super) struct Meter<'a> {
    handler: &'a dyn Handler,
    /// The longest that the app has yet taken to act.
    delay: Duration,
}

impl<'a> Meter<'a> {
    pub fn new(handler: &'a dyn Handler) -> Self {
        Self { handler, delay: Duration::ZERO }
    }

    pub fn read(&self) -> Result<i64, Unknown> {
        self.handler.count()
    }

    /// The count once it is `step` away from `before`, or when patience ends.
    pub fn await_step(&mut self, before: i64, step: u64) -> Result<i64, Unknown> {
        let start = Instant::now();
        loop {
            let waited = start.elapsed();
            let count = self.read();
            if count.as_ref().is_ok_and(|count| count.abs_diff(before) >= step) {
                self.delay = self.delay.max(waited);
                return count;
            }
            if waited >= self.handler.patience() || !self.handler.pause(POLL) {
                return count;
            }
        }
    }

    /// The count after the time in which the app would have acted on what was just sent.
    pub fn settled(&self) -> Result<i64, Unknown> {
        self.after(self.delay + self.delay / 8 + MARGIN)
    }

    /// The count once it stands still, so that one event's work is not taken for the next one's.
    pub fn drained(&self, mut count: i64) -> Result<i64, Unknown> {
        let start = Instant::now();
        loop {
            let later = self.after(MARGIN)?;
            if later == count || start.elapsed() >= self.handler.patience() {
                return Ok(later);
            }
            count = later;
        }
    }

    /// The sentence for a count that a correct event did not move.
    pub fn still(&self) -> Unknown {
        t!("seen-count-still", limit = text::duration(self.handler.patience()))
    }

    fn after(&self, wait: Duration) -> Result<i64, Unknown> {
        self.handler.pause(wait);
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
