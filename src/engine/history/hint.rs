//! Terms and paths that can be read, but are probably not what was meant.

use strum::VariantArray;
use wildmatch::WildMatch;

use super::Vocabulary;
use crate::model::filter::words::{Kind, split_operator, tokens, unquote};
use crate::model::filter::{FilterError, Keyword, named_field, quote};
use crate::model::{Decimal, Field, RecordField, SortKey};
use crate::t;

/// A message, and what should stand in the word's place.
type Doubt = (String, Option<String>);

impl Vocabulary {
    /// The first word of a filter that looks like a mistake. For a filter that matched nothing,
    /// or that cannot be read: `status:paid` is no status, but may name a field.
    pub fn hint(&self, text: &str) -> Option<FilterError> {
        let tokens = tokens(text);
        let mut words = tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Word);
        words.find_map(|(at, token)| {
            let mut span = token.span.clone();
            let next = tokens.get(at + 1).filter(|_| at > 0 && !token.negated);
            let (message, meant) = match (token.text.to_lowercase().as_str(), next) {
                ("or" | "|" | "||" | "или" | "或", Some(_)) => {
                    (t!("hint-or"), Some("OR".into()))
                }
                ("and" | "&" | "&&", Some(next)) => {
                    span.end = next.whole_span().start;
                    (t!("hint-and"), Some(String::new()))
                }
                ("=" | "==" | "<" | "<=" | ">" | ">=", Some(next)) => {
                    span = tokens[at - 1].span.end..next.whole_span().start;
                    (t!("hint-spaces"), Some(token.text.into()))
                }
                _ => self.doubt(token.text, token.negated)?,
            };
            Some(FilterError::new(message, text, span, meant.as_deref()))
        })
    }

    /// For a column that no recent capture has. Its replacement is a whole path.
    pub fn field_hint(&self, field: &Field) -> Option<FilterError> {
        let name = field.to_string();
        let (message, meant) = self.unknown(field)?;
        let meant = meant.map(|field| field.to_string());
        Some(FilterError::new(message, &name, 0..name.len(), meant.as_deref()))
    }

    /// Like [`Self::field_hint`], but a record's field may have been meant too.
    pub fn sort_hint(&self, key: &SortKey) -> Option<FilterError> {
        let SortKey::Field(field) = key else { return None };
        let mut hint = self.field_hint(field)?;
        let of_record = || {
            let names = RecordField::VARIANTS.iter().map(RecordField::to_string);
            let typed = field.to_string();
            let (_, name) =
                names.filter_map(|name| Some((distance(&name, &typed)?, name))).min()?;
            Some(name)
        };
        let of_body = self.nearest(field).map(|field| SortKey::Field(field).to_string());
        hint.replacement = of_record().or(of_body);
        Some(hint)
    }

    fn doubt(&self, word: &str, negated: bool) -> Option<Doubt> {
        if word.starts_with('"') {
            return None;
        }
        let key = word.split_once(':').and_then(|(key, _)| key.parse().ok());
        match (key, split_operator(word)) {
            (Some(Keyword::Header | Keyword::Query), None) => {
                let (message, meant) = self.unknown(&named_field(word).ok()?)?;
                Some((message, meant.map(|field| field.in_filter())))
            }
            (Some(Keyword::Header | Keyword::Query) | None, Some((name, operator, value)))
                if key.is_some() || !name.ends_with(':') =>
            {
                self.doubt_field(name, operator, value, negated)
            }
            _ => self.doubt_colon(word, key),
        }
    }

    /// `name:value`, where the name is a field's.
    fn doubt_colon(&self, word: &str, key: Option<Keyword>) -> Option<Doubt> {
        let (name, value) = word.split_once(':').filter(|(_, value)| !value.is_empty())?;
        let operator = if value.starts_with(['<', '>', '=']) { "" } else { "=" };
        if let Some(key) = key {
            let known = self.values_of_key(key);
            if key == Keyword::Order
                && let Some(meant) = respelled(known, &unquote(value))
            {
                return Some((t!("hint-value"), Some(format!("{key}:{}", quote(meant)))));
            }
            if key == Keyword::Order
                && let Some(meant) = holding(known, &unquote(value))
            {
                return Some((t!("hint-whole-order"), Some(format!("{key}:{}", quote(meant)))));
            }
            let is_status = value.starts_with(|first: char| first.is_ascii_digit());
            if !known.is_empty() && (key != Keyword::Status || is_status) {
                return None;
            }
        }
        let field = named_field(name).ok()?;
        let meant = if self.has(&field) { Some(field) } else { self.nearest(&field) };
        match (meant, keyword_for(name)) {
            (Some(field), _) => {
                Some((t!("hint-colon"), Some(format!("{}{operator}{value}", field.in_filter()))))
            }
            (None, Some(meant)) if key.is_none() => {
                Some((t!("hint-key", key = meant.to_string()), Some(format!("{meant}:{value}"))))
            }
            (None, _) => None,
        }
    }

    fn doubt_field(&self, name: &str, operator: &str, value: &str, negated: bool) -> Option<Doubt> {
        if value.trim_matches('=').is_empty() {
            return None;
        }
        if let Some(name) = name.strip_suffix('!').filter(|_| !negated) {
            return Some((t!("hint-not-equal"), Some(format!("-{name}={value}"))));
        }
        let field = named_field(name).ok()?;
        let is_equality = operator.starts_with('=');
        if !is_equality && name.eq_ignore_ascii_case("amount") {
            let meant =
                self.nearest(&field).filter(|_| self.values_of_key(Keyword::Amount).is_empty());
            let name = SortKey::Field(meant?).to_string();
            return Some((t!("hint-no-amount"), Some(format!("{name}{operator}{value}"))));
        }
        let Some((message, meant)) = self.unknown(&field) else {
            let meant =
                respelled(self.values_of(&field), &unquote(value)).filter(|_| is_equality)?;
            return Some((t!("hint-value"), Some(field.term(meant))));
        };
        let text = unquote(value);
        let key = keyword_for(name).filter(|_| is_equality);
        let key = key.filter(|key| meant.is_none() || self.values_of_key(*key).contains(&text));
        let keyed = key.map(|key| format!("{key}:{value}"));
        let meant = meant.map(|field| format!("{}{operator}{value}", field.in_filter()));
        Some((message, keyed.or(meant)))
    }

    /// For a field that was not seen: a message, and the field that is most like it.
    fn unknown(&self, field: &Field) -> Option<(String, Option<Field>)> {
        let is_unknown = !self.fields.is_empty() && !self.has(field);
        is_unknown.then(|| (t!("hint-no-field", field = field.to_string()), self.nearest(field)))
    }

    /// By its own name first, since people leave out or misplace what it lies in.
    fn nearest(&self, field: &Field) -> Option<Field> {
        let whole = field.in_filter();
        let scored = self.fields.iter().filter_map(|(name, (known, _))| {
            let apart = distance(known.last_name(), field.last_name())?;
            Some(((apart, strsim::damerau_levenshtein(name, &whole)), known))
        });
        scored.min_by_key(|(score, _)| *score).map(|(_, known)| known.clone())
    }
}

