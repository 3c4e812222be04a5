//! The window, driven through its accessibility tree. No display or graphics driver is needed.
#![cfg(feature = "gui")]
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

pub mod bench;
pub mod harness;
#[path = "../support/mod.rs"]
pub mod support;

mod audit;
mod controls;
mod dialogs;
mod providers;
mod saved;
mod shell;
mod signature;
mod transfer;
mod tunnel;
mod values;
mod viewer;
