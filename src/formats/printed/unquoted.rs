//! Prints that do not escape their text: PHP's print_r and var_dump, Go's %v and Node's Buffer.

use bstr::ByteSlice;
use lazy_regex::{BytesRegex, Lazy, bytes_lazy_regex};

use super::literal::{Parser, php_array};
use super::{Kind, Value};

static PRINT_R: Lazy<BytesRegex> = bytes_lazy_regex!(r"(?-u)^(Array|[\w\\]{1,80} Object)\s+\(");
static PRINT_R_KEY: Lazy<BytesRegex> = bytes_lazy_regex!(r"(?-u)^\[[^\n]{1,200}?\] => ?");
static PRINT_R_END: Lazy<BytesRegex> =
    bytes_lazy_regex!(r"(?-u)(\r?\n *| )(\[[^ \n][^\n]{0,60}?\] =>|\)(\s|$))");
static DUMPED: Lazy<BytesRegex> = bytes_lazy_regex!(r#"(?-u)^string\(\d{1,9}\) ""#);
static BUFFER: Lazy<BytesRegex> =
    bytes_lazy_regex!(r"(?-u)^<Buffer( [0-9a-f]{2})* ?(\.\.\. (\d+ more bytes?)?)?>");
static GO_KEY: Lazy<BytesRegex> = bytes_lazy_regex!(r"(?-u)^[^\s:\[\]]{1,200}:");
static GO_NEXT: Lazy<BytesRegex> = bytes_lazy_regex!(r"(?-u)^ [A-Za-z_][\w.-]{0,200}:");

impl<'a> Parser<'a> {
    pub(super) fn starts_unquoted(&self) -> bool {
        let rest = self.rest();
        rest.starts_with(b"map[") && !rest.starts_with(b"map[string]")
            || rest.starts_with(b"<Buffer")
            || PRINT_R.is_match(rest)
            || DUMPED.is_match(rest)
    }

    pub(super) fn unquoted(&mut self, depth: usize) -> Option<Value<'a>> {
        let start = self.at;
        let kind = if self.eat("map[") {
            self.go_map(depth)?
        } else if self.eat_match(&PRINT_R).is_some() {
            self.print_r(depth)?
        } else if let Some(opening) = self.eat_match(&DUMPED) {
            let length: usize = opening[7..opening.len() - 3].to_str().ok()?.parse().ok()?;
            // The length does not count a CR that was added when the print was saved.
            let has_more = self.rest().get(length) != Some(&b'"')
                || self.rest()[length + 1..]
                    .first()
                    .is_some_and(|next| !next.is_ascii_whitespace());
            let mut text = Vec::new();
            while text.len() < length {
                if has_more && self.rest().starts_with(b"\r\n") {
                    self.at += 1;
                }
                text.push(*self.rest().first()?);
                self.at += 1;
            }
            self.eat("\"").then_some(Kind::Text(text))?
        } else {
            let buffer = self.eat_match(&BUFFER)?;
            let pairs = buffer[7..buffer.len() - 1].fields().take_while(|pair| pair.len() == 2);
            let bytes = hex::decode(bstr::concat(pairs)).ok()?;
            let cut = buffer.contains_str("...");
            return Some(Value { cut, ..self.finish(Kind::Text(bytes), start) });
        };
        Some(self.finish(kind, start))
    }

    fn print_r(&mut self, depth: usize) -> Option<Kind<'a>> {
        let mut members = Vec::new();
        loop {
            self.admit(depth)?;
            self.skip_space();
            if self.eat(")") {
                return Some(php_array(members));
            }
            let key = self.eat_match(&PRINT_R_KEY)?;
            let key = key[1..key.rfind_byte(b']')?].to_str_lossy().into_owned();
            let (start, rest) = (self.at, self.rest());
            let value = if PRINT_R.is_match(rest) {
                self.value(depth + 1)?
            } else {
                let length = PRINT_R_END.find(rest).map_or(rest.len(), |end| end.start());
                self.at += length;
                self.finish(Kind::Text(rest[..length].into()), start)
            };
            members.push((key, value));
        }
    }

    fn go_map(&mut self, depth: usize) -> Option<Kind<'a>> {
        let mut members = Vec::new();
        while !self.eat("]") {
            self.admit(depth)?;
            let key = self.eat_match(&GO_KEY)?;
            let key = key[..key.len() - 1].to_str_lossy().into_owned();
            let is_map = self.rest().starts_with(b"map[");
            members.push((key, if is_map { self.value(depth + 1)? } else { self.go_text()? }));
            self.eat(" ");
        }
        Some(Kind::Map(members))
    }

    /// Spaces part a list's items and its words alike, so a list is taken for one text.
    fn go_text(&mut self) -> Option<Value<'a>> {
        let (start, mut open) = (self.at, 0_usize);
        loop {
            match self.rest().first()? {
                b'[' => open += 1,
                b']' if open == 0 => break,
                b']' => open -= 1,
                b' ' if open == 0 && GO_NEXT.is_match(self.rest()) => break,
                _ => {}
            }
            self.at += 1;
        }
        let kind = match &self.text[start..self.at] {
            [b'[', inner @ .., b']'] => Kind::Text(inner.into()),
            word => Kind::Word(word.into()),
        };
        Some(self.finish(kind, start))
    }
}
