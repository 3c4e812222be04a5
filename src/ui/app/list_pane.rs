//! The list, with what stands over and under it: advice on the filter, a view's own parts, the plot.

use egui::{Frame, Label, Margin, Panel, RichText, Ui};

use super::App;
use crate::model::Request;
use crate::model::filter::{Is, Test};
use crate::t;
use crate::ui::commands::{Command, CommandState};
use crate::ui::context::{AppContext, Dialog};
use crate::ui::deliveries::Attempts;
use crate::ui::theme::{Tone, font, icon, palette};
use crate::ui::widgets::{self, Button, Modal};

/// In a lower list, the rows need all the room.
const LEAST_HEIGHT_FOR_PLOT: f32 = 400.0;
const NEW_EVENT_ROWS: usize = 4;

impl App {
    pub(super) fn list_pane(&mut self, ui: &mut Ui, now: &CommandState, has_keys: bool) {
        let revision = self.history.now.revision;
        let foot = Frame::new().inner_margin(Margin { top: 10, ..Margin::symmetric(12, 2) });
        if self.layout.wants_plot && ui.available_height() >= LEAST_HEIGHT_FOR_PLOT {
            let plot = Panel::bottom("plot").resizable(false).frame(foot);
            let plot = plot
                .show(ui, |ui| self.plot.show(ui, &self.context, revision, self.filtered_span()));
            if let Some(span) = plot.inner {
                self.filter.set_span(span);
            }
        }
        if self.shows_new_events() {
            let foot = foot.fill(palette(ui).panel).inner_margin(Margin::symmetric(12, 8));
            Panel::bottom("new-events")
                .resizable(false)
                .frame(foot)
                .show(ui, |ui| self.new_events(ui));
        }
        let spacing = std::mem::take(&mut ui.spacing_mut().item_spacing.y);
        self.filter_advice(ui);
        if self.is_narrowed_to(Is::Undelivered) && self.list.count() > 0 {
            self.offer_catch_up(ui);
        }
        ui.spacing_mut().item_spacing.y = spacing;
        if self.list.count() == 0 && !self.list.is_searching() && self.list.error().is_none() {
            self.no_matches(ui);
        } else if self.list.show(ui, &mut self.context, (&self.layout.table, now), has_keys) {
            self.editor.close();
        }
        self.list.read_rows(ui.ctx(), &self.context, revision);
    }

    pub(super) fn is_narrowed_to(&self, wanted: Is) -> bool {
        let mut terms = self.list.filter().terms.iter().filter(|term| !term.negated);
        terms.any(|term| matches!(term.test, Test::Is(is) if is == wanted))
    }

    /// New events are no captures, so the Sent view lists them apart.
    pub(super) fn shows_new_events(&self) -> bool {
        self.is_narrowed_to(Is::Sent) && self.views.new_events() > 0
    }

    fn new_events(&mut self, ui: &mut Ui) {
        let count = t!("view-new-events", count = self.views.new_events());
        let open = |ui: &mut Ui| Button::new(t!("view-new-events-open")).flat().show(ui).clicked();
        ui.spacing_mut().item_spacing.y = 4.0;
        if widgets::split(ui, |ui| widgets::caption(ui, count), open).1 {
            self.context.open(SentEvents::default());
        }
        if self.sent_events.follow(ui, &self.context) {
            self.sent_events.0.show_brief(ui, None, NEW_EVENT_ROWS, |_| {});
        }
    }

    fn filter_advice(&mut self, ui: &mut Ui) {
        let Some((tone, advice)) = self.filter.advice() else { return };
        strip(ui, |ui| {
            ui.horizontal_top(|ui| {
                widgets::toned(ui, tone, tone.icon());
                ui.add(
                    Label::new(RichText::new(self.filter.advice_text()).color(tone.color(ui)))
                        .wrap(),
                );
            });
            if let Some(meant) = &advice.replacement {
                let name = t!("bar-take-hint", term = meant.trim());
                let keys = RichText::new(Command::TakeHint.keys(ui.ctx())).font(font::small());
                let offer = egui::Button::new(&name).right_text(keys.color(Tone::Quiet.color(ui)));
                if ui.add(offer.wrap()).accessible_name(name).clicked() {
                    self.context.run(Command::TakeHint);
                }
            }
        });
    }

    fn offer_catch_up(&mut self, ui: &mut Ui) {
        let count = t!("view-owed-captures", count = self.list.count());
        let offer =
            |ui: &mut Ui| Button::new(t!("view-send-owed")).primary().icon(icon::SEND).show(ui);
        let ((), button) = strip(ui, |ui| widgets::split(ui, |ui| _ = ui.label(count), offer));
        if button.clicked() {
            self.context.run(Command::CatchUp);
        }
    }

    /// The Unix seconds that the filter's `since:` and `until:` leave.
    fn filtered_span(&self) -> std::ops::RangeInclusive<i64> {
        let terms = self.list.filter().terms.iter().filter(|term| !term.negated);
        terms.fold(i64::MIN..=i64::MAX, |span, term| match term.test {
            Test::Since(time) => time.as_second().max(*span.start())..=*span.end(),
            Test::Until(time) => *span.start()..=time.as_second().min(*span.end()),
            _ => span,
        })
    }

    fn no_matches(&mut self, ui: &mut Ui) {
        match self.list.filter().terms.len() {
            0 => return,
            1 if self.is_narrowed_to(Is::Undelivered) => {
                widgets::empty_state(
                    ui,
                    icon::PLUG,
                    t!("view-nothing-owed"),
                    t!("view-nothing-owed-hint"),
                );
            }
            _ => widgets::empty_state(ui, icon::FILTER, t!("list-no-match"), self.whole_filter()),
        }
        ui.vertical_centered(|ui| {
            if Button::new(t!("list-show-all")).show(ui).clicked() {
                self.show_all();
            }
        });
    }
}

/// A full-width band over the list.
fn strip<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().fill(palette(ui).panel).inner_margin(Margin::symmetric(12, 8));
    let shown = frame.show(ui, |ui| {
        ui.take_available_width();
        ui.spacing_mut().item_spacing.y = 8.0;
        contents(ui)
    });
    let rect = shown.response.rect;
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, (1.0, palette(ui).line));
    shown.inner
}

/// The sends that started from no capture. As a dialog, it shows all about them.
#[derive(Default)]
pub struct SentEvents(Attempts);

impl SentEvents {
    /// True once there are any to show.
    fn follow(&mut self, ui: &mut Ui, context: &AppContext) -> bool {
        self.0.follow(ui, context, None, &Request::default()) == Some(true)
    }

    pub fn show_all(&mut self, ui: &mut Ui, context: &mut AppContext) {
        if self.follow(ui, context) {
            self.0.show_full(ui, context, None, |_| {});
        }
    }
}

impl Dialog for SentEvents {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> bool {
        let body = |ui: &mut Ui, events: &mut Self| {
            let size = egui::vec2(ui.available_width(), Modal::body_height(ui).min(520.0) - 8.0);
            ui.allocate_ui(size, |ui| events.show_all(ui, context));
        };
        Modal::new(t!("view-new-events-title")).width(680.0).show(ui, self, body, |ui, _| {
            if Button::new(t!("widget-close")).show(ui).clicked() {
                ui.close();
            }
        })
    }
}
