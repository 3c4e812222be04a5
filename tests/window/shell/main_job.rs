//! From an empty folder to a resent request.

use egui::{Key, Modifiers};
use hookloupe::model::CaptureId;

use crate::bench::{Bench, Inspect};
use crate::harness::Drive;
use crate::support::{App, OTHER_SECRET, SECRET, snapex};

#[test]
fn a_capture_is_verified_flagged_edited_and_resent_under_the_targets_secret() {
    let (bench, staging) = (Bench::for_snapex(), App::verifying(OTHER_SECRET));
    let mut window = bench.window();
    let body = snapex::body("evt_1");
    let first = snapex::signed("/hook", "evt_1", &body, SECRET, snapex::now() - 10);
    assert_eq!(window.receive(&first).status(), 200);
    for verdict in ["Signature valid", "Timestamp fresh", "First delivery"] {
        window.wait_for(verdict);
    }

    window.receive(&snapex::event("evt_1"));
    window.select(2);
    window.wait_for("Retry of #1");
    window.wait_for_row(1, "First of 2");

    window.click("Add target…");
    window.fill("Name", "Staging");
    window.fill("URL", &staging.url);
    window.fill("Secret", OTHER_SECRET);
    window.click("Save");
    window.wait_gone("Add a target");

    window.click("Edit and resend");
    let indented = window.find("Body to send").value().unwrap();
    window.fill("Body to send", &indented.replace("10.50", "19.99"));
    window.settle();
    window.click("Send");
    window.wait_for("would count this as delivered");

    let [sent] = &staging.received()[..] else { panic!("not exactly one request") };
    assert!(snapex::accepts(OTHER_SECRET, sent) && !snapex::accepts(SECRET, sent));
    assert_eq!(sent.text(), body.replace("10.50", "19.99"));
    assert_eq!(bench.engine.history().capture(CaptureId(2)).unwrap().request.body(), &body);

    window.select(1);
    window.press(Modifiers::COMMAND, Key::R);
    window.wait_for("Sent #1 to Staging: 200 OK");
    assert_eq!(staging.received()[1].text(), body);
}

#[test]
fn the_empty_window_leads_to_a_valid_sample_through_the_socket() {
    let bench = Bench::default();
    let mut window = bench.window();
    window.wait_for("Waiting for a webhook");
    window.fill("Secret", &format!(" {SECRET}\n"));
    window.click("Send a signed sample");
    window.wait_for("Signature valid");

    let capture = bench.engine.history().capture(CaptureId(1)).unwrap();
    let sample = crate::support::Message {
        head: capture.request.head().to_vec(),
        body: capture.request.body().to_vec(),
    };
    assert!(snapex::accepts(SECRET, &sample));
    assert_eq!(capture.summary.reply_status, Some(200));
}

#[test]
fn a_secret_typed_in_the_empty_window_verifies_the_first_request_without_being_saved_first() {
    let bench = Bench::default();
    let mut window = bench.window();
    window.fill("Secret", SECRET);
    window.receive(&snapex::event("evt_1"));
    window.wait_for("Signature valid");
}
