//! Arrivals over time by verdict. Dragging over it picks a span of time.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use egui::{Align2, CursorIcon, Rangef, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use jiff::Timestamp;

use crate::engine::{ArrivalCounts, Arrivals, Revision};
use crate::ui::context::AppContext;
use crate::ui::job::{Job, Throttle};
use crate::ui::theme::{Tone, font, palette};
use crate::ui::{verdict, widgets};
use crate::{t, text};

const BARS: i64 = 60;
const HEIGHT: f32 = 58.0;
const AXIS_HEIGHT: f32 = 18.0;
/// The seconds that one bar may stand for. Past these, it is whole days.
const STEPS: [i64; 13] = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1_800, 3_600, 10_800, 21_600];

/// In Unix seconds.
pub type Span = RangeInclusive<i64>;

#[derive(Default)]
struct Bars {
    start: i64,
    step: i64,
    counts: Vec<Arrivals>,
}

impl Bars {
    fn of(seconds: &BTreeMap<i64, Arrivals>, span: Span) -> Self {
        if span.is_empty() {
            return Bars::default();
        }
        let inside = seconds.range(span);
        let (Some((&first, _)), Some((&last, _))) =
            (inside.clone().next(), inside.clone().next_back())
        else {
            return Bars::default();
        };
        let least = (last - first) / (BARS - 1) + 1;
        let days = (least / 86_400 + 1) * 86_400;
        let step = STEPS.into_iter().find(|&step| step >= least).unwrap_or(days);
        let start = (last.div_euclid(step) + 1 - BARS) * step;
        let mut counts = vec![Arrivals::default(); BARS as usize];
        for (second, more) in inside {
            add(&mut counts[((second - start) / step) as usize], *more);
        }
        Bars { start, step, counts }
    }
}

fn add(sum: &mut Arrivals, more: Arrivals) {
    sum.good += more.good;
    sum.bad += more.bad;
    sum.unchecked += more.unchecked;
}

#[derive(Default)]
pub struct Plot {
    /// It travels to the job and back, so that a frame never walks it.
    seconds: ArrivalCounts,
    bars: Bars,
    asked: Option<(Revision, Span)>,
    job: Job<(ArrivalCounts, Bars)>,
    throttle: Throttle,
    /// The second at which a drag began.
    dragged_from: Option<i64>,
}

impl Plot {
    /// Shows the arrivals within `span`, and gives the span that the user has just picked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        context: &AppContext,
        now: Revision,
        span: Span,
    ) -> Option<Span> {
        self.update(ui.ctx(), context, now, span);
        let size = vec2(ui.available_width(), HEIGHT);
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Figure, true, t!("plot-name")));
        let area = rect.with_max_y(rect.bottom() - AXIS_HEIGHT);
        ui.painter().hline(area.x_range(), area.bottom() + 0.5, (1.0, palette(ui).line));
        if self.bars.counts.is_empty() {
            return None;
        }
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let pointed = pointer.map(|at| self.bars.second_at(area, at.x));
        if response.is_pointer_button_down_on() {
            self.dragged_from = self.dragged_from.or(pointed);
        }
        let picked = pointed.map(|to| {
            let from = self.dragged_from.unwrap_or(to);
            from.min(to)..=from.max(to) + self.bars.step - 1
        });
        if !response.is_pointer_button_down_on() {
            self.dragged_from = None;
        }
        if let Some(picked) = &picked {
            let [left, right] =
                [picked.start(), picked.end()].map(|&at| self.bars.column(area, at));
            let shade = Rect::from_x_y_ranges(left.min..=right.max, area.y_range());
            ui.painter().rect_filled(shade, 2, Tone::Link.wash(ui));
        }
        self.bars.paint(ui, area);
        let done = response.drag_stopped() || response.clicked();
        self.bars.explain(response, pointed);
        if done { picked } else { None }
    }

    fn update(&mut self, ctx: &egui::Context, context: &AppContext, now: Revision, span: Span) {
        if let Some((seconds, bars)) = self.job.take() {
            self.seconds = seconds;
            self.bars = bars;
            self.throttle.end(ctx);
        }
        let wanted = Some((now, span.clone()));
        let busy = self.job.is_running() || self.dragged_from.is_some();
        if busy || self.asked == wanted || !self.throttle.allows(ctx) {
            return;
        }
        self.asked = wanted;
        self.throttle.begin(ctx);
        let (engine, mut seconds) = (context.engine.clone(), std::mem::take(&mut self.seconds));
        self.job.refresh(ctx, move |_| {
            if let Err(cause) = seconds.update(engine.history(), now) {
                // The list below shows it.
                tracing::debug!(%cause, "the arrivals were not read");
                return (seconds, Bars::default());
            }
            let bars = Bars::of(seconds.seconds(), span);
            (seconds, bars)
        });
    }
}

