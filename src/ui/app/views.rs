//! The sidebar's views: the built-in ones, and the filters that the user has saved under a name.

use std::sync::Arc;

use egui::{Context, Ui};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::engine::{Config, Counts, Engine, Revision};
use crate::model::filter::words::{split_operator, tokens};
use crate::model::filter::{Is, named_field, quote};
use crate::model::{self, Filter};
use crate::redact::{is_credential_header, names_a_credential};
use crate::t;
use crate::ui::commands::{Choice, Palette};
use crate::ui::context::{Action, AppContext, Dialog};
use crate::ui::job::Derived;
use crate::ui::list::Feed;
use crate::ui::theme::{Tone, icon};
use crate::ui::verdict;
use crate::ui::widgets::{self, Button, Field, Modal};

/// How far the count of a view such as `since:1h` may lag behind the clock.
const MOST_DRIFT: SignedDuration = SignedDuration::from_mins(1);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SavedView {
    pub name: String,
    pub filter: String,
}

impl SavedView {
    pub fn holds_secret(&self, config: &Config) -> bool {
        holds_secret(&self.name, config) || holds_secret(&self.filter, config)
    }
}

/// A saved secret, or the value of a captured credential. The filter may be half typed.
pub fn holds_secret(text: &str, config: &Config) -> bool {
    let is_credential = |name: &str| match named_field(name) {
        Ok(model::Field::Header(name)) => {
            let ids = config.endpoints.iter().filter_map(|endpoint| endpoint.provider.as_deref());
            let mut providers = ids.filter_map(|id| config.catalogue.get(id));
            names_a_credential(&name)
                || providers.any(|provider| is_credential_header(Some(provider), &name))
        }
        Ok(model::Field::Query(name)) => names_a_credential(&name),
        Ok(model::Field::Body(_)) | Err(_) => false,
    };
    let mut terms = tokens(text).into_iter().filter_map(|token| split_operator(token.text));
    config.redactor.text(text) != text
        || terms.any(|(name, _, value)| !matches!(value, "" | "*") && is_credential(name))
}

/// A line of the sidebar that narrows the list.
pub struct View {
    pub icon: &'static str,
    pub name: String,
    pub filter: String,
    /// `None` until it is known.
    pub count: Option<u64>,
    /// The tone of a count above 0.
    pub alarm: Tone,
}

pub fn term(is: Is) -> String {
    format!("is:{is}")
}

pub fn endpoint_term(name: &str) -> String {
    format!("endpoint:{}", quote(name))
}

/// A saved view's matches. After one search, only what arrives or changes is tested.
struct Tally {
    filter: String,
    parsed_at: Timestamp,
    feed: Feed,
}

/// The counts that the history does not keep by itself.
#[derive(Default)]
pub struct ViewCounts {
    tallies: Vec<Tally>,
    new_events: Derived<(i64, i64), u64>,
}

impl ViewCounts {
    /// Views are searched one at a time, and not while the list is.
    pub fn update(
        &mut self,
        ctx: &Context,
        engine: &Arc<Engine>,
        saved: &[SavedView],
        now: Revision,
        mut is_busy: bool,
    ) {
        self.new_events.get(ctx, (now.last_attempt, now.edits), || {
            let engine = engine.clone();
            move || {
                let ids = engine.history().attempt_ids(None, u32::MAX);
                ids.inspect_err(|cause| tracing::debug!(%cause, "new events were not counted"))
                    .map_or(0, |ids| ids.len() as u64)
            }
        });
        self.tallies.retain(|tally| saved.iter().any(|view| view.filter == tally.filter));
        for tally in &mut self.tallies {
            let drifts = ["since:", "until:"].iter().any(|key| tally.filter.contains(key));
            if drifts && tally.parsed_at.duration_until(Timestamp::now()) > MOST_DRIFT {
                tally.parsed_at = Timestamp::now();
                tally
                    .feed
                    .set_filter(Filter::parse(&tally.filter, tally.parsed_at).unwrap_or_default());
            }
            tally.feed.update(ctx, engine, now, 0);
            is_busy |= tally.feed.is_searching();
        }
        let parsed_at = Timestamp::now();
        let mut waiting = saved.iter().filter(|view| !is_busy && self.tally(view).is_none());
        let next =
            waiting.find_map(|view| Some((view, Filter::parse(&view.filter, parsed_at).ok()?)));
        if let Some((view, filter)) = next {
            let mut feed = Feed::default();
            feed.set_filter(filter);
            feed.update(ctx, engine, now, 0);
            self.tallies.push(Tally { filter: view.filter.clone(), parsed_at, feed });
        }
    }

    fn tally(&self, view: &SavedView) -> Option<&Tally> {
        self.tallies.iter().find(|tally| tally.filter == view.filter)
    }

    /// How many sends had no capture to start from.
    pub fn new_events(&self) -> u64 {
        self.new_events.latest().map_or(0, |(_, count)| *count)
    }

