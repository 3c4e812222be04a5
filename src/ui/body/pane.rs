//! The rows of a document: scrolling, folding, selecting and copying.

use std::ops::Range;
use std::sync::Arc;

use egui::{
    Align2, CursorIcon, Event, EventFilter, Key, Modifiers, Pos2, Rect, Response, Role, Sense, Ui,
    Vec2, WidgetInfo, vec2,
};

use super::Mark;
use super::cursor::FieldCursor;
use super::menu::{self, Menu, Value};
use super::search::Found;
use super::text::{Line, byte_near};
use crate::body::view::{BodyField, Document, Folds, Row};
use crate::model::{CaptureId, Field};
use crate::t;
use crate::ui::context::Action;
use crate::ui::job::Job;
use crate::ui::rows::Rows;
use crate::ui::theme::{LINE_HEIGHT, Tone, font, icon, palette};
use crate::ui::widgets;

/// Before the text, with room for a fold's arrow.
const GUTTER: f32 = 16.0;
/// Closing brackets and a comma may hang this far past the last column.
const HANGING_COLUMNS: usize = 2;
const LEAST_COLUMNS: usize = 16;
/// A body whose layout would make it longer than this is copied as it came.
const COPY_LIMIT_BYTES: usize = 64 << 20;

pub struct Pane {
    document: Arc<Document>,
    folds: Folds,
    rows: Rows,
    /// The bytes at which the selection began and ends.
    anchor: usize,
    head: usize,
    /// It gives `None` for bytes that are not text.
    copying: Job<Option<String>>,
    is_copy_refused: bool,
    cursor: FieldCursor,
    menu: Menu,
    pub switches_focus: bool,
}

/// What a pane shows with its text.
pub struct Dressing<'a> {
    /// The accessible name.
    pub name: String,
    pub marks: &'a [Mark],
    pub found: Found<'a>,
    pub has_colours: bool,
    /// The capture whose body this is.
    pub capture: Option<CaptureId>,
}

/// What lies under the pointer.
struct Pointed {
    offset: usize,
    word: Range<usize>,
    /// The byte under it, where `offset` is the nearest boundary.
    byte: usize,
    row: Row,
}

impl Pane {
    pub fn new(document: Document) -> Self {
        let (folds, rows, copying) = Default::default();
        Self {
            document: Arc::new(document),
            folds,
            rows,
            anchor: 0,
            head: 0,
            copying,
            is_copy_refused: false,
            cursor: FieldCursor::default(),
            menu: Menu::default(),
            switches_focus: false,
        }
    }

    /// The same place and selection in another width or mode.
    pub fn continued_in(self, document: Document, is_same_mode: bool) -> Self {
        let mut next = Self::new(document);
        if is_same_mode {
            next.folds = self.folds.rewrapped(&self.document, &next.document);
        }
        let [before, after] =
            [&self, &next].map(|pane| pane.document.source().bytes().as_ptr_range());
        if before == after {
            next.select(self.anchor..self.head);
            let top = self.document.row(self.folds.row_at(self.rows.visible().start));
            next.rows.set_top(
                next.folds.line_of(next.document.row_of(top.map_or(0, |row| row.span.start))),
            );
        }
        next
    }

