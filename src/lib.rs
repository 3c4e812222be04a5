//! Hookloupe's engine and its three front ends. A module imports only from those above it here;
//! `docs/architecture.md` describes each.

// What only the window calls is unused without it. The default build finds what is truly dead.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

pub mod text;

mod files;

pub mod body;

pub mod model;

pub mod provider;

pub mod signing;

mod redact;

pub mod diagnosis;

pub mod audit;

pub mod formats;

pub mod store;

pub mod net;

pub mod config;

pub mod engine;

#[cfg(feature = "gui")]
pub mod ui;

mod mcp;

pub mod cli;
