//! Payloads that a provider encrypts. A request is *opened* when the plain text stands in the
//! ciphertext's place, where places and edits reach it as they reach any document in a field.

use anyhow::{Result, anyhow};
use aws_lc_rs::aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use aws_lc_rs::cipher::{
    AES_256, DecryptingKey, DecryptionContext, EncryptingKey, EncryptionContext, UnboundCipherKey,
};
use itertools::Itertools;

use super::event::{HEX, random};
use super::text::Inputs;
use super::{SignatureError, digest, write};
use crate::body::document::Syntax;
use crate::model::{Keys, Request, Secret};
use crate::provider::{Cipher, Encoding, Encrypted, Fields, Place, Provider, Template};
use crate::t;

const BLOCK: usize = 16;

/// A decrypted payload, with all that encrypting another in its place needs.
pub(super) struct Plain<'a> {
    lock: Lock<'a>,
    place: &'a Place,
    text: Vec<u8>,
}

/// A rule with its key.
struct Lock<'a> {
    rule: &'a Encrypted,
    key: Vec<u8>,
    iv: Option<[u8; BLOCK]>,
    /// What follows the text in a frame.
    receiver: Vec<u8>,
}

/// The plain payload. `None` if the request has no encrypted one.
pub fn decrypt(provider: &Provider, request: &Request, keys: &Keys) -> Option<Result<Vec<u8>>> {
    Some(read(provider, request, keys)?.map(|plain| plain.text))
}

/// Under the first secret that opens it, if the key is made from the secret.
pub(super) fn read<'a>(
    provider: &'a Provider,
    request: &Request,
    keys: &Keys,
) -> Option<Result<Plain<'a>>> {
    let rule = provider.encrypted.as_ref()?;
    let fields = Fields::new(request);
    let (place, ciphertext) = fields.first(&rule.ciphertext)?;
    let count = if rule.key.has_secret() { keys.secrets.len() } else { 0 };
    let secrets = keys.secrets.iter().take(count).map(Some).pad_using(1, |_| None);
    let tries = secrets.map(|secret| {
        let mut lock = Lock::new(provider, rule, keys, secret)?;
        let text = lock.open(&fields, &ciphertext.bytes);
        let text = text.ok_or_else(|| anyhow!(t!("cipher-failed", name = key_name(rule))))?;
        Ok(Plain { lock, place, text })
    });
    // Without a tag, a wrong key gives some text now and then, but never a document.
    tries.find_or_first(|one: &Result<Plain>| {
        one.as_ref().is_ok_and(|plain| is_document(&plain.text))
    })
}

impl Plain<'_> {
    pub fn opened(&self, request: &Request) -> Option<Request> {
        let mut opened = request.clone();
        write::set(&mut opened, self.place, &self.text).ok()?;
        Some(opened)
    }

    pub fn place(&self) -> &Place {
        self.place
    }

    /// Another text for the same receiver, as it is written. Not for GCM, whose nonce is a field.
    pub fn encrypt(&self, text: &[u8]) -> Option<Vec<u8>> {
        self.lock.encrypt_blocks(text).map(|bytes| self.lock.encoded(&bytes))
    }
}

/// The request opened, if the provider's `[event]` leads into the payload and the keys decrypt it.
pub(super) fn opened_for_event(
    provider: &Provider,
    request: &Request,
    keys: &Keys,
) -> Option<Request> {
    let rule = provider.encrypted.as_ref()?;
    provider
        .event
        .places()
        .find(|place| matches!(place.unconditional(), Place::Inside { .. }) && rule.holds(place))?;
    opened(provider, request, keys)
}

/// `None` unless it has an encrypted payload that the keys decrypt. Signing encrypts it again.
pub fn opened(provider: &Provider, request: &Request, keys: &Keys) -> Option<Request> {
    read(provider, request, keys)?.ok()?.opened(request)
}

