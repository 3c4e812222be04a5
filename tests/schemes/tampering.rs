//! Changes that a careless verifier lets through, and spellings that it wrongly refuses.

use hookloupe::model::Request;
use hookloupe::signing::{self, Signer};

use crate::fixtures::{case, replaced};

fn verdict(name: &str, change: impl FnOnce(Request) -> Request) -> String {
    let case = case(name);
    case.judge(&change(case.request())).signature.to_string()
}

fn after(name: &str, old: &str, new: &str) -> String {
    verdict(name, |request| replaced(&request, old, new))
}

#[test]
fn a_signed_url_vouches_only_for_the_body_whose_hash_it_holds() {
    let evil = r#"{"amount":1}"#;
    assert_eq!(verdict("twilio/valid-get-request", |get| get.with_body(evil)), "invalid");
    let name = "twilio/valid-json-bodysha256";
    let signer = Signer { keys: &case(name).keys(), url: Some(&case(name).url), time: None };
    let other = case(name).request().with_body(evil);
    let mut other = signing::sign(case(name).provider(), other, &signer).unwrap();
    // Its own target has the new hash, and the URL that is judged has the old one.
    let old = case(name).request();
    other.set_header("X-Twilio-Signature", old.header("X-Twilio-Signature").unwrap()).unwrap();
    assert_eq!(verdict(name, |_| other), "invalid");
    assert_eq!(after(name, "&bodySHA256=", "&rewritten="), "valid");
}

#[test]
fn a_signed_value_must_be_one_plain_value() {
    let added = |value| format!(r#""originalReference":{value},"eventCode""#);
    assert_eq!(after("adyen/valid-plain", "\"eventCode\"", &added("null")), "valid");
    for value in [r#"["X"]"#, "{}"] {
        assert_eq!(after("adyen/valid-plain", "\"eventCode\"", &added(value)), "invalid");
    }
    for (name, more) in [
        ("gitea/valid-form-payload", "&payload=evil"),
        ("mailgun/valid-form-fields", "&timestamp=1"),
    ] {
        let longer = |own: Request| own.clone().with_body([own.body(), more.as_bytes()].concat());
        assert_eq!(verdict(name, longer), "invalid", "{name}");
    }
    assert_eq!(after("mercadopago/valid-plain", " HTTP/", "&data.id=1 HTTP/"), "invalid");
    assert_eq!(after("mercadopago/valid-without-data-id", "?", "?data.id=&data.id=1&"), "invalid");
    assert_eq!(after("svix/valid-plain", "Svix-Sig", "Svix-Id: other\r\nSvix-Sig"), "invalid");
}

#[test]
fn adyens_signature_is_compared_as_text() {
    assert_eq!(after("adyen/valid-plain", "=\"", "\""), "invalid");
}

#[test]
fn twilios_algorithm_is_read_in_any_case_and_an_unknown_one_is_refused() {
    assert_eq!(after("twilio/valid-shared-key-sha256", "=HMAC_SHA256", " = hmac_sha256"), "valid");
    for (settings, expected) in [
        ("key=k", "valid"),
        ("algorithm=hmac_sha1,key=k", "valid"),
        ("key=k,algorithm=HMAC_SHA512", "invalid"),
        ("key=k,algorithm=HMAC_SHA1X", "invalid"),
    ] {
        let header = format!("X-Twilio-Webhooks-Signature-Settings: {settings}\r\nX-Twilio-Sig");
        assert_eq!(after("twilio/valid-plain", "X-Twilio-Sig", &header), expected, "{settings}");
    }
}

#[test]
fn mercado_pagos_labels_are_read_loosely_and_stripes_are_not() {
    let loosened = |own: Request| replaced(&replaced(&own, ": ts=", ": TS = "), ",v1=", " , V1= ");
    assert_eq!(verdict("mercadopago/valid-plain", loosened), "valid");
    assert_eq!(after("stripe/valid-plain", ",v1=", ",V1="), "invalid");
}

#[test]
fn an_empty_entry_of_a_list_is_passed_over() {
    for (name, header) in [
        ("stripe/valid-plain", "Stripe-Signature"),
        ("persona/valid-plain", "Persona-Signature"),
        ("recurly/valid-plain", "Recurly-Signature"),
    ] {
        let old = case(name).request().header_text(header).unwrap().into_owned();
        assert_eq!(after(name, &old, &format!("{},", old.replace(',', ",,"))), "valid", "{name}");
    }
}
