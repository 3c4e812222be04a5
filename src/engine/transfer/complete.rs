//! A request from a file or a paste: what it leaves out and the provider's description supplies,
//! and its verdicts where it is not stored.

use anyhow::Result;
use jiff::Timestamp;

use crate::engine::{Config, VerifyInput};
use crate::formats::{Entry, Lacks};
use crate::model::{Endpoint, Marks, Request, Summary};
use crate::provider::{Place, Provider};
use crate::{signing, t};

impl Config {
    /// Completes an entry. `url` and `at` are the user's word on where and when it arrived.
    pub(crate) fn entry_input<'a>(
        &'a self,
        endpoint: &'a Endpoint,
        entry: &mut Entry,
        url: Option<&str>,
        at: Option<Timestamp>,
    ) -> Result<VerifyInput<'a>> {
        self.check_keys_read(endpoint)?;
        self.complete(endpoint, entry);
        let arrived = at.or(entry.arrived).unwrap_or_else(Timestamp::now);
        let mut input =
            self.input_at(endpoint, &entry.request, entry.url.as_deref(), Some(arrived));
        let given = url.map(signing::registered_url).transpose()?;
        input.url = given.or(input.url).or_else(|| signing::public_url(&entry.request, None));
        Ok(input)
    }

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

impl VerifyInput<'_> {
    /// The row that an entry would have, were it stored alone.
    pub(crate) fn summary_of(&self, entry: &mut Entry) -> Summary {
        let reading = self.read_entry(entry);
        let mut summary = Summary {
            endpoint: reading.endpoint,
            provider: reading.provider,
            ..Summary::of(&entry.request, self.arrived.unwrap_or_else(Timestamp::now))
        };
        summary.take_judgement(&reading.judgement, reading.has_secret);
        summary.state.marks.set(Marks::INEXACT, entry.inexact);
        summary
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
