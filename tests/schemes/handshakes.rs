//! What the running receiver answers to each dashboard's handshake.

use base64::prelude::*;
use hmac::{Hmac, KeyInit, Mac};
use hookloupe::model::{Keys, Request, Secret};
use hookloupe::signing::{self, Asked, Context, Signer};
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use crate::fixtures::{CATALOGUE, Case, case, replaced};
use crate::support::{Home, Listening, Message, assert_has, eventually, exchange, post};

/// A receiver that has the case's secret, and detects the provider.
fn listen(home: &Home, case: &Case, options: &str) -> Listening {
    home.file("secret", &case.secret);
    home.listen(&format!("--quiet --secret-file secret {options}"))
}

fn answer(receiver: &Listening, request: &Request) -> Message {
    exchange(receiver.port, &request.to_bytes())
}

fn signed_ago(case: &Case, request: Request, hours: i64) -> Request {
    let time = Some(Timestamp::now() - SignedDuration::from_hours(hours));
    let signer = Signer { keys: &case.signing_keys(), url: None, time };
    signing::sign(case.provider(), request, &signer).unwrap()
}

fn fresh(name: &str) -> Request {
    signed_ago(case(name), case(name).request(), 0)
}

fn field(request: &Request, pointer: &str) -> String {
    let body: serde_json::Value = serde_json::from_slice(request.body()).unwrap();
    body.pointer(pointer).unwrap().as_str().unwrap().to_owned()
}

fn hmac(key: &[u8], text: &str) -> Vec<u8> {
    let mac = Hmac::<sha2::Sha256>::new_from_slice(key).unwrap();
    mac.chain_update(text).finalize().into_bytes().to_vec()
}

