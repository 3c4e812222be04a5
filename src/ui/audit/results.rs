//! An audit's results: a line for each check, which opens to its requests and its fix.

use std::cmp::Reverse;

use bytes::Bytes;
use egui::{Frame, Label, Margin, Role, Sense, Ui, WidgetInfo, vec2};
use itertools::Itertools;

use crate::audit::{Check, Outcome, Report, Transcript, Verdict, junit};
use crate::t;
use crate::ui::body::{BodyView, SaveBar};
use crate::ui::context::AppContext;
use crate::ui::theme::{CONTROL_RADIUS, ROW_HEIGHT, Tone, icon, palette};
use crate::ui::widgets::{self, Button};

const VERDICT_WIDTH: f32 = 128.0;
const MESSAGE_INDENT: i8 = 29;
const EXCHANGE_ROWS: usize = 12;

/// Whether an outcome counts as a failure.
type Fails = fn(&Outcome) -> bool;
type Writer = fn(&Report, Fails) -> Vec<u8>;

/// Each with the name of its file.
const FORMATS: [(&str, &str, Writer); 3] = [
    ("Markdown", "audit.md", |report, _| report.markdown().into()),
    // Writing to memory cannot fail.
    ("JUnit", "audit.xml", |report, fails| {
        junit(std::slice::from_ref(report), fails).unwrap_or_default()
    }),
    ("JSON", "audit.jsonl", |report, _| (report.json().join("\n") + "\n").into()),
];

/// The check whose details are shown.
struct Open {
    position: usize,
    exchange: usize,
    shows_reply: bool,
    view: Option<Message>,
}

pub struct Results {
    report: Report,
    /// Positions in the report. A check that is run again keeps its place.
    order: Vec<usize>,
    open: Option<Open>,
    saving: Option<(SaveBar, Bytes)>,
}

impl Results {
    /// The worst come first, and an only failure is open.
    pub fn new(report: Report) -> Self {
        let is_failure = |&at: &usize| report.outcomes[at].verdict == Verdict::Fail;
        let only = (0..report.outcomes.len()).filter(is_failure).exactly_one().ok();
        let open = only.map(|only| Open::at(&report, only));
        // The steps of a scenario stay in the order that they were sent in.
        let are_checks = report.outcomes.iter().all(|one| one.topic.name.parse::<Check>().is_ok());
        let mut order = Vec::from_iter(0..report.outcomes.len());
        if are_checks {
            order.sort_by_key(|&at| Reverse(report.outcomes[at].verdict.max(Verdict::Skipped)));
        }
        Self { report, order, open, saving: None }
    }

    pub fn report(&self) -> &Report {
        &self.report
    }

    pub fn update(&mut self, newer: Report) {
        self.report.update(newer);
        self.open = self.open.as_ref().map(|open| Open::at(&self.report, open.position));
        self.saving = None;
    }

    /// Gives the check that the user wants to run again. `blocked` is why none can be.
    pub fn show(&mut self, ui: &mut Ui, blocked: Option<String>, fails: Fails) -> Option<Check> {
        let worst = self.report.outcomes.iter().map(|one| one.verdict).max();
        let tone = match worst {
            _ if self.report.outcomes.iter().any(fails) => Tone::Bad,
            Some(Verdict::Warn | Verdict::Undetermined) => Tone::Warning,
            _ if self.report.count(Verdict::Pass) > 0 => Tone::Good,
            _ => Tone::Plain,
        };
        widgets::notice(ui, tone, self.report.tally(), |ui| {
            widgets::quiet(ui, &self.report.title);
            self.report.notes.iter().for_each(|note| _ = widgets::toned(ui, Tone::Warning, note));
        });
        if let Some((bar, bytes)) = &mut self.saving {
            let shown = ui.vertical(|ui| bar.show(ui, bytes));
            self.saving.take_if(|_| !shown.inner);
        }
        let mut again = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        for &position in &self.order {
            let outcome = &self.report.outcomes[position];
            let open = self.open.as_mut().filter(|open| open.position == position);
            let (is_open, clicked) = (open.is_some(), row(ui, outcome, open.is_some()));
            if let Some(open) = open {
                again = open.show(ui, outcome, blocked.clone());
                ui.add_space(6.0);
            } else if outcome.verdict >= Verdict::Warn {
                let margin = Margin { left: MESSAGE_INDENT, bottom: 6, ..Margin::ZERO };
                Frame::new()
                    .inner_margin(margin)
                    .show(ui, |ui| widgets::quiet(ui, &outcome.message));
            }
            if clicked {
                self.open = (!is_open).then(|| Open::at(&self.report, position));
            }
        }
        again
    }

    /// From the right, beside the dialog's own.
    pub fn buttons(&mut self, ui: &mut Ui, context: &mut AppContext, fails: Fails) {
        let report = &self.report;
        let save = Button::new(t!("audit-save")).icon(icon::SAVE).show(ui);
        egui::Popup::menu(&save).show(|ui| {
            for (format, file, write) in FORMATS {
                if widgets::menu_item(ui, format, file).clicked() {
                    self.saving = Some((SaveBar::named(file), write(report, fails).into()));
                }
            }
        });
        if Button::new(t!("audit-copy")).icon(icon::COPY).show(ui).clicked() {
            ui.ctx().copy_text(report.markdown());
            context.toast(Tone::Good, t!("widget-copied"));
        }
    }
}

