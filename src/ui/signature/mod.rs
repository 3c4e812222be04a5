//! The Signature tab.
