//! Making events be about an order that the app knows.

use anyhow::Result;
use bstr::ByteSlice;
use lazy_regex::regex_is_match;

use super::stand_in::Created;
use crate::body::edit::{FieldEdit, apply_edits};
use crate::model::Request;
use crate::provider::{Fields, Provider};
use crate::signing::write;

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
            match apply_edits(std::slice::from_ref(edit), event.body(), event.is_form()) {
                Ok(body) => {
                    *event = event.clone().with_body(body);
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
