//! Reading a digest from what a header holds or a user pastes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use itertools::Itertools;
use lazy_regex::regex;

use super::vary::How;
use crate::provider::Encoding;
use crate::signing::digest::encode;

/// MD5's, the shortest that any scheme uses.
const SHORTEST_BYTES: usize = 16;
/// A header may hold any number of entries; a search is for the first few.
const READING_LIMIT: usize = 16;
/// The lengths of the hashes that schemes use.
const HEX_SIZES: [usize; 5] = [16, 20, 32, 48, 64];
/// Several times the base64 of the longest signature, RSA's 512 bytes.
const DIGEST_LIMIT_BYTES: usize = 8 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spelling {
    Hex,
    CapitalHex,
    Base64,
    /// With `-` and `_`.
    Base64Url,
    /// The base64 of the hex text, not of the bytes.
    Base64OfHex,
    /// Hex with `-` or `:` between its bytes.
    PartedHex,
    /// Hex that has lost zeros, so its bytes are not known until a digest [fits](Reading::fit).
    ShortHex,
    /// Base64 whose `+` became spaces.
    SpacedBase64,
}

impl Spelling {
    /// Without `-`, `_`, `+` or `/` the two alphabets of base64 look alike.
    fn fits(self, encoding: Encoding, written: &str) -> bool {
        match (self, encoding) {
            (Self::Base64, Encoding::Base64Url) => !written.contains(['+', '/']),
            (Self::Hex, Encoding::Hex)
            | (Self::CapitalHex, Encoding::UpperHex)
            | (Self::Base64, Encoding::Base64)
            | (Self::Base64Url, Encoding::Base64Url) => true,
            _ => false,
        }
    }
}

/// One way to read a text as a digest.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reading {
    pub bytes: Vec<u8>,
    pub spelling: Spelling,
    /// The digest as it was written, without its prefix.
    pub written: String,
}

impl Reading {
    /// The reading, if it is one of `digest`.
    pub fn fit(&self, digest: &[u8]) -> Option<Self> {
        let is_same = match self.spelling {
            Spelling::ShortHex => {
                // Java's `toHexString` widens a negative byte to 32 bits.
                let written = self.written.to_ascii_lowercase().replace("ffffff", "");
                let digits = || written.chars().filter_map(|digit| digit.to_digit(16));
                let halves = |byte: &u8| [byte >> 4, byte & 15].map(u32::from);
                let unpadded = |byte| halves(byte).into_iter().skip(usize::from(*byte < 16));
                digits().eq(digest.iter().flat_map(halves).skip_while(|half| *half == 0))
                    || digits().eq(digest.iter().flat_map(unpadded))
                    || digits().eq(digest.iter().flat_map(halves))
            }
            _ => self.bytes == digest,
        };
        is_same.then(|| Self { bytes: digest.to_vec(), ..self.clone() })
    }

    /// How it is written, if that is not as `encoding` writes it.
    pub fn misspelling(&self, encoding: Encoding) -> Option<How> {
        // Percent-encoding is undone before a digest is read.
        let encoding =
            if encoding == Encoding::PercentBase64 { Encoding::Base64 } else { encoding };
        if encoding == Encoding::Text || self.written == encode(encoding, &self.bytes) {
            return None;
        }
        Some(How::Said(match self.spelling {
            spelling if spelling.fits(encoding, &self.written) => "how-other-padding",
            Spelling::Hex => "how-in-hex",
            Spelling::CapitalHex => "how-in-capital-hex",
            Spelling::Base64 => "how-in-base64",
            Spelling::Base64Url => "how-in-base64url",
            Spelling::Base64OfHex => "how-in-base64-of-hex",
            Spelling::PartedHex => "how-in-parted-hex",
            Spelling::ShortHex => "how-in-short-hex",
            Spelling::SpacedBase64 => "how-plus-as-space",
        }))
    }
}

/// Every digest in `text`, which may have a prefix, quotes or other entries around it.
pub fn readings(text: &str) -> Vec<Reading> {
    let text = &text[..text.floor_char_boundary(DIGEST_LIMIT_BYTES)];
    let unescaped = percent_encoding::percent_decode_str(text).decode_utf8_lossy();
    let in_digest = |letter: char| letter.is_ascii_alphanumeric() || "+/=-_".contains(letter);
    // A label ends with `=`, and so does base64's padding.
    let words = unescaped.split(|letter| !in_digest(letter)).map(|word| {
        let label_end = word.trim_end_matches('=').rfind('=');
        &word[label_end.map_or(0, |at| at + 1)..]
    });
    let found = words.flat_map(|word| read(word.strip_prefix("0x").unwrap_or(word)));
    let long_enough = |reading: &Reading| reading.bytes.len() >= SHORTEST_BYTES;
    found.chain(byte_pairs(text)).filter(long_enough).unique().take(READING_LIMIT).collect()
}

