//! A scheme as a file writes it: any key may be left to the scheme that it varies.

mod envelope;

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{
    Algorithm, Condition, Encoding, Entries, KeyFormat, List, Part, Place, Scheme, SignedTime,
    Template, TimeFormat, TimePlace, guard,
};
use crate::t;

macro_rules! spec {
    ($($(#[$how:meta])* $key:ident: $kind:ty,)+) => {
        /// The keys of `[scheme]`, `[[variant]]` and `[[companion]]`; [`Scheme`] says what they mean.
        #[derive(Clone, Debug, Default, Deserialize, Serialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct SchemeSpec {
            $($(#[$how])* pub $key: Option<$kind>,)+
        }

        impl SchemeSpec {
            /// With what it leaves out taken from `base`.
            pub(super) fn or(&self, base: &Self) -> Self {
                Self { $($key: self.$key.as_ref().or(base.$key.as_ref()).cloned(),)+ }
            }
        }
    };
}

spec! {
    when: List<Condition>,
    algorithm: Algorithm,
    key: KeyFormat,
    key_prefix: String,
    private_key_prefix: String,
    signed: Template,
    also_accepts: List<Template>,
    signature: List<Place>,
    prefix: String,
    prefix_optional: bool,
    prefix_any_case: bool,
    prefix_param: String,
    encoding: Encoding,
    compare_decoded: bool,
    separator: String,
    also_separator: String,
    trim: bool,
    loose_labels: bool,
    ordered: bool,
    timed: bool,
    timestamp: Place,
    timestamp_entry: String,
    timestamp_format: TimeFormat,
    timestamp_copy: Place,
    timestamp_quoted: bool,
    #[serde(with = "humantime_serde")]
    tolerance: Duration,
    each: Place,
    body_hash: Place,
    declares: (Place, String),
    refuses: List<Condition>,
    jwt: List<String>,
    message_signature: List<String>,
    timestamp_claim: String,
    #[serde(with = "humantime_serde")]
    lifetime: Duration,
    bodiless: bool,
    new_header: String,
    new_claims: String,
    inner_tokens: List<String>,
    detached: List<Template>,
    listed_headers: String,
    chain: List<String>,
    chain_time: String,
    claims: BTreeMap<String, List<Template>>,
}

impl SchemeSpec {
    /// Refuses a scheme that would give verdicts which mean nothing.
    pub(crate) fn resolve(self) -> Result<Scheme> {
        let scheme = self.complete()?;
        let is_batch = |place: &Place| matches!(place, Place::Items { .. });
        ensure!(scheme.each.as_ref().is_none_or(is_batch), t!("file-each-not-items"));
        for template in scheme.templates().filter(|_| scheme.envelope.is_none()) {
            let keyed = template.has_secret();
            ensure!(keyed || !scheme.algorithm.is_plain_hash(), t!("file-hash-without-secret"));
            let has_time = template.has(&Part::Timestamp);
            ensure!(!has_time || scheme.timestamp.is_some(), t!("file-no-timestamp"));
            let in_body = scheme.signature.iter().any(Place::is_in_body);
            ensure!(!(in_body && template.has(&Part::Body)), t!("file-signs-itself"));
            let time_is_signed =
                has_time || scheme.time_place().is_some_and(|at| scheme.covers(at));
            ensure!(time_is_signed || scheme.timestamp.is_none(), t!("file-timestamp-unsigned"));
        }
        Ok(scheme)
    }

    /// Fills in the defaults. This is all that a companion needs, since it gives no verdict.
    pub(super) fn complete(mut self) -> Result<Scheme> {
        let envelope = self.take_envelope()?;
        let lacks = |key| anyhow!(t!("file-lacks-key", key = key));
        let algorithm = self.algorithm.unwrap_or(Algorithm::HmacSha256);
        let (is_token, is_unsigned) = (algorithm.is_token(), algorithm == Algorithm::Unsigned);
        let http_prefix = match algorithm {
            Algorithm::Basic => Some("Basic "),
            Algorithm::Bearer => Some("Bearer "),
            _ => None,
        };
        let signed = match self.signed {
            _ if is_token || is_unsigned => Template::default(),
            Some(signed) if signed.parts().next().is_some() || envelope.is_some() => signed,
            Some(_) => bail!(t!("file-signs-nothing")),
            None => return Err(lacks("signed")),
        };
        let signature = match self.signature.filter(|places| !places.is_empty()) {
            _ if is_unsigned => Vec::new(),
            Some(places) => places.0,
            None if http_prefix.is_some() => vec![Place::Header("Authorization".to_owned())],
            None => return Err(lacks("signature")),
        };
        let entries = self.separator.filter(|text| !text.is_empty()).map(|separator| Entries {
            separator,
            also_separator: self.also_separator.unwrap_or_default(),
            trim: self.trim.unwrap_or_default(),
            loose_labels: self.loose_labels.unwrap_or_default(),
            ordered: self.ordered.unwrap_or_default(),
        });
        let place = match (self.timestamp, self.timestamp_entry) {
            _ if self.timed == Some(false) || is_unsigned => None,
            (Some(place), _) => Some(TimePlace::At(place)),
            (None, Some(_)) if entries.is_none() => return Err(lacks("separator")),
            (None, label) => label.map(TimePlace::Entry),
        };
        let scheme = Scheme {
            when: self.when.unwrap_or_default(),
            algorithm: if is_token { Algorithm::Token } else { algorithm },
            envelope,
            key: self.key.unwrap_or(KeyFormat::Text),
            key_prefix: self.key_prefix.unwrap_or_default(),
            private_key_prefix: self.private_key_prefix.unwrap_or_default(),
            signed,
            also_accepts: self.also_accepts.unwrap_or_default().0,
            signature,
            prefix: http_prefix.map(str::to_owned).or(self.prefix).unwrap_or_default(),
            prefix_any_case: self.prefix_any_case.unwrap_or(http_prefix.is_some()),
            prefix_param: self.prefix_param,
            prefix_optional: self.prefix_optional.unwrap_or_default(),
            encoding: match algorithm {
                Algorithm::Basic => Encoding::Base64,
                _ if is_token => Encoding::Text,
                _ => self.encoding.unwrap_or(Encoding::Hex),
            },
            compare_decoded: self.compare_decoded.unwrap_or_default(),
            entries,
            timestamp: place.map(|place| SignedTime {
                place,
                format: self.timestamp_format.unwrap_or(TimeFormat::Seconds),
                stated_tolerance: self.tolerance,
                copy: self.timestamp_copy,
                quoted: self.timestamp_quoted.unwrap_or_default(),
                claim: self.timestamp_claim,
                lifetime: self.lifetime,
            }),
            each: self.each,
            body_hash: self.body_hash,
            declares: self.declares,
            refuses: self.refuses.unwrap_or_default(),
            companions: Vec::new(),
        };
        guard::check_scheme(&scheme)?;
        Ok(scheme)
    }
}
