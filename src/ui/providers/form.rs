//! The fields that describe a provider, for those who would rather not write its file.

use anyhow::{Result, anyhow, ensure};
use egui::Ui;
use strum::VariantArray;

use crate::provider::{
    Algorithm, Encoding, Event, KeyFormat, List, Outline, Place, SchemeSpec, TimeFormat,
};
use crate::t;
use crate::ui::widgets::{self, Field, dropdown, form_row};

const SHORT_FIELD: f32 = 120.0;

pub struct Form {
    pub name: String,
    /// What a search found that has no field here.
    rest: Outline,
    algorithm: Algorithm,
    signed: String,
    signature: PlaceField,
    prefix: String,
    encoding: Encoding,
    separator: String,
    key: KeyFormat,
    key_prefix: String,
    timestamp: PlaceField,
    time_format: TimeFormat,
    tolerance: String,
    id: PlaceField,
    kind: PlaceField,
}

impl Default for Form {
    fn default() -> Self {
        Self::filled(Outline::default())
    }
}

impl Form {
    pub fn filled(outline: Outline) -> Self {
        let SchemeSpec { signed, signature, timestamp, timestamp_entry, tolerance, .. } =
            &outline.scheme;
        let scheme = outline.scheme.clone();
        let event = &outline.event;
        let signature = signature.as_ref().and_then(|places| places.first());
        Self {
            name: outline.name.clone(),
            algorithm: scheme.algorithm.unwrap_or(Algorithm::HmacSha256),
            signed: signed
                .as_ref()
                .map_or("{body}".into(), |signed| signed.to_string().replace('\n', "\\n")),
            signature: PlaceField::holding(signature, Kind::Header),
            prefix: scheme.prefix.unwrap_or_default(),
            encoding: scheme.encoding.unwrap_or(Encoding::Hex),
            separator: scheme.separator.unwrap_or_default(),
            key: scheme.key.unwrap_or(KeyFormat::Text),
            key_prefix: scheme.key_prefix.unwrap_or_default(),
            timestamp: match timestamp_entry {
                Some(label) => PlaceField { kind: Kind::Entry, name: label.clone() },
                None => PlaceField::holding(timestamp.as_ref(), Kind::Header),
            },
            time_format: scheme.timestamp_format.unwrap_or(TimeFormat::Seconds),
            tolerance: tolerance.map(|length| length.as_secs().to_string()).unwrap_or_default(),
            id: PlaceField::holding(event.id.first(), Kind::Json),
            kind: PlaceField::holding(event.kind.first(), Kind::Json),
            rest: outline,
        }
    }

    /// The first mistake is named in the form's own words, not by a line of the file.
    pub fn outline(&self) -> Result<Outline> {
        let text = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
        let signature = self.signature.place()?.ok_or_else(|| anyhow!(t!("form-no-signature")))?;
        let is_timed = !self.timestamp.name.trim().is_empty();
        let is_entry = is_timed && self.timestamp.kind == Kind::Entry;
        ensure!(!is_entry || !self.separator.is_empty(), t!("form-no-separator"));
        let has_tolerance = is_timed && !self.tolerance.trim().is_empty();
        let seconds =
            || self.tolerance.trim().parse().map_err(|_| anyhow!(t!("form-bad-tolerance")));
        let is_token = self.algorithm.is_token();
        let scheme = SchemeSpec {
            algorithm: Some(self.algorithm),
            key: Some(self.key),
            key_prefix: text(self.key_prefix.trim()),
            signed: (!is_token).then(|| self.signed.replace("\\n", "\n").parse()).transpose()?,
            signature: Some(signature.into()),
            // A space at the end of these two is part of the format, as in `HMAC ` and `, `.
            prefix: text(self.prefix.trim_start()),
            separator: text(&self.separator),
            encoding: Some(self.encoding),
            timestamp: self.timestamp.place()?,
            timestamp_entry: is_entry.then(|| self.timestamp.name.trim().to_owned()),
            timestamp_format: is_timed.then_some(self.time_format),
            tolerance: has_tolerance.then(seconds).transpose()?.map(std::time::Duration::from_secs),
            ..self.rest.scheme.clone()
        };
        scheme.clone().resolve()?;
        let list = |field: &PlaceField| field.place().map(|place| List(Vec::from_iter(place)));
        let event =
            Event { id: list(&self.id)?, kind: list(&self.kind)?, ..self.rest.event.clone() };
        Ok(Outline { name: self.name.trim().to_owned(), scheme, event })
    }

    /// Whether anything has been said about the signature yet.
    pub fn is_begun(&self) -> bool {
        !self.signature.name.trim().is_empty()
    }

