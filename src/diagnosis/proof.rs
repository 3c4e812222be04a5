//! Putting a matching guess into words.

use bytes::Bytes;

use super::digest::readings;
use super::search::{Choices, Guess, Hit};
use super::vary::key::masked;
use super::vary::text::NOT_CANONICAL;
use super::vary::{How, Mistake, Varied};
use super::{Cause, Code, Difference, QuickFix, Side};
use crate::model::Address;
use crate::signing::digest::encode;
use crate::signing::hash::{Hash, Keying};
use crate::signing::text::Inputs;
use crate::t;

/// What a hit is compared with.
pub struct Baseline<'a> {
    pub side: Side,
    pub inputs: Inputs<'a>,
    pub choices: &'a Choices<'a>,
    /// How the provider's secrets start.
    pub prefix: Option<&'a str>,
}

impl Baseline<'_> {
    /// One cause for each mistake; none if nothing had to change.
    pub fn causes(&self, hit: &Hit) -> Vec<Cause> {
        let Guess { key, body, text, time, url, .. } = hit.guess;
        let is_changed = self.side == Side::Request && time.has(Code::TimestampCurrent);
        let is_replaced = body.has(Code::BodyEmpty) || body.has(Code::BodyNotRaw);
        let all = [&key.mistakes, &body.mistakes, &text.mistakes, &time.mistakes, &url.mistakes];
        let chosen = all.into_iter().flatten().filter(|mistake| match mistake.how {
            How::Hashed => false,
            // What is no body at all has no canonical form to leave out.
            How::Said(NOT_CANONICAL) => !is_replaced,
            _ => !(is_changed && time.mistakes.contains(mistake)),
        });
        let mistakes =
            Vec::from_iter(chosen.cloned().chain(self.algorithm(hit)).chain(self.encoding(hit)));
        let is_keyless = self.is_keyless(hit);
        if let Some(cause) = self.other_signature(hit, &mistakes).filter(|_| !is_keyless) {
            return vec![cause];
        }
        let is_lossy = mistakes.iter().any(|one| one.is_lossy) || self.hides_letters(hit.guess);
        let is_doubtful = self.side == Side::Request && (is_keyless || is_lossy);
        let also = if mistakes.len() > 1 { "-too" } else { "" };
        let signed_texts = self.signed_texts(hit.guess);
        let is_whole = |url: &String| url.parse::<Address>().is_ok();
        let cause = |Mistake { code, how, .. }: &Mistake| {
            let what = t!(&format!("found-{}{also}", self.side), how = how.words());
            let (difference, quick_fix) = match code {
                Code::DigestEncoding => (self.spellings(hit), None),
                Code::Algorithm | Code::SecretUnset | Code::SecretCut => (None, None),
                Code::UrlMismatch => (
                    signed_texts.clone(),
                    url.value.clone().filter(is_whole).map(QuickFix::PublicUrl),
                ),
                _ if key.has(*code) => (self.secrets(hit), key.value.quick_fix.clone()),
                _ => (signed_texts.clone(), None),
            };
            // What the user's code does is not ours to change.
            let quick_fix = quick_fix.filter(|_| self.side == Side::Request && !is_doubtful);
            let is_canonical =
                text.has(*code) && matches!(code, Code::BodyReserialized | Code::FormReencoded);
            let advice = match how {
                _ if is_doubtful => Some("advice-not-genuine"),
                How::Said("how-plus-as-space") => Some("advice-decoded-twice"),
                How::With("how-chunk-split", _) => Some("advice-chunk-split"),
                _ => None,
            };
            let cause = Cause::hint(*code, self.side, what);
            Cause { proved: !is_doubtful, difference, quick_fix, is_canonical, advice, ..cause }
        };
        // Whoever replays a request changes its timestamp, so that is not proved to be a mistake.
        let changed_time = if is_changed { time.value.as_ref() } else { None };
        let changed = changed_time.map(|signed| {
            let was_sent = self.choices.times[0].value.is_some();
            let what = if was_sent { "found-time-changed" } else { "found-time-lost" };
            let hint = Cause::hint(Code::TimestampChanged, self.side, t!(what, value = signed));
            Cause { difference: signed_texts.clone(), ..hint }
        });
        mistakes.iter().map(cause).chain(changed).collect()
    }

    /// Whether anyone could have made the digest. A scheme's own hash of the body has no key either.
    fn is_keyless(&self, hit: &Hit) -> bool {
        let scheme = self.inputs.scheme;
        let needs_key = !scheme.algorithm.is_plain_hash() || scheme.signed.has_secret();
        needs_key
            && matches!(hit.hashing, Some((_, Keying::Unkeyed)))
            && !hit.guess.text.value.template.has_secret()
    }

    /// The digest is another signature of the request, made in that one's own way.
    fn other_signature(&self, hit: &Hit, mistakes: &[Mistake]) -> Option<Cause> {
        use Code::{Algorithm, DigestEncoding, OtherScheme, TimestampOmitted};
        let is_of_scheme = |one: &Mistake| {
            matches!(one.code, Algorithm | DigestEncoding | OtherScheme | TimestampOmitted)
        };
        if self.side == Side::Request || mistakes.is_empty() || !mistakes.iter().all(is_of_scheme) {
            return None;
        }
        let is_same = |value: &[u8]| {
            readings(&String::from_utf8_lossy(value))
                .iter()
                .any(|one| one.written == hit.reading.written)
        };
        let header = self.inputs.fields.request.headers().find(|header| is_same(header.value))?;
        Some(Cause::proved(
            Code::Comparison,
            self.side,
            t!("found-right-other", header = header.name),
        ))
    }

    fn algorithm(&self, hit: &Hit) -> Option<Mistake> {
        let (hash, keying) = hit.hashing?;
        let expected = [self.inputs.scheme, hit.guess.text.value.scheme];
        if expected.iter().any(|scheme| Hash::of(scheme.algorithm) == Some((hash, keying))) {
            return None;
        }
        let how = match keying {
            Keying::Hmac => "how-hmac",
            Keying::Swapped => "how-swapped",
            Keying::Unkeyed => "how-plain-hash",
            Keying::KeyBefore => "how-key-before",
            Keying::KeyAfter => "how-key-after",
        };
        Some(Mistake {
            code: Code::Algorithm,
            how: How::With(how, hash.to_string()),
            is_lossy: false,
        })
    }

    /// Whether letters have become question marks, as any others would have.
    fn hides_letters(&self, guess: Guess) -> bool {
        let marks = |bytes: &[u8]| memchr::memchr_iter(b'?', bytes).count();
        guess.body.has(Code::BodyCharset)
            && marks(&guess.body.value) > marks(guess.payload.bytes(self.inputs.fields.request))
    }

    fn encoding(&self, hit: &Hit) -> Option<Mistake> {
        hit.reading.misspelling(hit.guess.text.value.scheme.encoding)?;
        Some(Mistake {
            code: Code::DigestEncoding,
            how: hit.reading.misspelling(self.inputs.scheme.encoding)?,
            is_lossy: false,
        })
    }

    fn signed_texts(&self, guess: Guess) -> Option<Difference> {
        let Choices { texts, times, urls, .. } = self.choices;
        let body = Varied::unchanged(guess.payload.bytes(self.inputs.fields.request).into());
        let unchanged = Guess {
            body: &body,
            text: texts.first()?,
            time: times.first()?,
            url: urls.first()?,
            ..guess
        };
        let secret = masked(&guess.key.value.saved, None);
        let [expected, matched] = [unchanged, guess]
            .map(|guess| Some(guess.render(self.inputs, &secret, secret.as_bytes())?.concat()));
        differing(expected?, matched?)
    }

    fn secrets(&self, hit: &Hit) -> Option<Difference> {
        let key = &hit.guess.key.value;
        differing(masked(&key.saved, self.prefix), masked(&key.secret, self.prefix))
    }

    fn spellings(&self, hit: &Hit) -> Option<Difference> {
        let expected = encode(self.inputs.scheme.encoding, &hit.reading.bytes);
        differing(expected, hit.reading.written.clone())
    }
}

fn differing(expected: impl Into<Bytes>, matched: impl Into<Bytes>) -> Option<Difference> {
    let expected = expected.into();
    let matched = matched.into();
    (expected != matched).then_some(Difference { expected, matched })
}
