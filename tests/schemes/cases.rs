//! Verdicts, and the evidence for them.

use base64::prelude::*;
use hmac::{Hmac, KeyInit, Mac};
use hookloupe::model::{Keys, Request, Secret, SignatureVerdict};
use hookloupe::provider::Span;
use hookloupe::signing::{self, Context, Coverage, Evidence};
use itertools::Itertools;

use crate::fixtures::{
    CASES, CATALOGUE, Case, URL, case, judge, plain_case, provider, recorded_cases, replaced, sign,
    signing_providers,
};

/// Providers that have cases, and on purpose no file.
const LEFT_OUT: [&str; 0] = [];

fn explain(case: &Case, request: &Request, keys: &Keys) -> Evidence {
    signing::explain(case.provider(), request, &case.context(keys))
}

#[test]
fn every_built_in_file_loads() {
    assert_eq!(CATALOGUE.problems(), []);
    for provider in CATALOGUE.all() {
        assert!(provider.docs.is_some() && provider.secret_help.is_some(), "{}", provider.id);
    }
}

#[test]
fn every_case_has_its_provider() {
    let lacking =
        recorded_cases().map(|case| case.provider).filter(|id| CATALOGUE.get(id).is_none());
    assert_eq!(lacking.unique().collect_vec(), LEFT_OUT);
}

