use std::fmt::Write;

use regex::bytes::{Regex, RegexBuilder};

/// Text to find in any letter case, also where JSON or a form has escaped it.
#[derive(Clone, Debug)]
pub struct Phrase(Regex);

impl Phrase {
    pub fn new(text: &str) -> Result<Self, regex::Error> {
        let pattern: String = text.chars().map(spellings).collect();
        RegexBuilder::new(&pattern).case_insensitive(true).build().map(Self)
    }

    pub fn is_in(&self, bytes: &[u8]) -> bool {
        self.0.is_match(bytes)
    }
}

/// PHP and Python send Russian and Chinese text as `\u` escapes, and forms send it as `%` escapes.
fn spellings(letter: char) -> String {
    let mut pattern = regex::escape(letter.encode_utf8(&mut [0; 4]));
    if letter.is_ascii_alphanumeric() || "_-.".contains(letter) {
        return pattern;
    }
    match letter {
        '/' => pattern.push_str(r"|\\/"),
        ' ' => pattern.push_str(r"|\+"),
        _ => {}
    }
    let mut cases = vec![letter.to_lowercase().to_string(), letter.to_uppercase().to_string()];
    cases.dedup();
    for case in cases {
        pattern.push('|');
        case.encode_utf16().for_each(|unit| _ = write!(pattern, r"\\u{unit:04x}"));
        pattern.push('|');
        case.bytes().for_each(|byte| _ = write!(pattern, "%{byte:02x}"));
    }
    format!("(?:{pattern})")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_text_however_it_is_escaped() {
        let phrase = Phrase::new("да /订").unwrap();
        for body in ["ДА /订", r"\u0414\u0430 \/\u8BA2", "%D0%B4%D0%B0+%2F%E8%AE%A2"] {
            assert!(phrase.is_in(body.as_bytes()), "{body}");
        }
        assert!(!Phrase::new("a.c").unwrap().is_in(b"abc"));
    }
}
