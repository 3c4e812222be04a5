//! How verdicts, statuses and times look, wherever they are shown.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::body::view::one_line;
use crate::engine::age_text;
use crate::model::{DuplicateKind, Endpoint, SignatureVerdict, Summary, TimestampVerdict};
use crate::t;
use crate::ui::theme::{Tone, icon};

/// A verdict in a word. Problems are `loud`, and are drawn as a badge.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    pub tone: Tone,
    pub icon: &'static str,
    pub word: String,
    pub loud: bool,
}

impl Look {
    pub fn calm(tone: Tone, icon: &'static str, word: String) -> Self {
        Self { tone, icon, word, loud: false }
    }

    pub fn loud(tone: Tone, icon: &'static str, word: String) -> Self {
        Self { tone, icon, word, loud: true }
    }

    /// The icon and the word.
    pub fn text(&self) -> String {
        format!("{} {}", self.icon, self.word).trim().to_owned()
    }
}

/// `None` where no provider is known, so that there is nothing to check.
pub fn signature(row: &Summary) -> Option<Look> {
    if !row.is_whole() {
        return Some(Look::loud(Tone::Bad, icon::ERROR, t!("verdict-refused")));
    }
    row.provider.as_ref().map(|_| signature_word(row.state.signature))
}

pub fn signature_word(verdict: SignatureVerdict) -> Look {
    match verdict {
        SignatureVerdict::Valid => Look::calm(Tone::Good, icon::CHECK, t!("verdict-valid")),
        SignatureVerdict::Invalid => Look::loud(Tone::Bad, icon::CROSS, t!("verdict-invalid")),
        SignatureVerdict::Missing => Look::loud(Tone::Bad, icon::CROSS, t!("verdict-missing")),
        SignatureVerdict::Unchecked => {
            Look::calm(Tone::Quiet, icon::CIRCLE_DASHED, t!("verdict-unchecked"))
        }
    }
}

pub fn timestamp(row: &Summary) -> Option<Look> {
    Some(match row.state.timestamp {
        TimestampVerdict::None => return None,
        TimestampVerdict::Fresh => Look::calm(Tone::Good, icon::CHECK, age_text(row)),
        TimestampVerdict::Stale => Look::loud(Tone::Warning, icon::WARNING, age_text(row)),
        TimestampVerdict::Future => Look::loud(Tone::Warning, icon::WARNING, t!("verdict-future")),
        TimestampVerdict::Malformed => Look::loud(Tone::Bad, icon::CROSS, t!("verdict-malformed")),
        TimestampVerdict::Unknown => Look::calm(Tone::Quiet, icon::CLOCK, t!("verdict-unknown")),
    })
}

/// How a capture repeats an earlier one.
pub fn repeat(row: &Summary) -> Option<Look> {
    let Some(kind) = row.state.duplicate else { return reissued(row) };
    let (tone, icon, word) = match kind {
        DuplicateKind::Retry => {
            (Tone::Repeat, icon::REPEAT, t!("verdict-retry", delivery = row.ordinal))
        }
        DuplicateKind::Identical => (Tone::Repeat, icon::COPY, t!("verdict-identical")),
        DuplicateKind::Conflict => (Tone::Bad, icon::WARNING, t!("verdict-conflict")),
    };
    Some(Look::loud(tone, icon, word))
}

pub fn reissued(row: &Summary) -> Option<Look> {
    row.reissue_of.map(|_| Look::loud(Tone::Bad, icon::WARNING, t!("verdict-reissued")))
}

/// Like [`repeat`], and also marks a first delivery that has repeats.
pub fn duplicate(row: &Summary) -> Option<Look> {
    if row.repeat_of().is_none() && row.repeats > 0 {
        return Some(Look::loud(Tone::Quiet, "", t!("verdict-first", of = row.repeats + 1)));
    }
    repeat(row)
}

/// The event's type, or else the method and the path. The query may hold a token, and is left out.
pub fn event_name(row: &Summary) -> String {
    let path = row.path.split('?').next().unwrap_or_default();
    let name = row.event_type.clone().unwrap_or_else(|| format!("{} {path}", row.method));
    match name.trim() {
        "" => t!("verdict-not-http"),
        name => one_line(name.as_bytes(), 120),
    }
}

/// An endpoint is known by its path. The default one has none.
pub fn endpoint_name(endpoint: &Endpoint, all: &[Endpoint]) -> String {
    match (endpoint.is_default(), all.len()) {
        (false, _) => endpoint.path.clone(),
        (true, 1) => t!("side-any-path"),
        (true, _) => t!("side-other-paths"),
    }
}

/// A local time in a `strftime` pattern.
pub fn local(time: Timestamp, pattern: &str) -> String {
    time.to_zoned_datetime(TimeZone::system()).strftime(pattern).to_string()
}

/// `14:32:41` today, and `12-30 14:32` on any other day.
pub fn clock(time: Timestamp) -> String {
    let today = local(time, "%F") == local(Timestamp::now(), "%F");
    local(time, if today { "%T" } else { "%m-%d %R" })
}
