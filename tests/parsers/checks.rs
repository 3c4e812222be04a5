//! What must hold for any input to each parser. The fuzz targets and `mutated.rs` both call these.

use std::ops::ControlFlow;

use bstr::ByteSlice;
use hookloupe::body::document::{self, Kind, Syntax};
use hookloupe::body::edit::{Change, FieldEdit, NewValue};
use hookloupe::body::json::{self, Tokens};
use hookloupe::body::{FieldPath, Step};
use hookloupe::formats::{self, Entry, ExportFormat, ReadOptions, Writer};
use hookloupe::model::filter::{self, Test};
use hookloupe::model::{Filter, Keys, Request, Secret};
use hookloupe::net::receiver::Tap;
use hookloupe::provider::Provider;
use hookloupe::signing::{self, Context, Signer};
use jiff::Timestamp;
use serde_json::Value;

/// The same heads are found however the bytes are cut into reads, and each is as it was sent.
pub fn head_tap(input: &[u8]) {
    let heads = |read_bytes: usize| {
        let (mut tap, mut heads) = (Tap::default(), Vec::new());
        for read in input.chunks(read_bytes) {
            tap.record(read);
            while let Some(length) = tap.leftover().and_then(framing)
                && let Some(request) = tap.take_head(length)
            {
                assert!(input.contains_str(request.head()));
                heads.push(request);
            }
        }
        heads
    };
    let whole = heads(usize::MAX);
    assert_eq!(heads(1 + input.len() % 7), whole);
    if framing(input).is_some() {
        assert!(!whole.is_empty());
    }
}

/// What hyper would say of a whole head: its body's length, or `None` for chunks.
fn framing(bytes: &[u8]) -> Option<Option<u64>> {
    let head = Request::parse_head(&bytes.to_vec().into()).ok()?;
    let length = head.header_text("content-length").map_or(Some(0), |text| text.parse().ok())?;
    Some(head.header("transfer-encoding").is_none().then_some(length))
}

/// Tokens cover all but white space, and in valid JSON each field is where serde_json finds it.
pub fn json_tokens(input: &[u8]) {
    let mut end = if input.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    for token in Tokens::new(input) {
        assert!(input[end..token.span.start].trim_ascii().is_empty() && !token.span.is_empty());
        end = token.span.end;
    }
    assert!(input[end..].trim_ascii().is_empty());

    let parsed = serde_json::from_slice::<Value>(input).ok();
    for (path, pointer) in [("a", "/a"), ("data.id", "/data/id"), ("b[1].a", "/b/1/a")] {
        let found =
            json::locate(input, &path.parse::<FieldPath>().unwrap()).map(|span| &input[span]);
        // In a pointer, 1 may also be a key.
        if let Some(parsed) = parsed.as_ref().filter(|parsed| !parsed["b"].is_object()) {
            let found = found.map(|text| serde_json::from_slice::<Value>(text).unwrap());
            assert_eq!(found.as_ref(), parsed.pointer(pointer), "{path}");
        }
    }
}

/// Whatever can be read can be exported in every format, and reads back with the same body.
pub fn import(input: &[u8]) {
    for entry in entries(input).into_iter().take(3) {
        use ExportFormat::{Curl, Har, Http, Jsonl, Powershell};
        for format in [Jsonl, Har, Curl, Powershell, Http] {
            if format.can_hold(&entry.request) {
                let mut writer = Writer::new(Vec::new(), format).unwrap();
                writer.write(&format.print(&entry, None).unwrap()).unwrap();
                let written = writer.finish().unwrap();
                let read = entries(&written);
                let bodies = Vec::from_iter(read.iter().map(|read| read.request.body()));
                assert_eq!(bodies, [entry.request.body()], "{:?}", written.as_bstr());
            }
        }
    }
}

fn entries(input: &[u8]) -> Vec<Entry> {
    let mut entries = Vec::new();
    _ = formats::read(input, &ReadOptions::default(), |entry| {
        entries.extend(entry.ok());
        ControlFlow::Continue(())
    });
    entries
}

