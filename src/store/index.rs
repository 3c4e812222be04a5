//! Which captures have a key. Keys are random, and one index write for each would touch a page
//! for each; so the newest stay in memory until they can be written together. Nothing is lost in
//! a crash, as they are read back from the captures themselves.

use std::sync::LazyLock;

use foldhash::HashMap;
use rusqlite::{Connection, OptionalExtension, params_from_iter};

use super::Result;
use super::bloom::BloomFilter;
use super::row::Identity;
use crate::model::CaptureId;

/// Bounds the memory held, and the rows to read back at a start.
const MAX_UNWRITTEN_CAPTURES: i64 = 80_000;
/// Keys written for each new capture. It has at most six, so the writing soon ends.
const KEYS_A_CAPTURE: usize = 16;
/// Keys that the Bloom filter reads for each new capture, until it knows them all.
const LEARNED_A_CAPTURE: u32 = 64;
/// Captures that a recheck has left out, whose keys are read for each one that it takes.
const PASSED_A_CAPTURE: u32 = 16;
/// Keys in one statement.
const ROWS: usize = 32;

pub(super) type Keys = [Option<i64>; 6];

/// The key that exact copies of a delivery share.
pub(super) fn delivery_key(identity: Identity) -> Option<i64> {
    identity.event.map(|event| event.rotate_left(32) ^ identity.delivery)
}

/// The keys under which a capture is listed. The first of an event is compared with directly,
/// so only the later ones need their delivery key.
pub(super) fn keys_of(identity: Identity, id: CaptureId, first: Option<CaptureId>) -> Keys {
    let delivery = if first == Some(id) { None } else { delivery_key(identity) };
    [identity.event, identity.object, identity.import, identity.signed, identity.once, delivery]
}

/// Visits up to `limit` of the captures that lie between two others, and gives how many.
fn read_keys(
    db: &Connection,
    (after, before): (CaptureId, CaptureId),
    limit: u32,
    mut visit: impl FnMut(CaptureId, Keys),
) -> Result<u32> {
    let mut query = db.prepare_cached(
        "SELECT id, first_any, event_key, object_key, import_key, delivery_hash, signed_key, once_key
         FROM captures WHERE id > ? AND id < ? ORDER BY id",
    )?;
    let (mut rows, mut count) = (query.query([after, before])?, 0);
    while count < limit
        && let Some(row) = rows.next()?
    {
        let identity = Identity {
            event: row.get(2)?,
            object: row.get(3)?,
            import: row.get(4)?,
            delivery: row.get(5)?,
            signed: row.get(6)?,
            once: row.get(7)?,
            content: 0,
        };
        visit(row.get(0)?, keys_of(identity, row.get(0)?, row.get(1)?));
        count += 1;
    }
    Ok(count)
}

