//! What a token's claims must say of the request, and renewing them.

use anyhow::{Result, anyhow};

use super::quoted;
use super::token::{Object, Token};
use crate::body::{json, splice};
use crate::provider::{Jwt, List, Part, Scheme, Template, TimeFormat};
use crate::signing::error::{Claim, ClaimOf};
use crate::signing::sign::Stamp;
use crate::signing::text::Inputs;
use crate::signing::{SignatureError, new_event_id, time};
use crate::t;

/// The registered claims (RFC 7519, 4.1) that say when a token starts to count.
const STARTS: [&str; 2] = ["iat", "nbf"];
pub const EXPIRES: &str = "exp";
const ID: &str = "jti";

pub fn check(rules: &Jwt, claims: &Object, inputs: &Inputs) -> Result<(), SignatureError> {
    for (name, texts) in &rules.claims {
        let found = claims.texts(name);
        if claims.written(name).is_none() && is_waived(rules, texts, inputs) {
            continue;
        }
        let (template, allowed) = allowed(texts, inputs)?;
        if found.is_empty() {
            return Err(SignatureError::NoClaim(name.clone()));
        }
        if !found.iter().any(|one| allowed.iter().any(|text| text == one)) {
            let expected = quoted(&allowed.join(", "));
            let of = match template.params().next() {
                Some(param) => ClaimOf::Param(param.to_owned()),
                None if template.has(&Part::Body) => ClaimOf::Body(expected),
                None if template.has(&Part::Url) => {
                    ClaimOf::Url(quoted(inputs.url.unwrap_or_default()))
                }
                None => ClaimOf::Text(expected),
            };
            let claim = Claim { name: name.clone(), found: quoted(&found.join(", ")), of };
            return Err(SignatureError::Claim(claim.into()));
        }
    }
    Ok(())
}

fn is_waived(rules: &Jwt, texts: &List<Template>, inputs: &Inputs) -> bool {
    rules.bodiless && inputs.body.is_empty() && texts.iter().any(|text| text.has(&Part::Body))
}

/// The values that a claim may have, and the text that gave the first. One with a parameter
/// stands alone if the user gave that parameter, and otherwise gives way to those after it.
fn allowed<'a>(
    texts: &'a List<Template>,
    inputs: &Inputs<'a>,
) -> Result<(&'a Template, Vec<String>), SignatureError> {
    let (mut first, mut values) = (None, Vec::new());
    let mut lack = SignatureError::NoUrl;
    for text in texts.iter() {
        match inputs.render(text) {
            Err(missing @ SignatureError::NoParam(_)) => lack = missing,
            rendered => {
                values.push(String::from_utf8_lossy(&rendered?.concat()).into_owned());
                first = first.or(Some(text));
                if text.params().next().is_some() {
                    break;
                }
            }
        }
    }
    Ok((first.ok_or(lack)?, values))
}

/// Makes the claims true of the request. Those that the file does not know stay.
pub fn renew(rules: &Jwt, claims: &mut Object, inputs: &Inputs, stamp: Stamp) -> Result<()> {
    for (name, texts) in &rules.claims {
        if is_waived(rules, texts, inputs) {
            claims.remove(name);
            continue;
        }
        let (_, allowed) = allowed(texts, inputs)?;
        let is_right = claims.texts(name).iter().any(|one| allowed.iter().any(|text| text == one));
        match allowed.first().filter(|_| !is_right).map(String::as_str) {
            Some(truth @ ("true" | "false")) => claims.set(name, truth),
            Some(text) => claims.set_text(name, text),
            None => {}
        }
    }
    renew_times(inputs.scheme, rules, claims, stamp)
}

fn renew_times(scheme: &Scheme, rules: &Jwt, claims: &mut Object, stamp: Stamp) -> Result<()> {
    let rule = scheme.timestamp.as_ref();
    let own = rule.and_then(|rule| Some((rule.claim.as_deref()?, rule.format)));
    let needed =
        own.into_iter().chain(rules.chain_time.as_deref().zip(Some(TimeFormat::Milliseconds)));
    let Some(now) = stamp(TimeFormat::Seconds) else {
        let mut names = needed.map(|(name, _)| name);
        let is_timed = names.all(|name| claims.text(name).is_some());
        return if is_timed { Ok(()) } else { Err(anyhow!(t!("sign-no-time"))) };
    };
    let seconds = |name| claims.text(name)?.parse::<i64>().ok();
    let had = seconds(EXPIRES).zip(STARTS.into_iter().find_map(seconds));
    let stated = rule.and_then(|rule| i64::try_from(rule.lifetime?.as_secs()).ok());
    let lifetime = stated.or(had.map(|(end, start)| end.saturating_sub(start)));
    if let Some((start, lifetime)) = time::read(TimeFormat::Seconds, now.as_bytes()).zip(lifetime) {
        claims.set(EXPIRES, &(start / 1000).saturating_add(lifetime).to_string());
    }
    let starts = Vec::from_iter(STARTS.into_iter().filter(|name| claims.written(name).is_some()));
    for (name, format) in starts.into_iter().map(|name| (name, TimeFormat::Seconds)).chain(needed) {
        let text = stamp(format).unwrap_or_default();
        let is_number = text.parse::<i64>().is_ok_and(|number| number.to_string() == text);
        claims.set(name, &if is_number { text } else { json::quote(&text) });
    }
    if let Some(id) = claims.text(ID).map(|old| new_event_id(Some(&old))) {
        claims.set_text(ID, &id);
    }
    Ok(())
}

/// The claims without those that [`renew`] changes with the time.
pub fn lasting(scheme: &Scheme, rules: &Jwt, mut claims: Object) -> Vec<u8> {
    let own = scheme.timestamp.as_ref().and_then(|rule| rule.claim.as_deref());
    let named = [own, rules.chain_time.as_deref()].into_iter().flatten();
    named.chain(STARTS).chain([EXPIRES, ID]).for_each(|name| claims.remove(name));
    // An inner token's signature may differ each time that it is made.
    for path in &rules.inner_tokens {
        let Some(span) = json::locate(&claims.0, path) else { continue };
        let text = json::scalar(&claims.0[span.clone()]);
        if let Some(inner) = text.and_then(|text| Token::read(text.as_bytes())) {
            claims.0 = splice(&claims.0, span, &inner.claims.0);
        }
    }
    claims.0
}
