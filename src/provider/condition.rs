//! The tests that pick a provider, a variant or a handshake.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use anyhow::{Result, ensure};
use itertools::Itertools;
use lazy_regex::{bytes_regex_is_match, regex_captures};
use wildmatch::WildMatch;

use super::syntax::{List, as_text};
use super::{Fields, Place, guard};
use crate::model::{Keys, Secret};
use crate::t;

/// Tests joined by `and`, such as `header:X-Signature is hex and not json:meta`.
#[derive(Clone, Debug)]
pub struct Condition(Vec<Test>);

as_text!(Condition);

/// By its text, since a compiled pattern has no hash.
impl PartialEq for Condition {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Eq for Condition {}

impl Hash for Condition {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.to_string().hash(state);
    }
}

#[derive(Clone, Debug)]
struct Test {
    negated: bool,
    subject: Subject,
    expected: Expected,
}

#[derive(Clone, Debug)]
enum Subject {
    Request(Place),
    Method,
    Param(String),
    Secret,
}

#[derive(Clone, Debug)]
enum Expected {
    Present,
    Hex,
    /// A short run of letters, digits and `+/=_-`, which no document can be.
    Token,
    /// In bytes.
    Length(usize),
    Pattern(WildMatch),
    /// A pattern in lower case, for a value without its spaces and in any case.
    Loose(WildMatch),
}

/// What the user gave, for the conditions that ask.
#[derive(Clone, Copy, Debug, Default)]
pub struct Given<'a> {
    pub keys: Option<&'a Keys>,
    pub secret: Option<&'a Secret>,
}

impl Condition {
    /// That every one of `places` is there.
    pub(super) fn present(places: impl IntoIterator<Item = Place>) -> Self {
        let test = |subject| Test { negated: false, subject, expected: Expected::Present };
        Self(places.into_iter().map(Subject::Request).map(test).collect())
    }

    pub(crate) fn holds(&self, fields: &Fields, given: Given) -> bool {
        self.0.iter().all(|test| test.finds(fields, given) != test.negated)
    }

    /// How much it demands of a request. Of two that hold, the greater is the surer.
    pub(super) fn weight(&self) -> usize {
        self.0.iter().filter(|test| !test.negated).count()
    }

    /// Whether it reads the body before anything else can rule it out.
    pub(super) fn starts_in_body(&self) -> bool {
        self.places().next().is_some_and(Place::is_in_body)
    }

    /// The places without which it cannot hold.
    pub(super) fn required_places(&self) -> impl Iterator<Item = &Place> {
        self.0.iter().filter_map(|test| match &test.subject {
            Subject::Request(place) if !test.negated => Some(place),
            _ => None,
        })
    }

