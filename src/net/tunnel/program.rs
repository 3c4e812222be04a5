//! How to start a tunnel program, and how to find its URL among what it prints.

use std::collections::BTreeMap;
use std::env;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use include_dir::{Dir, include_dir};
use lazy_regex::{Lazy, lazy_regex};
use regex::Regex;
use serde::{Deserialize, Deserializer};

use crate::model::Address;
use crate::net::child;
use crate::{files, t};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/tunnels");

/// For a command that nobody has described: an https URL with no path.
static BARE_URL: Lazy<Regex> =
    lazy_regex!(r#"(https://[\w.-]+\.[\w-]+(?::\d+)?)/?\.?(?:[\s"'|,)]|$)"#);

/// Banners link to hosts with these first labels, and no service hands them out.
const OF_THE_SERVICE: [&str; 9] =
    ["www", "api", "admin", "docs", "dashboard", "login", "console", "status", "support"];

/// One file of `assets/tunnels`, or of the user's `tunnels` folder.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Program {
    /// The file's name without `.toml`.
    #[serde(skip)]
    pub id: String,
    pub name: String,
    /// Where to get it.
    pub install: Option<String>,
    command: Vec<String>,
    /// For a receiver that serves TLS.
    tls_command: Option<Vec<String>>,
    /// The URL counts only below a line that matches.
    after: Option<Pattern>,
    /// Its first group, or else the whole match, is the URL.
    url: Option<Pattern>,
    /// The URL works only once a line matches.
    ready: Option<Pattern>,
    /// The URL of a program that prints none.
    #[serde(default, deserialize_with = "address")]
    public_url: Option<Address>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct Pattern(Regex);

impl TryFrom<String> for Pattern {
    type Error = regex::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Regex::new(&text).map(Self)
    }
}

fn address<'de, D: Deserializer<'de>>(text: D) -> Result<Option<Address>, D::Error> {
    String::deserialize(text)?.parse().map(Some).map_err(serde::de::Error::custom)
}

impl Program {
    /// The built-in programs and those in the user's files, by id. A file replaces its namesake.
    pub fn all(users: Vec<(String, String)>) -> BTreeMap<String, Result<Self>> {
        let built_in = BUILT_IN
            .files()
            .map(|file| (file.path().display().to_string(), files::decode(file.contents()).text));
        let parsed = built_in.chain(users).map(|(file, text)| {
            let id =
                Path::new(&file).file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            let explain = |cause| anyhow!(t!("tunnel-bad-file", file = &file, cause = cause));
            let program = Self::parse(&id, &text).map_err(|cause| explain(cause.to_string()));
            (id, program)
        });
        parsed.collect()
    }

    fn parse(id: &str, text: &str) -> Result<Self> {
        let program: Self = files::parse_toml(text)?;
        let is_empty = program.tls_command.iter().chain([&program.command]).any(Vec::is_empty);
        ensure!(!is_empty, t!("tunnel-no-command"));
        Ok(Self { id: id.to_owned(), ..program })
    }

    /// A command line as typed. No shell runs it.
    pub(crate) fn own(line: &str, public_url: Option<Address>) -> Result<Self> {
        // On Windows a backslash is part of a path, not an escape.
        let line = if cfg!(windows) { line.replace('\\', r"\\") } else { line.to_owned() };
        let command = shlex::split(&line).with_context(|| t!("tunnel-open-quote"))?;
        let name = command.first().with_context(|| t!("tunnel-no-command"))?.clone();
        let tls_command = Some(command.clone());
        Ok(Self { id: name.clone(), name, command, tls_command, public_url, ..Self::default() })
    }

    /// The name of the executable.
    pub(crate) fn executable(&self) -> &str {
        self.command.first().map_or("", String::as_str)
    }

    /// Where it is installed, or how to get it. Unlike Windows itself, this finds `.cmd` files.
    pub fn find(&self) -> Result<PathBuf> {
        let name = self.executable();
        let found =
            which::which_in(name, child::search_path(), env::current_dir().unwrap_or_default());
        found.ok().with_context(|| match &self.install {
            Some(url) => t!("tunnel-not-installed", name = name, url = url),
            None => t!("tunnel-not-found", name = name),
        })
    }

    /// The words of the command that exposes the receiver at `local`.
    pub(crate) fn words(&self, mut local: SocketAddr, tls: bool) -> Result<Vec<String>> {
        let words = if tls { self.tls_command.as_ref() } else { Some(&self.command) };
        let words = words.with_context(|| t!("tunnel-no-tls", name = &self.name))?;
        if local.ip().is_unspecified() {
            local.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let url = format!("{}://{local}", if tls { "https" } else { "http" });
        let local = local.to_string();
        let (host, port) = local.rsplit_once(':').unwrap_or_default();
        let fill = |word: &String| {
            word.replace("{url}", &url).replace("{host}", host).replace("{port}", port)
        };
        Ok(words.iter().map(fill).collect())
    }
}

/// Follows the output of one run.
pub(super) struct Finder<'a> {
    program: &'a Program,
    may_look: bool,
    is_ready: bool,
    url: Option<Address>,
}

impl<'a> Finder<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self {
            program,
            may_look: program.after.is_none(),
            is_ready: program.ready.is_none(),
            url: program.public_url.clone(),
        }
    }

    pub fn read(&mut self, line: &str) {
        let matches =
            |pattern: &Option<Pattern>| pattern.iter().any(|pattern| pattern.0.is_match(line));
        self.may_look |= matches(&self.program.after);
        self.is_ready |= matches(&self.program.ready);
        // A described program may hand out a new URL later; of any other, later links are chatter.
        let is_settled = self.program.url.is_none() && self.url.is_some();
        if self.may_look && !is_settled && self.program.public_url.is_none() {
            self.url = self.url_in(line).or(self.url.take());
        }
    }

    fn url_in(&self, line: &str) -> Option<Address> {
        let pattern = self.program.url.as_ref().map_or(&*BARE_URL, |pattern| &pattern.0);
        let found = pattern.captures_iter(line).filter_map(|found| found.get(1).or(found.get(0)));
        let is_decoy = |url: &Address| {
            let labels: Vec<_> = url.host().split('.').collect();
            self.program.url.is_none()
                && (labels.len() < 3 || OF_THE_SERVICE.contains(&labels[0]) || url.is_loopback())
        };
        let mut urls = found.filter_map(|url| url.as_str().trim_end_matches('/').parse().ok());
        urls.find(|url| !is_decoy(url))
    }

    /// The URL, once it works.
    pub fn url(&self) -> Option<&Address> {
        if self.is_ready { self.url.as_ref() } else { None }
    }

    /// Nothing that the program prints will say that it works; only that it stays up.
    pub fn is_blind(&self) -> bool {
        self.program.public_url.is_some() && self.program.ready.is_none()
    }
}
