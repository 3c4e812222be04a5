//! Every provider, and which of them sent a request. A built-in file is parsed at its first use.

mod card;
mod listing;

use std::sync::OnceLock;

use itertools::Itertools;

pub(super) use self::card::{CARDS, Card};
use self::listing::{Fit, Listing};
use super::detect::{Detection, Index};
use super::{Problem, Provider, Samples};
use crate::model::Request;

const MOST_SUGGESTED: usize = 3;
/// A name with a letter or two mistyped is at least this like the right one.
const TYPO_LIKENESS: f64 = 0.85;

#[derive(Clone, Debug)]
pub struct Catalogue {
    /// One for each of [`CARDS`], also where a user's file replaces it.
    built_in: Vec<OnceLock<Option<Box<Provider>>>>,
    own: Vec<Provider>,
    problems: Vec<Problem>,
    index: OnceLock<Index>,
    listings: OnceLock<Vec<Listing>>,
    all: OnceLock<Vec<Provider>>,
}

impl Catalogue {
    /// The built-in providers and the user's, each given as a file's name and text.
    /// A user's file replaces the built-in one of its name; one with a mistake is left out.
    pub fn load(user_files: impl IntoIterator<Item = (String, String)>) -> Self {
        let read = user_files.into_iter().map(|(name, text)| Provider::read(&name, &text));
        let (own, problems) = read.partition_result();
        Self::new(own, problems)
    }

    /// The catalogue as it would be with this provider saved.
    pub fn with(&self, provider: Provider) -> Self {
        Self::new(self.own.iter().cloned().chain([provider]).collect(), self.problems.clone())
    }

    /// Of two providers with one id, the later counts.
    fn new(own: Vec<Provider>, problems: Vec<Problem>) -> Self {
        let own = own.into_iter().rev().unique_by(|provider| provider.id.clone());
        Self {
            built_in: vec![OnceLock::new(); CARDS.len()],
            own: own.sorted_by(|one, other| one.id.cmp(&other.id)).collect(),
            problems,
            index: OnceLock::new(),
            listings: OnceLock::new(),
            all: OnceLock::new(),
        }
    }

    /// The file of a built-in provider with its samples, to start one's own from.
    pub fn built_in_file(id: &str) -> Option<String> {
        let card = &CARDS[Card::position(id)?];
        Some([card.text, Samples::built_in_text(card.id)].join("\n"))
    }

    /// Those of the user's files.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    pub fn get(&self, id: &str) -> Option<&Provider> {
        self.own_with_id(id).or_else(|| self.built_in(Card::position(id)?))
    }

    /// The providers of the user's files.
    pub(crate) fn own(&self) -> &[Provider] {
        &self.own
    }

    pub(super) fn own_with_id(&self, id: &str) -> Option<&Provider> {
        self.own.iter().find(|provider| provider.id.eq_ignore_ascii_case(id))
    }

    /// The provider of one of [`CARDS`].
    pub(super) fn built_in(&self, position: usize) -> Option<&Provider> {
        self.built_in[position].get_or_init(|| CARDS[position].read().map(Box::new)).as_deref()
    }

    /// How many built-in files it has parsed so far.
    pub fn files_parsed(&self) -> usize {
        self.built_in.iter().filter_map(OnceLock::get).count()
    }

    /// In the order of their names.
    pub fn listings(&self) -> &[Listing] {
        self.listings.get_or_init(|| {
            let kept = CARDS.iter().filter(|card| self.own_with_id(card.id).is_none());
            let all = kept.map(Listing::of_card).chain(self.own.iter().map(Listing::of_own));
            all.sorted_by_cached_key(|one| (one.name.to_lowercase(), one.id.clone())).collect()
        })
    }

    /// The providers whose listing is `wanted`, each parsed when it is reached.
    pub fn those(&self, wanted: impl Fn(&Listing) -> bool) -> impl Iterator<Item = &Provider> {
        self.listings().iter().filter(move |one| wanted(one)).filter_map(|one| self.get(&one.id))
    }

    /// In the order of their names. This parses every file: [`Self::listings`] often does instead.
    pub fn all(&self) -> &[Provider] {
        self.all.get_or_init(|| self.those(|_| true).cloned().collect())
    }

    /// Those with every word of `query` in their name, id, aliases or signature's header, best first.
    pub fn search(&self, query: &str) -> Vec<&Listing> {
        self.fitting(&listing::words(query)).map(|(_, one)| one).collect()
    }

    /// The ids that someone who wrote `unknown` may have meant.
    pub fn suggest(&self, unknown: &str) -> Vec<&str> {
        let words = listing::words(unknown);
        let text = words.concat();
        let named = self.fitting(&words).filter(|(fit, _)| *fit != Fit::Signature);
        let mut near =
            named.min_set_by_key(|(fit, _)| *fit).into_iter().map(|(_, one)| one).collect_vec();
        if near.is_empty() {
            near.extend(self.listings().iter().filter(|one| one.likeness(&text) > TYPO_LIKENESS));
            near.sort_by(|one, other| other.likeness(&text).total_cmp(&one.likeness(&text)));
        }
        let count = if text.is_empty() { 0 } else { MOST_SUGGESTED };
        near.into_iter().take(count).map(|one| one.id.as_str()).collect()
    }

    fn fitting(&self, words: &[String]) -> std::vec::IntoIter<(Fit, &Listing)> {
        let found = self.listings().iter().filter_map(|one| Some((one.fit(words)?, one)));
        found.sorted_by_key(|(fit, _)| *fit)
    }

    /// The provider that the request itself points to. `None` where several fit equally well and
    /// do not share a scheme.
    pub fn detect(&self, request: &Request) -> Option<&Provider> {
        self.detection(request).provider()
    }

    pub fn detection(&self, request: &Request) -> Detection<'_> {
        Detection::of(request, self, self.index.get_or_init(|| Index::new(&self.own)))
    }
}
