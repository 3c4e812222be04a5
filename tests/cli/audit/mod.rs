//! `audit`: a sound handler fails nothing, and each fault fails just its own check.

#[cfg(unix)]
mod orders;
#[cfg(unix)]
mod proof;
pub mod shop;

use hookloupe::audit::Verdict;
use hookloupe::engine::{AuditEvent, AuditOptions, Engine, ListenOptions, OpenOptions};
use hookloupe::model::{Endpoint, KeyChoice, ReplyRules};
use itertools::Itertools;
use serde_json::Value;
use shop::{COUNT, Fault};

use crate::support::{Answer, App, Home, Ran, SECRET, assert_has, closed_url, snapex};

pub fn with_result(ran: &Ran, result: &str) -> Vec<String> {
    let records = ran.records().into_iter().filter(|record| record["result"] == result);
    records.map(|record| record["check"].as_str().unwrap().to_owned()).collect()
}

pub fn message(ran: &Ran, check: &str) -> String {
    let record = ran.records().into_iter().find(|record| record["check"] == check).unwrap();
    record["message"].as_str().unwrap().to_owned()
}

fn audit(home: &Home, app: &App, options: &str) -> Ran {
    home.run(&format!("audit {}/hook --json {options}", app.url))
}

#[test]
fn a_sound_handler_passes_everything() {
    for fault in [Fault::None, Fault::Queue] {
        let home = Home::for_snapex();
        let app = shop::open(&home, fault);
        let ran = audit(&home, &app, &format!("{COUNT} --count-wait 10s")).ends_with(0);
        assert_eq!(with_result(&ran, "pass").len(), 17, "{}", ran.text());
        // Two rows for an event are measured twice.
        let planned = app.received().len() - usize::from(fault == Fault::Queue);
        assert_has(&ran.stderr, &format!("This sends {planned} requests"));
        assert!(!ran.text().contains(SECRET));
    }
}

#[test]
fn each_fault_fails_its_own_check() {
    let faults: [(Fault, &[&str]); 16] = [
        (Fault::Reprints, &["accepts-raw-bytes"]),
        (Fault::ExactHeaderCase, &["accepts-header-case"]),
        (Fault::SignatureOptional, &["rejects-unsigned"]),
        (Fault::ShapeOnly, &["rejects-wrong-secret", "rejects-tampered"]),
        (Fault::AmountUnchecked, &["rejects-tampered"]),
        (Fault::ThrowsOnLength, &["rejects-malformed"]),
        (Fault::AcceptsPrefix, &["rejects-malformed"]),
        (Fault::NoPastLimit, &["rejects-stale"]),
        (Fault::NoFutureLimit, &["rejects-future"]),
        (Fault::NanIsFresh, &["rejects-bad-timestamp"]),
        (
            Fault::ActsBeforeCheckingTime,
            &["rejects-stale", "rejects-future", "rejects-bad-timestamp"],
        ),
        (Fault::RefusesRepeats, &["acknowledges-duplicate"]),
        (Fault::RefusesUnknownTypes, &["acknowledges-unknown-type"]),
        (Fault::RemembersSignatures, &["processes-once"]),
        (Fault::Races, &["processes-once-concurrently"]),
        (Fault::TrustsIdHeader, &["ignores-unsigned-id"]),
    ];
    std::thread::scope(|scope| {
        for (fault, checks) in faults {
            scope.spawn(move || {
                let home = Home::for_snapex();
                let ran =
                    audit(&home, &shop::open(&home, fault), &format!("{COUNT} --count-wait 30s"));
                assert_eq!(with_result(&ran, "fail"), checks, "{fault:?}");
                assert_eq!(
                    with_result(&ran.ends_with(1), "pass").len(),
                    17 - checks.len(),
                    "{fault:?}"
                );
            });
        }
    });
}

