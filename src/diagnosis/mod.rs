//! Why a signature fails: variations of the key, body, time, URL and scheme, and the search over
//! them. A cause is proved only when a variation gives the very digest. No I/O.

mod cause;
mod digest;
mod hints;
mod infer;
mod proof;
mod search;
#[cfg(test)]
mod tests;
mod vary;

use itertools::Itertools;
use tokio_util::sync::CancellationToken;

pub use cause::{Cause, Code, Difference, QuickFix, Side};
pub use infer::{Inferred, infer};
pub use vary::key::{OtherSecret, expected_prefix, masked};

use crate::model::{Request, SignatureVerdict};
use crate::provider::{
    Algorithm, Catalogue, Encoding, Fields, Part, Piece, Provider, Scheme, Span, Template,
};
use crate::signing::digest::{decode, encode};
use crate::signing::hash::Hash;
use crate::signing::text::Inputs;
use crate::signing::{self, ClaimOf, Context, Evidence, SignatureError, envelope, extract};
use crate::t;
use digest::{Reading, Spelling, readings};
use proof::Baseline;
use search::{Choices, Miss, Search};
use vary::Varied;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    Full,
    /// One common mistake at a time, for the later requests of a long file.
    Quick,
}

/// A request, with all that a diagnosis may draw on.
pub struct Case<'a> {
    pub provider: &'a Provider,
    pub request: &'a Request,
    pub context: Context<'a>,
    pub catalogue: &'a Catalogue,
    pub other_secrets: Vec<OtherSecret>,
    /// The ages on arrival of the timed requests before this one, newest first.
    pub recent_ages_ms: Vec<i64>,
    pub effort: Effort,
    pub cancel: &'a CancellationToken,
}

