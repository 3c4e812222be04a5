//! The list's columns, sort and grouping, as the window remembers them.

use egui::{Align, Rangef};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::model::{Field, RecordField, SortKey};
use crate::t;

pub const WIDTHS: Rangef = Rangef { min: 40.0, max: 900.0 };

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Column {
    Time,
    Event,
    Order,
    Amount,
    Checks,
    App,
    Number,
    Provider,
    Endpoint,
    Path,
    EventId,
    Object,
    Size,
    /// What the sender was told.
    Reply,
    Field(Field),
}

impl Column {
    pub const USUAL: [Self; 6] =
        [Self::Time, Self::Event, Self::Order, Self::Amount, Self::Checks, Self::App];
    const OPTIONAL: [Self; 8] = [
        Self::Number,
        Self::Provider,
        Self::Endpoint,
        Self::Path,
        Self::EventId,
        Self::Object,
        Self::Size,
        Self::Reply,
    ];

    pub fn built_in() -> impl Iterator<Item = Self> {
        Self::USUAL.into_iter().chain(Self::OPTIONAL)
    }

    /// A field goes by the last part of its path.
    pub fn title(&self) -> String {
        match self {
            Self::Time => t!("list-time"),
            Self::Event => t!("list-event"),
            Self::Order => t!("column-order"),
            Self::Amount => t!("column-amount"),
            Self::Checks => t!("column-checks"),
            Self::App => t!("column-app"),
            Self::Number => t!("column-number"),
            Self::Provider => t!("list-provider"),
            Self::Endpoint => t!("column-endpoint"),
            Self::Path => t!("column-path"),
            Self::EventId => t!("column-event-id"),
            Self::Object => t!("column-object"),
            Self::Size => t!("column-size"),
            Self::Reply => t!("list-reply"),
            Self::Field(field) if field.last_name().is_empty() => field.to_string(),
            Self::Field(field) => field.last_name().to_owned(),
        }
    }

    pub fn full_title(&self) -> String {
        self.field().map_or_else(|| self.title(), Field::to_string)
    }

    pub fn field(&self) -> Option<&Field> {
        if let Self::Field(field) = self { Some(field) } else { None }
    }

    pub fn sort_key(&self) -> SortKey {
        SortKey::Record(match self {
            Self::Time => RecordField::ReceivedAt,
            Self::Event => RecordField::EventType,
            Self::Order => RecordField::Order,
            Self::Amount => RecordField::Amount,
            Self::Checks => RecordField::Checks,
            Self::App => RecordField::LatestAttempt,
            Self::Number => RecordField::Id,
            Self::Provider => RecordField::Provider,
            Self::Endpoint => RecordField::Endpoint,
            Self::Path => RecordField::Path,
            Self::EventId => RecordField::EventId,
            Self::Object => RecordField::ObjectId,
            Self::Size => RecordField::BodyBytes,
            Self::Reply => RecordField::ReplyStatus,
            Self::Field(field) => return SortKey::Field(field.clone()),
        })
    }

    /// Whether a stored capture's value stays as it is, whatever is rechecked or resent.
    pub fn is_constant(&self) -> bool {
        matches!(self, Self::Time | Self::Number | Self::Path | Self::Size | Self::Field(_))
    }

    /// With the gap after it.
    pub fn usual_width(&self, has_dates: bool) -> f32 {
        match self {
            Self::Time if has_dates => 92.0,
            Self::Time | Self::Number | Self::Size => 70.0,
            Self::Event => 190.0,
            Self::Order | Self::Provider | Self::Endpoint => 90.0,
            Self::Amount => 100.0,
            Self::App => 106.0,
            Self::Checks => 134.0,
            Self::Path | Self::EventId | Self::Object | Self::Field(_) => 110.0,
            Self::Reply => 64.0,
        }
    }

    /// Whether it holds text of any length, and so takes a share of spare width.
    pub fn stretches(&self) -> bool {
        matches!(
            self,
            Self::Event | Self::Order | Self::Path | Self::EventId | Self::Object | Self::Field(_)
        )
    }

    pub fn align(&self) -> Align {
        if matches!(self, Self::Amount | Self::Size) { Align::Max } else { Align::Min }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    pub column: Column,
    /// `None` until the user sizes it.
    pub width: Option<f32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sort {
    pub column: Column,
    pub descending: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Table {
    pub columns: Vec<Shown>,
    /// With none, the newest capture is first.
    pub sort: Option<Sort>,
    pub grouped: bool,
}

impl Default for Table {
    fn default() -> Self {
        let columns = Column::USUAL.map(|column| Shown { column, width: None }).into();
        Self { columns, sort: None, grouped: false }
    }
}

impl Table {
    /// An edited file may have no column, or one twice.
    pub fn mended(mut self) -> Self {
        self.columns = self.columns.into_iter().unique_by(|shown| shown.column.clone()).collect();
        if self.columns.is_empty() {
            self.columns = Self::default().columns;
        }
        self
    }

    pub fn shows(&self, column: &Column) -> bool {
        self.columns.iter().any(|shown| shown.column == *column)
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.columns.iter().filter_map(|shown| shown.column.field())
    }

    pub fn with(&self, column: Column) -> Self {
        let mut table = self.clone();
        table.columns.push(Shown { column, width: None });
        table.mended()
    }

    /// The last column stays. A sort ends with its column, since nothing would tell of it.
    pub fn hide(&mut self, place: usize) {
        if self.columns.len() > 1 {
            let hidden = self.columns.remove(place);
            self.sort.take_if(|sort| sort.column == hidden.column);
        }
    }

    pub fn move_column(&mut self, from: usize, to: usize) {
        let moved = self.columns.remove(from);
        self.columns.insert(to, moved);
    }

    /// Whether the list descends by this column; `None` if it goes by another.
    pub fn direction(&self, column: &Column) -> Option<bool> {
        match &self.sort {
            Some(sort) => (sort.column == *column).then_some(sort.descending),
            None => (*column == Column::Time).then_some(true),
        }
    }

    /// Ascending, descending, and then the newest first again.
    pub fn cycle_sort(&mut self, column: &Column) {
        let descending = match self.sort.take().filter(|sort| sort.column == *column) {
            None => false,
            Some(sort) if sort.descending || *column == Column::Time => return,
            Some(_) => true,
        };
        self.sort = Some(Sort { column: column.clone(), descending });
    }
}
