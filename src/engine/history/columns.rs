//! The values of the fields that users have made columns.

use super::History;
use crate::engine::Config;
use crate::model::{CaptureId, Field};
use crate::provider::{Algorithm, Place, Provider};
use crate::redact::{MASK, Redactor, is_credential_header, names_a_credential};
use crate::store::Result;

/// More than the widest cell of the window shows.
pub const CELL_BYTES: usize = 256;

impl History {
    /// For each of these captures that still exists, the text of each field. Secrets are masked,
    /// and a longer text than `max_bytes` is cut and ends in `…`.
    pub fn columns(
        &self,
        config: &Config,
        ids: &[CaptureId],
        fields: &[Field],
        max_bytes: usize,
    ) -> Result<Vec<(CaptureId, Vec<Option<String>>)>> {
        let mut rows = Vec::with_capacity(ids.len());
        self.store.read_fields(ids, |id, provider, reader| {
            let provider = provider.and_then(|id| config.catalogue.get(id));
            let texts = fields.iter().zip(reader.texts(fields)).map(|(field, text)| {
                text.map(|text| cut(shown(&config.redactor, provider, field, &text), max_bytes))
            });
            rows.push((id, texts.collect()));
        })?;
        Ok(rows)
    }
}

/// A field's value with no secret in it.
pub(super) fn shown(
    redactor: &Redactor,
    provider: Option<&Provider>,
    field: &Field,
    text: &str,
) -> String {
    let is_token = |place: &Place| match (place, field) {
        (Place::Header(_), Field::Header(name)) => place.is_header(name),
        (Place::Form(name), Field::Body(_)) | (Place::Query(name), Field::Query(_)) => {
            name == field.last_name()
        }
        // An object's text holds its fields too.
        (_, Field::Body(own)) => place.path().is_some_and(|path| path.0.starts_with(&own.0)),
        _ => false,
    };
    let schemes = provider.into_iter().flat_map(Provider::schemes);
    let mut tokens = schemes.filter(|scheme| scheme.algorithm == Algorithm::Token);
    let is_credential = match field {
        Field::Header(name) => is_credential_header(provider, name),
        Field::Query(name) => names_a_credential(name),
        // A body's `token` is as often a currency.
        Field::Body(_) => false,
    };
    let handshakes = provider.into_iter().flat_map(|provider| &provider.handshakes);
    let is_delivered = handshakes.filter_map(|one| one.delivers.as_ref()).any(is_token);
    if is_credential || is_delivered || tokens.any(|scheme| scheme.signature.iter().any(is_token)) {
        return MASK.into();
    }
    match field {
        Field::Body(_) => redactor.text(text),
        Field::Header(_) | Field::Query(_) => masked_whole(redactor, text),
    }
}

/// Also masks a short secret, which the redactor knows only as a header's whole value.
pub(super) fn masked_whole(redactor: &Redactor, text: &str) -> String {
    const NAME: &str = "a: ";
    redactor.text(&format!("{NAME}{text}")).replacen(NAME, "", 1)
}

fn cut(text: String, max_bytes: usize) -> String {
    if text.len() <= max_bytes {
        return text;
    }
    format!("{}…", &text[..text.floor_char_boundary(max_bytes)])
}
