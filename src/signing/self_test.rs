//! Trying a provider file out on its own samples.

use anyhow::{Context as _, Result, ensure};
use itertools::Itertools;
use jiff::Timestamp;

use super::key::generate_for;
use super::{Context, Signer, as_retry, judge, sample, sign};
use crate::model::{Judgement, Keys, Request, Secret, SignatureVerdict};
use crate::provider::{Filter, Provider};
use crate::t;

/// Makes each sample, signs it with made-up keys, and verifies it. This finds the mistakes that
/// reading a file cannot, such as a signature that would overwrite what it signs.
pub fn self_test(provider: &Provider, now: Timestamp) -> Result<()> {
    signed_samples(provider, now).map(drop)
}

/// A secret for the main scheme, and a value for each parameter.
pub fn made_up_keys(provider: &Provider) -> Result<Keys> {
    let is_base64 = |name: &str| {
        let mut keys = provider.encrypted.iter().map(|rule| &rule.key);
        keys.any(|key| key.has_filter(Filter::Unbase64) && key.params().contains(name))
    };
    // Either is 32 bytes, as a key for AES must be.
    let value = |name: &str| Secret::new("p".repeat(if is_base64(name) { 43 } else { 32 }));
    let params = provider.params.keys().map(|name| (name.clone(), value(name)));
    Ok(Keys { secrets: vec![generate_for(&provider.scheme)?.secret], params: params.collect() })
}

/// Each sample, signed with made-up keys under which it verifies.
pub fn signed_samples(provider: &Provider, now: Timestamp) -> Result<Vec<Request>> {
    samples_under(provider, &made_up_keys(provider)?, now)
}

/// Whether `reader` calls a correct request of `sender`'s invalid, given the right keys.
pub fn refuses_samples(reader: &Provider, sender: &Provider, now: Timestamp) -> Result<bool> {
    let keys = made_up_keys(sender)?;
    let verdict = |sample| judge_sample(reader, sample, &keys, now).signature;
    Ok(samples_under(sender, &keys, now)?.iter().map(verdict).contains(&SignatureVerdict::Invalid))
}

fn url(request: &Request) -> String {
    format!("https://example.com{}", request.target())
}

fn judge_sample(provider: &Provider, sample: &Request, keys: &Keys, now: Timestamp) -> Judgement {
    judge(provider, sample, &Context { keys, url: Some(&url(sample)), arrived: Some(now) })
}

fn samples_under(provider: &Provider, keys: &Keys, now: Timestamp) -> Result<Vec<Request>> {
    let mut samples = Vec::new();
    for kind in provider.sample_types().map(Some).pad_using(1, |_| None) {
        let request = sample(provider, kind, now)?;
        let signer = Signer { keys, url: Some(&url(&request)), time: Some(now) };
        let failure = || t!("own-self-test", kind = kind.unwrap_or("{}"));
        let signed = sign(provider, request, &signer).with_context(failure)?;
        let verifies = || judge_sample(provider, &signed, keys, now).is_valid_and_fresh();
        ensure!(provider.scheme.is_unsigned() || verifies(), failure());
        as_retry(provider, &signed).with_context(failure)?;
        samples.push(signed);
    }
    Ok(samples)
}
