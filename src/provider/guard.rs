//! What a provider file may not do. A file may come from a stranger, and on an endpoint that
//! detects its provider it is given a secret that belongs to another.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail, ensure};
use lazy_regex::regex_is_match;

use super::{
    Algorithm, Encoding, Encrypted, FieldSource, Filter, Handshake, Part, Piece, Place, Scheme,
    Template,
};
use crate::t;

const MAX_PARTS: usize = 64;
const MAX_FILTERS: usize = 8;
/// How many times its own size one value of a request may take up in a template.
const MAX_GROWTH: f64 = 16.0;
/// A request may be tried against every signed text of a file.
pub(super) const MAX_TEXTS: usize = 64;
/// Each test of a secret can tell a sender one bit about it.
const MAX_SECRET_TESTS: usize = 8;
/// `${type}` repeats a sample's type any number of times.
pub(super) const MAX_TYPE_BYTES: usize = 255;

/// Refuses a template whose text could be out of all proportion to the request.
pub(super) fn check_growth(template: &Template) -> Result<()> {
    let too_large = || t!("file-template-grows", parts = MAX_PARTS, times = MAX_GROWTH);
    ensure!(template.parts().count() <= MAX_PARTS, too_large());
    let mut growths = HashMap::<&Part, f64>::new();
    for (part, filters) in template.parts() {
        let rule = if let Part::Fields(rule) = part { Some(rule) } else { None };
        let source = if part.is_canonical() || rule.is_some() { &Part::Body } else { part };
        let growth = growths.entry(source).or_default();
        let each = rule.and_then(|rule| rule.encode);
        *growth += peak_growth(&Vec::from_iter(each.into_iter().chain(filters.iter().copied())));
        ensure!(filters.len() <= MAX_FILTERS && *growth <= MAX_GROWTH, too_large());
    }
    Ok(())
}

/// The most that a value grows at any step of `filters`.
fn peak_growth(filters: &[Filter]) -> f64 {
    let mut growth = 1.0;
    let mut peak = 1.0;
    for filter in filters {
        growth = match filter {
            Filter::Sha256 | Filter::Sha1 | Filter::Md5 | Filter::Hmac | Filter::Crc32 => 1.0,
            Filter::NoQuery | Filter::Unbase64 | Filter::Lower => growth,
            Filter::Number | Filter::Urldecode => growth,
            // It has a limit of its own, so a template may have it once.
            Filter::Gunzip => growth * MAX_GROWTH,
            Filter::Urlencode | Filter::DotnetUrlencode => growth * 3.0,
            Filter::Rfc3986 | Filter::UriComponent => growth * 3.0,
            Filter::DecodePunctuation | Filter::NoPort | Filter::WithPort => growth,
            Filter::Base64 | Filter::Base64Url => growth * 4.0 / 3.0,
            Filter::Hex => growth * 2.0,
            Filter::Normalize | Filter::Requery => growth * 3.0,
            Filter::Quote => growth * 6.0,
        };
        peak = f64::max(peak, growth);
    }
    peak
}

/// Whether different values of `part` stay different through `filters`.
fn keeps_whole(part: &Part, filters: &[Filter]) -> bool {
    let mut is_text = matches!(part, Part::Secret | Part::Param(_) | Part::Field(Place::Json(_)));
    for filter in filters {
        match filter {
            Filter::Base64 | Filter::Base64Url | Filter::Hex => is_text = true,
            Filter::Urlencode | Filter::DotnetUrlencode => is_text = true,
            Filter::Rfc3986 | Filter::UriComponent => is_text = true,
            Filter::Sha256 | Filter::Sha1 | Filter::Md5 | Filter::Hmac => is_text = false,
            // A secret loses only the case of its letters, which leaves it far too hard to guess.
            Filter::Lower if part.is_confidential() => {}
            // It drops the bytes that are not UTF-8.
            Filter::Quote if is_text => {}
            Filter::Quote
            | Filter::Lower
            | Filter::NoQuery
            | Filter::Unbase64
            | Filter::Number
            | Filter::Gunzip
            | Filter::Urldecode
            | Filter::Crc32
            | Filter::DecodePunctuation
            | Filter::NoPort
            | Filter::WithPort
            | Filter::Normalize
            | Filter::Requery => return false,
        }
    }
    true
}