    pub fn columns_in(ui: &Ui, width: f32) -> usize {
        let columns = (width - GUTTER - Rows::BAR_WIDTH) / column_width(ui);
        (columns as usize).saturating_sub(HANGING_COLUMNS).clamp(LEAST_COLUMNS, 400)
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn line_count(&self) -> usize {
        self.folds.line_count(&self.document)
    }

    /// Whether the selection was to be copied, and is not text.
    pub fn is_copy_refused(&self) -> bool {
        self.is_copy_refused
    }

    /// The field under the pointer or the keyboard's cursor.
    pub fn field(&self) -> Option<&BodyField> {
        self.cursor.field()
    }

    pub fn reveal(&mut self, offset: usize) {
        let row = self.document.row_of(offset);
        self.folds.reveal(row);
        self.rows.center(self.folds.line_of(row));
    }

    pub fn show(&mut self, ui: &mut Ui, dressing: Dressing) -> Option<Action> {
        let Dressing { name, marks, found, has_colours, capture } = dressing;
        let area = ui.max_rect();
        let response = ui.interact(area, ui.scope_id().with("pane"), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Document, true, &name));
        if std::mem::take(&mut self.switches_focus) {
            if response.has_focus() {
                response.surrender_focus()
            } else {
                response.request_focus()
            }
            ui.ctx().request_repaint();
        }
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let (selection, selected) = (self.selection(), ui.visuals().selection.bg_fill);
        let (count, column) = (self.line_count(), column_width(ui));
        let (mut pointed, mut toggled, mut cursor_corner) = (None, None, area.left_top());
        let field = self.cursor.field().map(|field| {
            if field.is_container {
                field.entry.start..field.value.start + 1
            } else {
                field.value.clone()
            }
        });

        self.rows.show(ui, count, LINE_HEIGHT, |ui, place, rect| {
            let index = self.folds.row_at(place);
            let Some(row) = self.folds.shown(&self.document, index) else { return };
            let whole = rect;
            let rect = rect.with_min_x(rect.left() + GUTTER + row.indent as f32 * column);
            if self.cursor.line == Some(place) {
                ui.painter().rect_filled(whole, 0, palette(ui).hover);
                cursor_corner = rect.left_bottom();
            }
            let line = Line::new(ui, rect, &row, marks, has_colours);
            if let Some(field) = &field {
                line.fill(ui, field, Tone::Quiet.color(ui).gamma_multiply(0.2));
            }
            found.paint(ui, &line);
            line.fill(ui, &selection, selected);
            line.paint(ui);
            if row.opens && fold_arrow(ui, rect, self.folds.is_folded(index)) {
                toggled = Some(index);
            }
            // The last row that starts above the pointer, or else the first.
            if let Some(pointer) =
                pointer.filter(|pointer| pointed.is_none() || pointer.y >= rect.top())
            {
                let (offset, word) = line.at(pointer);
                let byte = line.byte_at(pointer.x);
                pointed = Some(Pointed { offset, word, byte, row });
            }
        });

        if let Some(row) = toggled {
            self.folds.toggle(&self.document, row);
            ui.ctx().request_repaint();
        }
        let pointed =
            pointer.zip(pointed).filter(|_| !self.menu.is_open() || response.secondary_clicked());
        if let Some((pointer, pointed)) = &pointed {
            self.follow_pointer(ui, &response, *pointer, pointed);
        }
        self.aim(ui, &response, pointed.map(|(_, pointed)| pointed.byte));
        if response.has_focus() {
            self.follow_keys(ui, &response);
        }
        if self.cursor.line.is_some() {
            widgets::focus_ring(ui, &response, area.expand2(vec2(1.0, super::PADDING)));
        }
        if self.document.source().has_fields()
            && let Some(start) = self.cursor.follow(ui.ctx(), self.document.source())
            && self.cursor.line.is_some()
        {
            self.reveal(start);
            self.cursor.line = Some(self.folds.line_of(self.document.row_of(start)));
        } else if self.cursor.is_settled()
            && let Some(place) = self.cursor.wanted_menu.take()
        {
            self.menu.open(place.unwrap_or(cursor_corner), place.is_none());
        }
        let action = self.show_menu(ui, &response, capture);
        match self.copying.take() {
            Some(Some(text)) => ui.ctx().copy_text(text),
            Some(None) => {
                self.is_copy_refused = true;
                ui.ctx().request_repaint();
            }
            None => {}
        }
        action
    }

    /// The pointer leads the field cursor, unless the keyboard has moved it since the pointer did.
    fn aim(&mut self, ui: &Ui, response: &Response, pointed: Option<usize>) {
        if response.secondary_clicked() {
            self.cursor.wanted_menu = Some(response.interact_pointer_pos());
        } else if self.menu.is_open() || self.cursor.wanted_menu.is_some() {
            return;
        }
        let has_moved =
            ui.input(|input| input.pointer.delta() != Vec2::ZERO || input.pointer.any_click());
        if (has_moved && pointed.is_some()) || !response.has_focus() {
            self.cursor.line = None;
        }
        if self.cursor.line.is_none() && self.document.source().has_fields() {
            self.cursor.aim_at(pointed);
        }
    }

    fn selection(&self) -> Range<usize> {
        self.anchor.min(self.head)..self.anchor.max(self.head)
    }

    fn select(&mut self, span: Range<usize>) {
        self.anchor = span.start;
        self.head = span.end;
        self.is_copy_refused = false;
    }

    fn follow_pointer(&mut self, ui: &Ui, response: &Response, pointer: Pos2, pointed: &Pointed) {
        ui.ctx().set_cursor_icon(CursorIcon::Text);
        let before = self.selection();
        let (pressed, held, extends) = ui.input(|input| {
            (input.pointer.primary_pressed(), input.pointer.primary_down(), input.modifiers.shift)
        });
        if response.triple_clicked() {
            self.select(pointed.row.span.clone());
        } else if response.double_clicked() {
            self.select(pointed.word.clone());
        } else if pressed {
            response.request_focus();
            self.select(if extends { self.anchor } else { pointed.offset }..pointed.offset);
        } else if held && response.is_pointer_button_down_on() {
            self.head = pointed.offset;
            let beyond = pointer.y - response.rect.y_range().clamp(pointer.y);
            if beyond != 0.0 {
                self.rows.scroll_by(f64::from(beyond / LINE_HEIGHT / 4.0));
                ui.ctx().request_repaint();
            }
        } else if let Some(text) = pointed.row.unescaped() {
            response.clone().on_hover_text_at_pointer(text);
        }
        if self.selection() != before {
            ui.ctx().request_repaint();
        }
    }

