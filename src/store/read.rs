//! Looking captures up.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use rusqlite::{Connection, OptionalExtension};

use super::attempts::relayed_reply;
use super::row::{COLUMNS, Row, read_reply};
use super::{Result, Store, StoreError};
use crate::model::{
    Capture, CaptureId, Filter, Marks, Reply, Request, SignatureVerdict, State, Summary,
};

const WITH_BYTES: &str = "SELECT captures.*, url, reply_head, reply_body, head, body FROM captures JOIN payloads USING (id) WHERE id = ?";
/// How much [`Store::some_captures`] holds, besides its last capture.
const BYTES_AT_ONCE: u64 = 1 << 20;

/// Differs whenever any process has changed the history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision {
    /// Captures above an earlier revision's `last_id` are new.
    pub last_id: CaptureId,
    /// Grows when a stored capture is changed or deleted.
    pub edits: i64,
    pub last_attempt: i64,
}

impl Revision {
    /// Also gives the last capture whose keys are written.
    pub(super) fn read(db: &Connection) -> Result<(Self, CaptureId)> {
        let mut query =
            db.prepare_cached("SELECT last_id, edits, last_attempt, indexed_through FROM history")?;
        Ok(query.query_row([], |row| {
            Ok((
                Self { last_id: row.get(0)?, edits: row.get(1)?, last_attempt: row.get(2)? },
                row.get(3)?,
            ))
        })?)
    }
}

/// How many captures each endpoint has in each state. Reading it costs the same at any size.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts(pub Vec<(String, State, u64)>);

impl Counts {
    pub fn total(&self) -> u64 {
        self.count(|_, _| true)
    }

    /// How many may match `filter`, going by their states.
    pub(crate) fn allowed_by(&self, filter: &Filter) -> u64 {
        self.count(|_, state| filter.allows(state))
    }

    pub fn count(&self, wanted: impl Fn(&str, State) -> bool) -> u64 {
        self.0
            .iter()
            .filter(|(endpoint, state, _)| wanted(endpoint, *state))
            .map(|(_, _, count)| count)
            .sum()
    }

    pub(super) fn read(db: &Connection) -> Result<Self> {
        let mut query =
            db.prepare_cached("SELECT endpoint, state, count FROM tallies WHERE count > 0")?;
        let rows = query.query_map([], |row| {
            Ok((row.get(0)?, row.get(1)?, row.get::<_, i64>(2)?.unsigned_abs()))
        })?;
        Ok(Self(rows.collect::<rusqlite::Result<_>>()?))
    }
}

/// The captures of one second, by verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Arrivals {
    /// Valid and fresh.
    pub good: u32,
    /// A bad signature or timestamp.
    pub bad: u32,
    pub unchecked: u32,
}

/// What a recheck needs of a capture.
pub struct Stored<'a> {
    pub id: CaptureId,
    pub endpoint: &'a str,
    pub provider: Option<&'a str>,
    pub state: State,
    pub received_at: jiff::Timestamp,
    pub url: Option<&'a str>,
    pub head: &'a [u8],
    pub body: &'a [u8],
}

pub(super) fn size(db: &Connection) -> Result<u64> {
    Ok(pragma(db, "PRAGMA page_count")? * pragma(db, "PRAGMA page_size")?)
}

/// The size less the free pages, which a vacuum will cut off.
pub(super) fn live_size(db: &Connection) -> Result<u64> {
    let pages = pragma(db, "PRAGMA page_count")? - pragma(db, "PRAGMA freelist_count")?;
    Ok(pages * pragma(db, "PRAGMA page_size")?)
}

fn pragma(db: &Connection, sql: &str) -> Result<u64> {
    Ok(db.prepare_cached(sql)?.query_row([], |row| row.get::<_, u32>(0))?.into())
}

impl Store {
    pub fn revision(&self) -> Result<Revision> {
        self.read(|db| Ok(Revision::read(db)?.0))
    }

