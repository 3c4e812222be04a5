//! `list`: which captures, in what order, and with which fields.

use std::io::Write;
use std::ops::ControlFlow;

use anyhow::{Result, anyhow};
use clap::Args;
use serde_json::{Map, Value};

use super::output::{Exit, QUIET, json_line, paint, progress, safe, stdout, warn};
use super::record::{Record, line, print_captures};
use super::shared::{Shared, ensure_read, pointed_at};
use crate::engine::{CELL_BYTES, Config, History, Overrides, StoreError};
use crate::model::filter::FilterError;
use crate::model::{CaptureId, Field, Filter, SortKey};

#[derive(Args)]
pub struct List {
    /// Terms that must all hold, such as 'is:invalid type:invoice.* since:10m'. OR and brackets give alternatives
    #[arg(allow_hyphen_values = true)]
    filter: Option<String>,
    #[arg(hide = true)]
    more_terms: Vec<String>,
    /// Also print this field: data.amount, header:X-Id or query:code. Repeat it for several
    #[arg(long, value_name = "PATH")]
    column: Vec<String>,
    /// Sort by a field of the record, such as amount, or by a path. Decimals sort as numbers
    #[arg(long, value_name = "KEY")]
    sort: Option<String>,
    /// Keep the captures of each order together
    #[arg(long, conflicts_with = "sort")]
    group: bool,
    /// The newest first; with --sort, the largest
    #[arg(long)]
    reverse: bool,
    /// Keep the newest N; with --sort, the first N
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Print only how many there are
    #[arg(long)]
    count: bool,
}

impl List {
    pub fn run(self, shared: &Shared) -> Result<Exit> {
        let text = itertools::join(self.filter.iter().chain(&self.more_terms), " ");
        let fields = self.column.iter().map(|path| read(path, Field::read));
        let fields = fields.collect::<Result<Vec<_>>>()?;
        let key = self.sort.as_deref().map(|key| read(key, SortKey::read)).transpose()?;
        let history = shared.saved().history()?;
        let filter =
            shared.terms(Some(text.clone()), Vec::new()).map_err(|error| {
                match filter_hint(&history, &text) {
                    Some(hint) => anyhow!("{error}\n{hint}"),
                    None => error,
                }
            })?;

        let found = if self.count {
            let count = history.count(&filter)?;
            let most = self.limit.map_or(u64::MAX, |limit| limit as u64);
            writeln!(std::io::stdout(), "{}", count.min(most))?;
            count > 0
        } else {
            let ids = self.in_order(&history, &filter, key.as_ref())?;
            if fields.is_empty() {
                print_captures(&mut stdout(), &history, &ids, shared.json)?;
            } else {
                let table = Table {
                    config: secrets(shared)?,
                    names: &self.column,
                    fields,
                    history: &history,
                };
                table.print(&ids, shared.json)?;
            }
            !ids.is_empty()
        };
        if !found && !filter.is_about_state() {
            filter_hint(&history, &text).inspect(|hint| warn(hint));
        }
        Ok(Exit::Success)
    }

    fn in_order(
        &self,
        history: &History,
        filter: &Filter,
        key: Option<&SortKey>,
    ) -> Result<Vec<CaptureId>> {
        let limit = self.limit.unwrap_or(usize::MAX);
        let needs_all = key.is_some() || self.group;
        let mut ids = history.matching(filter, self.limit.filter(|_| !needs_all))?;
        let bar = needs_all.then(|| progress("Sorting", ids.len() as u64));
        let report = |done, _| {
            bar.iter().for_each(|bar| bar.set_position(done));
            ControlFlow::Continue(())
        };
        if let Some(key) = key {
            let sorted = history.sort(&ids, key, self.reverse, report)?.unwrap_or_default();
            drop(bar);
            if !sorted.is_empty() && !sorted.has_values() {
                let hint = history.vocabulary_for_hints()?.sort_hint(key);
                hint.inspect(|hint| warn(path_hint("--sort", hint)));
            }
            return Ok(sorted.ids().take(limit).collect());
        }
        if self.group {
            ids =
                history.group(&ids, report)?.unwrap_or_default().ids().take(limit).rev().collect();
        }
        if self.reverse {
            ids.reverse();
        }
        Ok(ids)
    }
}

