//! The selected request: its verdicts, its headers and body, and what became of it.

pub mod headers;
