//! Reading and editing bodies as bytes, so that no number, key or escape is rewritten. No I/O.

pub(crate) mod charset;
pub(crate) mod diff;
pub mod document;
pub mod edit;
pub mod form;
pub(crate) mod framing;
pub mod json;
pub(crate) mod layout;
mod path;
pub(crate) mod print;
pub(crate) mod view;

pub use path::{FieldPath, Step};

use std::ops::Range;

/// `bytes` with `span` replaced.
pub fn splice(bytes: &[u8], span: Range<usize>, with: &[u8]) -> Vec<u8> {
    [&bytes[..span.start], with, &bytes[span.end..]].concat()
}

/// The first 64 bits of the SHA-256 of `parts`, each with its length. Stored, so it never changes.
pub(crate) fn fingerprint(parts: &[&[u8]]) -> i64 {
    use sha2::Digest;
    let mut hash = sha2::Sha256::new();
    for part in parts {
        hash.update((part.len() as u32).to_le_bytes());
        hash.update(part);
    }
    let digest = hash.finalize();
    i64::from_le_bytes(std::array::from_fn(|at| digest[at]))
}
