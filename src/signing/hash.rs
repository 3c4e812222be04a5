//! The hash functions: those of schemes, and those that diagnosis tries in their place.

use hmac::digest::Digest;
use hmac::digest::common::BlockSizeUser;
use hmac::{KeyInit, Mac, SimpleHmac};
use strum::{Display, VariantArray};

use crate::provider::Algorithm;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, VariantArray)]
#[strum(serialize_all = "SCREAMING-KEBAB-CASE")]
pub enum Hash {
    Md5,
    Sha1,
    Sha224,
    Sha256,
    Sha384,
    Sha512,
    #[strum(to_string = "SHA3-256")]
    Sha3_256,
    #[strum(to_string = "SHA3-384")]
    Sha3_384,
    #[strum(to_string = "SHA3-512")]
    Sha3_512,
    #[strum(to_string = "Keccak-256")]
    Keccak256,
    #[strum(to_string = "RIPEMD-160")]
    Ripemd160,
}

/// How a hash is given the key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keying {
    Hmac,
    /// PHP's `hash_hmac` takes the text first, and most others the key.
    Swapped,
    Unkeyed,
    KeyBefore,
    KeyAfter,
}

impl Hash {
    /// What an algorithm is made of. `None` for tokens and key pairs.
    pub fn of(algorithm: Algorithm) -> Option<(Self, Keying)> {
        let hash = match algorithm {
            Algorithm::HmacMd5 | Algorithm::Md5 => Self::Md5,
            Algorithm::HmacSha1 | Algorithm::Sha1 => Self::Sha1,
            Algorithm::HmacSha256 | Algorithm::Sha256 => Self::Sha256,
            Algorithm::HmacSha384 | Algorithm::Sha384 => Self::Sha384,
            Algorithm::HmacSha512 | Algorithm::Sha512 => Self::Sha512,
            Algorithm::Sha3_256 => Self::Sha3_256,
            Algorithm::Keccak256 => Self::Keccak256,
            Algorithm::Ripemd160 => Self::Ripemd160,
            _ => return None,
        };
        Some((hash, if algorithm.is_plain_hash() { Keying::Unkeyed } else { Keying::Hmac }))
    }

    /// A digest's length leaves one hash of each family to try.
    pub fn giving(length: usize, is_sha3: bool) -> Option<Self> {
        let usual = Self::VARIANTS.iter().copied().take_while(|hash| *hash != Self::Keccak256);
        usual.filter(|hash| hash.length() == length).nth(is_sha3.into())
    }

    pub fn length(self) -> usize {
        match self {
            Self::Md5 => 16,
            Self::Sha1 | Self::Ripemd160 => 20,
            Self::Sha224 => 28,
            Self::Sha256 | Self::Sha3_256 | Self::Keccak256 => 32,
            Self::Sha384 | Self::Sha3_384 => 48,
            Self::Sha512 | Self::Sha3_512 => 64,
        }
    }

    /// About how many times slower than SHA-256 it is, on a processor with instructions for that.
    pub fn slowness(self) -> usize {
        match self {
            Self::Sha1 | Self::Sha224 | Self::Sha256 => 1,
            Self::Md5 | Self::Sha384 | Self::Sha512 | Self::Ripemd160 => 3,
            Self::Sha3_256 | Self::Sha3_384 | Self::Sha3_512 | Self::Keccak256 => 6,
        }
    }

    /// The digest of the pieces of `text` run together.
    pub fn compute<T: AsRef<[u8]>>(
        self,
        keying: Keying,
        key: &[u8],
        text: &[T],
    ) -> Option<Vec<u8>> {
        let compute = match self {
            Self::Md5 => compute::<md5::Md5, T>,
            Self::Sha1 => compute::<sha1::Sha1, T>,
            Self::Sha224 => compute::<sha2::Sha224, T>,
            Self::Sha256 => compute::<sha2::Sha256, T>,
            Self::Sha384 => compute::<sha2::Sha384, T>,
            Self::Sha512 => compute::<sha2::Sha512, T>,
            Self::Sha3_256 => compute::<sha3::Sha3_256, T>,
            Self::Sha3_384 => compute::<sha3::Sha3_384, T>,
            Self::Sha3_512 => compute::<sha3::Sha3_512, T>,
            Self::Keccak256 => compute::<sha3::Keccak256, T>,
            Self::Ripemd160 => compute::<ripemd::Ripemd160, T>,
        };
        compute(keying, key, text)
    }
}

fn compute<D: Digest + BlockSizeUser, T: AsRef<[u8]>>(
    keying: Keying,
    key: &[u8],
    text: &[T],
) -> Option<Vec<u8>> {
    let plain = |before: &[u8], after: &[u8]| {
        let hash = text.iter().fold(D::new_with_prefix(before), D::chain_update);
        Some(hash.chain_update(after).finalize().to_vec())
    };
    match keying {
        Keying::Hmac => hmac::<D>(key, text),
        Keying::Swapped => hmac::<D>(&bstr::concat(text), &[key]),
        Keying::Unkeyed => plain(b"", b""),
        Keying::KeyBefore => plain(key, b""),
        Keying::KeyAfter => plain(b"", key),
    }
}

fn hmac<D: Digest + BlockSizeUser>(key: &[u8], text: &[impl AsRef<[u8]>]) -> Option<Vec<u8>> {
    let mac = text.iter().fold(SimpleHmac::<D>::new_from_slice(key).ok()?, Mac::chain_update);
    Some(mac.finalize().into_bytes().to_vec())
}
