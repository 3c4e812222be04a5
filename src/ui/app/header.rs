//! The bar at the top: where requests come in, the filter and the main commands.

use egui::{Align, Frame, Layout, Margin, Popup, Sense, Ui, vec2};

use super::App;
use crate::t;
use crate::ui::commands::{self, Command, CommandState};
use crate::ui::theme::{CONTROL_RADIUS, Tone, icon, palette};
use crate::ui::widgets::{self, Button};

/// Below these widths, first some buttons and then the state's word leave the bar.
const ROOMY_WIDTH: f32 = 1_200.0;
const TIGHT_WIDTH: f32 = 860.0;
const MOST_FILTER_WIDTH: f32 = 460.0;

impl App {
    pub(super) fn header(&mut self, ui: &mut Ui, now: &CommandState) {
        let width = ui.available_width();
        ui.horizontal(|ui| {
            self.receiver_state(ui, width >= TIGHT_WIDTH);
            self.public_url.bar(ui, &mut self.context, self.receiver.listener());
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let context = &mut self.context;
                let menu = widgets::icon_button(ui, icon::MENU, t!("menu-main"));
                Popup::menu(&menu).show(|ui| commands::main_menu(ui, context, now));
                if width >= TIGHT_WIDTH {
                    commands::button(ui, context, now, Command::NewEvent, |button| {
                        button.icon(icon::PLUS)
                    });
                }
                if width >= ROOMY_WIDTH {
                    commands::button(ui, context, now, Command::Audit, |button| {
                        button.icon(icon::SHIELD)
                    });
                    commands::button(ui, context, now, Command::Import, |button| {
                        button.icon(icon::IMPORT)
                    });
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    let filter_width = ui.available_width().min(MOST_FILTER_WIDTH);
                    ui.add_space((ui.available_width() - filter_width) / 2.0);
                    self.filter.show(ui, context, now, filter_width);
                });
            });
        });
    }

    fn receiver_state(&mut self, ui: &mut Ui, has_room: bool) {
        let url = self.context.receiver.clone();
        let (tone, word) = match (&url, self.receiver.error()) {
            (Some(_), _) => (Tone::Good, t!("bar-listening")),
            (None, Some(_)) => (Tone::Bad, t!("bar-not-listening")),
            (None, None) => (Tone::Quiet, t!("bar-not-listening")),
        };
        let (dot, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
        ui.painter().circle_filled(dot.center(), 4.5, tone.color(ui));
        if has_room || url.is_none() {
            ui.label(word);
        }
        if let Some(url) = url {
            url_chip(ui, &url);
        } else if self.receiver.is_stopped()
            && Button::new(t!("command-start-listening")).icon(icon::PLAY).show(ui).clicked()
        {
            self.context.run(Command::ToggleListening);
        }
    }
}

/// A URL in a sunken box, with a button that copies it.
pub fn url_chip(ui: &mut Ui, url: &str) {
    let colors = palette(ui);
    let frame = Frame::new().fill(colors.well).stroke((1.0, colors.line));
    let margin = Margin { left: 10, ..Margin::ZERO };
    frame.corner_radius(CONTROL_RADIUS).inner_margin(margin).outer_margin(-1).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        widgets::mono(ui, Tone::Plain, url);
        widgets::copy_button(ui, t!("command-copy-url"), || url.to_owned());
    });
}