/// Refuses a scheme whose signature could be made without the whole secret.
pub(super) fn check_scheme(scheme: &Scheme) -> Result<()> {
    // The sender could choose what is signed by making the condition fail.
    let signed = scheme.templates().flat_map(Template::places);
    let mut places = signed.chain(&scheme.signature).chain(scheme.time_place());
    ensure!(!places.any(|place| matches!(place, Place::If { .. })), t!("file-place-if"));
    let mut parts = scheme.templates().flat_map(Template::parts);
    if let Some((part, _)) =
        parts.find(|(part, _)| matches!(part, Part::Now | Part::Signature | Part::Ciphertext))
    {
        bail!(t!("file-part-for-reply", part = part.to_string()));
    }
    let is_token = scheme.algorithm == Algorithm::Token;
    ensure!(is_token || scheme.encoding != Encoding::Text, t!("file-digest-as-text"));
    let private_prefix = &scheme.private_key_prefix;
    let marks_public_too = [scheme.key_prefix.as_str(), "whpk_"]
        .iter()
        .any(|public| !private_prefix.is_empty() && public.starts_with(private_prefix));
    ensure!(!(scheme.algorithm.uses_key_pair() && marks_public_too), t!("file-private-prefix"));
    if !scheme.algorithm.is_plain_hash() {
        return Ok(());
    }
    let is_whole_secret = |piece: &Piece| match piece {
        Piece::Part(part @ (Part::Secret | Part::Key), filters) => keeps_whole(part, filters),
        Piece::Part(Part::Fields(rule), filters) => {
            let filters = Vec::from_iter(rule.encode.into_iter().chain(filters.iter().copied()));
            let mut added = rule.with.iter().map(|(_, part)| part);
            rule.writes_values()
                && added.any(|part| {
                    matches!(part, Part::Secret | Part::Key) && keeps_whole(part, &filters)
                })
        }
        Piece::Part(..) | Piece::Literal(_) | Piece::Optional(_) => false,
    };
    // A companion may be a checksum, with no secret at all.
    for template in scheme.templates().filter(|template| template.has_secret()) {
        ensure!(template.0.iter().any(is_whole_secret), t!("file-secret-not-whole"));
    }
    Ok(())
}

/// Refuses a reply that gives a secret away, or that signs a text of the sender's choice.
pub(super) fn check_handshake(
    handshake: &Handshake,
    schemes: &[&Scheme],
    encrypted: Option<&Encrypted>,
) -> Result<()> {
    check_signed_reply(handshake, schemes)?;
    // Else whoever has seen an encrypted event could have it read out.
    for (part, _) in handshake.all_templates().flat_map(Template::parts) {
        let Some(rule) = encrypted.filter(|rule| rule.is_opened_for(handshake)) else { break };
        let may_stand = match part {
            Part::Field(place) => !rule.holds(place) || handshake.when.requires_token(place),
            Part::Fields(rule) => rule.source == FieldSource::None,
            Part::Body | Part::Query | Part::SortedJson | Part::PhpJson => false,
            _ => true,
        };
        ensure!(may_stand, t!("file-reply-decrypts", part = part.to_string()));
    }
    for (part, filters) in handshake.templates().flat_map(Template::parts) {
        let is_revealed =
            matches!(part, Part::Param(name) if handshake.reveals.as_ref() == Some(name));
        ensure!(is_revealed || !part.is_confidential(), t!("file-reply-leaks"));
        // Whoever has seen one valid request can send it again with its unsigned values changed.
        // Under a label's key the digest is no signature of any scheme.
        if filters.contains(&Filter::Hmac) && handshake.hmac_label.is_none() {
            let is_signed = schemes.iter().all(|scheme| always_signs(scheme, part));
            ensure!(is_signed, t!("file-reply-signs", part = part.to_string()));
        }
    }
    for (part, filters) in handshake.hmac_key.iter().flat_map(Template::parts) {
        ensure!(!part.is_confidential() || keeps_whole(part, filters), t!("file-hmac-key-cut"));
    }
    Ok(())
}

