//! The filter field, with completion, and with a mistake underlined where it stands.

use std::sync::Arc;

use egui::text::{CCursor, CCursorRange, LayoutJob, TextFormat};
use egui::{
    Align2, CompletionPopup, Context, Id, RichText, Stroke, Suggestion, TextBuffer, TextEdit, Ui,
};
use itertools::Itertools;
use jiff::Timestamp;

use crate::engine::{Completion, Vocabulary};
use crate::model::Filter;
use crate::model::filter::{FilterError, narrowed};
use crate::t;
use crate::ui::commands::{Command, CommandState};
use crate::ui::context::AppContext;
use crate::ui::job::Derived;
use crate::ui::list::read_vocabulary;
use crate::ui::theme::{Tone, font, icon, palette};
use crate::ui::widgets::icon_button;

/// When the vocabulary is read again: the field's visits, the configuration's revision, and
/// whether the history holds anything.
type Edition = (u64, u64, bool);

#[derive(Default)]
pub struct FilterBar {
    pub text: String,
    /// The last filter that the text made without a mistake.
    last_good: Filter,
    error: Option<FilterError>,
    /// A term that can be read and matches nothing, or a better word on the error.
    hint: Option<FilterError>,
    completing: bool,
    visits: u64,
    vocabulary: Derived<Edition, Arc<Vocabulary>>,
    hints: Derived<(String, Edition), Option<FilterError>>,
}