    fn follow_keys(&mut self, ui: &Ui, response: &Response) {
        let (has_keys, has_fields) = (!self.menu.is_open(), self.document.source().has_fields());
        let filter = EventFilter {
            vertical_arrows: has_keys,
            horizontal_arrows: has_keys && has_fields,
            ..EventFilter::default()
        };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
        if !has_keys {
            return;
        }
        if has_fields {
            self.move_cursor(ui);
        } else {
            self.rows.scroll_by_keys(ui);
        }
        if Menu::is_asked_for(ui) {
            self.cursor.wanted_menu = Some(None);
        }
        if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::A)) {
            self.select_all();
        }
        if ui.input(|input| input.events.contains(&Event::Copy)) {
            self.copy(ui);
        }
    }

    /// Up and Down go by line, and Left and Right by field, as a raw line holds many.
    fn move_cursor(&mut self, ui: &Ui) {
        let pointed = self
            .cursor
            .field()
            .map(|field| self.folds.line_of(self.document.row_of(field.entry.start)));
        let line = self.cursor.line.or(pointed).unwrap_or(self.rows.visible().start);
        // With nothing under the pointer, the cursor shows that the pane has the keyboard.
        let arrives = self.cursor.line.is_none() && !ui.rect_contains_pointer(ui.max_rect());
        if let Some(line) = self.rows.step(ui, Some(line)).or(arrives.then_some(line)) {
            let row = self.document.row(self.folds.row_at(line));
            self.cursor.aim_at(row.map(|row| byte_near(&row, 0)));
            self.cursor.line = Some(line);
            ui.ctx().request_repaint();
        }
        let [left, right] = [Key::ArrowLeft, Key::ArrowRight].map(|key| {
            ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize
        });
        if left != right {
            self.cursor.step(right - left);
            self.cursor.line.get_or_insert(line);
        }
    }

    fn show_menu(
        &mut self,
        ui: &Ui,
        response: &Response,
        capture: Option<CaptureId>,
    ) -> Option<Action> {
        let value = self.cursor.field().filter(|_| self.menu.is_open()).map(|field| Value {
            field: Field::Body(field.path.clone()),
            text: field.text.as_deref(),
            is_container: field.is_container,
            capture: capture.filter(|_| !field.is_shadowed),
        });
        let (has_value, has_selection) = (value.is_some(), !self.selection().is_empty());
        let (mut copies, mut copies_all) = (false, false);
        let action = self.menu.show(response, value, |ui| {
            if has_value {
                ui.separator();
            }
            copies = has_selection && menu::item(ui, t!("body-copy-selection"), "").clicked();
            let all = menu::item(ui, t!("body-copy-as-shown"), "");
            copies_all = all.clicked();
            Some(all)
        });
        if copies {
            self.copy(ui);
        } else if copies_all {
            self.copy_as_shown(ui);
        }
        action
    }

    fn select_all(&mut self) {
        self.select(0..self.document.source().bytes().len());
    }

    /// The selected bytes as they came, whatever the layout.
    fn copy(&mut self, ui: &Ui) {
        let (source, span) = (self.document.source().clone(), self.selection());
        if !span.is_empty() {
            self.copying.start(ui.ctx(), move |_| source.exact_text(span));
        }
    }

    fn copy_as_shown(&mut self, ui: &Ui) {
        self.select_all();
        let (source, span) = (self.document.source().clone(), self.selection());
        self.copying.start(ui.ctx(), move |_| {
            source.text(span.clone(), COPY_LIMIT_BYTES).or_else(|| source.exact_text(span))
        });
    }
}

pub fn column_width(ui: &Ui) -> f32 {
    ui.ctx().fonts_mut(|fonts| fonts.glyph_width(&font::mono(), '0'))
}

/// Just before a row's text. True when clicked.
fn fold_arrow(ui: &Ui, row: Rect, is_folded: bool) -> bool {
    let rect = Rect::from_min_size(row.min - vec2(GUTTER, 0.0), vec2(GUTTER, row.height()));
    let response = ui.interact(rect, ui.scope_id().with("fold"), Sense::CLICK);
    let name = || if is_folded { t!("body-unfold") } else { t!("body-fold") };
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name()));
    let color = if response.hovered() { palette(ui).text } else { Tone::Quiet.color(ui) };
    let arrow = if is_folded { icon::CARET_RIGHT } else { icon::CARET_DOWN };
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, arrow, font::caption(), color);
    response.clicked()
}
