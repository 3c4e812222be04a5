//! The window.

pub mod audit;
pub mod batch;
pub mod body;
pub mod commands;
pub mod compare;
pub mod detail;
pub mod editor;
pub mod job;
pub mod plug;
pub mod providers;
pub mod remembered;
pub mod rows;
pub mod signature;
pub mod theme;
pub mod timeline;
pub mod transfer;
pub mod tunnel;
pub mod verdict;
pub mod widgets;

pub fn run(_: crate::engine::OpenOptions, _: crate::engine::ListenOptions) -> anyhow::Result<()> {
    anyhow::bail!("The window is not wired up yet; `hookloupe listen` works.")
}
