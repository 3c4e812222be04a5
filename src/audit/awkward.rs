//! Correct events that a handler refuses if it verifies anything but what was sent.

use anyhow::{Context, Result};

use crate::body::edit::FieldEdit;
use crate::body::json::{Kind, Tokens};
use crate::body::{charset, form, json, splice};
use crate::model::Request;
use crate::provider::{Fields, Place, Provider, looks_like_json};
use crate::signing::{Coverage, Evidence, write};
use crate::t;

const FIELD: &str = "hookloupe_audit";
/// Text both plain and escaped, so that no printer's choice keeps it, whatever its options.
const UNPRINTABLE_JSON: &str = concat!(
    "\r\n\t",
    r#"{"text":"Заказ 订单 é 🎉 <&>",  "escaped": "\u00e9 a\/b/c","numbers":[1.0,2.50 ]} "#
);
const UNPRINTABLE_FORM: &str = "a%20b+c%2a*%7E~%D0%97%d0%b0%2F";
const PADDED: &str = " a  b ";
const ESCAPED: &str = r#"a/b:c\d "e" <&> 'f' + %41 Заказ 订单"#;
/// Its keys are out of order at each depth.
const NESTED: &str = r#"{"z":[{"b":"1","a":2}],"a":{"y":null,"x":true}}"#;
const WIDE: &str = "订单";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Awkward {
    /// No parser and printer would give its bytes back.
    Spelling,
    /// Frameworks trim such values, and turn empty ones to null, before the handler sees them.
    Padded,
    Empty,
    Nested,
    Escaped,
    /// The body arrives in two parts, which meet inside a character.
    Split,
}

impl Awkward {
    /// Those that a sound handler of this scheme must take.
    pub fn all_for(
        provider: &Provider,
        event: &Request,
        evidence: &Evidence,
        may_change_order: bool,
    ) -> Vec<Self> {
        let is_json = looks_like_json(event.body());
        let mut all = match evidence.coverage {
            Coverage::EveryByte | Coverage::Checksum => vec![Self::Spelling],
            // XML and multipart fields hold only text.
            Coverage::Values if !is_json && !event.payload_is_form() => {
                vec![Self::Padded, Self::Empty, Self::Escaped]
            }
            Coverage::Values => vec![Self::Padded, Self::Empty, Self::Nested, Self::Escaped],
            Coverage::Fields(_)
                if may_change_order && signed_order(provider, event, evidence).is_some() =>
            {
                vec![Self::Padded, Self::Escaped]
            }
            Coverage::Fields(_) | Coverage::Nothing => return Vec::new(),
        };
        // A form escapes every character that has several bytes.
        if is_json {
            all.push(Self::Split);
        }
        all
    }

    pub fn describe(self) -> String {
        match self {
            Self::Spelling => t!("probe-raw-bytes"),
            Self::Padded => t!("probe-padded"),
            Self::Empty => t!("probe-empty-value"),
            Self::Nested => t!("probe-nested"),
            Self::Escaped => t!("probe-escaped"),
            Self::Split => t!("probe-split"),
        }
    }

    /// Sign it afterwards.
    pub fn apply(
        self,
        provider: &Provider,
        event: &Request,
        evidence: &Evidence,
    ) -> Result<Request> {
        let text = match self {
            Self::Spelling => return with_field(event, UNPRINTABLE_JSON, UNPRINTABLE_FORM),
            Self::Nested => return with_field(event, NESTED, &form::encode(NESTED.as_bytes())),
            Self::Padded => PADDED,
            Self::Empty => "",
            Self::Escaped => ESCAPED,
            Self::Split => WIDE,
        };
        // Where only some fields are signed, the order's id is the one that a shop words freely.
        let Some(place) = signed_order(provider, event, evidence) else {
            if !looks_like_json(event.body()) && !event.payload_is_form() {
                return with_element(event, text);
            }
            let in_form = form::encode(&charset::encode_for(event.body(), text));
            return with_field(event, &json::quote(text), &in_form);
        };
        let old = Fields::new(event).get(place).map(|found| found.text().into_owned());
        let mut changed = event.clone();
        write::set(&mut changed, place, (old.unwrap_or_default() + text).as_bytes())?;
        Ok(changed)
    }

    /// Where to part the signed body.
    pub fn pause_at(self, body: &[u8]) -> Option<usize> {
        if self != Self::Split {
            return None;
        }
        memchr::memmem::find(body, WIDE.as_bytes()).map(|start| start + 1)
    }
}

fn signed_order<'p>(
    provider: &'p Provider,
    event: &Request,
    evidence: &Evidence,
) -> Option<&'p Place> {
    let Coverage::Fields(names) = &evidence.coverage else { return None };
    let (place, _) = Fields::new(event).first(&provider.event.order)?;
    // A batch's scheme names the field within an item.
    names.iter().any(|name| place.name().ends_with(name)).then_some(place)
}

/// The XML or multipart event with a field added.
fn with_element(event: &Request, text: &str) -> Result<Request> {
    let added = event.clone().edited(&[FieldEdit::adding(&format!("{FIELD}={text}"))?]);
    added.with_context(|| t!("skip-body-shape"))
}

/// The event with a field added, whose value is written so.
fn with_field(event: &Request, in_json: &str, in_form: &str) -> Result<Request> {
    let body = event.body();
    if event.payload_query().is_some() {
        let mut added = event.clone();
        added.set_target(&format!("{}&{FIELD}={in_form}", event.target()))?;
        return Ok(added);
    }
    if !looks_like_json(body) && event.is_form() {
        let added = [body, format!("&{FIELD}={in_form}").as_bytes()].concat();
        return Ok(event.clone().with_body(added));
    }
    let mut tokens = Tokens::new(body);
    let object = tokens.find(|token| token.kind == Kind::OpenObject);
    let inside = object.with_context(|| t!("skip-body-shape"))?.span.end;
    let is_empty = tokens.next().is_some_and(|token| token.kind == Kind::CloseObject);
    let member = format!("\"{FIELD}\":{in_json}{}", if is_empty { "" } else { "," });
    Ok(event.clone().with_body(splice(body, inside..inside, member.as_bytes())))
}
