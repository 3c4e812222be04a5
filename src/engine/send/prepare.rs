//! Turning a request into the bytes that go out: address, edit, sign.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;
use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};

use super::{Destination, Permit};
use crate::model::{HOP_BY_HOP_HEADERS, IdChoice, Keys, Request, SendOptions, TimeChoice};
use crate::provider::{Algorithm, Given, Place, Provider};
use crate::redact::strip_credentials;
use crate::signing::{self, Signer};
use crate::t;

/// They name the URL that a capture came to, which a handler would check in place of its own.
const ORIGIN_HEADERS: [&str; 5] =
    ["forwarded", "x-forwarded-host", "x-forwarded-proto", "x-forwarded-port", "x-original-url"];

/// How a request goes out.
#[derive(Clone, Copy)]
pub(crate) struct Outgoing<'a> {
    /// With none, it goes unsigned.
    pub provider: Option<&'a Provider>,
    pub options: &'a SendOptions,
    pub destination: &'a Destination,
    pub permit: Permit,
}

impl Outgoing<'_> {
    /// The exact request to send now.
    pub fn prepare(self, mut request: Request) -> Result<Request> {
        let Self { provider, options, destination, permit } = self;
        let signs = permit.signature && !options.keep_signature;
        // Whoever gives a secret expects a signature.
        ensure!(
            provider.is_some() || !signs || !options.key.gives_a_secret(),
            t!("send-no-provider")
        );
        if !options.keep_credentials {
            strip_credentials(provider, &mut request);
            self.check_token_stays(&request, signs)?;
        }
        let fields = request.payload_query().map(str::to_owned);
        let fields = fields.filter(|_| provider.is_some_and(|one| one.event.reads_payload()));
        let mut request = destination.aimed(request)?;
        let mut notify_url = None;
        if let Some(fields) = fields.filter(|fields| request.query() != Some(fields)) {
            let aimed = request.target().to_owned();
            let kept = fields_beside(&aimed, &fields);
            // A gateway that signs its fields appends them to the URL, whose own query is unsigned.
            if provider.is_some_and(signs_among_fields) {
                request.set_target(&format!("{}?{kept}", request.path()))?;
                notify_url = Some(aimed);
            } else {
                request.set_target(&format!("{aimed}&{kept}"))?;
            }
        }
        if permit.headers {
            destination.add_headers(&mut request)?;
        }
        let mut request = edit_plain(provider, request, options, &destination.signer.keys)?;
        let url = destination.url_of(&request);
        if let Some(provider) = provider
            && signs
        {
            destination.signer.check_can_sign(provider)?;
            request = sign(provider, request, options, &destination.signer.keys, Some(&url))?;
        }
        if let Some(url) = notify_url {
            request.set_target(&format!("{url}&{}", request.query().unwrap_or_default()))?;
        }
        Ok(request.framed()?)
    }

    /// Where the signature is the secret itself, the endpoint's goes only to the endpoint's own app.
    fn check_token_stays(&self, request: &Request, signs: bool) -> Result<()> {
        let Self { provider: Some(provider), destination, .. } = *self else { return Ok(()) };
        let (keys, fields) = (&destination.signer.keys, provider.fields(request));
        let given = Given { keys: Some(keys), secret: keys.secrets.first() };
        let schemes = provider.schemes_for(&fields, given);
        let mut written = schemes.flat_map(|scheme| [scheme].into_iter().chain(&scheme.companions));
        let is_token = written.any(|scheme| scheme.algorithm == Algorithm::Token);
        if !is_token || destination.is_own_app(request.target()) {
            return Ok(());
        }
        let would_leave = if signs {
            !destination.signer.are_named && !keys.secrets.is_empty()
        } else {
            destination.endpoint_secrets.request(request, |_| false) != *request
        };
        ensure!(!would_leave, t!("send-token-elsewhere", provider = provider.short_name()));
        Ok(())
    }
}

/// Those of a payload's fields that the target's own query does not name.
fn fields_beside(target: &str, fields: &str) -> String {
    let query = target.split_once('?').map_or("", |(_, query)| query);
    let name = |pair: &'_ str| pair.split('=').next().map(str::to_owned);
    let taken: HashSet<_> = query.split('&').map(name).collect();
    fields.split('&').filter(|pair| !taken.contains(&name(pair))).join("&")
}

