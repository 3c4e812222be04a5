//! What people paste from logs, pages and other tools.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Home, Ran, SECRET, assert_has, snapex};

const REPORTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/reports");

/// What is wrong with the binary's answer to one case.
fn faults(case: &Value) -> Vec<String> {
    let home = Home::default();
    let mut command = home.command("");
    let texts = |list: &Value| -> Vec<String> {
        list.as_array().into_iter().flatten().map(|text| text.as_str().unwrap().into()).collect()
    };
    command.current_dir(REPORTS).args(texts(&case["args"]));
    let ran = Ran::of(command.env("SECRET", case["env"]["SECRET"].as_str().unwrap()));
    let record = ran.records().pop().unwrap_or_default();
    let mut faults = Vec::new();
    for (key, wanted) in case["expect"].as_object().unwrap() {
        let holds = match key.as_str() {
            "record" => {
                wanted.as_object().unwrap().iter().all(|(name, value)| record[name] == *value)
            }
            "exit" => json!(ran.code) == *wanted,
            "says" => regex::Regex::new(&format!("(?i){}", wanted.as_str().unwrap()))
                .unwrap()
                .is_match(&(ran.text() + &ran.stderr)),
            "not_cause" => {
                let mut causes = record["causes"].as_array().into_iter().flatten();
                !record.is_null()
                    && !causes.any(|cause| wanted.as_array().unwrap().contains(&cause["code"]))
            }
            other => panic!("{other} is no expectation"),
        };
        faults.extend((!holds).then(|| format!("{} {key}: {record} {}", case["name"], ran.stderr)));
    }
    faults
}

#[test]
fn every_pasted_form_gives_its_request_or_says_what_is_missing() {
    let cases = std::fs::read_to_string(Path::new(REPORTS).join("paste.jsonl")).unwrap();
    let cases: Vec<Value> = cases.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(cases.len() > 100);
    let faults: Vec<_> = cases.iter().flat_map(faults).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_body_alone_is_stored_and_can_be_signed() {
    let home = Home::for_snapex();
    let body = r#"{"id":"evt_1","headers":{"From":"a@b.test"},"body":"Заказ 订单"}"#;
    home.file("in", format!("{body}\n"));
    assert_has(&home.run("import in").ends_with(0).stderr, "only a body");
    assert_eq!(home.ok("show 1 --body"), body);
    assert_has(&home.ok("show 1 --head"), "Content-Type: application/json");
    home.file("signed", home.ok("sign in"));
    home.ok("verify signed");
}

#[test]
fn a_value_that_may_be_a_payload_is_not_unwrapped_in_silence() {
    let home = Home::default();
    let value = r#"{"id":7,"headers":{"Content-Type":"text/plain"},"body":"hello"}"#;
    home.file("bare", value);
    assert_has(&home.run("import bare").ends_with(0).stderr, "“Body:”");
    home.file("labelled", format!("Body:\n{value}"));
    home.ok("import labelled");
    assert_eq!([home.ok("show 1 --body"), home.ok("show 2 --body")], ["hello", value]);
}

#[test]
fn a_rebuilt_body_is_inexact_and_a_changed_one_stays_invalid() {
    let home = Home::for_snapex();
    let digest = snapex::digest(SECRET, "1", br#"{"amount":1}"#);
    let headers = json!({ "webhook-timestamp": "1", "webhook-signature": format!("v1={digest}") });
    let record = |amount| json!({ "headers": headers, "body": { "amount": amount } });
    home.file("in", json!([record(1), record(2)]).to_string());
    let said = home.run("import in").ends_with(0).stderr;
    assert_has(&said, "rebuilt");
    assert_has(&said, "exact bytes of 2 requests");
    assert_eq!(home.column("", "signature"), json!(["valid", "invalid"]));
}

#[test]
fn a_log_of_several_deliveries_keeps_each_body_with_its_headers() {
    let delivery = |id: &str, body_leads: bool| {
        let body = snapex::body(id);
        let digest = snapex::digest(SECRET, "1", body.as_bytes());
        let head = format!("{{ 'webhook-timestamp': '1', 'webhook-signature': 'v1={digest}' }}");
        if body_leads { format!("{body}\n{head}\nok\n") } else { format!("{head}\n{body}\nok\n") }
    };
    for body_leads in [false, true] {
        let home = Home::for_snapex();
        home.file("log", ["a", "b", "c"].map(|id| delivery(id, body_leads)).concat());
        home.ok("import log");
        assert_eq!(home.column("is:valid", "event_id"), json!(["a", "b", "c"]));
    }
}

#[test]
fn what_is_too_deep_or_too_tangled_is_refused() {
    let home = Home::default();
    let texts = ["{a: ".repeat(50_000), "x ['\n".repeat(50_000), "log line\n".repeat(500_000)];
    for text in texts {
        home.file("in", text);
        assert_has(&home.refused("verify in"), "aste ");
    }
}

#[test]
fn line_ends_that_an_editor_changed_are_undone() {
    let home = Home::default();
    for name in ["php-print-r-nested", "php-var-dump", "node-labelled"] {
        let text = std::fs::read_to_string(format!("{REPORTS}/printed/{name}-pretty.txt")).unwrap();
        home.file("secret", "whsec_dummyPasted");
        for line_end in ["\r\n", "\r"] {
            home.file("in", text.replace('\n', line_end));
            home.ok("verify in --secret-file secret --at 1798804801");
        }
    }
}
