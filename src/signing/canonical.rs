//! Forms, as the providers that sign their fields and not their bytes write them out.

use itertools::Itertools;

use crate::body::form::{self, Field};

/// The distinct fields by name and then by value, with nothing between them.
pub fn form_joined(body: &[u8]) -> Vec<u8> {
    let mut pairs = Vec::from_iter(form::fields(body).map(|field| (field.name, field.value)));
    pairs.sort_by(|a, b| javascript_order(&a.0, &b.0).then_with(|| javascript_order(&a.1, &b.1)));
    pairs.dedup();
    pairs.iter().flat_map(|(name, value)| name.iter().chain(value.iter())).copied().collect()
}

/// The fields that are kept, by name, as `a=1&b=2` with nothing encoded.
pub fn form_pairs(body: &[u8], keep: impl Fn(&[u8]) -> bool) -> Vec<u8> {
    let kept = form::fields(body).filter(|field| keep(&field.name));
    let sorted = kept.sorted_by(|a, b| javascript_order(&a.name, &b.name));
    let pairs = sorted.map(|Field { name, value, .. }| [&name[..], b"=", &value[..]].concat());
    bstr::join("&", pairs)
}

/// UTF-8 in the order of its UTF-16, where an emoji comes before U+E000 to U+FFFF.
fn javascript_order(a: &[u8], b: &[u8]) -> std::cmp::Ordering {
    let rank = |&byte: &u8| match byte {
        0xee | 0xef => u16::from(byte) + 0x100,
        _ => u16::from(byte),
    };
    a.iter().map(rank).cmp(b.iter().map(rank))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeated_fields_count_once_for_each_value() {
        assert_eq!(form_joined(b"b=2&a=&b=1&B=x+y&b=2"), b"Bx yab1b2");
    }

    #[test]
    fn values_sort_as_in_javascript() {
        assert_eq!(form_joined("a=，&a=🎉&a=я".as_bytes()), "aяa🎉a，".as_bytes());
    }

    #[test]
    fn pairs_are_decoded_once_and_keep_empty_values() {
        assert_eq!(form_pairs(b"c=%2541&sign=x&a=", |name| name != b"sign"), b"a=&c=%41");
    }
}
