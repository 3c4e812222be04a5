//! The checklist, and what comes of each item.

use serde::Serialize;
use strum::{Display, EnumString, VariantArray, VariantNames};

use crate::model::Attempt;
use crate::t;

/// In the order of a report. The names are the command line's contract.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, VariantArray, VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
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

impl Check {
    /// Whether only the user's count can decide it.
    pub fn needs_count(self) -> bool {
        matches!(
            self,
            Self::ProcessesOnce | Self::ProcessesOnceConcurrently | Self::IgnoresUnsignedId
        )
    }

    pub fn topic(self) -> Topic {
        Topic {
            name: self.to_string(),
            title: t!(&format!("check-{self}")),
            why: t!(&format!("check-{self}-why")),
            fix: t!(&format!("check-{self}-fix")),
        }
    }
}

/// What a check, or a step of a scenario, is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Topic {
    pub name: String,
    pub title: String,
    pub why: String,
    pub fix: String,
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Display, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    Pass,
    /// It does not apply, or there was no point in trying.
    Skipped,
    Undetermined,
    Fail,
}

impl Verdict {
    pub fn word(self) -> String {
        t!(&format!("audit-{self}"))
    }
}

/// One request of a check, and its reply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exchange {
    /// What the request is, such as "a signature cut to half its length".
    pub probe: String,
    pub attempt: Attempt,
}

impl Exchange {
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
    pub fn reply_bytes(&self) -> Vec<u8> {
        let Ok(reply) = &self.attempt.outcome else { return self.answer().into() };
        let mut bytes = format!("HTTP/1.1 {}\r\n", reply.status_text()).into_bytes();
        for (name, value) in &reply.headers {
            bytes.extend([name.as_bytes(), b": ", value, b"\r\n"].concat());
        }
        [&bytes[..], b"\r\n", &reply.body].concat()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub topic: Topic,
    pub verdict: Verdict,
    /// What was seen.
    pub message: String,
    pub exchanges: Vec<Exchange>,
}
