//! Testing a handler: the checklist, scenarios and their reports. The engine does the sending.

mod awkward;
mod check;
mod gauge;
mod judge;
mod once;
mod order;
mod plan;
mod probe;
mod refusal;
mod report;
mod run;
mod scenario;
mod stand_in;
mod tamper;

use std::time::Duration;

use anyhow::Result;

pub use check::{Check, Outcome, Topic, Transcript, Verdict};
pub use gauge::read_count;
pub use order::Order;
pub use plan::CheckPlan;
pub use probe::{Outbound, Prober};
pub use report::{Report, junit};
pub use run::run_checks;
pub use scenario::{MAX_STEPS, Play, SavedStep, Scenario, Scenarios, Step, file_text};
pub use stand_in::StandIn;

use crate::model::Attempt;

/// How long a count may take to move after a correct event, unless the user says otherwise.
pub const USUAL_PATIENCE: Duration = Duration::from_secs(3);

/// The user's ways to look into the app: shell commands, which no file may name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Commands {
    /// Prints how many times the app has acted.
    pub count: Option<String>,
    /// Makes an order, and prints the fields that events about it must have.
    pub order: Option<String>,
    /// Prints an order's state.
    pub state: Option<String>,
}

/// The app under test, and the user who waits for the result.
pub trait Handler {
    /// Sends these at the same moment, and gives their attempts in the same order.
    fn send(&self, requests: &[Outbound]) -> Vec<Attempt>;
    fn commands(&self) -> &Commands;
    /// With no order command, it changes nothing.
    fn new_order(&self) -> Result<Order>;
    /// How many times the app has acted.
    fn count(&self) -> Result<i64>;
    fn state(&self, order: &str) -> Result<String>;
    /// The longest wait for queued work.
    fn patience(&self) -> Duration;
    /// Waits. False if the user has cancelled.
    fn pause(&self, length: Duration) -> bool;

    fn is_cancelled(&self) -> bool {
        !self.pause(Duration::ZERO)
    }
}
