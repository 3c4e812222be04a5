//! Public keys as JSON (RFC 7517), and the other JSON in which providers publish theirs.

use aws_lc_rs::encoding::{AsDer, PublicKeyX509Der};
use aws_lc_rs::rsa::PublicKeyComponents;
use serde_json::{Value, json};

use crate::provider::{Algorithm, Encoding};
use crate::signing::digest::{decode, encode, sha256};

/// The first byte of a point that has both its coordinates (SEC 1, 2.3.3).
const UNCOMPRESSED: u8 = 4;

/// The keys in a JWK, a JWKS, a reply with one under `key`, or a map from ids to certificates,
/// each with its id. `None` if the text is no JSON object.
pub fn read(text: &str, algorithm: Algorithm) -> Option<Vec<(Option<String>, Vec<u8>)>> {
    let whole: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
    let one = |key: &Value| match key {
        Value::String(text) => Some((None, super::unwrap(text)?)),
        key => Some((key["kid"].as_str().map(str::to_owned), bytes_of(key, algorithm)?)),
    };
    let members = whole.as_object()?;
    Some(match (members.get("keys"), members.get("key")) {
        (Some(Value::Array(keys)), _) => keys.iter().filter_map(one).collect(),
        (_, Some(key)) => Vec::from_iter(one(key)),
        _ if members.contains_key("kty") => Vec::from_iter(one(&whole)),
        _ => {
            let in_pem = members
                .iter()
                .filter(|(_, key)| key.as_str().is_some_and(|text| text.contains("-----BEGIN")));
            in_pem.filter_map(|(id, key)| Some((Some(id.clone()), one(key)?.1))).collect()
        }
    })
}

/// `None` for a key of another kind, or one that says it is for something else.
fn bytes_of(key: &Value, algorithm: Algorithm) -> Option<Vec<u8>> {
    let number = |name: &str| decode(Encoding::Base64Url, key[name].as_str()?.as_bytes());
    let named = key["alg"].as_str().and_then(|name| Algorithm::named(Algorithm::JOSE, name));
    if key["use"] == "enc"
        || named.zip(algorithm.name_in(Algorithm::JOSE)).is_some_and(|(own, _)| own != algorithm)
    {
        return None;
    }
    match key["kty"].as_str()? {
        "OKP" if algorithm.is_ed25519() && key["crv"] == "Ed25519" => number("x"),
        "EC" if algorithm.is_ecdsa() => {
            let (name, width) = curve(algorithm);
            // Some publishers drop a coordinate's leading zeros.
            let padded =
                |bytes: Vec<u8>| Some([vec![0; width.checked_sub(bytes.len())?], bytes].concat());
            let point = [vec![UNCOMPRESSED], padded(number("x")?)?, padded(number("y")?)?];
            (key["crv"] == name).then(|| point.concat())
        }
        "RSA" if algorithm.is_rsa() => {
            // Others keep the zero with which DER marks a number as positive.
            let bare =
                |bytes: Vec<u8>| Vec::from_iter(bytes.into_iter().skip_while(|byte| *byte == 0));
            let parts = PublicKeyComponents { n: bare(number("n")?), e: bare(number("e")?) };
            let der: PublicKeyX509Der = parts.as_der().ok()?;
            Some(der.as_ref().to_vec())
        }
        _ => None,
    }
}

/// Its name, and the bytes of a coordinate.
fn curve(algorithm: Algorithm) -> (&'static str, usize) {
    match algorithm {
        Algorithm::Es384 => ("P-384", 48),
        Algorithm::Es512 => ("P-521", 66),
        _ => ("P-256", 32),
    }
}

/// A public key's required members, in the order in which RFC 7638 hashes them.
pub struct Jwk(Value);

impl Jwk {
    pub fn ed25519(key: &[u8]) -> Self {
        Self(json!({ "crv": "Ed25519", "kty": "OKP", "x": written(key) }))
    }

    pub fn ecdsa(algorithm: Algorithm, point: &[u8]) -> Self {
        let coordinates = point.get(1..).unwrap_or_default();
        let (x, y) = coordinates.split_at(coordinates.len() / 2);
        Self(json!({ "crv": curve(algorithm).0, "kty": "EC", "x": written(x), "y": written(y) }))
    }

    pub fn rsa(key: &PublicKeyComponents<Vec<u8>>) -> Self {
        Self(json!({ "e": written(&key.e), "kty": "RSA", "n": written(&key.n) }))
    }

    pub fn thumbprint(&self) -> String {
        written(&sha256(self.0.to_string().as_bytes()))
    }

    /// With its thumbprint for an id, and what it is for.
    pub fn named(self, algorithm: Algorithm) -> Value {
        let id = self.thumbprint();
        let mut key = self.0;
        key["kid"] = id.into();
        key["use"] = "sig".into();
        if let Some(name) = algorithm.name_in(Algorithm::JOSE) {
            key["alg"] = name.into();
        }
        key
    }
}

fn written(bytes: &[u8]) -> String {
    encode(Encoding::Base64Url, bytes)
}
