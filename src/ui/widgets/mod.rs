//! The controls that every screen is made of. Each has an accessible name.

mod button;
mod choice;
mod dialog;
mod dialog_keys;
mod dropdown;
mod field;
mod file;
mod label;
mod surface;

pub use button::{Button, copy_button, icon_button, link, single_clicked};
pub use choice::{menu_item, segments, tabs};
pub use dialog::{Modal, form_row, note_edit};
pub use dropdown::{Dropdown, dropdown};
pub use field::{Field, SecretField};
pub use file::FileChooser;
pub use label::{
    badge, caption, code, facts, hint, line, mono, paint_badge, quiet, status, strong, title, toned,
};
pub use surface::{
    card, empty_state, error, focus_ring, logo, notice, page, progress, rest, split, well,
};
