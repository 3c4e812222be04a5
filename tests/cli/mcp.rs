//! `mcp`, over its pipes, with the receiver in another process.

mod client;
mod rules;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::support::*;
use client::{Client, text};

fn ids(page: &Value) -> Value {
    page["captures"].as_array().unwrap().iter().map(|capture| capture["id"].clone()).collect()
}

fn with_body(id: &str, body: &str) -> Message {
    snapex::signed("/hook", id, body, SECRET, snapex::now())
}

#[test]
fn the_tools_have_schemas_and_honest_hints() {
    let mut client = Client::start(&Home::default(), "--debug");
    assert_has(client.hello["instructions"].as_str().unwrap(), "untrusted");
    let listed = client.request("tools/list", json!({}));
    let tools = listed["result"]["tools"].as_array().unwrap();
    let named = |read_only: bool| {
        let chosen = tools.iter().filter(|tool| tool["annotations"]["readOnlyHint"] == read_only);
        Vec::from_iter(chosen.map(|tool| tool["name"].as_str().unwrap())).join(" ")
    };
    assert_eq!(
        named(true),
        "list_providers list_captures show_capture wait_for_capture verify_request"
    );
    assert_eq!(named(false), "send_event replay_capture audit_handler run_tests");
    for tool in tools {
        assert_eq!(tool["inputSchema"]["additionalProperties"], false, "{}", tool["name"]);
        assert_eq!(tool["outputSchema"]["type"], "object");
    }
    let all = client.ok("list_providers", json!({}));
    assert!(all["providers"].as_array().unwrap().len() > 50);
    let one = client.ok("list_providers", json!({ "provider": "snapex" }));
    assert_has(&one["providers"][0]["details"].to_string(), "snapex-paid");
    assert!(client.close().success());
}

