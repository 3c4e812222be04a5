//! The same request under another URL, as a proxy or a tunnel makes it look.

use itertools::{Itertools, iproduct};

use super::{COMMON, How, RARE, REMOTE, Varied};
use crate::diagnosis::Code;
use crate::model::Request;
use crate::signing::public_url;

/// Where a handler behind a proxy usually listens.
const PORTS: [&str; 12] = [
    "", ":443", ":80", ":3000", ":8080", ":8000", ":5000", ":8443", ":4000", ":3001", ":9000",
    ":8787",
];

/// Where proxies keep the host that the sender called.
const HOST_HEADERS: [&str; 6] = [
    "host",
    "x-forwarded-host",
    "x-original-host",
    "x-forwarded-server",
    "x-host",
    "disguised-host",
];
const USUAL_LOCAL_URLS: usize = 4;

/// Cut by hand, since a URL parser would normalise the very bytes that are signed.
pub fn variations(url: &str, request: &Request) -> Vec<Varied<String>> {
    let Some((scheme, rest)) = url.split_once("://") else { return Vec::new() };
    let (authority, target) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    let (path, query) = target.split_at(target.find('?').unwrap_or(target.len()));
    let (host, port) = split_port(authority);

    let header = |name| {
        let value = request.header_text(name)?;
        Some(value.split(',').next()?.trim().to_owned())
    };
    let named = HOST_HEADERS.map(header);
    let named = named.iter().flatten().map(|authority| split_port(authority)).collect_vec();
    let other_www = host.strip_prefix("www.").map_or_else(|| format!("www.{host}"), str::to_owned);
    let forwarded_port = header("x-forwarded-port").map(|port| format!(":{port}"));
    let slashed = path.strip_suffix('/').map_or_else(|| format!("{path}/"), str::to_owned);
    let own_query = request.query().map(|query| format!("?{query}")).unwrap_or_default();
    let decoded = percent_encoding::percent_decode_str(query).decode_utf8_lossy();
    let sorted =
        query.strip_prefix('?').map(|all| format!("?{}", all.split('&').sorted().join("&")));
    let plus = query.replace("%20", "+");
    let twenty = query.replace('+', "%20");

    let schemes = choices(scheme, ["https", "http"]);
    let hosts = named.iter().map(|(host, _)| *host);
    let hosts = choices(host, hosts.chain([&other_www, "localhost", "127.0.0.1"]));
    let ports = named.iter().map(|(_, port)| *port).chain(forwarded_port.as_deref());
    let ports = choices(port, ports.chain(PORTS));
    let mounted =
        header("x-forwarded-prefix").map(|start| [start.trim_end_matches('/'), path].concat());
    let paths = choices(path, [&slashed, request.path()].into_iter().chain(mounted.as_deref()));
    let queries = ["", &own_query, &decoded, &plus, &twenty];
    let queries = choices(query, queries.into_iter().chain(sorted.as_deref()));

    let whole = iproduct!(schemes, hosts, ports, paths, queries).map(|(a, b, c, d, e)| {
        let changes = [a, b, c, d, e].iter().filter(|(is_changed, _)| *is_changed).count();
        (format!("{}://{}{}{}{}", a.1, b.1, c.1, d.1, e.1), (changes as u8).clamp(COMMON, REMOTE))
    });
    let partial = [target, path, rest].map(|part| (part.to_owned(), RARE));
    // What the request itself says, however much of the URL that changes.
    let told = public_url(request, None).map(|told| (told, COMMON));
    // What an app sees behind a tunnel is one mistake, though three parts change.
    let local =
        iproduct!(["localhost", "127.0.0.1"], &PORTS[3..]).enumerate().map(|(at, (host, port))| {
            (
                format!("http://{host}{port}{target}"),
                if at < USUAL_LOCAL_URLS { COMMON } else { RARE },
            )
        });
    // A proxy that rewrites the host ends TLS and changes the port as well.
    let outer = named.iter().map(|(host, port)| (format!("https://{host}{port}{target}"), COMMON));
    let all = told
        .into_iter()
        .chain(outer)
        .chain(local)
        .chain(whole)
        .chain(partial)
        .filter(|(other, _)| other != url);
    all.map(|(other, rarity)| {
        let drops_query = query.len() > 1 && !other.contains('?');
        Varied::new(other.clone(), Code::UrlMismatch, How::With("how-url", other), rarity)
            .lossy_if(drops_query)
    })
    .collect()
}

/// The port keeps its colon.
fn split_port(authority: &str) -> (&str, &str) {
    let colon = authority.rfind(':').filter(|&at| !authority[at..].contains(']'));
    authority.split_at(colon.unwrap_or(authority.len()))
}

/// Each distinct choice, and whether it is a change.
fn choices<'a>(
    original: &'a str,
    others: impl IntoIterator<Item = &'a str>,
) -> Vec<(bool, &'a str)> {
    [original]
        .into_iter()
        .chain(others)
        .unique()
        .map(|choice| (choice != original, choice))
        .collect()
}
