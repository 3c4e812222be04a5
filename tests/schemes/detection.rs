//! Telling the provider from the request alone.

use std::sync::LazyLock;

use hookloupe::model::{Request, SignatureVerdict};
use hookloupe::provider::{Catalogue, Provider};
use hookloupe::signing;
use serde_json::json;

use crate::fixtures::{CASES, CATALOGUE, Case, NOW, case, provider, replaced};
use crate::support::{Home, SECRET, assert_has, post, snapex};

static REGIONAL_CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let lines = include_str!("../fixtures/signatures-regional.jsonl").lines();
    lines.map(|line| serde_json::from_str(line).unwrap()).collect()
});

fn detected(catalogue: &Catalogue, request: &Request) -> Option<String> {
    catalogue.detect(request).map(|provider| provider.id.clone())
}

fn is_newcomer(id: &str) -> bool {
    CATALOGUE.listings().iter().any(|one| one.id == id && one.is_newcomer)
}

fn shares_scheme(one: &Provider, other: &Provider) -> bool {
    one.schemes().eq(other.schemes())
}

/// Without the `User-Agent` that Polar sends, nothing tells its requests from Standard Webhooks'.
fn telling_cases() -> impl Iterator<Item = &'static Case> {
    CASES
        .iter()
        .chain(&*REGIONAL_CASES)
        .filter(|case| case.provider != "polar" || case.request().header("user-agent").is_some())
}

#[test]
fn detection_makes_no_good_request_invalid_and_keeps_the_established_providers() {
    let mut wrong = Vec::new();
    for case in telling_cases().filter(|case| case.signature == "valid") {
        let request = case.request();
        let found = CATALOGUE.detect(&request);
        let verdict =
            |found| signing::judge(found, &request, &case.context(&case.keys())).signature;
        // Without its own header names, Svix is plain Standard Webhooks.
        let is_right = if is_newcomer(&case.provider) || case.name.contains("unbranded") {
            found.is_none_or(|found| verdict(found) == SignatureVerdict::Valid)
        } else {
            found.is_some_and(|found| found.id == case.provider)
        };
        wrong.extend((!is_right).then(|| (&case.name, found.map(|found| &found.id))));
    }
    assert_eq!(wrong, []);
}

