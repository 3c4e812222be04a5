//! The text that a scheme signs, written as literals and `{parts}`.

use std::fmt;
use std::str::FromStr;

use anyhow::{Result, anyhow, bail, ensure};
use itertools::{Either, Itertools};
use lazy_regex::regex_captures;

use super::syntax::{as_text, words};
use super::{FieldRule, Place, guard};
use crate::t;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Template(pub Vec<Piece>);

as_text!(Template);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    Literal(String),
    /// `{body|base64}`
    Part(Part, Vec<Filter>),
    /// `[id:{query:id};]`: left out whole when the request lacks a value in it.
    Optional(Vec<Piece>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Body,
    Timestamp,
    Method,
    /// The public URL, with its query.
    Url,
    /// The URL's path.
    Path,
    /// As it is written, without its `?`.
    Query,
    /// In a reply: the time in seconds.
    Now,
    /// In a reply: that of its own signed text.
    Signature,
    /// In a reply: what it encrypts.
    Ciphertext,
    /// As the user gave it.
    Secret,
    /// The bytes that the secret stands for.
    Key,
    Param(String),
    Field(Place),
    /// The body with its keys sorted at every depth, as JavaScript prints it.
    SortedJson,
    /// The body without its signature, as PHP prints it with Unicode unescaped.
    PhpJson,
    /// Many fields, ordered and joined.
    Fields(Box<FieldRule>),
}

words! {
    /// A change made to a part's bytes.
    Filter {
        Base64 = "base64",
        Hex = "hex",
        Sha256 = "sha256",
        Crc32 = "crc32",
        Quote = "quote",
        Hmac = "hmac",
        DecodePunctuation = "decode-punctuation",
        NoPort = "no-port",
        WithPort = "with-port",
        Normalize = "normalize",
        Requery = "requery",
        NoQuery = "no-query",
        Base64Url = "base64url",
        Unbase64 = "unbase64",
        Md5 = "md5",
        Sha1 = "sha1",
        Lower = "lower",
        /// A decimal number without the zeros that end its fraction.
        Number = "number",
        Gunzip = "gunzip",
        /// As PHP's `urlencode`.
        Urlencode = "urlencode",
        /// As .NET's `HttpUtility.UrlEncode`.
        DotnetUrlencode = "dotnet-urlencode",
        Rfc3986 = "rfc3986",
        /// As JavaScript's `encodeURIComponent`.
        UriComponent = "uri-component",
        Urldecode = "urldecode",
    }
}

impl Template {
    /// Each part with its filters: optional ones too, and those that join a list of fields.
    pub fn parts(&self) -> impl Iterator<Item = (&Part, &[Filter])> {
        let flat = self.0.iter().flat_map(|piece| match piece {
            Piece::Optional(inner) => Either::Left(inner.iter()),
            piece => Either::Right([piece].into_iter()),
        });
        let parts = flat.filter_map(|piece| match piece {
            Piece::Part(part, filters) => Some((part, &filters[..])),
            _ => None,
        });
        parts.flat_map(|(part, filters)| part.with_inner().map(move |part| (part, filters)))
    }

    pub(crate) fn has(&self, wanted: &Part) -> bool {
        self.parts().any(|(part, _)| part == wanted)
    }

    pub(crate) fn has_secret(&self) -> bool {
        self.has(&Part::Secret) || self.has(&Part::Key)
    }

    pub(crate) fn has_filter(&self, wanted: Filter) -> bool {
        self.parts().any(|(_, filters)| filters.contains(&wanted))
    }

    pub fn places(&self) -> impl Iterator<Item = &Place> {
        self.parts().filter_map(|(part, _)| match part {
            Part::Field(place) => Some(place),
            _ => None,
        })
    }

    pub(crate) fn params(&self) -> impl Iterator<Item = &str> {
        self.parts().filter_map(|(part, _)| match part {
            Part::Param(name) => Some(name.as_str()),
            _ => None,
        })
    }
}

impl Part {
    const PLAIN: [(&str, Self); 13] = [
        ("body", Self::Body),
        ("timestamp", Self::Timestamp),
        ("method", Self::Method),
        ("url", Self::Url),
        ("secret", Self::Secret),
        ("key", Self::Key),
        ("sorted-json", Self::SortedJson),
        ("php-json", Self::PhpJson),
        ("path", Self::Path),
        ("query", Self::Query),
        ("now", Self::Now),
        ("signature", Self::Signature),
        ("ciphertext", Self::Ciphertext),
    ];

    /// Whether its value comes from the user, and must not reach a sender.
    pub(crate) fn is_confidential(&self) -> bool {
        matches!(self, Self::Secret | Self::Key | Self::Param(_))
    }

    /// Whether it is the whole payload, parsed and written again.
    pub fn is_canonical(&self) -> bool {
        match self {
            Self::Fields(rule) => rule.takes_payload(),
            _ => matches!(self, Self::SortedJson | Self::PhpJson),
        }
    }

