//! The verdict cards and what the pane offers beside them.

use std::sync::atomic::{AtomicUsize, Ordering};

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use hookloupe::model::{CaptureId, Forward, Marks, SignatureVerdict};

use crate::bench::{ANY_PORT, Bench, Inspect};
use crate::harness::{Drive, builder};
use crate::support::{Answer, App, OTHER_SECRET, SECRET, closed_url, post, snapex};

#[test]
fn each_verdict_has_its_card() {
    let (bench, now) = (Bench::for_snapex(), snapex::now());
    let signed = |id, secret, time| snapex::signed("/hook", id, &snapex::body(id), secret, time);
    let original = signed("evt_1", SECRET, now);
    let altered = snapex::body("evt_1").replace("10.50", "99.00");
    let cases = [
        (original.clone(), ["Signature valid", "It came 2 more times"]),
        (original, ["Copy of #1", "seen before"]),
        (
            snapex::signed("/hook", "evt_1", &altered, SECRET, now),
            ["Conflicts with #1", "another body"],
        ),
        (signed("evt_2", OTHER_SECRET, now), ["Signature invalid", "does not match"]),
        (
            signed("evt_3", SECRET, now - 301),
            ["Timestamp stale", "301 s old on arrival, limit 5 min"],
        ),
        (signed("evt_4", SECRET, now + 301), ["Time in the future", "301 s ahead"]),
        (post("/hook", &[], "{}"), ["Not signed", "No event id"]),
        (
            snapex::signed("/hook", "evt_x", &snapex::body("evt_5"), SECRET, now),
            ["Id mismatch", "differs from the signed id"],
        ),
    ];
    for (request, _) in &cases {
        bench.store_at(request, jiff::Timestamp::from_second(now).unwrap());
    }
    let mut window = bench.window();
    for (id, (_, expected)) in (1..).zip(cases) {
        window.select(id);
        expected.into_iter().for_each(|text| window.wait_for(text));
    }
    window.select(3);
    window.click("Go to #1");
    window.wait_for("#1 · ");
}

#[test]
fn a_pasted_secret_verifies_the_request_and_is_not_tried_on_other_paths() {
    let bench = Bench::default();
    let elsewhere =
        snapex::signed("/other", "evt_0", &snapex::body("evt_0"), OTHER_SECRET, snapex::now());
    bench.capture([elsewhere, snapex::event("evt_1")]);
    let mut window = bench.window();
    window.wait_for("No secret");
    window.fill("Secret", SECRET);
    window.click("Save and verify");
    window.wait_for("Signature valid");
    window.wait_for("Settings of /hook");
    let other = bench.engine.history().capture(CaptureId(1)).unwrap().summary;
    assert_eq!(other.state.signature, SignatureVerdict::Unchecked);
}

#[test]
fn a_request_of_another_provider_offers_the_switch() {
    let bench = Bench::for_snapex();
    bench.change_default(|endpoint| endpoint.provider = Some("ironixpay".into()));
    bench.capture([snapex::signed("/", "evt_1", &snapex::body("evt_1"), SECRET, snapex::now())]);
    let mut window = bench.window();
    window.wait_for("Not signed");
    window.click("Use SnapEX Pay for Any path");
    window.wait_for("Signature valid");
}

#[test]
fn a_pin_and_a_note_are_stored_even_when_another_row_is_clicked_at_once() {
    let bench = Bench::for_snapex();
    bench.capture(["evt_1", "evt_2"].map(snapex::event));
    let mut window = bench.window();
    window.select(2);
    window.press(Modifiers::COMMAND, Key::P);
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::N);
    window.fill("Note", "Возврат 退款");
    window.settle();
    window.select(1);
    window.wait_for_row(2, "Pinned, Note");
    let row = bench.engine.history().capture(CaptureId(2)).unwrap().summary;
    assert!(row.state.marks.contains(Marks::PINNED));
    assert_eq!(row.note.as_deref(), Some("Возврат 退款"));
}

#[test]
fn requests_that_are_not_http_or_have_a_flood_of_headers_can_be_read() {
    let bench = Bench::default();
    let mut window = bench.window();
    window
        .receive(&crate::support::Message { head: b"\x01\x02 junk\r\n\r\n".into(), body: vec![] });
    window.wait_for("Refused with 400");
    let names: Vec<_> = (0..3_000).map(|number| format!("X-{number}")).collect();
    let headers: Vec<_> = names.iter().map(|name| (name.as_str(), "1")).collect();
    bench.store_at(&post("/", &headers, b"\xff\x00"), jiff::Timestamp::now());
    window.select(2);
    window.wait_for("Show all 3002 headers");
}

