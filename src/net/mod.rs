//! The only sockets.

pub mod tunnel;
