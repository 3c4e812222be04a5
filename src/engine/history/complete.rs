//! What may come next in a filter that is being typed.

use std::ops::Range;

use itertools::Itertools;
use strum::VariantArray;

use super::Vocabulary;
use crate::model::Field;
use crate::model::filter::words::{Kind, split_operator, tokens, unquote};
use crate::model::filter::{Keyword, named_field, quote};
use crate::t;

const MAX_OFFERS: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// The bytes of the filter that it replaces: the word at the cursor, less any `-` or bracket.
    pub span: Range<usize>,
    /// It ends in a space where it finishes the last term.
    pub text: String,
    /// What a key means, or a recent value of a field.
    pub about: Option<String>,
}

/// What is matched with the typed text, the word that it becomes, and a remark.
type Offer = (String, String, Option<String>);

impl Vocabulary {
    /// The best first. `cursor` counts bytes. Cheap enough for a keystroke.
    pub fn complete(&self, text: &str, cursor: usize) -> Vec<Completion> {
        let cursor = text.floor_char_boundary(cursor);
        let at_cursor = tokens(text).into_iter().find(|token| {
            matches!(token.kind, Kind::Word | Kind::OpenQuote | Kind::Or)
                && (token.span.start + 1..=token.span.end).contains(&cursor)
        });
        let span = match at_cursor {
            Some(token) if token.kind == Kind::Or || token.text.starts_with('"') => {
                return Vec::new();
            }
            Some(token) if token.text == "-" => cursor..cursor,
            Some(token) => token.span,
            None if text.is_empty() || text[..cursor].ends_with('(') => cursor..cursor,
            None => return Vec::new(),
        };
        let (typed, offers) = self.offers(&text[span.start..cursor], span.end == text.len());
        let typed = unquote(typed).to_lowercase();
        let ranked = offers.into_iter().filter_map(|(name, word, about)| {
            let rank = rank(&name.to_lowercase(), &typed)?;
            Some((rank, Completion { span: span.clone(), text: word, about }))
        });
        let best = ranked.sorted_by_key(|(rank, _)| *rank).take(MAX_OFFERS);
        best.map(|(_, completion)| completion).collect()
    }

    /// The part of `word` that is being typed, and all that could stand there.
    fn offers<'a>(&self, word: &'a str, is_last: bool) -> (&'a str, Vec<Offer>) {
        let space = if is_last { " " } else { "" };
        let key = word.split_once(':').and_then(|(key, typed)| Some((key.parse().ok()?, typed)));
        let key = key.filter(|(key, _)| !matches!(key, Keyword::Header | Keyword::Query));
        if let Some((key, typed)) = key {
            let offer =
                |value: &String| (value.clone(), format!("{key}:{}{space}", quote(value)), None);
            return (typed, self.values_of_key(key).iter().map(offer).collect());
        }
        if let Some((name, operator, typed)) = split_operator(word) {
            let field = named_field(name).ok().filter(|_| operator.starts_with('='));
            let offers = field.iter().flat_map(|field| {
                let offer = |value: &String| (value.clone(), field.term(value) + space, None);
                self.values_of(field).iter().map(offer)
            });
            return (typed, offers.collect());
        }
        let keys = Keyword::VARIANTS
            .iter()
            .filter(|key| key.to_string().starts_with(&word.to_lowercase()));
        let keys = keys.map(|&key| {
            let word = format!("{key}{}", if key == Keyword::Amount { '>' } else { ':' });
            (word.clone(), word, Some(meaning(key)))
        });
        // Headers are many and alike, so they wait until they are asked for.
        let fields = self.fields.iter().filter(|(_, (field, _))| {
            !word.is_empty() && (word.contains([':', '-']) || matches!(field, Field::Body(_)))
        });
        let fields = fields.map(|(name, (_, values))| {
            (unquote(name), format!("{name}="), values.first().cloned())
        });
        (word, keys.chain(fields).collect())
    }
}

/// Whether `name` starts with what is typed, has a part that does, or only holds it.
fn rank(name: &str, typed: &str) -> Option<u8> {
    let rank = |(at, _)| match name[..at].chars().next_back() {
        None => 0,
        Some('.' | ':') => 1,
        Some(_) => 2,
    };
    name.match_indices(typed).map(rank).min()
}

fn meaning(key: Keyword) -> String {
    match key {
        Keyword::Is => t!("bar-key-is"),
        Keyword::Order => t!("filter-key-order"),
        Keyword::Amount => t!("filter-key-amount"),
        Keyword::Currency => t!("filter-key-currency"),
        Keyword::Provider => t!("bar-key-provider"),
        Keyword::Endpoint => t!("bar-key-endpoint"),
        Keyword::Type => t!("bar-key-type"),
        Keyword::Id => t!("bar-key-id"),
        Keyword::Object => t!("bar-key-object"),
        Keyword::Path => t!("bar-key-path"),
        Keyword::Status => t!("bar-key-status"),
        Keyword::Since => t!("bar-key-since"),
        Keyword::Until => t!("bar-key-until"),
        Keyword::Header => t!("filter-key-header"),
        Keyword::Query => t!("filter-key-query"),
    }
}
