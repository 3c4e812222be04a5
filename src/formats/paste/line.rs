//! What one line of a log, a page or a message says.

use bstr::ByteSlice;
use lazy_regex::{BytesRegex, Lazy, bytes_lazy_regex, bytes_regex_captures, regex_is_match};

use crate::formats::header_map::{from_cgi, is_known};
use crate::formats::printed::is_among;
use crate::formats::sniff;
use crate::formats::wrapper::{BODY_KEYS, HEADER_KEYS, SIGNATURE_KEYS};

/// A label or a value starts within this much of its line.
const MAX_LEAD: usize = 400;

/// One of the things that loggers put before a message, with the space after it.
static PREFIX: Lazy<BytesRegex> = bytes_lazy_regex!(
    r"(?x-u) ^ [\ \t]* (?: (?:\d+\|)? [\w.-]+ \ * \| | > | \d{4}[-/]\d\d[-/]\d\d (?:T[\d:.,+Z-]+)?
        | \d\d:\d\d:\d\d [\d.,+:Z-]* | [A-Z][a-z]{2} \ +\d+ \ [\d:]{8} \ \S+ | [0-9a-f-]{36}
        | [\w./-]* \[ [\w\ .:/+\#@,-]{1,80} \] :? | (?:\w+\.)? (?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR) :?
        | \w+ (?:\.[\w$]+)+ \ + [-:] | \d+ \ --- | \w+\.go:\d+: ) (?: [\ \t] | \r?$ )"
);
static COLOUR: Lazy<BytesRegex> = bytes_lazy_regex!(r"(?-u)\x1b\[[\d;]*m");
static LABEL: Lazy<BytesRegex> = bytes_lazy_regex!(
    r#"(?x) ( [\p{L}] [\w.-]* (?: \ [\p{L}]+ ){0,2}? ) [*`"'\]]{0,4} (?i: \ header [*`]{0,3} )?
        \ * (?: => | -> | [:：=] ) (?: \*\*\ | \*\*$ )?"#
);
static REQUEST: Lazy<BytesRegex> =
    bytes_lazy_regex!(r#"(?-u)(?:^|[\s"])(GET|POST|PUT|PATCH|DELETE) +"?((?:/|https?://)[^\s"]*)"#);
static OPENING: Lazy<BytesRegex> = bytes_lazy_regex!(
    r#"(?-u)\bmap\[|\b[Aa]rray\s*(\(|$)|\bstring\(\d|<Buffer|\bb['"]|[\[{]|\(b?['"\[]|<\?xml|<xml>"#
);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Label {
    Headers,
    Body,
    Response,
    Request,
    Url,
    Method,
    Header(String),
}

/// How much of the line is a logger's own.
pub fn prefix(line: &[u8]) -> usize {
    let mut length = 0;
    while let Some(found) = PREFIX.find(&line[length..]).filter(|_| length < MAX_LEAD) {
        let is_data = found.as_bytes().trim_ascii().starts_with(b"map[")
            || line[length + found.end()..].starts_with(b"=>");
        // `[Name, value]` is a header as .NET prints it.
        if is_data || pair(found.as_bytes()).is_some() {
            break;
        }
        length += found.end();
    }
    length
}

/// The text without colours, and without the prefixes if most lines have one.
pub fn without_prefixes(text: &[u8]) -> Vec<u8> {
    let text = COLOUR.replace_all(text, &b""[..]);
    let is_cr_only = !text.contains(&b'\n');
    let text = if is_cr_only { ByteSlice::replace(&*text, "\r", "\n").into() } else { text };
    let written = || text.lines().filter(|line| !line.trim_ascii().is_empty());
    let is_plain = matches!(sniff::first_request(&text), Some((sniff::Syntax::Headers, _)));
    let prefixed = written().filter(|line| prefix(line) > 0).count();
    if is_plain || prefixed < 3 || 3 * prefixed < 2 * written().count() {
        return text.into_owned();
    }
    let bare =
        |line: &[u8]| line[prefix(line.trim_end_with(|end| matches!(end, '\r' | '\n')))..].to_vec();
    text.lines_with_terminator().flat_map(bare).collect()
}

pub fn is_fence(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    (line.starts_with(b"```") || line.starts_with(b"~~~")) && !line[3..].ends_with(b"```")
}

/// The method and address of a request line, wherever a log has put it.
pub fn request(line: &[u8]) -> Option<(String, String)> {
    let found = REQUEST.captures(lead(line))?;
    let before = &line[..found.get(0)?.start()];
    let text = |at: usize| found[at].to_str_lossy().into_owned();
    before.find_byteset(b"{'").is_none().then(|| (text(1), text(2)))
}

/// A plain `Name: value`, and not a prompt, a log's level or a name in markup.
pub fn header(line: &[u8]) -> Option<(&str, &[u8])> {
    let is_other = |name: &str| {
        name.starts_with(['*', '`', '\'', '#']) || is_among(name, "info warn fail dbug debug error")
    };
    sniff::header(line).filter(|(name, _)| !is_other(name) && !sniff::is_title(line))
}

/// Where values may start.
pub fn openings(line: &[u8]) -> impl Iterator<Item = usize> {
    OPENING.find_iter(lead(line)).map(|found| found.start()).take(6)
}

/// What a line calls the lines below it: `**Payload:**`, `### Request headers`, `Stripe-Signature`.
pub fn heading(line: &[u8]) -> Option<Label> {
    let line = line.to_str().ok().filter(|line| line.len() < 200)?;
    let words = line.trim_matches(|mark: char| mark.is_whitespace() || "#*_`:：=-".contains(mark));
    let is_phrase =
        line.trim_end_matches(['*', ' ']).ends_with([':', '：']) || line.starts_with('#');
    if !regex_is_match!(r"^[\w .,'’()`-]+$", words) {
        return None;
    }
    let mut each = words.rsplit(' ').map(|word| word.trim_matches(['`', '(', ')', ',']));
    match each.clone().count() {
        1 => meaning(words),
        _ if is_phrase || words.split(' ').count() <= 2 => {
            let named = each
                .clone()
                .filter_map(meaning)
                .find(|label| matches!(label, Label::Header(_) | Label::Response));
            named.filter(|_| is_phrase || words.starts_with("Response")).or_else(|| match is_phrase
            {
                true => each.find_map(meaning),
                false => each.all(|word| meaning(word).is_some()).then(|| phrase(words)).flatten(),
            })
        }
        _ => None,
    }
}

/// The first label before any value, and where its own value starts.
pub fn labelled(line: &[u8]) -> Option<(Label, usize)> {
    let end = line.iter().take(MAX_LEAD).position(|&byte| byte == b'{');
    LABEL.captures_iter(&lead(line)[..end.unwrap_or(line.len().min(MAX_LEAD))]).find_map(|found| {
        let whole = found.get(0)?;
        // The fields of a form are not labels.
        let is_field = line[..whole.start()].contains(&b'&')
            || line[..whole.start()].contains(&b'[') && line[0] != b'[';
        Some((phrase(found[1].to_str().ok()?).filter(|_| !is_field)?, whole.end()))
    })
}

/// A header as a Markdown table, .NET or a copied page has it.
pub fn pair(line: &[u8]) -> Option<(String, Vec<u8>)> {
    let line = line.trim_ascii();
    let (_, name, value) =
        bytes_regex_captures!(r"(?-u)^\| *`?([\w-]+)`? *\| *`?(.*?)`? *\|$", line)
            .or_else(|| bytes_regex_captures!(r"(?-u)^\[([\w-]+), ([^\[\]]*)\]$", line))
            .or_else(|| {
                bytes_regex_captures!(r"(?-u)^([\w-]+) +([^\s:=-]\S*(?:; \S+| \(.*)?)$", line)
            })?;
    let name = name.to_str().ok().filter(|name| {
        is_known(name)
            || line[0] != name.as_bytes()[0] && name.contains('-') && !name.starts_with('-')
    })?;
    (value != b"header" && value != b"header:").then(|| (name.into(), value.into()))
}

/// A value without the quotes or the code marks around it.
pub fn unquoted(value: &[u8]) -> &[u8] {
    match value.trim_ascii() {
        [open @ (b'`' | b'"' | b'\''), inner @ .., close]
        | [open @ (b'"' | b'\''), inner @ .., close, b',']
            if open == close =>
        {
            inner.trim_with(|mark| mark == '`')
        }
        value => value,
    }
}

/// `Response body` is the response's, and `Raw request body` is a body.
fn phrase(words: &str) -> Option<Label> {
    let mut labels = words.rsplit(' ').map(meaning);
    let last = labels.next()?;
    match labels.next().flatten() {
        Some(Label::Response) => Some(Label::Response),
        Some(named @ Label::Header(_)) if last.is_none() || words.ends_with("header") => {
            Some(named)
        }
        _ if regex_is_match!(r"(?i)^(тело|заголовки) запроса$", words) => {
            meaning(words.split(' ').next()?)
        }
        // What the app computed is not what it was sent.
        _ if regex_is_match!(r"(?i)expected|computed|calculated|generated", words) => None,
        _ => last,
    }
}

fn meaning(word: &str) -> Option<Label> {
    let lower = word.to_lowercase();
    let last = lower.rsplit('.').next()?;
    Some(if let Some(name) = from_cgi(word) {
        Label::Header(name)
    } else if is_among(last, "response ответ 响应") {
        Label::Response
    } else if last.contains("header") && is_among(last, HEADER_KEYS)
        || is_among(last, "заголовки 请求头")
    {
        Label::Headers
    } else if is_among(last, BODY_KEYS) && last != "post" || is_among(last, "тело 请求体 报文")
    {
        Label::Body
    } else if is_known(word) {
        Label::Header(word.into())
    } else if is_among(last, SIGNATURE_KEYS) || is_among(last, "подпись 签名") {
        Label::Header("Signature".into())
    } else {
        match last {
            "timestamp" => Label::Header("Timestamp".into()),
            "request" => Label::Request,
            "url" | "uri" => Label::Url,
            "method" => Label::Method,
            _ => return None,
        }
    })
}

pub fn lead(line: &[u8]) -> &[u8] {
    &line[..line.len().min(MAX_LEAD)]
}
