//! The writing connection. Every change to `captures` passes through here, which keeps the keys,
//! tallies and repeat counts true to the rows.

use std::path::Path;
use std::sync::LazyLock;

use foldhash::HashMap;
use itertools::Itertools;
use rusqlite::{Connection, params};

use super::index::{Index, Keys, keys_of};
use super::read::Revision;
use super::reserve::Reserve;
use super::row::{COLUMNS, Row};
use super::write::ROW_OVERHEAD;
use super::{Result, StoreError, file, links};
use crate::model::{CaptureId, Delivery, Marks, State, Summary, Trust};

pub(super) struct Writer {
    pub db: Connection,
    /// See [`file::identity`].
    pub file: u64,
    pub revision: Revision,
    /// The size of the history as this transaction began, and what it has added since.
    pub bytes: u64,
    /// The rows changed in this transaction, for the journal.
    pub edited: Vec<(i64, CaptureId)>,
    /// Takes the columns in their order.
    update_sql: String,
    pub index: Index,
    pub reserve: Reserve,
    /// Captures in this transaction.
    inserted: usize,
    /// This transaction's changes to the count and bytes of each endpoint and state.
    pub tallies: HashMap<String, HashMap<State, (i64, i64)>>,
}

impl Writer {
    pub fn open(path: &Path) -> Result<Self> {
        // It may be a new file, which another process is still setting up.
        let _checked = file::open_and_migrate(path)?;
        let file = file::identity(path)?;
        let db = file::connect_to_write(path)?;
        let update_sql = {
            let all = db.prepare("SELECT * FROM captures")?;
            let columns = all
                .column_names()
                .zip(1..)
                .skip(1)
                .map(|(name, number)| format!("{name} = ?{number}"))
                .join(", ");
            format!("UPDATE captures SET {columns} WHERE id = ?1")
        };
        Ok(Self {
            update_sql,
            db,
            file,
            revision: Revision::default(),
            bytes: 0,
            edited: Vec::new(),
            index: Index::default(),
            reserve: Reserve::new(path),
            inserted: 0,
            tallies: HashMap::default(),
        })
    }

    pub fn begin(&mut self) -> Result<()> {
        self.db.prepare_cached("BEGIN IMMEDIATE")?.execute([])?;
        let (revision, written_through) = Revision::read(&self.db)?;
        if revision.edits != self.revision.edits {
            self.index.distrust();
        }
        self.revision = revision;
        self.reserve.forget();
        self.bytes = super::read::size(&self.db)?;
        self.index.catch_up(&self.db, written_through, self.revision.last_id)
    }

    pub fn commit(&mut self) -> Result<()> {
        self.index.write_some(&self.db, std::mem::take(&mut self.inserted))?;
        for (endpoint, states) in &mut self.tallies {
            for (state, (count, bytes)) in states.drain().filter(|(_, change)| *change != (0, 0)) {
                let sql = "INSERT INTO tallies VALUES (?1, ?2, ?3, ?4)
                           ON CONFLICT DO UPDATE SET count = count + ?3, bytes = bytes + ?4";
                self.db.prepare_cached(sql)?.execute(params![endpoint, state, count, bytes])?;
            }
        }
        let Revision { last_id, edits, last_attempt } = self.revision;
        let sql =
            "UPDATE history SET last_id = ?, indexed_through = ?, edits = ?, last_attempt = ?";
        self.db.prepare_cached(sql)?.execute(params![
            last_id,
            self.index.written_through,
            edits,
            last_attempt,
        ])?;
        self.db.prepare_cached("COMMIT")?.execute([])?;
        Ok(())
    }

    /// Must precede [`Self::relink`] and any removal.
    pub fn write_keys(&mut self) -> Result<()> {
        self.index.write(&self.db)
    }

    pub fn has_key(&self, key: Option<i64>) -> Result<bool> {
        Ok(self.index.previous(&self.db, key, CaptureId::MAX)?.is_some())
    }

