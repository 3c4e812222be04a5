//! The mistakes that people make with each part of a signature, as values to try.

pub mod body;
pub mod charset;
mod fields;
mod form;
mod json;
pub mod key;
mod objects;
mod restore;
mod rule;
pub mod text;
pub mod time;
pub mod url;

use super::Code;
use crate::body::print::Style;
use crate::t;

/// How seldom a mistake is made. The rarities of mistakes made together add up.
pub type Rarity = u8;
pub const COMMON: Rarity = 1;
pub const RARE: Rarity = 2;
/// One of a long run of values, such as each second of the last minutes.
pub const REMOTE: Rarity = 3;

/// A clause that follows "the signature matches when". Few are ever read, so they are put into
/// words late.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum How {
    Said(&'static str),
    /// A message with its `$value`.
    With(&'static str, String),
    Printed(Style),
    /// Another way of hashing, which only the matching digest can name.
    Hashed,
}

impl How {
    pub fn words(&self) -> String {
        match self {
            Self::Said(id) => t!(id),
            Self::With(id, value) => t!(id, value = value),
            Self::Printed(style) => json::describe(style),
            Self::Hashed => String::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    pub code: Code,
    pub how: How,
    /// It would forgive a forger too: other values give the same text, or anyone could have the key.
    pub is_lossy: bool,
}

/// A value, with the mistakes that lead to it.
#[derive(Clone, Debug)]
pub struct Varied<T> {
    pub value: T,
    pub mistakes: Vec<Mistake>,
    pub rarity: Rarity,
}

impl<T> Varied<T> {
    pub fn unchanged(value: T) -> Self {
        Self { value, mistakes: Vec::new(), rarity: 0 }
    }

    pub fn new(value: T, code: Code, how: How, rarity: Rarity) -> Self {
        Self { value, mistakes: vec![Mistake { code, how, is_lossy: false }], rarity }
    }

    pub fn lossy_if(mut self, is_lossy: bool) -> Self {
        self.mistakes.iter_mut().for_each(|mistake| mistake.is_lossy |= is_lossy);
        self
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Varied<U> {
        Varied { value: change(self.value), mistakes: self.mistakes, rarity: self.rarity }
    }

    /// `next`, made from this value, with the mistakes of both.
    pub fn then<U>(&self, next: Varied<U>) -> Varied<U> {
        let mistakes = [&self.mistakes[..], &next.mistakes].concat();
        Varied { value: next.value, mistakes, rarity: self.rarity + next.rarity }
    }

    pub fn has(&self, code: Code) -> bool {
        self.mistakes.iter().any(|mistake| mistake.code == code)
    }

    /// Lower is likelier.
    pub fn rank(&self) -> (Rarity, usize) {
        (self.rarity, self.mistakes.len())
    }
}
