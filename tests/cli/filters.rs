//! filters.
