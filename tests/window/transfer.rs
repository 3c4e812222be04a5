//! Window tests: transfer.
