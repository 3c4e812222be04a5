//! What we sent.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::time::Duration;

use rusqlite::types::FromSqlError;
use rusqlite::{Connection, OptionalExtension, params};

use super::queue::Batch;
use super::row::{Json, Millis, Row, read_reply, reply_head};
use super::{Claim, Pending, Result, Store, StoreError};
use crate::model::{
    Attempt, AttemptId, CaptureId, LatestAttempt, Marks, Reply, Request, State, Transition,
};

/// What is kept of a body for which the history has no room.
const CUT_BYTES: usize = 1 << 10;
const CUT_MARK: &[u8] = b"\n[cut: the history is full]";

/// An attempt's columns, with its capture's body where it shares that.
const SELECT: &str =
    "SELECT id, capture, kind, sent_ms, elapsed_us, delivered, target, url, failure,
    reply_status, reply_head, reply_body, head,
    iif(shares_body, (SELECT body FROM payloads WHERE id = capture), body) FROM attempts";

pub struct NewAttempt {
    pub attempt: Attempt,
    /// It took the event, unedited, to its endpoint's own app, so its outcome bears on the delivery.
    pub to_own_app: bool,
    pub claim: Option<Claim>,
    /// What the sender of a forwarded request is told.
    pub relayed: Option<Reply>,
}

impl NewAttempt {
    pub(super) fn store(self, batch: &mut Batch) -> Result<Attempt> {
        let Self { mut attempt, to_own_app, claim, relayed } = self;
        let (mut state, mut shares_body) = (State::default(), false);
        if let Some(id) = attempt.capture {
            let db = &batch.writer.db;
            if claim.is_some() {
                db.prepare_cached("DELETE FROM claims WHERE capture = ?")?.execute([id])?;
            }
            // Deleted while the request was out, which deletes its attempts too.
            let Some(row) = Row::load(db, id)? else { return Ok(attempt) };
            state = row.summary.state;
            shares_body = db
                .prepare_cached("SELECT 1 FROM payloads WHERE id = ? AND body = ?")?
                .exists(params![id, &attempt.request.body()[..]])?;
        }
        let reply = attempt.outcome.as_ref().ok();
        // A reply rule may change the status or a header, and leave the body as it is.
        let shared_reply =
            reply.filter(|reply| relayed.as_ref().is_some_and(|told| told.body == reply.body));
        let told_head = relayed
            .as_ref()
            .filter(|told| shared_reply.is_none_or(|reply| reply.headers != told.headers))
            .map(reply_head);
        let told_body = match &relayed {
            Some(told) if shared_reply.is_none() => &told.body[..],
            Some(_) | None => &[],
        };
        let body = if shares_body { &[][..] } else { attempt.request.body() };

        let wanted = (body.len() + told_body.len()) as u64 + reply.map_or(0, Reply::size);
        let has_room = match batch.check_room(state, wanted) {
            Err(cause) if !cause.is_refusal() => return Err(cause),
            room => room.is_ok(),
        };
        let mut kept = Kept { has_room, bytes: attempt.request.head().len() };

        let writer = &mut *batch.writer;
        writer.revision.last_attempt += 1;
        let id = AttemptId(writer.revision.last_attempt);
        let sql = "INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        writer.db.prepare_cached(sql)?.execute(params![
            id,
            attempt.capture,
            attempt.kind.to_string(),
            attempt.sent_at.as_millisecond(),
            attempt.elapsed.as_micros() as i64,
            attempt.delivered,
            attempt.target,
            attempt.url,
            attempt.outcome.as_ref().err().map(Json),
            reply.map(|reply| reply.status),
            reply.map(|reply| kept.of(&reply_head(reply)).into_owned()),
            reply.map(|reply| kept.of(&reply.body)).as_deref(),
            &attempt.request.head()[..],
            &*kept.of(body),
            shares_body,
            shared_reply.is_some(),
        ])?;
        if let Some(capture) = attempt.capture {
            // Writing a payload's reply rewrites its body too.
            if let Some(head) = told_head
                && (shared_reply.is_some() || !head.is_empty() || !told_body.is_empty())
            {
                let sql = "UPDATE payloads SET reply_head = ?, reply_body = ? WHERE id = ?";
                let (head, body) = (kept.of(&head), kept.of(told_body));
                writer.db.prepare_cached(sql)?.execute(params![&*head, &*body, capture])?;
            }
            let transition = Transition::of(&attempt);
            // A failure counts only for whoever holds the claim.
            let counts = to_own_app && (claim.is_some() || transition == Transition::Accept);
            writer.apply_with(capture, counts.then_some(transition), |summary| {
                summary.state.marks |= Marks::SENT;
                let Attempt { sent_at, elapsed, delivered, .. } = attempt;
                // A forward may time out after a resend has got through.
                if summary.latest_attempt.is_none_or(|latest| latest.sent_at <= sent_at) {
                    let status = reply.map(|reply| reply.status);
                    summary.latest_attempt =
                        Some(LatestAttempt { sent_at, elapsed, status, delivered, to_own_app });
                }
                summary.stored_bytes += kept.bytes as u64;
                if let Some(reply) = &relayed {
                    summary.reply_status = Some(reply.status);
                }
            })?;
        } else {
            writer.bytes += kept.bytes as u64;
        }
        attempt.id = id;
        Ok(attempt)
    }
}

