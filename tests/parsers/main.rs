//! The parsers that we wrote, and the writers of other tools' formats, as a library.
#![allow(clippy::unwrap_used, clippy::panic)]

mod checks;
mod curl;
mod documents;
mod http;
mod json;
mod mutated;
mod round_trip;
mod saved;

use std::ops::ControlFlow;

use bstr::BStr;
use hookloupe::formats::{self, Entry, EntryError, ReadOptions};
use proptest::test_runner::{Config, RngSeed};

fn read_with(text: &[u8], options: &ReadOptions) -> anyhow::Result<Vec<Result<Entry, EntryError>>> {
    let mut entries = Vec::new();
    formats::read(text, options, |entry| {
        entries.push(entry);
        ControlFlow::Continue(())
    })?;
    Ok(entries)
}

fn read(text: impl AsRef<[u8]>) -> anyhow::Result<Vec<Result<Entry, EntryError>>> {
    read_with(text.as_ref(), &ReadOptions::default())
}

#[track_caller]
fn all(text: impl AsRef<[u8]>) -> Vec<Entry> {
    read(text).unwrap().into_iter().collect::<Result<_, _>>().unwrap()
}

#[track_caller]
fn one(text: impl AsRef<[u8]>) -> Entry {
    let [entry] = all(text).try_into().unwrap();
    entry
}

/// Why the input, or its first entry, cannot be read.
#[track_caller]
fn problem(text: impl AsRef<[u8]>) -> String {
    match read(text) {
        Ok(mut entries) => entries.remove(0).unwrap_err().to_string(),
        Err(cause) => cause.to_string(),
    }
}

fn body(entry: &Entry) -> &BStr {
    BStr::new(entry.request.body())
}

/// The 13 forms of one signed request, by file name.
fn samples() -> Vec<(String, Vec<u8>)> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/imports");
    let files = std::fs::read_dir(folder).unwrap().map(Result::unwrap);
    let mut samples: Vec<_> = files
        .map(|file| (file.file_name().into_string().unwrap(), std::fs::read(file.path()).unwrap()))
        .filter(|(name, _)| name != "expected.json")
        .collect();
    samples.sort();
    assert_eq!(samples.len(), 13);
    samples
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
