//! Deleting a [`DeleteSet`], and linking afresh the captures that came after the deleted ones.

use std::sync::Arc;

use rusqlite::OptionalExtension;

use super::read::{Counts, live_size};
use super::row::Row;
use super::selection::{DeleteSet, Item, Rule, Totals, is_prunable};
use super::steps::{Allowance, Steps};
use super::wipe::Deleting;
use super::write::ROW_OVERHEAD;
use super::writer::{Writer, keys};
use super::{Result, Store, StoreError};
use crate::model::{CaptureId, Marks, State};

/// Removing a byte frees fewer than this many, even where it empties several pages at once.
const MOST_SLACK: u64 = 256;

/// What a deletion came to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Deleted {
    /// In the states that they had as they were deleted.
    pub captures: Totals,
    /// False while another reader keeps the old bytes in the files.
    pub is_wiped: bool,
}

/// How far a deletion is.
#[derive(Clone, Copy, Default)]
struct DeleteProgress {
    /// Into the selection's items.
    position: usize,
    deleted: Totals,
}

impl Store {
    /// Deletes captures with their attempts, gives the space back, and wipes their bytes.
    pub fn delete(&self, selection: &DeleteSet) -> Result<Deleted> {
        let deleting = Deleting::start(&self.path).map_err(|error| error.at(&self.path))?;
        let mut steps = Steps::new(&self.path, &self.queue);
        while !steps.run(|writer, allowance| writer.index.write_part(&writer.db, allowance.rows))? {
        }
        let mut progress = DeleteProgress::default();
        while progress.position < selection.items.len() {
            let (items, rule) = (Arc::clone(&selection.items), selection.rule);
            progress = steps.run(move |writer, allowance| {
                writer.remove_some(&items, rule, progress, allowance)
            })?;
        }
        let is_wiped = deleting.finish(&mut steps)?;
        Ok(Deleted { captures: progress.deleted, is_wiped })
    }
}

impl Writer {
    fn remove_some(
        &mut self,
        items: &[Item],
        rule: Rule,
        mut progress: DeleteProgress,
        mut allowance: Allowance,
    ) -> Result<DeleteProgress> {
        self.write_keys()?;
        self.revision.edits += 1;
        if let Rule::Everything { last_id, last_attempt } = rule
            && (last_id, last_attempt) == (self.revision.last_id, self.revision.last_attempt)
            && progress.position == 0
            && !allowance.is_disk_full
        {
            progress = DeleteProgress { position: items.len(), deleted: self.remove_all()? };
        }
        if progress.position == 0 && !allowance.is_disk_full {
            self.forget_old_acceptances()?;
        }
        // Zeroing a freed page takes a page of the log. The vacuum below overwrites or cuts it off.
        self.set_zeroing(!allowance.is_disk_full)?;
        // What can go before the file must be measured again.
        let mut surely_excess = 0;
        while let Some(&item) = items.get(progress.position) {
            if let (Rule::PruneTo(bytes), 0) = (rule, surely_excess) {
                let excess = live_size(&self.db)?.saturating_sub(bytes);
                if excess == 0 {
                    progress.position = items.len();
                    break;
                }
                surely_excess = excess / MOST_SLACK;
            }
            progress.position += 1;
            let bytes = self.remove_item(item, rule, &mut progress.deleted)?;
            surely_excess = surely_excess.saturating_sub(bytes + ROW_OVERHEAD);
            allowance.spend(bytes);
            if allowance.is_spent() {
                break;
            }
        }
        self.set_zeroing(true)?;
        if progress.position == items.len() {
            self.relink_stale(&mut allowance)?;
        }
        self.vacuum(allowance.pages)?;
        Ok(progress)
    }

    /// Gives the bytes that it stored.
    fn remove_item(&mut self, item: Item, rule: Rule, deleted: &mut Totals) -> Result<u64> {
        match item {
            Item::Attempt { id, bytes } => {
                self.db.prepare_cached("DELETE FROM attempts WHERE id = ?")?.execute([id])?;
                Ok(bytes.into())
            }
            Item::Capture(id) => {
                let Some(row) = Row::load(&self.db, id)? else { return Ok(0) };
                // A pin or a recheck may have come since the selection was made.
                if matches!(rule, Rule::PruneTo(_)) {
                    if !is_prunable(row.summary.state) || self.has_kept_reissue(&row)? {
                        return Ok(0);
                    }
                    self.remember_if_accepted(&row)?;
                }
                self.remove(&row)?;
                deleted.add(row.summary.state, 1);
                Ok(row.summary.stored_bytes)
            }
        }
    }

    /// Without the first, a reissue that is owed or pinned would pass for the only event.
    fn has_kept_reissue(&self, row: &Row) -> Result<bool> {
        if row.running.first_once != Some(row.summary.id) {
            return Ok(false);
        }
        let sql =
            "SELECT state FROM keys JOIN captures ON id = capture WHERE key = ? AND capture > ?";
        let mut query = self.db.prepare_cached(sql)?;
        let later = query.query_map((row.identity.once, row.summary.id), |row| row.get(0))?;
        let later: Vec<State> = later.collect::<rusqlite::Result<_>>()?;
        Ok(later
            .into_iter()
            .any(|state| state.marks.contains(Marks::REISSUED) && !is_prunable(state)))
    }

