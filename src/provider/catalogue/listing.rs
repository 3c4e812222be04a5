//! A provider's names, to list and search it by.

use itertools::Itertools;

use super::Card;
use crate::provider::{Place, Provider};

/// A provider as a list shows it. Making one parses no file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    pub id: String,
    pub name: String,
    pub short_name: String,
    pub aliases: Vec<String>,
    signatures: Vec<Place>,
    pub sample_types: Vec<String>,
    /// Built in since the first release. Where a name could mean another provider too, it yields.
    pub is_newcomer: bool,
    /// The name, the id, then the aliases, [`folded`].
    names: Vec<String>,
    signature_names: Vec<String>,
}

/// How well a provider fits a search, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Whole,
    Start,
    Name,
    Signature,
}

impl Listing {
    pub(super) fn of_card(card: &Card) -> Self {
        let owned = |texts: &[&str]| texts.iter().map(|text| (*text).to_owned()).collect();
        let signatures = card.signatures.iter().filter_map(|place| place.parse().ok()).collect();
        let names = [card.id, card.name, card.short_name];
        let listing = Self::new(names, owned(card.aliases), signatures, owned(card.sample_types));
        Self { is_newcomer: !card.is_established(), ..listing }
    }

    pub(super) fn of_own(provider: &Provider) -> Self {
        let schemes = provider.schemes().chain(&provider.scheme.companions);
        Self::new(
            [&provider.id, &provider.name, provider.short_name()],
            provider.aliases.to_vec(),
            schemes.flat_map(|scheme| scheme.signature.clone()).collect(),
            provider.sample_types().map(str::to_owned).collect(),
        )
    }

    fn new(
        [id, name, short_name]: [&str; 3],
        aliases: Vec<String>,
        signatures: Vec<Place>,
        sample_types: Vec<String>,
    ) -> Self {
        let names = [name, id].into_iter().chain(aliases.iter().map(String::as_str));
        Self {
            id: id.to_owned(),
            name: name.to_owned(),
            short_name: short_name.to_owned(),
            names: names.map(folded).collect(),
            signature_names: signatures.iter().map(|place| folded(&place.name())).collect(),
            aliases,
            signatures,
            sample_types,
            is_newcomer: false,
        }
    }

    /// Whether this header may hold its signature.
    pub fn signs_in_header(&self, name: &str) -> bool {
        self.signatures.iter().any(|place| place.outermost().is_header(name))
    }

    /// Its name, with the alias by which `query` finds it: `Gitea (Forgejo)`.
    pub fn label(&self, query: &str) -> String {
        let query = folded(query);
        let found = self.names.iter().position(|name| name.contains(&query));
        match found.and_then(|at| self.aliases.get(at.checked_sub(2)?)) {
            Some(alias) => format!("{} ({alias})", self.name),
            None => self.name.clone(),
        }
    }

    /// `words` are [`folded`], and each must be found.
    pub(super) fn fit(&self, words: &[String]) -> Option<Fit> {
        let whole = words.concat();
        let is_in = |texts: &[String], word: &String| texts.iter().any(|text| text.contains(word));
        let is_named = |word: &String| is_in(&self.names, word);
        if self.names.contains(&whole) && !whole.is_empty() {
            Some(Fit::Whole)
        } else if self.names.iter().any(|name| name.starts_with(&whole)) {
            Some(Fit::Start)
        } else if words.iter().all(is_named) {
            Some(Fit::Name)
        } else {
            let is_found = |word| is_named(word) || is_in(&self.signature_names, word);
            words.iter().all(is_found).then_some(Fit::Signature)
        }
    }

    /// From 0 to 1: how close its nearest name is to a [`folded`] text.
    pub(super) fn likeness(&self, text: &str) -> f64 {
        self.names.iter().map(|name| strsim::jaro_winkler(name, text)).fold(0.0, f64::max)
    }
}

pub(super) fn words(query: &str) -> Vec<String> {
    query.split_whitespace().map(folded).collect_vec()
}

/// Letters and digits alone, in lower case, with `ё` as the `е` that Russians often type for it.
fn folded(text: &str) -> String {
    let letters = text.chars().filter(|letter| letter.is_alphanumeric());
    String::from_iter(letters.flat_map(char::to_lowercase)).replace('ё', "е")
}
