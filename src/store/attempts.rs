//! What we sent.

use std::time::Duration;

use rusqlite::types::FromSqlError;
use rusqlite::{OptionalExtension, params};

use super::row::{Json, Millis, read_reply, reply_head};
use super::writer::Writer;
use super::{Pending, Result, Store, StoreError};
use crate::model::{Attempt, CaptureId, Marks, Reply, Request};

/// What the sender of a forwarded request is told.
pub struct Relayed {
    pub reply: Reply,
    /// It reads as success, although the app's own reply did not.
    pub hides_failure: bool,
}

impl Store {
    /// Stores an attempt and marks its capture. `settles` says that an app has now accepted the event as it came.
    pub fn add_attempt(
        &self,
        mut attempt: Attempt,
        relayed: Option<Relayed>,
        settles: bool,
    ) -> Pending<Attempt> {
        self.queue.push(move |batch| {
            let writer = batch.writer;
            if let Some(id) = attempt.capture {
                let marked = writer.update(id, |summary| {
                    summary.state.marks |= Marks::SENT;
                    if let Some(Relayed { reply, hides_failure }) = &relayed {
                        summary.state.marks.set(Marks::ACKNOWLEDGED, *hides_failure);
                        summary.reply_status = Some(reply.status);
                        summary.state.marks.set(Marks::UNFORWARDED, attempt.outcome.is_err());
                    }
                });
                let row = match marked {
                    // Deleted while the request was out, which deletes its attempts too.
                    Err(StoreError::NoCapture(_)) => return Ok(attempt),
                    marked => marked?,
                };
                if let Some(Relayed { reply, .. }) = &relayed {
                    let sql = "UPDATE payloads SET reply_head = ?, reply_body = ? WHERE id = ?";
                    writer.db.prepare_cached(sql)?.execute(params![
                        reply_head(reply),
                        &reply.body[..],
                        id
                    ])?;
                }
                if settles {
                    writer.settle(&row)?;
                }
            }
            insert(writer, &mut attempt)?;
            Ok(attempt)
        })
    }

    /// The newest `limit` attempts of a capture, or with `None` of new events; newest first.
    pub fn attempts(&self, capture: Option<CaptureId>, limit: u32) -> Result<Vec<Attempt>> {
        self.read(|db| {
            let mut query = db.prepare_cached(
                "SELECT * FROM attempts WHERE capture IS ? ORDER BY id DESC LIMIT ?",
            )?;
            Ok(query.query_map(params![capture, limit], read)?.collect::<rusqlite::Result<_>>()?)
        })
    }

    /// The ids that [`Self::attempts`] would give, for loading them one at a time.
    pub fn attempt_ids(&self, capture: Option<CaptureId>, limit: u32) -> Result<Vec<i64>> {
        self.read(|db| {
            let mut query = db.prepare_cached(
                "SELECT id FROM attempts WHERE capture IS ? ORDER BY id DESC LIMIT ?",
            )?;
            Ok(query
                .query_map(params![capture, limit], |row| row.get(0))?
                .collect::<rusqlite::Result<_>>()?)
        })
    }

    pub fn attempt(&self, id: i64) -> Result<Attempt> {
        let found = self.read(|db| {
            Ok(db.query_row("SELECT * FROM attempts WHERE id = ?", [id], read).optional()?)
        })?;
        found.ok_or(StoreError::NoAttempt(id))
    }
}

fn insert(writer: &mut Writer, attempt: &mut Attempt) -> Result<()> {
    writer.revision.last_attempt += 1;
    attempt.id = writer.revision.last_attempt;
    let reply = attempt.outcome.as_ref().ok();
    writer
        .db
        .prepare_cached("INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
        .execute(params![
            attempt.id,
            attempt.capture,
            attempt.kind.to_string(),
            attempt.sent_at.as_millisecond(),
            attempt.elapsed.as_micros() as i64,
            attempt.delivered,
            attempt.target,
            attempt.url,
            attempt.outcome.as_ref().err().map(Json),
            reply.map(|reply| reply.status),
            reply.map(reply_head),
            reply.map(|reply| &reply.body[..]),
            &attempt.request.head()[..],
            &attempt.request.body()[..],
        ])?;
    Ok(())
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
