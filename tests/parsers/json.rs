//! HAR, ngrok, webhook.site, Svix Play and Lambda.

use base64::prelude::*;
use hookloupe::formats::Entry;
use serde_json::{Value, json};

use crate::{all, body, one, problem, read};

fn har_entry(headers: Value, post_data: Value) -> Value {
    let request = json!({
        "method": "POST", "url": "https://a.test/p?q=%7e", "httpVersion": "", "bodySize": -1,
        "headers": headers, "postData": post_data,
    });
    json!({ "startedDateTime": "2026-09-30T14:37:48.5+03:00", "request": request })
}

fn har(headers: Value, post_data: Value) -> Entry {
    one(json!({ "log": { "entries": [har_entry(headers, post_data)] } }).to_string())
}

#[test]
fn har_headers_come_in_each_exporters_shape() {
    let chrome = json!([{ "name": ":authority", "value": "b.test" }, { "name": ":path", "value": "/" }, { "name": "a", "value": "1" }]);
    for headers in [chrome, json!([["Host", "b.test"], ["a", "1"]])] {
        let entry = har(headers, Value::Null);
        assert_eq!(entry.request.head(), "POST /p?q=%7e HTTP/1.1\r\nHost: b.test\r\na: 1\r\n\r\n");
        assert_eq!(entry.arrived.unwrap().to_string(), "2026-09-30T11:37:48.5Z");
    }
}

#[test]
fn har_bodies_say_whether_they_can_be_trusted() {
    let length = |length: usize| json!([{ "name": "Content-Length", "value": length.to_string() }]);
    let params = json!([{ "name": "a", "value": "b c" }]);
    for (headers, data, expected, inexact) in [
        (length(2), json!({ "text": "//4=", "encoding": "base64" }), &b"\xff\xfe"[..], false),
        (json!([]), json!({ "text": "{}", "encoding": "base64" }), b"{}", false),
        (length(4), json!({ "text": "abcd", "encoding": "base64" }), b"abcd", false),
        (length(7), json!({ "text": "a=b%20c", "params": params }), b"a=b%20c", false),
        (json!([]), json!({ "params": params }), b"a=b+c", true),
        (length(9), json!({ "text": "cut" }), b"cut", true),
        (length(9), Value::Null, b"", true),
    ] {
        let entry = har(headers, data.clone());
        assert_eq!((body(&entry), entry.inexact), (expected.into(), inexact), "{data}");
    }
}

#[test]
fn a_broken_entry_is_named_and_the_others_are_read() {
    let good = har_entry(json!([]), Value::Null);
    let file = json!({ "log": { "entries": [7, good, { "request": { "url": "/" } }, good] } });
    let read_as = |text: &str| {
        let entries = read(text).unwrap().into_iter();
        let start = |cause: String| cause.split(':').next().unwrap().to_owned();
        entries
            .map(|entry| entry.map_or_else(|cause| start(cause.to_string()), |_| "ok".into()))
            .collect::<Vec<_>>()
    };
    let text = file.to_string();
    assert_eq!(read_as(&text), ["Entry 1", "ok", "Entry 3", "ok"]);
    assert_eq!(read_as(&text[..text.len() - 20]), ["Entry 1", "ok", "Entry 3", "Line 1"]);
    assert_eq!(read_as(&format!("{good}\n{{\"cut\n\n{good}\n")), ["ok", "Line 2", "ok"]);
    assert_eq!(problem(r#"{"log":{"entries":[]}}"#), "There is no request in it.");
}

#[test]
fn ngroks_raw_message_is_preferred() {
    let ngrok = |raw: &[u8]| {
        let request = json!({ "method": "POST", "uri": "/a", "headers": { "X-A": ["1", "2"] }, "raw": BASE64_STANDARD.encode(raw) });
        one(json!({ "id": "1", "start": "2026-09-30T04:37:48-07:00", "request": request, "response": null }).to_string())
    };
    let whole = b"POST /b HTTP/1.1\r\nx-b:1\r\nContent-Length: 1\r\n\r\n\xff";
    assert_eq!(ngrok(whole).request.to_bytes(), whole);
    assert!(ngrok(&whole[..whole.len() - 1]).inexact);
    assert_eq!(
        body(&ngrok(b"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n")),
        "{}"
    );
    assert_eq!(ngrok(b"{}").request.to_bytes(), b"POST /a HTTP/1.1\r\nX-A: 1\r\nX-A: 2\r\n\r\n{}");
    assert_eq!(ngrok(whole).arrived.unwrap().as_second(), 1_790_768_268);
}

#[test]
fn webhook_site_has_one_record_or_a_list() {
    let record = json!({
        "uuid": "1", "type": "web", "method": "POST", "url": "https://a.test/1", "content": "",
        "headers": { "content-length": [""] }, "request": { "a": "b" }, "created_at": "2026-09-30 11:37:48",
        "sorting": 1_790_768_268_000_000_u64,
    });
    let entry = one(record.to_string());
    assert_eq!((body(&entry), entry.inexact), ("a=b".into(), true));
    assert_eq!(entry.arrived.unwrap().as_second(), 1_790_768_268);
    assert_eq!(all(json!([record, record]).to_string()).len(), 2);
    assert!(problem(record.to_string().replace("web", "email")).contains("“email”"));
}

#[test]
fn lambda_events_give_back_the_request() {
    let v1 = one(json!({
        "httpMethod": "POST", "path": "/a", "headers": { "Host": "a.test", "X-A": "2" },
        "multiValueHeaders": { "X-A": ["1", "2"] }, "queryStringParameters": { "q": "b c" }, "body": null,
        "requestContext": { "path": "/prod/a" },
    }).to_string());
    assert_eq!(
        v1.request.head(),
        "POST /a?q=b+c HTTP/1.1\r\nX-A: 1\r\nX-A: 2\r\nHost: a.test\r\n\r\n"
    );
    assert_eq!((v1.url.unwrap(), v1.arrived), ("https://a.test/prod/a?q=b+c".into(), None));

    let v2 = one(json!({
        "version": "2.0", "rawPath": "/a", "rawQueryString": "q=%7e", "cookies": ["a=1", "b=2"],
        "requestContext": { "http": { "method": "PUT" }, "timeEpoch": 1_500 },
        "body": "/w==", "isBase64Encoded": true,
    })
    .to_string());
    assert_eq!(v2.request.to_bytes(), b"PUT /a?q=%7e HTTP/1.1\r\ncookie: a=1; b=2\r\n\r\n\xff");
    assert_eq!(v2.arrived.unwrap().as_millisecond(), 1_500);

    let balanced = json!({ "httpMethod": "GET", "path": "/", "queryStringParameters": { "q": "b%20c" }, "requestContext": { "elb": {} } });
    assert_eq!(one(balanced.to_string()).request.target(), "/?q=b%20c");
}
