//! Writing requests as the steps of a scenario file.

use std::fmt::Write;

use anyhow::{Result, ensure};
use base64::prelude::*;
use bstr::ByteSlice;
use itertools::Itertools;
use toml_edit::Value;

use super::events::is_runners;
use crate::body::edit::{Change, FieldEdit, NewValue};
use crate::model::Request;
use crate::provider::Provider;
use crate::{signing, t};

/// A body with a longer line is folded, so that a diff shows which field changed.
const LONG_LINE_BYTES: usize = 500;
const BASE64_LINE: usize = 96;

/// A request that holds no secret, and the edits that were made to it.
pub struct SavedStep {
    pub request: Request,
    pub edits: Vec<FieldEdit>,
}

pub fn file_text(provider: &Provider, title: &str, steps: &[SavedStep]) -> Result<String> {
    let mut text =
        format!("provider = {}\ntitle = {}\n", Value::from(&provider.id), Value::from(title));
    for step in steps {
        write_step(&mut text, provider, step)?;
    }
    Ok(text)
}

fn write_step(text: &mut String, provider: &Provider, step: &SavedStep) -> Result<()> {
    let request = &step.request;
    let method = request.method();
    let is_usual = Provider::uses_method(Some(provider), method);
    ensure!(is_usual, t!("step-bad-method", provider = provider.short_name(), method = method));
    text.push_str("\n[[step]]\n");
    if let Some(kind) = crate::signing::read_event(provider, request).event_type {
        writeln!(text, "name = {}", Value::from(kind))?;
    }
    // A step's own headers are laid over those that the provider usually sends.
    let usual = signing::new_request(provider, request.body().clone())?;
    if method != usual.method() {
        writeln!(text, "method = {}", Value::from(method))?;
    }
    if let Some(query) = request.query() {
        writeln!(text, "query = {}", Value::from(query))?;
    }
    let lacking = usual.headers().filter(|header| request.header(header.name).is_none());
    let lacking = lacking.map(|header| (header.name, &b""[..]));
    let headers = request.headers().map(|header| (header.name, header.value)).chain(lacking);
    let headers = headers.filter(|(name, _)| !is_runners(provider, name));
    let lines = headers
        .map(|(name, value)| format!("{name}: {}", value.to_str_lossy()).trim_end().to_owned());
    write_list(text, "headers", lines)?;
    write_list(text, "set", step.edits.iter().filter_map(|edit| pinning(request, edit)))?;
    match request.body().to_str() {
        Ok(body) if body.lines().all(|line| line.len() <= LONG_LINE_BYTES) => {
            writeln!(text, "body = {}", Value::from(body))?;
        }
        Ok(body) => writeln!(text, "body = {}", folded(body))?,
        Err(_) => {
            let lines =
                request.body().chunks(BASE64_LINE / 4 * 3).map(|part| BASE64_STANDARD.encode(part));
            writeln!(text, "body_base64 = '''\n{}'''", lines.into_iter().join("\n"))?;
        }
    }
    Ok(())
}

fn write_list(text: &mut String, key: &str, items: impl Iterator<Item = String>) -> Result<()> {
    let items = items.map(|item| format!("  {},\n", Value::from(item))).join("");
    if !items.is_empty() {
        writeln!(text, "{key} = [\n{items}]")?;
    }
    Ok(())
}

/// An edit is made again on each run, whose new ids or order would otherwise undo it. One that the
/// request does not show was masked or edited over.
fn pinning(request: &Request, edit: &FieldEdit) -> Option<String> {
    let (Change::Set(value) | Change::Add(value)) = &edit.change else { return None };
    let again = request.clone().edited(std::slice::from_ref(edit));
    again.is_ok_and(|again| again.body() == request.body()).then(|| match value {
        NewValue::Text(text) => format!("{}={text}", edit.path),
        NewValue::Json(json) => format!("{}:={json}", edit.path),
    })
}

/// A TOML string with a line for each field. A backslash at a line's end joins the next to it.
fn folded(body: &str) -> String {
    let mut text = String::from("\"\"\"\n");
    let (mut letters, mut quotes) = (body.chars().peekable(), 0);
    while let Some(letter) = letters.next() {
        quotes = if letter == '"' { quotes + 1 } else { 0 };
        match letter {
            '\\' => text.push_str("\\\\"),
            '"' if quotes > 2 => text.push_str("\\\""),
            '\n' | '\t' => text.push(letter),
            '\r' => text.push_str("\\r"),
            _ if letter.is_control() => text.push_str(&format!("\\u{:04X}", u32::from(letter))),
            _ => text.push(letter),
        }
        let next = letters.peek().copied();
        if (letter == ',' && next == Some('"')) || (letter != '\\' && next == Some('&')) {
            text.push_str("\\\n");
        }
    }
    text + "\\\n\"\"\""
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::audit::{Order, Scenario};

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_saved_body_keeps_its_bytes_under_either_line_end(
            piece in "[\"',&\\\\ \t\r\n\u{0}\u{7f}\u{85}\u{feff}aя订]{0,40}",
            (padding, is_binary) in (prop::sample::select(vec![0, 600]), any::<bool>()),
        ) {
            let provider = Provider::read("a.toml", "name = 'A'\n[scheme]\nsigned = '{body}'\nsignature = 'header:X-S'").unwrap();
            let mut body = [&piece, "x".repeat(padding).as_str(), &piece].concat().into_bytes();
            body.extend(is_binary.then_some(0xff));
            let request = Request::new("POST", "/", [("X-A", "1"), ("x-a", "'\"")], body).unwrap();
            let steps = [SavedStep { request: request.clone(), edits: Vec::new() }];
            let text = file_text(&provider, &piece, &steps).unwrap();
            for text in [text.replace('\n', "\r\n"), text] {
                let scenario = Scenario::read("a.toml", &text).unwrap();
                let events = scenario.events(&provider, None, &[], &Order::default()).unwrap();
                prop_assert_eq!(&events[0], &request);
            }
        }
    }
}
