//! Doing what the panels and the commands ask for, at the end of a frame.

use anyhow::{Result, bail};
use egui::{Context, Theme, ViewportCommand};
use tokio_util::sync::CancellationToken;

use super::App;
use super::filter_bar::FilterBar;
use super::notices::Then;
use super::welcome::send_sample;
use crate::engine::{Config, Engine, Events, Progress, Selection, SendRequest};
use crate::model::filter::Test;
use crate::model::{CaptureId, Endpoint, Filter, SendOptions};
use crate::ui::audit::AuditDialog;
use crate::ui::batch::BatchDialog;
use crate::ui::commands::{Command, CommandState, Palette};
use crate::ui::compare::CompareDialog;
use crate::ui::context::Action;
use crate::ui::detail::Tab;
use crate::ui::dialogs::{
    About, EndpointDialog, PruneDialog, SettingsDialog, TargetDialog, delete,
};
use crate::ui::providers::{CatalogueDialog, ProviderDialog};
use crate::ui::theme::Tone;
use crate::ui::transfer::{ExportDialog, ImportDialog};
use crate::{t, text};

/// A clipboard is no place for more.
const MOST_COPIED_BYTES: usize = 8 << 20;

impl App {
    pub(super) fn act(&mut self, ctx: &Context, now: &CommandState) {
        while !self.context.actions.is_empty() {
            ctx.request_repaint();
            for action in std::mem::take(&mut self.context.actions) {
                self.take_action(ctx, now, action);
            }
        }
    }

    fn take_action(&mut self, ctx: &Context, now: &CommandState, action: Action) {
        match action {
            Action::Open(dialog) => self.dialogs.push(dialog),
            Action::Run(command) => match command.blocked(now) {
                Some(reason) => self.context.toast(Tone::Quiet, reason),
                None => self.run(ctx, now, command),
            },
            Action::Select(id) => {
                if !self.list.is_listed(id) {
                    self.show_all();
                }
                self.list.select(id);
                self.editor.close();
            }
            Action::Filter(text) => {
                self.show_all();
                self.filter.text = text;
            }
            Action::Edit(id) => self.editor.edit(id),
            Action::EditField(id, field) => self.editor.edit_field(id, field),
            Action::Narrow(term) => {
                self.filter.text = format!("{} {term}", self.filter.text).trim().to_owned()
            }
            Action::AddColumn(_) => {}
            Action::EditEndpoint(name) => {
                let dialog = self.context.config.endpoint(&name).map(EndpointDialog::editing);
                dialog.into_iter().for_each(|dialog| self.context.open(dialog));
            }
            Action::AddTarget => self.context.open(TargetDialog::default()),
            Action::Toast(tone, text) => self.toasts.add(ctx, tone, text),
        }
    }

    fn run(&mut self, ctx: &Context, now: &CommandState, command: Command) {
        let (config, context) = (self.context.config.clone(), &mut self.context);
        let viewed = viewed_endpoint(self.list.filter(), &config);
        match command {
            Command::NewEvent => self.editor.new_event(),
            Command::SendSample => {
                let keyed =
                    config.endpoints.iter().find(|endpoint| !endpoint.keys.secrets.is_empty());
                let name = viewed.or(keyed).unwrap_or(config.default_endpoint()).name.clone();
                let receiver = context.receiver.clone().unwrap_or_default();
                self.tasks.start(ctx, context, move |engine| {
                    send_sample(engine, &name, &receiver).map(|()| None)
                });
            }
            Command::CatchUp => {
                let forwards = config.endpoints.iter().any(|endpoint| endpoint.forward.is_some());
                context.open(BatchDialog::catch_up(Filter::default(), forwards));
            }
            Command::ResendList => {
                let shown = self.detail.capture().map(|capture| capture.summary.endpoint.clone());
                let endpoint = viewed.map(|endpoint| endpoint.name.clone()).or(shown);
                let endpoint = endpoint.unwrap_or_else(|| config.default_endpoint().name.clone());
                context
                    .open(BatchDialog::new(Selection::Matched(self.list.listed()), Some(endpoint)));
            }
            Command::Audit => context.open(AuditDialog::new(None)),
            Command::Filter => FilterBar::focus(ctx),
            Command::SelectAll => self.list.select_all(),
            Command::Import => context.open(ImportDialog::default()),
            Command::Export => {
                context.open(ExportDialog::new(Selection::Matched(self.list.listed())))
            }
            Command::Prune => context.open(PruneDialog::new(self.history.now.size_bytes)),
            Command::Clear => context.open(delete::everything(&self.history.now.counts)),
            Command::CopyUrl => {
                let endpoint = viewed.unwrap_or(config.default_endpoint());
                let url = context.url_of(endpoint).unwrap_or_default();
                context.toast(Tone::Good, t!("toast-copied-url", url = &url));
                ctx.copy_text(url);
            }
            Command::PublicUrl => self.public_url.open(context),
            Command::ToggleListening => self.receiver.set_listening(ctx, context, !now.listening),
            Command::EditEndpoint => {
                let shown = self
                    .detail
                    .capture()
                    .and_then(|capture| config.endpoint(&capture.summary.endpoint));
                context.open(EndpointDialog::editing(
                    viewed.or(shown).unwrap_or(config.default_endpoint()),
                ));
            }
            Command::AddEndpoint => context.open(EndpointDialog::default()),
            Command::AddTarget => context.emit(Action::AddTarget),
            Command::Providers => context.open(CatalogueDialog::new(self.list.current())),
            Command::NewProvider => context.open(ProviderDialog::new(self.list.current())),
            Command::Find if self.editor.is_open() => self.editor.open_find(),
            Command::Find if now.selected == 1 => self.detail.open_find(),
            Command::Find => FilterBar::focus(ctx),
            Command::RequestTab => self.show_tab(Tab::Request),
            Command::SignatureTab => self.show_tab(Tab::Signature),
            Command::TimelineTab => self.show_tab(Tab::Timeline),
            Command::DeliveriesTab => self.show_tab(Tab::Deliveries),
            Command::ToggleSidebar => self.layout.has_sidebar ^= true,
            Command::TogglePlot => self.layout.has_plot ^= true,
            Command::ToggleTheme => {
                ctx.set_theme(Theme::from_dark_mode(ctx.theme() == Theme::Light))
            }
            Command::ZoomIn => self.layout.step_zoom(ctx, 1),
            Command::ZoomOut => self.layout.step_zoom(ctx, -1),
            Command::ZoomReset => ctx.set_zoom_factor(1.0),
            Command::Palette => context.open(Palette::new(*now)),
            Command::Settings => {
                context.open(SettingsDialog::new(ctx, &context.config.preferences))
            }
            Command::About => context.open(About::default()),
            Command::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
            _ => self.run_on_selection(ctx, now, command),
        }
    }

