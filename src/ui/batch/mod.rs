//! Batch replay and retries.
