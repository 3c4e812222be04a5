//! A pass needs proof, and so does a failure.

use std::collections::BTreeMap;
use std::io::{BufReader, Read, Write};

use base64::prelude::*;
use hmac::{Hmac, KeyInit, Mac};
use hookloupe::model::Secret;
use hookloupe::provider::Catalogue;
use hookloupe::signing::key::generate_for;

use super::shop::{self, COUNT, Fault};
use super::{audit, message, with_result};
use crate::support::{Answer, App, Home, Message, SECRET, assert_has, snapex};

const ONCE: [&str; 3] = ["processes-once", "processes-once-concurrently", "ignores-unsigned-id"];

#[test]
fn a_count_that_fails_once_hides_no_double_credit() {
    let failures = ["exit 1", "echo 0; exit 2", "echo 0; exit 0", "echo 'error 0' >&2; exit 1"];
    std::thread::scope(|scope| {
        for (failure, call) in itertools::iproduct!(failures, [1, 3]) {
            scope.spawn(move || {
                let home = Home::for_snapex();
                let app = shop::open(&home, Fault::CreditsEveryCopy);
                home.file("orders", "old\n".repeat(50));
                let script = format!(
                    "echo >> calls; [ $(wc -l < calls) -ne {call} ] || {{ {failure}; }}; wc -l < orders"
                );
                home.file("count.sh", script);
                let ran = audit(&home, &app, "--count-command 'sh count.sh' --count-wait 30s");
                assert_eq!(with_result(&ran.ends_with(1), "fail"), ONCE, "{failure} at {call}");
            });
        }
    });
}

#[test]
fn a_count_of_a_file_that_is_not_there_yet_is_measured_on_a_second_event() {
    for (fault, result) in [(Fault::None, "pass"), (Fault::CreditsEveryCopy, "fail")] {
        let home = Home::for_snapex();
        let app = shop::open(&home, fault);
        std::fs::remove_file(home.path().join("orders")).unwrap();
        let ran = audit(&home, &app, &format!("{COUNT} --check processes-once"));
        assert_eq!(with_result(&ran, result), ["processes-once"]);
    }
}

#[test]
fn a_count_that_fails_or_never_rests_decides_nothing() {
    let home = Home::for_snapex();
    let app = shop::open(&home, Fault::CreditsEveryCopy);
    for (command, why) in [
        ("wc -l < orders; echo no such table >&2; exit 3", "no such table"),
        ("echo >> calls; wc -l < calls", "something else each time"),
    ] {
        let ran = audit(&home, &app, &format!("--count-command '{command}' --count-wait 100ms"));
        assert_eq!(with_result(&ran, "undetermined"), ONCE);
        assert_has(&message(&ran, "processes-once"), why);
    }
}

#[test]
fn acting_on_a_forgery_is_caught_beside_a_failure_that_moves_the_count_too() {
    let home = Home::for_snapex();
    let ran = audit(&home, &shop::open(&home, Fault::ActsBeforeAnyCheck), COUNT);
    let failed = with_result(&ran, "fail");
    for check in ["rejects-unsigned", "rejects-wrong-secret", "rejects-malformed", "rejects-future"]
    {
        assert!(failed.iter().any(|name| name == check), "{failed:?}");
    }
    assert_has(&message(&ran, "rejects-malformed"), "it acted first");
}

#[test]
fn a_second_credit_that_comes_late_is_waited_for() {
    let home = Home::for_snapex();
    let app = shop::open(&home, Fault::CreditsRepeatsLate);
    let ran = audit(&home, &app, &format!("{COUNT} --check processes-once"));
    assert_eq!(with_result(&ran, "fail"), ["processes-once"]);
    home.file(
        "a.toml",
        "provider = 'snapex'\n[[step]]\ntype = 'invoice.paid'\ntimes = 2\nreleases = true",
    );
    assert_eq!(
        with_result(&audit(&home, &app, &format!("{COUNT} --scenario a.toml")), "fail"),
        ["end-state"]
    );
}

#[test]
fn a_release_after_the_wait_is_no_failure() {
    let home = Home::for_snapex();
    // The count moves on its third reading after the paid event, which is past the wait.
    let marker = home.path().join("paid");
    let app = App::new(move |request| {
        if request.json()["type"] == "invoice.paid" {
            std::fs::write(&marker, "").unwrap();
        }
        Answer::Status(200)
    });
    home.file(
        "count.sh",
        "[ -e paid ] && echo >> paid && [ $(wc -l < paid) -gt 2 ] && echo 1 || echo 0",
    );
    let ran = audit(&home, &app, "--scenario paid --count-command 'sh count.sh' --count-wait 0s");
    assert_has(&message(&ran.ends_with(0), "end-state"), "Wait longer");
}

#[test]
fn a_count_that_fails_during_the_forgeries_leaves_them_open() {
    let home = Home::for_snapex();
    let app = shop::open(&home, Fault::ActsBeforeAnyCheck);
    let count = "--count-command 'n=$(wc -l < orders); [ $n -lt 2 ] && echo $n'";
    let ran = audit(&home, &app, &format!("{count} --check rejects-wrong-secret"));
    assert_eq!(with_result(&ran, "undetermined"), ["rejects-wrong-secret"]);
}

