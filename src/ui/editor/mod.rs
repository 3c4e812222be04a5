//! Edit and resend.
