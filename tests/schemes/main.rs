//! Every provider, against recorded cases and against itself.

mod cases;
mod detection;
mod fixtures;
mod properties;
mod resigning;
