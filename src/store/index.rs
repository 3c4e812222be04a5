//! Which captures have a key. Keys are random, and one index write for each would touch a page
//! for each; so the newest stay in memory until they can be written together. Nothing is lost in
//! a crash, as they are read back from the captures themselves.

use foldhash::HashMap;
use rusqlite::{Connection, OptionalExtension};

use super::Result;
use super::row::Identity;
use crate::model::CaptureId;

/// Bounds the memory held, and the rows to read back at a start.
const MAX_UNWRITTEN_CAPTURES: i64 = 100_000;

/// The key that exact copies of a delivery share.
pub(super) fn delivery_key(identity: Identity) -> Option<i64> {
    identity.event.map(|event| event.rotate_left(32) ^ identity.delivery)
}

/// The keys under which a capture is listed. The first of an event is compared with directly,
/// so only the later ones need their delivery key.
pub(super) fn keys_of(
    identity: Identity,
    id: CaptureId,
    first: Option<CaptureId>,
) -> [Option<i64>; 4] {
    [
        identity.event,
        identity.object,
        identity.import,
        delivery_key(identity).filter(|_| first != Some(id)),
    ]
}

#[derive(Default)]
pub(super) struct Index {
    /// The `keys` table covers the captures up to here.
    pub written_through: CaptureId,
    /// Memory covers those from there to here.
    known_through: CaptureId,
    unwritten: Vec<(i64, CaptureId)>,
    latest: HashMap<i64, CaptureId>,
}

impl Index {
    /// Takes in what other processes have stored. Any that changed older keys wrote all keys first.
    pub fn catch_up(
        &mut self,
        db: &Connection,
        written_through: CaptureId,
        last_id: CaptureId,
    ) -> Result<()> {
        if written_through != self.written_through {
            self.restart_at(written_through);
        }
        if self.known_through < last_id {
            let mut query = db.prepare_cached(
                "SELECT id, first_any, event_key, object_key, import_key, delivery_hash FROM captures WHERE id > ?",
            )?;
            let mut rows = query.query([self.known_through])?;
            while let Some(row) = rows.next()? {
                let identity = Identity {
                    event: row.get(2)?,
                    object: row.get(3)?,
                    import: row.get(4)?,
                    delivery: row.get(5)?,
                    content: 0,
                };
                self.append(row.get(0)?, keys_of(identity, row.get(0)?, row.get(1)?));
            }
            self.known_through = last_id;
        }
        Ok(())
    }

    pub fn append(&mut self, id: CaptureId, keys: [Option<i64>; 4]) {
        for key in keys.into_iter().flatten() {
            self.unwritten.push((key, id));
            self.latest.insert(key, id);
        }
        self.known_through = id;
    }

    /// The last capture before `id` with this key. For any but a new capture, write the keys first.
    pub fn previous(
        &self,
        db: &Connection,
        key: Option<i64>,
        id: CaptureId,
    ) -> Result<Option<CaptureId>> {
        let Some(key) = key else { return Ok(None) };
        if let Some(&latest) = self.latest.get(&key) {
            return Ok(Some(latest));
        }
        let mut query = db.prepare_cached(
            "SELECT capture FROM keys WHERE key = ? AND capture < ? ORDER BY capture DESC LIMIT 1",
        )?;
        Ok(query.query_row([key, id], |row| row.get(0)).optional()?)
    }

    pub fn is_due(&self) -> bool {
        self.known_through - self.written_through >= MAX_UNWRITTEN_CAPTURES
    }

    pub fn write(&mut self, db: &Connection) -> Result<()> {
        self.unwritten.sort_unstable();
        for &(key, id) in &self.unwritten {
            Self::insert(db, key, id)?;
        }
        self.restart_at(self.known_through);
        Ok(())
    }

    /// Changes the written keys of a capture.
    pub fn replace(
        db: &Connection,
        id: CaptureId,
        old: [Option<i64>; 4],
        new: [Option<i64>; 4],
    ) -> Result<()> {
        for (old, new) in old.into_iter().zip(new).filter(|(old, new)| old != new) {
            if let Some(key) = old {
                db.prepare_cached("DELETE FROM keys WHERE key = ? AND capture = ?")?
                    .execute([key, id])?;
            }
            if let Some(key) = new {
                Self::insert(db, key, id)?;
            }
        }
        Ok(())
    }

    fn insert(db: &Connection, key: i64, id: CaptureId) -> Result<()> {
        db.prepare_cached("INSERT OR IGNORE INTO keys VALUES (?, ?)")?.execute([key, id])?;
        Ok(())
    }

    fn restart_at(&mut self, written_through: CaptureId) {
        self.unwritten.clear();
        self.latest.clear();
        (self.written_through, self.known_through) = (written_through, written_through);
    }
}
