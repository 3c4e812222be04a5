//! Files as people save and paste them give the same request as clean ones.

use bstr::ByteSlice;

use crate::{body, one, problem, samples};

type Change = fn(&[u8]) -> Vec<u8>;

fn below(top: &str, text: &[u8]) -> Vec<u8> {
    [top.as_bytes(), text].concat()
}

fn utf16(text: &[u8]) -> Vec<u8> {
    let text = format!("\u{feff}{}", text.to_str().unwrap());
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

const CHANGES: [(&str, Change); 14] = [
    ("time", |text| below("2026-09-30T11:37:48Z\n", text)),
    ("macOS prompt", |text| below("my-mac:shop me$ cat request\n", text)),
    ("Windows prompt", |text| below("C:\\shop>type request\r\n", text)),
    ("BOM", |text| below("\u{feff}", text)),
    ("UTF-16", utf16),
    ("LF", |text| text.replace("\r\n", "\n")),
    ("CRLF", |text| text.replace("\r\n", "\n").replace("\n", "\r\n")),
    ("empty lines", |text| below("\n \r\n\n", text)),
    ("title", |text| below("Заказ 12, from the log\n\n", text)),
    ("title with a colon", |text| below("Note: this one failed\n\n", text)),
    ("comment", |text| below("# it's from Monday\n", text)),
    ("prompt", |text| below("me@box:~/shop$ cat request\n", text)),
    ("final line break", |text| [text.trim_ascii_end(), b"\n"].concat()),
    ("Markdown", |text| [b"See:\n```\n", text.trim_ascii_end(), b"\n```\nThanks\n"].concat()),
];

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let expected = one(include_bytes!("../fixtures/imports/raw.http"));
    for (name, text) in samples() {
        let clean = one(&text);
        assert_eq!(body(&clean), body(&expected), "{name}");
        for header in ["webhook-id", "webhook-timestamp", "webhook-signature", "content-type"] {
            assert_eq!(clean.request.header(header), expected.request.header(header), "{name}");
        }
        assert!(!clean.inexact, "{name}");
        for (change, apply) in CHANGES {
            // A line break after the body may offer one more body to try.
            let mut read = one(apply(&text));
            read.other_bodies.clone_from(&clean.other_bodies);
            assert_eq!(read, clean, "{name} with {change}");
        }
    }
}

#[test]
fn a_prompt_before_a_command_is_passed_over() {
    for prompt in ["$ ", "% ", "me@box:~/a b$ ", "root@box:/# ", r"C:\Users\me>", "PS C:\\> ", "❯ "]
    {
        assert_eq!(body(&one(format!("{prompt}curl http://a.test -d x=1"))), "x=1", "{prompt}");
    }
}

#[test]
fn what_is_no_request_lists_the_formats() {
    let message = problem("Dear all,\nthe webhook is broken.");
    assert!(message.contains("cURL") && message.contains("HAR"), "{message}");
    assert_eq!(problem(" \n"), "There is no request in it.");
}

#[test]
fn a_record_keeps_the_query_that_is_its_payload() {
    let (headers, fields) = (r#""headers":{"host":"a.test"}"#, r#"{"pid":"1","sign":"ab"}"#);
    for record in [
        format!(
            r#"[{{{headers},"params":{{}},"query":{fields},"body":{{}},"webhookUrl":"https://a.test/"}}]"#
        ),
        format!(r#"{{"method":"GET",{headers},"query":{fields}}}"#),
        format!(r#"{{"method":"GET","url":"https://a.test/",{headers},"params":{fields}}}"#),
        format!(
            r#"{{"event":{{"method":"GET","url":"https://a.test/?pid=1&sign=ab",{headers}}}}}"#
        ),
    ] {
        assert_eq!(one(&record).request.payload_query(), Some("pid=1&sign=ab"), "{record}");
    }
}
