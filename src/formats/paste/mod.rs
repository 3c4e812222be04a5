//! Text as people paste it from logs, pages and messages: headers and a body, among other lines.

mod body;
mod draft;
mod line;

use anyhow::{Result, bail, ensure};
use bstr::ByteSlice;
use lazy_regex::{bytes_regex_find, bytes_regex_is_match};

use super::entry::LineCounter;
use super::header_map::{HeaderMap, from_cgi, is_known};
use super::printed::{self, yaml};
use super::sniff::{self, lines};
use super::{Entry, EntryError, Format, Position, Sink, wrapper};
use crate::t;
use draft::Draft;
use line::Label;

/// `None` if nothing in the text is a part of a request.
pub fn read(text: &[u8], each: Sink) -> Result<Option<Format>> {
    if let Some(found) = cassette(text) {
        let mut entries = found.into_iter().zip(1..).map(|(found, number)| {
            found.entry.map_err(|cause| EntryError::new(Position::Entry(number), cause))
        });
        _ = entries.try_for_each(each);
        return Ok(Some(Format::Record));
    }
    let text = line::without_prefixes(text);
    // A script's braces would be read as a value, and the command inside them never looked at.
    let is_script = !matches!(sniff::first_request(&text), Some((sniff::Syntax::Headers, _)))
        && bytes_regex_is_match!(
            r"(?im-u)^[ \t]*(\$\w+ *= *)?Invoke-(WebRequest|RestMethod) +-",
            &text
        );
    ensure!(!is_script, t!("paste-powershell"));
    let mut reader = Reader::new(&text, each);
    reader.run()?;
    Ok(reader.format)
}

/// Whether the JSON at `start` is one part of a request, and not a file of them.
pub fn is_a_part(text: &[u8], start: usize) -> bool {
    let names_a_part = |line: &[u8]| {
        let label = line::heading(line).or(line::labelled(line).map(|(label, _)| label));
        matches!(label, Some(Label::Headers | Label::Body | Label::Header(_)))
            || line::pair(line).is_some()
    };
    let first = &text[start..text.len().min(start + (64 << 10))];
    let holds_headers =
        |text| printed::parse(text).is_ok_and(|(value, _)| HeaderMap::recognise(&value).is_some());
    text[..start].lines().any(|line| {
        names_a_part(line) || line::openings(line).next().is_some() && !line.contains(&b'$')
    }) || holds_headers(first)
}

