//! XML, multipart forms and documents inside fields.

use base64::prelude::*;
use hookloupe::body::document::{self, Malformed, Syntax};
use hookloupe::body::edit::FieldEdit;
use hookloupe::body::json;
use proptest::prelude::*;

use crate::seeded;

fn read(body: &[u8], path: &str) -> Vec<String> {
    let found = document::find(body, &path.parse().unwrap());
    found.iter().map(|value| String::from_utf8_lossy(&value.bytes).into()).collect()
}

fn edited(body: &str, edit: &str) -> String {
    let edit = match edit.split_at(1) {
        ("+", added) => FieldEdit::adding(added),
        ("-", path) => FieldEdit::unsetting(path),
        _ => edit.parse(),
    };
    String::from_utf8(edit.unwrap().apply(body.as_bytes(), true).unwrap()).unwrap()
}

fn part(name: &str, value: &str) -> String {
    format!("--b1\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n")
}

/// `inner` as the field `data` of a body of each kind.
fn holders(inner: &str) -> [String; 6] {
    let token = format!("eyJhbGciOiJub25lIn0.{}.c2ln", BASE64_URL_SAFE_NO_PAD.encode(inner));
    [
        format!(r#"{{"a":1.10,"data":{}}}"#, json::quote(inner)),
        format!(r#"{{"a":1.10,"data":"{token}"}}"#),
        format!("a=1.10&data={}", hookloupe::body::form::encode(inner.as_bytes())),
        format!("<xml><a>1.10</a><data>{}</data></xml>", BASE64_STANDARD.encode(inner)),
        format!("<xml><a>1.10</a><data><![CDATA[{inner}]]></data></xml>"),
        part("a", "1.10") + &part("data", inner) + "--b1--\r\n",
    ]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_text_is_set_and_read_back_through_every_wrapping(text in "(\\PC|[\\]<>&%\"\\\\\r\n]|\\]\\]>){0,12}") {
        for body in holders(r#"{"id":"счёт 7%","b":"\/"}"#) {
            let new = edited(&body, &format!("data.id={text}"));
            prop_assert_eq!(read(new.as_bytes(), "data.id"), [text.clone()]);
            prop_assert_eq!(read(new.as_bytes(), "data.b"), ["/"]);
            prop_assert_eq!(read(new.as_bytes(), "a"), ["1.10"]);
            prop_assert_eq!(edited(&new, "data.id=счёт 7%"), edited(&body, "data.id=счёт 7%"));
        }
    }
}

#[test]
fn only_the_edited_bytes_change() {
    let xml = "<x>\n <a><![CDATA[1]]></a><b k='v'>&#65;</b><c/><i>1</i><i>2</i></x>";
    for (edit, old, new) in [
        ("a=я", "[1]", "[я]"),
        ("b.@k=\"", "'v'", "'&quot;'"),
        ("c=<", "<c/>", "<c>&lt;</c>"),
        ("i[1]=3", ">2<", ">3<"),
        ("+d=4", "</x>", "<d><![CDATA[4]]></d></x>"),
        ("-i", "<i>1</i><i>2</i>", ""),
    ] {
        assert_eq!(edited(xml, edit), xml.replace(old, new));
    }
    let nested = r#"{"data":"{\"\u5e74\":\"\ud83c\udf89\/\", \"sum\":1}"}"#;
    assert_eq!(edited(nested, "data.sum:=25"), nested.replace(":1}", ":25}"));
    let form = part("p[a]", "1") + "--b1--\r\n";
    assert_eq!(edited(&form, "+p.b=2"), part("p[a]", "1") + &part("p[b]", "2") + "--b1--\r\n");
    let early_end = "p.a=\r\n--b1--".parse::<FieldEdit>().unwrap();
    assert!(early_end.apply(form.as_bytes(), true).is_err());
}

#[test]
fn xml_in_gbk_is_shown_and_edited_in_it() {
    let xml = b"<?xml version='1.0' encoding='GBK'?><x><a>\xb6\xa9</a><b>1</b></x>";
    let outline = document::outline(xml, encoding_rs::GBK).unwrap();
    assert_eq!(String::from_utf8(outline).unwrap(), r#"{"a":"订","b":"1"}"#);
    let new = "b=订".parse::<FieldEdit>().unwrap().apply(xml, false).unwrap();
    assert!(new.ends_with(b"<a>\xb6\xa9</a><b>\xb6\xa9</b></x>"));
}

#[test]
fn what_is_malformed_or_too_large_has_no_fields() {
    let cause = |body: &str| {
        assert_eq!(read(body.as_bytes(), "a"), [""; 0]);
        document::entries(body.as_bytes(), Syntax::of(body.as_bytes())).unwrap_err()
    };
    assert_eq!(cause("<!DOCTYPE x [<!ENTITY e 'v'>]><x><a>&e;</a></x>"), Malformed::Doctype);
    for xml in ["<x><a>&e;</a></x>", "<x><a>1</b></x>", "<x><a>1</a>", "<x><a>1</a></x><x/>"] {
        assert!(matches!(cause(xml), Malformed::Xml(..)), "{xml}");
    }
    assert_eq!(cause(&"<a>".repeat(100_000)), Malformed::TooLarge);
    assert_eq!(cause(&format!("<x>{}</x>", "<a/>".repeat(100_001))), Malformed::TooLarge);
    for form in [part("a", "1"), part("a", "1") + "--b1--\r\n" + &part("a", "2")] {
        assert!(matches!(cause(&form), Malformed::Part(_)));
    }
    let deep = (0..8)
        .fold(r#"{"a":1}"#.to_owned(), |inner, _| format!(r#"{{"a":{}}}"#, json::quote(&inner)));
    assert_eq!(read(deep.as_bytes(), &["a"; 9].join(".")), [""; 0]);
}

#[test]
fn a_stray_byte_before_an_escape_leaves_the_outline_json() {
    let body = b"{\"a\":\"\xca\\\"x\",\"b\":\"\xb6\xa9\"}";
    let outline = document::outline(body, encoding_rs::GBK).unwrap();
    assert_eq!(String::from_utf8(outline).unwrap(), "{\"a\":\"\u{fffd}\\\"x\",\"b\":\"订\"}");
}