#[test]
fn the_switch_changes_the_endpoint_whose_secret_fits_and_spares_one_whose_secret_does_not() {
    for (secret, path, default_provider) in
        [(SECRET, "Any path", "snapex"), (OTHER_SECRET, "/hook", "ironixpay")]
    {
        let bench = Bench::for_snapex();
        bench.change_default(|endpoint| endpoint.provider = Some("ironixpay".into()));
        let body = snapex::body("evt_1");
        bench.capture([snapex::signed("/hook", "evt_1", &body, secret, snapex::now())]);
        let mut window = bench.window();
        window.click(&format!("Use SnapEX Pay for {path}"));
        window.wait_gone("Not signed");
        let config = bench.engine.config();
        assert_eq!(config.route("/hook").provider.as_deref(), Some("snapex"));
        assert_eq!(config.default_endpoint().provider.as_deref(), Some(default_provider));
    }
}

#[test]
fn the_pane_says_what_became_of_each_request() {
    let bench = Bench::for_snapex();
    bench.change_default(|endpoint| {
        endpoint.forward =
            Some(Forward { to: closed_url(), resign: false, all: false, secret: None });
    });
    let live = snapex::body("evt_2").replace(r#""test""#, r#""live""#);
    let forged = snapex::signed("/hook", "evt_2", &live, OTHER_SECRET, snapex::now());
    bench.capture([snapex::event("evt_1"), forged, post("/hook", &[], "{}")]);
    let mut window = bench.window();
    window.select(1);
    window.wait_for("Your app gave no reply. The event is still owed to it.");
    window.select(2);
    window.wait_for("unless that secret is the wrong one");
    window.select(3);
    for text in ["Refused with 401", "so it was not forwarded", "Not signed", "No event id"] {
        window.wait_for(text);
    }
    window.wait_for_row(3, "Unsigned, No signature");
}

#[test]
fn about_opens_the_log() {
    let bench = Bench::default();
    let mut window = bench.window();
    window.command("About");
    window.find("Open the log").click();
    window.wait_until("the log's URL", |window| {
        window.output().platform_output.commands.iter().any(|command| {
            matches!(command, egui::OutputCommand::OpenUrl(open) if open.url.ends_with("/log.txt"))
        })
    });
}

/// It answers 500 this many times, and then 200.
fn failing(times: usize) -> App {
    let count = AtomicUsize::new(0);
    App::new(move |_| match count.fetch_add(1, Ordering::SeqCst) {
        before if before < times => Answer::Text(500, "no database".into()),
        _ => Answer::Text(200, "thanks".into()),
    })
}

#[test]
fn the_deliveries_tab_tells_the_forward_the_retry_and_the_resend_in_order() {
    let (app, bench) = (failing(2), Bench::for_snapex());
    bench.add_target("Shop", &app.url, None);
    bench.forward_to("Shop");
    bench.capture([snapex::event("evt_1"), snapex::event("evt_1")]);
    let mut window = bench.window();
    window.select(1);
    window.click("Deliveries (2)");
    window.wait_for("The event is still owed to it.");
    window.wait_for("no database");

    window.click("Resend to Shop");
    window.wait_for("Delivered: your app accepted the resend a3.");
    window.wait_for("thanks");
    window.find("Deliveries (3)");
    assert!(!window.sees("retries in about") && !window.sees("refused a valid event"));
    let rows = ["Capture #1", "Attempt a1", "Capture #2", "Attempt a2", "Attempt a3"];
    assert!(rows.map(|row| window.find(row).rect().top()).is_sorted());

    window.click("Capture #1");
    window.wait_for("The sender was answered 500");
    window.click("Open #2");
    window.wait_for("#2 · ");
    window.wait_for("Delivered: your app accepted the resend a3.");
    window.click("Compare with another row");
    window.click("Compare with a2");
    window.click("Reply (3)");
    window.wait_for("+ 200");
}

#[test]
fn a_forgery_that_the_app_accepts_does_not_deliver_the_real_event() {
    let (app, bench) = (failing(1), Bench::for_snapex());
    bench.forward_to(&app.url);
    bench.capture([snapex::event("evt_1"), snapex::forged("evt_1")]);
    let mut window = bench.window();
    window.select(1);
    window.press(Modifiers::COMMAND, Key::Num4);
    window.wait_for("The event is still owed to it.");
    assert!(window.sees("retries in about") && !window.sees("Delivered:"));
}

#[test]
fn a_retry_is_not_foretold_once_it_has_come_or_is_overdue() {
    let bench = Bench::for_snapex();
    bench.change_default(|endpoint| endpoint.reply.fail_first = 1);
    let mut window = bench.window();
    window.receive(&snapex::event("evt_1"));
    window.select(1);
    window.wait_for("SnapEX retries in about 10 s");
    window.receive(&snapex::event("evt_1"));
    window.select(2);
    window.select(1);
    window.find("Deliveries (2)");
    assert!(!window.sees("retries in about"));

    let then = jiff::Timestamp::now() - jiff::SignedDuration::from_mins(3);
    let old = snapex::signed("/hook", "evt_2", &snapex::body("evt_2"), SECRET, then.as_second());
    let (request, config) =
        (hookloupe::model::Request::from_bytes(old.head, old.body), bench.engine.config());
    let reading =
        config.input_at(config.default_endpoint(), &request, None, Some(then)).read(&request);
    let mut capture = hookloupe::store::NewCapture::new(request, then, reading, Marks::empty());
    capture.reply = Some(hookloupe::model::Reply::empty(500));

    bench.store().add(capture).wait().unwrap();
    window.select(3);
    window.wait_for("SnapEX was due to retry after 10 s, and no retry has come.");
    assert!(!window.sees("retries in about"));
}

#[test]
fn a_refused_valid_event_offers_the_digest_box_for_what_the_app_was_sent() {
    let (app, bench) = (App::new(|_| Answer::Status(401)), Bench::for_snapex());
    bench.add_target("Shop", &app.url, Some(OTHER_SECRET));
    bench.change_default(|endpoint| {
        endpoint.forward = Some(Forward { to: "Shop".into(), resign: true, ..Forward::default() })
    });
    bench.capture([snapex::signed(
        "/hook",
        "evt_1",
        &snapex::body("evt_1"),
        SECRET,
        snapex::now() - 90,
    )]);
    let mut window = bench.window();
    window.select(1);
    window.wait_for("Your app refused a valid event");
    window.click("See why");
    window.wait_for("computed for a1");
    // A resend has a new time, and the target's secret.
    window.click("Resend to Shop");
    window.wait_for("computed for a2");
    let time = app.received()[1].header("webhook-timestamp").unwrap();
    window.fill("Your code's digest", &snapex::digest(OTHER_SECRET, &time, b""));
    window.wait_for("Your code hashes an empty body");
    assert!(!window.sees("secret of"));
}

#[test]
fn the_tabs_stay_in_place_from_row_to_row() {
    let bench = Bench::for_snapex();
    bench.forward_to(&closed_url());
    let long = format!("/{}?a=1", "long/".repeat(40));
    let junk = crate::support::Message { head: b"\x01 junk\r\n\r\n".into(), body: vec![] };
    bench.capture([
        snapex::live("evt_1"),
        snapex::live("evt_1"),
        snapex::forged("evt_2"),
        post(&long, &[], "{}"),
        junk,
    ]);
    bench.engine.history().set_note(CaptureId(2), "A note").unwrap();
    for size in [[1440.0, 860.0], [1000.0, 640.0]] {
        let mut window = bench.window_from(builder().with_size(size), ANY_PORT);
        let places = [1, 2, 3, 4, 5].map(|id| {
            window.select(id);
            window.settle();
            window.get_by_role_and_label(egui::Role::Tab, "Timeline").rect()
        });
        assert_eq!(places, [places[0]; 5]);
    }
}

#[test]
fn a_small_window_keeps_the_signatures_headers_and_ten_lines_of_body_in_view() {
    let bench = Bench::for_snapex();
    // Chinese in sight would bring the notice of a missing font, which takes room.
    let body = snapex::body("evt_1").replace("订单", "");
    let mut request = snapex::signed("/hook", "evt_1", &body, SECRET, snapex::now());
    let proxied: String = (0..15).map(|hop| format!("\r\nX-Hop-{hop}: 1")).collect();
    request.head =
        String::from_utf8(request.head).unwrap().replacen("\r\n", &(proxied + "\r\n"), 1).into();
    bench.capture([request]);
    let mut window = bench.window_from(builder().with_size([1000.0, 640.0]), ANY_PORT);
    window.select(1);
    let body = window.find("Body text").rect();
    assert!(body.height() >= 190.0 && body.bottom() < 640.0, "{body}");
    for name in ["Webhook-Id", "Webhook-Timestamp", "Webhook-Signature"] {
        assert!(window.find(name).rect().bottom() < body.top());
    }
    assert!(!window.sees("X-Hop-14"));
    window.get_by_label_contains("Show all ").click();
    window.wait_for("X-Hop-14");
}

#[test]
fn the_resend_button_has_a_menu_of_the_other_ways() {
    let (app, bench) = (App::accepting(), Bench::for_snapex());
    bench.forward_to(&app.url);
    bench.capture([snapex::event("evt_1")]);
    let mut window = bench.window();
    window.select(1);
    window.click("Other ways to resend");
    window.wait_for("Copy as cURL");
    assert_eq!(app.received().len(), 1);
}

#[test]
fn the_first_events_card_says_when_it_is_reissued() {
    let bench = Bench::for_snapex();
    bench.capture([snapex::event("evt_1")]);
    let mut window = bench.window();
    window.select(1);
    window.wait_for("First delivery");
    let again = snapex::body("evt_2").replace("inv-evt_2", "inv-evt_1");
    window.receive(&snapex::signed("/hook", "evt_2", &again, SECRET, snapex::now()));
    window.row(2);
    window.select(1);
    window.wait_for("It came again as #2, under a new event id");
    window.click("Go to #2");
    window.wait_for("Reissue of #1");
}
