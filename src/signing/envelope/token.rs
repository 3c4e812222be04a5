//! A token in its compact form (RFC 7515): three parts in base64url, joined by dots.

use std::borrow::Cow;

use bstr::ByteSlice;
use itertools::Itertools;

use crate::body::{FieldPath, Step, json, splice};
use crate::provider::Encoding;
use crate::signing::digest::decode;

pub struct Token {
    pub header: Object,
    /// Empty where the payload is detached.
    pub claims: Object,
    /// The first two parts and the dot between them, as they came.
    pub signed: Vec<u8>,
    /// Empty if it is not base64url, since it then matches nothing.
    pub signature: Vec<u8>,
}

impl Token {
    pub fn read(text: &[u8]) -> Option<Self> {
        let [header, claims, signature] = text.splitn_str(4, ".").collect_array()?;
        let object = |part| Object::read(decode(Encoding::Base64Url, part)?);
        Some(Self {
            header: object(header)?,
            claims: if claims.is_empty() { Object::default() } else { object(claims)? },
            signed: text[..header.len() + 1 + claims.len()].to_vec(),
            signature: decode(Encoding::Base64Url, signature).unwrap_or_default(),
        })
    }

    pub fn is_detached(&self) -> bool {
        self.signed.ends_with(b".")
    }
}

/// A JSON object as bytes, so that an edit leaves its other members as they were written.
#[derive(Clone)]
pub struct Object(pub Vec<u8>);

impl Default for Object {
    fn default() -> Self {
        Self(b"{}".to_vec())
    }
}

impl Object {
    pub fn read(bytes: Vec<u8>) -> Option<Self> {
        let is_object = bytes.trim_ascii_start().starts_with(b"{");
        (is_object && json::validate(&bytes).is_ok()).then_some(Self(bytes))
    }

    /// A member's JSON.
    pub fn written(&self, name: &str) -> Option<&[u8]> {
        json::locate(&self.0, &member(name)).map(|span| &self.0[span])
    }

    pub fn text(&self, name: &str) -> Option<Cow<'_, str>> {
        json::scalar(self.written(name)?)
    }

    /// The member's text, or the texts of its items.
    pub fn texts(&self, name: &str) -> Vec<Cow<'_, str>> {
        match self.written(name) {
            Some(array @ [b'[', ..]) => json::members(array, 0)
                .filter_map(|item| json::scalar(&array[item.value]))
                .collect(),
            _ => Vec::from_iter(self.text(name)),
        }
    }

    pub fn set(&mut self, name: &str, json: &str) {
        let path = member(name);
        if let Some(span) = json::locate(&self.0, &path) {
            self.0 = splice(&self.0, span, json.as_bytes());
        } else if let Some((at, entry)) = json::addition(&self.0, &path, json) {
            self.0 = splice(&self.0, at..at, entry.as_bytes());
        }
    }

    /// A member that has this value already keeps its spelling.
    pub fn set_text(&mut self, name: &str, text: &str) {
        if self.text(name).is_none_or(|old| old != text) {
            self.set(name, &json::quote(text));
        }
    }

    pub fn remove(&mut self, name: &str) {
        if let Some(span) = json::removal(&self.0, &member(name)) {
            self.0 = splice(&self.0, span, b"");
        }
    }
}

fn member(name: &str) -> FieldPath {
    FieldPath(vec![Step::Key(name.to_owned())])
}
