//! A key that a token brings in `x5c`. It counts only if its chain leads to the user's root.

use std::borrow::Cow;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use itertools::Itertools;
use rcgen::{
    BasicConstraints, CertificateParams, CustomExtension, DnType, IsCa, Issuer, KeyPair,
    KeyUsagePurpose,
};
use tokio_rustls::rustls::pki_types::{CertificateDer, UnixTime};
use webpki::{EndEntityCert, Error, ExtendedKeyUsageValidator, KeyPurposeIdIter};
use x509_cert::Certificate;
use x509_cert::der::Decode;

use crate::provider::{Algorithm, Encoding};
use crate::signing::SignatureError;
use crate::signing::digest::{decode, encode};
use crate::signing::error::ChainFault;
use crate::signing::pair;
use crate::t;

/// How far outside a certificate's dates the time may lie.
const SKEW_SECONDS: i64 = 60;
/// A marker's value says nothing, so it is ASN.1's NULL.
const NULL: [u8; 2] = [5, 0];

/// The certificate that the user trusts. A test key's own chain ends with it.
pub fn root(secret: &str) -> Option<Vec<u8>> {
    let root = certificates(secret).pop().or_else(|| pair::unwrap(secret))?;
    Certificate::from_der(&root).is_ok().then_some(root)
}

fn certificates(text: &str) -> Vec<Vec<u8>> {
    let blocks = pem::parse_many(text.replace("\\n", "\n")).unwrap_or_default().into_iter();
    blocks.filter(|block| block.tag() == "CERTIFICATE").map(pem::Pem::into_contents).collect()
}

/// The first certificate of `x5c`, if the chain holds. The last is the root's place, and is never
/// read: anyone can copy the true root there.
pub fn leaf(
    x5c: &[Cow<str>],
    markers: &[Vec<u64>],
    secret: &str,
    at_ms: i64,
) -> Result<Vec<u8>, SignatureError> {
    let fault = SignatureError::Chain;
    let root = CertificateDer::from(root(secret).ok_or(SignatureError::NotRoot)?);
    let anchors = [webpki::anchor_from_trusted_cert(&root).map_err(|_| SignatureError::NotRoot)?];
    let shape = fault(ChainFault::Shape(markers.len() + 1));
    let decoded = x5c.iter().take(markers.len());
    let decoded =
        decoded.map(|text| decode(Encoding::Base64, text.as_bytes()).map(CertificateDer::from));
    let chain: Option<Vec<_>> = decoded.collect();
    let chain = chain.filter(|_| x5c.len() == markers.len() + 1).ok_or(shape.clone())?;
    let (leaf, between) = chain.split_first().ok_or(shape.clone())?;
    let entity = EndEntityCert::try_from(leaf).map_err(|_| shape)?;
    let path_at = |skew: i64| {
        let seconds = u64::try_from(at_ms / 1000 + skew).unwrap_or_default();
        let time = UnixTime::since_unix_epoch(Duration::from_secs(seconds));
        let all = webpki::ALL_VERIFICATION_ALGS;
        entity.verify_for_usage(all, &anchors, between, time, AnyUsage, None, None)
    };
    let path = path_at(0).or_else(|error| match error {
        Error::CertExpired { .. } => path_at(-SKEW_SECONDS),
        Error::CertNotValidYet { .. } => path_at(SKEW_SECONDS),
        other => Err(other),
    });
    let path = path.map_err(|error| match error {
        Error::CertExpired { .. } | Error::CertNotValidYet { .. } => fault(ChainFault::OutOfDate),
        _ => fault(ChainFault::OtherRoot),
    })?;
    // A certificate that the path went round must not lend it its marker.
    if !path.intermediate_certificates().map(|one| one.der()).eq(between.iter().cloned()) {
        return Err(fault(ChainFault::OtherRoot));
    }
    match chain.iter().zip(markers).find(|(certificate, marker)| !is_marked(certificate, marker)) {
        Some((_, marker)) => Err(fault(ChainFault::Unmarked(marker.iter().join(".")))),
        None => Ok(leaf.to_vec()),
    }
}

/// The markers say what these certificates are for.
struct AnyUsage;

impl ExtendedKeyUsageValidator for AnyUsage {
    fn validate(&self, _: KeyPurposeIdIter<'_, '_>) -> Result<(), Error> {
        Ok(())
    }
}

fn is_marked(certificate: &[u8], marker: &[u64]) -> bool {
    Certificate::from_der(certificate).is_ok_and(|certificate| {
        let mut extensions = certificate.tbs_certificate().extensions().into_iter().flatten();
        extensions.any(|one| one.extn_id.arcs().map(u64::from).eq(marker.iter().copied()))
    })
}

/// The `x5c` of a secret that holds a private key, then its certificates.
pub fn of_signer(secret: &str) -> Result<Vec<String>> {
    let chain = certificates(secret);
    ensure!(!chain.is_empty(), t!("token-no-chain"));
    Ok(chain.iter().map(|der| encode(Encoding::Base64, der)).collect())
}

/// `private_key`, followed by a chain for it from the leaf to a new root, all in PEM.
pub fn generate(private_key: &str, algorithm: Algorithm, markers: &[Vec<u64>]) -> Result<String> {
    let named = |name: String, is_ca: bool| {
        let mut params = CertificateParams::default();
        params.distinguished_name.push(DnType::CommonName, name);
        // Strict verifiers want each certificate to name its issuer's key.
        params.use_authority_key_identifier_extension = true;
        (params.is_ca, params.key_usages) = match is_ca {
            true => (IsCa::Ca(BasicConstraints::Unconstrained), vec![KeyUsagePurpose::KeyCertSign]),
            false => (IsCa::ExplicitNoCa, vec![KeyUsagePurpose::DigitalSignature]),
        };
        params
    };
    let (params, key) = (named("Hookloupe test root".to_owned(), true), KeyPair::generate()?);
    let mut chain = vec![params.self_signed(&key)?.pem()];
    let mut issuer = Issuer::new(params, key);
    for (depth, marker) in markers.iter().enumerate().rev() {
        let mut params = named(format!("Hookloupe test certificate {depth}"), depth > 0);
        params.custom_extensions.push(CustomExtension::from_oid_content(marker, NULL.to_vec()));
        let key = if depth > 0 { KeyPair::generate() } else { KeyPair::from_pem(private_key) };
        let key = key.with_context(|| t!("sign-unsupported", algorithm = algorithm.label()))?;
        chain.push(params.signed_by(&key, &issuer)?.pem());
        issuer = Issuer::new(params, key);
    }
    chain.push(private_key.to_owned());
    Ok(chain.iter().rev().map(|block| block.trim_end()).join("\n"))
}
