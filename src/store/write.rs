//! The changes that can be made to captures.

use itertools::Itertools;
use jiff::Timestamp;
use rusqlite::params;

use super::queue::Batch;
use super::row::{Identity, Row, reply_head};
use super::{Pending, Result, Store, StoreError, file};
use crate::body::fingerprint;
use crate::model::{
    CaptureId, Endpoint, Judgement, Marks, Refusal, Reply, Request, State, Summary,
};

/// Deleting more at once would keep arrivals waiting.
const DELETE_CHUNK: usize = 20_000;

/// Whose a request is, and what it says.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub endpoint: String,
    pub provider: Option<String>,
    pub judgement: Judgement,
}

impl Reading {
    /// For what is not a whole request.
    pub fn unjudged(endpoint: &Endpoint) -> Self {
        Self { endpoint: endpoint.name.clone(), ..Self::default() }
    }

    fn apply(self, row: &mut Row) {
        let Self { endpoint, provider, judgement } = self;
        let key = |kind: &str, id: &Option<String>| {
            Some(fingerprint(
                &[kind, &endpoint, provider.as_ref()?, id.as_ref()?].map(str::as_bytes),
            ))
        };
        row.identity = Identity {
            event: key("event", &judgement.event_id),
            object: key("object", &judgement.object_id),
            import: row.identity.import,
            content: judgement.content_hash,
            delivery: judgement.delivery_hash,
        };
        row.summary.endpoint = endpoint;
        row.summary.provider = provider;
        row.summary.take_judgement(judgement);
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

impl NewCapture {
    pub fn new(request: Request, received_at: Timestamp, reading: Reading, marks: Marks) -> Self {
        let mut row = Row { summary: Summary::of(&request, received_at), ..Row::default() };
        row.summary.state.marks = marks;
        reading.apply(&mut row);
        Self { row, request, url: None, reply: None, fail_first: 0 }
    }

    pub fn refused(mut self, refusal: Refusal) -> Self {
        self.row.summary.state.marks |= Marks::REFUSED;
        self.row.summary.refusal = Some(refusal);
        self
    }

    pub fn with_note(mut self, note: Option<String>) -> Self {
        self.row.summary.note = note;
        self
    }

    /// Makes [`Store::import`] skip this capture if one with the same key is stored.
    pub fn with_import_key(mut self, key: i64) -> Self {
        self.row.identity.import = Some(key);
        self
    }

    fn store(self, batch: &mut Batch) -> Result<(Summary, Option<Reply>)> {
        let Self { mut row, request, url, mut reply, fail_first } = self;
        batch.writer.insert(&mut row, |summary| {
            if summary.event_id.is_some() && summary.delivery <= fail_first {
                summary.state.marks -= Marks::ACKNOWLEDGED | Marks::UNFORWARDED;
                reply = Some(Reply::empty(500));
            }
            summary.reply_status = reply.as_ref().map(|reply| reply.status);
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
        Ok((row.summary, reply))
    }
}

impl Batch<'_> {
    fn check_room(&self) -> Result<()> {
        if self.writer.bytes >= self.max_bytes {
            return Err(StoreError::AtLimit { limit: self.max_bytes });
        }
        Ok(())
    }
}

impl Store {
    /// Gives the stored row, with its duplicate verdict, and the reply that goes with it.
    pub fn add(&self, capture: NewCapture) -> Pending<(Summary, Option<Reply>)> {
        self.queue.push(|mut batch| {
            batch.check_room()?;
            capture.store(&mut batch)
        })
    }

    /// Stores captures in one transaction. `None` stands for one whose import key was known.
    pub fn import(&self, captures: Vec<NewCapture>) -> Pending<Vec<Option<Summary>>> {
        self.queue.push(|mut batch| {
            batch.check_room()?;
            let store =
                |capture: NewCapture| match batch.writer.has_key(capture.row.identity.import)? {
                    true => Ok(None),
                    false => capture.store(&mut batch).map(|(summary, _)| Some(summary)),
                };
            captures.into_iter().map(store).collect()
        })
    }

    /// Gives captures new readings, and links them afresh; with `None`, only the latter.
    /// Successive calls must go from the oldest capture to the newest. The last one says how far
    /// they went, so that whatever has arrived since is linked afresh too.
    pub fn reread(
        &self,
        readings: Vec<(CaptureId, Option<Reading>)>,
        ends_at: Option<CaptureId>,
    ) -> Pending<()> {
        self.queue.push(move |batch| {
            batch.writer.write_keys()?;
            file::set_cache(&batch.writer.db, ends_at.is_none())?;
            let last = batch.writer.revision.last_id;
            let later = (ends_at.unwrap_or(last) + 1..=last).map(|id| (id, None));
            for (id, reading) in readings.into_iter().chain(later) {
                batch
                    .writer
                    .relink(id, |row| reading.into_iter().for_each(|reading| reading.apply(row)))?;
            }
            Ok(())
        })
    }

    /// Starts reading back the newest keys, which the first capture would otherwise wait for.
    pub fn warm_up(&self) {
        drop(self.queue.push(|_| Ok(())));
    }

    /// Notes a hash of the settings by which an endpoint's captures were judged, or forgets it.
    pub fn set_judged(&self, endpoint: &str, settings: Option<i64>) -> Pending<()> {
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

    pub fn set_pinned(&self, ids: &[CaptureId], pinned: bool) -> Result<()> {
        self.set_mark(ids, Marks::PINNED, pinned)
    }

    /// Stops counting these as missed or held.
    pub fn dismiss(&self, ids: &[CaptureId]) -> Result<()> {
        self.set_mark(ids, Marks::SETTLED, true)
    }

    /// An empty note removes it.
    pub fn set_note(&self, id: CaptureId, note: &str) -> Result<()> {
        let note = Some(note.trim().to_owned()).filter(|note| !note.is_empty());
        self.queue
            .push(move |batch| batch.writer.update(id, |summary| summary.note = note).map(drop))
            .wait()
    }

    /// Deletes captures with their attempts, gives the space back, and says how many there were.
    pub fn delete(&self, ids: &[CaptureId]) -> Result<u64> {
        let ids = ids.iter().copied().sorted_unstable().collect_vec();
        let mut deleted = 0;
        // Newest first, so that no row is linked afresh only to be deleted.
        for chunk in ids.rchunks(DELETE_CHUNK).map(Vec::from) {
            let delete = move |batch: Batch| {
                batch.writer.write_keys()?;
                batch.writer.remove(&chunk)
            };
            deleted += self.queue.push(delete).wait()?;
        }
        self.shrink()?;
        Ok(deleted)
    }

    /// The oldest captures that must go for the history to fit in about `bytes`. Pinned ones stay,
    /// and so do those that still wait to be sent on.
    pub fn prunable(&self, bytes: u64) -> Result<Vec<CaptureId>> {
        /// A row's columns and keys, beside its head and body.
        const OVERHEAD: u64 = 250;
        self.read(|db| {
            let mut excess = super::read::size(db)?.saturating_sub(bytes);
            let mut query = db.prepare("SELECT id, state, length(head) + length(body) FROM captures JOIN payloads USING (id) ORDER BY id")?;
            let mut rows = query.query([])?;
            let mut ids = Vec::new();
            while let Some(row) = rows.next()?.filter(|_| excess > 0) {
                let state: State = row.get(1)?;
                if !(state.marks.contains(Marks::PINNED) || state.is_held() || state.is_missed()) {
                    ids.push(row.get(0)?);
                    excess = excess.saturating_sub(u64::from(row.get::<_, u32>(2)?) + OVERHEAD);
                }
            }
            Ok(ids)
        })
    }

    /// Deletes [`Self::prunable`] captures, and says how many.
    pub fn prune(&self, bytes: u64) -> Result<u64> {
        self.delete(&self.prunable(bytes)?)
    }

    /// Deletes every capture and attempt.
    pub fn clear(&self) -> Result<()> {
        self.queue.push(|batch| batch.writer.remove_all()).wait()?;
        self.shrink()
    }

    fn set_mark(&self, ids: &[CaptureId], mark: Marks, on: bool) -> Result<()> {
        for chunk in ids.chunks(DELETE_CHUNK).map(Vec::from) {
            let mark_each = move |batch: Batch| {
                chunk.iter().try_for_each(|&id| {
                    batch.writer.update(id, |summary| summary.state.marks.set(mark, on)).map(drop)
                })
            };
            self.queue.push(mark_each).wait()?;
        }
        Ok(())
    }

    fn shrink(&self) -> Result<()> {
        // In steps, so that the log needs little room on a disk that may be full.
        let step = |batch: Batch| {
            // Whoever shows the size must look again.
            batch.writer.revision.edits += 1;
            let freed = batch
                .writer
                .db
                .prepare("PRAGMA incremental_vacuum(1000)")?
                .query_map([], |_| Ok(()))?
                .try_fold(0, |count, page| page.map(|()| count + 1));
            Ok(freed?)
        };
        while self.queue.push(step).wait()? > 0_usize {}
        let checkpoint = || -> Result<()> {
            let db = file::connect_to_write(&self.path)?;
            // Arrivals wait while this does; if a long search is in the way, a later checkpoint will do.
            db.busy_timeout(std::time::Duration::from_millis(200))?;
            Ok(db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
        };
        checkpoint().map_err(|error| error.at(&self.path))
    }
}
