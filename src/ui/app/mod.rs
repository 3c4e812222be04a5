//! The window's state, and the order in which a frame is drawn.

mod act;
mod catch_up;
mod filter_bar;
mod fonts;
mod header;
mod history;
mod layout;
mod list_pane;
mod notices;
mod panes;
mod receiver;
mod saved_list;
mod sidebar;
mod status_bar;
mod toasts;
mod typeahead;
mod views;
mod welcome;

use std::sync::Arc;

use egui::{CentralPanel, Context, Frame, Margin, Panel, Popup, Rect, Ui};

use self::catch_up::CatchUp;
use self::filter_bar::FilterBar;
use self::fonts::Fonts;
use self::history::HistoryWatch;
use self::layout::Layout;
use self::list_pane::SentEvents;
use self::notices::BackgroundTasks;
use self::receiver::Receiver;
use self::toasts::Toasts;
use self::typeahead::Typeahead;
pub use self::views::SavedView;
use self::views::ViewCounts;
use self::welcome::Welcome;
use crate::engine::{Engine, ListenOptions};
use crate::model::Marks;
use crate::model::filter::narrowed;
use crate::ui::commands::{Command, CommandState};
use crate::ui::context::{AppContext, Dialog};
use crate::ui::detail::Detail;
use crate::ui::editor::Editor;
use crate::ui::list::{List, Plot};
use crate::ui::persist::{NoteWriter, Persisted};
use crate::ui::saved::SavedEvents;
use crate::ui::theme::{self, Tone, palette};
use crate::ui::transfer::{self, Copier, ImportDialog};
use crate::ui::tunnel::PublicUrl;

pub struct App {
    context: AppContext,
    layout: Layout,
    memory: Persisted<Layout>,
    notes: NoteWriter,
    /// The configuration's warnings that have been shown.
    warned: Vec<String>,
    history: HistoryWatch,
    receiver: Receiver,
    fonts: Fonts,
    font_notice_read: bool,
    filter: FilterBar,
    /// The sidebar's view and the filter's text, as the list last took them.
    applied_filter: String,
    views: ViewCounts,
    list: List,
    sent_events: SentEvents,
    plot: Plot,
    detail: Detail,
    editor: Editor,
    saved: SavedEvents,
    copier: Copier,
    public_url: PublicUrl,
    welcome: Welcome,
    catch_up: CatchUp,
    tasks: BackgroundTasks,
    /// The last one is on top.
    dialogs: Vec<Box<dyn Dialog>>,
    toasts: Toasts,
    /// The panes beside the detail pane.
    toast_area: Rect,
}

impl App {
    /// Starts to listen. [`Self::attach`] then gives it a window.
    pub fn new(engine: Arc<Engine>, listen: ListenOptions) -> Self {
        let receiver = Receiver::start(&engine, listen);
        let (memory, layout) = Persisted::open(engine.data_dir().join("window.json"));
        let mut context = AppContext::new(engine);
        let mut layout: Layout =
            layout.map_err(|cause| context.toast(Tone::Bad, cause)).unwrap_or_default();
        layout.table = layout.table.mended();
        Self {
            filter: FilterBar::holding(layout.filter.clone()),
            notes: NoteWriter::open(context.engine.data_dir()),
            warned: Vec::new(),
            editor: Editor::new(context.engine.data_dir()),
            saved: SavedEvents::open(&mut context),
            context,
            layout,
            memory,
            receiver,
            history: HistoryWatch::default(),
            fonts: Fonts::default(),
            font_notice_read: false,
            applied_filter: String::new(),
            views: ViewCounts::default(),
            list: List::default(),
            sent_events: SentEvents::default(),
            plot: Plot::default(),
            detail: Detail::default(),
            copier: Copier::default(),
            public_url: PublicUrl::default(),
            welcome: Welcome::default(),
            catch_up: CatchUp::default(),
            tasks: BackgroundTasks::default(),
            dialogs: Vec::new(),
            toasts: Toasts::default(),
            toast_area: Rect::ZERO,
        }
    }

    pub fn attach(self, ctx: &Context) -> Self {
        theme::install(ctx);
        ctx.add_plugin(Typeahead::default());
        // Zooming is among our own commands.
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
        // As long as desktops allow by default; egui's own is shorter.
        ctx.options_mut(|options| options.input_options.max_double_click_delay = 0.5);
        self.layout.apply(ctx);
        self.notes.attach(ctx);
        self.fonts.watch(ctx);
        self.history.watch(ctx, &self.context.engine);
        self
    }

    pub(crate) fn announce(&mut self, sentence: String) {
        self.context.toast(Tone::Good, sentence);
    }

    /// Where requests come in, while the receiver listens.
    pub fn url(&self) -> Option<String> {
        self.receiver.listener().map(|listener| listener.url())
    }

    /// Takes in what has happened since the last frame.
    fn update(&mut self, ctx: &Context) {
        self.history.update(ctx, &mut self.context);
        self.context.refresh();
        self.show_new_warnings();
        self.fonts.set_language(ctx, self.context.config.preferences.language);
        self.receiver.update(ctx, &mut self.context);
        if self.history.now.counts.total() > 0 {
            self.welcome.leave(ctx, &self.context, &mut self.tasks);
        }
        self.tasks.poll(&mut self.context);
        self.copier.poll(ctx, &mut self.context);
        self.editor.update(ctx, &mut self.context);
        self.saved.update(ctx, &mut self.context);
        if self.history.is_read() {
            let (context, now) = (&self.context, &self.history.now);
            self.list.update(ctx, context, &self.layout.table, now.revision);
            let is_searching = self.list.is_searching();
            self.views.update(ctx, &context.engine, &self.layout.views, now.revision, is_searching);
            self.filter.update(
                ctx,
                context,
                now.counts.total(),
                !is_searching && self.list.count() == 0,
            );
        }
        if let Some(gone) = self.detail.update(ctx, &self.context, self.list.current()) {
            self.list.leave(gone);
        }
    }

