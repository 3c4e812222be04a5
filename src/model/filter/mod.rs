//! The filter language of the list and the command line.

mod parse;
mod term;
pub(crate) mod words;

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use jiff::Timestamp;
use strum::{Display, EnumString, VariantArray};
use wildmatch::WildMatch;

pub use parse::FilterError;
pub(crate) use term::{Keyword, mended_path, named_field};
pub use words::{narrowed, quote};

use super::{
    Decimal, Delivery, DuplicateKind, Field, Marks, SignatureVerdict, State, TimestampVerdict,
};
use crate::body::view::Phrase;

/// Terms that must all hold. The default one matches everything.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub terms: Vec<Term>,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub negated: bool,
    pub test: Test,
}

#[derive(Clone, Debug)]
pub enum Test {
    Is(Is),
    Provider(String),
    Endpoint(String),
    /// `*` stands for any text.
    Type(String),
    /// An event id, or a capture's number.
    Id(String),
    Object(String),
    Order(String),
    Amount(Comparison),
    Currency(String),
    Path(String),
    Status(RangeInclusive<u16>),
    Since(Timestamp),
    Until(Timestamp),
    Field(Field, ValueTest),
    Text(Phrase),
    /// The sides of an `OR`, or all that is in negated brackets.
    Any(Vec<Filter>),
}

#[derive(Clone, Debug)]
pub enum ValueTest {
    Like(WildMatch),
    Exactly(String),
    Compares(Comparison),
}

impl ValueTest {
    pub(crate) fn holds(&self, value: &str) -> bool {
        match self {
            Self::Like(pattern) => pattern.matches(value),
            Self::Exactly(text) => value == text,
            Self::Compares(comparison) => {
                Decimal::parse(value).is_some_and(|number| comparison.holds(&number))
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Comparison {
    bound: Decimal,
    /// How a number may stand to the bound.
    allowed: RangeInclusive<Ordering>,
}

impl Comparison {
    pub(crate) fn holds(&self, number: &Decimal) -> bool {
        self.allowed.contains(&number.compare(&self.bound))
    }
}

/// What may follow `is:`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Is {
    Valid,
    Invalid,
    Missing,
    Unchecked,
    BadSignature,
    Fresh,
    Stale,
    Future,
    Malformed,
    BadTimestamp,
    Duplicate,
    Retry,
    Identical,
    Conflict,
    Reissued,
    Repeat,
    Live,
    IdMismatch,
    OutOfOrder,
    Pinned,
    Sent,
    Forwarding,
    Delivered,
    Failed,
    Missed,
    Held,
    Dismissed,
    Undelivered,
    Doubtful,
    Refused,
    Imported,
}

impl Is {
    pub(crate) fn holds(self, state: State) -> bool {
        let State { signature, timestamp, duplicate, marks, .. } = state;
        let delivery = state.delivery();
        match self {
            Self::Valid => signature == SignatureVerdict::Valid,
            Self::Invalid => signature == SignatureVerdict::Invalid,
            Self::Missing => signature == SignatureVerdict::Missing,
            Self::Unchecked => signature == SignatureVerdict::Unchecked,
            Self::BadSignature => Self::Invalid.holds(state) || Self::Missing.holds(state),
            Self::Fresh => timestamp == TimestampVerdict::Fresh,
            Self::Stale => timestamp == TimestampVerdict::Stale,
            Self::Future => timestamp == TimestampVerdict::Future,
            Self::Malformed => timestamp == TimestampVerdict::Malformed,
            Self::BadTimestamp => timestamp.is_bad(),
            Self::Duplicate => duplicate.is_some(),
            Self::Retry => duplicate == Some(DuplicateKind::Retry),
            Self::Identical => duplicate == Some(DuplicateKind::Identical),
            Self::Conflict => duplicate == Some(DuplicateKind::Conflict),
            Self::Reissued => marks.contains(Marks::REISSUED),
            Self::Repeat => Self::Duplicate.holds(state) || Self::Reissued.holds(state),
            Self::Live => marks.contains(Marks::LIVE),
            Self::IdMismatch => marks.contains(Marks::ID_MISMATCH),
            Self::OutOfOrder => marks.contains(Marks::OUT_OF_ORDER),
            Self::Pinned => marks.contains(Marks::PINNED),
            Self::Sent => marks.contains(Marks::SENT),
            Self::Forwarding => delivery == Some(Delivery::Forwarding),
            Self::Delivered => delivery == Some(Delivery::Delivered),
            Self::Failed => delivery == Some(Delivery::Failed),
            Self::Missed => delivery == Some(Delivery::Missed),
            Self::Held => delivery == Some(Delivery::Held),
            Self::Dismissed => delivery == Some(Delivery::Dismissed),
            Self::Undelivered => state.is_owed(),
            Self::Doubtful => state.is_doubtful(),
            Self::Refused => marks.intersects(Marks::INCOMPLETE | Marks::BLOCKED),
            Self::Imported => marks.contains(Marks::IMPORTED),
        }
    }
}

impl Filter {
    /// This filter with one more term.
    pub(crate) fn and(mut self, test: Test) -> Self {
        self.terms.push(Term { negated: false, test });
        self
    }

    /// This filter, less what is in this state.
    pub(crate) fn and_not(mut self, is: Is) -> Self {
        self.terms.push(Term { negated: true, test: Test::Is(is) });
        self
    }

    /// Whether it asks for this state outside any negation, also on one side of an `OR`.
    pub fn asks_for(&self, wanted: Is) -> bool {
        self.terms.iter().filter(|term| !term.negated).any(|term| match &term.test {
            Test::Any(sides) => sides.iter().any(|side| side.asks_for(wanted)),
            test => matches!(test, Test::Is(is) if *is == wanted),
        })
    }

    /// False only if no capture in this state can match.
    pub(crate) fn allows(&self, state: State) -> bool {
        self.may_be(true, state)
    }

    /// Whether a capture's state alone decides it, so that [`Self::allows`] is the whole answer.
    pub(crate) fn is_about_state(&self) -> bool {
        self.terms.iter().all(Term::is_about_state)
    }

    /// Whether it can come out so for a capture in this state.
    fn may_be(&self, outcome: bool, state: State) -> bool {
        let mut each = self.terms.iter().map(|term| term.may_be(outcome, state));
        if outcome { each.all(|may| may) } else { each.any(|may| may) }
    }
}

impl Term {
    pub(crate) fn is_about_state(&self) -> bool {
        match &self.test {
            Test::Any(sides) => sides.iter().all(Filter::is_about_state),
            test => matches!(test, Test::Is(_)),
        }
    }

    fn may_be(&self, outcome: bool, state: State) -> bool {
        let outcome = outcome != self.negated;
        match &self.test {
            Test::Is(is) => is.holds(state) == outcome,
            Test::Any(sides) if outcome => sides.iter().any(|side| side.may_be(true, state)),
            Test::Any(sides) => sides.iter().all(|side| side.may_be(false, state)),
            _ => true,
        }
    }
}

impl From<Is> for Filter {
    fn from(is: Is) -> Self {
        Self::default().and(Test::Is(is))
    }
}
