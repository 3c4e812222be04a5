//! The fuzz targets' checks on their seeds, and on seeded random changes to those.

use std::path::Path;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;

use crate::{checks, seeded};

/// What the parsers treat specially.
const PIECES: [&str; 31] = [
    "<",
    ">",
    "&",
    "/",
    "]]>",
    "%",
    "--",
    "",
    "\r",
    "\n",
    "\r\n",
    "\"",
    "'",
    "\\",
    "$'",
    "^",
    " ",
    ":",
    ",",
    "=",
    "-",
    "{",
    "}",
    "[",
    "]",
    "0",
    "99999999999999999999",
    "\\u",
    "###",
    "З",
    "\0",
];

fn check(property: fn(&[u8]), folders: &[&str]) {
    let files = folders
        .iter()
        .flat_map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap());
    let mut seeds: Vec<_> =
        files.map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect();
    seeds.sort();
    seeds.iter().for_each(|seed| property(seed));

    let changes = vec((any::<Index>(), 0..4_usize, select(&PIECES[..])), 1..5);
    let run =
        TestRunner::new(seeded(500)).run(&(select(seeds), changes), |(mut input, changes)| {
            for (at, removed, piece) in changes {
                let at = at.index(input.len() + 1);
                input.splice(at..input.len().min(at + removed), piece.bytes());
            }
            property(&input);
            Ok(())
        });
    run.unwrap();
}

#[test]
fn head_tap() {
    check(checks::head_tap, &["tests/fixtures/seeds/head_tap"]);
}

#[test]
fn json_tokens() {
    check(checks::json_tokens, &["tests/fixtures/seeds/json_tokens"]);
}

#[test]
fn curl() {
    check(checks::curl, &["tests/fixtures/seeds/curl"]);
}

#[test]
fn import() {
    check(checks::import, &["tests/fixtures/imports", "tests/fixtures/seeds/import"]);
}

#[test]
fn filter() {
    check(checks::filter, &["tests/fixtures/seeds/filter"]);
}

#[test]
fn provider_file() {
    check(checks::provider_file, &["assets/providers"]);
}

#[test]
fn document() {
    check(checks::document, &["tests/fixtures/seeds/document"]);
}