    /// A header without which it cannot hold.
    pub(super) fn needed_header(&self) -> Option<&str> {
        self.required_places().find_map(|place| match place {
            Place::Header(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// The patterns that it requires of the request's values, as written.
    pub(super) fn required_patterns(&self) -> impl Iterator<Item = String> {
        self.0.iter().filter(|test| !test.negated).filter_map(|test| test.expected.pattern())
    }

    pub(super) fn reads_secret(&self) -> bool {
        self.0.iter().any(Test::reads_secret)
    }

    pub fn places(&self) -> impl Iterator<Item = &Place> {
        self.0.iter().filter_map(|test| match &test.subject {
            Subject::Request(place) => Some(place),
            _ => None,
        })
    }
}

impl List<Condition> {
    pub(crate) fn any_holds(&self, fields: &Fields, given: Given) -> bool {
        self.iter().any(|condition| condition.holds(fields, given))
    }

    /// Whether none of them holds unless the value at `place` is a token.
    pub(crate) fn requires_token(&self, place: &Place) -> bool {
        let requires = |test: &Test| {
            matches!((&test.subject, &test.expected, test.negated),
                (Subject::Request(own), Expected::Token, false) if own == place)
        };
        !self.is_empty() && self.iter().all(|condition| condition.0.iter().any(requires))
    }

    /// Each test of what a secret or a parameter holds, without its `not`.
    pub(super) fn secret_tests(&self) -> impl Iterator<Item = String> {
        let tests = self.iter().flat_map(|condition| &condition.0);
        tests
            .filter(|test| test.reads_secret() && !matches!(test.expected, Expected::Present))
            .map(|test| Test { negated: false, ..test.clone() }.to_string())
    }
}

impl Test {
    fn reads_secret(&self) -> bool {
        matches!(self.subject, Subject::Secret | Subject::Param(_))
    }

    /// Whether a sender who sees its result could learn a secret piece by piece.
    fn probes_secret(&self) -> bool {
        let Some(pattern) = self.expected.pattern() else { return false };
        // A parameter may be a switch, as in `param:mode = live`.
        let is_switch = matches!(self.subject, Subject::Param(_)) && !pattern.contains(['*', '?']);
        self.reads_secret() && !is_switch && !guard::is_label_pattern(&pattern)
    }

    fn finds(&self, fields: &Fields, given: Given) -> bool {
        let fits = |secret: &Secret| self.expected.fits(secret.expose().as_bytes());
        match &self.subject {
            Subject::Request(place) => {
                fields.find(place).is_some_and(|found| self.expected.fits(&found.bytes))
            }
            Subject::Method => self.expected.fits(fields.request.method().as_bytes()),
            Subject::Param(name) => {
                given.keys.and_then(|keys| keys.params.get(name)).is_some_and(fits)
            }
            Subject::Secret => given.secret.is_some_and(fits),
        }
    }
}

impl Expected {
    fn pattern(&self) -> Option<String> {
        match self {
            Self::Present | Self::Hex | Self::Token | Self::Length(_) => None,
            Self::Pattern(pattern) | Self::Loose(pattern) => Some(pattern.to_string()),
        }
    }

    fn fits(&self, value: &[u8]) -> bool {
        match self {
            Self::Present => true,
            Self::Hex => !value.is_empty() && value.iter().all(u8::is_ascii_hexdigit),
            Self::Token => bytes_regex_is_match!(r"(?-u)^[\w+/=-]{1,128}$", value),
            Self::Length(length) => value.len() == *length,
            Self::Pattern(pattern) => pattern.matches(&String::from_utf8_lossy(value)),
            Self::Loose(pattern) => pattern.matches(&loosely(&String::from_utf8_lossy(value))),
        }
    }
}

fn loosely(text: &str) -> String {
    String::from_iter(text.split_whitespace()).to_lowercase()
}

impl FromStr for Condition {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        text.split(" and ").map(|test| test.trim().parse()).try_collect().map(Self)
    }
}

impl FromStr for Test {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let positive = text.strip_prefix("not ");
        let text = positive.unwrap_or(text);
        let shape = regex_captures!(r"^(.*) is (hex|token|([0-9]{1,6}) long)$", text);
        let (subject, expected) = match (text.split_once(['=', '~']), shape) {
            (Some((subject, pattern)), _) if text[subject.len()..].starts_with('~') => {
                (subject.trim(), Expected::Loose(WildMatch::new(&loosely(pattern))))
            }
            (Some((subject, pattern)), _) => {
                (subject.trim(), Expected::Pattern(WildMatch::new(pattern.trim())))
            }
            (None, Some((_, subject, "hex", _))) => (subject, Expected::Hex),
            (None, Some((_, subject, "token", _))) => (subject, Expected::Token),
            (None, Some((_, subject, _, length))) => (subject, Expected::Length(length.parse()?)),
            (None, None) => (text, Expected::Present),
        };
        let subject = match subject.strip_prefix("param:") {
            Some(name) => Subject::Param(name.to_owned()),
            None if subject == "method" => Subject::Method,
            None if subject == "secret" => Subject::Secret,
            None => Subject::Request(subject.parse()?),
        };
        let test = Self { negated: positive.is_some(), subject, expected };
        ensure!(!test.probes_secret(), t!("file-probes-secret"));
        Ok(test)
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().format(" and ").fmt(out)
    }
}

impl fmt::Display for Test {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(if self.negated { "not " } else { "" })?;
        match &self.subject {
            Subject::Request(place) => place.fmt(out)?,
            Subject::Param(name) => write!(out, "param:{name}")?,
            Subject::Method => out.write_str("method")?,
            Subject::Secret => out.write_str("secret")?,
        }
        match &self.expected {
            Expected::Present => Ok(()),
            Expected::Hex => out.write_str(" is hex"),
            Expected::Token => out.write_str(" is token"),
            Expected::Length(length) => write!(out, " is {length} long"),
            Expected::Pattern(pattern) => write!(out, " = {pattern}"),
            Expected::Loose(pattern) => write!(out, " ~ {pattern}"),
        }
    }
}
