//! Drawing frames at a display's pace, and timing them.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Event, Modifiers, MouseWheelSource, MouseWheelUnit, TouchPhase, vec2};
use parking_lot::Mutex;

use crate::bench::Window;

const PERIOD: Duration = Duration::from_micros(16_667);

/// The processor time of each frame, sorted.
pub struct Frames(Vec<Duration>);

impl fmt::Display for Frames {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [median, p99, worst] =
            [50, 99, 100].map(|part| self.0[(self.0.len() - 1) * part / 100]);
        write!(out, "median {median:.2?}, p99 {p99:.2?}, worst {worst:.2?}")
    }
}

/// Draws this many frames, 60 a second, each with the events that `input` gives for its number.
pub fn frames(window: &mut Window, count: usize, input: impl Fn(usize) -> Vec<Event>) -> Frames {
    let timed = (0..count).map(|number| {
        window.input_mut().events.extend(input(number));
        let (began, before) = (Instant::now(), thread_time());
        window.step();
        let output = window.output();
        std::hint::black_box(window.ctx.tessellate(output.shapes.clone(), output.pixels_per_point));
        let took = thread_time() - before;
        std::thread::sleep(PERIOD.saturating_sub(began.elapsed()));
        took
    });
    let mut times: Vec<_> = timed.collect();
    times.sort();
    Frames(times)
}

/// Scrolls down by this many points.
pub fn wheel(points: f32) -> Vec<Event> {
    vec![Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        phase: TouchPhase::Move,
        source: MouseWheelSource::Trackpad,
        delta: vec2(0.0, -points),
        modifiers: Modifiers::NONE,
    }]
}

/// Draws only the frames that the window asks for, as a display loop would, and counts them.
pub fn frames_asked_for(window: &mut Window, span: Duration) -> usize {
    let due = Arc::new(Mutex::new(None::<Instant>));
    let asked = due.clone();
    window.ctx.set_request_repaint_callback(move |request| {
        let mut due = asked.lock();
        *due = due.iter().copied().chain(Instant::now().checked_add(request.delay)).min();
    });
    // This frame is ours. It repeats whatever wish is still open.
    window.step();
    let (began, mut count) = (Instant::now(), 0);
    while began.elapsed() < span {
        std::thread::sleep(PERIOD);
        if due.lock().take_if(|due| *due <= Instant::now()).is_some() {
            window.step();
            count += 1;
        }
    }
    count
}

/// Time on a processor, which leaves out the waits for one while senders and the receiver run.
#[cfg(unix)]
fn thread_time() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().unwrap()
}

#[cfg(not(unix))]
fn thread_time() -> Duration {
    std::time::UNIX_EPOCH.elapsed().unwrap()
}
