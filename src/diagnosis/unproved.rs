//! What to say where no variation gives the digest: the evidence, and what to try next.

use bstr::ByteSlice;
use url::{Host, Position, Url};

use super::digest::Reading;
use super::payload::Payload;
use super::search::Miss;
use super::{Case, Cause, Code, Side, hints, rsa};
use crate::model::{CaptureId, SignatureVerdict};
use crate::provider::Part;
use crate::signing::Evidence;
use crate::t;

/// What is known of a request beside its bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Background {
    /// Another capture of its endpoint that verifies under the same secrets.
    pub verified: Option<CaptureId>,
    /// It was imported from a source that cannot hold the exact bytes.
    pub is_inexact: bool,
}

impl Background {
    /// Takes the blame off the secret where this speaks against it.
    pub fn apply(self, causes: &mut Vec<Cause>) {
        if self.verified.is_some() || self.is_inexact {
            causes.retain(|cause| cause.code != Code::SecretWrongKind);
        }
        for cause in causes {
            let witness = self.verified.map(|id| t!("found-secret-works", id = id.0.to_string()));
            match (cause.code, witness) {
                (Code::NoMatch, witness) if self.is_inexact => {
                    cause.add(witness);
                    cause.advice = Some("advice-inexact");
                }
                (Code::NoMatch | Code::KeyMismatch, witness @ Some(_)) => {
                    cause.add(witness);
                    let is_key = cause.code == Code::KeyMismatch;
                    cause.advice =
                        Some(if is_key { "advice-key-works" } else { "advice-secret-works" });
                }
                _ => {}
            }
        }
    }
}

/// For a request's signature, of which `sent` are the readings.
pub fn of_request(case: &Case, evidence: &Evidence, sent: &[Reading], miss: &Miss) -> Vec<Cause> {
    let side = Side::Request;
    let first = evidence.received.first().filter(|_| !evidence.scheme.carries_credential());
    let short = first.and_then(|sent| hints::about_length(side, &sent.text, evidence));
    let is_invalid = evidence.verdict == SignatureVerdict::Invalid;
    let key = rsa::about_key(case, evidence, sent);
    if key.as_ref().is_some_and(|key| key.proved) {
        return Vec::from_iter(key);
    }
    let is_other_key = key.as_ref().is_some_and(|key| key.code == Code::KeyMismatch);
    let lost = [about_body(case, evidence), about_host(case, evidence)];
    let lost = Vec::from_iter(lost.into_iter().flatten().filter(|_| is_invalid && !is_other_key));
    let is_explained = key.is_some() || !lost.is_empty();
    let secret = hints::about_secrets(case, evidence).filter(|_| !is_explained);
    let mut last = key.or_else(|| (is_invalid && !is_explained).then(|| no_match(side, miss)));
    if let Some(last) = last.as_mut().filter(|_| !is_other_key) {
        let body = case.request.body();
        let is_damaged = body.contains_str("\u{fffd}") || body.contains_str("%EF%BF%BD");
        last.add(is_damaged.then(|| t!("found-replaced-characters")));
        last.add(signed_url(case, evidence).map(|url| t!("found-url-signed", url = shown(&url))));
    }
    short.into_iter().chain(secret).chain(lost).chain(last).collect()
}

pub fn no_match(side: Side, miss: &Miss) -> Cause {
    let mut cause =
        Cause::hint(Code::NoMatch, side, t!(&format!("found-nothing-{side}"), count = miss.tried));
    cause.add(miss.is_cut_short.then(|| t!("found-rarer-left-out")));
    cause
}

/// The scheme signs a body, and the request has none.
pub fn about_body(case: &Case, evidence: &Evidence) -> Option<Cause> {
    let (request, scheme) = (case.request, &evidence.scheme);
    let signs_body = match Payload::of(&scheme.signed, request) {
        Payload::Bytes => true,
        // A scheme that signs the URL serves a GET too.
        Payload::Fields => {
            !scheme.signed.has(&Part::Url) || request.header("content-type").is_some()
        }
        Payload::Query | Payload::Unsigned => false,
    };
    let what = if request.method() == "GET" { "found-body-redirected" } else { "found-body-lost" };
    (signs_body && request.body().is_empty())
        .then(|| Cause::hint(Code::BodyLost, Side::Request, t!(what)))
}

/// The scheme signs the URL, and no provider can have called the one that was checked.
fn about_host(case: &Case, evidence: &Evidence) -> Option<Cause> {
    let url = signed_url(case, evidence)?;
    let is_inner = match url.host()? {
        Host::Domain(name) => {
            let ends = [".localhost", ".local", ".internal", ".svc", ".lan"];
            !name.contains('.') || ends.iter().any(|end| name.ends_with(end))
        }
        Host::Ipv4(ip) => ip.is_loopback() || ip.is_private() || ip.is_unspecified(),
        Host::Ipv6(ip) => ip.is_loopback() || ip.is_unique_local(),
    };
    let what = t!("found-inner-host", url = shown(&url));
    is_inner.then(|| Cause::hint(Code::HostRewritten, Side::Request, what))
}

fn signed_url(case: &Case, evidence: &Evidence) -> Option<Url> {
    case.context.url.filter(|_| evidence.scheme.signed.has(&Part::Url))?.parse().ok()
}

/// Without the login and the query, which may be credentials.
fn shown(url: &Url) -> String {
    format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPath])
}
