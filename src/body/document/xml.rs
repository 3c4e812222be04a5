//! XML as spans of the original bytes. Only the five standard entities are known, and a document
//! with a DTD is not read.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;
use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};

use super::{Entry, Kind, MAX_DEPTH, MAX_FIELDS, Malformed, Value};
use crate::body::{Step, splice};
use crate::t;

pub(super) const CDATA: &[u8] = b"<![CDATA[";

pub(super) fn root(bytes: &[u8]) -> Result<Entry<'_>, Malformed> {
    let start = if bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let text = readable(bytes);
    let mut reader = Reader::from_str(&text[start..]);
    let mut tree = Tree { bytes, text: &text, open: Vec::new(), root: None, count: 0 };
    loop {
        let from = start + reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|cause| Malformed::Xml(cause.to_string(), from))?;
        let span = from..start + reader.buffer_position() as usize;
        match event {
            Event::Start(tag) => tree.start(&tag, span)?,
            Event::Empty(tag) => {
                tree.start(&tag, span.clone())?;
                tree.end(span.end..span.end);
            }
            Event::End(_) => tree.end(span),
            Event::Text(_) if tree.open.is_empty() && bytes[span.clone()].trim().is_empty() => {}
            Event::Text(_) => tree.push(with_line_feeds(&bytes[span]), from)?,
            Event::CData(_) => {
                tree.push(with_line_feeds(&bytes[from + CDATA.len()..span.end - 3]), from)?;
            }
            Event::GeneralRef(name) => {
                let letter = entity(&name).ok_or_else(|| bad("document-xml-entity", from))?;
                tree.push(letter.into_bytes().into(), from)?;
            }
            // Parsers differ on a text that these interrupt, so it counts as no plain value.
            Event::Comment(_) | Event::PI(_) => tree.mark_container(),
            Event::Decl(_) => {}
            Event::DocType(_) => return Err(Malformed::Doctype),
            Event::Eof => return tree.root.ok_or_else(|| bad("document-xml-unclosed", from)),
        }
    }
}

fn bad(message: &str, offset: usize) -> Malformed {
    Malformed::Xml(t!(message), offset)
}

/// The parser takes UTF-8. In another charset the markup is ASCII, so the rest can be masked.
fn readable(bytes: &[u8]) -> Cow<'_, str> {
    let masked = |&byte: &u8| if byte.is_ascii() { char::from(byte) } else { 'x' };
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(masked).collect(), Cow::Borrowed)
}

fn with_line_feeds(text: &[u8]) -> Cow<'_, [u8]> {
    if text.contains(&b'\r') {
        text.replace("\r\n", "\n").replace("\r", "\n").into()
    } else {
        text.into()
    }
}

fn entity(name: &str) -> Option<String> {
    match name.strip_prefix('#') {
        Some(_) => quick_xml::escape::unescape(&format!("&{name};")).ok().map(String::from),
        None => resolve_xml_entity(name).map(String::from),
    }
}

struct Tree<'a, 't> {
    bytes: &'a [u8],
    /// What the parser reads: as long as `bytes`.
    text: &'t str,
    open: Vec<Entry<'a>>,
    root: Option<Entry<'a>>,
    count: usize,
}

impl<'a> Tree<'a, '_> {
    fn span_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    fn count(&mut self) -> Result<(), Malformed> {
        self.count += 1;
        let fits = self.count <= MAX_FIELDS && self.open.len() < MAX_DEPTH;
        if fits { Ok(()) } else { Err(Malformed::TooLarge) }
    }

    fn start(&mut self, tag: &BytesStart, span: Range<usize>) -> Result<(), Malformed> {
        if self.root.is_some() {
            return Err(bad("document-xml-outside", span.start));
        }
        self.count()?;
        self.mark_container();
        let bytes = self.bytes;
        let mut children = Vec::new();
        for attribute in tag.attributes().with_checks(false) {
            self.count()?;
            let attribute =
                attribute.map_err(|cause| Malformed::Xml(cause.to_string(), span.start))?;
            let (name, value) = (self.span_of(attribute.key.0), self.span_of(&attribute.value));
            let text = unescaped(&bytes[value.clone()]);
            let text = text.ok_or_else(|| bad("document-xml-entity", value.start))?;
            children.push(Entry {
                whole: name.start..value.end + 1,
                ..Entry::new(
                    [b"@", &bytes[name]].concat(),
                    Value { kind: Kind::Text, bytes: text.into(), span: value },
                )
            });
        }
        let name = &bytes[self.span_of(tag.name().0)];
        let value = Value { span: span.end..span.end, ..Value::default() };
        self.open.push(Entry { name: name.into(), value, whole: span, children });
        Ok(())
    }

    fn end(&mut self, tag: Range<usize>) {
        let Some(mut element) = self.open.pop() else { return };
        (element.value.span.end, element.whole.end) = (tag.start, tag.end);
        if element.value.kind == Kind::Container {
            element.value.bytes = self.bytes[element.value.span.clone()].into();
        }
        match self.open.last_mut() {
            Some(parent) => parent.children.push(element),
            None => self.root = Some(element),
        }
    }

    fn push(&mut self, text: Cow<'a, [u8]>, offset: usize) -> Result<(), Malformed> {
        let open = self.open.last_mut().ok_or_else(|| bad("document-xml-outside", offset))?;
        if open.value.bytes.is_empty() {
            open.value.bytes = text;
        } else if open.value.kind == Kind::Text {
            open.value.bytes.to_mut().extend(&*text);
        }
        Ok(())
    }

    fn mark_container(&mut self) {
        if let Some(open) = self.open.last_mut() {
            open.value.kind = Kind::Container;
        }
    }
}

