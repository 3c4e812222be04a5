//! The text being edited, its selection, and the edits that undo and redo.
//!
//! The text is one shared string: the draft, the search and the review read it with no copy, and
//! writing it afresh for an edit is one pass over at most a few megabytes.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use crate::body::layout::TEXT_LIMIT_BYTES;

/// The oldest steps are forgotten beyond this.
const HISTORY_LIMIT_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Selection {
    pub anchor: usize,
    pub caret: usize,
}

impl Selection {
    pub fn span(self) -> Range<usize> {
        self.anchor.min(self.caret)..self.anchor.max(self.caret)
    }
}

/// Spans in order, each with the length of the piece of `inserted` that takes its place.
#[derive(Default)]
pub struct Patch {
    spans: Vec<(Range<usize>, usize)>,
    inserted: String,
}

impl<'a> FromIterator<(Range<usize>, &'a str)> for Patch {
    fn from_iter<I: IntoIterator<Item = (Range<usize>, &'a str)>>(edits: I) -> Self {
        let mut patch = Self::default();
        edits.into_iter().for_each(|(span, text)| patch.push(span, text));
        patch
    }
}

impl Patch {
    fn push(&mut self, span: Range<usize>, text: &str) {
        self.spans.push((span, text.len()));
        self.inserted.push_str(text);
    }

    fn length_after(&self, text: &str) -> usize {
        text.len() + self.inserted.len()
            - self.spans.iter().map(|(span, _)| span.len()).sum::<usize>()
    }

    /// The new text, and the patch that takes it back.
    fn apply(&self, old: &str) -> (String, Self) {
        let (mut new, mut back) = (String::with_capacity(self.length_after(old)), Self::default());
        let (mut done, mut pieces) = (0, self.inserted.as_str());
        for (span, length) in &self.spans {
            new.push_str(&old[done..span.start]);
            back.push(new.len()..new.len() + length, &old[span.clone()]);
            new.push_str(&pieces[..*length]);
            (done, pieces) = (span.end, &pieces[*length..]);
        }
        new.push_str(&old[done..]);
        (new, back)
    }

    /// Where an offset of the old text is in the new.
    fn moved(&self, at: usize) -> usize {
        let before = self.spans.iter().take_while(|(span, _)| span.start < at);
        before.fold(at, |moved, (span, length)| moved + length - (span.end.min(at) - span.start))
    }
}

/// What it takes to get to a neighbouring state.
struct Step {
    patch: Patch,
    selection: Selection,
    as_written: bool,
}

impl Step {
    fn size(&self) -> usize {
        size_of::<Self>() + self.patch.inserted.len() + size_of_val(&self.patch.spans[..])
    }

    /// Takes in the step back from the next keystroke, if that carries on where this one ended.
    fn absorb(&mut self, next: &Patch) -> bool {
        let ([(own, length)], [(new, removed)]) = (&mut self.patch.spans[..], &next.spans[..])
        else {
            return false;
        };
        if *removed == 0 && new.start == own.end && own.start < own.end {
            own.end = new.end;
        } else if new.is_empty() && own.start == own.end && new.start + removed == own.start {
            (*own, *length) = (new.clone(), *length + removed);
            self.patch.inserted.insert_str(0, &next.inserted);
        } else {
            return false;
        }
        true
    }
}

#[derive(Default)]
pub struct Buffer {
    text: Arc<String>,
    selection: Selection,
    /// How the text stands for its body. Undo restores it with the text, as neither fits alone.
    as_written: bool,
    undo: VecDeque<Step>,
    redo: Vec<Step>,
    history_bytes: usize,
    is_typing: bool,
    /// The last edit was refused, as the text would have grown past its limit.
    pub is_full: bool,
}

impl Buffer {
    pub fn new(text: Arc<String>, as_written: bool) -> Self {
        Self { text, as_written, ..Self::default() }
    }

    pub fn text(&self) -> &Arc<String> {
        &self.text
    }

    pub fn as_written(&self) -> bool {
        self.as_written
    }

    pub fn selection(&self) -> Selection {
        self.selection
    }

    pub fn selected(&self) -> &str {
        &self.text[self.selection.span()]
    }

    pub fn select(&mut self, anchor: usize, caret: usize) {
        let [anchor, caret] = [anchor, caret].map(|at| self.text.floor_char_boundary(at));
        self.selection = Selection { anchor, caret };
        self.is_typing = false;
    }

    pub fn move_to(&mut self, caret: usize, extends: bool) {
        self.select(if extends { self.selection.anchor } else { caret }, caret);
    }

    /// Takes a text that was changed elsewhere, as a step that can be undone.
    pub fn follow(&mut self, text: &Arc<String>, as_written: bool) {
        if self.text != *text || self.as_written != as_written {
            let same = |(old, new): &(u8, u8)| old == new;
            let start = self.text.bytes().zip(text.bytes()).take_while(same).count();
            let start = text.floor_char_boundary(start);
            let ends = self.text[start..].bytes().rev().zip(text[start..].bytes().rev());
            let end = text.ceil_char_boundary(text.len() - ends.take_while(same).count());
            let old = start..self.text.len() - (text.len() - end);
            let patch = Patch::from_iter([(start..end, &self.text[old])]);
            self.remember(Step { patch, selection: self.selection, as_written: self.as_written });
        }
        if !Arc::ptr_eq(&self.text, text) || self.as_written != as_written {
            (self.text, self.as_written) = (text.clone(), as_written);
            self.select(self.selection.anchor, self.selection.caret);
        }
    }

