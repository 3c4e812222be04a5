//! The changes that can be made to captures.

use jiff::Timestamp;
use rusqlite::params;

use super::links::among_peers;
use super::queue::Batch;
use super::row::{Identity, Row, reply_head};
use super::writer::{Writer, is_strangers};
use super::{Claim, Pending, Result, Store, StoreError, file};
use crate::body::fingerprint;
use crate::model::{
    CaptureId, Delivery, Endpoint, Judgement, Marks, Refusal, Reply, Request, SignatureVerdict,
    State, Summary, Transition, Trust,
};

/// Changing more at once would keep arrivals waiting.
const CHUNK: usize = 20_000;
/// Requests that fail under their endpoint's secret may fill one part in so many of the history.
const STRANGERS_SHARE: u64 = 4;
/// About what a row's columns and keys take, beside its `stored_bytes`.
pub(super) const ROW_OVERHEAD: u64 = 250;

/// The endpoint and provider of a request, and its verdicts under them.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub endpoint: String,
    pub provider: Option<String>,
    pub has_secret: bool,
    /// The endpoint's key has turned out to be a public one, so a `valid` under it proved nothing.
    pub key_proved_public: bool,
    pub judgement: Judgement,
}

impl Reading {
    /// For what is not a whole request.
    pub(crate) fn unjudged(endpoint: &Endpoint) -> Self {
        let has_secret = !endpoint.keys.secrets.is_empty();
        Self { endpoint: endpoint.name.clone(), has_secret, ..Self::default() }
    }

    fn apply(self, row: &mut Row) {
        let Self { endpoint, provider, has_secret, key_proved_public, judgement } = self;
        if key_proved_public && row.summary.state.signature == SignatureVerdict::Valid {
            row.summary.state.trust = Trust::Unknown;
        }
        row.summary.take_judgement(&judgement, has_secret);
        let scope = provider.as_ref().map(|provider| [endpoint.as_bytes(), provider.as_bytes()]);
        let key = |kind: &str, names: &[&[u8]]| {
            Some(fingerprint(&[&[kind.as_bytes()], &scope?[..], names].concat()))
        };
        let Judgement { event_id, object_id, event_type, .. } = &judgement;
        let named = match (event_id, judgement.id_with_hash) {
            (Some(id), Some(others)) => key("event", &[id.as_bytes(), &others.to_le_bytes()]),
            (Some(id), None) => key("event", &[id.as_bytes()]),
            (None, fields) => fields.and_then(|hash| key("fields", &[&hash.to_le_bytes()])),
        };
        let signed = judgement.signed_hash.and_then(|hash| key("signed", &[&hash.to_le_bytes()]));
        let event = named.or(signed);
        let mut once = None;
        if let (Some(object), Some(kind)) = (object_id, event_type)
            && judgement.happens_once
            && event.is_some()
        {
            once = key("once", &[object.as_bytes(), kind.as_bytes()]);
        }
        let listed = |key| among_peers(key, row.summary.state);
        row.identity = Identity {
            event,
            object: object_id.as_ref().and_then(|id| key("object", &[id.as_bytes()])),
            import: row.identity.import,
            signed: named.and(signed).map(listed),
            once: once.map(listed),
            content: judgement.content_hash,
            delivery: judgement.delivery_hash,
        };
        row.summary.endpoint = endpoint;
        row.summary.provider = provider;
    }
}

/// A request to store.
pub struct NewCapture {
    row: Row,
    request: Request,
    /// The full URL that it came to, where a tunnel or an import says so.
    pub url: Option<String>,
    /// What the sender will be told, if that is known yet.
    pub reply: Option<Reply>,
    /// Replaces that reply with a 500 for this many deliveries of the event.
    pub fail_first: u32,
}

/// A capture that is on disk.
pub struct Added {
    pub summary: Summary,
    /// `None` if the app's reply is awaited.
    pub reply: Option<Reply>,
    /// Held while it is `forwarding`.
    pub claim: Option<Claim>,
}

