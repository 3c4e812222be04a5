use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use egui::{Key, Modifiers};
use hookloupe::engine::Selection;
use hookloupe::model::CaptureId;
use hookloupe::ui::batch::BatchDialog;

use super::bench_with;
use crate::bench::Inspect;
use crate::harness::Drive;
use crate::support::snapex::{accepts, body, event, now, signed};
use crate::support::{Answer, App, SECRET};

const FIELDS: &str = "Fields to change, one a line";

fn picked(ids: Vec<i64>) -> BatchDialog {
    BatchDialog::new(
        Selection::Picked(ids.into_iter().map(CaptureId).collect()),
        Some("default".into()),
    )
}

fn ids(app: &App) -> Vec<String> {
    app.received().iter().map(|sent| sent.header("webhook-id").unwrap()).collect()
}

#[test]
fn order_repeats_ids_and_edits_are_as_chosen() {
    let app = App::accepting();
    let bench = bench_with(&app, ["evt_1", "evt_1", "evt_2"].map(event));
    let mut window = bench.window();
    window.command("Resend the list");
    window.choose("Order", "Reversed");
    window.choose("Id", "New");
    window.fill("Times each", "2");
    window.fill(FIELDS, "data.status=возврат");
    window.click("Resend");
    window.wait_for("6 of 6 delivered");
    let (sent, ids) = (app.received(), ids(&app));
    assert!(
        sent.iter().all(|own| accepts(SECRET, own) && own.json()["data"]["status"] == "возврат")
    );
    assert_eq!(sent[0].json()["data"]["id"], "inv-evt_2");
    assert!(
        ids[0] == ids[1]
            && ids[2..].iter().all(|id| *id == ids[2] && *id != ids[0] && id != "evt_1")
    );
}

#[test]
fn one_seed_gives_one_order() {
    let (app, names) = (App::accepting(), Vec::from_iter((1..=8).map(|n| format!("evt_{n}"))));
    let bench = bench_with(&app, names.iter().map(|id| event(id)));
    let mut window = bench.dialog(picked((1..=8).collect()));
    window.choose("Order", "Shuffled");
    window.fill("Seed", "7");
    for _ in 0..2 {
        window.click("Resend");
        window.click("Send again…");
    }
    let ids = ids(&app);
    assert!(ids[..8] == ids[8..] && ids[..8] != names, "{ids:?}");
}

#[test]
fn mistakes_and_live_events_stop_it_before_anything_is_sent() {
    let (app, live) =
        (App::accepting(), body("evt_2").replace("\"test\"", "\"live\"").replace("rate", "fee"));
    let bench = bench_with(&app, [event("evt_1"), signed("/hook", "evt_2", &live, SECRET, now())]);
    let mut window = bench.dialog(picked(vec![1, 2]));
    window.fill("Requests at once", "many");
    window.click("Resend");
    window.wait_for("Requests at once: “many”");
    window.fill("Requests at once", "4");
    window.fill(FIELDS, "data.rate:=2");
    window.click("Resend");
    window.wait_for("The body has no field data.rate.");
    window.fill(FIELDS, "");
    window.press(Modifiers::COMMAND, Key::Enter);
    window.wait_for("This sends 1 live-mode event.");
    assert_eq!(app.received(), []);
    window.click("Send live events");
    window.wait_for("2 of 2 delivered");
}

#[test]
fn it_asks_before_giving_a_forgery_a_good_signature() {
    let (app, forged) =
        (App::accepting(), signed("/hook", "evt_2", &body("evt_2"), "guess", now()));
    let bench = bench_with(&app, [event("evt_1"), forged]);
    let mut window = bench.dialog(picked(vec![1, 2]));
    window.click("Resend");
    window.wait_for("1 fails under its endpoint's secret.");
    assert_eq!(app.received(), []);
    window.click("Leave them out");
    window.wait_for("1 capture that did not verify was left out.");
    assert_eq!(ids(&app), ["evt_1"]);
    for button in ["Send again…", "Resend", "Sign anyway"] {
        window.click(button);
    }
    window.wait_for("2 of 2 delivered");
}

#[test]
fn the_summary_marks_a_changed_reply_and_opens_it_beside_the_last() {
    let is_broken = Arc::new(AtomicBool::new(false));
    let broken = is_broken.clone();
    let app =
        App::new(move |sent| match broken.load(Ordering::SeqCst) && sent.json()["id"] == "evt_2" {
            true => Answer::Text(500, "ошибка".into()),
            false => Answer::Status(200),
        });
    let bench = bench_with(&app, ["evt_1", "evt_2"].map(event));
    let mut window = bench.dialog(picked(vec![1, 2]));
    window.click("Resend");
    window.wait_for("2 of 2 delivered");
    assert!(!window.sees("changed since"));

    is_broken.store(true, Ordering::SeqCst);
    let mut window = bench
        .dialog(BatchDialog::resend(Selection::Picked(vec![CaptureId(1), CaptureId(2)]), None));
    window.click("Resend");
    for shown in ["1 of 2 delivered", "1 × 500", "1 reply changed since the last attempt"] {
        window.wait_for(shown);
    }
    window.click("Attempt a4");
    window.wait_for("+ 500 Internal Server Error");
}

#[test]
fn closing_stops_a_slow_batch_and_says_how_far_it_came() {
    let app = App::accepting();
    let bench = bench_with(&app, ["evt_1", "evt_2", "evt_3"].map(event));
    let mut window = bench.dialog(picked(vec![1, 2, 3]));
    window.choose("Pace", "At a rate");
    window.fill("Rate", "0.001");
    window.click("Resend");
    window.wait_for("1 × 200");
    window.press(Modifiers::NONE, Key::Escape);
    window.wait_for("Not sent: 2.");
    assert_eq!(ids(&app), ["evt_1"]);
}

#[test]
fn the_form_starts_from_the_endpoints_own_app_and_enter_sends() {
    let (app, other) = (App::accepting(), App::accepting());
    let bench = bench_with(&other, ["evt_1", "evt_2"].map(event));
    bench.forward_to(&app.url);
    let mut window = bench.dialog(picked(vec![1]));
    window.find("Resend");
    window.press(Modifiers::NONE, Key::Enter);
    window.wait_for("1 of 1 delivered");
    window.find("Done");
    window.press(Modifiers::NONE, Key::Enter);
    window.wait_gone("1 of 1 delivered");

    let mut window = bench.dialog(BatchDialog::resend(Selection::Picked(vec![CaptureId(2)]), None));
    window.click("Send again…");
    window.click("Resend");
    window.wait_for("1 of 1 delivered");
    assert_eq!(ids(&app), ["evt_1", "evt_2", "evt_2"]);
    assert_eq!(other.received(), []);
}

#[test]
fn a_live_event_takes_ctrl_enter_and_enter_goes_back() {
    let app = App::accepting();
    let bench = bench_with(&app, [crate::support::snapex::live("evt_1")]);
    let mut window = bench.dialog(picked(vec![1]));
    for _ in 0..2 {
        window.find("Resend");
        window.press(Modifiers::COMMAND, Key::Enter);
        window.find("Back");
        window.press(Modifiers::NONE, Key::Enter);
    }
    window.find("Resend");
    assert_eq!(app.received(), []);
    window.press(Modifiers::COMMAND, Key::Enter);
    window.find("Back");
    window.run_steps(30);
    window.press(Modifiers::COMMAND, Key::Enter);
    window.wait_for("1 of 1 delivered");
}