#[test]
fn slack_and_twitch_get_their_challenges_back_unless_the_signature_is_wrong() {
    let (slack, twitch) = ("slack/valid-url-verification", "twitch/valid-challenge");
    let home = Home::default();
    let no_secret = home.listen("--quiet");
    let awkward = signed_ago(case(slack), replaced(&fresh(slack), "e\":\"", r#"e":"\"<"#), 0);
    let reply = answer(&no_secret, &awkward);
    assert_eq!(reply.json(), json!({ "challenge": field(&awkward, "/challenge") }));
    assert_eq!(reply.header("content-type").unwrap(), "application/json");

    let receiver = listen(&home, case(twitch), "");
    let reply = answer(&receiver, &fresh(twitch));
    assert_eq!((reply.status(), reply.text()), (200, field(&fresh(twitch), "/challenge")));
    assert!(reply.header("content-type").unwrap().starts_with("text/plain"));
    assert_eq!(answer(&receiver, &fresh(slack)).text(), "");
}

#[test]
fn unsigned_pings_pass_even_a_strict_receiver() {
    let home = Home::default();
    let ping = case("woocommerce/unsigned-ping");
    let receiver = listen(&home, ping, "--strict");
    assert_eq!(answer(&receiver, &ping.request()).status(), 200);
    assert_eq!(
        answer(&receiver, &replaced(&ping.request(), "webhook_id", "ssl_check=1&a")).status(),
        200
    );
    assert_eq!(answer(&receiver, &case("woocommerce/missing-signature").request()).status(), 401);
}

#[test]
fn meta_gets_its_challenge_for_the_right_token_only() {
    let ask = |receiver: &Listening, token: &str| {
        let target = format!("/?hub.mode=subscribe&hub.challenge=11%2058&hub.verify_token={token}");
        let reply = answer(receiver, &Request::new("GET", &target, [("Host", "h")], "").unwrap());
        (reply.status(), reply.text())
    };
    let home = Home::default();
    let receiver = listen(&home, case("meta/valid-plain"), "--param verify_token=sesame");
    assert_eq!(ask(&receiver, "sesame"), (200, "11 58".into()));
    for (status, text) in [ask(&receiver, "sesam"), ask(&home.listen("--quiet"), "")] {
        assert!(status == 403 && !text.contains("sesame") && !text.contains("58"), "{text}");
    }
}

#[test]
fn zooms_token_is_signed_only_for_a_valid_fresh_request() {
    let name = "zoom/valid-url-validation";
    let (home, case, request) = (Home::default(), case(name), fresh(name));
    // The secret that matches is not the first.
    home.file("secret", &case.secret);
    let receiver = home.listen("--quiet --secret-env SECRET --secret-file secret");
    let token = field(&request, "/payload/plainToken");
    let expected = hex::encode(hmac(case.secret.as_bytes(), &token));
    let reply = answer(&receiver, &request).json();
    assert_eq!(reply, json!({ "plainToken": token, "encryptedToken": expected }));
    let forged = replaced(&request, &token, "v0:1:{}");
    for request in
        [forged, signed_ago(case, request.clone(), 2), replaced(&request, "Zm-Sig", "No")]
    {
        assert_eq!(answer(&receiver, &request).text(), "");
    }
}

#[test]
fn standard_webhooks_challenges_are_answered_under_a_derived_key() {
    for (name, label, endpoint) in [("valid-plain", "v1", false), ("v2a-valid-plain", "v2a", true)]
    {
        let name = format!("standard-webhooks/{name}");
        let (home, case) = (Home::default(), case(&name));
        let mut key = BASE64_STANDARD.decode(case.secret.split_once('_').unwrap().1).unwrap();
        let mut options = String::new();
        if endpoint {
            key.extend(format!(".{}", case.params["endpoint_id"]).as_bytes());
            options = format!("--param endpoint_id={}", case.params["endpoint_id"]);
        }
        let receiver = listen(&home, case, &options);
        let response = |mut request: Request| {
            request.set_header("webhook-challenge", "c1").unwrap();
            answer(&receiver, &request).header("webhook-challenge-response")
        };
        let expected = BASE64_STANDARD.encode(hmac(&hmac(&key, "wev-v1"), "c1"));
        assert_eq!(response(fresh(&name)), Some(format!("{label},{expected}")));
        assert_eq!(response(replaced(&fresh(&name), "ORD", "DRO")), None);
        assert_eq!(response(signed_ago(case, case.request(), 2)), None);
    }
}

#[test]
fn discord_gets_a_pong_and_a_refusal() {
    let (home, ping) = (Home::default(), case("discord/valid-ping"));
    let receiver = listen(&home, ping, "");
    let with_type = |new| {
        let reply =
            answer(&receiver, &signed_ago(ping, replaced(&ping.request(), "\"type\":1", new), 0));
        (reply.status(), reply.text())
    };
    assert_eq!(with_type(r#""type":1"#), (200, r#"{"type":1}"#.into()));
    assert_eq!(with_type(r#""type":0"#), (204, String::new()));
    assert_eq!(with_type(r#""type":1,"event":{"type":"ENTITLEMENT_CREATE"}"#).1, "");
    assert_eq!(answer(&receiver, &replaced(&ping.request(), "version", "Version")).status(), 401);
}

#[test]
fn xeros_probes_are_answered_by_their_verdicts_with_no_body() {
    let home = Home::default();
    let receiver = listen(&home, case("xero/valid-plain"), "");
    for (name, status) in [("valid-intent-to-receive", 200), ("intent-to-receive-bad-probe", 401)] {
        let reply = answer(&receiver, &case(&format!("xero/{name}")).request());
        assert_eq!((reply.status(), reply.text()), (status, String::new()));
    }
}

#[test]
fn alipay_is_answered_success() {
    let (home, case) = (Home::default(), case("alipay/valid-plain"));
    let reply = answer(&listen(&home, case, ""), &case.request());
    assert_eq!((reply.status(), reply.text()), (200, "success".into()));
    assert_eq!(home.column("", "signature"), json!(["valid"]));
}

#[test]
fn each_recorded_handshake_gets_its_reply() {
    for line in include_str!("../fixtures/handshakes-global.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
        let (name, wanted) = (text(&case["name"]), &case["reply"]);
        let Some(provider) = CATALOGUE.get(&text(&case["provider"])) else { continue };
        let mut keys = Keys::from(Secret::new(text(&case["secret"])));
        let params = case["params"].as_object().into_iter().flatten();
        keys.params.extend(params.map(|(name, value)| (name.clone(), Secret::new(text(value)))));
        let bytes = bytes::Bytes::from(BASE64_STANDARD.decode(text(&case["request_b64"])).unwrap());
        let head = Request::parse_head(&bytes).unwrap();
        let request = head.clone().with_body(bytes.slice(head.head().len()..));
        let context = Context { keys: &keys, url: case["url"].as_str(), arrived: None };
        let judgement = signing::judge(provider, &request, &context);
        let asked = Asked { context: &context, judgement: &judgement, is_chosen: true };
        let reply =
            signing::handshake(provider, &request, &asked).unwrap_or_else(|| panic!("{name}"));
        assert_eq!(wanted["status"], reply.status, "{name}");
        assert!(wanted["body"].as_str().is_none_or(|body| reply.body == body), "{name}");
        let json = serde_json::from_slice::<serde_json::Value>(&reply.body).unwrap_or_default();
        assert_eq!(wanted["json"], json, "{name}");
        let header = |name: &str| String::from_utf8_lossy(reply.header(name).unwrap_or_default());
        let kind = wanted["content_type"].as_str().unwrap_or_default();
        assert!(header("content-type").starts_with(kind), "{name}");
        for (own, values) in wanted["headers"].as_object().into_iter().flatten() {
            assert!(values.as_array().unwrap().contains(&json!(header(own))), "{name}: {own}");
        }
    }
}

#[test]
fn a_secret_that_a_handshake_brings_is_masked_and_can_be_kept() {
    const SECRET: &str = "f459e1448e87130c057cfbc2";
    let home = Home::default();
    let receiver = home.listen("--quiet");
    let reply = receiver.send(&post("/asana", &[("X-Hook-Secret", SECRET)], ""));
    assert_eq!(reply.header("x-hook-secret").unwrap(), SECRET);
    let signature = hex::encode(hmac(SECRET.as_bytes(), r#"{"events":[]}"#));
    receiver.send(&post("/asana", &[("X-Hook-Signature", &signature)], r#"{"events":[]}"#));
    for line in ["show 1", "export 1 --format har", "compare 1 2"] {
        let text = home.run(line).text();
        assert!(!text.is_empty() && !text.contains(SECRET), "{line}: {text}");
    }
    assert_has(&home.ok("show 1"), "--keep-secret");
    assert_has(&home.refused("show 2 --keep-secret"), "no secret");
    home.ok("show 1 --keep-secret");
    eventually("the recheck", || (home.json("show 2")[0]["signature"] == "valid").then_some(()));
}
