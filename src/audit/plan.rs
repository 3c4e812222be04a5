//! What an audit will send, and which checks do not apply.

use anyhow::Result;
use strum::VariantArray;

use super::awkward::Awkward;
use super::check::Exchange;
use super::judge::Finding;
use super::probe::{Probe, Prober, Spoil, time_entry};
use super::{Check, Commands, Order, Verdict};
use crate::model::Request;
use crate::provider::{Fields, Lapse, Place, Provider};
use crate::signing::{Coverage, Evidence};
use crate::t;

/// Enough to meet inside a handler's race, and few enough for a development server's backlog.
pub(super) const COPIES: usize = 6;

pub(super) enum Step {
    /// Decided without sending anything.
    Settled(Verdict, String),
    Accept(Vec<Probe>),
    Refuse(Vec<Probe>),
    /// An event and then its retry, which must be accepted too.
    Acknowledge,
    /// An event and then a repeat, which must not move the count.
    Once {
        under_other_id: bool,
    },
    OnceOfCopies,
    /// Decided from the other checks' replies.
    Observe,
}

#[derive(Default)]
pub struct CheckPlan {
    /// A correct event is always sent first, since no other result means anything without it.
    pub(super) steps: Vec<(Check, Step)>,
    /// Whether the user asked for that check too.
    pub(super) reports_valid: bool,
    /// The provider's API is stood in for.
    pub(super) has_api: bool,
    assumes_tolerance: bool,
}

impl CheckPlan {
    /// With no `checks`, for all that are not `skipped`. Fails if the event cannot be signed.
    pub fn new(
        prober: &Prober,
        checks: &[Check],
        skipped: &[Check],
        commands: &Commands,
        has_api: bool,
    ) -> Result<Self> {
        let event = prober.first_delivery(&Order::default())?.request;
        let evidence = prober.evidence(&event);
        let is_wanted = |check: &Check| checks.is_empty() || checks.contains(check);
        let others = Check::VARIANTS[1..].iter().copied().filter(is_wanted);
        let steps = others.map(|check| match step(check, prober, &event, &evidence) {
            _ if skipped.contains(&check) => {
                (check, Step::Settled(Verdict::Skipped, t!("skip-asked")))
            }
            Err(why) => {
                (check, Step::Settled(Verdict::Skipped, t!(why, provider = &prober.provider.name)))
            }
            Ok(_) if check.needs_count() && commands.count.is_none() => {
                (check, Step::Settled(Verdict::Undetermined, t!("seen-no-count")))
            }
            Ok(step) => (check, step),
        });
        Ok(Self {
            steps: steps.collect(),
            has_api,
            reports_valid: is_wanted(&Check::AcceptsValid)
                && !skipped.contains(&Check::AcceptsValid),
            assumes_tolerance: evidence.scheme.assumes_tolerance(),
        })
    }

    /// A failure becomes a warning where the handler, without crashing, does what the provider's
    /// own library does, or what the provider is not known to forbid.
    pub(super) fn excused(
        &self,
        check: Check,
        provider: &Provider,
        (verdict, seen): Finding,
        exchanges: &[Exchange],
    ) -> Finding {
        let has_crashed = exchanges.iter().any(|one| one.status().is_none_or(|code| code >= 500));
        if verdict != Verdict::Fail || has_crashed {
            return (verdict, seen);
        }
        let has = |lapse| provider.library_lapses.contains(&lapse);
        let mut refused = exchanges.iter().filter(|one| !one.attempt.delivered);
        let is_librarys = match check {
            Check::RejectsStale => has(Lapse::AcceptsStale),
            Check::RejectsFuture => has(Lapse::AcceptsFuture),
            Check::RejectsBadTimestamp => has(Lapse::AcceptsBadTimestamp),
            Check::AcknowledgesUnknownType => has(Lapse::RefusesUnknownType),
            Check::AcceptsRawBytes => refused.all(|one| {
                (has(Lapse::ReprintsBody) && one.probe == Awkward::Spelling.describe())
                    || (has(Lapse::DropsEmptyValues) && one.probe == Awkward::Empty.describe())
            }),
            _ => false,
        };
        let is_about_time = matches!(
            check,
            Check::RejectsStale | Check::RejectsFuture | Check::RejectsBadTimestamp
        );
        let excuse = if is_librarys {
            "seen-as-library"
        } else if is_about_time && self.assumes_tolerance {
            "seen-no-limit-asked"
        } else {
            return (verdict, seen);
        };
        (Verdict::Warn, format!("{seen} {}", t!(excuse, provider = provider.short_name())))
    }

