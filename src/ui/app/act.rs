//! Doing what the panels and the commands ask for, at the end of a frame.

use anyhow::{Result, bail};
use egui::{Context, Theme, ViewportCommand};
use tokio_util::sync::CancellationToken;

use super::App;
use super::filter_bar::FilterBar;
use super::welcome::send_sample;
use crate::engine::{Engine, Setup};
use crate::model::filter::{Is, Test};
use crate::model::{CaptureId, Endpoint, Filter};
use crate::ui::audit::AuditDialog;
use crate::ui::batch::BatchDialog;
use crate::ui::commands::{Command, Palette, Situation};
use crate::ui::compare::CompareDialog;
use crate::ui::detail::Tab;
use crate::ui::dialogs::{
    About, Confirm, EndpointDialog, PruneDialog, SettingsDialog, TargetDialog,
};
use crate::ui::plug::Action;
use crate::ui::providers::{CatalogueDialog, ProviderDialog};
use crate::ui::theme::Tone;
use crate::ui::transfer::{ExportDialog, ImportDialog, Scope};
use crate::{t, text};

/// A clipboard is no place for more.
const MOST_COPIED_BYTES: usize = 8 << 20;

impl App {
    pub(super) fn act(&mut self, ctx: &Context, now: &Situation) {
        while !self.env.actions.is_empty() {
            ctx.request_repaint();
            for action in std::mem::take(&mut self.env.actions) {
                self.take_action(ctx, now, action);
            }
        }
    }