/// [`readings`], and those of a digest that was damaged in the writing.
pub fn loose_readings(text: &str) -> Vec<Reading> {
    let text = &text[..text.floor_char_boundary(DIGEST_LIMIT_BYTES)];
    let short =
        regex!(r"(?-u)\b(?:0x)?([0-9a-fA-F]{24,})\b").captures_iter(text).filter_map(|word| {
            let digits = word[1].to_ascii_lowercase().replace("ffffff", "").len();
            let size = HEX_SIZES.into_iter().find(|size| size * 2 >= digits)?;
            let is_short = word[1].len() != size * 2 && digits * 2 > size * 3;
            let written = word[1].to_owned();
            is_short.then(|| Reading {
                bytes: vec![0; size],
                spelling: Spelling::ShortHex,
                written,
            })
        });
    let words = regex!(r"[A-Za-z0-9/ ]{22,}={0,2}").find_iter(text).map(|word| word.as_str());
    let spaced = words.filter(|word| word.contains(' ')).filter_map(|word| {
        let bytes = STANDARD_PAD_INDIFFERENT.decode(word.replace(' ', "+")).ok()?;
        let is_whole = word.len() % 4 == 0 && (bytes.len() % 16 == 0 || word.ends_with('='));
        is_whole.then(|| Reading { bytes, spelling: Spelling::SpacedBase64, written: word.into() })
    });
    spaced.take(2).chain(readings(text)).chain(short.take(2)).collect()
}

fn read(word: &str) -> Vec<Reading> {
    let reading = |bytes, spelling| Reading { bytes, spelling, written: word.to_owned() };
    if let Ok(bytes) = hex::decode(word) {
        let capitals = word.bytes().any(|byte| byte.is_ascii_uppercase());
        return vec![reading(bytes, if capitals { Spelling::CapitalHex } else { Spelling::Hex })];
    }
    let standard = word.replace('-', "+").replace('_', "/");
    let Ok(bytes) = STANDARD_PAD_INDIFFERENT.decode(&standard) else { return Vec::new() };
    vec![match hex::decode(&bytes) {
        Ok(inner) => reading(inner, Spelling::Base64OfHex),
        Err(_) if standard == word => reading(bytes, Spelling::Base64),
        Err(_) => reading(bytes, Spelling::Base64Url),
    }]
}

/// Hex as a debugger or `BitConverter` prints it: `<Buffer 8e 74 …>`, `8E-74-…`.
fn byte_pairs(text: &str) -> Option<Reading> {
    if let Some(parted) = regex!(r"(?-u)\b[0-9a-fA-F]{2}([-:][0-9a-fA-F]{2}){15,}\b").find(text) {
        let written = parted.as_str().to_owned();
        let bytes = hex::decode(written.replace(['-', ':'], "")).ok()?;
        return Some(Reading { bytes, spelling: Spelling::PartedHex, written });
    }
    let pairs = text.split(|letter: char| !letter.is_ascii_alphanumeric());
    let digits: String = pairs.filter(|pair| pair.len() == 2).collect();
    if hex::decode(&digits).is_ok() { read(&digits).pop() } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEX: &str = "fb8e09d6e4a2735ac576b042f3b682944a24c6a6";

    #[test]
    fn a_digest_is_found_however_it_is_pasted() {
        let spaced = HEX.as_bytes().chunks(2).map(String::from_utf8_lossy).join(" ");
        for (text, spelling) in [
            (format!(" v1={HEX}\r\n"), Spelling::Hex),
            (format!("\"sha256={HEX}\""), Spelling::Hex),
            (format!("t=1780974447,v1={HEX}"), Spelling::Hex),
            (format!("expected: b'{HEX}'"), Spelling::Hex),
            (format!("<Buffer {spaced}>"), Spelling::Hex),
            (format!("0x{}", HEX.to_uppercase()), Spelling::CapitalHex),
            (spaced.to_uppercase().replace(' ', "-"), Spelling::PartedHex),
            ("v1,+44J1uSic1rFdrBC87aClEokxqY=".into(), Spelling::Base64),
            ("sha1=%2B44J1uSic1rFdrBC87aClEokxqY%3D".into(), Spelling::Base64),
            ("-44J1uSic1rFdrBC87aClEokxqY".into(), Spelling::Base64Url),
            (base64::prelude::BASE64_STANDARD.encode(HEX), Spelling::Base64OfHex),
        ] {
            let found = readings(&text).into_iter().find(|one| hex::encode(&one.bytes) == HEX);
            assert_eq!(found.map(|one| one.spelling), Some(spelling), "{text}");
        }
    }

    #[test]
    fn other_text_is_no_digest() {
        for text in ["", "v1=", "deadbeef", "подпись не совпала", "signature mismatch"]
        {
            assert_eq!(readings(text), [], "{text}");
        }
    }
}
