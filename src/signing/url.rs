//! The URL that a sender used, and the spellings of it that providers sign.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::Result;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use url::{Host, Position, Url};

use crate::body::form;
use crate::model::{Address, Request};

/// The configured URL; else what a tunnel or proxy says in its headers; else `Host`.
pub fn public_url(request: &Request, configured: Option<&Address>) -> Option<String> {
    let target = request.target();
    if let Some(address) = configured {
        let url = address.url_for(target);
        // Some senders add to the query that was registered.
        let (start, registered) = url.split_once('?').unwrap_or_default();
        let extends =
            |query: &&str| query.strip_prefix(registered).is_some_and(|r| r.starts_with('&'));
        return Some(match request.query().filter(extends) {
            Some(query) if !registered.is_empty() => format!("{start}?{query}"),
            _ => url,
        });
    }
    if !target.starts_with('/') {
        return target.contains("://").then(|| target.to_owned());
    }
    // Each proxy on the way adds to these lists, so the first entry is the sender's.
    let first = |name| {
        let value = str::from_utf8(request.header(name)?).ok()?;
        Some(value.split(',').next()?.trim()).filter(|value| !value.is_empty())
    };
    let forwarded = |wanted: &str| {
        let mut pairs = first("forwarded")?.split(';').filter_map(|pair| pair.split_once('='));
        let (_, value) = pairs.find(|(name, _)| name.trim().eq_ignore_ascii_case(wanted))?;
        Some(value.trim().trim_matches('"'))
    };
    let host = forwarded("host").or_else(|| first("x-forwarded-host")).or_else(|| first("host"))?;
    let scheme = forwarded("proto").or_else(|| first("x-forwarded-proto"));
    let scheme = scheme.unwrap_or_else(|| if is_public_name(host) { "https" } else { "http" });
    Some(format!("{}://{host}{target}", scheme.to_ascii_lowercase()))
}

/// A URL as it was typed, since senders sign the text that was registered with them.
/// Nothing is sent to it, so it may hold a login.
pub fn registered_url(text: &str) -> Result<String> {
    let text = text.trim();
    let (login, _) = authority(text);
    [&text[..login.start], &text[login.end..]].concat().parse::<Address>()?;
    Ok(text.to_owned())
}

/// Where the login with its `@` lies, and where the host with its port.
fn authority(url: &str) -> (Range<usize>, Range<usize>) {
    let start = url.find("://").map_or(0, |at| at + 3);
    let end = url[start..].find(['/', '?']).map_or(url.len(), |at| start + at);
    let host = url[start..end].rfind('@').map_or(start, |at| start + at + 1);
    (start..host, host..end)
}

/// Providers deliver to such names over HTTPS.
fn is_public_name(authority: &str) -> bool {
    let name = authority.split(':').next().unwrap_or_default();
    let is_local = [".localhost", ".local", ".internal"].iter().any(|end| name.ends_with(end));
    name.contains('.') && !is_local && matches!(Host::parse(name), Ok(Host::Domain(_)))
}

/// The scheme with the host, the port with its colon, and the rest.
fn around_port(url: &str) -> (&str, &str, &str) {
    let (_, Range { start, end }) = authority(url);
    let colon = url[start..end].rfind(':').map(|at| start + at);
    let colon = colon.filter(|&at| !url[at..end].contains(']')).unwrap_or(end);
    (&url[..colon], &url[colon..end], &url[end..])
}

pub(super) fn without_port(url: &str) -> String {
    let (host, _, rest) = around_port(url);
    [host, rest].concat()
}

pub(super) fn with_port(url: &str) -> String {
    match around_port(url) {
        (host, "", rest) if host.starts_with("https") => [host, ":443", rest].concat(),
        (host, "", rest) => [host, ":80", rest].concat(),
        _ => url.to_owned(),
    }
}

/// As a browser or Node's `URL` writes it.
pub(super) fn normalized(url: &str) -> String {
    Url::parse(url).map_or_else(|_| url.to_owned(), |url| url[..Position::AfterQuery].to_owned())
}