#[test]
fn every_sample_is_detected_as_its_own_provider_or_one_with_its_scheme() {
    let mut wrong = Vec::new();
    for sender in CATALOGUE.all() {
        for sample in signing::signed_samples(sender, NOW).unwrap() {
            let is_right = match CATALOGUE.detect(&sample) {
                Some(found) if sender.detect.is_empty() => shares_scheme(found, sender),
                Some(found) => found.id == sender.id,
                None => sender.detect.is_empty(),
            };
            wrong.extend((!is_right).then(|| (&sender.id, detected(&CATALOGUE, &sample))));
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn a_broken_request_is_never_taken_for_one_of_another_scheme() {
    let mut wrong = Vec::new();
    for case in telling_cases().filter(|case| case.signature != "valid") {
        let Some(found) = CATALOGUE.detect(&case.request()) else { continue };
        let is_kin = is_newcomer(&case.provider) && found.scheme == case.provider().scheme;
        let imitates = case.name == "snapex/signed-as-standard-webhooks";
        let expected = if imitates { "standard-webhooks" } else { &case.provider };
        wrong.extend((found.id != expected && !is_kin).then_some((&case.name, &found.id)));
    }
    assert_eq!(wrong, []);
}

#[test]
fn a_listing_says_what_its_file_does() {
    let catalogue = Catalogue::load([]);
    let listings = catalogue.listings();
    assert_eq!(listings.iter().filter(|one| !one.is_newcomer).count(), 52);
    assert_eq!(catalogue.files_parsed(), 0);
    for one in listings {
        let text = Catalogue::built_in_file(&one.id).unwrap();
        let read = Provider::read(&format!("{}.toml", one.id), &text).unwrap();
        assert_eq!((&one.name, &one.aliases[..]), (&read.name, &read.aliases[..]));
        assert!(read.sample_types().eq(&one.sample_types), "{}", one.id);
        for place in read.schemes().flat_map(|scheme| &scheme.signature) {
            let written = place.to_string();
            let header = written.strip_prefix("header:").and_then(|rest| rest.split(' ').next());
            assert!(header.is_none_or(|name| one.signs_in_header(name)), "{}: {place}", one.id);
        }
    }
}

#[test]
fn a_request_costs_one_file_and_a_few_rules() {
    let with_password = |name: &str| {
        let mut request = case(name).request();
        request.set_header("Authorization", "Basic dTpw").unwrap();
        request
    };
    for (request, id, most_rules) in [
        (case("stripe/valid-plain").request(), "stripe", 2),
        (with_password("stripe/valid-plain"), "stripe", 2),
        (case("github/valid-plain").request(), "github", 5),
        (case("snapex/valid-plain").request(), "snapex", 20),
    ] {
        let catalogue = Catalogue::load([]);
        let found = catalogue.detection(&request);
        assert_eq!((found.provider().unwrap().id.as_str(), catalogue.files_parsed()), (id, 1));
        assert!(
            found.rules_tried <= most_rules && !found.searched_payload,
            "{id}: {}",
            found.rules_tried
        );
    }
    let catalogue = Catalogue::load([]);
    let stranger = Request::new("POST", "/?a=1", [("X-Acme", "1")], r#"{"colour":"red"}"#).unwrap();
    let found = catalogue.detection(&stranger);
    assert!(found.candidates.is_empty() && found.searched_payload);
    assert_eq!((found.rules_tried, catalogue.files_parsed()), (0, 0));
    assert_eq!(catalogue.search("forgejo").len(), 1);
    assert_eq!(
        (catalogue.get("SNAPEX").unwrap().id.as_str(), catalogue.files_parsed()),
        ("snapex", 1)
    );
}

#[test]
fn a_newcomer_takes_nothing_from_an_established_provider_or_a_users_file() {
    let stripe = case("stripe/valid-plain").request();
    for sender in CATALOGUE.all().iter().filter(|sender| is_newcomer(&sender.id)) {
        let sample = signing::signed_samples(sender, NOW).unwrap().swap_remove(0);
        if detected(&CATALOGUE, &sample).as_ref() != Some(&sender.id) {
            continue;
        }
        // Those that narrow an established provider's signature bring that one along.
        if CATALOGUE.those(|one| !one.is_newcomer).any(|old| has_signature_of(&sample, old)) {
            continue;
        }
        let mut relayed = sample.clone();
        relayed.set_header("Stripe-Signature", stripe.header("stripe-signature").unwrap()).unwrap();
        assert_eq!(detected(&CATALOGUE, &relayed).as_deref(), Some("stripe"), "{}", sender.id);
        let Some(place) = sender.scheme.signature.first() else { continue };
        let file = user_file("mine", "", &format!("algorithm = 'token'\nsignature = '{place}'"));
        if sender.fields(&sample).find(place).is_some() {
            let found = detected(&Catalogue::load([file]), &sample);
            assert_eq!(found.as_deref(), Some("mine"), "{}", sender.id);
        }
    }
}

fn has_signature_of(request: &Request, provider: &Provider) -> bool {
    let places = &provider.scheme.signature;
    places.iter().any(|place| !place.is_in_body() && provider.fields(request).find(place).is_some())
}

#[test]
fn a_users_file_keeps_its_requests_when_a_built_in_one_gets_its_name() {
    let file = user_file("epay", "", "signature = 'header:X-Epay'");
    let catalogue =
        Catalogue::load([file, user_file("svix", "", "signature = 'header:Svix-Signature'")]);
    let own = Request::new("POST", "/", [("X-Epay", "00")], "{}").unwrap();
    assert!(!catalogue.detect(&own).unwrap().is_built_in);
    let sample = |id| signing::signed_samples(provider(id), NOW).unwrap().swap_remove(0);
    assert_eq!(detected(&catalogue, &sample("epay")), None);
    assert_eq!(detected(&catalogue, &sample("resend")).as_deref(), Some("svix"));
}

#[test]
fn providers_that_tie_verify_if_they_share_a_scheme_and_are_offered_if_not() {
    let home = Home::default();
    let token = "algorithm = 'token'\nsignature = 'header:X-Pass'";
    let save = |id, scheme| {
        let (name, text) = user_file(id, "", scheme);
        home.file(&format!("data/providers/{name}"), text);
    };
    save("one", token);
    save("two", token);
    home.file("in.http", post("/", &[("X-Pass", SECRET)], "{}").to_bytes());
    assert_eq!(home.json("verify in.http --secret-env SECRET")[0]["signature"], "valid");

    save("three", "signature = 'header:X-Pass'");
    let said = |line| home.run(line).text();
    let record = said("verify in.http --secret-env SECRET --json");
    assert_has(&record, r#""signature":"unchecked""#);
    assert_has(&said("verify in.http"), "Try --provider one or --provider three or --provider two");
    assert_has(&said("verify in.http --secret-env SECRET"), "Try --provider one or --provider two");
}

#[test]
fn a_provider_that_is_never_detected_is_offered_where_the_secret_verifies() {
    let home = Home::default();
    let request = post("/", &[("Authorization", &format!("Bearer {SECRET}"))], "{}");
    home.file("in.http", request.to_bytes());
    assert_has(&home.run("verify in.http --secret-env SECRET").text(), "--provider bearer-token");
    assert!(!home.run("verify in.http --secret-env OTHER_SECRET").text().contains("Try"));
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
fn no_file_of_the_users_changes_how_an_established_providers_requests_are_detected() {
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
            if let Some(before) = detected(&CATALOGUE, &request).filter(|id| !is_newcomer(id)) {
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

#[test]
fn saving_a_provider_makes_no_request_of_a_built_in_one_invalid() {
    let home = Home::default();
    let notion = home.ok("providers show notion --file");
    home.file("acme.toml", notion.replace("[scheme]", "[scheme]\nalgorithm = 'hmac-sha512'"));
    assert_has(&home.refused("providers add acme.toml"), "also fits the requests of Notion");
    home.file("my-notion.toml", notion);
    home.ok("providers add my-notion.toml");
}
