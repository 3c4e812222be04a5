//! A real engine on an empty folder, and the window or one of its panels on top of it.

use std::path::Path;
use std::sync::Arc;

use egui::Ui;
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, HarnessBuilder, Node};
use hookloupe::engine::{Engine, ListenOptions, OpenOptions};
use hookloupe::model::{CaptureId, Endpoint, Forward, Keys, Marks, Request, Secret, Target};
use hookloupe::store::{NewCapture, Store};
use hookloupe::ui::App;
use hookloupe::ui::context::{Action, AppContext, Dialog};
use jiff::Timestamp;

use crate::harness::{Drive, builder, label};
use crate::support::{Message, SECRET, exchange};

pub type Window = Harness<'static, App>;

/// On loopback, at a port that the system picks.
pub const ANY_PORT: ListenOptions = ListenOptions { bind: None, port: Some(0), tls: None };

pub struct Bench {
    pub engine: Arc<Engine>,
    folder: tempfile::TempDir,
}

pub fn options(folder: &Path) -> OpenOptions {
    OpenOptions { data_dir: Some(folder.to_owned()), ..OpenOptions::default() }
}

pub fn keys(secret: &str) -> Keys {
    Secret::new(secret).into()
}

impl Default for Bench {
    fn default() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let engine = Engine::open(&options(folder.path())).unwrap();
        // Whatever the system's language is.
        let language = Some(hookloupe::text::Language::English);
        engine
            .save_preferences(hookloupe::config::Preferences { language, ..Default::default() })
            .unwrap();
        Self { engine, folder }
    }
}

impl Bench {
    /// The default endpoint verifies SnapEX with [`SECRET`].
    pub fn for_snapex() -> Self {
        let bench = Self::default();
        bench
            .change_default(|own| (own.provider, own.keys) = (Some("snapex".into()), keys(SECRET)));
        bench
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn change_default(&self, change: impl FnOnce(&mut Endpoint)) {
        let mut endpoint = self.engine.config().default_endpoint().clone();
        change(&mut endpoint);
        self.engine.save_endpoint(Some("default"), endpoint).unwrap();
    }

    pub fn forward_to(&self, to: &str) {
        self.change_default(|endpoint| {
            endpoint.forward = Some(Forward { to: to.into(), ..Forward::default() })
        });
    }

    pub fn add_target(&self, name: &str, url: &str, secret: Option<&str>) {
        let keys = secret.map(keys).unwrap_or_default();
        let target = Target { name: name.into(), url: url.into(), keys, ..Target::default() };
        self.engine.save_target(None, target).unwrap();
    }

    /// Has a receiver capture these over a socket, and stops it.
    pub fn capture(&self, requests: impl IntoIterator<Item = Message>) {
        let listener = self.engine.listen(&ANY_PORT).unwrap();
        for request in requests {
            exchange(listener.address().port(), &request.to_bytes());
        }
    }

    /// Judges and stores a request as if it had arrived at this time, with no reply.
    pub fn store_at(&self, request: &Message, time: Timestamp) -> CaptureId {
        let request = Request::from_bytes(request.head.clone(), request.body.clone());
        let config = self.engine.config();
        let reading = config
            .input_at(config.route(request.target()), &request, None, Some(time))
            .read(&request);
        let capture = NewCapture::new(request, time, reading, Marks::empty());
        self.store().add(capture).wait().unwrap().summary.id
    }

    /// The history's file, as another process would open it.
    pub fn store(&self) -> Store {
        Store::open(&self.engine.data_dir().join("history.sqlite")).unwrap()
    }

    /// The whole app, listening.
    pub fn window(&self) -> Window {
        self.window_from(builder(), ANY_PORT)
    }

    pub fn window_from(&self, builder: HarnessBuilder<App>, listen: ListenOptions) -> Window {
        let app = App::new(self.engine.clone(), listen);
        let mut window = builder.build_eframe(|creation| app.attach(&creation.egui_ctx));
        window.settle();
        window
    }

    /// One panel alone. The dialogs that it opens are drawn, and its toasts become labels.
    pub fn panel<S>(
        &self,
        state: S,
        mut show: impl FnMut(&mut Ui, &mut AppContext, &mut S) + 'static,
    ) -> Harness<'static, S> {
        self.engine.watch(|| {});
        let mut context = AppContext::new(self.engine.clone());
        let (mut dialogs, mut toasts) = (Vec::<Box<dyn Dialog>>::new(), Vec::new());
        let frame = move |ui: &mut Ui, state: &mut S| {
            context.refresh();
            context.history_revision = context.engine.status().history;
            toasts.iter().for_each(|text: &String| _ = ui.label(text));
            ui.scope_builder(egui::UiBuilder::new().scope_id(egui::Id::unique("panel")), |ui| {
                show(ui, &mut context, state)
            });
            dialogs.retain_mut(|dialog| dialog.show(ui, &mut context));
            for action in context.actions.drain(..) {
                match action {
                    Action::Open(dialog) => dialogs.push(dialog),
                    Action::Toast(_, text) => toasts.push(text),
                    _ => {}
                }
            }
        };
        builder().build_ui_state(frame, state)
    }

