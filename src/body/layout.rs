//! A body as text to edit, and that text as a body again, with every unedited byte as it was.
//!
//! A text field quietly turns CRLF into LF and splits CRLF pairs, so the text only ever holds LF,
//! and the line endings are put back afterwards.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use similar::DiffTag;

use super::diff;
use super::json::{self, Kind, Token, Tokens};

/// The largest body that is edited as text.
pub const EDITABLE_LIMIT_BYTES: usize = 2 << 20;
/// How far indenting, pasting and replacing may make its text grow.
pub const TEXT_LIMIT_BYTES: usize = 4 * EDITABLE_LIMIT_BYTES;
const BOM: &str = "\u{feff}";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum LineEnds {
    /// Each line keeps its own; a new line takes the commonest.
    #[default]
    Original,
    Lf,
    CrLf,
}

/// The body that an edit started from.
#[derive(Clone, Debug)]
pub struct Layout {
    bom: &'static str,
    original: String,
    /// With LF for each line end.
    as_written: Arc<String>,
    indented: Option<Arc<String>>,
}

impl Layout {
    /// `None` for a body that is too large for a text field, or is not UTF-8.
    pub fn of(body: &[u8]) -> Option<Self> {
        if body.len() > EDITABLE_LIMIT_BYTES {
            return None;
        }
        str::from_utf8(body).ok().map(Self::of_text)
    }

    pub(crate) fn of_text(text: &str) -> Self {
        let (bom, original) = text.strip_prefix(BOM).map_or(("", text), |rest| (BOM, rest));
        let is_compact = !original.trim().contains('\n');
        Self {
            bom,
            original: original.to_owned(),
            as_written: original.replace("\r\n", "\n").into(),
            indented: is_compact.then(|| indent(original)).flatten().map(Arc::new),
        }
    }

    /// Whether the body is JSON on one line, which reads better indented.
    pub(crate) fn can_indent(&self) -> bool {
        self.indented.is_some()
    }

    /// The text to edit.
    pub fn text(&self, indented: bool) -> Arc<String> {
        match &self.indented {
            Some(text) if indented => text.clone(),
            _ => self.as_written.clone(),
        }
    }

    /// The body for an edit of [`Self::text`]. Indented text goes back into the original layout.
    pub fn body(&self, text: &str, indented: bool, ends: LineEnds) -> Vec<u8> {
        let start = if indented { self.indented.as_deref() } else { None };
        let body = match start {
            _ if text == self.text(indented).as_str() => self.original.clone(),
            Some(_) if json::validate(text.as_bytes()).is_ok() => self.with_original_spacing(text),
            Some(start) => self.with_original_margins(start, text),
            None => self.with_original_ends(text),
        };
        let body = match ends {
            LineEnds::Original => body,
            LineEnds::Lf => body.replace("\r\n", "\n"),
            LineEnds::CrLf => body.replace("\r\n", "\n").replace('\n', "\r\n"),
        };
        [self.bom, &body].concat().into_bytes()
    }

    fn with_original_spacing(&self, text: &str) -> String {
        let old = tokens(&self.original);
        let new = tokens(text);
        let gap_before = |at: usize| &self.original[old[at - 1].span.end..old[at].span.start];
        let mut usual = HashMap::new();
        for at in 1..old.len() {
            usual.entry(gap_kind(old[at - 1].kind, old[at].kind)).or_insert(gap_before(at));
        }
        let words = |text, tokens: &[Token]| -> Vec<&str> {
            tokens
                .iter()
                .map(|token| str::get(text, token.span.clone()).unwrap_or_default())
                .collect()
        };
        let origins = origins(&words(&self.original, &old), &words(text, &new));

        let mut body =
            self.original[..self.original.len() - self.original.trim_start().len()].to_owned();
        for (at, token) in new.iter().enumerate() {
            if at > 0 {
                let kind = gap_kind(new[at - 1].kind, token.kind);
                let origin = origins[at].filter(|&from| {
                    from > 0 && gap_kind(old[from - 1].kind, old[from].kind) == kind
                });
                body += origin
                    .map_or_else(|| usual.get(&kind).copied().unwrap_or_default(), gap_before);
            }
            body += &text[token.span.clone()];
        }
        body + &self.original[self.original.trim_end().len()..]
    }

    /// In text that is not JSON no space can be told from content, so all from the first edited
    /// token to the last stays as typed. `start` is the indented text before the edit.
    fn with_original_margins(&self, start: &str, text: &str) -> String {
        let same = |(old, new): &(u8, u8)| old == new;
        let before = start.bytes().zip(text.bytes()).take_while(same).count();
        let after = start.bytes().skip(before).rev().zip(text.bytes().skip(before).rev());
        let edit_end = start.len() - after.take_while(same).count();
        let pairs: Vec<_> = tokens(start).into_iter().zip(tokens(&self.original)).collect();
        let first = pairs.iter().rfind(|(shown, _)| shown.span.start <= before);
        let last = pairs
            .iter()
            .find(|(shown, _)| shown.span.end >= edit_end.max(before + 1).min(start.len()));
        let Some(((from, own_from), (to, own_to))) = first.zip(last) else {
            return text.to_owned();
        };
        let typed = &text[from.span.start..text.len() - (start.len() - to.span.end)];
        [&self.original[..own_from.span.start], typed, &self.original[own_to.span.end..]].concat()
    }

