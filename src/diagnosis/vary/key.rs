//! Secrets that were copied badly, and keys that were made from them in the wrong way.

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};
use itertools::Itertools;
use lazy_regex::regex;

use super::{COMMON, How, RARE, Rarity, Varied};
use crate::diagnosis::{Code, QuickFix};
use crate::model::Secret;
use crate::provider::{Encoding, KeyFormat, Provider, Scheme};
use crate::signing::digest::encode;
use crate::signing::key::{derive, is_public};

const MASK: &str = "••••••••";
/// The prefix that most providers with one use, and that code copied from theirs drops.
const USUAL_PREFIX: &str = "whsec_";
const QUOTES: [(&str, &str); 6] =
    [("\"", "\""), ("'", "'"), ("`", "`"), ("“", "”"), ("«", "»"), ("<", ">")];
/// Each with its name, and whether it is common at the end of a secret.
const BLANKS: [(&str, &str, bool); 11] = [
    ("\n", "LF", true),
    ("\r\n", "CRLF", true),
    ("\r", "CR", true),
    (" ", "U+0020", true),
    ("\t", "TAB", true),
    ("  ", "U+0020 U+0020", false),
    (" \n", "U+0020 LF", false),
    ("\n\n", "LF LF", false),
    ("\\n", "\\n", false),
    ("\u{a0}", "U+00A0", false),
    ("\u{200b}", "U+200B", false),
];

/// What stands for a variable that is not set.
const UNSET: [&str; 5] = ["", "undefined", "null", "None", "nil"];
/// A forger could guess a part of a secret that is shorter than this.
const GUESSABLE_BYTES: usize = 8;

/// A secret that is saved elsewhere in the app.
#[derive(Clone, Debug)]
pub struct OtherSecret {
    pub owner: String,
    pub is_target: bool,
    pub secret: Secret,
}

#[derive(Clone, Debug)]
pub struct KeyGuess {
    /// What the endpoint has.
    pub saved: Secret,
    pub secret: Secret,
    /// Without one, the key is made from `secret` by the scheme's rule.
    pub key: Option<Vec<u8>>,
    pub quick_fix: Option<QuickFix>,
}

/// How the provider's secrets start: from its scheme, or from a word like `whsec_…` in its help.
pub fn expected_prefix<'a>(provider: &'a Provider, scheme: &'a Scheme) -> Option<&'a str> {
    let in_help = || {
        let (before, _) = provider.secret_help.as_deref()?.split_once('…')?;
        before.rsplit([' ', '(']).next()
    };
    let prefix =
        Some(scheme.key_prefix.as_str()).filter(|prefix| !prefix.is_empty()).or_else(in_help);
    prefix.filter(|prefix| prefix.ends_with(['_', '-']))
}

/// The saved secrets themselves come first.
pub fn variations(
    provider: &Provider,
    scheme: &Scheme,
    saved: &[Secret],
    others: &[OtherSecret],
) -> Vec<Varied<KeyGuess>> {
    let prefixes = expected_prefix(provider, scheme).into_iter().chain([USUAL_PREFIX]).unique();
    let maker = Maker { scheme, prefixes: prefixes.collect() };
    let guess = |saved: &Secret, secret: &Secret, quick_fix| KeyGuess {
        saved: saved.clone(),
        secret: secret.clone(),
        key: None,
        quick_fix,
    };
    // A hash of the body that a signed token or URL carries has no key to vary.
    if scheme.algorithm.is_plain_hash() && !scheme.signed.has_secret() {
        let keyless =
            |secret: &Secret| KeyGuess { key: Some(Vec::new()), ..guess(secret, secret, None) };
        return Vec::from_iter(saved.first().map(keyless).map(Varied::unchanged));
    }
    // A digest under a public key proves nothing, and nor does one under a variation of it.
    let is_usable = |secret: &Secret| scheme.algorithm.uses_key_pair() || !is_public(secret);
    let saved = saved.iter().filter(|secret| is_usable(secret));
    let unchanged =
        saved.map(|secret| Varied::unchanged(guess(secret, secret, None))).collect_vec();
    let others = others.iter().filter(|other| is_usable(&other.secret)).map(
        |OtherSecret { owner, is_target, secret }| {
            let how = if *is_target { "how-secret-target" } else { "how-secret-endpoint" };
            let quick_fix = QuickFix::Secret { right: secret.clone(), wrong: None };
            let guess = guess(secret, secret, Some(quick_fix));
            Varied::new(guess, Code::SecretOther, How::With(how, owner.clone()), COMMON)
        },
    );
    let once = unchanged.iter().flat_map(|guess| maker.changes(guess)).chain(others).collect_vec();
    let common = once.iter().filter(|guess| guess.rarity == COMMON);
    let twice = common.flat_map(|guess| maker.changes(guess)).collect_vec();
    let unset = unchanged.first().map(|first| maker.unset(&first.value)).unwrap_or_default();
    let all =
        unchanged.into_iter().chain(once).chain(unset).chain(twice).sorted_by_key(Varied::rank);
    all.unique_by(|guess| (guess.value.secret.expose().to_owned(), guess.value.key.clone()))
        .collect()
}

