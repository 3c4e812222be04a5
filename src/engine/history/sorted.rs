//! Captures in the order of a key, with the keys kept so that arrivals can be placed.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use foldhash::HashSet;

use super::History;
use crate::model::{CaptureId, Decimal, SortKey};
use crate::store::Result;

/// Above the first byte of any number's key.
const TEXT: u8 = 3;

/// Numbers go before text, and captures with no value last. Equal ones stay oldest first.
#[derive(Clone, Debug, Default)]
pub struct Sorted {
    entries: Vec<Entry>,
    /// Each key after a byte with its length. An empty key is no value.
    keys: Vec<u8>,
    reverse: bool,
    newest: CaptureId,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    id: CaptureId,
    key_at: usize,
}

impl History {
    /// `progress` is told how many captures are read of how many. `None` if it breaks.
    pub fn sort(
        &self,
        ids: &[CaptureId],
        key: &SortKey,
        reverse: bool,
        mut progress: impl FnMut(u64, u64) -> ControlFlow<()>,
    ) -> Result<Option<Sorted>> {
        let mut sorted = Sorted { reverse, ..Sorted::default() };
        let mut entries = Vec::with_capacity(ids.len());
        let read = self.store.sort_values(ids, key, compact, |keys| {
            entries.extend(keys.iter().map(|(id, key)| sorted.keep(*id, key)));
            progress(entries.len() as u64, ids.len() as u64)
        })?;
        Ok(read.is_continue().then(|| {
            entries.sort_unstable_by(|one, other| sorted.compare(*one, *other));
            Sorted { entries, ..sorted }
        }))
    }
}

/// Bytes that sort as the values should, and fit a length of one byte.
fn compact(text: Option<String>) -> Vec<u8> {
    let Some(text) = text else { return Vec::new() };
    let key = match Decimal::parse(&text) {
        Some(number) => number.sort_bytes(),
        None => [&[TEXT], text.as_bytes()].concat(),
    };
    key[..key.len().min(u8::MAX.into())].to_vec()
}

impl Sorted {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn get(&self, place: usize) -> Option<CaptureId> {
        self.entries.get(place).map(|entry| entry.id)
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = CaptureId> + ExactSizeIterator {
        self.entries.iter().map(|entry| entry.id)
    }

    /// Whether any capture has a value.
    pub fn has_values(&self) -> bool {
        self.entries.first().is_some_and(|entry| !self.key(*entry).is_empty())
    }

    /// Places captures that were sorted in the same way. One that is here already moves.
    pub fn merge(&mut self, other: &Self) {
        // The default one has no direction of its own.
        self.reverse = other.reverse;
        self.remove(&Vec::from_iter(other.ids().filter(|id| *id <= self.newest)));
        let mut end = self.entries.len();
        self.entries.extend(&other.entries);
        // From the back, so that each entry moves once.
        for (before, entry) in other.entries.iter().enumerate().rev() {
            let entry = self.keep(entry.id, other.key(*entry));
            let place =
                self.entries[..end].partition_point(|own| self.compare(*own, entry).is_lt());
            self.entries.copy_within(place..end, place + before + 1);
            self.entries[place + before] = entry;
            end = place;
        }
    }

    pub fn remove(&mut self, ids: &[CaptureId]) {
        if !ids.is_empty() {
            let ids = HashSet::from_iter(ids);
            self.entries.retain(|entry| !ids.contains(&entry.id));
        }
    }

    fn keep(&mut self, id: CaptureId, key: &[u8]) -> Entry {
        let key_at = self.keys.len();
        self.keys.push(key.len() as u8);
        self.keys.extend(key);
        self.newest = self.newest.max(id);
        Entry { id, key_at }
    }

    fn key(&self, entry: Entry) -> &[u8] {
        &self.keys[entry.key_at + 1..][..self.keys[entry.key_at].into()]
    }

    fn compare(&self, one: Entry, other: Entry) -> Ordering {
        let (key, other_key) = (self.key(one), self.key(other));
        let by_value = if self.reverse { other_key.cmp(key) } else { key.cmp(other_key) };
        key.is_empty().cmp(&other_key.is_empty()).then(by_value).then(one.id.cmp(&other.id))
    }
}
