//! The window, driven through its accessibility tree. No display or graphics driver is needed.
#![cfg(feature = "gui")]

pub mod harness;

mod audit;
mod controls;
mod providers;
mod signature;
mod transfer;
mod tunnel;
mod viewer;