#[test]
fn acting_once_is_undetermined_without_a_count_that_moves() {
    let home = Home::for_snapex();
    let app = shop::open(&home, Fault::TrustsIdHeader);
    for (options, why) in [
        ("", "Give a count command"),
        ("--count-command 'echo 7' --count-wait 100ms", "did not move the count"),
        ("--count-command 'echo none' --count-wait 100ms", "printed no whole number: “none”"),
    ] {
        let ran = audit(&home, &app, options).ends_with(0);
        let counted = ["processes-once", "processes-once-concurrently", "ignores-unsigned-id"];
        assert_eq!(with_result(&ran, "undetermined"), counted);
        assert_has(&message(&ran, "processes-once"), why);
    }
}

#[test]
fn every_probe_has_an_id_of_its_own() {
    let home = Home::for_snapex();
    home.file("body.json", snapex::body("evt_1"));
    let app = shop::open(&home, Fault::None);
    audit(&home, &app, "--body body.json").ends_with(0);
    let ids = app.received().iter().map(|request| request.json()["id"].to_string()).collect_vec();
    // One event is delivered twice, to see the repeat acknowledged.
    assert_eq!(ids.iter().unique().count(), ids.len() - 1);
    assert!(app.received().iter().all(|request| request.json()["data"]["id"] == "inv-evt_1"));
}

#[test]
fn a_refused_correct_event_is_explained_and_ends_the_audit() {
    let home = Home::for_snapex();
    let dated = "HTTP/1.1 400 No\r\nDate: Tue, 01 Jan 2019 00:00:00 GMT\r\nContent-Length: 7\r\n\r\ntoo old";
    let app = App::new(|_| Answer::Raw(dated.into()));
    let ran = audit(&home, &app, "").ends_with(1);
    assert_eq!((with_result(&ran, "skipped").len(), app.received().len()), (16, 3));
    for part in ["400 Bad Request", "“too old”", "behind this computer's"] {
        assert_has(&message(&ran, "accepts-valid"), part);
    }
    let ran = home.run(&format!("audit {} --json", closed_url())).ends_with(1);
    assert_has(&message(&ran, "accepts-valid"), "refused the connection");
}

#[test]
fn a_redirect_and_a_timeout_fail_their_own_checks() {
    let home = Home::for_snapex();
    let moved = "HTTP/1.1 308 Moved\r\nLocation: /hook/\r\nContent-Length: 0\r\n\r\n";
    let ran = audit(&home, &App::new(|_| Answer::Raw(moved.into())), "").ends_with(1);
    assert_eq!(with_result(&ran, "fail"), ["accepts-valid", "no-redirect"]);
    assert_has(&message(&ran, "no-redirect"), "/hook/");

    let hasty = "name = 'Hasty'\n[scheme]\nsigned = '{body}'\nsignature = 'header:X-Sig'\n[delivery]\ntimeout = '1s'";
    home.file("data/providers/hasty.toml", hasty);
    let ran = audit(&home, &App::new(|_| Answer::Hang), "--provider hasty").ends_with(1);
    assert_eq!(with_result(&ran, "fail"), ["accepts-valid", "answers-in-time"]);
}

/// Our own strict receiver is a sound handler for every provider.
#[test]
fn every_provider_can_be_audited() {
    let home = Home::default();
    let engine =
        Engine::open(&OpenOptions { data_dir: Some(home.data()), ..Default::default() }).unwrap();
    let receiver = engine.listen(&ListenOptions { bind: None, port: Some(0), tls: None }).unwrap();
    for provider in engine.config().catalogue.all() {
        let mut keys = hookloupe::signing::made_up_keys(provider).unwrap();
        let signs = !provider.scheme.is_unsigned();
        keys.secrets.retain(|_| signs);
        let (id, reply) = (&provider.id, ReplyRules { strict: signs, ..Default::default() });
        let (name, path) = (id.clone(), format!("/{id}"));
        let endpoint =
            Endpoint { name, path, provider: Some(id.clone()), keys, reply, ..Default::default() };
        engine.save_endpoint(None, endpoint).unwrap();
        let audit = engine.plan_audit(AuditOptions {
            to: receiver.url().to_string(),
            key: KeyChoice::Endpoint(id.clone()),
            endpoint: Some(id.clone()),
            provider: None,
            event: AuditEvent::Sample(None),
            edits: Vec::new(),
            checks: Vec::new(),
            skipped: Vec::new(),
            headers: Vec::new(),
            rig: Default::default(),
            consent: Default::default(),
        });
        let report = engine.run_audit(&audit.unwrap(), &Default::default(), |_| {}).unwrap();
        let with = |verdict| {
            let outcomes = report.outcomes.iter().filter(|one| one.verdict == verdict);
            outcomes.map(|one| one.topic.name.as_str()).collect_vec()
        };
        assert_eq!(with(Verdict::Fail), [""; 0], "{}", report.markdown());
        assert_eq!(with(Verdict::Pass).contains(&"rejects-wrong-secret"), signs, "{id}");
        if id == "github" {
            let timed = ["rejects-stale", "rejects-future", "rejects-bad-timestamp"];
            assert_eq!(with(Verdict::Skipped), timed);
        }
    }
}

