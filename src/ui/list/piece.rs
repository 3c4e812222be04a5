//! The words and badges of a cell, and how they give way when the cell is narrow.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align, FontId, Galley, Rect, Ui, pos2, vec2};
use itertools::Itertools;

use crate::ui::theme::{Tone, font};
use crate::ui::verdict::Look;

const SPACE: f32 = 5.0;
const BADGE_PADDING: f32 = 6.0;
const BADGE_HEIGHT: f32 = 19.0;

pub struct Piece {
    text: String,
    font: FontId,
    tone: Tone,
    is_badge: bool,
    /// What stands for it in a narrow cell; empty if it is then left out.
    brief: Option<String>,
}

impl Piece {
    pub fn new(text: impl Into<String>, font: FontId, tone: Tone) -> Self {
        Self { text: text.into(), font, tone, is_badge: false, brief: None }
    }

    /// A problem is a badge in its colour, and all else is grey. In a narrow cell the icon stays.
    pub fn of(look: &Look) -> Self {
        let brief = (!look.icon.is_empty()).then(|| look.icon.to_owned());
        let (font, tone) =
            if look.loud { (font::caption(), look.tone) } else { (font::body(), Tone::Quiet) };
        Self { text: look.text(), font, tone, is_badge: look.loud, brief }
    }

    /// It is left out before another piece is cut.
    pub fn optional(self) -> Self {
        Self { brief: Some(String::new()), ..self }
    }

    pub fn is_optional(&self) -> bool {
        self.brief.as_deref() == Some("")
    }

    fn galley(&self, ui: &Ui, text: &str, room: f32) -> Arc<Galley> {
        let mut job =
            LayoutJob::simple_singleline(text.to_owned(), self.font.clone(), self.tone.color(ui));
        job.wrap = TextWrapping::truncate_at_width((room - self.padding()).max(0.0));
        ui.painter().layout_job(job)
    }

    fn padding(&self) -> f32 {
        if self.is_badge { 2.0 * BADGE_PADDING } else { 0.0 }
    }
}

/// A cell's pieces, laid out.
pub struct Fitted<'a> {
    laid: Vec<(&'a Piece, Arc<Galley>)>,
    /// Something was shortened or left out.
    pub is_cut: bool,
}

impl<'a> Fitted<'a> {
    /// Pieces turn brief from the last one on. If that is not enough, the widest is cut.
    pub fn new(ui: &Ui, pieces: &'a [Piece], room: f32) -> Self {
        let whole =
            pieces.iter().map(|piece| (piece, piece.galley(ui, &piece.text, f32::INFINITY)));
        let mut fitted = Self { laid: whole.collect(), is_cut: false };
        for (place, piece) in pieces.iter().enumerate().rev() {
            if fitted.width() <= room {
                return fitted;
            }
            fitted.is_cut = true;
            match piece.brief.as_deref() {
                Some("") => drop(fitted.laid.remove(place)),
                Some(brief) => fitted.laid[place].1 = piece.galley(ui, brief, f32::INFINITY),
                None => {}
            }
        }
        let excess = fitted.width() - room;
        let widest = fitted.laid.iter_mut().max_by(|a, b| a.1.size().x.total_cmp(&b.1.size().x));
        if let Some((piece, galley)) = widest.filter(|_| excess > 0.0) {
            *galley = piece.galley(ui, galley.text(), galley.size().x + piece.padding() - excess);
        }
        fitted
    }

    pub fn width(&self) -> f32 {
        let widths = self.laid.iter().map(|(piece, galley)| galley.size().x + piece.padding());
        (widths.map(|width| width + SPACE).sum::<f32>() - SPACE).max(0.0)
    }

    pub fn paint(&self, ui: &Ui, cell: Rect, align: Align) {
        let mut x = align.align_size_within_range(self.width(), cell.x_range()).min;
        for (piece, galley) in &self.laid {
            let size = vec2(galley.size().x + piece.padding(), BADGE_HEIGHT);
            let rect = Rect::from_min_size(pos2(x, cell.center().y - size.y / 2.0), size);
            if piece.is_badge {
                ui.painter().rect_filled(rect, 4, piece.tone.wash(ui));
            }
            let corner = rect.center() - galley.size() / 2.0;
            ui.painter().galley(corner, galley.clone(), piece.tone.color(ui));
            x = rect.right() + SPACE;
        }
    }
}

/// All of a cell in words, for a tooltip.
pub fn words(pieces: &[Piece]) -> String {
    pieces.iter().map(|piece| &piece.text).join(" ")
}
