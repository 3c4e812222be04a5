//! HTTP Message Signatures (RFC 9421), with `Content-Digest` (RFC 9530).

use std::ops::Range;

use anyhow::{Result, anyhow};
use itertools::Itertools;
use lazy_regex::bytes_regex;
use sfv::{BareItem, Dictionary, FieldType, InnerList, Item, Key, ListEntry, Parser};

use super::{Opened, Times, inside, key_id, quoted, signing_key};
use crate::model::{Request, Secret};
use crate::provider::{Encoding, Fields, Place, Scheme, TimeFormat};
use crate::signing::hash::{Hash, Keying};
use crate::signing::sign::Stamp;
use crate::signing::{Context, SignatureError, Signer, digest};
use crate::t;

const INPUT: &str = "Signature-Input";
const SIGNATURE: &str = "Signature";
const DIGEST: &str = "content-digest";
const DIGESTS: [(&str, Hash); 2] = [("sha-256", Hash::Sha256), ("sha-512", Hash::Sha512)];
const NEW_INPUT: &str = r#"sig1=("@method" "@target-uri" "content-type" "content-digest")"#;
/// Each signature costs a public-key operation, and perhaps a pass over the body.
const MAX_SIGNATURES: usize = 8;
const MAX_COMPONENTS: usize = 64;

/// One member of `Signature-Input`.
struct Input {
    label: Key,
    list: InnerList,
}

/// Where the base64 of each signature lies in the header's text.
pub fn signature_spans(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    bytes_regex!(r"=:([^:,]*):").captures_iter(text).filter_map(|one| Some(one.get(1)?.range()))
}

/// The lines of a header, joined. `None` if there is none.
fn field(request: &Request, name: &str) -> Option<Vec<u8>> {
    let lines = request.headers().filter(|header| header.name.eq_ignore_ascii_case(name));
    let lines = lines.map(|header| header.value.trim_ascii()).collect_vec();
    (!lines.is_empty()).then(|| lines.join(&b", "[..]))
}

fn dictionary(request: &Request, name: &str) -> Result<Dictionary, SignatureError> {
    let place = || Place::Header(name.to_owned());
    let text = field(request, name).ok_or_else(|| SignatureError::Absent(place()))?;
    Parser::new(&text).parse().map_err(|_| SignatureError::NotStructured(place()))
}

/// Those that cover the most come first.
fn inputs(all: Dictionary) -> Vec<Input> {
    let lists = all.into_iter().filter_map(|(label, entry)| match entry {
        ListEntry::InnerList(list) => Some(Input { label, list }),
        ListEntry::Item(_) => None,
    });
    let by_cover = |input: &Input| std::cmp::Reverse((input.lists(DIGEST), input.list.items.len()));
    lists.sorted_by_key(by_cover).take(MAX_SIGNATURES).collect()
}

fn bytes_at<'a>(all: &'a Dictionary, label: &str) -> Option<&'a [u8]> {
    match all.iter().find(|(key, _)| key.as_str() == label)?.1 {
        ListEntry::Item(item) => item.bare_item.as_byte_sequence(),
        ListEntry::InnerList(_) => None,
    }
}

fn name_of(item: &Item) -> &str {
    item.bare_item.as_string().map_or("", |name| name.as_str())
}

impl Input {
    fn lists(&self, name: &str) -> bool {
        self.list.items.iter().any(|item| name_of(item) == name)
    }

    fn parameter(&self, name: &str) -> Option<String> {
        let (_, value) = self.list.params.iter().find(|(key, _)| key.as_str() == name)?;
        let text = value.as_string().map(|text| text.as_str().to_owned());
        Some(text.unwrap_or_else(|| Item::new(value.clone()).serialize()))
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let is_time = matches!(name, "created" | "expires");
        let value = match value.parse::<i64>().ok().filter(|_| is_time) {
            Some(seconds) => BareItem::Integer(seconds.try_into()?),
            None => sfv::String::try_from(value.to_owned())?.into(),
        };
        self.list.params.insert(Key::try_from(name.to_owned())?, value);
        Ok(())
    }

