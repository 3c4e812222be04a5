//! The only sockets.

pub(crate) mod child;
pub(crate) mod loopback;
pub mod receiver;
pub mod sender;
pub mod tls;
pub(crate) mod tunnel;
