//! The real binary, through real sockets and files.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../support/mod.rs"]
mod support;

mod audit;
mod batch;
mod bodies;
mod columns;
mod compare;
mod configure;
mod consent;
mod delivery;
mod delivery_changes;
mod delivery_model;
mod diagnosis;
mod duplicates;
mod export;
mod faults;
mod files;
mod filters;
mod forward;
mod history;
mod import;
#[cfg(target_os = "linux")]
mod keychain;
mod limits;
mod logging;
mod mcp;
mod messages;
mod paste;
mod receive;
mod released;
mod repeats;
mod replay;
mod samples;
mod saved;
mod scenarios;
mod secrets;
mod settings;
mod space;
mod timeline;
mod transport;
mod tunnel;
mod tunnel_windows;
