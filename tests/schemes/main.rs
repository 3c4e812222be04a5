//! Every provider, against recorded cases and against itself.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../support/mod.rs"]
mod support;

mod cases;
mod command;
mod detection;
mod facts;
mod files;
mod fixtures;
mod guards;
mod handshakes;
mod properties;
mod public_keys;
mod regional;
mod repeats;
mod resigning;
mod tampering;
mod token_properties;
mod tokens;
