//! A body as rows of text to read: raw, pretty or hex. Every cell remembers the bytes that it
//! shows, so marks, matches and selections are byte spans that hold in every mode and width.

mod cell;
mod content;
mod document;
mod fields;
mod find;
mod folds;
mod phrase;
mod source;
mod walk;

pub use cell::{Cell, Shows, Style, one_line};
pub use content::{Content, Mode, Note, UNPACKED_LIMIT_BYTES};
pub use document::Document;
pub use fields::BodyField;
pub use find::{MATCH_LIMIT, find};
pub use folds::Folds;
pub use phrase::Phrase;
pub use source::{Row, Source, as_text};

#[cfg(test)]
mod tests;
