//! Window tests: audit.