    pub fn counts(&self) -> Result<Counts> {
        self.read(Counts::read)
    }

    pub fn size_bytes(&self) -> Result<u64> {
        self.read(size)
    }

    /// The rows of those captures that still exist, in the order asked for.
    pub fn summaries(&self, ids: &[CaptureId]) -> Result<Vec<Summary>> {
        self.read(|db| {
            let mut query = db.prepare_cached("SELECT * FROM captures WHERE id = ?")?;
            let rows = ids.iter().map(|id| query.query_row([id], Row::read).optional());
            rows.filter_map(|row| row.transpose()).map(|row| Ok(row?.summary)).collect()
        })
    }

    /// Like [`Self::summaries`], but a capture that does not exist is an error.
    pub fn all_summaries(&self, ids: &[CaptureId]) -> Result<Vec<Summary>> {
        let found = self.summaries(ids)?;
        let is_missing =
            |(at, id): &(usize, &CaptureId)| found.get(*at).is_none_or(|one| one.id != **id);
        match ids.iter().enumerate().find(is_missing) {
            Some((_, &id)) => Err(StoreError::NoCapture(id)),
            None => Ok(found),
        }
    }

    pub fn capture(&self, id: CaptureId) -> Result<Capture> {
        let found = self.some_captures(&mut &[id][..], |id| Some(*id))?.pop();
        Ok(found.ok_or(StoreError::NoCapture(id))?.1)
    }

    /// Takes as many off `items` as are worth holding at once, and gives those that have a capture.
    pub(crate) fn some_captures<I: Copy>(
        &self,
        items: &mut &[I],
        id_of: impl Fn(&I) -> Option<CaptureId>,
    ) -> Result<Vec<(I, Capture)>> {
        self.read(|db| {
            let mut query = db.prepare_cached(WITH_BYTES)?;
            let (mut captures, mut bytes) = (Vec::new(), 0);
            while bytes < BYTES_AT_ONCE
                && let Some(item) = items.split_off_first()
            {
                let Some(mut capture) = query.query_row([id_of(item)], read_capture).optional()?
                else {
                    continue;
                };
                if capture.summary.state.marks.contains(Marks::SENT) {
                    capture.reply = relayed_reply(db, capture.summary.id)?.or(capture.reply);
                }
                bytes += capture.summary.stored_bytes;
                captures.push((*item, capture));
            }
            Ok(captures)
        })
    }

    /// What a capture's sender was told, without reading its body.
    pub fn reply(&self, id: CaptureId) -> Result<Option<Reply>> {
        self.read(|db| {
            let sql =
                "SELECT reply_status, reply_head, reply_body FROM captures JOIN payloads USING (id)
                       WHERE id = ? AND reply_status IS NOT NULL";
            let read = |row: &rusqlite::Row| read_reply(row.get(0)?, row, 1);
            let stored = db.prepare_cached(sql)?.query_row([id], read).optional()?;
            Ok(relayed_reply(db, id)?.or(stored))
        })
    }

    /// The newest `limit` captures of the same event as this one, oldest first.
    pub fn deliveries(&self, id: CaptureId, limit: u32) -> Result<Vec<Summary>> {
        self.sharing("event_key", id, limit)
    }

    /// The newest `limit` captures about the same object as this one, oldest first.
    pub(crate) fn object_events(&self, id: CaptureId, limit: u32) -> Result<Vec<Summary>> {
        self.sharing("object_key", id, limit)
    }