/// An attribute's value.
fn unescaped(written: &[u8]) -> Option<Vec<u8>> {
    let mut pieces = written.split_str("&");
    let mut text = pieces.next()?.to_vec();
    for piece in pieces {
        let (name, rest) = piece.split_once_str(";")?;
        text.extend([entity(name.to_str().ok()?)?.as_bytes(), rest].concat());
    }
    Some(text)
}

/// An index picks among the elements that share a name.
pub(super) fn reach<'a, 's>(root: Entry<'a>, steps: &'s [Step]) -> (Vec<Entry<'a>>, &'s [Step]) {
    let mut reached = vec![root];
    for (at, step) in steps.iter().enumerate() {
        let holds_json = |entry: &Entry| entry.value.bytes.starts_with(b"[");
        reached = match step {
            Step::Index(_) if matches!(&reached[..], [only] if holds_json(only)) => {
                return (reached, &steps[at..]);
            }
            Step::Index(index) => Vec::from_iter(reached.into_iter().nth(*index)),
            Step::Key(key)
                if at > 0
                    && !key.starts_with(['@', '#'])
                    && reached.iter().all(|entry| entry.value.kind == Kind::Text) =>
            {
                return (reached, &steps[at..]);
            }
            Step::Key(key) if key == "#text" => reached,
            Step::Key(key) => {
                let children = reached.into_iter().flat_map(|entry| entry.children);
                children.filter(|child| *child.name == *key.as_bytes()).collect()
            }
        };
    }
    (reached, &[])
}

/// The document with this text in the entry, written the way that its old one was.
pub(super) fn with_text(bytes: &[u8], entry: &Entry, text: &[u8]) -> Vec<u8> {
    let span = entry.value.span.clone();
    let is_cdata = bytes[span.clone()].starts_with(CDATA) && !entry.name.starts_with(b"@");
    let written =
        if is_cdata { in_cdata(text) } else { escaped(text, entry.name.starts_with(b"@")) };
    if span.end < entry.whole.end {
        return splice(bytes, span, &written);
    }
    // `<a/>` has no inside yet.
    splice(bytes, span.end - 2..span.end, &[b">", &written[..], b"</", &entry.name, b">"].concat())
}

/// The document with a new last element in `parent`. `None` if `name` can be no element's.
pub(super) fn with_element(
    bytes: &[u8],
    parent: &Entry,
    name: &str,
    text: &[u8],
) -> Option<Vec<u8>> {
    lazy_regex::regex_is_match!(r"^[\p{L}_][\w.:-]*$", name).then_some(())?;
    let name = name.as_bytes();
    let written = if bytes.contains_str(CDATA) { in_cdata(text) } else { escaped(text, false) };
    let element = [b"<", name, b">", &written, b"</", name, b">"].concat();
    let end = parent.value.span.end;
    Some(if end < parent.whole.end {
        splice(bytes, end..end, &element)
    } else {
        splice(bytes, end - 2..end, &[b">", &element[..], b"</", &parent.name, b">"].concat())
    })
}

fn in_cdata(text: &[u8]) -> Vec<u8> {
    let text = text.replace("]]>", "]]]]><![CDATA[>").replace("\r", "]]>&#13;<![CDATA[");
    [CDATA, &text, b"]]>"].concat()
}

fn escaped(text: &[u8], is_attribute: bool) -> Vec<u8> {
    let text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    let text = text.replace("\r", "&#13;");
    if is_attribute { text.replace("\"", "&quot;").replace("'", "&apos;") } else { text }
}
