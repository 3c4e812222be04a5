//! The entries of one import, kept on disk until all are read and can be put in order.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tempfile::SpooledTempFile;

use crate::formats::{Entry, Lacks};
use crate::model::{Reply, Request};

/// A smaller import never touches the disk.
const IN_MEMORY_BYTES: usize = 4 << 20;

/// The small fields of an entry, which its bytes follow.
#[derive(Serialize, Deserialize)]
struct Label {
    arrived: Option<Timestamp>,
    url: Option<String>,
    note: Option<String>,
    inexact: bool,
    lacks: Lacks,
    caveats: Vec<String>,
    reply_head: Option<(u16, Headers)>,
    /// Of its head, its body, its reply's body and its other bodies.
    lengths: Vec<usize>,
}

type Headers = Vec<(String, Vec<u8>)>;

struct Slot {
    /// In Unix milliseconds; the latest of all where it is not known.
    arrived: i64,
    start: u64,
    length: usize,
}

pub struct Spool {
    /// It has no name, so it is gone however the process ends.
    file: BufWriter<SpooledTempFile>,
    slots: Vec<Slot>,
}

impl Spool {
    pub fn new(folder: &Path) -> Self {
        let file = tempfile::spooled_tempfile_in(IN_MEMORY_BYTES, folder);
        Self { file: BufWriter::with_capacity(256 << 10, file), slots: Vec::new() }
    }

    pub fn push(&mut self, entry: Entry) -> io::Result<()> {
        let Entry { request, url, arrived, inexact, other_bodies, note, reply, lacks, caveats } =
            entry;
        let reply_body = reply.as_ref().map(|reply| reply.body.clone()).unwrap_or_default();
        let reply_head = reply.map(|reply| (reply.status, reply.headers));
        let mut parts = vec![&request.head()[..], request.body(), &reply_body];
        parts.extend(other_bodies.iter().map(Vec::as_slice));
        let lengths = parts.iter().map(|part| part.len()).collect();
        let label = Label { arrived, url, note, inexact, lacks, caveats, reply_head, lengths };
        let label = serde_json::to_vec(&label)?;
        parts.insert(0, &label);
        parts.iter().try_for_each(|part| self.file.write_all(part))?;
        self.slots.push(Slot {
            arrived: arrived.map_or(i64::MAX, Timestamp::as_millisecond),
            start: self.slots.last().map_or(0, |last| last.start + last.length as u64),
            length: parts.iter().map(|part| part.len()).sum(),
        });
        Ok(())
    }

    /// ngrok and webhook.site list the newest first, and then a retry would pass for the original.
    pub fn put_oldest_first(&mut self) {
        let mut times = self.slots.iter().map(|slot| slot.arrived).filter(|&time| time < i64::MAX);
        // Entries of the same second are then in that order too.
        if times.next().zip(times.next_back()).is_some_and(|(first, last)| first > last) {
            self.slots.reverse();
        }
        self.slots.sort_by_key(|slot| slot.arrived);
    }

    pub fn entries(self) -> io::Result<impl ExactSizeIterator<Item = io::Result<Entry>>> {
        let mut file = self.file.into_inner()?;
        Ok(self.slots.into_iter().map(move |slot| {
            let mut record = vec![0; slot.length];
            file.seek(SeekFrom::Start(slot.start))?;
            file.read_exact(&mut record)?;
            unpack(record).ok_or(io::ErrorKind::InvalidData.into())
        }))
    }
}

fn unpack(record: Vec<u8>) -> Option<Entry> {
    let mut labels = serde_json::Deserializer::from_slice(&record).into_iter::<Label>();
    let Label { arrived, url, note, inexact, lacks, caveats, reply_head, lengths } =
        labels.next()?.ok()?;
    let start = labels.byte_offset();
    let mut rest = bytes::Bytes::from(record).slice(start..);
    let mut parts = lengths.into_iter().map(|length| rest.split_to(length.min(rest.len())));
    let request = Request::from_bytes(parts.next()?, parts.next()?);
    let body = parts.next()?;
    let reply = reply_head.map(|(status, headers)| Reply { status, headers, body });
    let other_bodies = parts.map(Vec::from).collect();
    Some(Entry { request, url, arrived, inexact, other_bodies, note, reply, lacks, caveats })
}
