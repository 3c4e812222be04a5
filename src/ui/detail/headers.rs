//! A table of headers or query parameters, with those that a verdict rests on highlighted.

use egui::{
    Align, EventFilter, Frame, Key, Label, Layout, Margin, Modifiers, Rect, Response, RichText,
    Role, Sense, Shape, TextWrapMode, Ui, WidgetInfo,
};
use itertools::Itertools;

use crate::body::view::{as_text, one_line};
use crate::model::{CaptureId, Field};
use crate::ui::body::menu::{Menu, Value};
use crate::ui::context::Action;
use crate::ui::theme::{LINE_HEIGHT, Tone, font, palette};
use crate::ui::verdict::Look;
use crate::ui::widgets;

/// A longer value is cut in the table; its menu copies every byte.
const MOST_CHARACTERS: usize = 2_000;
/// The raw head shows any beyond these.
pub const MOST_ROWS: usize = 100;
/// Of a row of one line, with the gap after it.
pub const ROW_HEIGHT: f32 = LINE_HEIGHT + 2.0;

pub struct HeaderRow {
    field: Field,
    /// As they are shown.
    name: String,
    value: String,
    /// The whole value, if it is text.
    text: Option<String>,
    remarks: Vec<Look>,
}

impl HeaderRow {
    pub fn new(name: &str, value: &[u8]) -> Self {
        Self {
            field: Field::Header(name.to_owned()),
            name: one_line(name.as_bytes(), 200),
            value: one_line(value, MOST_CHARACTERS),
            text: as_text(value).map(str::to_owned),
            remarks: Vec::new(),
        }
    }

    pub fn of_query(name: &str, value: &[u8]) -> Self {
        Self { field: Field::Query(name.to_owned()), ..Self::new(name, value) }
    }

    pub fn remark(&mut self, look: Look) {
        self.remarks.push(look);
    }

    fn has_name_of(&self, other: &Self) -> bool {
        match (&self.field, &other.field) {
            (Field::Header(one), Field::Header(other)) => one.eq_ignore_ascii_case(other),
            (one, other) => one == other,
        }
    }
}

/// The rows to show where only `room` fit: all that have a remark, and the first of the others.
pub fn fitting(rows: &[HeaderRow], room: usize) -> Vec<usize> {
    let is_plain = |at: &usize| rows[*at].remarks.is_empty();
    let (plain, remarked): (Vec<_>, Vec<_>) = (0..rows.len()).partition(is_plain);
    let spare = room.saturating_sub(remarked.len());
    plain.into_iter().take(spare).merge(remarked).collect()
}

/// One stop for the Tab key. The arrows move among its rows.
#[derive(Default)]
pub struct Table {
    /// Among the rows shown: the keyboard's, or the one whose menu is open.
    cursor: usize,
    menu: Menu,
    /// Whether long values wrap. Otherwise each row is one line.
    pub wraps: bool,
}

