//! A stored request, and what is known about it.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Delivery, DuplicateKind, Judgement, Reply, Request, SignatureVerdict, TimestampVerdict, Trust,
};
use crate::{t, text};

/// From 1, in the order of storing, and never reused. 0 stands for no capture.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct CaptureId(pub i64);

impl CaptureId {
    pub(crate) const FIRST: Self = Self(1);
    pub const MAX: Self = Self(i64::MAX);

    /// The id of the capture that is stored after this one.
    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    pub(crate) fn previous(self) -> Self {
        Self(self.0 - 1)
    }

    /// Up to `count` ids before this one, the newest first.
    pub(crate) fn preceding(self, count: i64) -> impl Iterator<Item = Self> {
        ((self.0 - count).max(1)..self.0).rev().map(Self)
    }

    pub(crate) fn is_stored(self) -> bool {
        self >= Self::FIRST
    }
}

impl std::fmt::Display for CaptureId {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(out)
    }
}

impl std::str::FromStr for CaptureId {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}

impl From<CaptureId> for fluent_bundle::FluentValue<'_> {
    fn from(id: CaptureId) -> Self {
        id.0.into()
    }
}

bitflags::bitflags! {
    /// Yes-or-no facts about a capture. The bits are stored.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Marks: u32 {
        const LIVE = 1;
        const ID_MISMATCH = 1 << 1;
        /// It arrived after a newer event about the same object.
        const OUT_OF_ORDER = 1 << 2;
        const PINNED = 1 << 3;
        /// It has at least one attempt.
        const SENT = 1 << 4;
        /// It is not a whole request; [`Summary::refusal`] says why.
        const INCOMPLETE = 1 << 5;
        const IMPORTED = 1 << 6;
        /// An import with no time of arrival: `received_at` is the time of the import.
        const UNTIMED = 1 << 7;
        /// An import whose source cannot hold the exact bytes.
        const INEXACT = 1 << 8;
        /// Forwarding left it out, as it cannot be a webhook; [`Summary::refusal`] says why.
        const BLOCKED = 1 << 9;
        /// It was owed until a recheck found that it fails under its endpoint's secret.
        const WAS_OWED = 1 << 10;
        /// Another event has already said this of its object; see [`Summary::reissue_of`].
        const REISSUED = 1 << 11;
        /// See [`Judgement::may_recur`]. A repeat of it is flagged, but is no proof that the app has it.
        const MAY_RECUR = 1 << 12;
    }
}

/// A capture's verdicts and marks: all that the views and `is:` filters look at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct State {
    pub signature: SignatureVerdict,
    pub timestamp: TimestampVerdict,
    pub duplicate: Option<DuplicateKind>,
    pub marks: Marks,
    pub trust: Trust,
    /// How far it has come towards the app, whatever its verdicts. See [`Self::delivery`].
    pub progress: Option<Delivery>,
}

impl State {
    pub fn is_valid_and_fresh(self) -> bool {
        self.signature == SignatureVerdict::Valid && !self.timestamp.is_bad()
    }

    /// `progress`, less what is no debt under the present verdicts. A recheck can so make a
    /// capture owed, by finding it valid or live.
    pub fn delivery(self) -> Option<Delivery> {
        let progress = self.progress?;
        let is_test_event = progress == Delivery::Held && !self.marks.contains(Marks::LIVE);
        if is_test_event || (progress.is_owed() && self.trust == Trust::Failed) {
            return None;
        }
        Some(progress)
    }

    pub fn is_owed(self) -> bool {
        self.delivery().is_some_and(Delivery::is_owed)
    }

