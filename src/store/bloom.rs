//! A Bloom filter over the `keys` table. Most keys are new, and this says so without a search.
//! It is filled a slice at a time, in the order of the keys, so that no start waits for it.

use rusqlite::Connection;

use super::Result;

/// 4 MiB: wrong for one new key in a hundred, at a million captures.
const WORDS: usize = 1 << 19;

pub(super) struct BloomFilter {
    words: Vec<u64>,
    /// It knows every key up to here.
    known_through: Option<i64>,
}

impl Default for BloomFilter {
    fn default() -> Self {
        Self { words: vec![0; WORDS], known_through: None }
    }
}

impl BloomFilter {
    /// One that is not about the table, and so has nothing to learn.
    pub fn empty() -> Self {
        Self { known_through: Some(i64::MAX), ..Self::default() }
    }

    pub fn may_hold(&self, key: i64) -> bool {
        let (word, bits) = place(key);
        Some(key) > self.known_through || self.words[word] & bits == bits
    }

    /// Must be told of every key that this process writes.
    pub fn add(&mut self, key: i64) {
        let (word, bits) = place(key);
        self.words[word] |= bits;
    }

    /// For when another process may have written keys.
    pub fn distrust(&mut self) {
        self.known_through = None;
    }

    /// Reads up to `count` more keys.
    pub fn learn(&mut self, db: &Connection, count: u32) -> Result<()> {
        if count == 0 || self.known_through == Some(i64::MAX) {
            return Ok(());
        }
        let from = self.known_through.map_or(i64::MIN, |key| key + 1);
        let mut query = db.prepare_cached("SELECT key FROM keys WHERE key >= ? ORDER BY key")?;
        let mut rows = query.query([from])?;
        for _ in 0..count {
            let key = rows.next()?.map_or(Ok(i64::MAX), |row| row.get(0))?;
            self.add(key);
            self.known_through = Some(key);
            if key == i64::MAX {
                break;
            }
        }
        Ok(())
    }
}

/// Keys are hashes already, so their own bits will do.
fn place(key: i64) -> (usize, u64) {
    let bit = |shift: u32| 1 << (key >> shift & 63);
    (key as usize % WORDS, bit(20) | bit(26) | bit(32))
}
