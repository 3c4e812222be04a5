//! The readers of tokens, key sets and structured fields, under seeded damage.

use base64::prelude::*;
use hookloupe::body::splice;
use hookloupe::model::{Request, SignatureVerdict};
use hookloupe::signing::{self, Evidence};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::fixtures::{CASES, Case, judge, sign};

type Edits = Vec<(Index, usize, String)>;

fn edits() -> impl Strategy<Value = Edits> {
    prop::collection::vec((any::<Index>(), 0..9usize, r#"[]\[{}()",:;=@. 09aAя\\-]{0,3}"#), 1..3)
}

fn damaged(text: &[u8], edits: &Edits) -> Vec<u8> {
    edits.iter().fold(text.to_vec(), |bytes, (at, length, new)| {
        let at = at.index(bytes.len() + 1);
        splice(&bytes, at..bytes.len().min(at + length), new.as_bytes())
    })
}

fn valid_case(at: Index, fits: impl Fn(&Case) -> bool) -> &'static Case {
    let valid = CASES
        .iter()
        .filter(|case| case.signature == "valid" && case.provider().scheme.envelope.is_some());
    let all = Vec::from_iter(valid.filter(|case| fits(case)));
    all[at.index(all.len())]
}

fn explain(case: &Case, request: &Request) -> Evidence {
    signing::explain(case.provider(), request, &case.context(&case.keys()))
}

proptest! {
    #![proptest_config(Config {
        cases: 600, rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn a_token_with_a_damaged_header_or_payload_is_invalid(at: Index, part in 0..2usize, edits in edits()) {
        let case = valid_case(at, |case| case.provider().scheme.jwt().is_some());
        let text = String::from_utf8(case.request().to_bytes()).unwrap();
        let token = regex::Regex::new(r"(eyJ[\w-]+)\.([\w-]*)\.").unwrap().captures(&text).unwrap();
        let old = token.get(part + 1).unwrap();
        let new = BASE64_URL_SAFE_NO_PAD.encode(damaged(&BASE64_URL_SAFE_NO_PAD.decode(old.as_str()).unwrap(), &edits));
        prop_assume!(new != old.as_str());
        let text = [&text[..old.start()], &new, &text[old.end()..]].concat();
        let (head, body) = text.split_at(text.find("\r\n\r\n").unwrap() + 4);
        let request = Request::from_bytes(head.to_owned(), body.to_owned());
        prop_assert_eq!(explain(case, &request).verdict, SignatureVerdict::Invalid, "{}", case.name);
        if let Ok(signed) = sign(case.provider(), request, &case.signing_keys()) {
            let found = judge(case.provider(), &signed, &case.keys());
            prop_assert_eq!(found.signature, SignatureVerdict::Valid, "{}", case.name);
        }
    }

    #[test]
    fn a_damaged_key_set_vouches_for_no_other_signer(at: Index, edits in edits()) {
        let case = valid_case(at, |case| case.secret.starts_with('{'));
        let keys = case.keys_with(&String::from_utf8_lossy(&damaged(case.secret.as_bytes(), &edits)));
        let spoil = |old: &[u8]| [if old[0] == b'A' { b"B" } else { b"A" }, &old[1..]].concat();
        let forged = signing::write::spoil_signatures(case.provider(), case.request(), spoil).unwrap();
        let found = signing::judge(case.provider(), &forged, &case.context(&keys));
        prop_assert_ne!(found.signature, SignatureVerdict::Valid, "{}", case.name);
        if signing::check_keys(case.provider(), &keys).is_err() {
            prop_assert_eq!(found.signature, SignatureVerdict::Unchecked, "{}", case.name);
        }
    }

    #[test]
    fn a_damaged_structured_field_verifies_only_if_it_means_the_same(at: Index, field in 0..3usize, edits in edits()) {
        let case = valid_case(at, |case| case.provider().scheme.jwt().is_none());
        let (name, mut request) = (["Signature-Input", "Signature", "Content-Digest"][field], case.request());
        request.set_header(name, damaged(request.header(name).unwrap(), &edits).trim_ascii()).unwrap();
        let evidence = explain(case, &request);
        if evidence.verdict == SignatureVerdict::Valid {
            prop_assert_eq!(evidence.signed_text, explain(case, &case.request()).signed_text);
        }
        if let Ok(signed) = sign(case.provider(), request, &case.signing_keys()) {
            let found = judge(case.provider(), &signed, &case.keys());
            prop_assert_eq!(found.signature, SignatureVerdict::Valid, "{}", case.name);
        }
    }
}