    fn run_on_selection(&mut self, ctx: &Context, now: &CommandState, command: Command) {
        let Some(id) = self.list.current() else { return };
        let (context, ids) = (&mut self.context, self.list.selected().to_vec());
        let first = self.detail.capture().and_then(|capture| capture.summary.repeat_of());
        let endpoint = self.detail.capture().map(|capture| capture.summary.endpoint.clone());
        match command {
            Command::Edit => self.editor.edit(id),
            Command::Resend => match &endpoint {
                Some(name) if context.engine.usual_place(name).is_none() => {
                    context.open(BatchDialog::new(Selection::Picked(ids), endpoint));
                }
                _ if ids.len() == 1 => {
                    self.tasks.start_then(ctx, context, move |engine| resend(engine, id))
                }
                _ => context.open(BatchDialog::resend(Selection::Picked(ids))),
            },
            Command::ResendWithOptions => {
                context.open(BatchDialog::new(Selection::Picked(ids), endpoint))
            }
            Command::Retry => self.editor.retry(id),
            Command::AuditWith => context.open(AuditDialog::new(Some(id))),
            Command::CopyCurl => self.copier.start(ctx, context, ids, false),
            Command::CopyFreshCurl => self.copier.start(ctx, context, ids, true),
            Command::CopyBody => self.copy_body(ctx, id),
            Command::ExportSelected => context.open(ExportDialog::new(Selection::Picked(ids))),
            Command::Compare => match (&ids[..], first) {
                (&[old, new], _) | (&[new], Some(old)) => {
                    context.open(CompareDialog::captures(old, new))
                }
                _ => {}
            },
            Command::FirstDelivery => context.actions.extend(first.map(Action::Select)),
            Command::Pin => {
                let pinned = !now.pinned;
                self.tasks.start(ctx, context, move |engine| {
                    Ok(engine.history().set_pinned(&ids, pinned).map(|()| None)?)
                });
            }
            Command::Note => {
                self.editor.close();
                self.detail.open_note();
            }
            Command::Delete => context.open(delete::captures(ids)),
            _ => {}
        }
    }

    fn show_tab(&mut self, tab: Tab) {
        self.editor.close();
        self.detail.tab = tab;
    }

    fn copy_body(&mut self, ctx: &Context, id: CaptureId) {
        let window = ctx.clone();
        self.tasks.start(ctx, &self.context, move |engine| {
            let body = engine.history().capture(id)?.request.body().clone();
            match str::from_utf8(&body) {
                Ok(text) if text.len() <= MOST_COPIED_BYTES => window.copy_text(text.to_owned()),
                _ => {
                    bail!(t!("toast-body-not-copied", limit = text::size(MOST_COPIED_BYTES as u64)))
                }
            }
            Ok(Some(t!("toast-copied-body")))
        });
    }
}

/// The endpoint that the list is narrowed to.
fn viewed_endpoint<'a>(filter: &Filter, config: &'a Config) -> Option<&'a Endpoint> {
    filter.terms.iter().find_map(|term| match &term.test {
        Test::Endpoint(name) if !term.negated => config.endpoint(name),
        _ => None,
    })
}

/// Sends the capture to its usual place and says what came of it. A plan with a question opens a dialog.
fn resend(engine: &Engine, id: CaptureId) -> Result<Then> {
    let selection = Selection::Picked(vec![id]);
    let plan = engine
        .plan_send(SendRequest::new(Events::Captures(selection.clone()), SendOptions::default()));
    let Some(plan) = plan.ok().filter(|plan| plan.question().is_none()) else {
        // The dialog makes the plan again, and shows its question or its error beside the options.
        return Ok(Box::new(|context| context.open(BatchDialog::resend(selection))));
    };
    let mut last = None;
    engine.send(&plan, &CancellationToken::new(), |progress| {
        if let Progress::Sent(sent) = progress {
            last = Some(sent.attempt);
        }
    })?;
    let Some(attempt) = last else { bail!(t!("batch-empty")) };
    let (status, time) = (attempt.outcome?.status_text(), text::duration(attempt.elapsed));
    let sentence =
        t!("toast-resent", id = id.to_string(), to = plan.places(), status = status, time = time);
    let tone = if attempt.delivered { Tone::Good } else { Tone::Bad };
    Ok(Box::new(move |context| context.toast(tone, sentence)))
}
