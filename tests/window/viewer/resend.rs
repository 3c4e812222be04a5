//! Resend sends what the user sees, to a place that they have seen.

use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::kittest::Queryable;

use hookloupe::model::{Secret, Target};

use super::{bench_with, edit, editing, send};
use crate::bench::{ANY_PORT, Bench, Inspect, Window, keys};
use crate::harness::{Drive, builder};
use crate::support::snapex::{accepts, event, forged};
use crate::support::{App, OTHER_SECRET};

/// Two clicks within one frame, so that the second is a double click on any machine.
fn double_click(window: &mut Window, pos: Pos2) {
    let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
    window.hover_at(pos);
    window.step();
    for pressed in [true, false, true, false] {
        window.input_mut().events.push(Event::PointerButton { pos, button, pressed, modifiers });
    }
    window.step();
    window.settle();
}

#[test]
fn the_second_click_of_a_double_click_answers_no_question() {
    let app = App::accepting();
    let bench = bench_with(&app, [forged("evt_1")]);
    bench.forward_to("Shop");
    let mut window = bench.window();
    window.select(1);
    window.click("Resend to Shop");
    for answer in ["Sign anyway", "Send live events"] {
        let place = window.find(answer).rect().center();
        double_click(&mut window, place);
        assert!(window.sees(answer) && app.received().is_empty());
        window.click(answer);
    }
    window.wait_for("1 of 1 delivered");
}

#[test]
fn a_resend_that_is_refused_opens_the_form_on_its_place() {
    let (app, bench) = (App::accepting(), Bench::for_snapex());
    bench.change_default(|endpoint| endpoint.keys.secrets.clear());
    bench.capture([event("evt_1")]);
    bench.forward_to(&app.url);
    let mut window = bench.window();
    window.select(1);
    window.press(Modifiers::COMMAND, Key::R);
    window.wait_for("no secret");
    window.settle();
    assert_eq!(window.find("URL to send to").value(), Some(app.url.clone()));
    assert_eq!(app.received(), []);
}

#[test]
fn resend_does_not_send_the_capture_from_under_its_draft() {
    let app = App::accepting();
    let bench = bench_with(&app, [event("evt_1")]);
    bench.forward_to("Shop");
    let mut window = editing(&bench);
    edit(&mut window, "Body to send", "10.50", "99.00");
    window.press(Modifiers::COMMAND, Key::R);
    window.wait_for("The editor is open.");
    window.settle();
    assert_eq!(app.received(), []);
}

#[test]
fn the_editors_question_is_a_dialog_that_escape_declines() {
    let app = App::accepting();
    let bench = bench_with(&app, [forged("evt_1")]);
    let mut window = editing(&bench);
    window.click("Send");
    window.wait_for("To: Shop");
    window.press(Modifiers::COMMAND, Key::Num1);
    assert!(window.sees("Send this draft?"), "a dialog holds the window's keys");
    window.press(Modifiers::NONE, Key::Escape);
    window.wait_gone("Sign anyway");
    window.settle();
    assert!(window.sees("Exact request") && app.received().is_empty());
}

#[test]
fn a_narrow_resend_button_names_the_host_and_its_tooltip_the_whole_place() {
    let bench = Bench::for_snapex();
    bench.capture([event("evt_1")]);
    // Never sent to.
    bench.forward_to("http://127.0.0.1:3000/a/long/path/to/the/webhook/handler");
    let mut window = bench.window_from(builder().with_size([1000.0, 660.0]), ANY_PORT);
    window.select(1);
    // egui shows no tooltip for a move within 0.1 s of a click.
    window.run_steps(10);
    let button = window.find("Resend to 127.0.0.1:3000");
    assert!(button.rect().width() < 160.0);
    button.hover();
    window.wait_for("/to/the/webhook/handler");
}

#[test]
fn several_captures_wait_for_a_click_under_their_count_and_place() {
    let app = App::accepting();
    let bench = bench_with(&app, [event("evt_1"), event("evt_2")]);
    bench.forward_to("Shop");
    let mut window = bench.window();
    window.select(1);
    window.command("Select all");
    window.wait_for("2 captures selected");
    window.press(Modifiers::COMMAND, Key::R);
    window.wait_for("This sends 2 requests.");
    window.settle();
    assert!(window.sees("To: Shop") && app.received().is_empty());
    window.query_all_by_label("Resend").last().unwrap().click();
    window.wait_for("2 of 2 delivered");
}

#[test]
fn a_targets_secret_and_token_follow_another_path_but_not_another_origin() {
    let (shop, other, bench) = (App::accepting(), App::accepting(), Bench::for_snapex());
    let target = Target {
        name: "Shop".into(),
        url: format!("{}/a?token=tok_12345678", shop.url),
        keys: keys(OTHER_SECRET),
        headers: vec![("X-Token".into(), Secret::typed("hunter2-hunter2").unwrap())],
        ..Target::default()
    };
    bench.engine.save_target(None, target).unwrap();
    bench.capture([event("evt_1")]);
    let mut window = editing(&bench);
    let goes_as_shops = |window: &mut Window, app: &App| {
        let sent = send(window, app);
        assert!(sent.head.starts_with(b"POST /b "));
        [accepts(OTHER_SECRET, &sent), sent.header("x-token").is_some()]
    };
    window.fill("URL to send to", &format!("{}/b", shop.url));
    assert_eq!(goes_as_shops(&mut window, &shop), [true; 2]);
    assert!(!window.sees("are not used"));

    window.fill("URL to send to", &format!("{}/a?token=tok_12345678", other.url));
    window.click("Send");
    window.wait_for("token but leads to another server");
    window.settle();
    assert_eq!(other.received(), []);
    window.fill("URL to send to", &format!("{}/b", other.url));
    window.wait_for("secret, headers and certificate are not used");
    assert_eq!(goes_as_shops(&mut window, &other), [false; 2]);

    window.fill("URL to send to", &format!("{}/b", shop.url));
    assert_eq!(goes_as_shops(&mut window, &shop), [true; 2]);
}

#[test]
fn the_editor_starts_from_the_endpoints_own_app_wherever_it_last_sent() {
    let (shop, own) = (App::accepting(), App::accepting());
    let bench = bench_with(&shop, [event("evt_1")]);
    send(&mut editing(&bench), &shop);
    bench.forward_to(&own.url);
    assert_eq!(send(&mut editing(&bench), &own).json()["id"], "evt_1");
    assert_eq!(shop.received().len(), 1);
}
