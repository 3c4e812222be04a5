//! The three verdicts, each with its reason.

use egui::text::{LayoutJob, TextFormat};
use egui::{Rect, RichText, StrokeKind, TextWrapMode, Ui, UiBuilder, vec2};

use super::{Tab, is_low};
use crate::engine::{Explanation, Remark, Statement};
use crate::model::{CaptureId, SignatureVerdict, Summary};
use crate::t;
use crate::ui::commands::Command;
use crate::ui::context::{Action, AppContext};
use crate::ui::theme::{CARD_RADIUS, GAP, Tone, font, icon, palette};
use crate::ui::{verdict, widgets};

const PADDING: egui::Vec2 = vec2(10.0, 8.0);
const HEADING_HEIGHT: f32 = 20.0;
const LINE_HEIGHT: f32 = 16.0;
/// Before a heading, with its gap.
const ICON_WIDTH: f32 = 20.0;

struct Card {
    tone: Tone,
    icon: &'static str,
    heading: String,
    reason: String,
    /// What stands for the heading, and for the reason, where that does not fit.
    brief_heading: Option<String>,
    brief_reason: Option<String>,
    /// What the verdict does not show.
    caveat: Option<String>,
    link: Option<(String, Goal)>,
}

#[derive(Clone, Copy)]
enum Goal {
    Tab(Tab),
    FirstDelivery,
    Capture(CaptureId),
}

/// `cause` is what the diagnosis has found. It gives the tab that a link leads to.
pub fn show(
    ui: &mut Ui,
    context: &mut AppContext,
    row: &Summary,
    explanation: &Explanation,
    cause: Option<String>,
) -> Option<Tab> {
    let cards = match (&explanation.verdicts, &explanation.refusal) {
        (Some(verdicts), _) => vec![
            signature(row, &verdicts.signature, &explanation.remarks, cause),
            timestamp(row, &verdicts.timestamp),
            duplicate(row, &verdicts.duplicate, explanation.reissue),
        ],
        (None, refusal) => {
            Vec::from_iter(refusal.iter().map(|refusal| Card::new(Tone::Bad, icon::ERROR, refusal)))
        }
    };
    // The height depends on no capture, so that the tabs stay under the pointer.
    let lines = if is_low(ui) { 2 } else { 3 };
    let height = 2.0 * PADDING.y + HEADING_HEIGHT + lines as f32 * LINE_HEIGHT;
    let (_, area) = ui.allocate_space(vec2(ui.available_width(), height));
    let step = (area.width() + GAP) / cards.len() as f32;
    let mut goal = None;
    for (place, card) in cards.iter().enumerate() {
        let corner = area.min + vec2((place as f32 * step).round(), 0.0);
        let rect = Rect::from_min_size(corner, vec2((step - GAP).floor(), height));
        let outline =
            if matches!(card.tone, Tone::Bad | Tone::Warning) { card.tone } else { Tone::Plain };
        ui.painter().rect(
            rect,
            CARD_RADIUS,
            palette(ui).panel,
            (1.0, outline.outline(ui)),
            StrokeKind::Inside,
        );
        let inside = &mut ui.new_child(UiBuilder::new().max_rect(rect.shrink2(PADDING)));
        goal = goal.or(card.show(inside, lines));
    }
    match goal? {
        Goal::Tab(tab) => return Some(tab),
        Goal::FirstDelivery => context.run(Command::FirstDelivery),
        Goal::Capture(id) => context.emit(Action::Select(id)),
    }
    None
}

impl Card {
    fn new(tone: Tone, icon: &'static str, statement: &Statement) -> Self {
        let Statement { heading, reason } = statement.clone();
        let tone = if tone == Tone::Good { Tone::Plain } else { tone };
        Self {
            tone,
            icon,
            heading,
            reason,
            brief_heading: None,
            brief_reason: None,
            caveat: None,
            link: None,
        }
    }

    fn linking(self, text: String, goal: Goal) -> Self {
        Self { link: Some((text, goal)), ..self }
    }

