//! A data folder of each released format must open whole. These fixtures never change.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::*;

fn fixture(format: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/data").join(format)
}

/// A copy of the folder, and what its release printed for some commands.
fn opened(format: &str) -> (Home, Value) {
    let (home, folder) = (Home::default(), fixture(format).join("folder"));
    for file in walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap) {
        if let Ok(bytes) = std::fs::read(file.path()) {
            let name = file.path().strip_prefix(&folder).unwrap();
            home.file(&format!("data/{}", name.display()), bytes);
        }
    }
    let printed = std::fs::read(fixture(format).join("printed.json")).unwrap();
    (home, serde_json::from_slice(&printed).unwrap())
}

/// Later versions may add fields, and the flag `reissued`.
fn assert_holds(now: &Value, then: &Value) {
    match then {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, value)| assert_holds(&now[name], value))
        }
        Value::Array(items) => {
            let is_added = |item: &Value| item == "reissued" && !items.contains(item);
            let now = Vec::from_iter(now.as_array().unwrap().iter().filter(|item| !is_added(item)));
            assert_eq!(now.len(), items.len(), "{now:?}");
            now.iter().zip(items).for_each(|(now, then)| assert_holds(now, then));
        }
        _ => assert_eq!(now, then),
    }
}

#[test]
fn format_1_opens_whole() {
    let (home, printed) = opened("1");
    for (line, then) in printed.as_object().unwrap() {
        assert_holds(&home.json(line).into(), then);
    }

    // Its keys and hashes must still meet today's.
    let again =
        Message { head: home.run("show 8 --head").stdout, body: home.run("show 8 --body").stdout };
    home.capture([again]);
    assert_holds(
        &home.json("show 15")[0],
        &json!({ "signature": "valid", "duplicate": "identical", "duplicate_of": 8 }),
    );

    home.ok("endpoint set Магазин --clear public-url");
    assert_holds(&home.json("list -id:15").into(), &printed["list"]);
}

/// Each event's id says what had become of it in 0.2.0.
#[test]
fn format_2_opens_whole() {
    let ((home, printed), app) = (opened("2"), App::verifying(SECRET));
    for (line, then) in printed.as_object().unwrap() {
        assert_holds(&home.json(line).into(), then);
    }
    home.ok(&format!("endpoint set Магазин --forward {}", app.url));
    home.ok(&format!("catch-up --to {}", app.url));
    let got = Vec::from_iter(app.received().iter().map(|got| got.header("webhook-id").unwrap()));
    assert_eq!(got, ["failed", "missed", "held"]);

    let again =
        Message { head: home.run("show 2 --head").stdout, body: home.run("show 2 --body").stdout };
    home.listen("").send(&again);
    assert_holds(&home.json("show 12")[0], &json!({ "duplicate": "identical", "duplicate_of": 2 }));

    let other = Home::for_snapex();
    for name in ["paid.toml", "export.jsonl"] {
        other.file(name, std::fs::read(fixture("2").join(name)).unwrap());
    }
    other.ok(&format!("test paid.toml --to {} --secret-env SECRET", app.url));
    other.ok("import export.jsonl");
    assert_eq!(other.column("", "body_sha256"), home.column("-id:12", "body_sha256"));
}

/// Each event's id says what had become of it in 0.1.0.
#[test]
fn format_1_keeps_its_missed_and_held_events_owed() {
    let (home, printed) = opened("1-deliveries");
    for (line, then) in printed.as_object().unwrap() {
        assert_holds(&home.json(line).into(), then);
    }
    let rows = home.json("list");
    let deliveries = rows.iter().map(|row| json!([row["event_id"], row["delivery"]]));
    let expected = json!([
        ["delivered", "delivered"],
        ["missed", "missed"],
        ["retried", "delivered"],
        ["forged_missed", null],
        ["dismissed", "dismissed"],
        ["retried", "delivered"],
        ["failed", "failed"],
        ["held", "held"],
        ["test_event", null],
        ["forged_held", null],
        ["interrupted", "missed"],
    ]);
    assert_eq!(Value::from_iter(deliveries), expected);
    assert_eq!(home.column("is:doubtful", "event_id"), json!(["forged_missed", "forged_held"]));

    let app = App::verifying(SECRET);
    home.ok(&format!("endpoint set shop --forward {}", app.url));
    home.ok("delete --prune 1B --yes");
    home.ok(&format!("catch-up --to {}", app.url));
    let got = Vec::from_iter(app.received().iter().map(|got| got.header("webhook-id").unwrap()));
    assert_eq!(got, ["missed", "failed", "held", "interrupted"]);
}

#[test]
fn a_history_that_an_earlier_release_has_open_is_not_upgraded_under_it() {
    let (home, _) = opened("1");
    let earlier = rusqlite::Connection::open(home.data().join("history.sqlite")).unwrap();
    let version = || earlier.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0));
    assert_eq!(version(), Ok(1));
    assert_has(&home.refused("list"), "still has it open");
    assert_eq!(version(), Ok(1));
    drop(earlier);
    assert_eq!(home.ok("list --count"), "13\n");
}

/// 0.1.0 called an event settled once any place had accepted a resend of it.
#[test]
fn format_1_keeps_owed_what_only_staging_accepted() {
    let (home, _) = opened("1-deliveries");
    let history = rusqlite::Connection::open(home.data().join("history.sqlite")).unwrap();
    let resend = "INSERT INTO attempts (capture, kind, sent_ms, elapsed_us, delivered, url, reply_status, head, body)
        SELECT capture, 'send', sent_ms, 1, 1, url || iif(capture = 2, '/staging', ''), 200, head, body
        FROM attempts WHERE capture IN (2, 7) GROUP BY capture;
        UPDATE captures SET state = state | 16384 WHERE id IN (2, 7);";
    history.execute_batch(resend).unwrap();
    drop(history);
    assert_eq!(home.column("id:missed", "delivery")[0], "missed");
    assert_eq!(home.column("id:failed", "delivery"), json!(["delivered"]));
}

/// Its captures were verified under a secret that was given for one run, and none was delivered.
#[test]
fn format_1_gains_its_repeats_in_the_background_and_keeps_its_signatures() {
    let (home, _) = opened("1-repeats");
    let _receiver = home.listen("");
    let history = rusqlite::Connection::open(home.data().join("history.sqlite")).unwrap();
    let is_due = || history.prepare("SELECT 1 FROM judged").unwrap().exists([]).unwrap();
    eventually("the upgrade", || (!is_due()).then_some(()));
    assert_eq!(home.column("is:repeat", "id"), json!([2, 4, 7]));
    assert_eq!(home.column("is:reissued", "reissue_of"), json!([6]));
    assert_eq!(home.column("is:valid", "id"), json!([1, 2, 3, 4, 6, 7]));
}

#[test]
fn a_command_that_comes_first_finishes_the_upgrade() {
    assert_eq!(opened("1-repeats").0.column("is:repeat", "id"), json!([2, 4, 7]));

    let ((home, _), app) = (opened("1-repeats"), App::accepting());
    let ran =
        home.run(&format!("catch-up --to {} --secret-env OTHER_SECRET", app.url)).ends_with(0);
    assert_has(&ran.stderr, "Reissued events");
    // Of the six that verified, only Paystack's second is known to be a copy.
    assert_eq!(app.received().len(), 5);
}
