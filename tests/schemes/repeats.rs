//! Every provider's repeats, through the receiver.

use hookloupe::engine::{Engine, OpenOptions};
use hookloupe::model::{Endpoint, Request};
use hookloupe::provider::{Fields, Place, Provider};
use hookloupe::signing::{self, Signer, write};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::fixtures::{plain_case, signing_providers};
use crate::support::{Home, Message};

const ORIGIN: &str = "https://shop.example.test";

/// Id headers that the provider renews when it delivers an event again.
const RENEWED: [(&str, &str); 3] =
    [("gitea", "X-Gitea-Delivery"), ("sentry", "Request-ID"), ("shopify", "X-Shopify-Webhook-Id")];

fn add_endpoints(home: &Home) {
    let engine =
        Engine::open(&OpenOptions { data_dir: Some(home.data()), ..Default::default() }).unwrap();
    for provider in signing_providers() {
        let (id, keys) = (provider.id.clone(), plain_case(provider).keys());
        let (name, path, public_url) =
            (id.clone(), format!("/{id}"), Some(format!("{ORIGIN}/{id}")));
        let endpoint =
            Endpoint { name, path, provider: Some(id), keys, public_url, ..Default::default() };
        engine.save_endpoint(None, endpoint).unwrap();
    }
}

fn new_event(provider: &Provider) -> Request {
    let mut request = signing::sample(provider, None, Timestamp::now()).unwrap();
    let query = request.query().map(|query| format!("?{query}")).unwrap_or_default();
    request.set_target(&format!("/{}{query}", provider.id)).unwrap();
    request.set_header("Host", "shop.example.test").unwrap();
    request
}

fn signed(provider: &Provider, request: Request, seconds_ago: i64) -> Message {
    let (keys, url) =
        (plain_case(provider).signing_keys(), format!("{ORIGIN}{}", request.target()));
    let time = Some(Timestamp::now() - SignedDuration::from_secs(seconds_ago));
    let signer = Signer { keys: &keys, url: Some(&url), time };
    let request = signing::sign(provider, request, &signer).unwrap().framed().unwrap();
    Message { head: request.head().to_vec(), body: request.body().to_vec() }
}

fn delivery_hash(provider: &Provider, message: &Message) -> i64 {
    let request = Request::from_bytes(message.head.clone(), message.body.clone());
    plain_case(provider).judge(&request).delivery_hash
}

/// With another value wherever the provider changes one between attempts.
fn retried(provider: &Provider, first: &Request) -> Request {
    let renewed = RENEWED.iter().filter(|(id, _)| *id == provider.id);
    let renewed = Vec::from_iter(renewed.map(|(_, name)| Place::Header((*name).to_owned())));
    let mut retry = first.clone();
    for place in provider.event.changes.iter().chain(provider.event.retry_id.iter()).chain(&renewed)
    {
        if Fields::new(first).get(place).is_some() {
            write::set(&mut retry, place, b"1800000002").unwrap();
        }
    }
    retry
}

#[test]
fn every_providers_copy_and_retry_are_repeats_and_its_next_event_is_not() {
    let home = Home::default();
    add_endpoints(&home);
    let receiver = home.listen("");
    let mut expected = Vec::new();
    for provider in signing_providers() {
        let event = new_event(provider);
        let first = signed(provider, event.clone(), 30);
        // Each at a time of its own, as some schemes sign nothing else.
        let retry = signed(provider, retried(provider, &event), 15);
        let next = signed(provider, new_event(provider), 0);
        // With no signed time or changing field, a retry has the first one's bytes and signature.
        let is_alike = delivery_hash(provider, &retry) == delivery_hash(provider, &first);
        assert!(!is_alike || provider.scheme.timestamp.is_none(), "{}", provider.id);
        let first_id = expected.len() + 1;
        for (request, duplicate) in [
            (&first, None),
            (&first, Some("identical")),
            (&retry, Some(if is_alike { "identical" } else { "retry" })),
            (&next, None),
        ] {
            receiver.send(request);
            expected.push(json!([
                provider.id,
                "valid",
                duplicate,
                duplicate.map(|_| first_id),
                null
            ]));
        }
    }
    let fields = ["provider", "signature", "duplicate", "duplicate_of", "reissue_of"];
    let rows = home.json("list");
    let found = rows.iter().map(|row| Value::from_iter(fields.map(|field| row[field].clone())));
    let wrong = Vec::from_iter(found.zip(&expected).filter(|(found, expected)| found != *expected));
    assert_eq!((wrong, rows.len()), (Vec::new(), 4 * signing_providers().count()));
}

#[test]
fn a_new_id_makes_another_event_unless_the_id_is_unsigned() {
    let mut unsigned = Vec::new();
    for provider in signing_providers() {
        let keys = plain_case(provider).signing_keys();
        let name = |request: Request| {
            let request = crate::fixtures::sign(provider, request, &keys).unwrap();
            let read = crate::fixtures::judge(provider, &request, &keys);
            (read.event_id, read.signed_hash)
        };
        let event = new_event(provider);
        let renewed = |seed| signing::as_new_event(provider, &event, seed).map(name);
        let Ok(new) = renewed(1) else {
            unsigned.push(format!("{} has none", provider.id));
            continue;
        };
        let old = name(event.clone());
        assert_ne!(new, old, "{}", provider.id);
        assert_eq!(new.0, renewed(1).unwrap().0, "{}", provider.id);
        assert_ne!(new, renewed(2).unwrap(), "{}", provider.id);
        if new.1.is_some() && new.1 == old.1 {
            unsigned.push(provider.id.clone());
        }
    }
    let is_unsigned = |id: &str| unsigned.iter().any(|found| found == id);
    assert!(
        ["github", "mailgun", "meta has none", "shopify", "twilio"].into_iter().all(is_unsigned)
    );
    assert!(!["stripe", "svix", "snapex", "livekit", "kinde"].into_iter().any(is_unsigned));
}
