//! What the window keeps between runs. Never a secret.
//!
//! egui's own memory is not saved, since it holds what was typed into every field.

use egui::{Context, ThemePreference};
use serde::{Deserialize, Serialize};

use super::views::{SavedView, holds_secret};
use crate::engine::Config;
use crate::ui::list::Table;
use crate::ui::theme::ZOOMS;

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Layout {
    pub theme: ThemePreference,
    pub zoom: f32,
    pub has_sidebar: bool,
    /// Not `has_plot`, which 0.1.0 set for everyone.
    pub wants_plot: bool,
    pub sidebar_width: f32,
    /// The list's part of the width that it shares with the detail pane.
    pub list_share: f32,
    /// The filter term of the sidebar's chosen view or endpoint; empty for all requests.
    pub view: String,
    pub filter: String,
    pub views: Vec<SavedView>,
    pub table: Table,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            theme: ThemePreference::System,
            zoom: 1.0,
            has_sidebar: true,
            wants_plot: false,
            sidebar_width: 190.0,
            list_share: 0.56,
            view: String::new(),
            filter: String::new(),
            views: Vec::new(),
            table: Table::default(),
        }
    }
}

impl Layout {
    /// A filter that holds a secret is left out whole: masked, it would match something else.
    pub fn to_save(&self, filter: &str, config: &Config) -> Self {
        let safe = |text: &str| if holds_secret(text, config) { "" } else { text }.to_owned();
        let mut saved = Self { filter: safe(filter), view: safe(&self.view), ..self.clone() };
        saved.views.retain(|view| !view.holds_secret(config));
        saved
    }

    pub fn apply(&self, ctx: &Context) {
        ctx.set_theme(self.theme);
        // An edited file may hold any number.
        self.step_zoom(ctx, 0);
    }

    /// Takes the theme and the zoom from egui, where the commands and the settings set them.
    pub fn follow(&mut self, ctx: &Context) {
        self.theme = ctx.options(|options| options.theme_preference);
        self.zoom = ctx.zoom_factor();
    }

    /// Moves this many places along the zooms.
    pub fn step_zoom(&self, ctx: &Context, steps: isize) {
        let place = ZOOMS.partition_point(|&zoom| zoom < self.zoom);
        ctx.set_zoom_factor(ZOOMS[place.saturating_add_signed(steps).min(ZOOMS.len() - 1)]);
    }
}