    /// The record's `flags`.
    pub(crate) fn flags(self) -> impl Iterator<Item = &'static str> {
        let names = [
            (Marks::REISSUED, "reissued"),
            (Marks::ID_MISMATCH, "id-mismatch"),
            (Marks::OUT_OF_ORDER, "out-of-order"),
            (Marks::LIVE, "live"),
        ];
        names.into_iter().filter(move |(mark, _)| self.marks.contains(*mark)).map(|(_, name)| name)
    }

    /// It would be owed if the secret were wrong, and it claims to be live or was owed before.
    pub(crate) fn is_doubtful(self) -> bool {
        self.trust == Trust::Failed
            && self.marks.intersects(Marks::LIVE | Marks::WAS_OWED)
            && self.progress.is_some_and(Delivery::is_owed)
    }

    /// It is owed or with the app, or would be if it verified.
    pub(crate) fn awaits_app(self) -> bool {
        let if_verified = Self { trust: Trust::Verified, ..self };
        if_verified.is_owed() || self.progress == Some(Delivery::Forwarding)
    }
}

/// Why a request was turned away. Its row holds whatever did arrive.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Refusal {
    #[error("{}", t!("refusal-body-size", limit = text::size(*.limit)))]
    BodyTooLarge { limit: u64 },
    #[error("{}", t!("refusal-head-size"))]
    HeadTooLarge,
    #[error("{}", t!("refusal-malformed", cause = .cause))]
    Malformed { cause: String },
    #[error("{}", t!("refusal-tls"))]
    TlsOnPlainPort,
    #[error("{}", t!("refusal-tls-failed", cause = .cause))]
    TlsFailed { cause: String },
    #[error("{}", t!("refusal-stalled"))]
    Stalled,
    #[error("{}", t!("refusal-cut-short"))]
    CutShort,
    #[error("{}", t!("refusal-busy"))]
    Busy,
    #[error("{}", t!("refusal-method", method = .method))]
    Method { method: String },
    #[error("{}", t!("refusal-browser"))]
    FromBrowser,
    #[error("{}", t!("refusal-unsigned"))]
    Unsigned,
    #[error("{}", t!("refusal-dot-path"))]
    DotPath,
}

impl Refusal {
    pub fn status(&self) -> u16 {
        match self {
            Self::BodyTooLarge { .. } => 413,
            Self::HeadTooLarge => 431,
            Self::Stalled => 408,
            Self::Busy => 503,
            Self::Method { .. } => 405,
            Self::FromBrowser => 403,
            Self::Unsigned => 401,
            Self::Malformed { .. }
            | Self::TlsOnPlainPort
            | Self::TlsFailed { .. }
            | Self::DotPath
            | Self::CutShort => 400,
        }
    }
}

/// What came of the forward or resend that began last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LatestAttempt {
    pub sent_at: Timestamp,
    pub elapsed: Duration,
    /// `None` if no reply came.
    pub status: Option<u16>,
    /// Whether the provider would count the reply as a delivery, wherever it came from.
    pub delivered: bool,
    /// It took the event, unedited, to its endpoint's own app. Any other leaves what is owed as it was.
    pub to_own_app: bool,
}

/// A row of the list: everything about a capture but its bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub id: CaptureId,
    pub received_at: Timestamp,
    pub endpoint: String,
    pub method: String,
    /// With its query.
    pub path: String,
    pub provider: Option<String>,
    pub state: State,
    /// Arrival less the signed time; negative for a time in the future.
    pub age_ms: Option<i64>,
    pub event_id: Option<String>,
    pub event_type: Option<String>,
    pub object_id: Option<String>,
    /// See [`Judgement::order`], and the two after it.
    pub order: Option<String>,
    pub amount: Option<String>,
    pub currency: Option<String>,
    pub event_time_ms: Option<i64>,
    /// The first delivery of this event, when this is not it.
    pub duplicate_of: Option<CaptureId>,
    /// The first event of this type about this object, where the type happens once and this is another.
    pub reissue_of: Option<CaptureId>,
    /// Which delivery of its event this is, from 1.
    pub ordinal: u32,
    /// Shared by the captures of one event that have the same content and path.
    pub copy_key: Option<i64>,
    /// How many later captures are duplicates of this one.
    pub repeats: u32,
    pub body_bytes: u64,
    /// Its head, body, reply and attempts in the history.
    pub stored_bytes: u64,
    /// `None` for an import that has no reply, and while a forwarded request awaits its reply.
    pub reply_status: Option<u16>,
    pub latest_attempt: Option<LatestAttempt>,
    pub refusal: Option<Refusal>,
    pub note: Option<String>,
}

