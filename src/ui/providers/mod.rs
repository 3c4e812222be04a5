//! Choosing a provider, looking one up, and describing one's own.

mod picker;

pub use picker::picker;
