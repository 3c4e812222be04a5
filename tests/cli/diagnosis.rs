//! The causes that `verify` and `show` give.

use serde_json::{Value, json};

use crate::support::{Home, OTHER_SECRET, SECRET, assert_has, snapex};

const AT: i64 = 1_790_000_000;

fn causes(record: &Value) -> Value {
    let all = record["causes"].as_array().unwrap().iter();
    all.map(|cause| json!([cause["code"], cause["proved"]])).collect()
}

#[test]
fn verify_names_the_cause_and_keeps_the_verdict() {
    let home = Home::default();
    let mut request = snapex::signed("/in", "evt_1", &snapex::body("evt_1"), SECRET, AT);
    home.file("sound.http", request.to_bytes());
    request.body = request.text().replace("1.10", "1.19").into();
    home.file("changed.http", request.to_bytes());
    let verify = |rest: &str| home.run(&format!("verify --secret-env SECRET --at {AT} {rest}"));

    assert_eq!(causes(&verify("sound.http --json").ends_with(0).records()[0]), json!([]));
    let record = &verify("changed.http --json").ends_with(1).records()[0];
    assert_eq!(record["signature"], "invalid");
    assert_eq!(causes(record), json!([["no-match", false]]));
    assert_has(
        record["causes"][0]["message"].as_str().unwrap(),
        "likeliest cause is a wrong secret",
    );

    let theirs = snapex::digest(&format!("{SECRET}\n"), &AT.to_string(), b"[object Object]");
    let record =
        &verify(&format!("sound.http --json --computed v1={theirs}")).ends_with(0).records()[0];
    assert_eq!(record["signature"], "valid");
    assert_eq!(causes(record), json!([["secret-whitespace", true], ["body-not-raw", true]]));
    let text = verify(&format!("sound.http --computed {theirs}")).text();
    assert_has(&text, "1790000000.[object Object]");
    assert!(!text.contains(&SECRET[6..]), "{text}");
}

#[test]
fn a_saved_secret_is_tried_even_when_the_run_gives_another() {
    let home = Home::for_snapex();
    home.file("in.http", snapex::event("evt_1").to_bytes());
    let record =
        &home.run("verify in.http --secret-env OTHER_SECRET --json").ends_with(1).records()[0];
    assert_eq!(causes(record), json!([["secret-other", true]]));
    assert_has(record["causes"][0]["message"].as_str().unwrap(), "endpoint “default”");
}

#[test]
fn show_tells_a_wrong_clock_from_one_late_request() {
    let home = Home::for_snapex();
    let late = |id| snapex::signed("/in", id, &snapex::body(id), SECRET, snapex::now() - 1000);
    home.capture(["evt_1", "evt_2", "evt_3"].map(late));
    assert_eq!(causes(&home.json("show 1")[0]), json!([["timestamp-late", false]]));
    assert_eq!(causes(&home.json("show 3")[0]), json!([["timestamp-clock", false]]));
}

#[test]
fn show_does_not_dispute_a_stored_verdict() {
    let home = Home::for_snapex();
    let request =
        snapex::signed("/in", "evt_1", &snapex::body("evt_1"), OTHER_SECRET, snapex::now());
    home.listen("--secret-env OTHER_SECRET").send(&request);
    let record = &home.json("show 1")[0];
    assert_eq!((&record["signature"], causes(record)), (&json!("valid"), json!([])));
}
