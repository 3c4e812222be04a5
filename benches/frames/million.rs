//! The window on a million captures: starting, scrolling, idling and receiving.

use std::path::Path;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, Pos2, pos2};
use hookloupe::engine::Engine;
use hookloupe::ui::{App, job};

use crate::bench::{ANY_PORT, Inspect, Window, options};
use crate::clock::{frames, frames_asked_for, wheel};
use crate::harness::{Drive, builder};
use crate::load::Load;
use crate::report;

const IN_LIST: Pos2 = pos2(450.0, 500.0);
const IDLE_SPAN: Duration = Duration::from_secs(5);

pub fn all(folder: &Path) {
    let began = Instant::now();
    let engine = Engine::open(&options(folder)).unwrap();
    let app = App::new(engine.clone(), ANY_PORT);
    let mut window = builder().build_eframe(|creation| app.attach(&creation.egui_ctx));
    window.wait_until("the first rows", |window| !window.rows().is_empty());
    report("start, until the first rows", format_args!("{:.2?}", began.elapsed()));
    let count = engine.history().counts().unwrap().total();
    assert!(count >= 1_000_000, "the history holds only {count} captures");

    window.settle();
    scrolling(&mut window);
    window.remove_cursor();
    frames(&mut window, 180, |_| Vec::new());
    let drawn = frames_asked_for(&mut window, IDLE_SPAN);
    report(&format!("frames drawn in {IDLE_SPAN:?} of idling"), drawn);
    searching(&mut window);
    under_load(&mut window);
    with_field_columns(&mut window);
    arranging(&mut window);
}

/// From the last key of a filter until `done`.
fn filtered(window: &mut Window, filter: &str, done: impl FnMut(&mut Window) -> bool) -> Duration {
    window.fill("Filter", filter);
    let began = Instant::now();
    window.wait_until(filter, done);
    began.elapsed()
}

fn is_idle(window: &mut Window) -> bool {
    job::running(&window.ctx) == 0
}

fn searching(window: &mut Window) {
    for filter in ["значение", "data.status=paid"] {
        let none = filtered(window, "nowhere ", |window| window.rows().is_empty());
        let first = filtered(window, &format!("{filter} "), |window| !window.rows().is_empty());
        report(&format!("the first matches of {filter}"), format_args!("{first:.2?}"));
        report("the end of a search that finds nothing", format_args!("{none:.2?}"));
    }
    window.fill("Filter", "");
    window.settle();
}

fn arranging(window: &mut Window) {
    let mut timed = |what: &str, command: &str, choice: Option<&str>| {
        window.command(command);
        if let Some(choice) = choice {
            window.fill("Type the column to sort by", choice);
            window.settle();
            window.press(Modifiers::NONE, Key::Enter);
            assert!(!window.sees("Nothing has that name"));
        }
        let began = Instant::now();
        window.settle();
        report(what, format_args!("{:.2?}", began.elapsed()));
    };
    timed("grouping by order", "Group by order", None);
    timed("ungrouping", "Group by order", None);
    timed("sorting by a field column", "Sort by", Some("status asc"));
}

fn with_field_columns(window: &mut Window) {
    for field in ["data.status", "header:Webhook-Id"] {
        window.command("Add a column");
        window.fill("Type a column, a field or header:Name", field);
        window.settle();
        window.press(Modifiers::NONE, Key::Enter);
    }
    window.wait_for(", paid, evt_");
    let newest = window.rows()[0];
    window.hover_at(IN_LIST);
    window.step();
    for (rows, points) in [("4", 120.0), ("1,500", 45_000.0)] {
        let drawn = frames(window, 600, |_| wheel(points));
        report(&format!("a frame, scrolling {rows} rows with two field columns"), drawn);
    }
    window.settle();
    assert!(window.rows()[0] < newest - 100_000, "the list did not scroll");
}

fn scrolling(window: &mut Window) {
    let newest = window.rows()[0];
    window.hover_at(IN_LIST);
    window.step();
    report("a frame, scrolling 4 rows", frames(window, 600, |_| wheel(120.0)));
    report("a frame, scrolling 1,500 rows", frames(window, 600, |_| wheel(45_000.0)));
    window.settle();
    assert!(window.rows()[0] < newest - 100_000, "the list did not scroll");

    // The wheel's last turn is still being smoothed out.
    frames(window, 120, |_| Vec::new());
    window.settle();
    window.select(window.rows()[3]);
    window.press(Modifiers::NONE, Key::End);
    window.row(1);
    let up = |pressed| {
        let modifiers = Modifiers::NONE;
        Event::Key { key: Key::ArrowUp, physical_key: None, pressed, repeat: false, modifiers }
    };
    let stepped = frames(window, 600, |_| vec![up(true), up(false)]);
    window.wait_for("#601 · ");
    report("a frame, selecting row after row at the far end", stepped);
    window.press(Modifiers::NONE, Key::Home);
    window.row(newest);
}

fn under_load(window: &mut Window) {
    let url = window.state().url().unwrap();
    let port = url.rsplit(':').next().unwrap().parse().unwrap();
    let newest = window.rows()[0];
    let senders = std::thread::spawn(move || Load::default().on(port));
    // The sender first makes its requests.
    window.wait_until("the first new rows", |window| window.rows().first() > Some(&newest));
    let asked_for = frames_asked_for(window, Duration::from_secs(2));
    assert_ne!(asked_for, 0, "the count of idle frames is blind");
    report("frames drawn in 2s under load", asked_for);
    let drawn = frames(window, 450, |_| Vec::new());
    let received = senders.join().unwrap();
    report("a frame, under load", format_args!("{drawn}, at {:.0}/s", received.per_second));

    let [idle, searching] = [false, true].map(|searches| {
        let load = Load { lasts: Duration::from_secs(5), ..Load::default() };
        let senders = std::thread::spawn(move || load.on(port));
        for round in (0..).take_while(|_| searches && !senders.is_finished()) {
            window.fill("Filter", &format!("nowhere{round} "));
            window.wait_until("its end", |window| senders.is_finished() || is_idle(window));
        }
        senders.join().unwrap()
    });
    report("receiving during searches", searching.as_share_of(&idle));
    window.fill("Filter", "");
    window.settle();
}
