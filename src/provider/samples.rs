//! A provider's illustrative events. The built-in ones are read only when asked for.

use std::collections::BTreeMap;

use include_dir::{Dir, include_dir};
use serde::Deserialize;

use super::syntax::words;
use super::{Api, List};
use crate::files::parse_toml;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/samples");

/// The `[objects]`, `[[sample]]` and `[api]` tables of a provider file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Samples {
    /// Texts that several samples share, as `${@NAME}`.
    pub objects: BTreeMap<String, String>,
    #[serde(rename = "sample")]
    pub all: Vec<Sample>,
    pub api: Option<Api>,
}

/// `${…}` in its texts stands for a fresh value.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sample {
    #[serde(rename = "type")]
    pub kind: String,
    /// With `GET`, the body goes into the query. Without one, that of the sample before it.
    pub method: Option<String>,
    #[serde(default)]
    pub query: String,
    /// Over the provider's own. An empty one is left out.
    #[serde(default)]
    pub headers: BTreeMap<String, String>,
    /// Without one, that of the sample before it.
    pub body: Option<String>,
    /// Fields of that body which hold a document written out, each with how it is sent.
    #[serde(default)]
    pub wrap: BTreeMap<String, Wrapping>,
    /// Edits to that body, in this order.
    #[serde(default)]
    pub add: List<String>,
    #[serde(default)]
    pub set: List<String>,
    #[serde(default)]
    pub unset: List<String>,
}

words! {
    /// How a field holds a document.
    Wrapping {
        Text = "text",
        Base64 = "base64",
    }
}

impl Samples {
    pub(super) fn built_in_text(id: &str) -> &'static str {
        let file = BUILT_IN.get_file(format!("{id}.toml"));
        file.and_then(|file| file.contents_utf8()).unwrap_or_default()
    }

    pub(super) fn built_in(id: &str) -> Self {
        parse_toml(Self::built_in_text(id)).unwrap_or_else(|error| {
            tracing::error!("the samples of {id}, line {}: {}", error.line, error.message);
            Self::default()
        })
    }
}
