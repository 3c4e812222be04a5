//! What each provider really does, and what is said where that is not known.

use hookloupe::model::{Keys, Reply, Request, Secret, SignatureVerdict, TimestampVerdict};
use hookloupe::provider::Provider;
use hookloupe::signing::{self, Signer};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::fixtures::{CATALOGUE, NOW, case, judge, provider, replaced, sign};
use crate::support::{Answer, App, Home, Message, SECRET, assert_has, exchange, post};

/// It names no tolerance, success, timeout or retries.
const BARE: &str = "name = 'Bare'\n[event]\nid = 'json:id'\n[scheme]\nsigned = '{timestamp}.{body}'\n\
                    signature = 'header:X-Sig'\ntimestamp = 'header:X-Time'\n";
const STATED: &str = "tolerance = '5m'\n[delivery]\nsuccess = '2xx'\ntimeout = '30s'\nretries = []";

fn home_with(rest: &str) -> Home {
    let home = Home::default();
    home.file("data/providers/bare.toml", format!("{BARE}{rest}"));
    home.ok("endpoint set default --provider bare --secret-env SECRET");
    home
}

fn keys() -> Keys {
    Secret::new(SECRET).into()
}

fn bare_event(hours_ago: i64) -> Request {
    let bare = Provider::read("bare.toml", BARE).unwrap();
    let time = Some(Timestamp::now() - SignedDuration::from_hours(hours_ago));
    let sample = signing::sample(&bare, None, NOW).unwrap();
    signing::sign(&bare, sample, &Signer { keys: &keys(), url: None, time })
        .unwrap()
        .framed()
        .unwrap()
}

#[test]
fn an_omitted_fact_is_shown_as_not_known() {
    let home = home_with("");
    let shown = home.ok("providers show bare");
    assert_eq!(shown.to_lowercase().matches("not known").count(), 4, "{shown}");
    let record = &home.json("providers show bare")[0];
    let facts = ["success", "timeout_seconds", "retries_known", "tolerance_known"];
    assert_eq!(json!(facts.map(|name| &record[name])), json!([null, null, false, false]));

    let shown = home_with(STATED).ok("providers show bare");
    assert!(!shown.to_lowercase().contains("not known") && shown.contains("never"), "{shown}");
}

#[test]
fn no_retries_and_unknown_retries_are_told_apart() {
    let app = App::accepting();
    for (rest, next, refusal) in [
        ("", "What Bare does next is not known", "No retry schedule is known"),
        ("[delivery]\nsuccess = '200'", "retry schedule is not known", "No retry schedule"),
        (STATED, "Bare gives up", "Bare never retries"),
    ] {
        let home = home_with(rest);
        exchange(home.listen("--status 500").port, &bare_event(0).to_bytes());
        let shown = home.run("show 1");
        assert_has(&(shown.text() + &shown.stderr), next);
        assert_has(&home.refused(&format!("replay 1 --to {} --retry", app.url)), refusal);
    }
}

#[test]
fn strict_refuses_only_on_a_stated_tolerance() {
    for (rest, status) in [("", 200), (STATED, 400)] {
        let home = home_with(rest);
        let receiver = home.listen("--strict");
        let answer = |request: Request| exchange(receiver.port, &request.to_bytes()).status();
        assert_eq!([answer(bare_event(1)), answer(bare_event(-1))], [status; 2]);
        assert_eq!(answer(replaced(&bare_event(1), "\"id\"", "\"di\"")), 401);
        let signer = Signer { keys: &keys(), url: None, time: None };
        let bare = Provider::read("bare.toml", BARE).unwrap();
        let timeless = signing::sign_with_time_text(&bare, bare_event(0), &signer, "soon");
        assert_eq!(answer(timeless.unwrap()), 400);
        assert_eq!(home.column("", "timestamp"), json!(["stale", "future", "stale", "malformed"]));
        let shown = home.run("show 1");
        assert_eq!((shown.text() + &shown.stderr).contains("Hookloupe's own"), rest.is_empty());
    }
}

#[test]
fn the_audit_judges_by_no_limit_of_ours() {
    let checks = "--check rejects-stale --check rejects-future --check answers-in-time --json";
    let results = |rest, app: &App| {
        let records = home_with(rest).run(&format!("audit {} {checks}", app.url)).records();
        Value::from_iter(records.iter().map(|record| record["result"].clone()))
    };
    let slow = App::new(|_| {
        std::thread::sleep(std::time::Duration::from_secs(1));
        Answer::Status(200)
    });
    assert_eq!(results("", &slow), json!(["warn", "warn", "undetermined"]));
    assert_eq!(results(STATED, &App::accepting()), json!(["fail", "fail", "pass"]));
    let crashing = App::new(|request| {
        let time: i64 = request.header("x-time").unwrap().parse().unwrap();
        Answer::Status(match Timestamp::now().as_second() - time {
            301.. => 500,
            -300..=300 => 200,
            _ => 400,
        })
    });
    assert_eq!(results("", &crashing).as_array().unwrap()[..2], ["fail", "pass"]);
}

