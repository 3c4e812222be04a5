//! What typing, the clipboard, an input method and the editing keys do.

use std::ops::Range;

use egui::{Event, ImeEvent, Key, Modifiers, Ui};

use super::buffer::Buffer;
use super::view::View;
use super::wrap::{self, Wrapped};
use crate::ui::shortcuts;

const INDENT: &str = "  ";

/// False for an event that is not the text's.
pub fn handle(ui: &Ui, event: &Event, buffer: &mut Buffer, view: &mut View) -> bool {
    let span = buffer.selection().span();
    let column = view.column.take();
    match event {
        Event::Text(text) if !matches!(text.as_str(), "" | "\n" | "\r") => type_text(buffer, text),
        Event::Paste(text) if !text.is_empty() => buffer.replace(span, &text.replace("\r\n", "\n")),
        Event::Copy | Event::Cut if !span.is_empty() => {
            ui.copy_text(buffer.selected().to_owned());
            if *event == Event::Cut {
                buffer.replace(span, "");
            }
        }
        Event::Ime(event) => return compose(event, buffer, view),
        // While a word is being composed, the keys are the input method's.
        Event::Key { key, pressed: true, modifiers, .. }
            if view.composing.is_empty() && press(ui, *key, *modifiers, column, buffer, view) => {}
        _ => {
            view.column = column;
            return false;
        }
    }
    true
}

fn press(
    ui: &Ui,
    key: Key,
    modifiers: Modifiers,
    column: Option<usize>,
    buffer: &mut Buffer,
    view: &mut View,
) -> bool {
    let (key, modifiers) = shortcuts::plain_text_key(ui.ctx(), key, modifiers);
    step(key, modifiers, column, buffer, view) || edit(key, modifiers, buffer)
}

/// What is being composed stays out of the text, so that it is never sent or saved.
fn compose(event: &ImeEvent, buffer: &mut Buffer, view: &mut View) -> bool {
    let (span, all) = (buffer.selection().span(), buffer.text().clone());
    match event {
        ImeEvent::Preedit { text, .. } if *text != view.composing => {
            view.composing = text.replace(['\r', '\n'], "");
        }
        ImeEvent::Commit(text) => {
            view.composing.clear();
            if !matches!(text.as_str(), "" | "\n" | "\r") {
                buffer.type_over(span, text);
            }
        }
        ImeEvent::DeleteSurrounding { before_chars, after_chars } => {
            let before = all[..span.start].chars().rev().take(*before_chars);
            let after = all[span.end..].chars().take(*after_chars);
            let start = span.start - before.map(char::len_utf8).sum::<usize>();
            let end = span.end + after.map(char::len_utf8).sum::<usize>();
            buffer.edit(&[(start..span.start, ""), (span.end..end, "")].into_iter().collect());
        }
        _ => return false,
    }
    true
}

/// A closing bracket that begins its line goes back one level.
fn type_text(buffer: &mut Buffer, typed: &str) {
    let (text, mut span) = (buffer.text(), buffer.selection().span());
    if matches!(typed, "}" | "]") {
        let blanks = wrap::indentation(text, span.start);
        if blanks.end == span.start {
            span.start -= level(&text[blanks]);
        }
    }
    buffer.type_over(span, typed);
}

/// The length of one level of these blanks.
fn level(blanks: &str) -> usize {
    if blanks.starts_with('\t') { 1 } else { blanks.len().min(INDENT.len()) }
}

/// One more level, of the kind that these blanks are.
fn unit(blanks: &str) -> &'static str {
    if blanks.starts_with('\t') { "\t" } else { INDENT }
}

/// Where a key leads along the line.
fn along(text: &str, at: usize, is_forward: bool, modifiers: Modifiers) -> usize {
    let by_word = modifiers.alt || modifiers.ctrl || modifiers.command;
    match (is_forward, modifiers.mac_cmd, by_word) {
        (false, true, _) => wrap::line_start(text, at),
        (true, true, _) => wrap::line_end(text, at),
        (false, _, true) => wrap::word_before(text, at),
        (true, _, true) => wrap::word_after(text, at),
        (false, ..) => wrap::character_before(text, at),
        (true, ..) => wrap::character_after(text, at),
    }
}

