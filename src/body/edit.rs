//! Changing, adding or removing one field of a body while every other byte stays.

use std::borrow::Cow;
use std::io::Write;
use std::str::FromStr;

use anyhow::{Result, anyhow, bail};
use bytes::Bytes;
use encoding_rs::Encoding;

use super::document::{self, Syntax, Wrapped};
use super::view::Content;
use super::{FieldPath, charset, json};
use crate::t;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NewValue {
    Text(String),
    Json(String),
}

impl NewValue {
    pub(super) fn as_json(&self) -> String {
        match self {
            Self::Text(text) => json::quote(text),
            Self::Json(value) => value.clone(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// The field must exist: a mistyped path would otherwise send the old value unnoticed.
    Set(NewValue),
    /// The field is made if it is not there.
    Add(NewValue),
    Unset,
}

/// It parses from `PATH=TEXT` or `PATH:=JSON`, as a [`Change::Set`].
#[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct FieldEdit {
    pub path: FieldPath,
    pub change: Change,
}

impl FieldEdit {
    pub fn adding(text: &str) -> Result<Self> {
        let (path, value) = assignment(text)?;
        Ok(Self { path, change: Change::Add(value) })
    }

    pub fn unsetting(path: &str) -> Result<Self> {
        Ok(Self { path: path.parse()?, change: Change::Unset })
    }

    pub fn apply(&self, body: &[u8], is_form: bool) -> Result<Vec<u8>> {
        self.apply_in(body, is_form, charset::to_write(b"", body))
    }

    fn apply_in(&self, body: &[u8], is_form: bool, charset: &'static Encoding) -> Result<Vec<u8>> {
        let (path, syntax) = (self.path.to_string(), Syntax::of(body));
        let not_fields = || anyhow!(t!("edit-not-document", path = &path));
        if syntax == Syntax::Form && !is_form && Wrapped::token(body).is_none() {
            return Err(not_fields());
        }
        if let Some(edited) = document::edit(body, &self.path, &self.change, charset) {
            return Ok(edited);
        }
        match (document::entries(body, syntax), &self.change) {
            (Err(cause), _) => bail!("{} {cause}", not_fields()),
            (Ok(_), Change::Add(_)) => bail!(t!("edit-no-room", path = path)),
            (Ok(_), Change::Set(_) | Change::Unset) => bail!(t!("edit-no-field", path = path)),
        }
    }
}

/// Lets `change` work on what a gzip body holds, and packs the result again. A body that it leaves
/// as it is keeps its bytes.
pub fn edit_unpacked(
    wire: &Bytes,
    change: impl FnOnce(&[u8]) -> Result<Cow<[u8]>>,
) -> Result<Bytes> {
    let plain = Content::unpacked(wire);
    let edited = change(&plain)?;
    if *edited == *plain {
        return Ok(wire.clone());
    }
    if plain == wire {
        return Ok(edited.into_owned().into());
    }
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(&edited)?;
    Ok(packer.finish()?.into())
}

/// `wire` with these edits, also inside gzip.
pub fn apply_edits(edits: &[FieldEdit], wire: &Bytes, is_form: bool) -> Result<Bytes> {
    apply_edits_under(b"", edits, wire, is_form)
}

/// [`apply_edits`], in the charset that `head` may name.
pub(crate) fn apply_edits_under(
    head: &[u8],
    edits: &[FieldEdit],
    wire: &Bytes,
    is_form: bool,
) -> Result<Bytes> {
    if edits.is_empty() {
        return Ok(wire.clone());
    }
    edit_unpacked(wire, |plain| {
        let charset = charset::to_write(head, plain);
        let edit_next = |body: Cow<[u8]>, edit: &FieldEdit| {
            edit.apply_in(&body, is_form, charset).map(Cow::Owned)
        };
        edits.iter().try_fold(plain.into(), edit_next)
    })
}

impl FromStr for FieldEdit {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (path, value) = assignment(text)?;
        Ok(Self { path, change: Change::Set(value) })
    }
}

impl TryFrom<String> for FieldEdit {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

fn assignment(text: &str) -> Result<(FieldPath, NewValue)> {
    let (path, value) =
        text.split_once('=').ok_or_else(|| anyhow!(t!("edit-unreadable", edit = text)))?;
    let Some(path) = path.strip_suffix(':') else {
        return Ok((path.parse()?, NewValue::Text(value.to_owned())));
    };
    json::validate(value.as_bytes())
        .map_err(|cause| anyhow!(t!("edit-bad-json", path = path, cause = cause.to_string())))?;
    Ok((path.parse()?, NewValue::Json(value.to_owned())))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(body: &str, edit: &str) -> Result<String> {
        let edit = match edit.split_at(1) {
            ("+", added) => FieldEdit::adding(added)?,
            ("-", path) => FieldEdit::unsetting(path)?,
            _ => edit.parse()?,
        };
        Ok(String::from_utf8(edit.apply(body.as_bytes(), !body.starts_with('{'))?)?)
    }

    #[test]
    fn only_the_field_changes() {
        let body = r#"{ "a":1.10,"data": {"sum" : "1\/2"} }"#;
        assert_eq!(
            edited(body, "data.sum=счёт \"7\"").unwrap(),
            r#"{ "a":1.10,"data": {"sum" : "счёт \"7\""} }"#
        );
        assert_eq!(edited(body, "data:=[1.0]").unwrap(), r#"{ "a":1.10,"data": [1.0] }"#);
        assert_eq!(edited("a=%41&b=2", "b=x=y").unwrap(), "a=%41&b=x%3Dy");
    }

    #[test]
    fn json_in_a_form_keeps_the_spelling_of_the_rest() {
        let body = "payload=%7b%22a%22:%22x%20y+5%%22,%22b%22:[1.10]%7d&c=%41";
        assert_eq!(edited(body, "payload.b[0]=&").unwrap(), body.replace("1.10", "%22%26%22"));
        assert_eq!(edited(body, "payload.a:=1").unwrap(), body.replace("%22x%20y+5%%22", "1"));
        assert!(edited(body, "payload.c=1").is_err() && edited(body, "c.a=1").is_err());
    }

    #[test]
    fn a_field_is_added_or_removed_in_place() {
        for (body, edit, expected) in [
            (r#"{"a":1.0 }"#, "+b.c=x", r#"{"a":1.0,"b":{"c":"x"} }"#),
            (r#"{"a":1.0}"#, "+a:=2", r#"{"a":2}"#),
            (r#"{"a":[1]}"#, "+a[1].id:=2", r#"{"a":[1,{"id":2}]}"#),
            (r#"{"a":[ ]}"#, "+a[0]:=null", r#"{"a":[null ]}"#),
            ("{}", "+a[0].b=x", r#"{"a":[{"b":"x"}]}"#),
            (r#"{"a":[1, 2.0]}"#, "-a[0]", r#"{"a":[2.0]}"#),
            (r#"{"a":1, "b":{}}"#, "-b", r#"{"a":1}"#),
            ("a=%41", "+b=я", "a=%41&b=%D1%8F"),
            ("a=%41&b=1&c=&b=2", "-b", "a=%41&c="),
            ("p=%7b%22a%22:1%7d&q=", "+p.b:=2", "p=%7b%22a%22:1%2C%22b%22%3A2%7d&q="),
            ("p=%7b%22a%22:1%7d&q=", "-p.a", "p=%7b%7d&q="),
        ] {
            assert_eq!(edited(body, edit).unwrap(), expected);
        }
        for (body, edit) in [(r#"{"a":1}"#, "+a.b=1"), (r#"{"a":[]}"#, "+a[1]=1"), ("{}", "-a")] {
            assert!(edited(body, edit).is_err(), "{edit}");
        }
    }

    #[test]
    fn a_mistake_is_named() {
        let message = |edit| edited("{}", edit).unwrap_err().to_string();
        assert_eq!(message("data.sum=1"), "The body has no field data.sum.");
        assert!(message("a:=oops").starts_with("The value for a is not JSON"));
    }
}
