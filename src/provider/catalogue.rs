//! Every provider, and which of them sent a request.

use foldhash::HashMap;
use include_dir::{Dir, include_dir};
use itertools::Itertools;

use super::{Condition, Fields, Given, Place, Problem, Provider};
use crate::body::FieldPath;
use crate::model::Request;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/providers");

#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    providers: Vec<Provider>,
    problems: Vec<Problem>,
    /// Positions in `providers`, by the [`name_key`] of a header that one of their rules needs.
    /// `None` has those with a rule that needs no header.
    by_header: HashMap<Option<u32>, Vec<usize>>,
    /// The JSON fields that detection asks for.
    json_paths: Vec<FieldPath>,
}

impl Catalogue {
    /// The built-in providers and the user's, each given as a file's name and text.
    /// A user's file replaces the built-in one of its name; one with a mistake is left out.
    pub fn load(user_files: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut catalogue = Self::default();
        for file in BUILT_IN.files() {
            let text = file.contents_utf8().unwrap_or_default();
            let read = Provider::read(&file.path().to_string_lossy(), text);
            catalogue.add(read.map(|provider| Provider { is_built_in: true, ..provider }));
        }
        for (name, text) in user_files {
            catalogue.add(Provider::read(&name, &text));
        }
        catalogue.providers.sort_by_cached_key(|provider| provider.name.to_lowercase());
        for (position, provider) in catalogue.providers.iter().enumerate() {
            for rule in provider.detect.iter() {
                catalogue
                    .by_header
                    .entry(rule.needed_header().map(name_key))
                    .or_default()
                    .push(position);
            }
        }
        let rules = catalogue.providers.iter().flat_map(|provider| provider.detect.iter());
        catalogue.json_paths = Place::json_paths(rules.flat_map(Condition::places));
        catalogue
    }

    /// The file of a built-in provider, to start one's own from.
    pub fn built_in_file(id: &str) -> Option<&'static str> {
        BUILT_IN.get_file(format!("{id}.toml"))?.contents_utf8()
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
    pub fn search(&self, query: &str) -> Vec<&Provider> {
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
        let fields = Fields::expecting(request, &self.json_paths);
        let keys = request.headers().map(|header| Some(name_key(header.name))).chain([None]);
        let mut candidates =
            keys.filter_map(|key| self.by_header.get(&key)).flatten().copied().collect_vec();
        candidates.sort_unstable();
        candidates.dedup();
        // The body is searched only when no header gives the sender away.
        let in_head = self.best_fits(&candidates, &fields, false);
        let best =
            if in_head.is_empty() { self.best_fits(&candidates, &fields, true) } else { in_head };
        best.into_iter().exactly_one().ok()
    }

    fn best_fits(&self, candidates: &[usize], fields: &Fields, in_body: bool) -> Vec<&Provider> {
        let holds = |rule: &&Condition| {
            rule.starts_in_body() == in_body && rule.holds(fields, Given::default())
        };
        let fits = |provider: &&Provider| provider.detect.iter().any(|rule| holds(&rule));
        let fitting =
            candidates.iter().map(|&position| &self.providers[position]).filter(fits).collect_vec();
        // Ranking tries every rule, and some of those read the body.
        if fitting.len() < 2 {
            return fitting;
        }
        fitting.into_iter().max_set_by_key(|provider| {
            let weight = provider.detect.iter().filter(holds).map(Condition::weight).max();
            (weight, !provider.is_built_in)
        })
    }

    fn add(&mut self, read: Result<Provider, Problem>) {
        match read {
            Ok(provider) => {
                self.providers.retain(|other| other.id != provider.id);
                self.providers.push(provider);
            }
            Err(problem) => self.problems.push(problem),
        }
    }
}

/// The same for a header name in any case. Names that share one only cost a needless try.
fn name_key(name: &str) -> u32 {
    name.bytes().fold(0, |key, byte| key.rotate_left(5) ^ u32::from(byte.to_ascii_lowercase()))
}
