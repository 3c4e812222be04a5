//! Signing a request, or signing it again.

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;

use super::key::{SigningKey, may_be_public};
use super::text::Inputs;
use super::verify::{self, Verification};
use super::{
    Context, SignatureError, Signer, cipher, digest, envelope, extract, new_event_id, time, url,
    write,
};
use crate::model::{Keys, Request, Secret};
use crate::provider::{
    Algorithm, Fields, Given, Part, Piece, Place, Provider, Scheme, TimeFormat, TimePlace,
};
use crate::t;

/// Renews the timestamp and every signature that the request carries, or adds them.
/// The target can change too, where the scheme keeps a hash of the body in the query.
pub fn sign(provider: &Provider, request: Request, signer: &Signer) -> Result<Request> {
    let stamp = |format| signer.time.map(|at| time::write(format, at));
    sign_stamped(provider, request, signer, &stamp)
}

/// Signs correctly over a timestamp that may be any text.
pub fn sign_with_time_text(
    provider: &Provider,
    request: Request,
    signer: &Signer,
    timestamp: &str,
) -> Result<Request> {
    sign_stamped(provider, request, signer, &|_| Some(timestamp.to_owned()))
}

/// The text of the new timestamp; `None` keeps the request's own.
pub(super) type Stamp<'a> = &'a dyn Fn(TimeFormat) -> Option<String>;

fn sign_stamped(
    provider: &Provider,
    mut request: Request,
    signer: &Signer,
    stamp: Stamp,
) -> Result<Request> {
    // A head that is not HTTP has no place for a header.
    Request::parse_head(request.head())?;
    if provider.schemes().all(Scheme::is_unsigned) {
        return Ok(request);
    }
    let plan = plan(provider, &request, signer)?;
    cipher::seal(provider, &mut request, signer.keys)?;
    let mut url = signer.url.map(str::to_owned);
    for (scheme, _) in &plan {
        add_carrier(provider, scheme, &mut request)?;
        write::edit_units(scheme, &mut request, |unit| prepare(provider, scheme, unit, stamp))?;
        renew_body_hash(scheme, &mut request, &mut url)?;
    }
    let signer = Signer { url: url.as_deref(), ..*signer };
    for &(main, secret) in &plan {
        let companions = main.companions.iter().filter(|companion| is_carried(companion, &request));
        // A companion that the signature covers is renewed before it.
        let (before, after): (Vec<_>, Vec<_>) =
            companions.partition(|one| one.signature.iter().any(|place| main.covers(place)));
        for scheme in before.into_iter().chain([main]).chain(after) {
            if scheme.envelope.is_some() {
                envelope::sign(scheme, secret, &mut request, &signer, stamp)?;
                continue;
            }
            let key = SigningKey::new(scheme, secret)?;
            write::edit_units(scheme, &mut request, |unit| {
                let signature = signature(scheme, secret, &key, unit, &signer)?;
                put_signature(
                    &*extract::with_own_prefix(scheme, signer.keys)?,
                    unit,
                    signature.as_bytes(),
                )
            })?;
        }
    }
    Ok(request)
}

/// The first secret that can sign does. A later one renews what only its kind of key can.
fn plan<'a>(
    provider: &'a Provider,
    request: &Request,
    signer: &Signer<'a>,
) -> Result<Vec<(&'a Scheme, &'a Secret)>> {
    let fields = provider.fields(request);
    let mut plan: Vec<(&Scheme, &Secret)> = Vec::new();
    let mut first_error = None;
    for secret in signer.keys.secrets.iter().sorted_by_key(|one| may_be_public(provider, one)) {
        let leads = plan.is_empty();
        let given = Given { keys: Some(signer.keys), secret: Some(secret) };
        for scheme in provider.schemes_for(&fields, given) {
            // The main scheme `declares` itself in place of one that can only be verified.
            let scheme =
                if scheme.algorithm == Algorithm::RsaSha1 { &provider.scheme } else { scheme };
            let is_new = !plan.iter().any(|(planned, _)| std::ptr::eq(*planned, scheme));
            if is_new && (leads || !extract::signatures(scheme, &fields).is_empty()) {
                match usable(provider, scheme, secret, &fields, signer) {
                    Ok(()) => plan.push((scheme, secret)),
                    Err(error) => first_error = first_error.or(Some(error)),
                }
            }
        }
    }
    ensure!(!plan.is_empty(), first_error.map_or(anyhow!(t!("sign-no-secret")), Into::into));
    Ok(plan)
}

fn usable(
    provider: &Provider,
    scheme: &Scheme,
    secret: &Secret,
    fields: &Fields,
    signer: &Signer,
) -> Result<(), SignatureError> {
    SigningKey::new(scheme, secret)?;
    if may_be_public(provider, secret) {
        let keys = Keys { secrets: vec![secret.clone()], params: signer.keys.params.clone() };
        let context = Context { keys: &keys, url: signer.url, arrived: None };
        if matches!(verify::check(provider, fields, &context).outcome, Verification::Valid(_)) {
            return Err(SignatureError::NotPrivateKey(scheme.algorithm.label()));
        }
    }
    Ok(())
}

fn is_carried(companion: &Scheme, request: &Request) -> bool {
    let fields = Fields::new(request);
    companion.signature.iter().any(|place| fields.find(place).is_some())
        && (companion.when.is_empty() || companion.when.any_holds(&fields, Given::default()))
}

