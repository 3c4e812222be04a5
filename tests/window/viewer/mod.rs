//! The virtual list, the body view, the editor, batches, timelines and comparison.

mod batch;
mod body;
mod catch_up;
mod compare;
mod consent;
mod drafts;
mod editor;
mod resend;
mod rows;
mod text;
mod timeline;

use crate::bench::{Bench, Inspect, Window};
use crate::harness::Drive;
use crate::support::{App, Message};

/// These requests in the history, and `app` as the target Shop.
fn bench_with(app: &App, requests: impl IntoIterator<Item = Message>) -> Bench {
    let bench = Bench::for_snapex();
    bench.add_target("Shop", &app.url, None);
    bench.capture(requests);
    bench
}

/// The window, with the first capture in the editor.
fn editing(bench: &Bench) -> Window {
    let mut window = bench.window();
    window.select(1);
    window.press(egui::Modifiers::COMMAND, egui::Key::E);
    window.wait_for("Exact request");
    window
}

/// Changes part of the text in the field with this name.
fn edit(window: &mut Window, field: &str, from: &str, to: &str) {
    let text = window.find(field).value().unwrap();
    assert!(text.contains(from), "{from:?} is not in {text}");
    window.fill(field, &text.replace(from, to));
}

/// Clicks Send, and gives what the app then received.
fn send(window: &mut Window, app: &App) -> Message {
    let before = app.received().len();
    window.click("Send");
    window.wait_until("a request", |_| app.received().len() > before);
    window.settle();
    app.received().remove(before)
}
