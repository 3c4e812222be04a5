//! Headers in whatever structure a runtime keeps them.

use bstr::ByteSlice;
use lazy_regex::regex_is_match;

use super::entry::Headers;
use super::printed::{self, Kind, Value};
use super::sniff;

#[derive(Clone, Debug, Default)]
pub struct HeaderMap {
    pub method: Option<String>,
    pub address: Option<String>,
    pub headers: Headers,
    /// The printer left out a header, or a part of one.
    pub cut: bool,
}

impl HeaderMap {
    /// `None` if the value is not names with text values.
    pub fn read(value: &Value) -> Option<Self> {
        if value.members().iter().any(|(key, _)| key.starts_with("HTTP_")) {
            return Some(Self::from_environment(value));
        }
        let mut headers = pairs(value)?;
        let is_name = |name: &str| http::HeaderName::try_from(name.trim_start_matches(':')).is_ok();
        headers
            .iter()
            .all(|(name, _)| name.is_empty() && value.cut || is_name(name))
            .then_some(())?;
        // Some frameworks write every hyphen so.
        if !headers.iter().any(|(name, _)| name.contains('-')) {
            headers.iter_mut().for_each(|(name, _)| *name = name.replace('_', "-"));
        }
        Some(Self { headers, cut: value.cut, ..Self::default() })
    }

    /// For a value that nothing calls headers: its names have to show it.
    pub fn recognise(value: &Value) -> Option<Self> {
        let map = Self::read(value)?;
        let names = || map.headers.iter().map(|(name, _)| name.as_str());
        let is_snake_case = value.members().iter().any(|(key, _)| key.contains('_'));
        let fitting = names().filter(|name| is_known(name) || !is_snake_case && name.contains('-'));
        let is_sure = |name: &str| is_known(name) && name.contains('-');
        let is_environment = value.members().iter().any(|(key, _)| key.starts_with("HTTP_"));
        let fits = is_environment || names().any(is_sure) && 2 * fitting.count() > names().count();
        fits.then_some(map)
    }

    /// `$_SERVER`, `request.META` or Rack's `env`. The rest is the server's, and may be secret.
    fn from_environment(value: &Value) -> Self {
        let mut map = Self::default();
        for (key, value) in value.members() {
            let Some((name, text)) = from_cgi(key).zip(value.bytes()) else { continue };
            let is_repeat = name.starts_with("Content-") && key.starts_with("HTTP_");
            if !text.is_empty() && !is_repeat {
                map.cut |= value.cut;
                map.headers.push((name, text.into()));
            }
        }
        for (name, key) in [("Content-Type", "contenttype"), ("Content-Length", "contentlength")] {
            let only = value.first(&format!("http{key}")).filter(|_| value.first(key).is_none());
            map.headers.extend(only.and_then(Value::bytes).map(|text| (name.into(), text.into())));
        }
        let text = |names| value.first(names).and_then(Value::text).map(str::to_owned);
        map.method = text("requestmethod");
        map.address = text("requesturi rawuri").or_else(|| {
            let query = text("querystring").map(|query| format!("?{query}"));
            Some(text("pathinfo")? + &query.unwrap_or_default())
        });
        map
    }

    pub fn is_signed(&self) -> bool {
        self.headers.iter().any(|(name, _)| is_signature(name))
    }
}

/// `X-Api-Key` for `HTTP_X_API_KEY`.
pub fn from_cgi(key: &str) -> Option<String> {
    let is_content = matches!(key, "CONTENT_TYPE" | "CONTENT_LENGTH");
    let words = key.strip_prefix("HTTP_").or(is_content.then_some(key))?.split('_');
    let word = |word: &str| match word.split_at_checked(1) {
        Some((first, rest)) => first.to_owned() + &rest.to_lowercase(),
        None => word.to_owned(),
    };
    Some(words.map(word).collect::<Vec<_>>().join("-"))
}

/// Names with their values, from a map, a list of any kind of pairs, or a text of either.
pub fn pairs(value: &Value) -> Option<Headers> {
    let mut pairs = Vec::new();
    let mut add = |name: &str, value: &Value| {
        let values =
            if let Kind::List(items) = &value.kind { items } else { std::slice::from_ref(value) };
        (name.len() <= 256 || values.len() < 2).then_some(())?;
        values
            .iter()
            .try_for_each(|value| value.bytes().map(|text| pairs.push((name.into(), text.into()))))
    };
    let line = |line: &[u8]| sniff::header(line).map(|(name, value)| (name.into(), value.into()));
    match &value.kind {
        Kind::Map(members) => members.iter().try_for_each(|(name, value)| add(name, value))?,
        Kind::List(items) if items.iter().all(|item| item.bytes().is_some()) => {
            if let Some(lines) = items.iter().map(|item| line(item.bytes()?)).collect() {
                return Some(lines);
            }
            items.chunks(2).try_for_each(|pair| add(pair[0].text()?, pair.get(1)?))?;
        }
        Kind::List(items) => {
            let is_off = |item: &&Value| item.get("disabled").and_then(Value::text) == Some("true");
            items.iter().filter(|item| !is_off(item)).try_for_each(|item| match item.items() {
                [name, value] => add(name.text()?, value),
                _ => {
                    add(item.first("name key")?.text()?, item.get("value").or(item.get("values"))?)
                }
            })?;
        }
        Kind::Text(_) | Kind::Word(_) => {
            let text = value.bytes()?.trim_ascii();
            return match printed::parse(text) {
                Ok((inner, _)) if inner.bytes().is_none() => self::pairs(&inner),
                _ => text.lines().map(line).collect(),
            };
        }
    }
    Some(pairs)
}

/// Whether this is the name of a header, even in the middle of other text.
pub fn is_known(name: &str) -> bool {
    regex_is_match!(
        r"(?ix-u) ^ (?: host | accept (?:-encoding|-language)? | authorization | connection | cookie
            | user-agent | content-(?:type|length|encoding) | transfer-encoding | cache-control
            | (?: x | cf | webhook ) - [\w-]+ | [\w-]+ - (?: timestamp | nonce | serial ) ) $",
        name
    ) || name.contains('-') && is_signature(name)
}

pub fn is_signature(name: &str) -> bool {
    regex_is_match!(r"(?i-u)signature|hmac|(^|-)(sig|sign|hash|token|secret)($|-)", name)
        && !regex_is_match!(r"(?i-u)dkim|^arc-", name)
}
