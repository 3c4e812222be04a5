//! Tokens, HTTP message signatures, credentials, and providers that sign nothing.

use base64::prelude::*;
use hmac::{Hmac, KeyInit, Mac};
use hookloupe::model::{Keys, Request, Secret, SignatureVerdict};
use hookloupe::provider::Provider;
use hookloupe::signing::{self, Context, Coverage, Signer};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::fixtures::{NOW, URL, case, judge, provider, replaced, sign};
use crate::support::{App, Home, Message, assert_has};

fn part(token: &str, index: usize) -> Value {
    let part = token.split('.').nth(index).unwrap();
    serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(part).unwrap()).unwrap()
}

/// By other code than the product's.
fn hs256(key: &str, header: Value, claims: Value) -> String {
    let text =
        [header, claims].map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    let mac = Hmac::<sha2::Sha256>::new_from_slice(key.as_bytes()).unwrap().chain_update(&text);
    format!("{text}.{}", BASE64_URL_SAFE_NO_PAD.encode(mac.finalize().into_bytes()))
}

fn with_header(name: &str, header: &str, value: &str) -> Request {
    let mut request = case(name).request();
    request.set_header(header, value).unwrap();
    request
}

fn token_of(name: &str, header: &str) -> String {
    case(name).request().header_text(header).unwrap().trim_start_matches("Bearer ").to_owned()
}

fn message(request: Request) -> Message {
    Message { head: request.head().to_vec(), body: request.body().to_vec() }
}

#[test]
fn verify_says_why_a_token_fails() {
    let home = Home::default();
    for (name, why) in [
        ("plaid/tampered-body", "for another body: its claim request_body_sha256"),
        ("plaid/no-body-hash-claim", "lacks the claim request_body_sha256"),
        ("plaid/alg-none", "“none”, and this provider uses only ES256"),
        ("plaid/hs256-keyed-with-the-public-key", "“HS256”, and this provider uses only ES256"),
        ("netlify/other-issuer", "not netlify"),
        ("netlify/wrong-secret", "no-match"),
        ("messagebird/other-url", "for another URL than https://"),
        ("livekit/other-api-key", "not your parameter api_key"),
        ("kinde/unknown-kid", "which is not among yours"),
        ("qstash/stale", "timestamp-"),
        ("app-store/own-chain-ending-in-the-true-root", "do not lead to your root"),
        ("app-store/leaf-without-marker", "1.2.840.113635.100.6.11.1"),
        ("app-store/leaf-expired", "out of date"),
        ("http-message-signatures/tampered-body", "Content-Digest does not hold"),
        ("http-message-signatures/covered-header-removed", "lacks the header content-type"),
    ] {
        let case = case(name);
        home.file("in.http", case.request().to_bytes());
        home.file("secret", &case.secret);
        let params = case.params.iter().map(|(name, value)| format!(" --param {name}={value}"));
        let (id, url, at, params) = (&case.provider, &case.url, case.at, String::from_iter(params));
        let line = format!(
            "verify in.http --provider {id} --secret-file secret --url '{url}' --at {at}{params}"
        );
        let said = home.run(&line).ends_with(1).text();
        assert_has(&said, why);
        assert!(!said.contains(&case.secret), "{name}");
    }
}

#[test]
fn a_request_cannot_turn_a_public_key_into_a_shared_secret() {
    const HEADER: &str = "X-FusionAuth-Signature-JWT";
    let (name, fusionauth) = ("fusionauth/valid-eddsa", provider("fusionauth"));
    let claims = part(&token_of(name, HEADER), 1);
    let new = signing::generate_keys(fusionauth).unwrap();
    let pem =
        signing::key::public_half_as(fusionauth, &new.secret, Some(signing::key::KeyForm::Pem));
    let keys =
        [case(name).secret.clone(), new.public.unwrap(), pem.unwrap(), new.secret.expose().into()];
    let verdict = |key: &str, header: Value| {
        let request = with_header(name, HEADER, &hs256(key, header, claims.clone()));
        judge(fusionauth, &request, &Secret::new(key).into()).signature
    };
    for key in &keys {
        assert_eq!(verdict(key, json!({ "alg": "HS256" })), SignatureVerdict::Invalid, "{key}");
    }
    assert_eq!(verdict("shared", json!({ "alg": "HS256" })), SignatureVerdict::Valid);
    for header in [
        json!({}),
        json!({ "alg": "hs256" }),
        json!({ "alg": "RS256" }),
        json!({ "alg": "HS256", "crit": ["b64"] }),
    ] {
        assert_eq!(verdict("shared", header.clone()), SignatureVerdict::Invalid, "{header}");
    }
}

