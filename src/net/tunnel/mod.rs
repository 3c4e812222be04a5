//! Tunnel programs.
