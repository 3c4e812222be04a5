//! Choosing and describing a provider.
