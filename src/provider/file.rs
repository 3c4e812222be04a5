//! Reading a provider file.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;

use super::{
    Condition, Delivery, Encrypted, Event, Handshake, List, Part, Place, Provider, Sample, Scheme,
    SchemeSpec, Template,
};
use crate::t;

/// A mistake in a provider file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", t!("file-problem", file = file, line = line, message = message))]
pub struct Problem {
    pub file: String,
    pub line: usize,
    pub message: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    name: String,
    short_name: Option<String>,
    docs: Option<String>,
    secret: Option<String>,
    note: Option<String>,
    detect: Option<List<Condition>>,
    #[serde(default)]
    params: BTreeMap<String, String>,
    scheme: Spanned<SchemeSpec>,
    #[serde(default)]
    variant: Vec<Spanned<SchemeSpec>>,
    #[serde(default)]
    companion: Vec<Spanned<SchemeSpec>>,
    #[serde(default)]
    event: Event,
    #[serde(default)]
    delivery: Delivery,
    #[serde(default)]
    handshake: Vec<Spanned<Handshake>>,
    encrypted: Option<Encrypted>,
    #[serde(default)]
    headers: BTreeMap<String, String>,
    #[serde(default)]
    sample: Vec<Sample>,
}

/// A message, and the bytes of the file that it is about.
type Mistake = (Range<usize>, String);

impl Provider {
    /// The file's name in lower case, without its folder and `.toml`.
    pub fn id_of_file(path: &Path) -> String {
        path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    pub fn read(file_name: &str, text: &str) -> Result<Self, Problem> {
        let id = Self::id_of_file(file_name.as_ref());
        let file = toml::from_str::<File>(text)
            .map_err(|cause| (cause.span().unwrap_or_default(), cause.message().to_owned()));
        file.and_then(|file| file.resolve(&id)).map_err(|(span, message)| Problem {
            file: file_name.to_owned(),
            line: 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count(),
            message,
        })
    }
}

impl File {
    fn resolve(self, id: &str) -> Result<Provider, Mistake> {
        let scheme = self.scheme_from(&self.scheme)?;
        let variants: Vec<Scheme> =
            self.variant.iter().map(|v| self.scheme_from(v)).try_collect()?;
        for (spec, variant) in self.variant.iter().zip(&variants) {
            if variant.when.is_empty() {
                return Err((spec.span(), t!("file-lacks-key", key = "when")));
            }
        }
        for handshake in &self.handshake {
            at(handshake, keeps_secrets(handshake.get_ref()))?;
        }
        let name = Some(self.name.trim()).filter(|name| !name.is_empty()).unwrap_or(id).to_owned();
        let mut provider = Provider {
            id: id.to_owned(),
            short_name: self.short_name.unwrap_or_else(|| name.clone()),
            name,
            is_built_in: false,
            docs: self.docs,
            secret_help: self.secret,
            note: self.note,
            detect: self.detect.unwrap_or_else(|| by_its_places(&scheme).into()),
            params: self.params,
            scheme,
            variants,
            event: self.event,
            delivery: self.delivery,
            handshakes: self.handshake.into_iter().map(Spanned::into_inner).collect(),
            encrypted: self.encrypted,
            headers: self.headers,
            samples: self.sample,
            json_paths: Vec::new(),
        };
        let places = provider.schemes().flat_map(Scheme::places).chain(provider.event.places());
        provider.json_paths = Place::json_paths(places);
        for name in params_in_use(&provider) {
            provider.params.entry(name).or_default();
        }
        Ok(provider)
    }

    fn scheme_from(&self, spec: &Spanned<SchemeSpec>) -> Result<Scheme, Mistake> {
        let whole = spec.get_ref().or(self.scheme.get_ref());
        let inherited = SchemeSpec { when: None, ..whole.clone() };
        let companions = self.companion.iter();
        let companions = companions.map(|own| at(own, own.get_ref().or(&inherited).complete()));
        let scheme = at(spec, whole.resolve())?;
        Ok(Scheme { companions: companions.try_collect()?, ..scheme })
    }
}

fn at<T, U>(table: &Spanned<T>, result: Result<U>) -> Result<U, Mistake> {
    result.map_err(|cause| (table.span(), cause.to_string()))
}

/// Anyone can ask for a handshake's reply.
fn keeps_secrets(handshake: &Handshake) -> Result<()> {
    let mut parts = handshake.templates().flat_map(Template::parts);
    let leaks = parts.any(|(part, _)| matches!(part, Part::Secret | Part::Key | Part::Param(_)));
    ensure!(!leaks, t!("file-reply-leaks"));
    Ok(())
}

/// For a file with no `detect`.
fn by_its_places(scheme: &Scheme) -> Condition {
    match &scheme.each {
        Some(items) => Condition::present([items.clone()]),
        None => {
            Condition::present(scheme.signature.iter().take(1).chain(scheme.time_place()).cloned())
        }
    }
}

fn params_in_use(provider: &Provider) -> Vec<String> {
    let signed = provider.schemes().flat_map(Scheme::templates).flat_map(Template::params);
    let tokens = provider.handshakes.iter().filter_map(|handshake| handshake.token.as_ref());
    let others = tokens.map(|(_, name)| name).chain(provider.encrypted.iter().map(|own| &own.key));
    signed.map(str::to_owned).chain(others.cloned()).collect()
}
