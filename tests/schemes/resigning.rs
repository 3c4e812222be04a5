//! Signing recorded requests again, and signing samples.

use bstr::ByteSlice;
use hookloupe::model::{Keys, Request, Secret, SignatureVerdict, TimestampVerdict};
use hookloupe::provider::Algorithm;
use hookloupe::signing::{self, Context, Signer, write};

use crate::fixtures::{
    CASES, CATALOGUE, NOW, URL, case, judge, plain_case, provider, replaced, sign,
    signing_providers,
};

/// The recorded signatures were made by other code, so this checks signing without our verifier.
#[test]
fn signing_with_the_original_time_gives_the_recorded_bytes() {
    let signed_otherwise = [
        "rotation",
        "valid-port-not-signed",
        "valid-default-port-signed",
        "valid-sign-type-included",
        "valid-whsec-secret-decoded",
        "of-two-",
        "upper-case-hex",
        "box/",
        "cloudinary/valid-sha256",
        "beside-another-version",
        "revenuecat/hmac",
        "trailing-slash",
        "last-newline-trimmed",
        "after-a-proxys-signature",
        "digest-not-covered",
    ];
    let (mut checked, mut wrong) = (0, Vec::new());
    for case in CASES.iter().filter(|case| case.signature == "valid") {
        let (provider, request) = (case.provider(), case.request());
        let algorithm =
            signing::explain(provider, &request, &case.context(&case.keys())).scheme.algorithm;
        let is_random =
            ["ecdsa", "es", "rsa-pss"].iter().any(|kind| algorithm.to_string().starts_with(kind));
        // A lone key in PEM gets an id of its own, and SHA-1 gives way to SHA-256.
        let has_id = provider.scheme.envelope.is_none()
            || !case.secret.contains("BEGIN")
            || case.secret.starts_with('{');
        let is_other =
            algorithm == Algorithm::RsaSha1 || !has_id || case.name.ends_with("in-base64");
        if is_random || is_other || signed_otherwise.iter().any(|word| case.name.contains(word)) {
            continue;
        }
        let spoilt = write::spoil_signatures(provider, request.clone(), |old| {
            if case.name.contains("unknown-version") && old.len() > 44 { old } else { b"00" }
                .to_vec()
        });
        let signer = Signer { keys: &case.signing_keys(), url: Some(&case.url), time: None };
        let again = signing::sign(provider, spoilt.unwrap(), &signer).expect(&case.name);
        // A signature that is written anew has its own escapes.
        let [again, request] = [again, request].map(|one| {
            let spellings = [(r"\/", "/"), ("%2b", "%2B"), ("%2f", "%2F"), ("%3d", "%3D")];
            let body = spellings.iter().fold(one.body().to_vec(), |all, (a, b)| all.replace(a, b));
            one.with_body(body).framed().unwrap().to_bytes()
        });
        if again != request {
            wrong.push(format!("{}: {}", case.name, again.as_bstr()));
        }
        checked += 1;
    }
    assert_eq!(wrong, [""; 0]);
    assert!(checked > 300, "{checked}");
}

