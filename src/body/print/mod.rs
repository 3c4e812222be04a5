//! JSON parsed and printed again, byte for byte as the usual runtimes do it.

mod dates;
mod numbers;
mod strings;
mod style;
mod tree;

use std::cmp::Ordering;

pub use style::{Dates, Escapes, KeyOrder, Numbers, Spacing, Style};
pub use tree::{Text, Value};

/// `body` in this style, less the top-level field `without`.
/// `None` if it is not JSON, or nests deeper than [`tree::MAX_DEPTH`].
pub fn reprint(body: &[u8], style: &Style, without: Option<&str>) -> Option<Vec<u8>> {
    let mut value = Value::parse(body)?;
    if let (Value::Object(members), Some(name)) = (&mut value, without) {
        members.retain(|(key, _)| *key.decoded != *name.as_bytes());
    }
    Some(value.print(style))
}

impl Value<'_> {
    pub fn print(&self, style: &Style) -> Vec<u8> {
        self.print_within(style, usize::MAX).unwrap_or_default()
    }

    /// `None` if the text would be longer than `limit`, as deep nesting makes it when indented.
    pub fn print_within(&self, style: &Style, limit: usize) -> Option<Vec<u8>> {
        let listed = match self {
            Self::Object(members) if style.keys == KeyOrder::TopListed => {
                Some(members.iter().map(|(key, _)| &*key.decoded).collect())
            }
            _ => None,
        };
        let mut printer = Printer { style, limit, listed, out: Vec::new() };
        printer.value(self, 0);
        if style.spacing == Spacing::Batch {
            printer.out.extend(b"\r\n");
        }
        (printer.out.len() <= limit).then_some(printer.out)
    }
}

struct Printer<'s> {
    style: &'s Style,
    limit: usize,
    /// The only keys that are printed.
    listed: Option<hashbrown::HashSet<&'s [u8]>>,
    out: Vec<u8>,
}

impl Printer<'_> {
    fn value(&mut self, value: &Value, depth: usize) {
        match value {
            Value::Literal(word) => self.out.extend(word.as_bytes()),
            Value::Number(written) => numbers::write(written, self.style.numbers, &mut self.out),
            Value::Text(text) => match dates::rewritten(text.written, self.style.dates) {
                Some(date) => self.out.extend(date.as_bytes()),
                None => strings::write(text, self.style.escapes, &mut self.out),
            },
            Value::Array(items) => self.container(*b"[]", items.iter().map(|v| (None, v)), depth),
            Value::Object(members) => {
                let mut members = ordered(members, self.style.keys, depth);
                members.retain(|(key, value)| {
                    let is_listed =
                        self.listed.as_ref().is_none_or(|all| all.contains(&*key.decoded));
                    is_listed
                        && !(self.style.drops_nulls && matches!(value, Value::Literal("null")))
                });
                let counts_up =
                    || members.iter().zip(0..).all(|((key, _), at)| index(key) == Some(at));
                let as_list = self.style.php_arrays && counts_up();
                let entries = members.iter().map(|(key, value)| ((!as_list).then_some(key), value));
                self.container(if as_list { *b"[]" } else { *b"{}" }, entries, depth);
            }
        }
    }

    fn container<'v>(
        &mut self,
        [open, close]: [u8; 2],
        entries: impl Iterator<Item = (Option<&'v Text<'v>>, &'v Value<'v>)>,
        depth: usize,
    ) {
        let (comma, colon) = self.style.spacing.separators();
        let is_jackson = self.style.spacing == Spacing::Jackson;
        let is_inline = is_jackson && open == b'[';
        let inner = if is_inline { depth } else { depth + 1 };
        self.out.push(open);
        let mut empty = true;
        for (key, value) in entries {
            if !std::mem::take(&mut empty) {
                self.out.extend(comma.as_bytes());
                if self.style.spacing == Spacing::Batch && depth == 0 {
                    self.out.extend(b"\r\n");
                }
            }
            self.gap(is_inline, inner);
            if let Some(key) = key {
                strings::write(key, self.style.escapes, &mut self.out);
                self.out.extend(colon.as_bytes());
            }
            self.value(value, inner);
        }
        if !empty || is_jackson {
            self.gap(is_inline || empty, depth);
        }
        self.out.push(close);
    }

    /// What comes before an entry or a closing bracket.
    fn gap(&mut self, is_space: bool, depth: usize) {
        let unit = match self.style.spacing {
            _ if is_space => return self.out.push(b' '),
            Spacing::Indent(unit) => unit,
            Spacing::Jackson => "  ",
            _ => return,
        };
        if self.out.len() <= self.limit {
            self.out.push(b'\n');
            (0..depth).for_each(|_| self.out.extend(unit.as_bytes()));
        }
    }
}