fn read<T>(text: &str, read: fn(&str) -> Result<T, FilterError>) -> Result<T> {
    read(text).map_err(|mistake| anyhow!(pointed_at(text, &mistake)))
}

fn filter_hint(history: &History, text: &str) -> Option<String> {
    let vocabulary = history.vocabulary_for_hints();
    let vocabulary = vocabulary.inspect_err(|cause| tracing::debug!(%cause, "no hint")).ok()?;
    Some(format!("hint: {}", pointed_at(text, &vocabulary.hint(text)?)))
}

fn path_hint(option: &str, hint: &FilterError) -> String {
    let meant = hint.replacement.as_ref().map(|path| format!(" Try: {option} {path}"));
    format!("hint: {hint}{}", meant.unwrap_or_default())
}

/// The saved secrets and this run's, to mask. Here `--provider` and `--endpoint` only filter.
fn secrets(shared: &Shared) -> Result<Config> {
    let mut options = shared.saved();
    options.overrides = Overrides { keys: shared.keys()?, ..Overrides::default() };
    let config = options.config()?;
    ensure_read(&config)?;
    config.unread_secrets().iter().for_each(|unread| warn(format_args!("warning: {unread}")));
    Ok(config)
}

/// Captures with their `--column` values.
struct Table<'a> {
    history: &'a History,
    config: Config,
    /// Each field as it was typed.
    names: &'a [String],
    fields: Vec<Field>,
}

impl Table<'_> {
    fn print(&self, ids: &[CaptureId], json: bool) -> Result<()> {
        // A record's values are whole, and may be as large as its body.
        let (page, max_bytes) = if json { (1, usize::MAX) } else { (256, CELL_BYTES) };
        let mut out = stdout();
        let mut are_empty = vec![!ids.is_empty(); self.fields.len()];
        for page in ids.chunks(page) {
            for (id, values) in self.history.columns(&self.config, page, &self.fields, max_bytes)? {
                are_empty.iter_mut().zip(&values).for_each(|(is, value)| *is &= value.is_none());
                self.print_row(&mut out, id, values, json)?;
            }
        }
        out.flush()?;
        if are_empty.contains(&true) {
            let vocabulary = self.history.vocabulary(&self.config)?;
            let empty = self.fields.iter().zip(are_empty).filter(|(_, is_empty)| *is_empty);
            let hints = empty.filter_map(|(field, _)| vocabulary.field_hint(field));
            hints.for_each(|hint| warn(path_hint("--column", &hint)));
        }
        Ok(())
    }

    fn print_row(
        &self,
        out: &mut impl Write,
        id: CaptureId,
        values: Vec<Option<String>>,
        json: bool,
    ) -> Result<()> {
        let named = self.names.iter().zip(values);
        if json {
            let capture = match self.history.capture(id) {
                Err(StoreError::NoCapture(_)) => return Ok(()),
                capture => capture?,
            };
            let mut record = Record::new(&capture.summary, capture.request.body());
            let columns = Map::from_iter(named.map(|(name, value)| (name.clone(), value.into())));
            record.more.insert("columns".into(), Value::Object(columns));
            return json_line(out, &record);
        }
        let Some(summary) = self.history.summaries(&[id])?.pop() else { return Ok(()) };
        write!(out, "{}", line(&summary))?;
        for (name, value) in named {
            if let Some(value) = value {
                write!(out, "  {}{}", paint(QUIET, &format!("{name}=")), safe(&value))?;
            }
        }
        Ok(writeln!(out)?)
    }
}