    /// Some are listed only while they hold something, or are `chosen`.
    pub fn built_in(&self, counts: &Counts, chosen: &str) -> Vec<View> {
        let (name, count) = (t!("view-all"), Some(counts.total()));
        let mut views = vec![View {
            icon: icon::INBOX,
            name,
            filter: String::new(),
            count,
            alarm: Tone::Quiet,
        }];
        for (is, icon, name, alarm, always) in [
            (Is::BadSignature, icon::ERROR, t!("view-bad-signature"), Tone::Bad, true),
            (Is::BadTimestamp, icon::CLOCK, t!("view-bad-timestamp"), Tone::Warning, true),
            (Is::Repeat, icon::REPEAT, t!("view-duplicates"), Tone::Quiet, true),
            (Is::Undelivered, icon::PLUG, t!("view-undelivered"), Tone::Bad, true),
            (Is::Sent, icon::SEND, t!("view-sent"), Tone::Quiet, true),
            (Is::Pinned, icon::PIN, t!("view-pinned"), Tone::Quiet, false),
            (Is::Live, icon::LIGHTNING, t!("view-live"), Tone::Quiet, false),
        ] {
            let uncaptured = if is == Is::Sent { self.new_events() } else { 0 };
            let count = counts.count(|_, state| is.holds(state)) + uncaptured;
            if always || count > 0 || chosen == term(is) {
                views.push(View { icon, name, filter: term(is), count: Some(count), alarm });
            }
        }
        views
    }

    pub fn saved(&self, view: &SavedView) -> View {
        let feed = self.tally(view).map(|tally| &tally.feed);
        let complete = feed.filter(|feed| !feed.is_searching() && feed.error.is_none());
        View {
            icon: icon::FILTER,
            name: view.name.clone(),
            filter: view.filter.clone(),
            count: complete.map(|feed| feed.ids().len() as u64),
            alarm: Tone::Quiet,
        }
    }

    /// Every view and endpoint, to go to one by its name.
    pub fn picker(&self, counts: &Counts, saved: &[SavedView], config: &Config) -> Palette {
        let views = self.built_in(counts, "").into_iter();
        let views = views.chain(saved.iter().map(|view| self.saved(view)));
        let endpoints = config.endpoints.iter().map(|endpoint| {
            (verdict::endpoint_name(endpoint, &config.endpoints), endpoint_term(&endpoint.name))
        });
        let all: Vec<_> = views.map(|view| (view.name, view.filter)).chain(endpoints).collect();
        Palette::new(t!("view-search"), move |_, _, typed| {
            let choices = all.iter().map(|(name, filter)| {
                Choice::new(name, Action::View(filter.clone())).detail(filter)
            });
            Choice::matching(choices, typed)
        })
    }
}

/// Asks for the name of a view that is new, or is being renamed.
pub struct NameDialog {
    title: String,
    view: SavedView,
    others: Vec<SavedView>,
    error: Option<String>,
}

impl NameDialog {
    /// A filter that is saved already is given another name.
    pub fn new(filter: String, saved: &[SavedView]) -> Self {
        let (same, others): (Vec<_>, Vec<_>) =
            saved.iter().cloned().partition(|view| view.filter == filter);
        let (title, view) = match same.into_iter().next() {
            Some(view) => (t!("view-rename-title"), view),
            None => (t!("view-save-title"), SavedView { name: String::new(), filter }),
        };
        Self { title, view, others, error: None }
    }

    fn checked(&self, config: &Config) -> Result<SavedView, String> {
        let view = SavedView { name: self.view.name.trim().to_owned(), ..self.view.clone() };
        if view.holds_secret(config) {
            Err(t!("view-holds-secret"))
        } else if view.name.is_empty() {
            Err(t!("view-needs-name"))
        } else if self.others.iter().any(|other| other.name == view.name) {
            Err(t!("view-name-taken", name = view.name))
        } else {
            Ok(view)
        }
    }
}

impl Dialog for NameDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        let (mut entered, mut clicked) = (false, false);
        let body = |ui: &mut Ui, view: &mut SavedView| {
            let field = Field::new(t!("view-name"), &mut view.name).hint(t!("view-name"));
            let field = field.first().show(ui);
            entered = Field::entered(&field);
            if entered {
                field.request_focus();
            }
            widgets::code(ui, Tone::Quiet, context.config.redactor.text(&view.filter));
        };
        let buttons = |ui: &mut Ui, _: &mut SavedView| {
            clicked = Button::new(t!("widget-save")).primary().show(ui).clicked();
            if Button::new(t!("widget-cancel")).show(ui).clicked() {
                ui.close();
            }
        };
        let modal = Modal::new(&self.title).width(400.0).error(self.error.clone());
        let is_open = modal.show(ui, &mut self.view, body, buttons);
        if entered || clicked {
            match self.checked(&context.config) {
                Ok(view) => {
                    context.emit(Action::SaveView(view));
                    return false;
                }
                Err(sentence) => self.error = Some(sentence),
            }
        }
        is_open
    }
}
