//! A scheme's fields, chosen, ordered or written by another rule than its own.

use super::{COMMON, How, RARE, Varied};
use crate::diagnosis::Code;
use crate::provider::{FieldOrder, FieldRule, FieldSource, Filter, Nested, Part, Piece, Template};

/// Each changes one option of `{fields …}`.
pub(super) fn variations(signed: &Template) -> Vec<Varied<Template>> {
    let found = signed.0.iter().enumerate().find_map(|(at, piece)| match piece {
        Piece::Part(Part::Fields(rule), filters) => Some((at, rule, filters)),
        _ => None,
    });
    let Some((at, rule, filters)) = found else { return Vec::new() };
    let mut all = Vec::new();
    let mut vary = |how, rarity, is_lossy, change: &dyn Fn(&mut FieldRule)| {
        let mut changed = rule.clone();
        change(&mut changed);
        if changed != *rule {
            let mut template = signed.clone();
            template.0[at] = Piece::Part(Part::Fields(changed), filters.clone());
            all.push(
                Varied::new(template, Code::FieldsChanged, How::Said(how), rarity)
                    .lossy_if(is_lossy),
            );
        }
    };
    vary("how-empty-dropped", COMMON, true, &|rule| rule.drops_empty = true);
    vary("how-empty-kept", COMMON, false, &|rule| rule.drops_empty = false);
    vary("how-fields-unsorted", COMMON, false, &|rule| rule.order = FieldOrder::Received);
    vary("how-fields-by-name", RARE, false, &|rule| rule.order = FieldOrder::Name);
    vary("how-fields-any-case", RARE, false, &|rule| rule.order = FieldOrder::AnyCase);
    vary("how-values-unencoded", COMMON, false, &|rule| rule.encode = None);
    for filter in [Filter::Urlencode, Filter::Rfc3986, Filter::UriComponent] {
        vary("how-values-encoded", RARE, false, &|rule| rule.encode = Some(filter));
    }
    vary("how-nested-kept", RARE, false, &|rule| rule.nested = Nested::Json);
    if rule.source == FieldSource::LabelledForm {
        vary("how-body-as-fields", COMMON, false, &|rule| rule.source = FieldSource::Payload);
    }
    all
}
