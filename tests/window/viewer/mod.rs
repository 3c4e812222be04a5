//! The virtual list, the body view, the editor, batches, timelines and comparison.

mod body;
mod rows;