    fn written(&self) -> String {
        vec![ListEntry::InnerList(self.list.clone())].serialize().unwrap_or_default()
    }

    /// The signature base (2.5).
    fn base(&self, request: &Request, url: Option<&str>) -> Result<Vec<u8>, SignatureError> {
        let items = &self.list.items;
        if items.len() > MAX_COMPONENTS || !items.iter().map(FieldType::serialize).all_unique() {
            return Err(SignatureError::NotStructured(Place::Header(INPUT.to_owned())));
        }
        let mut base = Vec::new();
        for item in items {
            let value = component(item, request, url)?;
            base.extend([item.serialize().as_bytes(), b": ", &value, b"\n"].concat());
        }
        base.extend(format!("\"@signature-params\": {}", self.written()).as_bytes());
        Ok(base)
    }

    fn open(&self, request: &Request, url: Option<&str>) -> Result<Opened, SignatureError> {
        let signatures = dictionary(request, SIGNATURE)?;
        Ok(Opened {
            algorithm: self.parameter("alg"),
            key_id: self.parameter("keyid"),
            text: self.base(request, url)?,
            signature: bytes_at(&signatures, self.label.as_str()).unwrap_or_default().to_vec(),
            contents: quoted(&format!("{}={}", self.label.as_str(), self.written())),
            covers_body: self.lists(DIGEST),
        })
    }

    fn is_signed_by(
        &self,
        scheme: &Scheme,
        secret: &Secret,
        request: &Request,
        url: Option<&str>,
    ) -> Result<bool, SignatureError> {
        self.open(request, url)?.is_signed_by(scheme, secret)
    }
}

fn component(item: &Item, request: &Request, url: Option<&str>) -> Result<Vec<u8>, SignatureError> {
    let (name, unknown) = (name_of(item), || SignatureError::Component(quoted(&item.serialize())));
    if !item.params.is_empty() {
        return Err(unknown());
    }
    if !name.starts_with('@') {
        return field(request, name)
            .ok_or_else(|| SignatureError::Absent(Place::Header(quoted(name))));
    }
    if name == "@method" {
        return Ok(request.method().into());
    }
    let url = url.ok_or(SignatureError::NoUrl)?;
    let (protocol, rest) = url.split_once("://").ok_or(SignatureError::NoUrl)?;
    let (authority, target) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    let (path, query) = target.split_at(target.find('?').unwrap_or(target.len()));
    let (protocol, path) =
        (protocol.to_ascii_lowercase(), if path.is_empty() { "/" } else { path });
    let usual_port = if protocol == "https" { ":443" } else { ":80" };
    Ok(match name {
        "@target-uri" => url.to_owned(),
        "@authority" => {
            authority.strip_suffix(usual_port).unwrap_or(authority).to_ascii_lowercase()
        }
        "@scheme" => protocol,
        "@path" => path.to_owned(),
        "@query" => if query.is_empty() { "?" } else { query }.to_owned(),
        "@request-target" => [path, query].concat(),
        _ => return Err(unknown()),
    }
    .into_bytes())
}

/// The first that `secret` verifies, or else the first.
fn chosen(
    scheme: &Scheme,
    secret: Option<&Secret>,
    request: &Request,
    url: Option<&str>,
) -> Result<Input, SignatureError> {
    let all = inputs(dictionary(request, INPUT)?);
    let secret = secret.filter(|_| all.len() > 1);
    let input = all.into_iter().find_or_first(|input| {
        secret.is_some_and(|secret| input.is_signed_by(scheme, secret, request, url) == Ok(true))
    });
    input.ok_or_else(|| SignatureError::NotStructured(Place::Header(INPUT.to_owned())))
}

pub fn verify(
    scheme: &Scheme,
    secret: &Secret,
    fields: &Fields,
    context: &Context,
) -> Result<bool, SignatureError> {
    let request = fields.request;
    let input = chosen(scheme, Some(secret), request, context.url)?;
    if !input.is_signed_by(scheme, secret, request, context.url)? {
        return Ok(false);
    }
    if input.lists(DIGEST) {
        let claimed = dictionary(request, DIGEST)?;
        let mut checks = DIGESTS.iter().filter_map(|(name, hash)| {
            Some(bytes_at(&claimed, name)? == body_digest(*hash, request))
        });
        if checks.all_equal_value().ok() != Some(true) {
            return Err(SignatureError::BodyDigest);
        }
    }
    Ok(true)
}

