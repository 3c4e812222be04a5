//! The body view.
