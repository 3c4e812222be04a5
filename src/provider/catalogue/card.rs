//! What is known of a built-in provider before its file is parsed.

use std::sync::{Arc, OnceLock};

use crate::provider::Provider;

/// The providers of the first release. One that came later yields to these, and to users' files,
/// so that an upgrade takes no request from a provider under which it verified.
const ESTABLISHED: &str = "adyen alipay bitbucket btcpay calendly checkout-com coinbase-commerce \
    cryptobot cryptomus discord docusign gitea github gitlab gocardless hubspot ironixpay \
    lemonsqueezy line linear mailgun mercadopago meta mollie mux nowpayments paddle pagerduty \
    paypal paystack razorpay sanity sendgrid sentry shopify slack snapex square standard-webhooks \
    stripe svix telegram twilio twitch typeform vercel wechat-pay woocommerce workos xero zendesk \
    zoom";

/// In the order of their ids.
pub static CARDS: &[Card] = include!(concat!(env!("OUT_DIR"), "/cards.rs"));

/// Values that `build.rs` copies from a provider's file.
#[derive(Debug)]
pub struct Card {
    pub id: &'static str,
    pub name: &'static str,
    pub short_name: &'static str,
    pub aliases: &'static [&'static str],
    pub detect: Option<&'static [&'static str]>,
    /// Those of the main scheme first.
    pub signatures: &'static [&'static str],
    pub sample_types: &'static [&'static str],
    pub text: &'static str,
}

impl Card {
    pub fn position(id: &str) -> Option<usize> {
        let id = id.bytes().map(|byte| byte.to_ascii_lowercase());
        CARDS.binary_search_by(|card| card.id.bytes().cmp(id.clone())).ok()
    }

    pub fn is_established(&self) -> bool {
        ESTABLISHED.split(' ').any(|id| id == self.id)
    }

    pub fn read(&self) -> Option<Provider> {
        let read = Provider::read(&format!("{}.toml", self.id), self.text);
        let provider = read.inspect_err(|problem| tracing::error!("{problem}")).ok()?;
        Some(Provider { is_built_in: true, samples: Arc::new(OnceLock::new()), ..provider })
    }
}
