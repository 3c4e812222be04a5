//! Structured values as JSON, YAML and the runtimes' own printers write them.

mod literal;
mod strings;
mod unquoted;
pub mod yaml;

use crate::body::json;
pub use literal::parse;

/// Deeper values, and more of them, are not read.
const MAX_DEPTH: usize = 128;
const MAX_VALUES: usize = 1_000_000;

#[derive(Clone, Debug)]
pub struct Value<'a> {
    pub kind: Kind<'a>,
    /// Empty for YAML.
    pub written: &'a [u8],
    /// The printer left out a part of it.
    pub cut: bool,
}

#[derive(Clone, Debug)]
pub enum Kind<'a> {
    Text(Vec<u8>),
    /// Without quotes: a number, a constant, or text as Java and Go print it.
    Word(Vec<u8>),
    List(Vec<Value<'a>>),
    Map(Vec<(String, Value<'a>)>),
}

impl<'a> Value<'a> {
    fn new(kind: Kind<'a>, written: &'a [u8]) -> Self {
        let cut = match &kind {
            Kind::List(items) => items.iter().any(|item| item.cut),
            Kind::Map(members) => members.iter().any(|(_, value)| value.cut),
            Kind::Text(_) | Kind::Word(_) => false,
        };
        Self { kind, written, cut }
    }

    /// The text of a scalar. That of a null is empty.
    pub fn bytes(&self) -> Option<&[u8]> {
        match &self.kind {
            Kind::Word(word) if is_null(word) => Some(b""),
            Kind::Text(text) | Kind::Word(text) => Some(text),
            Kind::List(_) | Kind::Map(_) => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        str::from_utf8(self.bytes()?).ok().filter(|text| !text.is_empty())
    }

    pub fn items(&self) -> &[Self] {
        if let Kind::List(items) = &self.kind { items } else { &[] }
    }

    pub fn members(&self) -> &[(String, Self)] {
        if let Kind::Map(members) = &self.kind { members } else { &[] }
    }

    pub fn is_empty(&self) -> bool {
        self.bytes().is_none_or(<[u8]>::is_empty)
            && self.items().is_empty()
            && self.members().is_empty()
    }

    /// The member that [`is_named`] so.
    pub fn get(&self, name: &str) -> Option<&Self> {
        self.members().iter().find(|(key, _)| is_named(key, name)).map(|(_, value)| value)
    }

    /// The first of these members, parted by spaces, that is not empty.
    pub fn first(&self, names: &str) -> Option<&Self> {
        names.split(' ').find_map(|name| self.get(name).filter(|value| !value.is_empty()))
    }

    pub fn is_json(&self) -> bool {
        self.bytes().is_none() && json::validate(self.written).is_ok()
    }

    /// Compact, with strings and numbers spelled as they were if it was JSON.
    pub fn to_json(&self) -> Vec<u8> {
        use crate::body::print::{Style, reprint};
        reprint(self.written, &Style::AS_WRITTEN, None).unwrap_or_else(|| self.print().into())
    }

    fn print(&self) -> String {
        use itertools::Itertools;
        match &self.kind {
            Kind::Word(word) if is_null(word) => "null".into(),
            Kind::Word(word) if json::validate(&word.to_ascii_lowercase()).is_ok() => {
                String::from_utf8_lossy(word).to_lowercase()
            }
            Kind::Text(text) | Kind::Word(text) => json::quote(&String::from_utf8_lossy(text)),
            Kind::List(items) => format!("[{}]", items.iter().map(Self::print).join(",")),
            Kind::Map(members) => {
                let member =
                    |(key, value): &(String, Self)| json::quote(key) + ":" + &value.print();
                format!("{{{}}}", members.iter().map(member).join(","))
            }
        }
    }
}

/// Whether `key` is `name` in any spelling: `rawBody`, `raw_body` and `Raw Body` are `rawbody`.
pub fn is_named(key: &str, name: &str) -> bool {
    let letters = key.bytes().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
    letters.map(|byte| byte.to_ascii_lowercase()).eq(name.bytes())
}

/// Whether `key` is one of `names`, which spaces part.
pub fn is_among(key: &str, names: &str) -> bool {
    names.split(' ').any(|name| is_named(key, name))
}

fn is_null(word: &[u8]) -> bool {
    matches!(word, b"null" | b"NULL" | b"None" | b"nil" | b"<nil>" | b"undefined")
}
