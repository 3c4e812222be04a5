//! What was signed and how: the exact text, the algorithm, the key and the two digests.

use bstr::ByteSlice;
use bytes::Bytes;
use egui::Ui;

use super::finding::{Finding, marks};
use crate::body::view::{as_text, one_line};
use crate::engine::Signed;
use crate::model::SignatureVerdict;
use crate::t;
use crate::ui::body::{BodyView, copy_exact};
use crate::ui::theme::Tone;
use crate::ui::widgets;

const SIGNED_ROWS: usize = 6;
/// A header may hold any number of signatures, of any length.
const SHOWN_SIGNATURES: usize = 4;
const SHOWN_LETTERS: usize = 700;

pub(super) struct Facts {
    template: String,
    signed: Option<(Bytes, BodyView)>,
    /// Whether the signed text can be copied as it is.
    is_text: bool,
    /// Whether the signed text shows where it differs from the one that matches.
    is_marked: bool,
    rows: Vec<(String, Tone, String)>,
    remarks: Vec<(Tone, String)>,
    /// Whether the user's code computes a digest that they could paste.
    pub has_digest: bool,
}

impl Facts {
    pub fn new(facts: Signed) -> Self {
        let rows = rows(&facts);
        let Signed { mut evidence, obstacle, note, .. } = facts;
        let is_text = evidence.signed_text.as_deref().and_then(as_text).is_some();
        let signed = evidence.signed_text.take().map(|text| {
            let time = evidence
                .timestamp
                .as_ref()
                .and_then(|time| text.find(&time.text).map(|start| start..start + time.text.len()));
            let text = Bytes::from(text);
            let view = BodyView::new(text.clone(), false).named(t!("signature-signed-text"));
            (text, view.bare(SIGNED_ROWS).with_marks(marks(time, Tone::Link)))
        });
        let coverage = if evidence.coverage.is_partial() { Tone::Warning } else { Tone::Quiet };
        let remarks = [
            obstacle.map(|text| (Tone::Warning, text)),
            Some((coverage, evidence.coverage.to_string())),
            note.map(|text| (Tone::Quiet, text)),
        ];
        Self {
            template: evidence.template.to_string().replace('\n', "\\n"),
            signed,
            is_marked: false,
            is_text,
            rows,
            remarks: remarks.into_iter().flatten().collect(),
            has_digest: evidence.computed.is_some(),
        }
    }

    /// Marks the bytes that a proved cause changes.
    pub fn point_at(&mut self, findings: &[Finding]) {
        if std::mem::replace(&mut self.is_marked, true) {
            return;
        }
        let Some((text, view)) = &mut self.signed else { return };
        let is_about_it =
            |one: &&Finding| one.cause.difference.as_ref().is_some_and(|two| two.expected == *text);
        if let Some(finding) = findings.iter().find(is_about_it) {
            view.set_marks(marks(finding.hunks.iter().map(|hunk| hunk.old.clone()), Tone::Warning));
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        if let Some((text, view)) = &mut self.signed {
            let heading = |ui: &mut Ui| {
                widgets::quiet(ui, t!("signature-signed-text"));
                widgets::mono(ui, Tone::Plain, &self.template);
            };
            widgets::split(ui, heading, |ui| {
                copy_exact(ui, t!("signature-copy-text"), text, self.is_text);
            });
            view.show(ui);
        }
        widgets::facts(ui, &self.rows);
        for (tone, text) in &self.remarks {
            widgets::toned(ui, *tone, text);
        }
    }
}

fn rows(Signed { evidence, method, key, .. }: &Signed) -> Vec<(String, Tone, String)> {
    let mut rows = vec![(t!("signature-method"), Tone::Plain, method.clone())];
    rows.extend(key.clone().map(|key| (t!("signature-key"), Tone::Plain, key)));
    // A signature that lacks its prefix is shown whole.
    let received =
        if evidence.received.is_empty() { &evidence.carriers } else { &evidence.received };
    rows.extend(received.iter().take(SHOWN_SIGNATURES).map(|one| {
        (t!("signature-received"), Tone::Plain, one_line(one.text.as_bytes(), SHOWN_LETTERS))
    }));
    let tone = if evidence.verdict == SignatureVerdict::Valid { Tone::Plain } else { Tone::Bad };
    rows.extend(evidence.computed.clone().map(|digest| (t!("signature-computed"), tone, digest)));
    rows
}