/// A secret with only its prefix and the stray characters at its ends left to see.
pub fn masked(secret: &Secret, prefix: Option<&str>) -> String {
    let text = secret.expose();
    let is_stray = |letter| is_blank(letter) || "\"'`“”«»".contains(letter);
    let (start, rest) = text.split_at(text.len() - text.trim_start_matches(is_stray).len());
    let prefix = prefix.into_iter().chain([USUAL_PREFIX]).find(|prefix| rest.starts_with(prefix));
    let end = &rest[rest.trim_end_matches(is_stray).len()..];
    [start, prefix.unwrap_or_default(), MASK, end].concat()
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace()
        || matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

struct Maker<'a> {
    scheme: &'a Scheme,
    prefixes: Vec<&'a str>,
}

impl Maker<'_> {
    /// Each further mistake, of a kind that the guess does not have yet.
    fn changes(&self, from: &Varied<KeyGuess>) -> Vec<Varied<KeyGuess>> {
        let guess = &from.value;
        let text = from.value.secret.expose();
        if guess.key.is_some() {
            return Vec::new();
        }
        let can_repair = from.mistakes.is_empty() || guess.quick_fix.is_some();
        let rewritten = |text: String, is_repair: bool| {
            let secret = Secret::new(text);
            let wrong = (!from.has(Code::SecretOther)).then(|| guess.saved.clone());
            let quick_fix = QuickFix::Secret { right: secret.clone(), wrong };
            KeyGuess {
                secret,
                quick_fix: (is_repair && can_repair).then_some(quick_fix),
                ..guess.clone()
            }
        };
        let mut all = Vec::new();
        all.extend(self.repairs(text).into_iter().map(|new| new.map(|new| rewritten(new, true))));
        // A public key is the same key however it is written.
        if !self.scheme.algorithm.uses_key_pair() {
            all.extend(self.damage(text).into_iter().map(|new| new.map(|t| rewritten(t, false))));
            let with_key = |key| KeyGuess { key: Some(key), quick_fix: None, ..guess.clone() };
            all.extend(self.keys(text).into_iter().map(|key| key.map(with_key)));
        }
        all.retain(|new| new.mistakes.iter().all(|mistake| !from.has(mistake.code)));
        all.into_iter().map(|new| from.then(new)).collect()
    }

    /// What the saved secret may be a bad copy of.
    fn repairs(&self, text: &str) -> Vec<Varied<String>> {
        let said = |text: &str, code, how| Varied::new(text.into(), code, How::Said(how), COMMON);
        let cleaned = text.trim_end_matches("\\n").replace(is_blank, "");
        let unquoted = QUOTES.iter().filter_map(|(open, close)| {
            let inner = text.trim_end_matches([';', ',']);
            Some(inner.trim_start_matches(open).trim_end_matches(close)).filter(|new| *new != inner)
        });
        let is_name = |name: &str| name.contains('_') && name == name.to_uppercase();
        let assigned = text.split_once('=').filter(|(name, rest)| is_name(name) && rest.len() > 2);

        let mut all = vec![said(&cleaned, Code::SecretWhitespace, "how-secret-cleaned")];
        all.extend(unquoted.map(|new| said(new, Code::SecretQuoted, "how-secret-unquoted")));
        all.extend(assigned.map(|(_, new)| said(new, Code::SecretPrefix, "how-name-dropped")));
        for &prefix in &self.prefixes {
            let (how, new) = match text.strip_prefix(prefix) {
                None => ("how-prefix-added", [prefix, text].concat()),
                Some(rest) if rest.starts_with(prefix) => ("how-prefix-dropped", rest.to_owned()),
                Some(_) => continue,
            };
            all.push(Varied::new(new, Code::SecretPrefix, How::With(how, prefix.into()), COMMON));
        }
        all
    }

    /// What a bad copy of the saved secret may be.
    fn damage(&self, text: &str) -> Vec<Varied<String>> {
        let rarity = |is_common| if is_common { COMMON } else { RARE };
        let blank = |text, how, is_common| {
            Varied::new(text, Code::SecretWhitespace, how, rarity(is_common))
        };
        let mut all = Vec::new();
        for (letters, name, is_common) in BLANKS {
            let how = |id| How::With(id, name.into());
            all.push(blank([text, letters].concat(), how("how-secret-ends"), is_common));
            all.push(blank([letters, text].concat(), how("how-secret-starts"), letters == " "));
        }
        let bom = How::With("how-secret-starts", "U+FEFF".into());
        all.push(blank(format!("\u{feff}{text}"), bom, false));
        all.push(blank(format!(" {text} "), How::Said("how-secret-padded"), true));
        all.push(blank(format!(" {text}\n"), How::Said("how-secret-padded"), false));
        for (position, (open, close)) in QUOTES.into_iter().enumerate() {
            let how = How::With("how-secret-quoted", format!("{open}…{close}"));
            let quoted = [open, text, close].concat();
            all.push(Varied::new(quoted, Code::SecretQuoted, how, rarity(position < 2)));
        }
        for &prefix in self.prefixes.iter().filter(|&&prefix| text.starts_with(prefix)) {
            let how = |id| How::With(id, prefix.into());
            let dropped = text[prefix.len()..].to_owned();
            let doubled = [prefix, text].concat();
            all.push(Varied::new(dropped, Code::SecretPrefix, how("how-prefix-dropped"), COMMON));
            all.push(Varied::new(doubled, Code::SecretPrefix, how("how-prefix-added"), RARE));
        }
        // A prefix that we do not know may be part of the secret, so it is not named.
        let tails = text.match_indices('_').take(3).map(|(at, _)| text[at + 1..].to_owned());
        let how = How::Said("how-start-dropped");
        all.extend(tails.map(|tail| self.part(tail, Code::SecretPrefix, how.clone(), RARE)));
        // Environment files and shells take `#` for a comment, and `$` for a variable.
        let cuts = [
            ("#", text.split_once('#').map(|(start, _)| start.trim_end().into())),
            ("#", text.split_once(" #").map(|(start, _)| start.into())),
            ("$", Some(regex!(r"(?-u)\$(\{\w+\}|\w+)").replace_all(text, ""))),
            ("$", Some(regex!(r"(?-u)\$(\{\w+\}|\d|\w+)").replace_all(text, ""))),
            ("$", Some(regex!(r"(?-u)\$[A-Za-z_]\w*").replace_all(text, ""))),
            ("$", Some(text.replace("$$", "$").into())),
            ("$", text.split_once('$').map(|(start, _)| start.into())),
        ];
        all.extend(cuts.into_iter().filter_map(|(sign, rest)| {
            let rest = rest.filter(|rest| rest != text && !rest.is_empty())?.into_owned();
            Some(self.part(rest, Code::SecretCut, How::With("how-secret-cut", sign.into()), COMMON))
        }));
        all
    }

    /// What is left of the secret.
    fn part(&self, text: String, code: Code, how: How, rarity: Rarity) -> Varied<String> {
        let own = self.prefixes.iter().find_map(|prefix| text.strip_prefix(prefix));
        let is_guessable = own.unwrap_or(&text).len() < GUESSABLE_BYTES;
        Varied::new(text, code, how, rarity).lossy_if(is_guessable)
    }

    /// The keys of code whose variable was never set, as text and by the scheme's rule.
    fn unset(&self, saved: &KeyGuess) -> Vec<Varied<KeyGuess>> {
        let words = if self.scheme.algorithm.uses_key_pair() { &[][..] } else { &UNSET };
        let guesses = words.iter().flat_map(|&word| {
            let how = match word {
                "" => How::Said("how-secret-empty"),
                _ => How::With("how-secret-word", word.into()),
            };
            let by_rule = match self.scheme.key {
                KeyFormat::Base64 => lenient_base64(word),
                format => derive(format, "", word).ok().map(Vec::from),
            };
            [Some(word.into()), by_rule].into_iter().flatten().map(move |key| {
                let guess = KeyGuess { secret: Secret::new(word), key: Some(key), ..saved.clone() };
                Varied::new(guess, Code::SecretUnset, how.clone(), COMMON).lossy_if(true)
            })
        });
        guesses.collect()
    }

    /// Keys made from this very secret by other rules.
    fn keys(&self, text: &str) -> Vec<Varied<Vec<u8>>> {
        let prefix = self.prefixes.iter().find(|&&prefix| text.starts_with(prefix));
        let tail = &text[prefix.map_or(0, |prefix| prefix.len())..];
        let by = |format, text| derive(format, "", text).ok().map(Vec::from);
        let written = |encoding, bytes: &[u8]| Some(encode(encoding, bytes).into_bytes());
        let decodes = matches!(self.scheme.key, KeyFormat::Base64 | KeyFormat::Hex);
        let hashed = by(KeyFormat::Sha256, text);
        let mut rows = vec![
            ("how-key-text", COMMON, Some(text.into())),
            ("how-key-tail", COMMON, decodes.then(|| tail.into())),
            ("how-key-base64", COMMON, lenient_base64(tail)),
            ("how-key-hex", COMMON, by(KeyFormat::Hex, tail)),
            ("how-key-in-base64", RARE, written(Encoding::Base64, text.as_bytes())),
            ("how-key-in-hex", RARE, written(Encoding::Hex, text.as_bytes())),
            (
                "how-key-hashed-hex",
                RARE,
                hashed.as_deref().and_then(|key| written(Encoding::Hex, key)),
            ),
            ("how-key-hashed", RARE, hashed),
        ];
        if decodes && let Ok(key) = derive(self.scheme.key, &self.scheme.key_prefix, text) {
            let as_string = String::from_utf8_lossy(&key).into_owned().into_bytes();
            rows.push(("how-key-as-string", RARE, Some(as_string)));
        }
        let decoded = rows.into_iter().filter_map(|(how, rarity, key)| {
            Some(Varied::new(key?, Code::SecretDecoding, How::Said(how), rarity))
        });
        if prefix.is_none() {
            return decoded.collect();
        }
        // Node reads the prefix's underscore as a digit, and Python and PHP skip it.
        let with_prefix = [text.to_owned(), text.replacen('_', "", 1)];
        let code = if decodes { Code::SecretPrefix } else { Code::SecretDecoding };
        let with_prefix = with_prefix.iter().filter_map(|text| {
            Some(Varied::new(lenient_base64(text)?, code, How::Said("how-prefix-decoded"), COMMON))
        });
        decoded.chain(with_prefix).collect()
    }
}

/// As Node's `Buffer.from` decodes, which refuses nothing.
fn lenient_base64(text: &str) -> Option<Vec<u8>> {
    const LENIENT: GeneralPurpose = GeneralPurpose::new(
        &alphabet::STANDARD,
        GeneralPurposeConfig::new()
            .with_decode_allow_trailing_bits(true)
            .with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    let mut digits = text.replace('-', "+").replace('_', "/");
    digits.retain(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '+' | '/'));
    if digits.len() % 4 == 1 {
        digits.pop();
    }
    LENIENT.decode(digits).ok().filter(|key| !key.is_empty())
}
