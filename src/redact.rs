//! The one way that secrets are kept out of exports, reports, attempts, drafts, the log and errors.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::fmt::Write;
use std::sync::OnceLock;

use bytes::Bytes;
use itertools::Itertools;
use lazy_regex::{bytes_regex, regex_is_match, regex_replace_all};
use regex::bytes::{Regex, RegexBuilder};

use crate::body::edit::edit_unpacked;
use crate::body::view::Content;
use crate::body::{form, json};
use crate::model::{Keys, Reply, Request, Secret};
use crate::provider::{Fields, Place, Provider, Scheme, looks_like_json};

pub const MASK: &str = "[secret]";
/// Shorter text turns up in a payload by chance, so it is masked only as a header's or query's value.
const SHORTEST_ANYWHERE: usize = 8;

/// How many documents deep, each held in a field of the last, credentials are looked for.
const SEARCHED_LAYERS: usize = 4;

/// Removes known secrets by value, however they are escaped.
#[derive(Default)]
pub struct Redactor {
    secrets: Vec<Secret>,
    /// Compiled at the first use, as most commands write nothing that needs it.
    pattern: OnceLock<Option<Regex>>,
}

/// Whether a header, query parameter or scheme parameter is a credential, going by its name.
pub fn names_a_credential(name: &str) -> bool {
    regex_is_match!(
        r"(^|[-_.])(authorization|auth|cookie|jwt|assertion|(access|auth|api)?token|secret|passw(or)?d|(api(v\d)?|access|app|auth|client|functions|master|private|secret|subscription)[-_]?key)$"i,
        name
    )
}

/// Whether a header would let its reader act as the sender. One that the provider signs, or that
/// holds its signature or its id, is part of the event.
pub fn is_credential_header(provider: Option<&Provider>, name: &str) -> bool {
    let Some(provider) = provider else { return names_a_credential(name) };
    if provider.credential_headers().any(|token| token.eq_ignore_ascii_case(name)) {
        return true;
    }
    let is_signed = |scheme: &Scheme| {
        scheme.signature.iter().any(|place| place.is_header(name))
            || scheme.covers(&Place::Header(name.to_owned()))
    };
    let names_event = || provider.event.id.iter().any(|place| place.is_header(name));
    names_a_credential(name) && !provider.schemes().any(is_signed) && !names_event()
}

/// Whether the request had any.
pub fn strip_credentials(provider: Option<&Provider>, request: &mut Request) -> bool {
    let count = request.headers().len();
    request.retain_headers(|_, header| !is_credential_header(provider, header.name));
    request.headers().len() < count
}

/// The secrets among these keys. A parameter such as a webhook's id is none.
pub fn secrets_of(keys: &Keys) -> impl Iterator<Item = Secret> {
    let params = keys.params.iter().filter(|(name, _)| names_a_credential(name));
    keys.secrets.iter().chain(params.map(|(_, value)| value)).cloned()
}

/// The values in a URL's query that are credentials, such as `?token=`.
pub fn secrets_in_url(url: &str) -> impl Iterator<Item = Secret> {
    let query = url.split_once('?').map_or("", |(_, query)| query);
    let pairs = form_urlencoded::parse(query.as_bytes());
    let is_credential = |name: &str| names_a_credential(name) || matches!(name, "key" | "code");
    pairs
        .filter(move |(name, _)| is_credential(name))
        .filter_map(|(_, value)| Secret::typed(&value))
}

/// A target's header values, less plain words such as `production`, which payloads hold too.
pub fn secrets_in_headers(headers: &[(String, Secret)]) -> impl Iterator<Item = Secret> {
    let is_plain = |value: &str| regex_is_match!(r"^([\p{L} ./_-]{0,23}|[\d.-]{0,10})$", value);
    let secret = headers
        .iter()
        .filter(move |(name, value)| names_a_credential(name) || !is_plain(value.expose()));
    secret.map(|(_, value)| value.clone())
}

