//! Trying a provider file out on its own samples.

use anyhow::{Context as _, Result, ensure};
use itertools::Itertools;
use jiff::Timestamp;

use super::key::generate_for;
use super::{Context, Signer, as_retry, judge, sample, sign};
use crate::model::{Keys, Request, Secret};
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
    let keys = made_up_keys(provider)?;
    let mut samples = Vec::new();
    for kind in provider.sample_types().map(Some).pad_using(1, |_| None) {
        let request = sample(provider, kind, now)?;
        let url = |target: &str| format!("https://example.com{target}");
        let signer = Signer { keys: &keys, url: Some(&url(request.target())), time: Some(now) };
        let failure = || t!("own-self-test", kind = kind.unwrap_or("{}"));
        let signed = sign(provider, request, &signer).with_context(failure)?;
        let context = Context { keys: &keys, url: Some(&url(signed.target())), arrived: Some(now) };
        let verifies = || judge(provider, &signed, &context).is_valid_and_fresh();
        ensure!(provider.scheme.is_unsigned() || verifies(), failure());
        as_retry(provider, &signed).with_context(failure)?;
        samples.push(signed);
    }
    Ok(samples)
}
