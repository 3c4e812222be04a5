//! The Deliveries tab: an event's story, and the request and reply of the chosen row.

use std::sync::Arc;
use std::time::Duration;

use egui::{Align, Context, Layout, Popup, ScrollArea, Ui, UiBuilder};
use jiff::Timestamp;

use super::attempt::{self, ROW_HEIGHT};
use super::exchange::{Exchange, Part};
use crate::engine::{Engine, Episode, EpisodeKind, HistoryResult, Item, Story};
use crate::model::{Attempt, Capture, CaptureId, Delivery};
use crate::provider::Provider;
use crate::ui::body::menu;
use crate::ui::compare::CompareDialog;
use crate::ui::context::{Action, AppContext};
use crate::ui::job::{Derived, Job};
use crate::ui::signature::DigestBox;
use crate::ui::theme::{Tone, icon};
use crate::ui::verdict;
use crate::ui::widgets::{self, Button};
use crate::{t, text};

const LISTED_ROWS: usize = 8;

/// The revisions of the configuration and the history, and how many forecasts have expired.
type Basis = (u64, u64, u32);
/// A row's request and reply, and the attempt if it is one.
type Opened = (Exchange, Option<Attempt>);

#[derive(Default)]
pub struct DeliveriesTab {
    /// Its rows are to take the keyboard, or give it up.
    pub switches_focus: bool,
    story: Derived<Basis, HistoryResult<Story>>,
    expired: u32,
    /// The row that the user chose, and the newest row of that moment. A newer one takes over.
    chosen: Option<(Item, Item)>,
    opening: Job<HistoryResult<Opened>>,
    asked: Option<(Item, Option<u16>)>,
    opened: Option<HistoryResult<Opened>>,
    part: Part,
    digest: DigestBox,
}

impl DeliveriesTab {
    /// Call in every frame, as the other tabs show the count and the standing too.
    pub fn follow(&mut self, ctx: &Context, context: &AppContext, capture: &Arc<Capture>) {
        let basis = (context.config_revision, context.history_revision, self.expired);
        let known = match self.story.latest() {
            Some((old, Ok(story))) if old.0 == basis.0 && *old != basis => story.episodes.clone(),
            _ => Vec::new(),
        };
        let story = self.story.get(ctx, basis, || {
            let (engine, config, capture) =
                (context.engine.clone(), context.config.clone(), capture.clone());
            move || Story::read(&config, engine.history(), &capture, &known)
        });
        let expires = story.and_then(|story| story.as_ref().ok()?.forecast.as_ref()?.expires);
        if let Some(expires) = expires {
            let left: Duration =
                expires.duration_since(Timestamp::now()).try_into().unwrap_or_default();
            ctx.request_repaint_after(left);
            self.expired += u32::from(left.is_zero());
        }
    }

    pub fn story(&self) -> Option<&Story> {
        self.story.latest()?.1.as_ref().ok()
    }

