//! The field that the pointer or the keyboard is on. It is looked up off the frame.

use egui::{Context, Pos2};

use crate::body::view::{BodyField, Source};
use crate::ui::job::Derived;

/// A byte, and how many fields the arrow keys have moved on from it.
type Aim = (usize, isize);

#[derive(Default)]
pub struct FieldCursor {
    aim: Option<Aim>,
    lookup: Derived<Aim, Option<BodyField>>,
    /// The aim whose field has been found.
    reached: Option<Aim>,
    /// The keyboard's line. `None` while the pointer leads.
    pub line: Option<usize>,
    /// A menu waits for the field: at the pointer, or with `None` at the field itself.
    pub wanted_menu: Option<Option<Pos2>>,
}

impl FieldCursor {
    /// The last field stays until the next is found, which avoids a flicker.
    pub fn field(&self) -> Option<&BodyField> {
        self.aim.and(self.lookup.latest()?.1.as_ref())
    }

    pub fn is_settled(&self) -> bool {
        self.aim == self.reached
    }

    pub fn aim_at(&mut self, offset: Option<usize>) {
        let holds = |field: &BodyField| {
            !field.is_container && offset.is_some_and(|offset| field.entry.contains(&offset))
        };
        if !(self.is_settled() && self.field().is_some_and(holds)) {
            self.aim = offset.map(|offset| (offset, 0));
        }
    }

    pub fn step(&mut self, fields: isize) {
        let (offset, steps) = match self.field() {
            Some(field) if self.is_settled() => (field.entry.start, 0),
            Some(_) | None => self.aim.unwrap_or_default(),
        };
        self.aim = Some((offset, steps + fields));
    }

    /// Gives the start of a field that [`Self::step`] has just led to.
    pub fn follow(&mut self, ctx: &Context, source: &Source) -> Option<usize> {
        let mut start = None;
        if let Some(aim @ (offset, steps)) = self.aim {
            let field = self.lookup.get(ctx, aim, || {
                let source = source.clone();
                move || source.field_at(offset, steps)
            })?;
            start = field.as_ref().filter(|_| steps != 0).map(|field| field.entry.start);
        }
        if self.is_settled() {
            return None;
        }
        self.reached = self.aim;
        // The path and the highlight of this frame are already drawn.
        ctx.request_repaint();
        start
    }
}