impl NewCapture {
    pub fn new(request: Request, received_at: Timestamp, reading: Reading, marks: Marks) -> Self {
        let mut row = Row { summary: Summary::of(&request, received_at), ..Row::default() };
        row.summary.state.marks = marks;
        row.summary.stored_bytes = (request.head().len() + request.body().len()) as u64;
        reading.apply(&mut row);
        Self { row, request, url: None, reply: None, fail_first: 0 }
    }

    /// Turned away, with the reply that says so.
    pub fn refused(mut self, refusal: Refusal) -> Self {
        self.reply = Some(Reply::empty(refusal.status()));
        self.row.summary.refusal = Some(refusal);
        self
    }

    /// The delivery state that it starts in.
    pub(crate) fn starting(mut self, delivery: Option<Delivery>) -> Self {
        self.row.summary.state.progress = delivery;
        self
    }

    pub(crate) fn with_note(mut self, note: Option<String>) -> Self {
        self.row.summary.note = note;
        self
    }

    /// Makes [`Store::import`] skip this capture if one with the same key is stored.
    pub(crate) fn with_import_key(mut self, key: i64) -> Self {
        self.row.identity.import = Some(key);
        self
    }

    fn store(self, batch: &mut Batch) -> Result<Added> {
        let Self { mut row, request, url, mut reply, fail_first } = self;
        batch.writer.insert(&mut row, |summary| {
            if summary.names_an_event() && summary.ordinal <= fail_first {
                summary.state.progress = None;
                reply = Some(Reply::empty(500));
            }
            summary.reply_status = reply.as_ref().map(|reply| reply.status);
            summary.stored_bytes += reply.as_ref().map_or(0, Reply::size);
        })?;
        batch.writer.db.prepare_cached("INSERT INTO payloads VALUES (?, ?, ?, ?, ?, ?)")?.execute(
            params![
                row.summary.id,
                url,
                reply.as_ref().map(reply_head),
                reply.as_ref().map(|reply| &reply.body[..]),
                &request.head()[..],
                &request.body()[..],
            ],
        )?;
        let mut claim = None;
        if row.summary.state.progress == Some(Delivery::Forwarding) {
            claim = Some(batch.holder.hold(batch.writer, row.summary.id)?);
        }
        Ok(Added { summary: row.summary, reply, claim })
    }
}

impl Batch<'_> {
    /// Whether so many more bytes may be stored for a capture in this state.
    pub(super) fn check_room(&mut self, state: State, bytes: u64) -> Result<()> {
        if self.writer.bytes >= self.max_bytes {
            return Err(StoreError::AtLimit { limit: self.max_bytes });
        }
        let share = self.max_bytes / STRANGERS_SHARE;
        if is_strangers(state) && self.writer.strangers_bytes()? + bytes > share {
            return Err(StoreError::ShareFull { limit: share });
        }
        self.writer.reserve.cover(self.writer.bytes + bytes)
    }
}

impl Store {
    /// Gives the stored row, with its duplicate verdict, and the reply that goes with it.
    pub fn add(&self, capture: NewCapture) -> Pending<Added> {
        self.queue.push(|mut batch| {
            let summary = &capture.row.summary;
            batch.check_room(summary.state, summary.stored_bytes)?;
            capture.store(&mut batch)
        })
    }

    /// Stores captures in one transaction. `None` stands for one whose import key was known.
    pub fn import(&self, captures: Vec<NewCapture>) -> Pending<Vec<Option<Summary>>> {
        self.queue.push(|mut batch| {
            let size = |capture: &NewCapture| {
                capture.row.summary.stored_bytes + capture.reply.as_ref().map_or(0, Reply::size)
            };
            let bytes = captures.iter().map(size).sum();
            batch.check_room(State::default(), bytes)?;
            let mut stored = Vec::new();
            for capture in captures {
                if batch.writer.has_key(capture.row.identity.import)? {
                    stored.push(None);
                } else {
                    stored.push(Some(capture.store(&mut batch)?.summary));
                }
            }
            Ok(stored)
        })
    }