/// Runs `edit` on the opened request, and encrypts the payload again if it changed.
pub fn edit_decrypted(
    provider: &Provider,
    request: Request,
    keys: &Keys,
    edit: impl Fn(Request) -> Result<Request>,
) -> Result<Request> {
    let plain = read(provider, &request, keys).and_then(Result::ok);
    let plain = plain.filter(|plain| is_document(&plain.text));
    let Some((opened, plain)) = plain.and_then(|plain| Some((plain.opened(&request)?, plain)))
    else {
        return edit(request);
    };
    let mut edited = edit(opened)?;
    let new = Fields::new(&edited).whole(plain.place).map(|found| found.bytes.into_owned());
    match new {
        // Run on the request as it came, an edit leaves even the ciphertext's spelling alone.
        Some(text) if text == plain.text => edit(request)
            .or_else(|_| plain.lock.seal(&mut edited, plain.place, &text).map(|()| edited)),
        Some(text) if is_document(&text) => {
            plain.lock.seal(&mut edited, plain.place, &text).map(|()| edited)
        }
        _ => Ok(edited),
    }
}

/// Encrypts a document that stands in the ciphertext's place.
pub(super) fn seal(provider: &Provider, request: &mut Request, keys: &Keys) -> Result<()> {
    let Some(rule) = &provider.encrypted else { return Ok(()) };
    let fields = Fields::new(request);
    let mut found =
        rule.ciphertext.iter().filter_map(|place| Some((place, fields.whole(place)?.bytes)));
    let Some((place, text)) = found.find(|(_, text)| is_document(text)) else { return Ok(()) };
    // A GCM file may be used without its key, by those who test only the signature.
    if rule.cipher == Cipher::Gcm && !rule.key.params().all(|name| keys.params.contains_key(name)) {
        return Ok(());
    }
    let text = text.into_owned();
    Lock::new(provider, rule, keys, keys.secrets.first())?.seal(request, place, &text)
}

fn is_document(text: &[u8]) -> bool {
    matches!(Syntax::of(text), Syntax::Json | Syntax::Xml)
}

fn key_name(rule: &Encrypted) -> &str {
    rule.key.params().next().unwrap_or("secret")
}

impl<'a> Lock<'a> {
    fn new(
        provider: &Provider,
        rule: &'a Encrypted,
        keys: &Keys,
        secret: Option<&Secret>,
    ) -> Result<Self> {
        if rule.key.has_secret() && secret.is_none() {
            return Err(SignatureError::NoSecret.into());
        }
        let blank = Request::default();
        let fields = Fields::new(&blank);
        let secret = secret.map_or("", Secret::expose);
        let inputs = Inputs {
            secret,
            key: secret.as_bytes(),
            ..Inputs::new(&provider.scheme, &fields, keys)
        };
        let render = |template: &Template| {
            let inputs: Inputs = inputs;
            inputs.pieces(&template.0).map(|pieces| pieces.concat())
        };
        let mut key = render(&rule.key)?;
        // As OpenSSL does for the providers' own code.
        if rule.cipher != Cipher::Gcm {
            key.truncate(AES_256_GCM.key_len());
        }
        let bad = |name: &str| anyhow!(t!("cipher-bad-key", name = name));
        if key.len() != AES_256_GCM.key_len() {
            return Err(bad(key_name(rule)));
        }
        let iv = match &rule.iv {
            Some(template) => {
                let short = || anyhow!(t!("cipher-bad-iv", name = template.params().join(", ")));
                Some(*render(template)?.first_chunk().ok_or_else(short)?)
            }
            None => None,
        };
        let receiver = rule.frame.as_ref().and_then(|name| keys.params.get(name));
        let receiver = receiver.map(|id| id.expose().into()).unwrap_or_default();
        Ok(Self { rule, key, iv, receiver })
    }

    fn encoding(&self) -> Encoding {
        self.rule.encoding.unwrap_or(Encoding::Base64)
    }

    fn encoded(&self, bytes: &[u8]) -> Vec<u8> {
        digest::encode(self.encoding(), bytes).into_bytes()
    }

    fn padding(&self) -> usize {
        self.rule.padding.map_or(BLOCK, usize::from)
    }

    fn gcm(&self) -> Option<LessSafeKey> {
        UnboundKey::new(&AES_256_GCM, &self.key).ok().map(LessSafeKey::new)
    }

    fn associated_data(&self, fields: &Fields) -> Aad<Vec<u8>> {
        let data = self.rule.associated_data.as_ref().and_then(|place| fields.get(place));
        Aad::from(data.map(|data| data.bytes.to_vec()).unwrap_or_default())
    }

