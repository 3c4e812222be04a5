//! The keys of a scheme whose signature is a token, or follows RFC 9421.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::SchemeSpec;
use crate::provider::{
    Algorithm, Encoding, Envelope, Format, Jwt, List, Part, Piece, Place, Template, TimeFormat,
};
use crate::t;

/// Each text of a claim may take a pass over the body.
const MAX_TEXTS: usize = 16;

impl SchemeSpec {
    /// The envelope, if it has one. The usual keys are then set to what follows from it.
    pub(super) fn take_envelope(&mut self) -> Result<Option<Envelope>> {
        let jwt = algorithms(Algorithm::JOSE, self.jwt.take())?;
        let message = algorithms(Algorithm::MESSAGE, self.message_signature.take())?;
        let envelope = if !jwt.is_empty() {
            Envelope { algorithms: jwt, format: Format::Jwt(self.take_jwt()?.into()) }
        } else if !message.is_empty() {
            self.signature = Some(Place::Header("Signature".to_owned()).into());
            self.timestamp = Some(Place::Header("Signature-Input".to_owned()));
            self.timestamp_format = Some(TimeFormat::Seconds);
            self.signed = Some("{method} {url} {body}".parse()?);
            self.encoding = Some(Encoding::Base64);
            Envelope { algorithms: message, format: Format::Message }
        } else {
            (self.timestamp_claim, self.lifetime) = (None, None);
            return Ok(None);
        };
        self.algorithm = envelope.algorithms.first().copied();
        (self.also_accepts, self.separator, self.each, self.body_hash) = (None, None, None, None);
        Ok(Some(envelope))
    }

    fn take_jwt(&mut self) -> Result<Jwt> {
        let inner_tokens = self.inner_tokens.take().unwrap_or_default();
        let rules = Jwt {
            claims: self.claims.take().unwrap_or_default(),
            bodiless: self.bodiless.unwrap_or_default(),
            new_header: object("new_header", self.new_header.take(), r#"{"alg":"","typ":"JWT"}"#)?,
            new_claims: object("new_claims", self.new_claims.take(), "{}")?,
            inner_tokens: inner_tokens.iter().map(|path| path.parse()).try_collect()?,
            detached: self.detached.take().unwrap_or_default().0,
            listed_headers: self.listed_headers.take(),
            chain: self
                .chain
                .take()
                .unwrap_or_default()
                .iter()
                .map(|oid| arcs(oid))
                .try_collect()?,
            chain_time: self.chain_time.take(),
        };
        let claimed = rules.claims.values().flat_map(|texts| texts.iter());
        let texts = claimed.chain(&rules.detached).collect_vec();
        ensure!(texts.len() <= MAX_TEXTS, t!("file-many-texts", limit = MAX_TEXTS));
        // Anyone who receives a token can read it.
        ensure!(!texts.iter().any(|text| text.has_secret()), t!("file-claim-secret"));
        let is_empty = rules.claims.values().any(|texts| texts.is_empty());
        ensure!(!is_empty, t!("file-lacks-key", key = "claims"));
        let ends_in_body =
            |text: &Template| text.0.last() == Some(&Piece::Part(Part::Body, Vec::new()));
        let has_room = !rules.detached.is_empty() && rules.detached.iter().all(ends_in_body);
        ensure!(rules.listed_headers.is_none() || has_room, t!("file-listed-headers"));
        let place = self.signature.as_ref().and_then(|places| places.first()).cloned();
        let place = place.with_context(|| t!("file-lacks-key", key = "signature"))?;
        let is_wrapped = place.is_in_body();
        ensure!(!(is_wrapped && rules.binds_body()), t!("file-signs-itself"));
        let mut signed = rules.vouches_for();
        if is_wrapped {
            signed.0.insert(0, Piece::Part(Part::Body, Vec::new()));
        }
        if self.timestamp_claim.is_some() {
            self.timestamp = Some(place);
        } else if let Some(time) = self.timestamp.as_ref().filter(|_| self.timed != Some(false)) {
            let is_signed = rules.listed_headers.is_some() || signed.places().contains(time);
            ensure!(is_signed, t!("file-timestamp-unsigned"));
        }
        (self.signed, self.timestamp_entry) = (Some(signed), None);
        self.encoding = Some(Encoding::Base64Url);
        self.prefix_any_case = self.prefix_any_case.or(Some(true));
        Ok(rules)
    }
}

fn algorithms(
    names: &[(&str, Algorithm)],
    written: Option<List<String>>,
) -> Result<Vec<Algorithm>> {
    let known = || names.iter().map(|(name, _)| name).join(", ");
    let read = |word: &String| {
        let found = names.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.trim()));
        found
            .map(|(_, one)| *one)
            .with_context(|| t!("file-bad-word", word = word, known = known()))
    };
    written.unwrap_or_default().iter().map(read).try_collect()
}

fn object(key: &str, text: Option<String>, default: &str) -> Result<String> {
    let text = text.unwrap_or_else(|| default.to_owned());
    let is_object = serde_json::from_str::<serde_json::Map<_, _>>(&text).is_ok();
    ensure!(is_object, t!("file-not-object", key = key));
    Ok(text)
}

fn arcs(oid: &str) -> Result<Vec<u64>> {
    let oid = x509_cert::der::oid::ObjectIdentifier::new(oid)
        .ok()
        .with_context(|| t!("file-bad-oid", oid = oid))?;
    Ok(oid.arcs().map(u64::from).collect())
}
