//! A body to read: pretty, raw or hex, with find, copy and save. Also used for replies and signed text.

mod cursor;
pub(crate) mod menu;
mod pane;
mod save;
mod search;
mod text;

use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use egui::{Align, Layout, Rect, Sense, StrokeKind, Ui, UiBuilder, vec2};

use self::pane::{Dressing, Pane};
pub use self::save::SaveBar;
use self::search::Search;
pub use self::text::tone_of;
use crate::body::view::{Content, Document, Mode, Note, one_line};
use crate::model::{CaptureId, Field};
use crate::t;
use crate::ui::context::Action;
use crate::ui::job::Job;
use crate::ui::theme::{CARD_RADIUS, LINE_HEIGHT, Tone, icon, palette};
use crate::ui::widgets;

/// Up to this size a body is prepared within the frame, which takes less time than a flicker.
const IN_FRAME_LIMIT_BYTES: usize = 16 << 10;
const PADDING: f32 = 8.0;
const LEAST_ROWS: usize = 4;

/// Bytes to highlight where they stand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub span: Range<usize>,
    pub tone: Tone,
}

type Prepared = (Arc<Content>, Mode, Document);

/// Keep one for as long as its bytes are shown: it holds the position, the folds and the selection.
pub struct BodyView {
    bytes: Bytes,
    is_form: bool,
    head: Bytes,
    name: Option<String>,
    /// In the order of their starts.
    marks: Vec<Mark>,
    has_bar: bool,
    has_colours: bool,
    /// Without one, the view fills the available height.
    row_limit: Option<usize>,
    /// `None` until the content or the user has chosen.
    mode: Option<Mode>,
    content: Option<Arc<Content>>,
    preparing: Job<Prepared>,
    pane: Option<(Mode, Pane)>,
    /// A byte to bring into sight.
    wanted: Option<usize>,
    search: Option<Search>,
    saving: Option<SaveBar>,
    switches_focus: bool,
}

impl BodyView {
    pub fn new(bytes: impl Into<Bytes>, is_form: bool) -> Self {
        Self {
            bytes: bytes.into(),
            is_form,
            head: Bytes::new(),
            name: None,
            marks: Vec::new(),
            has_bar: true,
            has_colours: true,
            row_limit: None,
            mode: None,
            content: None,
            preparing: Job::default(),
            pane: None,
            wanted: None,
            search: None,
            saving: None,
            switches_focus: false,
        }
    }

    pub(crate) fn with_marks(mut self, marks: Vec<Mark>) -> Self {
        self.set_marks(marks);
        self
    }

    /// For a side of a difference, whose marks would be lost among the colours of JSON.
    pub(crate) fn uncoloured(self) -> Self {
        Self { has_colours: false, ..self }
    }

    /// The message's headers, so that Find knows the charset that they name.
    pub fn with_head(self, head: Bytes) -> Self {
        Self { head, ..self }
    }

    /// The mode to start in. Pretty falls back to raw.
    pub(crate) fn with_mode(self, mode: Option<Mode>) -> Self {
        Self { mode, ..self }
    }

    /// The accessible name, for what is not a request's body.
    pub fn named(self, name: String) -> Self {
        Self { name: Some(name), ..self }
    }

    /// As high as its text, up to this many rows.
    pub(crate) fn fitted(self, row_limit: usize) -> Self {
        Self { row_limit: Some(row_limit), ..self }
    }

    /// The raw text alone, with no bar, as high as it is up to this many rows.
    pub(crate) fn bare(self, row_limit: usize) -> Self {
        Self { has_bar: false, mode: Some(Mode::Raw), ..self.fitted(row_limit) }
    }

    /// Marks must not overlap.
    pub(crate) fn set_marks(&mut self, mut marks: Vec<Mark>) {
        marks.sort_by_key(|mark| (mark.span.start, mark.span.end));
        self.marks = marks;
    }

    /// The mode that is shown or on its way.
    pub fn mode(&self) -> Option<Mode> {
        if self.content.is_some() { self.mode } else { None }
    }

    /// Changes to this mode, if the body has it.
    pub(crate) fn follow_mode(&mut self, mode: Mode) {
        if self.content.as_ref().is_some_and(|content| content.offers(mode)) {
            self.mode = Some(mode);
        }
    }

    /// Scrolls to this byte.
    pub(crate) fn reveal(&mut self, offset: usize) {
        self.wanted = Some(offset);
    }

