//! Finding, marking and deleting captures.

use std::process::Stdio;

use serde_json::json;

use crate::support::snapex::{body, event, now, signed};
use crate::support::*;

fn filled() -> Home {
    let home = Home::for_snapex();
    let expired = body("evt_2").replace("paid", "expired").replace("Заказ", "100%_off");
    home.capture([
        event("evt_1"),
        signed("/other?q=1", "evt_2", &expired, SECRET, now() - 900),
        signed(
            "/hook",
            "evt_3",
            &body("evt_3").replace("\"test\"", "\"live\""),
            OTHER_SECRET,
            now(),
        ),
        event("evt_1"),
        post(
            "/form",
            &[("Content-Type", "application/x-www-form-urlencoded"), ("X-Trace", "Two Words")],
            "kind=a+b",
        ),
    ]);
    home
}

#[test]
fn each_filter_term_selects_its_captures() {
    let home = filled();
    for (filter, ids) in [
        ("is:valid", json!([1, 2, 4])),
        ("-is:valid", json!([3, 5])),
        ("is:valid -is:stale -is:duplicate", json!([1])),
        ("is:missing", json!([5])),
        ("IS:Live", json!([3])),
        ("type:*.expired", json!([2])),
        ("-type:invoice.*", json!([5])),
        ("id:evt_1", json!([1, 4])),
        ("path:/other", json!([2])),
        ("provider:snapex endpoint:default status:200 since:10m id:3", json!([3])),
        ("until:10m", json!([])),
        ("data.status=expired", json!([2])),
        ("data.rate=1.10 -data.environment=test", json!([3])),
        ("kind=\"a b\"", json!([5])),
        ("зАКАЗ", json!([1, 3, 4])),
        ("订单 -заказ", json!([2])),
        ("\"two words\"", json!([5])),
        ("type:%", json!([])),
        ("id:x'OR'1'='1", json!([])),
    ] {
        assert_eq!(home.column(filter, "id"), ids, "{filter}");
    }
    assert_eq!(home.ok("list is:valid -is:duplicate --count"), "2\n");
    assert_eq!(home.ok("list --count -is:valid path:/form"), "1\n");
    assert_eq!(
        home.json("list --limit 2").iter().map(|record| &record["id"]).collect::<Vec<_>>(),
        [4, 5]
    );
}

#[test]
fn a_mistake_in_a_filter_is_pointed_at() {
    let home = Home::default();
    assert_has(&home.refused("list '订单 is:vaild'"), "订单 is:vaild\n       ^^^^^^^^");
    assert_has(&home.refused("list --cuont"), "There is no option --cuont");
}

#[test]
fn pins_and_notes_are_kept_and_found() {
    let home = filled();
    home.ok("pin 2 3");
    home.ok("pin 3 --remove");
    home.ok("note 4 'Ask support'");
    assert_eq!(home.column("is:pinned", "id"), json!([2]));
    assert_eq!(home.column("support", "note"), json!(["Ask support"]));
    assert_has(&home.refused("pin 1 99"), "no capture #99");
    assert_eq!(home.column("is:pinned", "id"), json!([2]));
}

#[test]
fn deleting_asks_first_and_numbers_are_never_reused() {
    let home = filled();
    assert_has(&home.refused("delete --filter is:valid"), "3 captures");
    assert_has(&home.refused("delete 1 99"), "no capture #99");
    home.ok("delete --filter is:stale --yes");
    assert_eq!(home.column("", "id"), json!([1, 3, 4, 5]));
    home.ok("delete --all --yes");
    home.capture([event("evt_1")]);
    assert_eq!((home.column("", "id"), home.column("", "duplicate")), (json!([6]), json!([null])));
}

#[test]
fn wait_prints_the_next_match_or_fails() {
    let home = filled();
    home.run("wait is:valid --timeout 100ms").ends_with(1);
    assert_eq!(home.json("wait is:valid --after 1")[0]["id"], 2);

    let receiver = home.listen("");
    let mut waiting = home
        .command("wait id:evt_new --json --timeout 80s")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    eventually("wait ends", || {
        receiver.send(&event("evt_not_it"));
        receiver.send(&event("evt_new"));
        waiting.try_wait().unwrap()
    });
    let printed: serde_json::Value =
        serde_json::from_slice(&waiting.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(printed["event_id"], "evt_new");
}
