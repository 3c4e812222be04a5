use std::borrow::Cow;

use hashbrown::hash_map::{Entry, HashMap};
use serde::de::{Deserializer, Visitor};

use crate::body::json::{self, Kind, Token, Tokens};

/// PHP's own limit, which also keeps the recursion here far from the end of the stack.
pub const MAX_DEPTH: usize = 512;

/// A parsed body that still knows how each string and number was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value<'a> {
    /// `true`, `false` or `null`.
    Literal(&'a str),
    Number(Cow<'a, str>),
    Text(Text<'a>),
    Array(Vec<Value<'a>>),
    /// A repeated key keeps its first place and its last value, as in all four runtimes.
    Object(Vec<(Text<'a>, Value<'a>)>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text<'a> {
    /// With its quotes.
    pub(super) written: &'a str,
    /// UTF-8, in which half of a surrogate pair takes three bytes like its neighbours.
    pub(super) decoded: Cow<'a, [u8]>,
}

impl<'a> Value<'a> {
    /// `None` if `body` is not JSON, or nests deeper than [`MAX_DEPTH`].
    pub fn parse(body: &'a [u8]) -> Option<Self> {
        json::validate(body).ok()?;
        let mut parser = Parser { body: str::from_utf8(body).ok()?, tokens: Tokens::new(body) };
        let first = parser.next()?;
        parser.value(first, 0)
    }
}

/// Reads JSON that is known to be well formed, so commas and colons say nothing.
struct Parser<'a> {
    body: &'a str,
    tokens: Tokens<'a>,
}

impl<'a> Parser<'a> {
    /// `None` at the end of a container.
    fn next(&mut self) -> Option<Token> {
        let token = self.tokens.find(|token| !matches!(token.kind, Kind::Comma | Kind::Colon))?;
        (!matches!(token.kind, Kind::CloseArray | Kind::CloseObject)).then_some(token)
    }

    fn value(&mut self, first: Token, depth: usize) -> Option<Value<'a>> {
        let written = &self.body[first.span];
        match first.kind {
            Kind::String => Text::read(written).map(Value::Text),
            Kind::Word if written.starts_with(['t', 'f', 'n']) => Some(Value::Literal(written)),
            Kind::Word => Some(Value::Number(written.into())),
            _ if depth == MAX_DEPTH => None,
            Kind::OpenArray => {
                let mut items = Vec::new();
                while let Some(first) = self.next() {
                    items.push(self.value(first, depth + 1)?);
                }
                Some(Value::Array(items))
            }
            _ => self.object(depth),
        }
    }

    fn object(&mut self, depth: usize) -> Option<Value<'a>> {
        let mut members: Vec<(Text, Value)> = Vec::new();
        let mut places = HashMap::<_, usize>::new();
        while let Some(key) = self.next() {
            let key = Text::read(&self.body[key.span])?;
            let first = self.next()?;
            let value = self.value(first, depth + 1)?;
            match places.entry(key.decoded.clone()) {
                Entry::Occupied(place) => members[*place.get()].1 = value,
                Entry::Vacant(place) => {
                    place.insert(members.len());
                    members.push((key, value));
                }
            }
        }
        Some(Value::Object(members))
    }
}

impl<'a> Text<'a> {
    fn read(written: &'a str) -> Option<Self> {
        let inner = written.get(1..written.len() - 1)?;
        let decoded = if inner.contains('\\') {
            // Read as bytes, serde_json lets half of a surrogate pair through.
            serde_json::Deserializer::from_str(written).deserialize_bytes(AsBytes).ok()?.into()
        } else {
            inner.as_bytes().into()
        };
        Some(Self { written, decoded })
    }

    /// Each code point; a `char` could not hold half of a surrogate pair.
    pub fn code_points(&self) -> impl Iterator<Item = u32> {
        let mut bytes = self.decoded.iter().copied();
        std::iter::from_fn(move || {
            let first = bytes.next()?;
            let length = first.leading_ones();
            let rest = bytes.by_ref().take(length.saturating_sub(1) as usize);
            let start = u32::from(first) & (0x7f >> length);
            Some(rest.fold(start, |point, byte| point << 6 | u32::from(byte & 0x3f)))
        })
    }

    pub(super) fn utf16(&self) -> impl Iterator<Item = u16> {
        self.code_points().flat_map(utf16)
    }
}

pub(super) fn utf16(point: u32) -> impl Iterator<Item = u16> {
    let mut units = [point as u16, 0];
    let length = char::from_u32(point).map_or(1, |letter| letter.encode_utf16(&mut units).len());
    units.into_iter().take(length)
}

struct AsBytes;

impl Visitor<'_> for AsBytes {
    type Value = Vec<u8>;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Vec<u8>, E> {
        Ok(bytes.to_vec())
    }
}