type Damage = fn(&str) -> Option<String>;

/// Twilio's scheme, over the fields as a framework hands them on.
fn twilio_app(damage: Damage) -> App {
    App::new(move |request| {
        let fields = form_urlencoded::parse(&request.body);
        let fields: BTreeMap<_, _> =
            fields.filter_map(|(name, value)| Some((name, damage(&value)?))).collect();
        let mut mac = Hmac::<sha1::Sha1>::new_from_slice(SECRET.as_bytes()).unwrap();
        mac.update(
            format!("http://{}{}", request.header("host").unwrap(), request.target()).as_bytes(),
        );
        fields.iter().for_each(|(name, value)| mac.update(format!("{name}{value}").as_bytes()));
        let right = BASE64_STANDARD.encode(mac.finalize().into_bytes());
        Answer::Status(if request.header("x-twilio-signature") == Some(right) { 204 } else { 403 })
    })
}

#[test]
fn a_scheme_over_fields_is_tried_with_values_that_frameworks_change() {
    let home = Home::default();
    let run = |damage| {
        let options = "--provider twilio --secret-env SECRET --check accepts-raw-bytes";
        audit(&home, &twilio_app(damage), options)
    };
    assert_eq!(with_result(&run(|value| Some(value.into())), "pass"), ["accepts-raw-bytes"]);
    let damages: [(Damage, _); 3] = [
        (|value| Some(value.trim().into()), "spaces around it"),
        (|value| (!value.is_empty()).then(|| value.into()), "an empty value"),
        (|value| Some(value.replace('"', "&quot;")), "quotes"),
    ];
    for (damage, probe) in damages {
        assert_has(&message(&run(damage).ends_with(1), "accepts-raw-bytes"), probe);
    }
}

#[test]
fn a_scheme_over_reprinted_json_is_tried_with_nested_keys() {
    let home = Home::default();
    for (is_deep, result) in [(true, "pass"), (false, "fail")] {
        let app = App::new(move |request| {
            let mut event = request.json();
            let mut deep = event.clone();
            deep.sort_all_objects();
            if is_deep || event.get("hookloupe_audit").is_none() {
                event = deep;
            }
            event.as_object_mut().unwrap().sort_keys();
            let mac = Hmac::<sha2::Sha512>::new_from_slice(SECRET.as_bytes()).unwrap();
            let right = hex::encode(mac.chain_update(event.to_string()).finalize().into_bytes());
            Answer::Status(if request.header("x-nowpayments-sig") == Some(right) {
                200
            } else {
                400
            })
        });
        let options = "--provider nowpayments --secret-env SECRET --check accepts-raw-bytes";
        let ran = audit(&home, &app, options);
        assert_eq!(with_result(&ran, result), ["accepts-raw-bytes"], "{}", ran.text());
        assert_has(&message(&ran, "accepts-raw-bytes"), "nested");
    }
}

#[test]
fn a_scheme_over_some_fields_is_tried_in_its_order_id() {
    let (home, app) = (Home::default(), App::accepting());
    home.file("key", "ab".repeat(32));
    audit(&home, &app, "--provider adyen --secret-file key --check accepts-raw-bytes").ends_with(0);
    let orders = app.received().into_iter().map(|request| {
        request.json()["notificationItems"][0]["NotificationRequestItem"]["merchantReference"]
            .to_string()
    });
    assert_eq!(
        orders.filter(|order| order.contains(r"a/b:c\\d") || order.ends_with(" \"")).count(),
        2
    );
}

/// Decodes what each read gives by itself, as `body += chunk` does in Node.
struct ByChunk<R>(R);

impl<R: Read> Read for ByChunk<R> {
    fn read(&mut self, into: &mut [u8]) -> std::io::Result<usize> {
        let length = self.0.read(into)?;
        if let Err(broken) = str::from_utf8(&into[..length]) {
            into[broken.valid_up_to()] = b'?';
        }
        Ok(length)
    }
}

#[test]
fn a_handler_that_decodes_each_chunk_fails() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let request = Message::read(&mut BufReader::new(ByChunk(&stream))).unwrap();
            let status = if snapex::accepts(SECRET, &request) { 200 } else { 401 };
            write!(&stream, "HTTP/1.1 {status} X\r\nContent-Length: 0\r\n\r\n").unwrap();
        }
    });
    // A reader that is late gets both parts at once, so a busy machine may need another go.
    let home = Home::for_snapex();
    let failed = crate::support::eventually("the split to be seen", || {
        let ran = home.run(&format!("audit http://{address} --check accepts-raw-bytes --json"));
        (!with_result(&ran, "fail").is_empty()).then_some(ran)
    });
    let said = "It answered 401 Unauthorized to a body whose two parts meet inside a character.";
    assert_eq!(message(&failed, "accepts-raw-bytes"), said);
}

