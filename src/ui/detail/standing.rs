//! Under the tabs: what is wrong with the event's delivery, in a line or two.

use egui::Ui;

use crate::engine::Story;
use crate::model::Delivery;
use crate::t;
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets;

/// True when the user asks for the whole story.
pub fn show(ui: &mut Ui, story: &Story) -> bool {
    let is_owed = story.delivery.is_some_and(Delivery::is_owed);
    let (problem, link) = match story.refused {
        Some(_) => (Some(t!("story-refused")), t!("card-see-why")),
        None => (is_owed.then(|| story.standing.clone()), t!("detail-tab-deliveries")),
    };
    let forecast = story.forecast.as_ref().filter(|_| problem.is_none() || !super::is_low(ui));
    if problem.is_none() && forecast.is_none() {
        return false;
    }
    let lines = ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 17.0;
        ui.spacing_mut().item_spacing.y = 3.0;
        let clicked = problem.is_some_and(|problem| {
            let sentence = |ui: &mut Ui| widgets::status(ui, Tone::Warning, icon::PLUG, problem);
            widgets::split(ui, sentence, |ui| widgets::link(ui, link).clicked()).1
        });
        if let Some(forecast) = forecast {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            widgets::status(ui, Tone::Quiet, icon::CLOCK, &forecast.sentence);
        }
        clicked
    });
    lines.inner
}
