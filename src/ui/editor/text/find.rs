//! Find and replace. The text is searched off the frame, and an order waits for its matches.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use egui::text::{CCursor, CCursorRange};
use egui::{Key, Response, TextEdit, Ui};
use regex::RegexBuilder;

use super::buffer::Buffer;
use crate::t;
use crate::ui::job::Derived;
use crate::ui::shortcuts;
use crate::ui::theme::icon;
use crate::ui::widgets::{self, Button, Field};

/// A longer selection is not taken as the text to find.
const SEED_LIMIT_BYTES: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Order {
    /// The match at the selection, else the next.
    Nearest,
    Next,
    Previous,
    Replace,
    ReplaceAll,
}

#[derive(Clone, Default, PartialEq)]
struct Query {
    text: String,
    matches_case: bool,
}

#[derive(Default)]
pub struct Find {
    pub is_open: bool,
    replaces: bool,
    query: Query,
    replacement: String,
    matches: Derived<(Arc<String>, Query), Vec<Range<usize>>>,
    orders: VecDeque<Order>,
    /// How many were just replaced at once, and the text that came of it.
    replaced: Option<(usize, Arc<String>)>,
    wants_focus: bool,
    /// How wide the Replace buttons were in the last frame.
    buttons_width: Option<f32>,
}

/// What the bar asks of the text.
#[derive(Default)]
pub struct Outcome {
    pub has_moved: bool,
    pub returns_focus: bool,
}

impl Find {
    pub fn open(&mut self, selected: &str, replaces: bool) {
        if (1..=SEED_LIMIT_BYTES).contains(&selected.len()) && !selected.contains('\n') {
            selected.clone_into(&mut self.query.text);
        }
        (self.is_open, self.wants_focus, self.replaces) = (true, true, replaces);
    }

    /// The matches that touch `span`.
    pub fn found(&self, text: &Arc<String>, span: Range<usize>) -> &[Range<usize>] {
        let latest = self.matches.latest().filter(|((own, _), _)| self.is_open && own == text);
        let all = latest.map_or(&[][..], |(_, matches)| matches);
        let rest = &all[all.partition_point(|found| found.end <= span.start)..];
        &rest[..rest.partition_point(|found| found.start < span.end)]
    }

    pub fn show(&mut self, ui: &mut Ui, buffer: &mut Buffer) -> Outcome {
        if !self.is_open {
            return Outcome::default();
        }
        let (before, tally) = (self.query.clone(), self.tally(buffer));
        let mut closes = self.find_row(ui, tally);
        if self.replaces {
            closes |= self.replace_row(ui);
        }
        if self.query != before {
            (self.orders, self.replaced) = ([Order::Nearest].into(), None);
        }
        let [previous, next] = shortcuts::find_again(ui);
        self.orders.extend(previous.then_some(Order::Previous));
        self.orders.extend(next.then_some(Order::Next));
        let done = self.obey(ui, buffer);
        self.is_open = !closes;
        // After Replace all, Ctrl+Z should be the text's.
        let returns_focus = closes || done == Some(Order::ReplaceAll);
        Outcome { has_moved: done.is_some(), returns_focus }
    }

    fn tally(&self, buffer: &Buffer) -> String {
        if let Some((count, _)) = self.replaced.as_ref().filter(|(_, text)| text == buffer.text()) {
            return t!("editor-replaced", count = *count);
        }
        let latest = self.matches.latest().filter(|((_, query), _)| !query.text.is_empty());
        let Some((_, matches)) = latest else { return String::new() };
        let (span, count) = (buffer.selection().span(), matches.len());
        match matches
            .binary_search_by_key(&(span.start, span.end), |found| (found.start, found.end))
        {
            _ if count == 0 => t!("body-found-none"),
            Ok(at) => t!("body-found", place = at + 1, count = count),
            Err(_) => t!("editor-found", count = count),
        }
    }

