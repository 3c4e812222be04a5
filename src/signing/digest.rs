//! Digests of a signed text, and how they are written.

use base64::Engine;
use base64::engine::general_purpose::{
    STANDARD, STANDARD_PAD_INDIFFERENT, URL_SAFE_NO_PAD, URL_SAFE_PAD_INDIFFERENT,
};
use hmac::{EagerHash, Hmac, KeyInit, Mac};
use md5::Md5;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha384, Sha512};

use crate::provider::{Algorithm, Encoding};

/// The digest of `parts` run together. `None` for the algorithms of key pairs, which have none.
pub fn compute(algorithm: Algorithm, key: &[u8], parts: &[impl AsRef<[u8]>]) -> Option<Vec<u8>> {
    match algorithm {
        Algorithm::HmacSha256 => keyed::<Sha256>(key, parts),
        Algorithm::HmacSha1 => keyed::<Sha1>(key, parts),
        Algorithm::HmacSha384 => keyed::<Sha384>(key, parts),
        Algorithm::HmacSha512 => keyed::<Sha512>(key, parts),
        Algorithm::HmacMd5 => keyed::<Md5>(key, parts),
        Algorithm::Md5 => Some(plain::<Md5>(parts)),
        Algorithm::Sha1 => Some(plain::<Sha1>(parts)),
        Algorithm::Sha256 => Some(plain::<Sha256>(parts)),
        Algorithm::Sha512 => Some(plain::<Sha512>(parts)),
        Algorithm::Token => Some(key.to_vec()),
        Algorithm::Ed25519
        | Algorithm::Ed25519Sha256
        | Algorithm::EcdsaP256
        | Algorithm::RsaSha256
        | Algorithm::RsaSha1 => None,
    }
}

pub fn encode(encoding: Encoding, digest: &[u8]) -> String {
    match encoding {
        Encoding::Hex => hex::encode(digest),
        Encoding::UpperHex => hex::encode_upper(digest),
        Encoding::Base64 => STANDARD.encode(digest),
        Encoding::Base64Url => URL_SAFE_NO_PAD.encode(digest),
        Encoding::Text => String::from_utf8_lossy(digest).into_owned(),
    }
}

/// Takes hex in either case, and base64 with or without padding.
pub fn decode(encoding: Encoding, text: &[u8]) -> Option<Vec<u8>> {
    match encoding {
        Encoding::Hex | Encoding::UpperHex => hex::decode(text).ok(),
        Encoding::Base64 => STANDARD_PAD_INDIFFERENT.decode(text).ok(),
        Encoding::Base64Url => URL_SAFE_PAD_INDIFFERENT.decode(text).ok(),
        Encoding::Text => Some(text.to_vec()),
    }
}

pub(super) fn sha256(bytes: &[u8]) -> Vec<u8> {
    plain::<Sha256>(&[bytes])
}

pub(super) fn hmac_sha256(key: &[u8], bytes: &[u8]) -> Vec<u8> {
    // HMAC takes a key of any length.
    keyed::<Sha256>(key, &[bytes]).unwrap_or_default()
}

fn keyed<D: EagerHash>(key: &[u8], parts: &[impl AsRef<[u8]>]) -> Option<Vec<u8>> {
    let mut mac = Hmac::<D>::new_from_slice(key).ok()?;
    parts.iter().for_each(|part| mac.update(part.as_ref()));
    Some(mac.finalize().into_bytes().to_vec())
}

fn plain<D: Digest>(parts: &[impl AsRef<[u8]>]) -> Vec<u8> {
    parts.iter().fold(D::new(), |hash, part| hash.chain_update(part)).finalize().to_vec()
}
