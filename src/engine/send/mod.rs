//! The one way to send: request, [plan](Plan), questions, run. Resend, the editor, batches, retries
//! and catch-up differ only in their [`SendRequest`]. Forwarding, exports and audits share its steps.

mod catch_up;
mod consent;
mod destination;
mod draft;
mod plan;
mod prepare;
mod retry;
mod run;
mod schedule;

use bytes::Bytes;

pub use catch_up::Alert;
pub(crate) use consent::{Candidate, Grant, Permit};
pub use consent::{Consent, Declined, Plan, Question, Selection};
pub(crate) use destination::{Destination, SigningKeys};
pub use draft::*;
pub use plan::Sending;
pub(crate) use prepare::{Outgoing, strip_hop_by_hop};
pub use prepare::{header_changes, renew};
pub use retry::next_step;
pub use run::{Prepared, Progress, SendSummary, Sent};
pub use schedule::{BatchOrder, MAX_CONCURRENCY, Pace, Schedule};

use crate::model::{Draft, Filter, SendOptions};

/// What is sent.
#[derive(Clone, Debug)]
pub enum Events {
    Captures(Selection),
    /// A new event, or an edited capture.
    Draft(Box<Draft>),
    /// Catch-up: each owed event that matches, once, oldest first.
    Owed(Filter),
}

#[derive(Clone, Debug)]
pub struct SendRequest {
    pub events: Events,
    pub options: SendOptions,
    /// In place of each capture's own.
    pub body: Option<Bytes>,
    /// In place of each capture's own.
    pub provider: Option<String>,
    pub schedule: Schedule,
    pub consent: Consent,
}

impl SendRequest {
    /// Each once, in order, with nothing consented to.
    pub fn new(events: Events, options: SendOptions) -> Self {
        let (schedule, consent) = (Schedule::default(), Consent::default());
        Self { events, options, body: None, provider: None, schedule, consent }
    }
}
