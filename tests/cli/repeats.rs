//! Repeats that no signed id tells, and events that are issued twice.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};

use crate::support::snapex::{now, signed};
use crate::support::*;

fn paystack(secret: &str, id: u32, amount: u32) -> Message {
    let body = format!(
        r#"{{"event":"charge.success","data":{{"id":{id},"reference":"Заказ-{id}","amount":{amount}}}}}"#
    );
    let mac = Hmac::<sha2::Sha512>::new_from_slice(secret.as_bytes()).unwrap();
    let digest = hex::encode(mac.chain_update(&body).finalize().into_bytes());
    post("/hook", &[("X-Paystack-Signature", &digest)], body)
}

fn sha256_hmac(secret: &str, text: &str) -> String {
    let mac = Hmac::<sha2::Sha256>::new_from_slice(secret.as_bytes()).unwrap();
    hex::encode(mac.chain_update(text).finalize().into_bytes())
}

fn github(secret: &str, delivery: &str, kind: &str, body: &str) -> Message {
    let signature = format!("sha256={}", sha256_hmac(secret, body));
    let headers = [
        ("X-Hub-Signature-256", &*signature),
        ("X-GitHub-Delivery", delivery),
        ("X-GitHub-Event", kind),
    ];
    post("/hook", &headers, body)
}

