//! What can be said where no digest proves it: about a secret's look, a short signature, a time.

use std::time::Duration;

use super::vary::key::expected_prefix;
use super::vary::time;
use super::{Case, Cause, Code, Side};
use crate::model::{Judgement, Secret, SignatureVerdict, TimestampVerdict};
use crate::provider::TimeFormat;
use crate::signing::Evidence;
use crate::signing::digest::encode;
use crate::signing::hash::Hash;
use crate::signing::time::format_of;
use crate::{t, text};

/// How API keys, access tokens and the ids of endpoints start.
const OTHER_CREDENTIALS: [&str; 15] = [
    "sk_",
    "pk_",
    "rk_",
    "we_",
    "api_",
    "key-",
    "ghp_",
    "github_pat_",
    "glpat-",
    "xoxb-",
    "xoxp-",
    "xapp-",
    "shpat_",
    "SG.",
    "Bearer ",
];
/// Time zones lie whole or half hours apart.
const ZONE_STEP_MS: i64 = 1_800_000;
const WIDEST_ZONE_MS: i64 = 26 * 3_600_000;
/// How much the ages of requests may differ and still count as the same.
const JITTER_MS: i64 = 15_000;
/// With this many other requests as far off, it is no coincidence.
const WITNESSES: usize = 2;

pub fn about_secrets(case: &Case, evidence: &Evidence) -> Option<Cause> {
    let provider = case.provider;
    let expected = expected_prefix(provider, &evidence.scheme);
    let signs_with_api_key = provider.secret_help.as_ref().is_some_and(|help| help.contains("API"));
    let doubt = |secret: &Secret| {
        let secret = secret.expose();
        if ["***", "•", "…", "..."].iter().any(|mask| secret.contains(mask)) {
            return Some(t!("found-masked"));
        }
        if expected.is_some_and(|prefix| secret.starts_with(prefix)) {
            return None;
        }
        let other = OTHER_CREDENTIALS.iter().find(|prefix| secret.starts_with(**prefix));
        match other {
            Some(prefix) if expected.is_some() || !signs_with_api_key => {
                Some(t!("found-api-key", prefix = prefix.trim()))
            }
            _ => Some(t!("found-other-prefix", provider = &provider.name, prefix = expected?)),
        }
    };
    let what = case.context.keys.secrets.iter().find_map(doubt)?;
    Some(Cause::hint(Code::SecretWrongKind, Side::Request, what))
}

/// `given` is a signature or a pasted digest, without its prefix.
pub fn about_length(side: Side, given: &str, evidence: &Evidence) -> Option<Cause> {
    let (hash, _) = Hash::of(evidence.scheme.algorithm)?;
    let whole = encode(evidence.scheme.encoding, &vec![0; hash.length()]).len();
    let given = given.trim_end_matches(['.', '…']);
    let length = given.chars().count();
    let is_start = evidence.computed.as_ref().is_some_and(|right| right.starts_with(given));
    let what = match length {
        _ if length >= whole => return None,
        1.. if is_start => t!("found-truncated", length = length, whole = whole),
        _ if side == Side::Request => t!("found-short", length = length, whole = whole),
        _ => return None,
    };
    Some(Cause::hint(Code::SignatureTruncated, side, what))
}

/// Why a handler would refuse the request's time.
pub fn about_time(case: &Case, evidence: &Evidence, judgement: &Judgement) -> Option<Cause> {
    let rule = evidence.scheme.timestamp.as_ref()?;
    let written = &evidence.timestamp.as_ref()?.text;
    let hint = |code, what| Some(Cause::hint(code, Side::Request, what));
    let provider = &case.provider.name;
    let value = &written[..written.floor_char_boundary(40)];
    let in_other_unit = time::read(written).zip(case.context.arrived).filter(|(read, arrived)| {
        read.1 != format_of(rule, written.as_bytes())
            && arrived.duration_since(read.0).unsigned_abs() <= rule.tolerance()
    });
    if let Some(((_, format), _)) = in_other_unit {
        let what = match format {
            TimeFormat::Milliseconds => "found-time-milliseconds",
            TimeFormat::Seconds => "found-time-seconds",
            _ => "found-time-unreadable",
        };
        let cause = hint(Code::TimestampUnit, t!(what, value = value, provider = provider))?;
        // Under a valid signature it is certain that the sender wrote this.
        return Some(Cause { proved: evidence.verdict == SignatureVerdict::Valid, ..cause });
    }
    let Some(age_ms) = judgement.age_ms else {
        let what = t!("found-time-unreadable", value = value, provider = provider);
        return hint(Code::TimestampUnreadable, what);
    };
    let length = |ms: i64| text::duration(Duration::from_secs(ms.unsigned_abs() / 1000));
    let zones = (age_ms as f64 / ZONE_STEP_MS as f64).round() as i64;
    let zone_ms = zones.saturating_mul(ZONE_STEP_MS);
    if (2 * ZONE_STEP_MS..=WIDEST_ZONE_MS).contains(&zone_ms.saturating_abs())
        && (age_ms - zone_ms).abs() <= JITTER_MS
    {
        let hours = zones.abs() as f64 / 2.0;
        return hint(Code::TimestampOffset, t!("found-time-offset", hours = hours));
    }
    let others = case.recent_ages_ms.iter();
    let alike = others.take_while(|other| other.abs_diff(age_ms) <= JITTER_MS as u64).count();
    if alike >= WITNESSES {
        let what = t!("found-time-clock", count = alike + 1, offset = length(age_ms));
        return hint(Code::TimestampClock, what);
    }
    let is_old = judgement.timestamp == TimestampVerdict::Stale;
    let what = if is_old { "found-time-old" } else { "found-time-ahead" };
    let limit = text::duration(rule.tolerance());
    let mut what = t!(what, offset = length(age_ms), limit = limit);
    if evidence.scheme.assumes_tolerance() {
        what = format!("{what} {}", t!("tolerance-not-known", provider = provider));
    }
    hint(Code::TimestampLate, what)
}
