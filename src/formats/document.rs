//! Walks a JSON file of any size and hands each entry to the format that knows its shape.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};

use anyhow::{Result, anyhow, bail};
use bstr::ByteSlice;
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::{Entry, EntryError, Format, MAX_HELD_BYTES, Position, Sink};
use super::{fields, har, jsonl, ngrok, printed, too_large, webhook_site, wrapper};
use crate::t;

/// The keys under which the formats keep their lists.
const LIST_KEYS: [&str; 4] = ["log", "entries", "requests", "data"];

/// Reads `sniffed` from `start` on, and then `rest`. `None` if it is no file of requests.
/// Where all of it `is_held`, a lone object of no known format is left to the reader of pastes.
pub fn read(
    sniffed: &[u8],
    start: usize,
    rest: &mut dyn Read,
    is_held: bool,
    each: Sink,
) -> Result<Option<Format>> {
    let first_line = 1 + sniffed[..start].find_iter("\n").count();
    let text = &sniffed[start..];
    let input = BufReader::with_capacity(64 << 10, text.chain(rest));
    let mut entries = Entries {
        each,
        format: None,
        count: 0,
        held_back: vec![],
        stopped: false,
        is_held,
        is_a_list: false,
    };
    if is_line_by_line(text) {
        read_lines(input, first_line, &mut entries)?;
    } else {
        read_values(input, first_line, &mut entries)?;
    }
    if entries.is_a_list && entries.count == 0 {
        bail!(t!("format-empty"));
    }
    Ok(entries.format)
}

/// Read by line, a broken line costs no other.
fn is_line_by_line(text: &[u8]) -> bool {
    let mut lines = ByteSlice::lines(text).filter(|line| !line.trim_ascii().is_empty());
    let is_record = |line: &[u8]| line.starts_with(b"{\"") && !line.ends_with_str("[");
    text.starts_with(jsonl::OPENING)
        || [lines.next(), lines.next()].iter().all(|line| line.is_some_and(is_record))
}

fn read_lines(mut input: impl BufRead, first_line: usize, entries: &mut Entries) -> Result<()> {
    let mut line = Vec::new();
    for number in first_line.. {
        line.clear();
        let length = input.by_ref().take(MAX_HELD_BYTES as u64).read_until(b'\n', &mut line)?;
        if length == 0 || entries.stopped {
            break;
        } else if length == MAX_HELD_BYTES {
            entries.fail(Position::Line(number), anyhow!(too_large()));
            input.skip_until(b'\n')?;
        } else if !line.trim_ascii().is_empty() && !line.starts_with(b"```") {
            entries.offer(&line, Some(number), true);
        }
    }
    Ok(())
}

fn read_values(mut input: impl BufRead, first_line: usize, entries: &mut Entries) -> Result<()> {
    let line = Cell::new(first_line);
    let held = Cell::new(0);
    while let Some(&next) = input.fill_buf()?.first() {
        match next {
            b'{' | b'[' => {}
            b' ' | b'\t' | b',' => {
                input.consume(1);
                continue;
            }
            // Such as the prompt that follows a command's output.
            _ => {
                input.skip_until(b'\n')?;
                line.update(|line| line + 1);
                continue;
            }
        }
        let metered = Metered { input: &mut input, line: &line, held: &held };
        let walk = Walk { entries, held: &held, is_root: true };
        match walk.deserialize(&mut serde_json::Deserializer::from_reader(metered)) {
            Ok(()) if !entries.stopped => {}
            Err(cause) if !entries.stopped => {
                let position = Position::Line(line.get());
                let cause = if !cause.is_io() {
                    fields::json_problem(&cause)
                } else if held.get() > MAX_HELD_BYTES {
                    anyhow!(too_large())
                } else {
                    bail!(io::Error::from(cause))
                };
                if entries.format.is_none() && entries.is_held && !entries.is_a_list {
                    break;
                } else if entries.format.is_none() {
                    bail!(EntryError::new(position, cause));
                }
                entries.fail(position, cause);
                break;
            }
            _ => break,
        }
    }
    Ok(())
}

/// Counts lines, and the bytes read since the last entry.
struct Metered<'a, R> {
    input: R,
    line: &'a Cell<usize>,
    held: &'a Cell<usize>,
}

impl<R: BufRead> Read for Metered<'_, R> {
    // serde_json asks for a byte at a time, and so never reads past the value.
    #[inline]
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let (Some(&byte), Some(slot)) = (self.input.fill_buf()?.first(), out.first_mut()) else {
            return Ok(0);
        };
        *slot = byte;
        self.input.consume(1);
        self.line.update(|line| line + usize::from(byte == b'\n'));
        self.held.update(|held| held + 1);
        if self.held.get() > MAX_HELD_BYTES {
            Err(io::ErrorKind::FileTooLarge.into())
        } else {
            Ok(1)
        }
    }
}

struct Entries<'a> {
    each: Sink<'a>,
    format: Option<Format>,
    count: usize,
    /// Problems met before any format was recognised: the whole file may be something else.
    held_back: Vec<EntryError>,
    stopped: bool,
    is_held: bool,
    /// It starts as HAR does, or as the answer of ngrok.
    is_a_list: bool,
}