/// The body's fields that are named or shaped like credentials, but for those that the provider
/// reads. A short value is none: `token` may well be `USDT`.
pub fn credentials_in_body(
    provider: Option<&Provider>,
    request: &Request,
) -> Vec<(String, Secret)> {
    let is_credential = |(name, value): &(String, String)| {
        let in_words = || regex_replace_all!(r"([a-z\d])([A-Z])", name, "${1}_${2}");
        (regex_is_match!(r"^((?i:bearer|basic) )?\S{16,}$", value)
            && (names_a_credential(name) || names_a_credential(&in_words())))
            || regex_is_match!(r"^(whsec|[sr]k_(live|test))_\S{8,}$", value)
    };
    // Each place costs a pass over the body, and most bodies hold no credential.
    let read = LazyCell::new(|| {
        let fields = Fields::new(request);
        let places = provider.into_iter().flat_map(|provider| {
            let (signed, event) =
                (provider.schemes().flat_map(|one| one.signed.places()), &provider.event);
            signed.chain(event.id.iter()).chain(event.object.iter()).chain(event.order.iter())
        });
        places.filter_map(|place| Some(fields.get(place)?.text().into_owned())).collect_vec()
    });
    let found = named_values(&Content::unpacked(request.body()), SEARCHED_LAYERS)
        .into_iter()
        .filter(is_credential);
    let found = found.filter(|(_, value)| !read.contains(value));
    found.map(|(name, value)| (name, Secret::new(&value))).collect()
}

/// The texts of a JSON body or a form that may be credentials, each with the name before it.
fn named_values(body: &[u8], layers: usize) -> Vec<(String, String)> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let of_field = |name: &[u8], value: &[u8]| {
        if layers > 0 && looks_like_json(value) {
            named_values(value, layers - 1)
        } else {
            vec![(text(name), text(value))]
        }
    };
    if !looks_like_json(body) {
        return form::fields(body).flat_map(|field| of_field(&field.name, &field.value)).collect();
    }
    let (mut found, mut key) = (Vec::new(), &b"\"\""[..]);
    for (token, next) in json::Tokens::new(body).tuple_windows() {
        let written = &body[token.span];
        if next.kind == json::Kind::Colon {
            key = written;
            continue;
        }
        // Short texts and sentences hold no credential, and need no decoding.
        let may_hold = written.len() >= 16
            && (!written.contains(&b' ')
                || bytes_regex!(r#"^"([{\[]|(?i:bearer|basic) )"#).is_match(written));
        if may_hold && let (Some(name), Some(value)) = (json::scalar(key), json::scalar(written)) {
            found.extend(of_field(name.as_bytes(), value.as_bytes()));
        }
    }
    found
}

impl Redactor {
    pub fn new(secrets: impl IntoIterator<Item = Secret>) -> Self {
        Self { secrets: secrets.into_iter().collect(), pattern: OnceLock::new() }
    }

    /// This one, with more secrets.
    pub(crate) fn and(&self, more: impl IntoIterator<Item = Secret>) -> Self {
        Self::new(self.secrets.iter().cloned().chain(more))
    }

    pub fn bytes<'a>(&self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        match self.pattern.get_or_init(|| pattern(&self.secrets)) {
            Some(pattern) if pattern.is_match(bytes) => {
                pattern.replace_all(bytes, format!("${{before}}{MASK}${{after}}").as_bytes())
            }
            Some(_) | None => bytes.into(),
        }
    }

    pub fn text(&self, text: &str) -> String {
        String::from_utf8_lossy(&self.bytes(text.as_bytes())).into_owned()
    }

    /// A gzip body is searched unpacked.
    pub fn body(&self, body: &Bytes) -> Bytes {
        if self.secrets.is_empty() {
            return body.clone();
        }
        edit_unpacked(body, |plain| Ok(self.bytes(plain))).unwrap_or_else(|_| MASK.into())
    }

    /// Also masks the headers for which `is_credential` holds.
    pub fn request(&self, request: &Request, is_credential: impl Fn(&str) -> bool) -> Request {
        let mut masked = request.clone();
        if let Cow::Owned(head) = self.bytes(request.head()) {
            masked = Request::from_bytes(head, "");
        }
        let names = masked.headers().map(|header| header.name).filter(|name| is_credential(name));
        for name in names.map(str::to_owned).collect_vec() {
            if masked.set_header(&name, MASK).is_err() {
                masked.remove_header(&name);
            }
        }
        masked.with_body(self.body(request.body()))
    }

    /// An app's error page may repeat what it was sent.
    pub fn reply(&self, mut reply: Reply) -> Reply {
        for (_, value) in &mut reply.headers {
            if let Cow::Owned(masked) = self.bytes(value) {
                *value = masked;
            }
        }
        reply.body = self.body(&reply.body);
        reply
    }
}