/// As [`import`], for what follows the word `curl`.
pub fn curl(input: &[u8]) {
    import(&[b"curl ", input].concat());
}

/// A mistake points at a part of the text, and a quoted value comes back as it was.
pub fn filter(input: &[u8]) {
    let text = input.to_str_lossy();
    let parse = |text: &str| Filter::parse(text, Timestamp::UNIX_EPOCH);
    if let Err(mistake) = parse(&text) {
        assert!(text.get(mistake.span).is_some() && !mistake.message.is_empty());
    }
    if !text.trim().is_empty() && text.len() < 500 {
        let terms = parse(&format!("id:{}", filter::quote(&text))).unwrap().terms;
        assert!(matches!(&terms[..], [only] if matches!(&only.test, Test::Id(id) if *id == text)));
    }
}

/// A file is refused with a reason, or else its provider can be used without a panic.
pub fn provider_file(input: &[u8]) {
    let provider = match Provider::read("own.toml", &input.to_str_lossy()) {
        Ok(provider) => provider,
        Err(problem) => return assert!(problem.to_string().contains("own.toml")),
    };
    let keys = Keys::from(Secret::new("abcd1234abcd1234abcd1234abcd1234"));
    let (url, now) = (Some("https://shop.test/"), Timestamp::constant(1_800_000_000, 0));
    let Ok(sample) = signing::sample(&provider, None, now) else { return };
    let signed =
        signing::sign(&provider, sample.clone(), &Signer { keys: &keys, url, time: Some(now) });
    for request in signed.into_iter().chain([sample]) {
        let context = Context { keys: &keys, url, arrived: Some(now) };
        let judgement = signing::judge(&provider, &request, &context);
        signing::explain(&provider, &request, &context);
        let asked = signing::Asked { context: &context, judgement: &judgement, is_chosen: true };
        signing::handshake(&provider, &request, &asked);
        signing::success_reply(&provider, &request, &asked);
    }
}

/// An outline is JSON, and a field that is set reads back while the others stay as they were.
pub fn document(input: &[u8]) {
    if let Ok(outline) = document::outline(input, encoding_rs::GBK) {
        json::validate(&outline).unwrap();
    }
    for path in ["data.id", "data.items[1].id", "item[1].@id"] {
        let path: FieldPath = path.parse().unwrap();
        let change = Change::Set(NewValue::Text("7 <&>".into()));
        if let Ok(edited) = (FieldEdit { path: path.clone(), change }).apply(input, true) {
            document::find(&edited, &path);
        }
    }
    let syntax = Syntax::of(input);
    let Ok(entries) = document::entries(input, syntax) else { return };
    let is_plain = |name: &[u8]| {
        name.first().is_some_and(u8::is_ascii_alphabetic)
            && name.iter().all(u8::is_ascii_alphanumeric)
    };
    let is_unique = |name: &[u8]| entries.iter().filter(|entry| *entry.name == *name).count() == 1;
    for (at, entry) in entries.iter().enumerate().take(8) {
        assert!(input.get(entry.value.span.clone()).is_some());
        let is_token = document::Wrapped::token(input).is_some();
        if is_token
            || !is_plain(&entry.name)
            || !is_unique(&entry.name)
            || entry.value.kind != Kind::Text
        {
            continue;
        }
        const TEXT: &str = "a ]]> <b> & \"c\" %41\r\n=";
        let path = FieldPath(vec![Step::Key(entry.name.to_str_lossy().into())]);
        let edit = FieldEdit { path, change: Change::Set(NewValue::Text(TEXT.into())) };
        let edited = edit.apply(input, true).unwrap();
        let after = document::entries(&edited, syntax).unwrap();
        assert_eq!(after.len(), entries.len());
        for (other, (old, new)) in entries.iter().zip(&after).enumerate() {
            let expected = if other == at { TEXT.as_bytes() } else { &old.value.bytes };
            assert!(old.name == new.name && (*new.value.bytes == *expected), "{edited:?}");
        }
    }
}