    pub fn show(&mut self, ui: &mut Ui) {
        form_row(ui, t!("dialog-name"), |ui| {
            Field::new(t!("dialog-name"), &mut self.name).hint("Acme Pay").first().show(ui)
        });
        self.signature.row(ui, t!("fact-signature"), "X-Signature", false);
        form_row(ui, t!("form-written-as"), |ui| {
            ui.horizontal(|ui| {
                words(ui, t!("form-encoding"), &mut self.encoding);
                short(ui, t!("form-prefix"), &mut self.prefix);
                short(ui, t!("form-separator"), &mut self.separator);
            });
            widgets::hint(ui, t!("form-written-as-hint"));
        });
        form_row(ui, t!("fact-algorithm"), |ui| {
            let all = Algorithm::VARIANTS.iter().map(|algorithm| (*algorithm, algorithm.label()));
            dropdown(ui, t!("fact-algorithm"), &mut self.algorithm, all);
        });
        form_row(ui, t!("form-key"), |ui| {
            ui.horizontal(|ui| {
                let all = KeyFormat::VARIANTS.iter().map(|format| (*format, key_label(*format)));
                dropdown(ui, t!("form-key"), &mut self.key, all);
                short(ui, t!("form-key-prefix"), &mut self.key_prefix);
            });
        });
        if !self.algorithm.is_token() {
            form_row(ui, t!("fact-signed"), |ui| {
                Field::new(t!("fact-signed"), &mut self.signed).mono().show(ui);
                let parts = "{body} {timestamp} {url} {method} {header:X-Id} {json:data.id} \\n";
                widgets::hint(ui, t!("form-signed-hint", parts = parts));
            });
        }
        self.timestamp.row(ui, t!("fact-timestamp"), &t!("form-none"), true);
        if !self.timestamp.name.trim().is_empty() {
            form_row(ui, t!("form-tolerance"), |ui| {
                ui.horizontal(|ui| {
                    Field::new(t!("form-tolerance"), &mut self.tolerance)
                        .hint(t!("fact-not-known"))
                        .width(88.0)
                        .show(ui);
                    widgets::quiet(ui, t!("form-time-format"));
                    words(ui, t!("form-time-format"), &mut self.time_format);
                });
            });
        }
        self.id.row(ui, t!("fact-id"), &t!("form-none"), false);
        self.kind.row(ui, t!("form-type"), &t!("form-none"), false);
    }
}

fn key_label(format: KeyFormat) -> String {
    match format {
        KeyFormat::Text => t!("form-key-text"),
        KeyFormat::Base64 => t!("form-key-base64"),
        KeyFormat::Hex => t!("form-key-hex"),
        KeyFormat::Sha256 => t!("form-key-sha256"),
        KeyFormat::Html => t!("form-key-html"),
        KeyFormat::Sha1 => t!("form-key-sha1"),
        KeyFormat::Nfkd => t!("form-key-nfkd"),
        KeyFormat::Base64Pem => t!("key-form-base64-pem"),
        KeyFormat::Jwk => "JWK".to_owned(),
        KeyFormat::Jwks => "JWKS".to_owned(),
    }
}

/// A choice among the words that a provider file uses.
fn words<T: VariantArray + Copy + PartialEq + ToString>(ui: &mut Ui, name: String, chosen: &mut T) {
    dropdown(ui, name, chosen, T::VARIANTS.iter().map(|variant| (*variant, variant.to_string())));
}

fn short(ui: &mut Ui, name: String, text: &mut String) {
    Field::new(&name, text)
        .hint(&name)
        .mono()
        .width(SHORT_FIELD.min(ui.available_width()))
        .show(ui);
}

#[derive(Clone, Copy, PartialEq, Eq, strum::Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
enum Kind {
    Header,
    Json,
    Form,
    Query,
    Xml,
    /// Of the payload, whatever its syntax.
    Field,
    /// Of the signature's list.
    Entry,
}

impl Kind {
    fn label(self) -> String {
        match self {
            Self::Header => t!("form-place-header"),
            Self::Json => t!("form-place-json"),
            Self::Form => t!("form-place-form"),
            Self::Query => t!("form-place-query"),
            Self::Xml => t!("form-place-xml"),
            Self::Field => t!("form-place-field"),
            Self::Entry => t!("form-place-entry"),
        }
    }
}

struct PlaceField {
    kind: Kind,
    name: String,
}

impl PlaceField {
    fn holding(place: Option<&Place>, usual: Kind) -> Self {
        let kind = match place {
            Some(Place::Header(_) | Place::Headers(_)) => Kind::Header,
            Some(Place::Json(_) | Place::Items { .. }) => Kind::Json,
            Some(Place::Form(_)) => Kind::Form,
            Some(Place::Xml(_)) => Kind::Xml,
            Some(Place::Field(_)) => Kind::Field,
            Some(Place::Query(_)) => Kind::Query,
            Some(_) | None => usual,
        };
        Self { kind, name: place.map(Place::name).unwrap_or_default() }
    }

    fn place(&self) -> Result<Option<Place>> {
        let is_place = self.kind != Kind::Entry && !self.name.trim().is_empty();
        is_place.then(|| format!("{}:{}", self.kind, self.name).parse()).transpose()
    }

    fn row(&mut self, ui: &mut Ui, label: String, hint: &str, may_be_entry: bool) {
        form_row(ui, &label, |ui| {
            ui.horizontal(|ui| {
                let kinds =
                    Kind::VARIANTS.iter().filter(|kind| may_be_entry || **kind != Kind::Entry);
                let kinds = kinds.map(|kind| (*kind, kind.label()));
                ui.spacing_mut().combo_width = 152.0;
                dropdown(ui, t!("form-place-of", what = &label), &mut self.kind, kinds);
                let hint = if self.kind == Kind::Entry { "t=" } else { hint };
                Field::new(&label, &mut self.name).hint(hint).mono().show(ui);
            });
        });
    }
}