    fn with_original_ends(&self, text: &str) -> String {
        // The text has an empty line after its last line end, which must not pair with an inner one.
        let last = self.original.ends_with('\n').then_some("");
        let (old, old_ends): (Vec<_>, Vec<_>) =
            self.original.split_inclusive('\n').chain(last).map(split_end).unzip();
        let count = |wanted| old_ends.iter().filter(|end| **end == wanted).count();
        let usual = if count("\r\n") > count("\n") { "\r\n" } else { "\n" };
        let new: Vec<_> = text.split('\n').collect();
        let mut body = String::new();
        for (at, origin) in origins(&old, &new).into_iter().enumerate() {
            let is_last = at + 1 == new.len();
            let is_unedited = origin.is_some_and(|from| old[from] == new[at]);
            body += if is_last || is_unedited { new[at] } else { new[at].trim_end_matches('\r') };
            if !is_last {
                body += origin
                    .map(|from| old_ends[from])
                    .filter(|end| !end.is_empty())
                    .unwrap_or(usual);
            }
        }
        body
    }
}

/// One value a line. `None` unless it is a JSON object or array that stays within the text's limit.
pub(crate) fn indent(text: &str) -> Option<String> {
    if !text.trim_start().starts_with(['{', '[']) || json::validate(text.as_bytes()).is_err() {
        return None;
    }
    let opens = |kind| matches!(kind, Kind::OpenObject | Kind::OpenArray);
    let (mut indented, mut depth, mut last) = (String::new(), 0, Kind::Word);
    for Token { kind, span } in Tokens::new(text.as_bytes()) {
        let closes = matches!(kind, Kind::CloseObject | Kind::CloseArray);
        depth = depth + usize::from(opens(last)) - usize::from(closes);
        if opens(last) != closes || last == Kind::Comma {
            indented.push('\n');
            indented.extend(std::iter::repeat_n("  ", depth));
        } else if last == Kind::Colon {
            indented.push(' ');
        }
        indented.push_str(&text[span]);
        if indented.len() > TEXT_LIMIT_BYTES {
            return None;
        }
        last = kind;
    }
    Some(indented)
}

fn tokens(text: &str) -> Vec<Token> {
    Tokens::new(text.as_bytes()).collect()
}

/// Gaps that a JSON printer fills alike.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Gap {
    After(u8),
    Before(u8),
    Empty,
}

fn gap_kind(before: Kind, after: Kind) -> Gap {
    match (before, after) {
        (Kind::OpenObject, Kind::CloseObject) | (Kind::OpenArray, Kind::CloseArray) => Gap::Empty,
        (Kind::OpenObject | Kind::OpenArray | Kind::Colon | Kind::Comma, _) => {
            Gap::After(before as u8)
        }
        _ => Gap::Before(after as u8),
    }
}

fn split_end(line: &str) -> (&str, &str) {
    line.split_at(line.strip_suffix("\r\n").or(line.strip_suffix('\n')).unwrap_or(line).len())
}

