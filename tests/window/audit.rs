//! "Audit handler…".

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hookloupe::model::{CaptureId, Endpoint};
use hookloupe::ui::audit::AuditDialog;

use crate::bench::{Bench, keys};
use crate::harness::Drive;
use crate::support::{Answer, App, SECRET, assert_has, snapex};

#[test]
fn a_failed_check_shows_its_fix_and_runs_again_alone() {
    let is_mended = Arc::new(AtomicBool::new(false));
    let mended = is_mended.clone();
    let app = App::new(move |request| {
        let is_excused =
            request.header("webhook-signature").is_none() && !mended.load(Ordering::SeqCst);
        Answer::Status(if is_excused || snapex::accepts(SECRET, request) { 200 } else { 400 })
    });
    let bench = Bench::for_snapex();
    bench.add_target("Shop", &app.url, None);
    let mut window = bench.dialog(AuditDialog::new(None));
    window.wait_for("This sends 20 requests");
    assert!(app.received().is_empty());
    window.click("Run");
    window.wait_for("1 failed, 3 undetermined, 13 passed");
    window.wait_for("and so accepted a request with no signature");
    window.wait_for("Fix: Answer 400 or 401");
    assert_eq!(app.received().len(), 20);

    let file = bench.folder().join("report.xml");
    window.choose("Save report…", "JUnit");
    window.fill(&hookloupe::t!("body-save-path"), file.to_str().unwrap());
    window.click(&hookloupe::t!("body-save-now"));
    window.settle();
    assert_has(&std::fs::read_to_string(file).unwrap(), r#"failures="1""#);

    is_mended.store(true, Ordering::SeqCst);
    window.click("Run this check again");
    window.wait_for("3 undetermined, 14 passed");
    assert_eq!(app.received().len(), 22);
}

#[test]
fn a_scenario_carries_the_users_order() {
    let (bench, app) = (Bench::for_snapex(), App::verifying(SECRET));
    bench.add_target("Shop", &app.url, None);
    let mut window = bench.dialog(AuditDialog::new(None));
    window.click("Scenario");
    window.choose("Which scenario", "SnapEX: Partly paid");
    window.fill("Your order id", "A-1842");
    window.wait_for("This sends 4 correct events");
    window.click("Run");
    window.wait_for("1 undetermined, 4 passed");
    assert!(app.received().iter().all(|request| request.json()["data"]["external_id"] == "A-1842"));
}

#[test]
fn a_live_capture_is_pointed_out_and_a_hung_audit_stops() {
    let (bench, app) = (Bench::for_snapex(), App::new(|_| Answer::Hang));
    let body = snapex::body("evt_1").replace("\"test\"", "\"live\"");
    bench.capture([snapex::signed("/in", "evt_1", &body, SECRET, snapex::now())]);
    bench.add_target("Shop", &app.url, None);
    let mut window = bench.dialog(AuditDialog::new(Some(CaptureId(1))));
    window.click("Run with a live event");
    window.wait_until("the first request", |_| !app.received().is_empty());
    window.click("Stop");
    window.wait_for("17 skipped");
}

#[test]
fn each_endpoint_keeps_its_form_and_its_last_report_through_a_restart() {
    let (bench, app) = (Bench::for_snapex(), App::verifying(SECRET));
    bench.forward_to(&app.url);
    let (name, path, provider) = ("cards".into(), "/cards".into(), Some("stripe".into()));
    let cards = Endpoint { name, path, provider, keys: keys("whsec_cards"), ..Endpoint::default() };
    bench.engine.save_endpoint(None, cards).unwrap();
    let mut window = bench.dialog(AuditDialog::new(None));
    window.fill("Count command", "echo none");
    window.fill("Wait up to", "50ms");
    window.click("Orders, fields and headers");
    window.fill("Set headers", "X-Shop: 7\nAuthorization: Bearer t0ken");
    window.wait_for("This sends 30 requests");
    window.click("Run");
    window.wait_for("3 undetermined, 14 passed");
    assert!(app.received().iter().all(|request| request.header("x-shop").is_some()));
    drop(window);
    let saved = std::fs::read_to_string(bench.folder().join("audits.json")).unwrap();
    assert!(saved.contains("X-Shop") && !saved.contains("t0ken") && !saved.contains(SECRET));

    let mut window = bench.dialog(AuditDialog::new(None));
    assert_eq!(window.find("Count command").value().unwrap(), "echo none");
    window.choose("Endpoint", "cards");
    window.wait_gone("Last report");
    assert_eq!(window.find("Count command").value().unwrap(), "");
    window.choose("Endpoint", "default");
    window.click("Last report");
    window.wait_for("printed no whole number");
    assert!(!window.sees("processes-once"));
}

#[test]
fn a_remembered_report_holds_nothing_of_its_capture() {
    let (bench, app) = (Bench::for_snapex(), App::verifying(SECRET));
    bench.capture([snapex::event("evt_1")]);
    bench.forward_to(&app.url);
    let mut window = bench.dialog(AuditDialog::new(Some(CaptureId(1))));
    window.wait_for("This sends");
    window.click("Run");
    window.wait_for("14 passed");
    drop(window);
    let saved = std::fs::read_to_string(bench.folder().join("audits.json")).unwrap();
    assert!(saved.contains("accepts-valid") && !saved.contains("inv-evt_1"));
}