    /// Every failure is the same `None`. A frame's receiver is kept for [`Self::seal`].
    fn open(&mut self, fields: &Fields, written: &[u8]) -> Option<Vec<u8>> {
        let mut bytes = digest::decode(self.encoding(), written)?;
        let key = UnboundCipherKey::new(&AES_256, &self.key).ok()?;
        let padded: &[u8] = match (self.rule.cipher, self.iv) {
            (Cipher::Gcm, _) => {
                let nonce = fields.get(self.rule.nonce.as_ref()?)?;
                let nonce = Nonce::try_assume_unique_for_key(&nonce.bytes).ok()?;
                let plain =
                    self.gcm()?.open_in_place(nonce, self.associated_data(fields), &mut bytes);
                return Some(plain.ok()?.to_vec());
            }
            (Cipher::Ecb, _) => {
                DecryptingKey::ecb(key).ok()?.decrypt(&mut bytes, DecryptionContext::None).ok()?
            }
            (Cipher::Cbc, iv) => {
                let (iv, data) = match iv {
                    Some(iv) => (iv, &mut bytes[..]),
                    None => bytes.split_first_chunk_mut::<BLOCK>().map(|(iv, data)| (*iv, data))?,
                };
                DecryptingKey::cbc(key)
                    .ok()?
                    .decrypt(data, DecryptionContext::Iv128(iv.into()))
                    .ok()?
            }
        };
        let last = *padded.last()?;
        let (text, padding) = padded.split_at_checked(padded.len().checked_sub(last.into())?)?;
        let is_sound = (1..=self.padding()).contains(&padding.len())
            && padding.iter().all(|byte| *byte == last);
        let text = is_sound.then_some(text)?;
        if self.rule.frame.is_none() {
            return Some(text.to_vec());
        }
        let (length, rest) = text.get(BLOCK..)?.split_first_chunk()?;
        let (message, receiver) = rest.split_at_checked(u32::from_be_bytes(*length) as usize)?;
        self.receiver = receiver.to_vec();
        Some(message.to_vec())
    }

    fn encrypt_blocks(&self, text: &[u8]) -> Option<Vec<u8>> {
        let mut bytes = text.to_vec();
        if self.rule.frame.is_some() {
            let length = u32::try_from(text.len()).ok()?.to_be_bytes();
            bytes = [random(HEX, BLOCK).as_bytes(), &length, text, &self.receiver].concat();
        }
        let lacking = self.padding() - bytes.len() % self.padding();
        bytes.resize(bytes.len() + lacking, u8::try_from(lacking).ok()?);
        let key = UnboundCipherKey::new(&AES_256, &self.key).ok()?;
        let iv = self.iv.unwrap_or_else(rand::random);
        let (key, context) = match self.rule.cipher {
            Cipher::Gcm => return None,
            Cipher::Ecb => (EncryptingKey::ecb(key), EncryptionContext::None),
            Cipher::Cbc => (EncryptingKey::cbc(key), EncryptionContext::Iv128(iv.into())),
        };
        key.ok()?.less_safe_encrypt(&mut bytes, context).ok()?;
        let carries_iv = self.rule.cipher == Cipher::Cbc && self.iv.is_none();
        Some(if carries_iv { [&iv[..], &bytes].concat() } else { bytes })
    }

    fn seal(&self, request: &mut Request, place: &Place, text: &[u8]) -> Result<()> {
        let failed = || anyhow!(t!("cipher-bad-key", name = key_name(self.rule)));
        let Some(nonce_place) =
            self.rule.nonce.as_ref().filter(|_| self.rule.cipher == Cipher::Gcm)
        else {
            let bytes = self.encrypt_blocks(text).ok_or_else(failed)?;
            return write::set(request, place, &self.encoded(&bytes));
        };
        // GCM must never meet one nonce twice under a key, so an edited payload gets a new one.
        let nonce = random(HEX, NONCE_LEN);
        let unique = Nonce::try_assume_unique_for_key(nonce.as_bytes())?;
        let (mut bytes, data) = (text.to_vec(), self.associated_data(&Fields::new(request)));
        self.gcm().ok_or_else(failed)?.seal_in_place_append_tag(unique, data, &mut bytes)?;
        write::set(request, nonce_place, nonce.as_bytes())?;
        write::set(request, place, &self.encoded(&bytes))
    }
}