    /// Makes one step of the patch. The selection stays with its text. False if it was refused.
    pub fn edit(&mut self, patch: &Patch) -> bool {
        self.is_typing = false;
        self.write(patch)
    }

    /// Puts `text` in place of `span`, and the caret after it.
    pub fn replace(&mut self, span: Range<usize>, text: &str) {
        self.is_typing = false;
        self.type_over(span, text);
        self.is_typing = false;
    }

    /// Likewise, but a run of keystrokes is undone as one, up to a space.
    pub fn type_over(&mut self, span: Range<usize>, text: &str) {
        let end = span.start + text.len();
        if (!span.is_empty() || !text.is_empty()) && self.write(&Patch::from_iter([(span, text)])) {
            self.select(end, end);
            self.is_typing = !text.ends_with(char::is_whitespace);
        }
    }

    fn write(&mut self, patch: &Patch) -> bool {
        self.is_full = patch.length_after(&self.text) > TEXT_LIMIT_BYTES.max(self.text.len());
        if self.is_full || patch.spans.is_empty() {
            return false;
        }
        let (text, back) = patch.apply(&self.text);
        self.text = Arc::new(text);
        if self.is_typing && self.undo.back_mut().is_some_and(|last| last.absorb(&back)) {
            self.history_bytes += back.inserted.len();
        } else {
            let (selection, as_written) = (self.selection, self.as_written);
            self.remember(Step { patch: back, selection, as_written });
        }
        self.select(patch.moved(self.selection.anchor), patch.moved(self.selection.caret));
        true
    }

    fn remember(&mut self, step: Step) {
        self.redo.clear();
        while self.history_bytes > HISTORY_LIMIT_BYTES
            && let Some(oldest) = self.undo.pop_front()
        {
            self.history_bytes -= oldest.size();
        }
        self.history_bytes += step.size();
        self.undo.push_back(step);
    }

    pub fn undo(&mut self) {
        if let Some(step) = self.undo.pop_back() {
            self.history_bytes -= step.size();
            let forth = self.take(step);
            self.redo.push(forth);
        }
    }

    pub fn redo(&mut self) {
        if let Some(step) = self.redo.pop() {
            let back = self.take(step);
            self.history_bytes += back.size();
            self.undo.push_back(back);
        }
    }

    /// Gives the step in the other direction.
    fn take(&mut self, step: Step) -> Step {
        let (text, patch) = step.patch.apply(&self.text);
        let other = Step { patch, selection: self.selection, as_written: self.as_written };
        (self.text, self.as_written, self.is_full) = (Arc::new(text), step.as_written, false);
        self.select(step.selection.anchor, step.selection.caret);
        other
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    const PIECES: [&str; 8] = ["", "a", "я", "ю", "年", "🎉", " ", "\n\""];

    #[test]
    fn any_edits_match_a_plain_string_and_are_undone_and_redone_in_order() {
        for seed in 0..300 {
            let mut random = StdRng::seed_from_u64(seed);
            let mut model = "яa年\n".repeat(3);
            let mut buffer = Buffer::new(model.clone().into(), false);
            let mut states = vec![model.clone()];
            for _ in 0..30 {
                let piece = PIECES[random.random_range(..PIECES.len())];
                let mut ends = [(); 2]
                    .map(|()| model.floor_char_boundary(random.random_range(..=model.len())));
                ends.sort();
                let (span, caret) = (ends[0]..ends[1], buffer.selection().caret);
                match random.random_range(0..6) {
                    0 => {
                        buffer.replace(span.clone(), piece);
                        model.replace_range(span, piece);
                    }
                    1 => {
                        model.replace_range(span, piece);
                        buffer.follow(&model.clone().into(), false);
                    }
                    2 => {
                        let found = model.match_indices('я').map(|(at, _)| (at..at + 2, piece));
                        buffer.edit(&found.collect());
                        model = model.replace('я', piece);
                    }
                    3 => {
                        let span = model.floor_char_boundary(caret.saturating_sub(1))..caret;
                        buffer.type_over(span.clone(), "");
                        model.replace_range(span, "");
                    }
                    _ => {
                        buffer.type_over(caret..caret, piece);
                        model.insert_str(caret, piece);
                    }
                }
                assert_eq!(**buffer.text(), model, "seed {seed}");
                assert!(model.get(buffer.selection().span()).is_some(), "seed {seed}");
                states.truncate(buffer.undo.len());
                states.push(model.clone());
            }
            for state in states.iter().rev() {
                assert_eq!(**buffer.text(), *state, "seed {seed}");
                buffer.undo();
            }
            assert_eq!(buffer.history_bytes, 0);
            for state in &states {
                assert_eq!(**buffer.text(), *state, "seed {seed}");
                buffer.redo();
            }
        }
    }

    #[test]
    fn an_edit_past_the_limit_is_refused_and_loses_nothing() {
        let mut buffer = Buffer::new(Arc::new("kept".into()), false);
        buffer.replace(0..4, &"x".repeat(TEXT_LIMIT_BYTES + 1));
        assert!(buffer.is_full && **buffer.text() == "kept");
    }
}
