//! Auditing a handler.
