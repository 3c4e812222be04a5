//! The values in a paste: a whole request, its headers, or its body.

use bstr::ByteSlice;
use lazy_regex::{bytes_regex_captures, bytes_regex_find, bytes_regex_is_match};

use super::Reader;
use super::draft::Candidate;
use super::line::{self, Label};
use crate::formats::content::{self, Content};
use crate::formats::entry::{stated_length, value_of};
use crate::formats::header_map::HeaderMap;
use crate::formats::printed::{self, Kind, Value};
use crate::formats::sniff::leading_json;
use crate::formats::{Entry, Format, http, wrapper};
use crate::t;

impl<'a> Reader<'a, '_> {
    /// Reads a value that starts between `from` and `below`, and gives its end. `at` is where a
    /// body would start, with its indentation.
    pub(super) fn value(
        &mut self,
        at: usize,
        from: usize,
        below: usize,
        is_own_line: bool,
    ) -> Option<usize> {
        let limit = self.fence_end.unwrap_or(self.text.len()).max(below);
        let text = &self.text[..limit];
        let line = text[from..below].trim_ascii_end();
        let is_labelled = self.expected == Some(Label::Body);
        let awaits_body = self.draft.has_headers() && self.draft.bodies.is_empty();
        if let [b'`', inner @ .., b'`'] = line
            && (is_labelled || content::media_type(inner).is_some())
        {
            let bytes = line::unquoted(line).into();
            self.add_body(at, Content { bytes, ..Content::default() });
            return Some(below);
        } else if content::is_form(line) {
            self.raw_body(
                at,
                if is_own_line && self.is_last(below) { limit } else { below },
                false,
            );
            return Some(below);
        } else if bytes_regex_is_match!(r"(?-u)^(<\?xml|<[A-Za-z][\w:]*[> ]|--\S+$|eyJ\S+$)", line)
            && !line.starts_with(b"<Buffer")
        {
            self.spend((limit - from) / 4);
            let whole = [below, limit]
                .into_iter()
                .rev()
                .find(|&end| content::media_type(&text[from..end]).is_some());
            if let Some(end) = whole {
                return Some(self.raw_body(at, end, false));
            }
        }
        let is_quoted = matches!(line, [b'"' | b'\'', ..] | [b'`', .., b'`'])
            && (is_labelled || awaits_body || self.draft.start.is_none());
        for start in is_quoted.then_some(0).into_iter().chain(line::openings(line)) {
            let start = from + start;
            match printed::parse(&text[start..]) {
                Ok((value, length)) => {
                    let is_first = start == from && is_own_line;
                    let (before, end) = (&text[from..start], start + length);
                    if let Some(end) =
                        self.take(if is_first { at } else { start }..end, &value, before, is_first)
                    {
                        return Some(end);
                    }
                    self.spend(length);
                }
                Err(length) => {
                    self.spend(length);
                    // What is inside a broken value must not pass for a whole one.
                    let is_value = bytes_regex_is_match!(
                        r#"(?-u)^(\[\s*)?\{\s*(["']|[\w-]+:)|^b['"]|^map\[|^[Aa]rray\s*\("#,
                        &text[start..]
                    );
                    if is_value && awaits_body && text[start] != b'b' && start == from {
                        return Some(self.raw_body(at, limit, true));
                    } else if is_value {
                        self.draft.start.get_or_insert(at);
                        self.draft.problem.get_or_insert_with(|| t!("paste-broken-value"));
                        return Some(below.max(start + length));
                    }
                }
            }
        }
        // A form after a log's words, which in Chinese end in a wide colon and no space.
        if let Some((_, form)) = bytes_regex_captures!(
            r"(?-u)(?:[ \t]|[\x80-\xFF]:|\xEF\xBC\x9A)([\w.%-]+=[^\s&]*(?:&[\w.%\[\]-]+=[^&]*){2,})$",
            line
        ) {
            self.raw_body(from + line.len() - form.len(), below, false);
            return Some(below);
        }
        let kind = value_of(&self.draft.head.headers, "content-type").filter(|_| awaits_body);
        let is_plain =
            kind.is_some_and(|kind| !kind.contains_str("json") && !kind.contains_str("form-url"));
        let is_named = is_labelled && (awaits_body || self.fence_end.is_some());
        (is_named || is_plain && is_own_line && !line.ends_with(b":"))
            .then(|| self.raw_body(at, if is_own_line { limit } else { below }, false))
    }

    /// `None` if the value is no part of a request.
    fn take(
        &mut self,
        span: std::ops::Range<usize>,
        value: &Value,
        before: &[u8],
        is_first: bool,
    ) -> Option<usize> {
        let (at, end) = (span.start, span.end);
        let is_labelled = self.expected == Some(Label::Body);
        let awaits_body = self.draft.has_headers() && self.draft.bodies.is_empty();
        let is_logged = value.first("level severity levelname").is_some()
            && value.first("msg message").is_some();
        let map = match self.expected {
            Some(Label::Body) => None,
            Some(Label::Headers) => HeaderMap::read(value)
                .filter(|map| value.bytes().is_none() && !map.headers.is_empty()),
            _ => HeaderMap::recognise(value).filter(|_| {
                !(awaits_body && is_first && value.is_json() && !self.draft.is_printed)
            }),
        };
        if let Some(map) = map {
            self.add_map(at, map);
            return Some(end);
        }
        let found = if is_labelled || awaits_body && is_first && !is_logged {
            Vec::new()
        } else {
            wrapper::find(value)
        };
        if let [wrapper::Found { entry: Ok(entry), lacks_body: true, is_signed: true }] = &found[..]
            && !self.is_last(end)
        {
            self.add_map(at, head_of(entry));
            return Some(end);
        } else if found.iter().any(|found| found.is_signed || !awaits_body) {
            self.flush(at);
            // As in `fetch("https://…", {`.
            let url = bytes_regex_find!(r#"(?-u)https?://[^\s"'`]+"#, before);
            let url = url.or(value.items().first().and_then(Value::bytes));
            for found in found {
                self.pass(at, Format::Record, found.entry.and_then(|entry| entry.addressed(url)));
            }
            self.expected = None;
            return Some(end);
        } else if is_logged
            && (awaits_body || !self.is_last(end))
            && let Some((key, body)) = wrapper::body_of(value, &|_| false)
        {
            self.add_body(at, wrapper::content(value, key, body).ok()?);
            return Some(end);
        }
        // A logger's context may hold the raw body under a name.
        let named = wrapper::body_of(value, &|_| false).map(|(_, body)| body);
        if let Some(body) = named.filter(|_| awaits_body && !is_first && !is_labelled)
            && body.bytes().and_then(content::media_type).is_some()
        {
            self.add_body(at, Content::of(body));
        }
        let is_alone = is_first && value.is_json();
        let is_body = match &value.kind {
            Kind::Map(members) => is_alone || !members.is_empty() && value.written[0] != b'[',
            Kind::List(items) => {
                is_alone || items.first().is_some_and(|item| !item.members().is_empty())
            }
            Kind::Text(text) => {
                value.cut || value.written[0] == b'b' || content::media_type(text).is_some()
            }
            Kind::Word(_) => return None,
        };
        if !is_body && !is_labelled {
            return None;
        } else if value.is_json() {
            return Some(self.json_body(at, end, is_first));
        }
        let mut content = Content::of(value);
        if is_first && awaits_body {
            // It may be the body as it was sent, and only look like a print.
            content.others.push(value.written.into());
            if value.written.starts_with(b"{")
                && value.written[1..].trim_ascii_start().starts_with(b"\"")
                && !value.written.contains_str("=>")
            {
                return Some(self.raw_body(at, end, true));
            }
        }
        self.add_body(at, content);
        Some(end)
    }

    /// JSON ends by itself, so other lines may follow it.
    fn json_body(&mut self, at: usize, end: usize, is_first: bool) -> usize {
        let limit = self.fence_end.unwrap_or(self.text.len()).max(end);
        let rest = &self.text[end..limit];
        let kind = value_of(&self.draft.head.headers, "content-type");
        let is_one_value = kind.is_some_and(|kind| kind.starts_with(b"application/json"));
        let has_more = !is_one_value
            && self.draft.has_headers()
            && bytes_regex_is_match!(r#"^\r?\n\{""#, rest);
        let takes_all = is_first && (has_more || rest.trim_ascii_start().is_empty());
        self.raw_body(at, if takes_all { limit } else { end }, false)
    }

    /// A body that the stated length vouches for, with nothing after it.
    pub(super) fn framed_body(&mut self, at: usize) -> Option<usize> {
        let limit = self.fence_end.unwrap_or(self.text.len());
        let end =
            at.checked_add(stated_length(&self.draft.head.headers).filter(|&length| length > 0)?)?;
        let body = self.text.get(at..end)?;
        let is_label = line::heading(body.lines().next()?).is_some();
        (!is_label && end <= limit && self.is_last(end)).then(|| self.raw_body(at, limit, false))
    }

    fn is_last(&self, end: usize) -> bool {
        end >= self.content_ends[usize::from(self.fence_end.is_some())]
    }

    /// Takes the text from `at` for a body, and gives where that ends.
    pub(super) fn raw_body(&mut self, at: usize, limit: usize, is_broken: bool) -> usize {
        let crlf =
            self.text.lines_with_terminator().next().filter(|_| at > 0 || self.draft.has_headers());
        self.spend(crlf.map_or(0, <[u8]>::len) / 64);
        let crlf =
            crlf.map_or(self.text[at..limit].contains_str("\r\n"), |line| line.ends_with(b"\r\n"));
        let (mut content, end) =
            http::body_at(&self.text[..limit], at, &self.draft.head.headers, crlf);
        content.inexact |= is_broken;
        let bytes = &content.bytes;
        let indent = bytes.len() - bytes.trim_ascii_start().len();
        if indent > 0 && leading_json(&bytes[indent..]).is_some() {
            let margin = [b"\n", &bytes[..indent]].concat();
            content.others.push(bytes[indent..].replace(margin, "\n"));
        }
        content
            .others
            .extend((end < self.text.len()).then(|| [&content.bytes[..], b"\n"].concat()));
        self.add_body(at, content);
        end
    }

    fn add_body(&mut self, at: usize, content: Content) {
        let is_labelled = self.expected.take() == Some(Label::Body);
        let draft = &self.draft;
        // What was printed above the headers is not their body, if another is called that.
        let outranks =
            is_labelled && draft.has_headers() && draft.bodies.iter().all(|one| !one.is_labelled);
        if !draft.bodies.is_empty() && (draft.body_leads && !outranks || draft.is_full()) {
            self.flush(at);
        }
        self.draft.body_leads |= !self.draft.has_headers();
        self.draft.start.get_or_insert(at);
        self.draft.bodies.push(Candidate { content, is_labelled });
    }

    fn add_map(&mut self, at: usize, map: HeaderMap) {
        let repeats = map.headers.iter().take(8).any(|(name, _)| self.draft.has(name));
        if repeats && self.draft.is_whole() || self.draft.is_full() {
            self.flush(at);
        }
        let draft = &mut self.draft;
        // The same headers may be printed twice, in two ways.
        let known: foldhash::HashSet<_> = draft
            .head
            .headers
            .iter()
            .map(|(name, value)| (name.to_lowercase(), value.clone()))
            .collect();
        let is_new = |(name, value): &(String, Vec<u8>)| {
            !known.contains(&(name.to_lowercase(), value.clone()))
        };
        draft.head.headers.extend(map.headers.into_iter().filter(is_new));
        draft.head.method = draft.head.method.take().or(map.method);
        draft.head.address = draft.head.address.take().or(map.address);
        draft.head.cut |= map.cut;
        draft.is_printed = true;
        draft.start.get_or_insert(at);
        self.expected = None;
        self.spend(16 * known.len());
    }
}

fn head_of(entry: &Entry) -> HeaderMap {
    let request = &entry.request;
    HeaderMap {
        method: Some(request.method().into()),
        address: Some(entry.url.clone().unwrap_or_else(|| request.target().into())),
        headers: request.headers().map(|line| (line.name.into(), line.value.into())).collect(),
        cut: false,
    }
}

impl Entry {
    /// With this URL, if it has none.
    fn addressed(self, url: Option<&[u8]>) -> anyhow::Result<Self> {
        let Some(url) = url.filter(|_| self.url.is_none()) else { return Ok(self) };
        let (headers, body) = (head_of(&self).headers, self.request.body().to_vec());
        let Self { request, url, .. } =
            Self::assemble(self.request.method(), &url.to_str_lossy(), headers, body)?;
        Ok(Self { request, url, ..self })
    }
}
