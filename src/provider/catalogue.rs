//! Every provider, and which of them sent a request.

use std::sync::Arc;

use include_dir::{Dir, include_dir};
use itertools::Itertools;

use super::detect::Detector;
use super::{Place, Problem, Provider, Samples};
use crate::model::Request;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/providers");

#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    providers: Vec<Provider>,
    problems: Vec<Problem>,
    detector: Detector,
}

impl Catalogue {
    /// The built-in providers and the user's, each given as a file's name and text.
    /// A user's file replaces the built-in one of its name; one with a mistake is left out.
    pub fn load(user_files: impl IntoIterator<Item = (String, String)>) -> Self {
        let built_in = BUILT_IN.files().map(|file| {
            let text = file.contents_utf8().unwrap_or_default();
            let read = Provider::read(&file.path().to_string_lossy(), text);
            read.map(|provider| Provider { is_built_in: true, samples: Arc::default(), ..provider })
        });
        let user = user_files.into_iter().map(|(name, text)| Provider::read(&name, &text));
        let (providers, problems) = built_in.chain(user).partition_result();
        Self::new(providers, problems)
    }

    /// The catalogue as it would be with this provider saved.
    pub fn with(&self, provider: Provider) -> Self {
        let providers = self.detector.providers().cloned().chain([provider]);
        Self::new(providers.collect(), self.problems.clone())
    }

    /// Of two providers with one id, the later counts.
    fn new(all: Vec<Provider>, problems: Vec<Problem>) -> Self {
        let providers = all.iter().rev().unique_by(|provider| &provider.id).cloned();
        let providers = providers
            .sorted_by_cached_key(|provider| (provider.name.to_lowercase(), provider.id.clone()))
            .collect_vec();
        let built_in = all.into_iter().filter(|provider| provider.is_built_in).collect();
        let user = providers.iter().filter(|provider| !provider.is_built_in).cloned().collect();
        Self { providers, problems, detector: Detector::new(built_in, user) }
    }

    /// The file of a built-in provider with its samples, to start one's own from.
    pub fn built_in_file(id: &str) -> Option<String> {
        let scheme = BUILT_IN.get_file(format!("{id}.toml"))?.contents_utf8()?;
        Some([scheme, Samples::built_in_text(id)].join("\n"))
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    pub fn get(&self, id: &str) -> Option<&Provider> {
        self.providers.iter().find(|provider| provider.id.eq_ignore_ascii_case(id))
    }

    /// In the order of their names.
    pub fn all(&self) -> &[Provider] {
        &self.providers
    }

    /// Those with every word of `query` in their name, their id or their signature's header.
    /// Names that start with it come first.
    pub(crate) fn search(&self, query: &str) -> Vec<&Provider> {
        let query = query.trim().to_lowercase();
        let found = self.providers.iter().filter(|provider| {
            let places = provider.schemes().flat_map(|scheme| &scheme.signature).map(Place::name);
            let text = [provider.name.clone(), provider.id.clone()].into_iter().chain(places);
            let text = Vec::from_iter(text).join(" ").to_lowercase();
            query.split_whitespace().all(|word| text.contains(word))
        });
        let mut found = Vec::from_iter(found);
        found.sort_by_key(|provider| !provider.name.to_lowercase().starts_with(&query));
        found
    }

    /// The provider that the request itself points to. `None` where two fit equally well.
    pub fn detect(&self, request: &Request) -> Option<&Provider> {
        self.detector.detect(request)
    }
}
