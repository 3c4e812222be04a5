//! Cutting a filter's text into words and brackets. It takes any text, also half-typed.

use std::ops::Range;

use lazy_regex::regex_is_match;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    /// It runs to the end of the text.
    OpenQuote,
    Or,
    Open,
    Close,
}

#[derive(Clone, Debug)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    pub negated: bool,
    /// As it is written, less the `-`.
    pub text: &'a str,
    /// Where `text` is.
    pub span: Range<usize>,
}

impl Token<'_> {
    /// With the `-`.
    pub fn whole_span(&self) -> Range<usize> {
        self.span.start - usize::from(self.negated)..self.span.end
    }
}

pub(crate) fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut depth) = (Vec::new(), 0_usize);
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let after_sign = rest.strip_prefix('-');
        let after_sign = after_sign
            .filter(|after| after.starts_with(|next: char| !next.is_whitespace() && next != ')'));
        let (negated, from) = (after_sign.is_some(), after_sign.unwrap_or(rest));
        let (kind, length) = if from.starts_with('(') {
            depth += 1;
            (Kind::Open, 1)
        } else if from.starts_with(')') {
            depth = depth.saturating_sub(1);
            (Kind::Close, 1)
        } else {
            match word_length(from, depth > 0) {
                Some(2) if from.starts_with("OR") && !negated => (Kind::Or, 2),
                Some(length) => (Kind::Word, length),
                None => (Kind::OpenQuote, from.len()),
            }
        };
        let start = text.len() - from.len();
        tokens.push(Token { kind, negated, text: &from[..length], span: start..start + length });
        rest = from[length..].trim_start();
    }
    tokens
}

/// A word keeps the brackets that it opens itself, as `charge(7)` does. `None` if a quote stays open.
fn word_length(text: &str, is_in_brackets: bool) -> Option<usize> {
    let (mut is_quoted, mut depth) = (false, 0);
    for (at, letter) in letters(text) {
        match letter {
            None => is_quoted = !is_quoted,
            Some(_) if is_quoted => {}
            Some('(') if &text[..at] == "OR" => return Some(at),
            Some('(') => depth += 1,
            Some(')') if depth > 0 => depth -= 1,
            Some(')') if is_in_brackets => return Some(at),
            Some(letter) if letter.is_whitespace() => return Some(at),
            Some(_) => {}
        }
    }
    (!is_quoted).then_some(text.len())
}

/// Each letter and where it is. `None` is a quote that opens or closes.
fn letters(text: &str) -> impl Iterator<Item = (usize, Option<char>)> {
    let mut letters = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (at, letter) = letters.next()?;
        Some(match letter {
            '\\' if letters.next_if(|(_, next)| *next == '"').is_some() => (at, Some('"')),
            '"' => (at, None),
            _ => (at, Some(letter)),
        })
    })
}

pub(crate) fn unquote(text: &str) -> String {
    letters(text).filter_map(|(_, letter)| letter).collect()
}

/// `value` as it must be written after a key or an operator.
pub fn quote(value: &str) -> String {
    if regex_is_match!(r#"^$|[\s"()<>=]"#, value) {
        // Inside, a final backslash would take the closing quote for its own.
        let (inside, after) = value.split_at(value.trim_end_matches('\\').len());
        return format!("\"{}\"{after}", inside.replace('"', "\\\""));
    }
    value.to_owned()
}

/// The text of a filter that has one more term, which holds for every side of an `OR`.
pub fn narrowed(text: &str, term: &str) -> String {
    let mut depth = 0;
    let has_sides = tokens(text).iter().any(|token| {
        depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
        token.kind == Kind::Or && depth == 0
    });
    let text = text.trim();
    if has_sides {
        format!("({text}) {term}")
    } else {
        format!("{text} {term}").trim_start().into()
    }
}

/// What stands before, in and after the first operator outside quotes, as it is written.
pub(crate) fn split_operator(word: &str) -> Option<(&str, &str, &str)> {
    let mut is_quoted = false;
    let (at, _) = letters(word).find(|(_, letter)| {
        is_quoted ^= letter.is_none();
        !is_quoted && matches!(letter, Some('=' | '<' | '>'))
    })?;
    let end = at + 1 + usize::from(word[at + 1..].starts_with('='));
    Some((&word[..at], &word[at..end], &word[end..]))
}
