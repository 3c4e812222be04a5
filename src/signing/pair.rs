//! Public and private keys, in the forms that dashboards and tools give them.

mod jwk;

use aws_lc_rs::digest::{self as aws_digest, Digest};
use aws_lc_rs::encoding::{AsDer, Pkcs8V1Der, PublicKeyX509Der};
use aws_lc_rs::error::Unspecified;
use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::rsa::{KeySize, PublicKeyComponents};
use aws_lc_rs::signature::{
    self as aws, EcdsaKeyPair, Ed25519KeyPair, KeyPair, ParsedPublicKey, RsaKeyPair,
    VerificationAlgorithm,
};
use pem::{EncodeConfig, LineEnding, Pem};
use x509_cert::Certificate;
use x509_cert::der::{Decode, Encode};

use self::jwk::Jwk;
use super::digest::{decode, encode, sha256};
use crate::provider::{Algorithm, Encoding, KeyFormat, Scheme};

const ED25519_KEY_BYTES: usize = 32;

/// One key, or those of a set that suit one algorithm.
#[derive(Debug)]
pub struct PublicKey {
    algorithm: Algorithm,
    /// Each with its `kid`, if it has one.
    keys: Vec<(Option<String>, ParsedPublicKey)>,
    /// It was worked out from the private key that the user gave.
    pub is_from_private: bool,
}

impl PublicKey {
    /// Public keys or a certificate, or the public half of what can only be a private key.
    pub fn read(scheme: &Scheme, algorithm: Algorithm, text: &str) -> Option<Self> {
        if marked_private(scheme, text).is_none() {
            // Bare Ed25519 bytes always parse as a public key. Taken as a seed, they would
            // let anyone who knows the public key sign.
            let text = text.strip_prefix(&scheme.key_prefix).unwrap_or(text);
            let listed =
                jwk::read(text, algorithm).or_else(|| Some(vec![(None, unwrap(text)?)]))?;
            if let Some(key) = Self::of(algorithm, listed) {
                return Some(key);
            }
        }
        let private = PrivateKey::read(scheme, algorithm, text)?;
        let key = Self::of(algorithm, vec![(None, private.public_bytes().to_vec())])?;
        Some(Self { is_from_private: true, ..key })
    }

    /// Those of these keys and certificates that suit the algorithm, if any does.
    pub(super) fn of(algorithm: Algorithm, listed: Vec<(Option<String>, Vec<u8>)>) -> Option<Self> {
        let parameters: &'static dyn VerificationAlgorithm = match algorithm {
            Algorithm::EcdsaP256 => &aws::ECDSA_P256_SHA256_ASN1,
            Algorithm::EcdsaP256Sha1 => &aws::ECDSA_P256_SHA1_ASN1,
            Algorithm::Es256 => &aws::ECDSA_P256_SHA256_FIXED,
            Algorithm::Es384 => &aws::ECDSA_P384_SHA384_FIXED,
            Algorithm::Es512 => &aws::ECDSA_P521_SHA512_FIXED,
            Algorithm::RsaSha256 => &aws::RSA_PKCS1_2048_8192_SHA256,
            Algorithm::RsaSha384 => &aws::RSA_PKCS1_2048_8192_SHA384,
            Algorithm::RsaSha512 => &aws::RSA_PKCS1_2048_8192_SHA512,
            Algorithm::RsaPssSha512 => &aws::RSA_PSS_2048_8192_SHA512,
            Algorithm::RsaSha1 => &aws::RSA_PKCS1_1024_8192_SHA1_FOR_LEGACY_USE_ONLY,
            Algorithm::Ed25519 | Algorithm::Ed25519Sha256 => &aws::ED25519,
            _ => return None,
        };
        let parse = |bytes: &[u8]| ParsedPublicKey::new(parameters, bytes).ok();
        let keys = Vec::from_iter(listed.into_iter().filter_map(|(id, bytes)| {
            Some((id, parse(&bytes).or_else(|| parse(&certified_key(&bytes)?))?))
        }));
        (!keys.is_empty()).then_some(Self { algorithm, keys, is_from_private: false })
    }

    /// Without the keys that have another id. `None` if that leaves none.
    pub(super) fn with_id(mut self, wanted: Option<&str>) -> Option<Self> {
        self.keys
            .retain(|(id, _)| id.as_deref().zip(wanted).is_none_or(|(id, wanted)| id == wanted));
        (!self.keys.is_empty()).then_some(self)
    }

    /// Of a set, the first key's.
    pub fn bytes(&self) -> &[u8] {
        self.keys.first().map_or(&[], |(_, key)| key.as_ref())
    }

    pub(crate) fn verifies(&self, text: &[u8], signature: &[u8]) -> bool {
        let hashed = (self.algorithm == Algorithm::Ed25519Sha256).then(|| sha256(text));
        let text = hashed.as_deref().unwrap_or(text);
        self.keys.iter().any(|(_, key)| key.verify_sig(text, signature).is_ok())
    }
}

