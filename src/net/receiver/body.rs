//! Reading a body within the limits of size, time and memory.

use std::time::Duration;

use axum::body::{Body, HttpBody};
use http_body_util::BodyExt;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{Instant, timeout, timeout_at};

use super::STALL_LIMIT;
use crate::model::Refusal;

/// Read without asking the budget, so that ordinary webhooks never queue.
const FREE_BYTES: usize = 64 << 10;
/// Bodies up to this size have a budget of their own, so that huge ones cannot keep them waiting.
const MEDIUM_BYTES: u64 = 2 << 20;
const MEDIUM_BUDGET_KIB: u32 = 48 << 10;
const LARGE_BUDGET_KIB: u32 = 128 << 10;
/// How long a body may wait for its share of memory, and how long it may then take.
const BODY_LIMIT: Duration = Duration::from_secs(120);

/// Memory for the bodies in flight. A sender that must wait for its share is slowed by TCP.
pub struct Budget {
    medium: Semaphore,
    large: Semaphore,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            medium: Semaphore::new(MEDIUM_BUDGET_KIB as usize),
            large: Semaphore::new(LARGE_BUDGET_KIB as usize),
        }
    }
}

impl Budget {
    async fn share(&self, bytes: u64) -> Result<SemaphorePermit<'_>, Refusal> {
        let pool = if bytes <= MEDIUM_BYTES { &self.medium } else { &self.large };
        let kib = (bytes >> 10).min(LARGE_BUDGET_KIB.into()) as u32;
        timeout(BODY_LIMIT, pool.acquire_many(kib))
            .await
            .ok()
            .and_then(Result::ok)
            .ok_or(Refusal::Busy)
    }
}

/// The bytes so far, and the memory that is set aside for them until this is dropped.
#[derive(Default)]
pub struct Incoming<'a> {
    pub bytes: Vec<u8>,
    share: Option<SemaphorePermit<'a>>,
    room: u64,
}

impl<'a> Incoming<'a> {
    pub async fn read(
        &mut self,
        mut body: Body,
        limit: u64,
        budget: &'a Budget,
    ) -> Result<(), Refusal> {
        let stated = body.size_hint().exact();
        // Before the first read, which would answer `Expect` with 100.
        if stated.is_some_and(|length| length > limit) {
            return Err(Refusal::BodyTooLarge { limit });
        }
        self.room = FREE_BYTES as u64;
        let mut deadline = Instant::now() + BODY_LIMIT;
        loop {
            let next = timeout_at(deadline.min(Instant::now() + STALL_LIMIT), body.frame());
            let Some(frame) = next.await.map_err(|_| Refusal::Stalled)? else { return Ok(()) };
            let Ok(data) = frame.map_err(broken)?.into_data() else { continue };
            let length = (self.bytes.len() + data.len()) as u64;
            if length > limit {
                self.bytes = Vec::new();
                return Err(Refusal::BodyTooLarge { limit });
            }
            if length > self.room {
                // A whole share at once: bodies that each held a part could wait for each other for ever.
                self.room =
                    stated.unwrap_or(if length <= MEDIUM_BYTES { MEDIUM_BYTES } else { limit });
                self.share = Some(budget.share(self.room).await?);
                self.bytes.reserve_exact(self.room as usize - self.bytes.len());
                deadline = Instant::now() + BODY_LIMIT;
            }
            self.bytes.extend_from_slice(&data);
        }
    }
}

fn broken(error: axum::Error) -> Refusal {
    let error = anyhow::Error::from(error);
    match error.chain().find_map(|cause| cause.downcast_ref::<std::io::Error>()) {
        Some(cause)
            if matches!(
                cause.kind(),
                std::io::ErrorKind::InvalidInput | std::io::ErrorKind::InvalidData
            ) =>
        {
            Refusal::Malformed { cause: cause.to_string() }
        }
        _ => Refusal::CutShort,
    }
}