/// How many slips apart two names are, if one could be a slip for the other.
fn distance(known: &str, typed: &str) -> Option<usize> {
    let [known, typed] = [known, typed].map(|name| name.to_lowercase().replace(['_', '-'], ""));
    let slips = strsim::damerau_levenshtein(&known, &typed);
    (slips <= (typed.chars().count() / 4).min(2)).then_some(slips)
}

/// The key for a name such as `order` or the record's `event_type`.
fn keyword_for(name: &str) -> Option<Keyword> {
    name.trim_start_matches("event_")
        .trim_start_matches("reply_")
        .trim_end_matches("_id")
        .parse()
        .ok()
}

/// The known value that differs from `typed` only in letter case, or in how its number is written.
fn respelled<'a>(known: &'a [String], typed: &str) -> Option<&'a String> {
    let number = Decimal::parse(typed);
    let is_alike = |value: &&String| {
        let numbers = number.as_ref().zip(Decimal::parse(value));
        value.to_lowercase() == typed.to_lowercase()
            || numbers.is_some_and(|(typed, known)| typed.compare(&known).is_eq())
    };
    known.iter().find(is_alike).filter(|_| known.iter().all(|value| value != typed))
}

/// The shortest known value that `typed` is a part of, where `*` stands for any text.
fn holding<'a>(known: &'a [String], typed: &str) -> Option<&'a String> {
    let part = typed.trim_start_matches('#').to_lowercase();
    if part.trim_matches('*').is_empty() || known.iter().any(|value| value == typed) {
        return None;
    }
    let pattern = WildMatch::new(&format!("*{part}*"));
    known
        .iter()
        .filter(|value| pattern.matches(&value.to_lowercase()))
        .min_by_key(|value| value.len())
}
