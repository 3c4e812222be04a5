//! A filter as one SQL query. Terms about a row become SQL; the rest are tested here.

use itertools::Itertools;
use rusqlite::types::Value;
use rusqlite::{Connection, params_from_iter};

use super::Result;
use super::read::Counts;
use super::row::pack;
use crate::body::view::Phrase;
use crate::model::filter::{Comparison, Is, Term, Test, ValueTest};
use crate::model::{CaptureId, Decimal, Field, FieldReader, Filter};

/// The first columns of a result: id, state, amount, note, head and body. Those that no check
/// needs are left blank. [`Check::Column`] counts on from them.
const OF_ROW_AND_BYTES: usize = 6;

enum Check<'a> {
    /// A condition that SQL has worked out as this column.
    Column(usize),
    Is(Is),
    Amount(&'a Comparison),
    Text(&'a Phrase),
    Field(&'a Field, &'a ValueTest),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

pub(super) struct Query<'a> {
    filter: &'a Filter,
    /// Each with a leading `AND`. Users' text is only ever in `values`.
    conditions: String,
    columns: Vec<String>,
    /// From `?3` on.
    values: Vec<Value>,
    checks: Vec<Check<'a>>,
    pub reads_bytes: bool,
    reads_amount: bool,
}

impl<'a> Query<'a> {
    pub fn new(filter: &'a Filter) -> Self {
        let mut query = Self {
            filter,
            conditions: String::new(),
            columns: Vec::new(),
            values: Vec::new(),
            checks: Vec::new(),
            reads_bytes: false,
            reads_amount: false,
        };
        // The others are decided by the states that the query asks for.
        for term in filter.terms.iter().filter(|term| !term.is_about_state()) {
            let check = query.check(term);
            let (inner, is) = match &check {
                Check::Not(inner) => (&**inner, "IS NOT"),
                check => (check, "IS"),
            };
            match query.columns.pop_if(|_| matches!(inner, Check::Column(_))) {
                Some(condition) => query.conditions += &format!(" AND ({condition}) {is} TRUE"),
                None => query.checks.push(check),
            }
        }
        query
    }

    fn check(&mut self, term: &'a Term) -> Check<'a> {
        let check = self.test(&term.test);
        if term.negated { Check::Not(check.into()) } else { check }
    }

    fn test(&mut self, test: &'a Test) -> Check<'a> {
        self.reads_bytes |= matches!(test, Test::Text(_) | Test::Field(..));
        self.reads_amount |= matches!(test, Test::Amount(_));
        let text = |text: &str| Value::Text(text.to_owned());
        let (condition, values) = match test {
            Test::Is(is) => return Check::Is(*is),
            Test::Amount(comparison) => return Check::Amount(comparison),
            Test::Text(phrase) => return Check::Text(phrase),
            Test::Field(field, test) => return Check::Field(field, test),
            Test::Any(alternatives) => {
                let all = |filter: &'a Filter| {
                    Check::All(filter.terms.iter().map(|term| self.check(term)).collect())
                };
                return Check::Any(alternatives.iter().map(all).collect());
            }
            Test::Provider(id) => ("provider GLOB ?", vec![text(&any_case(id))]),
            Test::Endpoint(name) => ("endpoint GLOB ?", vec![text(&any_case(name))]),
            Test::Type(pattern) => ("event_type GLOB ?", vec![text(&wildcards(pattern))]),
            Test::Id(id) => {
                let number = id.trim_start_matches('#').parse().map_or(Value::Null, Value::Integer);
                ("event_id = ? OR id = ?", vec![text(id), number])
            }
            Test::Object(id) => ("object_id = ?", vec![text(id)]),
            Test::Order(id) => ("order_id = ?", vec![text(id)]),
            Test::Currency(code) => ("currency = ?", vec![text(code)]),
            Test::Path(path) if path.starts_with('/') && !path.contains('*') => {
                let base = any_case(path.trim_end_matches('/'));
                let patterns = [text(&base), text(&format!("{base}[/?]*"))];
                ("path GLOB ? OR path GLOB ?", patterns.into())
            }
            Test::Path(pattern) if pattern.contains('*') => {
                ("path GLOB ?", vec![text(&wildcards(pattern))])
            }
            Test::Path(part) => ("path GLOB ?", vec![text(&format!("*{}*", any_case(part)))]),
            Test::Status(range) => (
                "reply_status BETWEEN ? AND ?",
                vec![(*range.start()).into(), (*range.end()).into()],
            ),
            Test::Since(time) => ("received_ms >= ?", vec![time.as_millisecond().into()]),
            Test::Until(time) => ("received_ms <= ?", vec![time.as_millisecond().into()]),
        };
        // Numbered, since columns and conditions do not stand in the order of their terms.
        let numbers = (self.values.len() + 3..).take(values.len()).map(|at| format!("?{at}"));
        self.columns.push(condition.split('?').map(String::from).interleave(numbers).collect());
        self.values.extend(values);
        Check::Column(OF_ROW_AND_BYTES + self.columns.len() - 1)
    }

    /// Each window is its first and its last id.
    pub fn run(
        &self,
        db: &Connection,
        windows: impl IntoIterator<Item = (CaptureId, CaptureId)>,
    ) -> Result<Vec<CaptureId>> {
        let counts = Counts::read(db)?;
        let states = counts.0.iter().map(|(_, state, _)| *state);
        let states = states.filter(|state| self.filter.allows(*state)).map(pack).unique().join(",");
        let (source, conditions) = (self.source(), &self.conditions);
        let mut query = db.prepare_cached(&format!(
            "SELECT {source} WHERE id BETWEEN ?1 AND ?2 AND state IN ({states}){conditions}"
        ))?;
        let mut matches = Vec::new();
        for (from, to) in windows {
            let mut rows = query
                .query(params_from_iter([from.0.into(), to.0.into()].iter().chain(&self.values)))?;
            while let Some(row) = rows.next()? {
                if self.checks.is_empty() || Candidate::new(row)?.all(&self.checks)? {
                    matches.push(row.get(0)?);
                }
            }
        }
        Ok(matches)
    }

    fn source(&self) -> String {
        let columns = self.columns.iter().map(|column| format!(", ({column}) IS TRUE")).join("");
        let amount = if self.reads_amount { "amount" } else { "NULL" };
        if self.reads_bytes {
            format!(
                "id, state, {amount}, note, head, body{columns} FROM captures NOT INDEXED CROSS JOIN payloads USING (id)"
            )
        } else if !self.checks.is_empty() {
            format!("id, state, {amount}, NULL, x'', x''{columns} FROM captures NOT INDEXED")
        } else if self.conditions.is_empty() {
            "id FROM captures INDEXED BY captures_by_state".into()
        } else {
            "id FROM captures NOT INDEXED".into()
        }
    }
}

/// A row of the query's result.
struct Candidate<'a> {
    row: &'a rusqlite::Row<'a>,
    head: &'a [u8],
    body: &'a [u8],
    fields: FieldReader<'a>,
}

impl<'a> Candidate<'a> {
    fn new(row: &'a rusqlite::Row) -> rusqlite::Result<Self> {
        let (head, body) = (row.get_ref(4)?.as_blob()?, row.get_ref(5)?.as_blob()?);
        Ok(Self { row, head, body, fields: FieldReader::new(head, body) })
    }

    fn all(&self, checks: &[Check]) -> rusqlite::Result<bool> {
        self.each(checks).process_results(|mut each| each.all(|passes| passes))
    }

    fn each(&self, checks: &[Check]) -> impl Iterator<Item = rusqlite::Result<bool>> {
        checks.iter().map(|check| self.passes(check))
    }

    fn passes(&self, check: &Check) -> rusqlite::Result<bool> {
        let Self { row, head, body, fields } = self;
        Ok(match check {
            Check::Column(column) => row.get(*column)?,
            Check::Is(is) => is.holds(row.get(1)?),
            Check::Amount(comparison) => {
                let amount = row.get_ref(2)?.as_str_or_null()?.and_then(Decimal::parse);
                amount.is_some_and(|amount| comparison.holds(&amount))
            }
            Check::Text(phrase) => {
                phrase.is_in_body(head, body)
                    || phrase.is_in(head)
                    || row.get_ref(3)?.as_bytes_or_null()?.is_some_and(|note| phrase.is_in(note))
            }
            Check::Field(field, test) => fields.any(field, |value| test.holds(value)),
            Check::Not(check) => !self.passes(check)?,
            Check::All(checks) => self.all(checks)?,
            Check::Any(checks) => {
                self.each(checks).process_results(|mut each| each.any(|passes| passes))?
            }
        })
    }
}

/// A `GLOB` pattern for `text` in any letter case. `LIKE` and `NOCASE` know only ASCII's.
fn any_case(text: &str) -> String {
    let mut pattern = String::new();
    for letter in text.chars() {
        let others =
            [letter.to_lowercase().exactly_one().ok(), letter.to_uppercase().exactly_one().ok()];
        let cases: String = others.into_iter().flatten().chain([letter]).unique().collect();
        if cases.chars().count() > 1 || "*?[".contains(letter) {
            pattern += &format!("[{cases}]");
        } else {
            pattern.push(letter);
        }
    }
    pattern
}

/// Like [`any_case`], with `*` for any text.
fn wildcards(pattern: &str) -> String {
    pattern.split('*').map(any_case).join("*")
}