    /// Numbers and links a new row, lets `finish` act on its links, and stores it.
    pub fn insert(&mut self, row: &mut Row, finish: impl FnOnce(&mut Summary)) -> Result<()> {
        static SQL: LazyLock<String> =
            LazyLock::new(|| format!("INSERT INTO captures VALUES ({})", ["?"; COLUMNS].join(",")));
        self.inserted += 1;
        self.revision.last_id = self.revision.last_id.next();
        row.summary.id = self.revision.last_id;
        links::adopt_event(&self.db, &self.index, row)?;
        links::link(&self.db, &self.index, row)?;
        finish(&mut row.summary);
        row.write(&mut *self.db.prepare_cached(&SQL)?)?;
        self.index.append(row.summary.id, keys(row));
        self.tally(&row.summary, 1);
        self.bytes += row.summary.stored_bytes;
        self.count_repeat(row.summary.duplicate_of, 1)?;
        if row.summary.state.is_owed() && self.settle(row, row.running.previous)? {
            row.summary.state.progress = Some(Delivery::Delivered);
        }
        Ok(())
    }

    /// Changes what does not bear on links: marks, the note, the reply.
    pub fn update(&mut self, id: CaptureId, change: impl FnOnce(&mut Summary)) -> Result<Row> {
        let old = Row::load(&self.db, id)?.ok_or(StoreError::NoCapture(id))?;
        let mut new = old.clone();
        change(&mut new.summary);
        self.replace(&old, &new)?;
        Ok(new)
    }

    pub fn newest_of_event(&self, row: &Row) -> Result<Option<CaptureId>> {
        self.index.previous(&self.db, row.identity.event, CaptureId::MAX)
    }

    /// The bytes of the received requests that failed under their endpoint's secret.
    pub fn strangers_bytes(&self) -> Result<u64> {
        let mut query = self.db.prepare_cached("SELECT state, bytes FROM tallies")?;
        let committed = query.query_map([], |row| row.try_into())?;
        let mut all: Vec<(State, i64)> = committed.collect::<rusqlite::Result<_>>()?;
        all.extend(self.tallies.values().flatten().map(|(&state, &(_, bytes))| (state, bytes)));
        all.retain(|(state, _)| is_strangers(*state));
        Ok(all.iter().map(|(_, bytes)| bytes).sum::<i64>().unsigned_abs())
    }

    /// Changes a row and links it afresh. Rows must be relinked oldest first.
    pub fn relink(&mut self, id: CaptureId, change: impl FnOnce(&mut Row)) -> Result<()> {
        let Some(old) = Row::load(&self.db, id)? else { return Ok(()) };
        let mut new = old.clone();
        change(&mut new);
        // A new reading has put back the key of its own id.
        if new != old {
            links::adopt_event(&self.db, &self.index, &mut new)?;
        }
        links::link(&self.db, &self.index, &mut new)?;
        self.index.replace(&self.db, id, keys(&old), keys(&new))?;
        self.replace(&old, &new)?;
        // A new verdict or identity can show that the app has accepted the event.
        if old.summary.state != new.summary.state || old.identity != new.identity {
            self.settle(&new, new.running.previous)?;
        }
        Ok(())
    }

    fn replace(&mut self, old: &Row, new: &Row) -> Result<()> {
        if old == new {
            return Ok(());
        }
        new.write(&mut *self.db.prepare_cached(&self.update_sql)?)?;
        self.revision.edits += 1;
        self.edited.push((self.revision.edits, new.summary.id));
        self.bytes += new.summary.stored_bytes.saturating_sub(old.summary.stored_bytes);
        self.tally(&old.summary, -1);
        self.tally(&new.summary, 1);
        if old.summary.duplicate_of != new.summary.duplicate_of {
            self.count_repeat(old.summary.duplicate_of, -1)?;
            self.count_repeat(new.summary.duplicate_of, 1)?;
        }
        Ok(())
    }

    pub fn tally(&mut self, summary: &Summary, change: i64) {
        let states = self.tallies.entry(summary.endpoint.clone()).or_default();
        let (count, bytes) = states.entry(summary.state).or_default();
        *count += change;
        *bytes += change * (summary.stored_bytes + ROW_OVERHEAD) as i64;
    }

    pub fn count_repeat(&self, first: Option<CaptureId>, change: i64) -> Result<()> {
        if let Some(first) = first {
            self.db
                .prepare_cached("UPDATE captures SET repeats = repeats + ? WHERE id = ?")?
                .execute((change, first))?;
        }
        Ok(())
    }
}

pub(super) fn is_strangers(state: State) -> bool {
    state.trust == Trust::Failed && !state.marks.contains(Marks::IMPORTED)
}

pub(super) fn keys(row: &Row) -> Keys {
    keys_of(row.identity, row.summary.id, row.running.first[0])
}