/// With the query decoded and encoded again, as by Node's `querystring`, which also brings
/// repeats of a name together.
pub(super) fn requeried(url: &str) -> String {
    const COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'_')
        .remove(b'.')
        .remove(b'!')
        .remove(b'~')
        .remove(b'*')
        .remove(b'\'')
        .remove(b'(')
        .remove(b')');
    let Some((start, query)) = url.split_once('?') else { return url.to_owned() };
    let mut fields = Vec::from_iter(form::fields(query.as_bytes()).enumerate());
    let firsts: HashMap<_, _> =
        fields.iter().rev().map(|(at, field)| (field.name.clone(), *at)).collect();
    fields.sort_by_key(|(_, field)| firsts[&field.name]);
    let pairs = fields.into_iter().map(|(_, field)| field).map(|field| {
        let [name, value] = [&field.name, &field.value].map(|text| percent_encode(text, COMPONENT));
        format!("{name}={value}")
    });
    format!("{start}?{}", Vec::from_iter(pairs).join("&"))
}

/// With the escapes of these twelve characters undone, and no others.
pub(super) fn with_punctuation(url: &str) -> String {
    ":/?@!$'()*,;".chars().fold(url.to_owned(), |url, letter| {
        url.replace(&format!("%{:02X}", u32::from(letter)), &letter.to_string())
    })
}

/// A URL or a request's target, with one query parameter changed or added.
pub(super) fn with_parameter(url: &str, name: &str, value: &[u8]) -> String {
    let (start, query) = url.split_once('?').unwrap_or((url, ""));
    format!("{start}?{}", String::from_utf8_lossy(&form::set(query.as_bytes(), name, value)))
}

/// The path of a whole URL.
pub(super) fn path_of(url: &str) -> &str {
    crate::model::origin_form(url.split(['?', '#']).next().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url_with(headers: &[(&str, &str)]) -> Option<String> {
        public_url(&Request::new("POST", "/in?a=1", headers.iter().copied(), "").unwrap(), None)
    }

    #[test]
    fn forwarded_headers_win_over_the_host() {
        let local = ("Host", "127.0.0.1:8787");
        assert_eq!(url_with(&[]), None);
        assert_eq!(url_with(&[local]).unwrap(), "http://127.0.0.1:8787/in?a=1");
        assert_eq!(url_with(&[("Host", "a.example")]).unwrap(), "https://a.example/in?a=1");
        let proxied = [local, ("X-Forwarded-Host", "a.example, b"), ("X-Forwarded-Proto", "http")];
        assert_eq!(url_with(&proxied).unwrap(), "http://a.example/in?a=1");
        let standard = ("Forwarded", r#"for=1.2.3.4; Proto=https;host="a:8443", host=b"#);
        assert_eq!(url_with(&[local, standard]).unwrap(), "https://a:8443/in?a=1");
    }

    #[test]
    fn what_a_sender_adds_to_the_registered_query_is_kept() {
        let url = |target| {
            let request = Request::new("POST", target, [("Host", "h")], "").unwrap();
            public_url(&request, "https://a.example/in?x=1".parse().ok().as_ref()).unwrap()
        };
        assert_eq!(url("/?x=1&bodySHA256=ab"), "https://a.example/in?x=1&bodySHA256=ab");
        assert_eq!(url("/?x=12"), "https://a.example/in?x=1");
    }

    #[test]
    fn spellings() {
        assert_eq!(without_port("https://[::1]:8443/a:1"), "https://[::1]/a:1");
        assert_eq!(with_port("http://[::1]?a=b:1"), "http://[::1]:80?a=b:1");
        assert_eq!(requeried("http://a/?b=it%27s+a:c"), "http://a/?b=it's%20a%3Ac");
        assert_eq!(requeried("http://a/?a=1&b=2&a=3"), "http://a/?a=1&a=3&b=2");
        assert_eq!(with_port("https://u:p@a/b"), "https://u:p@a:443/b");
        assert_eq!(registered_url(" https://u:p@a/b@c\n").unwrap(), "https://u:p@a/b@c");
        assert!(!registered_url("ftp://u:hunter2@a").unwrap_err().to_string().contains("hunter2"));
        assert_eq!(with_punctuation("http://a/?b=%3A%20%40%253A"), "http://a/?b=:%20@%253A");
    }
}