/// Whether what follows a request's head is a print or a page's markup, and not its body.
pub fn is_markup(below: &[u8]) -> bool {
    let below = below.trim_ascii();
    let first = below.lines().next().unwrap_or_default();
    line::is_fence(first) && below.lines().filter(|line| line::is_fence(line)).nth(1).is_some()
        || matches!(line::heading(first), Some(Label::Body | Label::Headers))
        || bytes_regex_is_match!(r#"(?i-u)^(b['"]|<Buffer |(headers|body|payload): )"#, first)
        || printed::parse(below).is_ok_and(|(value, _)| HeaderMap::recognise(&value).is_some())
}

fn cassette(text: &[u8]) -> Option<Vec<wrapper::Found>> {
    let is_yaml = bytes_regex_is_match!(r"(?m-u)^[ -]*headers:\r?\n +\S", text);
    let found = wrapper::find(&yaml::parse(text.to_str().ok().filter(|_| is_yaml)?)?);
    (!found.is_empty() && found.iter().all(|found| !found.lacks_body)).then_some(found)
}

struct Reader<'a, 'b> {
    text: &'a [u8],
    each: Sink<'b>,
    draft: Draft,
    /// What the last label said comes next.
    expected: Option<Label>,
    /// Where the open code block ends.
    fence_end: Option<usize>,
    /// Where the text ends, and the last code block, without their white space.
    content_ends: [usize; 2],
    /// The last line was a header, or a request line.
    in_block: bool,
    in_response: bool,
    /// Where the first line is that may have held data and was not read.
    passed_over: Option<usize>,
    /// How many bytes may yet be looked at in vain. It keeps the time linear.
    patience: usize,
    counter: LineCounter,
    format: Option<Format>,
    stopped: bool,
}

impl<'a, 'b> Reader<'a, 'b> {
    fn new(text: &'a [u8], each: Sink<'b>) -> Self {
        Self {
            text,
            each,
            draft: Draft::default(),
            expected: None,
            fence_end: None,
            content_ends: [text.trim_ascii_end().len(), 0],
            in_block: false,
            in_response: false,
            passed_over: None,
            patience: 16 * text.len() + (1 << 20),
            counter: LineCounter::default(),
            format: None,
            stopped: false,
        }
    }

    fn run(&mut self) -> Result<()> {
        let mut at = 0;
        while let Some((_, line)) = lines(self.text, at).next().filter(|_| !self.stopped) {
            let below = at + line.len();
            at = self.line(at, line)?.max(at + 1).min(self.text.len());
            ensure!(self.patience > 0, t!("paste-tangled"));
            // The rest of a line is looked at again after each value, and the headers for each line.
            self.spend(below.saturating_sub(at) / 16);
            if !self.in_block || self.draft.is_whole() {
                self.spend(self.draft.head.headers.len() / 4);
            }
        }
        self.flush(self.text.len());
        Ok(())
    }

    fn spend(&mut self, bytes: usize) {
        self.patience = self.patience.saturating_sub(bytes);
    }

    /// Reads what starts on this line, and gives where to go on.
    fn line(&mut self, at: usize, whole: &'a [u8]) -> Result<usize> {
        let below = at + whole.len();
        let in_block = std::mem::take(&mut self.in_block);
        if line::is_fence(whole) {
            let closing = || lines(self.text, below).find(|(_, line)| line::is_fence(line));
            self.fence_end = match self.fence_end {
                Some(_) => None,
                None => Some(closing().map_or(self.text.len(), |(at, _)| at)),
            };
            if let Some(end) = self.fence_end {
                self.content_ends[1] = self.text[..end].trim_ascii_end().len();
            }
            return Ok(below);
        }
        let bare = whole.trim_ascii_end();
        let prefix = line::prefix(bare);
        let line = bare[prefix..].trim_ascii_start();
        let line = line.strip_prefix(b"- ").or(line.strip_prefix(b"* ")).unwrap_or(line);
        let start = at + bare.len() - line.len();
        if line.is_empty() {
            return Ok(below);
        }
        let next = lines(self.text, below).next().map_or(&[][..], |(_, line)| line.trim_ascii());
        let header = line::header(line);
        let awaits_body = self.draft.has_headers() && self.draft.bodies.is_empty();
        if awaits_body
            && !in_block
            && prefix == 0
            && let Some(end) = self.framed_body(at)
        {
            return Ok(end);
        }
        refuse_unread_forms(line)?;

        if let Some(Label::Header(name)) =
            self.expected.take_if(|label| matches!(label, Label::Header(_)))
        {
            let is_another = header
                .is_some_and(|(name, _)| sniff::is_surely_a_header(name) && !line.contains(&b'='));
            self.add_header(at, &name, if is_another { b"" } else { line::unquoted(line) });
            if !is_another {
                return Ok(below);
            }
        }
        let is_sure = |(name, _): (&str, _)| sniff::is_surely_a_header(name);
        if let Some((name, value)) =
            header.filter(|(name, _)| sniff::is_summary(name) || name.starts_with(':'))
        {
            self.summary(at, name, value);
            return Ok(below);
        } else if let Some(label) = line::heading(line).or_else(|| lone_name(line, next, in_block))
        {
            // In a block of headers, `Name:` is one with no value.
            if let (Label::Header(_), Some((name, _)), true) =
                (&label, header, in_block && (next.is_empty() || sniff::header(next).is_some()))
            {
                self.add_header(at, name, b"");
            } else {
                self.in_response =
                    label == Label::Response || self.in_response && label != Label::Request;
                self.expected = Some(label);
            }
            return Ok(below);
        } else if let Some((method, address)) =
            line::request(line).filter(|_| !header.is_some_and(is_sure))
        {
            self.begin(at);
            (self.draft.head.method, self.draft.head.address) = (Some(method), Some(address));
            self.in_block = true;
            if !line.contains(&b'{') {
                return Ok(below);
            }
        }
        self.in_response |=
            bytes_regex_is_match!(r"(?-u)^(<<? )?(HTTP/[\d.]+ \d{3}|<< \d{3})", line);
        if self.in_response {
            return Ok(below);
        }

        let is_form = super::content::is_form(line);
        let labelled = line::labelled(line).filter(|(label, end)| {
            !is_form
                || self.expected != Some(Label::Body) && is_before_its_part(label, &line[*end..])
        });
        let names_a_part = matches!(labelled, Some((Label::Body | Label::Headers, _)));
        let starts_with_label =
            |name: &str| labelled.as_ref().is_some_and(|(_, end)| *end <= name.len() + 2);
        if let Some((name, value)) = header.filter(|(name, _)| {
            !(names_a_part && (starts_with_label(name) || !sniff::is_surely_a_header(name)))
        }) {
            let is_sure =
                if self.draft.bodies.is_empty() { is_sure((name, value)) } else { is_known(name) };
            let leads = self.draft.bodies.is_empty()
                && sniff::header(next).is_some_and(|(name, _)| sniff::is_surely_a_header(name));
            let is_value =
                matches!(value, [b'{' | b'[']) || !name.contains('-') && value.starts_with(b"{");
            if (is_sure || in_block || leads) && !is_value {
                let value = if value.starts_with(b"`") || value.starts_with(b"'") {
                    line::unquoted(value)
                } else {
                    value
                };
                self.add_header(at, &from_cgi(name).unwrap_or(name.into()), value);
                return Ok(below);
            }
        }
        if let Some((name, value)) = line::pair(line) {
            self.add_header(at, &name, &value);
            return Ok(below);
        }
        let mut from = start;
        if let Some((label, end)) = labelled {
            let value = line::unquoted(&line[end..]);
            let text = value.to_str_lossy().into_owned();
            match label {
                Label::Header(name) if !value.is_empty() => self.add_header(at, &name, value),
                Label::Url if text.contains('/') && !text.contains(' ') => {
                    self.draft.head.address = Some(text)
                }
                Label::Method
                    if text.bytes().all(|byte| byte.is_ascii_uppercase()) && !text.is_empty() =>
                {
                    self.draft.head.method = Some(text)
                }
                Label::Response => {}
                label => {
                    self.expected = Some(label);
                    from = start + line.len() - line[end..].trim_ascii_start().len();
                }
            }
            if from == start || value.is_empty() {
                return Ok(below);
            }
        }
        let is_own_line = from == start && prefix == 0;
        if let Some(end) = self.value(if is_own_line { at } else { from }, from, below, is_own_line)
        {
            // What was taken for a label may be the form's first field.
            if let Some(body) = self.draft.bodies.last_mut().filter(|_| is_form && from != start) {
                body.content.others.push(line.into());
            }
            return Ok(end);
        }
        if in_block
            && prefix == 0
            && sniff::header(next).is_some_and(is_sure)
            && !bytes_regex_is_match!(r"^(#|//|\|)", line)
        {
            let line: String = line.to_str_lossy().chars().take(60).collect();
            self.draft.problem.get_or_insert_with(|| t!("format-stray-line", line = line));
        } else if awaits_body && is_own_line && self.text[..at].ends_with(b"\n") {
            self.draft.prose.get_or_insert(at);
        }
        if line.find_byteset(b"={").is_some() || header.is_some() && self.draft.start.is_some() {
            self.passed_over.get_or_insert(at);
        }
        Ok(below)
    }

    /// A pseudo-header, or one of the lines that GitHub and browsers show above the headers.
    fn summary(&mut self, at: usize, name: &str, value: &[u8]) {
        let text = Some(value.to_str_lossy().into_owned()).filter(|text| !text.is_empty());
        match name.to_ascii_lowercase().as_str() {
            "request url" => {
                self.begin(at);
                self.draft.head.address = text;
            }
            ":path" => self.draft.head.address = self.draft.head.address.take().or(text),
            "request method" | ":method" => self.draft.head.method = text,
            ":authority" => self.add_header(at, name, value),
            _ => {}
        }
        self.in_block = true;
    }

    /// Another request starts here, unless the one in hand has yet to get its parts.
    fn begin(&mut self, at: usize) {
        self.in_response = false;
        if self.draft.is_whole() || self.draft.has_headers() && self.draft.head.address.is_some() {
            self.flush(at);
        }
    }

    fn add_header(&mut self, at: usize, name: &str, value: &[u8]) {
        if self.draft.is_whole() && !self.draft.body_leads && self.draft.has(name) {
            self.flush(at);
        }
        self.draft.start.get_or_insert(at);
        if self.draft.head.headers.len() <= super::http::MAX_HEADERS {
            self.draft.head.headers.push((name.into(), value.trim_start().into()));
        }
        (self.in_block, self.expected) = (true, None);
    }

    /// Passes on the request in hand, which ends before `end`.
    fn flush(&mut self, end: usize) {
        if let Some(start) = self.draft.prose.filter(|_| self.draft.bodies.is_empty()) {
            let closing = lines(&self.text[..end], start).find(|(_, line)| line::is_fence(line));
            self.raw_body(start, closing.map_or(end, |(at, _)| at), false);
            self.passed_over.take_if(|at| *at >= start);
        }
        let draft = std::mem::take(&mut self.draft);
        if let Some(start) = draft.start {
            let format = if draft.has_headers() { Format::Pasted } else { Format::Body };
            self.pass(start, format, draft.into_entry());
        }
    }

    fn pass(&mut self, at: usize, format: Format, mut entry: Result<Entry>) {
        self.format.get_or_insert(format);
        if let (Ok(entry), Some(at)) = (&mut entry, self.passed_over.take()) {
            let line = lines(self.text, at).next().map_or(&[][..], |(_, line)| line);
            // Only its start: the rest of a line that was not understood may be a secret.
            let name = bytes_regex_find!(r"^[^=:{]{0,40}", line.trim_ascii()).unwrap_or_default();
            entry.caveats.push(t!("paste-passed-over", start = name.to_str_lossy().into_owned()));
        }
        let position = self.counter.position(self.text, at);
        let entry = entry.map_err(|cause| EntryError::new(position, cause));
        self.stopped = self.stopped || (self.each)(entry).is_break();
    }
}

/// Tells `body=a=1&b=2` from a form whose first field is called `body`.
fn is_before_its_part(label: &Label, rest: &[u8]) -> bool {
    match label {
        Label::Headers => rest.starts_with(b"{"),
        Label::Body => bytes_regex_is_match!(r#"(?-u)^(b?['"]|[\w.%\[\]-]+=[^=&])"#, rest),
        _ => false,
    }
}

/// A header's name on a line of its own, above its value, as browsers copy their tables.
fn lone_name(line: &[u8], next: &[u8], in_block: bool) -> Option<Label> {
    let is_name = bytes_regex_is_match!(r"(?-u)^[A-Za-z][A-Za-z0-9-]{1,60}$", line);
    let is_sure = in_block || line.contains(&b'-');
    let has_value = !next.is_empty()
        && !next.starts_with(b"{")
        && !sniff::header(next).is_some_and(|(name, _)| is_known(name));
    (is_name && is_sure && has_value).then(|| Label::Header(line.to_str_lossy().into_owned()))
}

/// Forms that would lose their headers if they were read as a log.
fn refuse_unread_forms(line: &[u8]) -> Result<()> {
    let line = line::lead(line);
    if bytes_regex_is_match!(
        r"(?i-u)^[^{'\x22]*\b(Invoke-(WebRequest|RestMethod)|iwr|irm) +[-'\x22$h]|^\$\w+ *= *@[{'\x22]",
        line
    ) {
        bail!(t!("paste-powershell"));
    } else if bytes_regex_is_match!(r#"(?-u)^[^{]*\] "[A-Z]+ \S+ HTTP/[\d.]+" \d{3} .*\\x22"#, line)
    {
        bail!(t!("paste-access-log"));
    }
    Ok(())
}