    pub(crate) fn open_find(&mut self) {
        self.search.get_or_insert_default().focus();
    }

    /// Takes the keyboard, or gives it up if it has it.
    pub(crate) fn switch_focus(&mut self) {
        self.switches_focus = true;
    }

    pub fn show(&mut self, ui: &mut Ui) {
        self.show_of(ui, None);
    }

    /// The fields of a `capture`'s own body can be filtered on, listed and edited.
    pub fn show_of(&mut self, ui: &mut Ui, capture: Option<CaptureId>) -> Option<Action> {
        // Scoped by place, so that two views side by side keep apart.
        ui.push_id(ui.next_auto_id(), |ui| {
            self.prepare(ui, Pane::columns_in(ui, ui.available_width()));
            if self.has_bar && !self.bytes.is_empty() {
                self.bar(ui);
            }
            if self.pane.as_ref().is_some_and(|(_, pane)| pane.is_copy_refused()) {
                widgets::toned(ui, Tone::Warning, t!("body-not-text"));
            }
            self.well(ui, capture)
        })
        .inner
    }

    fn prepare(&mut self, ui: &Ui, columns: usize) {
        if let Some(prepared) = self.preparing.take() {
            self.adopt(prepared);
        }
        let is_current = |(mode, pane): &(Mode, Pane)| {
            Some(*mode) == self.mode && pane.document().columns() == columns
        };
        let is_waiting = self.preparing.is_running() || self.preparing.has_failed();
        if is_waiting || self.pane.as_ref().is_some_and(is_current) {
            return;
        }
        let (bytes, is_form, content, mode) =
            (self.bytes.clone(), self.is_form, self.content.clone(), self.mode);
        let head = self.head.clone();
        let work = move || {
            let content =
                content.unwrap_or_else(|| Arc::new(Content::under(&head, bytes, is_form)));
            let mode = mode.filter(|mode| content.offers(*mode));
            let mode = mode.unwrap_or_else(|| content.best_mode());
            let document = Document::new(content.source(mode).with_head(head), columns);
            (content, mode, document)
        };
        if self.bytes.len() <= IN_FRAME_LIMIT_BYTES && !Content::is_packed(&self.bytes) {
            self.adopt(work());
        } else {
            self.preparing.start(ui.ctx(), |_| work());
        }
    }

    fn adopt(&mut self, (content, mode, document): Prepared) {
        if self.content.replace(content).is_none() {
            self.mode = Some(mode);
        }
        let pane = match self.pane.take() {
            Some((before, pane)) => pane.continued_in(document, before == mode),
            None => Pane::new(document),
        };
        self.pane = Some((mode, pane));
    }

    fn bar(&mut self, ui: &mut Ui) {
        let offers = |mode| self.content.as_ref().is_none_or(|content| content.offers(mode));
        let modes = [
            (Mode::Pretty, t!("body-pretty")),
            (Mode::Raw, t!("body-raw")),
            (Mode::Hex, t!("body-hex")),
        ];
        let modes = Vec::from_iter(modes.into_iter().filter(|(mode, _)| offers(*mode)));
        let mut mode = self.mode.unwrap_or(Mode::Pretty);
        let field = self.pane.as_ref().and_then(|(_, pane)| pane.field());
        let path = field.map(|field| Field::Body(field.path.clone()).to_string());
        let left = |ui: &mut Ui| {
            let chosen = widgets::segments(ui, &mut mode, modes);
            path.iter().for_each(|path| show_path(ui, path));
            chosen
        };
        let (chosen, ()) = widgets::split(ui, left, |ui| self.tools(ui));
        if chosen && self.content.is_some() {
            self.mode = Some(mode);
        }
        if let (Some(search), Some((mode, pane))) = (&mut self.search, &self.pane) {
            let is_open = search.show(ui, *mode, pane.document().source());
            self.wanted = search.take_jump().or(self.wanted);
            self.search.take_if(|_| !is_open);
        }
        self.saving.take_if(|saving| !saving.show(ui, &self.bytes));
        let note = self.content.as_ref().and_then(|content| content.note());
        if let Some(note) =
            note.filter(|note| **note != Note::Outlined || self.mode == Some(Mode::Pretty))
        {
            let tone = if matches!(note, Note::Unpacked { .. } | Note::Outlined) {
                Tone::Quiet
            } else {
                Tone::Warning
            };
            widgets::toned(ui, tone, note.to_string());
        }
    }

