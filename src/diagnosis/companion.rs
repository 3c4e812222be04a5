//! A request's second signature, such as an older one that a provider still sends.

use super::digest::Reading;
use super::{Case, Cause, Code, Side};
use crate::model::SignatureVerdict;
use crate::provider::{Fields, Scheme};
use crate::signing::hash::Hash;
use crate::signing::{Evidence, extract};
use crate::t;

/// Code that checks the second signature is measured by that one. `None` for any other digest.
pub fn of_digest(
    case: &Case,
    evidence: &Evidence,
    wanted: &[Reading],
    computed: &str,
) -> Option<Vec<Cause>> {
    let suits = |scheme: &Scheme| {
        let hash = Hash::of(scheme.algorithm);
        hash.is_some_and(|(hash, _)| wanted.iter().any(|one| one.bytes.len() == hash.length()))
    };
    if suits(&evidence.scheme) {
        return None;
    }
    let scheme = carried(case, evidence).find(|scheme| suits(scheme))?;
    Some(under(case, scheme, |case| case.causes_of(computed)))
}

/// For a request that lacks the signature that gives the verdict.
pub fn of_request(case: &Case, evidence: &Evidence) -> Option<Vec<Cause>> {
    let scheme = carried(case, evidence).next().filter(|_| evidence.carriers.is_empty())?;
    let names =
        |scheme: &Scheme| scheme.signature.first().map(|place| place.name()).unwrap_or_default();
    let what = t!(
        "found-other-signature",
        other = names(scheme),
        algorithm = scheme.algorithm.label(),
        wanted = names(&evidence.scheme)
    );
    let mut hint = Cause::hint(Code::SignatureOther, Side::Request, what);
    Some(under(case, scheme, |case| {
        let matches = case.evidence().verdict == SignatureVerdict::Valid;
        hint.add(matches.then(|| t!("found-other-matches")));
        // No change of settings makes such a request valid.
        let causes = case.signature_causes().into_iter();
        [hint].into_iter().chain(causes.map(|cause| Cause { quick_fix: None, ..cause })).collect()
    }))
}

/// The companions in this request, less those that are checksums with no key.
fn carried<'a>(case: &'a Case, evidence: &'a Evidence) -> impl Iterator<Item = &'a Scheme> {
    evidence.scheme.companions.iter().filter(|scheme| {
        let is_keyed = !scheme.algorithm.is_plain_hash() || scheme.signed.has_secret();
        is_keyed && extract::carriers(scheme, &Fields::new(case.request)).next().is_some()
    })
}

/// Asks about the request as if `scheme` were its provider's only one.
fn under(case: &Case, scheme: &Scheme, ask: impl FnOnce(&Case) -> Vec<Cause>) -> Vec<Cause> {
    let mut provider = case.provider.clone();
    provider.scheme = scheme.clone();
    provider.variants.clear();
    ask(&Case { provider: &provider, ..case.clone() })
}
