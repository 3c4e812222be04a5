//! Reading one word of a filter.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use itertools::Itertools;
use jiff::Timestamp;
use lazy_regex::{regex_is_match, regex_replace_all};
use strum::{Display, EnumString, VariantArray};
use wildmatch::WildMatch;

use super::parse::MAX_BYTES;
use super::words::{split_operator, unquote};
use super::{Comparison, Is, Phrase, Test, ValueTest};
use crate::model::{Decimal, Field};
use crate::t;

/// The words that may stand before a colon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub(crate) enum Keyword {
    Is,
    Order,
    Amount,
    Currency,
    Type,
    Provider,
    Endpoint,
    Id,
    Object,
    Path,
    Status,
    Since,
    Until,
    Header,
    Query,
}

pub(super) struct Mistake {
    pub message: String,
    /// The word as it was probably meant.
    pub meant: Option<String>,
}

impl From<String> for Mistake {
    fn from(message: String) -> Self {
        Self { message, meant: None }
    }
}

/// `word` is as it was written, with its quotes.
pub(super) fn read_test(word: &str, now: Timestamp) -> Result<Test, Mistake> {
    if word.starts_with('"') {
        return phrase(word);
    }
    if let Some((key, value)) = word.split_once(':')
        && key.chars().all(char::is_alphabetic)
    {
        let key = key.to_lowercase();
        if let Ok(key) = key.parse() {
            return keyed(key, value, now);
        }
        let is_near =
            |known: &String| known.len() > 3 && strsim::damerau_levenshtein(known, &key) == 1;
        if let Some(meant) = Keyword::VARIANTS.iter().map(Keyword::to_string).find(is_near) {
            let message = t!("filter-near-key", key = key, meant = &meant);
            return Err(Mistake { message, meant: Some(format!("{meant}:{value}")) });
        }
    }
    let Some((name, operator, value)) = split_operator(word).filter(names_field) else {
        return phrase(word);
    };
    if name.eq_ignore_ascii_case("amount") && !operator.starts_with('=') {
        return comparison(name, operator, value).map(Test::Amount);
    }
    let path = body_field(name).map_err(|cause| Mistake {
        message: cause.to_string(),
        meant: mended_path(name).map(|path| format!("{path}{operator}{value}")),
    })?;
    Ok(Test::Field(path, value_test(name, operator, value)?))
}

/// Base64 ends in `=`, a URL has one in its query, and markup has `<` and `>`: none names a field.
fn names_field(&(name, operator, value): &(&str, &str, &str)) -> bool {
    if has_url_sign(name) {
        return false;
    }
    if operator.starts_with('=') {
        return !value.trim_matches('=').is_empty();
    }
    let is_path = name.eq_ignore_ascii_case("amount") || name.contains(['.', '[']);
    !name.is_empty()
        && !name.ends_with('-')
        && !value.contains(['<', '>'])
        && (is_path || Decimal::parse(&unquote(value)).is_some())
}

/// The quotes of `meta["a.b"]` belong to the path.
fn body_field(name: &str) -> anyhow::Result<Field> {
    let path = if name.contains("[\"") { name.parse() } else { unquote(name).parse() };
    path.map(Field::Body)
}

/// The field that a word names before its operator.
pub(crate) fn named_field(name: &str) -> anyhow::Result<Field> {
    match unquote(name).parse() {
        Ok(field @ (Field::Header(_) | Field::Query(_))) => Ok(field),
        _ if has_url_sign(name) => anyhow::bail!(t!("path-unreadable", path = name)),
        _ => body_field(name),
    }
}