fn body_digest(hash: Hash, request: &Request) -> Vec<u8> {
    hash.compute(Keying::Unkeyed, &[], &[request.body()]).unwrap_or_default()
}

pub fn open(
    scheme: &Scheme,
    secret: Option<&Secret>,
    fields: &Fields,
    context: &Context,
) -> Option<Opened> {
    chosen(scheme, secret, fields.request, context.url).ok()?.open(fields.request, context.url).ok()
}

pub fn times<'a>(
    scheme: &Scheme,
    secret: Option<&Secret>,
    fields: &Fields<'a>,
    context: &Context,
) -> Option<Times<'a>> {
    let input = chosen(scheme, secret, fields.request, context.url).ok()?;
    let start = inside(&fields.get(scheme.time_place()?)?, &input.parameter("created")?);
    Some(Times { start, end: input.parameter("expires").map(String::into_bytes) })
}

/// Renews the signature that covers the most. Any other is dropped, as it is some other signer's.
pub fn sign(
    scheme: &Scheme,
    secret: &Secret,
    request: &mut Request,
    signer: &Signer,
    stamp: Stamp,
) -> Result<()> {
    let old = chosen(scheme, None, request, None).ok();
    let is_new = old.is_none();
    let new = || inputs(Parser::new(NEW_INPUT).parse().ok()?).pop();
    let mut input = old.or_else(new).ok_or(SignatureError::NoTimestamp)?;
    renew_digest(request, input.lists(DIGEST))?;
    if input.lists("content-length") {
        request.set_header("Content-Length", request.body().len().to_string())?;
    }
    input
        .list
        .items
        .retain(|item| name_of(item).starts_with('@') || request.header(name_of(item)).is_some());
    match stamp(TimeFormat::Seconds) {
        Some(now) => {
            let seconds = |name| input.parameter(name)?.parse::<i64>().ok();
            let stated = scheme.timestamp.as_ref().and_then(|rule| rule.lifetime);
            let stated =
                stated.filter(|_| is_new).and_then(|time| i64::try_from(time.as_secs()).ok());
            let had = seconds("expires").zip(seconds("created")).map(|(end, start)| end - start);
            input.set("created", &now)?;
            if let Some((start, lifetime)) = now.parse::<i64>().ok().zip(had.or(stated)) {
                input.set("expires", &start.saturating_add(lifetime).to_string())?;
            }
            if let Some(nonce) = input.parameter("nonce") {
                input.set("nonce", &crate::signing::new_event_id(Some(&nonce)))?;
            }
        }
        None if is_new => return Err(anyhow!(t!("sign-no-time"))),
        None => {}
    }
    let named = input.parameter("alg");
    let (name, key) = signing_key(scheme, secret, named.as_deref())?;
    if let Some(id) = key_id(scheme, &key, signer) {
        input.set("keyid", &id)?;
    }
    if is_new || named.is_some() {
        input.set("alg", name)?;
    }
    let signature = key.sign(scheme, &[input.base(request, signer.url)?.into()])?;
    let label = input.label.as_str();
    request.set_header(INPUT, format!("{label}={}", input.written()))?;
    Ok(request.set_header(SIGNATURE, format!("{label}=:{signature}:"))?)
}

/// With the hashes that it had, or else SHA-256.
fn renew_digest(request: &mut Request, is_needed: bool) -> Result<()> {
    if !is_needed && request.header(DIGEST).is_none() {
        return Ok(());
    }
    let old = dictionary(request, DIGEST).unwrap_or_default();
    let had = DIGESTS.into_iter().filter(|(name, _)| bytes_at(&old, name).is_some());
    let mut members = had.pad_using(1, |_| DIGESTS[0]).map(|(name, hash)| {
        format!("{name}=:{}:", digest::encode(Encoding::Base64, &body_digest(hash, request)))
    });
    let value = members.join(", ");
    Ok(request.set_header("Content-Digest", value)?)
}
