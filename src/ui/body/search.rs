//! The find bar of a body.

use std::ops::Range;

use egui::{Key, Ui};

use super::text::Line;
use crate::body::view::{self, MATCH_LIMIT, Mode, Source};
use crate::t;
use crate::ui::job::Derived;
use crate::ui::shortcuts;
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets::{self, Field};

#[derive(Default)]
pub struct Search {
    text: String,
    matches: Derived<(Mode, String), Vec<Range<usize>>>,
    current: usize,
    /// The current match is yet to be brought into sight.
    is_moved: bool,
    jump: Option<usize>,
    wants_focus: bool,
}

/// The matches to paint.
#[derive(Clone, Copy, Default)]
pub struct Found<'a> {
    matches: &'a [Range<usize>],
    current: usize,
}

impl Search {
    pub fn focus(&mut self) {
        self.wants_focus = true;
    }

    pub fn take_jump(&mut self) -> Option<usize> {
        self.jump.take()
    }

    pub fn found(&self, mode: Mode) -> Found<'_> {
        let latest = self.matches.latest().filter(|((searched, _), _)| *searched == mode);
        Found { matches: latest.map_or(&[], |(_, matches)| matches), current: self.current }
    }

    /// False once it should close.
    pub fn show(&mut self, ui: &mut Ui, mode: Mode, source: &Source) -> bool {
        let matches = self.matches.get(ui.ctx(), (mode, self.text.clone()), || {
            let (source, text) = (source.clone(), self.text.clone());
            move || view::find(&source, &text)
        });
        let count = matches.map_or(0, Vec::len);
        let tally = match (matches, self.current.min(count.max(1) - 1) + 1) {
            (None, _) => String::new(),
            _ if self.text.is_empty() => String::new(),
            _ if count == 0 => t!("body-found-none"),
            (_, place) if count == MATCH_LIMIT => {
                t!("body-found-many", place = place, count = count)
            }
            (_, place) => t!("body-found", place = place, count = count),
        };
        let field = |ui: &mut Ui| {
            Field::new(t!("body-find-text"), &mut self.text)
                .hint(t!("body-find-text"))
                .mono()
                .show(ui)
        };
        let (field, (closed, mut next, mut previous)) = widgets::split(ui, field, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let mut button = |icon, name| widgets::icon_button(ui, icon, name).clicked();
            let clicks = (
                button(icon::CROSS, t!("body-find-close")),
                button(icon::ARROW_DOWN, t!("body-find-next")),
                button(icon::ARROW_UP, t!("body-find-previous")),
            );
            widgets::quiet(ui, tally);
            clicks
        });
        if Field::entered(&field) {
            previous = ui.input(|input| input.modifiers.shift);
            next = !previous;
            self.wants_focus = true;
        }
        let [back, on] = shortcuts::find_again(ui);
        (previous, next) = (previous || back, next || on);
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
        self.is_moved |= next || previous || field.changed();
        if field.changed() {
            self.current = 0;
        } else if let Some(matches) = matches.filter(|matches| !matches.is_empty()) {
            self.current =
                (self.current + count + usize::from(next) - usize::from(previous)) % count;
            self.jump = std::mem::take(&mut self.is_moved).then(|| matches[self.current].start);
        }
        !(closed || field.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)))
    }
}

impl Found<'_> {
    pub fn paint(self, ui: &Ui, line: &Line) {
        let first = self.matches.partition_point(|found| found.end <= line.span().start);
        let here = self.matches.iter().enumerate().skip(first);
        for (at, found) in here.take_while(|(_, found)| found.start < line.span().end) {
            line.fill(
                ui,
                found,
                Tone::Warning.color(ui).gamma_multiply(if at == self.current {
                    0.38
                } else {
                    0.16
                }),
            );
        }
    }
}
