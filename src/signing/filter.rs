//! The changes that a template can make to a part's bytes.

use std::borrow::Cow;
use std::io::Read;

use bstr::ByteSlice;
use md5::Digest;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode, percent_encode};

use super::text::MAX_CANONICAL_BYTES;
use super::{SignatureError, digest, url};
use crate::body::document::decode_base64;
use crate::body::json;
use crate::body::view::Content;
use crate::provider::{Encoding, Filter};

const FORM: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const DOTNET: &AsciiSet = &FORM.remove(b'!').remove(b'*').remove(b'(').remove(b')');
const RFC_3986: &AsciiSet = &FORM.remove(b'~');
const URI_COMPONENT: &AsciiSet = &DOTNET.remove(b'~').remove(b'\'');
/// A gzip body may unpack to this many times its size, or to [`MAX_CANONICAL_BYTES`].
const MAX_UNPACKED_TIMES: usize = 32;

/// `key` is that of `hmac`.
pub(super) fn apply<'a>(
    filter: Filter,
    bytes: Cow<'a, [u8]>,
    key: &[u8],
) -> Result<Cow<'a, [u8]>, SignatureError> {
    let text = || String::from_utf8_lossy(&bytes);
    let escaped = |set| percent_encode(&bytes, set).to_string();
    let new: Vec<u8> = match filter {
        Filter::Gunzip if !Content::is_packed(&bytes) => return Ok(bytes),
        Filter::Gunzip => gunzip(&bytes)?,
        Filter::Md5 => md5::Md5::digest(&bytes).to_vec(),
        Filter::Sha1 => sha1::Sha1::digest(&bytes).to_vec(),
        Filter::Sha256 => digest::sha256(&bytes),
        Filter::Hmac => digest::hmac_sha256(key, &bytes),
        Filter::Base64 => digest::encode(Encoding::Base64, &bytes).into(),
        Filter::Base64Url => digest::encode(Encoding::Base64Url, &bytes).into(),
        Filter::Unbase64 => decode_base64(&bytes).ok_or(SignatureError::KeyNotBase64)?,
        Filter::Hex => digest::encode(Encoding::Hex, &bytes).into(),
        Filter::Crc32 => crc32fast::hash(&bytes).to_string().into(),
        Filter::Quote => json::quote(&text()).into(),
        Filter::Lower => bytes.to_ascii_lowercase(),
        Filter::Number => without_last_zeros(&bytes).to_vec(),
        Filter::Urlencode => escaped(FORM).replace("%20", "+").into(),
        Filter::DotnetUrlencode => escaped(DOTNET).replace("%20", "+").into(),
        Filter::Rfc3986 => escaped(RFC_3986).into(),
        Filter::UriComponent => escaped(URI_COMPONENT).into(),
        Filter::Urldecode => percent_decode(&bytes.replace("+", " ")).collect(),
        Filter::DecodePunctuation => url::with_punctuation(&text()).into(),
        Filter::NoPort => url::without_port(&text()).into(),
        Filter::WithPort => url::with_port(&text()).into(),
        Filter::NoQuery => bytes.split_str("?").next().unwrap_or_default().to_vec(),
        Filter::Normalize => url::normalized(&text()).into(),
        Filter::Requery => url::requeried(&text()).into(),
    };
    Ok(new.into())
}

/// What does not unpack stays as it is.
fn gunzip(packed: &[u8]) -> Result<Vec<u8>, SignatureError> {
    let limit = MAX_CANONICAL_BYTES.max(packed.len().saturating_mul(MAX_UNPACKED_TIMES));
    let limit = limit.min(crate::body::view::UNPACKED_LIMIT_BYTES);
    let mut plain = Vec::new();
    match flate2::read::MultiGzDecoder::new(packed).take(limit as u64 + 1).read_to_end(&mut plain) {
        Ok(length) if length > limit => Err(SignatureError::TooLarge),
        Ok(_) => Ok(plain),
        Err(_) => Ok(packed.to_vec()),
    }
}

fn without_last_zeros(number: &[u8]) -> &[u8] {
    if !lazy_regex::bytes_regex_is_match!(r"^-?[0-9]+\.[0-9]+$", number) {
        return number;
    }
    number.trim_end_with(|digit| digit == '0').trim_end_with(|point| point == '.')
}