    fn take_action(&mut self, ctx: &Context, now: &Situation, action: Action) {
        match action {
            Action::Open(dialog) => self.dialogs.push(dialog),
            Action::Run(command) => match command.blocked(now) {
                Some(reason) => self.env.toast(Tone::Quiet, reason),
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
            Action::EditEndpoint(name) => {
                let dialog = self.env.setup.endpoint(&name).map(EndpointDialog::editing);
                dialog.into_iter().for_each(|dialog| self.env.open(dialog));
            }
            Action::AddTarget => self.env.open(TargetDialog::default()),
            Action::Toast(tone, text) => self.toasts.add(ctx, tone, text),
        }
    }

    fn run(&mut self, ctx: &Context, now: &Situation, command: Command) {
        let (setup, env) = (self.env.setup.clone(), &mut self.env);
        let viewed = viewed_endpoint(self.list.filter(), &setup);
        match command {
            Command::NewEvent => self.editor.new_event(),
            Command::SendSample => {
                let keyed = setup.endpoints.iter().find(|own| !own.keys.secrets.is_empty());
                let name = viewed.or(keyed).unwrap_or(setup.default_endpoint()).name.clone();
                let receiver = env.receiver.clone().unwrap_or_default();
                self.errands.start(ctx, env, move |engine| {
                    send_sample(engine, &name, &receiver).map(|()| None)
                });
            }
            Command::SendMissed => self.send_on.start(ctx, env, Is::Missed, None),
            Command::ReplayAll => env.open(BatchDialog::new(self.list.listed())),
            Command::Audit => env.open(AuditDialog::new(None)),
            Command::Filter => FilterBar::focus(ctx),
            Command::SelectAll => self.list.select_all(),
            Command::Import => env.open(ImportDialog::default()),
            Command::Export => env.open(ExportDialog::new(Scope::Captures(self.list.listed()))),
            Command::Prune => env.open(PruneDialog::new(self.history.now.size_bytes)),
            Command::Clear => env.open(Confirm::new(
                t!("clear-question"),
                match self.history.now.counts.count(|_, state| state.is_held() || state.is_missed())
                {
                    0 => t!("clear-consequence", count = now.stored),
                    unseen => {
                        t!("clear-consequence", count = now.stored)
                            + "\n\n"
                            + &t!("clear-unseen", count = unseen)
                    }
                },
                t!("clear-action"),
                |engine| Ok(engine.store().clear()?),
            )),
            Command::CopyUrl => {
                let endpoint = viewed.unwrap_or(setup.default_endpoint());
                let url = env.url_of(endpoint).unwrap_or_default();
                env.toast(Tone::Good, t!("toast-copied-url", url = &url));
                ctx.copy_text(url);
            }
            Command::PublicUrl => self.public_url.open(env),
            Command::ToggleListening => self.receiver.set_listening(ctx, env, !now.listening),
            Command::EditEndpoint => {
                let shown =
                    self.detail.capture().and_then(|own| setup.endpoint(&own.summary.endpoint));
                env.open(EndpointDialog::editing(
                    viewed.or(shown).unwrap_or(setup.default_endpoint()),
                ));
            }
            Command::AddEndpoint => env.open(EndpointDialog::default()),
            Command::AddTarget => env.emit(Action::AddTarget),
            Command::Providers => env.open(CatalogueDialog::new(self.list.current())),
            Command::NewProvider => env.open(ProviderDialog::new(self.list.current())),
            Command::Find if self.editor.is_open() => self.editor.open_find(),
            Command::Find if now.selected == 1 => self.detail.open_find(),
            Command::Find => FilterBar::focus(ctx),
            Command::RequestTab => self.show_tab(Tab::Request),
            Command::SignatureTab => self.show_tab(Tab::Signature),
            Command::TimelineTab => self.show_tab(Tab::Timeline),
            Command::ReplyTab => self.show_tab(Tab::Reply),
            Command::SentTab => self.show_tab(Tab::Sent),
            Command::ToggleSidebar => self.layout.has_sidebar ^= true,
            Command::TogglePlot => self.layout.has_plot ^= true,
            Command::ToggleTheme => {
                ctx.set_theme(Theme::from_dark_mode(ctx.theme() == Theme::Light))
            }
            Command::ZoomIn => self.layout.step_zoom(ctx, 1),
            Command::ZoomOut => self.layout.step_zoom(ctx, -1),
            Command::ZoomReset => ctx.set_zoom_factor(1.0),
            Command::Palette => env.open(Palette::new(*now)),
            Command::Settings => env.open(SettingsDialog::new(ctx, &env.setup.preferences)),
            Command::About => env.open(About::default()),
            Command::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
            _ => self.run_on_selection(ctx, now, command),
        }
    }

    fn run_on_selection(&mut self, ctx: &Context, now: &Situation, command: Command) {
        let Some(id) = self.list.current() else { return };
        let (env, ids) = (&mut self.env, self.list.selected().to_vec());
        let first = self.detail.capture().and_then(|capture| capture.summary.duplicate_of);
        match command {
            Command::Edit => self.editor.edit(id),
            // The dialog asks where to, and whether a live event is really meant.
            Command::Resend => match env.setup.last_target.clone() {
                Some(to) if ids.len() == 1 && now.test_event => {
                    self.errands.start(ctx, env, move |engine| resend(engine, id, to));
                }
                _ => env.open(BatchDialog::resend(ids)),
            },
            Command::Replay => env.open(BatchDialog::new(ids)),
            Command::Retry => self.editor.retry(id),
            Command::AuditWith => env.open(AuditDialog::new(Some(id))),
            Command::CopyCurl => self.copier.start(ctx, env, ids, false),
            Command::CopyFreshCurl => self.copier.start(ctx, env, ids, true),
            Command::CopyBody => self.copy_body(ctx, id),
            Command::ExportSelected => env.open(ExportDialog::new(Scope::Captures(ids))),
            Command::Compare => match (&ids[..], first) {
                (&[old, new], _) | (&[new], Some(old)) => {
                    env.open(CompareDialog::captures(old, new))
                }
                _ => {}
            },
            Command::FirstDelivery => env.actions.extend(first.map(Action::Select)),
            Command::Pin => {
                let pinned = !now.pinned;
                self.errands.start(ctx, env, move |engine| {
                    Ok(engine.store().set_pinned(&ids, pinned).map(|()| None)?)
                });
            }
            Command::Note => {
                self.editor.close();
                self.detail.open_note();
            }
            Command::Delete => env.open(Confirm::new(
                t!("delete-question", count = ids.len(), id = id.to_string()),
                t!("delete-consequence"),
                t!("delete-action"),
                move |engine| Ok(engine.store().delete(&ids).map(drop)?),
            )),
            _ => {}
        }
    }

    fn show_tab(&mut self, tab: Tab) {
        self.editor.close();
        self.detail.tab = tab;
    }

    fn copy_body(&mut self, ctx: &Context, id: CaptureId) {
        let window = ctx.clone();
        self.errands.start(ctx, &self.env, move |engine| {
            let body = engine.store().capture(id)?.request.body().clone();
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
fn viewed_endpoint<'a>(filter: &Filter, setup: &'a Setup) -> Option<&'a Endpoint> {
    filter.terms.iter().find_map(|term| match &term.test {
        Test::Endpoint(name) if !term.negated => setup.endpoint(name),
        _ => None,
    })
}

/// Sends the capture again as it is, signed afresh, and says what came of it.
fn resend(engine: &Engine, id: CaptureId, to: String) -> Result<Option<String>> {
    let mut draft = engine.draft_of(&engine.store().capture(id)?);
    draft.options.to.clone_from(&to);
    let attempt = engine.send(&draft, &CancellationToken::new())?;
    let (status, time) = (attempt.outcome?.status_text(), text::duration(attempt.elapsed));
    let sentence = t!("toast-resent", id = id.to_string(), to = to, status = status, time = time);
    if attempt.delivered { Ok(Some(sentence)) } else { bail!(sentence) }
}
