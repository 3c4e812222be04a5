//! The plain values that every other module passes around. No I/O.

mod address;
mod attempt;
mod capture;
mod decimal;
mod delivery;
mod draft;
mod duration;
mod endpoint;
mod field;
mod field_reader;
pub mod filter;
mod reply;
mod request;
mod secret;
mod sort_key;
mod verdict;

pub use address::Address;
pub use attempt::{Attempt, AttemptId, AttemptKind, Failure};
pub use capture::{Capture, CaptureId, LatestAttempt, Marks, Refusal, State, Summary};
pub use decimal::Decimal;
pub use delivery::{Delivery, Transition, Trust};
pub use draft::{Draft, IdChoice, KeyChoice, SendOptions, TimeChoice};
pub use duration::{parse_duration, parse_shift};
pub use endpoint::{DEFAULT_ENDPOINT, Endpoint, Forward, ReplyRules, Target, path_is_under};
pub use field::Field;
pub(crate) use field_reader::FieldReader;
pub use filter::Filter;
pub use reply::Reply;
pub use request::{HeadError, Header, Request, origin_form};
pub use secret::{Keys, Secret};
pub use sort_key::{RecordField, SortKey};
pub use verdict::{DuplicateKind, Judgement, SignatureVerdict, TimestampVerdict};

/// These describe one connection (RFC 9110, 7.6.1 and 11.7).
pub(crate) const HOP_BY_HOP_HEADERS: [&str; 10] = [
    "connection",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authentication-info",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];
