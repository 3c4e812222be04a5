//! `timeline`.

use hookloupe::model::{Marks, Reply, Request};
use hookloupe::store::{NewCapture, Store};
use serde_json::{Value, json};

use crate::support::snapex::{body, event, now, signed};
use crate::support::*;

fn column(home: &Home, id: i64, list: &str, field: &str) -> Value {
    let records = home.json(&format!("timeline {id}")).into_iter();
    records.filter(|record| record["list"] == list).map(|record| record[field].clone()).collect()
}

/// Deliveries of one event, each with its second, the secret that signed it and our reply.
/// They are stored directly, since the schedule takes over twenty minutes.
fn delivered(deliveries: &[(i64, &str, u16)]) -> Home {
    let home = Home::for_snapex();
    let options =
        hookloupe::engine::OpenOptions { data_dir: Some(home.data()), ..Default::default() };
    let store = Store::open(&options.folders().unwrap().history()).unwrap();
    let config = options.config().unwrap();
    for &(second, secret, status) in deliveries {
        let time = jiff::Timestamp::from_second(1_700_000_000 + second).unwrap();
        let sent = signed("/hook", "evt_1", &body("evt_1"), secret, time.as_second());
        let request = Request::from_bytes(sent.head, sent.body);
        let reading = config
            .input_at(config.route(request.target()), &request, None, Some(time))
            .read(&request);
        let mut capture = NewCapture::new(request, time, reading, Marks::empty());
        capture.reply = Some(Reply::empty(status));
        store.add(capture).wait().unwrap();
    }
    home
}

#[test]
fn deliveries_are_placed_on_the_schedule_and_a_forgery_takes_no_place() {
    let home = delivered(&[
        (0, SECRET, 500),
        (11, SECRET, 500),
        (20, OTHER_SECRET, 200),
        (71, SECRET, 503),
        (100, SECRET, 500),
        (2_000, SECRET, 500),
        (2_100, SECRET, 200),
        (2_200, SECRET, 200),
    ]);
    let timings = [
        "first",
        "on-schedule",
        "unproven",
        "on-schedule",
        "early",
        "late",
        "after-giving-up",
        "after-success",
    ];
    assert_eq!(column(&home, 4, "deliveries", "timing"), json!(timings));
    let planned = json!([null, 10_000, null, 60_000, 300_000, 900_000, null, null]);
    assert_eq!(column(&home, 4, "deliveries", "planned_ms"), planned);
    assert_eq!(column(&home, 1, "deliveries", "gap_ms")[3], 60_000);
    assert_has(&home.ok("timeline 1"), "29 s later, before the planned 5 min");
}

#[test]
fn the_last_failure_says_what_the_provider_does_next() {
    let home = delivered(&[(0, SECRET, 500), (10, SECRET, 500), (12, OTHER_SECRET, 200)]);
    assert_has(&home.ok("timeline 1"), "was due to retry after 1 min");
    assert!(
        !delivered(&[(0, SECRET, 500), (10, SECRET, 200)]).ok("timeline 1").contains("retry after")
    );
}

#[test]
fn an_event_that_arrives_after_a_newer_one_about_its_object_is_flagged() {
    let home = Home::for_snapex();
    let about_one = |id: &str, time: &str| {
        let body = body(id)
            .replace(&format!("inv-{id}"), "счёт-1")
            .replace("03:04:05", time)
            .replace("invoice.paid", "invoice.extra_payment");
        signed("/hook", id, &body, SECRET, now())
    };
    home.capture([about_one("evt_b", "03:04:09"), event("evt_x"), about_one("evt_a", "03:04:01")]);
    assert_eq!(column(&home, 1, "events", "id"), json!([1, 3]));
    assert_eq!(column(&home, 1, "events", "flags"), json!([[], ["out-of-order"]]));
    assert_eq!(column(&home, 1, "deliveries", "delivered"), json!([true]));
    assert_has(&home.ok("timeline 3"), "Events about счёт-1");
}

#[test]
fn a_request_with_no_event_stands_alone_and_a_long_list_is_cut_aloud() {
    let home = Home::for_snapex();
    home.capture([post("/health", &[], "")].into_iter().chain(vec![event("evt_1"); 201]));
    assert_eq!(column(&home, 1, "deliveries", "id"), json!([1]));
    assert_has(&home.run("timeline 2").ends_with(0).stderr, "newest 200");
    assert_eq!(column(&home, 2, "deliveries", "timing")[0], "unknown");
    assert_has(&home.refused("timeline 999"), "no capture #999");
}
