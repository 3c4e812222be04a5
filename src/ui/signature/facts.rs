//! What was signed and how: the exact text, the algorithm, the key and the two digests.

use bstr::ByteSlice;
use bytes::Bytes;
use egui::Ui;

use super::finding::{Finding, marks};
use crate::body::view::one_line;
use crate::diagnosis::{Case, expected_prefix, masked};
use crate::model::SignatureVerdict;
use crate::provider::{Encoding, KeyFormat};
use crate::signing::{self, Evidence, key};
use crate::t;
use crate::ui::body::BodyView;
use crate::ui::theme::Tone;
use crate::ui::widgets;

const SIGNED_ROWS: usize = 6;
/// A header may hold any number of signatures, of any length.
const SHOWN_SIGNATURES: usize = 4;
const SHOWN_LETTERS: usize = 700;

pub(super) struct Facts {
    template: String,
    signed: Option<(Bytes, BodyView)>,
    /// Whether the signed text shows where it differs from the one that matches.
    is_marked: bool,
    rows: Vec<(String, Tone, String)>,
    remarks: Vec<(Tone, String)>,
    /// Whether the user's code computes a digest that they could paste.
    pub has_digest: bool,
}

impl Facts {
    pub fn new(case: &Case) -> Self {
        let mut evidence = signing::explain(case.provider, case.request, &case.context);
        let signed = evidence.signed_text.take().map(|text| {
            let time = evidence
                .timestamp
                .as_ref()
                .and_then(|time| text.find(&time.text).map(|start| start..start + time.text.len()));
            let text = Bytes::from(text);
            let view = BodyView::new(text.clone(), false).named(t!("signature-signed-text"));
            (text, view.bare(SIGNED_ROWS).with_marks(marks(time, Tone::Link)))
        });
        let missing = (evidence.verdict == SignatureVerdict::Missing).then(|| {
            let place = evidence.scheme.signature[0].phrase();
            t!("signature-missing", provider = &case.provider.name, place = place)
        });
        let trouble = evidence.trouble.as_ref().map(ToString::to_string).or(missing);
        let coverage = if evidence.coverage.is_partial() { Tone::Warning } else { Tone::Quiet };
        let remarks = [
            trouble.map(|text| (Tone::Warning, text)),
            Some((coverage, evidence.coverage.to_string())),
            case.provider.note.clone().map(|text| (Tone::Quiet, text)),
        ];
        Self {
            template: evidence.template.to_string().replace('\n', "\\n"),
            signed,
            is_marked: false,
            rows: rows(case, &evidence),
            remarks: remarks.into_iter().flatten().collect(),
            has_digest: evidence.computed.is_some(),
        }
    }

    /// Marks the bytes that a proved cause changes.
    pub fn point_at(&mut self, findings: &[Finding]) {
        let is_marked = std::mem::replace(&mut self.is_marked, true);
        let Some((text, view)) = self.signed.as_mut().filter(|_| !is_marked) else { return };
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
                widgets::copy_button(ui, t!("signature-copy-text"), || text.to_str_lossy().into());
            });
            view.show(ui);
        }
        widgets::facts(ui, &self.rows);
        self.remarks.iter().for_each(|(tone, text)| _ = widgets::toned(ui, *tone, text));
    }
}

fn rows(case: &Case, evidence: &Evidence) -> Vec<(String, Tone, String)> {
    let scheme = &evidence.scheme;
    let method = match scheme.encoding {
        Encoding::Text => scheme.algorithm.label(),
        encoding => format!("{}, {encoding}", scheme.algorithm.label()),
    };
    let mut rows = vec![(t!("signature-method"), Tone::Plain, method)];
    rows.extend(describe_key(case, evidence).map(|key| (t!("signature-key"), Tone::Plain, key)));
    // A signature that lacks its prefix is shown whole.
    let received =
        if evidence.received.is_empty() { &evidence.carriers } else { &evidence.received };
    rows.extend(received.iter().take(SHOWN_SIGNATURES).map(|one| {
        (t!("signature-received"), Tone::Plain, one_line(one.text.as_bytes(), SHOWN_LETTERS))
    }));
    let tone = if evidence.verdict == SignatureVerdict::Valid { Tone::Good } else { Tone::Bad };
    rows.extend(evidence.computed.clone().map(|digest| (t!("signature-computed"), tone, digest)));
    rows
}

fn describe_key(case: &Case, evidence: &Evidence) -> Option<String> {
    let (scheme, secrets) = (&evidence.scheme, &case.context.keys.secrets);
    let position = evidence.secret?;
    let secret = secrets.get(position)?;
    let mut words = t!("signature-key-public");
    if !scheme.algorithm.uses_key_pair() {
        let bytes = key::derive(scheme.key, &scheme.key_prefix, secret.expose()).ok()?.len();
        let made = match scheme.key {
            KeyFormat::Text | KeyFormat::Html if bytes == secret.expose().len() => {
                "signature-key-whole"
            }
            KeyFormat::Text | KeyFormat::Html => "signature-key-text",
            KeyFormat::Base64 => "signature-key-base64",
            KeyFormat::Hex => "signature-key-hex",
            KeyFormat::Sha256 => "signature-key-hashed",
        };
        let shown = masked(secret, expected_prefix(case.provider, scheme));
        words = format!("{shown} {}", t!(made, bytes = bytes));
    }
    Some(match secrets.len() {
        1 => words,
        count => t!("signature-key-of", key = words, number = position + 1, count = count),
    })
}
