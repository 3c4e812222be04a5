//! The URL that a sender used, and the spellings of it that providers sign.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use url::{Host, Position, Url};

use crate::body::form;
use crate::model::{Address, Request};

/// The configured URL; else what a tunnel or proxy says in its headers; else `Host`.
pub fn public_url(request: &Request, configured: Option<&Address>) -> Option<String> {
    let target = request.target();
    if let Some(address) = configured {
        return Some(address.url_for(target));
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

/// Providers deliver to such names over HTTPS.
fn is_public_name(authority: &str) -> bool {
    let name = authority.split(':').next().unwrap_or_default();
    let is_local = [".localhost", ".local", ".internal"].iter().any(|end| name.ends_with(end));
    name.contains('.') && !is_local && matches!(Host::parse(name), Ok(Host::Domain(_)))
}

/// The scheme with the host, the port with its colon, and the rest.
fn around_port(url: &str) -> (&str, &str, &str) {
    let start = url.find("://").map_or(0, |at| at + 3);
    let end = url[start..].find(['/', '?']).map_or(url.len(), |at| start + at);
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

/// With the query decoded and encoded again, as by JavaScript's `encodeURIComponent`.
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
    let pairs = form::fields(query.as_bytes()).map(|field| {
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
    fn spellings() {
        assert_eq!(without_port("https://[::1]:8443/a:1"), "https://[::1]/a:1");
        assert_eq!(with_port("http://[::1]?a=b:1"), "http://[::1]:80?a=b:1");
        assert_eq!(requeried("http://a/?b=it%27s+a:c"), "http://a/?b=it's%20a%3Ac");
        assert_eq!(with_punctuation("http://a/?b=%3A%20%40%253A"), "http://a/?b=:%20@%253A");
    }
}
