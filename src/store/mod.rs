//! The history: one SQLite file that several processes may share. The only SQL.
//!
//! Reads run on the caller's thread. Writes queue for one thread, which commits all that are
//! waiting together, so that one flush to disk serves many requests.

mod attempts;
mod bloom;
mod claims;
mod delete;
mod error;
mod file;
mod index;
mod journal;
mod lanes;
mod links;
mod query;
mod queue;
mod read;
mod reserve;
mod row;
mod search;
mod selection;
mod settle;
mod steps;
mod values;
mod wipe;
mod write;
mod writer;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use rusqlite::Connection;

pub use attempts::NewAttempt;
pub use claims::Claim;
pub use delete::Deleted;
pub use error::StoreError;
pub use queue::Pending;
pub use read::{Arrivals, Counts, Revision, Stored};
pub use search::Order;
pub use selection::{DeleteSet, Totals};
pub use write::{Added, NewCapture, Reading};

pub type Result<T> = std::result::Result<T, StoreError>;

/// In place of an endpoint's name among those that are due a recheck. A migration leaves it, to
/// have every capture read again by today's provider files.
pub(crate) const UPGRADE: &str = "";

const SIDE_FILE_BYTES: u64 = 256 << 10;

pub struct Store {
    path: PathBuf,
    /// Each with the identity of the file that it has open.
    idle_readers: Mutex<Vec<(u64, Connection)>>,
    max_bytes: Arc<AtomicU64>,
    holder: Arc<claims::Holder>,
    journal: Arc<journal::Journal>,
    _finisher: wipe::Finisher,
    queue: Arc<queue::Queue>,
}

impl Store {
    /// Creates the file or brings it up to this version. A newer or damaged one is left untouched.
    pub fn open(path: &Path) -> Result<Self> {
        let opened = match file::open_and_migrate(path) {
            // Even reading needs SQLite's side files.
            Err(StoreError::DiskFull { .. }) => {
                reserve::release(path, SIDE_FILE_BYTES);
                file::open_and_migrate(path)
            }
            opened => opened,
        };
        let first = opened.map_err(|error| error.at(path))?;
        let max_bytes = Arc::new(AtomicU64::new(u64::MAX));
        let (holder, journal) = (Arc::new(claims::Holder::new(path)), Arc::default());
        let shared = queue::Shared {
            path: path.to_owned(),
            max_bytes: max_bytes.clone(),
            holder: holder.clone(),
            journal: Arc::clone(&journal),
        };
        let queue = Arc::new(queue::Queue::start(shared));
        let store = Self {
            path: path.to_owned(),
            idle_readers: Mutex::new(vec![(file::identity(path)?, first)]),
            _finisher: wipe::Finisher::start(path.to_owned(), queue.clone()),
            queue,
            max_bytes,
            holder,
            journal,
        };
        // A history that cannot be written to can still be read.
        if let Err(cause) = store.release_dead_claims() {
            tracing::warn!(%cause, "interrupted forwards were not released");
        }
        Ok(store)
    }

    /// Renames a history that cannot be opened, so that a new one can start. Returns its new path.
    pub(crate) fn set_aside(path: &Path) -> std::io::Result<PathBuf> {
        file::set_aside(path)
    }

    /// New captures are refused while the history is larger than this.
    pub(crate) fn set_size_limit(&self, bytes: u64) {
        self.max_bytes.store(bytes, Ordering::Relaxed);
    }

    /// Runs `query` on one snapshot of the history.
    fn read<T>(&self, query: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let run = || {
            let file = file::identity(&self.path)?;
            let idle = self.idle_readers.lock().pop();
            let idle = idle.filter(|(opened, _)| *opened == file).map(|(_, db)| db);
            let db = idle.map_or_else(|| file::connect(&self.path), Ok)?;
            let found = query(&*db.unchecked_transaction()?)?;
            self.idle_readers.lock().push((file, db));
            Ok(found)
        };
        run().map_err(|error: StoreError| error.at(&self.path))
    }
}
