//! The Request tab: the query, the headers and the body.

use egui::{ScrollArea, Ui};

use super::evidence::Evidence;
use super::headers::{self, MOST_ROWS, ROW_HEIGHT, Table};
use crate::body::view::as_text;
use crate::model::Capture;
use crate::t;
use crate::ui::body::{self, BodyView};
use crate::ui::context::Action;
use crate::ui::theme::{Tone, font, icon};
use crate::ui::widgets;

/// The body keeps this much, and the tables get the rest, up to so many rows.
const BODY_HEIGHT: f32 = 290.0;
const BRIEF_ROWS: usize = 12;
/// The part of the tab that the tables may take once they are shown in full.
const FULL_SHARE: f32 = 0.55;

pub struct RequestTab {
    head: BodyView,
    shows_raw_head: bool,
    query: Table,
    headers: Table,
    body: BodyView,
    /// The plain text of an encrypted body, which takes its place until the user says otherwise.
    decrypted: Option<BodyView>,
    shows_decrypted: bool,
    opened: Option<BodyView>,
    shows_opened: bool,
    /// Whether the tables have every row and whole values. It stays from one capture to the next.
    pub shows_all: bool,
}

impl RequestTab {
    pub fn new(capture: &Capture, evidence: &Evidence) -> Self {
        let request = &capture.request;
        let mut tab = Self {
            head: BodyView::new(request.head().clone(), false).named(t!("detail-head")).bare(10),
            shows_raw_head: request.method().is_empty(),
            query: Table::default(),
            headers: Table::default(),
            body: BodyView::new(request.payload(), request.payload_is_form())
                .with_head(request.head().clone()),
            decrypted: None,
            shows_decrypted: true,
            opened: evidence.opened.clone().map(|fields| BodyView::new(fields, false)),
            shows_opened: false,
            shows_all: false,
        };
        tab.refresh(evidence);
        tab
    }

    /// The same capture has new verdicts.
    pub fn refresh(&mut self, evidence: &Evidence) {
        self.body.set_marks(evidence.body_marks.clone());
        let plain = evidence.decrypted.clone().and_then(Result::ok);
        self.decrypted =
            plain.map(|plain| self.decrypted.take().unwrap_or_else(|| BodyView::new(plain, false)));
    }

    pub fn shown_body(&mut self) -> &mut BodyView {
        let decrypted = self.decrypted.as_mut().filter(|_| self.shows_decrypted);
        let opened = self.opened.as_mut().filter(|_| self.shows_opened);
        decrypted.or(opened).unwrap_or(&mut self.body)
    }

    /// The buttons beside the tabs, from the right.
    pub fn tools(&mut self, ui: &mut Ui, capture: &Capture) {
        let head = capture.request.head();
        body::copy_exact(ui, t!("detail-copy-head"), head, as_text(head).is_some());
        let other =
            if self.shows_raw_head { t!("detail-head-table") } else { t!("detail-head-raw") };
        self.shows_raw_head ^= widgets::icon_button(ui, icon::CODE, other).clicked();
    }

    pub fn show(&mut self, ui: &mut Ui, capture: &Capture, evidence: &Evidence) -> Option<Action> {
        let mut action = None;
        if self.shows_raw_head {
            self.head.show(ui);
        } else {
            action = self.tables(ui, capture, evidence);
        }
        match &evidence.decrypted {
            Some(Ok(_)) => _ = ui.checkbox(&mut self.shows_decrypted, t!("detail-decrypted")),
            Some(Err(why)) => _ = widgets::toned(ui, Tone::Warning, why),
            None if self.opened.is_some() => {
                ui.checkbox(&mut self.shows_opened, t!("detail-open-documents"));
            }
            None => {}
        }
        match (&mut self.decrypted, &mut self.opened) {
            (Some(decrypted), _) if self.shows_decrypted => decrypted.show_of(ui, None),
            (_, Some(opened)) if self.shows_opened => opened.show_of(ui, Some(capture.summary.id)),
            _ => self.body.show_of(ui, Some(capture.summary.id)),
        }
        .or(action)
    }

    fn tables(&mut self, ui: &mut Ui, capture: &Capture, evidence: &Evidence) -> Option<Action> {
        let Evidence { query, headers, .. } = evidence;
        let (height, id) = (ui.available_height(), Some(capture.summary.id));
        let room = (((height - BODY_HEIGHT) / ROW_HEIGHT) as usize).clamp(1, BRIEF_ROWS);
        // One row more takes no more room than the link that would stand for it.
        let is_crowded = query.len() + headers.len() > room + 1;
        let is_brief = is_crowded && !self.shows_all;
        let room = if is_brief { room } else { usize::MAX };
        let in_query = headers::fitting(query, room / 3);
        let in_headers = headers::fitting(headers, room.saturating_sub(in_query.len()));
        (self.query.wraps, self.headers.wraps) = (is_crowded && !is_brief, is_crowded && !is_brief);

        let column = ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            let area =
                ScrollArea::vertical().max_height(height * FULL_SHARE).min_scrolled_height(0.0);
            let tables = area.auto_shrink([false, true]).show(ui, |ui| {
                let mut action = None;
                if !in_query.is_empty() {
                    widgets::caption(ui, t!("detail-query"));
                    action = self.query.show(ui, t!("detail-query-table"), (query, &in_query), id);
                    widgets::caption(ui, t!("compare-head"));
                }
                self.headers
                    .show(ui, t!("detail-header-table"), (headers, &in_headers), id)
                    .or(action)
            });
            let is_whole = in_query.len() + in_headers.len() == query.len() + headers.len();
            if is_crowded && !(is_brief && is_whole) {
                self.more_link(ui, capture, evidence);
            }
            tables.inner
        });
        column.inner
    }

    fn more_link(&mut self, ui: &mut Ui, capture: &Capture, evidence: &Evidence) {
        let count = capture.request.headers().len();
        let text = match evidence.query.len() {
            _ if self.shows_all && count <= MOST_ROWS => t!("detail-fewer-rows"),
            0 => t!("detail-all-headers", count = count),
            in_query => t!("detail-all-rows", count = count + in_query),
        };
        ui.style_mut().override_font_id = Some(font::small());
        ui.spacing_mut().interact_size.y = 0.0;
        let link = ui.horizontal(|ui| {
            ui.add_space(8.0);
            widgets::link(ui, text)
        });
        if link.inner.clicked() {
            self.shows_raw_head = count > MOST_ROWS;
            self.shows_all ^= !self.shows_raw_head;
        }
    }
}