/// Counts the bytes that are stored of an attempt.
struct Kept {
    has_room: bool,
    bytes: usize,
}

impl Kept {
    fn of<'a>(&mut self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        let kept = if self.has_room || bytes.len() <= CUT_BYTES {
            Cow::Borrowed(bytes)
        } else {
            Cow::Owned([&bytes[..CUT_BYTES], CUT_MARK].concat())
        };
        self.bytes += kept.len();
        kept
    }
}

/// What a capture's sender was told, if its body is that of the app's reply.
pub(super) fn relayed_reply(db: &Connection, id: CaptureId) -> Result<Option<Reply>> {
    let sql = "SELECT captures.reply_status, coalesce(payloads.reply_head, attempts.reply_head),
                   attempts.reply_body
               FROM captures JOIN payloads USING (id) JOIN attempts ON capture = captures.id
               WHERE captures.id = ? AND relayed";
    let read = |row: &rusqlite::Row| read_reply(row.get(0)?, row, 1);
    Ok(db.prepare_cached(sql)?.query_row([id], read).optional()?)
}

impl Store {
    /// Stores an attempt, and moves its capture's delivery on.
    pub(crate) fn add_attempt(&self, attempt: NewAttempt) -> Pending<Attempt> {
        self.queue.push(|mut batch| attempt.store(&mut batch))
    }

    /// Where a capture was last forwarded to, also by a receiver whose options are not saved.
    pub(crate) fn forward_url(&self, id: CaptureId) -> Result<Option<String>> {
        let sql = "SELECT url FROM attempts WHERE capture = ? AND kind = 'forward' AND url <> ''
                   ORDER BY id DESC LIMIT 1";
        self.read(|db| Ok(db.prepare_cached(sql)?.query_row([id], |row| row.get(0)).optional()?))
    }

    /// By endpoint, the URL or saved target that its captures were last sent to.
    pub(crate) fn last_targets(&self) -> Result<BTreeMap<String, String>> {
        self.read(|db| {
            let mut query = db.prepare_cached("SELECT endpoint, place FROM last_targets")?;
            Ok(query.query_map([], |row| row.try_into())?.collect::<rusqlite::Result<_>>()?)
        })
    }

    /// `None` forgets it.
    pub(crate) fn set_last_target(&self, endpoint: &str, place: Option<&str>) -> Pending<()> {
        let (endpoint, place) = (endpoint.to_owned(), place.map(str::to_owned));
        self.queue.push(move |batch| {
            let db = &batch.writer.db;
            match place {
                Some(place) => {
                    db.execute("REPLACE INTO last_targets VALUES (?, ?)", [endpoint, place])
                }
                None => db.execute("DELETE FROM last_targets WHERE endpoint = ?", [endpoint]),
            }?;
            Ok(())
        })
    }

    /// The newest `limit` attempts of a capture, or with `None` of new events; newest first.
    pub fn attempts(&self, capture: Option<CaptureId>, limit: u32) -> Result<Vec<Attempt>> {
        self.read(|db| {
            let mut query = db
                .prepare_cached(&format!("{SELECT} WHERE capture IS ? ORDER BY id DESC LIMIT ?"))?;
            Ok(query.query_map(params![capture, limit], read)?.collect::<rusqlite::Result<_>>()?)
        })
    }

    /// The ids that [`Self::attempts`] would give, for loading them one at a time.
    pub fn attempt_ids(&self, capture: Option<CaptureId>, limit: u32) -> Result<Vec<AttemptId>> {
        self.read(|db| {
            let mut query = db.prepare_cached(
                "SELECT id FROM attempts WHERE capture IS ? ORDER BY id DESC LIMIT ?",
            )?;
            Ok(query
                .query_map(params![capture, limit], |row| row.get(0))?
                .collect::<rusqlite::Result<_>>()?)
        })
    }

    pub(crate) fn attempt(&self, id: AttemptId) -> Result<Attempt> {
        let found = self.read(|db| {
            Ok(db.query_row(&format!("{SELECT} WHERE id = ?"), [id], read).optional()?)
        })?;
        found.ok_or(StoreError::NoAttempt(id))
    }
}

fn read(row: &rusqlite::Row) -> rusqlite::Result<Attempt> {
    let outcome = match row.get::<_, Option<Json<_>>>(8)? {
        Some(Json(failure)) => Err(failure),
        None => Ok(read_reply(row.get(9)?, row, 10)?),
    };
    Ok(Attempt {
        id: row.get(0)?,
        capture: row.get(1)?,
        kind: row.get_ref(2)?.as_str()?.parse().map_err(FromSqlError::other)?,
        sent_at: row.get::<_, Millis>(3)?.0,
        elapsed: Duration::from_micros(row.get::<_, i64>(4)?.unsigned_abs()),
        delivered: row.get(5)?,
        target: row.get(6)?,
        url: row.get(7)?,
        outcome,
        request: Request::from_bytes(row.get::<_, Vec<u8>>(12)?, row.get::<_, Vec<u8>>(13)?),
    })
}