    /// Gives captures new readings, and links them afresh; with `None`, only the latter.
    /// Successive calls must go from the oldest capture to the newest. The last one says how far
    /// they went, so that whatever has arrived since is linked afresh too.
    pub(crate) fn reread(
        &self,
        readings: Vec<(CaptureId, Option<Reading>)>,
        ends_at: Option<CaptureId>,
    ) -> Pending<()> {
        self.queue.push(move |batch| {
            batch.writer.write_keys()?;
            file::set_cache(&batch.writer.db, ends_at.is_none())?;
            let last = batch.writer.revision.last_id;
            let later = (ends_at.unwrap_or(last).next().0..=last.0).map(|id| (CaptureId(id), None));
            for (id, reading) in readings.into_iter().chain(later) {
                batch.writer.index.approach(&batch.writer.db, id)?;
                batch
                    .writer
                    .relink(id, |row| reading.into_iter().for_each(|reading| reading.apply(row)))?;
            }
            if ends_at.is_some() {
                batch.writer.index.end_recheck();
            }
            Ok(())
        })
    }

    /// Starts reading back the newest keys, which the first capture would otherwise wait for.
    pub(crate) fn warm_up(&self) {
        drop(self.queue.push(|_| Ok(())));
    }

    /// Notes a hash of the settings by which an endpoint's captures were judged, or forgets it.
    pub(crate) fn set_judged(&self, endpoint: &str, settings: Option<i64>) -> Pending<()> {
        let endpoint = endpoint.to_owned();
        self.queue.push(move |batch| {
            match settings {
                Some(hash) => batch
                    .writer
                    .db
                    .execute("REPLACE INTO judged VALUES (?, ?)", params![endpoint, hash]),
                None => {
                    batch.writer.db.execute("DELETE FROM judged WHERE endpoint = ?", [endpoint])
                }
            }?;
            Ok(())
        })
    }

    pub(crate) fn add_public_key(&self, fingerprint: i64) -> Pending<()> {
        self.queue.push(move |batch| {
            batch
                .writer
                .db
                .execute("INSERT OR IGNORE INTO public_keys VALUES (?)", [fingerprint])?;
            Ok(())
        })
    }

    pub fn set_pinned(&self, ids: &[CaptureId], pinned: bool) -> Result<()> {
        self.change_each(ids, move |writer, id| {
            writer.update(id, |summary| summary.state.marks.set(Marks::PINNED, pinned)).map(drop)
        })
    }

    /// Stops counting these as owed.
    pub fn dismiss(&self, ids: &[CaptureId]) -> Result<()> {
        self.change_each(ids, |writer, id| writer.apply(id, Transition::Dismiss))
    }

    /// An empty note removes it.
    pub fn set_note(&self, id: CaptureId, note: &str) -> Result<()> {
        let note = Some(note.trim().to_owned()).filter(|note| !note.is_empty());
        self.queue
            .push(move |batch| batch.writer.update(id, |summary| summary.note = note).map(drop))
            .wait()
    }

    /// Captures that have been deleted meanwhile are passed over.
    fn change_each(
        &self,
        ids: &[CaptureId],
        change: impl Fn(&mut Writer, CaptureId) -> Result<()> + Copy + Send + 'static,
    ) -> Result<()> {
        for chunk in ids.chunks(CHUNK).map(Vec::from) {
            let change_chunk = move |batch: Batch| {
                chunk.iter().try_for_each(|&id| match change(batch.writer, id) {
                    Err(StoreError::NoCapture(_)) => Ok(()),
                    changed => changed,
                })
            };
            self.queue.push(change_chunk).wait()?;
        }
        Ok(())
    }
}
