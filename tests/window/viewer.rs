//! Window tests: viewer.
