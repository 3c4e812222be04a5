//! Window tests: tunnel.
