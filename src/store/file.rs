//! Opening the file, and its numbered migrations.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::{Result, StoreError};
use crate::t;

/// Entry N takes a file from version N to N + 1. A released entry never changes.
const MIGRATIONS: &[&str] = &[include_str!("schema-1.sql"), include_str!("schema-2.sql")];

/// Longer than any one transaction of another process.
const LOCK_WAIT: Duration = Duration::from_secs(10);

pub(super) fn connect(path: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let mut db = Connection::open_with_flags(path, flags)?;
    wait_for_locks(&mut db)?;
    db.set_prepared_statement_cache_capacity(48);
    Ok(db)
}

/// SQLite's own handler sleeps up to 100 ms, and so never finds the gaps in a busy writer.
fn wait_for_locks(db: &mut Connection) -> rusqlite::Result<()> {
    db.busy_handler(Some(|tries: i32| {
        const PAUSE: Duration = Duration::from_micros(250);
        std::thread::sleep(PAUSE);
        PAUSE * tries.unsigned_abs() < LOCK_WAIT
    }))
}

/// An older release that has the file open could store nothing after a migration.
fn shut_others_out(db: &Connection) -> Result<()> {
    db.busy_timeout(Duration::from_secs(1))?;
    match db.execute_batch("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT") {
        Err(cause) if cause.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => {
            Err(StoreError::InUse { path: String::new() })
        }
        locked => Ok(locked?),
    }
}

/// Tells the file at `path` from another that is put in its place.
pub(super) fn identity(path: &Path) -> Result<u64> {
    let facts = std::fs::metadata(path).map_err(StoreError::unusable)?;
    #[cfg(unix)]
    return Ok(std::os::unix::fs::MetadataExt::ino(&facts));
    // Elsewhere an open file cannot be replaced.
    #[cfg(not(unix))]
    return Ok(facts.is_file().into());
}

pub(super) fn connect_to_write(path: &Path) -> Result<Connection> {
    let db = connect(path)?;
    db.execute_batch(
        "PRAGMA synchronous = FULL;
         PRAGMA fullfsync = ON;
         PRAGMA secure_delete = ON;
         PRAGMA wal_autocheckpoint = 2000;
         PRAGMA journal_size_limit = 134217728;",
    )?;
    set_cache(&db, false)?;
    Ok(db)
}

/// A recheck looks up every key, so for its time the cache grows to hold those of a million captures.
pub(super) fn set_cache(db: &Connection, rechecking: bool) -> Result<()> {
    let kib = if rechecking { 64_000 } else { 40_000 };
    Ok(db.pragma_update(None, "cache_size", -kib)?)
}

pub(super) fn open_and_migrate(path: &Path) -> Result<Connection> {
    // Two processes that both find no file would otherwise race to set it up.
    let _alone = lock(&path.with_extension("lock")).map_err(StoreError::unusable)?;
    if !path.exists() {
        // SQLite gives its side files the permissions of this one.
        owner_only().create(true).append(true).open(path).map_err(StoreError::unusable)?;
    }
    let mut db = connect(path)?;
    // Closing would otherwise fold the log into a file that we may be about to refuse.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    let version: u32 = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let due =
        MIGRATIONS.get(version as usize..).ok_or(StoreError::Newer { path: String::new() })?;
    if version == 0 {
        if db.prepare("SELECT 1 FROM sqlite_schema")?.exists([])? {
            return Err(StoreError::damaged(t!("store-foreign")));
        }
        db.execute_batch("PRAGMA page_size = 16384; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL;")?;
    }
    let upgrades = version > 0 && !due.is_empty();
    if upgrades {
        shut_others_out(&db)?;
    }
    for (reached, migration) in (version + 1..).zip(due) {
        let step = db.transaction()?;
        step.execute_batch(migration)?;
        step.pragma_update(None, "user_version", reached)?;
        step.commit()?;
    }
    if upgrades {
        db.pragma_update(None, "locking_mode", "NORMAL")?;
        wait_for_locks(&mut db)?;
    }
    db.query_row("SELECT last_id FROM history", [], |_| Ok(()))?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    Ok(db)
}

pub(super) fn set_aside(path: &Path) -> std::io::Result<PathBuf> {
    let stamp = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S");
    let kept = path.with_file_name(format!("history-{stamp}.sqlite"));
    std::fs::rename(path, &kept)?;
    for side in ["sqlite-wal", "sqlite-shm"] {
        if path.with_extension(side).exists() {
            std::fs::rename(path.with_extension(side), kept.with_extension(side))?;
        }
    }
    Ok(kept)
}

pub(super) fn open_lock(path: &Path) -> std::io::Result<std::fs::File> {
    owner_only().create(true).append(true).read(true).open(path)
}

pub(super) fn open_to_resize(path: &Path) -> std::io::Result<std::fs::File> {
    owner_only().create(true).truncate(false).write(true).open(path)
}

fn lock(path: &Path) -> std::io::Result<std::fs::File> {
    let file = open_lock(path)?;
    file.lock()?;
    Ok(file)
}

fn owner_only() -> std::fs::OpenOptions {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut options = std::fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}
