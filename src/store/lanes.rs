//! Long reads, spread over the cores without crowding the receiver out.

use std::time::{Duration, Instant};

use itertools::Itertools;

use super::Store;

/// While captures arrive faster than one in this time, a lane rests for as long as it works.
const BUSY_GAP: Duration = Duration::from_micros(500);
/// How long a lane works between two looks at the arrivals.
const TURN: Duration = Duration::from_millis(10);
const LONGEST_REST: Duration = Duration::from_millis(100);

impl Store {
    /// Deals `items` out to the lanes, a `share` at a time. Each call of `work` takes at least one
    /// off the front of a share. `take` gets the results in order, and the work ends when it returns.
    pub(crate) fn in_lanes<I: Sync, R: Send, T>(
        &self,
        items: &[I],
        share: usize,
        work: impl Fn(&mut &[I]) -> R + Sync,
        take: impl FnOnce(&mut dyn Iterator<Item = R>) -> T,
    ) -> T {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let count = items.chunks(share).len().clamp(1, cores.min(4));
        std::thread::scope(|scope| {
            let start = |first: usize| {
                // No result waits in a queue, since one may be as large as a body.
                let (results, lane) = crossbeam_channel::bounded(0);
                let work = &work;
                scope.spawn(move || {
                    let mut turn = self.begin_turn();
                    for mut left in items.chunks(share).skip(first).step_by(count) {
                        while !left.is_empty() {
                            if results.send((work(&mut left), left.is_empty())).is_err() {
                                return;
                            }
                            turn = self.give_way(turn);
                        }
                    }
                });
                lane
            };
            let lanes = (0..count).map(start).collect_vec();
            let mut shares_done = 0;
            take(&mut std::iter::from_fn(|| {
                let (result, ends_share) = lanes[shares_done % count].recv().ok()?;
                shares_done += usize::from(ends_share);
                Some(result)
            }))
        })
    }

    /// The time, and the newest capture.
    fn begin_turn(&self) -> (Instant, i64) {
        // A history that cannot be read fails the work itself.
        (Instant::now(), self.revision().map_or(0, |revision| revision.last_id.0))
    }

    /// Gives the turn that goes on, or the next.
    fn give_way(&self, turn: (Instant, i64)) -> (Instant, i64) {
        let worked = turn.0.elapsed();
        if worked < TURN {
            return turn;
        }
        let arrived = u32::try_from(self.begin_turn().1 - turn.1).unwrap_or(0);
        if BUSY_GAP * arrived > worked {
            std::thread::sleep(worked.min(LONGEST_REST));
        }
        self.begin_turn()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn results_keep_their_order_and_the_work_ends_with_the_taking() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("history.sqlite")).unwrap();
        let (numbers, calls) = (Vec::from_iter(0..1_000), AtomicUsize::new(0));
        let first = |left: &mut &[usize]| {
            calls.fetch_add(1, Ordering::Relaxed);
            *left.split_off_first().unwrap()
        };
        assert_eq!(store.in_lanes(&numbers, 7, first, |all| all.take(3).collect_vec()), [0, 1, 2]);
        assert!(calls.load(Ordering::Relaxed) <= 3 + 4, "a lane ran more than one result ahead");
        assert_eq!(store.in_lanes(&numbers, 7, first, |all| all.collect_vec()), numbers);
        assert_eq!(store.in_lanes(&[], 7, first, |all| all.count()), 0);
    }
}
