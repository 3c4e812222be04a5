//! The three verdicts. Their names are the command line's contract and their numbers are stored.

use serde::Serialize;
use strum::{Display, EnumString, FromRepr, VariantArray};

/// The cryptography alone, whatever the clock says.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Display,
    EnumString,
    FromRepr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
pub enum SignatureVerdict {
    /// No provider, no secret, or a secret or parameter that cannot be used.
    #[default]
    Unchecked = 0,
    Valid = 1,
    Invalid = 2,
    Missing = 3,
}

/// The signed time against the time of arrival.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Display,
    EnumString,
    FromRepr,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
pub enum TimestampVerdict {
    /// The scheme signs no time, or the request carries none.
    #[default]
    None = 0,
    Fresh = 1,
    Stale = 2,
    Future = 3,
    Malformed = 4,
    /// An import with no time of arrival.
    Unknown = 5,
}

impl TimestampVerdict {
    /// Whether a handler that checks the time would refuse it.
    pub(crate) fn is_bad(self) -> bool {
        matches!(self, Self::Stale | Self::Future | Self::Malformed)
    }
}

/// How a capture repeats an earlier one of the same event.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Display, EnumString, FromRepr, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
pub enum DuplicateKind {
    /// The same body under a new signature.
    Retry = 1,
    /// The same body and signature.
    Identical = 2,
    /// Another body.
    Conflict = 3,
}

/// All that one request says when read by its provider's rules, without the history.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Judgement {
    pub signature: SignatureVerdict,
    /// It is unchecked because the scheme takes a shared secret, and the key at hand is public.
    pub key_is_public: bool,
    pub timestamp: TimestampVerdict,
    /// Arrival less the signed time; negative for a time in the future.
    pub age_ms: Option<i64>,
    pub event_id: Option<String>,
    /// A hash of the fields that name the event together with its id.
    pub id_with_hash: Option<i64>,
    /// A hash of the type and the signed content, where no signed id names the event.
    pub signed_hash: Option<i64>,
    /// Its type happens at most once for an object.
    pub happens_once: bool,
    /// Another real event could have the same signed content, as that holds no id or time.
    pub may_recur: bool,
    pub event_type: Option<String>,
    /// The invoice, session or payout that the event is about.
    pub object_id: Option<String>,
    /// The shop's own id for what was bought.
    pub order: Option<String>,
    /// An exact decimal, in major units.
    pub amount: Option<String>,
    /// In upper case.
    pub currency: Option<String>,
    /// When the event happened by its own account, in Unix milliseconds.
    pub event_time_ms: Option<i64>,
    /// The event is about real money or production data.
    pub live: bool,
    /// An unsigned id header differs from the signed id.
    pub id_mismatch: bool,
    /// A hash of the body without the fields that change between attempts. Stored.
    pub content_hash: i64,
    /// A hash of the whole body and the signature. Stored.
    pub delivery_hash: i64,
}

impl Judgement {
    /// Whether the request may be vouched for with our own signature.
    pub fn is_valid_and_fresh(&self) -> bool {
        self.signature == SignatureVerdict::Valid && !self.timestamp.is_bad()
    }
}