impl Entries<'_> {
    const MAX_HELD_BACK: usize = 1_000;

    fn offer(&mut self, json: &[u8], line: Option<usize>, may_be_any: bool) {
        self.count += 1;
        let position = line.map_or(Position::Entry(self.count), Position::Line);
        let (format, entries) = match fields::parse(json).map(|shape: Shape| shape.reader()) {
            Ok(Some((format, read))) => (format, vec![read(json)]),
            Ok(None) if may_be_any || self.format.is_some() => (Format::Record, self.records(json)),
            Ok(None) => (Format::Record, Vec::new()),
            Err(cause) => return self.fail(position, cause),
        };
        if entries.is_empty() {
            return self.fail(position, anyhow!(t!("format-not-a-request")));
        }
        self.format.get_or_insert(format);
        for problem in std::mem::take(&mut self.held_back) {
            self.pass(Err(problem));
        }
        for entry in entries {
            self.pass(entry.map_err(|cause| EntryError::new(position, cause)));
        }
    }

    fn records(&self, json: &[u8]) -> Vec<Result<Entry>> {
        let found = printed::parse(json).map(|(value, _)| wrapper::find(&value));
        // In a log, the body may be on a line of its own.
        let may_go_on = self.is_held && self.format.is_none();
        let whole = found.into_iter().flatten().filter(|found| !(found.lacks_body && may_go_on));
        whole.map(|found| found.entry).collect()
    }

    fn fail(&mut self, position: Position, cause: anyhow::Error) {
        let problem = EntryError::new(position, cause);
        if self.format.is_some() {
            return self.pass(Err(problem));
        }
        self.held_back.push(problem);
        self.stopped = self.held_back.len() > Self::MAX_HELD_BACK;
    }

    fn pass(&mut self, entry: Result<Entry, EntryError>) {
        self.stopped = self.stopped || (self.each)(entry).is_break();
    }
}

/// The keys that tell the formats apart.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a request")]
struct Shape {
    hookloupe: Option<IgnoredAny>,
    started_date_time: Option<IgnoredAny>,
    uuid: Option<IgnoredAny>,
    method: Option<IgnoredAny>,
    token_id: Option<IgnoredAny>,
    body: Option<IgnoredAny>,
    headers: Option<IgnoredAny>,
    request: Option<Box<RawValue>>,
}

type Reader = fn(&[u8]) -> Result<Entry>;

impl Shape {
    fn reader(&self) -> Option<(Format, Reader)> {
        let request: BTreeMap<String, IgnoredAny> = (self.request.as_ref())
            .and_then(|request| serde_json::from_str(request.get()).ok())
            .unwrap_or_default();
        let has = |key| request.contains_key(key);
        let is_har = self.started_date_time.is_some() || has("postData") || has("httpVersion");
        let is_site = self.uuid.and(self.headers).and(self.method.or(self.token_id)).is_some();
        Some(if self.hookloupe.is_some() {
            (Format::JsonLines, jsonl::read)
        } else if is_site && self.body.is_none() {
            (Format::WebhookSite, webhook_site::read)
        } else if has("raw") || has("uri") && has("proto") {
            (Format::Ngrok, ngrok::read)
        } else if is_har && (has("url") || has("method")) {
            (Format::Har, har::read)
        } else {
            return None;
        })
    }
}

/// A list of entries, an object that holds one, or an entry by itself.
struct Walk<'a, 'b> {
    entries: &'a mut Entries<'b>,
    held: &'a Cell<usize>,
    is_root: bool,
}

impl<'de> DeserializeSeed<'de> for Walk<'_, '_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

/// A scalar under one of [`LIST_KEYS`] holds no entry.
macro_rules! pass_over {
    ($($visit:ident($($kind:ty)?)),+) => {
        $(fn $visit<E>(self $(, _: $kind)?) -> Result<(), E> { Ok(()) })+
    };
}

impl<'de> Visitor<'de> for Walk<'_, '_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("requests")
    }

    pass_over!(visit_unit(), visit_bool(bool), visit_str(&str));
    pass_over!(visit_i64(i64), visit_u64(u64), visit_f64(f64));

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while let Some(entry) = list.next_element::<Box<RawValue>>()? {
            self.held.set(0);
            self.entries.offer(entry.get().as_bytes(), None, true);
            if self.entries.stopped {
                return Err(de::Error::custom("stopped"));
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let count = self.entries.count;
        let mut members = BTreeMap::<String, Box<RawValue>>::new();
        let (mut has_list_key, mut has_data) = (false, false);
        while let Some(key) = map.next_key::<String>()? {
            if LIST_KEYS.contains(&key.as_str()) {
                has_list_key |= key != "data";
                has_data |= key == "data";
                self.entries.is_a_list |= self.is_root
                    && members.is_empty()
                    && matches!(key.as_str(), "log" | "requests");
                map.next_value_seed(Walk {
                    entries: self.entries,
                    held: self.held,
                    is_root: false,
                })?;
            } else {
                members.insert(key, map.next_value()?);
            }
        }
        if self.is_root && !has_list_key && self.entries.count == count {
            self.held.set(0);
            let json = serde_json::to_vec(&members).map_err(de::Error::custom)?;
            // `data` was passed over, and may have been the body.
            self.entries.offer(&json, None, !self.entries.is_held && !has_data);
        }
        Ok(())
    }
}