impl Case<'_> {
    /// Why the request does not verify. Nothing if it does, if there is no secret, or for a probe.
    pub fn signature_causes(&self) -> Vec<Cause> {
        let evidence = self.evidence();
        let is_settled = evidence.verdict == SignatureVerdict::Valid
            || evidence.secret.is_none()
            || self.provider.is_probe(self.request);
        if is_settled { Vec::new() } else { self.causes_of_failure(&evidence) }
    }

    /// Why a handler would refuse the request's time, if it would.
    pub(crate) fn time_cause(&self) -> Option<Cause> {
        let judgement = signing::judge(self.provider, self.request, &self.context);
        judgement
            .timestamp
            .is_bad()
            .then(|| hints::about_time(self, &self.evidence(), &judgement))?
    }

    /// What the user's code did to arrive at this digest.
    pub(crate) fn causes_of(&self, computed: &str) -> Vec<Cause> {
        let evidence = self.evidence();
        let side = Side::Computed;
        let hint = |code, what| vec![Cause::hint(code, side, what)];
        if Hash::of(evidence.scheme.algorithm).is_none() {
            let algorithm = evidence.scheme.algorithm.label();
            return hint(Code::NoDigest, t!("found-no-digests", algorithm = algorithm));
        }
        let wanted = readings(computed);
        let is_sent =
            |one: &&Reading| evidence.received.iter().any(|sent| sent.text == one.written);
        if let Some(sent) = wanted.iter().find(is_sent) {
            // Unless we arrive at it too, it may only have been copied from the header.
            let ours = Some(encode(evidence.scheme.encoding, &sent.bytes));
            let proved = evidence.verdict == SignatureVerdict::Valid && evidence.computed == ours;
            let what = if proved { t!("found-right") } else { t!("found-as-sent") };
            return vec![Cause { proved, ..Cause::hint(Code::Comparison, side, what) }];
        }
        let pasted = computed.trim();
        let pasted = pasted.strip_prefix(&evidence.scheme.prefix).unwrap_or(pasted);
        let short = hints::about_length(side, pasted, &evidence);
        if wanted.is_empty() {
            return short
                .map_or_else(|| hint(Code::NoDigest, t!("found-not-digest")), |one| vec![one]);
        }
        if self.context.keys.secrets.is_empty() {
            return hint(Code::NoDigest, SignatureError::NoSecret.to_string());
        }
        if evidence.trouble == Some(SignatureError::KeyIsPublic) {
            return hint(Code::NoDigest, SignatureError::KeyIsPublic.to_string());
        }
        let opened =
            envelope::open(&evidence.scheme, None, &Fields::new(self.request), &self.context);
        let plain = opened.map(|opened| opened.as_plain(&evidence.scheme));
        match self.search(side, &evidence, plain.as_ref().unwrap_or(&evidence.scheme), wanted) {
            Ok(causes) if !causes.is_empty() => causes,
            Ok(_) if evidence.verdict == SignatureVerdict::Valid => {
                vec![Cause::proved(Code::Comparison, side, t!("found-right"))]
            }
            Ok(_) => hint(Code::SameDigest, t!("found-same-digest")),
            Err(miss) => vec![short.unwrap_or_else(|| no_match(side, &miss))],
        }
    }

    fn evidence(&self) -> Evidence {
        signing::explain(self.provider, self.request, &self.context)
    }

    fn causes_of_failure(&self, evidence: &Evidence) -> Vec<Cause> {
        let side = Side::Request;
        let detected = self.catalogue.detect(self.request);
        if let Some(cause) = detected.and_then(|other| self.valid_as(other)) {
            return vec![cause];
        }
        let any_provider = || self.catalogue.all().iter().find_map(|other| self.valid_as(other));
        let lacks_input =
            matches!(evidence.trouble, Some(SignatureError::NoParam(_) | SignatureError::NoUrl));
        if evidence.carriers.is_empty() || lacks_input {
            return Vec::from_iter(any_provider());
        }
        let found = match &evidence.trouble {
            Some(SignatureError::BodyHash(place)) => {
                let claimed = Fields::new(self.request).find(place);
                let wanted = claimed.map(|found| readings(&found.text())).unwrap_or_default();
                self.search(side, evidence, &body_hash(&evidence.scheme), wanted)
            }
            Some(SignatureError::Claim(claim)) if matches!(claim.of, ClaimOf::Body(_)) => {
                return self.causes_of_body_hash(evidence, &claim.found);
            }
            Some(SignatureError::BodyDigest) => {
                let claimed = self.request.header_text("content-digest").unwrap_or_default();
                return self.causes_of_body_hash(evidence, &claimed.replace(['=', ':'], " "));
            }
            // The trouble is the cause.
            Some(trouble)
                if evidence.scheme.envelope.is_some()
                    && trouble.verdict() == SignatureVerdict::Invalid =>
            {
                return Vec::from_iter(any_provider());
            }
            _ if evidence.scheme.envelope.is_some() => {
                let (scheme, fields) = (&evidence.scheme, Fields::new(self.request));
                let Some(opened) = envelope::open(scheme, None, &fields, &self.context) else {
                    return Vec::from_iter(any_provider());
                };
                let sent = readings(&encode(scheme.encoding, &opened.signature));
                self.search(side, evidence, &opened.as_plain(scheme), sent)
            }
            _ => self.search(side, evidence, &evidence.scheme, self.received(evidence)),
        };
        match found {
            // The digest is right, and yet the verdict found no signature there.
            Ok(causes) if causes.is_empty() => {
                let what = t!("found-request", how = t!("how-other-framing"));
                vec![Cause::proved(Code::DigestEncoding, side, what)]
            }
            Ok(causes) if causes.iter().any(|cause| cause.code == Code::OtherScheme) => {
                any_provider().map_or(causes, |cause| vec![cause])
            }
            Ok(causes) => causes,
            Err(miss) => any_provider().map(|cause| vec![cause]).unwrap_or_else(|| {
                let sent = evidence.received.first();
                let short = sent.and_then(|sent| hints::about_length(side, &sent.text, evidence));
                let hints = [short, hints::about_secrets(self, evidence)].into_iter().flatten();
                let is_invalid = evidence.verdict == SignatureVerdict::Invalid;
                hints.chain(is_invalid.then(|| no_match(side, &miss))).collect()
            }),
        }
    }

    /// What was done to the body since an envelope's signer hashed it.
    fn causes_of_body_hash(&self, evidence: &Evidence, claimed: &str) -> Vec<Cause> {
        let scheme = body_hash(&evidence.scheme);
        let causes = self.search(Side::Request, evidence, &scheme, readings(claimed));
        // Which hash it is, and how it is written, is the provider's choice.
        let is_of_body =
            |cause: &Cause| !matches!(cause.code, Code::DigestEncoding | Code::Algorithm);
        causes.into_iter().flatten().filter(is_of_body).collect()
    }

    fn valid_as(&self, other: &Provider) -> Option<Cause> {
        let is_worth_trying = other.id != self.provider.id && !self.cancel.is_cancelled();
        let verdict = || signing::judge(other, self.request, &self.context).signature;
        (is_worth_trying && verdict() == SignatureVerdict::Valid).then(|| Cause {
            quick_fix: Some(QuickFix::Provider { id: other.id.clone(), name: other.name.clone() }),
            ..Cause::proved(
                Code::OtherScheme,
                Side::Request,
                t!("found-provider", provider = &other.name),
            )
        })
    }

    /// Every digest in the request's signature, however it is written.
    fn received(&self, evidence: &Evidence) -> Vec<Reading> {
        let scheme = &evidence.scheme;
        if scheme.algorithm != Algorithm::Token {
            let carriers = evidence.received.iter().chain(&evidence.carriers);
            return readings(&carriers.map(|mark| &mark.text).join(" "));
        }
        let tokens = extract::signatures(scheme, &Fields::new(self.request)).into_iter();
        let reading = |bytes| Reading { bytes, spelling: Spelling::Hex, written: String::new() };
        tokens.filter_map(|token| decode(scheme.encoding, &token.bytes)).map(reading).collect()
    }

    /// The mistakes that lead to one of `wanted`; none if the scheme itself does.
    fn search(
        &self,
        side: Side,
        evidence: &Evidence,
        scheme: &Scheme,
        mut wanted: Vec<Reading>,
    ) -> Result<Vec<Cause>, Miss> {
        wanted.sort_by_key(|reading| reading.bytes.len());
        let unit = self.unit(evidence);
        let fields = self.provider.fields(&unit);
        let Context { keys, url, arrived } = self.context;
        let written = evidence.timestamp.as_ref().map(|mark| mark.text.as_str());
        let signs = |part| scheme.signed.has(&part);
        let times = signs(Part::Timestamp)
            .then(|| vary::time::variations(written.unwrap_or(""), arrived, self.effort));
        let urls = match url {
            Some(url) if signs(Part::Url) => Some(vary::url::variations(url, &unit)),
            _ => None,
        };
        let choices = Choices {
            keys: vary::key::variations(self.provider, scheme, &keys.secrets, &self.other_secrets),
            texts: vary::text::variations(self.provider, scheme, self.catalogue, &fields),
            times: with_variations(written, times),
            urls: with_variations(url, urls),
        };
        let inputs = Inputs::new(scheme, &fields, keys);
        let prefix = expected_prefix(self.provider, scheme);
        let baseline = Baseline { side, inputs, choices: &choices, prefix };
        Search::new(self, side, inputs, &choices, &wanted).run(|hit| baseline.causes(&hit))
    }

    /// The request; or, of a batch of signed items, the one that the evidence is about.
    fn unit(&self, evidence: &Evidence) -> Request {
        let fields = Fields::new(self.request);
        let at = evidence.carriers.first().and_then(|mark| match &mark.span {
            Span::Body(span) => Some(span.start),
            Span::Head(_) => None,
        });
        let mut items = extract::items(&evidence.scheme, &fields);
        let item = items.find(|(span, _)| at.is_some_and(|at| span.contains(&at)));
        item.map_or_else(|| self.request.clone(), |(_, item)| item)
    }
}

/// A value, and then the distinct others, likeliest first.
fn with_variations(
    original: Option<&str>,
    others: Option<Vec<Varied<String>>>,
) -> Vec<Varied<Option<String>>> {
    let others = others.into_iter().flatten().sorted_by_key(Varied::rank);
    let all = [Varied::unchanged(original.map(str::to_owned))].into_iter();
    all.chain(others.map(|other| other.map(Some))).unique_by(|one| one.value.clone()).collect()
}

/// Where the signature covers the body only through a hash in the request, that hash is what fails.
fn body_hash(scheme: &Scheme) -> Scheme {
    Scheme {
        algorithm: Algorithm::Sha256,
        encoding: Encoding::Hex,
        signed: Template(vec![Piece::Part(Part::Body, Vec::new())]),
        also_accepts: Vec::new(),
        envelope: None,
        ..scheme.clone()
    }
}

fn no_match(side: Side, miss: &Miss) -> Cause {
    let sentence = t!(&format!("found-nothing-{side}"), count = miss.tried);
    let what =
        if miss.is_cut_short { t!("found-cut-short", sentence = sentence) } else { sentence };
    Cause::hint(Code::NoMatch, side, what)
}
