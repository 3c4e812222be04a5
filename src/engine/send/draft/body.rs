//! Changing a body: as text and then by field, or by taking a file in its place.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use bstr::ByteSlice;
use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::body::document::{self, Kind};
use crate::body::edit::{FieldEdit, apply_edits, edit_unpacked};
use crate::body::layout::{self, Layout, LineEnds};
use crate::body::view::Content;
use crate::body::{FieldPath, form, json};
use crate::model::Request;
use crate::redact::{MASK, Redactor};
use crate::{t, text};

const FILE_LIMIT_BYTES: u64 = 256 << 20;
/// A longer value is not copied into a field edit.
const QUOTED_LIMIT_BYTES: usize = 1 << 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum EditMode {
    #[default]
    Text,
    Fields,
    File,
}

/// What the user did to a body. The field edits are made to the edited text; a file replaces both.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BodyEdits {
    #[serde(rename = "way")]
    pub mode: EditMode,
    /// `None` until the user types, so that the original bytes go out untouched.
    pub text: Option<Arc<String>>,
    pub as_written: bool,
    pub ends: LineEnds,
    /// As [`field_edits`] reads them.
    pub fields: Arc<String>,
    pub file: Option<PathBuf>,
}

/// The body that the edits start from.
pub struct OriginalBody {
    wire: Bytes,
    /// Unpacked, if it came as gzip.
    pub plain: Bytes,
    pub is_form: bool,
    pub layout: Option<Layout>,
}

impl OriginalBody {
    pub fn of(request: &Request) -> Self {
        let wire = request.body().clone();
        let plain = Content::unpacked(&wire);
        Self { layout: Layout::of(&plain), is_form: request.is_form(), wire, plain }
    }
}

/// Where a body stops being JSON.
pub struct JsonFault {
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// In the editable text, if that is what was checked.
    pub offset: Option<usize>,
    pub cause: String,
}

impl BodyEdits {
    /// The body to send. It may read a file.
    pub fn apply(&self, original: &OriginalBody) -> Result<Bytes> {
        if self.mode == EditMode::File {
            return read(self.file.as_deref().ok_or_else(|| anyhow!(t!("editor-no-file")))?);
        }
        self.check_unmasked(original)?;
        edit_unpacked(&original.wire, |_| Ok(self.unpacked(original, self.ends)?.to_vec().into()))
    }

    /// The field edits, if nothing else was done to the body.
    pub(super) fn only_fields(&self, original: &OriginalBody) -> Result<Option<Vec<FieldEdit>>> {
        let is_untouched = self.text.is_none() && self.ends == LineEnds::Original;
        if self.mode == EditMode::File || !is_untouched {
            return Ok(None);
        }
        self.check_unmasked(original)?;
        Ok(Some(field_edits(&self.fields)?).filter(|edits| !edits.is_empty()))
    }

    fn check_unmasked(&self, original: &OriginalBody) -> Result<()> {
        let has_mask = self.text.iter().chain([&self.fields]).any(|typed| typed.contains(MASK));
        ensure!(!has_mask || original.plain.contains_str(MASK), t!("editor-secret-unsaved"));
        Ok(())
    }

    fn unpacked(&self, original: &OriginalBody, ends: LineEnds) -> Result<Bytes> {
        let body = match &original.layout {
            Some(layout) => layout.body(&self.text(layout), !self.as_written, ends).into(),
            None => original.plain.clone(),
        };
        apply_edits(&field_edits(&self.fields)?, &body, original.is_form)
    }

    pub(super) fn without_secrets(&self, redactor: &Redactor) -> Self {
        Self {
            text: self.text.as_ref().map(|text| redactor.text(text).into()),
            fields: redactor.text(&self.fields).into(),
            ..self.clone()
        }
    }

    /// Whether `result` is JSON, if it or the original looks meant to be. A fault points into the
    /// text as the user sees it.
    pub(crate) fn check_json(
        &self,
        original: &OriginalBody,
        result: &Bytes,
    ) -> Option<Result<(), JsonFault>> {
        let layout = original.layout.as_ref().filter(|_| self.mode != EditMode::File);
        let (text, result) = (layout.map(|layout| self.text(layout)), Content::unpacked(result));
        let checked = text.as_ref().map_or(&result[..], |text| text.as_bytes());
        let opens = |body: &[u8]| matches!(body.trim_ascii_start().first(), Some(b'{' | b'['));
        let fault = |cause: serde_json::Error| {
            let lines = checked.split_inclusive(|byte| *byte == b'\n');
            let start: usize = lines.take(cause.line().saturating_sub(1)).map(<[u8]>::len).sum();
            // serde_json counts bytes, up to and with the one that it stopped at.
            let read = cause.column().saturating_sub(usize::from(!cause.is_eof()));
            let at = (start + read).min(checked.len());
            let told = cause.to_string();
            JsonFault {
                line: cause.line(),
                column: checked[start..at].chars().count() + 1,
                offset: text.is_some().then_some(at),
                cause: told.rsplit_once(" at line ").map_or(&*told, |(what, _)| what).to_owned(),
            }
        };
        (opens(checked) || opens(&original.plain)).then(|| json::validate(checked).map_err(fault))
    }

    pub fn mode(&self, original: &OriginalBody) -> EditMode {
        if self.mode == EditMode::Text && original.layout.is_none() {
            EditMode::Fields
        } else {
            self.mode
        }
    }

