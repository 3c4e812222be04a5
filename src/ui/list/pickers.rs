//! Choosing a column to add or to sort by.

use super::table::{Column, Sort, Table};
use crate::engine::Vocabulary;
use crate::model::Field;
use crate::t;
use crate::ui::commands::{Choice, Palette};
use crate::ui::context::{Action, AppContext};
use crate::ui::job::Derived;
use crate::ui::theme::Tone;
use crate::ui::widgets;

const MOST_FIELDS: usize = 100;

/// The work of reading the fields and values of recent captures.
pub fn read_vocabulary(context: &AppContext) -> impl FnOnce() -> Vocabulary + use<> {
    let (engine, config) = (context.engine.clone(), context.config.clone());
    move || {
        let read = engine.history().vocabulary(&config);
        read.inspect_err(|cause| tracing::debug!(%cause, "nothing to suggest")).unwrap_or_default()
    }
}

/// Offers the hidden columns and the fields of recent captures, and takes any other path.
pub fn column_picker(table: Table) -> Palette {
    let mut vocabulary = Derived::<(), Vocabulary>::default();
    Palette::new(t!("column-search"), move |ui, context, typed| {
        let Some(vocabulary) = vocabulary.get(ui.ctx(), (), || read_vocabulary(context)) else {
            return Vec::new();
        };
        let choice = |column: Column| {
            let name = column.full_title();
            if table.shows(&column) {
                return Choice { name, detail: t!("column-shown"), action: None };
            }
            Choice::new(name, Action::Arrange(table.with(column)))
        };
        let of_field = |field: Field| choice(Column::Field(field));
        let (typed, lowered) = (typed.trim(), typed.trim().to_lowercase());
        let seen =
            vocabulary.fields().filter(|field| field.to_string().to_lowercase().contains(&lowered));
        let seen = seen.take(MOST_FIELDS).cloned().map(of_field);
        let hidden = Column::built_in().filter(|column| !typed.is_empty() || !table.shows(column));
        let found = Choice::matching(hidden.map(choice).chain(seen), typed);
        if !found.is_empty() {
            return found;
        }
        match Field::read(typed) {
            Ok(field) => {
                let hint = vocabulary.field_hint(&field);
                hint.iter().for_each(|hint| _ = widgets::toned(ui, Tone::Warning, &hint.message));
                let meant = hint.and_then(|hint| hint.replacement?.parse().ok());
                meant.into_iter().chain([field]).map(of_field).collect()
            }
            Err(cause) => {
                widgets::error(ui, &cause);
                let meant = cause.replacement.and_then(|path| path.parse().ok());
                meant.into_iter().map(of_field).collect()
            }
        }
    })
}

pub fn sort_picker(table: Table) -> Palette {
    Palette::new(t!("column-sort-search"), move |_, _, typed| {
        let choices = table.columns.iter().flat_map(|shown| {
            [(false, "column-sort-up"), (true, "column-sort-down")].map(|(descending, message)| {
                let sort = Some(Sort { column: shown.column.clone(), descending });
                let name = t!(message, name = shown.column.full_title());
                Choice::new(name, Action::Arrange(Table { sort, ..table.clone() }))
            })
        });
        Choice::matching(choices, typed)
    })
}
