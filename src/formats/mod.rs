//! Requests as other tools write them, one file a format. No I/O of its own.

mod content;
mod curl;
mod document;
mod entry;
mod fields;
mod har;
mod header_map;
mod http;
mod jsonl;
mod lambda;
mod ngrok;
mod paste;
mod printed;
mod sniff;
mod webhook_site;
mod wrapper;
mod write;

use std::io::{self, Read};
use std::ops::ControlFlow;

use anyhow::{Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

pub use entry::{Entry, EntryError, Lacks, Position};
pub use write::{ExportFormat, Writer};

use crate::{t, text};
use sniff::Syntax;

/// The most that is held at once: one entry of a JSON file, or the whole of any other file.
pub(crate) const MAX_HELD_BYTES: usize = 256 << 20;

/// How far into a file its first request must start.
const SNIFFED_BYTES: usize = 64 << 10;

/// The most that is searched for the parts of a request. A longer file has to start as a format does.
const MAX_PASTED_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Http,
    Pasted,
    Curl,
    Har,
    Ngrok,
    WebhookSite,
    /// Any other structure that holds headers and a body.
    Record,
    Body,
    JsonLines,
}

impl Format {
    pub fn name(self) -> String {
        match self {
            Self::Http => t!("format-http"),
            Self::Pasted => t!("format-pasted"),
            Self::Curl => "cURL".into(),
            Self::Har => "HAR".into(),
            Self::Ngrok => "ngrok".into(),
            Self::WebhookSite => "webhook.site".into(),
            Self::Record => t!("paste-format-record"),
            Self::Body => t!("paste-format-body"),
            Self::JsonLines => "JSON Lines".into(),
        }
    }
}

/// Gives the content of a file by the name that the input uses, or `None` without the user's leave.
pub type FileReader = Box<dyn Fn(&str) -> Option<io::Result<Vec<u8>>> + Send + Sync>;

#[derive(Default)]
pub struct ReadOptions {
    /// For the files that a cURL command or a `.http` file names. By default none is read.
    pub files: Option<FileReader>,
}

impl ReadOptions {
    fn file(&self, name: &str) -> Result<Vec<u8>> {
        match self.files.as_ref().and_then(|read| read(name)) {
            Some(Ok(content)) => Ok(content),
            Some(Err(cause)) => {
                bail!(t!("format-file-unreadable", name = name, cause = cause.to_string()))
            }
            None => bail!(entry::NamedFile(name.to_owned())),
        }
    }
}

/// Where a reader hands each entry.
type Sink<'a> = &'a mut dyn FnMut(Result<Entry, EntryError>) -> ControlFlow<()>;

/// Recognises the format and passes on each request, or why it cannot be read, in the file's order.
/// An input with nothing to pass on is an error.
pub fn read(
    input: impl Read,
    options: &ReadOptions,
    mut each: impl FnMut(Result<Entry, EntryError>) -> ControlFlow<()>,
) -> Result<Format> {
    let mut input =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    let mut text = Vec::new();
    input.by_ref().take(MAX_PASTED_BYTES as u64 + 1).read_to_end(&mut text)?;
    ensure!(!text.trim_ascii().is_empty(), t!("format-empty"));
    let is_held = text.len() <= MAX_PASTED_BYTES;

    let mut passed_any = false;
    let mut each = |entry| {
        passed_any = true;
        each(entry)
    };
    let format = match sniff::first_request(&text[..text.len().min(SNIFFED_BYTES)]) {
        Some((Syntax::Json, start)) if !(is_held && paste::is_a_part(&text, start)) => {
            match document::read(&text, start, &mut input, is_held, &mut each)? {
                Some(format) => Some(format),
                None if is_held => paste::read(&text, &mut each)?,
                None => bail!(too_long_a_paste()),
            }
        }
        Some((Syntax::Curl, start)) => {
            curl::read(&unfenced(whole(text, input)?), start, options, &mut each);
            Some(Format::Curl)
        }
        Some((Syntax::RequestLine, start))
            if !(is_held && http::below_head(&text, start).is_some_and(paste::is_markup)) =>
        {
            http::read(&unfenced(whole(text, input)?), start, options, &mut each);
            Some(Format::Http)
        }
        Some((Syntax::Headers, _)) => paste::read(&whole(text, input)?, &mut each)?,
        _ if is_held => paste::read(&text, &mut each)?,
        _ => bail!(too_long_a_paste()),
    };
    let Some(format) = format else { bail!(t!("paste-unknown")) };
    ensure!(passed_any, t!("format-empty"));
    Ok(format)
}

fn whole(mut text: Vec<u8>, rest: impl Read) -> Result<Vec<u8>> {
    rest.take(MAX_HELD_BYTES as u64).read_to_end(&mut text)?;
    ensure!(text.len() <= MAX_HELD_BYTES, too_large());
    Ok(text)
}

fn unfenced(mut text: Vec<u8>) -> Vec<u8> {
    text.truncate(sniff::content_end(&text));
    text
}

fn too_long_a_paste() -> String {
    t!("paste-too-long", limit = text::size(MAX_PASTED_BYTES as u64))
}

fn too_large() -> String {
    t!("format-too-large", limit = text::size(MAX_HELD_BYTES as u64))
}
