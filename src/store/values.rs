//! One value of each of many captures, for columns, sorting, grouping and completion.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rusqlite::types::ValueRef;
use sha2::{Digest, Sha256};

use super::row::Json;
use super::{Result, Store};
use crate::body::fingerprint;
use crate::model::{
    CaptureId, FieldReader, Marks, RecordField, Refusal, SignatureVerdict, SortKey, State,
};

/// Captures that a thread takes at a time.
const SHARE: usize = 2_048;
/// A snapshot is given up after this long, as it keeps the log from being emptied.
const SNAPSHOT_FOR: Duration = Duration::from_millis(50);

const PROVIDER_AND_BYTES: &str = "provider, head, body FROM captures JOIN payloads USING (id)";

impl Store {
    /// Passes each of these captures that still exists to `visit`, with its provider.
    pub(crate) fn read_fields(
        &self,
        ids: &[CaptureId],
        mut visit: impl FnMut(CaptureId, Option<&str>, &FieldReader),
    ) -> Result<()> {
        let mut left = ids;
        while !left.is_empty() {
            self.some_rows(&mut left, PROVIDER_AND_BYTES, |id, row| {
                visit(id, row.get_ref(0)?.as_str_or_null()?, &reader(row)?);
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Streams `compact` of each capture's value under `key`; see [`Self::stream`].
    pub(crate) fn sort_values<T: Send>(
        &self,
        ids: &[CaptureId],
        key: &SortKey,
        compact: impl Fn(Option<String>) -> T + Sync,
        found: impl FnMut(Vec<(CaptureId, T)>) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>> {
        match key {
            SortKey::Record(field) => {
                let value = |row: &rusqlite::Row| Ok(compact(record_text(*field, row)?));
                self.stream(ids, &record_source(*field), value, found)
            }
            SortKey::Field(field) => {
                let value = |row: &rusqlite::Row| {
                    Ok(compact(reader(row)?.texts(std::slice::from_ref(field)).pop().flatten()))
                };
                self.stream(ids, PROVIDER_AND_BYTES, value, found)
            }
        }
    }

    /// Streams a hash of each capture's order. Two shops may well both have an order 1001.
    pub(crate) fn order_keys(
        &self,
        ids: &[CaptureId],
        found: impl FnMut(Vec<(CaptureId, Option<i64>)>) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>> {
        let key = |row: &rusqlite::Row| {
            let Some(order) = row.get_ref(0)?.as_bytes_or_null()? else { return Ok(None) };
            let provider = row.get_ref(2)?.as_bytes_or_null()?.unwrap_or_default();
            Ok(Some(fingerprint(&[order, row.get_ref(1)?.as_bytes()?, provider])))
        };
        self.stream(ids, "order_id, endpoint, provider FROM captures", key, found)
    }

    /// Reads on several cores, and gives `found` the values oldest first, until it breaks.
    /// It is called several times a second, so that it can cancel.
    fn stream<T: Send>(
        &self,
        ids: &[CaptureId],
        source: &str,
        value: impl Fn(&rusqlite::Row) -> rusqlite::Result<T> + Sync,
        mut found: impl FnMut(Vec<(CaptureId, T)>) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>> {
        // Disks read ahead only forwards.
        let ids = ids.iter().copied().sorted_unstable().dedup().collect_vec();
        let read = |left: &mut &[_]| {
            let mut values = Vec::new();
            let keep = |id, row: &rusqlite::Row| value(row).map(|value| values.push((id, value)));
            self.some_rows(left, source, keep).map(|()| values)
        };
        self.in_lanes(&ids, SHARE, read, |results| {
            for values in results {
                if found(values?).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    /// Takes as many off `ids` as one snapshot has time for. `source` is what stands between
    /// `SELECT` and `WHERE`.
    fn some_rows(
        &self,
        ids: &mut &[CaptureId],
        source: &str,
        mut visit: impl FnMut(CaptureId, &rusqlite::Row) -> rusqlite::Result<()>,
    ) -> Result<()> {
        self.read(|db| {
            let mut query = db.prepare_cached(&format!("SELECT {source} WHERE id = ?"))?;
            let began = Instant::now();
            while let Some(&id) = ids.split_off_first() {
                if let Some(row) = query.query([id])?.next()? {
                    visit(id, row)?;
                }
                if began.elapsed() > SNAPSHOT_FOR {
                    break;
                }
            }
            Ok(())
        })
    }
}

fn reader<'a>(row: &'a rusqlite::Row) -> rusqlite::Result<FieldReader<'a>> {
    Ok(FieldReader::new(row.get_ref(1)?.as_blob()?, row.get_ref(2)?.as_blob()?))
}

/// The state, and the column that holds the field if the state does not.
fn record_source(field: RecordField) -> String {
    use RecordField::*;
    let column = match field {
        BodySha256 => return "state, body FROM captures JOIN payloads USING (id)".into(),
        Signature | Timestamp | Duplicate | Flags | Delivery | Pinned | Checks => "NULL".into(),
        ReceivedAt => "received_ms".into(),
        Order => "order_id".into(),
        ReissueOf => "first_once".into(),
        Refused => "refusal".into(),
        LatestAttempt => "coalesce(latest_status, iif(latest_ms IS NULL, NULL, 'none'))".into(),
        Id | Endpoint | Method | Path | Provider | EventId | EventType | ObjectId | Amount
        | Currency | AgeMs | DuplicateOf | BodyBytes | ReplyStatus | Note => field.to_string(),
    };
    format!("state, {column} FROM captures")
}

fn record_text(field: RecordField, row: &rusqlite::Row) -> rusqlite::Result<Option<String>> {
    let state: State = row.get(0)?;
    Ok(match (field, row.get_ref(1)?) {
        (RecordField::Signature, _) => Some(state.signature.to_string()),
        (RecordField::Timestamp, _) => Some(state.timestamp.to_string()),
        (RecordField::Duplicate, _) => state.duplicate.map(|kind| kind.to_string()),
        (RecordField::Flags, _) => Some(state.flags().join(" ")).filter(|all| !all.is_empty()),
        (RecordField::Delivery, _) => state.delivery().map(|delivery| delivery.to_string()),
        (RecordField::Pinned, _) => Some(state.marks.contains(Marks::PINNED).to_string()),
        (RecordField::Checks, _) => Some(soundness(state).to_string()),
        (RecordField::ReissueOf, _) if !state.marks.contains(Marks::REISSUED) => None,
        (RecordField::Refused, _) => {
            row.get::<_, Option<Json<Refusal>>>(1)?.map(|refusal| refusal.0.to_string())
        }
        (RecordField::BodySha256, body) => Some(hex::encode(Sha256::digest(body.as_blob()?))),
        (_, ValueRef::Integer(number)) => Some(number.to_string()),
        (_, text) => text.as_str_or_null()?.map(String::from),
    })
}

/// The place of a capture's worst problem, from the gravest.
fn soundness(state: State) -> usize {
    let problems = [
        state.marks.contains(Marks::INCOMPLETE),
        state.signature == SignatureVerdict::Invalid,
        state.signature == SignatureVerdict::Missing,
        state.timestamp.is_bad(),
        state.marks.contains(Marks::REISSUED),
        state.duplicate.is_some(),
        state.signature == SignatureVerdict::Unchecked,
    ];
    problems.iter().take_while(|has| !**has).count()
}