    pub fn text(&self, layout: &Layout) -> Arc<String> {
        self.text.clone().unwrap_or_else(|| layout.text(!self.as_written))
    }

    pub fn set_text(&mut self, layout: &Layout, text: Arc<String>, as_written: bool) {
        self.text = Some(text).filter(|text| *text != layout.text(!as_written));
        self.as_written = as_written;
    }

    /// With the text that stands for `body`.
    fn showing(&self, layout: &Layout, body: &[u8], as_written: bool) -> Self {
        let text = Layout::of_text(&body.to_str_lossy()).text(layout.can_indent() && !as_written);
        let mut edits = self.clone();
        edits.set_text(layout, text, as_written);
        edits
    }

    /// The same body, to be edited indented or as it is written.
    pub fn laid_out(&self, original: &OriginalBody, as_written: bool) -> Self {
        let Some(layout) = &original.layout else { return self.clone() };
        let body = layout.body(&self.text(layout), !self.as_written, LineEnds::Original);
        self.showing(layout, &body, as_written)
    }

    /// With the text's JSON indented afresh.
    pub fn formatted(&self, original: &OriginalBody) -> Result<Self> {
        let layout = original.layout.as_ref().with_context(|| t!("editor-not-text"))?;
        let text = self.text(layout);
        let indented = layout::indent(&text).with_context(|| t!("editor-cannot-format"))?;
        let mut edits = self.clone();
        edits.set_text(layout, (indented + &text[text.trim_end().len()..]).into(), self.as_written);
        Ok(edits)
    }

    /// The same body, with the field edits made in the text.
    pub fn merged(&self, original: &OriginalBody) -> Result<Self> {
        let layout = original.layout.as_ref().with_context(|| t!("editor-not-text"))?;
        let body = self.unpacked(original, LineEnds::Original)?;
        Ok(Self { fields: Arc::default(), ..self.showing(layout, &body, self.as_written) })
    }

    /// The edits with a field's value ready to be typed over, and where that value is: in the text,
    /// or in a line of the field edits if one sets it already or the body is not text.
    pub fn opened_at(
        &self,
        original: &OriginalBody,
        path: &FieldPath,
    ) -> Result<(Self, Range<usize>)> {
        let in_mode = |mode| Self { mode, ..self.clone() };
        if let Some(span) = value_in_lines(&self.fields, path) {
            return Ok((in_mode(EditMode::Fields), span));
        }
        let text = original.layout.as_ref().map(|layout| self.text(layout));
        let in_text = |text: &Arc<String>| value_in_text(text.as_bytes(), path, original.is_form);
        if let Some(span) = text.as_ref().and_then(in_text) {
            return Ok((in_mode(EditMode::Text), span));
        }
        let body = text.as_ref().map_or(&original.plain[..], |text| text.as_bytes());
        let found = document::find(body, path).into_iter().next();
        ensure!(found.is_some() || text.is_none(), t!("edit-no-field", path = path.to_string()));
        // With no value to quote, the line is refused until one is typed.
        let value =
            found.filter(|value| value.bytes.len() <= QUOTED_LIMIT_BYTES).and_then(|value| {
                let text = value.bytes.to_str().ok()?;
                Some(if value.kind == Kind::Text { json::quote(text) } else { text.to_owned() })
            });
        let value = value.filter(|value| !value.contains('\n')).unwrap_or_default();
        let fields = format!("{}\n{path}:={value}", self.fields.trim_end_matches('\n'));
        let fields = fields.trim_start().to_owned();
        let span = unquoted(fields.as_bytes(), fields.len() - value.len()..fields.len());
        Ok((Self { fields: fields.into(), ..in_mode(EditMode::Fields) }, span))
    }
}

/// `None` too where the text does not show the value as it is, as in base64.
fn value_in_text(text: &[u8], path: &FieldPath, is_form: bool) -> Option<Range<usize>> {
    if let Some(span) = json::locate(text, path) {
        return Some(unquoted(text, span));
    }
    if is_form && let Some(field) = form::field(text, &path.to_string()) {
        return Some(field.span);
    }
    document::written_span(text, path)
}

/// In the last line that sets the field.
fn value_in_lines(lines: &str, path: &FieldPath) -> Option<Range<usize>> {
    let mut start = 0;
    let values = lines.split('\n').filter_map(|line| {
        let end = start + line.len();
        start = end + 1;
        let (_, value) = line.split_once('=')?;
        (field_edit(line).ok()?.path == *path).then(|| end - value.len()..end)
    });
    values.last().map(|span| unquoted(lines.as_bytes(), span))
}

fn unquoted(text: &[u8], span: Range<usize>) -> Range<usize> {
    match text[span.clone()] {
        [b'"', .., b'"'] => span.start + 1..span.end - 1,
        _ => span,
    }
}

/// One edit from each line that is not empty: `PATH=TEXT` or `PATH:=JSON`, either after `+` to add
/// the field, or `-PATH` to remove it.
pub fn field_edits(lines: &str) -> Result<Vec<FieldEdit>> {
    lines.lines().filter(|line| !line.trim().is_empty()).map(field_edit).collect()
}

fn field_edit(line: &str) -> Result<FieldEdit> {
    let line = line.trim_start();
    match line.split_at_checked(1) {
        Some(("+", added)) => FieldEdit::adding(added.trim_start()),
        Some(("-", path)) if !path.contains('=') => FieldEdit::unsetting(path.trim()),
        _ => line.parse(),
    }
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