/// A reply's own signature is over values that the request's covers, or over a bare token.
fn check_signed_reply(handshake: &Handshake, schemes: &[&Scheme]) -> Result<()> {
    let mut names = schemes.iter().flat_map(|scheme| scheme.templates()).flat_map(Template::params);
    let reveals_key = handshake.reveals.as_deref().is_some_and(|name| names.any(|own| own == name));
    ensure!(!reveals_key, t!("file-reply-leaks"));
    let has = |part| handshake.all_templates().any(|template| template.has(&part));
    ensure!(
        handshake.signed.is_some() || !has(Part::Signature),
        t!("file-lacks-key", key = "signed")
    );
    ensure!(
        handshake.encrypts.is_some() || !has(Part::Ciphertext),
        t!("file-lacks-key", key = "encrypts")
    );
    let Some(signed) = &handshake.signed else { return Ok(()) };
    for (part, filters) in signed.parts() {
        let refusal = || t!("file-reply-signs-any", part = part.to_string());
        ensure!(!part.is_confidential() || keeps_whole(part, filters), t!("file-hmac-key-cut"));
        ensure!(!filters.contains(&Filter::Hmac) && *part != Part::Signature, refusal());
        if !handshake.signs_token() {
            let is_covered = schemes.iter().any(|scheme| vouches_for(scheme, part));
            ensure!(is_covered, refusal());
        }
    }
    // A token can be no event only where the whole body is signed, and nothing is put around it.
    let algorithm = |scheme: &Scheme| handshake.algorithm.unwrap_or(scheme.algorithm);
    let uses_secret = |scheme: &&Scheme| signed.has_secret() || !algorithm(scheme).is_plain_hash();
    if handshake.signs_token() && schemes.iter().any(uses_secret) {
        let is_bare =
            matches!(&signed.0[..], [Piece::Part(Part::Field(_), filters)] if filters.is_empty());
        let signs_body = schemes.iter().all(|scheme| always_signs(scheme, &Part::Body));
        ensure!(is_bare && signs_body, t!("file-reply-signs-any", part = signed.to_string()));
    }
    Ok(())
}

/// Whether a sender cannot choose `part` in a request that is valid under `scheme`.
pub(crate) fn vouches_for(scheme: &Scheme, part: &Part) -> bool {
    match part {
        Part::Secret | Part::Key | Part::Param(_) | Part::Now | Part::Ciphertext => true,
        Part::Fields(rule) if rule.source == FieldSource::None => true,
        _ => always_signs(scheme, part),
    }
}

fn always_signs(scheme: &Scheme, wanted: &Part) -> bool {
    // The sender of a valid token has the secret already.
    if scheme.algorithm == Algorithm::Token {
        return true;
    }
    let signs = |template: &Template| {
        let mut whole = template.parts().filter(|(part, filters)| keeps_whole(part, filters));
        whole.any(|(part, _)| includes(scheme, part, wanted))
    };
    // The signatures of a batch's items cover nothing around them.
    scheme.each.is_none() && scheme.templates().all(signs)
}

/// Whether `wanted` cannot change while `signed` stays the same.
fn includes(scheme: &Scheme, signed: &Part, wanted: &Part) -> bool {
    let Part::Field(place) = wanted else {
        return signed == wanted || (*signed == Part::Body && wanted.is_canonical());
    };
    let is_in_signature = scheme.signature.iter().any(|signature| match (signature, place) {
        (Place::Json(outer), Place::Json(inner)) => inner.0.starts_with(&outer.0),
        _ => signature == place,
    });
    match (signed, place) {
        // Without a body, `field:` is read in the query.
        (Part::Body, _) => place.is_in_body() && !matches!(place.outermost(), Place::Field(_)),
        (Part::Field(Place::Header(name)), Place::Header(_)) => place.is_header(name),
        (Part::Field(field), _) => field == place,
        (Part::Timestamp, _) => scheme.time_place() == Some(place),
        (Part::SortedJson | Part::PhpJson, Place::Json(_)) => !is_in_signature,
        (Part::Fields(rule), _) => !is_in_signature && rule.covers(place),
        _ => false,
    }
}

/// Whether a pattern asks only what kind of secret it is, as `whsec_*` and `wh?k_*` do.
pub(super) fn is_label_pattern(pattern: &str) -> bool {
    let is_label = regex_is_match!(
        r"^(?:[[:alnum:]?]{2,12}[_.,:-]){0,3}(?:[[:alnum:]?]{2,12}[_.,:-]|[[:alpha:]]{4,12})\*$",
        pattern
    );
    (is_label && pattern.matches('?').count() <= 1)
        || regex_is_match!(r"^-----(?i:BEGIN[A-Z ]*)\*$", pattern)
}

/// The distinct things that a file asks about a secret or a parameter.
#[derive(Default)]
pub(super) struct SecretTests(HashSet<String>);

impl SecretTests {
    pub fn add(&mut self, tests: impl IntoIterator<Item = String>) -> Result<()> {
        self.0.extend(tests);
        ensure!(self.0.len() <= MAX_SECRET_TESTS, t!("file-many-tests", limit = MAX_SECRET_TESTS));
        Ok(())
    }

    /// Whether a prefix was dropped can show in the verdict, so it is a test too.
    pub fn add_scheme(&mut self, scheme: &Scheme) -> Result<()> {
        let prefixes = [&scheme.key_prefix, &scheme.private_key_prefix].into_iter();
        let prefixes = prefixes.filter(|prefix| !prefix.is_empty());
        self.add(prefixes.map(|prefix| format!("secret = {prefix}*")))?;
        self.add(scheme.when.secret_tests())
    }
}
