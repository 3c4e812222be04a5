//! The top of the detail pane: which request this is, and what can be done with it.

use egui::{Popup, Ui};

use crate::body::view::one_line;
use crate::model::{Marks, Summary};
use crate::ui::body::menu;
use crate::ui::commands::{self, Command, CommandState};
use crate::ui::context::AppContext;
use crate::ui::theme::{Tone, font, icon};
use crate::ui::widgets::{self, Button};
use crate::ui::{list, verdict};
use crate::{t, text};

/// What the title, the small buttons and the padding need beside the words of the large buttons.
const BESIDE_WORDS: f32 = 260.0;
/// Enough for `127.0.0.1:65535`.
const HOST_LETTERS: usize = 15;

pub fn show(
    ui: &mut Ui,
    context: &mut AppContext,
    now: &CommandState,
    row: &Summary,
    has_draft: bool,
) {
    let width = ui.available_width();
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 6.0;
        let more = widgets::icon_button(ui, icon::MORE, t!("detail-more"));
        Popup::menu(&more).show(|ui| commands::selection_menu(ui, context, now));
        let edit = if has_draft { t!("detail-continue-editing") } else { Command::Edit.label(now) };
        if Button::new(&edit)
            .primary()
            .shortcut(Command::Edit.shortcut(ui.ctx()))
            .show(ui)
            .clicked()
        {
            context.run(Command::Edit);
        }
        let room = width - BESIDE_WORDS - words_width(ui, edit);
        resend(ui, context, now, row, room);
    };
    widgets::split(ui, |ui| widgets::title(ui, verdict::event_name(row)), buttons);
    ui.add_space(-6.0);
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 19.0;
        widgets::split(ui, |ui| facts(ui, row), |ui| flags(ui, row));
    });
}

fn words_width(ui: &Ui, words: String) -> f32 {
    ui.painter().layout_no_wrap(words, font::strong(), Tone::Plain.color(ui)).size().x
}

/// The button, and a menu of the other ways to send. Where its words need more than `room`, it
/// has only the place.
fn resend(ui: &mut Ui, context: &mut AppContext, now: &CommandState, row: &Summary, room: f32) {
    ui.spacing_mut().item_spacing.x = 1.0;
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding.x, 5.0);
    let ways = Button::new(icon::CARET_DOWN).show(ui).accessible_name(t!("detail-resend-ways"));
    ui.spacing_mut().button_padding.x = padding;
    Popup::menu(&ways).show(|ui| {
        for command in [Command::ResendWithOptions, Command::Retry, Command::CopyCurl] {
            let keys = command.keys(ui.ctx());
            let item = |ui: &mut Ui| menu::item(ui, command.label(now), &keys);
            if ui.add_enabled_ui(command.blocked(now).is_none(), item).inner.clicked() {
                context.run(command);
            }
        }
    });
    let place = context.engine.usual_place(&row.endpoint).map(|to| context.config.place_name(&to));
    let button = match place.as_deref().map(short_host) {
        Some(host) => {
            let name = t!("detail-resend-to", to = &host);
            let fits = words_width(ui, name.clone()) <= room;
            let button = if fits { Button::new(&name) } else { Button::new(host).icon(icon::SEND) };
            button.show(ui).accessible_name(name)
        }
        None => Button::new(t!("detail-resend")).show(ui),
    };
    let to = place.map(|place| t!("detail-resend-to", to = place));
    let tip = format!(
        "{}  {}",
        to.unwrap_or_else(|| Command::Resend.label(now)),
        Command::Resend.keys(ui.ctx())
    );
    if widgets::single_clicked(&button.on_hover_text(tip)) {
        context.run(Command::Resend);
    }
}

/// A target's name or a URL's host and port, for a button.
fn short_host(place: &str) -> String {
    let host = place.split_once("://").map_or(place, |(_, rest)| {
        let authority = rest.split(['/', '?', '#']).next().unwrap_or(rest);
        authority.rsplit_once('@').map_or(authority, |(_, host)| host)
    });
    // The ellipsis counts as a letter.
    let is_cut = host.chars().count() > HOST_LETTERS;
    one_line(host.as_bytes(), HOST_LETTERS - usize::from(is_cut))
}

fn facts(ui: &mut Ui, row: &Summary) {
    let time = row.arrived().map(|time| format!(" · {}", verdict::local(time, "%F %T")));
    let path = row.path.split('?').next().unwrap_or_default();
    let line = format!("{} {}", row.method, path);
    let line = Some(line.trim())
        .filter(|line| !line.is_empty())
        .map(|line| format!(" · {}", one_line(line.as_bytes(), 200)));
    let [line, time] = [line, time].map(Option::unwrap_or_default);
    widgets::mono(
        ui,
        Tone::Quiet,
        format!("#{}{line}{time} · {}", row.id, text::size(row.body_bytes)),
    );
}

fn flags(ui: &mut Ui, row: &Summary) {
    ui.spacing_mut().item_spacing.x = 4.0;
    for (flag, meaning) in list::flags(row).filter(|(flag, _)| flag.icon != icon::NOTE) {
        widgets::badge(ui, flag.tone, flag.text()).on_hover_text(t!(meaning));
    }
    if row.state.marks.contains(Marks::IMPORTED) {
        widgets::badge(ui, Tone::Quiet, t!("flag-imported"));
    }
}
