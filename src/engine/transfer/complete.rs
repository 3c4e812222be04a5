//! What a paste leaves out and the provider's description supplies.

use crate::engine::Config;
use crate::formats::{Entry, Lacks};
use crate::model::{Endpoint, Request};
use crate::provider::{Place, Provider};
use crate::t;

impl Config {
    /// Puts a pasted signature where its provider looks for it. False, with a caveat, if the paste
    /// lacks what that takes.
    pub(crate) fn complete(&self, endpoint: &Endpoint, entry: &mut Entry) -> bool {
        let provider_of = |request: &Request| self.input_at(endpoint, request, None, None).provider;
        let is_signed = |request: &Request| {
            provider_of(request).is_some_and(|provider| {
                let fields = provider.fields(request);
                provider.schemes().any(|scheme| fields.first(&scheme.signature).is_some())
            })
        };
        if entry.lacks == Lacks::Nothing || is_signed(&entry.request) {
            return true;
        } else if entry.lacks == Lacks::HeaderNames {
            if let Some(provider) = provider_of(&entry.request) {
                let scheme = &provider.scheme;
                rename(&mut entry.request, "signature", scheme.signature.first());
                rename(&mut entry.request, "timestamp", scheme.time_place());
            }
            let is_named = is_signed(&entry.request);
            entry.caveats.extend((!is_named).then(|| t!("paste-unnamed-signature")));
            return is_named;
        }
        // A log may show as JSON the fields that came as a form.
        for body in &entry.other_bodies {
            let mut other = Entry {
                request: entry.request.clone().with_body(body.clone()),
                ..Entry::default()
            };
            other.name_media_type();
            if is_signed(&other.request) {
                (entry.request, entry.inexact) = (other.request, true);
                return true;
            }
        }
        entry.caveats.push(t!("paste-body-alone"));
        false
    }
}

pub(super) fn signs_in_body(provider: &Provider) -> bool {
    provider.scheme.signature.iter().any(Place::is_in_body)
}

fn rename(request: &mut Request, name: &str, place: Option<&Place>) {
    if let (Some(value), Some(Place::Header(proper))) = (request.header(name).map(Vec::from), place)
        && !proper.eq_ignore_ascii_case(name)
        && request.set_header(proper, value).is_ok()
    {
        request.remove_header(name);
    }
}
