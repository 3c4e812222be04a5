//! Work off the frame: SQL, the keychain, sockets, files and large parses all go through here.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::time::Duration;

use egui::{Context, Id};
use tokio::sync::oneshot::{self, Receiver, error::TryRecvError};
use tokio_util::sync::CancellationToken;

/// How often progress is redrawn at most.
const PROGRESS_PERIOD: Duration = Duration::from_millis(80);

/// What running work is given, to report progress and to learn that it should stop.
#[derive(Clone)]
pub struct Control {
    pub cancel: CancellationToken,
    counts: Arc<[AtomicU64; 2]>,
    ctx: Context,
}

impl Control {
    /// Also asks for a frame soon. A `total` of 0 means that it is not known.
    pub fn report(&self, done: u64, total: u64) {
        self.counts[0].store(done, Ordering::Relaxed);
        self.counts[1].store(total, Ordering::Relaxed);
        self.ctx.request_repaint_after(PROGRESS_PERIOD);
    }
}

/// Boxed, so that a hundred kinds of job share one copy of the threading code.
type Work<T> = Box<dyn FnOnce(&Control) -> T + Send>;

/// The frame comes after `work` is dropped, and so finds the job ended.
fn run_on_thread(control: Control, delay: Duration, result: &'static str, work: Work<()>) {
    let busy = Busy::new(&control.ctx);
    std::thread::spawn(move || {
        if let Err(payload) = panic::catch_unwind(AssertUnwindSafe(|| work(&control))) {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let cause = text.or(payload.downcast_ref::<&str>().copied());
            tracing::error!(cause, result, "a job panicked");
            busy.0.has_panicked.store(true, Ordering::SeqCst);
        }
        control.ctx.request_repaint_after(delay);
        drop(busy);
    });
}

/// One piece of work at a time. Dropping the job, or starting another, cancels it.
pub struct Job<T> {
    running: Option<(Control, Receiver<T>)>,
    has_failed: bool,
}

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self { running: None, has_failed: false }
    }
}

