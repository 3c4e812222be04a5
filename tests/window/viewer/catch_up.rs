//! The banners for what the app has not accepted.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use hookloupe::model::Endpoint;
use hookloupe::ui::theme::icon;

use super::bench_with;
use crate::bench::{ANY_PORT, Bench, Inspect, keys};
use crate::harness::{Drive, builder};
use crate::support::snapex::{event, forged, live, live_body, now, signed};
use crate::support::{Answer, App, SECRET, closed_url};

const OWED: &str = "Your app has not accepted";

#[test]
fn a_held_event_goes_to_the_app_that_the_user_names() {
    let app = App::verifying(SECRET);
    let bench = bench_with(&app, [event("evt_test"), live("evt_live")]);
    let mut window = bench.window();
    window.wait_for("Your app has not accepted 1 request");
    window.click("Catch up…");
    window.wait_for("choose the real app and not staging");
    window.choose("Target", "Shop");
    window.click("Catch up");
    window.wait_for("1 of 1 delivered");
    window.wait_gone(OWED);
    assert_eq!(
        Vec::from_iter(app.received().iter().map(|sent| sent.text())),
        [live_body("evt_live")]
    );
}

#[test]
fn what_the_app_refuses_stays_owed_until_it_is_dismissed() {
    let app = App::new(|_| Answer::Status(429));
    let bench = bench_with(&app, []);
    bench.forward_to("Shop");
    bench.capture([live("evt_1")]);
    let mut window = bench.window();
    window.click("Catch up to Shop");
    window.wait_for("1 × 429");
    window.click("Done");
    window.click("Dismiss…");
    window.wait_for("Dismiss 1 capture of the endpoint default?");
    window.click("Dismiss");
    window.wait_gone(OWED);
    assert_eq!(app.received().len(), 2);
}

#[test]
fn what_could_not_be_forwarded_is_sent_in_order_once_the_app_is_back() {
    let (bench, app) = (Bench::for_snapex(), App::verifying(SECRET));
    bench.add_target("Shop", &closed_url(), None);
    let mut window = bench.window();
    window.click("Settings of Any path");
    window.click("Forwarding");
    window.fill("Forward to", "Shop");
    window.click("Save");
    window.wait_for("1 endpoint forwards to Shop");
    for id in ["evt_1", "evt_2"] {
        assert_eq!(window.receive(&event(id)).status(), 502);
    }
    window.wait_for("Your app has not accepted 2 requests");

    window.click("Shop");
    window.fill("URL", &app.url);
    window.click("Save");
    window.wait_gone("Target Shop");
    window.command("Catch up");
    window.wait_for("2 of 2 delivered");
    let ids: Vec<_> = app.received().iter().map(|sent| sent.json()["id"].clone()).collect();
    assert_eq!(ids, ["evt_1", "evt_2"]);
}

#[test]
fn a_live_request_that_fails_is_told_of_and_is_not_owed() {
    let bench = Bench::for_snapex();
    bench.capture([forged("evt_1")]);
    let mut window = bench.window();
    window.wait_for("the secret is wrong");
    assert!(!window.sees(OWED));
    window.click("Dismiss…");
    window.click("Dismiss");
    window.wait_gone("the secret is wrong");
}

#[test]
fn dismissing_spares_what_arrives_while_it_asks() {
    let app = App::accepting();
    let bench = bench_with(&app, [live("evt_old")]);
    let mut window = bench.window();
    window.click("Dismiss…");
    window.wait_for("pruning may then delete it");
    window.receive(&live("evt_new"));
    window.wait_for("has not accepted 2 requests");
    window.click("Dismiss");
    window.wait_for("has not accepted 1 request");
    window.wait_for_row(2, "Not delivered");
    window.wait_until("the row's change", |window| !window.row(1).contains("Not delivered"));
}

/// Three endpoints with no secret owe a stranger's event each, and `shop` a verified one.
fn owing_everywhere(app: &App) -> Bench {
    let bench = bench_with(app, []);
    for (name, path) in [("a", "/a"), ("b", "/b"), ("c", "/c"), ("shop", "/pay")] {
        let endpoint = Endpoint {
            name: name.into(),
            path: path.into(),
            provider: Some("snapex".into()),
            keys: if name == "shop" { keys(SECRET) } else { Default::default() },
            ..Endpoint::default()
        };
        bench.engine.save_endpoint(None, endpoint).unwrap();
        bench.capture([signed(path, name, &live_body(name), SECRET, now())]);
    }
    bench
}

#[test]
fn strangers_do_not_push_a_verified_endpoints_banner_out() {
    let bench = owing_everywhere(&App::accepting());
    bench.capture([event("evt_test")]);
    let mut window = bench.window();
    window.wait_for("2 more endpoints have captures that your app has not accepted: b, c");
    let banners = Vec::from_iter(window.query_all_by_label_contains(OWED).map(|node| node.value()));
    assert_eq!(banners.len(), 2);
    assert!(banners[0].as_ref().unwrap().contains("shop (/pay)"), "{banners:?}");
    window.click("Show all");
    window.wait_until("the owed captures", |window| window.rows() == [4, 3, 2, 1]);
}

