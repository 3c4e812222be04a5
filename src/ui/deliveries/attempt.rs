//! What came of an attempt: in one line, and in full.

use egui::{Align, Layout, Response, Role, Sense, TextWrapMode, Ui, UiBuilder, WidgetInfo, vec2};

use crate::engine::Item;
use crate::model::{Attempt, AttemptKind, Reply};
use crate::provider::Provider;
use crate::ui::theme::{LINE_HEIGHT, Tone, font, icon, palette};
use crate::ui::{verdict, widgets};
use crate::{t, text};

pub const ROW_HEIGHT: f32 = LINE_HEIGHT + 3.0;
/// Room in a headline for the time taken, an icon and a button.
const BESIDE_WORDS: f32 = 120.0;

pub fn tone(attempt: &Attempt) -> Tone {
    if attempt.delivered { Tone::Good } else { Tone::Bad }
}

/// Only a failure has colour.
fn row_tone(attempt: &Attempt) -> Tone {
    if attempt.delivered { Tone::Plain } else { Tone::Bad }
}

fn timeout_caveat(attempt: &Attempt, provider: Option<&Provider>) -> Option<String> {
    provider?.timeout_caveat(attempt.outcome.as_ref().err()?)
}

/// Whether the provider would be content. It is named only where its own rule decided.
fn judgement(attempt: &Attempt, provider: Option<&Provider>) -> String {
    let is_assumed = timeout_caveat(attempt, provider).is_some();
    let judge = provider.filter(|provider| provider.delivery.success.is_some() && !is_assumed);
    match (judge.map(Provider::short_name), attempt.delivered) {
        (Some(provider), true) => t!("attempt-delivered", provider = provider),
        (Some(provider), false) => t!("attempt-undelivered", provider = provider),
        (None, true) => t!("attempt-accepted"),
        (None, false) => t!("attempt-not-accepted"),
    }
}

/// The status and the time taken, then the judgement and why there was no reply.
/// `tools` fills the first line from the right.
pub fn headline(
    ui: &mut Ui,
    attempt: &Attempt,
    provider: Option<&Provider>,
    tools: impl FnOnce(&mut Ui),
) {
    let status =
        attempt.outcome.as_ref().map_or_else(|_| t!("attempt-no-reply"), Reply::status_text);
    let mark = if attempt.delivered { icon::CHECK } else { icon::CROSS };
    let tone = row_tone(attempt);
    let judge = |ui: &mut Ui| widgets::status(ui, tone, mark, judgement(attempt, provider));
    let words = format!("{status} {}", judgement(attempt, provider));
    let words = ui.painter().layout_no_wrap(words, font::strong(), palette(ui).text);
    let is_wide = ui.available_width() > words.size().x + BESIDE_WORDS;
    let outcome = |ui: &mut Ui| {
        widgets::badge(ui, tone, status);
        widgets::quiet(ui, text::duration(attempt.elapsed));
        is_wide.then(|| judge(ui));
    };
    widgets::split(ui, outcome, tools);
    if !is_wide {
        judge(ui);
    }
    if let Err(failure) = &attempt.outcome {
        ui.label(failure.to_string());
    }
    if let Some(caveat) = timeout_caveat(attempt, provider) {
        widgets::hint(ui, caveat);
    }
}

/// What an attempt was and when, where it could be taken for the result of the draft above it.
pub fn earlier(ui: &mut Ui, attempt: &Attempt) {
    let message = match attempt.kind {
        AttemptKind::Forward => "attempt-earlier-forward",
        AttemptKind::Send => "attempt-earlier-send",
    };
    let text = t!(message, place = place(attempt), time = verdict::clock(attempt.sent_at));
    ui.scope(|ui| {
        ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
        widgets::status(ui, Tone::Quiet, icon::CLOCK, text);
    });
    ui.add_space(-4.0);
}

/// The target's name, or else the server.
pub fn place(attempt: &Attempt) -> String {
    attempt.place()
}

pub fn status(attempt: &Attempt) -> String {
    attempt
        .outcome
        .as_ref()
        .map_or_else(|_| t!("attempt-no-reply"), |reply| reply.status.to_string())
}

/// One attempt of several, to be clicked.
pub fn line(ui: &mut Ui, attempt: &Attempt, remark: &str, is_chosen: bool) -> Response {
    let parts = [
        (Tone::Quiet, format!("{:<3}", Item::Attempt(attempt.id).to_string())),
        (Tone::Quiet, verdict::clock(attempt.sent_at)),
        (row_tone(attempt), status(attempt)),
        (Tone::Quiet, format!("{:>6}", text::duration(attempt.elapsed))),
        (Tone::Plain, place(attempt)),
        (Tone::Quiet, remark.to_owned()),
    ];
    row(ui, t!("attempt-name", id = attempt.id.0), is_chosen, parts)
}

/// A line of monospaced words that is clicked as one.
pub fn row(
    ui: &mut Ui,
    name: String,
    is_chosen: bool,
    parts: impl IntoIterator<Item = (Tone, String)>,
) -> Response {
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::ListItem, true, is_chosen, &name));
    if is_chosen || response.hovered() {
        let fill = if is_chosen { palette(ui).selected } else { palette(ui).hover };
        ui.painter().rect_filled(rect, 4, fill);
    }
    widgets::focus_ring(ui, &response, rect);
    let inner = UiBuilder::new().max_rect(rect.shrink2(vec2(6.0, 0.0)));
    let mut inner = ui.new_child(inner.layout(Layout::left_to_right(Align::Center)));
    inner.shrink_clip_rect(rect);
    let style = inner.style_mut();
    style.spacing.item_spacing.x = 12.0;
    style.interaction.selectable_labels = false;
    style.wrap_mode = Some(TextWrapMode::Truncate);
    for (tone, text) in parts {
        widgets::mono(&mut inner, tone, text);
    }
    response
}
