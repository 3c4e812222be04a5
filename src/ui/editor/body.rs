//! The editor's Body tab: as text and by field, or a file in its place.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use bytes::Bytes;
use egui::{Ui, vec2};
use itertools::Itertools;

use super::text::{Shown, Syntax, TextArea};
use crate::body::layout::{EDITABLE_LIMIT_BYTES, Layout, LineEnds};
use crate::body::{FieldPath, diff};
use crate::engine::{BodyEdits, DraftBase, EditMode, OriginalBody};
use crate::ui::body::BodyView;
use crate::ui::job::Job;
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets::{self, Button, FileChooser};
use crate::{t, text};

/// Edited values are looked for on each keystroke, so only in a text up to this size.
const MARKED_LIMIT_BYTES: usize = 16 << 10;
const FIELDS_HEIGHT: f32 = 72.0;

/// New edits, and the part of their text or field lines to select.
type Reworked = Result<(BodyEdits, Option<Range<usize>>)>;

#[derive(Default)]
pub struct BodyTab {
    text: TextArea,
    fields: TextArea,
    file: Option<FileChooser>,
    result: Option<(Bytes, BodyView)>,
    /// A text, and where its values differ from the capture's.
    edited: (Arc<String>, Vec<Range<usize>>),
    /// Work on the whole body, with the edits that it started from.
    rework: Job<(BodyEdits, Reworked)>,
    /// Why these edits could not be reworked.
    refusal: Option<(BodyEdits, String)>,
}

impl BodyTab {
    pub fn forget_file(&mut self) {
        self.file = None;
    }

    /// In the text, or else in the body that the fields or the file give.
    pub fn open_find(&mut self, replaces: bool) {
        match &mut self.result {
            Some((_, view)) => view.open_find(),
            None => self.text.open_find(replaces),
        }
    }

    pub fn select_text(&mut self, edits: &mut BodyEdits, span: Range<usize>) {
        edits.mode = EditMode::Text;
        self.text.select(span);
    }

    pub fn select_field(
        &mut self,
        ui: &Ui,
        edits: &BodyEdits,
        base: &Arc<DraftBase>,
        path: FieldPath,
    ) {
        self.start(ui, edits, base, move |edits, original| {
            edits.opened_at(original, &path).map(|(edits, span)| (edits, Some(span)))
        });
    }

    fn start(
        &mut self,
        ui: &Ui,
        edits: &BodyEdits,
        base: &Arc<DraftBase>,
        work: impl FnOnce(&BodyEdits, &OriginalBody) -> Reworked + Send + 'static,
    ) {
        let (edits, base) = (edits.clone(), base.clone());
        self.rework.start(ui.ctx(), move |_| (edits.clone(), work(&edits, &base.body)));
    }

    /// Work that the user has typed past is dropped, so that no keystroke is lost.
    fn finish(&mut self, edits: &mut BodyEdits) {
        match self.rework.take().filter(|(before, _)| before == edits) {
            Some((_, Ok((new, span)))) => {
                let area =
                    if new.mode == EditMode::Text { &mut self.text } else { &mut self.fields };
                span.into_iter().for_each(|span| area.select(span));
                *edits = new;
            }
            Some((before, Err(cause))) => self.refusal = Some((before, format!("{cause:#}"))),
            None => {}
        }
        self.refusal.take_if(|(before, _)| before != edits);
    }

