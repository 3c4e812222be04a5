//! Reading a provider file.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;

use super::guard::{self, SecretTests};
use super::{
    Api, Condition, DeliveryRules, Encrypted, Event, Handshake, Lapse, List, Place, Provider,
    Sample, Samples, Scheme, SchemeSpec, Source, Template,
};
use crate::files::{TomlError, parse_toml};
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
    #[serde(default)]
    aliases: List<String>,
    source: Option<Source>,
    docs: Option<String>,
    secret: Option<String>,
    note: Option<String>,
    #[serde(default)]
    library_lapses: List<Lapse>,
    detect: Option<Spanned<List<Condition>>>,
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
    delivery: DeliveryRules,
    #[serde(default)]
    handshake: Vec<Spanned<Handshake>>,
    #[serde(default)]
    reply: Vec<Spanned<Handshake>>,
    encrypted: Option<Spanned<Encrypted>>,
    #[serde(default)]
    headers: BTreeMap<String, String>,
    #[serde(default)]
    objects: BTreeMap<String, String>,
    #[serde(default)]
    sample: Vec<Spanned<Sample>>,
    api: Option<Api>,
}

/// A message, and the bytes of the file that it is about.
type Mistake = (Range<usize>, String);

impl Provider {
    /// The file's name in lower case, without its folder and `.toml`.
    pub(crate) fn id_of_file(path: &Path) -> String {
        path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    pub fn read(file_name: &str, text: &str) -> Result<Self, Problem> {
        let id = Self::id_of_file(file_name.as_ref());
        // A signed text must not change when git or an editor converts the file's line ends.
        let text = &text.replace("\r\n", "\n");
        let read = parse_toml::<File>(text).and_then(|file| {
            file.resolve(&id).map_err(|(span, message)| TomlError::at(text, span.start, message))
        });
        read.map_err(|error| Problem::of(file_name, error))
    }
}

impl Problem {
    pub fn of(file_name: &str, TomlError { line, message }: TomlError) -> Self {
        Self { file: file_name.to_owned(), line, message }
    }
}

impl File {
    fn resolve(self, id: &str) -> Result<Provider, Mistake> {
        self.check_size()?;
        let scheme = self.scheme_from(&self.scheme)?;
        let variants: Vec<Scheme> =
            self.variant.iter().map(|v| self.scheme_from(v)).try_collect()?;
        for (spec, variant) in self.variant.iter().zip(&variants) {
            if variant.when.is_empty() {
                return Err((spec.span(), t!("file-lacks-key", key = "when")));
            }
        }
        self.check_secrecy(&Vec::from_iter([&scheme].into_iter().chain(&variants)))?;
        let name = Some(self.name.trim()).filter(|name| !name.is_empty()).unwrap_or(id).to_owned();
        let mut provider = Provider {
            id: id.to_owned(),
            short_name: self.short_name.unwrap_or_else(|| name.clone()),
            name,
            is_built_in: false,
            aliases: self.aliases,
            source: self.source,
            docs: self.docs,
            secret_help: self.secret,
            note: self.note,
            library_lapses: self.library_lapses,
            has_default_detect: self.detect.is_none(),
            detect: self.detect.map_or_else(|| default_detect(&scheme).into(), Spanned::into_inner),
            params: self.params,
            scheme,
            variants,
            event: self.event,
            delivery: self.delivery,
            handshakes: self.handshake.into_iter().map(Spanned::into_inner).collect(),
            replies: self.reply.into_iter().map(Spanned::into_inner).collect(),
            encrypted: self.encrypted.map(Spanned::into_inner),
            headers: self.headers,
            samples: Arc::new(OnceLock::from(Samples {
                objects: self.objects,
                api: self.api,
                all: self.sample.into_iter().map(Spanned::into_inner).collect(),
            })),
            json_paths: Vec::new(),
        };
        let places = provider.schemes().flat_map(Scheme::places).chain(provider.event.places());
        provider.json_paths = Place::json_paths(places);
        for name in params_in_use(&provider) {
            provider.params.entry(name).or_default();
        }
        Ok(provider)
    }

