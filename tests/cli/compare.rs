//! `compare`.

use std::io::Write;

use serde_json::json;

use crate::support::snapex::{body, event, now, signed};
use crate::support::*;

#[test]
fn two_captures_differ_by_header_field_and_byte() {
    let home = Home::for_snapex();
    let other = body("evt_1").replace("1.10", "1.1").replace("订单", "\\u001b退款");
    let time = now();
    home.capture([&body("evt_1"), &other].map(|body| signed("/hook", "evt_1", body, SECRET, time)));

    let found = &home.json("compare 1 '#2'")[0];
    assert_eq!(found["fields"][0], json!({"name": "data.rate", "old": "1.10", "new": "1.1"}));
    assert_eq!(found["fields"][1]["name"], "data.external_id");
    let headers = found["headers"].as_array().unwrap().iter().map(|change| &change["name"]);
    assert_eq!(Vec::from_iter(headers), ["Webhook-Signature", "Content-Length"]);
    let at = other.find("1.1").unwrap() + 2;
    assert_eq!(found["bytes"][0], json!({"old": [at, at + 2], "new": [at, at + 1]}));
    assert_eq!([&found["same_body"], &found["reply"]["same_body"]], [false, true]);

    assert_has(&home.ok("compare 1 2"), "  data.rate\n    - 1.10\n    + 1.1\n");
    assert_has(&home.ok("compare 1 2 --bytes"), &format!("at byte {at}\n    - |10|\n    + |1|"));
    assert_has(&home.ok("compare 2 2"), "the same, byte for byte");
}

#[test]
fn attempts_are_compared_with_their_capture_and_each_other() {
    let home = Home::for_snapex();
    let app = App::new(|request| match request.json()["data"]["status"].as_str() {
        Some("paid") => Answer::Text(200, r#"{"ok":true}"#.into()),
        _ => Answer::Text(422, r#"{"ok":false}"#.into()),
    });
    home.capture([event("evt_1")]);
    home.ok(&format!("replay 1 --to {}", app.url));
    home.run(&format!("replay 1 --to {} --set data.status=возврат", app.url)).ends_with(1);

    assert_eq!(home.json("compare 1 a1")[0]["same_body"], true);
    let found = &home.json("compare a1 A2")[0];
    assert_eq!(
        found["fields"],
        json!([{"name": "data.status", "old": "\"paid\"", "new": "\"возврат\""}])
    );
    assert_eq!(found["reply"]["headers"][0]["old"], "200 OK");
    assert_eq!(found["reply"]["fields"], json!([{"name": "ok", "old": "true", "new": "false"}]));
}

#[test]
fn what_no_field_shows_is_told_in_bytes_that_cannot_steer_a_terminal() {
    let home = Home::default();
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packer.write_all(br#"{"a":1}"#).unwrap();
    let packed = packer.finish().unwrap();
    let bodies = [&br#"{"a":1}"#[..], b"{\"a\": 1}\r\n", b"\x1b[2J\xff", &packed];
    home.capture(bodies.map(|body| post("/hook", &[], body)));

    let spacing = home.ok("compare 1 2");
    assert_has(&spacing, "Every field is the same");
    assert_has(&spacing, "at byte 5\n    + | |\n  at byte 7\n    + |‹CR›¶|");
    let binary = home.ok("compare 1 3");
    assert!(binary.contains("‹ESC›") && !binary.contains('\x1b'), "{binary}");
    assert_has(&home.ok("compare 1 4"), "the same once unpacked");
    assert_eq!(home.json("compare 1 4")[0]["same_body"], false);
}

#[test]
fn a_wrong_name_is_refused() {
    let home = Home::for_snapex();
    home.capture([event("evt_1")]);
    assert_has(&home.refused("compare 1 2"), "no capture #2");
    assert_has(&home.refused("compare 1 a1"), "no attempt 1");
    assert_has(&home.refused("compare 1 evt_1"), "an attempt as a3");
}
