use std::io::Write;

use bytes::Bytes;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn source(body: impl AsRef<[u8]>, mode: Mode) -> Source {
    Content::under(b"", Bytes::copy_from_slice(body.as_ref()), false).source(mode)
}

fn shown(row: &Row) -> String {
    " ".repeat(row.indent)
        + &row.cells.iter().map(|cell| cell.shows.to_string()).collect::<String>()
}

fn lines(source: Source, columns: usize) -> Vec<String> {
    let document = Document::new(source, columns);
    (0..document.row_count()).map(|index| shown(&document.row(index).unwrap())).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn find_reads_the_declared_charset() {
    let form = source("a=%B6%A9%B5%A5+%B5%A5&charset=gbk", Mode::Raw);
    assert_eq!(find(&form, "单"), [8..14, 15..21]);
    let text = source(b"\xb5\xa5\xb6\xa9-\xb6\xa9", Mode::Raw);
    assert!(find(&text, "订").is_empty());
    let labelled = text.with_head("Content-Type: text/plain; charset=GBK\r\n".into());
    assert_eq!(find(&labelled, "订"), [2..4, 5..7]);
}

#[test]
fn a_pretty_form_is_read_in_its_declared_charset() {
    let body = "a=%B6%A9%B5%A5+%81A%FF%B6&b=1";
    let shown_in = |label: &str, mode| {
        let head = format!("Content-Type: application/x-www-form-urlencoded; charset={label}");
        lines(Content::under(b"", body.into(), true).source(mode).with_head(head.into()), 80)
    };
    assert_eq!(shown_in("GBK", Mode::Pretty), ["a  订单 丄‹FF›‹B6›", "b  1"]);
    assert_eq!(shown_in("GBK", Mode::Raw), [body]);
    for label in ["utf-16", "iso-2022-jp", "iso-2022-kr", "big5", "windows-1251"] {
        assert!(shown_in(label, Mode::Pretty)[0].starts_with("a  "), "{label}");
    }
}

#[test]
fn pretty_json_alters_no_number_key_or_escape() {
    let body = r#"{"z":1.10,"z":[1E400,{ },[]],"\u0061":"\/\"年\\","n":{"k":null}}"#;
    let expected = [
        "{",
        r#"  "z": 1.10,"#,
        r#"  "z": ["#,
        "    1E400,",
        "    {},",
        "    []",
        "  ],",
        r#"  "\u0061": "\/\"年\\","#,
        r#"  "n": {"#,
        r#"    "k": null"#,
        "  }",
        "}",
    ];
    assert_eq!(lines(source(body, Mode::Pretty), 80), expected);
    assert_eq!(source(body, Mode::Pretty).text(0..body.len(), 1000).unwrap(), expected.join("\n"));
}

#[test]
fn keys_strings_and_numbers_are_told_apart() {
    let row = source(r#"{"k" :"v:","n":1}"#, Mode::Raw).rows().next().unwrap();
    let styles = [2, 7, 15, 16].map(|at| row.cells[at].style);
    assert_eq!(styles, [Style::Key, Style::Text, Style::Literal, Style::Plain]);
}

#[test]
fn raw_names_what_cannot_be_seen() {
    let body =
        ["\u{feff}a\u{200b}b\t\u{202e}\x1b\r\n👩\u{200d}💻 Я\0".as_bytes(), b"\xff\xd0"].concat();
    let expected = ["‹BOM›a‹ZWSP›b→‹U+202E›‹ESC›‹CR›¶", "👩\u{200d}💻 Я‹NUL›‹FF›‹D0›"];
    assert_eq!(lines(source(&body, Mode::Raw), 80), expected);
    assert_eq!(one_line(b"a\r\nbcd", 4), "a‹CR›¶b…");
}

#[test]
fn wide_characters_take_two_columns() {
    assert_eq!(lines(source("年度订阅ab", Mode::Raw), 5), ["年度", "订阅a", "b"]);
}

#[test]
fn a_form_is_a_table_of_decoded_fields() {
    let content = Content::under(b"", "to=%2B1+555&note=%D0%AF%FF%zz=&flag".into(), true);
    assert_eq!(
        lines(content.source(Mode::Pretty), 80),
        ["to    +1 555", "note  Я‹FF›%zz=", "flag"]
    );
}

#[test]
fn pretty_forms_wrap_between_words_and_mark_no_line_end() {
    let pretty = |body: &str, is_form| {
        lines(Content::under(b"", body.to_owned().into(), is_form).source(Mode::Pretty), 20)
    };
    assert_eq!(
        pretty(r#"{"a":"оплата заказа принята"}"#, false),
        ["{", r#"  "a": "оплата "#, r#"    заказа принята""#, "}"]
    );
    assert_eq!(
        pretty("a=payment+of+the+order%0D%0Aok", true),
        ["a  payment of the ", "   order", "   ok"]
    );
    assert_eq!(
        pretty("no signature was found\r\n\nbye\n", false),
        ["no signature was ", "found", "", "bye"]
    );
}

#[test]
fn hex_lines_up_a_short_last_row() {
    let expected =
        ["00000000  61 62 63 64 65 66 67 00  abcdefg.", "00000008  ff                       ."];
    assert_eq!(lines(source(b"abcdefg\0\xff", Mode::Hex), 50), expected);
}

#[test]
fn gzip_is_unpacked_within_the_limit() {
    let packed = gzip(b"[1]");
    assert_eq!(lines(source(&packed, Mode::Pretty), 80), ["[", "  1", "]"]);
    assert_eq!(source(&packed, Mode::Hex).bytes()[..], packed);

    let cut = Content::under(b"", packed[..packed.len() - 4].to_vec().into(), false);
    assert!(matches!(cut.note(), Some(Note::BadGzip(_))));

    let four_gibibytes = gzip(&vec![0; 1 << 20]).repeat(4096);
    let bomb = Content::under(b"", four_gibibytes.into(), false);
    assert_eq!(bomb.note(), Some(&Note::UnpackedInPart));
    assert_eq!(bomb.source(Mode::Pretty).bytes().len(), UNPACKED_LIMIT_BYTES);
}

#[test]
fn a_million_levels_are_shown_and_fold() {
    let body = "[".repeat(1_000_000) + &"]".repeat(1_000_000);
    let document = Document::new(source(body, Mode::Pretty), 80);
    assert_eq!(shown(&document.row(999_999).unwrap()), " ".repeat(40) + "[]");
    let mut folds = Folds::default();
    folds.toggle(&document, 1);
    assert_eq!((document.row_count(), folds.line_count(&document)), (1_999_999, 3));
}

#[test]
fn folds_hide_rows_and_survive_another_width() {
    let body = r#"{"long":"0123456789012345678901234567890","a":{"b":[1,2]},"c":3}"#;
    let [wide, narrow] = [80, 20].map(|columns| Document::new(source(body, Mode::Pretty), columns));
    let mut folds = Folds::default();
    folds.toggle(&wide, 3);
    folds.toggle(&wide, 2);
    let line =
        |folds: &Folds, document, line| shown(&folds.shown(document, folds.row_at(line)).unwrap());
    assert_eq!([2, 3].map(|at| line(&folds, &wide, at)), [r#"  "a": {…},"#, r#"  "c": 3"#]);
    assert_eq!([2, 5, 8].map(|row| folds.line_of(row)), [2, 2, 3]);
    assert_eq!(line(&folds.rewrapped(&wide, &narrow), &narrow, 4), r#"  "a": {…},"#);
    folds.reveal(4);
    assert_eq!(folds.line_count(&wide), wide.row_count());
}

#[test]
fn find_ignores_case_and_encoding() {
    let body = r"ЗАКАЗ 1 \u0417\u0430\u043A\u0430\u0437 1 %D0%B7%D0%B0%D0%BA%D0%B0%D0%B7+1 a.c";
    assert_eq!(find(&source(body, Mode::Raw), "заказ 1"), [0..12, 13..45, 46..78]);
    assert_eq!(find(&source("abc a.c", Mode::Raw), "a.c").first(), Some(&(4..7)));
    assert_eq!(find(&source(b"a\r\n\xff", Mode::Hex), "0a ff").first(), Some(&(2..4)));
    assert_eq!(find(&source("a".repeat(20_000), Mode::Raw), "a").len(), MATCH_LIMIT);
}

fn awkward_bytes() -> impl Strategy<Value = Vec<u8>> {
    let pieces =
        ["{", "}", "[", "]", "\"", "\\", ":", ",", " ", "\n", "1", "%", "%D0", "&", "=", "年"];
    let piece = prop_oneof![4 => prop::sample::select(pieces.to_vec()).prop_map(Vec::from), 1 => any::<u8>().prop_map(|byte| vec![byte])];
    prop::collection::vec(piece, 0..200).prop_map(|pieces| pieces.concat())
}

fn valid_json() -> impl Strategy<Value = String> {
    let leaf = prop::sample::select(vec!["1.10", "null", r#""a \" ]\\""#, r#""年 度""#])
        .prop_map(String::from);
    let space = || prop::sample::select(vec![0, 0, 1, 1500]).prop_map(|count| " ".repeat(count));
    leaf.prop_recursive(4, 40, 5, move |inner| {
        (prop::collection::vec(inner, 0..5), any::<bool>(), space()).prop_map(
            |(items, is_array, space)| {
                let key = if is_array { String::new() } else { format!(r#""k"{space}:"#) };
                let items: Vec<_> =
                    items.iter().map(|item| format!("{key}{item}{space}")).collect();
                let (open, close) = if is_array { ('[', ']') } else { ('{', '}') };
                format!("{open}{space}{}{close}", items.join(","))
            },
        )
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 128, ..Config::default() })]

    #[test]
    fn rows_cover_any_bytes_exactly_once(body in awkward_bytes(), columns in 1..90_usize) {
        let content = Content::under(b"", body.clone().into(), true);
        for mode in [Mode::Pretty, Mode::Raw, Mode::Hex] {
            let document = Document::new(content.source(mode), columns);
            let mut end = 0;
            for index in 0..document.row_count() {
                let span = document.row(index).unwrap().span;
                prop_assert_eq!((span.start, document.row_of(span.start)), (end, index));
                end = span.end;
            }
            prop_assert_eq!(end, body.len());
        }
    }

    #[test]
    fn pretty_json_keeps_every_token(body in valid_json(), columns in 1..90_usize) {
        let document = Document::new(source(&body, Mode::Pretty), columns);
        let rows = (0..document.row_count()).map(|index| document.row(index).unwrap());
        let text: String = rows.flat_map(|row| row.cells).map(|cell| cell.shows.to_string()).collect();
        let tokens = |text: &str| -> Vec<String> {
            crate::body::json::Tokens::new(text.as_bytes()).map(|token| text[token.span].to_owned()).collect()
        };
        prop_assert_eq!(tokens(&text), tokens(&body));
    }
}

#[test]
fn a_row_can_spell_out_its_escapes() {
    let spelled = |body| source(body, Mode::Raw).rows().next().unwrap().unescaped();
    assert_eq!(spelled(r#""\u5e74\ud83d\ude00 \\u0041\/""#).unwrap(), r#""年😀 \\u0041\/""#);
    assert_eq!(spelled(r#""\\u0041\n""#), None);
}

#[test]
fn xml_is_outlined_or_else_shown_raw_with_its_cause() {
    let head = b"Content-Type: text/xml; charset=windows-1251";
    let content = Content::under(head, b"<x><a>\xff</a><b>{\"c\":1.0}</b></x>"[..].into(), false);
    let pretty = content.source(Mode::Pretty);
    assert_eq!(pretty.bytes(), r#"{"a":"я","b":{"c":1.0}}"#);
    assert_eq!(pretty.field_at(19, 0).unwrap().path.to_string(), "b.c");
    assert!(!content.keeps_spans());

    let broken = Content::under(b"", "<x><a></x>".into(), false);
    assert_eq!(broken.best_mode(), Mode::Raw);
    assert!(broken.note().unwrap().to_string().starts_with("The XML is malformed at byte 6"));
    assert_eq!(Content::under(b"", "<!DOCTYPE html><p>Down".into(), false).note(), None);
}
