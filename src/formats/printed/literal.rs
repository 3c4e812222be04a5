//! One grammar for JSON and for what Node, Python, PHP, Ruby, Go, Java and .NET print.

use bstr::ByteSlice;
use lazy_regex::{BytesRegex, Lazy, bytes_lazy_regex};

use super::{Kind, MAX_DEPTH, MAX_VALUES, Value};

/// What may stand before a bracket: `Headers {`, `array(2) {`, `OrderedDict(`, `[]string{`.
static TYPE_NAME: Lazy<BytesRegex> = bytes_lazy_regex!(
    r"(?x-u) ^ (?: <ref\ \*\d+>\ )? (?:
          (?: \[\w+:\ null\ prototype\]\ | map\[string\][\w\[\]]* (?:\ \{\})? | \[\]\w+ | [%@]
            | [A-Za-z_][\w.\\]{0,80} (?: \([\w\\]+\) (?:\#\d+\ \(\d+\))? )? \ ? )? \{
        | \w+\(\d+\)\ \[ | (?: array\ | \(object\)\ array | [A-Za-z_\\][\w.:\\]{0,80} ) \( )"
);
static BARE_KEY: Lazy<BytesRegex> =
    bytes_lazy_regex!(r"^(:?[\w$][\w.$-]*|\[?Symbol\([\w. ]*\)\]?) ?(=>|:|=)");
static CONSTANT: Lazy<BytesRegex> = bytes_lazy_regex!(
    r"(?-u)^(-?\d[\d.]*(?:[eE][+-]?\d+)?|(?i:true|false|null|none|nil)|undefined)(?:[,\]})\r\n]|\s+[,\]})]|$)"
);
static ELIDED: Lazy<BytesRegex> = bytes_lazy_regex!(
    r"^(\[(Object|Array|Circular[^\]\n]{0,9})\]|(\.\.\.|…)( ?\d+ more \w+)?|\*RECURSION\*)"
);

/// The value that `text` starts with, or else how much of it was looked at.
pub fn parse(text: &[u8]) -> Result<(Value<'_>, usize), usize> {
    let mut parser = Parser { text, at: 0, values: 0 };
    parser.value(0).map(|value| (value, parser.at)).ok_or(parser.at)
}

pub(super) struct Parser<'a> {
    pub text: &'a [u8],
    pub at: usize,
    values: usize,
}

impl<'a> Parser<'a> {
    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    pub fn skip_space(&mut self) {
        self.at = self.text.len() - self.rest().trim_ascii_start().len();
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let is_there = self.rest().starts_with(token.as_bytes());
        self.at += if is_there { token.len() } else { 0 };
        is_there
    }

    pub fn eat_match(&mut self, pattern: &BytesRegex) -> Option<&'a [u8]> {
        let found = pattern.find(self.rest())?;
        self.at += found.end();
        Some(found.as_bytes())
    }

    pub fn finish(&self, kind: Kind<'a>, start: usize) -> Value<'a> {
        Value::new(kind, &self.text[start..self.at])
    }

    /// Counts a value against the limits.
    pub fn admit(&mut self, depth: usize) -> Option<()> {
        self.values += 1;
        (depth <= MAX_DEPTH && self.values <= MAX_VALUES).then_some(())
    }

    pub fn value(&mut self, depth: usize) -> Option<Value<'a>> {
        self.admit(depth)?;
        self.skip_space();
        let start = self.at;
        if self.starts_string() {
            return self.string(depth > 0);
        } else if let Some(mark) = self.eat_match(&ELIDED) {
            return Some(Value { cut: true, ..self.finish(Kind::Word(mark.into()), start) });
        } else if let Some(found) = CONSTANT.captures(self.rest()) {
            self.at += found[1].len();
            return Some(self.finish(Kind::Word(found[1].into()), start));
        } else if self.starts_unquoted() {
            return self.unquoted(depth);
        } else if self.eat_match(&TYPE_NAME).is_none() && !self.eat("[") && !self.eat("(") {
            return self.word(false);
        }
        self.container(start, depth)
    }

    /// What follows an opening bracket. Its first item shows whether it is a map.
    fn container(&mut self, start: usize, depth: usize) -> Option<Value<'a>> {
        let close = match self.text[self.at - 1] {
            b'{' => "}",
            b'[' => "]",
            _ => ")",
        };
        let (mut items, mut members) = (Vec::new(), Vec::new());
        loop {
            self.skip_space();
            if self.eat(close) {
                break;
            } else if self.eat(",") || self.eat(";") {
                continue;
            }
            let bare = items.is_empty().then(|| BARE_KEY.captures(self.rest())).flatten();
            if let Some(found) = bare {
                self.at += found[0].len();
                let value =
                    if &found[2] == b"=" { self.assigned(depth) } else { self.value(depth + 1) };
                members.push((found[1].to_str_lossy().into_owned(), value?));
                continue;
            }
            let item = self.value(depth + 1)?;
            self.skip_space();
            if items.is_empty() && (self.eat("=>") || self.eat(":") || self.eat("=")) {
                // PHP's var_dump puts a key in brackets.
                let key = item.items().first().unwrap_or(&item).bytes()?;
                members.push((key.to_str_lossy().into_owned(), self.value(depth + 1)?));
            } else if members.is_empty() {
                items.push(item);
            } else if item.cut {
                members.push((String::new(), item));
            } else {
                // Spring lists the further values of a header so.
                let key = members.last().filter(|(key, _)| close == "]" && key.len() < 200)?;
                members.push((key.0.clone(), item));
            }
        }
        let is_array = self.text[start..].starts_with(b"array");
        let kind = if close == ")" && items.len() == 1 {
            return items.pop();
        } else if !members.is_empty() {
            if is_array { php_array(members) } else { Kind::Map(members) }
        } else if close == "}" && items.is_empty() && !is_array {
            Kind::Map(members)
        } else {
            Kind::List(items)
        };
        Some(self.finish(kind, start))
    }

    /// What follows `key=`, as Java prints a map.
    fn assigned(&mut self, depth: usize) -> Option<Value<'a>> {
        self.admit(depth)?;
        let start = self.at;
        match self.rest().trim_ascii_start() {
            // Java quotes no keys, so this is a string that holds JSON.
            [b'[', b'{', b'"', ..] | [b'{', b'"', ..] => {
                let inner = self.value(depth + 1)?;
                let text = inner.is_json().then(|| Kind::Text(inner.written.into()));
                Some(text.map_or(inner, |text| self.finish(text, start)))
            }
            [b'[', b'{' | b'"' | b'\'' | b']', ..] | [b'{', ..] => self.value(depth + 1),
            [b'"' | b'\'', ..] | [b'b', b'\'', ..] => self.value(depth + 1),
            [b'[', ..] => {
                self.skip_space();
                self.at += 1;
                let item = self.word(true)?;
                self.eat("]").then(|| self.finish(Kind::List(vec![item]), start))
            }
            [b',' | b'}', ..] => Some(self.finish(Kind::Text(Vec::new()), start)),
            _ => self.word(true),
        }
    }

    /// Text with no quotes, up to the next item or the bracket that closes around it.
    fn word(&mut self, until_key: bool) -> Option<Value<'a>> {
        let (start, mut open) = (self.at, 0_usize);
        let is_object = matches!(self.rest(), [b'<', ..] | [b'#', b'<', ..]);
        while let [byte, after @ ..] = self.rest() {
            match byte {
                b'\r' | b'\n' => break,
                b'(' | b'[' | b'{' => open += 1,
                b'<' if is_object => open += 1,
                b')' | b']' | b'}' if open == 0 => break,
                b')' | b']' | b'}' => open -= 1,
                b'>' if is_object && self.text[self.at - 1] != b'=' => {
                    open = open.saturating_sub(1)
                }
                b',' if open == 0 => match after {
                    [b' ', next @ ..] if until_key && !BARE_KEY.is_match(next) => {}
                    [b' ' | b'\r' | b'\n' | b'"' | b'\'', ..] => break,
                    _ => {}
                },
                _ => {}
            }
            self.at += 1;
        }
        let word = self.text[start..self.at].trim_ascii();
        (!word.is_empty()).then(|| self.finish(Kind::Word(word.into()), start))
    }
}

/// PHP prints a list as a map from 0, 1, 2…
pub(super) fn php_array(members: Vec<(String, Value)>) -> Kind {
    if members.iter().enumerate().all(|(at, (key, _))| key.parse() == Ok(at)) {
        Kind::List(members.into_iter().map(|(_, value)| value).collect())
    } else {
        Kind::Map(members)
    }
}