#[test]
fn an_agent_waits_reads_replays_audits_and_tests() {
    let mended = Arc::new(AtomicBool::new(false));
    let is_mended = mended.clone();
    let app = App::new(move |request| match is_mended.load(Ordering::SeqCst) {
        true => Answer::Status(if snapex::accepts(SECRET, request) { 200 } else { 400 }),
        false => Answer::Text(500, "KeyError: сумма".into()),
    });
    let home = Home::forwarding_to(&format!("{}/hook", app.url));
    let receiver = home.listen("--quiet");
    let mut client = Client::start(&home, "");
    let waiting = client.begin("wait_for_capture", json!({ "filter": "is:failed", "after": 0 }));
    assert_eq!(ids(&client.ok("list_captures", json!({}))), json!([]));
    receiver.send(&snapex::event("evt_1"));
    let came = client.answer(waiting)["result"]["structuredContent"].clone();
    assert_eq!((text(&came["capture"]["event_id"]), &came["after"]), ("evt_1", &json!(1)));

    let shown = client.ok("show_capture", json!({ "id": 1 }));
    assert_eq!(text(&shown["body"]), snapex::body("evt_1"));
    assert_eq!(text(&shown["attempts"][0]["body"]), "KeyError: сумма");
    assert_has(text(&shown["verdicts"][0]), "alid");
    assert_has(text(&shown["story"][1]), "500");
    home.file("hooks/paid.toml", "provider = 'snapex'\n[[step]]\ntype = 'invoice.paid'");
    let tested = client.ok("run_tests", json!({ "paths": ["hooks"] }));
    assert_eq!(tested["failed"], true);
    assert_has(text(&tested["results"][0]["exchanges"][0]["reply"]), "KeyError");

    mended.store(true, Ordering::SeqCst);
    assert_eq!(client.ok("replay_capture", json!({ "id": 1 }))["delivered"], true);
    assert_eq!(home.column("", "delivery"), json!(["delivered"]));
    let sent = client
        .ok("send_event", json!({ "sample": "invoice.paid", "set": ["data.external_id=订单"] }));
    assert_eq!(sent["status"], 200);
    assert_eq!(app.received().pop().unwrap().json()["data"]["external_id"], "订单");
    assert_eq!(client.ok("run_tests", json!({ "paths": ["."] }))["tally"], "1 passed");
    let audit = json!({ "capture": 1, "check": ["rejects-wrong-secret"] });
    assert_eq!(client.ok("audit_handler", audit)["failed"], false);
    let careless = json!({ "to": App::accepting().url, "check": ["rejects-wrong-secret"] });
    let found = client.ok("audit_handler", careless);
    assert_eq!(found["failed"], true);
    assert_has(&found.to_string(), r#""fix":"#);
}

#[test]
fn a_request_is_verified_and_diagnosed_under_the_runs_secret() {
    let home = Home::default();
    let mut client = Client::start(&home, "--secret-env SECRET");
    let mut verify = |request: &Message, computed: Option<String>| {
        let request = String::from_utf8(request.to_bytes()).unwrap();
        let input = json!({ "request": request, "computed": computed });
        client.ok("verify_request", input)["requests"][0].clone()
    };
    let event = snapex::event("evt_1");
    assert_eq!(verify(&event, None)["signature"], "valid");
    assert_eq!(verify(&snapex::forged("evt_2"), None)["signature"], "invalid");
    let time = event.header("webhook-timestamp").unwrap();
    let mistaken = snapex::digest(SECRET, &time, &[&event.body[..], b"\n"].concat());
    assert_eq!(verify(&event, Some(mistaken))["causes"][0]["code"], "body-trailing-newline");
    assert_eq!(home.column("", "id"), json!([]));
}

#[test]
fn lists_and_bodies_come_in_pages() {
    let home = Home::for_snapex();
    let body = format!(r#"{{"note":"{}"}}"#, "я订🙂".repeat(40));
    let large = format!(r#"{{"id":"{0}","type":"{0}"}}"#, "x".repeat(2 << 20));
    let small = ["a", "b", "c"].map(snapex::event);
    home.capture(small.into_iter().chain([with_body("d", &body), with_body("e", &large)]));
    let mut client = Client::start(&home, "");
    let first = client.ok("list_captures", json!({ "limit": 3 }));
    let rest = client.ok("list_captures", json!({ "limit": 2, "cursor": first["next_cursor"] }));
    assert_eq!((ids(&first), ids(&rest)), (json!([5, 4, 3]), json!([2, 1])));
    assert_eq!(rest["next_cursor"], Value::Null);
    assert!(first.to_string().len() < 5_000);
    for filter in ["заказ -id:b", "data.id=inv-a OR id:c", "type:invoice.* path:/hook -inv-b"]
    {
        assert_eq!(ids(&client.ok("list_captures", json!({ "filter": filter }))), json!([3, 1]));
    }
    let shown = client.ok("show_capture", json!({ "id": 5, "length": 1 << 30 }));
    assert_eq!(shown["body"]["total_bytes"], large.len());
    assert!(shown.to_string().len() < 80_000);

    let (mut whole, mut offset) = (String::new(), json!(0));
    while !offset.is_null() {
        let shown = client.ok("show_capture", json!({ "id": 4, "offset": offset, "length": 50 }));
        whole += text(&shown["body"]);
        offset = shown["body"]["next_offset"].clone();
    }
    assert_eq!(whole, body);
    assert_eq!(
        text(&client.ok("show_capture", json!({ "id": 4, "offset": u64::MAX }))["body"]),
        ""
    );
}

#[test]
fn a_wait_misses_nothing_between_calls_or_behind_a_slow_forward() {
    let is_free = Arc::new(AtomicBool::new(false));
    let may_answer = is_free.clone();
    let app = App::new(move |request| {
        if request.json()["id"] == "slow" {
            eventually("leave to answer", || may_answer.load(Ordering::SeqCst).then_some(()));
        }
        Answer::Status(200)
    });
    let home = Home::forwarding_to(&app.url);
    let receiver = home.listen("--quiet");
    let mut client = Client::start(&home, "");
    let none = client.ok("wait_for_capture", json!({ "timeout": 0 }));
    assert_eq!(none, json!({ "capture": null, "timed_out": true, "after": 0 }));
    let port = receiver.port;
    let slow = std::thread::spawn(move || exchange(port, &snapex::event("slow").to_bytes()));
    eventually("the forward", || app.received().pop());
    receiver.send(&snapex::event("quick"));
    assert_eq!(client.ok("wait_for_capture", json!({ "after": 0, "timeout": "10ms" })), none);
    is_free.store(true, Ordering::SeqCst);
    slow.join().unwrap();
    for after in [0, 1] {
        let came = client.ok("wait_for_capture", json!({ "after": after }));
        assert_eq!(came["capture"]["id"], after + 1);
    }
}

#[test]
fn mistakes_and_cancelled_calls_leave_the_server_running_until_its_input_closes() {
    let home = Home::for_snapex();
    home.capture([snapex::event("evt_1")]);
    let mut client = Client::start(&home, "");
    assert_has(&client.refused("show_capture", json!({ "id": 7 })), "7");
    assert_has(&client.refused("show_capture", json!({})), "missing field `id`");
    assert_has(&client.refused("list_captures", json!({ "filter": "is:vaild" })), "Try: is:valid");
    assert_has(&client.refused("wait_for_capture", json!({ "timeout": -1 })), "timeout");
    assert!(client.request("tools/call", json!({ "name": "delete" }))["error"].is_object());

    let app = App::new(|_| Answer::Hang);
    let hanging = client.begin("replay_capture", json!({ "id": 1, "to": app.url }));
    eventually("the request", || app.received().pop());
    client.notify("notifications/cancelled", json!({ "requestId": hanging }));
    let attempt = eventually("the attempt", || {
        client.ok("show_capture", json!({ "id": 1 }))["attempts"].get(0).cloned()
    });
    assert_has(&text(&attempt["error"]).to_lowercase(), "cancel");
    client.begin("wait_for_capture", json!({ "timeout": 300 }));
    assert!(client.close().success());
    assert_eq!(home.ok("mcp"), "");
}
