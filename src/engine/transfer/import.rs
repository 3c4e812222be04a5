//! Judging and storing requests that were captured elsewhere.

use std::ops::ControlFlow;

use anyhow::{Result, anyhow};
use foldhash::HashMap;
use jiff::Timestamp;
use tokio_util::sync::CancellationToken;

use crate::body::fingerprint;
use crate::engine::transfer::complete::signs_in_body;
use crate::engine::transfer::spool::Spool;
use crate::engine::{Engine, Source, VerifyInput};
use crate::formats::{Entry, EntryError, Format, Lacks};
use crate::model::{CaptureId, Marks, SignatureVerdict, Summary};
use crate::store::{NewCapture, Pending, Reading};
use crate::t;

/// One commit's worth. It bounds memory, and how long a live request may wait behind an import.
const GROUP_ENTRIES: usize = 1_000;
const GROUP_BYTES: usize = 4 << 20;

/// Any further broken entries are only counted.
const MAX_PROBLEMS: usize = 1_000;

/// Any further remarks are left out.
const MAX_REMARKS: usize = 12;

/// What came of one source.
#[derive(Clone, Debug)]
pub struct Imported {
    pub format: Format,
    pub counts: ImportCounts,
    /// The first broken entries.
    pub problems: Vec<EntryError>,
    /// What the readers assumed or left out, each said once.
    pub remarks: Vec<String>,
    pub cancelled: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ImportCounts {
    pub added: u64,
    /// Imported before, and so left out.
    pub known: u64,
    pub broken: u64,
    /// Added from a source that cannot hold the exact bytes.
    pub inexact: u64,
    /// Added with no time of arrival.
    pub untimed: u64,
    /// Bodies that came alone and hold no signature.
    pub unsigned: u64,
    pub newest: Option<CaptureId>,
}

impl Imported {
    /// One line: `HAR: 12 requests added, 1 imported before`.
    pub(crate) fn headline(&self) -> String {
        let ImportCounts { added, known, broken, .. } = self.counts;
        let mut parts = vec![t!("import-added", format = self.format.name(), count = added)];
        parts.extend((known > 0).then(|| t!("import-known", count = known)));
        parts.extend((broken > 0).then(|| t!("import-broken", count = broken)));
        parts.join(", ")
    }

    /// The capture to open in the editor: all that was given is a body, to be signed and sent.
    pub fn to_sign(&self) -> Option<CaptureId> {
        let ImportCounts { added, unsigned, newest, .. } = self.counts;
        newest.filter(|_| (added, unsigned) == (1, 1))
    }

    /// What the user should know before trusting the verdicts.
    pub(crate) fn caveats(&self) -> Vec<String> {
        let ImportCounts { inexact, untimed, .. } = self.counts;
        let inexact = (inexact > 0).then(|| t!("import-inexact", count = inexact));
        let untimed = (untimed > 0).then(|| t!("import-untimed", count = untimed));
        let cancelled = self.cancelled.then(|| t!("import-cancelled"));
        let counted = [cancelled, inexact, untimed].into_iter().flatten();
        self.remarks.iter().cloned().chain(counted).collect()
    }
}

impl VerifyInput<'_> {
    /// Judges an entry. Where its text can be read in several ways, the signature says which is meant.
    pub(crate) fn read_entry(&self, entry: &mut Entry) -> Reading {
        let reading = self.read(&entry.request);
        if reading.judgement.signature != SignatureVerdict::Invalid {
            return reading;
        }
        for body in std::mem::take(&mut entry.other_bodies) {
            let request = entry.request.clone().with_body(body);
            let reading = self.read(&request);
            if reading.judgement.signature == SignatureVerdict::Valid {
                entry.request = request;
                // A signature of the fields does not show how they were spelled.
                entry.inexact = self.provider.is_some_and(signs_in_body);
                return reading;
            }
        }
        reading
    }
}

