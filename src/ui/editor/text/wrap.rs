//! Lines, rows, words and characters around an offset. Nothing here reads more than it must, so
//! the cost of a frame does not follow the size of the text.

use std::iter::successors;
use std::ops::Range;

use unicode_segmentation::{GraphemeCursor, UnicodeSegmentation};
use unicode_width::UnicodeWidthStr;

/// A long line is wrapped in blocks of this size, so that a row is found without those before it.
const BLOCK_BYTES: usize = 8 << 10;
/// How far a word is followed.
const WORD_LIMIT_BYTES: usize = 1 << 10;
const TAB_COLUMNS: usize = 4;

pub fn line_start(text: &str, at: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..at]).map_or(0, |found| found + 1)
}

pub fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |found| at + found)
}

/// From 1.
pub fn line_number(text: &str, at: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..at]).count() + 1
}

/// The blanks that the line of `at` begins with.
pub fn indentation(text: &str, at: usize) -> Range<usize> {
    let start = line_start(text, at);
    start..text.len() - text[start..].trim_start_matches([' ', '\t']).len()
}

pub fn character_before(text: &str, at: usize) -> usize {
    GraphemeCursor::new(at, text.len(), true).prev_boundary(text, 0).ok().flatten().unwrap_or(0)
}

pub fn character_after(text: &str, at: usize) -> usize {
    GraphemeCursor::new(at, text.len(), true).next_boundary(text, 0).ok().flatten().unwrap_or(at)
}

/// The words, blanks and signs around `at`.
fn pieces(text: &str, at: usize) -> impl DoubleEndedIterator<Item = Range<usize>> {
    let start = text.floor_char_boundary(at.saturating_sub(WORD_LIMIT_BYTES));
    let near = &text[start..text.floor_char_boundary(at + WORD_LIMIT_BYTES)];
    near.split_word_bound_indices().map(move |(at, piece)| start + at..start + at + piece.len())
}

fn is_blank(piece: &str) -> bool {
    piece.trim_matches([' ', '\t']).is_empty()
}

pub fn word_at(text: &str, at: usize) -> Range<usize> {
    let is_word = |piece: &Range<usize>| text[piece.clone()].contains(char::is_alphanumeric);
    let touching = pieces(text, at).filter(|piece| piece.start <= at && at <= piece.end);
    touching
        .filter(|piece| !text[piece.clone()].ends_with('\n'))
        .max_by_key(is_word)
        .unwrap_or(at..at)
}

pub fn word_before(text: &str, at: usize) -> usize {
    let found = pieces(text, at).rfind(|piece| piece.start < at && !is_blank(&text[piece.clone()]));
    found.map_or(text.floor_char_boundary(at.saturating_sub(WORD_LIMIT_BYTES)), |piece| piece.start)
}

pub fn word_after(text: &str, at: usize) -> usize {
    let found = pieces(text, at).find(|piece| piece.end > at && !is_blank(&text[piece.clone()]));
    found.map_or(text.floor_char_boundary(at + WORD_LIMIT_BYTES), |piece| piece.end)
}

fn width(character: &str) -> usize {
    if character == "\t" { TAB_COLUMNS } else { character.width().max(1) }
}

/// A text as rows. A row holds no line end.
#[derive(Clone, Copy)]
pub struct Wrapped<'a> {
    pub text: &'a str,
    pub columns: usize,
}

