//! The parts of one request, gathered in whatever order the text has them.

use anyhow::{Result, ensure};

use crate::formats::Entry;
use crate::formats::content::{Content, media_type};
use crate::formats::entry::{Lacks, stated_length, value_of};
use crate::formats::header_map::HeaderMap;
use crate::formats::http::MAX_HEADERS;
use crate::t;

/// How many of a request's candidate bodies are tried against its signature.
const MAX_BODIES: usize = 8;

#[derive(Default)]
pub struct Draft {
    /// Where its first part is.
    pub start: Option<usize>,
    pub head: HeaderMap,
    pub bodies: Vec<Candidate>,
    /// A body came before any header.
    pub body_leads: bool,
    /// Its headers came as a printed map, which says nothing of where a body would be.
    pub is_printed: bool,
    /// Where the text starts that is the body, unless something more like one follows.
    pub prose: Option<usize>,
    pub problem: Option<String>,
}

pub struct Candidate {
    pub content: Content,
    pub is_labelled: bool,
}

impl Draft {
    pub fn has_headers(&self) -> bool {
        !self.head.headers.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        value_of(&self.head.headers, name).is_some()
    }

    pub fn is_whole(&self) -> bool {
        self.has_headers() && !self.bodies.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.bodies.len() >= MAX_BODIES || self.head.headers.len() > MAX_HEADERS
    }

    pub fn into_entry(mut self) -> Result<Entry> {
        if let Some(problem) = self.problem {
            anyhow::bail!(problem);
        }
        let HeaderMap { method, address, headers, cut } = self.head;
        ensure!(!cut, t!("paste-headers-cut"));
        ensure!(headers.len() <= MAX_HEADERS, t!("format-many-headers", limit = MAX_HEADERS));
        let (length, method) = (stated_length(&headers), method.unwrap_or_else(|| "POST".into()));
        let lacks_body = self.bodies.is_empty() && length != Some(0) && method != "GET";
        ensure!(!(lacks_body && self.is_printed), t!("paste-no-body"));
        let mut caveats = Vec::from_iter(lacks_body.then(|| t!("paste-no-body")));
        caveats.extend((self.bodies.len() > 1).then(|| t!("paste-several-bodies")));

        self.bodies.sort_by_key(|Candidate { content, is_labelled }| {
            (content.cut, Some(content.bytes.len()) != length, content.rebuilt, !is_labelled)
        });
        let mut bodies = self.bodies.into_iter().map(|candidate| candidate.content);
        let mut content = bodies.next().unwrap_or_default();
        for other in bodies.filter(|other| !other.cut) {
            content.others.extend([other.bytes].into_iter().chain(other.others));
        }

        let is_unnamed = |name: &str| matches!(&*name.to_lowercase(), "signature" | "timestamp");
        let lacks = if headers.is_empty() {
            Lacks::Headers
        } else if headers.iter().all(|(name, _)| is_unnamed(name)) {
            Lacks::HeaderNames
        } else {
            Lacks::Nothing
        };
        let mut entry =
            Entry::assemble(&method, address.as_deref().unwrap_or("/"), headers, Vec::new())?;
        entry = content.put_in(Entry { lacks, caveats, ..entry })?;
        if lacks == Lacks::Headers {
            entry.name_media_type();
        }
        Ok(entry)
    }
}

impl Entry {
    /// Gives a body that came alone the `Content-Type` that it will need to be sent.
    pub(crate) fn name_media_type(&mut self) {
        if let Some(kind) = media_type(self.request.body()) {
            // The name and the value are both ours, and fit a header.
            _ = self.request.set_header("Content-Type", kind);
        }
    }
}