/// For each new item, the old one that it is or replaces.
fn origins(old: &[&str], new: &[&str]) -> Vec<Option<usize>> {
    let mut origins = vec![None; new.len()];
    for op in
        diff::align(old, new, diff::deadline()).iter().filter(|op| op.tag() != DiffTag::Insert)
    {
        op.new_range().zip(op.old_range()).for_each(|(to, from)| origins[to] = Some(from));
    }
    origins
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(body: &str, indented: bool, from: &str, to: &str) -> String {
        let layout = Layout::of(body.as_bytes()).unwrap();
        let text = layout.text(indented);
        assert!(text.contains(from), "{text}");
        String::from_utf8(layout.body(&text.replacen(from, to, 1), indented, LineEnds::Original))
            .unwrap()
    }

    #[test]
    fn unedited_text_gives_the_same_bytes() {
        let bodies = [
            "",
            "\n",
            "a\r\r\nb\rc\n\r\n\r",
            "\u{feff} {\"a\" :1.10, \"b\":[ ]}\r\n",
            "{\r\n\t\"a\": 1\n}",
            "[1,",
            "\u{feff}\u{feff}[]",
        ];
        for body in bodies {
            assert_eq!([true, false].map(|indented| edited(body, indented, "", "")), [body, body]);
        }
    }

    #[test]
    fn a_compact_body_is_edited_indented_and_keeps_its_spacing() {
        let spaced = r#"{"a": 1.10, "b":  "\u0417", "c": []}"#;
        assert_eq!(*Layout::of(b"{\"a\":[1]}").unwrap().text(true), "{\n  \"a\": [\n    1\n  ]\n}");
        assert_eq!(
            edited(spaced, true, r#""\u0417""#, r#""年 度""#),
            r#"{"a": 1.10, "b":  "年 度", "c": []}"#
        );
        assert_eq!(
            edited(spaced, true, "[]", "[1,\n2],\"d\":0"),
            r#"{"a": 1.10, "b":  "\u0417", "c": [1, 2], "d": 0}"#
        );
        assert_eq!(edited(spaced, true, "\"a\": 1.10,", ""), r#"{"b":  "\u0417", "c": []}"#);
        assert_eq!(edited("{\"a\":1}\n", true, "1", "1,\n  \"b\": 2"), "{\"a\":1,\"b\":2}\n");
    }

    #[test]
    fn text_that_is_no_longer_json_stays_as_typed_only_where_it_was_edited() {
        let body = " {\"a\":\"Я\",\"b\":[1,2]}\r\n";
        assert_eq!(edited(body, true, "1", "one, two"), body.replace('1', "one, two"));
        assert_eq!(edited(body, true, "Я\"", "Ю"), body.replace("Я\"", "Ю"));
        assert_eq!(edited(body, true, "}", ""), body.replace('}', ""));
        assert_eq!(edited(body, true, "{", "x{"), body.replace('{', "x{"));
    }

    #[test]
    fn any_one_edit_keeps_all_but_spacing() {
        let layout = Layout::of("{\"я\":[1,\"年\"],\"b\":{}}".as_bytes()).unwrap();
        let start: Vec<_> = layout.text(true).chars().collect();
        let solid = |text: &str| text.split_whitespace().collect::<String>();
        for (from, to) in
            (0..=start.len()).flat_map(|from| (from..=start.len()).map(move |to| (from, to)))
        {
            for typed in ["", "ю", "\"", " ,"] {
                let text =
                    String::from_iter(&start[..from]) + typed + &String::from_iter(&start[to..]);
                let body = String::from_utf8(layout.body(&text, true, LineEnds::Original)).unwrap();
                assert_eq!(solid(&body), solid(&text));
            }
        }
    }

    #[test]
    fn changing_any_values_leaves_every_other_byte() {
        use rand::seq::IndexedRandom;
        use rand::{RngExt, SeedableRng};
        let values = ["1.10", "1E+2", "-0", r#""\u0417\/""#, "\"年 🎉\"", "[ ]", "{}", "null"];
        for seed in 0..1000 {
            let mut random = rand::rngs::StdRng::seed_from_u64(seed);
            let gaps = &["", " ", "\t ", "\n", "\r\n", "\r\n\n "][..random.random_range(1..=6)];
            let mut body = ["{", "\u{feff}{", " {"].choose(&mut random).unwrap().to_string();
            for key in 0..random.random_range(1..12) {
                let [a, b, c] = [(); 3].map(|()| gaps.choose(&mut random).unwrap());
                let value = values.choose(&mut random).unwrap();
                body += &format!("{a}\"k{key}\"{b}:{c}{value},{b}\"v{key}\":{a}\"old{key}.\",");
            }
            body += "\"z\":0}\r\n";
            let changed = Vec::from_iter((0..12).filter(|_| random.random()));
            let change = |text: &str| {
                let one =
                    |text: String, key| text.replace(&format!("old{key}."), &format!("я {key}"));
                changed.iter().fold(text.to_owned(), one)
            };
            let layout = Layout::of(body.as_bytes()).unwrap();
            for indented in [true, false] {
                let sent =
                    layout.body(&change(&layout.text(indented)), indented, LineEnds::Original);
                assert_eq!(String::from_utf8(sent).unwrap(), change(&body), "seed {seed}");
            }
        }
    }

    #[test]
    fn each_line_keeps_its_ending_unless_one_is_chosen() {
        let body = "a\r\nb\nc\r\nd";
        assert_eq!(edited(body, false, "b", "B"), "a\r\nB\nc\r\nd");
        assert_eq!(edited(body, false, "d", "d\r\ne\nf"), "a\r\nb\nc\r\nd\r\ne\r\nf");
        let layout = Layout::of(body.as_bytes()).unwrap();
        assert_eq!(layout.body(&layout.text(false), false, LineEnds::Lf), b"a\nb\nc\nd");
        assert_eq!(layout.body(&layout.text(false), false, LineEnds::CrLf), b"a\r\nb\r\nc\r\nd");
    }

    #[test]
    fn large_or_binary_bodies_are_not_text() {
        assert!(Layout::of(b"\xff").is_none());
        assert!(Layout::of(&vec![b'a'; EDITABLE_LIMIT_BYTES + 1]).is_none());
    }
}
