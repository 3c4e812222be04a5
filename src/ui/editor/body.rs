//! The three ways to change a body: as text, by field, or by taking a file in its place.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use bytes::Bytes;
use egui::{ScrollArea, Ui};
use serde::{Deserialize, Serialize};

use super::text::TextArea;
use crate::body::edit::FieldEdit;
use crate::body::json;
use crate::body::layout::{EDITABLE_LIMIT_BYTES, Layout, LineEnds};
use crate::body::view::Content;
use crate::model::Request;
use crate::ui::body::BodyView;
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets::{self, Button, Field, FileChooser};
use crate::{t, text};

const FILE_LIMIT_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Way {
    #[default]
    Text,
    Fields,
    File,
}

/// What the user did to a body. Only the chosen way counts; the others wait.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BodyEdits {
    way: Way,
    /// `None` until the user types, so that the original bytes go out untouched.
    text: Option<String>,
    as_written: bool,
    ends: LineEnds,
    /// `PATH=TEXT` or `PATH:=JSON`, one a line.
    fields: String,
    file: Option<PathBuf>,
}

/// The body that the edits start from.
pub struct Original {
    wire: Bytes,
    /// Unpacked, if it came as gzip.
    plain: Bytes,
    is_form: bool,
    layout: Option<Layout>,
}

impl Original {
    pub fn of(request: &Request) -> Self {
        let wire = request.body().clone();
        let plain = Content::unpacked(&wire);
        Self { layout: Layout::of(&plain), is_form: request.is_form(), wire, plain }
    }

    /// `edited` as it goes out: packed again if the original was.
    fn wrap(&self, edited: Vec<u8>) -> Result<Bytes> {
        if edited == self.plain {
            return Ok(self.wire.clone());
        }
        if self.wire == self.plain {
            return Ok(edited.into());
        }
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
        packer.write_all(&edited)?;
        Ok(packer.finish()?.into())
    }
}

impl BodyEdits {
    /// The body to send. It may read a file.
    pub fn apply(&self, original: &Original) -> Result<Bytes> {
        match (self.way(original), &original.layout) {
            (Way::Text, Some(layout)) => {
                original.wrap(layout.body(&self.text(layout), !self.as_written, self.ends))
            }
            (Way::File, _) => {
                read(self.file.as_deref().ok_or_else(|| anyhow!(t!("editor-no-file")))?)
            }
            _ => {
                let edits = field_edits(&self.fields)?;
                original.wrap(edits.iter().try_fold(original.plain.to_vec(), |body, edit| {
                    edit.apply(&body, original.is_form)
                })?)
            }
        }
    }

    /// Whether `result` is JSON, if it or the original looks meant to be. An error's line and
    /// column point into the text as the user sees it.
    pub fn check_json(
        &self,
        original: &Original,
        result: &Bytes,
    ) -> Option<serde_json::Result<()>> {
        let checked = match original.layout.as_ref().filter(|_| self.way == Way::Text) {
            Some(layout) => self.text(layout).into(),
            None => Content::unpacked(result),
        };
        let opens = |body: &[u8]| matches!(body.trim_ascii_start().first(), Some(b'{' | b'['));
        (opens(&checked) || opens(&original.plain)).then(|| json::validate(&checked))
    }

    fn way(&self, original: &Original) -> Way {
        if self.way == Way::Text && original.layout.is_none() { Way::Fields } else { self.way }
    }

    fn text(&self, layout: &Layout) -> String {
        self.text.clone().unwrap_or_else(|| layout.text(!self.as_written))
    }
}

/// One edit from each line that is not empty.
pub fn field_edits(lines: &str) -> Result<Vec<FieldEdit>> {
    lines
        .lines()
        .filter(|line| !line.trim().is_empty())
        .map(|line| line.trim_start().parse())
        .collect()
}

fn read(path: &Path) -> Result<Bytes> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(FILE_LIMIT_BYTES + 1).read_to_end(&mut bytes));
    read.map_err(|cause| {
        anyhow!(t!(
            "editor-file-unreadable",
            path = path.display().to_string(),
            cause = cause.to_string()
        ))
    })?;
    ensure!(
        bytes.len() as u64 <= FILE_LIMIT_BYTES,
        t!("editor-file-too-large", limit = text::size(FILE_LIMIT_BYTES))
    );
    Ok(bytes.into())
}