#[test]
fn the_editors_result_stays_in_sight_above_banners() {
    let app = App::accepting();
    let bench = owing_everywhere(&app);
    for height in [640.0, 500.0] {
        let mut window = bench.window_from(builder().with_size([1000.0, height]), ANY_PORT);
        let id = *window.rows().first().unwrap();
        window.select(id);
        window.press(Modifiers::COMMAND, Key::E);
        window.click("Send");
        window.click("Send live events");
        window.wait_for("would count this as delivered");
        window.rest();
        let result = window.get_by_label_contains("would count this as delivered").rect();
        let banner = window.query_all_by_label_contains(OWED).next().unwrap().rect();
        assert!(result.bottom() < banner.top(), "{result:?} is under {banner:?}");
    }
}

#[test]
fn the_catch_up_form_counts_events_and_does_not_offer_this_receiver() {
    let app = App::accepting();
    let bench = bench_with(&app, [live("evt_1"), live("evt_1"), live("evt_2")]);
    let mut window = bench.window();
    window.click("Catch up…");
    window.wait_for("3 captures are waiting");
    window.click("Target");
    window.find("Shop");
    assert!(!window.sees("This receiver"));
    window.click("Shop");
    window.wait_for("2 events will be sent");
    window.click("Catch up");
    window.wait_for("2 of 2 delivered");
}

#[test]
fn only_a_verified_capture_has_a_retry_forecast() {
    let app = App::new(|_| Answer::Status(500));
    let bench = bench_with(&app, []);
    bench.forward_to("Shop");
    bench.capture([event("evt_1"), signed("/hook", "evt_2", &live_body("evt_2"), "guess", now())]);
    let mut window = bench.window();
    window.select(1);
    window.wait_for("retries in about");
    window.select(2);
    window.click("Timeline");
    window.settle();
    assert!(!window.sees("retries in about"));
}

#[test]
fn once_one_copy_is_caught_up_the_other_is_not_owed_and_a_later_failure_still_shows() {
    let is_fixed = std::sync::Arc::new(parking_lot::Mutex::new(false));
    let app = App::new({
        let is_fixed = is_fixed.clone();
        move |_| match *is_fixed.lock() {
            true => Answer::Text(200, "credited".into()),
            false => Answer::Text(500, "no such sku".into()),
        }
    });
    let bench = bench_with(&app, []);
    bench.forward_to("Shop");
    bench.capture([event("evt_1"), event("evt_1")]);
    let mut window = bench.window();
    window.select(2);
    window.click("Deliveries (2)");
    for shown in ["retries in about", "no such sku"] {
        window.wait_for(shown);
    }
    window.wait_for_row(2, ", 500 ");
    window.wait_for_row(2, icon::PLUG);
    assert!(!window.sees("refused a valid event"));

    *is_fixed.lock() = true;
    window.click("Not delivered");
    window.wait_for("2 captures are not delivered");
    window.click("Send them");
    window.wait_for("1 of 1 delivered");
    window.wait_for("Copies of one event are sent once");
    window.click("Done");
    window.click("All");
    window.wait_for_row(1, ", 200 ");
    window.wait_until("no plug", |window| !window.row(2).contains(icon::PLUG));
    for id in [1, 2] {
        window.select(id);
        window.settle();
        window.wait_for("credited");
        assert!(!window.sees("retries in about") && !window.sees("no such sku"));
    }

    *is_fixed.lock() = false;
    window.select(1);
    window.press(Modifiers::COMMAND, Key::R);
    window.wait_for_row(1, ", 500 ");
    window.wait_for("500 Internal Server Error in");
    *is_fixed.lock() = true;
    window.press(Modifiers::COMMAND, Key::R);
    window.wait_gone("500 Internal Server Error in");
}

#[test]
fn the_command_catches_up_only_what_the_list_of_owed_events_shows() {
    let (app, bench) = (App::accepting(), Bench::for_snapex());
    bench.forward_to(&closed_url());
    bench.capture([event("evt_1"), event("evt_2")]);
    bench.forward_to(&app.url);
    let mut window = bench.window();
    window.fill("Filter", "is:undelivered id:evt_2 ");
    window.wait_for("1 capture is not delivered");
    window.command("Catch up");
    window.wait_for("1 of 1 delivered");
    assert_eq!(app.received()[0].json()["id"], "evt_2");
}

#[test]
fn f6_enters_the_deliveries_and_leaves_them() {
    let app = App::accepting();
    let bench = bench_with(&app, []);
    bench.forward_to("Shop");
    bench.capture([event("evt_1")]);
    let mut window = bench.window();
    window.select(1);
    window.press(Modifiers::COMMAND, Key::Num4);
    window.find("Attempt a1");
    for is_focused in [true, false] {
        window.press(Modifiers::NONE, Key::F6);
        window
            .wait_until("the focus", |window| window.find("Attempt a1").is_focused() == is_focused);
    }
}

#[test]
fn the_digest_box_stands_under_the_reply_that_refused() {
    let app = App::new(|_| Answer::Text(401, "who are you".into()));
    let bench = bench_with(&app, []);
    bench.forward_to("Shop");
    bench.capture([event("evt_1")]);
    let mut window = bench.window();
    window.select(1);
    window.click("See why");
    assert!(
        window.find("who are you").rect().bottom() < window.find("Your code's digest").rect().top()
    );
}
