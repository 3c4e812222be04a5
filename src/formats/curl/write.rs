//! The arguments with which cURL sends a request's exact headers and body, and their bash command.

use base64::prelude::*;

use crate::formats::Entry;
use crate::formats::entry::split_url;
use crate::model::Request;

/// cURL writes these itself, for the connection that it makes.
const OF_THE_CONNECTION: [&str; 5] =
    ["host", "content-length", "transfer-encoding", "connection", "expect"];

/// Linux refuses an argument of 128 KiB.
const MAX_ARGUMENT_BYTES: usize = 100_000;

/// Before a longer body, some versions of cURL add `Expect: 100-continue`.
const EXPECT_ABOVE_BYTES: usize = 1_024;

const CONTINUATION: &str = " \\\n  ";

/// An option of cURL, and its value.
pub(super) type Argument = (&'static str, Option<Vec<u8>>);

/// Whether cURL is given a body, if only an empty one.
pub(super) fn has_body(request: &Request) -> bool {
    !request.body().is_empty()
        || request.header("content-length").is_some() && request.method() != "HEAD"
}

/// All but the body. The method and the URL come first.
pub(super) fn arguments(entry: &Entry) -> Vec<Argument> {
    let request = &entry.request;
    let url = entry.full_url();
    let method = match request.method() {
        "HEAD" if !has_body(request) => ("--head", None),
        method => ("-X", Some(method.into())),
    };
    let mut arguments = vec![method, ("--url", Some(url.as_bytes().into()))];
    let target = split_url(&url).1;
    if url.contains(['[', ']', '{', '}']) {
        arguments.push(("--globoff", None));
    }
    if target.contains("/.") || target.contains('#') || !target.is_ascii() {
        arguments.push(("--request-target", Some(target.as_bytes().into())));
    }
    for header in request.headers() {
        if !OF_THE_CONNECTION.iter().any(|name| header.name.eq_ignore_ascii_case(name)) {
            let separator: &[u8] = if header.value.is_empty() { b";" } else { b": " };
            let line = [header.name.as_bytes(), separator, header.value].concat();
            arguments.push(("-H", Some(line)));
        }
    }
    let typed = has_body(request).then_some("Content-Type");
    let added = ["User-Agent", "Accept"].into_iter().chain(typed);
    let waits = (request.body().len() > EXPECT_ABOVE_BYTES).then_some("Expect");
    let unwanted = added.filter(|name| request.header(name).is_none()).chain(waits);
    arguments.extend(unwanted.map(|name| ("-H", Some(format!("{name}:").into()))));
    arguments
}

pub fn command(entry: &Entry) -> String {
    let mut text = "curl".to_owned();
    for (at, (option, value)) in arguments(entry).into_iter().enumerate() {
        text += if at < 2 { " " } else { CONTINUATION };
        text += &match value {
            Some(url) if option == "--url" => quote(&url),
            Some(value) => format!("{option} {}", quote(&value)),
            None => option.to_owned(),
        };
    }

    let (mut parts, body) = (vec![text], entry.request.body());
    let mut feed = String::new();
    let is_text = |text: &str| !text.contains(|c: char| c.is_control() && !c.is_ascii_whitespace());
    if body.len() > MAX_ARGUMENT_BYTES || !str::from_utf8(body).is_ok_and(is_text) {
        // No argument holds a NUL or a long body; printf is built into the shell and has no limit.
        feed = format!("printf %s {} | base64 -d | ", BASE64_STANDARD.encode(body));
        parts.push("--data-binary @-".into());
    } else if has_body(&entry.request) {
        parts.push(format!("--data-raw {}", quote(body)));
    }
    format!("{feed}{}\n", parts.join(CONTINUATION))
}

/// Printable text, so that the command survives a clipboard and cannot steer a terminal.
/// shlex refuses bytes that are not text, and cuts JSON into a mix of quotes that nobody can edit.
fn quote(word: &[u8]) -> String {
    match str::from_utf8(word).ok().filter(|text| !text.contains(char::is_control)) {
        Some(text) if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_uppercase()) => {
            text.into()
        }
        Some(text) => format!("'{}'", text.replace('\'', r"'\''")),
        None => format!("$'{}'", word.escape_ascii()),
    }
}
