//! A button that opens a list, which is searched when it is long.

use egui::{
    Align2, ComboBox, FocusDirection, Id, Key, Modifiers, PopupCloseBehavior, ScrollArea, Ui,
};

use super::{Field, menu_item, note_edit, quiet};
use crate::t;
use crate::ui::theme::{font, icon, palette};

/// A list with more choices gets a search field.
const MOST_UNSEARCHED: usize = 12;
const SEARCH_WIDTH: f32 = 260.0;
/// With the search field it must fit in the 400 points of an egui popup, or that scrolls as well.
const LIST_HEIGHT: f32 = 336.0;

/// `name` is its accessible name. True when the choice changed.
pub fn dropdown<T: PartialEq>(
    ui: &mut Ui,
    name: impl Into<String>,
    current: &mut T,
    options: impl IntoIterator<Item = (T, String)>,
) -> bool {
    let name = name.into();
    let mut options: Vec<_> = options.into_iter().collect();
    let shown = options.iter().find(|(value, _)| value == current).map(|(_, text)| text.clone());
    let search = (options.len() > MOST_UNSEARCHED).then(|| t!("dropdown-search"));
    let list = Dropdown { shown: shown.unwrap_or_else(|| name.clone()), name, search, width: 0.0 };
    list.show(ui, current, |query| {
        let query = query.to_lowercase();
        options.retain(|(_, text)| {
            let text = text.to_lowercase();
            query.split_whitespace().all(|word| text.contains(word))
        });
        options
    })
}

/// A [`dropdown`] with a search of its own.
pub struct Dropdown {
    pub name: String,
    /// The text of the button.
    pub shown: String,
    /// The name and hint of the search field, if there is one.
    pub search: Option<String>,
    /// The button's least width.
    pub width: f32,
}

/// Kept while the list is open.
#[derive(Clone, Default)]
struct Open {
    button: Option<Id>,
    query: String,
    /// The line that Enter would choose.
    cursor: Option<usize>,
}

#[derive(Default)]
struct Keys {
    step: isize,
    enter: bool,
    tab: bool,
}

impl Dropdown {
    /// `find` gives the choices for what is typed. True when the choice changed.
    pub fn show<T: PartialEq>(
        self,
        ui: &mut Ui,
        current: &mut T,
        find: impl FnOnce(&str) -> Vec<(T, String)>,
    ) -> bool {
        let id = ui.make_persistent_id(("open list", &self.name));
        let kept = ui.data_mut(|data| data.remove_temp::<Open>(id));
        let kept =
            kept.filter(|open| open.button.is_some_and(|id| ComboBox::is_open(ui.ctx(), id)));
        let keys = if kept.is_some() { Keys::take(ui) } else { Keys::default() };
        let mut open = kept.unwrap_or_default();
        let list = ComboBox::from_id_salt(&self.name)
            .selected_text(self.shown)
            .width(self.width)
            .height(f32::INFINITY)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .icon(|ui, rect, _, _| {
                let (font, color, at) = (font::small(), palette(ui).quiet, rect.center());
                ui.painter().text(at, Align2::CENTER_CENTER, icon::CARET_DOWN, font, color);
            })
            .show_ui(ui, |ui| open.show(ui, self.search, &keys, current, find));
        let button = list.response.accessible_name(self.name);
        let Some(picked) = list.inner else { return false };
        let is_keyed = keys.enter || keys.tab || ui.input(|input| input.key_pressed(Key::Escape));
        if is_keyed && !ComboBox::is_open(ui.ctx(), button.id) {
            button.request_focus();
        }
        ui.data_mut(|data| {
            data.insert_temp(id, Open { button: Some(button.id), ..open });
        });
        let Some(picked) = picked.filter(|picked| picked != current) else { return false };
        *current = picked;
        note_edit(ui);
        true
    }
}

impl Keys {
    /// An open list has these to itself: neither its button nor its dialog sees them.
    fn take(ui: &Ui) -> Self {
        ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        let [down, up, enter, tab] = [Key::ArrowDown, Key::ArrowUp, Key::Enter, Key::Tab]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        Self { step: down.cast_signed() - up.cast_signed(), enter: enter > 0, tab: tab > 0 }
    }
}

impl Open {
    /// The choice, once one is made.
    fn show<T: PartialEq>(
        &mut self,
        ui: &mut Ui,
        search: Option<String>,
        keys: &Keys,
        current: &T,
        find: impl FnOnce(&str) -> Vec<(T, String)>,
    ) -> Option<T> {
        let is_typed = search.as_ref().is_some_and(|name| {
            ui.set_width(ui.available_width().max(SEARCH_WIDTH));
            Field::new(name, &mut self.query).hint(name).first().show(ui).changed()
        });
        let options = find(&self.query);
        let chosen = options.iter().position(|(value, _)| value == current);
        let from = if is_typed { Some(0) } else { self.cursor.or(chosen) };
        let line = from.map_or(0, |line| line.saturating_add_signed(keys.step));
        let is_moved = is_typed || keys.step != 0;
        if is_moved {
            self.cursor = Some(line.min(options.len().saturating_sub(1)));
        }
        let cursor = self.cursor.or(chosen);
        let mut picked = cursor.filter(|&line| keys.enter && line < options.len());
        let mut lines = |ui: &mut Ui| {
            for (line, (_, text)) in options.iter().enumerate() {
                let item = menu_item(ui, text, if Some(line) == chosen { icon::CHECK } else { "" });
                if Some(line) == cursor {
                    ui.painter().rect_filled(item.rect, 4, palette(ui).link.gamma_multiply(0.14));
                    if is_moved {
                        item.scroll_to_me(None);
                    }
                }
                picked = picked.or(item.clicked().then_some(line));
            }
            if options.is_empty() {
                quiet(ui, t!("dropdown-none"));
            }
        };
        if search.is_some() {
            let height = LIST_HEIGHT.min(ui.ctx().content_rect().height() * 0.45);
            let area = ScrollArea::vertical().max_height(height).auto_shrink(false);
            area.min_scrolled_height(height).show(ui, lines);
        } else {
            lines(ui);
        }
        if picked.is_some() || keys.tab {
            ui.close();
        }
        options.into_iter().nth(picked?).map(|(value, _)| value)
    }
}
