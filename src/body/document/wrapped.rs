//! A document that a field holds: as text, in base64, or as a JWT's claims.

use std::borrow::Cow;
use std::ops::Range;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{self, GeneralPurpose, PAD_INDIFFERENT};
use lazy_regex::bytes_regex;

use super::Syntax;
use crate::body::splice;

#[derive(Clone, Debug)]
pub struct Wrapped<'a> {
    /// JSON or XML, by its first character.
    pub document: Cow<'a, [u8]>,
    written: &'a [u8],
    wrapping: Wrapping,
}

#[derive(Clone, Debug)]
enum Wrapping {
    None,
    Base64,
    /// With where the claims are written.
    Token(Range<usize>),
}

impl<'a> Wrapped<'a> {
    pub fn open(written: &'a [u8]) -> Option<Self> {
        let is_document = |bytes: &[u8]| matches!(Syntax::of(bytes), Syntax::Json | Syntax::Xml);
        if is_document(written) {
            return Some(Self { document: written.into(), written, wrapping: Wrapping::None });
        }
        Self::token(written).or_else(|| {
            // What `{`, `[` and `<` start with in base64.
            matches!(written.first()?, b'e' | b'W' | b'P').then_some(())?;
            let document = decode_base64(written).filter(|bytes| is_document(bytes))?.into();
            Some(Self { document, written, wrapping: Wrapping::Base64 })
        })
    }

    /// The claims of a JWT, whatever its signature.
    pub fn token(written: &'a [u8]) -> Option<Self> {
        matches!(written.first()?, b'e' | b'B' | b'b').then_some(())?;
        let shape = bytes_regex!(r"(?-u)^(?:(?i:bearer) +)?e[\w-]+\.(e[\w-]+)\.[\w-]*\s*$");
        let claims = shape.captures(written)?.get(1)?;
        let document = decode_base64(claims.as_bytes())?;
        let wrapping = Wrapping::Token(claims.range());
        document.starts_with(b"{").then(|| Self { document: document.into(), written, wrapping })
    }

    /// Another document, wrapped as this one is. A JWT keeps its header and its old signature.
    pub fn wrap(&self, document: &[u8]) -> Vec<u8> {
        let has = |letters: &[u8]| self.written.iter().any(|byte| letters.contains(byte));
        let engine = match &self.wrapping {
            Wrapping::None => return document.to_vec(),
            Wrapping::Token(claims) => {
                let new = general_purpose::URL_SAFE_NO_PAD.encode(document);
                return splice(self.written, claims.clone(), new.as_bytes());
            }
            Wrapping::Base64 => {
                let is_padded = has(b"=") || self.document.len().is_multiple_of(3);
                match (has(b"-_"), is_padded) {
                    (true, true) => general_purpose::URL_SAFE,
                    (true, false) => general_purpose::URL_SAFE_NO_PAD,
                    (false, true) => general_purpose::STANDARD,
                    (false, false) => general_purpose::STANDARD_NO_PAD,
                }
            }
        };
        engine.encode(document).into_bytes()
    }
}

/// Either alphabet, with or without padding and line breaks. Tencent's keys have stray last bits.
pub fn decode_base64(text: &[u8]) -> Option<Vec<u8>> {
    const LENIENT: GeneralPurpose =
        GeneralPurpose::new(&STANDARD, PAD_INDIFFERENT.with_decode_allow_trailing_bits(true));
    let standard =
        text.iter().filter(|byte| !matches!(byte, b'\r' | b'\n')).map(|byte| match byte {
            b'-' => b'+',
            b'_' => b'/',
            other => *other,
        });
    LENIENT.decode(Vec::from_iter(standard)).ok()
}
