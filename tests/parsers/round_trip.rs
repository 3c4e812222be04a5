//! Whatever is exported reads back as the same bytes.

use hookloupe::formats::{Entry, ExportFormat, Writer};
use hookloupe::model::Request;
use proptest::collection::vec;
use proptest::prelude::*;
use strum::VariantArray;

use crate::{all, seeded};

fn export(entries: &[Entry], format: ExportFormat) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new(), format).unwrap();
    entries.iter().for_each(|entry| writer.write(&format.print(entry, None).unwrap()).unwrap());
    writer.finish().unwrap()
}

/// Random bytes, random text, and text made of what the formats treat specially.
fn bodies() -> impl Strategy<Value = Vec<u8>> {
    let special = r#"(\r|\n|'|"|\\|\$|!|`|\^|@|###|```|\{\{a\}\}|< a|GET / HTTP/1\.1|curl -d|\[|\]|\\u0041| |\u{feff}|\u{a0}|Заказ){0,12}"#;
    let text = prop_oneof![any::<String>(), special].prop_map(String::into_bytes);
    prop_oneof![vec(any::<u8>(), 0..200), text]
}

fn entries() -> impl Strategy<Value = Entry> {
    let headers = vec(("X-[A-Za-z]{1,5}", "([!-~З][ -~З]{0,12}[!-~])?"), 0..4);
    let target = r"/[a-z%./{}\[\]'$;]{0,8}(\?[a-z=&]{0,6})?";
    ("POST|PUT|GET", target, headers, bodies()).prop_map(|(method, target, own, body)| {
        let headers = [("Host".to_owned(), "a.test".to_owned())].into_iter().chain(own);
        Entry {
            request: Request::new(&method, &target, headers, body).unwrap(),
            ..Entry::default()
        }
    })
}

/// All but the framing, which a format may add.
fn content(entry: &Entry) -> bstr::BString {
    let mut request = entry.request.clone();
    request.remove_header("content-length");
    request.to_bytes().into()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_format_keeps_heads_and_bodies(entries in vec(entries(), 1..4)) {
        for &format in ExportFormat::VARIANTS {
            let read: Vec<_> = all(export(&entries, format)).iter().map(content).collect();
            prop_assert_eq!(read, entries.iter().map(content).collect::<Vec<_>>(), "{}", format);
        }
    }

    #[test]
    fn json_lines_keep_everything(
        (head, body) in (bodies(), bodies()),
        (url, note, inexact) in any::<(Option<String>, Option<String>, bool)>(),
        millis in proptest::option::of(0..4_000_000_000_000_i64),
    ) {
        let arrived = millis.map(|millis| jiff::Timestamp::from_millisecond(millis).unwrap());
        let entries = [Entry { request: Request::from_bytes(head, body), url, arrived, inexact, note, ..Entry::default() }];
        prop_assert_eq!(all(export(&entries, ExportFormat::Jsonl)), entries);
    }
}