#[test]
fn mercado_pagos_time_is_read_and_renewed_in_its_own_unit() {
    let (provider, keys) = (provider("mercadopago"), keys());
    let signer = Signer { keys: &keys, url: None, time: None };
    for (unit, ago, verdict) in [
        ("", 300, TimestampVerdict::Fresh),
        ("000", 300, TimestampVerdict::Fresh),
        ("", 301, TimestampVerdict::Stale),
        ("000", -301, TimestampVerdict::Future),
    ] {
        let time = format!("{}{unit}", NOW.as_second() - ago);
        let request = case("mercadopago/valid-plain").request();
        let request = signing::sign_with_time_text(provider, request, &signer, &time).unwrap();
        assert_eq!(judge(provider, &request, &keys).timestamp, verdict);
        let again = sign(provider, request, &keys).unwrap();
        assert_has(&again.header_text("x-signature").unwrap(), &format!("ts=1800000000{unit},"));
        assert!(judge(provider, &again, &keys).is_valid_and_fresh());
    }
}

#[test]
fn twilio_needs_a_content_type() {
    let twilio = provider("twilio");
    let replies = [Reply::empty(200), Reply::text(200, ""), Reply::empty(204)];
    assert_eq!(replies.map(|reply| twilio.counts_as_delivered(&reply)), [false, true, true]);
    let home = Home::default();
    let reply = exchange(home.listen("").port, &case("twilio/valid-plain").request().to_bytes());
    assert_eq!(reply.header("content-type").unwrap(), "text/xml");
    let app = App::new(|_| Answer::Raw("HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n".into()));
    let ran = home.run(&format!("audit {} --provider twilio --secret-env SECRET", app.url));
    assert_has(&ran.ends_with(1).text(), "no Content-Type");
}

#[test]
fn wechat_pays_probe_is_refused_and_the_key_is_not_blamed() {
    let case = case("wechat-pay/valid-plain");
    let mut probe = case.request();
    probe.set_header("Wechatpay-Signature", "WECHATPAY/SIGNTEST/c2FtcGxl").unwrap();
    for has_key in [true, false] {
        let home = Home::default();
        home.file("key", &case.secret);
        if has_key {
            home.ok("endpoint set default --secret-file key");
        }
        let receiver = home.listen("");
        assert_eq!(exchange(receiver.port, &probe.to_bytes()).status(), 401);
        assert_eq!(exchange(receiver.port, &case.request().to_bytes()).status(), 200);
        let shown = home.run("show 1");
        let shown = shown.text() + &shown.stderr;
        assert_has(&shown, "wrongly on purpose");
        assert!(!shown.contains("secret"), "{shown}");
    }
}

#[test]
fn an_empty_signed_field_is_signed_as_it_is() {
    let read = |signed: &str| {
        let text = format!("name = 'A'\n[scheme]\nsigned = '{signed}'\nsignature = 'header:S'");
        Provider::read("a.toml", &text).unwrap()
    };
    let request = |body| Request::new("POST", "/", [("Host", "a")], body).unwrap();
    let (fields, whole) = (read("a={form:a}&b={form:b}"), read("{body}"));
    let signed = sign(&whole, request("a=1&b="), &keys()).unwrap();
    assert_eq!(judge(&fields, &signed, &keys()).signature, SignatureVerdict::Valid);
    assert_eq!(sign(&fields, request("a=1&b="), &keys()).unwrap(), signed);
    for body in ["a=1", "a=1&b=&b=2"] {
        let other = signed.clone().with_body(body);
        assert_eq!(judge(&fields, &other, &keys()).signature, SignatureVerdict::Invalid);
    }
    let short = sign(&whole, request("a=1"), &keys()).unwrap().with_body("a=1&b=");
    let optional = read("a={form:a}[&b={form:b}]");
    assert_eq!(judge(&optional, &short, &keys()).signature, SignatureVerdict::Valid);
}

#[test]
fn hubspots_v1_counts_only_without_v3() {
    let (hubspot, keys) = (provider("hubspot"), Keys::from(Secret::new("s")));
    // By sha256sum, of `s[]`.
    let v1 = "8f96cc5b4e4c2a3ccb92bb988034a932524588f53247026b3ff9a3e23d94067e";
    let mut request = Request::new("POST", "/", [("X-HubSpot-Signature", v1)], "[]").unwrap();
    let found = judge(hubspot, &request, &keys);
    assert_eq!(
        (found.signature, found.timestamp),
        (SignatureVerdict::Valid, TimestampVerdict::None)
    );
    assert_eq!(CATALOGUE.detect(&request).unwrap().id, "hubspot");

    request.set_header("X-HubSpot-Signature-v3", "d3Jvbmc=").unwrap();
    request.set_header("X-HubSpot-Request-Timestamp", "1800000000000").unwrap();
    assert_eq!(judge(hubspot, &request, &keys).signature, SignatureVerdict::Invalid);
    let mut both = sign(hubspot, request, &keys).unwrap();
    assert_eq!(both.header_text("X-HubSpot-Signature").unwrap(), v1);
    both.set_header("X-HubSpot-Signature", "00").unwrap();
    let found = judge(hubspot, &both, &keys);
    assert_eq!(
        (found.signature, found.timestamp),
        (SignatureVerdict::Valid, TimestampVerdict::Fresh)
    );

    let sample = sign(hubspot, signing::sample(hubspot, None, NOW).unwrap(), &keys).unwrap();
    assert!(sample.header("X-HubSpot-Signature-v3").is_some());
}