    fn show_new_warnings(&mut self) {
        let config = self.context.config.clone();
        for warning in config.warnings.iter().filter(|warning| !self.warned.contains(warning)) {
            self.context.toast(Tone::Bad, warning);
        }
        self.warned.clone_from(&config.warnings);
    }

    fn apply_filter(&mut self, ctx: &Context) {
        let wanted = format!("{}\n{}", self.layout.view, self.filter.text);
        if wanted != self.applied_filter {
            self.list.set_filter(ctx, self.filter.parse(&self.layout.view));
            self.applied_filter = wanted;
            ctx.request_repaint();
        }
    }

    /// The view and the filter as one text.
    fn whole_filter(&self) -> String {
        match [self.layout.view.as_str(), self.filter.text.trim()] {
            [only, ""] | ["", only] => only.to_owned(),
            [view, text] => narrowed(view, &narrowed(text, "")).trim().to_owned(),
        }
    }

    /// The saved view that the list is in. With no sidebar, its filter stands in the field.
    fn saved_view(&self) -> Option<&SavedView> {
        let shown = [self.layout.view.as_str(), self.filter.text.trim()];
        self.layout.views.iter().find(|view| shown.contains(&view.filter.as_str()))
    }

    fn show_all(&mut self) {
        self.layout.view.clear();
        self.filter.text.clear();
    }

    fn command_state(&self) -> CommandState {
        let shown = self.detail.capture().map(|capture| &capture.summary);
        let shown = shown.filter(|row| Some(row.id) == self.list.current());
        CommandState {
            stored: self.history.now.counts.total(),
            listed: self.list.count(),
            searching: self.list.is_searching(),
            selected: self.list.selected().len(),
            repeat: shown.is_some_and(|row| row.repeat_of().is_some()),
            pinned: shown.is_some_and(|row| row.state.marks.contains(Marks::PINNED)),
            listening: self.context.receiver.is_some(),
            owed: self.history.now.counts.count(|_, state| state.is_owed()) > 0,
            editing: self.editor.is_open(),
            has_saved: self.saved.count() > 0,
            runs_saved: self.saved.is_running(),
            sorted: self.layout.table.sort.is_some(),
            grouped: self.layout.table.grouped,
            folded: self.list.all_folded(),
            narrowed: self.filter.is_readable() && !self.list.filter().terms.is_empty(),
            in_saved_view: self.saved_view().is_some(),
            hinted: self.filter.suggestion().is_some(),
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let ctx = &ui.ctx().clone();
        self.apply_filter(ctx);
        self.update(ctx);
        let now = &self.command_state();
        let has_dialog = !self.dialogs.is_empty() || self.editor.is_asking();
        let is_free = !has_dialog && !Popup::is_any_open(ctx);
        let has_keys = is_free && ctx.memory(|memory| memory.focused().is_none());
        if let Some(command) = Command::pressed(ctx, has_dialog, has_keys) {
            self.context.run(command);
        }
        if is_free
            && !ctx.text_edit_focused()
            && let Some(text) = pasted(ctx)
        {
            self.context.open(ImportDialog::pasted(text));
        }

        let bar = |margin| Frame::new().fill(palette(ui).panel).inner_margin(margin);
        let (header, foot) = (bar(Margin::symmetric(12, 9)), bar(Margin::symmetric(12, 3)));
        Panel::top("header").frame(header).show(ui, |ui| self.header(ui, now));
        Panel::bottom("status").frame(foot).show(ui, |ui| self.status_bar(ui));
        let ground = Frame::new().fill(palette(ui).background);
        let notices = Panel::bottom("notices").frame(ground).show_separator_line(false);
        notices.default_size(0.0).min_size(0.0).show(ui, |ui| self.arrival_notices(ui));
        CentralPanel::no_frame().frame(ground).show(ui, |ui| {
            let spacing = std::mem::take(&mut ui.spacing_mut().item_spacing.y);
            self.config_notices(ui);
            ui.spacing_mut().item_spacing.y = spacing;
            self.panes(ui, now, has_keys);
        });
        self.dialogs.retain_mut(|dialog| dialog.show(ui, &mut self.context));
        transfer::take_drops(ui, &mut self.context);
        self.toasts.show(ctx, self.toast_area);

        self.notes.update(ctx, &mut self.context);
        self.act(ctx, now);
        self.apply_filter(ctx);
        self.layout.follow(ctx);
        let state = || self.layout.to_save(&self.filter.text, &self.context.config);
        if let Some(failure) = self.memory.keep(ctx, state) {
            self.toasts.add(ctx, Tone::Bad, failure);
        }
    }
}

impl App {
    /// Saves what is not yet saved, as the window closes.
    pub fn close(&mut self) {
        let state = self.layout.to_save(&self.filter.text, &self.context.config);
        let flushed = [
            self.memory.flush(&state),
            self.editor.flush(&self.context.config),
            self.saved.flush(&self.context.config),
            self.notes.flush(self.context.engine.history()),
        ];
        for failure in flushed.into_iter().filter_map(Result::err) {
            anstream::eprintln!("{failure}");
        }
        self.receiver.finish();
    }
}

fn pasted(ctx: &Context) -> Option<String> {
    ctx.input(|input| {
        input.events.iter().find_map(|event| match event {
            egui::Event::Paste(text) => Some(text.clone()),
            _ => None,
        })
    })
}