impl FilterBar {
    pub fn holding(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    fn id() -> Id {
        Id::unique("filter")
    }

    pub fn focus(ctx: &Context) {
        ctx.memory_mut(|memory| memory.request_focus(Self::id()));
    }

    /// The filter for the text within the sidebar's view. While the text holds a mistake, the last
    /// one without stands in for it.
    pub fn parse(&mut self, view: &str) -> Filter {
        self.error =
            Filter::parse(&self.text, Timestamp::now()).map(|good| self.last_good = good).err();
        let mut filter = Filter::parse(view, Timestamp::now()).unwrap_or_default();
        filter.terms.extend_from_slice(&self.last_good.terms);
        filter
    }

    pub fn is_readable(&self) -> bool {
        self.error.is_none()
    }

    /// What is wrong with the text, or may be. Not while the user is choosing a completion.
    pub fn advice(&self) -> Option<(Tone, &FilterError)> {
        let tone = if self.is_readable() { Tone::Warning } else { Tone::Bad };
        let advice = self.hint.as_ref().or(self.error.as_ref());
        advice.filter(|_| !self.completing).map(|advice| (tone, advice))
    }

    /// Why the text cannot be read, and then what may have been meant.
    pub fn advice_text(&self) -> String {
        self.error.iter().chain(&self.hint).map(|advice| &advice.message).dedup().join(" ")
    }

    pub fn suggestion(&self) -> Option<&str> {
        self.hint.as_ref().or(self.error.as_ref())?.replacement.as_deref()
    }

    pub fn take_suggestion(&mut self, ctx: &Context) {
        if let Some(text) = self.suggestion().map(|text| format!("{} ", text.trim_end())) {
            place_cursor(ctx, &text);
            self.text = text;
        }
    }

    /// Reads recent captures while the field has the keyboard, or its text may need a hint.
    pub fn update(
        &mut self,
        ctx: &Context,
        context: &AppContext,
        stored: u64,
        found_nothing: bool,
    ) {
        let is_doubted = !self.text.trim().is_empty() && (found_nothing || !self.is_readable());
        self.hint = None;
        if !is_doubted && !ctx.memory(|memory| memory.has_focus(Self::id())) {
            return;
        }
        self.vocabulary.get(ctx, (self.visits, context.config_revision, stored > 0), || {
            let read = read_vocabulary(context);
            move || Arc::new(read())
        });
        if let Some((edition, vocabulary)) = self.vocabulary.latest().filter(|_| is_doubted) {
            self.hints.get(ctx, (self.text.clone(), *edition), || {
                let (vocabulary, text) = (vocabulary.clone(), self.text.clone());
                move || vocabulary.hint(&text)
            });
            // An earlier edition's will do, or the button would vanish as a click leaves the field.
            let latest = self.hints.latest().filter(|((text, _), _)| *text == self.text);
            self.hint = latest.and_then(|(_, hint)| hint.clone());
        }
    }

    /// Puts `since:` and `until:` terms for these Unix seconds in place of any that are there.
    pub fn set_span(&mut self, span: std::ops::RangeInclusive<i64>) {
        let is_time = |word: &&str| {
            (word.starts_with("since:") || word.starts_with("until:")) && !word.ends_with(')')
        };
        let others = self.text.split(' ').filter(|word| !is_time(word)).join(" ");
        let local = |second| {
            let time = Timestamp::from_second(second).unwrap_or_default();
            crate::ui::verdict::local(time, "%FT%T")
        };
        let times = format!("since:{} until:{}.999", local(*span.start()), local(*span.end()));
        self.text = narrowed(&others, &times);
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut AppContext, now: &CommandState, width: f32) {
        let wrong = self.advice().map(|(tone, advice)| (tone, advice.span.clone()));
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _| {
            ui.painter().layout_job(underlined(ui, text.as_str(), wrong.clone()))
        };
        let has_text = !self.text.is_empty();
        let edit = TextEdit::singleline(&mut self.text)
            .prefix(RichText::new(icon::SEARCH).color(palette(ui).quiet))
            .suffix(if has_text { "             " } else { "" })
            .hint_text(RichText::new(t!("bar-filter-sample")).italics().color(palette(ui).hint))
            .align(Align2::LEFT_CENTER)
            .desired_width(width)
            .layouter(&mut layouter);
        let popup = CompletionPopup::new(Self::id())
            .accept_keys([egui::Key::Tab, egui::Key::Enter])
            .max_height(370.0);
        let has_focus = ui.memory(|memory| memory.has_focus(Self::id()));
        let vocabulary = self.vocabulary.latest().filter(|_| has_focus);
        let (mut typed, mut offers) = (String::new(), Vec::new());
        let shown = popup.show(ui, edit, |query| {
            let cursor = query.text.chars().take(query.word_range.end.0).map(char::len_utf8).sum();
            offers.extend(
                vocabulary.iter().flat_map(|(_, known)| known.complete(query.text, cursor)),
            );
            typed = query.text.to_owned();
            offers.iter().map(suggestion).collect()
        });
        // The popup replaces up to a space, which is wrong within quotes and brackets.
        if let Some(accepted) = shown.accepted
            && let Some(offer) = offers.iter().find(|offer| offer.text == accepted.insert)
        {
            let start = format!("{}{}", &typed[..offer.span.start], offer.text);
            place_cursor(ui.ctx(), &start);
            self.text = start + &typed[offer.span.end..];
        }
        self.completing = shown.is_open;
        let field = shown.text_edit.response.response.accessible_name(t!("bar-filter"));
        self.visits += u64::from(field.lost_focus());
        if has_text {
            let from_right = egui::Layout::right_to_left(egui::Align::Center);
            let ui =
                &mut ui.new_child(egui::UiBuilder::new().max_rect(field.rect).layout(from_right));
            ui.spacing_mut().item_spacing.x = 0.0;
            if icon_button(ui, icon::CROSS, t!("bar-filter-clear")).clicked() {
                self.text.clear();
            }
            if icon_button(ui, icon::SAVE, Command::SaveView.label(now)).clicked() {
                context.run(Command::SaveView);
            }
        }
    }
}

/// Puts the field's cursor after this much text.
fn place_cursor(ctx: &Context, before: &str) {
    let mut state = TextEdit::load_state(ctx, FilterBar::id()).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(before.chars().count()))));
    state.store(ctx, FilterBar::id());
}

fn suggestion(offer: &Completion) -> Suggestion {
    let plain = Suggestion::new(&offer.text);
    match &offer.about {
        Some(about) => plain.description(crate::body::view::one_line(about.as_bytes(), 44)),
        None => plain,
    }
}

fn underlined(ui: &Ui, text: &str, wrong: Option<(Tone, std::ops::Range<usize>)>) -> LayoutJob {
    // The span belongs to the text of the last frame, which a key may since have changed.
    let wrong = wrong.filter(|(_, span)| text.get(span.clone()).is_some());
    let (tone, wrong) = wrong.unwrap_or((Tone::Plain, 0..0));
    let plain = TextFormat::simple(font::body(), Tone::Plain.color(ui));
    let color = tone.color(ui);
    let marked = TextFormat { color, underline: Stroke::new(1.0, color), ..plain.clone() };
    let mut job = LayoutJob::default();
    job.append(&text[..wrong.start], 0.0, plain.clone());
    job.append(&text[wrong.clone()], 0.0, marked);
    job.append(&text[wrong.end..], 0.0, plain);
    job
}