    fn scheme_tables(&self) -> impl Iterator<Item = &Spanned<SchemeSpec>> {
        [&self.scheme].into_iter().chain(&self.variant)
    }

    fn check_size(&self) -> Result<(), Mistake> {
        let mut texts = 0;
        for table in self.scheme_tables().chain(&self.companion) {
            let others = [table, &self.scheme]
                .into_iter()
                .find_map(|spec| spec.get_ref().also_accepts.as_ref());
            texts += 1 + others.map_or(0, |list| list.len());
            if texts > guard::MAX_TEXTS {
                return Err((table.span(), t!("file-many-texts", limit = guard::MAX_TEXTS)));
            }
        }
        match self.sample.iter().find(|sample| sample.get_ref().kind.len() > guard::MAX_TYPE_BYTES)
        {
            Some(sample) => {
                Err((sample.span(), t!("file-long-type", limit = guard::MAX_TYPE_BYTES)))
            }
            None => Ok(()),
        }
    }

    /// `schemes` are those of [`Self::scheme_tables`].
    fn check_secrecy(&self, schemes: &[&Scheme]) -> Result<(), Mistake> {
        if let Some(detect) = &self.detect
            && detect.get_ref().iter().any(Condition::reads_secret)
        {
            return Err((detect.span(), t!("file-detect-secret")));
        }
        let mut tests = SecretTests::default();
        for (table, scheme) in self.scheme_tables().zip(schemes) {
            at(table, tests.add_scheme(scheme))?;
        }
        if let Some(table) = &self.encrypted {
            at(table, table.get_ref().check())?;
        }
        let encrypted = self.encrypted.as_ref().map(Spanned::get_ref);
        for table in self.handshake.iter().chain(&self.reply) {
            at(table, guard::check_handshake(table.get_ref(), schemes, encrypted))?;
            at(table, tests.add(table.get_ref().when.secret_tests()))?;
        }
        Ok(())
    }

    fn scheme_from(&self, spec: &Spanned<SchemeSpec>) -> Result<Scheme, Mistake> {
        let whole = spec.get_ref().or(self.scheme.get_ref());
        let inherited = SchemeSpec { when: None, ..whole.clone() };
        let companions = self.companion.iter();
        let companions =
            companions.map(|table| at(table, table.get_ref().or(&inherited).complete()));
        let scheme = at(spec, whole.resolve())?;
        Ok(Scheme { companions: companions.try_collect()?, ..scheme })
    }
}

fn at<T, U>(table: &Spanned<T>, result: Result<U>) -> Result<U, Mistake> {
    result.map_err(|cause| (table.span(), cause.to_string()))
}

/// For a file with no `detect`.
fn default_detect(scheme: &Scheme) -> Condition {
    match &scheme.each {
        Some(items) => Condition::present([items.clone()]),
        None => {
            Condition::present(scheme.signature.iter().take(1).chain(scheme.time_place()).cloned())
        }
    }
}

fn params_in_use(provider: &Provider) -> Vec<String> {
    let replies = || provider.handshakes.iter().chain(&provider.replies);
    let ciphers =
        provider.encrypted.iter().flat_map(|rule| [&rule.key].into_iter().chain(&rule.iv));
    let templates = provider.schemes().flat_map(Scheme::templates).chain(ciphers);
    let templates = templates.chain(replies().flat_map(Handshake::all_templates));
    let tokens = replies().filter_map(|reply| Some(&reply.token.as_ref()?.1));
    let frames = provider.encrypted.iter().filter_map(|rule| rule.frame.as_ref());
    let names = templates.flat_map(Template::params).map(str::to_owned);
    names.chain(tokens.chain(frames).cloned()).collect()
}