    /// What does not fit in `lines` is cut, and shown whole under the pointer.
    fn show(&self, ui: &mut Ui, lines: usize) -> Option<Goal> {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
        let whole =
            ui.painter().layout_no_wrap(self.heading.clone(), font::strong(), palette(ui).text);
        let is_cut = whole.size().x + ICON_WIDTH > ui.available_width();
        let heading = self.brief_heading.as_ref().filter(|_| is_cut).unwrap_or(&self.heading);
        widgets::status(ui, self.tone, self.icon, heading);
        let mut job = LayoutJob::default();
        let caveat = self.caveat.iter().map(|caveat| (format!("{caveat} "), Tone::Warning));
        for (text, tone) in caveat.chain([(self.reason.clone(), Tone::Quiet)]) {
            let format = TextFormat::simple(font::note(), tone.color(ui));
            job.append(&text, 0.0, TextFormat { line_height: Some(LINE_HEIGHT), ..format });
        }
        job.wrap.max_width = ui.available_width();
        job.wrap.max_rows = lines - usize::from(self.link.is_some());
        job.wrap.break_anywhere = job.wrap.max_rows == 1;
        let reason = ui.painter().layout_job(job);
        match self.brief_reason.as_ref().filter(|_| reason.elided) {
            Some(brief) => {
                let brief = RichText::new(brief).font(font::note()).color(Tone::Quiet.color(ui));
                ui.label(brief.line_height(Some(LINE_HEIGHT))).on_hover_text(&self.reason)
            }
            None => ui.label(reason),
        };
        ui.style_mut().override_font_id = Some(font::note());
        let (text, goal) = self.link.as_ref()?;
        widgets::link(ui, text).clicked().then_some(*goal)
    }
}

fn signature(
    row: &Summary,
    statement: &Statement,
    remarks: &[Remark],
    cause: Option<String>,
) -> Card {
    let look = verdict::signature_word(row.state.signature);
    let mut card = Card::new(look.tone, look.icon, statement);
    let caveat = remarks.iter().find(|remark| matches!(remark, Remark::PartlySigned(_)));
    card.caveat = caveat.map(Remark::to_string);
    if row.state.signature != SignatureVerdict::Invalid {
        return card;
    }
    card.reason = cause.unwrap_or(card.reason);
    card.linking(t!("card-see-why"), Goal::Tab(Tab::Signature))
}

fn timestamp(row: &Summary, statement: &Statement) -> Card {
    let (tone, icon) =
        verdict::timestamp(row).map_or((Tone::Quiet, icon::MINUS), |look| (look.tone, look.icon));
    let card = Card::new(tone, icon, statement);
    if row.state.timestamp.is_bad() {
        return card.linking(t!("card-see-why"), Goal::Tab(Tab::Signature));
    }
    card
}

fn duplicate(row: &Summary, statement: &Statement, reissue: Option<CaptureId>) -> Card {
    if let Some(later) = reissue {
        return Card::new(Tone::Warning, icon::WARNING, statement)
            .linking(t!("card-go-to-first", first = later.to_string()), Goal::Capture(later));
    }
    if let Some(look) = verdict::repeat(row) {
        let first = row.repeat_of().unwrap_or_default().to_string();
        let card = Card::new(look.tone, look.icon, statement)
            .linking(t!("card-go-to-first", first = first), Goal::FirstDelivery);
        let brief_reason = row.state.duplicate.is_none().then(|| t!("card-reissued-brief"));
        // The link has the number, which a cut heading would make another.
        return Card { brief_heading: Some(look.word), brief_reason, ..card };
    }
    let icon = if row.names_an_event() { icon::CHECK } else { icon::MINUS };
    let card =
        Card::new(if row.names_an_event() { Tone::Plain } else { Tone::Quiet }, icon, statement);
    if row.repeats > 0 {
        return card.linking(t!("card-see-deliveries"), Goal::Tab(Tab::Deliveries));
    }
    card
}
