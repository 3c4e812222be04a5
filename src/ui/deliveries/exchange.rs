//! One request and its reply, in full.

use egui::Ui;
use itertools::Itertools;

use crate::body::view::{Mode, one_line};
use crate::model::{Attempt, Reply, Request};
use crate::t;
use crate::ui::body::BodyView;
use crate::ui::detail::headers::{HeaderRow, Table};
use crate::ui::theme::Tone;
use crate::ui::widgets;

const MOST_HEADERS: usize = 200;
const BODY_ROWS: usize = 24;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Part {
    #[default]
    Reply,
    Request,
}

impl Part {
    pub fn options() -> [(Self, String); 2] {
        [(Self::Reply, t!("attempt-reply")), (Self::Request, t!("attempt-request"))]
    }
}

struct Message {
    rows: Vec<HeaderRow>,
    table: Table,
    body: BodyView,
}

impl Message {
    fn new(rows: impl Iterator<Item = HeaderRow>, body: BodyView) -> Self {
        let mut table = Table::default();
        table.wraps = true;
        Self { rows: rows.take(MOST_HEADERS).collect(), table, body: body.fitted(BODY_ROWS) }
    }

    fn show_headers(&mut self, ui: &mut Ui) {
        let all = (0..self.rows.len()).collect_vec();
        self.table.show(ui, t!("detail-header-table"), (&self.rows, &all), None);
    }
}

/// Keep one while it is shown: its bodies hold their place and selection.
pub struct Exchange {
    line: String,
    request: Message,
    reply: Option<Message>,
}

impl Exchange {
    pub fn new(request: &Request, url: &str, reply: Option<&Reply>) -> Self {
        let rows = request.headers().map(|header| HeaderRow::new(header.name, header.value));
        let body = BodyView::new(request.body().clone(), request.is_form());
        Self {
            line: one_line(format!("{} {url}", request.method()).as_bytes(), 2_000),
            request: Message::new(rows, body.with_mode(Some(Mode::Raw))),
            reply: reply.map(|reply| {
                let rows = reply.headers.iter().map(|(name, value)| HeaderRow::new(name, value));
                let body = BodyView::new(reply.body.clone(), false);
                Message::new(rows, body.named(t!("attempt-reply-body")))
            }),
        }
    }

    pub fn of_attempt(attempt: &Attempt) -> Self {
        Self::new(&attempt.request, &attempt.url, attempt.outcome.as_ref().ok())
    }

    pub fn show(&mut self, ui: &mut Ui, part: Part) {
        ui.push_id(part as u8, |ui| match (part, &mut self.reply) {
            // The body comes first, as it holds the app's reason.
            (Part::Reply, Some(reply)) => {
                reply.body.show(ui);
                reply.show_headers(ui);
            }
            (Part::Reply, None) => _ = widgets::quiet(ui, t!("attempt-nothing-came")),
            (Part::Request, _) => {
                widgets::code(ui, Tone::Plain, &self.line);
                self.request.show_headers(ui);
                self.request.body.show(ui);
            }
        });
    }
}