    /// Whether a change to the value at `place` changes this part. A timestamp is for its scheme to say.
    pub(crate) fn covers(&self, place: &Place) -> bool {
        let place = place.unconditional();
        let outermost = place.outermost();
        match (self, outermost) {
            (Self::Field(Place::Header(name)), _) => outermost.is_header(name),
            (Self::Field(field), _) => field == place || field == outermost,
            (Self::Fields(rule), _) => rule.covers(outermost),
            (Self::Url | Self::Query, Place::Query(_)) | (Self::Query, Place::Field(_)) => true,
            (Self::Body | Self::SortedJson | Self::PhpJson, _) => place.is_in_body(),
            _ => false,
        }
    }

    /// This part, then those that it adds to a list of fields.
    pub(crate) fn with_inner(&self) -> impl Iterator<Item = &Self> {
        let inner = if let Self::Fields(rule) = self { &rule.with[..] } else { &[] };
        [self].into_iter().chain(inner.iter().map(|(_, part)| part))
    }
}

impl FromStr for Part {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let mut plain = Self::PLAIN.into_iter();
        if let Some((_, part)) = plain.find(|(word, _)| word.eq_ignore_ascii_case(text)) {
            return Ok(part);
        }
        if let Some(rule) = FieldRule::read(text)? {
            return Ok(Self::Fields(rule.into()));
        }
        Ok(match text.split_once(':') {
            Some(("param", name)) => Self::Param(name.trim().to_owned()),
            Some(_) => Self::Field(text.parse()?),
            None => {
                let known = Self::PLAIN.map(|(word, _)| word).join(", ") + ", fields";
                bail!(t!("file-bad-part", part = text, known = known))
            }
        })
    }
}

impl FromStr for Template {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let unbalanced = || anyhow!(t!("file-unbalanced", text = text));
        let mut pieces = Vec::new();
        let mut outer = None;
        let mut rest = text;
        while let Some(letter) = rest.chars().next() {
            rest = &rest[letter.len_utf8()..];
            match letter {
                '{' | '}' | '[' | ']' if rest.starts_with(letter) => {
                    rest = &rest[1..];
                    push_letter(&mut pieces, letter);
                }
                '{' => {
                    // Only the options of `{fields …}` have quotes.
                    let braced = regex_captures!(
                        r"^(fields (?:'[^']*'|[^'|}])*|[^|}]*)(?:\|([^}]*))?\}",
                        rest
                    );
                    let (all, part, filters) = braced.ok_or_else(unbalanced)?;
                    let filters = filters.split_terminator('|').map(str::parse).try_collect()?;
                    pieces.push(Piece::Part(part.parse()?, filters));
                    rest = &rest[all.len()..];
                }
                '[' if outer.is_none() => outer = Some(std::mem::take(&mut pieces)),
                ']' => {
                    let around = outer.take().ok_or_else(unbalanced)?;
                    let inner = std::mem::replace(&mut pieces, around);
                    pieces.push(Piece::Optional(inner));
                }
                '[' | '}' => return Err(unbalanced()),
                _ => push_letter(&mut pieces, letter),
            }
        }
        ensure!(outer.is_none(), unbalanced());
        let template = Self(pieces);
        guard::check_growth(&template)?;
        Ok(template)
    }
}

fn push_letter(pieces: &mut Vec<Piece>, letter: char) {
    match pieces.last_mut() {
        Some(Piece::Literal(text)) => text.push(letter),
        _ => pieces.push(Piece::Literal(letter.into())),
    }
}

impl fmt::Display for Template {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().format("").fmt(out)
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Literal(text) => text.chars().try_for_each(|letter| match letter {
                '{' | '}' | '[' | ']' => write!(out, "{letter}{letter}"),
                _ => write!(out, "{letter}"),
            }),
            Self::Part(part, filters) if filters.is_empty() => write!(out, "{{{part}}}"),
            Self::Part(part, filters) => write!(out, "{{{part}|{}}}", filters.iter().format("|")),
            Self::Optional(inner) => write!(out, "[{}]", inner.iter().format("")),
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Param(name) => write!(out, "param:{name}"),
            Self::Field(place) => place.fmt(out),
            Self::Fields(rule) => out.write_str(&rule.written),
            plain => {
                let found = Self::PLAIN.into_iter().find(|(_, part)| part == plain);
                out.write_str(found.map_or("", |(word, _)| word))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn templates_print_as_they_are_read() {
        for text in [
            "v0:{timestamp}:{body}\n",
            "[id:{query:data.id};]{json:items[0].id}",
            r#"{{"a":[[{json:a|hmac|hex}]]}}"#,
            "{form-pairs:a,b}{form-pairs}{param:id}签",
            "{fields only=a[* join='{|}' with=P=secret|lower}{form-joined}",
        ] {
            assert_eq!(text.parse::<Template>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn mistakes_are_refused() {
        for text in ["{body", "body}", "[{body}", "{body}]", "[a[b]c]", "{bod}", "{body|zip}", "{}"]
        {
            assert!(text.parse::<Template>().is_err(), "{text}");
        }
    }
}