#[test]
fn airwallex_and_jira_are_not_taken_for_others() {
    let hex = "ab".repeat(32);
    let hub = format!("sha256={hex}");
    let detected = |headers: &[(&str, &str)]| {
        let request = Request::new("POST", "/", headers.iter().copied(), "{}").unwrap();
        CATALOGUE.detect(&request).map(|found| found.id.as_str())
    };
    assert_eq!(detected(&[("X-Signature", &hex), ("X-Timestamp", "1800000000000")]), None);
    assert_eq!(
        detected(&[("X-Signature", &hex), ("X-Timestamp", "1800000000")]),
        Some("ironixpay")
    );
    assert_eq!(
        detected(&[("X-Hub-Signature", &hub), ("X-Atlassian-Webhook-Identifier", "1")]),
        Some("jira")
    );
    assert_eq!(detected(&[("X-Hub-Signature", &hub)]), Some("bitbucket"));
}

#[test]
fn giteas_type_has_its_action() {
    let headers = [("X-Gitea-Event", "issues")];
    let request = Request::new("POST", "/", headers, r#"{"action":"opened"}"#).unwrap();
    assert_eq!(judge(provider("gitea"), &request, &keys()).event_type.unwrap(), "issues.opened");
}

#[test]
fn a_snapex_event_is_about_the_object_of_its_family() {
    for (kind, data, object) in [
        ("invoice.paid", json!({ "payment_id": "P", "invoice_id": "I" }), "I"),
        ("invoice.paid", json!({ "payment_id": "P", "id": "I" }), "I"),
        ("payment.credited", json!({ "payment_id": "P", "invoice_id": "I" }), "P"),
    ] {
        let body = json!({ "type": kind, "data": data }).to_string();
        let request = Request::new("POST", "/", [("Host", "a")], body).unwrap();
        assert_eq!(judge(provider("snapex"), &request, &keys()).object_id.unwrap(), object);
    }
}

#[test]
fn an_origin_beside_a_signature_header_is_no_web_page() {
    let (home, app) = (Home::default(), App::accepting());
    let receiver = home.listen(&format!("--provider gocardless --forward {}", app.url));
    let signed = || post("/", &[("Webhook-Signature", "ab")], "{}");
    let status = |request: Message, origin: &str| {
        receiver.send(&request.with_header("Origin", origin)).status()
    };
    let gocardless = "https://api.gocardless.com";
    let own = format!("https://{}", signed().header("host").unwrap().to_uppercase());
    assert_eq!(status(post("/", &[], "{}"), gocardless), 403);
    assert_eq!(status(signed().with_header("Sec-Fetch-Site", "cross-site"), gocardless), 403);
    assert_eq!([status(signed(), &own), status(signed(), "null")], [403; 2]);
    assert_eq!(app.received(), []);
    assert_eq!(status(signed(), gocardless), 200);
    assert_eq!(app.received().len(), 1);
}

#[test]
fn a_payment_sample_names_its_order_and_amount() {
    let mut made_up = std::collections::HashMap::new();
    for line in include_str!("../fixtures/amounts.jsonl").lines() {
        let wanted: Value = serde_json::from_str(line).unwrap();
        let [id, kind, order, amount, currency] =
            ["provider", "sample", "order_starts", "amount", "currency"]
                .map(|name| wanted[name].as_str());
        let provider = provider(id.unwrap());
        // An encrypted event is read under the keys that sealed it.
        let keys =
            made_up.entry(&provider.id).or_insert_with(|| signing::made_up_keys(provider).unwrap());
        let (url, now) = (Some("https://shop.test/in"), Timestamp::now());
        let sample = signing::sample(provider, kind, now).unwrap();
        let signed =
            signing::sign(provider, sample, &Signer { keys, url, time: Some(now) }).unwrap();
        let read =
            signing::judge(provider, &signed, &signing::Context { keys, url, arrived: Some(now) });
        let money = (read.amount.as_deref(), read.currency.as_deref());
        assert_eq!(money, (amount, currency), "{line}");
        let is_order = |start| read.order.as_ref().is_some_and(|order| order.starts_with(start));
        assert!(order.is_none_or(is_order), "{line}: {:?}", read.order);
    }
}
