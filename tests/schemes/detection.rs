//! Telling the provider from the request alone.

use hookloupe::model::Request;
use hookloupe::provider::Catalogue;

use crate::fixtures::{CASES, CATALOGUE, case, replaced};

fn detected(catalogue: &Catalogue, request: &Request) -> Option<String> {
    catalogue.detect(request).map(|provider| provider.id.clone())
}

#[test]
fn every_valid_case_is_detected() {
    for case in CASES.iter().filter(|case| case.signature == "valid") {
        // Without its own header names, Svix is plain Standard Webhooks.
        let unbranded = case.name == "svix/valid-unbranded-headers";
        let expected = if unbranded { "standard-webhooks" } else { &case.provider };
        assert_eq!(
            detected(&CATALOGUE, &case.request()).as_deref(),
            Some(expected),
            "{}",
            case.name
        );
    }
}

#[test]
fn a_broken_request_is_never_taken_for_another_providers() {
    for case in CASES.iter().filter(|case| case.name != "svix/valid-unbranded-headers") {
        let found = detected(&CATALOGUE, &case.request());
        let imitates = case.name == "snapex/signed-as-standard-webhooks";
        let expected = if imitates { "standard-webhooks" } else { &case.provider };
        assert!(found.as_ref().is_none_or(|id| id == expected), "{}: {found:?}", case.name);
    }
}

#[test]
fn where_nothing_is_certain_there_is_no_guess() {
    let hex = "ab".repeat(32);
    let hub = format!("sha256={hex}");
    for headers in [
        vec![],
        vec![("User-Agent", "Stripe/1.0")],
        vec![("X-Signature", hex.as_str())],
        vec![("X-Hub-Signature-256", &hub)],
        vec![("Webhook-Signature", &hex), ("Webhook-Id", "1")],
        vec![("Stripe-Signature", "t=1,v1=ab"), ("Paddle-Signature", "ts=1;h1=ab")],
    ] {
        let request = Request::new("POST", "/", headers.clone(), r#"{"id":1,"sign":"ab"}"#);
        assert_eq!(detected(&CATALOGUE, &request.unwrap()), None, "{headers:?}");
    }
}

#[test]
fn a_users_provider_wins_a_tie_but_takes_no_surer_ones_requests() {
    let with = |scheme: &str| {
        let text = format!("name = 'Mine'\n[scheme]\nsignature = 'header:X-Signature'\n{scheme}");
        Catalogue::load([("mine.toml".to_owned(), text)])
    };
    let ironix = case("ironixpay/valid-plain").request();
    let untimed = with("signed = '{body}'");
    assert_eq!(detected(&untimed, &ironix).unwrap(), "ironixpay");
    let unknown = replaced(&ironix, "X-Timestamp", "X-Other").with_body("{}");
    assert_eq!(detected(&untimed, &unknown).unwrap(), "mine");
    let timed = with("signed = '{timestamp}{body}'\ntimestamp = 'header:X-Timestamp'");
    assert_eq!(detected(&timed, &ironix.with_body("{}")).unwrap(), "mine");
}
