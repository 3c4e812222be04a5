//! The window.

mod app;
pub mod audit;
pub mod batch;
pub mod body;
mod commands;
pub mod compare;
pub mod context;
mod deliveries;
mod detail;
mod dialogs;
mod editor;
pub mod job;
mod launch;
mod list;
mod persist;
pub mod providers;
mod questions;
pub mod rows;
mod saved;
mod shortcuts;
mod signature;
mod startup;
pub mod theme;
mod timeline;
pub mod transfer;
mod tunnel;
mod verdict;
pub mod widgets;

pub use app::App;
pub use launch::run;
pub use startup::Window;
