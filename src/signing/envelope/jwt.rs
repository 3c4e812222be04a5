//! A request that is signed by a token.

use std::borrow::Cow;

use anyhow::{Result, anyhow};

use super::token::{Object, Token};
use super::{Opened, Times, base64url, chain, claims, inside, key_id, signing_key};
use crate::body::{json, splice};
use crate::model::{Request, Secret};
use crate::provider::{Fields, Jwt, Place, Scheme, Span, Template, TimeFormat};
use crate::signing::key::SigningKey;
use crate::signing::pair::PublicKey;
use crate::signing::sign::Stamp;
use crate::signing::text::Inputs;
use crate::signing::{Context, SignatureError, Signer, extract, time, write};
use crate::t;

/// Each of a token's parts is cut to this for showing.
const MAX_SHOWN_BYTES: usize = 600;
/// A listed header is copied into the payload, so a list could otherwise make it any size.
const MAX_LISTED_HEADERS: usize = 32;

pub fn token(scheme: &Scheme, fields: &Fields) -> Result<Token, SignatureError> {
    let token = extract::values(scheme, fields).first().and_then(|text| Token::read(&text.bytes));
    token.ok_or(SignatureError::NotToken)
}

pub fn verify(
    scheme: &Scheme,
    rules: &Jwt,
    secret: &Secret,
    fields: &Fields,
    context: &Context,
) -> Result<bool, SignatureError> {
    if let Some(place) = scheme.signature.iter().find(|place| fields.is_ambiguous(place)) {
        // A body that is no token may well be an object.
        let is_repeated = !place.is_in_body();
        return Err(if is_repeated {
            SignatureError::Ambiguous(place.clone())
        } else {
            SignatureError::NotToken
        });
    }
    let token = token(scheme, fields)?;
    // An extension that is marked critical may change what the signature means (RFC 7515, 4.1.11).
    if token.header.written("crit").is_some() || token.is_detached() == rules.detached.is_empty() {
        return Err(SignatureError::NotToken);
    }
    let inputs = Inputs { url: context.url, ..Inputs::new(scheme, fields, context.keys) };
    let mut is_signed = false;
    for payload in payloads(rules) {
        let opened = opened(rules, &token, payload, &inputs)?;
        is_signed = match rules.chain.is_empty() {
            true => opened.is_signed_by(scheme, secret)?,
            false => is_signed_by_chain(scheme, rules, &token, &opened, secret, context)?,
        };
        if is_signed {
            break;
        }
    }
    if !is_signed {
        return Ok(false);
    }
    claims::check(rules, &token.claims, &inputs)?;
    match scheme.timestamp.as_ref().and_then(|rule| rule.claim.as_ref()) {
        Some(name) if token.claims.text(name).is_none() => {
            Err(SignatureError::NoClaim(name.clone()))
        }
        _ => Ok(true),
    }
}

fn is_signed_by_chain(
    scheme: &Scheme,
    rules: &Jwt,
    token: &Token,
    opened: &Opened,
    root: &Secret,
    context: &Context,
) -> Result<bool, SignatureError> {
    let algorithm = opened.algorithms(scheme).next().ok_or_else(|| opened.refusal(scheme))?;
    let at_ms = match &rules.chain_time {
        Some(name) => {
            let text = token.claims.text(name);
            let at = text.and_then(|text| time::read(TimeFormat::Milliseconds, text.as_bytes()));
            at.ok_or_else(|| SignatureError::NoClaim(name.clone()))?
        }
        None => context.arrived.ok_or(SignatureError::NoArrival)?.as_millisecond(),
    };
    let leaf = chain::leaf(&token.header.texts("x5c"), &rules.chain, root.expose(), at_ms)?;
    let key = PublicKey::of(algorithm, vec![(None, leaf)]);
    Ok(key.is_some_and(|key| key.verifies(&opened.text, &opened.signature)))
}

