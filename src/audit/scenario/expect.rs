//! Whether a reply is what a step expects.

use bstr::ByteSlice;
use itertools::Itertools;

use super::step::lines;
use super::{Scenario, Step};
use crate::audit::check::Exchange;
use crate::audit::judge::{self, Finding};
use crate::audit::{Verdict, refusal};
use crate::body::edit::{Change, FieldEdit, NewValue};
use crate::body::json;
use crate::body::view::{Content, one_line};
use crate::provider::{Problem, Provider, Statuses};
use crate::t;

const QUOTED_LETTERS: usize = 120;

impl Scenario {
    pub(super) fn wanted_fields(&self, step: &Step) -> Result<Vec<FieldEdit>, Problem> {
        lines(&step.expect.fields)
            .map(|(span, text)| self.at(span, self.filled(text).parse()))
            .collect()
    }

    pub(super) fn judge_reply(
        &self,
        step: &Step,
        provider: &Provider,
        exchange: &Exchange,
    ) -> Result<Finding, Problem> {
        let status = status_finding(step, provider, exchange);
        let (Verdict::Pass, Ok(reply)) = (status.0, &exchange.attempt.outcome) else {
            return Ok(status);
        };
        let body = Content::unpacked(&reply.body);
        let texts = lines(&step.expect.text).map(|(_, text)| self.filled(text));
        let lacking = texts.filter(|text| !body.contains_str(text));
        let lacking = lacking
            .map(|text| t!("expect-no-text", text = text, reply = one_line(&body, QUOTED_LETTERS)));
        let fields = self.wanted_fields(step)?;
        let wrong =
            lacking.chain(fields.iter().filter_map(|field| mismatch(field, &body))).join(" ");
        Ok(if wrong.is_empty() { status } else { (Verdict::Fail, format!("{} {wrong}", status.1)) })
    }
}

fn status_finding(step: &Step, provider: &Provider, exchange: &Exchange) -> Finding {
    let finding = match (&step.expect.status, exchange.status()) {
        (Some(wanted), Some(status)) if wanted.0.iter().any(|range| range.contains(&status)) => {
            (Verdict::Pass, judge::answered(exchange))
        }
        (Some(wanted), Some(_)) => {
            let wanted = wanted.0.iter().map(|range| Statuses(range.clone())).join(", ");
            let said = t!("expect-other-status", wanted = wanted);
            (Verdict::Fail, format!("{} {said}", judge::answered(exchange)))
        }
        (None, _) if !exchange.is_correct => {
            judge::refused(provider, std::slice::from_ref(exchange))
        }
        (_, _) => match judge::accepted(exchange) {
            finding @ (Verdict::Pass | Verdict::Skipped, _) => finding,
            _ => (Verdict::Fail, refusal::explain(provider, exchange, false)),
        },
    };
    // A script must not go on because the app was down.
    match finding {
        (Verdict::Undetermined, seen) => (Verdict::Fail, seen),
        finding => finding,
    }
}

/// A sentence, if the reply's field has not this value.
fn mismatch(wanted: &FieldEdit, body: &[u8]) -> Option<String> {
    let Change::Set(value) = &wanted.change else { return None };
    let path = wanted.path.to_string();
    let Some(found) = json::locate(body, &wanted.path).map(|span| &body[span]) else {
        return Some(t!("expect-no-field", path = path, reply = one_line(body, QUOTED_LETTERS)));
    };
    let parsed = |bytes: &[u8]| serde_json::from_slice::<serde_json::Value>(bytes).ok();
    let (is_equal, text) = match value {
        NewValue::Text(text) => (json::scalar(found).is_some_and(|found| found == **text), text),
        NewValue::Json(text) => (parsed(found) == parsed(text.as_bytes()), text),
    };
    let found = one_line(found, QUOTED_LETTERS);
    (!is_equal).then(|| t!("expect-other-field", path = path, found = found, wanted = text))
}
