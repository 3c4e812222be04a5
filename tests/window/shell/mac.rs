//! The keys of a Mac.

use egui::os::OperatingSystem;
use egui::{Event, FontId, Key, Modifiers, ViewportCommand, ViewportId};

use crate::bench::{ANY_PORT, Bench, Inspect, Window};
use crate::harness::{Drive, builder};
use crate::support::{SECRET, snapex};

const NONE: Modifiers = Modifiers::NONE;
const CMD: Modifiers = Modifiers::MAC_CMD.plus(Modifiers::COMMAND);
const BODY: &str = "Body to send";

fn window_on(os: OperatingSystem, bodies: &[&str]) -> (Bench, Window) {
    let bench = Bench::for_snapex();
    let event = |(at, body): (usize, &&str)| {
        snapex::signed("/hook", &format!("evt_{at}"), body, SECRET, snapex::now())
    };
    bench.capture(bodies.iter().enumerate().map(event));
    let mut window = bench.window_from(builder().with_os(os), ANY_PORT);
    window.select(1);
    (bench, window)
}

/// Whether the keys close the window.
fn closes(window: &mut Window, key: Key) -> bool {
    let modifiers = CMD;
    let press = Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    window.input_mut().events.push(press);
    (0..3).any(|_| {
        window.step();
        window.output().viewport_output[&ViewportId::ROOT]
            .commands
            .contains(&ViewportCommand::Close)
    })
}

#[test]
fn backspace_deletes_captures_on_a_mac_alone_and_never_from_a_field() {
    const QUESTION: &str = "This cannot be undone";
    let (_bench, mut window) = window_on(OperatingSystem::Mac, &["a"]);
    for (held, key) in [(NONE, Key::Backspace), (CMD, Key::Backspace), (NONE, Key::Delete)] {
        window.press(held, key);
        window.wait_for(QUESTION);
        window.click("Cancel");
        window.wait_gone(QUESTION);
    }
    window.press(CMD, Key::L);
    window.settle();
    window.press(CMD, Key::Backspace);
    window.settle();
    assert!(!window.sees(QUESTION));

    let (_bench, mut window) = window_on(OperatingSystem::Nix, &["a"]);
    window.press(NONE, Key::Backspace);
    window.settle();
    assert!(!window.sees(QUESTION) && !closes(&mut window, Key::W));
}

#[test]
fn the_command_key_reaches_the_lists_ends_the_settings_and_the_way_out() {
    let (_bench, mut window) = window_on(OperatingSystem::Mac, &["a", "b", "c"]);
    window.press(CMD, Key::ArrowUp);
    window.wait_for("#3 · ");
    window.press(CMD, Key::ArrowDown);
    window.wait_for("#1 · ");
    window.press(CMD, Key::A);
    window.wait_for("⌘ adds a row");
    assert!(window.sees("⌘K") && !window.sees("Ctrl"));
    let font = FontId::proportional(13.0);
    assert!(window.ctx.fonts_mut(|fonts| fonts.has_glyphs(&font, "⌃⌥⇧⌘↩⌫")));

    assert!(closes(&mut window, Key::W));
    window.press(CMD, Key::Comma);
    window.wait_for("Language");
    assert!(!closes(&mut window, Key::W) && closes(&mut window, Key::Q));
}

#[test]
fn the_editor_moves_deletes_redoes_and_replaces_as_a_mac_does() {
    let (_bench, mut window) = window_on(OperatingSystem::Mac, &["one two\nthree two"]);
    window.press(CMD, Key::E);
    window.find(BODY).focus();
    window.settle();
    for (keys, expected) in [
        (&[(CMD, Key::ArrowDown), (Modifiers::ALT, Key::Backspace)][..], "one two\nthree "),
        (&[(CMD, Key::Z)], "one two\nthree two"),
        (&[(CMD | Modifiers::SHIFT, Key::Z)], "one two\nthree "),
        (&[(CMD, Key::Backspace)], "one two\n"),
        (
            &[(CMD, Key::ArrowUp), (Modifiers::ALT, Key::ArrowRight), (Modifiers::CTRL, Key::K)],
            "one\n",
        ),
        (&[(Modifiers::CTRL, Key::A), (Modifiers::CTRL, Key::D)], "ne\n"),
        (&[(CMD, Key::ArrowRight), (Modifiers::CTRL, Key::H)], "n\n"),
    ] {
        keys.iter().for_each(|(held, key)| window.press(*held, *key));
        window.settle();
        assert_eq!(window.find(BODY).value().unwrap(), expected);
    }
    window.fill(BODY, "x x x");
    window.press(CMD, Key::H);
    window.settle();
    assert!(!window.sees("Replace all"));
    window.press(CMD | Modifiers::ALT, Key::F);
    window.wait_for("Replace all");
    step_through_three_matches(&mut window);
}

#[test]
fn command_g_steps_through_the_matches_in_a_body() {
    let (_bench, mut window) = window_on(OperatingSystem::Mac, &["x x x"]);
    window.settle();
    window.press(CMD, Key::F);
    step_through_three_matches(&mut window);
}

fn step_through_three_matches(window: &mut Window) {
    window.fill("Text to find", "x");
    window.wait_for("1 of 3");
    window.press(CMD, Key::G);
    window.wait_for("2 of 3");
    window.press(CMD | Modifiers::SHIFT, Key::G);
    window.wait_for("1 of 3");
}