pub struct PrivateKey {
    pub algorithm: Algorithm,
    pair: Pair,
}

enum Pair {
    Ed25519(Ed25519KeyPair),
    Ecdsa(EcdsaKeyPair),
    Rsa(RsaKeyPair),
}

impl PrivateKey {
    pub fn read(scheme: &Scheme, algorithm: Algorithm, text: &str) -> Option<Self> {
        let bytes = unwrap(marked_private(scheme, text).unwrap_or(text))?;
        let pair = if algorithm.is_ecdsa() {
            EcdsaKeyPair::from_private_key_der(curve(algorithm), &bytes).map(Pair::Ecdsa)
        } else if algorithm.is_rsa() {
            RsaKeyPair::from_pkcs8(&bytes).or_else(|_| RsaKeyPair::from_der(&bytes)).map(Pair::Rsa)
        } else {
            match bytes.split_at_checked(ED25519_KEY_BYTES)? {
                (seed, []) => Ed25519KeyPair::from_seed_unchecked(seed),
                (seed, public) if public.len() == ED25519_KEY_BYTES => {
                    Ed25519KeyPair::from_seed_and_public_key(seed, public)
                }
                _ => Ed25519KeyPair::from_pkcs8(&bytes),
            }
            .map(Pair::Ed25519)
        };
        Some(Self { algorithm, pair: pair.ok()? })
    }

    pub fn sign(&self, text: &[u8]) -> Result<Vec<u8>, Unspecified> {
        let random = SystemRandom::new();
        let signature = match (&self.pair, self.algorithm) {
            (Pair::Ed25519(key), Algorithm::Ed25519) => key.try_sign(text)?,
            (Pair::Ed25519(key), _) => key.try_sign(&sha256(text))?,
            (Pair::Ecdsa(key), Algorithm::EcdsaP256Sha1) => {
                // ECDSA reads a digest as a number, which leading zeros leave the same.
                let sha1 = aws_digest::digest(&aws_digest::SHA1_FOR_LEGACY_USE_ONLY, text);
                let widened = [&[0; 12], sha1.as_ref()].concat();
                key.sign_digest(&Digest::import_less_safe(&widened, &aws_digest::SHA256)?)?
            }
            (Pair::Ecdsa(key), _) => key.sign(&random, text)?,
            (Pair::Rsa(key), algorithm) => {
                let padding: &'static dyn aws::RsaEncoding = match algorithm {
                    Algorithm::RsaSha256 => &aws::RSA_PKCS1_SHA256,
                    Algorithm::RsaSha384 => &aws::RSA_PKCS1_SHA384,
                    Algorithm::RsaSha512 => &aws::RSA_PKCS1_SHA512,
                    Algorithm::RsaPssSha512 => &aws::RSA_PSS_SHA512,
                    _ => return Err(Unspecified),
                };
                let mut signature = vec![0; key.public_modulus_len()];
                key.sign(padding, &random, text, &mut signature)?;
                return Ok(signature);
            }
        };
        Ok(signature.as_ref().to_vec())
    }

    /// The id that a set of public keys gives this one's public half.
    pub fn id_in(&self, scheme: &Scheme, set: &str) -> Option<String> {
        let own = self.public_der().ok()?;
        PublicKey::read(scheme, self.algorithm, set)?.keys.into_iter().find_map(|(id, key)| {
            let der: PublicKeyX509Der = key.as_der().ok()?;
            id.filter(|_| der.as_ref() == own.as_ref())
        })
    }

    /// The `kid` of its JWK (RFC 7638).
    pub fn thumbprint(&self) -> String {
        self.jwk().thumbprint()
    }

    /// The public half. `prefix` goes before hex and base64.
    pub fn public_text(&self, format: KeyFormat, prefix: &str) -> Result<String, Unspecified> {
        let der = self.public_der()?;
        let bare = if self.algorithm.is_ed25519() { self.public_bytes() } else { der.as_ref() };
        let pem = || to_pem("PUBLIC KEY", der.as_ref());
        Ok(match format {
            KeyFormat::Hex => prefix.to_owned() + &encode(Encoding::Hex, bare),
            KeyFormat::Base64 => prefix.to_owned() + &encode(Encoding::Base64, bare),
            KeyFormat::Base64Pem => encode(Encoding::Base64, (pem() + "\n").as_bytes()),
            KeyFormat::Jwk => self.jwk().named(self.algorithm).to_string(),
            KeyFormat::Jwks => {
                serde_json::json!({ "keys": [self.jwk().named(self.algorithm)] }).to_string()
            }
            _ => pem(),
        })
    }

    fn jwk(&self) -> Jwk {
        match &self.pair {
            Pair::Ed25519(_) => Jwk::ed25519(self.public_bytes()),
            Pair::Ecdsa(_) => Jwk::ecdsa(self.algorithm, self.public_bytes()),
            Pair::Rsa(key) => Jwk::rsa(&PublicKeyComponents::from(key.public_key())),
        }
    }

    fn public_der(&self) -> Result<PublicKeyX509Der<'static>, Unspecified> {
        match &self.pair {
            Pair::Ed25519(key) => key.public_key().as_der(),
            Pair::Ecdsa(key) => key.public_key().as_der(),
            Pair::Rsa(key) => key.public_key().as_der(),
        }
    }

    fn public_bytes(&self) -> &[u8] {
        match &self.pair {
            Pair::Ed25519(key) => key.public_key().as_ref(),
            Pair::Ecdsa(key) => key.public_key().as_ref(),
            Pair::Rsa(key) => key.public_key().as_ref(),
        }
    }
}