    /// How many requests go out, and how many of them are new, correct events.
    pub fn size(&self) -> (usize, usize) {
        let sizes = self.steps.iter().map(|(_, step)| match step {
            Step::Settled(..) | Step::Observe => (0, 0),
            Step::Accept(probes) if probes[..] == [Probe::UnknownType] => (1, 0),
            Step::Accept(probes) => (probes.len(), probes.len()),
            Step::Refuse(probes) => (probes.len() + usize::from(self.has_api), 0),
            Step::Acknowledge | Step::Once { .. } => (2, 1),
            Step::OnceOfCopies => (COPIES, 1),
        });
        sizes.fold((1, 1), |sum, one| (sum.0 + one.0, sum.1 + one.1))
    }
}

/// The error is the message that says why the check does not apply.
fn step(
    check: Check,
    prober: &Prober,
    event: &Request,
    evidence: &Evidence,
) -> Result<Step, &'static str> {
    let provider = prober.provider;
    let scheme = &evidence.scheme;
    let given = |holds: bool, otherwise| if holds { Ok(()) } else { Err(otherwise) };
    let refuse = |probe| Step::Refuse(vec![probe]);
    let timed = |probe| given(scheme.timestamp.is_some(), "skip-no-time").map(|()| refuse(probe));
    let in_header = matches!(scheme.signature.first(), Some(Place::Header(_) | Place::Headers(_)));
    let is_of_signature = matches!(
        check,
        Check::RejectsUnsigned | Check::RejectsWrongSecret | Check::RejectsMalformed
    );
    given(!(is_of_signature && scheme.is_unsigned()), "skip-unsigned")?;
    Ok(match check {
        Check::AcceptsValid => Step::Accept(vec![Probe::Valid]),
        Check::AcceptsRawBytes => {
            given(evidence.coverage != Coverage::Nothing, "skip-body-unsigned")?;
            let all = Awkward::all_for(provider, event, evidence, prober.makes_up_orders);
            let first = all.first().ok_or("skip-no-free-text")?;
            given(first.apply(provider, event, evidence).is_ok(), "skip-body-shape")?;
            Step::Accept(all.into_iter().map(Probe::Awkward).collect())
        }
        Check::AcceptsHeaderCase => {
            given(in_header, "skip-no-header").map(|()| Step::Accept(vec![Probe::LowerCase]))?
        }
        Check::RejectsUnsigned => {
            let time_alone = time_entry(evidence).map(|_| Probe::TimeAlone);
            Step::Refuse([Probe::Unsigned].into_iter().chain(time_alone).collect())
        }
        Check::RejectsWrongSecret => refuse(Probe::WrongSecret),
        Check::RejectsTampered => {
            given(evidence.coverage != Coverage::Nothing, "skip-body-unsigned")?;
            refuse(Probe::Tampered)
        }
        Check::RejectsMalformed => {
            use Spoil::*;
            let spoils = [Halved, Emptied, WideSameBytes, WideSameLetters, Undecodable];
            let is_framed = in_header && (!scheme.prefix.is_empty() || scheme.entries.is_some());
            let mut probes = Vec::from(spoils.map(Probe::Spoiled));
            if is_framed {
                probes.extend(["", "garbage"].map(Probe::Header));
            }
            Step::Refuse(probes)
        }
        Check::RejectsStale => timed(Probe::Stale)?,
        Check::RejectsFuture => timed(Probe::Future)?,
        Check::RejectsBadTimestamp => timed(Probe::BadTime)?,
        Check::AcknowledgesDuplicate => Step::Acknowledge,
        Check::AcknowledgesUnknownType => {
            given(Fields::new(event).first(&provider.event.kind).is_some(), "skip-no-type")?;
            Step::Accept(vec![Probe::UnknownType])
        }
        Check::ProcessesOnce => Step::Once { under_other_id: false },
        Check::ProcessesOnceConcurrently => Step::OnceOfCopies,
        Check::IgnoresUnsignedId => {
            given(!prober.unsigned_ids(event).is_empty(), "skip-no-unsigned-id")?;
            Step::Once { under_other_id: true }
        }
        Check::AnswersInTime | Check::NoRedirect => Step::Observe,
    })
}
