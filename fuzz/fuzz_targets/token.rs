#![no_main]
//! Tokens, key sets and RFC 9421's fields. The first byte picks which of them the rest is.

use std::sync::LazyLock;

use hookloupe::model::{Keys, Request, Secret, SignatureVerdict};
use hookloupe::provider::Catalogue;
use hookloupe::signing::{self, Context, Signer};

static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| Catalogue::load([]));
const SECRET: &str = "a secret that the fuzzer has no signature under";
const URL: Option<&str> = Some("https://example.com/in?a=1");

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((kind, rest)) = input.split_first() else { return };
    let parts = || rest.splitn(3, |byte| *byte == b'\n');
    let token = "X-FusionAuth-Signature-JWT";
    let (id, headers, secret): (_, Vec<(&str, Vec<u8>)>, _) = match kind % 4 {
        0 => ("fusionauth", vec![(token, rest.to_vec())], SECRET.into()),
        // Lines are encoded for it, so that it reaches the JSON inside.
        1 => {
            use base64::prelude::*;
            let encoded = Vec::from_iter(parts().map(|part| BASE64_URL_SAFE_NO_PAD.encode(part)));
            ("fusionauth", vec![(token, encoded.join(".").into_bytes())], SECRET.into())
        }
        2 => {
            let unsigned = b"eyJhbGciOiJFUzI1NiIsImtpZCI6ImEifQ.e30.AAAA".to_vec();
            ("fusionauth", vec![(token, unsigned)], String::from_utf8_lossy(rest).into_owned())
        }
        _ => {
            let names = ["Signature-Input", "Signature", "Content-Digest"].into_iter();
            (
                "http-message-signatures",
                names.zip(parts().map(<[u8]>::to_vec)).collect(),
                SECRET.into(),
            )
        }
    };
    let (Some(provider), Ok(request)) =
        (CATALOGUE.get(id), Request::new("POST", "/in?a=1", headers, "{}"))
    else {
        return;
    };
    let (keys, now) =
        (Keys::from(Secret::new(secret)), jiff::Timestamp::constant(1_800_000_000, 0));
    let context = Context { keys: &keys, url: URL, arrived: Some(now) };
    let verdict = signing::judge(provider, &request, &context).signature;
    assert_ne!(verdict, SignatureVerdict::Valid);
    assert_eq!(signing::explain(provider, &request, &context).verdict, verdict);
    if let Ok(signed) =
        signing::sign(provider, request, &Signer { keys: &keys, url: URL, time: Some(now) })
    {
        assert_eq!(signing::judge(provider, &signed, &context).signature, SignatureVerdict::Valid);
    }
});