/// `None` with no secrets.
fn pattern(secrets: &[Secret]) -> Option<Regex> {
    // Word by word, as the token of `Bearer …` may come back alone. A PEM's frame is no secret.
    let lines = secrets.iter().flat_map(|secret| secret.expose().lines());
    let lines = lines.map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("-----"));
    let words = lines.clone().flat_map(|line| line.split([' ', ';', '=']).chain([line]));
    // Libraries take the label off, and the rest is the key.
    let words = words.flat_map(|word| [word, word.trim_start_matches("whsec_")]);
    let long = words.filter(|word| word.len() >= SHORTEST_ANYWHERE).unique();
    let short =
        lines.filter(|line| line.len() < SHORTEST_ANYWHERE).unique().map(spellings).join("|");
    let mut choices =
        long.sorted_by_key(|word| usize::MAX - word.len()).map(spellings).collect_vec();
    if !short.is_empty() {
        choices
            .push(format!(r"(?<before>[?&][\w.-]+=|(?m:^)[\w-]+: )(?:{short})(?<after>[&\s]|$)"));
    }
    if choices.is_empty() {
        return None;
    }
    let built = RegexBuilder::new(&choices.join("|")).size_limit(usize::MAX).build();
    // The error would quote the secrets.
    built.inspect_err(|_| tracing::error!("the secrets make no pattern")).ok()
}

/// `text` as it is, or with any sign escaped as JSON, a URL or HTML would.
fn spellings(text: &str) -> String {
    let mut pattern = String::new();
    for letter in text.chars() {
        if letter.is_ascii_alphanumeric() {
            pattern.push(letter);
            continue;
        }
        let (plain, code) = (regex::escape(letter.encode_utf8(&mut [0; 4])), u32::from(letter));
        let json =
            letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!(r"\\+u{unit:04x}")).join("");
        let url = letter.to_string().bytes().map(|byte| format!("%(?:25)*{byte:02x}")).join("");
        let html =
            format!("&\\#0*{code};|&\\#x0*{code:x};|&(?:amp|quot|apos|lt|gt|sol|plus|equals);");
        let space = if letter == ' ' { r"|\+" } else { "" };
        _ = write!(pattern, r"(?:(?i-u:{html}|{json}|{url})|\\*{plain}{space})");
    }
    pattern
}

#[cfg(test)]
mod tests {
    use super::*;

    fn redactor(secrets: &[&str]) -> Redactor {
        Redactor::new(secrets.iter().copied().map(Secret::new))
    }

    #[test]
    fn a_secret_is_found_however_it_is_escaped() {
        let redactor = redactor(&["Bearer ab/cd+ef&ключ"]);
        for spelled in [
            "ab/cd+ef&ключ",
            r"ab\/cd\u002Bef\u0026\u043a\u043b\u044e\u0447",
            r"ab\\\/cd+ef&ключ",
            "ab%2Fcd%2bef%26%D0%BA%D0%BB%D1%8E%D1%87",
            "ab&#x2F;cd&#43;ef&amp;ключ",
        ] {
            assert_eq!(redactor.text(&format!("<{spelled}>")), "<[secret]>", "{spelled}");
        }
    }

    #[test]
    fn a_short_secret_spoils_no_payload() {
        let redactor = redactor(&["test"]);
        let body = r#"{"environment":"test"}"#;
        assert_eq!(redactor.text(body), body);
        assert_eq!(
            redactor.text("POST /test?t=test&u=tests HTTP/1.1\r\nX-T: test\r\n"),
            "POST /test?t=[secret]&u=tests HTTP/1.1\r\nX-T: [secret]\r\n"
        );
    }

    #[test]
    fn a_credential_is_found_wherever_a_body_holds_it() {
        let body = serde_json::json!({
            "authorization": "Bearer bearer0123456789ab",
            "clientSecret": "camel0123456789abc",
            "idempotencyKey": "plain0123456789abc",
            "keys": ["sk_live_array0123456789"],
            "metadata": r#"{"client_secret": "nested0123456789abc"}"#,
            "secret": "a sentence that is long enough",
        });
        let request = Request::from_bytes("POST / HTTP/1.1\r\n\r\n", body.to_string());
        let found = credentials_in_body(None, &request);
        let found = found.iter().map(|(name, secret)| (name.as_str(), secret.expose()));
        assert_eq!(
            found.collect_vec(),
            [
                ("authorization", "Bearer bearer0123456789ab"),
                ("clientSecret", "camel0123456789abc"),
                ("keys", "sk_live_array0123456789"),
                ("client_secret", "nested0123456789abc"),
            ]
        );
    }

    #[test]
    fn credentials_are_told_by_their_names() {
        for name in ["X-Api-Key", "x-auth-token", "Cf-Access-Client-Secret", "Cookie", "apiv3_key"]
        {
            assert!(names_a_credential(name), "{name}");
        }
        for name in ["Idempotency-Key", "Paypal-Auth-Algo", "X-Key-Id", "webhook_id", "X-Author"] {
            assert!(!names_a_credential(name), "{name}");
        }
    }
}
