//! Getting a public URL.
