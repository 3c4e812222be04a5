//! How values lie in the columns of `captures`.

use std::time::Duration;

use jiff::Timestamp;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, OptionalExtension, Statement, ToSql, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Result;
use crate::model::{
    AttemptId, CaptureId, Delivery, DuplicateKind, LatestAttempt, Marks, Reply, SignatureVerdict,
    State, Summary, TimestampVerdict, Trust,
};

/// Columns of `captures`, which [`Row::read`] expects first in a result.
pub(super) const COLUMNS: usize = 42;

/// A whole row.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Row {
    pub summary: Summary,
    pub identity: Identity,
    pub running: Running,
}

/// Hashes that say which event, object and delivery a capture is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Identity {
    pub event: Option<i64>,
    pub object: Option<i64>,
    pub import: Option<i64>,
    /// The signed content, where the request has an id that is not signed.
    pub signed: Option<i64>,
    /// The object and the type, where that happens once.
    pub once: Option<i64>,
    pub content: i64,
    pub delivery: i64,
}

impl Identity {
    /// Two paths may be two handlers, each of which is owed the event. Two ids may be two events.
    pub fn copy_key(self, summary: &Summary) -> Option<i64> {
        let mut apart = crc32fast::Hasher::new();
        apart.update(summary.path.split('?').next().unwrap_or_default().as_bytes());
        if summary.state.marks.contains(Marks::MAY_RECUR) {
            apart.update(summary.event_id.as_deref().unwrap_or_default().as_bytes());
        }
        self.event.map(|event| event.rotate_left(16) ^ self.content ^ i64::from(apart.finalize()))
    }
}

/// Totals over the captures of the same event or object up to this one: over all, then over the verified ones.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Running {
    /// The event's last capture before this one.
    pub previous: Option<CaptureId>,
    pub first: [Option<CaptureId>; 2],
    pub count: [u32; 2],
    pub newest: [Option<i64>; 2],
    /// The first capture with the same [`Identity::once`].
    pub first_once: Option<CaptureId>,
}

impl Row {
    pub fn load(db: &Connection, id: CaptureId) -> Result<Option<Self>> {
        Ok(db
            .prepare_cached("SELECT * FROM captures WHERE id = ?")?
            .query_row([id], Self::read)
            .optional()?)
    }

    pub fn read(row: &rusqlite::Row) -> rusqlite::Result<Self> {
        let identity = Identity {
            event: row.get(5)?,
            object: row.get(6)?,
            import: row.get(7)?,
            signed: row.get(31)?,
            once: row.get(32)?,
            content: row.get(8)?,
            delivery: row.get(9)?,
        };
        let running = Running {
            previous: row.get(29)?,
            first_once: row.get(33)?,
            first: [row.get(10)?, row.get(11)?],
            count: [row.get(12)?, row.get(13)?],
            newest: [row.get(14)?, row.get(15)?],
        };
        let state: State = row.get(1)?;
        let mut summary = Summary {
            id: row.get(0)?,
            state,
            received_at: row.get::<_, Millis>(2)?.0,
            endpoint: row.get(3)?,
            provider: row.get(4)?,
            duplicate_of: row.get(16)?,
            reissue_of: running.first_once.filter(|_| state.marks.contains(Marks::REISSUED)),
            ordinal: running.count[peers(state)].max(1),
            copy_key: None,
            repeats: row.get(17)?,
            age_ms: row.get(18)?,
            event_id: row.get(19)?,
            event_type: row.get(20)?,
            object_id: row.get(21)?,
            order: row.get(34)?,
            amount: row.get(35)?,
            currency: row.get(36)?,
            latest_attempt: read_latest_attempt(row)?,
            event_time_ms: row.get(22)?,
            method: row.get(23)?,
            path: row.get(24)?,
            body_bytes: row.get::<_, i64>(25)?.unsigned_abs(),
            stored_bytes: row.get::<_, i64>(30)?.unsigned_abs(),
            reply_status: row.get(26)?,
            refusal: row.get::<_, Option<Json<_>>>(27)?.map(|json| json.0),
            note: row.get(28)?,
        };
        summary.copy_key = identity.copy_key(&summary);
        Ok(Self { summary, identity, running })
    }