#[test]
fn any_request_however_broken_can_be_signed_into_a_valid_one() {
    let mut wrong = Vec::new();
    for case in CASES.iter() {
        let provider = case.provider();
        let is_wrong = ["wrong-", "leaf-", "own-chain"].iter().any(|word| case.name.contains(word));
        let keys = if is_wrong || case.private_key.is_none() {
            plain_case(provider).signing_keys()
        } else {
            case.signing_keys()
        };
        let signed = match sign(provider, case.request(), &keys) {
            Ok(signed) => signed,
            Err(cause) => {
                wrong.push(format!("{}: {cause}", case.name));
                continue;
            }
        };
        // Bare Ed25519 bytes verify as a public key only.
        let keys = if provider.id == "discord" { plain_case(provider).keys() } else { keys };
        let found = judge(provider, &signed, &keys);
        if !found.is_valid_and_fresh() || signed != signed.clone().framed().unwrap() {
            wrong.push(format!("{}: {} {}", case.name, found.signature, found.timestamp));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_retry_keeps_the_content_and_changes_the_delivery() {
    for provider in CATALOGUE.all().iter().filter(|provider| provider.scheme.timestamp.is_some()) {
        let case = plain_case(provider);
        let first = case.judge(&case.request());
        let retry = case.judge(&sign(provider, case.request(), &case.signing_keys()).unwrap());
        assert_eq!(retry.content_hash, first.content_hash, "{}", provider.id);
        assert_ne!(retry.delivery_hash, first.delivery_hash, "{}", provider.id);
    }
    let case = case("line/valid-plain");
    let hash = |old, new| case.judge(&replaced(&case.request(), old, new)).content_hash;
    assert_eq!(hash("Redelivery\":false", "Redelivery\":true"), hash("ORD", "ORD"));
    assert_ne!(hash("ORD", "DRO"), hash("ORD", "ORD"));
}

#[test]
fn every_sample_is_signed_detected_and_in_test_mode() {
    for provider in CATALOGUE.all() {
        let case = plain_case(provider);
        assert!(provider.sample_types().count() > 0, "{}", provider.id);
        for kind in provider.sample_types() {
            let [first, second] = [(); 2].map(|()| {
                let sample = signing::sample(provider, Some(kind), NOW).unwrap();
                let sample = sign(provider, sample, &case.signing_keys()).unwrap();
                if !provider.detect.is_empty() {
                    assert_eq!(
                        CATALOGUE.detect(&sample).map(|found| &found.id),
                        Some(&provider.id)
                    );
                }
                let is_json = hookloupe::provider::looks_like_json(sample.body());
                assert!(!is_json || hookloupe::body::json::validate(sample.body()).is_ok());
                judge(provider, &sample, &case.keys())
            });
            let name = format!("{} {kind}: {first:?}", provider.id);
            assert_eq!(first.is_valid_and_fresh(), !provider.scheme.is_unsigned(), "{name}");
            assert!(!first.live && !first.id_mismatch, "{name}");
            // A second sample of one type has a word after it.
            let is_named =
                |found: &String| kind == found || kind.rsplit_once('.').unzip().0 == Some(found);
            assert!(
                provider.event.kind.is_empty() || first.event_type.iter().any(is_named),
                "{name}"
            );
            assert!(first.event_time_ms.is_none_or(|time| time == NOW.as_millisecond()), "{name}");
            assert!(first.event_id.is_none() || first.event_id != second.event_id, "{name}");
        }
    }
    assert_eq!(["snapex", "ironixpay"].map(|id| provider(id).sample_types().count()), [21, 7]);
    let unknown = signing::sample(provider("snapex"), Some("invoice.payed"), NOW).unwrap_err();
    assert!(unknown.to_string().contains("invoice.paid, "), "{unknown}");
}

#[test]
fn a_new_id_goes_everywhere_that_the_old_one_was() {
    for case in CASES.iter().filter(|case| case.signature == "valid") {
        let (provider, Some(old)) = (case.provider(), &case.event_id) else { continue };
        let id = signing::new_event_id(Some(old));
        let renewed = signing::set_event_id(provider, case.request(), &id).unwrap();
        let renewed = sign(provider, renewed, &case.signing_keys()).unwrap();
        let found = judge(provider, &renewed, &case.keys());
        assert!(found.is_valid_and_fresh() && !found.id_mismatch, "{}", case.name);
        assert_eq!(found.event_id, Some(id));
    }
}

#[test]
fn stripping_leaves_the_signature_missing() {
    for case in CASES.iter().filter(|case| case.signature == "valid") {
        let stripped = write::strip_signatures(case.provider(), case.request()).unwrap();
        assert_eq!(case.judge(&stripped).signature, SignatureVerdict::Missing, "{}", case.name);
    }
}

#[test]
fn a_timestamp_that_is_no_time_can_be_signed() {
    for provider in CATALOGUE.all().iter().filter(|provider| provider.scheme.timestamp.is_some()) {
        let case = plain_case(provider);
        let signer = Signer { keys: &case.signing_keys(), url: Some(&case.url), time: None };
        let odd = signing::sign_with_time_text(provider, case.request(), &signer, "soon").unwrap();
        let found = case.judge(&odd);
        let expected = (SignatureVerdict::Valid, TimestampVerdict::Malformed);
        assert_eq!((found.signature, found.timestamp), expected, "{}", provider.id);
    }
}

#[test]
fn a_generated_key_pair_signs_and_its_public_half_only_verifies() {
    for provider in CATALOGUE.all().iter().filter(|found| found.key_pair_scheme().is_some()) {
        let case = plain_case(provider);
        let new = signing::generate_keys(provider).unwrap();
        assert_eq!(signing::key::public_half(provider, &new.secret), new.public);
        let [private, public] =
            [new.secret.expose(), &new.public.unwrap()].map(|text| case.keys_with(text));
        let signed = sign(provider, case.request(), &private).unwrap();
        assert!(judge(provider, &signed, &public).is_valid_and_fresh(), "{}", provider.id);
        assert!(judge(provider, &signed, &private).is_valid_and_fresh(), "{}", provider.id);
        assert_ne!(judge(provider, &signed, &case.keys()).signature, SignatureVerdict::Valid);
        let refused = sign(provider, signed, &public).expect_err(&provider.id).to_string();
        assert!(refused.contains("not a private key"), "{}: {refused}", provider.id);
        let both = Keys { secrets: [public.secrets, private.secrets].concat(), ..public };
        let signed = sign(provider, case.request(), &both).unwrap();
        assert!(judge(provider, &signed, &both).is_valid_and_fresh(), "{}", provider.id);
    }
}

#[test]
fn each_kind_of_signature_is_renewed_by_its_own_kind_of_key() {
    let both = case("standard-webhooks/valid-beside-unknown-version");
    let pair = case("standard-webhooks/v1a-valid-plain");
    let keys = Keys {
        secrets: [both.keys().secrets, pair.signing_keys().secrets].concat(),
        ..both.keys()
    };
    let signed = sign(both.provider(), both.request(), &keys).unwrap();
    for keys in [both.keys(), pair.keys()] {
        assert!(judge(both.provider(), &signed, &keys).is_valid_and_fresh());
    }
}

#[test]
fn hubspots_older_signature_is_renewed_too() {
    let keys = Keys::from(Secret::new("s"));
    // By sha256sum, of `s[]` and of `sPOST`, the URL and `[]`.
    for (version, expected) in [
        ("v1", "8f96cc5b4e4c2a3ccb92bb988034a932524588f53247026b3ff9a3e23d94067e"),
        ("v2", "bc0e21414c3be6cef0302898ea90f91ac5a4eddc7a96482976c4e934a2ac0749"),
    ] {
        let headers = [("X-HubSpot-Signature", "old"), ("X-HubSpot-Signature-Version", version)];
        let request = Request::new("POST", "/", headers, "[]").unwrap();
        let signed = sign(provider("hubspot"), request, &keys).unwrap();
        assert_eq!(signed.header_text("X-HubSpot-Signature").unwrap(), expected);
    }
}

#[test]
fn the_targets_url_is_what_is_signed() {
    for provider in signing_providers().filter(|provider| provider.signs_url()) {
        let case = plain_case(provider);
        let url = format!("{URL}/other");
        let signer = Signer { keys: &case.signing_keys(), url: Some(&url), time: Some(NOW) };
        let signed = signing::sign(provider, case.request(), &signer).unwrap();
        assert_eq!(case.judge(&signed).signature, SignatureVerdict::Invalid, "{}", provider.id);
        let context = Context { keys: &case.keys(), url: Some(&url), arrived: Some(NOW) };
        assert!(
            signing::judge(provider, &signed, &context).is_valid_and_fresh(),
            "{}",
            provider.id
        );
    }
}

#[test]
fn an_encrypted_payload_is_read_and_a_plain_one_is_encrypted() {
    let case = case("wechat-pay/valid-plain");
    let decrypt = |request: &Request, keys: &Keys| {
        let plain = signing::decrypt(case.provider(), request, keys).unwrap();
        plain.map(|bytes| String::from_utf8(bytes).unwrap()).map_err(|cause| cause.to_string())
    };
    assert!(decrypt(&case.request(), &case.keys()).unwrap().contains("out_trade_no"));
    let sample = signing::sample(case.provider(), None, NOW).unwrap();
    let sealed = sign(case.provider(), sample, &case.signing_keys()).unwrap();
    assert!(!sealed.body().contains_str("trade_state"));
    assert!(decrypt(&sealed, &case.keys()).unwrap().contains(r#""trade_state":"SUCCESS""#));
    for (key, message) in [(None, "needs"), (Some(5), "32 characters"), (Some(32), "not decrypt")] {
        let params = key.map(|length| ("apiv3_key".to_owned(), Secret::new("k".repeat(length))));
        let keys = Keys { params: params.into_iter().collect(), ..Keys::default() };
        let refused = decrypt(&sealed, &keys).unwrap_err();
        assert!(refused.contains(message) && refused.contains("apiv3_key"), "{refused}");
    }
}
