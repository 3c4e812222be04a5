//! The one way in which the tests build a window and drive it.

use std::time::{Duration, Instant};

use egui::{Key, Modifiers, Role, Ui};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, HarnessBuilder, Node};
use hookloupe::ui::{job, theme};

/// Long enough for a busy machine; a test that passes never waits for it.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn builder<S>() -> HarnessBuilder<S> {
    let builder = Harness::builder().with_size([1440.0, 860.0]).with_step_dt(1.0 / 60.0);
    builder.allow_missing_glyphs().with_context_setup(theme::install)
}

/// One panel or dialog alone, in the theme.
pub fn panel<S>(state: S, show: impl FnMut(&mut Ui, &mut S) + 'static) -> Harness<'static, S> {
    builder().build_ui_state(show, state)
}

/// What a user does. Each step first waits for what it needs to appear.
pub trait Drive: Sized {
    /// Draws frames until `done` holds.
    fn wait_until(&mut self, what: &str, done: impl FnMut(&mut Self) -> bool);
    /// Whether any label on the screen holds this text.
    fn sees(&self, text: &str) -> bool;
    /// The last enabled node that fits; a control wins over plain text.
    fn find_where(&mut self, what: &str, fits: impl Fn(&Node) -> bool) -> Node<'_>;
    fn click_where(&mut self, what: &str, fits: impl Fn(&Node) -> bool);
    /// Replaces the text of the field with this name.
    fn fill(&mut self, name: &str, text: &str);
    fn press(&mut self, modifiers: Modifiers, key: Key);
    /// Draws frames until no job is at work.
    fn settle(&mut self);
    /// Draws frames until the window asks for no more. They advance its clock past every timer.
    fn rest(&mut self);

    fn find(&mut self, name: &str) -> Node<'_> {
        self.find_where(name, |node| label(node) == name)
    }

    fn click(&mut self, name: &str) {
        self.click_where(name, |node| label(node) == name);
    }

    fn wait_for(&mut self, text: &str) {
        self.wait_until(text, |window| window.sees(text));
    }

    fn wait_gone(&mut self, text: &str) {
        self.wait_until(&format!("the end of {text}"), |window| !window.sees(text));
    }

    /// Opens the dropdown with this name and picks an option.
    fn choose(&mut self, name: &str, option: &str) {
        self.click(name);
        self.click(option);
    }
}

fn fitting<'a, S>(window: &'a Harness<S>, fits: impl Fn(&Node) -> bool) -> Option<Node<'a>> {
    let all = window.root().children_recursive();
    let usable = all.filter(|node| fits(node) && !node.accesskit_node().is_disabled());
    usable.max_by_key(|node| !matches!(node.accesskit_node().role(), Role::Label | Role::TextRun))
}

pub fn label(node: &Node) -> String {
    let node = node.accesskit_node();
    if node.role() == Role::Label { node.value() } else { node.label() }.unwrap_or_default()
}

impl<S> Drive for Harness<'_, S> {
    fn wait_until(&mut self, what: &str, mut done: impl FnMut(&mut Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        self.step();
        while !done(self) {
            if Instant::now() > deadline {
                let labels = self.root().children_recursive().map(|node| label(&node));
                let shown: Vec<_> = labels.filter(|text| !text.is_empty()).collect();
                panic!("waited in vain for {what:?}; the window shows {shown:?}");
            }
            std::thread::sleep(Duration::from_millis(10));
            self.step();
        }
    }

    fn sees(&self, text: &str) -> bool {
        self.query_all_by_label_contains(text).next().is_some()
    }

    fn find_where(&mut self, what: &str, fits: impl Fn(&Node) -> bool) -> Node<'_> {
        // A dialog takes a few frames to find its size, and moves meanwhile.
        let mut last = None;
        self.wait_until(what, |window| {
            let place = fitting(window, &fits).map(|node| node.rect());
            std::mem::replace(&mut last, place) == place && place.is_some()
        });
        fitting(self, &fits).unwrap()
    }

    fn click_where(&mut self, what: &str, fits: impl Fn(&Node) -> bool) {
        let place = self.find_where(what, &fits).rect().center();
        // Too soon after a click on the same spot, it would be a double click.
        while self.ctx.input(|input| {
            let is_near = input.pointer.latest_pos().is_none_or(|last| last.distance(place) < 8.0);
            is_near && input.pointer.time_since_last_click() < 0.5
        }) {
            self.step();
        }
        self.find_where(what, &fits).click();
        self.run_steps(2);
    }

    fn fill(&mut self, name: &str, text: &str) {
        self.find(name).focus();
        self.step();
        self.press(Modifiers::COMMAND, Key::A);
        self.press(Modifiers::NONE, Key::Backspace);
        self.event(egui::Event::Paste(text.to_owned()));
        self.run_steps(2);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.key_press_modifiers(modifiers, key);
        self.run_steps(2);
    }

    fn rest(&mut self) {
        self.wait_until("a window at rest", |window| {
            window.settle();
            window.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay == Duration::MAX
        });
    }

    fn settle(&mut self) {
        let mut quiet_frames = 0;
        self.wait_until("the end of all work", |window| {
            quiet_frames = if job::running(&window.ctx) == 0 { quiet_frames + 1 } else { 0 };
            quiet_frames > 3
        });
    }
}
