//! The history's revision and counts, followed off the frame at a pace that spares the receiver.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use egui::Context;

use crate::engine::Engine;
use crate::store::{Counts, Result, Revision, Store, StoreError};
use crate::ui::job::Job;
use crate::ui::plug::Env;

/// While changes keep coming, each look waits this much longer than the last, up to the limit.
/// Without a graphics card, drawing would otherwise take the processor from the receiver.
const REST_STEP: Duration = Duration::from_millis(100);
const LONGEST_REST: Duration = Duration::from_secs(1);
/// A change this soon after a look counts as keeping on.
const BUSY_WITHIN: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Snapshot {
    pub revision: Revision,
    pub counts: Counts,
    pub size_bytes: u64,
}

#[derive(Default)]
pub struct History {
    pub now: Snapshot,
    pub error: Option<StoreError>,
    /// Set by the engine's thread, which asks for a frame only when it was clear.
    stirred: Arc<AtomicBool>,
    last_look: Option<Instant>,
    rest: Duration,
    reading: Job<(u64, Result<Snapshot>)>,
}

impl History {
    pub fn watch(&self, ctx: &Context, engine: &Arc<Engine>) {
        let (ctx, stirred) = (ctx.clone(), self.stirred.clone());
        engine.watch(move || {
            if !stirred.swap(true, Ordering::SeqCst) {
                ctx.request_repaint();
            }
        });
    }

    pub fn update(&mut self, ctx: &Context, env: &mut Env) {
        if let Some((revision, read)) = self.reading.take() {
            self.error = read.map(|snapshot| self.now = snapshot).err();
            (self.last_look, env.history_revision) = (Some(Instant::now()), revision);
        }
        if self.reading.is_running() || (self.is_read() && !self.stirred.load(Ordering::SeqCst)) {
            return;
        }
        let is_busy = self.last_look.is_some_and(|last| last.elapsed() < BUSY_WITHIN);
        self.rest =
            if is_busy { (self.rest + REST_STEP).min(LONGEST_REST) } else { Duration::ZERO };
        let (engine, stirred, rest) = (env.engine.clone(), self.stirred.clone(), self.rest);
        self.reading.refresh(ctx, move |_| {
            std::thread::sleep(rest);
            stirred.store(false, Ordering::SeqCst);
            (engine.status().history, read(engine.store()))
        });
    }

    /// Until then, an empty snapshot does not mean an empty history.
    pub fn is_read(&self) -> bool {
        self.last_look.is_some()
    }
}

fn read(store: &Store) -> Result<Snapshot> {
    let revision = store.revision()?;
    Ok(Snapshot { revision, counts: store.counts()?, size_bytes: store.size_bytes()? })
}
