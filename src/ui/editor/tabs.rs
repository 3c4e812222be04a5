//! The editor's tabs: the body and head to edit, what changed, and what will go out.

use std::sync::Arc;

use bytes::Bytes;
use egui::{ScrollArea, Ui};

use super::body::BodyTab;
use super::text::{Shown, Syntax, TextArea};
use crate::body::view::{Mode, one_line};
use crate::engine::{DraftBase, JsonFault, MessageEdits, Review, head_value};
use crate::model::Field;
use crate::t;
use crate::ui::body::BodyView;
use crate::ui::compare::DifferenceView;
use crate::ui::theme::{Tone, icon};
use crate::ui::widgets::{self, Button};

/// The request as it would go out now.
pub struct Exact {
    pub url: String,
    pub bytes: Bytes,
    /// It did not verify, so it keeps its own signature until the user agrees.
    pub awaits_consent: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Body,
    Head,
    Changes,
    Exact,
}

#[derive(Default)]
pub struct Tabs {
    /// To select once the draft is shown.
    pub wants_field: Option<Field>,
    tab: Tab,
    body: BodyTab,
    head: TextArea,
    changes: Option<DifferenceView>,
    exact: Option<(Bytes, BodyView)>,
}

impl Tabs {
    /// Forgets what was typed into fields that the edits no longer match.
    pub fn reset(&mut self) {
        self.body.forget_file();
    }

    /// In the tab that is shown, if that can be searched so; else in the body.
    pub fn open_find(&mut self, replaces: bool) {
        match (self.tab, &mut self.exact) {
            (Tab::Head, _) => self.head.open_find(replaces),
            (Tab::Exact, Some((_, view))) if !replaces => view.open_find(),
            _ => {
                self.tab = Tab::Body;
                self.body.open_find(replaces);
            }
        }
    }

    /// Fills the available space. `review` and `exact` may lag a moment behind `message`.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        base: &Arc<DraftBase>,
        message: &mut MessageEdits,
        review: Option<&Review>,
        exact: Option<&Exact>,
    ) {
        match self.wants_field.take() {
            Some(Field::Body(path)) => {
                self.tab = Tab::Body;
                self.body.select_field(ui, &message.body, base, path);
            }
            Some(field) => {
                self.tab = Tab::Head;
                self.head.select(head_value(&message.head(base), &field).unwrap_or_default());
            }
            None => {}
        }
        let difference = review.map(|review| &review.difference);
        let count = difference.map_or(0, |changes| changes.headers.len() + changes.body_count());
        let tabs = [
            (Tab::Body, t!("editor-tab-body")),
            (Tab::Head, t!("editor-tab-head")),
            (Tab::Changes, t!("editor-tab-changes", count = count)),
            (Tab::Exact, t!("editor-tab-exact")),
        ];
        let json = review.and_then(|review| review.json.as_ref());
        let mut fault_at = None;
        widgets::tabs(ui, &mut self.tab, tabs, |ui| {
            fault_at = json.and_then(|state| json_state(ui, state));
        });
        if let Some(at) = fault_at {
            self.tab = Tab::Body;
            self.body.select_text(&mut message.body, at..at);
        }
        self.follow(review, exact);
        match (self.tab, &mut self.changes, exact.zip(self.exact.as_mut())) {
            (Tab::Body, ..) => {
                let result = review.map(|review| review.edited.request.payload());
                self.body.show(ui, &mut message.body, base, result.as_ref());
            }
            (Tab::Head, ..) => self.head(ui, base, message),
            (Tab::Changes, Some(_), _) if count == 0 => {
                let (heading, hint) = (t!("editor-unchanged"), t!("editor-unchanged-hint"));
                widgets::empty_state(ui, icon::EDIT, heading, hint);
            }
            (Tab::Changes, Some(changes), _) => {
                let area = ScrollArea::vertical().id_salt("changes").auto_shrink(false);
                area.min_scrolled_height(0.0).show(ui, |ui| changes.show_all(ui));
            }
            (Tab::Exact, _, Some((exact, (_, view)))) => {
                widgets::code(ui, Tone::Plain, one_line(exact.url.as_bytes(), 300));
                let hint = if exact.awaits_consent {
                    t!("editor-exact-unsigned")
                } else {
                    t!("editor-exact-hint")
                };
                widgets::hint(ui, hint);
                view.show(ui);
            }
            _ => _ = widgets::quiet(ui, t!("editor-not-ready")),
        }
    }

    fn head(&mut self, ui: &mut Ui, base: &DraftBase, message: &mut MessageEdits) {
        let hint = |ui: &mut Ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
            widgets::hint(ui, t!("editor-head-hint"))
        };
        let add = |ui: &mut Ui| Button::new(t!("editor-add-header")).icon(icon::PLUS).show(ui);
        if widgets::split(ui, hint, add).1.clicked() {
            let text = format!("{}\n", message.head(base).trim_end_matches('\n'));
            self.head.select(text.len()..text.len());
            message.head = Some(text.into());
        }
        let text = message.head(base);
        let shown = Shown::new(t!("editor-head-text"), &text, Syntax::Head);
        if let Some((text, _)) = self.head.show(ui, shown) {
            message.head = Some(text).filter(|text| *text != base.head.text());
        }
    }

    fn follow(&mut self, review: Option<&Review>, exact: Option<&Exact>) {
        let difference = review.map(|review| &review.difference);
        self.changes
            .take_if(|view| !difference.is_some_and(|new| Arc::ptr_eq(new, view.difference())));
        if self.changes.is_none() && self.tab == Tab::Changes {
            self.changes = difference.map(|changes| DifferenceView::new(changes.clone(), 8));
        }
        let bytes = exact.map(|exact| &exact.bytes);
        self.exact.take_if(|(shown, _)| {
            bytes.is_none_or(|new| new.as_ptr_range() != shown.as_ptr_range())
        });
        if let (Tab::Exact, None, Some(bytes)) = (self.tab, &self.exact, bytes) {
            let view = BodyView::new(bytes.clone(), false).named(t!("editor-tab-exact"));
            self.exact = Some((bytes.clone(), view.with_mode(Some(Mode::Raw))));
        }
    }
}

/// Gives the fault's offset in the text when it is clicked.
fn json_state(ui: &mut Ui, state: &Result<(), JsonFault>) -> Option<usize> {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    let Err(fault) = state else {
        widgets::status(ui, Tone::Quiet, icon::CHECK, t!("editor-json"));
        return None;
    };
    let place =
        t!("editor-json-fault", line = fault.line.to_string(), column = fault.column.to_string());
    let text =
        egui::RichText::new(format!("{} {place}", icon::WARNING)).color(Tone::Warning.color(ui));
    let link = ui.add(egui::Button::new(text).frame(false).truncate()).accessible_name(place);
    let link = link.on_hover_text(t!("editor-bad-json-hint", cause = fault.cause.as_str()));
    let at = fault.offset?;
    link.on_hover_cursor(egui::CursorIcon::PointingHand).clicked().then_some(at)
}