impl Summary {
    /// A request that is not yet judged or stored.
    pub fn of(request: &Request, received_at: Timestamp) -> Self {
        Self {
            received_at,
            method: request.method().to_owned(),
            path: request.target().to_owned(),
            body_bytes: request.body().len() as u64,
            ordinal: 1,
            ..Self::default()
        }
    }

    pub(crate) fn take_judgement(&mut self, judgement: &Judgement, has_secret: bool) {
        let (was, was_owed) = (self.state.trust, self.state.is_owed());
        // Taking a secret away, or moving to an endpoint with none, clears no forgery.
        self.state.trust =
            if was == Trust::Verified || judgement.signature == SignatureVerdict::Valid {
                Trust::Verified
            } else if has_secret || was == Trust::Failed {
                Trust::Failed
            } else {
                Trust::Unknown
            };
        if was_owed && self.state.trust == Trust::Failed {
            self.state.marks |= Marks::WAS_OWED;
        }
        self.state.signature = judgement.signature;
        self.state.timestamp = judgement.timestamp;
        self.state.marks.set(Marks::LIVE, judgement.live);
        self.state.marks.set(Marks::MAY_RECUR, judgement.may_recur);
        self.state.marks.set(Marks::ID_MISMATCH, judgement.id_mismatch);
        self.age_ms = judgement.age_ms;
        self.event_id.clone_from(&judgement.event_id);
        self.event_type.clone_from(&judgement.event_type);
        self.object_id.clone_from(&judgement.object_id);
        self.order.clone_from(&judgement.order);
        self.amount.clone_from(&judgement.amount);
        self.currency.clone_from(&judgement.currency);
        self.event_time_ms = judgement.event_time_ms;
    }

    /// The amount with its currency: `49.90 USD`.
    pub fn money(&self) -> Option<String> {
        let amount = self.amount.as_ref()?;
        Some(
            self.currency
                .as_ref()
                .map_or_else(|| amount.clone(), |code| format!("{amount} {code}")),
        )
    }

    /// Whether its repeats can be told: by its id, or else by its signed content.
    pub(crate) fn names_an_event(&self) -> bool {
        self.copy_key.is_some()
    }

    /// Whether it may be a new event, although the app has accepted the same bytes before.
    pub(crate) fn may_be_new(&self) -> bool {
        self.state.marks.contains(Marks::MAY_RECUR) && self.event_id.is_none()
    }

    /// Whether its provider may have sent it, and so would retry it.
    pub(crate) fn may_be_providers(&self) -> bool {
        self.state.trust != Trust::Failed && !self.state.marks.contains(Marks::BLOCKED)
    }

    /// The earlier capture that it duplicates or reissues.
    pub(crate) fn repeat_of(&self) -> Option<CaptureId> {
        self.duplicate_of.or(self.reissue_of)
    }

    /// False for what was turned away before it had all arrived, or is not HTTP.
    pub(crate) fn is_whole(&self) -> bool {
        !self.state.marks.contains(Marks::INCOMPLETE)
    }

    /// The time that freshness is judged at, if it is known.
    pub(crate) fn arrived(&self) -> Option<Timestamp> {
        (!self.state.marks.contains(Marks::UNTIMED)).then_some(self.received_at)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Capture {
    pub summary: Summary,
    pub request: Request,
    /// The full URL that it came to, where a tunnel or an import told us.
    pub url: Option<String>,
    /// What the sender was told.
    pub reply: Option<Reply>,
}
