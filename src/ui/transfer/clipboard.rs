//! Exporting to the clipboard.

use anyhow::{Result, ensure};
use egui::Context;
use itertools::Itertools;

use super::ExportDialog;
use crate::engine::{Engine, ExportOptions, Exporting, Plan, Selection};
use crate::formats::ExportFormat;
use crate::model::{CaptureId, KeyChoice};
use crate::ui::context::AppContext;
use crate::ui::job::{Control, Job};
use crate::ui::theme::Tone;
use crate::{t, text};

const MAX_COPIED_BYTES: usize = 64 << 20;

/// A finished export, and the sentence that says so.
pub(super) struct Done {
    pub to_copy: Option<String>,
    pub message: String,
}

impl Done {
    pub fn announce(self, ctx: &Context, context: &mut AppContext) {
        self.to_copy.into_iter().for_each(|text| ctx.copy_text(text));
        context.toast(Tone::Good, self.message);
    }
}

/// "Copy as cURL". A new copy cancels the last, so a slow one cannot overwrite the clipboard.
#[derive(Default)]
pub struct Copier(Job<Result<Copied>>);

enum Copied {
    Done(Done),
    /// The export dialog puts the plan's question.
    Asks(Selection, ExportOptions, Box<Plan<Exporting>>),
}

impl Copier {
    pub fn start(&mut self, ctx: &Context, context: &AppContext, ids: Vec<CaptureId>, sign: bool) {
        let sign = sign.then_some(KeyChoice::Automatic);
        let options =
            ExportOptions { format: ExportFormat::NATIVE_CURL, sign, ..Default::default() };
        let (engine, selection) = (context.engine.clone(), Selection::Picked(ids));
        self.0.start(ctx, move |control| {
            let plan = engine.plan_export(&selection, options.clone())?;
            if plan.question().is_some() {
                return Ok(Copied::Asks(selection, options, plan.into()));
            }
            copy(&engine, &plan, control).map(Copied::Done)
        });
    }

    /// Call it every frame.
    pub(crate) fn poll(&mut self, ctx: &Context, context: &mut AppContext) {
        match self.0.take() {
            Some(Ok(Copied::Done(done))) => done.announce(ctx, context),
            Some(Ok(Copied::Asks(selection, options, plan))) => {
                context.open(ExportDialog::asking(selection, options, plan));
            }
            Some(Err(cause)) => context.toast(Tone::Bad, cause.to_string()),
            None => {}
        }
    }
}

pub(super) fn copy(engine: &Engine, plan: &Plan<Exporting>, control: &Control) -> Result<Done> {
    // Zeroed memory costs nothing until it is written.
    let mut out = std::io::Cursor::new(vec![0; MAX_COPIED_BYTES].into_boxed_slice());
    let progress = |done| control.report(done, plan.count());
    let exported = engine.export(plan, &mut out, &control.cancel, progress);
    let length = out.position() as usize;
    ensure!(length < MAX_COPIED_BYTES, t!("export-too-long", limit = text::size(length as u64)));
    let exported = exported?;
    ensure!(exported.written > 0, exported.caveats().join(" "));
    let text = str::from_utf8(&out.get_ref()[..length]);
    let text = text.map_err(|_| anyhow::anyhow!(t!("export-not-text")))?;
    let copied = t!("export-copied", count = exported.written, format = plan.format().name());
    let message = [copied].iter().chain(plan.notes()).chain(&exported.caveats()).join("\n");
    Ok(Done { to_copy: Some(text.to_owned()), message })
}
