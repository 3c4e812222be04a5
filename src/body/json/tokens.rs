use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    OpenObject,
    CloseObject,
    OpenArray,
    CloseArray,
    Colon,
    Comma,
    /// With its quotes.
    String,
    /// A number, `true`, `false`, `null`, or bytes that are not JSON.
    Word,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
}

/// Cuts any bytes into tokens, skipping white space. It never fails, so that broken JSON
/// can be coloured and searched; [`super::validate`] says whether it is well formed.
#[derive(Clone, Debug)]
pub struct Tokens<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self::starting_at(bytes, if bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 })
    }

    pub(crate) fn starting_at(bytes: &'a [u8], at: usize) -> Self {
        Self { bytes, at }
    }

    /// Where the next token, or the white space before it, starts.
    pub(crate) fn offset(&self) -> usize {
        self.at
    }

    /// Passes the rest of the value that `first` began, and returns where it ends.
    #[inline(always)]
    pub(crate) fn finish_value(&mut self, first: &Token) -> usize {
        let mut depth = usize::from(matches!(first.kind, Kind::OpenObject | Kind::OpenArray));
        while depth > 0 && self.at < self.bytes.len() {
            self.at += 1;
            match self.bytes[self.at - 1] {
                b'"' => self.finish_string(),
                b'{' | b'[' => depth += 1,
                b'}' | b']' => depth -= 1,
                _ => {}
            }
        }
        self.at
    }

    #[inline(always)]
    fn finish_string(&mut self) {
        while let Some(found) = self.bytes.get(self.at..).and_then(quote_or_backslash) {
            self.at += found + 1;
            if self.bytes[self.at - 1] == b'"' {
                return;
            }
            self.at += 1;
        }
        self.at = self.bytes.len();
    }
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    #[inline(always)]
    fn next(&mut self) -> Option<Token> {
        while is_space(*self.bytes.get(self.at)?) {
            self.at += 1;
        }
        let start = self.at;
        self.at += 1;
        let kind = match self.bytes[start] {
            b'{' => Kind::OpenObject,
            b'}' => Kind::CloseObject,
            b'[' => Kind::OpenArray,
            b']' => Kind::CloseArray,
            b':' => Kind::Colon,
            b',' => Kind::Comma,
            b'"' => {
                self.finish_string();
                Kind::String
            }
            _ => {
                let in_word = |byte: &&u8| {
                    !is_space(**byte)
                        && !matches!(byte, b'{' | b'}' | b'[' | b']' | b':' | b',' | b'"')
                };
                self.at += self.bytes[self.at..].iter().take_while(in_word).count();
                Kind::Word
            }
        };
        Some(Token { kind, span: start..self.at })
    }
}

/// Most strings end within a few words, sooner than `memchr` gets going.
#[inline(always)]
fn quote_or_backslash(bytes: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 0xff;
    let mut passed = 0;
    while passed < 32
        && let Some(word) = bytes[passed..].first_chunk()
    {
        // The lowest bit that is set lies in the first byte that equals `byte`.
        let equal_to = |byte: u8| {
            let other = u64::from_le_bytes(*word) ^ (ONES * u64::from(byte));
            other.wrapping_sub(ONES) & !other & (ONES << 7)
        };
        match equal_to(b'"') | equal_to(b'\\') {
            0 => passed += 8,
            found => return Some(passed + found.trailing_zeros() as usize / 8),
        }
    }
    Some(passed + memchr::memchr2(b'"', b'\\', &bytes[passed..])?)
}

#[inline(always)]
fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}
