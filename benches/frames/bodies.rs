//! Reading a huge body, and typing in the largest that is edited as text.

use std::time::Instant;

use egui::{Event, Key, Modifiers, pos2};

use crate::bench::{Bench, Inspect};
use crate::clock::{frames, wheel};
use crate::harness::Drive;
use crate::load::Load;
use crate::report;

fn holding(body_bytes: usize) -> Bench {
    let bench = Bench::for_snapex();
    bench.capture([Load { body_bytes, ..Load::default() }.requests()()]);
    bench
}

pub fn huge() {
    let bench = holding(25 << 20);
    let mut window = bench.window();
    let fresh = Load { body_bytes: 25 << 20, ..Load::default() }.requests()();
    window.receive(&fresh);
    window.row(2);
    window.select(1);
    window.settle();
    let began = Instant::now();
    window.select(2);
    window.wait_for(&format!("\"id\": \"{}\"", fresh.header("webhook-id").unwrap()));
    report("opening a 25 MiB one-line body", format_args!("{:.2?}", began.elapsed()));

    for mode in ["Pretty", "Raw", "Hex"] {
        window.click(mode);
        window.settle();
        window.hover_at(pos2(1_100.0, 760.0));
        window.step();
        // By turns a few rows, and thousands.
        let drawn = frames(&mut window, 400, |number| wheel([60.0, 20_000.0][number / 20 % 2]));
        assert!(!window.sees("field_0") && !window.sees("00000000  "), "it did not scroll");
        report(&format!("a frame, scrolling it as {mode}"), drawn);
    }
}

pub fn typing() {
    for (size, body_bytes, is_one_line) in [
        ("1 KiB", 1 << 10, false),
        ("128 KiB", 128 << 10, false),
        ("2 MiB", 2 << 20, false),
        ("2 MiB on one line", 2 << 20, true),
    ] {
        let bench = holding(body_bytes);
        let mut window = bench.window();
        window.select(1);
        window.click("Edit and resend");
        if is_one_line {
            window.choose("Layout", "Edit exactly as written");
            window.settle();
        }
        window.find("Body to send").focus();
        // Inside the last string, where the most text lies before the caret and it stays JSON.
        window.press(Modifiers::COMMAND, Key::End);
        for _ in 0..if is_one_line { 3 } else { 7 } {
            window.press(Modifiers::NONE, Key::ArrowLeft);
        }
        window.settle();
        let drawn = frames(&mut window, 200, |_| vec![Event::Text("я".into())]);
        assert!(window.find("Body to send").value().unwrap().contains(&"я".repeat(200)));
        report(&format!("a frame, typing in a body of {size}"), drawn);
    }
}
