//! Comparing any two captures or attempts.

use std::fmt;
use std::str::FromStr;

use anyhow::{Result, anyhow};
use bytes::Bytes;
use jiff::Timestamp;

use crate::body::diff::{self, Change, FieldChanges, Hunk};
use crate::body::view::Content;
use crate::engine::{Config, History};
use crate::model::{AttemptId, CaptureId, Reply, Request};
use crate::store::Store;
use crate::t;

/// A stored request: `12` or `#12` for a capture, `a3` for an attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Capture(CaptureId),
    Attempt(AttemptId),
}

impl FromStr for Item {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().trim_start_matches('#');
        let item = match name.strip_prefix(['a', 'A']) {
            Some(number) => number.parse().map(AttemptId).map(Self::Attempt),
            None => name.parse().map(Self::Capture),
        };
        item.map_err(|_| anyhow!(t!("compare-unreadable", name = text)))
    }
}

impl fmt::Display for Item {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Capture(id) => write!(out, "#{id}"),
            Self::Attempt(id) => write!(out, "a{id}"),
        }
    }
}

/// One of the two things compared.
#[derive(Clone, Debug)]
pub struct Side {
    pub item: Item,
    pub at: Timestamp,
    /// A capture's event type or path; an attempt's target or URL.
    pub about: String,
    request: Request,
    reply: Option<Reply>,
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub sides: [Side; 2],
    pub request: Difference,
    /// `None` unless both have a reply.
    pub reply: Option<Difference>,
}

/// What differs between two requests, or two replies.
#[derive(Clone, Debug, Default)]
pub struct Difference {
    /// The request line or the status comes first, if it differs.
    pub headers: Vec<Change>,
    /// `None` when the bodies have no fields to compare.
    pub fields: Option<FieldChanges>,
    /// The old and the new body, unpacked if they are gzip.
    pub bodies: [Bytes; 2],
    pub hunks: Vec<Hunk>,
    /// Byte for byte, as they travelled.
    pub is_same_body: bool,
}

type Headers<'a> = Vec<(&'a str, &'a [u8])>;

impl Difference {
    /// Reads both bodies in full.
    pub(crate) fn of_requests(old: &Request, new: &Request) -> Self {
        let both = [old, new];
        let mut difference = Self::new(
            t!("compare-request-line"),
            both.map(|request| format!("{} {}", request.method(), request.target())),
            both.map(|request| {
                request.headers().map(|header| (header.name, header.value)).collect()
            }),
            both.map(Request::body),
            old.is_form() && new.is_form(),
        );
        if old.payload_query().is_some() && new.payload_query().is_some() {
            difference.fields = diff::fields(&old.payload(), &new.payload(), true);
            let changes = difference.fields.iter_mut().flat_map(|fields| &mut fields.changes);
            changes.for_each(|change| change.new_span = None);
        }
        difference
    }

    fn of_replies(old: &Reply, new: &Reply) -> Self {
        let both = [old, new];
        Self::new(
            t!("compare-status"),
            both.map(Reply::status_text),
            both.map(|reply| {
                reply.headers.iter().map(|(name, value)| (&**name, &**value)).collect()
            }),
            both.map(|reply| &reply.body),
            false,
        )
    }

    fn new(
        line_name: String,
        lines: [String; 2],
        [old_headers, new_headers]: [Headers; 2],
        wire: [&Bytes; 2],
        are_forms: bool,
    ) -> Self {
        let [old_line, new_line] = lines.map(|line| Some(Bytes::from(line)));
        let line = Change { name: line_name, old: old_line, new: new_line, new_span: None };
        let line = (line.old != line.new).then_some(line);
        let [old, new] = wire.map(Content::unpacked);
        Self {
            headers: line.into_iter().chain(diff::headers(old_headers, new_headers)).collect(),
            fields: diff::fields(&old, &new, are_forms),
            hunks: if old == new { Vec::new() } else { diff::bytes(&old, &new) },
            bodies: [old, new],
            is_same_body: wire[0] == wire[1],
        }
    }

    pub(crate) fn field_changes(&self) -> &[Change] {
        self.fields.as_ref().map_or(&[], |fields| &fields.changes)
    }

    /// A body that differs in no field counts as one change.
    pub(crate) fn body_count(&self) -> usize {
        self.field_changes().len().max(usize::from(!self.is_same_body))
    }

    /// What the list of changed fields does not say by itself.
    pub(crate) fn body_remark(&self) -> Option<String> {
        match &self.fields {
            _ if self.is_same_body => Some(t!("compare-same-body")),
            _ if self.hunks.is_empty() => Some(t!("compare-same-unpacked")),
            None => Some(t!("compare-no-fields")),
            Some(fields) if fields.changes.is_empty() => Some(t!("compare-same-fields")),
            Some(fields) => fields.is_cut.then(|| t!("compare-cut", count = diff::CHANGE_LIMIT)),
        }
    }
}

impl Comparison {
    pub fn read(
        config: &Config,
        History { store }: &History,
        old: Item,
        new: Item,
    ) -> Result<Self> {
        let (old, new) = (Side::read(config, store, old)?, Side::read(config, store, new)?);
        let replies = old.reply.as_ref().zip(new.reply.as_ref());
        Ok(Self {
            request: Difference::of_requests(&old.request, &new.request),
            reply: replies.map(|(old, new)| Difference::of_replies(old, new)),
            sides: [old, new],
        })
    }
}

impl Side {
    fn read(config: &Config, store: &Store, item: Item) -> Result<Self> {
        Ok(match item {
            Item::Capture(id) => {
                let capture = config.shown(&store.capture(id)?);
                let about = capture.summary.event_type.unwrap_or(capture.summary.path);
                let at = capture.summary.received_at;
                Self { item, at, about, request: capture.request, reply: capture.reply }
            }
            Item::Attempt(id) => {
                let attempt = store.attempt(id)?;
                let about = attempt.target.unwrap_or(attempt.url);
                let reply = attempt.outcome.ok();
                Self { item, at: attempt.sent_at, about, request: attempt.request, reply }
            }
        })
    }
}