/// Each text that a detached payload may be, or `None` alone for the token's own.
fn payloads(rules: &Jwt) -> impl Iterator<Item = Option<&Template>> {
    rules.detached.iter().map(Some).chain(rules.detached.is_empty().then_some(None))
}

pub fn open(scheme: &Scheme, rules: &Jwt, fields: &Fields, context: &Context) -> Option<Opened> {
    let inputs = Inputs { url: context.url, ..Inputs::new(scheme, fields, context.keys) };
    opened(rules, &token(scheme, fields).ok()?, rules.detached.first(), &inputs).ok()
}

fn opened<'a>(
    rules: &Jwt,
    token: &Token,
    payload: Option<&'a Template>,
    inputs: &Inputs<'a>,
) -> Result<Opened, SignatureError> {
    let mut text = token.signed.clone();
    if let Some(payload) = payload {
        text.extend(base64url(&detached(rules, &token.header, payload, inputs)?).as_bytes());
    }
    let shown = |object: &Object| {
        let start = &object.0[..object.0.len().min(MAX_SHOWN_BYTES)];
        let end = if start.len() < object.0.len() { "…" } else { "" };
        String::from_utf8_lossy(start).replace(char::is_control, " ") + end
    };
    // The claims of a token that vouches for any body may hold a credential of their own.
    let contents = match payload.is_some() || inputs.scheme.carries_credential() {
        true => shown(&token.header),
        false => format!("{} {}", shown(&token.header), shown(&token.claims)),
    };
    Ok(Opened {
        // A token that names no algorithm is not left to take any.
        algorithm: Some(token.header.text("alg").unwrap_or_default().into_owned()),
        key_id: token.header.text("kid").map(Cow::into_owned),
        text,
        signature: token.signature.clone(),
        contents,
        covers_body: true,
    })
}

fn detached<'a>(
    rules: &Jwt,
    header: &Object,
    payload: &'a Template,
    inputs: &Inputs<'a>,
) -> Result<Vec<u8>, SignatureError> {
    let mut pieces = inputs.render(payload)?;
    let (last, names) = (pieces.pop(), listed_headers(rules, header));
    if names.len() > MAX_LISTED_HEADERS {
        return Err(SignatureError::NotToken);
    }
    for name in names {
        let place = Place::Header(name.clone());
        if inputs.fields.is_ambiguous(&place) {
            return Err(SignatureError::Ambiguous(place));
        }
        let value = inputs.fields.find(&place).ok_or(SignatureError::Absent(place))?;
        pieces.push([name.as_bytes(), b": ", &value.bytes, b"\n"].concat().into());
    }
    pieces.extend(last);
    Ok(pieces.concat())
}

fn listed_headers(rules: &Jwt, header: &Object) -> Vec<String> {
    let list = rules.listed_headers.as_ref().and_then(|name| header.text(name)).unwrap_or_default();
    list.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

pub fn times<'a>(scheme: &Scheme, rules: &Jwt, fields: &Fields<'a>) -> Option<Times<'a>> {
    let rule = scheme.timestamp.as_ref()?;
    let Some(name) = &rule.claim else {
        let place = scheme.time_place()?;
        let is_listed = |token: &Token| {
            listed_headers(rules, &token.header).iter().any(|name| place.is_header(name))
        };
        // A time that the token does not list is anybody's to change.
        let is_unsigned =
            !scheme.covers(place) && token(scheme, fields).is_ok_and(|token| !is_listed(&token));
        return Some(Times { start: fields.get(place).filter(|_| !is_unsigned)?, end: None });
    };
    let (carrier, claims) =
        (extract::carriers(scheme, fields).next()?, token(scheme, fields).ok()?.claims);
    let end = claims.written(claims::EXPIRES).filter(|_| rule.lifetime.is_some());
    Some(Times { start: inside(&carrier, &claims.text(name)?), end: end.map(<[u8]>::to_vec) })
}