impl Wrapped<'_> {
    /// Whether the line goes on after this offset.
    pub fn goes_on(self, end: usize) -> bool {
        self.text.as_bytes().get(end).is_some_and(|byte| *byte != b'\n')
    }

    fn block(self, at: usize) -> Range<usize> {
        let (start, end) = (line_start(self.text, at), line_end(self.text, at));
        let edge =
            |number: usize| self.text.ceil_char_boundary((start + number * BLOCK_BYTES).min(end));
        let number = (at - start) / BLOCK_BYTES;
        let number = if edge(number) == end { number.saturating_sub(1) } else { number };
        edge(number)..edge(number + 1)
    }

    /// A row ends after a space or a separator, unless that would leave half of it empty.
    fn rows_of(self, block: Range<usize>) -> Vec<Range<usize>> {
        let (mut rows, mut start, mut used, mut gap) = (Vec::new(), block.start, 0, None);
        for (at, character) in self.text[block.clone()].grapheme_indices(true) {
            let at = block.start + at;
            if used > 0 && used + width(character) > self.columns {
                let (end, taken) = gap.take().unwrap_or((at, used));
                rows.push(start..end);
                (start, used) = (end, used - taken);
            }
            used += width(character);
            if matches!(character, " " | "," | "&") && used > self.columns / 2 {
                gap = Some((at + 1, used));
            }
        }
        rows.push(start..block.end);
        rows
    }

    /// The row that holds `at`, and those below it.
    pub fn down_from(self, at: usize) -> impl Iterator<Item = Range<usize>> {
        let blocks = successors(Some(self.block(at)), move |block| {
            let next = block.end + usize::from(!self.goes_on(block.end));
            (block.end < self.text.len()).then(|| self.block(next))
        });
        let is_above =
            move |row: &Range<usize>| row.end < at || row.end == at && self.goes_on(row.end);
        blocks.flat_map(move |block| self.rows_of(block)).skip_while(is_above)
    }

    /// The row that holds `at`, and those above it.
    fn up_from(self, at: usize) -> impl Iterator<Item = Range<usize>> {
        let blocks = successors(Some(self.block(at)), move |block| {
            Some(self.block(self.text.floor_char_boundary(block.start.checked_sub(1)?)))
        });
        let rows = blocks.flat_map(move |block| self.rows_of(block).into_iter().rev());
        rows.skip_while(move |row| row.start > at)
    }

    /// The row this many below that of `at`, or the last that there is on the way.
    pub fn row(self, at: usize, distance: isize) -> Range<usize> {
        let count = distance.unsigned_abs() + 1;
        let row = if distance > 0 {
            self.down_from(at).take(count).last()
        } else {
            self.up_from(at).take(count).last()
        };
        row.unwrap_or(at..at)
    }

    pub fn column(self, at: usize) -> usize {
        self.text[self.row(at, 0).start..at].graphemes(true).map(width).sum()
    }

    /// The last place for the caret in a row: the end of a wrapped one is the start of the next.
    pub fn last_place(self, row: &Range<usize>) -> usize {
        if self.goes_on(row.end) { character_before(self.text, row.end) } else { row.end }
    }

    pub fn at_column(self, row: Range<usize>, column: usize) -> usize {
        let mut used = 0;
        let found = self.text[row.clone()].grapheme_indices(true).find(|(_, character)| {
            used += width(character);
            used > column
        });
        found.map_or(self.last_place(&row), |(at, _)| row.start + at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_cover_the_text_fit_the_width_and_are_the_same_from_either_side() {
        let long = "я年, 👍🏽e\u{301}\t".repeat(900);
        let exact = "x".repeat(BLOCK_BYTES);
        for text in ["", "\n", "a\r\n\nb", &format!("a\n{long}\n\n{exact}\n{exact}")] {
            let wrapped = Wrapped { text, columns: 61 };
            let rows = Vec::from_iter(wrapped.down_from(0));
            let end = |row: &Range<usize>| if wrapped.goes_on(row.end) { "" } else { "\n" };
            let joined =
                String::from_iter(rows.iter().flat_map(|row| [&text[row.clone()], end(row)]));
            assert_eq!(joined, format!("{text}\n"));
            assert!(wrapped.up_from(text.len()).eq(rows.iter().rev().cloned()));
            for row in rows.iter().step_by(7) {
                assert!(text[row.clone()].graphemes(true).map(width).sum::<usize>() <= 61);
                assert_eq!(wrapped.down_from(row.start).next().as_ref(), Some(row));
            }
        }
    }
}
