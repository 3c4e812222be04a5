//! A choice that is found by typing a part of its name: a command, a view or a column.

use egui::{Align2, Frame, Id, Key, Modifiers, RichText, ScrollArea, Ui, vec2};
use strum::VariantArray;

use super::{Command, CommandState};
use crate::t;
use crate::ui::context::{Action, AppContext, Dialog};
use crate::ui::theme::{CONTROL_HEIGHT, font, palette};
use crate::ui::widgets::{self, Field};

const WIDTH: f32 = 520.0;
const VISIBLE_ROWS: f32 = 11.0;

pub struct Choice {
    pub name: String,
    /// Shown quietly at the right.
    pub detail: String,
    /// Without one, it cannot be chosen.
    pub action: Option<Action>,
}

/// Gives the choices for what was typed. It may draw a remark under the field.
type Offer = Box<dyn FnMut(&mut Ui, &AppContext, &str) -> Vec<Choice>>;

pub struct Palette {
    prompt: String,
    offer: Offer,
    typed: String,
    current: usize,
    chosen: Option<Action>,
}

impl Choice {
    pub fn new(name: impl Into<String>, action: Action) -> Self {
        Self { name: name.into(), detail: String::new(), action: Some(action) }
    }

    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    /// Those whose name has every typed word. Those that can be chosen come first, and among them
    /// those that start with what was typed.
    pub fn matching(all: impl IntoIterator<Item = Self>, typed: &str) -> Vec<Self> {
        let typed = typed.trim().to_lowercase();
        let fits = |choice: &Self| {
            let name = choice.name.to_lowercase();
            typed.split_whitespace().all(|word| name.contains(word))
        };
        let mut found: Vec<_> = all.into_iter().filter(fits).collect();
        found.sort_by_cached_key(|choice| {
            (choice.action.is_none(), !choice.name.to_lowercase().starts_with(&typed))
        });
        found
    }

    fn show(&self, ui: &mut Ui, current: bool) -> egui::Response {
        let colors = palette(ui);
        let color = if self.action.is_some() { colors.text } else { colors.quiet };
        let row = egui::Button::new(RichText::new(&self.name).color(color))
            .right_text(RichText::new(&self.detail).font(font::small()).color(colors.quiet))
            .truncate()
            .frame_when_inactive(current)
            .min_size(vec2(ui.available_width(), CONTROL_HEIGHT));
        let row =
            if current { row.fill(colors.selected).stroke((1.0, colors.selected)) } else { row };
        ui.add(row).accessible_name(self.name.clone())
    }
}

impl Palette {
    pub fn new(
        prompt: String,
        offer: impl FnMut(&mut Ui, &AppContext, &str) -> Vec<Choice> + 'static,
    ) -> Self {
        Self { prompt, offer: Box::new(offer), typed: String::new(), current: 0, chosen: None }
    }

    pub fn of_commands(now: CommandState) -> Self {
        Self::new(t!("palette-search"), move |ui, _, typed| {
            let others = Command::VARIANTS.iter().filter(|&&command| command != Command::Palette);
            let all = others.map(|&command| {
                let name = command.label(&now);
                match command.blocked(&now) {
                    Some(detail) => Choice { name, detail, action: None },
                    None => Choice::new(name, Action::Run(command)).detail(command.keys(ui.ctx())),
                }
            });
            Choice::matching(all, typed)
        })
    }

    fn contents(&mut self, ui: &mut Ui, context: &AppContext) -> Option<Action> {
        ui.set_width(WIDTH.min(ui.ctx().content_rect().width() - 60.0));
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
        let field = Field::new(&self.prompt, &mut self.typed).hint(&self.prompt).show(ui);
        if !field.has_focus() {
            field.request_focus();
        }
        let mut found = (self.offer)(ui, context, &self.typed);
        let moved = if field.changed() { 0 } else { (self.current + down).saturating_sub(up) };
        self.current = moved.min(found.len().saturating_sub(1));
        let mut chosen = (enter > 0).then_some(self.current);
        let height = (VISIBLE_ROWS * CONTROL_HEIGHT).min(widgets::Modal::body_height(ui));
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (position, choice) in found.iter().enumerate() {
                let row = choice.show(ui, position == self.current);
                if position == self.current && (up + down > 0 || field.changed()) {
                    row.scroll_to_me(None);
                }
                chosen = chosen.or(row.clicked().then_some(position));
            }
            if found.is_empty() {
                widgets::quiet(ui, t!("palette-no-match"));
            }
        });
        found.get_mut(chosen?)?.action.take()
    }
}

impl Dialog for Palette {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        // A modal keeps the keyboard from all that is under it for one frame after it has gone,
        // so an action that focuses a field must wait that long.
        if let Some(action) = self.chosen.take() {
            context.emit(action);
            return false;
        }
        let id = Id::unique(("palette", &self.prompt));
        let area = egui::Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, 72.0]);
        let frame = Frame::popup(ui.style()).corner_radius(12).inner_margin(10);
        let modal = egui::Modal::new(id).area(area).frame(frame).backdrop_color(palette(ui).shadow);
        let shown = modal.show(ui.ctx(), |ui| self.contents(ui, context));
        let stays = !shown.should_close();
        self.chosen = shown.inner;
        if self.chosen.is_some() {
            ui.ctx().request_repaint();
        }
        stays
    }
}