/// The keys that move the caret. `column` is the one that earlier moves up and down kept to.
fn step(
    key: Key,
    modifiers: Modifiers,
    column: Option<usize>,
    buffer: &mut Buffer,
    view: &mut View,
) -> bool {
    let (text, selection) = (buffer.text().as_str(), buffer.selection());
    let (at, span) = (selection.caret, selection.span());
    let collapses = !span.is_empty() && modifiers.is_none();
    let to = match key {
        Key::ArrowLeft if collapses => span.start,
        Key::ArrowRight if collapses => span.end,
        Key::ArrowLeft | Key::ArrowRight => along(text, at, key == Key::ArrowRight, modifiers),
        Key::Home | Key::ArrowUp if modifiers.command => 0,
        Key::End | Key::ArrowDown if modifiers.command => text.len(),
        Key::Home => {
            let blanks = wrap::indentation(text, at);
            if at == blanks.end { blanks.start } else { blanks.end }
        }
        Key::End => wrap::line_end(text, at),
        Key::ArrowUp | Key::ArrowDown | Key::PageUp | Key::PageDown => {
            let is_page = matches!(key, Key::PageUp | Key::PageDown);
            let is_down = matches!(key, Key::ArrowDown | Key::PageDown);
            let rows = if is_page { (view.page as isize - 1).max(1) } else { 1 };
            let rows = if is_down { rows } else { -rows };
            let wrapped = Wrapped { text, columns: view.columns };
            if is_page {
                view.scroll_by(text, rows);
            }
            let column = *view.column.insert(column.unwrap_or_else(|| wrapped.column(at)));
            match wrapped.row(at, rows) {
                row if row != wrapped.row(at, 0) => wrapped.at_column(row, column),
                row if is_down => row.end,
                row => row.start,
            }
        }
        _ => return false,
    };
    buffer.move_to(to, modifiers.shift);
    true
}

fn edit(key: Key, modifiers: Modifiers, buffer: &mut Buffer) -> bool {
    let (text, span) = (buffer.text().clone(), buffer.selection().span());
    // AltGr comes as Ctrl and Alt, and types a letter.
    let is_command = modifiers.command && !modifiers.alt;
    match key {
        Key::A if is_command => buffer.select(0, text.len()),
        Key::Z if is_command && !modifiers.shift => buffer.undo(),
        Key::Z | Key::Y if is_command => buffer.redo(),
        Key::Backspace | Key::Delete if !span.is_empty() => buffer.replace(span, ""),
        Key::Backspace => buffer.type_over(along(&text, span.end, false, modifiers)..span.end, ""),
        Key::Delete => buffer.replace(span.end..along(&text, span.end, true, modifiers), ""),
        Key::Enter if !modifiers.command => new_line(buffer, &text, span),
        Key::Tab if modifiers.is_none() && !buffer.selected().contains('\n') => {
            buffer.replace(span.clone(), unit(&text[wrap::indentation(&text, span.start)]));
        }
        Key::Tab if modifiers.is_none() || modifiers.shift_only() => {
            shift_lines(buffer, &text, span, modifiers.shift);
        }
        _ => return false,
    }
    true
}

/// The new line is indented as the old, and one level more after an opening bracket.
fn new_line(buffer: &mut Buffer, text: &str, span: Range<usize>) {
    let blanks = wrap::indentation(text, span.start);
    let blanks = &text[blanks.start..blanks.end.min(span.start)];
    let opens = text[..span.start].trim_end_matches(' ').ends_with(['{', '[']);
    let line = format!("\n{blanks}{}", if opens { unit(blanks) } else { "" });
    if opens && text[span.end..].starts_with(['}', ']']) {
        buffer.replace(span.clone(), &format!("{line}\n{blanks}"));
        buffer.move_to(span.start + line.len(), false);
    } else {
        buffer.replace(span, &line);
    }
}

fn shift_lines(buffer: &mut Buffer, text: &str, span: Range<usize>, is_outward: bool) {
    let inner = text[span.clone()].match_indices('\n').map(|(at, _)| span.start + at + 1);
    let starts = std::iter::once(span.start).chain(inner.filter(|at| *at < span.end));
    let edits = starts.map(|at| wrap::indentation(text, at)).filter_map(|blanks| {
        let (at, blanks) = (blanks.start, &text[blanks]);
        if is_outward {
            (!blanks.is_empty()).then(|| (at..at + level(blanks), ""))
        } else {
            Some((at..at, unit(blanks)))
        }
    });
    buffer.edit(&edits.collect());
}
