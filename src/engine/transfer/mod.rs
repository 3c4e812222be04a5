//! Moving requests in and out of the history.

mod complete;
mod export;
mod import;
mod source;
mod spool;

pub use export::{ExportOptions, Exported, Exporting};
pub use import::{ImportCounts, Imported};
pub use source::{NamedFiles, Source};