#[test]
fn every_case_gets_its_verdicts() {
    let mut wrong = Vec::new();
    for case in CASES.iter() {
        let found = case.judge(&case.request());
        let found = (found.signature.to_string(), found.timestamp.to_string(), found.event_id);
        if found != (case.signature.clone(), case.timestamp.clone(), case.event_id.clone()) {
            wrong.push(format!("{}: {found:?}", case.name));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn the_evidence_agrees_with_the_verdict_and_holds_no_secret() {
    for case in CASES.iter() {
        let request = case.request();
        let evidence = explain(case, &request, &case.keys());
        assert_eq!(evidence.verdict.to_string(), case.signature, "{}", case.name);
        if let Some(computed) = &evidence.computed {
            let matches = evidence.received.iter().any(|mark| {
                mark.text == *computed
                    || (evidence.scheme.compare_decoded && mark.text.eq_ignore_ascii_case(computed))
            });
            let passes = case.signature == "valid";
            assert!(matches == passes || evidence.trouble.is_some(), "{}", case.name);
        }
        let text = String::from_utf8_lossy(evidence.signed_text.as_deref().unwrap_or_default());
        assert!(!format!("{evidence:?}{text}").contains(&case.secret), "{}", case.name);
        // What stands inside a token is marked by the whole token.
        let time = evidence.timestamp.iter().filter(|_| evidence.scheme.envelope.is_none());
        for mark in time.chain(evidence.id.iter().filter(|_| !evidence.scheme.is_wrapped())) {
            let written = match mark.span.clone() {
                Span::Head(span) => request.head().slice(span),
                Span::Body(span) => request.body().slice(span),
            };
            assert_eq!(String::from_utf8_lossy(&written).trim_matches('"'), mark.text);
        }
    }
}

#[test]
fn without_a_secret_nothing_is_invalid_and_the_hashes_are_the_same() {
    for case in CASES.iter() {
        let (request, none) = (case.request(), Keys::default());
        let bare = signing::judge(case.provider(), &request, &case.context(&none));
        let mut keyed = case.judge(&request);
        if case.provider().encrypted.is_some() {
            (keyed.order, keyed.amount, keyed.currency) = (None, None, None);
        }
        assert_eq!(bare.signature, SignatureVerdict::Unchecked, "{}", case.name);
        assert_eq!(bare, hookloupe::model::Judgement { signature: bare.signature, ..keyed });
    }
}

#[test]
fn any_of_several_secrets_may_match() {
    for provider in signing_providers() {
        let (right, wrong) = (plain_case(provider), signing::key::generate_for(&provider.scheme));
        let mut keys = right.keys();
        keys.secrets.splice(0..0, [Secret::new("?"), wrong.unwrap().secret]);
        let evidence = explain(right, &right.request(), &keys);
        assert_eq!(
            (evidence.verdict, evidence.secret),
            (SignatureVerdict::Valid, Some(2)),
            "{}",
            provider.id
        );
    }
}

#[test]
fn a_bad_key_or_a_missing_parameter_is_named() {
    let bad_key = |name, secret| (case(name), case(name).keys_with(secret));
    let no_params = |name| (case(name), Keys::from(Secret::new(&case(name).secret)));
    for ((case, keys), named) in [
        (bad_key("adyen/valid-plain", "not hex"), "hex digits"),
        (bad_key("svix/valid-plain", "whsec_not*base64"), "base64"),
        (bad_key("svix/valid-plain", "whsec_"), "nothing after its prefix"),
        (bad_key("discord/valid-plain", "abcdef"), "public key for Ed25519"),
        (bad_key("alipay/valid-plain", &case("sendgrid/valid-plain").secret), "key for RSA"),
        (bad_key("stripe/valid-plain", &case("paypal/valid-plain").secret), "shared secret"),
        (no_params("paypal/valid-plain"), "webhook_id"),
    ] {
        let evidence = explain(case, &case.request(), &keys);
        assert_eq!(evidence.verdict, SignatureVerdict::Unchecked, "{named}");
        let message = evidence.trouble.unwrap().to_string();
        assert!(message.contains(named), "{message}");
        assert_eq!(signing::check_keys(case.provider(), &keys).unwrap_err().to_string(), message);
    }
    let (v2a, keys) = no_params("standard-webhooks/v2a-valid-plain");
    assert!(
        explain(v2a, &v2a.request(), &keys).trouble.unwrap().to_string().contains("endpoint_id")
    );
    let square = case("square/valid-plain");
    let context = Context { keys: &square.keys(), url: None, arrived: None };
    let evidence = signing::explain(square.provider(), &square.request(), &context);
    assert_eq!(evidence.verdict, SignatureVerdict::Unchecked);
}

#[test]
fn a_public_key_is_read_however_it_was_pasted() {
    for case in ["paypal/valid-plain", "wechat-pay/valid-plain"].map(case) {
        let pem = case.secret.trim();
        let bare = String::from_iter(pem.lines().filter(|line| !line.starts_with('-')));
        let forms = ["\r\n", " ", "", "\\n"].map(|line_break| pem.replace('\n', line_break));
        for text in forms.into_iter().chain([bare, format!("Bag Attributes\n{pem}\n{pem}")]) {
            let evidence = explain(case, &case.request(), &case.keys_with(&text));
            assert_eq!(evidence.verdict, SignatureVerdict::Valid, "{text}");
        }
    }
}

#[test]
fn a_public_key_cannot_be_used_to_forge() {
    let case = case("discord/valid-plain");
    let edited = replaced(&case.request(), "ORD-", "FREE-");
    let forged = sign(case.provider(), edited, &case.keys()).unwrap();
    assert_eq!(case.judge(&forged).signature, SignatureVerdict::Invalid);
}

#[test]
fn what_is_not_covered_is_said() {
    let coverage = |name| explain(case(name), &case(name).request(), &case(name).keys()).coverage;
    for name in CASES.iter().map(|case| case.name.as_str()) {
        if name.ends_with("tampered-body-still-valid") || name == "mailgun/valid-form-fields" {
            assert_eq!(coverage(name), Coverage::Nothing, "{name}");
        }
    }
    assert!(matches!(coverage("adyen/valid-plain"), Coverage::Fields(names) if names.len() == 8));
    assert_eq!(coverage("paypal/valid-plain"), Coverage::Checksum);
    assert_eq!(coverage("twilio/valid-plain"), Coverage::Values);
    for name in ["gitlab/signing-token-valid", "twilio/valid-json-bodysha256", "snapex/valid-plain"]
    {
        assert_eq!(coverage(name), Coverage::EveryByte, "{name}");
    }
}

#[test]
fn every_item_of_a_batch_must_verify() {
    let case = case("adyen/valid-plain");
    let request = case.request();
    let body = str::from_utf8(request.body()).unwrap();
    let item = &body[body.find('[').unwrap() + 1..body.rfind(']').unwrap()];
    let with = |second: &str| replaced(&request, item, &format!("{item},{second}"));
    assert_eq!(case.judge(&with(item)).signature, SignatureVerdict::Valid);
    for (old, new) in [
        ("\"value\":", "\"value\":9"),
        ("hmacSignature", "other"),
        ("NotificationRequestItem", "Other"),
    ] {
        let batch = with(&item.replace(old, new));
        assert_eq!(case.judge(&batch).signature, SignatureVerdict::Invalid, "{old}");
    }
}

#[test]
fn comparison_follows_the_providers_own_code() {
    let verdict = |name, change: fn(&str) -> String| {
        let (case, request) = (case(name), case(name).request());
        let old = &explain(case, &request, &case.keys()).carriers[0].text;
        case.judge(&replaced(&request, old, &change(old))).signature.to_string()
    };
    assert_eq!(verdict("gocardless/valid-plain", str::to_uppercase), "valid");
    assert_eq!(verdict("razorpay/valid-plain", str::to_uppercase), "invalid");
    let spaced = |text: &str| text.replace(',', ", ");
    assert_eq!(verdict("mercadopago/valid-plain", spaced), "valid");
    assert_eq!(verdict("stripe/valid-plain", spaced), "invalid");
    let swapped = |text: &str| Vec::from_iter(text.rsplit(',')).join(",");
    assert_eq!(verdict("mux/valid-plain", swapped), "valid");
    assert_eq!(verdict("sanity/valid-plain", swapped), "invalid");
    assert_eq!(verdict("snapex/valid-plain", |_| String::new()), "missing");
    assert_eq!(verdict("snapex/valid-plain", |_| "v1=".into()), "invalid");
}

#[test]
fn the_event_is_read_from_its_signed_fields() {
    let snapex = case("snapex/valid-plain");
    let plain = snapex.judge(&snapex.request());
    assert_eq!(plain.event_type.as_deref(), Some("invoice.paid"));
    assert_eq!(plain.event_time_ms, Some(1_788_717_553_000));
    assert!(plain.object_id.is_some() && !plain.live && !plain.id_mismatch);
    assert!(snapex.judge(&replaced(&snapex.request(), ":\"test\"", ":\"live\"")).live);
    assert!(snapex.judge(&case("snapex/id-header-changed-still-valid").request()).id_mismatch);
    let ironix = case("ironixpay/valid-plain");
    assert!(ironix.judge(&replaced(&ironix.request(), "mode\":false", "mode\":true")).live);
}

#[test]
fn long_ids_are_cut_but_stay_distinct() {
    let case = case("ironixpay/valid-plain");
    let [a, b] = ["a", "b"].map(|end| {
        let long = replaced(&case.request(), "evt_", &("я".repeat(100_000) + end));
        case.judge(&long).event_id.unwrap()
    });
    assert!(a != b && a.len() < 600);
}

#[test]
fn a_canonical_form_is_made_up_to_its_limit() {
    for (name, start, end) in
        [("twilio/valid-plain", "a=", ""), ("nowpayments/valid-plain", "\"", "\"")]
    {
        let case = case(name);
        let of_size = |size: usize| {
            let filler = "x".repeat(size - start.len() - end.len());
            case.request().with_body([start, &filler, end].concat())
        };
        let signed = sign(case.provider(), of_size(2 << 20), &case.keys()).unwrap();
        assert!(judge(case.provider(), &signed, &case.keys()).is_valid_and_fresh());
        let evidence = explain(case, &of_size((2 << 20) + 1), &case.keys());
        assert_eq!(evidence.verdict, SignatureVerdict::Unchecked);
        assert!(evidence.trouble.unwrap().to_string().contains("2.0 MiB"));
    }
}

#[test]
fn giteas_signed_payload_in_the_query_vouches_for_no_posted_body() {
    let case = case("gitea/valid-form-payload");
    let mut moved = case.request().with_body("");
    moved.set_target(&format!("/?{}", str::from_utf8(case.request().body()).unwrap())).unwrap();
    assert_eq!(case.judge(&replaced(&moved, "POST", "GET")).signature, SignatureVerdict::Valid);
    assert_eq!(case.judge(&moved.with_body("{}")).signature, SignatureVerdict::Invalid);
}

#[test]
fn what_the_cases_leave_out_follows_the_providers_rules() {
    let mac = |key: &str, text: &str| {
        let mac = Hmac::<sha2::Sha256>::new_from_slice(key.as_bytes()).unwrap();
        mac.chain_update(text).finalize().into_bytes()
    };
    let is_valid = |id, secret: &str, target, headers: &[(&str, String)], body: String| {
        let request = Request::new("POST", target, headers.iter().cloned(), body).unwrap();
        judge(provider(id), &request, &Secret::new(secret).into()).signature
            == SignatureVerdict::Valid
    };
    let woo = [("X-WC-Webhook-Signature", BASE64_STANDARD.encode(mac("<a'&lt;", "{}")))];
    assert!(is_valid("woocommerce", "&lt;a&#039;&amp;lt;", "/", &woo, "{}".into()));
    let hubspot = [
        (
            "X-HubSpot-Signature-v3",
            BASE64_STANDARD.encode(mac("k", &format!("POST{URL}?a=b@c%20[]1"))),
        ),
        ("X-HubSpot-Request-Timestamp", "1".into()),
    ];
    assert!(is_valid("hubspot", "k", "/?a=b%40c%20", &hubspot, "[]".into()));
    let parent = hex::encode(mac("parent", "1t"));
    let fields =
        format!(r#""timestamp":"1","token":"t","signature":"00","parent-signature":"{parent}""#);
    assert!(is_valid("mailgun", "parent", "/", &[], format!(r#"{{"signature":{{{fields}}}}}"#)));
}

#[test]
fn rsa_with_sha1_is_verified_and_signed_again_with_sha256() {
    let case = case("alipay/valid-plain");
    // By `openssl dgst -sha1 -sign`, with that case's private key.
    let body = include_str!("../fixtures/alipay-sha1.form").trim_end();
    let old = case.request().with_body(body);
    assert_eq!(case.judge(&old).signature, SignatureVerdict::Valid);
    let new = sign(case.provider(), old, &case.signing_keys()).unwrap();
    assert!(str::from_utf8(new.body()).unwrap().contains("sign_type=RSA2&"));
    assert_eq!(case.judge(&new).signature, SignatureVerdict::Valid);
}