impl<T> Job<T> {
    /// Runs `work` on a thread, and asks for a frame when it ends.
    pub fn start(&mut self, ctx: &Context, work: impl FnOnce(&Control) -> T + Send + 'static)
    where
        T: Send + 'static,
    {
        self.spawn(ctx, Duration::ZERO, Box::new(work));
    }

    /// For work that a busy history repeats without end, and whose result is taken before anything
    /// is drawn. It costs one frame, where egui answers a plain request with two.
    pub fn refresh(&mut self, ctx: &Context, work: impl FnOnce(&Control) -> T + Send + 'static)
    where
        T: Send + 'static,
    {
        self.spawn(ctx, Duration::from_nanos(1), Box::new(work));
    }

    fn spawn(&mut self, ctx: &Context, delay: Duration, work: Work<T>)
    where
        T: Send + 'static,
    {
        self.cancel();
        let (sender, receiver) = oneshot::channel();
        let control =
            Control { cancel: CancellationToken::new(), counts: Arc::default(), ctx: ctx.clone() };
        self.running = Some((control.clone(), receiver));
        self.has_failed = false;
        // Nobody waits for the result of a job that was dropped.
        let work = Box::new(move |control: &Control| drop(sender.send(work(control))));
        run_on_thread(control, delay, std::any::type_name::<T>(), work);
    }

    /// The result, once. Call it every frame.
    pub fn take(&mut self) -> Option<T> {
        let result = self.running.as_mut()?.1.try_recv();
        if !matches!(result, Err(TryRecvError::Empty)) {
            self.running = None;
            self.has_failed = result.is_err();
        }
        result.ok()
    }

    /// Whether [`Self::take`] has found that the last work panicked, so that no result will come.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// Blocks until the result is there. Only for a window that is closing.
    pub fn wait(&mut self) -> Option<T> {
        self.running.take()?.1.blocking_recv().ok()
    }

    /// True from [`Self::start`] until [`Self::take`] has given the result, or found none.
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Asks the work to stop. What it then returns still arrives.
    pub fn cancel(&self) {
        if let Some((control, _)) = &self.running {
            control.cancel.cancel();
        }
    }

    /// What was last given to [`Control::report`].
    pub fn progress(&self) -> (u64, u64) {
        let counts = self.running.as_ref().map(|(control, _)| &control.counts);
        counts.map_or((0, 0), |c| (c[0].load(Ordering::Relaxed), c[1].load(Ordering::Relaxed)))
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

/// A value that follows from a key, worked out again off the frame whenever the key changes.
/// One computation runs at a time, so a key that changes on every frame costs no more threads.
pub struct Derived<K, T> {
    job: Job<T>,
    started: Option<K>,
    ready: Option<(K, T)>,
}

impl<K, T> Default for Derived<K, T> {
    fn default() -> Self {
        Self { job: Job::default(), started: None, ready: None }
    }
}

impl<K: PartialEq + Clone, T: Send + 'static> Derived<K, T> {
    /// The value for exactly this key, once it is ready. `prepare` is called only when work must
    /// start; it clones what the work needs and returns the work.
    pub fn get<W>(&mut self, ctx: &Context, key: K, prepare: impl FnOnce() -> W) -> Option<&T>
    where
        W: FnOnce() -> T + Send + 'static,
    {
        if let Some(value) = self.job.take() {
            self.ready = self.started.clone().map(|key| (key, value));
        }
        if !self.job.is_running() && self.started.as_ref() != Some(&key) {
            self.started = Some(key.clone());
            let work = prepare();
            self.job.start(ctx, |_| work());
        }
        self.ready.as_ref().filter(|(ready, _)| *ready == key).map(|(_, value)| value)
    }

    /// The newest value with its key, which may be an earlier one: showing it avoids a flicker.
    pub(crate) fn latest(&self) -> Option<(&K, &T)> {
        self.ready.as_ref().map(|(key, value)| (key, value))
    }
}

/// Spaces out work that a busy history asks for without end, so that it leaves the processor to
/// the receiver: after each run comes a rest several times as long.
#[derive(Default)]
pub struct Throttle {
    began: f64,
    rests_until: f64,
}

impl Throttle {
    pub(crate) fn begin(&mut self, ctx: &Context) {
        self.began = ctx.time();
    }

    pub(crate) fn end(&mut self, ctx: &Context) {
        self.rests_until = ctx.time() + (4.0 * (ctx.time() - self.began)).min(3.0);
    }

    /// Whether the rest is over. If not, a frame is asked for when it is.
    pub(crate) fn allows(&self, ctx: &Context) -> bool {
        let left = self.rests_until - ctx.time();
        if left > 0.0 {
            ctx.request_repaint_after_secs(left as f32);
        }
        left <= 0.0
    }
}

/// How many jobs of this window are still at work.
pub fn running(ctx: &Context) -> usize {
    jobs_of(ctx).running.load(Ordering::SeqCst)
}

/// Whether a job of this window has panicked since the last call.
pub(crate) fn take_panic(ctx: &Context) -> bool {
    jobs_of(ctx).has_panicked.swap(false, Ordering::SeqCst)
}

#[derive(Default)]
struct Jobs {
    running: AtomicUsize,
    has_panicked: AtomicBool,
}

fn jobs_of(ctx: &Context) -> Arc<Jobs> {
    ctx.data_mut(|data| data.get_temp_mut_or_default::<Arc<Jobs>>(Id::unique("jobs")).clone())
}

struct Busy(Arc<Jobs>);

impl Busy {
    fn new(ctx: &Context) -> Self {
        let jobs = jobs_of(ctx);
        jobs.running.fetch_add(1, Ordering::SeqCst);
        Self(jobs)
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        self.0.running.fetch_sub(1, Ordering::SeqCst);
    }
}
