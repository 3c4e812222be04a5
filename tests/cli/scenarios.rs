//! `audit --scenario` and `scenarios`.

use std::io::Write;

use itertools::Itertools;

use crate::audit::shop::{self, COUNT, Fault};
use crate::audit::{message, with_result};
use crate::support::{Answer, App, Home, assert_has};

#[test]
fn every_scenario_is_about_one_object_and_the_users_order() {
    let home = Home::default();
    let scenarios = home.json("scenarios");
    assert_eq!(scenarios.len(), 13);
    for scenario in scenarios {
        let (app, name) = (App::accepting(), scenario["name"].as_str().unwrap());
        let line = format!(
            "audit {} --scenario {name} --order 订单-7 --secret-env SECRET --json",
            app.url
        );
        assert_eq!(with_result(&home.run(&line).ends_with(0), "undetermined"), ["end-state"]);
        let events = app.received().iter().map(|request| request.json()).collect_vec();
        assert_eq!(events.len(), scenario["events"].as_array().unwrap().len());
        assert!(events.iter().all(|event| event.to_string().contains("\"订单-7\"")), "{name}");
        assert!(events.iter().map(|event| event["id"].to_string()).all_unique(), "{name}");
        let objects =
            events.iter().map(|event| [&event["data"]["id"], &event["data"]["invoice_id"]]);
        assert!(objects.into_iter().all_equal(), "{name}");
    }
}

#[test]
fn a_late_event_is_dated_before_the_one_that_overtook_it() {
    let (home, app) = (Home::for_snapex(), App::accepting());
    home.ok(&format!("audit {} --scenario awaiting-after-paid", app.url));
    let events = app.received().iter().map(|request| request.json()).collect_vec();
    let by_time = events.iter().sorted_by_key(|event| event["created_at"].to_string());
    assert_eq!(events[2]["type"], "invoice.awaiting");
    assert_eq!(
        by_time.map(|event| &event["data"]["status"]).collect_vec(),
        ["open", "awaiting", "paid"]
    );
}

#[test]
fn the_count_shows_an_order_released_on_the_wrong_event() {
    let home = Home::for_snapex();
    let app = shop::open(&home, Fault::ReleasesOnPartPayment);
    let play = |name| home.run(&format!("audit {} --scenario {name} {COUNT} --json", app.url));
    assert_eq!(with_result(&play("underpaid-then-paid").ends_with(0), "pass").len(), 5);
    let ran = play("partly-paid").ends_with(1);
    assert_eq!(with_result(&ran, "fail"), ["end-state"]);
    assert_has(&message(&ran, "end-state"), "The count had moved after invoice.partially_paid");
}

#[test]
fn a_shop_that_ships_on_every_resolved_session_fails() {
    for (reads_status, code, result) in [(false, 1, "fail"), (true, 0, "pass")] {
        let home = Home::default();
        let orders = home.file("orders", "");
        let app = App::new(move |request| {
            let event = request.json();
            let is_paid = matches!(event["data"]["status"].as_str(), Some("Paid" | "Overpaid"));
            if is_paid || (event["event_type"] == "session.resolved" && !reads_status) {
                let mut orders = std::fs::OpenOptions::new().append(true).open(&orders).unwrap();
                orders.write_all(b"order\n").unwrap();
            }
            Answer::Status(200)
        });
        let scenario = "--scenario ironixpay-underpaid-then-accepted --secret-env SECRET";
        let ran =
            home.run(&format!("audit {} {scenario} {COUNT} --count-wait 300ms --json", app.url));
        assert!(with_result(&ran.ends_with(code), result).contains(&"end-state".into()));
    }
}

#[test]
fn a_copied_file_can_be_changed() {
    let (home, app) = (Home::for_snapex(), App::accepting());
    let copy = home.ok("scenarios paid").replace("releases = true", "set = 'data.amount_usd=0.01'");
    home.file("data/scenarios/Cheap.TOML", format!("\u{feff}{}", copy.replace('\n', "\r\n")));
    home.ok(&format!("audit {} --scenario cheap --set data.invoice_id=INV-1", app.url));
    let last = app.received().pop().unwrap().json();
    assert_eq!([&last["data"]["amount_usd"], &last["data"]["invoice_id"]], ["0.01", "INV-1"]);

    home.file("broken.toml", copy.replace("title =", "titel ="));
    assert_has(
        &home.refused(&format!("audit {} --scenario broken.toml", app.url)),
        "broken.toml, line 2",
    );
    assert_has(
        &home.refused(&format!("audit {} --scenario paid --set data.nope=1", app.url)),
        "data.nope",
    );
    assert_eq!(app.received().len(), 3);
}
