//! The checklist, and what comes of each item.

use bstr::ByteSlice;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray, VariantNames};

use super::judge::Finding;
use super::{Handler, Outbound};
use crate::model::Attempt;
use crate::{t, text};

/// A request or reply is quoted in a report up to this length.
const QUOTE_LIMIT_BYTES: usize = 64 << 10;

/// In the order of a report. The names are the command line's contract.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Display,
    EnumString,
    VariantArray,
    VariantNames,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    AcceptsValid,
    AcceptsRawBytes,
    AcceptsHeaderCase,
    RejectsUnsigned,
    RejectsWrongSecret,
    RejectsTampered,
    RejectsMalformed,
    RejectsStale,
    RejectsFuture,
    RejectsBadTimestamp,
    AcknowledgesDuplicate,
    AcknowledgesUnknownType,
    ProcessesOnce,
    ProcessesOnceConcurrently,
    IgnoresUnsignedId,
    AnswersInTime,
    NoRedirect,
}

/// The groups in which checks run, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    /// Counting comes while no other event's work can be in the app's queue.
    Counted,
    /// A handler that acts before it verifies shows in the count after these.
    Forged,
    Unusual,
    /// These are the likeliest to stop the app.
    Malformed,
}

impl Check {
    /// Whether only the user's count can decide it.
    pub(crate) fn needs_count(self) -> bool {
        self.is_in(Stage::Counted)
    }

    /// When it runs: the stage, and its turn within that. `None` for the first check, which
    /// decides whether the others run, and for those that send nothing.
    fn turn(self) -> Option<(Stage, u8)> {
        Some(match self {
            Self::AcceptsValid | Self::AnswersInTime | Self::NoRedirect => return None,
            Self::ProcessesOnce => (Stage::Counted, 0),
            Self::IgnoresUnsignedId => (Stage::Counted, 1),
            Self::ProcessesOnceConcurrently => (Stage::Counted, 2),
            Self::RejectsWrongSecret => (Stage::Forged, 0),
            Self::RejectsTampered => (Stage::Forged, 1),
            Self::RejectsStale => (Stage::Forged, 2),
            Self::RejectsFuture => (Stage::Forged, 3),
            Self::RejectsUnsigned => (Stage::Forged, 4),
            Self::AcceptsRawBytes => (Stage::Unusual, 0),
            Self::AcceptsHeaderCase => (Stage::Unusual, 1),
            Self::AcknowledgesDuplicate => (Stage::Unusual, 2),
            Self::AcknowledgesUnknownType => (Stage::Unusual, 3),
            Self::RejectsBadTimestamp => (Stage::Malformed, 0),
            Self::RejectsMalformed => (Stage::Malformed, 1),
        })
    }

    pub(super) fn of_stage(stage: Stage) -> impl Iterator<Item = Self> {
        let checks = <Self as VariantArray>::VARIANTS.iter().filter(|check| check.is_in(stage));
        checks.copied().sorted_by_key(|check| check.turn())
    }

    pub(super) fn is_in(self, stage: Stage) -> bool {
        self.turn().is_some_and(|(its_stage, _)| its_stage == stage)
    }

    pub(crate) fn topic(self) -> Topic {
        Topic {
            name: self.to_string(),
            title: t!(&format!("check-{self}")),
            why: t!(&format!("check-{self}-why")),
            fix: t!(&format!("check-{self}-fix")),
            is_required: false,
        }
    }
}

/// What a check, or a step of a scenario, is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Topic {
    pub name: String,
    pub title: String,
    pub why: String,
    pub fix: String,
    /// The user gave what it takes to show it, so a test fails if it is not shown.
    #[serde(default)]
    pub is_required: bool,
}

/// From best to worst.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    Pass,
    /// It does not apply, or there was no point in trying.
    Skipped,
    /// A weakness that the provider's own library or guide shares.
    Warn,
    Undetermined,
    Fail,
}

impl Verdict {
    pub(crate) fn word(self) -> String {
        t!(&format!("audit-{self}"))
    }
}

/// One request of a check, and its reply.
#[derive(Clone, Debug)]
pub(super) struct Exchange {
    /// What the request is, such as "a signature cut to half its length".
    pub probe: String,
    pub is_correct: bool,
    pub attempt: Attempt,
}

impl Exchange {
    /// Sends these at the same moment.
    pub fn all(handler: &dyn Handler, requests: Vec<Outbound>) -> Vec<Self> {
        let attempts = handler.send(&requests);
        let pairs = requests.into_iter().zip(attempts);
        let paired = |(sent, attempt): (Outbound, _)| Self {
            probe: sent.label,
            is_correct: sent.is_correct,
            attempt,
        };
        pairs.map(paired).collect()
    }

    pub fn one(handler: &dyn Handler, request: Outbound) -> Self {
        Self::all(handler, vec![request]).remove(0)
    }

    /// The reply's status, or why there was none.
    pub fn answer(&self) -> String {
        match &self.attempt.outcome {
            Ok(reply) => reply.status_text(),
            Err(failure) => failure.to_string(),
        }
    }

    pub fn status(&self) -> Option<u16> {
        self.attempt.outcome.as_ref().ok().map(|reply| reply.status)
    }

    /// The reply as it would be on the wire, or why there was none.
    fn reply_bytes(&self) -> Vec<u8> {
        let Ok(reply) = &self.attempt.outcome else { return self.answer().into() };
        let mut bytes = format!("HTTP/1.1 {}\r\n", reply.status_text()).into_bytes();
        for (name, value) in &reply.headers {
            bytes.extend([name.as_bytes(), b": ", value, b"\r\n"].concat());
        }
        [&bytes[..], b"\r\n", &reply.body].concat()
    }
}

/// An exchange, as a report keeps it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transcript {
    pub probe: String,
    pub status: Option<u16>,
    pub elapsed_ms: u64,
    pub request: String,
    pub reply: String,
}

impl From<&Exchange> for Transcript {
    fn from(exchange: &Exchange) -> Self {
        Self {
            probe: exchange.probe.clone(),
            status: exchange.status(),
            elapsed_ms: exchange.attempt.elapsed.as_millis() as u64,
            request: quote(&exchange.attempt.request.to_bytes()),
            reply: quote(&exchange.reply_bytes()),
        }
    }
}

fn quote(bytes: &[u8]) -> String {
    match bytes.split_at_checked(QUOTE_LIMIT_BYTES) {
        Some((start, rest)) if !rest.is_empty() => {
            let note = t!("audit-quote-cut", size = text::size(rest.len() as u64));
            format!("{}\n{note}", start.to_str_lossy())
        }
        _ => bytes.to_str_lossy().into(),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    pub topic: Topic,
    pub verdict: Verdict,
    /// What was seen.
    pub message: String,
    pub exchanges: Vec<Transcript>,
}

impl Outcome {
    pub(super) fn new(topic: Topic, (verdict, message): Finding, exchanges: &[Exchange]) -> Self {
        let exchanges = exchanges.iter().map(Transcript::from).collect();
        Self { topic, verdict, message, exchanges }
    }

    /// Whether a script should take an audit for failed.
    pub fn fails_audit(&self, fails_on_warn: bool) -> bool {
        self.verdict == Verdict::Fail || (self.verdict == Verdict::Warn && fails_on_warn)
    }

    /// The same for a test.
    pub fn fails_test(&self) -> bool {
        self.verdict == Verdict::Fail
            || (self.verdict == Verdict::Undetermined && self.topic.is_required)
    }

    /// Whether the user has something to mend.
    pub fn needs_fix(&self) -> bool {
        matches!(self.verdict, Verdict::Fail | Verdict::Warn)
    }
}
