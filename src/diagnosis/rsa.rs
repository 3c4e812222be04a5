//! What an RSA signature shows by itself. Raised to the public exponent, one that the key's owner
//! made has a fixed padding around the digest of what was signed (RFC 8017, 9).

use num_bigint::BigUint;
use x509_cert::Certificate;
use x509_cert::der::Decode;
use x509_cert::der::asn1::UintRef;
use x509_cert::spki::SubjectPublicKeyInfoRef;

use super::digest::Reading;
use super::vary::How;
use super::{Case, Cause, Code, Side};
use crate::model::Secret;
use crate::signing::Evidence;
use crate::signing::hash::{Hash, Keying};
use crate::signing::key::VerifyingKey;
use crate::t;

/// Keys come in multiples of 1024 bits, and a signature is as long as its key.
pub const SIZE_STEP_BYTES: usize = 128;
/// The fewest bytes of padding that PKCS #1 allows, and more than chance gives.
const PADDING_BYTES: usize = 8;
/// Of a header's many signatures, as each costs a power.
const MOST_SIGNATURES: usize = 2;

enum Opened {
    /// PKCS #1 v1.5 holds the digest itself.
    Digest(Vec<u8>),
    /// PSS hashes it again, with a salt.
    Salted,
}

/// Whether one of the saved keys made one of `signatures`. `None` where that cannot be told.
pub fn about_key(case: &Case, evidence: &Evidence, signatures: &[Reading]) -> Option<Cause> {
    if !evidence.scheme.algorithm.is_rsa() || signatures.is_empty() {
        return None;
    }
    let secrets = &case.context.keys.secrets;
    let keys =
        Vec::from_iter(secrets.iter().filter_map(|secret| {
            numbers(VerifyingKey::new(&evidence.scheme, secret).ok()?.bytes())
        }));
    let mut pairs = itertools::iproduct!(&keys, signatures.iter().take(MOST_SIGNATURES));
    let hint = |code, what| Some(Cause::hint(code, Side::Request, what));
    match pairs.find_map(|(key, signature)| open(key, &signature.bytes)) {
        Some(opened) => {
            other_hash(evidence, &opened).or_else(|| hint(Code::TextChanged, t!("found-key-right")))
        }
        // Only the first key of a set was tried.
        None if secrets.iter().any(|secret| secret.expose().contains('{')) => None,
        None if keys.is_empty() || signatures.len() > MOST_SIGNATURES => None,
        None => {
            let what = [t!("found-key-wrong")].into_iter().chain(about_serial(case));
            hint(Code::KeyMismatch, Vec::from_iter(what).join(" "))
        }
    }
}

/// The modulus and the exponent of a key in DER, bare or with its algorithm.
fn numbers(der: &[u8]) -> Option<[BigUint; 2]> {
    let info = SubjectPublicKeyInfoRef::from_der(der).ok();
    let bare = info.as_ref().map_or(der, |info| info.subject_public_key.raw_bytes());
    let pair: [UintRef; 2] = Vec::<UintRef>::from_der(bare).ok()?.try_into().ok()?;
    Some(pair.map(|number| BigUint::from_bytes_be(number.as_bytes())))
}

fn open([modulus, exponent]: &[BigUint; 2], signature: &[u8]) -> Option<Opened> {
    let number = BigUint::from_bytes_be(signature);
    if number >= *modulus || modulus.bits().div_ceil(8) != signature.len() as u64 {
        return None;
    }
    let mut block = number.modpow(exponent, modulus).to_bytes_le();
    block.resize(signature.len(), 0);
    block.reverse();
    if let [0, 1, rest @ ..] = &block[..] {
        let padding = rest.iter().take_while(|byte| **byte == 0xff).count();
        if let (PADDING_BYTES.., [0, info @ ..]) = (padding, &rest[padding..]) {
            // A DigestInfo: the algorithm's sequence, then the digest's tag and length.
            let start = 4 + usize::from(*info.get(3)?) + 2;
            return Some(Opened::Digest(info.get(start..).unwrap_or_default().to_vec()));
        }
    }
    let block = block.strip_suffix(&[0xbc])?;
    let unmasks = |hash: Hash| {
        let (masked, seed) = block.split_at_checked(block.len().checked_sub(hash.length())?)?;
        let mask = hash.compute(Keying::Unkeyed, &[], &[seed, &[0; 4]])?;
        Some(masked.get(1..=PADDING_BYTES)? == &mask[1..=PADDING_BYTES])
    };
    let hashes = [Hash::Sha256, Hash::Sha384, Hash::Sha512];
    hashes.into_iter().any(|hash| unmasks(hash) == Some(true)).then_some(Opened::Salted)
}

/// The text is the signed one after all, under another hash than the scheme's.
fn other_hash(evidence: &Evidence, opened: &Opened) -> Option<Cause> {
    let Opened::Digest(digest) = opened else { return None };
    let hash = Hash::giving(digest.len(), false)?;
    let ours = hash.compute(Keying::Unkeyed, &[], &[evidence.signed_text.as_ref()?])?;
    let how = How::With("how-rsa-hash", hash.to_string()).words();
    (ours == *digest).then(|| Cause {
        advice: Some("advice-rsa-hash"),
        ..Cause::proved(Code::Algorithm, Side::Request, t!("found-request", how = how))
    })
}

/// The certificate that a header names, where none that is saved has that serial number.
fn about_serial(case: &Case) -> Option<String> {
    let is_serial = |name: &str| name.to_ascii_lowercase().contains("serial");
    let header = case.request.headers().find(|header| is_serial(header.name))?;
    let named = crate::body::view::one_line(header.value, 64);
    let saved = Vec::from_iter(case.context.keys.secrets.iter().filter_map(serial));
    let is_named = |own: &String| {
        own.trim_start_matches('0').eq_ignore_ascii_case(named.trim_start_matches('0'))
    };
    match &saved[..] {
        [] => Some(t!("found-serial-named", header = header.name, named = named.as_str())),
        _ if saved.iter().any(is_named) => Some(t!("found-serial-same", header = header.name)),
        _ => Some(t!(
            "found-serial-differs",
            header = header.name,
            named = named.as_str(),
            saved = saved.join(", ")
        )),
    }
}

fn serial(secret: &Secret) -> Option<String> {
    let block = pem::parse(secret.expose().replace("\\n", "\n")).ok()?;
    let certificate = Certificate::from_der(block.contents()).ok()?;
    let number = certificate.tbs_certificate().serial_number().as_bytes();
    Some(hex::encode_upper(number.strip_prefix(&[0]).unwrap_or(number)))
}
