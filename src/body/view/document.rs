//! Any row of a body at a given width, without keeping the rows.

use super::walk::Cursor;
use super::{Row, Source};

/// Rows between checkpoints. A body of 32 million rows then needs 12 MiB of them.
const BLOCK_ROWS: usize = 64;

#[derive(Debug)]
struct Block {
    start: Cursor,
    /// The least depth of its rows, which lets the search for a closing bracket skip it.
    shallowest: u32,
}

#[derive(Debug)]
pub struct Document {
    source: Source,
    columns: usize,
    blocks: Vec<Block>,
    row_count: usize,
}

impl Document {
    /// Reads the whole source once.
    pub fn new(source: Source, columns: usize) -> Self {
        let (mut blocks, mut row_count, mut cursor) = (Vec::new(), 0, Cursor::default());
        let length = source.bytes().len();
        while cursor.at < length {
            let mut block = Block { start: cursor, shallowest: u32::MAX };
            for _ in 0..BLOCK_ROWS {
                if cursor.at < length {
                    block.shallowest =
                        block.shallowest.min(source.walk(&mut cursor, columns, drop).depth);
                    row_count += 1;
                }
            }
            blocks.push(block);
        }
        Self { source, columns, blocks, row_count }
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    pub fn row_count(&self) -> usize {
        self.row_count
    }

    pub fn row(&self, index: usize) -> Option<Row> {
        let (_, mut cursor, _) = self.outline(index / BLOCK_ROWS).nth(index % BLOCK_ROWS)?;
        Some(self.source.row(&mut cursor, self.columns))
    }

    /// The row that covers this byte; the last one for any byte beyond.
    pub fn row_of(&self, offset: usize) -> usize {
        let block = self.blocks.partition_point(|block| block.start.at <= offset).saturating_sub(1);
        let covering = self.outline(block).find(|(_, _, row)| offset < row.span.end);
        covering.map_or(self.row_count.saturating_sub(1), |(index, ..)| index)
    }

    /// The row that closes what the row at `index` opens.
    pub fn closing_row(&self, index: usize) -> Option<usize> {
        let depth = self.row(index).filter(|row| row.opens)?.depth;
        let blocks = self.blocks.iter().enumerate().skip(index / BLOCK_ROWS);
        let candidates = blocks.filter(|(_, block)| block.shallowest <= depth);
        let mut rows = candidates.flat_map(|(block, _)| self.outline(block));
        rows.find(|(later, _, row)| *later > index && row.depth <= depth).map(|(later, ..)| later)
    }

    /// The rows of one block without their cells, each with its index and start.
    fn outline(&self, block: usize) -> impl Iterator<Item = (usize, Cursor, Row)> {
        let mut cursor = self.blocks.get(block).map(|block| block.start).unwrap_or_default();
        (block * BLOCK_ROWS..self.row_count).take(BLOCK_ROWS).map(move |index| {
            let start = cursor;
            (index, start, self.source.walk(&mut cursor, self.columns, drop))
        })
    }
}
