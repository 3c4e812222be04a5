//! cURL commands for PowerShell, written and read back.
//!
//! Windows recodes a program's arguments, and versions of PowerShell differ on quotes inside them,
//! so the body and awkward options go through temporary files. The script is all ASCII: read in a
//! wrong code page, other text can turn into the curly quotes that end a string.

use base64::prelude::*;
use bstr::ByteSlice;
use itertools::Itertools;

use super::write::{Argument, arguments, has_body};
use super::{Pipeline, Word, bash};
use crate::formats::Entry;

const BODY: &str = "$hookBody";
const OPTIONS: &str = "$hookOptions";
const NEW_FILE: &str = " = [IO.Path]::GetTempFileName()";
const WRITE_TEXT: &str = "[IO.File]::WriteAllText(";
const WRITE_BYTES: &str = "[IO.File]::WriteAllBytes(";
const DECODE: &str = "[Convert]::FromBase64String(";

/// Windows refuses a command line of 32 KiB.
const MAX_LINE_BYTES: usize = 30_000;

pub fn command(entry: &Entry) -> String {
    let arguments = arguments(entry);
    let mut files = Vec::new();
    let parts: Option<Vec<_>> = arguments.iter().map(on_the_line).collect();
    let parts = parts.filter(|parts| parts.join(" ").len() < MAX_LINE_BYTES);
    let mut parts = parts.unwrap_or_else(|| {
        files.push((OPTIONS, arguments.iter().flat_map(in_a_file).collect::<Vec<u8>>()));
        vec![format!("--config {OPTIONS}")]
    });
    if has_body(&entry.request) {
        files.push((BODY, entry.request.body().to_vec()));
        parts.push(format!("--data-binary \"@{BODY}\""));
    }
    let mut lines = Vec::from_iter(files.iter().flat_map(|(name, bytes)| fill(name, bytes)));
    lines.push(format!("curl.exe {}", parts.join(" `\r\n  ")));
    lines.extend(files.iter().map(|(name, _)| format!("Remove-Item -LiteralPath {name}")));
    lines.join("\r\n") + "\r\n"
}

fn printable(bytes: &[u8]) -> Option<&str> {
    bytes.iter().all(|byte| matches!(byte, b' '..=b'~')).then(|| bytes.to_str().ok())?
}

/// `None` unless every PowerShell passes the value on unchanged.
fn on_the_line((option, value): &Argument) -> Option<String> {
    let Some(value) = value else { return Some((*option).to_owned()) };
    // Even in quotes, `--%` changes how the rest is read.
    let is_plain = |text: &&str| !text.contains(['\'', '"', '\\', '$']) && !text.starts_with('-');
    Some(format!("{option} '{}'", printable(value).filter(is_plain)?))
}

/// What cURL's `--config` files escape, and how.
const ESCAPES: [(u8, u8); 4] = [(b'\\', b'\\'), (b'"', b'"'), (b'\n', b'n'), (b'\r', b'r')];

fn in_a_file((option, value): &Argument) -> Vec<u8> {
    let mut line = option.as_bytes().to_vec();
    if let Some(value) = value {
        line.extend(b" \"");
        for &byte in value {
            match ESCAPES.iter().find(|(plain, _)| *plain == byte) {
                Some(&(_, letter)) => line.extend([b'\\', letter]),
                None => line.push(byte),
            }
        }
        line.push(b'"');
    }
    line.push(b'\n');
    line
}

fn fill(name: &str, bytes: &[u8]) -> [String; 2] {
    let write = match printable(bytes) {
        Some(text) => format!("{WRITE_TEXT}{name}, '{}')", text.replace('\'', "''")),
        None => format!("{WRITE_BYTES}{name}, {DECODE}'{}'))", BASE64_STANDARD.encode(bytes)),
    };
    [format!("{name}{NEW_FILE}"), write]
}

/// Whether this command starts by making its files.
pub(super) fn wrote(text: &[u8]) -> bool {
    [BODY, OPTIONS].iter().any(|name| text.starts_with(name.as_bytes()))
}

/// The command that `text` starts with, with its files' content in place of their names. `None` if
/// it is cut short.
pub(super) fn split(text: &[u8]) -> Option<Pipeline> {
    let mut rest = text;
    let mut options = take_file(&mut rest, OPTIONS)?;
    let mut body = take_file(&mut rest, BODY)?;
    // What is left is quoted as for bash.
    let mut pipeline = bash::split(rest)?;
    pipeline.length += text.len() - rest.len();
    pipeline.inexact = false;
    let word = |bytes| Word { bytes, literal: None };
    for words in &mut pipeline.commands {
        let mut given = std::mem::take(words).into_iter().peekable();
        while let Some(next) = given.next() {
            let mut names = |name: &str| given.next_if(|file| file.bytes == name.as_bytes());
            if next.bytes == b"--config"
                && let Some(file) = options.take_if(|_| names(OPTIONS).is_some())
            {
                words.extend(file.lines().flat_map(from_a_file).map(word));
            } else if next.bytes == b"--data-binary"
                && let Some(file) = body.take_if(|_| names(&format!("@{BODY}")).is_some())
            {
                words.extend([b"--data-raw".to_vec(), file].map(word));
            } else {
                pipeline.inexact |= next.bytes.contains(&b'$');
                words.push(next);
            }
        }
    }
    Some(pipeline)
}

/// Passes the two lines of [`fill`], if `text` starts with them. `None` if they are damaged.
fn take_file(text: &mut &[u8], name: &str) -> Option<Option<Vec<u8>>> {
    let Some(rest) = text.strip_prefix(format!("{name}{NEW_FILE}").as_bytes()) else {
        return Some(None);
    };
    let (line, rest) = rest.trim_ascii_start().split_once_str("\n")?;
    *text = rest.trim_ascii_start();
    let line = line.trim_ascii_end();
    let content = match line.strip_prefix(format!("{WRITE_TEXT}{name}, '").as_bytes()) {
        Some(text) => text.strip_suffix(b"')")?.replace("''", "'"),
        None => {
            let text = line.strip_prefix(format!("{WRITE_BYTES}{name}, {DECODE}'").as_bytes())?;
            BASE64_STANDARD.decode(text.strip_suffix(b"'))")?).ok()?
        }
    };
    Some(Some(content))
}

fn from_a_file(line: &[u8]) -> Vec<Vec<u8>> {
    let Some((option, quoted)) = line.split_once_str(" \"") else { return vec![line.to_vec()] };
    let value = quoted.iter().copied().batching(|bytes| match bytes.next()? {
        b'"' => None,
        b'\\' => {
            let letter = bytes.next()?;
            Some(ESCAPES.iter().find(|escape| escape.1 == letter).map_or(letter, |escape| escape.0))
        }
        byte => Some(byte),
    });
    vec![option.to_vec(), value.collect()]
}
