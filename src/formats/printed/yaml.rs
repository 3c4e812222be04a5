//! YAML, as recorded cassettes have it. Aliases are not followed, so nothing can grow.

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::{Kind, MAX_DEPTH, MAX_VALUES, Value};
use crate::formats::fields;

/// Every document, as one list.
pub fn parse(text: &str) -> Option<Value<'static>> {
    let mut parser = Parser::new_from_str(text);
    let mut open = vec![Vec::new()];
    for _ in 0..MAX_VALUES {
        let kind = match parser.next_token().ok()?.0 {
            Event::StreamEnd => return Some(Value::new(Kind::List(open.pop()?), b"")),
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                (open.len() < MAX_DEPTH).then(|| open.push(Vec::new()))?;
                continue;
            }
            Event::SequenceEnd => Kind::List(open.pop()?),
            Event::MappingEnd => {
                let pairs = itertools::Itertools::tuples::<(Value, Value)>(open.pop()?.into_iter());
                let member = |(key, value): (Value, _)| (key.text().unwrap_or("").into(), value);
                Kind::Map(pairs.map(member).collect())
            }
            Event::Scalar(text, _, _, Some(tag)) if tag.suffix == "binary" => {
                Kind::Text(fields::base64(&text).ok()?)
            }
            Event::Scalar(text, TScalarStyle::Plain, ..) => Kind::Word(text.into()),
            Event::Scalar(text, ..) => Kind::Text(text.into()),
            Event::Alias(_) => {
                open.last_mut()?.push(Value {
                    kind: Kind::Word(vec![b'*']),
                    written: b"",
                    cut: true,
                });
                continue;
            }
            _ => continue,
        };
        open.last_mut()?.push(Value::new(kind, b""));
    }
    None
}