/// LiveKit signs its users' access tokens with the same secret.
#[test]
fn a_token_with_no_body_hash_vouches_for_no_empty_body() {
    let name = "livekit/valid-plain";
    let mut claims = part(&token_of(name, "Authorization"), 1);
    claims.as_object_mut().unwrap().remove("sha256");
    let token = hs256(&case(name).secret, json!({ "alg": "HS256" }), claims);
    let request = with_header(name, "Authorization", &token).with_body("");
    assert_eq!(case(name).judge(&request).signature, SignatureVerdict::Invalid);
}

#[test]
fn signing_again_keeps_unknown_claims_and_renews_the_rest() {
    let name = "qstash/valid-plain";
    let mut old = part(&token_of(name, "Upstash-Signature"), 1);
    old["tenant"] = json!({ "name": "茶 / чай" });
    let token = hs256("other", json!({ "alg": "none", "kid": "mine" }), old.clone());
    let request = with_header(name, "Upstash-Signature", &token).with_body("{}");
    let signed = sign(provider("qstash"), request, &case(name).keys()).unwrap();
    let token = signed.header_text("Upstash-Signature").unwrap();
    let (now, new) = (NOW.as_second(), part(&token, 1));
    assert_ne!(new["jti"], old["jti"]);
    let expected = json!({
        "iss": "Upstash", "sub": format!("{URL}?x=1"), "exp": now + 300, "nbf": now, "iat": now,
        "jti": new["jti"], "body": "RBNvo1WzZ4oRRq0W9-hknpT7T8If536DEMBg9hyq_4o=", "tenant": old["tenant"],
    });
    assert_eq!(
        token,
        hs256(&case(name).secret, json!({ "alg": "HS256", "kid": "mine" }), expected)
    );
}

#[test]
fn a_token_is_fresh_until_it_expires() {
    let case = case("livekit/valid-plain");
    let keys = case.keys();
    let signed = sign(case.provider(), case.request(), &keys).unwrap();
    let verdicts = [-11, -10, 310, 311].map(|seconds| {
        let arrived = Some(NOW + SignedDuration::from_secs(seconds));
        let context = Context { keys: &keys, url: None, arrived };
        let limit = signing::explain(case.provider(), &signed, &context).tolerance.unwrap();
        let found = signing::judge(case.provider(), &signed, &context);
        format!("{} {} {}", found.signature, found.timestamp, limit.as_secs())
    });
    assert_eq!(
        verdicts,
        ["valid future 10", "valid fresh 10", "valid fresh 310", "valid stale 310"]
    );
}

#[test]
fn two_events_under_one_bearer_token_are_two_events() {
    let (home, case) = (Home::default(), case("google-pubsub/valid-plain"));
    let next = replaced(&case.request(), case.event_id.as_ref().unwrap(), "7");
    home.capture([case.request(), next].map(message));
    assert_eq!(home.column("", "duplicate"), json!([null, null]));
}