    /// `has_digest` is whether the scheme has one that the app's code could give.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        capture: &Arc<Capture>,
        has_digest: bool,
    ) {
        let story = match self.story.latest() {
            Some((_, Ok(story))) => story.clone(),
            Some((_, Err(cause))) => return widgets::error(ui, cause),
            None => return,
        };
        let own = capture.summary.id;
        let Some(newest) = story.episodes.iter().rfind(|episode| episode.capture == own) else {
            return;
        };
        let chosen = self.chosen.filter(|(_, then)| *then == newest.item);
        let chosen =
            story.episodes.iter().find(|one| chosen.is_some_and(|(item, _)| item == one.item));
        // A copy that failed opens on what has delivered its event since.
        let remedy = story.episodes.iter().find(|one| Some(one.item) == story.delivered_by);
        let remedy = remedy.filter(|by| newest.is_success == Some(false) && by.at >= newest.at);
        let chosen = chosen.or(remedy).unwrap_or(newest);

        let area = ScrollArea::vertical().id_salt("story").auto_shrink(false);
        area.min_scrolled_height(0.0).show(ui, |ui| {
            standing(ui, &story);
            let held = ui.memory(|memory| memory.focused());
            let switches_focus = std::mem::take(&mut self.switches_focus);
            if let Some(held) = held.filter(|_| switches_focus) {
                ui.memory_mut(|memory| memory.surrender_focus(held));
            }
            let takes_focus = switches_focus && held.is_none();
            if let Some(item) = rows(ui, context, &story, own, chosen.item, takes_focus) {
                self.chosen = Some((item, newest.item));
                ui.ctx().request_repaint();
            }
            self.show_chosen(ui, context, capture, &story, chosen);
            if let Some(refused) = story.refused {
                let heading = t!("story-refused");
                if has_digest {
                    self.digest.show_for_sent(ui, context, capture, heading, refused);
                } else {
                    widgets::status(ui, Tone::Warning, icon::WARNING, heading);
                }
            }
        });
    }

    fn show_chosen(
        &mut self,
        ui: &mut Ui,
        context: &mut AppContext,
        capture: &Capture,
        story: &Story,
        chosen: &Episode,
    ) {
        let wanted = Some((chosen.item, chosen.status));
        if std::mem::replace(&mut self.asked, wanted) != wanted {
            let (engine, item) = (context.engine.clone(), chosen.item);
            self.opening.start(ui.ctx(), move |_| open(&engine, item));
        }
        if let Some(opened) = self.opening.take() {
            self.opened = Some(opened);
        }
        widgets::tabs(ui, &mut self.part, Part::options(), |ui| {
            if let Item::Attempt(id) = chosen.item {
                super::offer_saving(ui, context, id);
            }
            compare(ui, context, story, chosen)
        });
        let provider = context.config.input(capture).provider;
        match &mut self.opened {
            Some(Ok((exchange, sent))) => {
                match sent {
                    Some(sent) => attempt::headline(ui, sent, provider, |_| {}),
                    None => told(ui, chosen, provider),
                }
                exchange.show(ui, self.part);
            }
            Some(Err(cause)) => widgets::error(ui, cause),
            None => {}
        }
    }
}

fn open(engine: &Engine, item: Item) -> HistoryResult<Opened> {
    let history = engine.history();
    Ok(match item {
        Item::Capture(id) => {
            let Capture { request, reply, .. } = engine.config().shown(&history.capture(id)?);
            (Exchange::new(&request, request.target(), reply.as_ref()), None)
        }
        Item::Attempt(id) => {
            let attempt = history.attempt(id)?;
            (Exchange::of_attempt(&attempt), Some(attempt))
        }
    })
}

fn standing(ui: &mut Ui, story: &Story) {
    let (tone, icon) = match story.delivery {
        Some(Delivery::Delivered) => (Tone::Plain, icon::CHECK),
        Some(delivery) if delivery.is_owed() => (Tone::Warning, icon::PLUG),
        Some(_) | None => (Tone::Quiet, icon::PLUG),
    };
    widgets::status(ui, tone, icon, &story.standing);
    if let Some(forecast) = &story.forecast {
        ui.add_space(-4.0);
        widgets::status(ui, Tone::Quiet, icon::CLOCK, &forecast.sentence);
    }
    if story.is_cut {
        widgets::hint(ui, t!("story-cut"));
    }
}

