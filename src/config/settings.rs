//! `settings.toml`: everything but the secrets.

use std::net::{IpAddr, Ipv4Addr};

use anyhow::{Result, bail, ensure};
use bytesize::ByteSize;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::files::parse_toml;
use crate::model::{Address, DEFAULT_ENDPOINT, Endpoint, Request, Target};
use crate::net::tls::TlsFiles;
use crate::t;
use crate::text::{self, Language};

const VERSION: u32 = 1;
/// SQLite holds a row of at most 10^9 bytes.
const HIGHEST_BODY_LIMIT: u64 = 512 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preferences {
    pub bind: IpAddr,
    pub port: u16,
    #[serde(serialize_with = "exact_size")]
    pub max_body: ByteSize,
    #[serde(serialize_with = "exact_size")]
    pub max_history: ByteSize,
    /// The window's. `None` follows the system.
    pub language: Option<Language>,
    pub tls: Option<TlsFiles>,
}

/// The type's own text is rounded.
fn exact_size<S: serde::Serializer>(size: &ByteSize, out: S) -> Result<S::Ok, S::Error> {
    match size.as_u64() {
        bytes if bytes.is_multiple_of(bytesize::MIB) => {
            out.collect_str(&format_args!("{} MiB", bytes / bytesize::MIB))
        }
        bytes => out.collect_str(&format_args!("{bytes} B")),
    }
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            bind: Ipv4Addr::LOCALHOST.into(),
            port: 8787,
            max_body: ByteSize::mib(32),
            max_history: ByteSize::gib(10),
            language: None,
            tls: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    version: u32,
    /// Files of 0.1.0 have it. The history now keeps one for each endpoint.
    last_target: Option<String>,
    pub preferences: Preferences,
    /// The default one is first.
    #[serde(rename = "endpoint", default)]
    pub endpoints: Vec<Endpoint>,
    #[serde(rename = "target", skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<Target>,
    /// Whether the file has an entry for the default endpoint, which exists either way.
    #[serde(skip)]
    pub(super) lists_default: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let endpoints = vec![Endpoint { name: DEFAULT_ENDPOINT.into(), ..Endpoint::default() }];
        Self {
            version: VERSION,
            last_target: None,
            preferences: Preferences::default(),
            endpoints,
            targets: Vec::new(),
            lists_default: false,
        }
    }
}

impl Settings {
    /// What a new file starts with.
    pub(super) fn first_line() -> String {
        format!("version = {VERSION}\n")
    }

    pub(super) fn has_endpoint(&self, name: &str) -> bool {
        self.endpoints.iter().any(|endpoint| endpoint.name == name)
    }

    pub fn check(&self) -> Result<()> {
        let max_body = self.preferences.max_body.as_u64();
        ensure!(
            (1..=HIGHEST_BODY_LIMIT).contains(&max_body),
            t!("settings-body-limit", limit = text::size(HIGHEST_BODY_LIMIT))
        );
        self.endpoints.iter().try_for_each(check_endpoint)?;
        self.targets.iter().try_for_each(check_target)?;
        if let Some(twin) =
            self.endpoints.iter().duplicates_by(|endpoint| endpoint.name.to_lowercase()).next()
        {
            bail!(t!("endpoint-name-taken", name = &twin.name));
        }
        let with_paths = self.endpoints.iter().filter(|endpoint| !endpoint.is_default());
        if let Some(twin) =
            with_paths.duplicates_by(|endpoint| endpoint.path.trim_end_matches('/')).next()
        {
            bail!(t!("endpoint-path-taken", path = &twin.path));
        }
        if let Some(twin) =
            self.targets.iter().duplicates_by(|target| target.name.to_lowercase()).next()
        {
            bail!(t!("target-name-taken", name = &twin.name));
        }
        Ok(())
    }

    pub(super) fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<u32>,
        }
        let Versioned { version } = parse_toml(text)?;
        ensure!(version <= Some(VERSION), t!("settings-newer"));
        let mut settings: Self = parse_toml(text)?;
        settings.lists_default = settings.has_endpoint(DEFAULT_ENDPOINT);
        if !settings.lists_default {
            settings.endpoints.extend(Self::default().endpoints);
        }
        settings.endpoints.sort_by_key(|endpoint| !endpoint.is_default());
        for endpoint in &mut settings.endpoints {
            endpoint.provider = endpoint.provider.as_deref().map(|id| id.trim().to_lowercase());
        }
        settings.check()?;
        Ok(settings)
    }
}

pub fn check_endpoint(endpoint: &Endpoint) -> Result<()> {
    check_name(&endpoint.name)?;
    let path = &endpoint.path;
    let is_path = path.starts_with('/')
        && !path.contains(|letter: char| letter.is_whitespace() || "?#".contains(letter));
    if endpoint.is_default() {
        ensure!(path.is_empty(), t!("endpoint-default-path", path = path));
    } else {
        ensure!(!path.is_empty(), t!("endpoint-no-path", name = &endpoint.name));
        ensure!(is_path, t!("endpoint-bad-path", path = path));
    }
    endpoint.public_url.as_deref().map(str::parse::<Address>).transpose()?;
    let status = endpoint.reply.status.unwrap_or(200);
    ensure!((200..600).contains(&status), t!("endpoint-bad-status", status = status));
    Request::new(
        "POST",
        "/",
        endpoint.reply.headers.iter().map(|(name, value)| (name, value)),
        "",
    )?;
    Ok(())
}

pub fn check_target(target: &Target) -> Result<()> {
    check_name(&target.name)?;
    target.url.parse::<Address>()?;
    for path in target.paths.values() {
        ensure!(stays_below(path), t!("route-bad-path", path = path));
    }
    Request::new(
        "POST",
        "/",
        target.headers.iter().map(|(name, value)| (name, value.expose())),
        "",
    )?;
    Ok(())
}

/// Whether no URL parser or server could take the path out of the URL that it is added to.
fn stays_below(path: &str) -> bool {
    let is_odd = |letter: char| letter.is_whitespace() || letter.is_control() || letter == '#';
    let plain = path.split('?').next().unwrap_or_default().to_lowercase();
    let plain = plain.replace("%2e", ".").replace("%2f", "/").replace("%5c", "\\");
    path.starts_with('/')
        && !path.contains(is_odd)
        && !plain.starts_with("//")
        && !plain.contains('\\')
        && !plain.split(['/', ';']).any(|part| matches!(part, "." | ".."))
}

fn check_name(name: &str) -> Result<()> {
    // A name stands where a URL can, and in filters.
    let fits = !name.is_empty()
        && name.trim() == name
        && !name.contains("://")
        && !name.contains(char::is_control);
    ensure!(fits, t!("settings-bad-name", name = name));
    Ok(())
}
