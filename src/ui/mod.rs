//! The window.

pub mod audit;
pub mod batch;
pub mod body;
pub mod compare;
pub mod editor;
pub mod job;
pub mod plug;
pub mod providers;
pub mod rows;
pub mod signature;
pub mod theme;
pub mod timeline;
pub mod transfer;
pub mod tunnel;
pub mod widgets;
