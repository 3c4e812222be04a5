//! The only sockets.

mod framing;
pub mod receiver;
pub mod sender;
pub mod tls;
pub mod tunnel;