    /// Runs a statement that takes the columns in their order.
    pub fn write(&self, statement: &mut Statement) -> rusqlite::Result<usize> {
        let Self { summary, identity, running } = self;
        let latest = summary.latest_attempt;
        statement.execute(params![
            summary.id,
            summary.state,
            summary.received_at.as_millisecond(),
            summary.endpoint,
            summary.provider,
            identity.event,
            identity.object,
            identity.import,
            identity.content,
            identity.delivery,
            running.first[0],
            running.first[1],
            running.count[0],
            running.count[1],
            running.newest[0],
            running.newest[1],
            summary.duplicate_of,
            summary.repeats,
            summary.age_ms,
            summary.event_id,
            summary.event_type,
            summary.object_id,
            summary.event_time_ms,
            summary.method,
            summary.path,
            summary.body_bytes as i64,
            summary.reply_status,
            summary.refusal.as_ref().map(Json),
            summary.note,
            running.previous,
            summary.stored_bytes as i64,
            identity.signed,
            identity.once,
            running.first_once,
            summary.order,
            summary.amount,
            summary.currency,
            latest.map(|latest| latest.sent_at.as_millisecond()),
            latest.map(|latest| latest.elapsed.as_micros() as i64),
            latest.and_then(|latest| latest.status),
            latest.map(|latest| latest.delivered),
            latest.map(|latest| latest.to_own_app),
        ])
    }
}

fn read_latest_attempt(row: &rusqlite::Row) -> rusqlite::Result<Option<LatestAttempt>> {
    let Some(Millis(sent_at)) = row.get(37)? else { return Ok(None) };
    Ok(Some(LatestAttempt {
        sent_at,
        elapsed: Duration::from_micros(row.get::<_, i64>(38)?.unsigned_abs()),
        status: row.get(39)?,
        delivered: row.get(40)?,
        to_own_app: row.get(41)?,
    }))
}

/// Which of the [`Running`] totals a capture is compared with. A verified one has only verified
/// peers, so that a forgery cannot make the real event look like a repeat.
pub(super) fn peers(state: State) -> usize {
    usize::from(state.trust == Trust::Verified)
}

pub(super) fn pack(state: State) -> i64 {
    let duplicate = state.duplicate.map_or(0, |kind| kind as i64);
    state.signature as i64
        | (state.timestamp as i64) << 2
        | duplicate << 5
        | state.progress.map_or(0, |progress| progress as i64) << 7
        | (state.trust as i64) << 10
        | i64::from(state.marks.bits()) << 12
}

impl ToSql for State {
    fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
        pack(*self).to_sql(slot)
    }
}

impl FromSql for State {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        let bits = value.as_i64()?;
        let unknown = || FromSqlError::OutOfRange(bits);
        Ok(Self {
            signature: SignatureVerdict::from_repr(bits as u8 & 3).ok_or_else(unknown)?,
            timestamp: TimestampVerdict::from_repr(bits as u8 >> 2 & 7).ok_or_else(unknown)?,
            duplicate: DuplicateKind::from_repr(bits as u8 >> 5 & 3),
            progress: Delivery::from_repr((bits >> 7 & 7) as u8),
            trust: Trust::from_repr((bits >> 10 & 3) as u8).ok_or_else(unknown)?,
            marks: Marks::from_bits_retain((bits >> 12) as u32),
        })
    }
}

impl ToSql for CaptureId {
    fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
        self.0.to_sql(slot)
    }
}

impl FromSql for CaptureId {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        value.as_i64().map(Self)
    }
}

impl ToSql for AttemptId {
    fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
        self.0.to_sql(slot)
    }
}

impl FromSql for AttemptId {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        value.as_i64().map(Self)
    }
}

pub(super) struct Millis(pub Timestamp);

impl FromSql for Millis {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        Timestamp::from_millisecond(value.as_i64()?).map(Self).map_err(FromSqlError::other)
    }
}

pub(super) struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, slot: Assign) -> rusqlite::Result<()> {
        let text = serde_json::to_string(&self.0);
        text.map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))?.to_sql(slot)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        serde_json::from_slice(value.as_bytes()?).map(Self).map_err(FromSqlError::other)
    }
}

/// A reply's headers, as `name:value` lines.
pub(super) fn reply_head(reply: &Reply) -> Vec<u8> {
    let lines =
        reply.headers.iter().flat_map(|(name, value)| [name.as_bytes(), b":", value, b"\n"]);
    lines.flatten().copied().collect()
}

/// The reply whose head and body are in the columns from `first` on.
pub(super) fn read_reply(
    status: u16,
    row: &rusqlite::Row,
    first: usize,
) -> rusqlite::Result<Reply> {
    use bstr::ByteSlice;
    let head = row.get_ref(first)?.as_blob_or_null()?.unwrap_or_default();
    let headers = head.lines().filter_map(|line| line.split_once_str(":"));
    Ok(Reply {
        status,
        headers: headers
            .map(|(name, value)| (name.to_str_lossy().into_owned(), value.to_vec()))
            .collect(),
        body: row.get::<_, Option<Vec<u8>>>(first + 1)?.unwrap_or_default().into(),
    })
}
