//! A virtual list of equal rows.