impl Table {
    /// Shows the rows at the places in `shown`. Those of a `capture` can be acted on.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        name: String,
        (rows, shown): (&[HeaderRow], &[usize]),
        capture: Option<CaptureId>,
    ) -> Option<Action> {
        self.cursor = self.cursor.min(shown.len().checked_sub(1)?);
        let letter = ui.fonts_mut(|fonts| fonts.glyph_width(&font::mono(), '0'));
        let longest = shown.iter().map(|&at| rows[at].name.chars().count()).max().unwrap_or(0);
        let name_width = ((longest + 1) as f32 * letter).min(ui.available_width() * 0.38);
        let ground = ui.painter().add(Shape::Noop);
        let table = ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.spacing_mut().interact_size.y = LINE_HEIGHT - 3.0;
            ui.style_mut().interaction.selectable_labels = false;
            shown.iter().map(|&at| rows[at].show(ui, name_width, self.wraps)).collect_vec()
        });
        let places = table.inner;
        let control = ui.interact(table.response.rect, ui.scope_id().with(&name), Sense::click());
        control.widget_info(|| WidgetInfo::labeled(Role::Table, true, &name));

        let pointer = control.interact_pointer_pos().or(control.hover_pos());
        let pointed =
            pointer.and_then(|at| places.iter().position(|(rect, _)| at.y <= rect.bottom()));
        if let Some((pointer, row)) = pointer.zip(pointed).filter(|_| control.secondary_clicked()) {
            self.cursor = row;
            self.menu.open(pointer, false);
        }
        if control.has_focus() {
            self.follow_keys(ui, &control, &places);
        }
        widgets::focus_ring(ui, &control, places[self.cursor].0);
        if let Some(lit) = if self.menu.is_open() { Some(self.cursor) } else { pointed } {
            ui.painter().set(ground, Shape::rect_filled(places[lit].0, 4, palette(ui).hover));
            if places[lit].1 && !self.menu.is_open() {
                control.clone().on_hover_text_at_pointer(&rows[shown[lit]].value);
            }
        }

        let (before, row) = (&rows[..shown[self.cursor]], &rows[shown[self.cursor]]);
        // A name leads to the first of its values.
        let capture = capture.filter(|_| !before.iter().any(|other| other.has_name_of(row)));
        let (field, text) = (row.field.clone(), row.text.as_deref());
        self.menu
            .show(&control, Some(Value { field, text, is_container: false, capture }), |_| None)
    }

    fn follow_keys(&mut self, ui: &Ui, control: &Response, places: &[(Rect, bool)]) {
        let filter =
            EventFilter { vertical_arrows: !self.menu.is_open(), ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(control.id, filter));
        if self.menu.is_open() {
            return;
        }
        let [up, down] = [Key::ArrowUp, Key::ArrowDown]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        self.cursor = (self.cursor + down).saturating_sub(up).min(places.len() - 1);
        let (rect, _) = places[self.cursor];
        if up + down > 0 {
            ui.scroll_to_rect(rect, None);
        }
        if Menu::is_asked_for(ui) {
            self.menu.open(rect.left_bottom(), true);
        }
    }
}

impl HeaderRow {
    /// Gives its place, and whether its value is cut short.
    fn show(&self, ui: &mut Ui, name_width: f32, wraps: bool) -> (Rect, bool) {
        let ground = ui.painter().add(Shape::Noop);
        let row = Frame::new().inner_margin(Margin::symmetric(8, 2)).show(ui, |ui| {
            ui.style_mut().wrap_mode = (!wraps).then_some(TextWrapMode::Truncate);
            ui.horizontal_top(|ui| self.cells(ui, name_width, wraps)).inner
        });
        if let Some(remark) = self.remarks.iter().max_by_key(|look| look.loud) {
            let wash = remark.tone.wash(ui).gamma_multiply(if remark.loud { 1.0 } else { 0.6 });
            ui.painter().set(ground, Shape::rect_filled(row.response.rect, 4, wash));
        }
        (row.response.rect, row.inner)
    }

    fn cells(&self, ui: &mut Ui, name_width: f32, wraps: bool) -> bool {
        ui.vertical(|ui| {
            ui.set_width(name_width);
            widgets::mono(ui, Tone::Quiet, &self.name);
        });
        let rest = ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            for remark in self.remarks.iter().rev() {
                let text = RichText::new(remark.text()).font(font::small());
                ui.add(Label::new(text.color(remark.tone.color(ui))));
            }
            let value = ui.with_layout(Layout::top_down(Align::Min), |ui| {
                if wraps {
                    widgets::code(ui, Tone::Plain, &self.value);
                    return false;
                }
                let room = ui.available_width();
                let value = widgets::mono(ui, Tone::Plain, &self.value);
                value.intrinsic_size().is_some_and(|whole| whole.x > room)
            });
            value.inner
        });
        rest.inner
    }
}
