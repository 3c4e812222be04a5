//! The window's figures. The whole app runs without a display, so a frame is its layout, its
//! accessibility tree and its triangles, without the graphics driver's part.
//!
//! `HOOKLOUPE_BENCH_HISTORY` names a data folder of a million captures, and gains more under load;
//! `cargo bench --bench figures -- million` makes one and runs this on it.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[allow(dead_code, reason = "the window's tests use the rest")]
#[path = "../../tests/window/bench.rs"]
mod bench;
#[allow(dead_code, reason = "the window's tests use the rest")]
#[path = "../../tests/window/harness.rs"]
mod harness;
#[allow(dead_code, reason = "the other figures use the rest")]
#[path = "../figures/load.rs"]
mod load;
#[path = "../../tests/support/mod.rs"]
mod support;

mod bodies;
mod clock;
mod features;
mod million;

fn main() {
    // `cargo test --all-targets` runs this too, unoptimised and without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    match std::env::var_os("HOOKLOUPE_BENCH_HISTORY") {
        Some(folder) => million::all(folder.as_ref()),
        None => report("a million captures", "not measured: HOOKLOUPE_BENCH_HISTORY is not set"),
    }
    bodies::huge();
    bodies::typing();
    features::at_two_sizes();
}

fn report(what: &str, figure: impl std::fmt::Display) {
    println!("{:<62} {figure}", format!("window: {what}"));
}