pub fn sign(
    scheme: &Scheme,
    rules: &Jwt,
    secret: &Secret,
    request: &mut Request,
    signer: &Signer,
    stamp: Stamp,
) -> Result<()> {
    let place = scheme.signature.first().ok_or(SignatureError::NotToken)?;
    let fields = Fields::new(request);
    let old = extract::values(scheme, &fields).into_iter().next();
    let token = old.as_ref().and_then(|old| Token::read(&old.bytes));
    // In a new event, plain JSON stands where the token will.
    let plain = match fields.find(place).map(|found| found.span) {
        Some(Span::Body(span)) if token.is_none() => {
            Object::read(request.body()[span.clone()].to_vec()).map(|claims| (span, claims))
        }
        _ => None,
    };
    let new = |json: &str| Object::read(json.into()).unwrap_or_default();
    let (mut header, mut claims) = match (token, &plain) {
        (Some(token), _) => (token.header, token.claims),
        (None, Some((_, claims))) => (new(&rules.new_header), claims.clone()),
        // A new token would take the place of a body that the user meant to send.
        (None, None) if scheme.is_wrapped() && old.is_some() => Err(SignatureError::NotToken)?,
        (None, None) => (new(&rules.new_header), new(&rules.new_claims)),
    };
    let (name, key) = signing_key(scheme, secret, header.text("alg").as_deref())?;
    header.set_text("alg", name);
    header.remove("crit");
    if !rules.chain.is_empty() {
        header.set("x5c", &serde_json::to_string(&chain::of_signer(secret.expose())?)?);
    } else if let Some(id) = key_id(scheme, &key, signer) {
        header.set_text("kid", &id);
    }
    let inputs = Inputs { url: signer.url, ..Inputs::new(scheme, &fields, signer.keys) };
    let new = match rules.detached.first() {
        Some(payload) => {
            let payload = detached(rules, &header, payload, &inputs)?;
            let [header, _, signature] = sealed(scheme, &key, &header, &payload)?;
            [header, signature].join("..")
        }
        None => {
            claims::renew(rules, &mut claims, &inputs, stamp)?;
            sign_inner(scheme, rules, &key, &header, &mut claims)?;
            sealed(scheme, &key, &header, &claims.0)?.join(".")
        }
    };
    match plain {
        Some((span, _)) if span.len() < request.body().len() => {
            write::set_body(request, splice(request.body(), span, json::quote(&new).as_bytes()))
        }
        _ if old.is_some() && !scheme.is_wrapped() => {
            let put = |text: &[u8]| match extract::value_spans(scheme, text).next() {
                Some(span) => splice(text, span, new.as_bytes()),
                None => [scheme.prefix.as_bytes(), new.as_bytes()].concat(),
            };
            write::edit_carriers(scheme, request, put).map(drop)
        }
        _ => write::set(request, place, (scheme.prefix.clone() + &new).as_bytes()),
    }
}

/// A handler that is given a test key checks the inner tokens against it too.
fn sign_inner(
    scheme: &Scheme,
    rules: &Jwt,
    key: &SigningKey,
    header: &Object,
    claims: &mut Object,
) -> Result<()> {
    for path in &rules.inner_tokens {
        let Some(span) = json::locate(&claims.0, path) else { continue };
        let written = &claims.0[span.clone()];
        let token = json::scalar(written).and_then(|text| Token::read(text.as_bytes()));
        let inner = token.map(|token| token.claims).or_else(|| Object::read(written.to_vec()));
        let inner = inner.ok_or_else(|| anyhow!(t!("token-inner", name = path.to_string())))?;
        let new = sealed(scheme, key, header, &inner.0)?.join(".");
        claims.0 = splice(&claims.0, span, json::quote(&new).as_bytes());
    }
    Ok(())
}

fn sealed(
    scheme: &Scheme,
    key: &SigningKey,
    header: &Object,
    payload: &[u8],
) -> Result<[String; 3]> {
    let (header, payload) = (base64url(&header.0), base64url(payload));
    let signature =
        key.sign(scheme, &[header.as_bytes().into(), b".".into(), payload.as_bytes().into()])?;
    Ok([header, payload, signature])
}
