//! An attempt beside its capture: what was edited, where it went, and what signed it.

use itertools::Itertools;
use tokio_util::sync::CancellationToken;

use super::Inspection;
use crate::body::diff;
use crate::body::view::{Content, one_line};
use crate::diagnosis::{Cause, Effort};
use crate::engine::{Config, VerifyInput};
use crate::model::{Attempt, Capture, Endpoint, Keys, Request, SignatureVerdict};
use crate::{signing, t};

impl Attempt {
    /// The target's name, or else the server.
    pub(crate) fn place(&self) -> String {
        let server = self.url.split('/').nth(2).unwrap_or_default();
        one_line(self.target.as_deref().unwrap_or(server).as_bytes(), 40)
    }

    /// How its payload differs from the original's, if it does. It reads both in full.
    pub(crate) fn edits(&self, original: &Request) -> Option<String> {
        let [old, new] = [original, &self.request].map(Request::payload);
        if old == new {
            return None;
        }
        let [old, new] = [&old, &new].map(Content::unpacked);
        let changes =
            diff::fields(&old, &new, original.payload_is_form()).unwrap_or_default().changes;
        let last_step =
            |name: &str| one_line(name.rsplit('.').next().unwrap_or(name).as_bytes(), 40);
        Some(match changes.len() {
            1..=3 => {
                let names = changes.iter().map(|change| last_step(&change.name)).join(", ");
                t!("attempt-fields-edited", names = names)
            }
            _ => t!("attempt-body-edited"),
        })
    }
}

impl Config {
    /// The capture's endpoint with the saved keys under which the attempt is valid and fresh.
    pub(super) fn signer_of(&self, capture: &Capture, attempt: &Attempt) -> Option<Endpoint> {
        let VerifyInput { provider, endpoint, .. } = self.input(capture);
        let provider = provider?;
        let forward = endpoint.forward.iter().filter_map(|forward| forward.secret.clone());
        let targets = self.targets.iter().map(|target| target.serving(&endpoint.name).keys);
        let keys =
            [endpoint.keys.clone()].into_iter().chain(forward.map(Keys::from)).chain(targets);
        let mut signers = keys.map(|keys| Endpoint {
            keys,
            provider: Some(provider.id.clone()),
            ..endpoint.clone()
        });
        signers.find(|signer| {
            let input = self.input_of_sent(signer, attempt);
            let judgement = signing::judge(provider, &attempt.request, &input.context());
            judgement.signature == SignatureVerdict::Valid && !judgement.timestamp.is_bad()
        })
    }

    fn input_of_sent<'a>(&'a self, signer: &'a Endpoint, attempt: &Attempt) -> VerifyInput<'a> {
        self.input_at(signer, &attempt.request, Some(&attempt.url), Some(attempt.sent_at))
    }

    /// What an app did to arrive at this digest for an attempt. One that was signed afresh has
    /// another time than its capture, and perhaps another secret.
    pub(crate) fn digest_causes_of_sent(
        &self,
        (capture, attempt): (&Capture, &Attempt),
        digest: &str,
        cancel: &CancellationToken,
    ) -> Vec<Cause> {
        let signer = self.signer_of(capture, attempt);
        let (input, request) = match &signer {
            Some(signer) => (self.input_of_sent(signer, attempt), &attempt.request),
            None => (self.input(capture), &capture.request),
        };
        let inspection = Inspection::new(self, input, request, &capture.summary);
        inspection.digest_causes(digest, Effort::Full, cancel)
    }
}
