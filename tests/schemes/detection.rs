//! Telling the provider from the request alone.

use hookloupe::model::Request;
use hookloupe::provider::Catalogue;
use serde_json::json;

use crate::fixtures::{CASES, CATALOGUE, case, replaced};
use crate::support::{Home, SECRET, assert_has, post, snapex};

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

fn user_file(id: &str, top: &str, scheme: &str) -> (String, String) {
    (format!("{id}.toml"), format!("name = '{id}'\n{top}\n[scheme]\nsigned = '{{body}}'\n{scheme}"))
}

#[test]
fn no_file_of_the_users_changes_how_a_built_in_providers_requests_are_detected() {
    let scheme = "signature = 'header:Webhook-Signature'";
    let with_rule = |rule: &str| vec![user_file("acme", &format!("detect = '{rule}'"), scheme)];
    let copies = CATALOGUE.all().iter().map(|provider| {
        (format!("{}.toml", provider.id), Catalogue::built_in_file(&provider.id).unwrap())
    });
    for files in [
        vec![user_file("acme", "", scheme)],
        vec![user_file("acme", "", "signature = 'header:X-Signature'")],
        with_rule("header:Webhook-Signature and header:Webhook-Timestamp and header:Webhook-Id"),
        with_rule("header:Content-Type and header:Host and method = POST"),
        with_rule("header:X-* and header:Con*"),
        with_rule("not header:X-Acme"),
        vec![user_file("stripe", "detect = ['header:Stripe-Signature', 'header:Host']", scheme)],
        copies.collect(),
    ] {
        let catalogue = Catalogue::load(files.clone());
        assert_eq!(catalogue.problems(), []);
        for case in CASES.iter() {
            let request = case.request();
            if let Some(before) = detected(&CATALOGUE, &request) {
                assert_eq!(
                    detected(&catalogue, &request),
                    Some(before),
                    "{}: {:?}",
                    case.name,
                    files[0]
                );
            }
        }
    }
}

#[test]
fn a_users_provider_is_detected_where_its_requests_differ() {
    let snapex = case("snapex/valid-plain").request();
    let scheme = "signature = 'header:Webhook-Signature'";
    let catalogue = Catalogue::load([
        user_file("plain", "", scheme),
        user_file("prefixed", "", &format!("{scheme}\nprefix = 'sha256='")),
        user_file("shop", "detect = 'header:Webhook-Signature and header:X-Till-Id'", scheme),
        user_file("acme", "detect = 'header:User-Agent = Acme/*'", scheme),
    ]);
    let with_header = |name, value| {
        let mut request = snapex.clone();
        request.set_header(name, value).unwrap();
        request
    };
    for (request, id) in [
        (snapex.clone(), "snapex"),
        (replaced(&snapex, "v1=", ""), "plain"),
        (replaced(&snapex, "v1=", "sha256="), "prefixed"),
        (with_header("X-Till-Id", "1"), "shop"),
        (with_header("User-Agent", "Acme/2"), "acme"),
    ] {
        assert_eq!(detected(&catalogue, &request).as_deref(), Some(id));
    }
}

#[test]
fn inferring_and_saving_a_scheme_leaves_stored_events_valid() {
    let home = Home::default();
    home.ok("endpoint set default --secret-env SECRET");
    home.capture([snapex::event("evt_1")]);
    let time = snapex::now().to_string();
    let signature = format!("sha256={}", snapex::digest(SECRET, &time, b"{}"));
    let request =
        post("/", &[("Webhook-Signature", &signature), ("Webhook-Timestamp", &time)], "{}");
    home.file("acme.http", request.to_bytes());
    home.ok("providers infer acme.http --secret-env SECRET --name Acme --save");
    home.capture([request, snapex::event("evt_2")]);
    assert_eq!(home.column("is:valid provider:snapex", "provider"), json!(["snapex", "snapex"]));
    assert_eq!(home.column("is:valid provider:acme", "provider"), json!(["acme"]));
}

#[test]
fn saving_a_provider_does_not_take_the_requests_of_another_of_the_users() {
    let home = Home::default();
    for (id, top) in
        [("one", ""), ("two", ""), ("three", "detect = 'header:X-Sig and method = POST'")]
    {
        let (name, text) = user_file(id, top, "signature = 'header:X-Sig'");
        home.file(&name, text);
    }
    home.ok("providers add one.toml");
    home.ok("providers add two.toml");
    assert_has(&home.ok("providers show two --file"), "detect = []");
    assert_has(&home.refused("providers add three.toml"), "also fits the requests of one");
    home.capture([post("/", &[("X-Sig", "00")], "{}")]);
    assert_eq!(home.column("", "provider"), json!(["one"]));
}