#[test]
fn a_time_that_is_not_signed_makes_no_replay_fresh() {
    let stale = case("http-message-signatures/stale");
    let listed = r#""content-digest" "@method" "@target-uri" "content-type" "@path""#;
    let added = format!("Signature-Input: new=({listed});created={}, ", stale.at);
    let request = replaced(&stale.request(), "Signature-Input: ", &added);
    let found = stale.judge(&replaced(&request, "Signature: ", "Signature: new=:AAAA:, "));
    assert_eq!(format!("{} {}", found.signature, found.timestamp), "valid stale");

    let case = case("truelayer/valid-plain");
    let header = BASE64_URL_SAFE_NO_PAD.encode(r#"{"alg":"ES512","tl_headers":""}"#);
    let unlisted = with_header(&case.name, "Tl-Signature", &format!("{header}.."));
    let signed = sign(case.provider(), unlisted, &case.signing_keys()).unwrap();
    let found = judge(case.provider(), &signed, &case.keys());
    assert_eq!(format!("{} {}", found.signature, found.timestamp), "valid none");
}

#[test]
fn a_message_signature_covers_what_it_lists() {
    let case = case("http-message-signatures/valid-hmac");
    let explain =
        |request: &Request| signing::explain(case.provider(), request, &case.context(&case.keys()));
    assert_eq!(explain(&case.request()).coverage, Coverage::EveryByte);
    let unknown = replaced(&case.request(), r#""@method""#, r#""@query-param";name="x""#);
    assert_eq!(explain(&unknown).verdict, SignatureVerdict::Unchecked);
    // A digest that cannot be checked leaves the body anybody's to change.
    let mut weak = case.request();
    weak.set_header("Content-Digest", "md5=:AAAA:").unwrap();
    let base = explain(&weak).signed_text.unwrap();
    let mac =
        Hmac::<sha2::Sha256>::new_from_slice(case.secret.as_bytes()).unwrap().chain_update(base);
    let signature = BASE64_STANDARD.encode(mac.finalize().into_bytes());
    weak.set_header("Signature", format!("sig1=:{signature}:")).unwrap();
    assert_eq!(explain(&weak).trouble, Some(signing::SignatureError::BodyDigest));
}

#[test]
fn a_test_key_is_printed_in_each_form_with_the_id_that_its_tokens_name() {
    let home = Home::default();
    home.ok("target add app http://127.0.0.1:9/");
    for (id, header) in [("plaid", "Plaid-Verification"), ("truelayer", "Tl-Signature")] {
        let printed =
            |form: &str| home.ok(&format!("providers keys {id} --target app --as {form}"));
        let [pem, jwk, jwks] = ["pem", "jwk", "jwks"].map(printed);
        let [key, set] = [&jwk, &jwks].map(|text| serde_json::from_str::<Value>(text).unwrap());
        assert!(pem.starts_with("-----BEGIN PUBLIC KEY") && key["d"].is_null());
        assert_eq!(set, json!({ "keys": [key] }));
        let app = App::accepting();
        home.ok(&format!("target set app {}", app.url));
        let kind = provider(id).sample_types().next().unwrap();
        home.ok(&format!("send --provider {id} --sample {kind} app"));
        let sent = app.received().pop().unwrap();
        let sent = Request::from_bytes(sent.head, sent.body);
        assert_eq!(part(&sent.header_text(header).unwrap(), 0)["kid"], key["kid"]);
        for text in [pem, jwk, jwks] {
            let keys = Keys::from(Secret::new(text));
            let context = Context { keys: &keys, url: None, arrived: Some(Timestamp::now()) };
            assert!(signing::judge(provider(id), &sent, &context).is_valid_and_fresh(), "{id}");
        }
    }
}

#[test]
fn the_tokens_inside_a_token_are_signed_with_it() {
    let store = provider("app-store");
    let new = signing::generate_keys(store).unwrap();
    let signer = Signer { keys: &new.secret.into(), url: None, time: Some(NOW) };
    let signed = signing::sign(store, signing::sample(store, None, NOW).unwrap(), &signer).unwrap();
    let outer: Value = serde_json::from_slice(signed.body()).unwrap();
    let inner = &part(outer["signedPayload"].as_str().unwrap(), 1)["data"]["signedTransactionInfo"];
    assert_eq!(part(inner.as_str().unwrap(), 1)["productId"], "com.example.shop.tea");
    let again = signing::sign(store, signed.clone(), &signer).unwrap();
    let content = |request| judge(store, request, signer.keys).content_hash;
    assert!(again != signed && content(&again) == content(&signed));
    let alone = signed.clone().with_body(json!({ "signedPayload": inner }).to_string());
    let root = Keys::from(Secret::new(new.public.unwrap()));
    assert_eq!(judge(store, &alone, &root).signature, SignatureVerdict::Valid);
}

#[test]
fn a_credential_is_left_out_of_what_is_shown_and_exported() {
    for name in ["chargebee", "cloudevents", "monday", "google-pubsub"]
        .map(|id| format!("{id}/valid-plain"))
    {
        let (home, case) = (Home::default(), case(&name));
        let value = case.request().header_text("Authorization").unwrap().into_owned();
        home.capture([message(case.request())]);
        for line in [
            "export --format http",
            "export --format har",
            "export --format curl",
            "list --column header:Authorization",
        ] {
            let text = home.ok(line);
            assert!(
                !text.is_empty() && !text.contains(&value[value.len() - 20..]),
                "{name}: {line}"
            );
        }
        let evidence =
            signing::explain(case.provider(), &case.request(), &case.context(&case.keys()));
        assert!(!format!("{evidence:?}").contains(&value[value.len() - 20..]), "{name}");
    }
}

#[test]
fn the_word_before_a_credential_is_read_in_any_case_and_the_credential_is_not() {
    let case = case("cloudevents/valid-plain");
    let verdict = |value: String| {
        case.judge(&with_header(&case.name, "Authorization", &value)).signature.to_string()
    };
    let values = [
        format!("bearer {}", case.secret),
        format!("Bearer {}", case.secret.to_lowercase()),
        case.secret.clone(),
    ];
    assert_eq!(values.map(verdict), ["valid", "invalid", "invalid"]);
}

#[test]
fn a_provider_that_signs_nothing_is_never_valid_and_needs_no_secret_to_send() {
    let (home, strava) = (Home::default(), provider("strava"));
    let sample = signing::sample(strava, None, NOW).unwrap().framed().unwrap();
    for keys in [Keys::default(), Secret::new("any").into()] {
        assert_eq!(judge(strava, &sample, &keys).signature, SignatureVerdict::Unchecked);
    }
    home.file("in.http", sample.to_bytes());
    let said = home.run("verify in.http").ends_with(1).text();
    assert_has(&said, "signs nothing");
    assert!(!said.contains("--secret"), "{said}");
    let app = App::accepting();
    home.ok(&format!("send --provider strava --sample activity.create {}", app.url));
    assert_eq!(app.received().len(), 1);
    home.file("secret", "any");
    assert_has(
        &home.refused("endpoint add runs --provider strava --secret-file secret"),
        "signs nothing",
    );
}

#[test]
fn an_unsigned_providers_shape_does_not_get_a_forgery_past_an_endpoints_secret() {
    let (home, app) = (Home::default(), App::accepting());
    home.file("secret", "whsec_c2VjcmV0");
    home.ok(&format!("endpoint add shop --path /shop --secret-file secret --forward {}", app.url));
    let mut forged = signing::sample(provider("strava"), None, NOW).unwrap();
    forged.set_target("/shop").unwrap();
    forged.set_header("Host", "shop.example.test").unwrap();
    home.listen("").send(&message(forged.framed().unwrap()));
    assert_eq!(home.column("", "signature"), json!(["unchecked"]));
    assert_eq!(app.received().len(), 0);
}

#[test]
fn a_file_whose_tokens_would_prove_nothing_or_leak_is_refused() {
    for (keys, why) in [
        ("jwt = 'none'", "HS256"),
        ("jwt = 'HS256'\nclaims = { a = '{secret|sha256|hex}' }", "anyone can read"),
        ("jwt = 'HS256'\ntimestamp = 'header:X-Time'", "timestamp"),
        ("jwt = 'HS256'\nlisted_headers = 'h'", "detached"),
        ("jwt = 'HS256'\nnew_claims = '[]'", "JSON object"),
        ("jwt = 'ES256'\nchain = 'leaf'", "object identifier"),
    ] {
        let file = format!("name = 'A'\n[scheme]\nsignature = 'header:X-Token'\n{keys}");
        assert_has(&Provider::read("a.toml", &file).unwrap_err().message, why);
    }
}
