//! Giving a diagnosis what the app knows. A search takes many milliseconds, so not in a frame.

use itertools::Itertools;
use tokio_util::sync::CancellationToken;

use super::Inspection;
use crate::diagnosis::{Background, Case, Cause, Effort, OtherSecret, QuickFix};
use crate::engine::{Config, History, HistoryResult};
use crate::model::{CaptureId, Keys, Marks, SignatureVerdict, Summary};

/// How many captures away a clock that is off, or a request that verifies, is looked for.
const RECENT_CAPTURES: i64 = 20;
/// A larger capture is not read only to see that it verifies.
const WITNESS_BYTES: u64 = 1 << 20;
const WITNESSES: usize = 3;

impl Inspection<'_> {
    /// Why the signature fails.
    pub fn causes(&self, effort: Effort, cancel: &CancellationToken) -> Vec<Cause> {
        // A stored verdict stands, even if this run has other secrets than the one that gave it.
        if self.summary.state.signature == SignatureVerdict::Valid {
            return Vec::new();
        }
        let Some(case) = self.case(effort, cancel) else { return Vec::new() };
        let mut causes = case.signature_causes();
        let is_inexact = self.summary.state.marks.contains(Marks::INEXACT);
        Background { verified: self.verified, is_inexact }.apply(&mut causes);
        // The explanation already offers the provider that the request points to.
        if let Some(offered) = self.better_provider() {
            for cause in &mut causes {
                cause.quick_fix.take_if(
                    |fix| matches!(fix, QuickFix::Provider { id, .. } if *id == offered.id),
                );
            }
        }
        causes
    }

    /// What the user's own code did to arrive at this digest.
    pub(crate) fn digest_causes(
        &self,
        digest: &str,
        effort: Effort,
        cancel: &CancellationToken,
    ) -> Vec<Cause> {
        self.case(effort, cancel).map(|case| case.causes_of(digest)).unwrap_or_default()
    }

    /// Why a handler would refuse the request's time, if it would.
    pub(crate) fn time_cause(&self) -> Option<Cause> {
        self.case(Effort::Full, &CancellationToken::new())?.time_cause()
    }

    /// `None` without a provider.
    fn case<'a>(&'a self, effort: Effort, cancel: &'a CancellationToken) -> Option<Case<'a>> {
        Some(Case {
            provider: self.input.provider?,
            request: self.request,
            context: self.input.context(),
            catalogue: &self.config.catalogue,
            other_secrets: other_secrets(self.config),
            recent_ages_ms: self.recent_ages_ms.clone(),
            effort,
            cancel,
        })
    }
}

fn other_secrets(config: &Config) -> Vec<OtherSecret> {
    let endpoints = config.endpoints.iter().map(|endpoint| (&endpoint.name, false, &endpoint.keys));
    let targets = config
        .targets
        .iter()
        .flat_map(|target| target.all_keys().map(|keys| (&target.name, true, keys)));
    // A run's options may have replaced these.
    let displaced = (&config.default_endpoint().name, false, &config.saved_default_keys);
    let owners = endpoints.chain(targets).chain([displaced]);
    let secrets = owners.flat_map(|(owner, is_target, Keys { secrets, .. })| {
        let other = move |secret| OtherSecret { owner: owner.clone(), is_target, secret };
        secrets.iter().cloned().map(other)
    });
    secrets.collect()
}

/// The ages on arrival of the events just before a capture, newest first. A repeat of an old
/// request says nothing about a clock.
pub(super) fn recent_ages_ms(history: &History, summary: &Summary) -> HistoryResult<Vec<i64>> {
    if !summary.state.timestamp.is_bad() {
        return Ok(Vec::new());
    }
    let ids = summary.id.preceding(RECENT_CAPTURES).collect_vec();
    let earlier = history.summaries(&ids)?.into_iter();
    Ok(earlier.filter(|row| row.duplicate_of.is_none()).filter_map(|row| row.age_ms).collect())
}

/// The nearest capture of the same endpoint and provider that the present secrets verify.
pub(super) fn verified_nearby(
    config: &Config,
    history: &History,
    summary: &Summary,
) -> HistoryResult<Option<CaptureId>> {
    if summary.state.signature != SignatureVerdict::Invalid {
        return Ok(None);
    }
    let later = (1..=RECENT_CAPTURES).map(|step| CaptureId(summary.id.0.saturating_add(step)));
    let ids = summary.id.preceding(RECENT_CAPTURES).chain(later).collect_vec();
    let alike = history.summaries(&ids)?.into_iter().filter(|row| {
        row.state.signature == SignatureVerdict::Valid
            && (&row.endpoint, &row.provider) == (&summary.endpoint, &summary.provider)
            && row.body_bytes <= WITNESS_BYTES
    });
    // A stored verdict may be that of another run's secret, and a capture may just have been deleted.
    let verifies = |id: &CaptureId| {
        let read = history.capture(*id).inspect_err(|cause| tracing::debug!(%cause, "no witness"));
        let verdict = read.map(|one| config.input(&one).read(&one.request).judgement.signature);
        matches!(verdict, Ok(SignatureVerdict::Valid))
    };
    let nearest = alike.map(|row| row.id).sorted_by_key(|id| id.0.abs_diff(summary.id.0));
    Ok(nearest.take(WITNESSES).find(verifies))
}