type Member<'a> = (Text<'a>, Value<'a>);

fn ordered<'m, 'a>(
    members: &'m [Member<'a>],
    order: KeyOrder,
    depth: usize,
) -> Vec<&'m Member<'a>> {
    let mut members = Vec::from_iter(members);
    if order == KeyOrder::HashMap {
        // The table starts with 16 buckets, and doubles once it is over three quarters full.
        let buckets = (members.len() * 4).div_ceil(3).next_power_of_two().max(16);
        members.sort_by_cached_key(|(key, _)| {
            let hash = key
                .utf16()
                .fold(0, |hash: u32, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
            (hash ^ hash >> 16) as usize % buckets
        });
    }
    let indexes_first = |a: &Text, b: &Text| {
        let [a, b] = [a, b].map(|key| index(key).unwrap_or(u32::MAX));
        a.cmp(&b)
    };
    members.sort_by(|(a, _), (b, _)| match order {
        KeyOrder::JavaScript => indexes_first(a, b),
        KeyOrder::JavaScriptSorted => indexes_first(a, b).then_with(|| a.utf16().cmp(b.utf16())),
        KeyOrder::Sorted => a.decoded.cmp(&b.decoded),
        KeyOrder::TopSorted if depth == 0 => a.decoded.cmp(&b.decoded),
        KeyOrder::TopListed => a.utf16().cmp(b.utf16()),
        KeyOrder::Written | KeyOrder::TopSorted | KeyOrder::HashMap => Ordering::Equal,
    });
    members
}

/// The key as an array index, if it is one in its plainest spelling.
fn index(key: &Text) -> Option<u32> {
    match *key.decoded {
        [b'0'] => Some(0),
        [b'1'..=b'9', ..] => str::from_utf8(&key.decoded).ok()?.parse().ok(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::tree::MAX_DEPTH;
    use super::*;

    fn named(name: &str) -> Style {
        let indent = |style, unit| Style { spacing: Spacing::Indent(unit), ..style };
        let escapes = |style, escapes| Style { escapes: Some(escapes), ..style };
        match name {
            "js" => Style::JAVASCRIPT,
            "js-indent" => indent(Style::JAVASCRIPT, "  "),
            "js-sorted" => Style::JAVASCRIPT_SORTED,
            "python" => Style::PYTHON,
            "python-unicode" => escapes(Style::PYTHON, Escapes::empty()),
            "python-sorted-indent" => {
                Style { keys: KeyOrder::Sorted, ..indent(Style::PYTHON, "    ") }
            }
            "php" => Style::PHP,
            "php-unicode" => Style::PHP_UNICODE,
            "php-objects-pretty" => Style { php_arrays: false, ..indent(Style::PHP, "    ") },
            "php-fraction-slashes" => Style {
                numbers: Numbers::PhpZeroFraction,
                ..escapes(Style::PHP, Escapes::NON_ASCII)
            },
            "go" => Style::GO,
            "go-indent" => indent(Style::GO, "\t"),
            "go-no-html" => escapes(Style::GO, Escapes::LINE_SEPARATORS | Escapes::REPLACE_LONE),
            _ => panic!("no style is named {name}"),
        }
    }

    /// Each line holds a body and what the real runtimes printed for it.
    #[test]
    fn prints_what_the_runtimes_print() {
        for line in include_str!("../../../tests/fixtures/reprinted.jsonl").lines() {
            let mut case: std::collections::BTreeMap<String, String> =
                serde_json::from_str(line).unwrap();
            let body = case.remove("body").unwrap();
            for (name, expected) in case {
                let printed = reprint(body.as_bytes(), &named(&name), None).unwrap();
                assert_eq!(String::from_utf8(printed).unwrap(), expected, "{name}");
            }
        }
    }

    #[test]
    fn leaves_out_only_the_top_level_field() {
        let body = br#"{"sign":1,"a":{"sign":1.50},"\u0073ign":2}"#;
        assert_eq!(
            reprint(body, &Style::AS_WRITTEN, Some("sign")).unwrap(),
            br#"{"a":{"sign":1.50}}"#
        );
    }

    #[test]
    fn refuses_what_is_not_json_or_too_deep() {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert!(Value::parse(nested(MAX_DEPTH).as_bytes()).is_some());
        for body in [&nested(MAX_DEPTH + 1), &nested(500_000), "{\"a\":}", "[1] 2", "01", ""] {
            assert!(Value::parse(body.as_bytes()).is_none());
        }
        assert!(Value::parse(b"\"\xff\"").is_none());
    }
}
