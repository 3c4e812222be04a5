//! What a list of captures is sorted by.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::Field;
use super::filter::FilterError;

/// A field of the command line's record, by its name there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum RecordField {
    Id,
    ReceivedAt,
    Endpoint,
    Method,
    Path,
    Provider,
    EventId,
    EventType,
    ObjectId,
    Order,
    Amount,
    Currency,
    Signature,
    Timestamp,
    AgeMs,
    Duplicate,
    DuplicateOf,
    ReissueOf,
    Flags,
    BodyBytes,
    BodySha256,
    ReplyStatus,
    Delivery,
    /// By its status; after those, the attempts with no reply.
    LatestAttempt,
    Refused,
    Pinned,
    Note,
    /// The three verdicts together, the worst first. The record has them apart.
    Checks,
}

/// A record's field goes before a body's of the same name, which is then written `["amount"]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub enum SortKey {
    Record(RecordField),
    Field(Field),
}

impl SortKey {
    /// See [`Field::read`].
    pub fn read(text: &str) -> Result<Self, FilterError> {
        text.parse().map(Self::Record).or_else(|_| Field::read(text).map(Self::Field))
    }
}

impl FromStr for SortKey {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        Ok(Self::read(text)?)
    }
}

impl fmt::Display for SortKey {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Record(field) => field.fmt(out),
            Self::Field(field) if field.to_string().parse::<RecordField>().is_ok() => {
                write!(out, "[\"{field}\"]")
            }
            Self::Field(field) => field.fmt(out),
        }
    }
}

impl TryFrom<String> for SortKey {
    type Error = anyhow::Error;

    fn try_from(text: String) -> anyhow::Result<Self> {
        text.parse()
    }
}

impl From<SortKey> for String {
    fn from(key: SortKey) -> Self {
        key.to_string()
    }
}
