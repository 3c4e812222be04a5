//! The causes that `verify` and `show` give.

use base64::prelude::{BASE64_STANDARD, Engine};
use regex::Regex;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::{Home, OTHER_SECRET, Ran, SECRET, assert_has, snapex};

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
        "cannot tell a wrong secret from a changed body",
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

#[derive(Deserialize)]
struct Report {
    name: String,
    request_b64: String,
    secret: String,
    args: Vec<String>,
    signature: String,
    /// Exactly these, in any order. A hint ends with `?`.
    causes: Vec<String>,
    says: Option<String>,
}

fn explains(lines: &str) {
    let home = Home::default();
    let failures = lines.lines().filter_map(|line| {
        let mut report: Report = serde_json::from_str(line).unwrap();
        home.file("in.http", BASE64_STANDARD.decode(&report.request_b64).unwrap());
        let mut command = home.command("verify in.http --secret-env SECRET --json");
        let record =
            Ran::of(command.args(&report.args).env("SECRET", &report.secret)).records().remove(0);
        let all = record["causes"].as_array().unwrap();
        let mut found = Vec::from_iter(all.iter().map(|cause| {
            format!(
                "{}{}",
                cause["code"].as_str().unwrap(),
                if cause["proved"] == true { "" } else { "?" }
            )
        }));
        found.sort();
        report.causes.sort();
        let words = record.to_string();
        let is_right = found == report.causes
            && record["signature"] == report.signature
            && !words.contains(&report.secret[report.secret.len() / 2..][..6])
            && report.says.is_none_or(|says| Regex::new(&says).unwrap().is_match(&words));
        (!is_right)
            .then(|| format!("{}: {} {}", report.name, record["signature"], record["causes"]))
    });
    assert_eq!(Vec::from_iter(failures).join("\n"), "");
}

/// Model-written, after public bug reports.
#[test]
fn reported_mistakes_are_explained() {
    explains(include_str!("../fixtures/causes/reported.jsonl"));
}

/// The bytes behind these digests were printed by the runtime or the library in each name.
#[test]
fn what_other_runtimes_print_is_explained() {
    explains(include_str!("../fixtures/causes/runtimes.jsonl"));
}

#[test]
fn mistakes_with_fields_keys_and_proxies_are_explained() {
    explains(include_str!("../fixtures/causes/kinds.jsonl"));
}

#[test]
fn a_secret_that_verifies_other_requests_is_not_blamed() {
    let home = Home::for_snapex();
    let forged = |id| snapex::signed("/in", id, &snapex::body(id), OTHER_SECRET, snapex::now());
    let message = |line: &str| home.json(line)[0]["causes"][0]["message"].to_string();
    home.listen("--quiet").send(&forged("evt_1"));
    assert_has(&message("show 1"), "copy the secret again");

    let receiver = home.listen("--quiet");
    receiver.send(&snapex::event("evt_2"));
    receiver.send(&forged("evt_3"));
    for line in ["show 1", "show 3"] {
        assert_has(&message(line), "The same secret verifies request 2 of this endpoint.");
        assert!(!message(line).contains("copy the secret"));
    }
}
