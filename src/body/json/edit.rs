//! Adding and removing one entry, as a change to a span of the original bytes.

use std::ops::Range;

use itertools::Itertools;

use super::{Member, locate, members, quote, validate};
use crate::body::{FieldPath, Step};

/// Where to insert what, so that `path` holds `value`. Objects that are lacking on the way are
/// made, and an array grows only by its next index. `None` if something else is in the way.
pub fn addition(bytes: &[u8], path: &FieldPath, value: &str) -> Option<(usize, String)> {
    // In broken JSON there is no telling where an object ends.
    validate(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)).ok()?;
    let (mut parent, mut value) = (path.clone(), value.to_owned());
    loop {
        let step = parent.0.pop()?;
        let Some(container) = locate(bytes, &parent) else {
            value = match step {
                Step::Key(key) => format!("{{{}:{value}}}", quote(&key)),
                Step::Index(0) => format!("[{value}]"),
                Step::Index(_) => return None,
            };
            continue;
        };
        let last = members(bytes, container.start).enumerate().last();
        let count = last.as_ref().map_or(0, |(index, _)| index + 1);
        let entry = match (bytes[container.start], step) {
            (b'{', Step::Key(key)) => format!("{}:{value}", quote(&key)),
            (b'[', Step::Index(index)) if index == count => value,
            _ => return None,
        };
        return Some(match last {
            Some((_, last)) => (last.value.end, format!(",{entry}")),
            None => (container.start + 1, entry),
        });
    }
}

/// The entry at `path`, with its key and one comma.
pub fn removal(bytes: &[u8], path: &FieldPath) -> Option<Range<usize>> {
    let end = locate(bytes, path)?.end;
    let parent = locate(bytes, &FieldPath(path.0.split_last()?.1.to_vec()))?;
    let start_of = |member: &Member| member.key.as_ref().unwrap_or(&member.value).start;
    let members = members(bytes, parent.start).collect_vec();
    let at = members.iter().position(|member| member.value.end == end)?;
    Some(match at.checked_sub(1) {
        Some(before) => members[before].value.end..end,
        None => start_of(&members[0])..members.get(1).map_or(end, start_of),
    })
}
