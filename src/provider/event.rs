//! The `[event]` section of a provider file.

use serde::{Deserialize, Serialize};

use super::{Amount, Condition, List, Place};

/// Where a request says what it is about. Of several places, the first with a value counts.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Event {
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub id: List<Place>,
    /// Further fields that name the event together with the id, or alone if there is none.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub id_with: List<Place>,
    /// Unsigned repeats of the id.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub id_copies: List<Place>,
    /// Ids that a new event renews too, but which do not name it.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub other_ids: List<Place>,
    /// Ids that the provider renews on every retry.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub retry_id: List<Place>,
    /// Edits that a retry makes to the body, as `PATH=TEXT` or `PATH:=JSON`.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub retry_sets: List<String>,
    #[serde(rename = "type", skip_serializing_if = "<[_]>::is_empty")]
    pub kind: List<Place>,
    /// Joined to the type with a dot.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub action: List<Place>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub object: List<Place>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub time: List<Place>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub live: List<Condition>,
    /// The shop's own id for what was bought.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub order: List<Place>,
    /// The first with a value counts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub amount: Vec<Amount>,
    /// Fields that differ between attempts to deliver one event.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub changes: List<Place>,
    /// The types that happen at most once for an object.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub once: List<String>,
}

impl Event {
    /// Every place that may differ between attempts to deliver one event.
    pub(crate) fn changing(&self) -> impl Iterator<Item = &Place> {
        self.changes.iter().chain(self.retry_id.iter())
    }

    /// Whether it names fields wherever they are, and so takes a query for a body.
    pub(crate) fn reads_payload(&self) -> bool {
        self.places().any(|place| matches!(place.outermost(), Place::Field(_)))
    }

    pub(crate) fn places(&self) -> impl Iterator<Item = &Place> {
        let ids = [&self.id, &self.id_with, &self.id_copies, &self.other_ids, &self.retry_id];
        let others = [&self.kind, &self.action, &self.object, &self.time, &self.changes];
        let places = ids.into_iter().chain(others).flat_map(|list| list.iter());
        let amounts = self.amount.iter().flat_map(Amount::places);
        let places = places.chain(self.order.iter()).chain(amounts);
        let with_conditions = places.flat_map(|place| {
            let when = if let Place::If { when, .. } = place { Some(when) } else { None };
            when.into_iter().flat_map(Condition::places).chain([place])
        });
        with_conditions.chain(self.live.iter().flat_map(Condition::places))
    }
}
