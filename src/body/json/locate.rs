//! Finding fields. Of a repeated key the last counts, as in JavaScript, Python, PHP and Go.

use std::ops::Range;

use super::{Kind, Token, Tokens, scalar};
use crate::body::{FieldPath, Step};

/// One entry of an object or an array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// With its quotes; `None` in an array.
    pub key: Option<Range<usize>>,
    pub value: Range<usize>,
}

/// The entries of the container that starts at `at`; none if something else does.
pub fn members(bytes: &[u8], at: usize) -> impl Iterator<Item = Member> {
    let mut tokens = if at == 0 { Tokens::new(bytes) } else { Tokens::starting_at(bytes, at) };
    let container = tokens.next().map(|token| token.kind);
    let entries = std::iter::from_fn(move || {
        let (key, first) = next_entry(&mut tokens, container?)?;
        Some(Member { key, value: first.span.start..tokens.finish_value(&first) })
    });
    entries.fuse()
}

/// The span of the value at `path`.
pub fn locate(bytes: &[u8], path: &FieldPath) -> Option<Range<usize>> {
    locate_all(bytes, &[path]).pop().flatten()
}

/// The span of the value at each path, in one pass over the bytes.
pub fn locate_all(bytes: &[u8], paths: &[&FieldPath]) -> Vec<Option<Range<usize>>> {
    let mut search =
        Search { bytes, paths, tokens: Tokens::new(bytes), found: vec![None; paths.len()] };
    if let Some(first) = search.tokens.next() {
        search.visit(&first, &Vec::from_iter(0..paths.len()), 0);
    }
    search.found
}

struct Search<'a> {
    bytes: &'a [u8],
    paths: &'a [&'a FieldPath],
    tokens: Tokens<'a>,
    found: Vec<Option<Range<usize>>>,
}

impl Search<'_> {
    /// Reads the value that `first` began. The first `depth` steps of the `wanted` paths lead to it.
    fn visit(&mut self, first: &Token, wanted: &[usize], depth: usize) {
        let paths = self.paths;
        if wanted.iter().any(|&path| paths[path].0.len() > depth) {
            let mut index = 0;
            while let Some((key, value)) = next_entry(&mut self.tokens, first.kind) {
                let key = key.map(|span| &self.bytes[span]);
                let leads_here = |path: &usize| {
                    paths[*path].0.get(depth).is_some_and(|step| fits(step, key, index))
                };
                if wanted.iter().any(leads_here) {
                    let inner: Vec<usize> = wanted.iter().copied().filter(leads_here).collect();
                    inner.iter().for_each(|&path| self.found[path] = None);
                    self.visit(&value, &inner, depth + 1);
                } else {
                    self.tokens.finish_value(&value);
                }
                index += 1;
            }
        } else {
            self.tokens.finish_value(first);
        }
        for &path in wanted.iter().filter(|&&path| paths[path].0.len() == depth) {
            self.found[path] = Some(first.span.start..self.tokens.offset());
        }
    }
}

fn fits(step: &Step, quoted_key: Option<&[u8]>, index: usize) -> bool {
    match (step, quoted_key) {
        // An escape only ever makes a key longer than its text.
        (Step::Key(name), Some(key)) if key.len() == name.len() + 2 => {
            &key[1..key.len() - 1] == name.as_bytes() && !key.contains(&b'\\')
        }
        (Step::Key(name), Some(key)) => {
            key.len() > name.len() + 2
                && key.contains(&b'\\')
                && scalar(key).is_some_and(|key| key == *name)
        }
        (Step::Key(name), None) => name.parse() == Ok(index),
        (Step::Index(wanted), key) => key.is_none() && *wanted == index,
    }
}

/// The key and the first token of the container's next value; `None` at its end.
#[inline(always)]
fn next_entry(tokens: &mut Tokens, container: Kind) -> Option<(Option<Range<usize>>, Token)> {
    if !matches!(container, Kind::OpenObject | Kind::OpenArray) {
        return None;
    }
    let mut token = tokens.next()?;
    while token.kind == Kind::Comma {
        token = tokens.next()?;
    }
    match (container, token.kind) {
        (_, Kind::CloseObject | Kind::CloseArray) => None,
        (Kind::OpenArray, _) => Some((None, token)),
        (_, Kind::String) => {
            tokens.next().filter(|colon| colon.kind == Kind::Colon)?;
            Some((Some(token.span), tokens.next()?))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at<'a>(body: &'a str, path: &str) -> Option<&'a str> {
        locate(body.as_bytes(), &path.parse().unwrap()).map(|span| &body[span])
    }

    #[test]
    fn finds_values_as_they_are_written() {
        let body =
            r#"{"s":"}\"id\":", "data": {"id": 1.10, "l": [[], {"\u0069d": "é"}]}, "id": null}"#;
        assert_eq!(at(body, "id"), Some("null"));
        assert_eq!(at(body, "data.id"), Some("1.10"));
        assert_eq!(at(body, "data.l[1].id"), Some("\"é\""));
        assert_eq!(at(body, "data.l.0"), Some("[]"));
        assert_eq!(at(body, "data.id.more"), None);
    }

    #[test]
    fn the_last_of_a_repeated_key_counts() {
        assert_eq!(at(r#"{"id":1,"id":2}"#, "id"), Some("2"));
        assert_eq!(at(r#"{"a":{"id":1},"a":{}}"#, "a.id"), None);
    }

    #[test]
    fn depth_costs_no_stack() {
        let body = format!(r#"{{"a":{}{},"id":7}}"#, "[".repeat(500_000), "]".repeat(500_000));
        assert_eq!(at(&body, "id"), Some("7"));
    }
}