#[test]
fn a_reply_is_judged_by_its_body_where_the_provider_does_so() {
    let home = Home::default();
    let key: Secret =
        generate_for(&Catalogue::load([]).get("alipay").unwrap().scheme).unwrap().secret;
    home.file("key.pem", key.expose());
    let run = |reply: &'static str| {
        let app = App::new(move |request| {
            let is_signed = request.text().contains("&sign=");
            Answer::Text(200, if is_signed { reply } else { "fail" }.into())
        });
        audit(&home, &app, "--provider alipay --secret-file key.pem --check rejects-unsigned")
    };
    assert_eq!(with_result(&run("success").ends_with(0), "pass"), ["rejects-unsigned"]);
    for (reply, shown) in
        [("success\r\n", r"“success\r\n”"), ("\u{feff}success ", r"“\u{feff}success␠”")]
    {
        assert_has(&message(&run(reply).ends_with(1), "accepts-valid"), shown);
    }
}

#[test]
fn no_malformed_signature_still_holds_the_right_digest() {
    let home = Home::default();
    home.file("key", format!("whsec_{}", BASE64_STANDARD.encode(SECRET)));
    let app = App::new(|request| {
        let header = |name| request.header(name).unwrap_or_default();
        let signed = [header("webhook-id"), header("webhook-timestamp"), request.text()].join(".");
        let mac = Hmac::<sha2::Sha256>::new_from_slice(SECRET.as_bytes()).unwrap();
        let right = BASE64_STANDARD_NO_PAD.encode(mac.chain_update(signed).finalize().into_bytes());
        // Node's decoder skips whatever is not base64.
        let is_digit = |letter: &char| letter.is_ascii_alphanumeric() || "+/".contains(*letter);
        let given: String = header("webhook-signature").chars().skip(3).filter(is_digit).collect();
        Answer::Status(if given == right { 200 } else { 400 })
    });
    let options = "--provider standard-webhooks --secret-file key --check rejects-malformed";
    assert_eq!(with_result(&audit(&home, &app, options), "pass"), ["rejects-malformed"]);
}

#[test]
fn a_refused_sample_is_not_blamed_on_the_secret() {
    let home = Home::for_snapex();
    let strict = App::new(|request| {
        let is_signed = snapex::accepts(SECRET, request);
        Answer::Text(400, if is_signed { "customer is required" } else { "bad signature" }.into())
    });
    let said = message(&audit(&home, &strict, "").ends_with(1), "accepts-valid");
    assert_has(&said, "it is the event that it refuses");
    // A reply that differs every time proves nothing either way.
    let traced = App::new(|_| Answer::Text(400, format!("trace {}", rand::random::<u64>())));
    let unsure = message(&audit(&home, &traced, "").ends_with(1), "accepts-valid");
    assert_has(&unsure, "does not show whether");
    assert!(!(said + &unsure).contains("secret"));
}

/// Stripe's scheme. Its library lets any time in the future through.
fn stripe_app(to_future: u16, to_stale: u16) -> App {
    App::new(move |request| {
        let header = request.header("stripe-signature").unwrap();
        let (time, given) = header[2..].split_once(",v1=").unwrap();
        assert_eq!(given, snapex::digest(SECRET, time, &request.body));
        Answer::Status(match snapex::now() - time.parse::<i64>().unwrap() {
            ..-300 => to_future,
            301.. => to_stale,
            _ => 200,
        })
    })
}

#[test]
fn doing_what_the_providers_library_does_is_a_warning() {
    let home = Home::default();
    let options =
        "--provider stripe --secret-env SECRET --check rejects-stale --check rejects-future";
    let ran = audit(&home, &stripe_app(200, 400), options).ends_with(0);
    assert_eq!(with_result(&ran, "warn"), ["rejects-future"]);
    assert_has(&message(&ran, "rejects-future"), "Stripe's own library does the same");

    let strict = format!("{options} --fail-on-warn --junit out.xml");
    audit(&home, &stripe_app(200, 400), &strict).ends_with(1);
    assert_has(&std::fs::read_to_string(home.path().join("out.xml")).unwrap(), r#"failures="1""#);
    // The library neither crashes nor takes an old time.
    let ran = audit(&home, &stripe_app(500, 200), options).ends_with(1);
    assert_eq!(with_result(&ran, "fail"), ["rejects-stale", "rejects-future"]);
}

#[test]
fn a_check_can_be_skipped_and_a_header_set() {
    let home = Home::for_snapex();
    let app = shop::open(&home, Fault::NoPastLimit);
    let ran =
        audit(&home, &app, "--skip rejects-stale -H 'Authorization: Bearer t0ken-of-staging'");
    assert_eq!(with_result(&ran, "skipped"), ["rejects-stale"]);
    assert!(!ran.ends_with(0).text().contains("t0ken"));
    let has_token = |request: &Message| {
        request.header("authorization").is_some_and(|value| value.contains("t0ken"))
    };
    assert!(app.received().iter().all(has_token));
}
