//! The history's revision and counts, followed off the frame at a pace that spares the receiver.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use egui::Context;

use crate::engine::Engine;
use crate::store::{Counts, Result, Revision, Store, StoreError};
use crate::ui::job::Job;
use crate::ui::plug::Env;

/// However fast requests arrive, the window looks no more often than this.
const PERIOD_SECONDS: f64 = 0.2;

#[derive(Default)]
pub struct Snapshot {
    pub revision: Revision,
    pub counts: Counts,
    pub size_bytes: u64,
}

#[derive(Default)]
pub struct History {
    pub now: Snapshot,
    /// Until then, an empty snapshot does not mean an empty history.
    pub is_read: bool,
    pub error: Option<StoreError>,
    /// Set by the engine's thread, which asks for a frame only when it was clear.
    stirred: Arc<AtomicBool>,
    asked: Option<u64>,
    rests_until: f64,
    reading: Job<Result<Snapshot>>,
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
        if let Some(read) = self.reading.take() {
            self.error = read.map(|snapshot| self.now = snapshot).err();
            self.is_read = true;
            env.history_revision = self.asked.unwrap_or_default();
        }
        let rest = self.rests_until - ctx.time();
        if rest > 0.0 && self.stirred.load(Ordering::SeqCst) {
            ctx.request_repaint_after_secs(rest as f32);
        }
        if rest > 0.0 || self.reading.is_running() {
            return;
        }
        if self.stirred.swap(false, Ordering::SeqCst) {
            self.rests_until = ctx.time() + PERIOD_SECONDS;
        }
        let revision = Some(env.engine.status().history);
        if self.asked != revision {
            self.asked = revision;
            let engine = env.engine.clone();
            self.reading.start(ctx, move |_| read(engine.store()));
        }
    }
}

fn read(store: &Store) -> Result<Snapshot> {
    let revision = store.revision()?;
    Ok(Snapshot { revision, counts: store.counts()?, size_bytes: store.size_bytes()? })
}
