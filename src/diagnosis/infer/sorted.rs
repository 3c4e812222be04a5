//! Finding a signature of "all the fields, sorted and joined".

use std::collections::HashSet;

use itertools::{Itertools, iproduct};

use super::{CANDIDATES, Trials, field_values, has_word, header_values, signatures};
use crate::body::fingerprint;
use crate::provider::{Algorithm, Place, SchemeSpec, Template};
use crate::signing::hash::Hash;

/// Sorting and joining costs about this many passes over the payload.
const PASSES: usize = 16;
const PLAIN_HASHES: [Algorithm; 5] = {
    use Algorithm::*;
    [Md5, Sha1, Sha256, Sha384, Sha512]
};

// The options of `{fields …}`. Of those that give one text for the request, the first is kept,
// so the most usual stands first.
const EMPTIES: [&str; 2] = ["empty=drop", ""];
const ORDERS: [&str; 3] = ["", "order=any-case", "order=received"];
const ENCODINGS: [&str; 3] = ["", "encode=urlencode", "encode=rfc3986"];
const NESTINGS: [&str; 3] = ["", "nested=skip", "nested=json"];
/// Each with what stands between two items.
const ITEMS: [(&str, &str); 8] = [
    ("", "&"),
    ("item=namevalue join=", ""),
    ("join=", ""),
    ("item=value join=", ""),
    ("item=value join=:", ":"),
    ("item=value join='|'", "|"),
    ("item=value join=;", ";"),
    ("item=value join=&", "&"),
];

/// The names under which the secret follows the fields, or is sorted among them.
const SECRET_NAMES: [&str; 8] = [
    "key",
    "secret",
    "secret_key",
    "app_secret",
    "appSecret",
    "passphrase",
    "password",
    "Password",
];

pub(super) fn search(mut trials: Trials) -> Option<SchemeSpec> {
    let request = trials.fields.request;
    let fields = field_values(&request.payload(), request.payload_query().is_some());
    let values = fields.iter().cloned().chain(header_values(request)).collect();
    for signature in signatures(values).take(CANDIDATES) {
        let hash = Hash::of(signature.algorithm?)?.0;
        let is_same = |plain: &Algorithm| Hash::of(*plain).is_some_and(|(own, _)| own == hash);
        let algorithms = [PLAIN_HASHES.into_iter().find(is_same), signature.algorithm];
        let spec = |algorithm, signed: &Template| SchemeSpec {
            algorithm,
            signed: Some(signed.clone()),
            ..signature.clone()
        };
        let Ok(frame) = spec(signature.algorithm, &"{fields}".parse().ok()?).resolve() else {
            continue;
        };
        let mut texts = HashSet::new();
        for (options, join) in rules(&fields, &frame.signature) {
            trials.spend(PASSES)?;
            let text = format!("{{{options}}}").parse().ok();
            let text = text.and_then(|template| trials.render(&frame, &template));
            let Some(text) = text.filter(|text| !text.is_empty()) else { continue };
            if !texts.insert(fingerprint(&[&text, join.as_bytes()])) {
                continue;
            }
            for (template, algorithm) in iproduct!(templates(&options, join), algorithms) {
                trials.spend(PASSES)?;
                let spec = spec(algorithm, &template);
                if spec.clone().resolve().is_ok_and(|scheme| trials.verifies(&scheme, &template)) {
                    return Some(spec);
                }
            }
        }
    }
    None
}

/// Each `fields …`, with what stands between its items.
fn rules(
    fields: &[(Place, String)],
    signature: &[Place],
) -> impl Iterator<Item = (String, &'static str)> + use<> {
    // Such as `sign_type`, which many providers leave out with the signature.
    let is_about_signature = |name: &String| {
        ["sign", "hash"].iter().any(|word| has_word(name, word))
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    let others = fields.iter().map(|(place, _)| place).filter(|place| !signature.contains(place));
    let names = others.map(Place::name).filter(is_about_signature).take(2);
    let omissions = names.map(|name| format!("less={name}")).chain([String::new()]).collect_vec();
    let all = iproduct!(ENCODINGS, ORDERS, ITEMS, NESTINGS, omissions, EMPTIES);
    all.map(|(encoding, order, (item, join), nesting, less, empty)| {
        let options = ["fields", &less, empty, nesting, order, item, encoding];
        (options.into_iter().filter(|option| !option.is_empty()).join(" "), join)
    })
}

/// The fields with the secret in each usual place, or in none.
fn templates(options: &str, join: &str) -> Vec<Template> {
    let fields = format!("{{{options}}}");
    let around = [
        fields.clone(),
        format!("{fields}{{secret}}"),
        format!("{fields}{join}{{secret}}"),
        format!("{{secret}}{fields}"),
        format!("{{secret}}{join}{fields}"),
        format!("{{secret}}{fields}{{secret}}"),
    ];
    let named = SECRET_NAMES.into_iter().flat_map(|name| {
        let last = (join == "&").then(|| format!("{fields}&{name}={{secret}}"));
        last.into_iter().chain([format!("{{{options} with={name}=secret}}")])
    });
    around.into_iter().chain(named).unique().filter_map(|text| text.parse().ok()).collect()
}
