//! Replies that are made from a request: those with which a dashboard accepts a URL, and those
//! that a provider wants for an event.

use itertools::Itertools;
use jiff::Timestamp;
use subtle::ConstantTimeEq;

use super::cipher::{self, Plain};
use super::key::{VerifyingKey, is_public};
use super::text::Inputs;
use super::verify::{self, Check, Verification};
use super::{Context, digest, extract};
use crate::body::document::{self, Syntax};
use crate::model::{Judgement, Keys, Reply, Request, Secret, SignatureVerdict};
use crate::provider::{
    Algorithm, Audience, Fields, Given, Handshake, Part, Piece, Place, Provider, looks_like_json,
    vouches_for,
};

/// What a reply depends on beside the request.
#[derive(Clone, Copy)]
pub struct Asked<'a> {
    pub context: &'a Context<'a>,
    pub judgement: &'a Judgement,
    /// The endpoint names this provider. Else its keys may be another's, and a user's file may not
    /// sign, encrypt, decrypt or reveal anything with them.
    pub is_chosen: bool,
}

/// The provider's own reply to this request, if it is a handshake.
/// One that needs an HMAC is given only to a request that is valid and fresh.
pub fn handshake(provider: &Provider, request: &Request, asked: &Asked) -> Option<Reply> {
    let is_proved = asked.judgement.is_valid_and_fresh();
    first_reply(provider, &provider.handshakes, request, asked, is_proved)
}

/// What tells the provider that this event was delivered.
pub fn success_reply(provider: &Provider, request: &Request, asked: &Asked) -> Reply {
    // A provider may retry under the first timestamp.
    let is_proved = asked.judgement.signature == SignatureVerdict::Valid;
    first_reply(provider, &provider.replies, request, asked, is_proved)
        .unwrap_or_else(|| provider.success_reply())
}

/// Whether the provider would take this reply to this request for a delivery. A reply that is made
/// from the request alone must be exactly that; with no provider, any 2xx counts.
pub fn is_accepted(provider: Option<&Provider>, request: &Request, reply: &Reply) -> bool {
    let expected = provider.filter(|provider| !provider.replies.is_empty()).and_then(|provider| {
        let context = Context { keys: &Keys::default(), url: None, arrived: None };
        let asked = Asked { context: &context, judgement: &Judgement::default(), is_chosen: false };
        let is_fixed = provider.replies.iter().all(|reply| !reply.body.has(&Part::Now));
        first_reply(provider, &provider.replies, request, &asked, false).filter(|_| is_fixed)
    });
    Provider::is_success(provider, reply) && expected.is_none_or(|own| own.body == reply.body)
}

/// The secret that a handshake brings for the requests that follow it.
pub fn delivered_secret(provider: &Provider, request: &Request) -> Option<Secret> {
    let fields = Fields::new(request);
    provider.handshakes.iter().find_map(|handshake| {
        let found = fields.get(handshake.delivers.as_ref()?)?;
        let applies =
            handshake.when.is_empty() || handshake.when.any_holds(&fields, Given::default());
        Secret::typed(&found.text()).filter(|_| applies)
    })
}

fn first_reply(
    provider: &Provider,
    rules: &[Handshake],
    request: &Request,
    asked: &Asked,
    is_proved: bool,
) -> Option<Reply> {
    if rules.is_empty() {
        return None;
    }
    let keys = asked.context.keys;
    let is_trusted = asked.is_chosen || provider.is_built_in;
    let plain = is_trusted.then(|| cipher::read(provider, request, keys)?.ok()).flatten();
    let opened = plain.as_ref().and_then(|plain| plain.opened(request));
    let (fields, opened) = (provider.fields(request), opened.as_ref().map(Fields::new));
    let is_refused =
        matches!(asked.judgement.signature, SignatureVerdict::Invalid | SignatureVerdict::Missing);
    let shut_out = if is_refused { Audience::Unrefused } else { Audience::Refused };
    let (rule, read) = rules.iter().find_map(|rule| {
        let read = match &provider.encrypted {
            Some(encrypted) if encrypted.is_opened_for(rule) => opened.as_ref()?,
            _ => &fields,
        };
        let secrets = keys.secrets.iter().map(Some).pad_using(1, |_| None);
        let mut given = secrets.map(|secret| Given { keys: Some(keys), secret });
        let applies = rule.answers != Some(shut_out)
            && (rule.when.is_empty() || given.any(|one| rule.when.any_holds(read, one)))
            && has_token(rule, read, keys);
        applies.then_some((rule, read))
    })?;
    let uses_keys = rule.signed.is_some() || rule.encrypts.is_some() || rule.reveals.is_some();
    if uses_keys && !is_trusted {
        return None;
    }
    let proof = is_proved.then(|| verify::check(provider, &fields, asked.context));
    let proof = proof.filter(|check| matches!(check.outcome, Verification::Valid(_)));
    Answer { provider, rule, fields: read, plain: plain.as_ref(), proof, asked }.reply()
}

fn has_token(handshake: &Handshake, fields: &Fields, keys: &Keys) -> bool {
    handshake.token.as_ref().is_none_or(|(place, name)| {
        let pair = fields.get(place).zip(keys.params.get(name));
        pair.is_some_and(|(sent, token)| {
            !is_public(token) && bool::from(sent.bytes.ct_eq(token.expose().as_bytes()))
        })
    })
}

struct Answer<'a> {
    provider: &'a Provider,
    rule: &'a Handshake,
    /// Opened, if the rule reads the encrypted payload.
    fields: &'a Fields<'a>,
    plain: Option<&'a Plain<'a>>,
    /// The scheme and the secret that verified the request, which need not be the first.
    proof: Option<Check<'a>>,
    asked: &'a Asked<'a>,
}