#[test]
fn a_loop_over_no_signatures_is_caught() {
    let home = Home::default();
    let app = App::new(|request| {
        let Some(header) = request.header("stripe-signature") else { return Answer::Status(400) };
        let mut entries = header.split(',');
        let right = snapex::digest(SECRET, &entries.next().unwrap()[2..], &request.body);
        Answer::Status(if entries.all(|entry| entry[3..] == right) { 200 } else { 400 })
    });
    let ran = audit(&home, &app, "--provider stripe --secret-env SECRET --check rejects-unsigned");
    assert_has(&message(&ran.ends_with(1), "rejects-unsigned"), "with only its timestamp");
}

#[test]
fn one_check_runs_alone_and_shows_its_exchange() {
    let home = Home::for_snapex();
    let app = shop::open(&home, Fault::NoPastLimit);
    let ran = audit(&home, &app, "--check rejects-stale").ends_with(1);
    let [record]: [Value; 1] = ran.records().try_into().unwrap();
    assert_eq!(
        record["exchanges"][0]["request"].as_str().unwrap().as_bytes(),
        app.received()[1].to_bytes()
    );
    assert_has(record["exchanges"][0]["reply"].as_str().unwrap(), "X-App: shop");
}

#[test]
fn reports_keep_a_handlers_words_as_text() {
    let home = Home::for_snapex();
    let app = App::new(|_| Answer::Text(400, "a|b ]]><img> ``` \u{1b}[2J".into()));
    let ran =
        home.run(&format!("audit {} --junit out.xml --markdown out.md -v", app.url)).ends_with(1);
    let [xml, markdown] =
        ["out.xml", "out.md"].map(|name| std::fs::read_to_string(home.path().join(name)).unwrap());
    assert!([&ran.text(), &xml, &markdown].iter().all(|text| !text.contains('\u{1b}')));
    let mut reader = quick_xml::Reader::from_str(&xml);
    while reader.read_event().unwrap() != quick_xml::events::Event::Eof {}
    assert_has(&xml, r#"tests="17" failures="1" errors="0" skipped="16""#);
    assert!(!xml.contains("<img>"));
    assert_has(&markdown, r"a\|b \]\]\>\<img\>");
    assert_has(&markdown, "````http");
    assert_has(
        &home.refused(&format!("audit {} --junit no/such/out.xml", app.url)),
        "cannot be written",
    );
    assert_eq!(app.received().len(), 3);
}

#[test]
fn a_live_capture_is_not_sent_unasked() {
    let home = Home::for_snapex();
    let body = snapex::body("evt_1").replace("\"test\"", "\"live\"");
    home.capture([snapex::signed("/in", "evt_1", &body, SECRET, snapex::now())]);
    let app = shop::open(&home, Fault::None);
    assert_has(&audit(&home, &app, "--capture 1").ends_with(2).stderr, "live mode");
    assert!(app.received().is_empty());
    assert_eq!(
        with_result(&audit(&home, &app, "--capture 1 --yes").ends_with(0), "pass").len(),
        14
    );
}
