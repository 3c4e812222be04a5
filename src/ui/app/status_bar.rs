//! The line at the foot: how much there is, and what is going on.

use egui::{RichText, Ui};
use itertools::Itertools;

use super::App;
use crate::engine::Config;
use crate::ui::commands::Command;
use crate::ui::theme::{Tone, font, palette};
use crate::ui::{verdict, widgets};
use crate::{t, text};

impl App {
    pub(super) fn status_bar(&mut self, ui: &mut Ui) {
        let parts = self.status_parts();
        let spacing = ui.spacing_mut();
        spacing.interact_size.y = 20.0;
        spacing.item_spacing.x = 18.0;
        spacing.button_padding.y = 0.0;
        let describe = |ui: &mut Ui| {
            for (tone, part) in parts {
                ui.label(RichText::new(part).font(font::small()).color(tone.color(ui)));
            }
        };
        let sorting = self.list.sorting();
        let offer = |ui: &mut Ui| {
            let text = t!("status-commands", keys = Command::Palette.keys(ui.ctx()));
            let text = RichText::new(text).font(font::small()).color(palette(ui).quiet);
            let wants_palette =
                ui.add(egui::Button::new(text).frame_when_inactive(false)).clicked();
            if let Some(progress) = sorting
                && sort_progress(ui, progress)
            {
                (self.layout.table.sort, self.layout.table.grouped) = (None, false);
                ui.ctx().request_repaint();
            }
            wants_palette
        };
        if widgets::split(ui, describe, offer).1 {
            self.context.run(Command::Palette);
        }
    }

    fn status_parts(&self) -> Vec<(Tone, String)> {
        let (total, listed) = (self.history.now.counts.total(), self.list.count());
        let count = if self.list.filter().terms.is_empty() {
            t!("status-requests", count = total)
        } else {
            t!("status-matching", count = listed, total = total)
        };
        let mut parts = vec![(Tone::Quiet, count)];
        // Below this the file is mostly its own empty tables.
        if self.history.now.size_bytes >= 1 << 20 {
            parts.push((Tone::Quiet, text::size(self.history.now.size_bytes)));
        }
        if self.list.is_searching() {
            parts.push((Tone::Link, t!("status-searching")));
        }
        if let Some((done, total)) = self.context.engine.status().recheck {
            parts.push((Tone::Link, t!("status-rechecking", done = done, total = total)));
        }
        parts.extend(forwarding(&self.context.config).map(|words| (Tone::Quiet, words)));
        for endpoint in &self.context.config.endpoints {
            let path = verdict::endpoint_name(endpoint, &self.context.config.endpoints);
            // A rule that was forgotten makes a provider retry, or give up.
            if !endpoint.reply.is_default() {
                parts.push((Tone::Warning, t!("status-reply-rules", path = &path)));
            }
        }
        parts
    }
}

/// How many endpoints forward, and to which target. A URL is never shown: it may hold a token.
fn forwarding(config: &Config) -> Option<String> {
    let forwards = config.endpoints.iter().filter_map(|endpoint| endpoint.forward.as_ref());
    let places = forwards.map(|forward| forward.to.as_str()).collect_vec();
    let (first, count) = (*places.first()?, places.len());
    let is_named = config.targets.iter().any(|target| target.name == first);
    Some(if is_named && places.iter().all_equal() {
        t!("status-forward-to", count = count, to = first)
    } else {
        t!("status-forward", count = count)
    })
}

/// Adds from the right. True when the user cancels.
fn sort_progress(ui: &mut Ui, (done, total): (u64, u64)) -> bool {
    let cancel = egui::Button::new(RichText::new(t!("status-cancel-sort")).font(font::small()));
    let is_cancelled = ui.add(cancel).clicked();
    let text = if total == 0 {
        t!("list-sorting")
    } else {
        t!("status-sorting", done = done, total = total)
    };
    ui.label(RichText::new(text).font(font::small()).color(palette(ui).link));
    is_cancelled
}