fn invoice(secret: &str, id: &str, kind: &str, invoice: &str) -> Message {
    let body =
        format!(r#"{{"id":"{id}","type":"invoice.{kind}","data":{{"invoice_id":"{invoice}"}}}}"#);
    signed("/hook", id, &body, secret, now())
}

fn home_for(provider: &str) -> Home {
    let home = Home::default();
    home.ok(&format!("endpoint set default --provider {provider} --secret-env SECRET"));
    home
}

#[test]
fn an_event_with_no_id_is_failed_first_caught_up_once_and_has_a_timeline() {
    let (home, app) = (home_for("paystack"), App::accepting());
    let [one, other] = [1, 2].map(|id| paystack(SECRET, id, 500));
    let receiver = home.listen(&format!("--fail-first 1 --forward {}", closed_url()));
    let statuses =
        [&one, &one, &one, &other, &other].map(|request| receiver.send(request).status());
    assert_eq!(statuses, [500, 502, 502, 500, 502]);
    assert_eq!(home.column("", "duplicate_of"), json!([null, 1, 1, null, 4]));
    let timeline = home.json("timeline 2").into_iter().filter(|row| row["list"] == "deliveries");
    assert_eq!(Value::from_iter(timeline.map(|row| row["id"].clone())), json!([1, 2, 3]));
    home.ok(&format!("catch-up --to {}", app.url));
    assert_eq!(
        Vec::from_iter(app.received().iter().map(|got| got.json()["data"]["id"].clone())),
        [1, 2]
    );
}

#[test]
fn new_ids_keep_a_batchs_repeats_repeats() {
    let home = home_for("paystack");
    let receiver = home.listen("");
    for id in [1, 1, 2] {
        receiver.send(&paystack(SECRET, id, 500));
    }
    home.ok(&format!("replay 1 2 3 --new-id --yes --to http://127.0.0.1:{}", receiver.port));
    assert_eq!(home.column("", "duplicate_of"), json!([null, 1, null, null, 4, null]));
    assert_eq!(home.ok("list is:reissued --count"), "0\n");
}

#[test]
fn a_replay_under_another_unsigned_id_is_a_repeat_also_after_a_restart_or_a_deletion() {
    let home = home_for("github");
    home.capture([github(SECRET, "a", "push", "{}"), github(SECRET, "b", "push", "{}")]);
    home.capture([
        github(SECRET, "c", "push", "{}"),
        github(SECRET, "d", "create", "{}"),
        github(SECRET, "e", "push", "[]"),
        github(SECRET, "e", "push", "[1]"),
    ]);
    assert_eq!(
        home.column("", "duplicate"),
        json!([null, "identical", "identical", null, null, "conflict"])
    );
    assert_eq!(home.column("is:duplicate", "duplicate_of"), json!([1, 1, 5]));
    home.ok("delete 1 --yes");
    home.capture([github(SECRET, "f", "push", "{}")]);
    assert_eq!(home.column("is:identical", "duplicate_of"), json!([2, 2]));
}

#[test]
fn a_forgery_neither_makes_a_real_event_a_repeat_nor_merges_two() {
    let home = home_for("github");
    home.capture([
        github(SECRET, "a", "push", "[1]"),
        // It ties the body of the next event to the id of the first.
        github(OTHER_SECRET, "a", "push", "[2]"),
        github(SECRET, "b", "push", "[2]"),
    ]);
    assert_eq!(home.column("is:valid", "duplicate"), json!([null, null]));

    let home = home_for("paystack");
    home.capture([
        paystack(OTHER_SECRET, 1, 500),
        paystack(OTHER_SECRET, 1, 9),
        paystack(SECRET, 1, 500),
    ]);
    assert_eq!(home.ok("list is:valid is:repeat --count"), "0\n");
}

#[test]
fn a_later_secret_sorts_out_what_was_merged_without_one() {
    let home = Home::default();
    home.capture([
        github(OTHER_SECRET, "a", "push", "[2]"),
        github(SECRET, "a", "push", "[1]"),
        github(SECRET, "b", "push", "[2]"),
    ]);
    assert_eq!(home.column("", "duplicate_of"), json!([null, 1, 1]));
    home.ok("endpoint set default --secret-env SECRET");
    assert_eq!(home.column("", "duplicate_of"), json!([null, null, null]));
}

#[test]
fn a_users_provider_with_no_id_has_repeats_and_unsigned_requests_have_none() {
    let home = Home::default();
    home.file("data/providers/acme.toml", "name = 'Acme'\n[scheme]\nsigned = '{timestamp}.{body}'\nsignature = 'header:X-Acme'\ntimestamp = 'header:X-Time'\n");
    home.ok("endpoint set default --provider acme --secret-env SECRET");
    let acme = |time: i64, body: &str| {
        let digest = sha256_hmac(SECRET, &format!("{time}.{body}"));
        post("/", &[("X-Acme", &digest), ("X-Time", &time.to_string())], body)
    };
    let time = now();
    home.capture([
        acme(time, "已付款"),
        acme(time, "已付款"),
        acme(time + 1, "已付款"),
        acme(time, "已退款"),
    ]);
    assert_eq!(home.column("", "duplicate"), json!([null, "identical", "retry", null]));

    // Mollie sends these same bytes for a payment and later for its refund.
    let home = home_for("mollie");
    home.capture([post("/", &[], "id=tr_1"), post("/", &[], "id=tr_1")]);
    assert_eq!(home.column("", "duplicate"), json!([null, null]));
}

#[test]
fn an_invoice_paid_under_a_second_event_id_is_reissued() {
    let home = Home::for_snapex();
    home.capture([
        invoice(OTHER_SECRET, "forged", "paid", "inv_1"),
        invoice(SECRET, "evt_1", "paid", "inv_1"),
        invoice(SECRET, "evt_1", "paid", "inv_1"),
        invoice(SECRET, "evt_2", "paid", "inv_2"),
        invoice(SECRET, "evt_3", "extra_payment", "inv_1"),
        invoice(SECRET, "evt_4", "extra_payment", "inv_1"),
    ]);
    assert_eq!(home.ok("list is:reissued --count"), "0\n");
    home.capture([
        invoice(SECRET, "evt_5", "paid", "inv_1"),
        invoice(SECRET, "evt_6", "paid", "inv_1"),
    ]);
    assert_eq!(home.column("is:reissued", "reissue_of"), json!([2, 2]));
    assert_eq!(home.column("is:repeat", "id"), json!([3, 7, 8]));
    assert_has(&home.ok("timeline 7"), "reissued (first as #2)");

    home.ok("delete 2 3 --yes");
    assert_eq!(home.column("is:reissued", "reissue_of"), json!([7]));
}

#[test]
fn btcpays_retry_has_a_new_delivery_id_and_is_the_same_event() {
    let (home, app) = (Home::default(), App::new(|_| Answer::Status(500)));
    let line = format!(
        "send {} --provider btcpay --sample InvoiceSettled --secret-env SECRET --retry --speed 100000",
        app.url
    );
    home.run(&line).ends_with(1);
    let [first, second] = [0, 1].map(|at| app.received()[at].json());
    assert_eq!(first["originalDeliveryId"], second["originalDeliveryId"]);
    assert_ne!(first["deliveryId"], second["deliveryId"]);
    assert_eq!([&first["isRedelivery"], &second["isRedelivery"]], [false, true]);
}

/// An app that is up while the flag is set.
fn recovering_app() -> (App, Arc<AtomicBool>) {
    let is_up = Arc::new(AtomicBool::new(true));
    let seen = is_up.clone();
    (App::new(move |_| Answer::Status(if seen.load(Ordering::SeqCst) { 200 } else { 503 })), is_up)
}

#[test]
fn alike_events_under_two_ids_are_flagged_and_both_reach_the_app() {
    let (home, (app, is_up)) = (home_for("github"), recovering_app());
    let receiver = home.listen(&format!("--forward {}", app.url));
    let label = |id| github(SECRET, id, "label", r#"{"action":"created"}"#);
    receiver.send(&label("a"));
    is_up.store(false, Ordering::SeqCst);
    for id in ["a", "b", "c"] {
        receiver.send(&label(id));
    }
    assert_eq!(home.column("", "duplicate_of"), json!([null, 1, 1, 1]));
    assert_eq!(home.column("is:undelivered", "event_id"), json!(["b", "c"]));
    is_up.store(true, Ordering::SeqCst);
    home.ok(&format!("catch-up --to {}", app.url));
    assert_eq!(app.received().len(), 6);
}

#[test]
fn a_bare_notice_with_no_id_is_owed_again_and_caught_up_once() {
    let (home, (app, is_up)) = (Home::default(), recovering_app());
    home.file(
        "data/providers/acme.toml",
        "name = 'Acme'\n[scheme]\nsigned = '{body}'\nsignature = 'header:X-Acme'\n",
    );
    home.ok(&format!(
        "endpoint set default --provider acme --secret-env SECRET --forward {}",
        app.url
    ));
    let notice = post("/", &[("X-Acme", &sha256_hmac(SECRET, "payment=7"))], "payment=7");
    let receiver = home.listen("");
    for is_app_up in [true, false, false] {
        is_up.store(is_app_up, Ordering::SeqCst);
        receiver.send(&notice);
    }
    assert_eq!(home.column("is:undelivered", "id"), json!([2, 3]));
    is_up.store(true, Ordering::SeqCst);
    home.ok("catch-up");
    assert_eq!((app.received().len(), home.column("is:undelivered", "id")), (4, json!([])));
}

#[test]
fn a_prune_keeps_the_first_while_its_reissue_is_owed() {
    let (app, is_up) = recovering_app();
    let home = Home::forwarding_to(&app.url);
    let receiver = home.listen("");
    receiver.send(&invoice(SECRET, "evt_1", "paid", "inv_1"));
    receiver.send(&invoice(SECRET, "evt_2", "paid", "inv_2"));
    is_up.store(false, Ordering::SeqCst);
    receiver.send(&invoice(SECRET, "evt_3", "paid", "inv_1"));
    home.ok("delete --prune 1B --yes");
    assert_eq!(home.column("", "reissue_of"), json!([null, 1]));
}

#[test]
fn an_audit_keeps_the_users_order_and_advises_on_an_unsigned_id() {
    let home = Home::default();
    let count = home.file("count", "0");
    let seen = Mutex::new(HashSet::new());
    // It goes by the delivery's header alone.
    let app = App::new(move |request| {
        let mut seen = seen.lock().unwrap();
        seen.insert(request.header("x-razorpay-event-id"));
        std::fs::write(&count, seen.len().to_string()).unwrap();
        Answer::Status(200)
    });
    let audit =
        |options: &str| format!("audit {} --secret-env SECRET --provider {options}", app.url);
    let print = if cfg!(windows) { "type" } else { "cat" };
    let check = format!("razorpay --check ignores-unsigned-id --count-command '{print} count'");
    let found = home.json(&audit(&check));
    assert_has(&found[0].to_string(), "this is advice");

    home.file("body", r#"{"update_type":"invoice_paid","payload":{"invoice_id":777}}"#);
    home.ok(&audit("cryptobot --check accepts-valid --body body"));
    assert_eq!(app.received().pop().unwrap().json()["payload"]["invoice_id"], 777);
}
