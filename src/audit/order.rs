//! Making events be about an order that the app knows.

use std::collections::HashMap;

use anyhow::Result;
use bstr::ByteSlice;
use itertools::Itertools;
use lazy_regex::{bytes_regex, regex_is_match};

use super::stand_in::Created;
use crate::body::edit::FieldEdit;
use crate::body::{FieldPath, Step};
use crate::model::Request;
use crate::provider::{Fields, Place, Provider};
use crate::signing::{self, write};

/// An id this long stands nowhere else by chance.
const DISTINCT_ID_BYTES: usize = 8;

/// What the user's order command has made. The default one changes nothing.
#[derive(Clone, Debug, Default)]
pub struct Order {
    pub(super) edits: Vec<FieldEdit>,
    /// What the app made for it through the stand-in API.
    pub created: Option<Created>,
}

impl Order {
    /// From the lines that are `PATH=TEXT` or `PATH:=JSON`. A command may print others too.
    pub fn read(output: &str) -> Result<Self> {
        let lines = output.trim_start_matches('\u{feff}').lines().map(str::trim);
        let edits = lines.filter(|line| regex_is_match!(r#"^[\w\[][\w.\[\]"-]*:?="#, line));
        Ok(Self { edits: edits.map(str::parse).collect::<Result<_>>()?, created: None })
    }

    /// The order without the fields that the user's `edits` change. It keeps those that say which
    /// order it is: the provider's, and `named`.
    pub(super) fn sparing(
        &self,
        provider: &Provider,
        edits: &[FieldEdit],
        named: Option<&FieldPath>,
    ) -> Self {
        let naming = provider.event.object.iter().chain(provider.event.order.iter());
        let naming = naming.filter_map(path_of).chain(named.cloned()).collect_vec();
        let is_kept =
            |path: &FieldPath| naming.contains(path) || edits.iter().all(|edit| edit.path != *path);
        Self {
            edits: self.edits.iter().filter(|edit| is_kept(&edit.path)).cloned().collect(),
            created: self.created.clone().map(|created| created.retaining(provider, is_kept)),
        }
    }

    /// The fields that it may set in an event.
    pub(super) fn paths(&self, provider: &Provider) -> Vec<FieldPath> {
        let given = self.created.iter().flat_map(|created| created.paths(provider));
        given.chain(self.edits.iter().map(|edit| edit.path.clone())).unique().collect()
    }

    pub(super) fn apply(&self, provider: &Provider, events: &mut [Request]) -> Result<()> {
        if let Some(created) = &self.created {
            for event in events.iter_mut() {
                *event = created.adopt(provider, event)?;
            }
        }
        edit_each(events, &self.edits)
    }
}

/// Each edit changes every event that has its field, and fails if none has.
pub(super) fn edit_each(events: &mut [Request], edits: &[FieldEdit]) -> Result<()> {
    for edit in edits {
        let (mut has_fitted, mut refusal) = (false, None);
        for event in events.iter_mut() {
            match event.clone().edited(std::slice::from_ref(edit)) {
                Ok(edited) => {
                    *event = edited;
                    has_fitted = true;
                }
                Err(cause) => refusal = Some(cause),
            }
        }
        if let Some(cause) = refusal
            && !has_fitted
        {
            return Err(cause);
        }
    }
    Ok(())
}

/// The event about the object with this id, which also stands in its links and its query.
pub(super) fn about_object(provider: &Provider, event: &Request, id: &str) -> Result<Request> {
    let mut renamed = event.clone();
    let Some((place, old)) = Fields::new(event).first(&provider.event.object) else {
        return Ok(renamed);
    };
    write::set(&mut renamed, place, id.as_bytes())?;
    if old.bytes.len() >= DISTINCT_ID_BYTES && regex_is_match!(r"^[\w-]+$", id) {
        renamed.set_target(&renamed.target().replace(&*old.text(), id))?;
        let body = renamed.body().replace(&old.bytes, id);
        renamed = renamed.with_body(body);
    }
    Ok(renamed)
}

/// Gives the events new event and object ids. Those that were equal still are.
pub(super) fn renew_ids(provider: &Provider, events: &mut [Request]) -> Result<()> {
    let rules = &provider.event;
    let places = [&rules.id, &rules.id_copies, &rules.other_ids, &rules.retry_id, &rules.object];
    let ids_of = |event: &Request| {
        let (fields, places) =
            (Fields::new(event), places.into_iter().flat_map(|list| list.iter()));
        places
            .filter_map(|place| Some((place, fields.get(place)?.text().into_owned())))
            .collect_vec()
    };
    let old = events.iter().map(ids_of).collect_vec();
    let distinct = old.iter().flatten().map(|(_, id)| id.as_str()).unique();
    let renewed: HashMap<_, _> =
        distinct.map(|id| (id.as_bytes(), signing::new_event_id(Some(id)))).collect();
    // An id also stands in links, and in events about other objects.
    let swap = |text: &[u8]| {
        let word = |found: &regex::bytes::Captures| match renewed.get(&found[0]) {
            Some(new) => new.as_bytes().to_vec(),
            None => found[0].to_vec(),
        };
        bytes_regex!(r"(?-u)[\w-]{8,}").replace_all(text, word).into_owned()
    };
    for (event, ids) in events.iter_mut().zip(&old) {
        event.set_target(&swap(event.target().as_bytes()).to_str_lossy())?;
        *event = event.clone().with_body(swap(event.body()));
        for (place, id) in ids {
            write::set(event, place, renewed[id.as_bytes()].as_bytes())?;
        }
    }
    Ok(())
}

/// The place as an edit names it, if it is in the body.
pub(super) fn path_of(place: &Place) -> Option<FieldPath> {
    match place.unconditional() {
        Place::Json(path) => Some(path.clone()),
        Place::Form(name) => Some(FieldPath(vec![Step::Key(name.clone())])),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lines_that_set_a_field_count() {
        let output =
            "\u{feff}data.id=A=1\r\n\r\nOrder made: id=7\n{\"url\":\"a?b=c\"}\n data.n:=2 \n";
        let expected = ["data.id=A=1", "data.n:=2"].map(|line| line.parse::<FieldEdit>().unwrap());
        assert_eq!(Order::read(output).unwrap().edits, expected);
    }
}
