//! A head as text to edit, and that text as a head again, with every unedited line as it was.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use bstr::ByteSlice;
use itertools::Itertools;

use crate::body::{diff, form};
use crate::model::{Field, Request};
use crate::redact::MASK;
use crate::t;

/// Stands for the value of a credential that the capture came with.
const HIDDEN: &str = "••••••";
/// Stands for the value of a typed credential in a saved draft.
const UNSAVED: &str = "‹not saved›";

/// Headers to set or remove after signing; see [`crate::model::SendOptions::headers`].
pub type Overrides = Vec<(String, Option<String>)>;

/// The head that the edits start from.
pub struct EditableHead {
    /// Each line as it is shown, and its bytes.
    lines: Vec<(String, Vec<u8>)>,
    text: Arc<String>,
    pub has_credentials: bool,
}

impl EditableHead {
    pub fn of(request: &Request, is_credential: impl Fn(&str) -> bool) -> Self {
        let lines = request.head().lines().filter(|line| !line.is_empty()).map(|line| {
            let text = line.to_str_lossy();
            (covered(&text, HIDDEN, &is_credential).unwrap_or(text.into_owned()), line.to_vec())
        });
        let has_credentials = request.headers().any(|header| is_credential(header.name));
        let lines = lines.collect_vec();
        Self {
            text: lines.iter().map(|(shown, _)| shown).join("\n").into(),
            lines,
            has_credentials,
        }
    }

    pub fn text(&self) -> Arc<String> {
        self.text.clone()
    }

    /// The request for an edit of [`Self::text`], with no body yet.
    pub fn read(&self, text: &str) -> Result<Request> {
        let mut unedited = HashMap::<_, VecDeque<_>>::new();
        for (shown, bytes) in &self.lines {
            unedited.entry(shown.as_str()).or_default().push_back(bytes);
        }
        let mut head = Vec::new();
        for (at, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
            match unedited.get_mut(line).and_then(VecDeque::pop_front) {
                Some(bytes) => head.extend(bytes),
                None if head.is_empty() => head.extend(request_line(line)?.bytes()),
                None => head.extend(header_line(line, at + 1)?.bytes()),
            }
            head.extend(b"\r\n");
        }
        head.extend(b"\r\n");
        Ok(Request::parse_head(&head.into())?)
    }
}

/// Where a header's or a query parameter's value is in a head's text.
pub fn head_value(text: &str, field: &Field) -> Option<Range<usize>> {
    let mut start = 0;
    text.split('\n').find_map(|line| {
        let (is_first, end) = (start == 0, start + line.len());
        start = end + 1;
        match field {
            Field::Query(name) if is_first => {
                let (_, rest) = line.split_once('?')?;
                let span = form::field(rest.split(' ').next()?.as_bytes(), name)?.span;
                Some(end - rest.len() + span.start..end - rest.len() + span.end)
            }
            Field::Header(name) if !is_first => {
                let (own, value) = line.split_once(':')?;
                own.trim().eq_ignore_ascii_case(name).then(|| end - value.trim_start().len()..end)
            }
            _ => None,
        }
    })
}

fn request_line(line: &str) -> Result<String> {
    ensure!(!line.contains(MASK), t!("editor-secret-unsaved"));
    match line.split_whitespace().collect_vec()[..] {
        [method, target] | [method, target, "HTTP/1.1" | "HTTP/1.0"] if target.starts_with('/') => {
            Ok(format!("{method} {target} HTTP/1.1"))
        }
        _ => bail!(t!("editor-bad-request-line")),
    }
}

fn header_line(line: &str, number: usize) -> Result<String> {
    let (name, value) = line.split_once(':').unwrap_or_default();
    let (name, value) = (name.trim(), value.trim());
    ensure!(http::HeaderName::try_from(name).is_ok(), t!("editor-bad-header", line = number));
    let is_covered = [HIDDEN, UNSAVED, MASK].iter().any(|cover| value.contains(cover));
    ensure!(!is_covered, t!("editor-header-unsaved", name = name));
    Ok(format!("{name}: {value}"))
}

/// The user's own changes, which must outlast signing: a signature may be spoiled on purpose.
/// A repeated header cannot be set as one, and stands as it is in the edited head.
pub fn overrides(old: &Request, new: &Request) -> Overrides {
    let [before, after] =
        [old, new].map(|request| request.headers().map(|header| (header.name, header.value)));
    let names = diff::headers(before, after).into_iter().map(|change| change.name);
    let single = names.unique_by(|name| name.to_ascii_lowercase());
    let single = single.filter(|name| new.header_positions(name).nth(1).is_none());
    single.map(|name| (name.clone(), new.header_text(&name).map(String::from))).collect()
}

/// `text` without the credentials that were typed into it, for a file.
pub fn without_secrets(text: &str, is_credential: impl Fn(&str) -> bool) -> String {
    let safe = |line: &str| {
        let is_hidden = line.split_once(": ").is_some_and(|(_, value)| value == HIDDEN);
        if is_hidden {
            return line.to_owned();
        }
        covered(line, UNSAVED, &is_credential).unwrap_or(line.to_owned())
    };
    text.lines().map(safe).join("\n")
}

fn covered(line: &str, cover: &str, is_credential: impl Fn(&str) -> bool) -> Option<String> {
    let (name, _) = line.split_once(':')?;
    is_credential(name.trim()).then(|| format!("{name}: {cover}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEAD: &[u8] = b"POST /a HTTP/1.1\r\nx-A:  \xff \r\nCookie: one\r\nCookie: two\r\nSig: 1\r\nGone: 1\r\n\r\n";

    fn is_cookie(name: &str) -> bool {
        name == "Cookie"
    }

    fn start() -> (Request, EditableHead) {
        let request = Request::from_bytes(HEAD, "");
        let head = EditableHead::of(&request, is_cookie);
        (request, head)
    }

    #[test]
    fn only_the_edited_lines_change_and_outlast_signing() {
        let (old, head) = start();
        assert!(!head.text().contains("two"));
        assert_eq!(head.read(&head.text()).unwrap().head(), HEAD);
        let text = head.text().replace("Sig: 1\nGone: 1", "\r\n  Sig :2\r\n\r\nNew: Я\n");
        let new = head.read(&text.replace("POST /a HTTP/1.1", "PUT /b")).unwrap();
        let expected = b"PUT /b HTTP/1.1\r\nx-A:  \xff \r\nCookie: one\r\nCookie: two\r\nSig: 2\r\nNew: \xd0\xaf\r\n\r\n";
        assert_eq!(new.head().as_bstr(), expected.as_bstr());
        let set = |name: &str, value: Option<&str>| (name.to_owned(), value.map(str::to_owned));
        let expected = [set("Sig", Some("2")), set("Gone", None), set("New", Some("Я"))];
        assert_eq!(overrides(&old, &new), expected);
    }

    #[test]
    fn a_mistake_names_its_line() {
        let message = |text| start().1.read(text).unwrap_err().to_string();
        assert!(message("POST /a\n\nno colon").starts_with("Line 3 "));
        assert!(message("A: 1").starts_with("The first line"));
    }

    #[test]
    fn a_typed_credential_is_not_saved_and_is_asked_for_again() {
        let (_, head) = start();
        assert_eq!(without_secrets(&head.text(), is_cookie), *head.text());
        let saved = without_secrets("POST /a\n Cookie: hunter2", is_cookie);
        assert!(!saved.contains("hunter2"));
        assert!(head.read(&saved).unwrap_err().to_string().contains("Cookie"));
    }
}