fn has_url_sign(name: &str) -> bool {
    regex_replace_all!(r#"\[".*?"\]"#, name, "").contains(['/', ':', '?'])
}

/// The path that is left without empty steps and the `$.` or `[]` of other tools' paths.
pub(crate) fn mended_path(text: &str) -> Option<Field> {
    let text = text.replace("[]", "[0]").replace("[*]", "[0]").replace('\'', "\"");
    text.trim_start_matches("$.").split('.').filter(|step| !step.is_empty()).join(".").parse().ok()
}

fn value_test(name: &str, operator: &str, value: &str) -> Result<ValueTest, Mistake> {
    Ok(match operator {
        "=" => ValueTest::Like(WildMatch::new(&unquote(value))),
        "==" => ValueTest::Exactly(unquote(value)),
        _ => ValueTest::Compares(comparison(name, operator, value)?),
    })
}

fn comparison(name: &str, operator: &str, value: &str) -> Result<Comparison, Mistake> {
    let value = unquote(value);
    let Some(bound) = Decimal::parse(&value) else {
        // Before three digits, a comma may as well stand for thousands.
        let has_decimal_comma = regex_is_match!(r"^-?[0-9]+,[0-9]{1,2}$", &value);
        return Err(Mistake {
            meant: has_decimal_comma
                .then(|| format!("{name}{operator}{}", value.replace(',', "."))),
            message: t!("filter-bad-number", term = format!("{name}{operator}")),
        });
    };
    let allowed = match operator {
        "<" => Ordering::Less..=Ordering::Less,
        "<=" => Ordering::Less..=Ordering::Equal,
        ">" => Ordering::Greater..=Ordering::Greater,
        ">=" => Ordering::Equal..=Ordering::Greater,
        _ => Ordering::Equal..=Ordering::Equal,
    };
    Ok(Comparison { bound, allowed })
}

fn phrase(word: &str) -> Result<Test, Mistake> {
    let too_long = |_| t!("filter-too-long", limit = MAX_BYTES).into();
    Phrase::new(&unquote(word)).map(Test::Text).map_err(too_long)
}

fn keyed(key: Keyword, written: &str, now: Timestamp) -> Result<Test, Mistake> {
    let value = unquote(written);
    let operation = split_operator(written);
    if value.is_empty() {
        return Err(t!("filter-no-value", key = key.to_string()).into());
    }
    let time = || moment(&value, now).ok_or_else(|| t!("filter-bad-time", value = &value));
    let in_head = |field: fn(String) -> Field| match operation {
        Some((name, operator, value)) => {
            let test = value_test(&format!("{key}:{name}"), operator, value)?;
            Ok::<_, Mistake>(Test::Field(field(unquote(name)), test))
        }
        None => Ok(Test::Field(field(value.clone()), ValueTest::Like(WildMatch::new("*")))),
    };
    Ok(match key {
        Keyword::Is => Test::Is(value.parse().map_err(|_| unknown_is(&value))?),
        Keyword::Provider => Test::Provider(value),
        Keyword::Endpoint => Test::Endpoint(value),
        Keyword::Type => Test::Type(value),
        Keyword::Id => Test::Id(value),
        Keyword::Object => Test::Object(value),
        Keyword::Order => Test::Order(value),
        Keyword::Currency => Test::Currency(value.to_uppercase()),
        Keyword::Amount => Test::Amount(match operation {
            Some(("", operator, value)) => comparison("amount:", operator, value)?,
            _ => comparison("amount", ":", written)?,
        }),
        Keyword::Path => Test::Path(value),
        Keyword::Status => {
            Test::Status(statuses(&value).ok_or_else(|| t!("filter-bad-status", value = &value))?)
        }
        Keyword::Since => Test::Since(time()?),
        Keyword::Until => Test::Until(time()?),
        Keyword::Header => in_head(Field::Header)?,
        Keyword::Query => in_head(Field::Query)?,
    })
}

fn unknown_is(value: &str) -> Mistake {
    let distance = |is: &&Is| strsim::damerau_levenshtein(&is.to_string(), &value.to_lowercase());
    let nearest = Is::VARIANTS.iter().min_by_key(distance).filter(|is| distance(is) <= 2);
    Mistake {
        message: t!("filter-bad-is", value = value, known = Is::VARIANTS.iter().join(", ")),
        meant: nearest.map(|is| format!("is:{is}")),
    }
}

/// `500`, or `5xx`.
fn statuses(text: &str) -> Option<RangeInclusive<u16>> {
    let bound = |digit| {
        text.replace(['x', 'X'], digit).parse().ok().filter(|status| (100..1_000).contains(status))
    };
    Some(bound("0")?..=bound("9")?)
}

/// A length of time ago, Unix seconds, RFC 3339, or a local date with or without a time.
fn moment(text: &str, now: Timestamp) -> Option<Timestamp> {
    // A short bare number is more likely a forgotten unit than a moment in 1970.
    if let Ok(seconds) = text.parse() {
        return if text.len() < 9 { None } else { Timestamp::from_second(seconds).ok() };
    }
    // `10:30:00` is more likely a time of day than a length.
    if !text.contains(':')
        && let Ok(ago) = crate::model::parse_duration(text)
    {
        return now.checked_sub(ago).ok();
    }
    let local = || jiff::tz::TimeZone::system().to_timestamp(text.parse().ok()?).ok();
    text.parse().ok().or_else(local)
}