#[derive(Default)]
pub struct BodyTab {
    area: TextArea,
    file: Option<FileChooser>,
    result: Option<(Bytes, BodyView)>,
}

impl BodyTab {
    /// False while the body is shown as text to edit, which cannot be searched.
    pub fn open_find(&mut self) -> bool {
        self.result.as_mut().map(|(_, view)| view.open_find()).is_some()
    }

    /// `result` is the edited body, once it is known.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        edits: &mut BodyEdits,
        original: &Original,
        result: Option<&Bytes>,
    ) {
        let mut way = edits.way(original);
        let as_text = original.layout.as_ref().map(|_| (Way::Text, t!("editor-way-text")));
        let ways = as_text
            .into_iter()
            .chain([(Way::Fields, t!("editor-way-fields")), (Way::File, t!("editor-way-file"))]);
        let layout = original.layout.as_ref().filter(|_| way == Way::Text);
        let options = |ui: &mut Ui| layout.map(|layout| layout_options(ui, edits, layout));
        if widgets::split(ui, |ui| widgets::segments(ui, &mut way, ways), options).0 {
            edits.way = way;
        }
        match (way, &original.layout) {
            (Way::Text, Some(layout)) => {
                self.result = None;
                return self.text(ui, edits, original, layout);
            }
            (Way::File, _) => self.file(ui, edits),
            _ => fields(ui, edits, original),
        }
        if let Some(body) = result {
            self.result.take_if(|(own, _)| own.as_ptr_range() != body.as_ptr_range());
            let view = || (body.clone(), BodyView::new(body.clone(), original.is_form));
            self.result.get_or_insert_with(view).1.show(ui);
        }
    }

    fn text(&mut self, ui: &mut Ui, edits: &mut BodyEdits, original: &Original, layout: &Layout) {
        let mut text = edits.text(layout);
        if self.area.show_body(ui, &mut text, &original.plain) {
            edits.text = Some(text).filter(|text| *text != layout.text(!edits.as_written));
        }
    }

    fn file(&mut self, ui: &mut Ui, edits: &mut BodyEdits) {
        let chooser = self.file.get_or_insert_with(|| {
            let mut chooser = FileChooser::default();
            edits.file.iter().for_each(|path| chooser.set_path(path));
            chooser
        });
        if chooser.show(ui, t!("editor-file")) {
            edits.file = chooser.path();
        }
    }
}

fn layout_options(ui: &mut Ui, edits: &mut BodyEdits, layout: &Layout) {
    let button = Button::new(t!("editor-layout")).flat().icon(icon::SETTINGS).show(ui);
    egui::Popup::menu(&button).show(|ui| {
        let tick = |is_chosen| if is_chosen { icon::CHECK } else { "" };
        if layout.can_indent() {
            for (as_written, name) in
                [(false, t!("editor-indented")), (true, t!("editor-as-written"))]
            {
                if widgets::menu_item(ui, name, tick(edits.as_written == as_written)).clicked() {
                    let body =
                        layout.body(&edits.text(layout), !edits.as_written, LineEnds::Original);
                    let text = Layout::of(&body).map(|edited| edited.text(!as_written));
                    (edits.text, edits.as_written) =
                        (edits.text.take().map(|own| text.unwrap_or(own)), as_written);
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

fn fields(ui: &mut Ui, edits: &mut BodyEdits, original: &Original) {
    if original.layout.is_none() {
        let reason = match original.plain.len() > EDITABLE_LIMIT_BYTES {
            true => t!("editor-too-large", limit = text::size(EDITABLE_LIMIT_BYTES as u64)),
            false => t!("editor-not-text"),
        };
        widgets::toned(ui, Tone::Quiet, reason);
    }
    ScrollArea::vertical().id_salt("fields").max_height(96.0).min_scrolled_height(0.0).show(
        ui,
        |ui| {
            Field::new(t!("editor-fields"), &mut edits.fields)
                .hint(t!("editor-fields-hint"))
                .mono()
                .rows(2)
                .show(ui);
        },
    );
}
