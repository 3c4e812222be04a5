//! The window.

pub mod audit;
pub mod batch;
pub mod body;
pub mod compare;
pub mod editor;
pub mod providers;
pub mod rows;
pub mod signature;
pub mod timeline;
pub mod transfer;
pub mod tunnel;
