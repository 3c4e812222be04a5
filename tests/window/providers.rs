//! Window tests: providers.