impl Answer<'_> {
    fn reply(&self) -> Option<Reply> {
        let Self { provider, rule, fields, asked, .. } = *self;
        self.check_decrypted()?;
        let scheme = self.proof.as_ref().map_or(&provider.scheme, |proof| proof.scheme);
        let now = asked.context.arrived.unwrap_or_else(Timestamp::now).as_second();
        let mut computed = vec![(Part::Now, now.to_string().into_bytes())];
        if let Some(text) = &rule.encrypts {
            self.proof.as_ref()?;
            computed.push((Part::Ciphertext, self.plain?.encrypt(text.as_bytes())?));
        }
        let timestamp = extract::timestamp(scheme, fields);
        let inputs = Inputs {
            timestamp: timestamp.as_ref().map(|found| &*found.bytes),
            url: asked.context.url,
            ..Inputs::new(scheme, fields, asked.context.keys)
        };
        if rule.signed.is_some() {
            let signature = self.signature(Inputs { computed: &computed, ..inputs })?;
            computed.push((Part::Signature, signature.into_bytes()));
        }
        let key = if rule.has_hmac() { self.hmac_key(inputs)? } else { Vec::new() };
        let inputs = Inputs { key: &key, computed: &computed, ..inputs };
        let usual = provider.success_reply().status;
        let is_handshake = provider.handshakes.iter().any(|one| std::ptr::eq(one, rule));
        let usual = if is_handshake { 200 } else { usual };
        let status = rule.status.as_ref().map_or(usual, |statuses| *statuses.0.start());
        let body = inputs.render(&rule.body).ok()?.concat();
        let mut reply = match rule.body.0.first() {
            None => Reply::empty(status),
            Some(Piece::Literal(start)) if looks_like_json(start.as_bytes()) => {
                Reply::with_body(status, "application/json", body)
            }
            _ => Reply::text(status, body),
        };
        for (name, value) in rule.header_templates() {
            reply.headers.retain(|(own, _)| !own.eq_ignore_ascii_case(name));
            reply.headers.push((name.clone(), inputs.render(value).ok()?.concat()));
        }
        Some(reply)
    }

    /// A whole plain text goes only to a request whose signature covers its ciphertext. A field of
    /// one needs no proof: the file's guard has made it a token, in a document that parses.
    fn check_decrypted(&self) -> Option<()> {
        let opened = self.provider.encrypted.as_ref().filter(|one| one.is_opened_for(self.rule));
        let Some(encrypted) = opened else { return Some(()) };
        let opened = self.plain?.place();
        let mut places = self.rule.all_templates().flat_map(|template| template.places());
        let may_stand = |place: &Place| match place {
            _ if !encrypted.holds(place) => true,
            Place::Inside { outer, .. } => {
                let text = self.fields.get(outer).map(|found| found.bytes).unwrap_or_default();
                **outer == *opened && document::entries(&text, Syntax::of(&text)).is_ok()
            }
            _ => {
                let is_covered =
                    |proof: &Check| vouches_for(proof.scheme, &Part::Field(place.clone()));
                place == opened && self.proof.as_ref().is_some_and(is_covered)
            }
        };
        places.all(may_stand).then_some(())
    }

    fn signature(&self, inputs: Inputs) -> Option<String> {
        let (signed, scheme) = (self.rule.signed.as_ref()?, inputs.scheme);
        let algorithm = self.rule.algorithm.unwrap_or(scheme.algorithm);
        let secret = match &self.proof {
            // Another provider's secret may sign nothing more than such a token.
            _ if self.rule.signs_token() => {
                self.asked.context.keys.secrets.first().filter(|_| self.asked.is_chosen)
            }
            Some(proof) if signed.parts().all(|(part, _)| vouches_for(scheme, part)) => {
                proof.secret
            }
            _ => return None,
        };
        let mut key = None;
        if signed.has_secret() || !algorithm.is_plain_hash() {
            // A token's digest is the secret itself, and a public key is no secret.
            let is_shared = !scheme.algorithm.uses_key_pair() && algorithm != Algorithm::Token;
            key = Some(VerifyingKey::new(scheme, secret?).ok().filter(|_| is_shared)?);
        }
        let key = key.as_ref().map_or(&[][..], VerifyingKey::bytes);
        let inputs = Inputs { secret: secret.map_or("", Secret::expose), key, ..inputs };
        let digest = digest::compute(algorithm, key, &inputs.render(signed).ok()?)?;
        Some(digest::encode(self.rule.encoding.unwrap_or(scheme.encoding), &digest))
    }

    fn hmac_key(&self, inputs: Inputs) -> Option<Vec<u8>> {
        let (proof, rule) = (self.proof.as_ref()?, self.rule);
        let secret = proof.secret?;
        let scheme_key = VerifyingKey::new(proof.scheme, secret).ok()?;
        // A public key alone is no HMAC key. Standard Webhooks joins it with the endpoint's id.
        let has_param = rule.hmac_key.as_ref().is_some_and(|key| key.params().next().is_some());
        if proof.scheme.algorithm.uses_key_pair() && !has_param {
            return None;
        }
        let inputs = Inputs { secret: secret.expose(), key: scheme_key.bytes(), ..inputs };
        let key = match &rule.hmac_key {
            Some(template) => inputs.render(template).ok()?.concat(),
            None => scheme_key.bytes().to_vec(),
        };
        Some(match &rule.hmac_label {
            Some(label) => digest::hmac_sha256(&key, label.as_bytes()),
            None => key,
        })
    }
}