    fn tools(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 2.0;
        if widgets::icon_button(ui, icon::SAVE, t!("body-save")).clicked() {
            self.saving = Some(SaveBar::new(&self.bytes));
        }
        if let (Some((mode, _)), Some(content)) = (&self.pane, &self.content) {
            if *mode == Mode::Hex {
                widgets::copy_button(ui, t!("body-copy-hex"), || hex::encode(&self.bytes));
            } else {
                copy_exact(ui, t!("body-copy"), &self.bytes, content.is_text());
            }
        }
        if widgets::icon_button(ui, icon::SEARCH, t!("body-find")).clicked() {
            self.open_find();
        }
        if self.preparing.is_running() {
            ui.add(egui::Spinner::new().size(14.0).color(palette(ui).quiet));
        }
    }

    fn well(&mut self, ui: &mut Ui, capture: Option<CaptureId>) -> Option<Action> {
        let height_of = |rows: usize| rows as f32 * LINE_HEIGHT + 2.0 * PADDING;
        let lines = self.pane.as_ref().map_or(1, |(_, pane)| pane.line_count());
        let height = match self.row_limit {
            Some(limit) => height_of(lines.min(limit).max(1)),
            None => ui.available_height().max(height_of(LEAST_ROWS)),
        };
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        ui.painter().rect(
            rect,
            CARD_RADIUS,
            palette(ui).well,
            (1.0, palette(ui).line),
            StrokeKind::Inside,
        );
        let child =
            |ui: &mut Ui, rect: Rect| ui.new_child(UiBuilder::new().id_salt("text").max_rect(rect));
        let (Some((mode, pane)), false) = (&mut self.pane, self.bytes.is_empty()) else {
            let text = if self.bytes.is_empty() {
                t!("body-empty")
            } else if self.preparing.has_failed() {
                t!("job-panicked")
            } else {
                t!("body-preparing")
            };
            widgets::quiet(&mut child(ui, rect.shrink2(vec2(12.0, PADDING + 1.0))), text);
            return None;
        };
        pane.switches_focus |= std::mem::take(&mut self.switches_focus);
        if let Some(offset) = self.wanted.take() {
            pane.reveal(offset);
        }
        // Marks are spans of the bytes that came, which an unpacked or outlined body is not.
        let keeps_spans = self.content.as_ref().is_some_and(|content| content.keeps_spans());
        let marks = if *mode == Mode::Pretty && !keeps_spans { &[][..] } else { &self.marks };
        let found = self.search.as_ref().map(|search| search.found(*mode)).unwrap_or_default();
        let name = self.name.clone().unwrap_or_else(|| t!("body-name"));
        let dressing = Dressing { name, marks, found, has_colours: self.has_colours, capture };
        pane.show(&mut child(ui, rect.shrink2(vec2(1.0, PADDING))), dressing)
    }
}

/// At the right of the room that is left. A long path loses its start, which says the least.
fn show_path(ui: &mut Ui, path: &str) {
    let room = (ui.available_width() / pane::column_width(ui)) as usize;
    let cut = path.char_indices().rev().nth(room.saturating_sub(2)).map_or(0, |(at, _)| at);
    let shown = one_line(&path.as_bytes()[cut..], room);
    let shown = if cut > 0 { format!("…{shown}") } else { shown };
    // A child takes no room, so the bar's other controls keep their places.
    let place = UiBuilder::new().id_salt("path").max_rect(ui.available_rect_before_wrap());
    widgets::mono(
        &mut ui.new_child(place.layout(Layout::right_to_left(Align::Center))),
        Tone::Quiet,
        shown,
    );
}

/// A button that copies exactly these bytes, or says why it cannot. `is_text` is what
/// [`as_text`](crate::body::view::as_text) finds, which for a large body takes too long for a frame.
pub(crate) fn copy_exact(ui: &mut Ui, name: String, bytes: &[u8], is_text: bool) {
    if is_text {
        widgets::copy_button(ui, name, || String::from_utf8_lossy(bytes).into_owned());
    } else {
        let why = t!("body-not-text");
        let button = ui.add_enabled_ui(false, |ui| widgets::icon_button(ui, icon::COPY, &why));
        button.inner.on_disabled_hover_text(why);
    }
}