/// A signature inside a header's document needs that document, as a new event has it.
fn add_carrier(provider: &Provider, scheme: &Scheme, request: &mut Request) -> Result<()> {
    let Some(Place::Inside { outer, .. }) = scheme.signature.first() else { return Ok(()) };
    let usual = provider.headers.iter().find(|(name, _)| outer.is_header(name));
    match usual.filter(|_| Fields::new(request).get(outer).is_none()) {
        Some((name, value)) => Ok(request.set_header(name, value)?),
        None => Ok(()),
    }
}

/// Writes what the signed text is made from.
fn prepare(
    provider: &Provider,
    scheme: &Scheme,
    request: &mut Request,
    stamp: Stamp,
) -> Result<()> {
    if let Some((place, value)) = &scheme.declares {
        write::set(request, place, value.as_bytes())?;
    }
    // A message id or a nonce that the request lacks is made up, as the provider would,
    // unless it has that id in another place.
    for piece in &scheme.signed.0 {
        let Piece::Part(part, _) = piece else { continue };
        for part in part.with_inner() {
            if let Part::Field(place) = part
                && Fields::new(request).find(place).is_none()
            {
                let (ids, fields) = (&provider.event.id, Fields::new(request));
                let known = fields.first(ids).filter(|_| ids.contains(place));
                let id = known.map_or_else(|| new_event_id(None), |(_, id)| id.text().into());
                write::set(request, place, id.as_bytes())?;
            }
        }
    }
    let Some(rule) = &scheme.timestamp else { return Ok(()) };
    // An envelope writes the time that it holds.
    if scheme.envelope.is_some() && (rule.claim.is_some() || scheme.jwt().is_none()) {
        return Ok(());
    }
    let old =
        extract::timestamp(scheme, &Fields::new(request)).map(|found| found.bytes.into_owned());
    let format = time::format_of(rule, old.as_deref().unwrap_or_default());
    let new = stamp(format).map(String::into_bytes);
    let copy = if new.is_some() { rule.copy.as_ref() } else { None };
    let text = new.or(old).ok_or_else(|| anyhow!(t!("sign-no-time")))?;
    match &rule.place {
        TimePlace::At(place) => write::set_as(request, place, &text, !rule.quoted)?,
        TimePlace::Entry(label) => put_time_entry(scheme, request, label, &text)?,
    }
    match copy {
        Some(copy) if Fields::new(request).find(copy).is_some() => write::set(request, copy, &text),
        _ => Ok(()),
    }
}

fn put_time_entry(scheme: &Scheme, request: &mut Request, label: &str, time: &[u8]) -> Result<()> {
    put(scheme, request, |old| {
        let is_sound = extract::signature_spans(scheme, old).next().is_some();
        let spans = extract::entry_spans(scheme, old, label).collect_vec();
        if !is_sound || spans.is_empty() {
            return [label.as_bytes(), time].concat();
        }
        let (mut new, mut from) = (Vec::new(), 0);
        for span in spans {
            new.extend([&old[from..span.start], time].concat());
            from = span.end;
        }
        [&new, &old[from..]].concat()
    })
}

fn renew_body_hash(scheme: &Scheme, request: &mut Request, url: &mut Option<String>) -> Result<()> {
    let Some(place) = &scheme.body_hash else { return Ok(()) };
    let is_claimed = [url.as_deref(), None]
        .into_iter()
        .any(|url| extract::body_hash(place, &Fields::new(request), url).is_some());
    if is_claimed || extract::needs_body_hash(request) {
        let hash = hex::encode(digest::sha256(request.body()));
        write::set(request, place, hash.as_bytes())?;
        if let (Place::Query(name), Some(url)) = (place, url) {
            *url = url::with_parameter(url, name, hash.as_bytes());
        }
    }
    Ok(())
}

fn signature(
    scheme: &Scheme,
    secret: &Secret,
    key: &SigningKey,
    request: &Request,
    signer: &Signer,
) -> Result<String> {
    let fields = Fields::new(request);
    let timestamp = extract::timestamp(scheme, &fields);
    let inputs = Inputs {
        timestamp: timestamp.as_ref().map(|found| &*found.bytes),
        url: signer.url,
        secret: secret.expose(),
        key: key.shared_bytes(),
        ..Inputs::new(scheme, &fields, signer.keys)
    };
    key.sign(scheme, &inputs.render(&scheme.signed)?)
}

fn put_signature(scheme: &Scheme, request: &mut Request, signature: &[u8]) -> Result<()> {
    let entry = [scheme.prefix.as_bytes(), signature].concat();
    put(scheme, request, |old| {
        if old.is_empty() {
            return entry.clone();
        }
        let renewed = write::with_signatures(scheme, old, |_| signature.to_vec());
        renewed.unwrap_or_else(|| match &scheme.entries {
            Some(list) => [old, list.separator.as_bytes(), &entry].concat(),
            None => entry.clone(),
        })
    })
}

/// Edits each carrier, or adds one from nothing.
fn put(scheme: &Scheme, request: &mut Request, edit: impl Fn(&[u8]) -> Vec<u8>) -> Result<()> {
    match (write::edit_carriers(scheme, request, &edit)?, scheme.signature.first()) {
        (false, Some(place)) => write::set(request, place, &edit(b"")),
        _ => Ok(()),
    }
}
