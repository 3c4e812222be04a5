//! Every figure in `docs/performance.md`. `cargo bench --bench figures -- NAME...` runs some parts.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../../tests/support/mod.rs"]
mod support;

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/cli/mcp/client.rs"]
mod client;

mod features;
mod load;
mod million;
mod ratios;
mod receiver;

use std::fmt::Display;
use std::time::{Duration, Instant};

const PARTS: [(&str, fn()); 7] = [
    ("verify", features::verify),
    ("catalogue", features::catalogue),
    ("peer", receiver::against_the_peer),
    ("receiver", receiver::other_loads),
    ("ratios", ratios::all),
    ("features", features::at_two_sizes),
    ("million", million::all),
];

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this too, unoptimised and without the flag.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }
    for (name, run) in PARTS {
        if arguments.len() == 1 || arguments.iter().any(|argument| argument == name) {
            println!("\n## {name}");
            run();
        }
    }
}

fn report(what: impl Display, figure: impl Display) {
    println!("{:<62} {figure}", what.to_string());
}

fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let began = Instant::now();
    let result = work();
    (began.elapsed(), result)
}

/// The median of five runs.
fn median<T>(mut work: impl FnMut() -> T) -> Duration {
    let mut times = [(); 5].map(|()| timed(&mut work).0);
    times.sort();
    times[2]
}

fn shown(time: Duration) -> String {
    format!("{time:.2?}")
}