impl Bars {
    /// The first second of the bar at `x`.
    fn second_at(&self, area: Rect, x: f32) -> i64 {
        let bar = ((x - area.left()) / area.width() * BARS as f32) as i64;
        self.start + bar.clamp(0, BARS - 1) * self.step
    }

    fn column(&self, area: Rect, second: i64) -> Rangef {
        let width = area.width() / BARS as f32;
        let left = area.left() + ((second - self.start) / self.step) as f32 * width;
        Rangef::new(left, left + width)
    }

    fn paint(&self, ui: &Ui, area: Rect) {
        let total = |bar: &Arrivals| bar.good + bar.bad + bar.unchecked;
        let tallest = self.counts.iter().map(total).max().unwrap_or(0).max(3) as f32;
        for (bar, place) in self.counts.iter().zip(0..) {
            let across = self.column(area, self.start + place * self.step).shrink(1.0);
            let mut bottom = area.bottom();
            for (count, tone, strength) in [
                (bar.bad, Tone::Bad, 1.0),
                (bar.unchecked, Tone::Quiet, 0.3),
                (bar.good, Tone::Quiet, 0.7),
            ] {
                if count > 0 {
                    // One bad request among thousands must still show.
                    let top = bottom - (count as f32 / tallest * (area.height() - 4.0)).max(2.0);
                    let fill = tone.color(ui).gamma_multiply(strength);
                    ui.painter().rect_filled(Rect::from_x_y_ranges(across, top..=bottom), 1, fill);
                    bottom = top;
                }
            }
        }
        let label = |x, align, text| {
            let at = pos2(x, area.bottom() + 4.0);
            ui.painter().text(at, align, text, font::small(), palette(ui).quiet)
        };
        let first = label(area.left(), Align2::LEFT_TOP, clock(self.start));
        let last = label(area.right(), Align2::RIGHT_TOP, clock(self.start + BARS * self.step));
        let step = ui.painter().layout_no_wrap(self.step_text(), font::small(), palette(ui).quiet);
        if step.size().x + 24.0 <= last.left() - first.right() {
            label(first.right().midpoint(last.left()), Align2::CENTER_TOP, self.step_text());
        }
    }

    fn step_text(&self) -> String {
        let step = text::duration(std::time::Duration::from_secs(self.step.unsigned_abs()));
        t!("plot-step", step = step)
    }

    fn explain(&self, response: Response, pointed: Option<i64>) {
        let Some(second) = pointed else { return };
        let bar = self.counts[((second - self.start) / self.step) as usize];
        response.on_hover_and_drag_cursor(CursorIcon::Crosshair).on_hover_ui_at_pointer(|ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            widgets::strong(ui, clock(second));
            widgets::quiet(ui, self.step_text());
            ui.label(t!("plot-good", count = bar.good));
            widgets::toned(ui, Tone::Bad, t!("plot-bad", count = bar.bad));
            widgets::quiet(ui, t!("plot-unchecked", count = bar.unchecked));
            ui.label(t!("plot-hint"));
        });
    }
}

fn clock(second: i64) -> String {
    Timestamp::from_second(second).map(verdict::clock).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_arrival_lands_in_a_bar_whatever_the_span() {
        let one = Arrivals { good: 1, ..Arrivals::default() };
        for first in [-7, 0, 1_798_641_161] {
            for length in [1, 58, 59, 60, 117, 118, 119, 3_539, 3_540, 86_400 * 400] {
                let counts = [(first, one), (first + length, one)].into();
                let bars = Bars::of(&counts, i64::MIN..=i64::MAX);
                assert_eq!(bars.counts.iter().map(|bar| bar.good).sum::<u32>(), 2);
                assert!(bars.start <= first && first + length < bars.start + BARS * bars.step);
            }
        }
    }
}
