//! What the pane shows of a capture beyond its row, worked out off the frame.

use bytes::Bytes;
use jiff::Timestamp;

use super::headers::{HeaderRow, MOST_ROWS};
use crate::body::{charset, form};
use crate::engine::{Explanation, Inspection};
use crate::model::{Capture, Marks, Request, SignatureVerdict, Summary};
use crate::provider::Span;
use crate::ui::body::Mark;
use crate::ui::theme::{Tone, icon};
use crate::ui::verdict::{self, Look};
use crate::{signing, t};

pub struct Evidence {
    pub explanation: Explanation,
    pub decrypted: Option<Result<Bytes, String>>,
    /// The body with the documents in its fields opened.
    pub opened: Option<Bytes>,
    pub query: Vec<HeaderRow>,
    pub headers: Vec<HeaderRow>,
    /// Whether the scheme has a digest that other code could compute too.
    pub has_digest: bool,
    pub body_marks: Vec<Mark>,
}

impl Evidence {
    pub fn gather(inspection: &Inspection, capture: &Capture) -> Self {
        let request = &capture.request;
        let headers = request.headers().take(MOST_ROWS);
        let headers = headers.map(|header| HeaderRow::new(header.name, header.value));
        let mut evidence = Self {
            explanation: inspection.explain(),
            decrypted: inspection.decrypted().map(|plain| plain.map(Bytes::from)),
            opened: Inspection::opened_fields(request).map(Bytes::from),
            query: query_rows(request),
            headers: headers.collect(),
            has_digest: false,
            body_marks: Vec::new(),
        };
        // It holds a copy of the body, and is needed only here.
        if let Some(found) = evidence.explanation.evidence.take() {
            evidence.has_digest = found.computed.is_some();
            let is_id_repeated = evidence.explanation.is_id_repeated;
            for (span, look) in remarks(&capture.summary, &found, is_id_repeated) {
                let tone = if look.loud { look.tone } else { Tone::Quiet };
                evidence.highlight(request, span, Look { tone, ..look });
            }
        }
        evidence
    }

    fn highlight(&mut self, request: &Request, span: &Span, look: Look) {
        match span {
            Span::Head(span) => {
                let holds = |&position: &usize| request.value_span(position).contains(&span.start);
                let query = request.query().unwrap_or_default();
                let query_start = request.method().len() + 1 + request.target().len() - query.len();
                let is_at = |field: form::Field| {
                    (field.span.start..=field.span.end)
                        .contains(&span.start.wrapping_sub(query_start))
                };
                let row = match (0..self.headers.len()).find(holds) {
                    Some(position) => self.headers.get_mut(position),
                    None => form::fields(query.as_bytes())
                        .position(is_at)
                        .and_then(|position| self.query.get_mut(position)),
                };
                if let Some(row) = row {
                    row.remark(look);
                }
            }
            Span::Body(span) => {
                let overlaps =
                    |mark: &Mark| mark.span.start < span.end && span.start < mark.span.end;
                if !self.body_marks.iter().any(overlaps) {
                    let tone = if look.loud { look.tone } else { Tone::Plain };
                    self.body_marks.push(Mark { span: span.clone(), tone });
                }
            }
        }
    }
}

fn query_rows(request: &Request) -> Vec<HeaderRow> {
    let query = request.query().unwrap_or_default().as_bytes();
    let charset = charset::declared(b"", query);
    let rows = form::fields(query).take(MOST_ROWS).map(|field| {
        let text = charset.map(|charset| charset.decode_without_bom_handling(&field.value).0);
        let value = text.as_ref().map_or(&field.value[..], |text| text.as_bytes());
        HeaderRow::of_query(&String::from_utf8_lossy(&field.name), value)
    });
    rows.collect()
}

/// What to say at the signature, the timestamp and the id.
fn remarks<'a>(
    row: &Summary,
    found: &'a signing::Evidence,
    is_id_repeated: bool,
) -> Vec<(&'a Span, Look)> {
    let signature = match row.state.signature {
        SignatureVerdict::Valid => Look::calm(Tone::Good, icon::CHECK, t!("remark-matches")),
        SignatureVerdict::Invalid => Look::loud(Tone::Bad, icon::CROSS, t!("remark-differs")),
        SignatureVerdict::Unchecked | SignatureVerdict::Missing => {
            Look::calm(Tone::Quiet, "", t!("remark-signature"))
        }
    };
    let signed_ms = row.age_ms.map(|age| row.received_at.as_millisecond().saturating_sub(age));
    let signed_at = signed_ms.and_then(|time| Timestamp::from_millisecond(time).ok());
    let time = verdict::timestamp(row).map(|look| match signed_at {
        Some(time) => {
            Look { word: verdict::local(time, if look.loud { "%F %T" } else { "%T" }), ..look }
        }
        None => look,
    });
    let id = match verdict::repeat(row) {
        Some(look) if is_id_repeated => Look { word: t!("remark-seen"), ..look },
        Some(_) | None => Look::calm(Tone::Link, "", t!("remark-new")),
    };
    let copy = if row.state.marks.contains(Marks::ID_MISMATCH) {
        Look::loud(Tone::Warning, icon::WARNING, t!("remark-other-id"))
    } else {
        id.clone()
    };
    // One header may hold several signatures, of which one matching is enough.
    let places = found.carriers.iter().filter(|mark| matches!(mark.span, Span::Head(_)));
    let places =
        places.chain(found.received.iter().filter(|mark| matches!(mark.span, Span::Body(_))));
    let signatures = places.map(|mark| (&mark.span, signature.clone()));
    let copies = found.id_copies.iter().map(|(_, mark)| (&mark.span, copy.clone()));
    let time = found.timestamp.iter().map(|mark| &mark.span).zip(time);
    let id = found.id.iter().map(|mark| (&mark.span, id.clone()));
    time.chain(signatures).chain(id).chain(copies).collect()
}
