//! Doing what the panels and the commands ask for, at the end of a frame.

use anyhow::{Result, bail};
use egui::{Context, Theme, ViewportCommand};
use tokio_util::sync::CancellationToken;

use super::App;
use super::filter_bar::FilterBar;
use super::notices::Then;
use super::views::{NameDialog, SavedView};
use super::welcome::send_sample;
use crate::engine::{Config, Engine, Events, Progress, Selection, SendRequest, ToSave};
use crate::model::filter::{Is, Test, narrowed};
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
use crate::ui::list::{Column, Table, column_picker, sort_picker};
use crate::ui::providers::{CatalogueDialog, ProviderDialog};
use crate::ui::saved::{FolderDialog, ReplaceDraft, RunDialog, SaveAsDialog};
use crate::ui::theme::Tone;
use crate::ui::transfer::{ExportDialog, ImportDialog};
use crate::{t, text};

/// A clipboard is no place for more.
const MOST_COPIED_BYTES: usize = 8 << 20;
/// New columns widen the list no further.
const MOST_LIST_SHARE: f32 = 0.62;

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
            Action::Narrow(term) => self.filter.text = narrowed(&self.filter.text, &term),
            Action::AddColumn(field) => {
                self.arrange(ctx, self.layout.table.with(Column::Field(field)))
            }
            Action::Arrange(table) => self.arrange(ctx, table),
            Action::View(filter) => self.layout.view = filter,
            Action::SaveView(view) => self.save_view(view),
            Action::RemoveView(filter) => self.remove_view(&filter),
            Action::EditEndpoint(name) => {
                let dialog = self.context.config.endpoint(&name).map(EndpointDialog::editing);
                dialog.into_iter().for_each(|dialog| self.context.open(dialog));
            }
            Action::AddTarget => self.context.open(TargetDialog::default()),
            Action::SaveAs(events) => {
                self.context.open(SaveAsDialog::new(&self.saved, || Ok(events)))
            }
            Action::OpenStep(step) if self.editor.has_new_draft() => {
                self.context.open(ReplaceDraft(step))
            }
            Action::OpenStep(step) | Action::ReplaceDraft(step) => {
                self.editor.start_from(Some(step))
            }
            Action::Toast(tone, text) => self.toasts.add(ctx, tone, text),
        }
    }

    fn arrange(&mut self, ctx: &Context, table: Table) {
        let had = self.layout.table.columns.len();
        if let [added] = table.columns.get(had..).unwrap_or_default() {
            // The detail pane gives up what it can spare.
            let more = added.column.usual_width(false) / ctx.content_rect().width();
            self.layout.list_share =
                (self.layout.list_share + more).min(MOST_LIST_SHARE.max(self.layout.list_share));
            self.list.reveal_last_column();
        }
        self.layout.table = table;
    }

    fn save_view(&mut self, view: SavedView) {
        match self.layout.views.iter_mut().find(|own| own.filter == view.filter) {
            Some(own) => *own = view,
            None => {
                self.show_all();
                self.layout.view.clone_from(&view.filter);
                self.layout.views.push(view);
            }
        }
    }

    /// The list stays as it is, so a slip is undone by saving the filter again.
    fn remove_view(&mut self, filter: &str) {
        self.layout.views.retain(|view| view.filter != filter);
        if self.layout.view == filter {
            self.filter.text = self.whole_filter();
            self.layout.view.clear();
        }
    }

    fn run(&mut self, ctx: &Context, now: &CommandState, command: Command) {
        let (saved, whole_filter) = (self.saved_view().cloned(), self.whole_filter());
        // A list of what is owed says which of it is meant.
        let owed = self.is_narrowed_to(Is::Undelivered).then(|| self.list.filter().clone());
        let (config, context) = (self.context.config.clone(), &mut self.context);
        let viewed = viewed_endpoint(self.list.filter(), &config);
        let (current, ids) = (self.list.current(), self.list.selected());
        let shown = self.detail.capture().map(|capture| &capture.summary);
        let first = shown.and_then(|row| row.repeat_of());
        let endpoint = shown.map(|row| row.endpoint.clone());
        let picked = || Selection::Picked(ids.to_vec());
        match command {
            Command::Edit => context.actions.extend(current.map(Action::Edit)),
            Command::Resend => match (&endpoint, ids) {
                (Some(name), _) if context.engine.usual_place(name).is_none() => {
                    context.open(BatchDialog::new(picked(), endpoint));
                }
                (_, &[id]) => {
                    self.tasks.start_then(ctx, context, move |engine| resend(engine, id, endpoint))
                }
                _ => context.open(BatchDialog::resend(picked(), None)),
            },
            Command::ResendWithOptions => context.open(BatchDialog::new(picked(), endpoint)),
            Command::Retry => current.into_iter().for_each(|id| self.editor.retry(id)),
            Command::AuditWith => context.open(AuditDialog::new(current)),
            Command::CopyCurl => self.copier.start(ctx, context, ids.to_vec(), false),
            Command::CopyFreshCurl => self.copier.start(ctx, context, ids.to_vec(), true),
            Command::CopyBody => current.into_iter().for_each(|id| self.copy_body(ctx, id)),
            Command::ExportSelected => context.open(ExportDialog::new(picked())),
            Command::SaveAs if self.editor.is_open() => {
                if let Some(draft) = self.editor.to_save() {
                    context.open(SaveAsDialog::new(&self.saved, || draft().map(ToSave::Draft)));
                }
            }
            Command::SaveAs => {
                // Steps follow in the order of arrival, however the list is sorted.
                let ids = itertools::sorted(ids.iter().copied()).collect();
                context.emit(Action::SaveAs(ToSave::Captures(Selection::Picked(ids))));
            }
            Command::OpenSaved => context.open(self.saved.picker()),
            Command::RunSaved => self.saved.run(ctx, context, None),
            Command::RunSavedWithOptions => context.open(RunDialog::new(&self.saved, None)),
            Command::StopSaved => self.saved.stop(),
            Command::ChooseFolder => context.open(FolderDialog::new(&self.saved)),
            Command::Compare => {
                if let (&[old, new], _) | (&[new], Some(old)) = (ids, first) {
                    context.open(CompareDialog::captures(old, new));
                }
            }
            Command::FirstDelivery => context.actions.extend(first.map(Action::Select)),
            Command::Pin => {
                let (ids, pinned) = (ids.to_vec(), !now.pinned);
                self.tasks.start(ctx, context, move |engine| {
                    Ok(engine.history().set_pinned(&ids, pinned).map(|()| None)?)
                });
            }
            Command::Note => {
                self.editor.close();
                self.detail.open_note();
            }
            Command::Delete => context.open(delete::captures(ids.to_vec())),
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
                context.open(BatchDialog::catch_up(owed.unwrap_or_default(), forwards));
            }
            Command::ResendList => {
                let endpoint = viewed.map(|endpoint| endpoint.name.clone()).or(endpoint);
                let endpoint = endpoint.unwrap_or_else(|| config.default_endpoint().name.clone());
                context
                    .open(BatchDialog::new(Selection::Matched(self.list.listed()), Some(endpoint)));
            }
            Command::Audit => context.open(AuditDialog::new(None)),
            Command::AddColumn => context.open(column_picker(self.layout.table.clone())),
            Command::ArrangeColumns => {
                context.open(self.list.columns_dialog(self.layout.table.clone()))
            }
            Command::SortBy => context.open(sort_picker(self.layout.table.clone())),
            Command::SortByArrival => self.layout.table.sort = None,
            Command::GroupByOrder => self.layout.table.grouped ^= true,
            Command::FoldGroups => self.list.fold_all(!now.folded),
            Command::Filter => FilterBar::focus(ctx),
            Command::TakeHint => self.filter.take_suggestion(ctx),
            Command::GoToView => context.open(self.views.picker(
                &self.history.now.counts,
                &self.layout.views,
                &config,
            )),
            Command::SaveView => context.open(NameDialog::new(whole_filter, &self.layout.views)),
            Command::RenameView => saved
                .into_iter()
                .for_each(|view| context.open(NameDialog::new(view.filter, &self.layout.views))),
            Command::RemoveView => {
                context.actions.extend(saved.map(|view| Action::RemoveView(view.filter)))
            }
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
                let shown = endpoint.and_then(|name| config.endpoint(&name));
                context.open(EndpointDialog::editing(
                    viewed.or(shown).unwrap_or(config.default_endpoint()),
                ));
            }
            Command::AddEndpoint => context.open(EndpointDialog::default()),
            Command::AddTarget => context.emit(Action::AddTarget),
            Command::Providers => context.open(CatalogueDialog::new(current)),
            Command::NewProvider => context.open(ProviderDialog::new(current)),
            Command::Find if self.editor.is_open() => self.editor.open_find(),
            Command::Find if now.selected == 1 => self.detail.open_find(),
            Command::Find => FilterBar::focus(ctx),
            Command::SwitchFocus => {
                self.editor.close();
                self.detail.switch_focus();
            }
            Command::RequestTab => self.show_tab(Tab::Request),
            Command::SignatureTab => self.show_tab(Tab::Signature),
            Command::TimelineTab => self.show_tab(Tab::Timeline),
            Command::DeliveriesTab => self.show_tab(Tab::Deliveries),
            Command::ToggleSidebar => self.layout.has_sidebar ^= true,
            Command::TogglePlot => self.layout.wants_plot ^= true,
            Command::ToggleTheme => {
                ctx.set_theme(Theme::from_dark_mode(ctx.theme() == Theme::Light))
            }
            Command::ZoomIn => self.layout.step_zoom(ctx, 1),
            Command::ZoomOut => self.layout.step_zoom(ctx, -1),
            Command::ZoomReset => ctx.set_zoom_factor(1.0),
            Command::Palette => context.open(Palette::of_commands(*now)),
            Command::Settings => {
                context.open(SettingsDialog::new(ctx, &context.config.preferences))
            }
            Command::About => context.open(About::default()),
            Command::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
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
fn resend(engine: &Engine, id: CaptureId, endpoint: Option<String>) -> Result<Then> {
    let selection = Selection::Picked(vec![id]);
    let plan = engine
        .plan_send(SendRequest::new(Events::Captures(selection.clone()), SendOptions::default()));
    let Some(plan) = plan.ok().filter(|plan| plan.question().is_none()) else {
        // The dialog makes the plan again, and shows its question or its error beside the options.
        return Ok(Box::new(|context| context.open(BatchDialog::resend(selection, endpoint))));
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