/// Gives the row that was clicked. With `takes_focus`, the chosen one gets the keyboard.
fn rows(
    ui: &mut Ui,
    context: &mut AppContext,
    story: &Story,
    own: CaptureId,
    chosen: Item,
    takes_focus: bool,
) -> Option<Item> {
    let count = story.episodes.len();
    let names = story.episodes.iter().map(|episode| episode.item.to_string().len());
    let name_letters = names.max().unwrap_or_default();
    let height = count.min(LISTED_ROWS) as f32 * ROW_HEIGHT;
    let mut clicked = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().id_salt("episodes").stick_to_bottom(true);
        area.max_height(height).min_scrolled_height(height).show(ui, |ui| {
            for episode in &story.episodes {
                let name = match episode.item {
                    Item::Capture(id) => t!("timeline-stop", id = id),
                    Item::Attempt(id) => t!("attempt-name", id = id.0),
                };
                let is_chosen = count > 1 && episode.item == chosen;
                let row = attempt::row(ui, name, is_chosen, words(episode, name_letters));
                if takes_focus && episode.item == chosen {
                    row.request_focus();
                }
                if row.gained_focus() {
                    row.scroll_to_me(None);
                }
                if episode.kind == EpisodeKind::Arrival && episode.capture != own {
                    let place = UiBuilder::new().max_rect(row.rect.shrink2(egui::vec2(8.0, 0.0)));
                    let ui = &mut ui.new_child(place.layout(Layout::right_to_left(Align::Center)));
                    let text = t!("story-open", capture = episode.capture.to_string());
                    if widgets::link(ui, text).clicked() {
                        context.emit(Action::Select(episode.capture));
                    }
                }
                clicked = clicked
                    .or(row.on_hover_text(episode.to_string()).clicked().then_some(episode.item));
            }
        });
    });
    clicked
}

fn words(episode: &Episode, name_letters: usize) -> impl Iterator<Item = (Tone, String)> {
    let tone = if episode.is_success == Some(false) { Tone::Bad } else { Tone::Quiet };
    let status = episode.status.map_or_else(|| " — ".to_owned(), |status| status.to_string());
    let parts = [
        (Tone::Quiet, verdict::local(episode.at, "%T")),
        (Tone::Quiet, format!("{:<name_letters$}", episode.item.to_string())),
        (tone, status),
        (Tone::Plain, episode.title.clone()),
    ];
    let more = episode.edits.clone().into_iter().chain(episode.elapsed.map(text::duration));
    parts.into_iter().chain(more.map(|text| (Tone::Quiet, text)))
}

/// A button for the likeliest other row, and a menu of them all. The older one is the old side.
fn compare(ui: &mut Ui, context: &mut AppContext, story: &Story, chosen: &Episode) {
    let others = || story.episodes.iter().filter(|other| other.item != chosen.item);
    let source = others().find(|other| other.item == Item::Capture(chosen.capture));
    let arrival = || others().find(|other| other.kind == EpisodeKind::Arrival);
    let Some(likeliest) = source.or_else(arrival).or_else(|| others().next()) else { return };
    let mut wanted = None;
    ui.spacing_mut().item_spacing.x = 0.0;
    if story.episodes.len() > 2 {
        let more = widgets::icon_button(ui, icon::CARET_DOWN, t!("story-compare-other"));
        Popup::menu(&more).show(|ui| {
            ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                for other in others() {
                    let name = t!("attempt-compare", other = other.item.to_string());
                    wanted =
                        wanted.or(menu::item(ui, name, &other.title).clicked().then_some(other));
                }
            });
        });
    }
    let name = t!("attempt-compare", other = likeliest.item.to_string());
    if let Some(other) = Button::new(name).flat().show(ui).clicked().then_some(likeliest).or(wanted)
    {
        let [old, new] = if other.at <= chosen.at { [other, chosen] } else { [chosen, other] };
        context.open(CompareDialog::new(old.item, new.item));
    }
}

/// What the sender of an arrival was answered, and what its provider makes of that.
fn told(ui: &mut Ui, arrival: &Episode, provider: Option<&Provider>) {
    ui.horizontal_wrapped(|ui| {
        ui.label(&arrival.result);
        let Some((provider, is_success)) = provider.zip(arrival.is_success) else { return };
        let name = provider.name.as_str();
        match (provider.delivery.success.is_some(), is_success) {
            (false, _) => widgets::quiet(ui, t!("detail-rule-not-known", provider = name)),
            (true, true) => widgets::quiet(ui, t!("detail-delivered", provider = name)),
            (true, false) => {
                widgets::toned(ui, Tone::Bad, t!("detail-undelivered", provider = name))
            }
        };
    });
}
