//! Users' own provider files, and the docs that are made from ours.

use std::fmt::Write;

use hookloupe::model::Reply;
use hookloupe::provider::{Catalogue, Provider, SchemeSpec};
use hookloupe::signing::{self, Coverage};
use itertools::Itertools;

use crate::fixtures::{CATALOGUE, NOW, case, provider};

const HEAD: &str = "name = 'Mine'\n\n[scheme]\nsignature = 'header:X-Sig'\n";

#[test]
fn a_mistake_names_its_line_and_leaves_the_other_providers() {
    for (rest, line, words) in [
        ("signed = '{body}", 5, "string"),
        ("signed = '{body}'\nencodng = 'hex'", 6, "encodng"),
        ("signed = '{body}'\nalgorithm = 'sha-256'", 6, "hmac-sha256, hmac-sha1"),
        ("signed = '{bodi}'", 5, "no part “bodi”"),
        ("signed = '{body}'\n[event]\nid = [\n'json:id',\n'id']", 9, "not a place"),
        ("signed = '{body}'\n[delivery]\nsuccess = 'ok'", 7, "not a status"),
        ("signed = '{body}'\n[delivery]\ntimeout = 5", 7, "duration"),
        ("", 3, "“signed”"),
        ("signed = 'body'", 3, "no part"),
        ("signed = '{body}'\nalgorithm = 'sha256'", 3, "anyone could"),
        ("signed = '{timestamp}{body}'", 3, "where the timestamp is"),
        ("signed = '{body}'\ntimestamp = 'header:T'", 3, "prove nothing"),
        ("signed = '{timestamp}'\ntimestamp_entry = 't='", 3, "“separator”"),
        ("signed = '{json:a if json:b}'", 3, "“if”"),
        (
            "signed = '{timestamp}'\ntimestamp = 'header:T'\ntimed = false",
            3,
            "where the timestamp is",
        ),
        ("signed = '{body}'\n[[variant]]\nprefix = 'a'", 6, "“when”"),
        ("signed = '{body}'\n[[variant]]\nwhen = 'json:s'\nsignature = 'json:s'", 6, "whole body"),
        ("signed = '{body}'\n[[handshake]]\nbody = '{secret|hex}'", 6, "anyone who asks"),
    ] {
        let catalogue = Catalogue::load([("dir/Mine.toml".to_owned(), format!("{HEAD}{rest}"))]);
        let message = catalogue.problems()[0].to_string();
        assert!(message.starts_with(&format!("dir/Mine.toml, line {line}: ")), "{message}");
        assert!(message.contains(words), "{message}");
        assert_eq!(catalogue.all().len(), CATALOGUE.all().len());
    }
}

#[test]
fn a_copy_saved_on_windows_or_typed_in_capitals_judges_alike() {
    for built_in in CATALOGUE.all() {
        let text = Catalogue::built_in_file(&built_in.id).unwrap().replace('\n', "\r\n");
        let text = text
            .replace("algorithm = \"hmac-sha", "algorithm = \"HMAC-SHA")
            .replace("\"header:", "\"Header: ");
        let catalogue =
            Catalogue::load([(format!("{}.TOML", built_in.id), format!("\u{feff}\r\n{text}"))]);
        let copy = catalogue.get(&built_in.id).unwrap();
        assert!(!copy.is_built_in, "{:?}", catalogue.problems());
        let case = case(&format!("{}/valid-plain", built_in.id));
        let found = signing::judge(copy, &case.request(), &case.context(&case.keys()));
        assert_eq!(found, case.judge(&case.request()), "{}", built_in.id);
        signing::self_test(copy, NOW).unwrap();
    }
}

#[test]
fn a_signature_that_overwrites_what_it_signs_fails_the_self_test() {
    let read = |signed| Provider::read("a.toml", &format!("{HEAD}signed = '{signed}'")).unwrap();
    signing::self_test(&read("{header:X-Id}{body}"), NOW).unwrap();
    assert!(signing::self_test(&read("{header:X-Sig}{body}"), NOW).is_err());
}

#[test]
fn success_is_what_each_provider_counts() {
    let delivered = |id, reply| provider(id).counts_as_delivered(&reply);
    assert!(delivered("snapex", Reply::empty(204)) && !delivered("snapex", Reply::empty(302)));
    assert!(delivered("woocommerce", Reply::empty(302)) && !delivered("linear", Reply::empty(204)));
    assert!(
        !delivered("alipay", Reply::text(200, "ok")) && !delivered("xero", Reply::text(200, "ok"))
    );
    for built_in in CATALOGUE.all() {
        let is_computed = !built_in.replies.is_empty();
        assert!(
            is_computed || built_in.counts_as_delivered(&built_in.success_reply()),
            "{}",
            built_in.id
        );
    }
    let gaps = |id| provider(id).retry_gaps().iter().map(|gap| gap.as_secs()).collect_vec();
    assert_eq!(gaps("snapex"), [10, 60, 300, 900]);
    assert_eq!(gaps("ironixpay"), [15, 60, 300, 3_600, 21_600, 86_400]);
    assert!(provider("mailgun").gives_up_on(406) && !provider("mailgun").gives_up_on(500));
}

fn table() -> String {
    let mut table = String::from(
        "| Provider | Id | Algorithm | Of the body, it covers | Evidence |\n|---|---|---|---|---|\n",
    );
    for built_in in CATALOGUE.all() {
        let covered =
            built_in.schemes().map(|scheme| match signing::coverage(built_in, scheme, None) {
                Coverage::EveryByte => "every byte".to_owned(),
                Coverage::Values => "the values".to_owned(),
                Coverage::Checksum => "**a CRC-32**".to_owned(),
                Coverage::Fields(names) if names.len() == 1 => format!("`{}`", names[0]),
                Coverage::Fields(names) => format!("**{} fields**", names.len()),
                Coverage::Nothing => "**nothing**".to_owned(),
            });
        let cells = [
            built_in
                .docs
                .as_ref()
                .map_or(built_in.name.clone(), |link| format!("[{}]({link})", built_in.name)),
            format!("`{}`", built_in.id),
            built_in.schemes().map(|scheme| scheme.label()).unique().join(", "),
            covered.unique().join(", or "),
            built_in.source.unwrap().to_string(),
        ];
        writeln!(table, "| {} |", cells.join(" | ")).unwrap();
    }
    table
}

#[test]
fn the_docs_table_is_that_of_the_files() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/providers.md");
    let page = std::fs::read_to_string(path).unwrap().replace('\r', "");
    let expected = format!("{}{}", page.split("| Provider | Id |").next().unwrap(), table());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, expected).unwrap();
    }
    assert!(page == expected, "run `UPDATE_DOCS=1 cargo test --test schemes docs_table`");
}

#[test]
fn the_docs_examples_are_sound_and_every_key_of_a_scheme_is_described() {
    let page = include_str!("../../docs/provider-file.md");
    let example = page.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    signing::self_test(&Provider::read("acme.toml", example).unwrap(), NOW).unwrap();
    let keys = serde_json::to_value(SchemeSpec::default()).unwrap();
    assert!(keys.as_object().unwrap().len() > 20);
    for key in keys.as_object().unwrap().keys() {
        let pages = [page, include_str!("../../docs/tokens.md")];
        assert!(pages.iter().any(|page| page.contains(&format!("`{key}`"))), "{key}");
    }
}

#[test]
fn the_example_of_a_token_is_sound() {
    let page = include_str!("../../docs/tokens.md");
    let example = page.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    signing::self_test(&Provider::read("acme.toml", example).unwrap(), NOW).unwrap();
}
