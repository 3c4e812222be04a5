//! Finding text in a body, in any case and however the body encodes it.

use std::ops::Range;

use itertools::Itertools;

use super::Source;

/// No more matches than this are listed.
pub const MATCH_LIMIT: usize = 10_000;
/// A longer text is looked for only as it was typed.
const RESPELLED_LIMIT_CHARS: usize = 200;

/// Where `text` stands in `source`: as itself, in JSON escapes or percent-encoded. In the hex
/// mode, digits such as `0d 0a` also find those bytes.
pub fn find(source: &Source, text: &str) -> Vec<Range<usize>> {
    let mut pattern = text.chars().map(spellings).join("");
    if let Some(bytes) =
        hex::decode(text.replace(' ', "")).ok().filter(|bytes| source.is_hex() && !bytes.is_empty())
    {
        pattern +=
            &format!("|(?-u:{})", bytes.iter().map(|byte| format!(r"\x{byte:02x}")).join(""));
    }
    let respelled = (text.chars().count() <= RESPELLED_LIMIT_CHARS)
        .then(|| regex::bytes::Regex::new(&pattern).ok());
    let spans: Box<dyn Iterator<Item = Range<usize>>> =
        match respelled.as_ref().and_then(Option::as_ref) {
            _ if text.is_empty() => return Vec::new(),
            Some(regex) => Box::new(regex.find_iter(source.bytes()).map(|found| found.range())),
            None => Box::new(
                memchr::memmem::find_iter(source.bytes(), text).map(|at| at..at + text.len()),
            ),
        };
    spans.take(MATCH_LIMIT).collect()
}

fn spellings(character: char) -> String {
    let mut forms = vec![regex::escape(&character.to_string())];
    match character {
        ' ' => forms.push(r"\+".to_owned()),
        '/' | '"' => forms.push(format!(r"\\{character}")),
        _ => {}
    }
    if !character.is_ascii_alphanumeric() {
        for case in
            character.to_lowercase().chain(character.to_uppercase()).chain([character]).unique()
        {
            forms.push(
                case.encode_utf16(&mut [0; 2])
                    .iter()
                    .map(|unit| format!(r"\\u{unit:04x}"))
                    .join(""),
            );
            forms.push(case.to_string().bytes().map(|byte| format!("%{byte:02x}")).join(""));
        }
    }
    format!("(?i:{})", forms.join("|"))
}
