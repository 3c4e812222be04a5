//! Nothing that a forger can make is proved, and nothing that one sends makes a search long.

use lazy_regex::bytes_regex;
use proptest::strategy::ValueTree;

use super::*;
use crate::body::document::Syntax;
use crate::body::splice;

/// Changes the value that starts with a digit, adds a field or drops one, at the `place`th chance.
fn tampered(payload: &[u8], way: usize, place: usize) -> Option<Vec<u8>> {
    let syntax = Syntax::of(payload);
    let (pattern, new): (_, &[u8]) = match (way, syntax) {
        (0, _) => (bytes_regex!(r#"(?:":\s*"?|=|>|CDATA\[)()[1-9]"#), b"7"),
        (1, Syntax::Json) => (bytes_regex!(r#"\{()\s*""#), br#""refund":null,"#),
        (2, Syntax::Json) => (bytes_regex!(r#"\{()\s*""#), br#""refund":{"sum":5},"#),
        (3, Syntax::Json) => (bytes_regex!(r#"\{()\s*""#), br#""refund":"","#),
        (_, Syntax::Json) => (bytes_regex!(r#"[{,]\s*("\w+":\s*(?:"[^"\\]+"|\d+),)"#), b""),
        (1 | 3, Syntax::Xml) => (bytes_regex!(r"</\w+>()\s*<\w"), b"<refund></refund>"),
        (_, Syntax::Xml) => (bytes_regex!(r"(<\w+>(?:<!\[CDATA\[)?[^<>]+(?:\]\]>)?</\w+>)"), b""),
        (1, _) => (bytes_regex!(r"()&"), b"&refund="),
        (2, _) => (bytes_regex!(r"(&)"), b"%26"),
        (3, _) => (bytes_regex!(r"=()[1-9]"), b"%253"),
        _ => (bytes_regex!(r"(&\w+=[^&]+)"), b""),
    };
    let spans = pattern.captures_iter(payload).filter_map(|found| found.get(1)).collect_vec();
    Some(splice(payload, spans.get(place % spans.len().max(1))?.range(), new))
}

#[test]
fn a_tampered_request_proves_nothing() {
    let config = ProptestConfig { failure_persistence: None, ..Default::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let (mut refused, mut forgiven) = (0, Vec::new());
    for (number, provider) in CATALOGUE.all().iter().enumerate() {
        let sound = Bench::sample(&provider.id);
        let payload = Payload::of(&provider.scheme.signed, &sound.request);
        // Schemes over the bytes are alike, so each gets one way. Those over fields get all.
        for way in (0..5).filter(|way| payload != Payload::Bytes || number % 5 == *way) {
            let place = (0..64_usize).new_tree(&mut runner).unwrap().current();
            let bytes = tampered(payload.bytes(&sound.request), way, place);
            let Some(request) = bytes.and_then(|new| payload.replaced(&sound.request, &new)) else {
                continue;
            };
            let effort = if refused % 40 == 0 { Effort::Full } else { Effort::Quick };
            let case = Case { request: &request, effort, ..sound.case() };
            // A signature that is only spelled in another way changes no field.
            let signatures =
                |case: &Case| case.evidence().received.into_iter().map(|mark| mark.text);
            if signatures(&case).ne(signatures(&sound.case())) {
                continue;
            }
            refused += usize::from(case.evidence().verdict != SignatureVerdict::Valid);
            let causes = case.signature_causes().into_iter();
            let believed = causes.filter(|cause| cause.proved || cause.quick_fix.is_some());
            forgiven.extend(believed.map(|cause| format!("{} {way}: {}", provider.id, cause.what)));
        }
    }
    assert_eq!(forgiven, [""; 0]);
    assert!(refused > 120, "{refused}");
}

#[test]
fn a_key_that_anyone_has_proves_nothing() {
    for id in ["github", "stripe", "shopify", "twilio", "tbank", "wechat-pay-v2", "vnpay"] {
        for word in ["undefined", "null", "None"] {
            let mut bench = Bench::sample(id);
            let signer =
                Signer { keys: &Secret::new(word).into(), url: Some(URL), time: Some(NOW) };
            bench.request = signing::sign(bench.provider, bench.request, &signer).unwrap();
            let causes = bench.case().signature_causes();
            assert_eq!(codes(&causes), [(Code::SecretUnset, false)], "{id} {word}");
            assert!(causes[0].message().contains("does not show that the request is genuine"));
        }
    }
    let mut bench = Bench::sample("github").with_secret(|_| "ab#long-enough-to-be-safe".into());
    let body = bench.request.body().clone();
    for (keying, key, code) in [
        (signing::hash::Keying::Unkeyed, "", Code::Algorithm),
        (signing::hash::Keying::Hmac, "", Code::SecretUnset),
        (signing::hash::Keying::Hmac, "ab", Code::SecretCut),
    ] {
        let digest = hex::encode(Hash::Sha256.compute(keying, key.as_bytes(), &[&body]).unwrap());
        bench.request.set_header("x-hub-signature-256", format!("sha256={digest}")).unwrap();
        assert_eq!(codes(&bench.case().signature_causes()), [(code, false)]);
    }
}

/// The body has a place for every kind of variation, and each makes other bytes.
#[test]
fn the_work_for_10_kib_is_bounded() {
    let item = r#"{"z":1.50,"n":7,"10":null,"e":[],"t":"2027-01-01T10:00:00.10+03:00","s":" 订单 <a>&amp;'/%2B= "}"#;
    let json = format!("[{}]\n", vec![item; (10 << 10) / (item.len() + 1)].join(","));
    let form = (0..310).map(|at| format!("f{at}=+%E8%AE%A2%26quot%3B%252B")).join("&");
    for (id, body) in
        [("snapex", &json), ("sendgrid", &json), ("twilio", &form), ("nowpayments", &json)]
    {
        assert!((9 << 10..=10 << 10).contains(&body.len()), "{}", body.len());
        let bench = Bench::sample(id).with_body(|_| body.clone().into());
        let (case, side) = (bench.case(), Side::Computed);
        let evidence = case.evidence();
        let miss =
            case.search(side, &evidence, &evidence.scheme, case.received(&evidence)).unwrap_err();
        assert!(miss.tried > 100, "{id}: {}", miss.tried);
        assert!(miss.work < search::LEAST_BUDGET / 20 * 21, "{id}: {}", miss.work);
    }
}

#[test]
fn an_rsa_signature_shows_whether_the_key_is_right() {
    let is_rsa = |one: &&Provider| one.scheme.algorithm.is_rsa() && one.scheme.envelope.is_none();
    let mut count = 0;
    for provider in CATALOGUE.all().iter().filter(is_rsa) {
        let (sound, other) = (Bench::sample(&provider.id), Bench::sample(&provider.id));
        let context = Context { keys: &other.keys, ..sound.case().context };
        let causes = Case { context, effort: Effort::Quick, ..sound.case() }.signature_causes();
        assert_eq!(codes(&causes), [(Code::KeyMismatch, false)], "{}", provider.id);
        let changed = sound.with_body(|body| tampered(body, 0, 0).unwrap_or(b"{}".into()));
        let causes = Case { effort: Effort::Quick, ..changed.case() }.signature_causes();
        assert_eq!(codes(&causes), [(Code::TextChanged, false)], "{}", provider.id);
        count += 1;
    }
    assert!(count >= 4);
}