    /// The captures with these ids, by the Unix second of their arrival.
    pub(crate) fn arrivals(
        &self,
        ids: RangeInclusive<CaptureId>,
    ) -> Result<BTreeMap<i64, Arrivals>> {
        self.read(|db| {
            let mut seconds = BTreeMap::<_, Arrivals>::new();
            let mut query = db.prepare_cached(
                "SELECT state, received_ms / 1000 FROM captures WHERE id BETWEEN ? AND ?",
            )?;
            let mut rows = query.query([ids.start(), ids.end()])?;
            while let Some(row) = rows.next()? {
                let state: State = row.get(0)?;
                let second = seconds.entry(row.get(1)?).or_default();
                match state.signature {
                    _ if state.is_valid_and_fresh() => second.good += 1,
                    SignatureVerdict::Unchecked if !state.timestamp.is_bad() => {
                        second.unchecked += 1
                    }
                    _ => second.bad += 1,
                }
            }
            Ok(seconds)
        })
    }

    /// What [`Self::set_judged`] has noted.
    pub(crate) fn judged(&self) -> Result<BTreeMap<String, i64>> {
        self.read(|db| {
            Ok(db
                .prepare("SELECT * FROM judged")?
                .query_map([], |row| row.try_into())?
                .collect::<rusqlite::Result<_>>()?)
        })
    }

    pub(crate) fn is_upgrading(&self) -> Result<bool> {
        Ok(self.judged()?.contains_key(super::UPGRADE))
    }

    /// What [`Self::add_public_key`] has noted.
    pub fn public_keys(&self) -> Result<BTreeSet<i64>> {
        self.read(|db| {
            let mut query = db.prepare_cached("SELECT fingerprint FROM public_keys")?;
            Ok(query.query_map([], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
        })
    }

    /// Passes each capture with one of these ids to `visit`, oldest first, without copying its bytes.
    pub fn scan(
        &self,
        ids: RangeInclusive<CaptureId>,
        mut visit: impl FnMut(Stored),
    ) -> Result<()> {
        self.read(|db| {
            let sql = "SELECT id, endpoint, state, received_ms, url, head, body, provider
                       FROM captures JOIN payloads USING (id) WHERE id BETWEEN ? AND ? ORDER BY id";
            let mut query = db.prepare_cached(sql)?;
            let each = query.query_map([ids.start(), ids.end()], |row| {
                visit(Stored {
                    id: row.get(0)?,
                    endpoint: row.get_ref(1)?.as_str()?,
                    state: row.get(2)?,
                    received_at: row.get::<_, super::row::Millis>(3)?.0,
                    url: row.get_ref(4)?.as_str_or_null()?,
                    head: row.get_ref(5)?.as_blob()?,
                    body: row.get_ref(6)?.as_blob()?,
                    provider: row.get_ref(7)?.as_str_or_null()?,
                });
                Ok(())
            });
            Ok(each?.collect::<rusqlite::Result<()>>()?)
        })
    }

    fn sharing(&self, column: &str, id: CaptureId, limit: u32) -> Result<Vec<Summary>> {
        let sql = format!(
            "WITH wanted(key) AS (SELECT {column} FROM captures WHERE id = ?1)
             SELECT * FROM captures WHERE id IN (
                 SELECT capture FROM keys WHERE key = (SELECT key FROM wanted)
                 UNION ALL
                 SELECT id FROM captures WHERE id > (SELECT indexed_through FROM history) AND {column} = (SELECT key FROM wanted)
             ) ORDER BY id DESC LIMIT ?2"
        );
        self.read(|db| {
            let mut query = db.prepare_cached(&sql)?;
            let rows = query.query_map((id, limit), |row| Ok(Row::read(row)?.summary))?;
            let mut found = rows.collect::<rusqlite::Result<Vec<_>>>()?;
            found.reverse();
            Ok(found)
        })
    }
}

fn read_capture(row: &rusqlite::Row) -> rusqlite::Result<Capture> {
    let summary = Row::read(row)?.summary;
    Ok(Capture {
        url: row.get(COLUMNS)?,
        reply: summary
            .reply_status
            .map(|status| read_reply(status, row, COLUMNS + 1))
            .transpose()?,
        request: Request::from_bytes(
            row.get::<_, Vec<u8>>(COLUMNS + 3)?,
            row.get::<_, Vec<u8>>(COLUMNS + 4)?,
        ),
        summary,
    })
}
