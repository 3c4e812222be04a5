//! For every provider: what we sign verifies, a covered change fails, and no bytes cause a crash.

use hookloupe::body::{form, json, splice};
use hookloupe::model::{Keys, Request, SignatureVerdict};
use hookloupe::provider::{Fields, Given, Part, Place, Provider, Scheme, Span};
use hookloupe::signing::{self, Context, Coverage, extract, write};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::fixtures::{
    CASES, NOW, is_recorded, judge, plain_case, sign, signing_providers, url_of,
};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(52), failure_persistence: None, ..Config::default() }
}

/// The provider's sample with `text` as one more value in its body, signed.
fn signed_sample(provider: &Provider, text: &str, keys: &Keys) -> anyhow::Result<Request> {
    let mut sample = signing::sample(provider, None, NOW)?;
    let place = match sample.body()[0] {
        b'{' => "json:remark",
        b'[' => "json:[0].remark",
        _ => "form:remark",
    };
    write::set(&mut sample, &place.parse()?, text.as_bytes())?;
    sign(provider, sample, keys)
}

/// The request with the byte at `at` of its head or body changed into another digit.
fn changed(request: &Request, span: Span, at: Index) -> Request {
    let change = |bytes: &[u8], span: std::ops::Range<usize>| {
        let at = span.start + at.index(span.len());
        splice(bytes, at..at + 1, if bytes[at] == b'7' { b"8" } else { b"7" })
    };
    match span {
        Span::Head(span) => {
            Request::from_bytes(change(request.head(), span), request.body().clone())
        }
        Span::Body(span) => request.clone().with_body(change(request.body(), span)),
    }
}

/// Everything that the scheme claims to cover.
fn covered(provider: &Provider, request: &Request, keys: &Keys) -> Vec<Span> {
    let fields = Fields::new(request);
    let scheme =
        provider.scheme_for(&fields, Given { keys: Some(keys), secret: keys.secrets.first() });
    let item = extract::items(scheme, &fields).next();
    let (offset, unit) = item.as_ref().map_or((0, request), |(span, item)| (span.start, item));
    let unit = Fields::new(unit);
    let named = scheme.signed.places().filter_map(|place| unit.get(place));
    // The time in an envelope has no bytes of its own.
    let named =
        named.chain(extract::timestamp(scheme, &unit).filter(|_| scheme.envelope.is_none()));
    let mut spans = Vec::from_iter(named.map(|found| found.span.in_body_at(offset)));
    let body = request.body();
    match signing::coverage(provider, scheme, Some(request)) {
        Coverage::EveryByte | Coverage::Checksum => spans.push(Span::Body(0..body.len())),
        Coverage::Values if request.is_form() => {
            let values = form::fields(body).filter(|field| *field.name != *b"sign_type");
            let plain = values.filter(|field| field.value.len() == field.span.len());
            spans.extend(plain.filter(|field| !field.span.is_empty()).map(|f| Span::Body(f.span)));
        }
        Coverage::Values => spans.extend(json::members(body, 0).map(|one| Span::Body(one.value))),
        Coverage::Fields(_) | Coverage::Nothing => {}
    }
    // The last letter of base64 has spare bits, so the signature's first stands for it.
    spans.extend(
        extract::signatures(scheme, &unit)
            .into_iter()
            .map(|found| found.span.part(1..2).in_body_at(offset)),
    );
    spans
}

proptest! {
    #![proptest_config(seeded(5))]

    #[test]
    fn what_is_signed_verifies_until_a_covered_byte_changes(text in any::<String>(), at: Index) {
        // `covered` knows only JSON and forms.
        for provider in signing_providers().filter(|provider| is_recorded(provider)) {
            let case = plain_case(provider);
            let signed = signed_sample(provider, &text, &case.signing_keys()).expect(&provider.id);
            prop_assert!(judge(provider, &signed, &case.keys()).is_valid_and_fresh(), "{}", provider.id);
            for span in covered(provider, &signed, &case.keys()) {
                let found = judge(provider, &changed(&signed, span.clone(), at), &case.keys());
                prop_assert_ne!(found.signature, SignatureVerdict::Valid, "{} {:?}", provider.id, span);
            }
        }
    }

    #[test]
    fn any_bytes_are_signed_as_they_are(body: Vec<u8>) {
        for provider in signing_providers() {
            let reads_body = |scheme: &Scheme| {
                let places = scheme.signature.iter().chain(scheme.time_place());
                places.chain(scheme.signed.places()).chain(&scheme.each).any(Place::is_in_body)
                    || scheme.signed.parts().any(|(part, _)| part.is_canonical() || matches!(part, Part::Fields(_)))
            };
            if reads_body(&provider.scheme) || provider.encrypted.is_some() {
                continue;
            }
            let case = plain_case(provider);
            let request = signing::new_request(provider, body.clone().into()).unwrap();
            let signed = sign(provider, request, &case.signing_keys()).expect(&provider.id);
            prop_assert_eq!(&signed.body()[..], &body[..]);
            prop_assert!(judge(provider, &signed, &case.keys()).is_valid_and_fresh(), "{}", provider.id);
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_mangled_request_gets_one_verdict_and_signs_or_is_refused(
        case: Index,
        edits in prop::collection::vec((any::<Index>(), 0..12usize, r#"[]\[{}",:=&%; 0aя\\]{0,3}"#), 1..4),
        in_head: bool,
    ) {
        let case = case.get(&CASES);
        let request = case.request();
        let mut bytes = if in_head { request.head() } else { request.body() }.to_vec();
        for (at, length, new) in edits {
            let at = at.index(bytes.len() + 1);
            bytes = splice(&bytes, at..bytes.len().min(at + length), new.as_bytes());
        }
        let request = match in_head {
            true => Request::from_bytes(bytes, request.body().clone()),
            false => request.with_body(bytes),
        };
        let (provider, keys, url) = (case.provider(), case.keys(), url_of(&request));
        let context = Context { keys: &keys, url: Some(&url), arrived: Some(NOW) };
        let found = signing::judge(provider, &request, &context);
        prop_assert_eq!(signing::explain(provider, &request, &context).verdict, found.signature);
        let is_whole = Request::parse_head(request.head()).is_ok_and(|read| read.head() == request.head());
        let is_readable = if in_head { is_whole } else { request.is_form() || json::validate(request.body()).is_ok() };
        if is_readable && case.private_key.is_none() && let Ok(signed) = sign(provider, request, &keys) {
            prop_assert!(judge(provider, &signed, &keys).is_valid_and_fresh(), "{}: {:?}", case.name, signed);
        }
    }
}
