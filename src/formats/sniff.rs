//! Finds where the first request starts, below any title, comment or shell prompt.

use bstr::ByteSlice;
use lazy_regex::{BytesRegex, Lazy, bytes_lazy_regex};
use serde::de::IgnoredAny;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Json,
    Curl,
    RequestLine,
    Headers,
}

static JSON: Lazy<BytesRegex> = bytes_lazy_regex!(r#"^\s*(\[\s*)?(\{\s*["}]|\[\s*\])"#);
static COMMAND: Lazy<BytesRegex> = bytes_lazy_regex!(
    r#"(?x) ^\s* (?: (?: [^\s'"\#{<][^'"]{0,200}? )? [$%>❯➜] \s* | \S+@\S+\#\s* )??
        ( (?i: (?:/\S*/)? curl (?:\.exe)? ) \s+ (?: [-'"^$\\`] | \S+[:./]\S | localhost )
        | \$hook(?:Body|Options)\ =\ \[IO
        | (?: printf | echo | cat ) \s (?-u:.)* \| \s* (?: curl\s | \\?\s*$ ) )"#
);
/// Prompts and times, whose colon would make them pass for a header.
static TITLE: Lazy<BytesRegex> = bytes_lazy_regex!(r"^(\S+:\S+( \S+)?[$#%]\s|[A-Z]:\\.*>|\d)");
static SENDS_DATA: Lazy<BytesRegex> = bytes_lazy_regex!(r"\s(-d|-H|--data|--json|--header)|<<");
static REQUEST_LINE: Lazy<BytesRegex> = bytes_lazy_regex!(
    r"(?x-u) ^[\ \t]* (?: [\w!$%\&'*+.^`|~-] [\w!\#$%\&'*+.^`|~-]* \ + \S+ \ + (?i:HTTP)/[0-9.]+
        | (?i: GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS ) \ + (?: / | https?:// | \{\{ ) \S* ) \s*$"
);

/// The syntax, and the offset of the line on which it starts.
pub fn first_request(text: &[u8]) -> Option<(Syntax, usize)> {
    let mut block_start = None;
    for (at, line) in lines(text, 0) {
        if line.trim_ascii().is_empty() {
            block_start = None;
            continue;
        }
        let below = text[at + line.len()..].trim_ascii_start();
        if JSON.is_match(&text[at..]) {
            return Some((Syntax::Json, at));
        } else if is_request_line(line) {
            return Some((Syntax::RequestLine, at));
        } else if command_start(line).is_some() {
            // A command that fetches an export, copied with its output, is a title.
            if SENDS_DATA.is_match(line) || !JSON.is_match(below) {
                return Some((Syntax::Curl, at));
            }
        } else if let Some((name, _)) = header(line)
            && !is_title(line)
        {
            let start = *block_start.get_or_insert(at);
            let next = below.lines().next().unwrap_or_default();
            if is_surely_a_header(name) && !is_request_line(next) && command_start(next).is_none() {
                return Some((Syntax::Headers, start));
            }
            continue;
        }
        block_start = None;
    }
    None
}

/// Where the text ends, before the fence that closes a Markdown code block.
pub fn content_end(text: &[u8]) -> usize {
    let start = first_request(text).map_or(0, |(_, start)| start);
    let fenced = text[..start].lines().any(|line| line.starts_with(b"```"));
    let fence = fenced.then(|| text[start..].rfind("\n```")).flatten();
    fence.map_or(text.len(), |at| start + at + 1)
}

/// The length of the JSON object or list that `text` starts with.
pub fn leading_json(text: &[u8]) -> Option<usize> {
    let mut values = serde_json::Deserializer::from_slice(text).into_iter::<IgnoredAny>();
    matches!(text, [b'{' | b'[', ..]).then(|| values.next())??.ok()?;
    Some(values.byte_offset())
}

/// Each line from `start` on, with its offset and its line break.
pub fn lines(text: &[u8], start: usize) -> impl Iterator<Item = (usize, &[u8])> {
    text[start..].lines_with_terminator().scan(start, |at, line| {
        *at += line.len();
        Some((*at - line.len(), line))
    })
}

/// Where on this line, after any prompt, a pipeline that ends in cURL starts.
pub fn command_start(line: &[u8]) -> Option<usize> {
    COMMAND.captures(line)?.get(1).map(|found| found.start())
}

pub fn is_title(line: &[u8]) -> bool {
    TITLE.is_match(line)
}

pub fn is_request_line(line: &[u8]) -> bool {
    REQUEST_LINE.is_match(line)
}

/// The name and value of a header line, a pseudo-header, a `Request URL:` line, or a row copied
/// from a web page's table, where a tab parts them.
pub fn header(line: &[u8]) -> Option<(&str, &[u8])> {
    let line = line.trim_ascii();
    let colon = 1 + line.get(1..)?.find_byteset(b":\t")?;
    let name = line[..colon].trim_ascii_end().to_str().ok()?;
    let value = &line[colon + 1..];
    let is_name = http::HeaderName::try_from(name.trim_start_matches(':')).is_ok();
    (is_name && !value.starts_with(b"//") || is_summary(name)).then(|| (name, value.trim_ascii()))
}

/// Whether this is one of the lines that GitHub and browsers show above the headers.
pub fn is_summary(name: &str) -> bool {
    ["Request URL", "Request method", "Status Code", "Remote Address", "Referrer Policy"]
        .iter()
        .any(|label| label.eq_ignore_ascii_case(name))
}

/// Tells `Content-Type: …` from a title such as `Note: …`.
pub fn is_surely_a_header(name: &str) -> bool {
    name.contains(['-', '_', ':'])
        || is_summary(name)
        || ["host", "accept", "authorization", "signature", "sign"]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name))
}