    /// Later captures of the event or object are only noted as stale, so that each is linked
    /// afresh once, however many steps the deletion takes.
    fn remove(&mut self, row: &Row) -> Result<()> {
        let id = row.summary.id;
        for sql in [
            "DELETE FROM captures WHERE id = ?",
            "DELETE FROM payloads WHERE id = ?",
            "DELETE FROM attempts WHERE capture = ?",
        ] {
            self.db.prepare_cached(sql)?.execute([id])?;
        }
        self.index.replace(&self.db, id, keys(row), Default::default())?;
        self.tally(&row.summary, -1);
        self.count_repeat(row.summary.duplicate_of, -1)?;
        for key in [row.identity.event, row.identity.object].into_iter().flatten() {
            let Some(next) = self.next_with_key(key, id)? else { continue };
            let sql = "INSERT INTO stale_links VALUES (?1, ?2)
                       ON CONFLICT DO UPDATE SET after = ?2 WHERE ?2 < after";
            self.db.prepare_cached(sql)?.execute((key, id))?;
            // Deliveries are settled along this chain, so it must never have a gap.
            if Some(key) == row.identity.event {
                let sql = "UPDATE captures SET previous = ? WHERE id = ?";
                self.db.prepare_cached(sql)?.execute((row.running.previous, next))?;
            }
        }
        Ok(())
    }

    fn remove_all(&mut self) -> Result<Totals> {
        let totals = Totals::of(&Counts::read(&self.db)?, |_| true);
        self.tallies.clear();
        self.set_zeroing(false)?;
        for table in [
            "captures",
            "payloads",
            "attempts",
            "keys",
            "tallies",
            "stale_links",
            "accepted_events",
        ] {
            self.db.execute(&format!("DELETE FROM {table}"), [])?;
        }
        Ok(totals)
    }

    /// True once no link is stale.
    pub(super) fn relink_stale(&mut self, allowance: &mut Allowance) -> Result<bool> {
        self.write_keys()?;
        while let Some((key, mut after)) = self.first_stale_link()? {
            while let Some(id) = self.next_with_key(key, after)? {
                self.relink(id, |_| {})?;
                after = id;
                allowance.spend(0);
                if allowance.is_spent() {
                    let sql = "UPDATE stale_links SET after = ? WHERE key = ?";
                    self.db.prepare_cached(sql)?.execute((after, key))?;
                    return Ok(false);
                }
            }
            self.db.prepare_cached("DELETE FROM stale_links WHERE key = ?")?.execute([key])?;
        }
        Ok(true)
    }

    fn first_stale_link(&self) -> Result<Option<(i64, CaptureId)>> {
        let mut query = self.db.prepare_cached("SELECT key, after FROM stale_links LIMIT 1")?;
        Ok(query.query_row([], |row| row.try_into()).optional()?)
    }

    fn next_with_key(&self, key: i64, after: CaptureId) -> Result<Option<CaptureId>> {
        let sql = "SELECT capture FROM keys WHERE key = ? AND capture > ? ORDER BY capture LIMIT 1";
        Ok(self.db.prepare_cached(sql)?.query_row((key, after), |row| row.get(0)).optional()?)
    }

    /// Whether freed pages are overwritten with zeros. Space freed within a page always is.
    fn set_zeroing(&self, is_on: bool) -> Result<()> {
        Ok(self.db.pragma_update(None, "secure_delete", if is_on { "ON" } else { "FAST" })?)
    }

    /// Cuts up to so many free pages off the file. True if none is left.
    pub(super) fn vacuum(&mut self, pages: usize) -> Result<bool> {
        let mut vacuum = self.db.prepare(&format!("PRAGMA incremental_vacuum({pages})"))?;
        let freed = vacuum
            .query_map([], |_| Ok(()))?
            .try_fold(0, |count, page| page.map(|()| count + 1))
            .map_err(StoreError::from)?;
        if freed > 0 {
            // Whoever shows the size must look again.
            self.revision.edits += 1;
        }
        Ok(freed < pages)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Judgement, Request};
    use crate::store::{NewCapture, Reading};

    #[test]
    fn the_next_process_mends_the_links_of_an_interrupted_deletion() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Store::open(&folder.path().join("history.sqlite")).unwrap();
        let store = open();
        let judgement = Judgement { event_id: Some("evt_1".into()), ..Judgement::default() };
        let reading = Reading { provider: Some("snapex".into()), judgement, ..Reading::default() };
        let at = jiff::Timestamp::UNIX_EPOCH;
        let copy = |_| NewCapture::new(Request::default(), at, reading.clone(), Marks::empty());
        store.import((0..5).map(copy).collect()).wait().unwrap();

        let deleting = Deleting::start(&store.path).unwrap();
        let first_step = store.queue.push(|batch| {
            batch.writer.write_keys()?;
            for id in [1, 3] {
                batch.writer.remove_item(
                    Item::Capture(CaptureId(id)),
                    Rule::Each,
                    &mut Totals::default(),
                )?;
            }
            Ok(Row::load(&batch.writer.db, CaptureId(4))?.unwrap().running.previous)
        });
        assert_eq!(first_step.wait().unwrap(), Some(CaptureId(2)));
        drop((store, deleting));

        drop(open());
        let left = open().all_summaries(&[2, 4, 5].map(CaptureId)).unwrap();
        let links = left.iter().map(|row| (row.duplicate_of, row.ordinal, row.repeats));
        assert_eq!(
            Vec::from_iter(links),
            [(None, 1, 2), (Some(CaptureId(2)), 2, 0), (Some(CaptureId(2)), 3, 0)]
        );
    }
}
