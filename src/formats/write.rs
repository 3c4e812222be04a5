//! Writes requests one at a time, in any of the formats that we export.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use strum::{Display, EnumString, VariantArray, VariantNames};

use super::{Entry, Format, curl, har, jsonl};
use crate::model::{Reply, Request};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray, VariantNames,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum ExportFormat {
    #[default]
    Jsonl,
    Har,
    Curl,
    /// cURL commands too, for Windows' own shell.
    Powershell,
    Http,
}

impl ExportFormat {
    /// cURL commands for this system's usual shell.
    pub const NATIVE_CURL: Self = if cfg!(windows) { Self::Powershell } else { Self::Curl };

    pub fn name(self) -> String {
        let format = match self {
            Self::Jsonl => Format::JsonLines,
            Self::Har => Format::Har,
            Self::Curl => Format::Curl,
            Self::Powershell => return "PowerShell".into(),
            Self::Http => Format::Http,
        };
        format.name()
    }

    /// By the file's extension.
    pub(crate) fn of_file(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        let mut all = <Self as VariantArray>::VARIANTS.iter().copied();
        all.find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Jsonl => "jsonl",
            Self::Har => "har",
            Self::Curl => "sh",
            Self::Powershell => "ps1",
            Self::Http => "http",
        }
    }

    /// Only JSON Lines can hold a capture whose head is not HTTP.
    pub fn can_hold(self, request: &Request) -> bool {
        // Such a method would be read back as a comment.
        self == Self::Jsonl || request.method().starts_with(|first| first != '#')
    }

    /// One request, for a [`Writer`] of this format. Only HAR has a place for the reply.
    pub fn print(self, entry: &Entry, reply: Option<&Reply>) -> Result<Vec<u8>> {
        Ok(match self {
            Self::Jsonl => {
                let size = entry.request.head().len() + entry.request.body().len();
                let mut line = Vec::with_capacity(size + size / 4 + 200);
                serde_json::to_writer(&mut line, &jsonl::line(entry))?;
                line.push(b'\n');
                line
            }
            Self::Har => serde_json::to_vec(&har::record(entry, reply))?,
            Self::Curl => curl::command(entry).into_bytes(),
            Self::Powershell => curl::powershell_command(entry).into_bytes(),
            Self::Http => entry.request.clone().framed()?.to_bytes(),
        })
    }
}

pub struct Writer<W> {
    out: W,
    format: ExportFormat,
    is_first: bool,
}

impl<W: Write> Writer<W> {
    pub fn new(mut out: W, format: ExportFormat) -> Result<Self> {
        if format == ExportFormat::Har {
            out.write_all(har::opening().as_bytes())?;
        }
        Ok(Self { out, format, is_first: true })
    }

    /// Takes what [`ExportFormat::print`] gave.
    pub fn write(&mut self, printed: &[u8]) -> Result<()> {
        let separator = match self.format {
            ExportFormat::Jsonl => "",
            ExportFormat::Har => ",\n",
            ExportFormat::Curl => "\n",
            ExportFormat::Powershell => "\r\n",
            ExportFormat::Http => "\r\n\r\n###\r\n",
        };
        if !std::mem::take(&mut self.is_first) {
            self.out.write_all(separator.as_bytes())?;
        }
        Ok(self.out.write_all(printed)?)
    }

    pub fn finish(mut self) -> Result<W> {
        if self.format == ExportFormat::Har {
            self.out.write_all(har::CLOSING.as_bytes())?;
        }
        self.out.flush()?;
        Ok(self.out)
    }
}
