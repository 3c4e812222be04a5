//! Digests of a signed text, and how they are written.

use base64::Engine;
use base64::engine::general_purpose::{
    STANDARD, STANDARD_PAD_INDIFFERENT, URL_SAFE_NO_PAD, URL_SAFE_PAD_INDIFFERENT,
};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode, utf8_percent_encode};
use sha2::{Digest, Sha256};

use super::hash::{Hash, Keying};
use crate::provider::{Algorithm, Encoding};

/// The digest of `parts` run together. `None` for the algorithms of key pairs, which have none.
pub fn compute(algorithm: Algorithm, key: &[u8], parts: &[impl AsRef<[u8]>]) -> Option<Vec<u8>> {
    if algorithm == Algorithm::Token {
        return Some(key.to_vec());
    }
    let (hash, keying) = Hash::of(algorithm)?;
    hash.compute(keying, key, parts)
}

pub fn encode(encoding: Encoding, digest: &[u8]) -> String {
    match encoding {
        Encoding::Hex => hex::encode(digest),
        Encoding::UpperHex => hex::encode_upper(digest),
        Encoding::Base64 => STANDARD.encode(digest),
        Encoding::Base64Url => URL_SAFE_NO_PAD.encode(digest),
        Encoding::PercentBase64 => {
            utf8_percent_encode(&STANDARD.encode(digest), NON_ALPHANUMERIC).to_string()
        }
        Encoding::Text => String::from_utf8_lossy(digest).into_owned(),
    }
}

/// Takes hex in either case, and base64 with or without padding.
pub fn decode(encoding: Encoding, text: &[u8]) -> Option<Vec<u8>> {
    match encoding {
        Encoding::Hex | Encoding::UpperHex => hex::decode(text).ok(),
        Encoding::Base64 => STANDARD_PAD_INDIFFERENT.decode(text).ok(),
        Encoding::Base64Url => URL_SAFE_PAD_INDIFFERENT.decode(text).ok(),
        Encoding::PercentBase64 => decode(Encoding::Base64, &Vec::from_iter(percent_decode(text))),
        Encoding::Text => Some(text.to_vec()),
    }
}

pub(super) fn sha256(bytes: &[u8]) -> Vec<u8> {
    Sha256::digest(bytes).to_vec()
}

pub(super) fn hmac_sha256(key: &[u8], bytes: &[u8]) -> Vec<u8> {
    // HMAC takes a key of any length.
    Hash::Sha256.compute(Keying::Hmac, key, &[bytes]).unwrap_or_default()
}