fn signs_among_fields(provider: &Provider) -> bool {
    provider.scheme.signature.iter().any(|place| matches!(place, Place::Field(_)))
}

/// Applies the options' edits to a request of the user's own, and signs it for `url`.
pub fn renew(
    provider: Option<&Provider>,
    request: Request,
    options: &SendOptions,
    keys: &Keys,
    url: Option<&str>,
) -> Result<Request> {
    let mut request = edit_plain(provider, request, options, keys)?;
    if let Some(provider) = provider {
        ensure!(provider.scheme.is_unsigned() || !keys.secrets.is_empty(), t!("send-no-secret"));
        request = sign(provider, request, options, keys, url)?;
    }
    Ok(request.framed()?)
}

/// [`edit`], which also reaches into a payload that `keys` decrypt.
fn edit_plain(
    provider: Option<&Provider>,
    request: Request,
    options: &SendOptions,
    keys: &Keys,
) -> Result<Request> {
    let edit = |request| edit(provider, request, options);
    match provider {
        Some(provider) => signing::edit_decrypted(provider, request, keys, edit),
        None => edit(request),
    }
}

/// Applies the options' id, field edits and headers.
pub(super) fn edit(
    provider: Option<&Provider>,
    mut request: Request,
    options: &SendOptions,
) -> Result<Request> {
    if options.id != IdChoice::Keep {
        let provider = provider.with_context(|| t!("send-no-provider"))?;
        request = match &options.id {
            IdChoice::Exactly(id) => signing::set_event_id(provider, request, id)?,
            IdChoice::New | IdChoice::Keep => {
                signing::as_new_event(provider, &request, rand::random())?
            }
        };
    }
    let mut request = request.edited(&options.edits)?;
    set_headers(&mut request, options)?;
    Ok(request)
}

fn sign(
    provider: &Provider,
    mut request: Request,
    options: &SendOptions,
    keys: &Keys,
    url: Option<&str>,
) -> Result<Request> {
    let time = match options.time {
        TimeChoice::Original => None,
        TimeChoice::At(time) => Some(time),
        TimeChoice::Now => Some(Timestamp::now()),
        TimeChoice::Shifted(seconds) => {
            let shifted = Timestamp::now().checked_add(SignedDuration::from_secs(seconds));
            Some(shifted.ok().with_context(|| t!("send-bad-time"))?)
        }
    };
    if provider.signs_url() {
        ORIGIN_HEADERS.iter().for_each(|name| request.remove_header(name));
    }
    let mut request = signing::sign(provider, request, &Signer { keys, url, time })?;
    // Again, so that a signature can be spoiled on purpose.
    set_headers(&mut request, options)?;
    Ok(request)
}

/// Headers as they are typed, where one with no value is to be removed.
pub fn header_changes(typed: &[(String, String)]) -> Vec<(String, Option<String>)> {
    let change = |(name, value): &(String, String)| {
        (name.clone(), (!value.is_empty()).then(|| value.clone()))
    };
    typed.iter().map(change).collect()
}

fn set_headers(request: &mut Request, options: &SendOptions) -> Result<()> {
    for (name, value) in &options.headers {
        match value {
            Some(value) => request.set_header(name, value)?,
            None => request.remove_header(name),
        }
    }
    Ok(())
}

/// Also drops the headers that `Connection` names.
pub(crate) fn strip_hop_by_hop(request: &mut Request) {
    let connection =
        request.headers().filter(|header| header.name.eq_ignore_ascii_case("connection"));
    let named = connection.flat_map(|header| header.value.split_str(","));
    let named = Vec::from_iter(named.map(|name| name.trim().to_str_lossy().into_owned()));
    request.retain_headers(|_, header| {
        let mut dropped = HOP_BY_HOP_HEADERS.into_iter().chain(named.iter().map(String::as_str));
        !dropped.any(|name| name.eq_ignore_ascii_case(header.name))
    });
}