fn curve(algorithm: Algorithm) -> &'static aws::EcdsaSigningAlgorithm {
    match algorithm {
        Algorithm::Es256 => &aws::ECDSA_P256_SHA256_FIXED_SIGNING,
        Algorithm::Es384 => &aws::ECDSA_P384_SHA384_FIXED_SIGNING,
        Algorithm::Es512 => &aws::ECDSA_P521_SHA512_FIXED_SIGNING,
        _ => &aws::ECDSA_P256_SHA256_ASN1_SIGNING,
    }
}

/// A new private key, in a form that cannot be mistaken for a public one.
pub fn generate(scheme: &Scheme) -> Result<String, Unspecified> {
    let der: Pkcs8V1Der = match scheme.algorithm {
        algorithm if algorithm.is_ecdsa() => {
            let key = EcdsaKeyPair::generate(curve(algorithm))?;
            return Ok(to_pem("PRIVATE KEY", key.to_pkcs8v1()?.as_ref()));
        }
        algorithm if algorithm.is_rsa() => RsaKeyPair::generate(KeySize::Rsa2048)?.as_der()?,
        _ if scheme.private_key_prefix.is_empty() => Ed25519KeyPair::generate()?.as_der()?,
        _ => {
            let seed: [u8; ED25519_KEY_BYTES] = rand::random();
            return Ok(scheme.private_key_prefix.clone() + &encode(Encoding::Base64, &seed));
        }
    };
    Ok(to_pem("PRIVATE KEY", der.as_ref()))
}

/// Whether `text` is bare Ed25519 bytes, which may be either half of a pair.
pub fn is_ambiguous(scheme: &Scheme, text: &str) -> bool {
    scheme.algorithm.is_ed25519()
        && !scheme.is_mixed()
        && unwrap(text).is_some_and(|bytes| bytes.len() == ED25519_KEY_BYTES)
}

fn marked_private<'a>(scheme: &Scheme, text: &'a str) -> Option<&'a str> {
    if scheme.private_key_prefix.is_empty() {
        return None;
    }
    text.strip_prefix(&scheme.private_key_prefix)
}

/// The bytes in PEM, hex or base64, or in a PEM file in base64. Of a chain of certificates, the first.
pub(super) fn unwrap(text: &str) -> Option<Vec<u8>> {
    // A key that was kept on one line of an environment file has `\n` for its line breaks.
    let text = text.replace("\\n", "\n");
    if text.contains("-----BEGIN") {
        let mut blocks = pem::parse_many(text).ok()?.into_iter();
        return blocks.find(|block| block.tag() != "EC PARAMETERS").map(Pem::into_contents);
    }
    let text = String::from_iter(text.split_whitespace());
    let text = text.as_bytes();
    let bytes = decode(Encoding::Hex, text).or_else(|| decode(Encoding::Base64, text))?;
    match str::from_utf8(&bytes) {
        Ok(inner) if inner.contains("-----BEGIN") => unwrap(inner),
        _ => Some(bytes),
    }
}

fn certified_key(certificate: &[u8]) -> Option<Vec<u8>> {
    let certificate = Certificate::from_der(certificate).ok()?;
    certificate.tbs_certificate().subject_public_key_info().to_der().ok()
}

pub(super) fn to_pem(tag: &str, der: &[u8]) -> String {
    let config = EncodeConfig::new().set_line_ending(LineEnding::LF);
    pem::encode_config(&Pem::new(tag, der), config).trim_end().to_owned()
}
