//! What an explanation adds to the verdicts. Each is typed, so that a front end can add its advice.

use std::fmt;

use itertools::Itertools;

use crate::diagnosis::QuickFix;
use crate::model::{Delivery, Endpoint};
use crate::signing::Coverage;
use crate::t;

#[derive(Clone, Debug, PartialEq)]
pub enum Remark {
    NoProvider {
        /// Some header is named as a signature would be.
        looks_signed: bool,
    },
    /// The providers that a request with none may be from.
    Choices(Vec<ProviderOffer>),
    NoSecret,
    /// It is a handshake that brings a secret which no endpoint has yet.
    DeliversSecret,
    /// Why no digest could be compared: a missing signature, an unusable key, a lost header.
    Obstacle(String),
    /// What a valid signature leaves open.
    PartlySigned(Coverage),
    /// The signature is invalid now, and was valid under an earlier secret.
    ValidEarlier,
    /// The signature is invalid, and the import may not hold the bytes that were signed.
    Inexact,
    /// The request points to another provider than the one that it fails under.
    OtherProvider(Box<ProviderOffer>),
    Delivery(Delivery),
    /// It claims to be live and fails under the endpoint's secret, so it is not owed.
    Doubtful,
    /// What the provider does about a reply that it counts as a failure.
    NextStep {
        status: u16,
        next: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct ProviderOffer {
    pub id: String,
    pub name: String,
    /// The endpoint that would get the provider.
    pub endpoint: Endpoint,
}

impl ProviderOffer {
    pub(crate) fn quick_fix(&self) -> QuickFix {
        QuickFix::Provider { id: self.id.clone(), name: self.name.clone() }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&match self {
            Self::NoProvider { .. } => t!("explain-no-provider"),
            Self::Choices(offers) => {
                t!("explain-choices", providers = offers.iter().map(|one| &one.name).join(", "))
            }
            Self::NoSecret => t!("explain-no-secret"),
            Self::DeliversSecret => t!("explain-delivers-secret"),
            Self::Obstacle(sentence) => sentence.clone(),
            Self::PartlySigned(coverage) => coverage.to_string(),
            Self::ValidEarlier => t!("explain-valid-earlier"),
            Self::Inexact => t!("remedy-inexact"),
            Self::OtherProvider(offer) => t!("remedy-other-provider", provider = &offer.name),
            Self::Delivery(Delivery::Forwarding) => t!("explain-forwarding"),
            Self::Delivery(Delivery::Delivered) => t!("explain-delivered"),
            Self::Delivery(Delivery::Failed) => t!("explain-failed"),
            Self::Delivery(Delivery::Missed) => t!("explain-missed"),
            Self::Delivery(Delivery::Held) => t!("explain-held"),
            Self::Delivery(Delivery::Dismissed) => t!("explain-dismissed"),
            Self::Doubtful => t!("explain-doubtful"),
            Self::NextStep { status, next } => t!("remedy-next-step", status = status, next = next),
        })
    }
}
