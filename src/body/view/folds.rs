//! Which objects and arrays are folded. A line is a row's place among the rows still shown.

use std::collections::BTreeMap;

use super::{Cell, Document, Row, Shows, Style};

/// The opening row of each outermost fold, and its closing row.
#[derive(Clone, Debug, Default)]
pub struct Folds(BTreeMap<usize, usize>);

impl Folds {
    pub fn line_count(&self, document: &Document) -> usize {
        document.row_count() - self.0.iter().map(|(open, close)| close - open).sum::<usize>()
    }

    pub fn row_at(&self, line: usize) -> usize {
        self.0
            .iter()
            .fold(line, |row, (&open, close)| if open < row { row + close - open } else { row })
    }

    /// A hidden row gives the line of its fold.
    pub fn line_of(&self, row: usize) -> usize {
        row - self.0.range(..row).map(|(open, &close)| close.min(row) - open).sum::<usize>()
    }

    pub fn is_folded(&self, row: usize) -> bool {
        self.0.contains_key(&row)
    }

    pub fn toggle(&mut self, document: &Document, row: usize) {
        if self.0.remove(&row).is_none()
            && let Some(close) = document.closing_row(row)
        {
            self.0.retain(|open, _| !(row..close).contains(open));
            self.0.insert(row, close);
        }
    }

    /// Opens the fold that hides `row`.
    pub fn reveal(&mut self, row: usize) {
        self.0.retain(|&open, &mut close| !(open + 1..close).contains(&row));
    }

    /// The same folds in another wrapping of the same source.
    pub fn rewrapped(&self, from: &Document, to: &Document) -> Self {
        let mut folds = Self::default();
        for row in self.0.keys().filter_map(|&open| from.row(open)) {
            folds.toggle(to, to.row_of(row.span.end - 1));
        }
        folds
    }

    /// The row as it is shown: a folded one ends with an ellipsis and its closing bracket.
    pub fn shown(&self, document: &Document, index: usize) -> Option<Row> {
        let mut row = document.row(index)?;
        if let Some(closing) = self.0.get(&index).and_then(|&close| document.row(close)) {
            row.cells.push(Cell {
                shows: Shows::Char('…'),
                style: Style::Hidden,
                source: row.span.end..closing.span.start,
            });
            row.cells.extend(closing.cells);
            row.span.end = closing.span.end;
        }
        Some(row)
    }
}