    /// One dialog alone.
    pub fn dialog(&self, dialog: impl Dialog + 'static) -> Harness<'static, ()> {
        let mut waiting = Some(dialog);
        self.panel((), move |_, context, ()| {
            waiting.take().into_iter().for_each(|own| context.open(own))
        })
    }
}

/// What happens to the whole app.
pub trait Inspect {
    /// Sends a request to its receiver over a socket, and gives the reply.
    fn receive(&mut self, request: &Message) -> Message;
    /// The accessible name of this capture's row, once it is listed.
    fn row(&mut self, id: i64) -> String;
    fn wait_for_row(&mut self, id: i64, part: &str);
    fn select(&mut self, id: i64);
    /// The ids of the rows in sight, from the top.
    fn rows(&self) -> Vec<i64>;
    /// Runs the command with this name from the palette.
    fn command(&mut self, name: &str);
}

fn row_names(window: &Window) -> Vec<(i64, String)> {
    let names =
        window.query_all_by_role(egui::Role::Row).filter_map(|row| row.accesskit_node().label());
    names
        .filter_map(|name| Some((name.strip_prefix('#')?.split(' ').next()?.parse().ok()?, name)))
        .collect()
}

impl Inspect for Window {
    fn receive(&mut self, request: &Message) -> Message {
        let url = self.state().url().unwrap();
        exchange(url.rsplit(':').next().unwrap().parse().unwrap(), &request.to_bytes())
    }

    fn row(&mut self, id: i64) -> String {
        self.wait_until(&format!("row #{id}"), |window| window.rows().contains(&id));
        row_names(self).into_iter().find(|(own, _)| *own == id).unwrap().1
    }

    fn wait_for_row(&mut self, id: i64, part: &str) {
        self.wait_until(&format!("{part} in #{id}"), |window| window.row(id).contains(part));
    }

    fn select(&mut self, id: i64) {
        // The rest of a row's name changes while its app answers.
        let start = format!("#{id} ");
        let is_row = |node: &Node| node.accesskit_node().role() == egui::Role::Row;
        self.click_where(&start, |node| is_row(node) && label(node).starts_with(&start));
        self.wait_for(&format!("#{id} · "));
        // Under the pointer, new rows would wait out of sight.
        self.remove_cursor();
    }

    fn rows(&self) -> Vec<i64> {
        row_names(self).into_iter().map(|(id, _)| id).collect()
    }

    fn command(&mut self, name: &str) {
        self.press(egui::Modifiers::COMMAND, egui::Key::K);
        self.fill("Type a command", name);
        self.press(egui::Modifiers::NONE, egui::Key::Enter);
    }
}