    /// True when the bar should close.
    fn find_row(&mut self, ui: &mut Ui, tally: String) -> bool {
        let name = t!("body-find-text");
        let field =
            |ui: &mut Ui| Field::new(&name, &mut self.query.text).hint(&name).mono().show(ui);
        let (field, closes) = widgets::split(ui, field, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let closes = widgets::icon_button(ui, icon::CROSS, t!("body-find-close")).clicked();
            self.replaces ^=
                widgets::icon_button(ui, icon::REPEAT, t!("editor-replace-show")).clicked();
            for (icon, name, order) in [
                (icon::ARROW_DOWN, t!("body-find-next"), Order::Next),
                (icon::ARROW_UP, t!("body-find-previous"), Order::Previous),
            ] {
                if widgets::icon_button(ui, icon, name).clicked() {
                    self.orders.push_back(order);
                }
            }
            let case = ui.toggle_value(&mut self.query.matches_case, "Aa");
            case.on_hover_text(t!("editor-match-case")).accessible_name(t!("editor-match-case"));
            ui.add_space(4.0);
            widgets::quiet(ui, tally);
            closes
        });
        if std::mem::take(&mut self.wants_focus) {
            focus_whole(&field, &self.query.text);
        }
        let is_back = ui.input(|input| input.modifiers.shift);
        self.order_on_enter(&field, if is_back { Order::Previous } else { Order::Next });
        closes || is_escaped(&field)
    }

    /// Likewise.
    fn replace_row(&mut self, ui: &mut Ui) -> bool {
        let name = t!("editor-replacement");
        // The field comes first, so that Tab leads to it from the text to find.
        let row = ui.horizontal(|ui| {
            let room = ui.available_width();
            let width = room - self.buttons_width.unwrap_or(room / 2.0);
            let field = Field::new(&name, &mut self.replacement).hint(&name).mono();
            let field = field.width(width).show(ui);
            for (name, order) in [
                (t!("editor-replace"), Order::Replace),
                (t!("editor-replace-all"), Order::ReplaceAll),
            ] {
                if Button::new(name).show(ui).clicked() {
                    self.orders.push_back(order);
                }
            }
            let buttons_width = (ui.min_rect().right() - field.rect.right()).ceil();
            if self.buttons_width.replace(buttons_width).is_none() {
                ui.ctx().request_repaint();
            }
            field
        });
        let field = row.inner;
        self.order_on_enter(&field, Order::Replace);
        is_escaped(&field)
    }

    fn order_on_enter(&mut self, field: &Response, order: Order) {
        if Field::entered(field) {
            self.orders.push_back(order);
            field.request_focus();
        }
    }

    /// Carries out the oldest order, once the matches are those of the present text.
    fn obey(&mut self, ui: &Ui, buffer: &mut Buffer) -> Option<Order> {
        let key = (buffer.text().clone(), self.query.clone());
        let matches = self.matches.get(ui.ctx(), key.clone(), || move || search(&key.0, &key.1))?;
        let order = self.orders.pop_front()?;
        ui.ctx().request_repaint();
        let span = buffer.selection().span();
        let after = |at| matches.partition_point(|found| found.start < at);
        let index = match order {
            _ if matches.is_empty() => return None,
            Order::ReplaceAll => {
                let edits = matches.iter().map(|found| (found.clone(), self.replacement.as_str()));
                if buffer.edit(&edits.collect()) {
                    self.replaced = Some((matches.len(), buffer.text().clone()));
                }
                return Some(order);
            }
            Order::Replace if matches.get(after(span.start)) == Some(&span) => {
                buffer.replace(span, &self.replacement);
                self.orders.push_front(Order::Nearest);
                return Some(order);
            }
            Order::Nearest | Order::Replace => after(span.start),
            Order::Next => after(span.end),
            Order::Previous => after(span.start) + matches.len() - 1,
        };
        let found = &matches[index % matches.len()];
        buffer.select(found.start, found.end);
        Some(order)
    }
}

fn search(text: &str, query: &Query) -> Vec<Range<usize>> {
    let pattern = regex::escape(&query.text);
    match RegexBuilder::new(&pattern).case_insensitive(!query.matches_case).build() {
        Ok(regex) if !pattern.is_empty() => {
            regex.find_iter(text).map(|found| found.range()).collect()
        }
        // Too long to fold its case.
        Err(_) => text.match_indices(&query.text).map(|(at, found)| at..at + found.len()).collect(),
        Ok(_) => Vec::new(),
    }
}

/// With its text selected, so that typing starts a new search.
fn focus_whole(field: &Response, text: &str) {
    field.request_focus();
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
    state.cursor.set_char_range(Some(all));
    state.store(&field.ctx, field.id);
}

fn is_escaped(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(Key::Escape))
}