fn look(verdict: Verdict) -> (Tone, &'static str) {
    match verdict {
        Verdict::Warn => (Tone::Warning, icon::WARNING),
        Verdict::Pass => (Tone::Quiet, icon::CHECK),
        Verdict::Fail => (Tone::Bad, icon::CROSS),
        Verdict::Undetermined => (Tone::Warning, icon::QUESTION),
        Verdict::Skipped => (Tone::Quiet, icon::MINUS),
    }
}

/// True when it is clicked.
fn row(ui: &mut Ui, outcome: &Outcome, is_open: bool) -> bool {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let name = format!("{}: {}", outcome.topic.title, outcome.verdict.word());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_open, &name));
    if response.hovered() {
        ui.painter().rect_filled(rect, CONTROL_RADIUS, palette(ui).hover);
    }
    widgets::focus_ring(ui, &response, rect);
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let mut line =
        ui.new_child(egui::UiBuilder::new().max_rect(rect.shrink2(vec2(8.0, 0.0))).layout(layout));
    line.style_mut().interaction.selectable_labels = false;
    let (tone, mark) = look(outcome.verdict);
    widgets::quiet(&mut line, if is_open { icon::CARET_DOWN } else { icon::CARET_RIGHT });
    let word = widgets::status(&mut line, tone, mark, outcome.verdict.word());
    line.add_space((VERDICT_WIDTH - word.rect.width()).max(0.0));
    line.add(Label::new(&outcome.topic.title).truncate());
    response.clicked()
}

impl Open {
    /// On the request that the message is about.
    fn at(report: &Report, position: usize) -> Self {
        let Outcome { topic, verdict, exchanges, message } = &report.outcomes[position];
        let exchange = exchanges.iter().position(|one| message.contains(&one.probe)).unwrap_or(0);
        // The user wrote a step's request, and wants the app's reason.
        let shows_reply = *verdict == Verdict::Fail && topic.name.parse::<Check>().is_err();
        Self { position, exchange, shows_reply, view: None }
    }

    fn show(&mut self, ui: &mut Ui, outcome: &Outcome, blocked: Option<String>) -> Option<Check> {
        let Outcome { topic, verdict, message, exchanges } = outcome;
        let tone = if *verdict == Verdict::Fail { Tone::Bad } else { Tone::Plain };
        let shown = widgets::card(ui, tone, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            ui.add(Label::new(message).wrap());
            widgets::quiet(ui, t!("audit-why", why = &topic.why));
            if outcome.needs_fix() {
                widgets::quiet(ui, t!("audit-fix", fix = &topic.fix));
            }
            let check = if *verdict == Verdict::Skipped { None } else { topic.name.parse().ok() };
            let again = |ui: &mut Ui| {
                let check = check?;
                let button = Button::new(t!("audit-run-check")).icon(icon::REPEAT);
                button.blocked(blocked).show(ui).clicked().then_some(check)
            };
            // A check that sent nothing would say the same again.
            exchanges.first()?;
            let (_, again) = widgets::split(ui, |ui| self.choose(ui, exchanges), again);
            let (exchange, shows_reply) = (exchanges.get(self.exchange)?, self.shows_reply);
            self.view.get_or_insert_with(|| Message::of(exchange, shows_reply)).show(ui);
            again
        });
        shown.inner
    }

    fn choose(&mut self, ui: &mut Ui, exchanges: &[Transcript]) {
        let sides = [(false, t!("audit-request")), (true, t!("audit-reply"))];
        let mut is_changed = widgets::segments(ui, &mut self.shows_reply, sides);
        if exchanges.len() > 1 {
            let status =
                |one: &Transcript| one.status.map_or("–".into(), |code| code.to_string());
            let named = exchanges.iter().map(|one| format!("{}  {}", status(one), one.probe));
            let name = t!("audit-which-request");
            is_changed |= widgets::dropdown(ui, name, &mut self.exchange, named.enumerate());
        }
        self.view.take_if(|_| is_changed);
    }
}

/// A request or a reply. Only its body has line ends worth marking.
struct Message {
    head: String,
    body: Option<BodyView>,
}

impl Message {
    fn of(exchange: &Transcript, of_reply: bool) -> Self {
        let whole = if of_reply { &exchange.reply } else { &exchange.request };
        let (head, body) = whole.split_once("\r\n\r\n").unwrap_or(("", whole));
        let view = || BodyView::new(body.to_owned(), false).named(exchange.probe.clone());
        let body = (!body.is_empty()).then(|| view().bare(EXCHANGE_ROWS));
        Self { head: head.replace("\r\n", "\n"), body }
    }

    fn show(&mut self, ui: &mut Ui) {
        if !self.head.is_empty() {
            widgets::code(ui, Tone::Quiet, &self.head);
        }
        self.body.iter_mut().for_each(|body| body.show(ui));
    }
}
