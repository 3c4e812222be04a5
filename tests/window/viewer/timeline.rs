use hmac::{Hmac, KeyInit, Mac};
use sha2::{Sha256, Sha512};

use crate::bench::{Bench, Inspect};
use crate::harness::Drive;
use crate::support::snapex::{body, event, now, signed};
use crate::support::{SECRET, post};

#[test]
fn deliveries_appear_against_the_schedule_as_they_come() {
    let bench = Bench::for_snapex();
    bench.change_default(|own| own.reply.fail_first = 2);
    let mut window = bench.window();
    window.receive(&event("evt_1"));
    window.select(1);
    window.click("Timeline");
    for shown in ["SnapEX tries up to 5 times", "Answered 500", "SnapEX retries in about 10 s"] {
        window.wait_for(shown);
    }
    window.receive(&event("evt_1"));
    window.wait_for("SnapEX retries in about 1 min");
    window.receive(&event("evt_1"));
    window.wait_for("3 deliveries of");
    window.select(3);
    window.wait_for("Answered 200");
    window.wait_gone("retries in about");
}

#[test]
fn a_late_event_is_flagged_among_its_objects_and_leads_to_its_capture() {
    let bench = Bench::for_snapex();
    let about_one = |id: &str, time: &str| {
        let body = body(id).replace(&format!("inv-{id}"), "订单-1").replace("03:04:05", time);
        signed("/hook", id, &body, SECRET, now())
    };
    bench.capture([
        about_one("evt_b", "03:04:09"),
        about_one("evt_a", "03:04:01"),
        post("/health", &[], ""),
    ]);
    let mut window = bench.window();
    window.select(1);
    window.click("Timeline");
    window.wait_for("An event arrived after a newer one.");
    window.click("Capture #2");
    window.wait_for("#2 · ");
    window.select(3);
    window.wait_for("No timeline");
}

#[test]
fn a_reissued_event_is_among_the_duplicates_and_leads_to_the_first() {
    let bench = Bench::for_snapex();
    let paid = |id: &str| {
        signed("/hook", id, &body(id).replace(&format!("inv-{id}"), "订单-1"), SECRET, now())
    };
    bench.capture([paid("evt_1"), event("evt_2"), paid("evt_3")]);
    let mut window = bench.window();
    window.select(3);
    window.wait_for_row(3, "Reissued");
    window.wait_for("Reissue of #1");
    window.find("Same event, new id").hover();
    window.wait_for("Second invoice.paid for 订单-1, under a new event id");
    assert!(!window.sees("seen before"));
    window.click("Go to #1");
    window.wait_for("#1 · ");
    window.click("Timeline");
    window.wait_for("will process it twice");
    window.click("Duplicates");
    window.wait_until("the view", |window| window.rows() == [3]);
}

#[test]
fn a_replay_under_another_unsigned_id_shows_both_ids_and_neither_as_seen() {
    let bench = Bench::for_snapex();
    bench.change_default(|endpoint| endpoint.provider = Some("github".into()));
    let digest = Hmac::<Sha256>::new_from_slice(SECRET.as_bytes()).unwrap().chain_update("{}");
    let signature = format!("sha256={}", hex::encode(digest.finalize().into_bytes()));
    bench.capture(["id-a", "id-b"].map(|id| {
        post("/hook", &[("X-GitHub-Delivery", id), ("X-Hub-Signature-256", &signature)], "{}")
    }));
    let mut window = bench.window();
    window.select(2);
    window.wait_for("Go to #1");
    assert!(!window.sees("seen before"));
    window.click("Timeline");
    window.wait_for("Under the id id-a");
    assert!(!window.sees("Under the id id-b"));
}

#[test]
fn a_long_schedule_is_shown_in_part() {
    let bench = Bench::for_snapex();
    bench.change_default(|endpoint| endpoint.provider = Some("paystack".into()));
    let body = r#"{"event":"charge.success","data":{"id":1,"reference":"r"}}"#;
    let digest = Hmac::<Sha512>::new_from_slice(SECRET.as_bytes()).unwrap().chain_update(body);
    let signature = hex::encode(digest.finalize().into_bytes());
    bench.capture([post("/hook", &[("X-Paystack-Signature", &signature)], body)]);
    let mut window = bench.window();
    window.select(1);
    window.click("Timeline");
    window.wait_for("All gaps: 3 min × 4, 1 h × 72.");
}
