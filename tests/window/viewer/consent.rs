//! Every route in the window asks the plan's questions.

use egui::{Key, Modifiers};

use super::{bench_with, edit, editing};
use crate::bench::Inspect;
use crate::harness::Drive;
use crate::support::snapex::{accepts, body, event, forged, now, signed};
use crate::support::{App, SECRET};

const FAILS: &str = "1 fails under its endpoint's secret.";

#[test]
fn resend_names_its_place_and_asks_about_a_live_forgery() {
    let app = App::accepting();
    let bench = bench_with(&app, [forged("evt_1"), event("evt_2")]);
    bench.forward_to("Shop");
    let mut window = bench.window();
    window.select(2);
    window.click("Resend to Shop");
    window.wait_until("the test event", |_| app.received().len() == 1);

    window.select(1);
    window.press(Modifiers::COMMAND, Key::R);
    window.wait_for(FAILS);
    window.click("Sign anyway");
    window.wait_for("This sends 1 live-mode event.");
    assert_eq!(app.received().len(), 1);
    window.click("Send live events");
    window.wait_for("1 of 1 delivered");
    assert!(accepts(SECRET, &app.received()[1]));
}

#[test]
fn resend_does_not_take_another_endpoints_target() {
    let app = App::accepting();
    let bench = bench_with(&app, []);
    let mut second = bench.engine.config().default_endpoint().clone();
    second.name = "second".into();
    second.path = "/second".into();
    bench.engine.save_endpoint(None, second).unwrap();
    bench.capture([event("evt_1"), signed("/second", "evt_2", &body("evt_2"), SECRET, now())]);
    let mut window = editing(&bench);
    super::send(&mut window, &app);
    window.click("Back to the capture");
    window.wait_for("Resend to Shop");
    window.select(2);
    window.click("Resend…");
    window.wait_for("Resend 1 capture");
    window.press(Modifiers::COMMAND, Key::Enter);
    window.settle();
    assert_eq!(app.received().len(), 1);
}

#[test]
fn the_editor_neither_shows_nor_sends_a_signed_forgery_before_a_yes() {
    let (app, forgery) =
        (App::accepting(), signed("/hook", "evt_1", &body("evt_1"), "guess", now()));
    let bench = bench_with(&app, [forgery.clone()]);
    let mut window = editing(&bench);
    edit(&mut window, "Body to send", "10.50", "99.00");
    window.click("Exact request");
    window.wait_for("only if you agree");
    window.wait_for(&forgery.header("webhook-signature").unwrap()[..12]);
    window.click("Send");
    window.wait_for(FAILS);
    assert_eq!(app.received(), []);
    window.click("Sign anyway");
    window.wait_until("the request", |_| app.received().len() == 1);
    window.settle();
    assert!(accepts(SECRET, &super::send(&mut window, &app)), "it asks once");
}

#[test]
fn a_freshly_signed_copy_and_an_audit_ask_too() {
    let app = App::accepting();
    let bench = bench_with(&app, [signed("/hook", "evt_1", &body("evt_1"), "guess", now())]);
    let mut window = bench.window();
    window.select(1);
    window.command("signed afresh");
    window.wait_for(FAILS);
    window.press(Modifiers::NONE, Key::Escape);
    window.command("Audit a handler with this");
    window.wait_for(FAILS);
    window.wait_for("Sign anyway and run");
    assert_eq!(app.received(), []);
}

#[test]
fn a_draft_is_saved_without_a_secret_and_is_not_sent_with_the_mask() {
    let app = App::accepting();
    let bench = bench_with(&app, [event("evt_1")]);
    let mut window = editing(&bench);
    edit(&mut window, "Body to send", "10.50", SECRET);
    window.state_mut().close();
    drop(window);
    let saved = std::fs::read_to_string(bench.folder().join("drafts.json")).unwrap();
    assert!(saved.contains("[secret]") && !saved.contains(SECRET), "{saved}");
    let mut window = editing(&bench);
    window.wait_for("Type the value again");
}