#[derive(Default)]
pub(super) struct Index {
    /// The `keys` table covers the captures up to here.
    pub written_through: CaptureId,
    /// Memory covers those from there to here.
    known_through: CaptureId,
    unwritten: Vec<(i64, CaptureId)>,
    /// Those up to `writing_through` that are on their way to the table, the next one last.
    writing: Vec<(i64, CaptureId)>,
    writing_through: CaptureId,
    latest: HashMap<i64, CaptureId>,
    bloom: BloomFilter,
    /// During a recheck, the keys of the captures up to this one. It spares a search for an
    /// earlier capture, which `bloom` cannot: that holds every capture's own keys.
    passed: Option<(CaptureId, BloomFilter)>,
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
            self.distrust();
            self.restart_at(written_through);
        }
        if self.known_through < last_id {
            let unknown = (self.known_through, CaptureId::MAX);
            read_keys(db, unknown, u32::MAX, |id, keys| self.append(id, keys))?;
            self.known_through = last_id;
        }
        Ok(())
    }

    pub fn append(&mut self, id: CaptureId, keys: Keys) {
        for key in keys.into_iter().flatten() {
            self.unwritten.push((key, id));
            self.latest.insert(key, id);
            self.bloom.add(key);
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
        let Some(key) = key.filter(|&key| self.bloom.may_hold(key)) else { return Ok(None) };
        if let Some((through, passed)) = &self.passed
            && id <= through.next()
            && !passed.may_hold(key)
        {
            return Ok(None);
        }
        if let Some(&latest) = self.latest.get(&key) {
            return Ok(Some(latest));
        }
        let mut query = db.prepare_cached(
            "SELECT capture FROM keys WHERE key = ? AND capture < ? ORDER BY capture DESC LIMIT 1",
        )?;
        Ok(query.query_row((key, id), |row| row.get(0)).optional()?)
    }

    /// For when another process may have written keys.
    pub fn distrust(&mut self) {
        self.bloom.distrust();
        self.passed = None;
    }

    /// Tells that a recheck has come to `id`, and catches up on some of the captures that it left out.
    pub fn approach(&mut self, db: &Connection, id: CaptureId) -> Result<()> {
        self.passed.take_if(|(through, _)| *through >= id);
        let (through, passed) =
            self.passed.get_or_insert_with(|| (CaptureId::default(), BloomFilter::empty()));
        if through.next() < id {
            let count = read_keys(db, (*through, id), PASSED_A_CAPTURE, |left_out, keys| {
                keys.into_iter().flatten().for_each(|key| passed.add(key));
                *through = left_out;
            })?;
            if count < PASSED_A_CAPTURE {
                *through = id.previous();
            }
        }
        Ok(())
    }

    pub fn end_recheck(&mut self) {
        self.passed = None;
    }

    /// Once enough keys have gathered, writes a slice of them with each commit, so that no
    /// arrival waits for them all.
    pub fn write_some(&mut self, db: &Connection, new_captures: usize) -> Result<()> {
        self.bloom.learn(db, LEARNED_A_CAPTURE * new_captures as u32)?;
        let unwritten_captures = self.known_through.0 - self.written_through.0;
        if !self.writing.is_empty() || unwritten_captures >= MAX_UNWRITTEN_CAPTURES {
            self.write_part(db, new_captures.max(ROWS))?;
        }
        Ok(())
    }

    /// Writes the next slice of keys. True once it was the last.
    pub fn write_part(&mut self, db: &Connection, captures: usize) -> Result<bool> {
        if self.writing.is_empty() {
            self.writing = std::mem::take(&mut self.unwritten);
            self.writing_through = self.known_through;
            self.writing.sort_unstable_by(|one, other| other.cmp(one));
        }
        let start = self.writing.len().saturating_sub(KEYS_A_CAPTURE * captures);
        Self::insert_all(db, &mut self.writing.split_off(start))?;
        if self.writing.is_empty() {
            self.written_through = self.writing_through;
            self.latest.retain(|_, id| *id > self.writing_through);
        }
        Ok(self.writing.is_empty())
    }

    pub fn write(&mut self, db: &Connection) -> Result<()> {
        self.unwritten.append(&mut self.writing);
        Self::insert_all(db, &mut self.unwritten)?;
        self.restart_at(self.known_through);
        Ok(())
    }

    fn insert_all(db: &Connection, keys: &mut [(i64, CaptureId)]) -> Result<()> {
        static SQL: LazyLock<String> = LazyLock::new(|| {
            format!("INSERT OR IGNORE INTO keys VALUES {}", ["(?, ?)"; ROWS].join(","))
        });
        keys.sort_unstable();
        let (groups, rest) = keys.as_chunks::<ROWS>();
        for group in groups {
            db.prepare_cached(&SQL)?
                .execute(params_from_iter(group.iter().flat_map(|&(key, id)| [key, id.0])))?;
        }
        rest.iter().try_for_each(|&(key, id)| Self::insert(db, key, id))
    }

    /// Changes the written keys of a capture. A recheck that has come to it has then passed it.
    pub fn replace(&mut self, db: &Connection, id: CaptureId, old: Keys, new: Keys) -> Result<()> {
        if let Some((through, passed)) = &mut self.passed
            && id <= through.next()
        {
            new.into_iter().flatten().for_each(|key| passed.add(key));
            *through = id.max(*through);
        }
        for (old, new) in old.into_iter().zip(new).filter(|(old, new)| old != new) {
            if let Some(key) = old {
                db.prepare_cached("DELETE FROM keys WHERE key = ? AND capture = ?")?
                    .execute((key, id))?;
            }
            if let Some(key) = new {
                self.bloom.add(key);
                Self::insert(db, key, id)?;
            }
        }
        Ok(())
    }

    fn insert(db: &Connection, key: i64, id: CaptureId) -> Result<()> {
        db.prepare_cached("INSERT OR IGNORE INTO keys VALUES (?, ?)")?.execute((key, id))?;
        Ok(())
    }

    fn restart_at(&mut self, written_through: CaptureId) {
        self.unwritten.clear();
        self.writing.clear();
        self.latest.clear();
        self.written_through = written_through;
        self.known_through = written_through;
    }
}

