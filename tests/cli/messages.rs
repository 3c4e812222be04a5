//! The Fluent files against each other and against the code.

use std::collections::{BTreeMap, BTreeSet};

use hookloupe::text::Language;
use regex::Regex;

/// Each message's id, with the variables that it uses.
fn messages(language: Language) -> BTreeMap<String, BTreeSet<String>> {
    let message = Regex::new(r"(?m)^([a-z][\w-]*) =(.*(?:\n+[ }].*)*)").unwrap();
    let variable = Regex::new(r"\$[a-z]\w*").unwrap();
    let variables = |text: &str| {
        let placeables = text.split('{').skip(1).filter_map(|rest| rest.split(['}', '\n']).next());
        placeables
            .flat_map(|inside| variable.find_iter(inside))
            .map(|name| name.as_str().to_owned())
            .collect()
    };
    let mut all = BTreeMap::new();
    for source in language.sources() {
        if let Err((_, errors)) = fluent_bundle::FluentResource::try_new(source.to_owned()) {
            panic!("{language:?}: {errors:?}");
        }
        for found in message.captures_iter(source) {
            assert!(
                all.insert(found[1].to_owned(), variables(&found[2])).is_none(),
                "{language:?} has {} twice",
                &found[1]
            );
        }
    }
    all
}

fn code() -> String {
    fn read(folder: &std::path::Path) -> String {
        let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        files
            .map(
                |path| {
                    if path.is_dir() { read(&path) } else { std::fs::read_to_string(path).unwrap() }
                },
            )
            .collect()
    }
    let all = read(concat!(env!("CARGO_MANIFEST_DIR"), "/src").as_ref());
    all.lines().filter(|line| !line.trim_start().starts_with("//")).collect()
}

#[test]
fn every_message_that_the_code_names_exists() {
    let (english, code) = (messages(Language::English), code());
    let named = Regex::new(r#"\bt!\(\s*"([\w-]+)""#).unwrap();
    let named: BTreeSet<_> = named.captures_iter(&code).map(|found| found[1].to_owned()).collect();
    assert!(named.len() > 100);
    assert_eq!(Vec::from_iter(named.iter().filter(|id| !english.contains_key(*id))), [""; 0]);
}

#[test]
fn each_translation_has_every_message_with_its_variables() {
    let english = messages(Language::English);
    for language in [Language::Russian, Language::Chinese] {
        let translated = messages(language);
        let differs = |id: &&String| english.get(*id) != translated.get(*id);
        let wrong: BTreeSet<_> = english.keys().chain(translated.keys()).filter(differs).collect();
        assert!(wrong.is_empty(), "{language:?}: {wrong:?}");
    }
}
