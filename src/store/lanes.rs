//! Long reads, spread over the cores without crowding the receiver out.

use std::time::{Duration, Instant};

use itertools::Itertools;

use super::Store;

/// Results that a lane may have ready before they are taken.
const AHEAD: usize = 2;
/// While captures arrive faster than one in this time, a lane rests for as long as it works.
const BUSY_GAP: Duration = Duration::from_micros(500);
/// How long a lane works between two looks at the arrivals.
const TURN: Duration = Duration::from_millis(10);

impl Store {
    /// Gives `take` the results of `work` on each part, in order. `work` may leave the rest of a
    /// part for its next call. The work ends when `take` returns.
    pub(crate) fn in_lanes<P: Copy + Sync, R: Send, T>(
        &self,
        parts: &[P],
        work: impl Fn(P) -> (R, Option<P>) + Sync,
        take: impl FnOnce(&mut dyn Iterator<Item = R>) -> T,
    ) -> T {
        let count = std::thread::available_parallelism().map_or(1, usize::from).min(4);
        let count = count.min(parts.len());
        std::thread::scope(|scope| {
            let start = |first: usize| {
                let (results, lane) = crossbeam_channel::bounded(AHEAD);
                let work = &work;
                scope.spawn(move || {
                    let mut turn = self.begin_turn();
                    for &part in parts[first..].iter().step_by(count) {
                        let mut left = Some(part);
                        while let Some((result, rest)) = left.map(work) {
                            if results.send((result, rest.is_none())).is_err() {
                                return;
                            }
                            turn = self.give_way(turn, results.is_full());
                            left = rest;
                        }
                    }
                });
                lane
            };
            let lanes = (0..count).map(start).collect_vec();
            let mut parts_done = 0;
            take(&mut std::iter::from_fn(|| {
                let (result, ends_part) = lanes.get(parts_done % count.max(1))?.recv().ok()?;
                parts_done += usize::from(ends_part);
                Some(result)
            }))
        })
    }

    /// The time, and the newest capture.
    fn begin_turn(&self) -> (Instant, i64) {
        // A history that cannot be read fails the work itself.
        (Instant::now(), self.revision().map_or(0, |revision| revision.last_id.0))
    }

    /// Gives the turn that goes on, or the next. A lane that is ahead will wait anyway.
    fn give_way(&self, turn: (Instant, i64), is_ahead: bool) -> (Instant, i64) {
        let worked = turn.0.elapsed();
        if worked < TURN {
            return turn;
        }
        let arrived = u32::try_from(self.begin_turn().1 - turn.1).unwrap_or(0);
        if !is_ahead && BUSY_GAP * arrived > worked {
            std::thread::sleep(worked.min(TURN * 10));
        }
        self.begin_turn()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_the_work_ends_with_the_taking() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("history.sqlite")).unwrap();
        let numbers = Vec::from_iter(0..1_000);
        let parts = numbers.chunks(7).collect_vec();
        let calls = std::sync::atomic::AtomicUsize::new(0);
        let first_so_many = |count| {
            store.in_lanes(
                &parts,
                |part| {
                    calls.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
                    (part[0], Some(&part[1..]).filter(|rest| !rest.is_empty()))
                },
                |results| results.take(count).collect_vec(),
            )
        };
        assert_eq!(first_so_many(3), [0, 1, 2]);
        assert!(calls.load(std::sync::atomic::Ordering::Relaxed) < 20);
        assert_eq!(first_so_many(usize::MAX), numbers);
        assert_eq!(store.in_lanes(&[], |()| ((), None), |results| results.count()), 0);
    }
}
