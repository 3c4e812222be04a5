//! The plain values that every other module passes around. No I/O.

mod reply;
mod request;
mod secret;
mod verdict;

pub use reply::Reply;
pub use request::{HeadError, Header, Request};
pub use secret::{Keys, Secret};
pub use verdict::{DuplicateKind, Judgement, SignatureVerdict, TimestampVerdict};