#[cfg(test)]
mod tests {
    use crate::model::CaptureId;
    use crate::model::{Judgement, Marks, Request};
    use crate::store::{NewCapture, Reading, Store};

    fn reading(event: i64) -> Reading {
        let judgement = Judgement { event_id: Some(event.to_string()), ..Judgement::default() };
        Reading { provider: Some("snapex".into()), judgement, ..Reading::default() }
    }

    /// Stores these events, and gives the capture that the last one repeats.
    fn add(store: &Store, events: impl Iterator<Item = i64>) -> Option<i64> {
        let capture = |event: i64| {
            NewCapture::new(
                Request::default(),
                jiff::Timestamp::UNIX_EPOCH,
                reading(event),
                Marks::empty(),
            )
        };
        store
            .import(events.map(capture).collect())
            .wait()
            .unwrap()
            .pop()??
            .duplicate_of
            .map(|id| id.0)
    }

    #[test]
    fn no_duplicate_is_missed_while_keys_are_on_their_way_to_the_table() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Store::open(&folder.path().join("history.sqlite")).unwrap();
        let written = |store: &Store| store.read(super::super::Revision::read).unwrap().1;
        let (mut one, other) = (open(), open());
        let many = super::MAX_UNWRITTEN_CAPTURES;
        add(&one, 1..many);
        for step in 1..=40 {
            if step == 5 {
                assert_eq!(written(&one).0, 0, "a restart in the middle of the writing");
                one = open();
            }
            let (store, fresh) = (if step % 8 == 0 { &other } else { &one }, many + step * 200);
            assert_eq!(add(store, fresh..fresh + 200), None);
            assert_eq!(add(store, [step * 1_999].into_iter()), Some(step * 1_999));
            assert_eq!(
                add(&one, [fresh].into_iter()),
                Some(one.revision().unwrap().last_id.0 - 201)
            );
        }
        assert!(written(&one).0 >= many);
    }

    #[test]
    fn a_recheck_finds_earlier_copies_among_the_captures_that_it_leaves_out() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("history.sqlite")).unwrap();
        add(&store, 1..=100);
        // Near the captures that it has passed, far from them, and as one that it has just changed.
        let changes = [(5, 3), (60, 59), (61, 777), (99, 777), (100, 5)];
        let readings = changes.map(|(id, event)| (CaptureId(id), Some(reading(event))));
        store.reread(readings.into(), Some(CaptureId(100))).wait().unwrap();
        let rows = store.all_summaries(&changes.map(|(id, _)| CaptureId(id))).unwrap();
        let firsts = rows.iter().map(|row| row.duplicate_of.map(|id| id.0));
        assert_eq!(Vec::from_iter(firsts), [Some(3), Some(59), None, Some(61), None]);
    }

    #[test]
    fn keys_that_another_process_has_changed_are_found() {
        let folder = tempfile::tempdir().unwrap();
        let [one, other] =
            [(); 2].map(|()| Store::open(&folder.path().join("history.sqlite")).unwrap());
        add(&one, 1..3);
        one.reread(Vec::new(), None).wait().unwrap();
        other.reread(vec![(CaptureId(1), Some(reading(77)))], Some(CaptureId(2))).wait().unwrap();
        assert_eq!(add(&one, [77].into_iter()), Some(1));
    }
}
