//! Menus, keys and what the window remembers.

use egui::{Key, Modifiers, Theme};
use hookloupe::ui::App;

use crate::bench::{ANY_PORT, Bench, Inspect};
use crate::harness::Drive;
use crate::support::snapex;

#[test]
fn a_rows_menu_acts_on_that_row_and_copies_its_exact_body() {
    let bench = Bench::for_snapex();
    bench.capture(["evt_1", "evt_2"].map(snapex::event));
    let mut window = bench.window();
    let name = window.row(1);
    window.find(&name).click_secondary();
    window.find("Copy the body").click();
    window.wait_until("the copy", |window| {
        let commands = &window.output().platform_output.commands;
        commands.contains(&egui::OutputCommand::CopyText(snapex::body("evt_1")))
    });
}

#[test]
fn a_command_that_cannot_run_says_why() {
    let bench = Bench::default();
    let mut window = bench.window();
    window.press(Modifiers::COMMAND, Key::E);
    window.wait_for("Select a capture first.");
}

#[test]
fn the_receiver_stops_and_starts_and_about_names_the_version_and_folder() {
    let bench = Bench::default();
    let mut window = bench.window();
    window.command("Stop listening");
    window.wait_for("Not listening");
    window.click("Start listening");
    window.wait_for("http://127.0.0.1:");
    window.click("Menu");
    window.click("About Hookloupe");
    window.wait_for(env!("CARGO_PKG_VERSION"));
    window.wait_for(bench.folder().to_str().unwrap());
}

#[test]
fn theme_zoom_panes_view_and_filter_come_back() {
    let bench = Bench::for_snapex();
    bench.capture(["evt_1", "evt_1", "evt_2", "evt_2"].map(snapex::event));
    let mut window = bench.window();
    let grip = window.find("Width of the list").rect().center();
    let moved = grip - egui::vec2(120.0, 0.0);
    window.hover_at(grip);
    window.drag_at(grip);
    window.hover_at(moved);
    window.drop_at(moved);
    window.click("Duplicates");
    window.fill("Filter", "evt_1 ");
    window.command("theme");
    window.press(Modifiers::COMMAND, Key::Minus);
    window.settle();
    window.state_mut().close();
    let saved = std::fs::read(bench.folder().join("window.json")).unwrap();
    let saved: serde_json::Value = serde_json::from_slice(&saved).unwrap();
    assert!(saved["list_share"].as_f64().unwrap() < 0.49);

    let mut window = bench.window();
    window.wait_until("the same list", |window| window.rows() == [2]);
    assert_eq!(window.ctx.zoom_factor(), 0.9);
    // The harness sets a theme of its own, so this is seen on a bare context.
    let bare = egui::Context::default();
    App::new(bench.engine.clone(), ANY_PORT).attach(&bare);
    assert_eq!(bare.theme(), Theme::Light);
}