    /// `result` is the edited body, once it is known.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        edits: &mut BodyEdits,
        base: &Arc<DraftBase>,
        result: Option<&Bytes>,
    ) {
        self.finish(edits);
        let original = &base.body;
        let mut mode = edits.mode(original);
        let as_text = original.layout.as_ref().map(|_| (EditMode::Text, t!("editor-way-text")));
        let modes = as_text.into_iter().chain([
            (EditMode::Fields, t!("editor-way-fields")),
            (EditMode::File, t!("editor-way-file")),
        ]);
        let layout = if mode == EditMode::Text { original.layout.as_ref() } else { None };
        let tools = |ui: &mut Ui| layout.map(|layout| self.tools(ui, edits, base, layout));
        if widgets::split(ui, |ui| widgets::segments(ui, &mut mode, modes), tools).0 {
            edits.mode = mode;
        }
        if let Some((_, refusal)) = &self.refusal {
            widgets::error(ui, refusal);
        }
        match (mode, &original.layout) {
            (EditMode::Text, Some(layout)) => {
                self.result = None;
                self.field_lines(ui, edits, base);
                return self.text(ui, edits, original, layout);
            }
            (EditMode::File, _) => self.file(ui, edits),
            _ => self.fields(ui, edits, original),
        }
        if let Some(body) = result {
            self.result.take_if(|(shown, _)| shown.as_ptr_range() != body.as_ptr_range());
            let view = || (body.clone(), BodyView::new(body.clone(), original.is_form));
            self.result.get_or_insert_with(view).1.show(ui);
        }
    }

    fn tools(
        &mut self,
        ui: &mut Ui,
        edits: &mut BodyEdits,
        base: &Arc<DraftBase>,
        layout: &Layout,
    ) {
        let button = Button::new(t!("editor-layout")).flat().icon(icon::SETTINGS).show(ui);
        if widgets::icon_button(ui, icon::SEARCH, t!("editor-find")).clicked() {
            self.text.open_find(true);
        }
        egui::Popup::menu(&button).show(|ui| {
            let tick = |is_chosen| if is_chosen { icon::CHECK } else { "" };
            if widgets::menu_item(ui, t!("editor-format"), "").clicked() {
                self.start(ui, edits, base, |edits, body| Ok((edits.formatted(body)?, Some(0..0))));
            }
            ui.separator();
            if layout.can_indent() {
                for (as_written, name) in
                    [(false, t!("editor-indented")), (true, t!("editor-as-written"))]
                {
                    if widgets::menu_item(ui, name, tick(edits.as_written == as_written)).clicked()
                    {
                        self.start(ui, edits, base, move |edits, body| {
                            Ok((edits.laid_out(body, as_written), Some(0..0)))
                        });
                    }
                }
                ui.separator();
            }
            let ends = [
                (LineEnds::Original, t!("editor-ends-original")),
                (LineEnds::Lf, t!("editor-ends-lf")),
                (LineEnds::CrLf, t!("editor-ends-crlf")),
            ];
            for (ends, name) in ends {
                if widgets::menu_item(ui, name, tick(edits.ends == ends)).clicked() {
                    edits.ends = ends;
                }
            }
        });
    }

    /// The field edits go out too, so they stand above the text.
    fn field_lines(&mut self, ui: &mut Ui, edits: &BodyEdits, base: &Arc<DraftBase>) {
        let lines = edits.fields.lines().map(str::trim).filter(|line| !line.is_empty());
        let lines = lines.take(20).map(|line| &line[..line.floor_char_boundary(80)]).join("; ");
        if lines.is_empty() {
            return;
        }
        let told = t!("editor-then-fields", edits = lines);
        let merge = |ui: &mut Ui| Button::new(t!("editor-merge-fields")).show(ui).clicked();
        if widgets::split(ui, |ui| widgets::toned(ui, Tone::Link, told), merge).1 {
            self.start(ui, edits, base, |edits, body| Ok((edits.merged(body)?, None)));
        }
    }

    fn text(
        &mut self,
        ui: &mut Ui,
        edits: &mut BodyEdits,
        original: &OriginalBody,
        layout: &Layout,
    ) {
        let text = edits.text(layout);
        let edited = match text.len().max(original.plain.len()) {
            ..=MARKED_LIMIT_BYTES if edits.text.is_some() => {
                if self.edited.0 != text {
                    self.edited = (text.clone(), edited_values(&original.plain, &text));
                }
                &self.edited.1[..]
            }
            _ => &[],
        };
        let syntax = Syntax::of_body(&text, original.is_form);
        let shown = Shown::new(t!("editor-body-text"), &text, syntax);
        let shown = Shown { as_written: edits.as_written, edited, ..shown };
        if let Some((text, as_written)) = self.text.show(ui, shown) {
            edits.set_text(layout, text, as_written);
        }
    }

    fn fields(&mut self, ui: &mut Ui, edits: &mut BodyEdits, original: &OriginalBody) {
        if original.layout.is_none() {
            let reason = if original.plain.len() > EDITABLE_LIMIT_BYTES {
                t!("editor-too-large", limit = text::size(EDITABLE_LIMIT_BYTES as u64))
            } else {
                t!("editor-not-text")
            };
            widgets::toned(ui, Tone::Quiet, reason);
        } else if edits.text.is_some() {
            widgets::toned(ui, Tone::Link, t!("editor-after-text"));
        }
        let shown = Shown::new(t!("editor-fields"), &edits.fields, Syntax::Pairs);
        let size = vec2(ui.available_width(), FIELDS_HEIGHT);
        if let Some((lines, _)) = ui.allocate_ui(size, |ui| self.fields.show(ui, shown)).inner {
            edits.fields = lines;
        }
        widgets::hint(ui, t!("editor-fields-how"));
    }

    fn file(&mut self, ui: &mut Ui, edits: &mut BodyEdits) {
        let chooser = self.file.get_or_insert_with(|| FileChooser::holding(edits.file.as_deref()));
        if chooser.show(ui, t!("editor-file")) {
            edits.file = chooser.path();
        }
    }
}

fn edited_values(original: &Bytes, text: &str) -> Vec<Range<usize>> {
    let changes = diff::fields(original, &Bytes::copy_from_slice(text.as_bytes()), false);
    changes.unwrap_or_default().changes.into_iter().filter_map(|change| change.new_span).collect()
}
