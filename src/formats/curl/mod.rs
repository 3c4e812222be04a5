//! cURL commands, which are parsed and never run.

mod bash;
mod cmd;
mod names;
mod options;
mod powershell;
mod write;

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;

pub use powershell::command as powershell_command;
pub use write::command;

use super::entry::LineCounter;
use super::sniff::{command_start, lines};
use super::{Entry, EntryError, ReadOptions, Sink, fields};
use crate::t;

/// One argument, as the shell would pass it on.
#[derive(Clone, Debug, Default)]
struct Word {
    bytes: Vec<u8>,
    /// The text inside `$'…'` with its escapes left alone, as webhook.site means it.
    literal: Option<Vec<u8>>,
}

#[derive(Debug, Default)]
struct Pipeline {
    commands: Vec<Vec<Word>>,
    here_document: Option<Vec<u8>>,
    /// The shell's quoting lost something, or the shell would have filled something in.
    inexact: bool,
    /// The writer may have put spaces in place of all that is not ASCII, as Chrome does for cmd.
    blanks_text: bool,
    /// How much of the text it takes.
    length: usize,
}

pub fn read(text: &[u8], start: usize, options: &ReadOptions, each: Sink) {
    let mut counter = LineCounter::default();
    let find = |(at, line)| Some((at + command_start(line)?, line));
    let mut from = start;
    while let Some((at, line)) = lines(text, from).find_map(find) {
        let pipeline = match &text[at..] {
            command if powershell::wrote(command) => powershell::split(command),
            command if cmd::wrote(line) => cmd::split(command),
            command => bash::split(command),
        };
        // An open quote has taken all the rest.
        from = pipeline.as_ref().map_or(text.len(), |pipeline| at + pipeline.length);
        from += text[from..].iter().take_while(|byte| b";&|".contains(byte)).count();
        let entry = pipeline
            .with_context(|| t!("format-open-quote"))
            .and_then(|pipeline| entry(pipeline, options));
        let position = counter.position(text, at);
        if each(entry.map_err(|cause| EntryError::new(position, cause))).is_break() {
            return;
        }
    }
}

fn entry(pipeline: Pipeline, options: &ReadOptions) -> Result<Entry> {
    let mut input = pipeline.here_document;
    for words in pipeline.commands {
        let Some((program, arguments)) = words.split_first() else { continue };
        let program = program.bytes.to_str_lossy().to_lowercase();
        if matches!(program.rsplit('/').next(), Some("curl" | "curl.exe")) {
            let entry = options::entry(arguments, input, options)?;
            let blanked = pipeline.blanks_text && entry.request.body().contains(&b' ');
            // Neither a file nor cmd keeps the line ends inside quotes.
            let with_crlf = entry.request.body().replace("\n", "\r\n");
            return Ok(entry.or_body([with_crlf]).inexact_if(pipeline.inexact || blanked));
        }
        input = Some(output(&program, arguments, input, options)?);
    }
    bail!(t!("format-curl-no-url"))
}

/// What a command that feeds cURL would print.
fn output(
    program: &str,
    arguments: &[Word],
    input: Option<Vec<u8>>,
    options: &ReadOptions,
) -> Result<Vec<u8>> {
    let arguments: Vec<&[u8]> = arguments.iter().map(|word| word.bytes.as_slice()).collect();
    Ok(match (program, arguments.as_slice(), input) {
        ("printf", [b"%s", text], _) | ("echo", [b"-n", text], _) => text.to_vec(),
        ("printf", [text], _) if text.find_byteset(b"%\\").is_none() => text.to_vec(),
        ("echo", [text], _) => [text, &b"\n"[..]].concat(),
        ("cat", [], Some(input)) => input,
        ("cat", [name], _) => options.file(&name.to_str_lossy())?,
        ("base64", [b"-d" | b"-D" | b"--decode"], Some(input)) => {
            fields::base64(&input.to_str_lossy())?
        }
        _ => bail!(t!("format-curl-piped", program = program)),
    })
}
