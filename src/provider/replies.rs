//! What a provider makes of a reply.

use super::{Condition, Fields, Given, List, Provider};
use crate::model::{Reply, Request};

impl Provider {
    /// Whether a reply counts as a delivery; with no provider, any 2xx does.
    pub(crate) fn is_success(provider: Option<&Self>, reply: &Reply) -> bool {
        provider.map_or(reply.status / 100 == 2, |provider| provider.counts_as_delivered(reply))
    }

    /// Where its statuses are not known, any 2xx is taken for one of them.
    pub fn counts_as_delivered(&self, reply: &Reply) -> bool {
        let (rules, status) = (&self.delivery, reply.status);
        rules.success.as_ref().map_or(status / 100 == 2, |success| success.include(status))
            && self.accepts_body(reply)
            && !self.misses_content_type(reply)
    }

    pub(crate) fn accepts_body(&self, reply: &Reply) -> bool {
        let rules = &self.delivery;
        if rules.accepts.is_empty() {
            return rules.reply.as_ref().is_none_or(|body| reply.body == body.as_bytes());
        }
        fits(reply, &rules.accepts)
    }

    /// Whether the reply's body says that the request was refused on purpose, whatever its status.
    pub fn is_refusal(&self, reply: &Reply) -> bool {
        fits(reply, &self.delivery.refusal)
    }

    /// Whether it needs a `Content-Type` that the reply lacks. A 204 has no content to name.
    pub(crate) fn misses_content_type(&self, reply: &Reply) -> bool {
        self.delivery.reply_type.is_some()
            && reply.status != 204
            && reply.header("content-type").is_none_or(<[u8]>::is_empty)
    }

    /// Whether a failure with this status makes it give up at once.
    pub fn gives_up_on(&self, status: u16) -> bool {
        self.delivery.final_failure.include(status)
    }

    pub fn success_reply(&self) -> Reply {
        let rules = &self.delivery;
        let statuses = rules.success.as_ref().and_then(|success| success.first());
        let status = statuses.map_or(200, |statuses| *statuses.0.start());
        let body = rules.reply.clone().unwrap_or_default();
        match &rules.reply_type {
            Some(content_type) => Reply::with_body(status, content_type, body),
            None if body.is_empty() => Reply::empty(status),
            None => Reply::document(status, body),
        }
    }
}

/// Conditions read a reply's headers and body as they read a request's.
fn fits(reply: &Reply, conditions: &List<Condition>) -> bool {
    if conditions.is_empty() {
        return false;
    }
    let headers = reply.headers.iter().map(|(name, value)| (name, value));
    let message = Request::new("POST", "/", headers, "").unwrap_or_default();
    conditions.any_holds(&Fields::new(&message.with_body(reply.body.clone())), Given::default())
}
