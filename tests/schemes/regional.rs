//! The regional providers.