impl Engine {
    /// Judges each request at its recorded time of arrival and stores it, unless an import already
    /// has. `progress` is given bytes. What was stored before an error or a cancellation stays.
    pub fn import(
        &self,
        source: Source,
        cancel: &CancellationToken,
        mut progress: impl FnMut(u64, u64),
        mut stored: impl FnMut(&[CaptureId]),
    ) -> Result<Imported> {
        let (mut intake, mut spool) = (Intake::default(), Spool::new(self.data_dir()));
        let (mut problems, mut spooled, size) = (Vec::new(), Ok(()), source.size());
        // Reading is the first half of the work, and storing the second.
        let format = source.read(
            |done| progress(done / 2, size),
            |entry| {
                match entry {
                    Ok(entry) => spooled = spool.push(entry),
                    Err(problem) => {
                        intake.counts.broken += 1;
                        problems.extend((problems.len() < MAX_PROBLEMS).then_some(problem));
                    }
                }
                let stops = spooled.is_err() || cancel.is_cancelled();
                if stops { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        )?;
        // Our own format is in the order of a history already.
        if format != Format::JsonLines {
            spool.put_oldest_first();
        }
        let no_room =
            |cause: std::io::Error| anyhow!(t!("import-no-room", cause = cause.to_string()));
        let entries = spooled.and_then(|()| spool.entries()).map_err(no_room)?;
        let count = entries.len() as u64;
        for (done, entry) in (count..).zip(entries).take_while(|_| !cancel.is_cancelled()) {
            progress(size.saturating_mul(done) / (2 * count), size);
            intake.take(self, entry.map_err(no_room)?, &mut stored)?;
        }
        intake.commit(self, &mut stored)?;
        intake.await_commit(&mut stored)?;
        self.sync_public_keys(&self.config())?;
        let Intake { counts, remarks, .. } = intake;
        Ok(Imported { format, counts, problems, remarks, cancelled: cancel.is_cancelled() })
    }
}

#[derive(Default)]
struct Intake {
    group: Vec<(Entry, i64)>,
    group_bytes: usize,
    /// How often this source has held each request: a repeat within it is a real duplicate.
    repeats: HashMap<i64, u32>,
    /// The next group is gathered while this one is written.
    committing: Option<Pending<Vec<Option<Summary>>>>,
    counts: ImportCounts,
    remarks: Vec<String>,
}

impl Intake {
    fn take(
        &mut self,
        engine: &Engine,
        entry: Entry,
        stored: &mut impl FnMut(&[CaptureId]),
    ) -> Result<()> {
        let (head, body) = (entry.request.head(), entry.request.body());
        let arrived = entry.arrived.map_or(i64::MIN, Timestamp::as_millisecond);
        let identity = fingerprint(&[b"import", &arrived.to_le_bytes(), head, body]);
        let repeat = self.repeats.entry(identity).and_modify(|count| *count += 1).or_default();
        let key = identity.wrapping_add((*repeat).into());
        self.group_bytes += head.len() + body.len();
        self.group_bytes += entry.reply.as_ref().map_or(0, |reply| reply.size() as usize);
        self.group.push((entry, key));
        if self.group.len() >= GROUP_ENTRIES || self.group_bytes >= GROUP_BYTES {
            self.commit(engine, stored)?;
        }
        Ok(())
    }

    fn commit(&mut self, engine: &Engine, stored: &mut impl FnMut(&[CaptureId])) -> Result<()> {
        self.await_commit(stored)?;
        self.group_bytes = 0;
        let group = std::mem::take(&mut self.group);
        if group.is_empty() {
            return Ok(());
        }
        // Judged and queued under the lock, so that none slips past a recheck.
        let config = engine.config.read();
        for (entry, _) in &group {
            config.check_keys_read(config.importer(&entry.request).0)?;
        }
        let judge = |(mut entry, key): (Entry, i64)| {
            let (endpoint, filed) = config.importer(&entry.request);
            let is_unsigned =
                !config.complete(endpoint, &mut entry) && entry.lacks == Lacks::Headers;
            self.counts.unsigned += u64::from(is_unsigned);
            for caveat in std::mem::take(&mut entry.caveats) {
                if self.remarks.len() < MAX_REMARKS && !self.remarks.contains(&caveat) {
                    self.remarks.push(caveat);
                }
            }
            let input =
                config.input_at(endpoint, &entry.request, entry.url.as_deref(), entry.arrived);
            let arrived = input.arrived;
            let reading = Reading { endpoint: filed.to_owned(), ..input.read_entry(&mut entry) };
            let Entry { request, url, inexact, note, reply, .. } = entry;
            let mut marks = Marks::IMPORTED;
            marks.set(Marks::UNTIMED, arrived.is_none());
            marks.set(Marks::INEXACT, inexact);
            let at = arrived.unwrap_or_else(Timestamp::now);
            let mut capture = NewCapture::new(request, at, reading, marks);
            capture.url = url;
            capture.reply = reply;
            capture.with_note(note).with_import_key(key)
        };
        let captures = group.into_iter().map(judge).collect();
        self.committing = Some(engine.store.import(captures));
        Ok(())
    }

    fn await_commit(&mut self, stored: &mut impl FnMut(&[CaptureId])) -> Result<()> {
        let Some(committing) = self.committing.take() else { return Ok(()) };
        let (counts, mut ids) = (&mut self.counts, Vec::new());
        for summary in committing.wait()? {
            let Some(summary) = summary else {
                counts.known += 1;
                continue;
            };
            counts.added += 1;
            counts.inexact += u64::from(summary.state.marks.contains(Marks::INEXACT));
            counts.untimed += u64::from(summary.state.marks.contains(Marks::UNTIMED));
            counts.newest = Some(summary.id);
            ids.push(summary.id);
        }
        stored(&ids);
        Ok(())
    }
}
