//! Where a capture stands with its endpoint's app. `docs/forwarding.md` draws the transitions.

use serde::Serialize;
use strum::{Display, FromRepr, VariantArray};

use super::Attempt;

/// The names are the command line's contract, and the numbers are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Display, FromRepr, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
pub enum Delivery {
    /// With the app now. A live process holds a claim on it.
    Forwarding = 1,
    /// The app accepted the event.
    Delivered = 2,
    /// The app answered, and not with success.
    Failed = 3,
    /// The app gave no reply.
    Missed = 4,
    /// Acknowledged to its sender, with no app to go to.
    Held = 5,
    /// The user let it go.
    Dismissed = 6,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Transition {
    /// A process is about to send it to the app.
    Claim,
    /// The app accepted it, or another capture of the same event.
    Accept,
    Refuse,
    /// No reply came, or the process that held the claim died.
    Miss,
    Dismiss,
}

impl Transition {
    /// What an attempt at the endpoint's own app comes to.
    pub fn of(attempt: &Attempt) -> Self {
        match attempt.outcome {
            Ok(_) if attempt.delivered => Self::Accept,
            Ok(_) => Self::Refuse,
            Err(_) => Self::Miss,
        }
    }
}

impl Delivery {
    pub fn is_owed(self) -> bool {
        match self {
            Self::Failed | Self::Missed | Self::Held => true,
            Self::Forwarding | Self::Delivered | Self::Dismissed => false,
        }
    }

    /// The one table of transitions. One that does not apply changes nothing.
    pub fn next(current: Option<Self>, transition: Transition) -> Option<Self> {
        let is_owed = current.is_some_and(Self::is_owed);
        let is_claimed = current == Some(Self::Forwarding);
        match transition {
            Transition::Accept => Some(Self::Delivered),
            Transition::Claim if is_owed => Some(Self::Forwarding),
            Transition::Dismiss if is_owed => Some(Self::Dismissed),
            Transition::Refuse if is_claimed => Some(Self::Failed),
            Transition::Miss if is_claimed => Some(Self::Missed),
            Transition::Claim | Transition::Dismiss | Transition::Refuse | Transition::Miss => {
                current
            }
        }
    }
}

/// Whether a capture is known to be its provider's. The numbers are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, FromRepr)]
#[repr(u8)]
pub enum Trust {
    /// Its endpoint had no secret.
    #[default]
    Unknown = 0,
    /// Its signature is valid, or was under an earlier secret.
    Verified = 1,
    /// It is not valid under its endpoint's secret, present or former. Anyone can make such a request.
    Failed = 2,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_app_or_the_user_ends_a_debt() {
        let unsettled = |state: &Delivery| state.is_owed() || *state == Delivery::Forwarding;
        for state in Delivery::VARIANTS.iter().copied().filter(unsettled) {
            for transition in [Transition::Claim, Transition::Refuse, Transition::Miss] {
                let next = Delivery::next(Some(state), transition);
                assert!(next.as_ref().is_some_and(unsettled), "{state} {transition:?}");
            }
        }
        for &transition in Transition::VARIANTS {
            let delivered = Some(Delivery::Delivered);
            assert_eq!(Delivery::next(delivered, transition), delivered);
        }
    }
}
