//! Window tests: signature.
