//! Finding the secret itself in a request.

use super::{Trials, field_values, header_values};
use crate::provider::{Algorithm, Place, SchemeSpec, Template};

/// Of a word such as `Token `, before the secret.
const LONGEST_PREFIX: usize = 16;

pub(super) fn search(trials: &Trials) -> Option<SchemeSpec> {
    let request = trials.fields.request;
    let spec = |algorithm, place: Place| SchemeSpec {
        algorithm: Some(algorithm),
        signature: Some(place.into()),
        ..SchemeSpec::default()
    };
    let authorization = Place::Header("Authorization".to_owned());
    let of_http = [Algorithm::Bearer, Algorithm::Basic].map(|one| spec(one, authorization.clone()));
    let query = field_values(request.query().unwrap_or_default().as_bytes(), true);
    let values = [header_values(request), query, field_values(request.body(), false)];
    let others = values.into_iter().flatten().filter_map(|(place, value)| {
        let prefix = value.strip_suffix(trials.secret.expose())?;
        // Anything but a label may be the start of a longer secret, which must not reach a file.
        let label = prefix.strip_suffix([' ', '=']).filter(|label| label.len() < LONGEST_PREFIX);
        let is_label =
            label.is_some_and(|label| label.bytes().all(|one| one.is_ascii_alphabetic()));
        let prefix = (!prefix.is_empty()).then(|| prefix.to_owned());
        (is_label || prefix.is_none())
            .then(|| SchemeSpec { prefix, ..spec(Algorithm::Token, place) })
    });
    of_http.into_iter().chain(others).take(super::CANDIDATES).find(|spec| {
        spec.clone().resolve().is_ok_and(|scheme| trials.verifies(&scheme, &Template::default()))
    })
}
